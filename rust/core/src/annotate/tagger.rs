//! A tagger's model, with the readings of the forms that it has met.

use std::sync::{Arc, Mutex};

use super::known::{Analysis, Known};
use super::model::TaggerModel;
use super::readings::{Analyser, may_be_name_today};
use super::{Annotator, Era};
use crate::error::require;
use crate::{Error, Result};

/// Beyond this many, the forms are forgotten, so that they cannot take over a gigabyte.
const MAX_KNOWN_FORMS: usize = 5_000_000;

pub(super) struct Tagger {
    analyser: Analyser,
    /// Dense, by the second tag, the third and the first.
    trigrams: Vec<f32>,
    known: Mutex<Arc<Known>>,
}

impl Tagger {
    pub fn new(mut model: TaggerModel) -> Result<Self> {
        let n = model.tags.len();
        let word_tags = model.frequent_words.values().flatten().map(|&(tag, _)| tag);
        let mut used = word_tags.chain(model.word_ends.iter().map(|end| end.2));
        require!(
            (2..256).contains(&n)
                && model.tag_trigrams.len() == n * n * n
                && model.classes.len() < 256
                && used.all(|tag| (tag as usize) < n),
            "the tagger model is malformed"
        );
        Ok(Self {
            analyser: Analyser::new(&mut model)?,
            trigrams: model.tag_trigrams,
            known: Mutex::default(),
        })
    }

    pub fn pack(&self) -> Vec<u8> {
        let analyser = postcard::to_vec(&self.analyser).expect("an analyser is plain data");
        [&analyser, bytemuck::cast_slice(&self.trigrams)].concat()
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        let (analyser, trigrams) = postcard::take_from_bytes(bytes)
            .map_err(|_| Error::Invalid("the packed tagger is malformed".into()))?;
        Ok(Self {
            analyser,
            trigrams: bytemuck::pod_collect_to_vec(trigrams),
            known: Mutex::default(),
        })
    }

    /// For each first tag, the score of the trigram that ends in these two.
    #[inline]
    pub fn trigrams_ending(&self, second: u8, third: u8) -> &[f32] {
        let n = self.analyser.tags.len();
        &self.trigrams[(second as usize * n + third as usize) * n..][..n]
    }

    pub fn known(&self) -> Arc<Known> {
        let mut known = self.known.lock().expect("no thread panics");
        if known.len() > MAX_KNOWN_FORMS {
            *known = known.successor().into();
        }
        known.clone()
    }

    pub fn analyse(&self, form: &str, annotator: &Annotator) -> Analysis {
        let form = &*annotator.ordinary(form);
        let readings = |modern: &str, era| self.analyser.readings(form, modern, era, annotator);
        // What an old text does not respell, no text does.
        let old = annotator.normalise_in(form, Era::Old);
        let modern = if old == form { old.clone() } else { annotator.normalise(form) };
        let differs = old != modern || may_be_name_today(form, &modern);
        (readings(&modern, Era::Unknown), differs.then(|| readings(&old, Era::Old)))
    }
}
