//! Joining texts that have vocabularies of their own into one index.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{
    COUNTS_FILE, Index, Manifest, PARAGRAPH_END, Passages, TOKENS_FILE, TYPES_FILE, blocks,
};
use crate::error::require;
use crate::interner::{Counter, Strings};
use crate::{Error, Result, Runtime};

const _: () = assert!(cfg!(target_endian = "little"), "ids are mapped as they are saved");

/// A file of ids, and the types that they stand for.
pub(super) struct Part {
    pub types: Strings,
    pub counts: Vec<u64>,
    pub tokens: PathBuf,
}

pub(super) enum Segment {
    Ids { part: usize, ids: Range<usize> },
    ParagraphEnd,
}

/// A vocabulary that holds the two boundaries, under their fixed ids.
pub(super) fn vocabulary() -> Counter {
    let mut types = Counter::default();
    for boundary in ["</s>\t</s>\t.", "</p>\t</p>\t."] {
        types.add(boundary, 0);
    }
    types
}

/// Joins indexes into the empty folder `folder`, with the settings of the first.
///
/// The result is the index of all their sources, in the order of their names.
pub fn merge(indexes: &[PathBuf], folder: &Path, runtime: &Runtime) -> Result<()> {
    require!(!indexes.is_empty(), "there is no index to merge");
    let manifests = indexes.iter().map(|path| Manifest::read(path)).collect::<Result<Vec<_>>>()?;
    let mut sources = Vec::new();
    for (part, manifest) in manifests.iter().enumerate() {
        let mut start = 0usize;
        for source in &manifest.sources {
            let ids = start..start.saturating_add(source.tokens as usize);
            start = ids.end;
            sources.push((source.clone(), Segment::Ids { part, ids }));
        }
    }
    sources.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
    let (sources, segments): (_, Vec<_>) = sources.into_iter().unzip();
    let skipped =
        manifests.iter().map(|manifest| manifest.skipped_lines).fold(0, u64::saturating_add);
    let manifest = Manifest::new(manifests[0].settings.clone(), sources, skipped);
    let parts = indexes.iter().map(|path| {
        let Index { types, type_counts, .. } = Index::open(path, runtime)?;
        Ok(Part { types, counts: type_counts, tokens: path.join(TOKENS_FILE) })
    });
    assemble(parts, &segments, manifest, folder, runtime)
}

/// Copies an index into the empty folder `folder`, without the paragraphs that it repeats.
///
/// Its settings then have `deduplicate`.
pub fn deduplicate(path: &Path, folder: &Path, runtime: &Runtime) -> Result<()> {
    let index = Index::open(path, runtime)?;
    let (tokens, mut counts) = (index.tokens(), index.type_counts.clone());
    let mut repeats = index.repeats(Passages::Paragraphs, runtime)?.into_iter().peekable();
    let (mut manifest, mut segments, mut start) = (index.manifest.clone(), Vec::new(), 0);
    for source in &mut manifest.sources {
        let end = start + source.tokens as usize;
        while let Some(repeat) = repeats.next_if(|repeat| repeat.start < end) {
            let words = tokens[repeat.clone()].iter().filter(|&&id| id > PARAGRAPH_END);
            words.for_each(|&id| counts[id as usize] -= 1);
            source.tokens -= repeat.len() as u64;
            segments.push(Segment::Ids { part: 0, ids: start..repeat.start });
            start = repeat.end;
        }
        segments.push(Segment::Ids { part: 0, ids: start..end });
        start = end;
    }
    let part = Part { types: index.types, counts, tokens: path.join(TOKENS_FILE) };
    if let Some(settings) = manifest.settings.as_object_mut() {
        settings.insert("deduplicate".into(), true.into());
    }
    let manifest = Manifest::new(manifest.settings, manifest.sources, manifest.skipped_lines);
    assemble([Ok(part)].into_iter(), &segments, manifest, folder, runtime)
}

