//! A corpus held once, as memory-mapped ids.
//!
//! A *type* is a distinct form with its lemma and tag; a *word* is a lemma with its part of
//! speech. The text is a sequence of type ids, and everything else follows the vocabulary.
//! A shard is an index like any other, and [`merge`] joins indexes.

mod assemble;
mod build;
mod derive;
mod documents;
mod examples;
mod export;
mod files;
mod manifest;
mod pages;
mod postings;
mod repeats;
mod respellings;
mod search;
mod types;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::interner::{Interner, Strings};
use crate::runtime::pieces;
use crate::sparse::running_totals;
use crate::{Error, Pos, Profile, Result, Runtime, Tag};
pub use build::build;
pub use derive::{deduplicate, merge, select};
pub use documents::Document;
pub use examples::Example;
pub(crate) use examples::{example_rank, sentence_around};
pub use files::FILES;
use files::{COUNTS_FILE, Mapped, TYPES_FILE};
pub use manifest::{Manifest, SourceEntry};
pub(crate) use repeats::Passages;
pub(crate) use search::Matcher;
pub use search::Phrase;
pub use types::Type;

/// The id that ends a sentence.
pub(crate) const SENTENCE_END: u32 = 0;
/// The id that, after a sentence's end, also ends a paragraph.
pub(crate) const PARAGRAPH_END: u32 = 1;

/// Tokens that a thread takes at a time.
pub(crate) const BLOCK_TOKENS: usize = 1 << 21;

/// An open index.
pub struct Index {
    path: PathBuf,
    manifest: Manifest,
    /// Where each source's tokens end.
    source_ends: Vec<usize>,
    files: Mapped,
    documents: OnceLock<Vec<Document>>,
    types: Strings,
    type_counts: Vec<u64>,
    pub(crate) tags: Vec<Tag>,
    /// For each type, how far away the noun is that it modifies by a parse, or 0.
    pub(crate) head_offsets: Vec<i16>,
    pub(crate) word_of_type: Vec<u32>,
    /// Each is its lemma, then its part of speech as a digit.
    words: Interner,
    word_pos: Vec<Pos>,
    word_counts: Vec<u64>,
    repeated_contexts: OnceLock<Vec<Range<usize>>>,
}

impl Index {
    /// Opens the index in the folder `path`. That reads its vocabulary; any other byte is checked
    /// when it is first needed.
    pub fn open(path: impl AsRef<Path>, runtime: &Runtime) -> Result<Self> {
        let path = path.as_ref();
        let manifest = Manifest::read(path)?;
        let files = Mapped::open(path, &manifest)?;
        let types = files::read(path, TYPES_FILE, &manifest)?;
        let counts = files::read(path, COUNTS_FILE, &manifest)?;
        let mut index = Self {
            path: path.to_owned(),
            source_ends: running_totals(
                manifest.sources.iter().map(|source| source.tokens as usize),
            )
            .split_off(1),
            manifest,
            files,
            documents: OnceLock::new(),
            types: Strings::default(),
            type_counts: counts
                .as_chunks()
                .0
                .iter()
                .map(|count| u64::from_le_bytes(*count))
                .collect(),
            tags: Vec::new(),
            head_offsets: Vec::new(),
            word_of_type: Vec::new(),
            words: Interner::default(),
            word_pos: Vec::new(),
            word_counts: Vec::new(),
            repeated_contexts: OnceLock::new(),
        };
        let loaded = index.load_types(&types, runtime);
        runtime.progress.check()?;
        loaded.ok_or_else(|| damaged(path, TYPES_FILE))?;
        if !index.manifest.has_documents() {
            index.check_text(runtime)?;
        }
        Ok(index)
    }

