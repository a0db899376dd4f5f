//! Drawing one token's topic, sixteen topics to a vector.

use fearless_simd::{f32x16, prelude::*};

use super::Settings;
use crate::lanes::{LANES, Line, Padded};
use crate::random::Random;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub document: u32,
    pub word: u32,
    pub topic: u32,
}

/// n_dk, n_wk and n_k, as one block sees them.
pub(super) struct Counts<'a> {
    pub documents: &'a mut Padded,
    pub words: &'a mut Padded,
    pub totals: Vec<f64>,
}

/// Line `i` has a one in lane `i`; the last line has none.
static UNITS: [Line<f32>; LANES + 1] = {
    let mut units = [Line([0.0; LANES]); LANES + 1];
    let mut lane = 0;
    while lane < LANES {
        units[lane].0[lane] = 1.0;
        lane += 1;
    }
    units
};

/// Line `line` of the vector that is one at `topic`.
#[inline(always)]
fn unit<S: Simd>(simd: S, topic: usize, line: usize) -> f32x16<S> {
    UNITS[topic.wrapping_sub(line * LANES).min(LANES)].load(simd)
}

pub(super) struct Sampler {
    /// Zero in the padding, which therefore is never drawn.
    alpha: Padded,
    beta: f32,
    word_mass: f32,
    /// Tokens between updates of the totals. Waiting for each would chain all draws together.
    lag: usize,
}

impl Sampler {
    pub fn new(settings: &Settings, n_words: usize, lag: usize) -> Self {
        let alpha = Padded::from_fn(1, settings.topics, |_, _| settings.alpha);
        Self { alpha, beta: settings.beta, word_mass: settings.beta * n_words as f32, lag }
    }

    /// One Gibbs step for each token.
    #[inline(always)]
    pub fn resample<S: Simd>(
        &self,
        simd: S,
        tokens: &mut [Token],
        counts: &mut Counts,
        random: &mut Random,
    ) {
        // With arrays of one line, the compiler keeps everything in registers.
        match self.alpha.stride {
            1 => self.resample_with(simd, tokens, counts, random, [Line::default(); 1]),
            n => self.resample_with(simd, tokens, counts, random, vec![Line::default(); n]),
        }
    }

    #[inline(always)]
    fn resample_with<S: Simd>(
        &self,
        simd: S,
        tokens: &mut [Token],
        counts: &mut Counts,
        shared_random: &mut Random,
        blank: impl AsMut<[Line<f32>]> + Clone,
    ) {
        let (mut totals, mut moved, mut sums) = (blank.clone(), blank.clone(), blank);
        let (totals, moved, sums) = (totals.as_mut(), moved.as_mut(), sums.as_mut());
        let stride = sums.len();
        let (alpha, topics) = (&self.alpha.lines[..stride], self.alpha.width);
        let (documents, words) = (&mut counts.documents.lines[..], &mut counts.words.lines[..]);
        let (beta, word_mass) = (self.beta, self.word_mass);
        let mut random = shared_random.clone();
        for batch in tokens.chunks_mut(self.lag) {
            for (topic, &total) in counts.totals.iter().enumerate() {
                totals[topic / LANES].0[topic % LANES] = total as f32;
            }
            for token in batch {
                let document = &mut documents[token.document as usize * stride..][..stride];
                let word = &mut words[token.word as usize * stride..][..stride];
                let old = token.topic as usize;
                let mut sum = f32x16::splat(simd, 0.0);
                for line in 0..stride {
                    let own = unit(simd, old, line);
                    let weight = (document[line].load(simd) - own + alpha[line].load(simd))
                        * (word[line].load(simd) - own + beta)
                        / (totals[line].load(simd) - own + word_mass);
                    sum = if line == 0 { weight } else { sum + weight };
                    sums[line].store(sum);
                }
                let new = pick(simd, sums, random.unit()).min(topics - 1);
                token.topic = new as u32;
                for row in [document, word, &mut *moved] {
                    move_one(simd, row, old, new);
                }
            }
            for (topic, total) in counts.totals.iter_mut().enumerate() {
                *total += f64::from(std::mem::take(&mut moved[topic / LANES].0[topic % LANES]));
            }
        }
        *shared_random = random;
    }

    /// Draws each token's topic in proportion to theta times phi.
    #[inline(always)]
    pub fn draw_from<S: Simd>(
        &self,
        simd: S,
        tokens: &mut [Token],
        theta: &Padded,
        phi: &Padded,
        random: &mut Random,
    ) {
        let mut sums = vec![Line::default(); theta.stride];
        for token in tokens {
            let factors =
                theta.row(token.document as usize).iter().zip(phi.row(token.word as usize));
            let mut sum = f32x16::splat(simd, 0.0);
            for (line, (theta, phi)) in sums.iter_mut().zip(factors) {
                sum += theta.load(simd) * phi.load(simd);
                Line::<f32>::store(line, sum);
            }
            token.topic = pick(simd, &sums, random.unit()).min(theta.width - 1) as u32;
        }
    }
}

/// The topic at the quantile `unit`, given the weights summed up line by line within each lane.
/// It finds the lane first and then the line, so that only one sum runs across lanes.
#[inline(always)]
fn pick<S: Simd>(simd: S, sums: &[Line<f32>], unit: f32) -> usize {
    let (last, earlier) = sums.split_last().expect("there is a topic");
    let mut running = last.load(simd);
    running += running.shift_elements_right::<1>(0.0);
    running += running.shift_elements_right::<2>(0.0);
    running += running.shift_elements_right::<4>(0.0);
    running += running.shift_elements_right::<8>(0.0);
    let target = running[LANES - 1] * unit;
    let lane = (running.simd_gt(target).to_bitmask() | 1 << (LANES - 1)).trailing_zeros() as usize;
    if earlier.is_empty() {
        return lane;
    }
    let within = target - (running[lane] - last.0[lane]);
    earlier.iter().filter(|sum| sum.0[lane] <= within).count() * LANES + lane
}

#[inline(always)]
fn move_one<S: Simd>(simd: S, row: &mut [Line<f32>], from: usize, to: usize) {
    if let [line] = row {
        line.store(line.load(simd) - unit(simd, from, 0) + unit(simd, to, 0));
    } else {
        row[from / LANES].0[from % LANES] -= 1.0;
        row[to / LANES].0[to % LANES] += 1.0;
    }
}
