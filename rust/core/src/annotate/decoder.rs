//! The likeliest reading of each token of a sentence: the Viterbi algorithm over tag trigrams.

use super::readings::{MAX_READINGS, Reading};
use super::tagger::Tagger;

/// A respelled word may have the readings of two spellings.
const WIDTH: usize = 2 * MAX_READINGS;

/// By the reading of the last token, and that of the one before.
type Grid<T> = [[T; WIDTH]; WIDTH];

/// The model's tags of one token's readings. The edge of the sentence has the one tag 0.
#[derive(Clone, Copy, Default)]
struct Tags {
    tags: [u8; WIDTH],
    count: usize,
}

pub(super) struct Decoder {
    /// Of the last token but one, and of the last.
    last: [Tags; 2],
    /// The score of the best way to each two readings. Tokens take turns with the two grids.
    scores: [Grid<f32>; 2],
    /// For each token, the reading of the token before those two on that way.
    ways: Vec<Grid<u8>>,
    done: usize,
}

impl Decoder {
    /// For a sentence of so many tokens.
    pub fn new(length: usize) -> Self {
        let last = [Tags { count: 1, ..Tags::default() }; 2];
        Self { last, scores: Default::default(), ways: vec![Grid::default(); length], done: 0 }
    }

    #[inline]
    pub fn advance(&mut self, readings: &[Reading], case_counts: bool, tagger: &Tagger) {
        let ([first, second], mut third) =
            (self.last, Tags { count: readings.len(), ..Tags::default() });
        let [even, odd] = &mut self.scores;
        let (before, after) = if self.done.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let ways = &mut self.ways[self.done];
        for (c, reading) in readings.iter().enumerate() {
            third.tags[c] = reading.model_tag;
            let own = reading.scores[usize::from(case_counts)];
            for (b, &tag) in second.tags[..second.count].iter().enumerate() {
                let trigrams = tagger.trigrams_ending(tag, reading.model_tag);
                let (mut best, mut way) = (f32::NEG_INFINITY, 0);
                for (a, (&earliest, &score)) in
                    (0..).zip(first.tags[..first.count].iter().zip(&before[b]))
                {
                    let score = score + trigrams[earliest as usize] + own;
                    way = std::hint::select_unpredictable(score > best, a, way);
                    best = if score > best { score } else { best };
                }
                (after[c][b], ways[c][b]) = (best, way);
            }
        }
        self.done += 1;
        self.last = [second, third];
    }

    /// The number of each token's reading, from the last token to the first.
    pub fn backwards(&self, tagger: &Tagger) -> impl Iterator<Item = usize> + use<'_> {
        let ([second, third], scores) = (&self.last, &self.scores[self.ways.len() % 2]);
        let total = |&(c, b): &(usize, usize)| {
            scores[c][b] + tagger.trigrams_ending(third.tags[c], 0)[second.tags[b] as usize]
        };
        let ends = (0..third.count).flat_map(|c| (0..second.count).map(move |b| (c, b)));
        let best = ends.max_by(|x, y| total(x).total_cmp(&total(y))).unwrap_or_default();
        self.ways.iter().rev().scan(best, |(c, b), ways| {
            let chosen = *c;
            (*c, *b) = (*b, ways[*c][*b].into());
            Some(chosen)
        })
    }
}
