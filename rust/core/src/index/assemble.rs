//! Joining texts that have vocabularies of their own into one index.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::documents::DOCUMENTS_FILE;
use super::files::{COUNTS_FILE, PAGES_FILE, TOKENS_FILE, TYPES_FILE};
use super::output::Output;
use super::postings::{POSTINGS_FILE, PostingsWriter};
use super::{BLOCK_TOKENS, Document, Manifest, PARAGRAPH_END, Type, blocks};
use crate::interner::{Counter, Strings};
use crate::runtime::pieces;
use crate::{Error, Pos, Result, Runtime, ordering};

const TYPES_PER_RUN: usize = 1 << 17;

const _: () = assert!(cfg!(target_endian = "little"), "ids are mapped as they are saved");

/// A file of ids, and the types that they stand for.
pub(super) struct Part {
    pub types: Strings,
    pub counts: Vec<u64>,
    pub tokens: PathBuf,
}

#[derive(Deserialize, Serialize)]
pub(super) enum Segment {
    Ids { part: usize, ids: Range<usize> },
    ParagraphEnd,
}

impl Segment {
    pub fn len(&self) -> usize {
        if let Self::Ids { ids, .. } = self { ids.len() } else { 1 }
    }
}

/// A vocabulary that holds the two boundaries, under their fixed ids.
pub(super) fn vocabulary() -> Counter {
    let mut types = Counter::default();
    for boundary in ["</s>\t</s>\t.", "</p>\t</p>\t."] {
        types.add(boundary, 0);
    }
    types
}

/// A document whose text is still in the parts.
#[derive(Deserialize, Serialize)]
pub(super) struct Draft {
    pub document: Document,
    pub segments: Vec<Segment>,
}

impl Draft {
    /// As it is once so many other sources and parts stand before its own.
    pub fn after(mut self, sources: usize, parts: usize) -> Self {
        self.document.source += sources;
        for segment in &mut self.segments {
            if let Segment::Ids { part, .. } = segment {
                *part += parts;
            }
        }
        self
    }
}

/// The parts, with one vocabulary for all.
pub(super) struct Texts {
    types: Counter,
    /// Each part's file, and for each of its ids the common one.
    parts: Vec<(PathBuf, Vec<u32>)>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { types: vocabulary(), parts: Vec::new() }
    }
}

impl Texts {
    pub fn n_parts(&self) -> usize {
        self.parts.len()
    }

    /// A type that does not occur is left out.
    pub fn add(&mut self, part: Part, runtime: &Runtime) -> Result<()> {
        let mut ids = Vec::with_capacity(part.counts.len());
        for run in pieces(0..part.counts.len(), TYPES_PER_RUN) {
            // Most are known, and all threads can look those up.
            let line = |id: usize| part.types.get(id as u32);
            let known = run.clone().into_par_iter().map(|id| self.types.keys.find(line(id)));
            let known: Vec<_> = runtime.install(|| known.collect());
            ids.extend(run.zip(known).map(|(id, known)| match (known, part.counts[id]) {
                (Some(common), count) => self.types.add_to(common, count),
                (None, 0) => 0,
                (None, count) => self.types.add(line(id), count),
            }));
            runtime.progress.check()?;
        }
        self.parts.push((part.tokens, ids));
        Ok(())
    }
}

/// Numbers the types by falling frequency, so that no id depends on threads, shards or order.
///
/// The drafts of one source must be together. A source that has none is left out.
pub(super) fn assemble(
    mut texts: Texts,
    mut drafts: Vec<Draft>,
    mut manifest: Manifest,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let (types, counts) = (&texts.types.keys.strings, &texts.types.counts);
    let order = by_frequency(types, counts, runtime);
    let mut rank = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| rank[old as usize] = new);
    texts.parts.iter_mut().flat_map(|(_, ids)| ids).for_each(|id| *id = rank[*id as usize]);

    let write_vocabulary = || {
        let (mut lines, mut numbers) =
            (Output::create(folder, TYPES_FILE)?, Output::create(folder, COUNTS_FILE)?);
        for &id in &order {
            lines.write(types.get(id).as_bytes())?;
            lines.write(b"\n")?;
            numbers.write(&counts[id as usize].to_le_bytes())?;
            runtime.progress.check()?;
        }
        Ok([lines, numbers])
    };
    let is_word =
        |&id: &u32| Type::parse(types.get(id)).is_some_and(|t| t.tag.pos() != Pos::Punctuation);
    let write_text = || {
        let is_word: Vec<_> = order.par_iter().map(is_word).collect();
        write_text(&texts.parts, &mut drafts, &is_word, folder, runtime)
    };
    let (vocabulary, text): (Result<_>, _) =
        runtime.install(|| rayon::join(write_vocabulary, write_text));
    let mut pages = Output::create(folder, PAGES_FILE)?;
    for file in text? {
        pages.write(bytemuck::cast_slice(&file.finish_in_pages()?))?;
    }
    let documents = write_documents(drafts, &mut manifest, folder)?;
    for file in vocabulary?.into_iter().chain([pages, documents]) {
        file.finish(&mut manifest)?;
    }
    manifest.write(folder)
}

