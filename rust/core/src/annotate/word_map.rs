//! A map from words, for the look-ups that tagging makes for each token and each piece of a word.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

pub(super) type WordMap<V> = HashMap<Key, V>;

/// A short word itself, or 120 bits of a longer one's hash. Finding it follows no pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(super) struct Key(u128);

impl Key {
    /// Reads that overlap cover any length without a loop. The last byte tells lengths apart.
    #[inline]
    pub fn of(word: &str) -> Self {
        let (bytes, length) = (word.as_bytes(), word.len());
        let [low, high] = if length >= size_of::<Self>() {
            return Self(xxh3_128(bytes) | 0xff << 120);
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8]
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [first, last].map(|four| u32::from_le_bytes(*four).into())
        } else if let Some((&first, &last)) = bytes.first().zip(bytes.last()) {
            [u16::from_le_bytes([first, bytes[length / 2]]).into(), last.into()]
        } else {
            [0; 2]
        };
        Self(u128::from(low) | u128::from(high) << 64 | (length as u128) << 120)
    }
}
