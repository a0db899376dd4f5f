//! Dot products of many vectors with many others.

use fearless_simd::{dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::lanes::{LANES, Line};
use crate::{Result, Runtime};

/// Queries whose sums are kept in registers together. Twelve of AVX2's sixteen hold them.
const TILE: usize = 6;
/// Queries that pass a panel while it is in the cache.
pub(super) const QUERIES_PER_TASK: usize = 16 * TILE;

/// Takes the products of a query with the sixteen vectors from `first` on. Lanes past the last
/// vector are zero.
pub(super) trait Receiver {
    fn receive<S: Simd>(&mut self, query: usize, first: usize, products: f32x16<S>);
}

/// Vectors in panels of sixteen, each stored dimension by dimension.
pub(super) struct Panels {
    lines: Vec<Line<f32>>,
    width: usize,
}

impl Panels {
    pub fn new(vectors: &[&[f32]], width: usize) -> Self {
        let mut lines = vec![Line::default(); vectors.len().div_ceil(LANES) * width];
        lines.par_chunks_mut(width).zip(vectors.par_chunks(LANES)).for_each(fill);
        Self { lines, width }
    }

    pub fn on_this_thread(vectors: &[&[f32]], width: usize) -> Self {
        let mut lines = vec![Line::default(); vectors.len().div_ceil(LANES) * width];
        lines.chunks_mut(width).zip(vectors.chunks(LANES)).for_each(fill);
        Self { lines, width }
    }

    pub fn compare(
        &self,
        queries: &[&[f32]],
        receiver: &mut impl Receiver,
        runtime: &Runtime,
    ) -> Result<()> {
        let mut tiles = vec![[0.0; TILE]; queries.len().div_ceil(TILE) * self.width];
        for (query, vector) in queries.iter().enumerate() {
            let tile = tiles[query / TILE * self.width..].iter_mut();
            tile.zip(*vector).for_each(|(values, &value)| values[query % TILE] = value);
        }
        dispatch!(runtime.level, simd => self.compare_tiles(simd, &tiles, queries.len(), receiver));
        runtime.progress.check()
    }

    #[inline(always)]
    fn compare_tiles<S: Simd>(
        &self,
        simd: S,
        tiles: &[[f32; TILE]],
        n_queries: usize,
        receiver: &mut impl Receiver,
    ) {
        for (first, panel) in (0..).step_by(LANES).zip(self.lines.chunks_exact(self.width)) {
            for (first_query, tile) in (0..).step_by(TILE).zip(tiles.chunks_exact(self.width)) {
                let mut sums = [f32x16::splat(simd, 0.0); TILE];
                for (line, values) in panel.iter().zip(tile) {
                    let line = line.load(simd);
                    for query in 0..TILE {
                        sums[query] += line * values[query];
                    }
                }
                for (query, sum) in (first_query..n_queries).zip(sums) {
                    receiver.receive(query, first, sum);
                }
            }
        }
    }
}

fn fill((panel, vectors): (&mut [Line<f32>], &[&[f32]])) {
    for (lane, vector) in vectors.iter().enumerate() {
        panel.iter_mut().zip(*vector).for_each(|(line, &value)| line.0[lane] = value);
    }
}
