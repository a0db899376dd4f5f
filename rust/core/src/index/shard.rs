//! Text that has been read, and is yet to be assembled. Saved, it outlasts an interruption.
//!
//! Each thread has left a file of ids of its own. Beside it are saved their types and counts, the
//! drafts of the documents, and a manifest with the checksums of them all.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::assemble::{Draft, Part};
use super::files::read;
use super::{Manifest, damaged};
use crate::interner::Strings;
use crate::{Error, Result, Runtime, crc32_from};

const DRAFTS_FILE: &str = "drafts.json";

pub(super) struct Shard {
    /// It has the checksums of the files of ids.
    pub manifest: Manifest,
    pub parts: Vec<Part>,
    pub drafts: Vec<Draft>,
}

/// The names of a thread's ids, types and counts.
pub(super) fn part_files(thread: usize) -> [String; 3] {
    ["ids", "types", "counts"].map(|kind| format!("thread-{thread}.{kind}"))
}

/// Whether `folder` has a shard that is whole. A power cut may have left only part of one.
pub fn is_sound_shard(folder: &Path, runtime: &Runtime) -> bool {
    Shard::open(folder, runtime).is_ok()
}

impl Shard {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(DRAFTS_FILE).exists()
    }

    pub fn save(mut self, folder: &Path) -> Result<()> {
        let mut write = |name: &str, bytes: &[u8]| {
            self.manifest.record(name, crc32fast::hash(bytes));
            fs::write(folder.join(name), bytes).map_err(Error::io(&folder.join(name)))
        };
        for (thread, part) in self.parts.iter().enumerate() {
            let [_, types, counts] = part_files(thread);
            write(
                &types,
                String::from_iter(part.types.iter().flat_map(|line| [line, "\n"])).as_bytes(),
            )?;
            write(&counts, bytemuck::cast_slice(&part.counts))?;
        }
        let contents = (self.parts.len(), &self.drafts);
        write(DRAFTS_FILE, &serde_json::to_vec(&contents).expect("drafts are plain data"))?;
        self.manifest.write(folder)
    }

    pub fn open(folder: &Path, runtime: &Runtime) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let (threads, drafts): (usize, _) =
            serde_json::from_slice(&read(folder, DRAFTS_FILE, &manifest)?)
                .map_err(|_| damaged(folder, DRAFTS_FILE))?;
        let part = |thread| {
            let [ids, types, counts] = part_files(thread);
            manifest.verify(folder, &ids, crc32_from(&folder.join(&ids), 0, &runtime.progress)?)?;
            let lines = read(folder, &types, &manifest)?;
            let lines = simdutf8::basic::from_utf8(&lines).map_err(|_| damaged(folder, &types))?;
            Ok(Part {
                types: Strings::from_iter(lines.split_terminator('\n')),
                counts: bytemuck::pod_collect_to_vec(&read(folder, &counts, &manifest)?),
                tokens: folder.join(ids),
            })
        };
        let parts =
            runtime.install(|| (0..threads).into_par_iter().map(part).collect::<Result<_>>())?;
        Ok(Self { manifest, parts, drafts })
    }
}
