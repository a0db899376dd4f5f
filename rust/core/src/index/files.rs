//! The files of an index, and the checks that keep damage from ever giving a result.

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use rayon::prelude::*;

use super::documents::DOCUMENTS_FILE;
use super::manifest::MANIFEST_FILE;
use super::pages::Paged;
use super::postings::POSTINGS_FILE;
use super::{Index, Manifest, blocks, damaged};
use crate::{Error, Result, Runtime};

pub(super) const TOKENS_FILE: &str = "tokens.u32";
pub(super) const TYPES_FILE: &str = "types.tsv";
pub(super) const COUNTS_FILE: &str = "counts.u64";
/// A CRC-32 for each page of the tokens, and then of the postings.
pub(super) const PAGES_FILE: &str = "pages.u32";
/// All that an index's folder may hold. The first makes it an index, and is written last.
pub const FILES: [&str; 7] = [
    MANIFEST_FILE,
    TOKENS_FILE,
    TYPES_FILE,
    COUNTS_FILE,
    DOCUMENTS_FILE,
    POSTINGS_FILE,
    PAGES_FILE,
];

/// Those that are not read on opening. Mapped, they stay as they are if the index is replaced.
pub(super) struct Mapped {
    pub tokens: Paged,
    pub postings: Option<Paged>,
    pub documents: Option<Mmap>,
    is_text_checked: AtomicBool,
}

pub(super) fn read(folder: &Path, name: &str, manifest: &Manifest) -> Result<Vec<u8>> {
    let bytes = fs::read(folder.join(name)).map_err(|_| damaged(folder, name))?;
    manifest.verify(folder, name, crc32fast::hash(&bytes)).map(|()| bytes)
}

pub(super) fn map(folder: &Path, name: &str) -> Result<Mmap> {
    let file = File::open(folder.join(name)).map_err(|_| damaged(folder, name))?;
    // SAFETY: A mapped file must not change. An index is written once, in another folder, and is
    // replaced only by renaming, which leaves the mapped file as it is.
    unsafe { Mmap::map(&file) }.map_err(Error::io(folder))
}

/// Each type's frequency. Their sum does not overflow.
pub(super) fn counts(folder: &Path, manifest: &Manifest) -> Result<Vec<u64>> {
    let bytes = map(folder, COUNTS_FILE)?;
    manifest.verify(folder, COUNTS_FILE, crc32fast::hash(&bytes))?;
    let counts: Vec<_> =
        bytes.as_chunks().0.iter().map(|count| u64::from_le_bytes(*count)).collect();
    let total = counts.iter().try_fold(0u64, |sum, &count| sum.checked_add(count));
    total.map(|_| counts).ok_or_else(|| damaged(folder, COUNTS_FILE))
}

impl Mapped {
    pub fn open(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let map = |name: &str| map(folder, name);
        let (tokens, is_text_checked) = (map(TOKENS_FILE)?, AtomicBool::new(false));
        let stated = manifest.sources.iter().map(|source| u128::from(source.tokens) * 4);
        if stated.sum::<u128>() != tokens.len() as u128 {
            return Err(damaged(folder, TOKENS_FILE));
        }
        if !manifest.has_documents() {
            let tokens = Paged::without_checksums(tokens);
            return Ok(Self { tokens, postings: None, documents: None, is_text_checked });
        }
        let checksums = read(folder, PAGES_FILE, manifest)?;
        let checksums: Vec<_> =
            checksums.as_chunks().0.iter().map(|sum| u32::from_le_bytes(*sum)).collect();
        let rest = &mut &checksums[..];
        let tokens = Paged::new(tokens, rest).ok_or_else(|| damaged(folder, TOKENS_FILE))?;
        let postings = Paged::new(map(POSTINGS_FILE)?, rest).filter(|_| rest.is_empty());
        let postings = Some(postings.ok_or_else(|| damaged(folder, POSTINGS_FILE))?);
        Ok(Self { tokens, postings, documents: Some(map(DOCUMENTS_FILE)?), is_text_checked })
    }
}

impl Index {
    /// The length of the text in ids, boundaries included.
    pub fn n_tokens(&self) -> usize {
        self.files.tokens.bytes.len() / 4
    }

    /// A stretch of the text, as type ids.
    pub fn tokens(&self, range: Range<usize>) -> Result<&[u32]> {
        let bytes =
            self.files.tokens.get(4 * range.start..4 * range.end, |page| self.are_types(page));
        bytes.map(bytemuck::cast_slice).ok_or_else(|| damaged(&self.path, TOKENS_FILE))
    }

    fn are_types(&self, ids: &[u8]) -> bool {
        let largest =
            bytemuck::cast_slice(ids).iter().fold(0, |largest, &id: &u32| id.max(largest));
        (largest as usize) < self.n_types()
    }

    /// Checks all of the text, once. Whatever scans it begins with this.
    pub(crate) fn check_text(&self, runtime: &Runtime) -> Result<()> {
        if self.files.is_text_checked.load(Relaxed) {
            return Ok(());
        }
        let check = |block: Range<usize>| {
            self.with_tokens(block.clone(), |_| {
                let (bytes, mut checksum) =
                    (bytemuck::cast_slice(self.tokens(block)?), crc32fast::Hasher::new());
                if !self.manifest.has_documents() {
                    self.are_types(bytes)
                        .then_some(())
                        .ok_or_else(|| damaged(&self.path, TOKENS_FILE))?;
                    checksum.update(bytes);
                }
                runtime.progress.check().map(|()| checksum)
            })
        };
        let blocks = blocks(0..self.n_tokens());
        let parts: Vec<_> =
            runtime.install(|| blocks.into_par_iter().map(check).collect::<Result<_>>())?;
        if !self.manifest.has_documents() {
            let mut checksum = crc32fast::Hasher::new();
            parts.iter().for_each(|part| checksum.combine(part));
            self.manifest.verify(&self.path, TOKENS_FILE, checksum.finalize())?;
        }
        self.files.is_text_checked.store(true, Relaxed);
        Ok(())
    }

    /// For reading stretches that [`Index::tokens`] has checked.
    pub(crate) fn unchecked_tokens(&self) -> &[u32] {
        bytemuck::cast_slice(&self.files.tokens.bytes)
    }

    /// Lends all tokens, once they are checked, to `work`, which reads about `block`. That block
    /// then leaves memory.
    pub(crate) fn with_tokens<T>(&self, block: Range<usize>, work: impl FnOnce(&[u32]) -> T) -> T {
        let result = work(self.unchecked_tokens());
        #[cfg(unix)]
        // SAFETY: The mapping is a read-only view of a file, so dropped pages come back unchanged.
        let _ = unsafe {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            self.files.tokens.bytes.unchecked_advise_range(advice, block.start * 4, block.len() * 4)
        };
        result
    }
}
