//! Keeping the nearest of the rows that one query meets.

use std::sync::Mutex;

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::Partner;
use super::overlaps::{Group, Query, Visitor};
use crate::lanes::{LANES, Line, Padded, set_bits};

/// Every query's partners, which all threads add to.
pub(super) struct Lists<'a>(Vec<Mutex<&'a mut [Partner]>>);

impl<'a> Lists<'a> {
    pub fn new(found: &'a mut [Partner], partners: usize) -> Self {
        Self(found.chunks_mut(partners).map(Mutex::new).collect())
    }

    /// Returns the last of that list.
    fn offer(&self, list: usize, partner: Partner) -> Partner {
        insert(&mut self.0[list].lock().expect("no search panics"), partner)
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

/// One thread's search. Distance is symmetric, so among the rows of one matrix a query looks only
/// at the earlier ones, and offers itself to them in return. Queries must come in their order.
pub(super) struct Ranking<'a, 'b> {
    lists: &'a Lists<'b>,
    sizes: &'a [Line<f32>],
    topics: Option<&'a Padded>,
    is_mutual: bool,
    /// For each row, a distance that this thread's further queries must beat to enter its list.
    bounds: Vec<Line<f32>>,
    row: u32,
    query: Query<'a>,
    best: Vec<Partner>,
    /// A copy of the last of `best`, which can stay in a register.
    worst: Partner,
}

impl<'a, 'b> Ranking<'a, 'b> {
    pub fn new(
        lists: &'a Lists<'b>,
        partners: usize,
        sizes: &'a [Line<f32>],
        topics: Option<&'a Padded>,
        is_mutual: bool,
    ) -> Self {
        let bound = if is_mutual { f32::INFINITY } else { f32::NEG_INFINITY };
        let bounds = vec![Line([bound; LANES]); sizes.len()];
        let (query, best) = (Query::default(), vec![Partner::NONE; partners]);
        Self { lists, sizes, topics, is_mutual, bounds, row: 0, query, best, worst: Partner::NONE }
    }

    pub fn start(&mut self, row: usize, query: Query<'a>) {
        (self.row, self.query, self.worst) = (row as u32, query, Partner::NONE);
    }

    /// Hands in the query's own partners.
    pub fn finish(&mut self) {
        let row = self.row as usize;
        for partner in self.best.iter_mut().take_while(|partner| partner.exists()) {
            self.lists.offer(row, std::mem::replace(partner, Partner::NONE));
        }
        if self.is_mutual {
            self.bounds[row / LANES].0[row % LANES] = self.worst.distance;
        }
    }

    fn offer_to(&mut self, row: usize, distance: f32) {
        let last = self.lists.offer(row, Partner { row: self.row, distance });
        // Another thread may be ahead. A tie with one of its queries goes to the lower row.
        let bound = if last.row > self.row { last.distance.next_up() } else { last.distance };
        self.bounds[row / LANES].0[row % LANES] = bound;
    }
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
        let wanted = distances.simd_lt(group.gather(simd, &self.bounds));
        if (candidates & (near | wanted)).any_true() {
            let rows = group.rows(simd);
            let better = distances.simd_lt(self.worst.distance) | rows.simd_lt(self.worst.row);
            for lane in set_bits((candidates & near & better).to_bitmask()) {
                self.worst =
                    insert(&mut self.best, Partner { row: rows[lane], distance: distances[lane] });
            }
            for lane in set_bits((candidates & wanted).to_bitmask()) {
                self.offer_to(rows[lane] as usize, distances[lane]);
            }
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
