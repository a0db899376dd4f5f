//! Dot products of many vectors with many others.

use fearless_simd::{dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use super::precision::Precision;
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

/// Vectors in panels of sixteen, each stored cell by cell.
pub(super) struct Panels<P: Precision> {
    lines: Vec<Line<P::Cell>>,
    /// Cells a vector.
    width: usize,
    unit: f32,
}

impl<P: Precision> Panels<P> {
    pub fn new(vectors: &[&[f32]], dimensions: usize) -> Self {
        let Self { mut lines, width, unit } = Self::blank(vectors, dimensions);
        let panels = lines.par_chunks_mut(width).zip(vectors.par_chunks(LANES));
        panels.for_each(|(panel, vectors)| Self::fill(panel, vectors, unit));
        Self { lines, width, unit }
    }

    pub fn on_this_thread(vectors: &[&[f32]], dimensions: usize) -> Self {
        let Self { mut lines, width, unit } = Self::blank(vectors, dimensions);
        let panels = lines.chunks_mut(width).zip(vectors.chunks(LANES));
        panels.for_each(|(panel, vectors)| Self::fill(panel, vectors, unit));
        Self { lines, width, unit }
    }

    fn blank(vectors: &[&[f32]], dimensions: usize) -> Self {
        let width = dimensions.div_ceil(P::DIMENSIONS_PER_CELL);
        let lines = vec![Line::default(); vectors.len().div_ceil(LANES) * width];
        Self { lines, width, unit: P::unit(vectors) }
    }

    fn fill(panel: &mut [Line<P::Cell>], vectors: &[&[f32]], unit: f32) {
        let mut cells = vec![Default::default(); panel.len()];
        for (lane, vector) in vectors.iter().enumerate() {
            P::encode(vector, unit, &mut cells);
            panel.iter_mut().zip(&cells).for_each(|(line, &cell)| line.0[lane] = cell);
        }
    }

    pub fn compare(
        &self,
        queries: &[&[f32]],
        receiver: &mut impl Receiver,
        runtime: &Runtime,
    ) -> Result<()> {
        let units: Vec<_> = queries.chunks(1).map(P::unit).collect();
        let mut tiles = vec![Default::default(); queries.len().div_ceil(TILE) * self.width];
        let mut cells = vec![Default::default(); self.width];
        for (query, vector) in queries.iter().enumerate() {
            let tile: &mut [[P::Cell; TILE]] = &mut tiles[query / TILE * self.width..];
            P::encode(vector, units[query], &mut cells);
            tile.iter_mut().zip(&cells).for_each(|(values, &cell)| values[query % TILE] = cell);
        }
        dispatch!(runtime.level, simd => self.compare_tiles(simd, &tiles, &units, receiver));
        runtime.progress.check()
    }

    #[inline(always)]
    fn compare_tiles<S: Simd>(
        &self,
        simd: S,
        tiles: &[[P::Cell; TILE]],
        units: &[f32],
        receiver: &mut impl Receiver,
    ) {
        for (first, panel) in (0..).step_by(LANES).zip(self.lines.chunks_exact(self.width)) {
            for (first_query, tile) in (0..).step_by(TILE).zip(tiles.chunks_exact(self.width)) {
                let mut sums = [P::zeros(simd); TILE];
                for (line, cells) in panel.iter().zip(tile) {
                    for query in 0..TILE {
                        sums[query] += P::products(simd, line, cells[query]);
                    }
                }
                for (query, sum) in (first_query..units.len()).zip(sums) {
                    receiver.receive(query, first, P::finish(sum, units[query] * self.unit));
                }
            }
        }
    }
}
