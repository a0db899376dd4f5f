//! Distinct strings, numbered in order of arrival and stored end to end.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A list of strings in one allocation.
#[derive(Clone, Default)]
pub(crate) struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let id = id as usize;
        &self.text[if id == 0 { 0 } else { self.ends[id - 1] }..self.ends[id]]
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(id))
    }
}

impl<'a> FromIterator<&'a str> for Strings {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut strings = Self::default();
        texts.into_iter().for_each(|text| _ = strings.push(text));
        strings
    }
}

#[derive(Default)]
pub(crate) struct Interner {
    pub strings: Strings,
    /// Ids with their hashes, so that growing the table reads no string.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// hashbrown uses both the lowest and the highest bits of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    #[inline]
    pub fn find(&self, text: &str) -> Option<u32> {
        self.find_hashed(text, self.hasher.hash_one(text) as u32)
    }

    #[inline]
    fn find_hashed(&self, text: &str, hash: u32) -> Option<u32> {
        let same = |&(id, other): &(u32, u32)| other == hash && self.strings.get(id) == text;
        self.table.find(widen(hash), same).map(|&(id, _)| id)
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> u32 {
        let hash = self.hasher.hash_one(text) as u32;
        self.find_hashed(text, hash).unwrap_or_else(|| {
            let id = self.strings.push(text);
            self.table.insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
            id
        })
    }
}

/// Distinct strings, each with a count.
#[derive(Default)]
pub(crate) struct Counter {
    pub keys: Interner,
    pub counts: Vec<u64>,
}

impl Counter {
    #[inline]
    pub fn add(&mut self, key: &str, count: u64) -> u32 {
        let id = self.keys.intern(key);
        self.counts.resize(self.keys.strings.len(), 0);
        self.add_to(id, count)
    }

    #[inline]
    pub fn add_to(&mut self, id: u32, count: u64) -> u32 {
        let total = &mut self.counts[id as usize];
        *total = total.saturating_add(count);
        id
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.keys.strings.iter().zip(self.counts.iter().copied())
    }
}
