//! The vectors with the largest dot products.

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;

use super::panels::{Panels, QUERIES_PER_TASK, Receiver};
use super::precision::Rounded;
use super::{Dense, dot};
use crate::error::{require, require_room};
use crate::lanes::set_bits;
use crate::{Result, Runtime};

/// A vector near a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its row, or `u32::MAX` where there are too few vectors.
    pub row: u32,
    /// Its dot product with the query.
    pub similarity: f32,
}

impl Neighbour {
    pub(super) const NONE: Self = Self { row: u32::MAX, similarity: f32::NEG_INFINITY };
}

impl Dense {
    /// For each of `queries`, the `count` nearest of these vectors, nearest first.
    ///
    /// For the last place, products that agree in four digits may count as equal.
    pub fn nearest_to(
        &self,
        queries: &Self,
        count: usize,
        runtime: &Runtime,
    ) -> Result<Vec<Neighbour>> {
        require!(self.width == queries.width, "the vectors differ in length");
        require!(count >= 1, "the number of neighbours must be at least 1");
        require_room(queries.n_rows(), count, "neighbours")?;
        runtime.progress.start(queries.n_rows());
        let mut found = nearest(&self.rows(), &queries.rows(), None, count, runtime)?;
        for (neighbours, query) in found.chunks_mut(count).zip(queries.rows()) {
            for neighbour in neighbours.iter_mut().filter(|found| **found != Neighbour::NONE) {
                neighbour.similarity = dot(query, self.row(neighbour.row as usize));
            }
            neighbours.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        }
        Ok(found)
    }
}

/// By [`Rounded`] products. `own` gives each query's own row, which is then no neighbour.
pub(super) fn nearest(
    vectors: &[&[f32]],
    queries: &[&[f32]],
    own: Option<&[u32]>,
    count: usize,
    runtime: &Runtime,
) -> Result<Vec<Neighbour>> {
    let mut found = vec![Neighbour::NONE; queries.len() * count];
    runtime.install(|| {
        let dimensions = vectors.iter().chain(queries).next().map_or(1, |vector| vector.len());
        let panels = Panels::<Rounded>::new(vectors, dimensions);
        let tasks = queries
            .par_chunks(QUERIES_PER_TASK)
            .zip(found.par_chunks_mut(QUERIES_PER_TASK * count));
        tasks.enumerate().try_for_each(|(task, (queries, best))| {
            let own = own.map(|own| &own[task * QUERIES_PER_TASK..]);
            panels.compare(
                queries,
                &mut Rankings { best, count, own, n_vectors: vectors.len() },
                runtime,
            )?;
            runtime.progress.advance(queries.len())
        })
    })?;
    Ok(found)
}

struct Rankings<'a> {
    best: &'a mut [Neighbour],
    count: usize,
    own: Option<&'a [u32]>,
    n_vectors: usize,
}

impl Receiver for Rankings<'_> {
    #[inline(always)]
    fn receive<S: Simd>(&mut self, query: usize, first: usize, products: f32x16<S>) {
        let near = products.simd_ge(self.best[(query + 1) * self.count - 1].similarity);
        for lane in set_bits(near.to_bitmask()) {
            self.offer(query, Neighbour { row: (first + lane) as u32, similarity: products[lane] });
        }
    }
}

impl Rankings<'_> {
    fn offer(&mut self, query: usize, new: Neighbour) {
        let own = self.own.map(|own| own[query]);
        if new.row as usize >= self.n_vectors || Some(new.row) == own {
            return;
        }
        // With XOR, equal vectors have different candidates, which lets linkage pair them off.
        let key = |neighbour: &Neighbour| (-neighbour.similarity, neighbour.row ^ own.unwrap_or(0));
        let best = &mut self.best[query * self.count..][..self.count];
        let place = best.partition_point(|other| key(other) < key(&new));
        if place < best.len() {
            best[place..].rotate_right(1);
            best[place] = new;
        }
    }
}
