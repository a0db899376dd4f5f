//! A full-form lexicon: which words exist, and their likeliest lemmas.

use super::dictionary::{Dictionary, Records};
use crate::token::{capitalise, is_capitalised};
use crate::varint::{self, counted};
use crate::{Error, Result};

/// Shorter parts would let nearly any string pass for a compound.
pub(super) const MIN_PART_LETTERS: usize = 3;

/// Word forms, each with a lemma.
#[derive(Default)]
pub struct Lexicon {
    /// A form's value is its lemma, or if that is how the form begins, `BEGINNING` and a length.
    forms: Dictionary,
}

/// No text has this byte.
const BEGINNING: u8 = 0xff;

fn add(form: &[u8], lemma: &[u8], records: &mut Records) {
    match u8::try_from(lemma.len()) {
        Ok(length) if form.starts_with(lemma) => records.push(form, &[BEGINNING, length]),
        _ => records.push(form, lemma),
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(entries: I) -> Self {
        let mut records = Records::default();
        for (form, lemma) in entries {
            add(form.as_bytes(), lemma.as_bytes(), &mut records);
        }
        Self { forms: records.into_dictionary() }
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
        let _count = varint::read(rest)?;
        let (mut records, mut form, mut lemma) = (Records::default(), Vec::new(), Vec::new());
        while !rest.is_empty() {
            form.truncate(varint::read(rest)?);
            form.extend_from_slice(counted(rest)?);
            let dropped = *rest.split_off_first()?;
            if dropped != SAME_LEMMA {
                lemma.clear();
                if dropped != LITERAL_LEMMA {
                    lemma.extend_from_slice(&form[..form.len().checked_sub(dropped.into())?]);
                }
                lemma.extend_from_slice(counted(rest)?);
            }
            add(&form, &lemma, &mut records);
        }
        Some(Self { forms: records.into_dictionary() })
    }

    /// Bytes that [`Lexicon::unpack`] loads at once. They hold only for this build of the crate.
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.forms.pack(&mut bytes);
        bytes
    }

    /// From what [`Lexicon::pack`] gave.
    pub fn unpack(mut bytes: &[u8]) -> Result<Self> {
        let malformed = || Error::Invalid("the packed lexicon is malformed".into());
        Ok(Self { forms: Dictionary::unpack(&mut bytes).ok_or_else(malformed)? })
    }

    /// The lemma of exactly this form.
    pub fn lemma(&self, form: &str) -> Option<&str> {
        str::from_utf8(self.lemma_bytes(form)?).ok()
    }

    fn lemma_bytes(&self, form: &str) -> Option<&[u8]> {
        match self.forms.get(form)? {
            (form, &[BEGINNING, length]) => form.get(..length.into()),
            (_, lemma) => Some(lemma),
        }
    }

    /// Whether a word is listed as its own lemma.
    pub(crate) fn is_lemma(&self, word: &str) -> bool {
        self.lemma_bytes(word) == Some(word.as_bytes())
    }

    pub(crate) fn has(&self, form: &str) -> bool {
        self.forms.get(form).is_some()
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
