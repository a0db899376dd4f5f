//! Tokens, in the few distinctions that counting needs, whatever tag set they came in.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::language::Era;

/// What is known of a document: names with plain values, in the order of the source.
pub type Fields = Vec<(String, serde_json::Value)>;

/// The part of speech that, with its lemma, makes a word: *Essen* is not *essen*.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pos {
    /// Common and proper nouns.
    Noun,
    /// Full verbs.
    Verb,
    /// Adjectives in any use.
    Adjective,
    /// Function words, auxiliaries and numbers.
    Other,
    /// Not a word.
    Punctuation,
}

impl Pos {
    pub(crate) fn is_content(self) -> bool {
        matches!(self, Self::Noun | Self::Verb | Self::Adjective)
    }
}

/// A token's role. The letters are its code in a saved index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    /// A common noun.
    Noun = b'N',
    /// A proper noun.
    Name = b'E',
    /// An adjective that can modify the noun after it.
    Attributive = b'A',
    /// A predicative or adverbial adjective.
    Predicative = b'D',
    /// A full verb that is, or may be, finite.
    Finite = b'F',
    /// An infinitive or participle of a full verb.
    NonFinite = b'V',
    /// A finite auxiliary or modal.
    Auxiliary = b'X',
    /// A separated verb particle.
    Particle = b'K',
    /// A preposition or postposition.
    Adposition = b'P',
    /// *und*, *oder*, *aber*.
    Coordinator = b'C',
    /// What opens a subordinate clause: *dass*, a relative pronoun.
    Subordinator = b'S',
    /// Any other word.
    Other = b'O',
    /// A comma.
    Comma = b',',
    /// Any other punctuation.
    Punctuation = b'.',
}

impl Tag {
    #[inline]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        const BY_CODE: [Option<Tag>; 256] = {
            use Tag::*;
            let all = [
                Noun,
                Name,
                Attributive,
                Predicative,
                Finite,
                NonFinite,
                Auxiliary,
                Particle,
                Adposition,
                Coordinator,
                Subordinator,
                Other,
                Comma,
                Punctuation,
            ];
            let (mut table, mut at) = ([None; 256], 0);
            while at < all.len() {
                table[all[at] as usize] = Some(all[at]);
                at += 1;
            }
            table
        };
        BY_CODE[code as usize]
    }

    /// The part of speech.
    pub fn pos(self) -> Pos {
        match self {
            Self::Noun | Self::Name => Pos::Noun,
            Self::Attributive | Self::Predicative => Pos::Adjective,
            Self::Finite | Self::NonFinite => Pos::Verb,
            Self::Comma | Self::Punctuation => Pos::Punctuation,
            _ => Pos::Other,
        }
    }

    pub(crate) fn of_punctuation(form: &str) -> Self {
        if form == "," { Self::Comma } else { Self::Punctuation }
    }
}

/// What a dependency parse says of a token. Heads are positions in the sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    Unparsed,
    Modifies(u32),
    ParticleOf(u32),
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub form: &'a str,
    /// As the corpus gives it; `Annotator::settle_lemma` cleans it, once per distinct token.
    pub lemma: &'a str,
    pub tag: Tag,
    pub link: Link,
    /// From the tagger, a number that only tokens with this form, lemma and tag have.
    pub reading: Option<u32>,
}

impl<'a> Token<'a> {
    /// Stands for a skipped line, so that no pair spans it.
    pub const GAP: Self = Self::new("\u{fffd}", "\u{fffd}", Tag::Punctuation);

    pub const fn new(form: &'a str, lemma: &'a str, tag: Tag) -> Self {
        Self { form, lemma, tag, link: Link::Unparsed, reading: None }
    }
}

/// Where a reader puts what it reads.
pub(crate) trait Sink {
    /// Announces a piece of text, whose lemmas are still to be respelled as of `era`, and whose
    /// readings are numbered as in any other of this `generation`.
    fn begin(&mut self, _era: Era, _generation: usize) {}
    fn sentence(&mut self, tokens: &[Token]);
    fn end_paragraph(&mut self) {}
    /// Opens a document. With `may_continue`, one with the same fields as the last is that one.
    fn document(&mut self, _fields: Fields, _may_continue: bool) {}
    /// Adds to the fields of the document that has just been opened.
    fn field(&mut self, _name: &str, _value: serde_json::Value) {}

    /// Takes the tokens gathered so far, if there are any, as a sentence.
    fn take(&mut self, tokens: &mut Vec<Token>) {
        if !tokens.is_empty() {
            self.sentence(tokens);
        }
        tokens.clear();
    }
}

/// Composes decomposed umlauts and drops soft hyphens, which editors do not show.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    use unicode_normalization::UnicodeNormalization;
    // In UTF-8, combining accents start with 0xcc or 0xcd, and a soft hyphen ends with 0xad.
    let suspect = |at: usize| text.as_bytes()[at] != 0xad || text.as_bytes()[at - 1] == 0xc2;
    if memchr::memchr3_iter(0xcc, 0xcd, 0xad, text.as_bytes()).any(suspect) {
        Cow::Owned(text.chars().filter(|&letter| letter != '\u{ad}').nfc().collect())
    } else {
        Cow::Borrowed(text)
    }
}

pub(crate) fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub(crate) fn capitalise(word: &str) -> String {
    if word.as_bytes().first().is_some_and(u8::is_ascii) {
        let mut capitalised = word.to_owned();
        capitalised[..1].make_ascii_uppercase();
        return capitalised;
    }
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn is_superscript(letter: char) -> bool {
    matches!(letter, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

/// Whether a token only highlights or annotates words, and so may stand inside a phrase.
#[inline]
pub(crate) fn is_highlighting(form: &str) -> bool {
    let is_quote = |mark| {
        matches!(mark, '"' | '\'' | '„' | '“' | '”' | '‚' | '‘' | '’' | '»' | '«' | '›' | '‹')
    };
    !form.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && form
            .chars()
            .all(|mark| is_quote(mark) || matches!(mark, '_' | '*' | '#') || is_superscript(mark))
}
