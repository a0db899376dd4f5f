//! Each row's nearest partners.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};
use rayon::prelude::*;

use super::overlaps::{Group, Kernel, Overlaps, Visitor};
use crate::error::{require, require_room};
use crate::lanes::{Padded, set_bits};
use crate::{Pattern, Result, Runtime};

const QUERIES_PER_TASK: usize = 32;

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
        let overlaps = Overlaps::new(rows, self.kernel);
        let mut found = vec![Partner::NONE; asking.n_rows() * self.partners];
        let search = |scratch: &mut _, (task, found): (usize, &mut [Partner])| {
            for (query, best) in (task * QUERIES_PER_TASK..).zip(found.chunks_mut(self.partners)) {
                let columns = asking.row(query);
                if columns.len() < self.min_shared as usize {
                    continue;
                }
                let mut ranking = Ranking {
                    itself: if queries.is_none() { query as u32 } else { Partner::NONE.row },
                    size: columns.len() as f32,
                    min_shared: self.min_shared,
                    overlaps: &overlaps,
                    topics,
                    worst: Partner::NONE,
                    best,
                };
                dispatch!(runtime.level, simd =>
                    overlaps.visit(simd, columns, self.min_shared, scratch, &mut ranking));
            }
            runtime.progress.check()
        };
        runtime.install(|| {
            let tasks = found.par_chunks_mut(QUERIES_PER_TASK * self.partners).enumerate();
            tasks.try_for_each_init(|| overlaps.scratch(), search)
        })?;
        Ok(found)
    }
}

/// The best partners of one query so far.
struct Ranking<'a> {
    itself: u32,
    size: f32,
    min_shared: u32,
    overlaps: &'a Overlaps,
    topics: Option<&'a Padded>,
    /// A copy of the last of `best`, which can stay in a register.
    worst: Partner,
    best: &'a mut [Partner],
}

impl<S: Simd> Visitor<S> for Ranking<'_> {
    #[inline(always)]
    fn visit(&mut self, simd: S, group: Group, shared: u32x16<S>) {
        let candidates = shared.simd_ge(self.min_shared);
        let both: f32x16<S> = shared.cast_signed().to_float();
        let either = group.gather(simd, &self.overlaps.sizes) + self.size - both;
        let mut distances = (either - both) / either;
        if let Some(topics) = self.topics {
            if candidates.all_false() {
                return;
            }
            distances *= topic_distances(simd, topics, self.itself as usize, group);
        }
        let near = candidates & distances.simd_le(self.worst.distance);
        if near.any_true() {
            let rows = group.rows(simd);
            let better = distances.simd_lt(self.worst.distance) | rows.simd_lt(self.worst.row);
            for lane in set_bits((near & better).to_bitmask()) {
                self.offer(Partner { row: rows[lane], distance: distances[lane] });
            }
        }
    }
}

impl Ranking<'_> {
    #[inline(always)]
    fn offer(&mut self, partner: Partner) {
        if partner.row != self.itself && partner.precedes(&self.worst) {
            let mut place = self.best.len() - 1;
            while place > 0 && partner.precedes(&self.best[place - 1]) {
                self.best[place] = self.best[place - 1];
                place -= 1;
            }
            self.best[place] = partner;
            self.worst = self.best[self.best.len() - 1];
        }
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
