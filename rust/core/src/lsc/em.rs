//! The factors, and one iteration of EM over them.

use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::expect::{Block, Tally};
use crate::error::require;
use crate::lanes::{LANES, Line, Padded};
use crate::random::Random;
use crate::sparse::running_totals;
use crate::{Matrix, Pattern, Result, Runtime};

/// No factor falls below this, so that products stay normal numbers and no pair is impossible.
pub(super) const FLOOR: f32 = 1e-15;
/// Each block has a tally for the whole short side, which this many entries a word must pay for.
const MIN_ENTRIES_PER_SHORT_WORD: usize = 16;
const MIN_BLOCK_ENTRIES: usize = 1 << 14;
const MAX_BLOCKS: usize = 64;
/// Starting a row takes as long as this many entries.
const ROW_COST: usize = 4;
/// Words that a thread takes at a time in a pass over the factors.
const WORDS_PER_TASK: usize = 2048;

/// The weights, scaled to sum to 1, with the longer side as rows: then the tallies that every
/// entry updates are the few of the short side, and stay in the cache.
pub(super) struct Table {
    weights: Matrix<f32>,
    transposed: bool,
    /// Runs of rows that take about equally long.
    blocks: Vec<Range<usize>>,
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
        let weights = Matrix::new(pattern.clone(), shares)?;
        let transposed = pattern.n_rows() < pattern.n_columns();
        let weights = if transposed { weights.transpose() } else { weights };
        Ok(Self { blocks: blocks(weights.pattern()), weights, transposed })
    }
}

fn blocks(pattern: &Pattern) -> Vec<Range<usize>> {
    let least = MIN_BLOCK_ENTRIES.max(pattern.n_columns() * MIN_ENTRIES_PER_SHORT_WORD);
    let wanted = (pattern.n_entries() / least).clamp(2, MAX_BLOCKS);
    let count = if pattern.n_entries() < 2 * MIN_BLOCK_ENTRIES { 1 } else { 1 << wanted.ilog2() };
    let costs = running_totals(pattern.rows().map(|row| row.len() + ROW_COST));
    let start =
        |block| costs.partition_point(|&cost| cost < costs[costs.len() - 1] * block / count);
    (0..count).map(|block| start(block)..start(block + 1)).collect()
}

/// `long` holds p(c) p(x|c) for the long side and `short` p(y|c) for the short side, so that an
/// iteration is done with each row of `long` as soon as it has passed that row.
pub(super) struct Factors {
    long: Padded,
    short: Padded,
    /// The sum over all blocks, and one for each block in work. All are zero between steps.
    sum: Tally,
    tallies: Vec<Tally>,
}

impl Factors {
    /// Schmid's start: p(c) is uniform, and the words have weights between 1 and 2.
    pub fn random(table: &Table, classes: usize, random: &mut Random) -> Self {
        let pattern = table.weights.pattern();
        let [mut long, mut short] = [pattern.n_rows(), pattern.n_columns()]
            .map(|words| Padded::from_fn(words, classes, |_, _| 1.0 + random.unit()));
        normalise(&mut long, 1.0 / classes as f64);
        normalise(&mut short, 1.0);
        let at_once = table.blocks.len().min(4 * rayon::current_num_threads());
        let sum = Tally::new(&short);
        Self { long, short, tallies: vec![sum.clone(); at_once], sum }
    }

    /// Returns the log-likelihood of the factors, and with `update` replaces them by better ones.
    pub fn step(&mut self, table: &Table, update: bool, runtime: &Runtime) -> Result<f64> {
        let Self { long, short, sum, tallies } = self;
        let mut rest = &mut long.lines[..];
        let block = |rows: &Range<usize>| {
            let factors = rest.split_off_mut(..rows.len() * long.stride).expect("blocks tile");
            Block { weights: &table.weights, rows: rows.clone(), factors, update }
        };
        let mut blocks: Vec<_> = table.blocks.iter().map(block).collect();
        let task = WORDS_PER_TASK * short.stride;
        // Waves bound the memory for tallies; adding them in order keeps the sum fixed.
        for wave in blocks.chunks_mut(tallies.len()) {
            runtime.for_each(wave.iter_mut().zip(&mut *tallies), |(block, tally)| {
                dispatch!(runtime.level, simd => block.expect(simd, short, tally, &runtime.progress))
            })?;
            for tally in &mut tallies[..wave.len()] {
                sum.log_likelihood += std::mem::take(&mut tally.log_likelihood);
                absorb(&mut sum.ratios, &mut tally.ratios, task, |a, b| a + b);
            }
        }
        if update {
            absorb(&mut short.lines, &mut sum.ratios, task, |a, b| a * b);
            normalise(short, 1.0);
        } else {
            sum.ratios.fill(Line::default());
        }
        Ok(std::mem::take(&mut sum.log_likelihood))
    }

    /// p(c), p(row|c) and p(column|c), with the largest class first.
    pub fn into_distributions(mut self, table: &Table) -> (Vec<f32>, Vec<f32>, Vec<f32>) {
        let sizes = normalise(&mut self.long, 1.0);
        let total: f64 = sizes.iter().sum();
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
        let [long, short] = [self.long, self.short].map(|side| {
            let mut cells = Vec::with_capacity(side.n_rows() * order.len());
            (0..side.n_rows()).for_each(|w| cells.extend(order.iter().map(|&c| side.cell(w, c))));
            cells
        });
        let classes = order.iter().map(|&class| (sizes[class] / total) as f32).collect();
        if table.transposed { (classes, short, long) } else { (classes, long, short) }
    }
}

fn combine(into: &mut [Line<f32>], other: &[Line<f32>], operation: impl Fn(f32, f32) -> f32) {
    for (line, other) in into.iter_mut().zip(other) {
        line.0 = std::array::from_fn(|lane| operation(line.0[lane], other.0[lane]));
    }
}

/// Combines `other` into `into`, `task` lines to a thread, and leaves `other` zero.
fn absorb(
    into: &mut [Line<f32>],
    other: &mut [Line<f32>],
    task: usize,
    operation: impl Fn(f32, f32) -> f32 + Sync,
) {
    into.par_chunks_mut(task).zip(other.par_chunks_mut(task)).for_each(|(into, other)| {
        combine(into, other, &operation);
        other.fill(Line::default());
    });
}

/// Scales each class to sum to `total`, and returns the sums it had.
fn normalise(factors: &mut Padded, total: f64) -> Vec<f64> {
    let Padded { lines, stride, width } = factors;
    let (stride, width, task) = (*stride, *width, WORDS_PER_TASK * *stride);
    let sum = |rows: &[Line<f32>]| {
        let mut sums = vec![[0.0; LANES]; stride];
        for row in rows.chunks(stride) {
            for (sum, line) in sums.iter_mut().zip(row) {
                *sum = std::array::from_fn(|lane| sum[lane] + f64::from(line.0[lane]));
            }
        }
        sums.into_flattened()
    };
    let parts: Vec<_> = lines.par_chunks(task).map(sum).collect();
    let sums: Vec<f64> = (0..width).map(|class| parts.iter().map(|p| p[class]).sum()).collect();
    let scales = Padded::from_fn(1, width, |_, class| (total / sums[class].max(1e-30)) as f32);
    let floors = Padded::from_fn(1, width, |_, _| FLOOR);
    lines.par_chunks_mut(stride).with_min_len(WORDS_PER_TASK).for_each(|row| {
        combine(row, &scales.lines, |factor, scale| factor * scale);
        combine(row, &floors.lines, |factor, floor| if factor > floor { factor } else { floor });
    });
    sums
}
