//! Words with some bytes for each, in a form that is saved and loaded by plain copying.
//!
//! The words are grouped by their hashes, and a group's records lie end to end. Most words that
//! are looked up are pieces of other words and are not there, which a group's filter tells at once.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::varint::{counted, write_counted};

const WORDS_PER_GROUP: usize = 3;

/// A filter that has three bits of each of its words' hashes, and where its records start.
type Group = [u32; 2];

#[derive(Default)]
pub(super) struct Dictionary {
    /// With one more, which says where the records end.
    groups: Vec<Group>,
    /// A word and its value, each after its length.
    records: Vec<u8>,
}

/// The records of a dictionary, in any order. Of two for the same word, the first holds.
#[derive(Default)]
pub(super) struct Records {
    bytes: Vec<u8>,
    hashes_and_lengths: Vec<(u64, u32)>,
}

impl Records {
    pub fn push(&mut self, word: &[u8], value: &[u8]) {
        let start = self.bytes.len();
        write_counted(word, &mut self.bytes);
        write_counted(value, &mut self.bytes);
        self.hashes_and_lengths.push((hash(word), (self.bytes.len() - start) as u32));
    }

    /// A counting sort, in which each group's start moves down from its end.
    pub fn into_dictionary(mut self) -> Dictionary {
        let n_groups = self.hashes_and_lengths.len().div_ceil(WORDS_PER_GROUP);
        let (mut groups, mut end) = (vec![Group::default(); n_groups + 1], 0);
        for &(hash, length) in &self.hashes_and_lengths {
            let [filter, size] = &mut groups[group_of(hash, n_groups)];
            (*filter, *size) = (*filter | bits_of(hash), *size + length);
        }
        for [_, size] in &mut groups {
            end += *size;
            *size = end;
        }
        let mut records = vec![0; self.bytes.len()];
        for &(hash, length) in self.hashes_and_lengths.iter().rev() {
            let [_, start] = &mut groups[group_of(hash, n_groups)];
            *start -= length;
            let rest = self.bytes.len() - length as usize;
            records[*start as usize..][..length as usize].copy_from_slice(&self.bytes[rest..]);
            self.bytes.truncate(rest);
        }
        Dictionary { groups, records }
    }
}

impl Dictionary {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The dictionary's own copy of the word, and its value.
    #[inline]
    pub fn get(&self, word: &str) -> Option<(&[u8], &[u8])> {
        let hash = hash(word.as_bytes());
        let group = group_of(hash, self.groups.len().saturating_sub(1));
        let &[[filter, start], [_, end]] = self.groups.get(group..)?.first_chunk()?;
        if !filter & bits_of(hash) != 0 {
            return None;
        }
        let rest = &mut self.records.get(start as usize..end as usize)?;
        std::iter::from_fn(|| Some((counted(rest)?, counted(rest)?)))
            .find(|&(own, _)| own == word.as_bytes())
    }

    pub fn pack(&self, bytes: &mut Vec<u8>) {
        write_counted(bytemuck::cast_slice(&self.groups), bytes);
        write_counted(&self.records, bytes);
    }

    pub fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let groups = bytemuck::pod_collect_to_vec(counted(bytes)?);
        Some(Self { groups, records: counted(bytes)?.to_vec() })
    }
}

#[inline]
fn hash(word: &[u8]) -> u64 {
    FixedState::default().hash_one(word)
}

#[inline]
fn group_of(hash: u64, n_groups: usize) -> usize {
    (((hash >> 32) * n_groups as u64) >> 32) as usize
}

#[inline]
fn bits_of(hash: u64) -> u32 {
    1 << (hash & 31) | 1 << (hash >> 5 & 31) | 1 << (hash >> 10 & 31)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_a_map_finds_also_after_packing(
            entries in prop::collection::vec(("[abä]{0,4}", ".{0,80}"), 0..60),
            asked in prop::collection::vec("[abä]{0,4}", 40),
        ) {
            let (mut records, mut packed) = (Records::default(), Vec::new());
            entries.iter().for_each(|(word, value)| records.push(word.as_bytes(), value.as_bytes()));
            records.into_dictionary().pack(&mut packed);
            let dictionary = Dictionary::unpack(&mut &packed[..]).unwrap();
            let twin: HashMap<_, _> = entries.into_iter().rev().collect();
            for word in asked.iter().chain(twin.keys()) {
                let expected = twin.get(word).map(|value| (word.as_bytes(), value.as_bytes()));
                prop_assert_eq!(dictionary.get(word), expected);
            }
        }
    }
}
