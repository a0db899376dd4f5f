//! The words that the types fall into. A search needs none, so they are made when first asked for.

use super::{Index, Type};
use crate::Pos;
use crate::interner::Interner;

#[derive(Default)]
pub(super) struct Words {
    /// Each is its lemma, then its part of speech as a digit.
    keys: Interner,
    of_type: Vec<u32>,
    first_types: Vec<u32>,
    pos: Vec<Pos>,
    counts: Vec<u64>,
}

impl Index {
    fn words(&self) -> &Words {
        self.words.get_or_init(|| {
            let mut words =
                Words { keys: Interner::with_capacity(self.n_types()), ..Words::default() };
            let mut key = String::new();
            for (id, &count) in (0..).zip(&self.type_counts) {
                let Type { lemma, tag, .. } = self.type_of(id);
                let word = words.keys.intern(word_key(lemma, tag.pos(), &mut key));
                if word as usize == words.pos.len() {
                    words.first_types.push(id);
                    words.pos.push(tag.pos());
                    words.counts.push(0);
                }
                words.counts[word as usize] += count;
                words.of_type.push(word);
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
        let key = self.words().keys.strings.get(word);
        &key[..key.len() - 1]
    }

    /// The word with this lemma and part of speech.
    pub fn word(&self, lemma: &str, pos: Pos) -> Option<u32> {
        self.words().keys.find(word_key(lemma, pos, &mut String::new()))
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

fn word_key<'a>(lemma: &str, pos: Pos, key: &'a mut String) -> &'a str {
    key.clear();
    key.push_str(lemma);
    key.push(char::from(b'0' + pos as u8));
    key
}
