//! Dense word vectors: products, neighbours and average linkage, with no n x n table.
//!
//! BLAS would do the products too, but its last bits depend on the processor, and a hierarchy
//! amplifies them.

mod grafting;
mod linkage;
mod neighbours;
mod panels;
mod precision;
mod senses;

use fearless_simd::{dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::error::{require, require_room};
use crate::lanes::{LANES, Line, Padded};
use crate::runtime::pieces;
use crate::{Matrix, Result, Runtime};
pub use grafting::grafted_linkage;
pub use linkage::average_linkage;
pub use neighbours::Neighbour;
use panels::{Panels, QUERIES_PER_TASK, Receiver};
use precision::Single;
pub use senses::{Belonging, Senses};

const ROWS_PER_TASK: usize = 128;
const STRIP_LINES: usize = 3;

type Strip = [Line<f32>; STRIP_LINES];

/// A matrix in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    cells: Vec<f32>,
    width: usize,
}

impl Dense {
    /// Takes rows of `width` finite cells each.
    pub fn new(cells: Vec<f32>, width: usize) -> Result<Self> {
        require!(
            width > 0 && cells.len().is_multiple_of(width),
            "vectors must have one length above 0"
        );
        require!(
            cells.iter().fold(true, |all, cell| all & cell.is_finite()),
            "vectors must be finite"
        );
        Ok(Self { cells, width })
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.cells.len() / self.width
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.width..][..self.width]
    }

    /// All cells, row by row.
    pub fn into_cells(self) -> Vec<f32> {
        self.cells
    }

    pub(crate) fn padded(&self) -> Padded {
        Padded::from_rows(&self.cells, self.width)
    }

    fn rows(&self) -> Vec<&[f32]> {
        self.cells.chunks(self.width).collect()
    }

    fn select(&self, rows: &[u32]) -> Self {
        let mut cells = Vec::with_capacity(rows.len() * self.width);
        rows.iter().for_each(|&row| cells.extend(self.row(row as usize)));
        Self { cells, width: self.width }
    }

    fn zeros(rows: usize, width: usize) -> Result<Self> {
        require!(width > 0, "a product needs at least one column");
        require_room(rows, width, "dimensions")?;
        Ok(Self { cells: vec![0.0; rows * width], width })
    }

    /// The dot product of each row with each row of `other`.
    pub fn dot_rows(&self, other: &Self, runtime: &Runtime) -> Result<Self> {
        require!(self.width == other.width, "the vectors differ in length");
        let mut product = Self::zeros(self.n_rows(), other.n_rows())?;
        let (queries, width) = (self.rows(), product.width);
        runtime.install(|| {
            let panels = Panels::<Single>::new(&other.rows(), other.width);
            let tasks = queries
                .par_chunks(QUERIES_PER_TASK)
                .zip(product.cells.par_chunks_mut(QUERIES_PER_TASK * width));
            tasks.try_for_each(|(queries, cells)| {
                panels.compare(queries, &mut Cells { cells, width }, runtime)
            })
        })?;
        Ok(product)
    }

    /// The product of a sparse matrix and this one.
    pub fn premultiply(&self, sparse: &Matrix<f32>, runtime: &Runtime) -> Result<Self> {
        require!(sparse.pattern().n_columns() == self.n_rows(), "the matrices do not fit");
        let mut product = Self::zeros(sparse.pattern().n_rows(), self.width)?;
        // A narrow strip of this matrix stays in the cache while all rows pick from it.
        let mut strip = vec![Strip::default(); self.n_rows()];
        for columns in pieces(0..self.width, STRIP_LINES * LANES) {
            let cut = |(lines, row): (&mut Strip, &[f32])| {
                for (line, cells) in lines.iter_mut().zip(row[columns.clone()].chunks(LANES)) {
                    line.0[..cells.len()].copy_from_slice(cells);
                }
            };
            let rows = strip.par_iter_mut().zip(self.cells.par_chunks(self.width));
            runtime.install(|| rows.with_min_len(ROWS_PER_TASK).for_each(cut));
            let fill = |(row, cells): (usize, &mut [f32])| {
                let cells = &mut cells[columns.clone()];
                dispatch!(runtime.level, simd => weighted_sum(simd, sparse.row(row), &strip, cells));
            };
            let tasks = product.cells.chunks_mut(ROWS_PER_TASK * self.width);
            runtime.for_each((0..).step_by(ROWS_PER_TASK).zip(tasks), |(first, cells)| {
                (first..).zip(cells.chunks_mut(self.width)).for_each(fill);
                Ok(())
            })?;
        }
        Ok(product)
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// Sums the given rows of a strip, in registers.
#[inline(always)]
fn weighted_sum<S: Simd>(
    simd: S,
    (rows, weights): (&[u32], &[f32]),
    strip: &[Strip],
    cells: &mut [f32],
) {
    let mut sums = [f32x16::splat(simd, 0.0); STRIP_LINES];
    for (&row, &weight) in rows.iter().zip(weights) {
        for (sum, line) in sums.iter_mut().zip(&strip[row as usize]) {
            *sum += line.load(simd) * weight;
        }
    }
    for (cells, sum) in cells.chunks_mut(LANES).zip(sums) {
        cells.copy_from_slice(&sum.as_slice()[..cells.len()]);
    }
}

struct Cells<'a> {
    cells: &'a mut [f32],
    width: usize,
}

impl Receiver for Cells<'_> {
    #[inline(always)]
    fn receive<S: Simd>(&mut self, query: usize, first: usize, products: f32x16<S>) {
        let length = LANES.min(self.width - first);
        self.cells[query * self.width + first..][..length]
            .copy_from_slice(&products.as_slice()[..length]);
    }
}
