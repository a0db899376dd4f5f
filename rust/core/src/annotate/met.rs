//! The forms that one thread has met, with their readings.

use foldhash::HashMap;

use super::tagger::Readings;

/// A form of fewer bytes is its own key, so that finding it follows no pointer.
const KEY_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Met {
    short: HashMap<[u64; 2], u32>,
    long: HashMap<Box<str>, u32>,
    pub readings: Vec<Readings>,
}

impl Met {
    pub fn len(&self) -> usize {
        self.readings.len()
    }

    /// Where a form's readings are. Those of a new one come from `analyse`.
    #[inline]
    pub fn number(&mut self, form: &str, analyse: impl FnOnce() -> Readings) -> usize {
        let next = self.readings.len() as u32;
        let number = if form.len() < KEY_BYTES {
            *self.short.entry(key(form.as_bytes())).or_insert(next)
        } else if let Some(&known) = self.long.get(form) {
            known
        } else {
            *self.long.entry(form.into()).or_insert(next)
        };
        if number == next {
            self.readings.push(analyse());
        }
        prefetch_index::prefetch_index(&*self.readings[number as usize], 0);
        number as usize
    }
}

/// Reads that overlap cover any length without a loop. The length tells them apart.
#[inline]
fn key(bytes: &[u8]) -> [u64; 2] {
    let length = (bytes.len() as u64) << 56;
    if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        return [u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8 | length];
    }
    let own = match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((first, last)) => {
            u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
        }
        None => bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)),
    };
    [own, length]
}
