//! Finding phrases, and example sentences for them, by their types.

use std::ops::Range;

use super::examples::{Example, MAX_EXAMPLE_TOKENS, is_awkward_length};
use super::postings::PAGE_TOKENS;
use super::{Index, PARAGRAPH_END, SENTENCE_END, Share};
use crate::error::require;
use crate::sparse::running_totals;
use crate::{Pattern, Result, Runtime};

/// Adjacent tokens, each given as the types that it may have.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// For each token, its types, ascending.
    pub slots: Vec<Vec<u32>>,
    /// The tokens that are the target; the others only have to be there.
    pub focus: Range<usize>,
}

/// Finds many phrases in one pass.
pub(crate) struct Matcher<'a> {
    phrases: &'a [Phrase],
    /// For each phrase, its rarest slot, by which it is found.
    anchors: Vec<usize>,
    /// One bit a type, which stays in the cache where `anchored` would not.
    is_anchor: Vec<u64>,
    /// For each 64 types, the anchors among all before them.
    anchors_before: Vec<usize>,
    /// For each type that is an anchor, the phrases that have it.
    anchored: Pattern,
}

impl<'a> Matcher<'a> {
    pub fn new(phrases: &'a [Phrase], index: &Index) -> Result<Self> {
        require!(
            phrases.iter().all(|Phrase { slots, focus }| !focus.is_empty()
                && focus.end <= slots.len()
                && slots.iter().all(|types| types.is_sorted())),
            "a phrase needs a focus among its slots, and sorted types in each"
        );
        let anchors: Vec<_> = phrases.iter().map(|phrase| index.rarest_slot(phrase)).collect();
        let slots = || phrases.iter().zip(&anchors).map(|(phrase, &at)| &phrase.slots[at]);
        require!(slots().flatten().all(|&id| (id as usize) < index.n_types()), "no such type");
        let mut is_anchor = vec![0u64; index.n_types().div_ceil(64)];
        slots().flatten().for_each(|&id| is_anchor[id as usize / 64] |= 1 << (id % 64));
        let anchors_before =
            running_totals(is_anchor.iter().map(|bits| bits.count_ones() as usize));
        let ranks = slots().map(|types| {
            Vec::from_iter(
                types.iter().map(|&id| rank(&is_anchor, &anchors_before, id as usize) as u32),
            )
        });
        let anchored = Pattern::from_rows(ranks, anchors_before[is_anchor.len()])?.transpose();
        Ok(Self { phrases, anchors, is_anchor, anchors_before, anchored })
    }

    #[inline]
    pub fn is_anchor(&self, id: u32) -> bool {
        self.is_anchor[id as usize / 64] >> (id % 64) & 1 == 1
    }

    /// Shows `found` the phrases whose anchor is the token at `at`, each with where it starts.
    #[inline]
    pub fn around(&self, tokens: &[u32], at: usize, mut found: impl FnMut(u32, &Phrase, usize)) {
        let own = tokens[at] as usize;
        if !self.is_anchor(tokens[at]) {
            return;
        }
        for &id in self.anchored.row(rank(&self.is_anchor, &self.anchors_before, own)) {
            let (phrase, anchor) = (&self.phrases[id as usize], self.anchors[id as usize]);
            let Some(start) = at.checked_sub(anchor) else { continue };
            let fits = |(slot, types): (usize, &Vec<u32>)| {
                slot == anchor
                    || tokens.get(start + slot).is_some_and(|id| types.binary_search(id).is_ok())
            };
            if phrase.slots.iter().enumerate().all(fits) {
                found(id, phrase, start);
            }
        }
    }
}

/// How many of the bits before this one are set.
fn rank(bits: &[u64], set_before: &[usize], at: usize) -> usize {
    set_before[at / 64] + (bits[at / 64] & ((1 << (at % 64)) - 1)).count_ones() as usize
}

/// Lower is better: awkward lengths last, and otherwise an order that is arbitrary but fixed.
type Rank = (bool, u32);

#[derive(Clone)]
struct Hit {
    rank: Rank,
    /// Where in the corpus the phrase starts.
    position: usize,
    /// A copy, since fetching it later would bring much of the corpus back into memory.
    sentence: Vec<u32>,
    start: usize,
}

/// Keeps the best `limit` hits. Of a sentence that recurs, the first occurrence counts.
fn keep(best: &mut Vec<Hit>, limit: usize, rank: Rank, position: usize, hit: impl FnOnce() -> Hit) {
    match best.binary_search_by_key(&rank, |other| other.rank) {
        Ok(place) if position < best[place].position => best[place] = hit(),
        Err(place) if place < limit => {
            best.truncate(limit - 1);
            best.insert(place, hit());
        }
        _ => {}
    }
}

