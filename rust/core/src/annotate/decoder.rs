//! The likeliest reading of each token of a sentence: the Viterbi algorithm over tag trigrams.

use std::sync::LazyLock;

use super::readings::{MAX_READINGS, Reading};
use super::tagger::Tagger;
use crate::Tag;

/// A respelled word may have the readings of two spellings.
const WIDTH: usize = 2 * MAX_READINGS;

/// By the reading of the last token, and that of the one before.
type Grid<T> = [[T; WIDTH]; WIDTH];

/// The edge of a sentence has the model's tag 0.
static EDGE: LazyLock<Vec<Reading>> =
    LazyLock::new(|| Reading::only(0, Tag::Other, Default::default()));

pub(super) struct Decoder<'a> {
    /// Of the last token but one, and of the last.
    last: [&'a [Reading]; 2],
    /// The score of the best way to each two readings. Tokens take turns with the two grids.
    scores: [Grid<f32>; 2],
    /// For each token, the reading of the token before those two on that way.
    ways: Vec<Grid<u8>>,
    done: usize,
}

impl<'a> Decoder<'a> {
    /// For a sentence of so many tokens.
    pub fn new(length: usize) -> Self {
        let ways = vec![Grid::default(); length];
        Self { last: [&EDGE; 2], scores: Default::default(), ways, done: 0 }
    }

    #[inline]
    pub fn advance(&mut self, readings: &'a [Reading], case_counts: bool, tagger: &Tagger) {
        let ([first, second], [even, odd]) = (self.last, &mut self.scores);
        let (before, after) = if self.done.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let ways = &mut self.ways[self.done];
        for ((reading, after), ways) in readings.iter().zip(after).zip(ways) {
            let own = reading.scores[usize::from(case_counts)];
            for (b, (middle, before)) in second.iter().zip(&*before).enumerate() {
                let trigrams = tagger.trigrams_ending(middle.model_tag, reading.model_tag);
                let (mut best, mut way) = (f32::NEG_INFINITY, 0);
                for (a, (earliest, score)) in (0..).zip(first.iter().zip(before)) {
                    let score = score + trigrams[usize::from(earliest.model_tag)] + own;
                    way = std::hint::select_unpredictable(score > best, a, way);
                    best = if score > best { score } else { best };
                }
                (after[b], ways[b]) = (best, way);
            }
        }
        (self.last, self.done) = ([second, readings], self.done + 1);
    }

    /// The number of each token's reading, from the last token to the first.
    pub fn backwards(&self, tagger: &Tagger) -> impl Iterator<Item = usize> + use<'_> {
        let ([second, third], scores) = (self.last, &self.scores[self.done % 2]);
        let total = |&(c, b): &(usize, usize)| {
            let trigrams = tagger.trigrams_ending(third[c].model_tag, 0);
            scores[c][b] + trigrams[usize::from(second[b].model_tag)]
        };
        let ends = (0..third.len()).flat_map(|c| (0..second.len()).map(move |b| (c, b)));
        let best = ends.max_by(|x, y| total(x).total_cmp(&total(y))).unwrap_or_default();
        self.ways.iter().rev().scan(best, |(c, b), ways| {
            let chosen = *c;
            (*c, *b) = (*b, ways[*c][*b].into());
            Some(chosen)
        })
    }
}
