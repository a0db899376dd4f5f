//! The E step and the sums of the M step, fused into one pass over the entries.
//!
//! An entry of weight w and probability p owes class c the share w a_c b_c / p. So each factor's
//! update is the factor itself times a sum of (w / p) x the other factor.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};
use prefetch_index::prefetch_index;

use super::em::FLOOR;
use super::table::Rows;
use crate::lanes::{LANES, Line, Padded};
use crate::{Matrix, Progress, Result};

/// Entries whose divisions and logarithms are done together.
const BATCH: usize = 4 * LANES;
/// More lines of factors than this, 2 MiB, do not stay in a core's own cache.
const CACHED_LINES: usize = 1 << 15;
/// How many entries ahead they are then asked for.
const LOOKAHEAD: usize = 24;

/// A run of one side's rows, with their factors.
pub(super) struct Block<'a> {
    weights: &'a Matrix<f32>,
    rows: Range<usize>,
    factors: &'a mut [Line<f32>],
    /// Whether the factors are replaced by better ones.
    pub update: bool,
}

/// What a block contributes to the other side, if that is wanted, and to the objective.
#[derive(Clone)]
pub(super) struct Tally {
    pub ratios: Vec<Line<f32>>,
    pub log_likelihood: f64,
}

impl Tally {
    pub fn new(lines: usize) -> Self {
        Self { ratios: vec![Line::default(); lines], log_likelihood: 0.0 }
    }
}

impl<'a> Block<'a> {
    pub fn all(side: &'a Rows, mut factors: &'a mut [Line<f32>], stride: usize) -> Vec<Self> {
        let block = |rows: &Range<usize>| {
            let factors = factors.split_off_mut(..rows.len() * stride).expect("blocks tile");
            Self { weights: &side.weights, rows: rows.clone(), factors, update: true }
        };
        side.blocks.iter().map(block).collect()
    }

    #[inline(always)]
    pub fn expect<S: Simd>(
        &mut self,
        simd: S,
        others: &Padded,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<()> {
        // With arrays of a known length, the compiler keeps a row in registers.
        let zero = f32x16::splat(simd, 0.0);
        match others.stride {
            1 => self.expect_with(simd, others, tally, progress, [zero; 1]),
            2 => self.expect_with(simd, others, tally, progress, [zero; 2]),
            n => self.expect_with(simd, others, tally, progress, vec![zero; n]),
        }
    }

    #[inline(always)]
    fn expect_with<S: Simd>(
        &mut self,
        simd: S,
        others: &Padded,
        tally: &mut Tally,
        progress: &Progress,
        blank: impl AsMut<[f32x16<S>]> + Clone,
    ) -> Result<()> {
        let (mut own, mut sums) = (blank.clone(), blank);
        let (own, sums) = (own.as_mut(), sums.as_mut());
        let stride = own.len();
        let floors = Padded::from_fn(1, others.width, |_, _| FLOOR);
        let (others, tallies) = (&others.lines[..], &mut tally.ratios[..]);
        let mut ratios = [0.0; BATCH];
        // Tallies lie side by side, and threads must not keep writing to one cache line.
        let mut log_likelihood = 0.0;
        let coming = self.weights.pattern().columns_from(self.rows.start);
        let mut coming = coming
            .get(LOOKAHEAD..)
            .filter(|_| others.len() > CACHED_LINES)
            .unwrap_or_default()
            .iter();
        for (row, factor) in self.rows.clone().zip(self.factors.chunks_exact_mut(stride)) {
            for line in 0..stride {
                (own[line], sums[line]) = (factor[line].load(simd), f32x16::splat(simd, 0.0));
            }
            let (columns, weights) = self.weights.row(row);
            for (columns, weights) in columns.chunks(BATCH).zip(weights.chunks(BATCH)) {
                for (probability, &column) in ratios.iter_mut().zip(columns) {
                    if let Some(&later) = coming.next() {
                        for line in later as usize * stride..(later as usize + 1) * stride {
                            prefetch_index(others, line);
                            if line < tallies.len() {
                                prefetch_index(&*tallies, line);
                            }
                        }
                    }
                    let other = &others[column as usize * stride..][..stride];
                    let mut products = own[0] * other[0].load(simd);
                    for line in 1..stride {
                        products += own[line] * other[line].load(simd);
                    }
                    *probability = products.reduce_sum();
                }
                log_likelihood += f64::from(divide(simd, weights, &mut ratios));
                let entries = ratios
                    .iter()
                    .zip(columns)
                    .map(|(&ratio, &column)| (ratio, column as usize * stride));
                if tallies.is_empty() {
                    for (ratio, start) in entries {
                        let other = &others[start..][..stride];
                        for line in 0..stride {
                            sums[line] += other[line].load(simd) * ratio;
                        }
                    }
                    continue;
                }
                for (ratio, start) in entries {
                    let (other, tally) =
                        (&others[start..][..stride], &mut tallies[start..][..stride]);
                    for line in 0..stride {
                        sums[line] += other[line].load(simd) * ratio;
                        tally[line].store(tally[line].load(simd) + own[line] * ratio);
                    }
                }
            }
            if self.update {
                for line in 0..stride {
                    factor[line].store((own[line] * sums[line]).max(floors.lines[line].load(simd)));
                }
            }
            progress.check()?;
        }
        tally.log_likelihood = log_likelihood;
        Ok(())
    }
}

/// Replaces each probability p by w / p, and returns the sum of w ln p.
#[inline(always)]
fn divide<S: Simd>(simd: S, weights: &[f32], probabilities: &mut [f32; BATCH]) -> f32 {
    let mut padded = [0.0; BATCH];
    padded[..weights.len()].copy_from_slice(weights);
    let lines = probabilities.as_chunks_mut::<LANES>().0.iter_mut().zip(padded.as_chunks().0);
    let mut sum = f32x16::splat(simd, 0.0);
    for (line, weights) in lines.take(weights.len().div_ceil(LANES)) {
        let weight = f32x16::load_array_ref(simd, weights);
        // The lanes past the batch's end hold leftovers, which may be zero.
        let probability = f32x16::load_array_ref(simd, line).max(FLOOR * FLOOR);
        sum += weight * ln(probability);
        (weight / probability).store_array(line);
    }
    sum.reduce_sum()
}

/// The natural logarithm of normal positive numbers, to about 1e-7.
#[inline(always)]
fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Split x into 2^exponent times a mantissa between sqrt(1/2) and sqrt(2).
    let low = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let offset: u32x16<S> = x.to_bits() - low;
    let exponent: f32x16<S> = (offset.cast_signed() >> 23).to_float();
    let mantissa = f32x16::from_bits((offset & 0x007f_ffff) + low);
    // ln m = 2 artanh((m - 1) / (m + 1))
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    let series = ((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0;
    exponent * std::f32::consts::LN_2 + s * series
}
