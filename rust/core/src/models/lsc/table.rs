//! The weights, laid out for the passes of EM and cut into blocks for the threads.

use std::ops::Range;

use crate::error::require;
use crate::sparse::running_totals;
use crate::{Matrix, Result};

/// A block's tally spans the whole short side, which this many entries a word must pay for.
const MIN_ENTRIES_PER_SHORT_WORD: usize = 16;
/// Fewer blocks than this leave threads idle, and a second pass is better than tallies.
const MIN_TALLIED_BLOCKS: usize = 8;
const MIN_BLOCK_ENTRIES: usize = 1 << 14;
const MAX_BLOCKS: usize = 64;
/// Starting a row takes as long as this many entries.
const ROW_COST: usize = 4;

/// The weights with one side's words as rows.
pub(super) struct Rows {
    pub weights: Matrix<f32>,
    /// Runs of rows that take about equally long.
    pub blocks: Vec<Range<usize>>,
}

impl Rows {
    fn new(weights: Matrix<f32>, most_blocks: usize) -> Self {
        let count = 1 << most_blocks.ilog2();
        let costs = running_totals(weights.pattern().rows().map(|row| row.len() + ROW_COST));
        let start =
            |block| costs.partition_point(|&cost| cost < costs[costs.len() - 1] * block / count);
        Self { blocks: (0..count).map(|block| start(block)..start(block + 1)).collect(), weights }
    }
}

/// The weights, scaled to sum to 1.
///
/// Mostly one side has few words. A pass over the long side then serves both, since it can tally
/// the short side's sums in the cache. Where both have many, each gets a pass of its own.
pub(super) struct Table {
    pub long: Rows,
    pub short: Option<Rows>,
    /// Whether the long side is the caller's columns.
    pub transposed: bool,
}

impl Table {
    pub fn new(weights: &Matrix) -> Result<Self> {
        let (pattern, values) = (weights.pattern(), weights.values());
        require!(
            values.iter().all(|weight| *weight >= 0.0),
            "weights must be numbers and not negative"
        );
        let total: f64 = values.iter().sum();
        require!(total > 0.0 && total.is_finite(), "the weights must have a finite sum above 0");
        let shares = values.iter().map(|weight| (weight / total) as f32).collect();
        let given = Matrix::new(pattern.clone(), shares)?;
        let transposed = pattern.n_rows() < pattern.n_columns();

        let wanted = (pattern.n_entries() / MIN_BLOCK_ENTRIES).clamp(1, MAX_BLOCKS);
        let short_words = pattern.n_rows().min(pattern.n_columns());
        let affordable = (pattern.n_entries() / short_words / MIN_ENTRIES_PER_SHORT_WORD).max(1);
        if affordable >= wanted.min(MIN_TALLIED_BLOCKS) {
            let long = if transposed { given.transpose() } else { given };
            return Ok(Self {
                long: Rows::new(long, wanted.min(affordable)),
                short: None,
                transposed,
            });
        }
        let [columns, rows] = [given.transpose(), given].map(|side| Rows::new(side, wanted));
        let (long, short) = if transposed { (columns, rows) } else { (rows, columns) };
        Ok(Self { long, short: Some(short), transposed })
    }
}
