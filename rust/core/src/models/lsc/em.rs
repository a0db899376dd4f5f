//! The factors, and one iteration of EM over them.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::expect::{Block, Tally};
use super::table::Table;
use crate::lanes::{LANES, Line, Padded};
use crate::random::Random;
use crate::{Result, Runtime};

/// No factor falls below this, so that products stay normal numbers and no pair is impossible.
pub(super) const FLOOR: f32 = 1e-15;
/// What a thread takes at a time in a pass over the factors.
const WORDS_PER_TASK: usize = 2048;
const LINES_PER_TASK: usize = 4096;

/// `long` holds p(c) p(x|c) for the long side and `short` p(y|c) for the short side, so that an
/// iteration is done with each row of `long` as soon as it has passed that row.
pub(super) struct Factors {
    long: Padded,
    short: Padded,
    /// Where the short side's next factors are made, while `long` still needs the present ones.
    next: Vec<Line<f32>>,
    /// One for each block in work, zero between steps. They have no lines if each side has a pass.
    tallies: Vec<Tally>,
}

impl Factors {
    /// Schmid's start: p(c) is uniform, and the words have weights between 1 and 2.
    pub fn random(table: &Table, classes: usize, random: &mut Random) -> Self {
        let (pattern, blocks) = (table.long.weights.pattern(), table.long.blocks.len());
        let [mut long, mut short] = [pattern.n_rows(), pattern.n_columns()]
            .map(|words| Padded::from_fn(words, classes, |_, _| 1.0 + random.unit()));
        normalise(&mut long, 1.0 / classes as f64);
        normalise(&mut short, 1.0);
        let next = vec![Line::default(); short.lines.len()];
        let tallies = match table.short {
            Some(_) => vec![Tally::new(0); blocks],
            None => vec![Tally::new(next.len()); blocks.min(4 * rayon::current_num_threads())],
        };
        Self { long, short, next, tallies }
    }

    /// Returns the log-likelihood of the factors, and replaces them by better ones.
    pub fn step(&mut self, table: &Table, runtime: &Runtime) -> Result<f64> {
        let Self { long, short, next, tallies } = self;
        let stride = short.stride;
        if let Some(rows) = &table.short {
            // Copies `short` into `next`, on all threads.
            update_both(next, &mut short.lines, |_, factor| (factor, factor));
            pass(Block::all(rows, next, stride), long, tallies, &mut [], runtime)?;
        }
        let blocks = Block::all(&table.long, &mut long.lines, stride);
        let log_likelihood = pass(blocks, short, tallies, next, runtime)?;
        match table.short {
            Some(_) => std::mem::swap(&mut short.lines, next),
            None => update_both(&mut short.lines, next, |factor, sum| (factor * sum, 0.0)),
        }
        normalise(short, 1.0);
        Ok(log_likelihood)
    }

    pub fn log_likelihood(&mut self, table: &Table, runtime: &Runtime) -> Result<f64> {
        let mut blocks = Block::all(&table.long, &mut self.long.lines, self.short.stride);
        blocks.iter_mut().for_each(|block| block.update = false);
        let mut untallied = vec![Tally::new(0); blocks.len()];
        pass(blocks, &self.short, &mut untallied, &mut [], runtime)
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

/// Runs the blocks, adds what they tally to `sums`, and returns the log-likelihood.
fn pass(
    mut blocks: Vec<Block>,
    others: &Padded,
    tallies: &mut [Tally],
    sums: &mut [Line<f32>],
    runtime: &Runtime,
) -> Result<f64> {
    let mut log_likelihood = 0.0;
    // Waves bound the memory for tallies; adding them in order keeps the sum fixed.
    for wave in blocks.chunks_mut(tallies.len()) {
        runtime.for_each(wave.iter_mut().zip(&mut *tallies), |(block, tally)| {
            dispatch!(runtime.level, simd => block.expect(simd, others, tally, &runtime.progress))
        })?;
        for tally in &mut tallies[..wave.len()] {
            log_likelihood += tally.log_likelihood;
            update_both(sums, &mut tally.ratios, |sum, ratio| (sum + ratio, 0.0));
        }
    }
    Ok(log_likelihood)
}

fn combine(into: &mut [Line<f32>], other: &[Line<f32>], operation: impl Fn(f32, f32) -> f32) {
    for (line, other) in into.iter_mut().zip(other) {
        line.0 = std::array::from_fn(|lane| operation(line.0[lane], other.0[lane]));
    }
}

/// Replaces each pair of cells by what `operation` makes of it.
fn update_both(
    first: &mut [Line<f32>],
    second: &mut [Line<f32>],
    operation: impl Fn(f32, f32) -> (f32, f32) + Sync,
) {
    first.par_iter_mut().zip(second).with_min_len(LINES_PER_TASK).for_each(|(first, second)| {
        for (a, b) in first.0.iter_mut().zip(&mut second.0) {
            (*a, *b) = operation(*a, *b);
        }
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
