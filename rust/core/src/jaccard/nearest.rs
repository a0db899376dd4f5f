//! Each row's nearest partners.

use std::sync::Mutex;

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::overlaps::{Group, Kernel, Overlaps, Query, Visitor};
use crate::error::{require, require_room};
use crate::lanes::{LANES, Line, Padded, set_bits};
use crate::runtime::pieces;
use crate::{Pattern, Result, Runtime};

const QUERIES_PER_TASK: usize = 32;
const UNPOISONED: &str = "no search panics";

/// A row near a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partner {
    /// The row's index.
    pub row: u32,
    /// Its distance from the query.
    pub distance: f32,
}

impl Partner {
    const NONE: Self = Self { row: u32::MAX, distance: f32::INFINITY };

    /// False for the filler that stands where a query has too few candidates.
    pub fn exists(&self) -> bool {
        self.row != Self::NONE.row
    }

    fn precedes(&self, other: &Self) -> bool {
        (self.distance, self.row) < (other.distance, other.row)
    }
}

/// A search for nearest partners. Results hold `partners` entries a query, nearest first, and
/// among equally near rows the lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// Partners a query.
    pub partners: usize,
    /// The paper's t_J: rows that share fewer columns are no candidates.
    pub min_shared: u32,
    /// How shared columns are counted.
    pub kernel: Kernel,
}

impl Default for Search {
    fn default() -> Self {
        Self { partners: 1, min_shared: 1, kernel: Kernel::Auto }
    }
}

impl Search {
    /// Each row's partners among the other rows.
    pub fn among(&self, rows: &Pattern, runtime: &Runtime) -> Result<Vec<Partner>> {
        self.run(rows, None, None, runtime)
    }

    /// Each query's partners among `rows`.
    pub fn of(&self, queries: &Pattern, rows: &Pattern, runtime: &Runtime) -> Result<Vec<Partner>> {
        require!(queries.n_columns() == rows.n_columns(), "queries and rows differ in width");
        self.run(rows, Some(queries), None, runtime)
    }

    /// With `topics` (topics x rows), each distance is multiplied by the Euclidean distance of
    /// the two rows' topic shares: the paper's d^lda.
    pub(crate) fn run(
        &self,
        rows: &Pattern,
        queries: Option<&Pattern>,
        topics: Option<&Padded>,
        runtime: &Runtime,
    ) -> Result<Vec<Partner>> {
        require!(self.partners >= 1, "the number of neighbours must be at least 1");
        require!(self.min_shared >= 1, "the number of shared columns must be at least 1");
        let asking = queries.unwrap_or(rows);
        require_room(asking.n_rows(), self.partners, "neighbours")?;
        let overlaps = runtime.install(|| Overlaps::new(rows, self.kernel));
        let mut found = vec![Partner::NONE; asking.n_rows() * self.partners];
        let lists: Vec<_> = found.chunks_mut(self.partners).map(Mutex::new).collect();
        let is_mutual = queries.is_none();
        let start = || {
            let bound = if is_mutual { f32::INFINITY } else { f32::NEG_INFINITY };
            let bounds = vec![Line([bound; LANES]); overlaps.sizes.len()];
            (overlaps.scratch(), bounds, vec![Partner::NONE; self.partners])
        };
        runtime.deal(pieces(0..asking.n_rows(), QUERIES_PER_TASK), start, |state, task| {
            let (scratch, bounds, best) = state;
            for row in task {
                let end = if is_mutual { row } else { rows.n_rows() };
                let query = Query { columns: asking.row(row), end, least: self.min_shared };
                if query.columns.len() < query.least as usize {
                    continue;
                }
                let (sizes, lists, worst) = (&overlaps.sizes[..], &lists[..], Partner::NONE);
                let mut ranking =
                    Ranking { row: row as u32, query, sizes, topics, best, worst, lists, bounds };
                dispatch!(runtime.level, simd => overlaps.visit(simd, query, scratch, &mut ranking));
                if is_mutual {
                    ranking.bounds[row / LANES].0[row % LANES] = ranking.worst.distance;
                }
                let mut list = lists[row].lock().expect(UNPOISONED);
                for partner in best.iter_mut().take_while(|partner| partner.exists()) {
                    insert(&mut list, std::mem::replace(partner, Partner::NONE));
                }
            }
            Ok(())
        })?;
        drop(lists);
        Ok(found)
    }
}

/// Puts `partner` in its place among the best, if it has one. Returns the last of them.
#[inline(always)]
fn insert(best: &mut [Partner], partner: Partner) -> Partner {
    let mut place = best.len() - 1;
    if partner.precedes(&best[place]) {
        while place > 0 && partner.precedes(&best[place - 1]) {
            best[place] = best[place - 1];
            place -= 1;
        }
        best[place] = partner;
    }
    best[best.len() - 1]
}

/// One query's search. Distance is symmetric, so among the rows of one matrix a query looks only
/// at the earlier ones, and offers itself to them in return.
struct Ranking<'a, 'b> {
    row: u32,
    query: Query<'a>,
    sizes: &'a [Line<f32>],
    topics: Option<&'a Padded>,
    best: &'a mut [Partner],
    /// A copy of the last of `best`, which can stay in a register.
    worst: Partner,
    /// Every query's partners, from all threads.
    lists: &'a [Mutex<&'b mut [Partner]>],
    /// For each row, a distance that this thread's further queries must beat to enter its list.
    bounds: &'a mut [Line<f32>],
}

impl<S: Simd> Visitor<S> for Ranking<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, simd: S, group: Group, shared: u32x16<S>) {
        let candidates = shared.simd_ge(self.query.least);
        let both: f32x16<S> = shared.cast_signed().to_float();
        let either = group.gather(simd, self.sizes) + self.query.columns.len() as f32 - both;
        let mut distances = (either - both) / either;
        if let Some(topics) = self.topics {
            if candidates.all_false() {
                return;
            }
            distances *= topic_distances(simd, topics, self.row as usize, group);
        }
        let near = distances.simd_le(self.worst.distance);
        let wanted = distances.simd_lt(group.gather(simd, self.bounds));
        if (candidates & (near | wanted)).any_true() {
            let rows = group.rows(simd);
            let better = distances.simd_lt(self.worst.distance) | rows.simd_lt(self.worst.row);
            for lane in set_bits((candidates & near & better).to_bitmask()) {
                self.worst =
                    insert(self.best, Partner { row: rows[lane], distance: distances[lane] });
            }
            for lane in set_bits((candidates & wanted).to_bitmask()) {
                self.offer_to(rows[lane] as usize, distances[lane]);
            }
        }
    }
}

impl Ranking<'_, '_> {
    fn offer_to(&mut self, row: usize, distance: f32) {
        let itself = Partner { row: self.row, distance };
        let last = insert(&mut self.lists[row].lock().expect(UNPOISONED), itself);
        // Another thread may be ahead. A tie with one of its queries goes to the lower row.
        let bound = if last.row > self.row { last.distance.next_up() } else { last.distance };
        self.bounds[row / LANES].0[row % LANES] = bound;
    }
}

/// The paper's theta_ij.
#[inline(always)]
fn topic_distances<S: Simd>(simd: S, topics: &Padded, query: usize, group: Group) -> f32x16<S> {
    let mut squares = f32x16::splat(simd, 0.0);
    for topic in 0..topics.n_rows() {
        let gap = group.gather(simd, topics.row(topic)) - topics.cell(topic, query);
        squares += gap * gap;
    }
    squares.sqrt()
}
