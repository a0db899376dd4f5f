//! The forms that one thread has met, with their readings.

use super::tagger::Readings;
use super::word_map::WordMap;

#[derive(Default)]
pub(super) struct Met {
    numbers: WordMap<u32>,
    pub readings: Vec<Readings>,
}

impl Met {
    pub fn len(&self) -> usize {
        self.readings.len()
    }

    /// Where a form's readings are. Those of a new one come from `analyse`.
    #[inline]
    pub fn number(&mut self, form: &str, analyse: impl FnOnce() -> Readings) -> usize {
        let number = self.numbers.get(form).copied().unwrap_or_else(|| self.add(form, analyse()));
        prefetch_index::prefetch_index(&*self.readings[number as usize], 0);
        number as usize
    }

    #[cold]
    fn add(&mut self, form: &str, readings: Readings) -> u32 {
        self.readings.push(readings);
        *self.numbers.get_or(form, self.readings.len() as u32 - 1)
    }
}
