//! From raw text to lemmas and tags, and from any corpus's lemmas to ours.
//!
//! The tagger decodes a HanTa model (Wartena 2019): a hidden Markov model over the morphemes of
//! a word, run once per distinct form, and one over the tags of a sentence. A lexicon checks its
//! lemmas, and where a form has several, a [`Vocabulary`] weighs them against the words around it.
//! What a sentence gets depends on its paragraph and on the [`Era`] of the text around it,
//! never on other files.

mod agreement;
pub(crate) mod cleaning;
mod corrections;
mod decoder;
mod doubts;
mod forms;
mod known;
mod lattice;
mod learn;
mod lemmas;
mod model;
mod morphology;
mod nouns;
mod participles;
pub(crate) mod particles;
mod readings;
pub mod splitting;
pub(crate) mod stated;
mod tagger;
mod tagging;
mod tokenizer;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use crate::language::spelling::{self, Speller};
use crate::language::vocabulary::{Entry, Kind};
pub use crate::language::{Era, Lexicon, Vocabulary};
use crate::token::{capitalise, composed, is_capitalised};
use crate::{Error, Pos, Profile, Result, Tag};
pub use learn::learn;
pub use model::TaggerModel;
pub use stated::resembles;
use tagger::Tagger;
pub(crate) use tagging::Tagging;
pub use tokenizer::tokenize;

/// What is known about a language, and what the user wants done with its spelling.
pub struct Annotator {
    language: &'static Profile,
    lexicon: Arc<Lexicon>,
    foreign: Arc<Lexicon>,
    vocabulary: Arc<Vocabulary>,
    tagger: Option<Tagger>,
    modernise: bool,
    mappings: HashMap<String, String>,
    corrections: corrections::Corrections,
    heads: nouns::Heads,
}

impl Annotator {
    /// For tagged corpora. With an empty lexicon, words are taken as they are.
    pub fn new(language: &'static Profile, lexicon: impl Into<Arc<Lexicon>>) -> Self {
        let modernise = language.spelling.is_some();
        let (foreign, vocabulary, mappings, corrections, heads) = Default::default();
        Self {
            language,
            lexicon: lexicon.into(),
            foreign,
            vocabulary,
            tagger: None,
            modernise,
            mappings,
            corrections,
            heads,
        }
    }

    /// Makes it able to read raw text too.
    pub fn with_tagger(self, model: TaggerModel) -> Result<Self> {
        Ok(Self { tagger: Some(Tagger::new(model)?), ..self })
    }

    /// As [`Annotator::with_tagger`], from what [`TaggerModel::pack`] gave.
    pub fn with_packed_tagger(self, bytes: &[u8]) -> Result<Self> {
        Ok(Self { tagger: Some(Tagger::unpack(bytes)?), ..self })
    }

    /// Sets whether old spellings are modernised, and the user's mappings, which win.
    pub fn with_spelling(self, modernise: bool, mappings: HashMap<String, String>) -> Self {
        Self { modernise: modernise && self.language.spelling.is_some(), mappings, ..self }
    }

    /// Sets the foreign words that are not to be taken for old spellings: *Capital*, *that*.
    pub fn with_foreign_words(self, foreign: impl Into<Arc<Lexicon>>) -> Self {
        Self { foreign: foreign.into(), ..self }
    }

    /// Sets what a large corpus has shown of the words, which settles lemmas and splits.
    pub fn with_vocabulary(self, vocabulary: impl Into<Arc<Vocabulary>>) -> Self {
        Self { vocabulary: vocabulary.into(), heads: Default::default(), ..self }
    }

    /// Whether a word is known as a lemma, and so stands for no other.
    pub fn is_lemma(&self, word: &str) -> bool {
        let splitter = splitting::Splitter::new(self);
        let as_noun = is_capitalised(word) || !self.language.capitalises_nouns;
        [Pos::Verb, Pos::Adjective]
            .into_iter()
            .chain(as_noun.then_some(Pos::Noun))
            .any(|pos| splitter.uses(word, pos) > 0.0)
    }

    /// Whether a noun is nothing but a plural, as far as is known.
    pub fn is_plural(&self, word: &str) -> bool {
        let is_singular = |entry: Entry| matches!(entry.kind, Kind::Singular(_));
        !self.vocabulary.entries(word).any(is_singular)
    }

