//! The classes of new rows, under classes that are already fitted.

use super::em::FLOOR;
use crate::dense::Dense;
use crate::error::{require, require_room};
use crate::{Matrix, Result, Runtime};

const MAX_ITERATIONS: usize = 100;
const TOLERANCE: f32 = 1e-4;

/// Rows x classes: each row's mix of the distributions in `columns` (columns x classes), by EM.
///
/// `prior` is added to each class's share of a row's weight: 0 for LSC, alpha for LDA.
pub fn class_shares(
    weights: &Matrix,
    columns: &Dense,
    prior: f32,
    runtime: &Runtime,
) -> Result<Vec<f32>> {
    let pattern = weights.pattern();
    require!(
        pattern.n_columns() == columns.n_rows() && columns.n_rows() > 0,
        "the matrices do not fit"
    );
    let classes = columns.row(0).len();
    require_room(pattern.n_rows(), classes, "classes")?;
    let mut shares = vec![1.0 / classes as f32; pattern.n_rows() * classes];
    let fit_row = |(row, shares): (usize, &mut [f32])| {
        let total: f64 = weights.row(row).1.iter().sum();
        for _ in 0..if total > 0.0 { MAX_ITERATIONS } else { 0 } {
            let mut ratios = vec![0.0; classes];
            for (column, weight) in weights.entries(row) {
                let given = columns.row(column as usize);
                let probability: f32 = shares.iter().zip(given).map(|(share, p)| share * p).sum();
                let ratio = (weight / total) as f32 / probability.max(FLOOR * FLOOR);
                ratios.iter_mut().zip(given).for_each(|(sum, p)| *sum += ratio * p);
            }
            let (prior, mut change) = (f64::from(prior), 0.0f32);
            for (share, ratio) in shares.iter_mut().zip(ratios) {
                let new =
                    (f64::from(*share * ratio) * total + prior) / (total + prior * classes as f64);
                change = change.max((new as f32 - *share).abs());
                *share = (new as f32).max(FLOOR);
            }
            runtime.progress.check()?;
            if change < TOLERANCE {
                break;
            }
        }
        Ok(())
    };
    runtime.for_each(shares.chunks_mut(classes).enumerate(), fit_row)?;
    Ok(shares)
}
