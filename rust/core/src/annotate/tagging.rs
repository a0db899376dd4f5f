//! The choice among the readings of a sentence's forms.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::decoder::Decoder;
use super::known::Known;
use super::readings::Reading;
use super::tagger::Tagger;
use super::{Annotator, Era};
use crate::language::Verbs;
use crate::token::{Token, capitalise, is_capitalised, is_highlighting};
use crate::{Pos, Profile, Tag};

/// A form, with its readings.
#[derive(Clone, Copy)]
pub(crate) struct Met<'a> {
    form: &'a str,
    readings: &'a [Reading],
}

/// Whether the capitals of a sentence say anything of its words.
#[derive(Clone, Copy, PartialEq)]
enum Case {
    Telling,
    /// It has none, though its nouns should.
    Lower,
    /// It is shouted, or a title.
    Upper,
}

impl Case {
    fn of(sentence: &[Met], language: &Profile) -> Self {
        const LEAST_WORDS: usize = 3;
        let forms = || sentence.iter().map(|met| met.form);
        let is_lower = |form: &str| form.starts_with(char::is_lowercase);
        let words =
            || forms().filter(|form| form.len() > 3 && form.starts_with(char::is_alphabetic));
        let is_long = || words().nth(LEAST_WORDS - 1).is_some();
        match language.capitalises_nouns {
            true if !forms().any(is_capitalised) && is_long() => Self::Lower,
            true if !forms().any(|form| form.contains(|c: char| c.is_ascii_lowercase())) => {
                Self::Upper
            }
            false if !words().any(is_lower) && is_long() => Self::Upper,
            _ => Self::Telling,
        }
    }
}

/// The use of a tagger on a piece of text.
pub(crate) struct Tagging<'a> {
    annotator: &'a Annotator,
    tagger: &'a Tagger,
    era: Era,
    known: Arc<Known>,
}

impl<'a> Tagging<'a> {
    pub(super) fn new(annotator: &'a Annotator, tagger: &'a Tagger, era: Era) -> Self {
        Self { annotator, tagger, era, known: tagger.known() }
    }

    /// The numbers of readings hold while this stays the same.
    pub fn generation(&self) -> usize {
        self.known.generation
    }

    fn readings(&self, forms: &[&str]) -> impl Iterator<Item = &[Reading]> {
        self.known.readings(forms, self.era, |form| self.tagger.analyse(form, self.annotator))
    }

