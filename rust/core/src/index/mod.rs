//! A corpus held once, as memory-mapped ids.
//!
//! A *type* is a distinct form with its lemma and tag; a *word* is a lemma with its part of
//! speech. The text is a sequence of type ids, and everything else follows the vocabulary.
//! A large corpus is read in shards, and [`merge`] joins shards and indexes.

mod assemble;
mod build;
mod derive;
mod documents;
mod examples;
mod export;
mod files;
mod finding;
mod hits;
mod manifest;
mod output;
mod pages;
mod postings;
mod repeats;
mod respellings;
mod search;
mod shard;
mod type_table;
mod types;
mod words;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::runtime::pieces;
use crate::sparse::running_totals;
use crate::{Error, Pos, Profile, Result, Runtime, Tag};
pub use build::{build, build_shard};
pub use derive::{deduplicate, merge, select};
pub use documents::Document;
pub use examples::Example;
pub(crate) use examples::{is_awkward_length, sentence_around};
pub use files::FILES;
use files::{Mapped, TYPES_FILE};
pub(crate) use hits::by_block;
pub use manifest::{Manifest, SourceEntry};
pub(crate) use repeats::Passages;
pub(crate) use search::Matcher;
pub use search::Phrase;
pub use shard::is_sound_shard;
use type_table::TypeTable;
pub use types::Type;
use words::Words;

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
    pub(crate) types: TypeTable,
    type_counts: Vec<u64>,
    words: OnceLock<Words>,
    repeated_contexts: OnceLock<Vec<Range<usize>>>,
}

impl Index {
    /// Opens the index in the folder `path`. That reads its types; any other byte is checked
    /// when it is first needed.
    pub fn open(path: impl AsRef<Path>, runtime: &Runtime) -> Result<Self> {
        let path = path.as_ref();
        let manifest = Manifest::read(path)?;
        let files = Mapped::open(path, &manifest)?;
        let is_intact =
            |bytes: &[u8]| manifest.verify(path, TYPES_FILE, crc32fast::hash(bytes)).is_ok();
        let types = TypeTable::new(files::map(path, TYPES_FILE)?, is_intact, runtime);
        runtime.progress.check()?;
        let type_counts = files::counts(path, &manifest)?;
        let fits = |types: &TypeTable| {
            types.len() == type_counts.len() && types.tags.starts_with(&[Tag::Punctuation; 2])
        };
        let lengths = manifest.sources.iter().map(|source| source.tokens as usize);
        let index = Self {
            path: path.to_owned(),
            source_ends: running_totals(lengths).split_off(1),
            types: types.filter(fits).ok_or_else(|| damaged(path, TYPES_FILE))?,
            manifest,
            files,
            documents: OnceLock::new(),
            type_counts,
            words: OnceLock::new(),
            repeated_contexts: OnceLock::new(),
        };
        if !index.manifest.has_documents() {
            index.check_text(runtime)?;
        }
        Ok(index)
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
        let around = |at: usize| self.widened(&(at..at), BLOCK_TOKENS);
        let start = |at: usize| self.with_tokens(around(at), |_| sentence_start(at));
        Ok(blocks.map(|block| start(block.start)..start(block.end)).collect())
    }

    /// The number of types, the two boundaries included.
    pub fn n_types(&self) -> usize {
        self.types.len()
    }

    /// The type with this id.
    pub fn type_of(&self, id: u32) -> Type<'_> {
        Type::parse(self.types.line(id)).expect("checked on opening")
    }

    /// Each type's frequency.
    pub fn type_counts(&self) -> &[u64] {
        &self.type_counts
    }

    /// Each type's tag.
    pub fn type_tags(&self) -> &[Tag] {
        &self.types.tags
    }

    /// The running words, without punctuation.
    pub fn n_words(&self) -> u64 {
        let counted = self.types.tags.iter().zip(&self.type_counts);
        counted.filter(|(tag, _)| tag.pos() != Pos::Punctuation).map(|(_, count)| count).sum()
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

fn blocks(tokens: Range<usize>) -> Vec<Range<usize>> {
    pieces(tokens, BLOCK_TOKENS).collect()
}

fn damaged(path: &Path, file: &str) -> Error {
    let cause = format!("this index is damaged ({file}); build it again");
    Error::Index { path: path.to_owned(), cause }
}
