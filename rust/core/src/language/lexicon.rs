//! A full-form lexicon: which words exist, and their likeliest lemmas.

use crate::interner::{Interner, Strings};
use crate::token::{capitalise, is_capitalised};
use crate::{Error, Result, varint};

/// Shorter parts would let nearly any string pass for a compound.
pub(super) const MIN_PART_LETTERS: usize = 3;

/// Word forms, each with a lemma.
#[derive(Default)]
pub struct Lexicon {
    forms: Interner,
    /// Each form's number among the `lemmas`, which a run of forms shares.
    lemma_numbers: Vec<u32>,
    lemmas: Strings,
}

impl<'a> FromIterator<(&'a str, &'a str)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(entries: I) -> Self {
        let mut lexicon = Self::default();
        entries.into_iter().for_each(|(form, lemma)| lexicon.insert(form, lemma));
        lexicon
    }
}

impl Lexicon {
    /// Reads a dictionary of simplemma 2.0, already decompressed.
    pub fn from_simplemma(bytes: &[u8]) -> Result<Self> {
        let unreadable = "simplemma's dictionary has an unknown format; reinstall simplemma 2.0";
        Self::decode(bytes).ok_or_else(|| Error::Invalid(unreadable.into()))
    }

    /// Forms are sorted and share a prefix with the form before. A lemma is the one before, or a
    /// literal, or its form with the end replaced.
    fn decode(bytes: &[u8]) -> Option<Self> {
        const SAME_LEMMA: u8 = 254;
        const LITERAL_LEMMA: u8 = 255;
        let rest = &mut bytes.strip_prefix(b"SMFC1\0")?;
        let count = varint::read(rest)?.min(bytes.len());
        let [mut forms, mut lemmas] =
            [(); 2].map(|()| (Vec::with_capacity(16 * count), Vec::with_capacity(count)));
        let (mut lemma_numbers, mut form) = (Vec::with_capacity(count), 0..0);
        while !rest.is_empty() {
            let (start, shared) = (forms.0.len(), varint::read(rest)?.min(form.len()));
            forms.0.extend_from_within(form.start..form.start + shared);
            forms.0.extend_from_slice(counted(rest)?);
            form = start..forms.0.len();
            forms.1.push(form.end);
            let dropped = *rest.split_off_first()?;
            if dropped != SAME_LEMMA {
                if dropped != LITERAL_LEMMA {
                    let kept = form.len().checked_sub(dropped.into())?;
                    lemmas.0.extend_from_slice(&forms.0[start..start + kept]);
                }
                lemmas.0.extend_from_slice(counted(rest)?);
                lemmas.1.push(lemmas.0.len());
            }
            lemma_numbers.push(lemmas.1.len().checked_sub(1)? as u32);
        }
        let forms = Interner::of_distinct(Strings::of_bytes(forms.0, forms.1)?);
        Some(Self { forms, lemma_numbers, lemmas: Strings::of_bytes(lemmas.0, lemmas.1)? })
    }

    fn insert(&mut self, form: &str, lemma: &str) {
        if self.forms.intern(form) as usize == self.lemma_numbers.len() {
            self.lemma_numbers.push(self.lemmas.push(lemma));
        }
    }

    /// The lemma of exactly this form.
    pub fn lemma(&self, form: &str) -> Option<&str> {
        self.forms.find(form).map(|id| self.lemmas.get(self.lemma_numbers[id as usize]))
    }

    /// Whether a word is listed as its own lemma.
    pub(crate) fn is_lemma(&self, word: &str) -> bool {
        self.lemma(word) == Some(word)
    }

    pub(crate) fn has(&self, form: &str) -> bool {
        self.forms.find(form).is_some()
    }

    /// Whether the word exists, with a capital or without.
    pub(crate) fn knows(&self, word: &str) -> bool {
        self.has(word)
            || self.has(&if is_capitalised(word) { word.to_lowercase() } else { capitalise(word) })
    }
}

/// The ways to cut a word into two parts of at least `letters`, longest last part first.
pub(crate) fn cuts(word: &str, letters: usize) -> impl Iterator<Item = (&str, &str)> {
    let count = (word.chars().count() + 1).saturating_sub(2 * letters);
    word.char_indices().skip(letters).take(count).map(|(at, _)| word.split_at(at))
}

/// Bytes that follow their length.
fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = varint::read(bytes)?;
    bytes.split_off(..length)
}
