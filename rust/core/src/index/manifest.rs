//! The file that says what an index is. It is written last, so an index that has one is whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::damaged;
use crate::{Error, Result};

pub(super) const MANIFEST_FILE: &str = "wortfeld-index.json";
const VERSION: u64 = 2;

/// How an index was made, and from what.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Manifest {
    version: u64,
    /// Whatever its maker wanted to record.
    pub settings: serde_json::Value,
    /// The files, in the order of their text.
    pub sources: Vec<SourceEntry>,
    /// Malformed lines that were left out.
    pub skipped_lines: u64,
    checksums: BTreeMap<String, u32>,
}

/// One file of an index.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SourceEntry {
    /// As it was named.
    pub name: String,
    /// Where it was, whatever the working folder. Empty if that is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<String>,
    /// Its size on disk.
    pub bytes: u64,
    /// Its length in ids, boundaries included.
    pub tokens: u64,
    /// A CRC-32 of its text, by which the same text is recognised under another name.
    pub checksum: u32,
    /// Whether some of its documents were left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

impl Manifest {
    pub(super) fn new(
        settings: serde_json::Value,
        sources: Vec<SourceEntry>,
        skipped_lines: u64,
    ) -> Self {
        Self { version: VERSION, settings, sources, skipped_lines, checksums: BTreeMap::new() }
    }

    /// Reads the manifest of the index in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST_FILE);
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let damaged = |_| damaged(folder, MANIFEST_FILE);
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            let cause = format!("this index has format {version}, from a newer Wortfeld; upgrade");
            return Err(Error::Index { path: folder.to_owned(), cause });
        }
        let mut manifest: Self = serde_json::from_value(json).map_err(damaged)?;
        let stated = manifest.checksums.remove(MANIFEST_FILE);
        if stated != Some(crc32fast::hash(&manifest.to_json())) {
            return Err(super::damaged(folder, MANIFEST_FILE));
        }
        Ok(manifest)
    }

    /// Whether there are documents, postings and checksums of pages, which format 1 lacks.
    pub(super) fn has_documents(&self) -> bool {
        self.version > 1
    }

    /// A number that changes with any byte of the index.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.to_json())
    }

    pub(super) fn record(&mut self, file: &str, checksum: u32) {
        self.checksums.insert(file.into(), checksum);
    }

    pub(super) fn verify(&self, folder: &Path, file: &str, checksum: u32) -> Result<()> {
        if self.checksums.get(file) == Some(&checksum) {
            Ok(())
        } else {
            Err(damaged(folder, file))
        }
    }

    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a manifest is plain data")
    }

    /// Its own checksum is that of its text without that entry.
    pub(super) fn write(mut self, folder: &Path) -> Result<()> {
        self.record(MANIFEST_FILE, crc32fast::hash(&self.to_json()));
        let path = folder.join(MANIFEST_FILE);
        fs::write(&path, self.to_json()).map_err(Error::io(&path))
    }
}
