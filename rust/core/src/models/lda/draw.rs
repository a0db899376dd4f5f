//! Drawing topics, sixteen to a vector.
//!
//! One draw is a long chain of dependent instructions. A batch of tokens therefore goes through
//! it stage by stage, which lets the processor overlap them.

use fearless_simd::{f32x16, prelude::*};
use prefetch_index::prefetch_index;

use super::Settings;
use crate::lanes::{LANES, Line, Padded};
use crate::random::Random;

pub(super) const MAX_BATCH: usize = 16;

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
    /// Tokens that are drawn from the same counts.
    batch: usize,
}

impl Sampler {
    pub fn new(settings: &Settings, n_words: usize, batch: usize) -> Self {
        let alpha = Padded::from_fn(1, settings.topics, |_, _| settings.alpha);
        Self { alpha, beta: settings.beta, word_mass: settings.beta * n_words as f32, batch }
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
        // With a constant stride, the compiler drops the loops over lines.
        match self.alpha.stride {
            1 => self.resample_with(simd, tokens, counts, random, 1),
            stride => self.resample_with(simd, tokens, counts, random, stride),
        }
    }

    #[inline(always)]
    fn resample_with<S: Simd>(
        &self,
        simd: S,
        tokens: &mut [Token],
        counts: &mut Counts,
        random: &mut Random,
        stride: usize,
    ) {
        let (alpha, topics, beta) = (&self.alpha.lines[..stride], self.alpha.width, self.beta);
        let (documents, words) = (&mut counts.documents.lines[..], &mut counts.words.lines[..]);
        let totals = Padded::from_fn(1, topics, |_, topic| counts.totals[topic] as f32);
        let (mut moved, mut sums) = (Padded::zeros(1, topics), Padded::zeros(MAX_BATCH, topics));
        let mut drawn = [0; MAX_BATCH];
        let mut batches = tokens.chunks_mut(self.batch).peekable();
        while let Some(batch) = batches.next() {
            // With many topics, the counts outgrow the cache.
            let coming = batches.peek().filter(|_| stride > 1).map_or(&[][..], |next| next);
            for line in 0..stride {
                let total = totals.lines[line].load(simd) + moved.lines[line].load(simd);
                let share = (total + self.word_mass).recip();
                let without_own = ((total - 1.0).max(0.0) + self.word_mass).recip() - share;
                let alpha = alpha[line].load(simd);
                for token in coming {
                    prefetch_index(&*documents, token.document as usize * stride + line);
                    prefetch_index(&*words, token.word as usize * stride + line);
                }
                for (token, sums) in batch.iter().zip(sums.lines.chunks_exact_mut(stride)) {
                    let own = unit(simd, token.topic as usize, line);
                    let document = documents[token.document as usize * stride + line].load(simd);
                    let word = words[token.word as usize * stride + line].load(simd);
                    let weight = (document - own + alpha)
                        * (word - own + beta)
                        * (share + own * without_own);
                    sums[line].store(if line == 0 {
                        weight
                    } else {
                        sums[line - 1].load(simd) + weight
                    });
                }
            }
            pick(simd, &sums.lines, stride, random, &mut drawn[..batch.len()]);
            let mut changes = f32x16::splat(simd, 0.0);
            for (token, &new) in batch.iter_mut().zip(&drawn) {
                let (old, new) = (token.topic as usize, new.min(topics - 1));
                token.topic = new as u32;
                let document = &mut documents[token.document as usize * stride..][..stride];
                let word = &mut words[token.word as usize * stride..][..stride];
                if stride == 1 {
                    let change = unit(simd, new, 0) - unit(simd, old, 0);
                    document[0].store(document[0].load(simd) + change);
                    word[0].store(word[0].load(simd) + change);
                    changes += change;
                } else {
                    for row in [document, word, &mut moved.lines] {
                        row[old / LANES].0[old % LANES] -= 1.0;
                        row[new / LANES].0[new % LANES] += 1.0;
                    }
                }
            }
            changes += moved.lines[0].load(simd);
            moved.lines[0].store(changes);
        }
        for (topic, total) in counts.totals.iter_mut().enumerate() {
            *total += f64::from(moved.cell(0, topic));
        }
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
        let (mut sums, mut drawn) = (Padded::zeros(MAX_BATCH, theta.width), [0; MAX_BATCH]);
        for batch in tokens.chunks_mut(MAX_BATCH) {
            for (token, sums) in batch.iter().zip(sums.lines.chunks_exact_mut(theta.stride)) {
                let (theta, phi) =
                    (theta.row(token.document as usize), phi.row(token.word as usize));
                let mut sum = f32x16::splat(simd, 0.0);
                for line in 0..sums.len() {
                    sum += theta[line].load(simd) * phi[line].load(simd);
                    sums[line].store(sum);
                }
            }
            pick(simd, &sums.lines, theta.stride, random, &mut drawn[..batch.len()]);
            for (token, &topic) in batch.iter_mut().zip(&drawn) {
                token.topic = topic.min(theta.width - 1) as u32;
            }
        }
    }
}

/// Draws a topic for each row of `sums`, which holds weights summed line by line within each
/// lane. It finds the lane first and then the line, so that only one sum runs across lanes.
#[inline(always)]
fn pick<S: Simd>(
    simd: S,
    sums: &[Line<f32>],
    stride: usize,
    random: &mut Random,
    drawn: &mut [usize],
) {
    let mut across = [Line::<f32>::default(); MAX_BATCH];
    let mut targets = [0.0; MAX_BATCH];
    let rows = || sums.chunks_exact(stride).take(drawn.len());
    for (sums, across) in rows().zip(&mut across) {
        let mut running = sums[stride - 1].load(simd);
        running += shifted::<S, 1>(simd, running);
        running += shifted::<S, 2>(simd, running);
        running += shifted::<S, 4>(simd, running);
        running += shifted::<S, 8>(simd, running);
        across.store(running);
    }
    for (target, across) in targets[..drawn.len()].iter_mut().zip(&across) {
        *target = across.0[LANES - 1] * random.unit();
    }
    for (topic, (across, &target)) in drawn.iter_mut().zip(across.iter().zip(&targets)) {
        let beyond = across.load(simd).simd_gt(target).to_bitmask();
        *topic = (beyond | 1 << (LANES - 1)).trailing_zeros() as usize;
    }
    for (at, (topic, sums)) in drawn.iter_mut().zip(sums.chunks_exact(stride)).enumerate() {
        let (lane, (last, earlier)) = (*topic % LANES, (&sums[stride - 1], &sums[..stride - 1]));
        let within = targets[at] - (across[at].0[lane] - last.0[lane]);
        *topic += LANES * earlier.iter().filter(|sum| sum.0[lane] <= within).count();
    }
}

/// Moves the lanes up, with zeros coming in. A plain shift would compile to `vexpandpd`, which
/// on Zen waits for its last result and so chains all tokens together.
#[inline(always)]
fn shifted<S: Simd, const BY: usize>(simd: S, vector: f32x16<S>) -> f32x16<S> {
    vector.rotate_elements_right::<BY>() * f32x16::from_fn(simd, |lane| f32::from(lane >= BY))
}
