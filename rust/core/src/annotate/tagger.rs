//! A tagger's model, with the readings of the forms that it has met.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;

use super::met::Met;
use super::model::TaggerModel;
use super::readings::{Analyser, Reading};
use super::{Annotator, Era};
use crate::Result;
use crate::error::require;

/// The cache is emptied beyond this many forms, so that it cannot grow with the corpus.
const MAX_CACHED_FORMS: usize = 1_500_000;
/// The frequent readings are among the first, and later ones need no number.
pub(super) const MAX_NUMBER: usize = 1 << 23;

pub(super) type Readings = Arc<[Reading]>;

pub(super) struct Tagger {
    analyser: Analyser,
    /// Dense, by the second tag, the third and the first.
    trigrams: Vec<f32>,
    /// For each form, its readings in either era.
    cache: DashMap<Box<str>, [Readings; 2], foldhash::fast::RandomState>,
    cached_forms: AtomicUsize,
    next_number: AtomicUsize,
    /// What threads have met in earlier pieces of text, for either era.
    pub idle: [Mutex<Vec<Met>>; 2],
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
            cache: DashMap::default(),
            cached_forms: AtomicUsize::new(0),
            next_number: AtomicUsize::new(0),
            idle: Default::default(),
        })
    }

    /// For each first tag, the score of the trigram that ends in these two.
    #[inline]
    pub fn trigrams_ending(&self, second: u8, third: u8) -> &[f32] {
        let n = self.analyser.tags.len();
        &self.trigrams[(second as usize * n + third as usize) * n..][..n]
    }

    pub fn readings(&self, form: &str, era: Era, annotator: &Annotator) -> Readings {
        if let Some(known) = self.cache.get(form) {
            return known[era as usize].clone();
        }
        if self.cached_forms.fetch_add(1, Relaxed) % MAX_CACHED_FORMS == MAX_CACHED_FORMS - 1 {
            self.cache.clear();
        }
        let (typed, form) = (form, &*annotator.ordinary(form));
        let numbered = |modern: &str, era| -> Readings {
            let readings = self.analyser.readings(form, modern, era, annotator).into_iter();
            readings
                .map(|reading| Reading {
                    number: self.next_number.fetch_add(1, Relaxed).min(MAX_NUMBER) as u32,
                    ..reading
                })
                .collect()
        };
        // What an old text does not respell, no text does.
        let old = annotator.normalise_in(form, Era::Old);
        let modern = if old == form { old.clone() } else { annotator.normalise(form) };
        let usual = numbered(&modern, Era::Unknown);
        let old = if old == form { usual.clone() } else { numbered(&old, Era::Old) };
        let by_era = [usual, old];
        let readings = by_era[era as usize].clone();
        self.cache.insert(typed.into(), by_era);
        readings
    }
}