/// Writes the tokens and their postings, and measures the documents.
fn write_text(
    parts: &[(PathBuf, Vec<u32>)],
    drafts: &mut [Draft],
    is_word: &[bool],
    folder: &Path,
    runtime: &Runtime,
) -> Result<[Output; 2]> {
    let (mut file, mut postings) =
        (Output::create(folder, TOKENS_FILE)?, PostingsWriter::new(is_word.len()));
    let mut reader = PartReader { parts, open: None };
    let mut pending = stretches(drafts).into_iter();
    runtime.progress.start(pending.as_slice().iter().map(|(_, segment)| segment.len()).sum());
    let mut fill = |ids: &mut Vec<u32>| {
        ids.clear();
        while let Some((number, segment)) =
            (ids.len() < BLOCK_TOKENS).then(|| pending.next()).flatten()
        {
            let start = ids.len();
            match segment {
                Segment::Ids { part, ids: range } => reader.append(part, range, ids)?,
                Segment::ParagraphEnd => ids.push(PARAGRAPH_END),
            }
            let (document, added) = (&mut drafts[number].document, &ids[start..]);
            document.tokens += added.len();
            document.words += added.iter().filter(|&&id| is_word[id as usize]).count() as u64;
        }
        file.write(bytemuck::cast_slice(ids))?;
        if ids.len() >= BLOCK_TOKENS {
            file.sync_meanwhile()?;
        }
        runtime.progress.advance(ids.len())
    };
    let (mut ids, mut next) = (Vec::new(), Vec::new());
    fill(&mut ids)?;
    while !ids.is_empty() {
        rayon::join(|| fill(&mut next), || postings.add(&ids)).0?;
        std::mem::swap(&mut ids, &mut next);
    }
    let mut lists = Output::create(folder, POSTINGS_FILE)?;
    postings.write(|bytes| lists.write(bytes))?;
    Ok([file, lists])
}

/// The segments in blocks, each with its draft's number. The drafts are left empty.
fn stretches(drafts: &mut [Draft]) -> Vec<(usize, Segment)> {
    let mut stretches = Vec::new();
    for (number, Draft { document, segments }) in drafts.iter_mut().enumerate() {
        (document.tokens, document.words) = (0, 0);
        for segment in segments.drain(..) {
            match segment {
                Segment::Ids { part, ids } => stretches.extend(
                    blocks(ids).into_iter().map(|ids| (number, Segment::Ids { part, ids })),
                ),
                Segment::ParagraphEnd => stretches.push((number, segment)),
            }
        }
    }
    stretches
}

/// Puts the manifest's sources in the order of their documents, and gives them their lengths.
fn write_documents(drafts: Vec<Draft>, manifest: &mut Manifest, folder: &Path) -> Result<Output> {
    let (sources, mut last) = (std::mem::take(&mut manifest.sources), None);
    let mut file = Output::create(folder, DOCUMENTS_FILE)?;
    for Draft { mut document, .. } in drafts {
        if last.replace(document.source) != Some(document.source) {
            manifest
                .sources
                .push(super::SourceEntry { tokens: 0, ..sources[document.source].clone() });
        }
        document.source = manifest.sources.len() - 1;
        manifest.sources[document.source].tokens += document.tokens as u64;
        file.write(&serde_json::to_vec(&document).expect("a document is plain data"))?;
        file.write(b"\n")?;
    }
    Ok(file)
}

/// The ids of the boundaries, then the others by falling count and by text.
fn by_frequency(types: &Strings, counts: &[u64], runtime: &Runtime) -> Vec<u32> {
    let first = PARAGRAPH_END + 1;
    let key = |number: u32| (Reverse(counts[(first + number) as usize]), types.get(first + number));
    let others = ordering::sorted(types.len() - first as usize, key, runtime);
    (0..first).chain(others.into_iter().map(|number| first + number)).collect()
}

/// Keeps one part open at a time, since there may be more than a process can open.
struct PartReader<'a> {
    parts: &'a [(PathBuf, Vec<u32>)],
    open: Option<(usize, File)>,
}

impl PartReader<'_> {
    /// Appends the common ids of a stretch of a part.
    fn append(&mut self, part: usize, range: Range<usize>, ids: &mut Vec<u32>) -> Result<()> {
        let ((path, new_ids), start) = (&self.parts[part], ids.len());
        let (_, file) = match self.open.take_if(|(open, _)| *open == part) {
            Some(open) => self.open.insert(open),
            None => self.open.insert((part, File::open(path).map_err(Error::io(path))?)),
        };
        ids.resize(start + range.len(), 0);
        file.seek(SeekFrom::Start(range.start as u64 * 4)).map_err(Error::io(path))?;
        file.read_exact(bytemuck::cast_slice_mut(&mut ids[start..])).map_err(Error::io(path))?;
        ids[start..].iter_mut().for_each(|id| *id = new_ids[*id as usize]);
        Ok(())
    }
}
