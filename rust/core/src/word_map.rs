//! A map from words, for look-ups that are made by the million.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

pub(crate) type WordMap<V> = HashMap<Key, V>;

/// A short word itself, or 120 bits of a longer one's hash. Finding it follows no pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(crate) struct Key(u64, u64);

impl Key {
    /// Reads that overlap cover any length without a loop. The last byte tells lengths apart.
    #[inline]
    pub fn of(word: &str) -> Self {
        let (bytes, length) = (word.as_bytes(), word.len());
        let [low, high] = if length >= size_of::<Self>() {
            let hash = xxh3_128(bytes);
            return Self(hash as u64, (hash >> 64) as u64 | 0xff << 56);
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8]
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [first, last].map(|four| u32::from_le_bytes(*four).into())
        } else if let Some((&first, &last)) = bytes.first().zip(bytes.last()) {
            [u16::from_le_bytes([first, bytes[length / 2]]).into(), last.into()]
        } else {
            [0; 2]
        };
        Self(low, high | (length as u64) << 56)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_differ_in_one_byte_or_in_length_have_other_keys() {
        let mut words = Vec::new();
        for length in 0..40 {
            words.push("\0".repeat(length));
            words.extend(
                (0..length).map(|at| "\0".repeat(at) + "a" + &"\0".repeat(length - at - 1)),
            );
        }
        assert_eq!(
            WordMap::from_iter(words.iter().map(|word| (Key::of(word), ()))).len(),
            words.len()
        );
    }
}
