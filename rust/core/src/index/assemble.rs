//! Joining texts that have vocabularies of their own into one index.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::documents::DOCUMENTS_FILE;
use super::files::{COUNTS_FILE, PAGES_FILE, TOKENS_FILE, TYPES_FILE};
use super::pages::PageSums;
use super::postings::{POSTINGS_FILE, PostingsWriter};
use super::{BLOCK_TOKENS, Document, Manifest, PARAGRAPH_END, Type, blocks};
use crate::interner::{Counter, Strings};
use crate::{Error, Pos, Result, Runtime};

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

/// A document whose text is still in the parts.
pub(super) struct Draft {
    pub document: Document,
    pub segments: Vec<Segment>,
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
    /// A type that does not occur is left out.
    pub fn add(&mut self, part: Part, runtime: &Runtime) -> Result<()> {
        let unify = |(id, (line, count)): (u32, (&str, u64))| {
            let occurs = count > 0 || id <= PARAGRAPH_END;
            runtime.progress.check().map(|()| if occurs { self.types.add(line, count) } else { 0 })
        };
        let ids =
            (0..).zip(part.types.iter().zip(part.counts)).map(unify).collect::<Result<_>>()?;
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
        file.write(bytemuck::cast_slice(ids)).and(runtime.progress.check())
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

/// A file of the index, which keeps its own checksum, or one for each of its pages.
struct Output {
    name: &'static str,
    path: PathBuf,
    file: BufWriter<File>,
    checksum: crc32fast::Hasher,
    pages: Option<PageSums>,
}

impl Output {
    fn create(folder: &Path, name: &'static str) -> Result<Self> {
        let path = folder.join(name);
        let file =
            BufWriter::with_capacity(1 << 16, File::create_new(&path).map_err(Error::io(&path))?);
        let pages = [TOKENS_FILE, POSTINGS_FILE].contains(&name).then(PageSums::default);
        Ok(Self { name, path, file, checksum: crc32fast::Hasher::new(), pages })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.pages {
            Some(pages) => pages.update(bytes),
            None => self.checksum.update(bytes),
        }
        self.file.write_all(bytes).map_err(Error::io(&self.path))
    }

    fn finish_in_pages(mut self) -> Result<Vec<u32>> {
        self.file.flush().map_err(Error::io(&self.path))?;
        Ok(self.pages.map(PageSums::finish).unwrap_or_default())
    }

    fn finish(mut self, manifest: &mut Manifest) -> Result<()> {
        manifest.record(self.name, self.checksum.finalize());
        self.file.flush().map_err(Error::io(&self.path))
    }
}
