//! The readings of the forms that have been met, which all threads share.

use std::sync::RwLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use foldhash::HashMapExt;
use prefetch_index::prefetch_index;

use super::Era;
use super::readings::Reading;
use crate::word_map::{Key, WordMap};

/// So many forms are looked up, or added, before another thread gets the lock.
const FORMS_PER_TURN: usize = 2048;

/// A form's readings, and those in an old text if they differ.
pub(super) type Analysis = (Vec<Reading>, Option<Vec<Reading>>);

#[derive(Default)]
pub(super) struct Known {
    /// Readings are numbered anew in each.
    pub generation: usize,
    places: RwLock<WordMap<Place>>,
    batches: boxcar::Vec<Box<[Reading]>>,
    n_forms: AtomicUsize,
    n_readings: AtomicU32,
}

/// Where a form's readings stand in a batch.
#[derive(Clone, Copy)]
struct Place {
    batch: u32,
    start: u16,
    usual: u8,
    /// Those of an old text follow, unless they are the same.
    old: u8,
}

impl Known {
    /// An empty one to take this one's place.
    pub fn successor(&self) -> Self {
        Self { generation: self.generation + 1, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.n_forms.load(Relaxed)
    }

    /// Each form's readings. The new forms are analysed together, after all have been looked up,
    /// so that each step has the processor's caches to itself.
    pub fn readings<'f>(
        &self,
        forms: &[&'f str],
        era: Era,
        analyse: impl Fn(&str) -> Analysis,
    ) -> impl Iterator<Item = &[Reading]> {
        // The frequent forms lie far apart in the table of all, so each is looked up only once.
        let expected = forms.len() / 3;
        let (mut numbers, mut distinct) =
            (WordMap::with_capacity(expected), Vec::with_capacity(expected));
        let number = |form: &&'f str| {
            let key = Key::of(form);
            *numbers.entry(key).or_insert_with(|| {
                distinct.push((key, *form));
                distinct.len() as u32 - 1
            })
        };
        let numbers = Vec::from_iter(forms.iter().map(number));
        let places = self.places(&distinct);
        let new = distinct.iter().zip(&places).filter(|(_, place)| place.is_none());
        let new = Vec::from_iter(new.map(|(&form, _)| form));
        let mut added = new.chunks(FORMS_PER_TURN).flat_map(|forms| self.add(forms, &analyse));
        let places = places.into_iter().flat_map(|place| place.or_else(|| added.next()));
        let readings = Vec::from_iter(places.map(|place| self.at(place, era)));
        // The first sight of a rare form's readings would otherwise wait for memory.
        readings.iter().for_each(|readings| prefetch_index(readings, 0));
        numbers.into_iter().map(move |number| readings[number as usize])
    }

    fn places(&self, forms: &[(Key, &str)]) -> Vec<Option<Place>> {
        let mut found = Vec::with_capacity(forms.len());
        for forms in forms.chunks(FORMS_PER_TURN) {
            let places = self.places.read().expect("no thread panics");
            found.extend(forms.iter().map(|(key, _)| places.get(key).copied()));
        }
        found
    }

    #[inline]
    fn at(&self, Place { batch, start, usual, old }: Place, era: Era) -> &[Reading] {
        let (skipped, count) = if era == Era::Old && old > 0 { (usual, old) } else { (0, usual) };
        &self.batches[batch as usize][usize::from(start) + usize::from(skipped)..][..count.into()]
    }

    fn add(&self, forms: &[(Key, &str)], analyse: impl Fn(&str) -> Analysis) -> Vec<Place> {
        let (mut readings, mut added) = (Vec::new(), Vec::new());
        for (_, form) in forms {
            let (usual, old) = analyse(form);
            let old = old.unwrap_or_default();
            added.push((readings.len() as u16, usual.len() as u8, old.len() as u8));
            readings.extend(usual.into_iter().chain(old));
        }
        let first = self.n_readings.fetch_add(readings.len() as u32, Relaxed);
        (first..).zip(&mut readings).for_each(|(number, reading)| reading.number = number);
        let batch = self.batches.push(readings.into()) as u32;
        let place = |(start, usual, old)| Place { batch, start, usual, old };
        let added = Vec::from_iter(added.into_iter().map(place));
        let mut places = self.places.write().expect("no thread panics");
        for (&(key, _), &place) in forms.iter().zip(&added) {
            places.entry(key).or_insert(place);
        }
        self.n_forms.fetch_add(forms.len(), Relaxed);
        added
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tag;
    use crate::random::Random;

    fn analysis(form: &str) -> Analysis {
        let reading = |lemma: String| Reading::only(1, Tag::Other, (lemma.into(), None));
        let usual = (0..=form.len() % 3).flat_map(|n| reading(format!("{form}/{n}"))).collect();
        (usual, form.ends_with('7').then(|| reading(format!("old {form}"))))
    }

    #[test]
    fn each_form_gets_its_own_readings_and_each_reading_one_number() {
        let (known, mut random) = (Known::default(), Random::new(1));
        let mut numbered = foldhash::HashMap::default();
        for era in [Era::Unknown, Era::Old, Era::Unknown] {
            let form = |_| random.below(5000).to_string().repeat(1 + random.below(6));
            let forms = Vec::from_iter((0..3 * FORMS_PER_TURN).map(form));
            let forms = Vec::from_iter(forms.iter().map(String::as_str));
            for (form, found) in forms.iter().zip(known.readings(&forms, era, analysis)) {
                let (usual, old) = analysis(form);
                let expected = old.filter(|_| era == Era::Old).unwrap_or(usual);
                assert!(found.iter().map(|r| &r.lemma).eq(expected.iter().map(|r| &r.lemma)));
                for Reading { number, lemma, .. } in found {
                    assert_eq!(*numbered.entry(number).or_insert(lemma), lemma);
                }
            }
        }
    }
}
