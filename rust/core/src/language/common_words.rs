//! Telling the common words of a lexicon from its names, which must not be respelled.

use super::lexicon::{MIN_PART_LETTERS, cuts};
use super::spelling::Speller;
use crate::token::{capitalise, composed, is_capitalised};

impl Speller<'_> {
    /// Whether the word exists other than as a name, which takes no ending but *-s*.
    pub(super) fn is_common(self, word: &str) -> bool {
        self.own.has(&word.to_lowercase()) || (is_capitalised(word) && self.is_common_noun(word))
    }

    fn is_common_noun(self, word: &str) -> bool {
        self.own.lemma(word).is_some_and(|lemma| {
            let takes =
                |stem: &str, ending| self.own.lemma(&[stem, ending].concat()) == Some(lemma);
            let inflects = |stem: &str| self.rules.noun_endings.iter().any(|end| takes(stem, end));
            !matches!(word.strip_prefix(lemma), Some("" | "s"))
                || self.rules.noun_suffixes.ends(lemma)
                || inflects(lemma)
                || umlauted(lemma).is_some_and(|stem| takes(&stem, "") || inflects(&stem))
        })
    }

    /// Whether the word is made of two, of which the last has its part of speech. Admitting
    /// `names` also admits the nouns that take no ending either: *Wut*.
    pub(super) fn is_compound(self, word: &str, names: bool) -> bool {
        let is_noun =
            |part: &str| if names { self.own.has(part) } else { self.is_common_noun(part) };
        let is_head = |part: &str| match is_capitalised(word) {
            true => is_noun(&capitalise(part)),
            false => self.own.has(part),
        };
        let is_word = |part: &str| self.own.has(&part.to_lowercase()) || is_noun(&capitalise(part));
        let is_modifier = |part: &str| is_word(part) || part.strip_suffix('s').is_some_and(is_word);
        cuts(word, MIN_PART_LETTERS)
            .any(|(first, last)| is_head(last) && is_modifier(first.trim_end_matches('-')))
    }
}

/// With an umlaut on its last *a*, *o*, *u* or *au*, as in many plurals.
fn umlauted(noun: &str) -> Option<String> {
    let last = noun.rfind(['a', 'o', 'u', 'A', 'O', 'U'])?;
    let at =
        last - usize::from(noun[last..].starts_with('u') && noun[..last].ends_with(['a', 'A']));
    Some(composed(&[&noun[..=at], "\u{308}", &noun[at + 1..]].concat()).into_owned())
}

/// Without its last umlaut; `None` if it has none.
pub(crate) fn without_umlaut(word: &str) -> Option<String> {
    let (at, umlaut) = Some(word)
        .filter(|word| !word.is_ascii())?
        .rmatch_indices(['ä', 'ö', 'ü', 'Ä', 'Ö', 'Ü'])
        .next()?;
    let vowel = unicode_normalization::UnicodeNormalization::nfd(umlaut).next()?;
    Some(format!("{}{vowel}{}", &word[..at], &word[at + umlaut.len()..]))
}
