//! The words that the types fall into. A search needs none, so they are made when first asked for.

use super::Index;
use crate::Pos;
use crate::runtime::pieces;
use crate::word_map::{Key, WordMap};

const TYPES_PER_RUN: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Words {
    /// By part of speech.
    of_lemma: [WordMap<u32>; Pos::Punctuation as usize + 1],
    of_type: Vec<u32>,
    first_types: Vec<u32>,
    pos: Vec<Pos>,
    counts: Vec<u64>,
}

impl Index {
    fn words(&self) -> &Words {
        self.words.get_or_init(|| {
            let (mut words, mut sizes) = (Words::default(), [0; Pos::Punctuation as usize + 1]);
            self.types.tags.iter().for_each(|tag| sizes[tag.pos() as usize] += 1);
            // Most types are rare, and the only ones of their words.
            words.of_lemma.iter_mut().zip(sizes).for_each(|(map, size)| map.reserve(size * 3 / 4));
            for ids in pieces(0..self.n_types(), TYPES_PER_RUN) {
                // With the keys at hand, the cache misses of their look-ups overlap.
                let key = |id: usize| Key::of(self.type_of(id as u32).lemma);
                for (id, key) in ids.clone().zip(Vec::from_iter(ids.map(key))) {
                    let pos = self.types.tags[id].pos();
                    let word = words.of_lemma[pos as usize].entry(key).or_insert_with(|| {
                        words.first_types.push(id as u32);
                        words.pos.push(pos);
                        words.pos.len() as u32 - 1
                    });
                    words.of_type.push(*word);
                }
            }
            words.counts.resize(words.pos.len(), 0);
            for (&word, count) in words.of_type.iter().zip(&self.type_counts) {
                words.counts[word as usize] += count;
            }
            words
        })
    }

    /// Each type's word.
    pub fn type_words(&self) -> &[u32] {
        &self.words().of_type
    }

    /// Each word's lowest type.
    pub fn first_types(&self) -> &[u32] {
        &self.words().first_types
    }

    /// A word's lemma.
    pub fn lemma(&self, word: u32) -> &str {
        self.type_of(self.first_types()[word as usize]).lemma
    }

    /// The word with this lemma and part of speech.
    pub fn word(&self, lemma: &str, pos: Pos) -> Option<u32> {
        self.words().of_lemma[pos as usize].get(&Key::of(lemma)).copied()
    }

    /// Each word's part of speech.
    pub fn word_pos(&self) -> &[Pos] {
        &self.words().pos
    }

    /// Each word's frequency.
    pub fn word_counts(&self) -> &[u64] {
        &self.words().counts
    }
}
