//! A mapped file that is checked a page at a time, so that a look-up need not read all of it.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

pub(super) const PAGE_BYTES: usize = 4096;

pub(super) struct Paged {
    pub bytes: Mmap,
    checksums: Vec<u32>,
    is_checked: Vec<AtomicBool>,
}

impl Paged {
    /// Takes this file's checksums from the front of `all`; `None` if there are too few.
    pub fn new(bytes: Mmap, all: &mut &[u32]) -> Option<Self> {
        let checksums = all.split_off(..bytes.len().div_ceil(PAGE_BYTES))?.to_vec();
        let is_checked = checksums.iter().map(|_| AtomicBool::new(false)).collect();
        Some(Self { bytes, checksums, is_checked })
    }

    /// For a file that has one checksum, of the whole.
    pub fn without_checksums(bytes: Mmap) -> Self {
        Self { bytes, checksums: Vec::new(), is_checked: Vec::new() }
    }

    /// These bytes, unless a page of theirs is damaged or `is_sound` rejects it.
    pub fn get(&self, range: Range<usize>, is_sound: impl Fn(&[u8]) -> bool) -> Option<&[u8]> {
        let wanted = self.bytes.get(range.clone())?;
        for page in
            range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES).min(self.checksums.len())
        {
            if !self.is_checked[page].load(Relaxed) {
                let bytes =
                    &self.bytes[page * PAGE_BYTES..self.bytes.len().min((page + 1) * PAGE_BYTES)];
                if crc32fast::hash(bytes) != self.checksums[page] || !is_sound(bytes) {
                    return None;
                }
                self.is_checked[page].store(true, Relaxed);
            }
        }
        Some(wanted)
    }
}

/// The checksums of the pages of a file that is being written.
#[derive(Default)]
pub(super) struct PageSums {
    whole_pages: Vec<u32>,
    last: crc32fast::Hasher,
    filled: usize,
}

impl PageSums {
    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let part =
                bytes.split_off(..bytes.len().min(PAGE_BYTES - self.filled)).expect("within");
            self.last.update(part);
            self.filled = (self.filled + part.len()) % PAGE_BYTES;
            if self.filled == 0 {
                self.whole_pages.push(std::mem::take(&mut self.last).finalize());
            }
        }
    }

    pub fn finish(mut self) -> Vec<u32> {
        self.whole_pages.extend((self.filled > 0).then(|| self.last.finalize()));
        self.whole_pages
    }
}
