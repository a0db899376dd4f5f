//! The factors, and one iteration of EM over them.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::expect::{Block, Tally};
use crate::error::require;
use crate::lanes::{LANES, Line, Padded};
use crate::random::Random;
use crate::{Matrix, Result, Runtime};

/// No factor falls below this, so that products stay normal numbers and no pair is impossible.
pub(super) const FLOOR: f32 = 1e-15;
/// Each block has a tally for the whole short side, which this many entries a word must pay for.
const MIN_ENTRIES_PER_SHORT_WORD: usize = 16;
const MIN_BLOCK_ENTRIES: usize = 1 << 14;
const MAX_BLOCKS: usize = 64;

/// The weights, scaled to sum to 1, with the longer side as rows: then the tallies that every
/// entry updates are the few of the short side, and stay in the cache.
pub(super) struct Table {
    weights: Matrix<f32>,
    transposed: bool,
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
        Ok(Self { weights: if transposed { weights.transpose() } else { weights }, transposed })
    }

    fn n_blocks(&self) -> usize {
        let pattern = self.weights.pattern();
        let least = MIN_BLOCK_ENTRIES.max(pattern.n_columns() * MIN_ENTRIES_PER_SHORT_WORD);
        let wanted = (pattern.n_entries() / least).clamp(1, MAX_BLOCKS);
        if pattern.n_entries() < 2 * MIN_BLOCK_ENTRIES { 1 } else { 1 << wanted.ilog2().max(1) }
    }
}

/// `long` holds p(c) p(x|c) for the long side and `short` p(y|c) for the short side, so that an
/// iteration is done with each row of `long` as soon as it has passed that row.
pub(super) struct Factors {
    long: Padded,
    short: Padded,
}

impl Factors {
    /// Schmid's start: p(c) is uniform, and the words have weights between 1 and 2.
    pub fn random(table: &Table, classes: usize, random: &mut Random) -> Self {
        let pattern = table.weights.pattern();
        let [mut long, mut short] = [pattern.n_rows(), pattern.n_columns()]
            .map(|words| Padded::from_fn(words, classes, |_, _| 1.0 + random.unit()));
        normalise(&mut long, 1.0 / classes as f64);
        normalise(&mut short, 1.0);
        Self { long, short }
    }

    /// Returns the log-likelihood of the factors, and with `update` replaces them by better ones.
    pub fn step(&mut self, table: &Table, update: bool, runtime: &Runtime) -> Result<f64> {
        let Self { long, short } = self;
        let mut rest = &mut long.lines[..];
        let mut blocks = Vec::new();
        for rows in table.weights.pattern().balanced_runs(table.n_blocks()) {
            let factors =
                rest.split_off_mut(..rows.len() * long.stride).expect("runs tile the rows");
            blocks.push(Block { weights: &table.weights, rows, factors, update });
        }
        let mut sum = Tally::new(short);
        // Waves bound the memory for tallies; adding them in order keeps the sum fixed.
        for wave in blocks.chunks_mut(4 * runtime.threads()) {
            let expect = |block: &mut Block| {
                let mut tally = Tally::new(short);
                dispatch!(runtime.level, simd =>
                    block.expect(simd, short, &mut tally, &runtime.progress))?;
                Ok(tally)
            };
            let tallies: Vec<_> =
                runtime.install(|| wave.par_iter_mut().map(expect).collect::<Result<_>>())?;
            for tally in tallies {
                sum.log_likelihood += tally.log_likelihood;
                combine(&mut sum.ratios, &tally.ratios, |a, b| a + b);
            }
        }
        if update {
            combine(&mut short.lines, &sum.ratios, |a, b| a * b);
            normalise(short, 1.0);
        }
        Ok(sum.log_likelihood)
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

/// Scales each class to sum to `total`, and returns the sums it had.
fn normalise(factors: &mut Padded, total: f64) -> Vec<f64> {
    let mut sums = vec![[0.0; LANES]; factors.stride];
    for row in factors.lines.chunks(factors.stride) {
        for (sum, line) in sums.iter_mut().zip(row) {
            *sum = std::array::from_fn(|lane| sum[lane] + f64::from(line.0[lane]));
        }
    }
    let sums = sums.as_flattened()[..factors.width].to_vec();
    let scale = |_, class: usize| (total / sums[class].max(1e-30)) as f32;
    let scales = Padded::from_fn(1, factors.width, scale);
    let floors = Padded::from_fn(1, factors.width, |_, _| FLOOR);
    for row in factors.lines.chunks_mut(factors.stride) {
        combine(row, &scales.lines, |factor, scale| factor * scale);
        combine(row, &floors.lines, |factor, floor| if factor > floor { factor } else { floor });
    }
    sums
}