    /// It is far quicker to meet some thousand forms at a time than a sentence's.
    pub fn meet<'b>(&'b self, forms: &[&'b str]) -> Vec<Met<'b>> {
        self.readings(forms).zip(forms).map(|(readings, form)| Met { form, readings }).collect()
    }

    /// The tokens of a sentence that stands among the forms `around`. Marks between its words,
    /// which the model would take for the edge of a phrase, are hidden from it.
    pub fn tag<'b>(&'b self, sentence: &[Met<'b>], around: &[Met]) -> Vec<Token<'b>> {
        let is_word =
            |met: Option<&Met>| met.is_some_and(|m| m.form.starts_with(char::is_alphanumeric));
        let shows = |met: &&Met| !is_highlighting(met.form);
        let is_hidden = |at: usize| {
            let (before, after) = sentence.split_at(at);
            matches!(sentence[at].form, "_" | "*" | "#")
                || is_word(before.iter().rev().take(3).find(shows))
                    && is_word(after.iter().take(3).find(shows))
        };
        let mut hidden = Vec::new();
        for (at, met) in sentence.iter().enumerate() {
            prefetch_index(met.readings, 0);
            prefetch_index(met.readings, met.readings.len());
            if !shows(&met) && is_hidden(at) {
                hidden.push(at);
            }
        }
        if hidden.is_empty() {
            return self.tag_all(sentence, around);
        }
        let is_shown = |at: &usize| hidden.binary_search(at).is_err();
        let shown: Vec<_> = (0..sentence.len()).filter(is_shown).map(|at| sentence[at]).collect();
        let mut tokens = self.tag_all(&shown, around);
        for at in hidden {
            tokens.insert(at, Token::new(sentence[at].form, sentence[at].form, Tag::Punctuation));
        }
        tokens
    }

    fn tag_all<'b>(&'b self, sentence: &[Met<'b>], around: &[Met]) -> Vec<Token<'b>> {
        let case = Case::of(sentence, self.annotator.language);
        let capitalised = (case == Case::Lower).then(|| self.with_capitals(sentence));
        let sentence = capitalised.as_deref().unwrap_or(sentence);
        let (mut decoder, mut may_open) = (Decoder::new(sentence.len()), true);
        for &Met { form, readings } in sentence {
            let case_counts = case == Case::Telling && !(may_open && is_capitalised(form));
            decoder.advance(readings, case_counts, self.tagger);
            may_open = matches!(form.as_bytes(), [b':'])
                || (may_open && !form.starts_with(char::is_alphanumeric));
        }
        let (mut tokens, mut doubts) = (vec![Token::GAP; sentence.len()], Vec::new());
        for (at, chosen) in (0..sentence.len()).rev().zip(decoder.backwards(self.tagger)) {
            let (form, reading) = (sentence[at].form, &sentence[at].readings[chosen]);
            doubts.extend(reading.doubt.as_deref().map(|doubt| (at, doubt)));
            let number = (case != Case::Lower).then_some(reading.number);
            tokens[at] = Token { reading: number, ..Token::new(form, &reading.lemma, reading.tag) };
        }
        for (at, doubt) in doubts {
            let token = &tokens[at];
            let is_attested = |lemma: &str, tag: Tag| {
                let mut alike = around.iter().filter(|met| may_be_of(met.form, lemma));
                alike.any(|met| met.form != token.form && met.readings[0].is_surely(lemma, tag))
            };
            if let Some((lemma, tag)) = doubt.settled(&tokens, at, self.annotator, is_attested)
                && (lemma != token.lemma || tag.pos() == Pos::Verb && tag != token.tag)
            {
                tokens[at] = Token::new(token.form, lemma, tag);
            }
        }
        retag_adjectives(&mut tokens, self.annotator.language);
        if let Some(verbs) = &self.annotator.language.verbs {
            retag_first_persons(&mut tokens, sentence, verbs);
        }
        tokens
    }

    /// The same forms, with the readings that a capital would give them.
    fn with_capitals<'b>(&'b self, sentence: &[Met<'b>]) -> Vec<Met<'b>> {
        let forms = Vec::from_iter(sentence.iter().map(|met| capitalise(met.form)));
        let forms = Vec::from_iter(forms.iter().map(String::as_str));
        self.readings(&forms)
            .zip(sentence)
            .map(|(readings, &met)| Met { readings, ..met })
            .collect()
    }
}

impl<'a> Met<'a> {
    /// Its lemma out of context, if a tag that is `wanted` is among its likely ones.
    pub fn lemma_as(self, wanted: impl Fn(Tag) -> bool) -> Option<&'a str> {
        // Function words have stray readings as names and adjectives.
        let mut likely = self.readings.iter().take_while(|reading| reading.tag.pos().is_content());
        likely.find(|reading| wanted(reading.tag)).map(|reading| &*reading.lemma)
    }
}

/// A quick test, which spares most forms a look-up.
fn may_be_of(form: &str, lemma: &str) -> bool {
    form.as_bytes().first() == lemma.as_bytes().first() && form.len().abs_diff(lemma.len()) <= 4
}

/// Some models tag *the flooded valley* with a verb and *the same day* with a determiner; we want
/// the adjectives.
fn retag_adjectives(tokens: &mut [Token], language: &Profile) {
    let past = language.participle_endings.iter().next();
    for at in 0..tokens.len().saturating_sub(1) {
        let (&Token { form, lemma, tag, .. }, next) = (&tokens[at], tokens[at + 1].tag);
        if next.pos() != Pos::Noun || tag == Tag::Attributive {
            continue;
        }
        let before = at.checked_sub(1).map_or(&Token::GAP, |before| &tokens[before]);
        let opens_phrase = || {
            before.tag == Tag::Attributive
                || language.articles.has_in_any_case(before.form)
                || (before.tag == Tag::Adposition && past.is_some_and(|past| form.ends_with(past)))
        };
        let is_participle = tag.pos() == Pos::Verb
            && language.participle_endings.ends(form)
            && !is_capitalised(form);
        if is_participle && opens_phrase() && next == Tag::Noun {
            tokens[at] = Token::new(form, form, Tag::Attributive);
        } else if language.attributive_words.has(lemma) {
            tokens[at] = Token::new(form, lemma, Tag::Attributive);
        }
    }
}

/// A verb in the first person has its pronoun beside it. Between a comma and a noun, *reiche* is
/// the adjective.
fn retag_first_persons<'a>(tokens: &mut [Token<'a>], sentence: &[Met<'a>], verbs: &Verbs) {
    for at in 0..tokens.len().saturating_sub(1) {
        let Token { form, lemma, tag, .. } = tokens[at];
        if tag == Tag::Finite
            && matches!(tokens[at + 1].tag, Tag::Noun | Tag::Name | Tag::Attributive)
            && tokens[..at].last().is_none_or(|before| before.tag.pos() == Pos::Punctuation)
            && lemma.strip_suffix(&verbs.beyond_first_person) == Some(&form.to_lowercase())
            && let Some(adjective) = sentence[at].lemma_as(|tag| tag == Tag::Attributive)
        {
            tokens[at] = Token::new(form, adjective, Tag::Attributive);
        }
    }
}
