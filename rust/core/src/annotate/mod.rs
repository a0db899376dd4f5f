//! From raw text to lemmas and tags, and from any corpus's lemmas to ours.
//!
//! The tagger decodes a HanTa model (Wartena 2019): a hidden Markov model over the morphemes of
//! a word, run once per distinct form, and one over the tags of a sentence. A lexicon checks its
//! lemmas. What a sentence gets depends on that sentence alone, never on the rest of the corpus.

mod lemmas;
mod lexicon;
mod model;
mod morphology;
pub(crate) mod particles;
mod spelling;
mod tagger;
mod tokenizer;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::token::composed;
use crate::{Error, Language, Result, Tag};
pub use lexicon::Lexicon;
pub use model::TaggerModel;
use tagger::Tagger;
pub(crate) use tagger::Tagging;
pub use tokenizer::tokenize;

/// What is known about a language, and what the user wants done with its spelling.
pub struct Annotator {
    language: Language,
    lexicon: Lexicon,
    tagger: Option<Tagger>,
    modernise: bool,
    mappings: HashMap<String, String>,
}

impl Annotator {
    /// For tagged corpora. With an empty lexicon, words are taken as they are.
    pub fn new(language: Language, lexicon: Lexicon) -> Self {
        let modernise = language == Language::German;
        Self { language, lexicon, tagger: None, modernise, mappings: HashMap::new() }
    }

    /// Makes it able to read raw text too.
    pub fn with_tagger(self, model: TaggerModel) -> Result<Self> {
        Ok(Self { tagger: Some(Tagger::new(model)?), ..self })
    }

    /// Sets whether old German spellings are modernised, and the user's mappings, which win.
    pub fn with_spelling(self, modernise: bool, mappings: HashMap<String, String>) -> Self {
        Self { modernise: modernise && self.language == Language::German, mappings, ..self }
    }

    /// The language.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The spelling under which a word is counted.
    pub fn normalise<'a>(&'a self, word: &'a str) -> Cow<'a, str> {
        let word = composed(word);
        if let Some(mapped) = self.mappings.get(&*word) {
            return Cow::Borrowed(mapped);
        }
        match self.modernise.then(|| spelling::modernise(&word, &self.lexicon)).flatten() {
            Some(modern) => self.mappings.get(&modern).map_or(Cow::Owned(modern), Cow::from),
            None => word,
        }
    }

    /// The lemma under which a token is counted, from the one that its corpus or tagger gave.
    pub(crate) fn settle_lemma(&self, form: &str, lemma: &str, tag: Tag) -> String {
        let (form, lemma) = (composed(form), composed(lemma));
        let lemma = match lemmas::stated(&form, &lemma) {
            Some(lemma) => Cow::Borrowed(lemma),
            None => Cow::Owned(lemmas::missing(&form, tag, self)),
        };
        let participle = lemmas::participle(&form, &lemma, tag, self.language);
        self.normalise(participle.as_deref().unwrap_or(&lemma)).into_owned()
    }

    pub(crate) fn tagging(&self) -> Result<Tagging<'_>> {
        let missing = || Error::Invalid("untagged input needs an annotator with a tagger".into());
        Ok(Tagging::new(self, self.tagger.as_ref().ok_or_else(missing)?))
    }
}
