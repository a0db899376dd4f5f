//! The classes of new rows, under classes that are already fitted.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::em::FLOOR;
use crate::dense::Dense;
use crate::error::{require, require_room};
use crate::lanes::{Line, Padded};
use crate::{Matrix, Result, Runtime};

const TOLERANCE: f32 = 1e-4;

/// How each row's mix of some fixed distributions is found by EM.
#[derive(Clone, Copy, Debug)]
pub struct Mixing {
    /// It is added to each class's share of a row's weight: 0 for LSC, alpha for LDA.
    pub prior: f32,
    /// The most iterations for a row.
    pub iterations: usize,
}

impl Mixing {
    /// Rows x classes. `columns` is columns x classes.
    pub fn shares(&self, weights: &Matrix, columns: &Dense, runtime: &Runtime) -> Result<Vec<f32>> {
        Ok(self.fit(weights, &padded(weights, columns)?, runtime)?.to_vec())
    }

    /// For each entry, its column's values in `columns`, mixed by the shares of its row.
    pub fn mixed(&self, weights: &Matrix, columns: &Dense, runtime: &Runtime) -> Result<Vec<f32>> {
        let (pattern, columns) = (weights.pattern(), padded(weights, columns)?);
        let shares = self.fit(weights, &columns, runtime)?;
        let mut mixed = vec![0.0; pattern.n_entries()];
        runtime.for_each(pattern.parts_of(&mut mixed), |(row, mixed)| {
            let entries = mixed.iter_mut().zip(pattern.row(row));
            dispatch!(runtime.level, simd => for (mixed, &column) in entries {
                *mixed = dot(simd, shares.row(row), columns.row(column as usize));
            });
            Ok(())
        })?;
        Ok(mixed)
    }

    fn fit(&self, weights: &Matrix, columns: &Padded, runtime: &Runtime) -> Result<Padded> {
        let (n_rows, classes) = (weights.pattern().n_rows(), columns.width);
        require_room(n_rows, classes, "classes")?;
        let mut shares = Padded::from_fn(n_rows, classes, |_, _| 1.0 / classes as f32);
        runtime.for_each(shares.lines.chunks_mut(columns.stride).enumerate(), |(row, shares)| {
            let (used, weights) = weights.row(row);
            let total: f64 = weights.iter().sum();
            let parts = Vec::from_iter(weights.iter().map(|weight| (weight / total) as f32));
            for _ in 0..if total > 0.0 { self.iterations } else { 0 } {
                let ratios =
                    dispatch!(runtime.level, simd => ratios(simd, (used, &parts), shares, columns));
                runtime.progress.check()?;
                if self.update(shares, &ratios, total, classes) < TOLERANCE {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(shares)
    }

    /// Gives the largest change.
    fn update(
        &self,
        shares: &mut [Line<f32>],
        ratios: &[Line<f32>],
        total: f64,
        classes: usize,
    ) -> f32 {
        let (prior, mut change) = (f64::from(self.prior), 0.0f32);
        let shares = shares.iter_mut().flat_map(|line| &mut line.0).take(classes);
        for (share, ratio) in shares.zip(ratios.iter().flat_map(|line| line.0)) {
            let new =
                (f64::from(*share * ratio) * total + prior) / (total + prior * classes as f64);
            change = change.max((new as f32 - *share).abs());
            *share = (new as f32).max(FLOOR);
        }
        change
    }
}

fn padded(weights: &Matrix, columns: &Dense) -> Result<Padded> {
    require!(
        weights.pattern().n_columns() == columns.n_rows() && columns.n_rows() > 0,
        "the matrices do not fit"
    );
    Ok(columns.padded())
}

/// For each class, how much likelier it makes a row's entries than the present mix does.
#[inline(always)]
fn ratios<S: Simd>(
    simd: S,
    (used, parts): (&[u32], &[f32]),
    shares: &[Line<f32>],
    columns: &Padded,
) -> Vec<Line<f32>> {
    let mut sums = vec![Line::<f32>::default(); shares.len()];
    for (&column, part) in used.iter().zip(parts) {
        let given = columns.row(column as usize);
        let ratio = part / dot(simd, shares, given).max(FLOOR * FLOOR);
        for (sum, given) in sums.iter_mut().zip(given) {
            sum.store(sum.load(simd) + given.load(simd) * ratio);
        }
    }
    sums
}

#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[Line<f32>], right: &[Line<f32>]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (left, right) in left.iter().zip(right) {
        sums += left.load(simd) * right.load(simd);
    }
    sums.reduce_sum()
}
