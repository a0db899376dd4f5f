//! The pairs of an index: their counts, their places, and a sentence for each.

use std::ops::Range;

use foldhash::HashMap;

use super::relations::Text;
use super::{Relation, WordPairs};
use crate::index::{Example, Index, Share, example_rank, sentence_around};
use crate::random::lot;
use crate::{Result, Runtime};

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
                if best.get(&pair).is_none_or(|known| (false, lot, span.start) < known.rank)
                    && let Some(sentence) = sentence_around(tokens, span.start)
                    && let rank = (example_rank(sentence.len()), lot, span.start)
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
        Ok(pairs.iter().map(example).collect())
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
    let (language, blocks) = (index.language(), index.sentence_blocks(share, runtime)?);
    let words = index.type_words();
    runtime.progress.start(blocks.len());
    let start =
        || (Vec::from_iter(relations.iter().map(|_| State::default())), Vec::new(), Vec::new());
    let parts = runtime.deal(blocks.into_iter(), start, |(states, tags, buffer), block| {
        index.with_tokens(block.clone(), |tokens| {
            let ids = &tokens[block.clone()];
            tags.clear();
            tags.extend(ids.iter().map(|&id| index.types.tags[id as usize]));
            let word = |at: usize| words[ids[at] as usize];
            let form = |at: usize| index.type_of(ids[at]).form;
            let head = |at: usize| match index.types.head_offsets[ids[at] as usize] {
                0 => None,
                offset => at.checked_add_signed(offset.into()),
            };
            for (relation, state) in relations.iter().zip(states) {
                let starts = relation.starts(tags, buffer);
                relation.find(
                    language,
                    starts,
                    Text { length: ids.len(), tag: |at: usize| tags[at], form, head },
                    |a, b| {
                        let span = block.start + a.min(b)..block.start + a.max(b) + 1;
                        found(state, tokens, (word(a), word(b)), span);
                    },
                );
            }
        });
        runtime.progress.advance(1)
    })?;
    Ok(parts.into_iter().map(|(states, ..)| states).collect())
}

/// The best sentence so far. The lowest rank wins, and ends in the position.
struct Witness {
    rank: (bool, u16, usize),
    sentence: Vec<u32>,
    focus: Range<usize>,
}
