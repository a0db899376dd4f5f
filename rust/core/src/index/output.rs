//! Writing a file of an index.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::Manifest;
use super::files::TOKENS_FILE;
use super::pages::PageSums;
use super::postings::POSTINGS_FILE;
use crate::{Error, Result};

/// A file of the index, which keeps its own checksum, or one for each of its pages.
pub(super) struct Output {
    name: &'static str,
    path: PathBuf,
    file: BufWriter<File>,
    checksum: crc32fast::Hasher,
    pages: Option<PageSums>,
    syncing: Option<JoinHandle<std::io::Result<()>>>,
}

impl Output {
    pub fn create(folder: &Path, name: &'static str) -> Result<Self> {
        let path = folder.join(name);
        let file =
            BufWriter::with_capacity(1 << 16, File::create_new(&path).map_err(Error::io(&path))?);
        let pages = [TOKENS_FILE, POSTINGS_FILE].contains(&name).then(PageSums::default);
        Ok(Self { name, path, file, checksum: crc32fast::Hasher::new(), pages, syncing: None })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.pages {
            Some(pages) => pages.update(bytes),
            None => self.checksum.update(bytes),
        }
        self.file.write_all(bytes).map_err(Error::io(&self.path))
    }

    /// Has the disk take what is written so far, so that syncing a large file need not wait later.
    pub fn sync_meanwhile(&mut self) -> Result<()> {
        if self.syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.await_syncing()?;
            let file = self.file.get_ref().try_clone().map_err(Error::io(&self.path))?;
            self.syncing = Some(std::thread::spawn(move || file.sync_data()));
        }
        Ok(())
    }

    fn await_syncing(&mut self) -> Result<()> {
        let result = self.syncing.take().map(|thread| thread.join().expect("it does not panic"));
        result.unwrap_or(Ok(())).map_err(Error::io(&self.path))
    }

    pub fn finish_in_pages(mut self) -> Result<Vec<u32>> {
        self.await_syncing()?;
        self.file.flush().map_err(Error::io(&self.path))?;
        Ok(self.pages.map(PageSums::finish).unwrap_or_default())
    }

    pub fn finish(mut self, manifest: &mut Manifest) -> Result<()> {
        manifest.record(self.name, self.checksum.finalize());
        self.file.flush().map_err(Error::io(&self.path))
    }
}