/// Numbers the types by falling frequency, so that no id depends on threads, shards or order.
pub(super) fn assemble(
    parts: impl Iterator<Item = Result<Part>>,
    segments: &[Segment],
    mut manifest: Manifest,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let mut all = vocabulary();
    let mut texts = Vec::new();
    for part in parts {
        let Part { types, counts, tokens } = part?;
        let unify = |(line, count)| runtime.progress.check().map(|()| all.add(line, count));
        texts.push((tokens, types.iter().zip(counts).map(unify).collect::<Result<Vec<_>>>()?));
    }
    let (types, counts) = (&all.keys.strings, &all.counts);
    let order = by_frequency(types, counts, runtime);
    let mut rank = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| rank[old as usize] = new);
    texts.iter_mut().flat_map(|(_, ids)| ids).for_each(|id| *id = rank[*id as usize]);

    let mut file = Output::create(folder, TYPES_FILE)?;
    for &id in &order {
        file.write(types.get(id).as_bytes())?;
        file.write(b"\n")?;
        runtime.progress.check()?;
    }
    file.finish(&mut manifest)?;
    let mut file = Output::create(folder, COUNTS_FILE)?;
    order.iter().try_for_each(|&id| file.write(&counts[id as usize].to_le_bytes()))?;
    file.finish(&mut manifest)?;
    let mut file = Output::create(folder, TOKENS_FILE)?;
    for segment in segments {
        match segment {
            Segment::Ids { part, ids } => copy_ids(&texts[*part], ids.clone(), &mut file, runtime)?,
            Segment::ParagraphEnd => file.write(&PARAGRAPH_END.to_le_bytes())?,
        }
    }
    file.finish(&mut manifest)?;
    manifest.write(folder)
}

/// The ids of the boundaries, then the others by falling count and by text.
fn by_frequency(types: &Strings, counts: &[u64], runtime: &Runtime) -> Vec<u32> {
    // With its first bytes at hand, most comparisons need not fetch the string.
    let key = |id: u32| {
        let prefix =
            std::array::from_fn(|at| types.get(id).as_bytes().get(at).copied().unwrap_or(0));
        (Reverse(counts[id as usize]), u128::from_be_bytes(prefix), id)
    };
    let mut keys: Vec<_> = (0..types.len() as u32).map(key).collect();
    runtime.install(|| {
        keys[PARAGRAPH_END as usize + 1..].par_sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| types.get(a.2).cmp(types.get(b.2)))
        });
    });
    keys.into_iter().map(|(.., id)| id).collect()
}

fn copy_ids(
    (path, new_ids): &(PathBuf, Vec<u32>),
    range: Range<usize>,
    output: &mut Output,
    runtime: &Runtime,
) -> Result<()> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    file.seek(SeekFrom::Start(range.start as u64 * 4)).map_err(Error::io(path))?;
    for block in blocks(range) {
        let mut ids = vec![0u32; block.len()];
        file.read_exact(bytemuck::cast_slice_mut(&mut ids)).map_err(Error::io(path))?;
        ids.iter_mut().for_each(|id| *id = new_ids[*id as usize]);
        output.write(bytemuck::cast_slice(&ids))?;
        runtime.progress.check()?;
    }
    Ok(())
}

/// A file of the index, which keeps its own checksum.
struct Output {
    name: &'static str,
    path: PathBuf,
    file: BufWriter<File>,
    checksum: crc32fast::Hasher,
}

impl Output {
    fn create(folder: &Path, name: &'static str) -> Result<Self> {
        let path = folder.join(name);
        let file =
            BufWriter::with_capacity(1 << 16, File::create_new(&path).map_err(Error::io(&path))?);
        Ok(Self { name, path, file, checksum: crc32fast::Hasher::new() })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        self.file.write_all(bytes).map_err(Error::io(&self.path))
    }

    fn finish(mut self, manifest: &mut Manifest) -> Result<()> {
        manifest.record(self.name, self.checksum.finalize());
        self.file.flush().map_err(Error::io(&self.path))
    }
}
