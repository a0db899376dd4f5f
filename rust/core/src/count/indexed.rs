//! The pairs of an index: their counts, their places, and a sentence for each.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::relations::Text;
use super::{RUN_TOKENS, Relation, WordPairs};
use crate::index::{Example, Index, SENTENCE_END, Share, is_awkward_length, sentence_around};
use crate::random::lot;
use crate::{Result, Runtime, Tag};

/// One occurrence of a pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The two word ids.
    pub pair: (u32, u32),
    /// From the earlier of the two tokens to the later.
    pub span: Range<usize>,
}

impl Relation {
    /// Counts pairs of word ids in an index.
    pub fn count_index(self, index: &Index, share: Share, runtime: &Runtime) -> Result<WordPairs> {
        Ok(Self::count_together(&[self], index, share, runtime)?.concat())
    }

    /// As [`Relation::count_index`] for each of several relations, in one pass.
    pub fn count_together(
        relations: &[Self],
        index: &Index,
        share: Share,
        runtime: &Runtime,
    ) -> Result<Vec<WordPairs>> {
        // One table a thread: the memory then follows the distinct pairs, not the text.
        let count = |counts: &mut HashMap<_, u64>, _: &[u32], pair, _| {
            *counts.entry(pair).or_default() += 1
        };
        let mut pairs = vec![WordPairs::new(); relations.len()];
        for tables in scan(relations, index, share, runtime, count)? {
            for (pairs, table) in pairs.iter_mut().zip(tables) {
                pairs.extend(table.into_iter().map(|((a, b), count)| (a, b, count)));
            }
        }
        Ok(pairs)
    }

    /// Every occurrence of a pair, in the order of the text.
    pub fn places(self, index: &Index, runtime: &Runtime) -> Result<Vec<Place>> {
        let note = |places: &mut Vec<_>, _: &[u32], pair, span| places.push(Place { pair, span });
        let found = scan(&[self], index, Share::WHOLE, runtime, note)?;
        let mut places: Vec<_> = found.into_iter().flatten().flatten().collect();
        places.sort_by_key(|place| place.span.start);
        Ok(places)
    }

    /// A sentence for each of these pairs of word ids, unless none is short enough.
    pub fn examples<'a>(
        self,
        index: &'a Index,
        pairs: &[(u32, u32)],
        runtime: &Runtime,
    ) -> Result<Vec<Option<Example<'a>>>> {
        let wanted: foldhash::HashSet<_> = pairs.iter().copied().collect();
        let keep = |best: &mut HashMap<_, Witness>, tokens: &[u32], pair, span: Range<usize>| {
            if wanted.contains(&pair) {
                let lot = lot(span.start);
                // The sentence is looked for only if, at its best length, it could win.
                if best.get(&pair).is_none_or(|known| (false, lot, span.start) < known.rank)
                    && let Some(sentence) = sentence_around(tokens, span.start)
                    && let rank = (is_awkward_length(sentence.len()), lot, span.start)
                    && best.get(&pair).is_none_or(|known| rank < known.rank)
                {
                    let focus =
                        span.start - sentence.start..span.end.min(sentence.end) - sentence.start;
                    best.insert(pair, Witness { rank, sentence: tokens[sentence].to_vec(), focus });
                }
            }
        };
        let found = scan(&[self], index, Share::WHOLE, runtime, keep)?;
        let example = |pair| {
            let best =
                found.iter().filter_map(|best| best[0].get(pair)).min_by_key(|own| own.rank)?;
            Some(index.example(best.rank.2, &best.sentence, best.focus.clone()))
        };
        Ok(runtime.install(|| pairs.par_iter().map(example).collect()))
    }
}

/// Shows `found` a state, all tokens, and each pair with the tokens that it spans. There is a state
/// for each thread and relation.
fn scan<State: Default + Send>(
    relations: &[Relation],
    index: &Index,
    share: Share,
    runtime: &Runtime,
    found: impl Fn(&mut State, &[u32], (u32, u32), Range<usize>) + Sync,
) -> Result<Vec<Vec<State>>> {
    let prepare = || rayon::join(|| index.type_words(), || index.sentence_blocks(share, runtime));
    let blocks = runtime.install(prepare).1?;
    runtime.progress.start(blocks.len());
    let start = || Vec::from_iter(relations.iter().map(|_| State::default()));
    runtime.deal(blocks.into_iter(), start, |states, block| {
        index.with_tokens(block.clone(), |tokens| {
            let mut run = Run::default();
            for span in sentence_runs(tokens, block) {
                run.read(index, tokens, span);
                for (&relation, state) in relations.iter().zip(&mut *states) {
                    let places = run.places(relation, index);
                    places.for_each(|Place { pair, span }| found(state, tokens, pair, span));
                }
            }
        });
        runtime.progress.advance(1)
    })
}

/// A block in runs of whole sentences.
fn sentence_runs(tokens: &[u32], block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| {
        let mut ends =
            (start + RUN_TOKENS..block.end).filter(|&end| tokens[end - 1] == SENTENCE_END);
        (start < block.end).then(|| start..ends.next().unwrap_or(block.end))
    };
    std::iter::successors(from(block.start), move |last| from(last.end))
}

/// Tags, positions and words are each fetched in a loop of their own, where cache misses overlap.
#[derive(Default)]
struct Run<'a> {
    start: usize,
    ids: &'a [u32],
    tags: Vec<Tag>,
    marks: Vec<u8>,
    positions: Vec<(usize, usize)>,
    words: Vec<(u32, u32)>,
}

impl<'a> Run<'a> {
    fn read(&mut self, index: &Index, tokens: &'a [u32], span: Range<usize>) {
        (self.start, self.ids) = (span.start, &tokens[span]);
        self.tags.clear();
        self.tags.extend(self.ids.iter().map(|&id| index.types.tags[id as usize]));
    }

    fn places(&mut self, relation: Relation, index: &Index) -> impl Iterator<Item = Place> {
        let Self { start, ids, tags, marks, positions, words } = self;
        let form = |at: usize| index.type_of(ids[at]).form;
        let head = |at: usize| match index.types.head_offsets[ids[at] as usize] {
            0 => None,
            offset => at.checked_add_signed(offset.into()),
        };
        let text = Text { length: ids.len(), tag: |at: usize| tags[at], form, head };
        positions.clear();
        let starts = relation.starts(tags, marks);
        relation.find(index.language(), starts, text, |a, b| positions.push((a, b)));
        let of_types = index.type_words();
        let word = |at: usize| of_types[ids[at] as usize];
        words.clear();
        words.extend(positions.iter().map(|&(a, b)| (word(a), word(b))));
        let span = |(a, b): (usize, usize)| *start + a.min(b)..*start + a.max(b) + 1;
        words.iter().zip(&*positions).map(move |(&pair, &at)| Place { pair, span: span(at) })
    }
}

/// The best sentence so far. The lowest rank wins, and ends in the position.
struct Witness {
    rank: (bool, u16, usize),
    sentence: Vec<u32>,
    focus: Range<usize>,
}