    /// `None` if the types are malformed, or the job was cancelled.
    fn load_types(&mut self, bytes: &[u8], runtime: &Runtime) -> Option<()> {
        let (mut words, mut key) = (Interner::with_capacity(self.type_counts.len()), String::new());
        let lines = simdutf8::basic::from_utf8(bytes).ok()?.split_terminator('\n');
        for line in lines {
            runtime.progress.check().ok()?;
            let count = *self.type_counts.get(self.types.push(line) as usize)?;
            let Type { lemma, tag, head_offset, .. } = Type::parse(line)?;
            let word = words.intern(word_key(lemma, tag.pos(), &mut key));
            if word as usize == self.word_pos.len() {
                self.word_pos.push(tag.pos());
                self.word_counts.push(0);
            }
            self.word_counts[word as usize] = self.word_counts[word as usize].checked_add(count)?;
            self.word_of_type.push(word);
            self.tags.push(tag);
            self.head_offsets.push(head_offset);
        }
        self.words = words;
        let has_boundaries = self.tags.starts_with(&[Tag::Punctuation; 2]);
        (has_boundaries && self.types.len() == self.type_counts.len()).then_some(())
    }

    /// The language that its settings name as `lang`.
    pub fn language(&self) -> &'static Profile {
        Profile::of(self.manifest.settings["lang"].as_str().unwrap_or(""))
    }

    /// How the index was made, and from what.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The blocks of whole sentences that make up one of several equal shares of the text.
    pub(crate) fn sentence_blocks(
        &self,
        share: Share,
        runtime: &Runtime,
    ) -> Result<Vec<Range<usize>>> {
        crate::error::require!(
            share.number < share.of,
            "no share {} of {}",
            share.number,
            share.of
        );
        self.check_text(runtime)?;
        let tokens = self.tokens(0..self.n_tokens())?;
        let sentence_start = |at: usize| match at {
            0 => 0,
            _ => tokens[at - 1..]
                .iter()
                .position(|&id| id == SENTENCE_END)
                .map_or(tokens.len(), |end| at + end),
        };
        let edge =
            |number: usize| (tokens.len() as u128 * number as u128 / share.of as u128) as usize;
        let blocks = blocks(edge(share.number)..edge(share.number + 1)).into_iter();
        // Reading one token can bring megabytes around it into memory.
        let around =
            |at: usize| at.saturating_sub(BLOCK_TOKENS)..tokens.len().min(at + BLOCK_TOKENS);
        let start = |at: usize| self.with_tokens(around(at), |_| sentence_start(at));
        Ok(blocks.map(|block| start(block.start)..start(block.end)).collect())
    }

    /// The number of types, the two boundaries included.
    pub fn n_types(&self) -> usize {
        self.types.len()
    }

    /// The type with this id.
    pub fn type_of(&self, id: u32) -> Type<'_> {
        Type::parse(self.types.get(id)).expect("checked on opening")
    }

    /// Each type's frequency.
    pub fn type_counts(&self) -> &[u64] {
        &self.type_counts
    }

    /// Each type's word.
    pub fn type_words(&self) -> &[u32] {
        &self.word_of_type
    }

    /// A word's lemma.
    pub fn lemma(&self, word: u32) -> &str {
        let key = self.words.strings.get(word);
        &key[..key.len() - 1]
    }

    /// The word with this lemma and part of speech.
    pub fn word(&self, lemma: &str, pos: Pos) -> Option<u32> {
        self.words.find(word_key(lemma, pos, &mut String::new()))
    }

    /// Each type's tag.
    pub fn type_tags(&self) -> &[Tag] {
        &self.tags
    }

    /// Each word's part of speech.
    pub fn word_pos(&self) -> &[Pos] {
        &self.word_pos
    }

    /// Each word's frequency.
    pub fn word_counts(&self) -> &[u64] {
        &self.word_counts
    }
}

/// One of several equal parts of a corpus. Counts over all parts add up to those of the whole.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// Which part, from 0.
    pub number: usize,
    /// How many there are.
    pub of: usize,
}

impl Share {
    /// The whole corpus.
    pub const WHOLE: Self = Self { number: 0, of: 1 };
}

fn word_key<'a>(lemma: &str, pos: Pos, key: &'a mut String) -> &'a str {
    key.clear();
    key.push_str(lemma);
    key.push(char::from(b'0' + pos as u8));
    key
}

fn blocks(tokens: Range<usize>) -> Vec<Range<usize>> {
    pieces(tokens, BLOCK_TOKENS).collect()
}

fn damaged(path: &Path, file: &str) -> Error {
    let cause = format!("this index is damaged ({file}); build it again");
    Error::Index { path: path.to_owned(), cause }
}
