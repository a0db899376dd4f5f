//! Sixteen lanes, on every processor.
//!
//! Kernels are written once for vectors of sixteen numbers, which narrower processors split up.
//! The order of sums is thereby fixed, and with no fused multiply-add every path rounds alike.

use fearless_simd::{f32x16, prelude::*, u32x16};

pub(crate) const LANES: usize = 16;

/// One vector's worth of memory, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Line<T>(pub [T; LANES]);

impl Line<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

impl Line<u32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: u32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// A dense table whose rows are padded with zeros to whole lines.
#[derive(Clone, Debug)]
pub(crate) struct Padded {
    pub lines: Vec<Line<f32>>,
    /// Lines a row.
    pub stride: usize,
    pub width: usize,
}

impl Padded {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let stride = width.div_ceil(LANES).max(1);
        Self { lines: vec![Line::default(); rows * stride], stride, width }
    }

    pub fn from_fn(rows: usize, width: usize, mut cell: impl FnMut(usize, usize) -> f32) -> Self {
        let mut table = Self::zeros(rows, width);
        for row in 0..rows {
            for column in 0..width {
                *table.cell_mut(row, column) = cell(row, column);
            }
        }
        table
    }

    /// From cells in row-major order.
    pub fn from_rows(cells: &[f32], width: usize) -> Self {
        let mut table = Self::zeros(cells.len() / width, width);
        for (lines, row) in table.lines.chunks_mut(table.stride).zip(cells.chunks(width)) {
            for (line, cells) in lines.iter_mut().zip(row.chunks(LANES)) {
                line.0[..cells.len()].copy_from_slice(cells);
            }
        }
        table
    }

    pub fn n_rows(&self) -> usize {
        self.lines.len() / self.stride
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Line<f32>] {
        &self.lines[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> f32 {
        self.lines[row * self.stride + column / LANES].0[column % LANES]
    }

    #[inline(always)]
    pub fn cell_mut(&mut self, row: usize, column: usize) -> &mut f32 {
        &mut self.lines[row * self.stride + column / LANES].0[column % LANES]
    }

    /// The cells in row-major order, without padding.
    pub fn to_vec(&self) -> Vec<f32> {
        let mut cells = Vec::with_capacity(self.n_rows() * self.width);
        for row in self.lines.chunks(self.stride) {
            cells.extend(row.iter().flat_map(|line| line.0).take(self.width));
        }
        cells
    }
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A bit for each byte, which is 0 or 1.
#[inline]
pub(crate) fn as_bits(marks: &[u8; 64]) -> u64 {
    // The product has the low bits of eight bytes side by side in its highest byte.
    let gathered = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    marks.as_chunks().0.iter().rev().fold(0, |bits, &eight| bits << 8 | gathered(eight))
}

/// Unlike `f32::max`, which minds NaN, this is one instruction.
#[inline]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
