//! Text that stands in the corpus more than once, word for word.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;

use super::{BLOCK_TOKENS, Index, PARAGRAPH_END, SENTENCE_END};
use crate::runtime::pieces;
use crate::{Result, Runtime, Tag};

/// Anything longer is a whole text whose paragraphs are not marked.
const LONGEST_PARAGRAPH: usize = 4000;
/// Shorter sentences recur by chance.
const SHORTEST_SENTENCE: usize = 8;

/// What counts as a repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passages {
    /// Paragraphs, or where none are marked, sentences of eight tokens or more.
    Paragraphs,
    /// Paragraphs, and all such sentences.
    ParagraphsAndSentences,
}

/// A passage's hash, then its start and its length in one number, so that they sort by both.
type Keyed = (u64, u64);
const LENGTH_BITS: u32 = 24;

impl Index {
    /// The positions of each passage that stands earlier in the corpus too: ascending, apart from
    /// each other, and each up to the end of a sentence.
    pub(crate) fn repeats(
        &self,
        passages: Passages,
        runtime: &Runtime,
    ) -> Result<Vec<Range<usize>>> {
        self.check_text(runtime)?;
        let blocks = pieces(0..self.n_tokens(), BLOCK_TOKENS);
        let found = runtime.deal(blocks, Vec::new, |found, block| {
            self.with_tokens(block.clone(), |tokens| hash_block(tokens, block, passages, found));
            Ok(())
        })?;
        let mut keyed = found
            .into_iter()
            .reduce(|mut all, mut part| {
                all.append(&mut part);
                all
            })
            .unwrap_or_default();
        runtime.install(|| keyed.par_sort_unstable());
        runtime.progress.check()?;
        let mut later: Vec<_> =
            keyed.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).collect();
        later.sort_unstable();
        let mut repeats: Vec<Range<usize>> = Vec::new();
        for place in later {
            let start = (place >> LENGTH_BITS) as usize;
            let end = start + (place % (1 << LENGTH_BITS)) as usize;
            match repeats.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end),
                _ => repeats.push(start..end),
            }
        }
        Ok(repeats)
    }

    /// The repeated paragraphs and sentences, which are sought once.
    pub fn repeated_contexts(&self, runtime: &Runtime) -> Result<&[Range<usize>]> {
        if let Some(known) = self.repeated_contexts.get() {
            return Ok(known);
        }
        let found = self.repeats(Passages::ParagraphsAndSentences, runtime)?;
        Ok(self.repeated_contexts.get_or_init(|| found))
    }

    /// How many of the running words are in repeated paragraphs.
    pub fn repeated_words(&self, runtime: &Runtime) -> Result<u64> {
        let is_word =
            |id: &&u32| !matches!(self.types.tags[**id as usize], Tag::Comma | Tag::Punctuation);
        let repeats = self.repeats(Passages::Paragraphs, runtime)?;
        let words =
            |all: &[u32]| repeats.iter().flat_map(|at| &all[at.clone()]).filter(is_word).count();
        Ok(self.with_tokens(0..self.n_tokens(), words) as u64)
    }
}

/// Hashes the passages that start in `block`.
fn hash_block(tokens: &[u32], block: Range<usize>, passages: Passages, found: &mut Vec<Keyed>) {
    let hasher = foldhash::quality::FixedState::default();
    let mut add = |passage: Range<usize>| {
        let bytes: &[u8] = bytemuck::cast_slice(&tokens[passage.clone()]);
        if !passage.is_empty() && passage.len() >> LENGTH_BITS == 0 {
            found.push((
                hasher.hash_one(bytes),
                (passage.start as u64) << LENGTH_BITS | passage.len() as u64,
            ));
        }
    };
    let is_end = |&id: &u32| id == PARAGRAPH_END;
    // Of a paragraph that reaches out of the block, it is enough to see that it is long.
    let near = block.start.saturating_sub(LONGEST_PARAGRAPH + 1)
        ..tokens.len().min(block.end + LONGEST_PARAGRAPH + 1);
    let mut start = near.start;
    for paragraph in tokens[near].split(is_end) {
        let paragraph = start..start + paragraph.len();
        start = paragraph.end + 1;
        let is_long = paragraph.len() > LONGEST_PARAGRAPH;
        if !is_long && block.contains(&paragraph.start) {
            add(paragraph.clone());
        }
        if is_long || passages == Passages::ParagraphsAndSentences {
            let own = paragraph.start.max(block.start)..paragraph.end.min(block.end);
            sentences_from(tokens, own)
                .filter(|sentence| sentence.len() > SHORTEST_SENTENCE && *sentence != paragraph)
                .for_each(&mut add);
        }
    }
}

/// The sentences that start within `starts`, each with the id that ends it.
fn sentences_from(tokens: &[u32], starts: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let opens = |&at: &usize| at == 0 || tokens[at - 1] <= PARAGRAPH_END;
    let from = |start: usize| {
        Some(start..start + tokens[start..].iter().position(|&id| id == SENTENCE_END)? + 1)
    };
    let first = starts.clone().find(opens).and_then(from);
    std::iter::successors(first, move |last| starts.contains(&last.end).then(|| from(last.end))?)
}
