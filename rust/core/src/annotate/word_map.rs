//! A map from words, for the look-ups that tagging makes for each token and each piece of a word.

use foldhash::{HashMap, HashMapExt};

/// A word of fewer bytes is its own key, so that finding it follows no pointer.
const KEY_BYTES: usize = 16;

pub(super) struct WordMap<V> {
    short: HashMap<[u64; 2], V>,
    long: HashMap<Box<str>, V>,
}

impl<V> Default for WordMap<V> {
    fn default() -> Self {
        Self { short: HashMap::default(), long: HashMap::default() }
    }
}

impl<V> WordMap<V> {
    pub fn with_capacity(words: usize) -> Self {
        Self { short: HashMap::with_capacity(words), long: HashMap::default() }
    }

    #[inline]
    pub fn get(&self, word: &str) -> Option<&V> {
        match word.len() < KEY_BYTES {
            true => self.short.get(&key(word.as_bytes())),
            false => self.long.get(word),
        }
    }

    /// The value of a word, which is `new` if it had none.
    #[inline]
    pub fn get_or(&mut self, word: &str, new: V) -> &mut V {
        match word.len() < KEY_BYTES {
            true => self.short.entry(key(word.as_bytes())).or_insert(new),
            false => self.long.entry(word.into()).or_insert(new),
        }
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
