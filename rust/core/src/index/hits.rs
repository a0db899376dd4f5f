//! Every place where a phrase stands, and the sentence around such a place.

use std::ops::Range;

use super::examples::{Example, MAX_EXAMPLE_TOKENS};
use super::{BLOCK_TOKENS, Index, Matcher, PARAGRAPH_END, Phrase, blocks};
use crate::error::require;
use crate::{Result, Runtime};

impl Index {
    /// For each phrase, the positions at which it starts, ascending.
    pub fn hits(&self, phrases: &[Phrase], runtime: &Runtime) -> Result<Vec<Vec<usize>>> {
        let matcher = Matcher::new(phrases, self)?;
        let pages = self.pages_with(self.anchors(phrases))?;
        let pages = pages.unwrap_or_else(|| blocks(0..self.n_tokens()));
        let reach = phrases.iter().map(|phrase| phrase.slots.len() - 1).max().unwrap_or(0);
        let search = |found: &mut Vec<(u32, usize)>, page: &Range<usize>| {
            let near = self.widened(page, reach);
            let tokens = self.tokens(near.clone())?;
            for at in page.start - near.start..page.end - near.start {
                matcher.around(tokens, at, |phrase, _, start| {
                    found.push((phrase, near.start + start))
                });
            }
            Ok(())
        };
        let found = runtime.deal(by_block(&pages), Vec::new, |found, pages| {
            self.visiting(pages, || pages.iter().try_for_each(|page| search(found, page)))
        })?;
        let mut hits = vec![Vec::new(); phrases.len()];
        found.into_iter().flatten().for_each(|(phrase, start)| hits[phrase as usize].push(start));
        hits.iter_mut().for_each(|starts| starts.sort());
        Ok(hits)
    }

    /// The sentence around each of these stretches. Of a very long one, the nearest tokens.
    pub fn lines(&self, spans: &[Range<usize>], runtime: &Runtime) -> Result<Vec<Example<'_>>> {
        require!(
            spans.iter().all(|span| !span.is_empty() && span.end <= self.n_tokens()),
            "a line must be within the text"
        );
        let runs: Vec<_> = by_block(spans).collect();
        let mut lines = vec![Vec::new(); runs.len()];
        runtime.for_each(runs.into_iter().zip(&mut lines), |(spans, lines)| {
            *lines = self.visiting(spans, || {
                spans.iter().map(|span| self.line(span)).collect::<Result<_>>()
            })?;
            Ok(())
        })?;
        Ok(lines.into_iter().flatten().collect())
    }

    fn line(&self, span: &Range<usize>) -> Result<Example<'_>> {
        let near = self.widened(span, MAX_EXAMPLE_TOKENS + 1);
        let (tokens, at) = (self.tokens(near.clone())?, span.start - near.start);
        let is_token = |id: &&u32| **id > PARAGRAPH_END;
        let before = tokens[..at].iter().rev().take_while(is_token).count();
        let after = tokens[at + span.len()..].iter().take_while(is_token).count();
        let sentence = &tokens[at - before..at + span.len() + after];
        let mut line = self.example(span.start, sentence, before..before + span.len());
        for (length, outermost) in [(before, 0), (after, sentence.len() - 1)] {
            if length > MAX_EXAMPLE_TOKENS {
                line.forms[outermost] = "…";
            }
        }
        Ok(line)
    }

    pub(crate) fn widened(&self, span: &Range<usize>, reach: usize) -> Range<usize> {
        span.start.saturating_sub(reach)..self.n_tokens().min(span.end + reach)
    }

    /// Does `work`, which reads about these ascending stretches. They then leave memory.
    pub(crate) fn visiting<T>(&self, spans: &[Range<usize>], work: impl FnOnce() -> T) -> T {
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return work() };
        let all = first.start..last.end.max(first.start);
        self.with_tokens(self.widened(&all, BLOCK_TOKENS / 64), |_| work())
    }
}

/// Runs of stretches that lie near each other.
pub(crate) fn by_block(spans: &[Range<usize>]) -> impl Iterator<Item = &[Range<usize>]> + Send {
    spans.chunk_by(|a, b| a.start / BLOCK_TOKENS == b.start / BLOCK_TOKENS)
}
