//! Google Books n-grams, in the layouts of 2012 and 2020.
//!
//! One occurrence of *rote Rose* is listed in several tag layers and in n-grams of several
//! lengths. Each such listing is a *view*, tallied apart, and a pair's count is its largest.

use serde::Deserialize;

use super::Piece;
use super::fields::{TabbedLine, for_each_line};
use crate::token::is_capitalised;
use crate::{Profile, Result};

/// Which listings of a pair count.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// Whichever has the most occurrences.
    Any,
    /// The paper's pattern: an article, a lower-case word and a capitalised word.
    Pattern,
    /// `word_ADJ word_NOUN`.
    Tagged,
}

/// What to take from n-gram files.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Ngrams {
    /// The listings that count.
    pub layer: Layer,
    /// The first and the last year.
    pub years: (u32, u32),
}

/// How a pair was listed.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub tagged: bool,
    pub after_article: bool,
    pub length: usize,
}

impl Ngrams {
    /// Shows `visit` each candidate adjective and noun, as forms, with its view and count.
    pub(crate) fn read(
        &self,
        piece: &Piece,
        language: &Profile,
        mut visit: impl FnMut(&str, &str, View, u64),
    ) -> Result<()> {
        let bad_line = |line| {
            let cause = "expected an n-gram, then year, count and volumes, \
                         separated by tabs (2012) or commas (2020)";
            piece.bad_line(line, cause)
        };
        // The layout of 2012 repeats an n-gram for each year.
        let (mut ngram, mut pair, mut total) = ("", None, 0u64);
        let mut finish = |pair: Option<(&str, &str, View)>, total| {
            pair.filter(|_| total > 0)
                .into_iter()
                .for_each(|(a, n, view)| visit(a, n, view, total));
        };
        for_each_line(piece, |fields| {
            if fields.len() < 2 {
                return if fields.is_blank() { Ok(()) } else { bad_line(fields.line) };
            }
            if fields.get(0) != ngram {
                finish(pair, std::mem::take(&mut total));
                ngram = fields.get(0);
                pair = self.pair(ngram, language);
            }
            if pair.is_some() {
                match self.count(&fields) {
                    Some(count) => total = total.saturating_add(count),
                    None => bad_line(fields.line)?,
                }
            }
            Ok(())
        })?;
        finish(pair, total);
        Ok(())
    }

    /// The pair at the start of an n-gram. Looking only there counts each occurrence once.
    fn pair<'a>(&self, ngram: &'a str, language: &Profile) -> Option<(&'a str, &'a str, View)> {
        let mut words = ngram.split(' ');
        let (first, second) = (words.next()?, words.next()?);
        let view = |tagged, after_article| View {
            tagged,
            after_article,
            length: ngram.split(' ').count(),
        };
        // Longer n-grams come again with their other words tagged, or replaced by a bare tag.
        if let (Some(adjective), Some(noun)) =
            (first.strip_suffix("_ADJ"), second.strip_suffix("_NOUN"))
        {
            let rest_tagged = words.all(|word| word.contains('_') && !word.starts_with('_'));
            let wanted = self.layer != Layer::Pattern && is_word(adjective) && is_word(noun);
            return (wanted && rest_tagged).then(|| (adjective, noun, view(true, false)));
        }
        if self.layer == Layer::Tagged || ngram.contains('_') {
            return None;
        }
        let after_article = language.capitalises_nouns && language.articles.has_in_any_case(first);
        let (adjective, noun) =
            if after_article { (second, words.next()?) } else { (first, second) };
        let wanted = (after_article || self.layer == Layer::Any)
            && !is_capitalised(adjective)
            && is_capitalised(noun) == language.capitalises_nouns
            && is_word(adjective)
            && is_word(noun);
        wanted.then(|| (adjective, noun, view(false, after_article)))
    }

    fn count(&self, fields: &TabbedLine) -> Option<u64> {
        let in_range = |year: &str, count: &str| {
            let (year, count) = (year.parse::<u32>().ok()?, count.parse::<u64>().ok()?);
            Some(if (self.years.0..=self.years.1).contains(&year) { count } else { 0 })
        };
        if !fields.get(1).as_bytes().contains(&b',') {
            return (fields.len() >= 4).then(|| in_range(fields.get(1), fields.get(2)))?;
        }
        let mut years = (1..fields.len()).map(|field| fields.get(field)).filter(|y| !y.is_empty());
        years.try_fold(0u64, |total, year| {
            let comma = |text: &str| text.bytes().position(|byte| byte == b',');
            let (year, rest) = year.split_at(comma(year)?);
            total.checked_add(in_range(year, &rest[1..][..comma(&rest[1..])?])?)
        })
    }
}

fn is_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && !word.contains('_')
}
