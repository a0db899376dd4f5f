//! The parameters of a tagger. All probabilities are natural logarithms.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::tagger::Tagger;
use crate::Result;

/// A HanTa model, with its tags and its morpheme classes each numbered from 1. The number 0
/// stands for the edge of the sentence or word.
#[derive(Deserialize)]
pub struct TaggerModel {
    pub(super) tags: Vec<WordTag>,
    #[serde(skip)]
    pub(super) tag_trigrams: Vec<f32>,
    /// P(word, tag) for the lower-cased words that were frequent in training.
    pub(super) frequent_words: HashMap<String, Vec<(u8, f32)>>,
    pub(super) classes: Vec<MorphemeClass>,
    /// A morpheme class after two others.
    pub(super) class_trigrams: Vec<(u8, u8, u8, f32)>,
    /// The word ending with a tag, after two morpheme classes.
    pub(super) word_ends: Vec<(u8, u8, u8, f32)>,
    /// The cost of reading a whole word as one unseen morpheme.
    pub(super) unanalysed: f32,
}

impl TaggerModel {
    /// Sets the score of each tag after two others, by the second, the third and the first.
    pub fn with_tag_trigrams(self, tag_trigrams: Vec<f32>) -> Self {
        Self { tag_trigrams, ..self }
    }

    /// Bytes from which a tagger loads at once. They hold only for this build of the crate.
    pub fn pack(self) -> Result<Vec<u8>> {
        Ok(Tagger::new(self)?.pack())
    }
}

#[derive(Deserialize, Serialize)]
pub(super) struct WordTag {
    /// In STTS or Penn.
    pub name: String,
    pub prior: f32,
    /// P(lower case | tag) and P(capital | tag).
    pub case: [f32; 2],
    /// The morpheme classes that are inflection under this tag.
    pub inflections: Vec<u8>,
    /// The morpheme classes whose variants are replaced by their stems under this tag.
    pub restored: Vec<u8>,
    /// What a stem needs to become a lemma, by the stem's end; `#` marks its start.
    pub lemma_endings: HashMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct MorphemeClass {
    pub morphemes: HashMap<String, f32>,
    /// The stem of each variant: *häus*, *haus*.
    pub stems: HashMap<String, String>,
    /// For open classes, P(unseen morpheme of this length).
    pub unseen_lengths: Vec<f32>,
    /// For open classes, P(last letters | unseen morpheme), for up to four letters.
    pub unseen_endings: HashMap<String, f32>,
}
