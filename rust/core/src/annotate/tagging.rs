//! The choice among the readings of a sentence's forms.

use super::decoder::Decoder;
use super::met::Met;
use super::tagger::{MAX_NUMBER, Tagger};
use super::{Annotator, Era};
use crate::token::{Token, capitalise, is_capitalised, is_highlighting};
use crate::{Pos, Profile, Tag};

/// More forms would push a thread's own table out of the processor's cache.
const MAX_MET_FORMS: usize = 60_000;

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
    fn of(forms: &[&str], language: &Profile) -> Self {
        const LEAST_WORDS: usize = 3;
        let is_lower = |form: &&str| form.starts_with(char::is_lowercase);
        let words =
            || forms.iter().filter(|form| form.len() > 3 && form.starts_with(char::is_alphabetic));
        let is_long = || words().nth(LEAST_WORDS - 1).is_some();
        match language.capitalises_nouns {
            true if !forms.iter().any(|form| is_capitalised(form)) && is_long() => Self::Lower,
            true if !forms.iter().any(|form| form.contains(|c: char| c.is_ascii_lowercase())) => {
                Self::Upper
            }
            false if !words().any(is_lower) && is_long() => Self::Upper,
            _ => Self::Telling,
        }
    }
}

/// One thread's use of the tagger. It keeps the forms that it meets, to spare the shared cache.
pub(crate) struct Tagging<'a> {
    annotator: &'a Annotator,
    tagger: &'a Tagger,
    era: Era,
    met: Met,
    decoder: Decoder,
}

impl Drop for Tagging<'_> {
    fn drop(&mut self) {
        if self.met.len() < MAX_MET_FORMS
            && let Ok(mut idle) = self.tagger.idle[self.era as usize].lock()
        {
            idle.push(std::mem::take(&mut self.met));
        }
    }
}

impl<'a> Tagging<'a> {
    pub(super) fn new(annotator: &'a Annotator, tagger: &'a Tagger, era: Era) -> Self {
        let met = tagger.idle[era as usize].lock().ok().and_then(|mut idle| idle.pop());
        Self { annotator, tagger, era, met: met.unwrap_or_default(), decoder: Decoder::default() }
    }

    fn look_up(&mut self, form: &str) -> usize {
        self.met.number(form, || self.tagger.readings(form, self.era, self.annotator))
    }

    /// The lemma of a form out of context, if a tag that is `wanted` is among its likely ones.
    pub fn lemma_as(&mut self, form: &str, wanted: impl Fn(Tag) -> bool) -> Option<String> {
        let id = self.look_up(form);
        let mut likely = self.met.readings[id].iter().take_while(|reading| {
            // Function words have stray readings as names and adjectives.
            reading.tag.pos().is_content()
        });
        likely.find(|reading| wanted(reading.tag)).map(|reading| reading.lemma.to_string())
    }

    /// The tokens of a sentence that stands among the forms `around`. Marks between its words,
    /// which the model would take for the edge of a phrase, are hidden from it.
    pub fn tag<'b>(&'b mut self, forms: &[&'b str], around: &[&str]) -> Vec<Token<'b>> {
        let is_word =
            |form: Option<&&str>| form.is_some_and(|f| f.starts_with(char::is_alphanumeric));
        let shows = |form: &&&str| {
            form.starts_with(|c: char| c.is_ascii_alphabetic()) || !is_highlighting(form)
        };
        let is_hidden = |&at: &usize| {
            let (before, after) = forms.split_at(at);
            !shows(&&forms[at])
                && (matches!(forms[at], "_" | "*" | "#")
                    || is_word(before.iter().rev().take(3).find(shows))
                        && is_word(after.iter().take(3).find(shows)))
        };
        let hidden: Vec<_> = (0..forms.len()).filter(is_hidden).collect();
        if hidden.is_empty() {
            return self.tag_all(forms, around);
        }
        let is_shown = |at: &usize| hidden.binary_search(at).is_err();
        let shown: Vec<_> = (0..forms.len()).filter(is_shown).map(|at| forms[at]).collect();
        let mut tokens = self.tag_all(&shown, around);
        for at in hidden {
            tokens.insert(at, Token::new(forms[at], forms[at], Tag::Punctuation));
        }
        tokens
    }

    fn tag_all<'b>(&'b mut self, forms: &[&'b str], around: &[&str]) -> Vec<Token<'b>> {
        let case = Case::of(forms, self.annotator.language);
        let look_up = |form: &&str| match case {
            Case::Lower => self.look_up(&capitalise(form)),
            _ => self.look_up(form),
        };
        let ids: Vec<_> = forms.iter().map(look_up).collect();
        let Self { annotator, tagger, era, met, decoder } = self;
        let mut may_open = true;
        decoder.restart();
        for (form, &id) in forms.iter().zip(&ids) {
            let case_counts = case == Case::Telling && !(may_open && is_capitalised(form));
            decoder.advance(&met.readings[id], case_counts, tagger);
            may_open = *form == ":" || (may_open && !form.starts_with(char::is_alphanumeric));
        }
        let mut doubts = Vec::new();
        let mut tokens: Vec<_> = decoder
            .backwards(tagger)
            .zip(forms.iter().zip(ids).enumerate().rev())
            .map(|(chosen, (at, (form, id)))| {
                let reading = &met.readings[id][chosen];
                doubts.extend(reading.doubt.as_deref().map(|doubt| (at, doubt)));
                let number = Some(reading.number)
                    .filter(|&n| (n as usize) < MAX_NUMBER && case != Case::Lower);
                Token { reading: number, ..Token::new(form, &reading.lemma, reading.tag) }
            })
            .collect();
        tokens.reverse();
        for (at, doubt) in doubts {
            let token = &tokens[at];
            let is_attested = |lemma: &str, tag: Tag| {
                let alike =
                    around.iter().filter(|form| may_be_of(form, lemma) && **form != token.form);
                let mut witnesses = alike.map(|form| tagger.readings(form, *era, annotator));
                witnesses.any(|readings| readings[0].is_surely(lemma, tag))
            };
            if let Some((lemma, tag)) = doubt.settled(&tokens, at, annotator, is_attested)
                && (lemma != token.lemma || tag.pos() == Pos::Verb && tag != token.tag)
            {
                tokens[at] = Token::new(token.form, lemma, tag);
            }
        }
        retag_adjectives(&mut tokens, annotator.language);
        tokens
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
        let (Token { form, lemma, tag, .. }, next) = (tokens[at].clone(), tokens[at + 1].tag);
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