impl Index {
    /// The occurrences of these types together.
    pub fn frequency(&self, types: &[u32]) -> u64 {
        types.iter().filter_map(|&id| self.type_counts.get(id as usize)).sum()
    }

    fn rarest_slot(&self, phrase: &Phrase) -> usize {
        (0..phrase.slots.len()).min_by_key(|&slot| self.frequency(&phrase.slots[slot])).unwrap_or(0)
    }

    /// The types by which these phrases are found.
    pub(super) fn anchors<'a>(&'a self, phrases: &'a [Phrase]) -> impl Iterator<Item = u32> {
        let rarest = phrases.iter().flat_map(|phrase| &phrase.slots[self.rarest_slot(phrase)]);
        rarest.copied().filter(|&id| self.frequency(&[id]) > 0)
    }

    /// The whole sentences around the pages on which each phrase's rarest token stands; `None` if
    /// it is as quick to scan the text.
    fn surroundings(&self, phrases: &[Phrase]) -> Result<Option<Vec<Range<usize>>>> {
        let occurrences: u64 = self.anchors(phrases).map(|id| self.frequency(&[id])).sum();
        if occurrences > (self.n_tokens() / PAGE_TOKENS / 2).max(1000) as u64 {
            return Ok(None);
        }
        let Some(pages) = self.pages_with(self.anchors(phrases))? else { return Ok(None) };
        let whole_sentences = |page: Range<usize>| {
            let near = self.widened(&page, MAX_EXAMPLE_TOKENS + 1);
            let (ids, is_end) = (self.tokens(near.clone())?, |&id: &u32| id <= PARAGRAPH_END);
            let first = if near.start == 0 { 0 } else { ids.iter().position(is_end).unwrap_or(0) };
            Ok(near.start + first..near.start + ids.iter().rposition(is_end).unwrap_or(0))
        };
        pages.into_iter().map(whole_sentences).collect::<Result<_>>().map(Some)
    }

    /// Up to `limit` sentences for each phrase, from all over the corpus.
    pub fn examples(
        &self,
        phrases: &[Phrase],
        limit: usize,
        runtime: &Runtime,
    ) -> Result<Vec<Vec<Example<'_>>>> {
        let matcher = Matcher::new(phrases, self)?;
        let blocks = match self.surroundings(phrases)? {
            Some(blocks) => blocks,
            None => self.sentence_blocks(Share::WHOLE, runtime)?,
        };
        runtime.progress.start(blocks.len());
        let none = || vec![Vec::new(); phrases.len()];
        let parts = runtime.deal(blocks.into_iter(), none, |best, block| {
            let tokens = self.tokens(block.clone())?;
            self.with_tokens(block.clone(), |_| search(tokens, block.start, &matcher, limit, best));
            runtime.progress.advance(1)
        })?;
        let mut best = none();
        for (phrase, hits) in parts.into_iter().flat_map(|part| part.into_iter().enumerate()) {
            for hit in hits {
                keep(&mut best[phrase], limit, hit.rank, hit.position, || hit);
            }
        }
        let example = |Hit { position, sentence, start, .. }: Hit,
                       Phrase { focus, .. }: &Phrase| {
            self.example(position, &sentence, start + focus.start..start + focus.end)
        };
        let examples = best.into_iter().zip(phrases);
        Ok(examples
            .map(|(hits, phrase)| hits.into_iter().map(|hit| example(hit, phrase)).collect())
            .collect())
    }
}

/// Adds to each phrase's best hits those among `tokens`, which stand from `first` on.
fn search(
    tokens: &[u32],
    mut first: usize,
    matcher: &Matcher,
    limit: usize,
    best: &mut [Vec<Hit>],
) {
    for ids in tokens.split(|&id| id == SENTENCE_END || id == PARAGRAPH_END) {
        let mut rank = None;
        for at in (0..ids.len()).filter(|_| ids.len() <= MAX_EXAMPLE_TOKENS) {
            matcher.around(ids, at, |phrase, _, start| {
                let rank = *rank.get_or_insert_with(|| {
                    (is_awkward_length(ids.len()), crc32fast::hash(bytemuck::cast_slice(ids)))
                });
                let position = first + start;
                let hit = || Hit { rank, position, sentence: ids.to_vec(), start };
                keep(&mut best[phrase as usize], limit, rank, position, hit);
            });
        }
        first += ids.len() + 1;
    }
}