    /// Whether a stem takes the endings of an adjective.
    fn inflects(&self, stem: &str) -> bool {
        self.language.declension.as_ref().is_some_and(|d| self.lexicon.has(&d.probe(stem)))
    }

    /// The language.
    pub fn language(&self) -> &'static Profile {
        self.language
    }

    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    fn speller(&self) -> Option<Speller<'_>> {
        let (rules, declension) =
            (self.language.spelling.as_ref()?, self.language.declension.as_ref());
        self.modernise.then_some(Speller {
            rules,
            declension,
            own: &self.lexicon,
            foreign: &self.foreign,
        })
    }

    /// What a text, or a list of words, shows of its age.
    pub fn era(&self, text: &str) -> Era {
        self.speller().map_or(Era::Unknown, |speller| speller.era(text))
    }

    /// The spelling under which a word is counted, where nothing is known of its text.
    pub fn normalise<'a>(&'a self, word: &'a str) -> Cow<'a, str> {
        self.normalise_in(word, Era::Unknown)
    }

    /// The spelling under which a word of a text from `era` is counted.
    pub fn normalise_in<'a>(&'a self, word: &'a str, era: Era) -> Cow<'a, str> {
        let word = composed(word);
        let speller = self.speller().filter(|_| !self.mappings.contains_key(&*word));
        self.mapped(
            speller.and_then(|speller| speller.modernise(&word, era)).map_or(word, Cow::Owned),
        )
    }

    fn mapped<'a>(&'a self, word: Cow<'a, str>) -> Cow<'a, str> {
        self.mappings.get(&*word).map_or(word, Cow::from)
    }

    /// The lemma under which a token is counted, from the one that its corpus or tagger gave.
    pub(crate) fn settle_lemma(&self, form: &str, lemma: &str, tag: Tag, era: Era) -> String {
        if let Some((lemma, _)) = self.correction(form, tag) {
            return lemma.clone();
        }
        let (form, lemma) = (composed(form), composed(lemma));
        if era == Era::Settled && stated::lemma(&form, &lemma, tag).is_some() {
            return self.mapped(lemma).into();
        }
        let respelled = |word: &str| match tag {
            Tag::Name if self.modernise => self.mapped(spelling::retyped(word)).into_owned(),
            _ => self.normalise_in(word, era).into_owned(),
        };
        let lemma = stated::lemma(&form, &lemma, tag)
            .unwrap_or_else(|| self.lemma_of(&respelled(&form), tag).into());
        // Some corpora have all their lemmas in lower case.
        let is_noun = self.language.capitalises_nouns && tag == Tag::Noun;
        let lemma = match is_noun && is_capitalised(&form) && !is_capitalised(&lemma) {
            true => capitalise(&lemma).into(),
            false => lemma,
        };
        let participle = lemmas::participle(&form, &lemma, tag, self.language);
        respelled(participle.as_deref().unwrap_or(&lemma))
    }

    /// For a token that has a tag and no lemma.
    fn lemma_of(&self, form: &str, tag: Tag) -> String {
        let guess = lemmas::tagged(form, tag, None, false, self);
        let Some(nouns) = self.weighed_nouns().filter(|_| tag == Tag::Noun) else { return guess };
        let noun = capitalise(form);
        let mut lemmas = self.noun_lemmas(nouns, &noun, &noun);
        self.add_guess(nouns, &noun, &guess, &mut lemmas);
        lemmas.likeliest().unwrap_or(guess)
    }

    /// Whether an adjective is attributive, where neither its tag nor a parse says.
    pub(crate) fn looks_attributive(&self, form: &str, lemma: &str) -> bool {
        if self.language.declension.is_none() {
            return true;
        }
        // The stem of *selten* or *sicher* only looks inflected, and takes endings itself.
        let is_bare = || {
            let is_own = |lemma: &str| lemma.eq_ignore_ascii_case(form);
            let is_listed = || lemma.len() < 2 && self.lexicon.lemma(form).is_some_and(is_own);
            (is_own(lemma) || is_listed()) && self.inflects(&form.to_lowercase())
        };
        self.language.may_be_attributive(form) && !is_bare()
    }

    pub(crate) fn tagging(&self, era: Era) -> Result<Tagging<'_>> {
        let missing = || Error::Invalid("untagged input needs an annotator with a tagger".into());
        Ok(Tagging::new(self, self.tagger.as_ref().ok_or_else(missing)?, era))
    }
}
