//! The two ways of multiplying vectors: in single precision, or rounded and twice as fast.

use std::ops::AddAssign;

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*, u32x16};

use super::dot;
use crate::lanes::Line;

/// How a vector is laid out in cells, and how the products of cells are summed.
pub(super) trait Precision {
    type Cell: Copy + Default + Send + Sync;
    type Sums<S: Simd>: Copy + AddAssign;
    const DIMENSIONS_PER_CELL: usize;

    /// What a cell's 1 stands for among these vectors.
    fn unit(vectors: &[&[f32]]) -> f32;
    fn encode(vector: &[f32], unit: f32, cells: &mut [Self::Cell]);
    fn zeros<S: Simd>(simd: S) -> Self::Sums<S>;
    fn products<S: Simd>(simd: S, line: &Line<Self::Cell>, cell: Self::Cell) -> Self::Sums<S>;
    fn finish<S: Simd>(sums: Self::Sums<S>, unit: f32) -> f32x16<S>;
}

pub(super) struct Single;

impl Precision for Single {
    type Cell = f32;
    type Sums<S: Simd> = f32x16<S>;
    const DIMENSIONS_PER_CELL: usize = 1;

    fn unit(_: &[&[f32]]) -> f32 {
        1.0
    }

    fn encode(vector: &[f32], _: f32, cells: &mut [f32]) {
        cells.copy_from_slice(vector);
    }

    #[inline(always)]
    fn zeros<S: Simd>(simd: S) -> f32x16<S> {
        f32x16::splat(simd, 0.0)
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, line: &Line<f32>, cell: f32) -> f32x16<S> {
        line.load(simd) * cell
    }

    #[inline(always)]
    fn finish<S: Simd>(sums: f32x16<S>, _: f32) -> f32x16<S> {
        sums
    }
}

/// Integers of sixteen bits, two to a cell. Their sums are exact, and so the same everywhere.
pub(super) struct Rounded;

impl Rounded {
    /// The product of two unit vectors is seldom off by a third of this.
    pub const ERROR: f32 = 1e-4;
}

impl Precision for Rounded {
    type Cell = u32;
    type Sums<S: Simd> = i32x16<S>;
    const DIMENSIONS_PER_CELL: usize = 2;

    /// No vector is then so long that a sum could overflow.
    fn unit(vectors: &[&[f32]]) -> f32 {
        let squares = vectors.iter().map(|vector| dot(vector, vector));
        squares.fold(f32::MIN_POSITIVE, f32::max).sqrt() / f32::from(i16::MAX - 1)
    }

    fn encode(vector: &[f32], unit: f32, cells: &mut [u32]) {
        // Added to this, a number is rounded and stands in the lowest bits.
        const SHIFT: f32 = (3 << 22) as f32;
        let scale = unit.recip();
        let rounded = move |value: f32| (value * scale + SHIFT).to_bits() & 0xffff;
        let (pairs, last) = vector.as_chunks();
        for (cell, &[low, high]) in cells.iter_mut().zip(pairs) {
            *cell = rounded(low) | rounded(high) << 16;
        }
        last.iter().for_each(|&low| cells[pairs.len()] = rounded(low));
    }

    #[inline(always)]
    fn zeros<S: Simd>(simd: S) -> i32x16<S> {
        i32x16::splat(simd, 0)
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, line: &Line<u32>, cell: u32) -> i32x16<S> {
        let cell: i16x32<S> = u32x16::splat(simd, cell).bitcast();
        cell.pairwise_dot_product(line.load(simd).bitcast::<i16x32<S>>())
    }

    #[inline(always)]
    fn finish<S: Simd>(sums: i32x16<S>, unit: f32) -> f32x16<S> {
        f32x16::float_from(sums) * unit
    }
}
