//! From corpus files to an index. Each thread writes ids of its own, which are then unified.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::assemble::{Draft, Part, Segment, Texts, assemble, vocabulary};
use super::shard::{Shard, part_files};
use super::{Document, Manifest, PARAGRAPH_END, SENTENCE_END, SourceEntry, Type};
use crate::annotate::{Annotator, Era, particles, stated};
use crate::interner::{Counter, Strings};
use crate::read::{self, Piece, Source};
use crate::token::{Link, Sink, Token, composed};
use crate::{Error, Fields, Pos, Result, Runtime, Tag};

/// Parts a separated particle from its verb's lemma until that lemma has been cleaned.
const PARTICLE_MARK: char = '\0';

/// Indexes `sources`, in this order, into the empty folder `folder`.
///
/// `settings` is recorded, with the annotator's language as `lang` unless it has one.
pub fn build(
    sources: &[Source],
    annotator: &Annotator,
    settings: serde_json::Value,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let Shard { manifest, parts, drafts } = encoded(sources, annotator, settings, folder, runtime)?;
    let scratch = Vec::from_iter(parts.iter().map(|part| part.tokens.clone()));
    let mut texts = Texts::default();
    parts.into_iter().try_for_each(|part| texts.add(part, runtime))?;
    // A new manifest, without the checksums of the threads' files.
    let manifest = Manifest::new(manifest.settings, manifest.sources, manifest.skipped_lines);
    assemble(texts, drafts, manifest, folder, runtime)?;
    scratch.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))
}

/// As [`build`], but the folder gets a shard, of which only [`merge`](super::merge) makes an index.
pub fn build_shard(
    sources: &[Source],
    annotator: &Annotator,
    settings: serde_json::Value,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    encoded(sources, annotator, settings, folder, runtime)?.save(folder)
}

fn encoded(
    sources: &[Source],
    annotator: &Annotator,
    mut settings: serde_json::Value,
    folder: &Path,
    runtime: &Runtime,
) -> Result<Shard> {
    if settings.is_null() || settings.is_object() && settings.get("lang").is_none() {
        settings["lang"] = annotator.language().code.clone().into();
    }
    let encoder = |number| Encoder::new(number, folder, annotator);
    let mut encoders = (0..runtime.threads()).map(encoder).collect::<Result<Vec<_>>>()?;
    let skipped = read::in_parallel(sources, &mut encoders, runtime, Encoder::encode)?;

    let mut pieces: Vec<_> =
        encoders.iter_mut().flat_map(|encoder| encoder.pieces.drain(..)).collect();
    pieces.sort_by_key(|piece| piece.place);
    let (mut entries, mut drafts) = (Vec::new(), Vec::new());
    let mut pieces = pieces.into_iter().peekable();
    for (number, source) in sources.iter().enumerate() {
        let own: Vec<_> =
            std::iter::from_fn(|| pieces.next_if(|piece| piece.place.0 == number)).collect();
        let mut checksum = crc32fast::Hasher::new();
        own.iter().for_each(|piece| checksum.combine(&piece.checksum));
        let (file, checksum) = match source.file.made_from.as_deref() {
            Some(original) => (original, original.checksum(runtime)?),
            None => (&source.file, checksum.finalize()),
        };
        let (name, places, bytes) = (file.name.clone(), file.places.clone(), file.size()? as u64);
        let own = documents(number, &source.file.fields, own);
        let tokens =
            own.iter().flat_map(|draft| &draft.segments).map(Segment::len).sum::<usize>() as u64;
        entries.push(SourceEntry { name, places, bytes, tokens, checksum, is_partial: false });
        drafts.extend(own);
    }
    let mut manifest = Manifest::new(settings, entries, skipped);
    for encoder in &encoders {
        manifest.record(&part_files(encoder.thread)[0], encoder.checksum.clone().finalize());
    }
    let parts = runtime.install(|| {
        encoders.into_par_iter().map(|encoder| encoder.into_part(runtime)).collect::<Result<_>>()
    })?;
    Ok(Shard { manifest, parts, drafts })
}

/// Cuts the pieces of one source where its documents open.
fn documents(source: usize, of_file: &Fields, pieces: Vec<EncodedPiece>) -> Vec<Draft> {
    let draft = |fields| Draft {
        document: Document { source, fields, ..Document::default() },
        segments: Vec::new(),
    };
    let (mut drafts, mut current, mut is_marked) = (Vec::new(), draft(Fields::new()), false);
    for EncodedPiece { thread: part, mut ids, openings, .. } in pieces {
        for opening in openings {
            current.segments.push(Segment::Ids { part, ids: ids.start..opening.at });
            ids.start = opening.at;
            // Before a file's first mark there is mostly nothing, and then no document.
            let is_blank = !is_marked
                && current
                    .segments
                    .iter()
                    .all(|s| matches!(s, Segment::Ids { ids, .. } if ids.len() < 2));
            if is_blank || (opening.may_continue && opening.fields == current.document.fields) {
                current.document.fields = opening.fields;
            } else {
                drafts.push(std::mem::replace(&mut current, draft(opening.fields)));
            }
            is_marked = true;
        }
        current.segments.push(Segment::Ids { part, ids });
    }
    current.segments.push(Segment::ParagraphEnd);
    drafts.push(current);
    let is_several = drafts.len() > 1;
    for (number, Draft { document, .. }) in (1..).zip(&mut drafts) {
        document.number = if is_several { number } else { 0 };
        document.fields.extend(of_file.iter().cloned());
    }
    drafts
}

/// Where a document opens, among its thread's ids.
struct Opening {
    at: usize,
    fields: Fields,
    may_continue: bool,
}

struct EncodedPiece {
    place: (usize, usize),
    thread: usize,
    ids: std::ops::Range<usize>,
    openings: Vec<Opening>,
    checksum: crc32fast::Hasher,
}

struct Encoder<'a> {
    annotator: &'a Annotator,
    thread: usize,
    path: PathBuf,
    file: File,
    written: usize,
    /// Of what is written.
    checksum: crc32fast::Hasher,
    pieces: Vec<EncodedPiece>,
    types: Counter,
    /// The type of each of the tagger's readings that has been met, which spares hashing it.
    of_reading: Vec<u32>,
    generation: usize,
    ids: Vec<u32>,
    key: String,
    era: Era,
    openings: Vec<Opening>,
}

impl<'a> Encoder<'a> {
    fn new(thread: usize, folder: &Path, annotator: &'a Annotator) -> Result<Self> {
        let path = folder.join(&part_files(thread)[0]);
        let file = File::create(&path).map_err(Error::io(&path))?;
        let (pieces, ids, key, era, openings) = Default::default();
        Ok(Self {
            annotator,
            thread,
            path,
            file,
            written: 0,
            checksum: crc32fast::Hasher::new(),
            pieces,
            types: vocabulary(),
            of_reading: Vec::new(),
            generation: 0,
            ids,
            key,
            era,
            openings,
        })
    }

    fn encode(&mut self, piece: &Piece) -> Result<()> {
        piece.sentences(self.annotator, self)?;
        // In a loop of their own, the counts' cache misses overlap.
        let tokens = self.ids.iter().map(|&id| (id as usize, u64::from(id > PARAGRAPH_END)));
        tokens.for_each(|(id, count)| self.types.counts[id] += count);
        self.file.write_all(bytemuck::cast_slice(&self.ids)).map_err(Error::io(&self.path))?;
        self.checksum.update(bytemuck::cast_slice(&self.ids));
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(piece.text.as_bytes());
        let ids = self.written..self.written + self.ids.len();
        self.written = ids.end;
        self.pieces.push(EncodedPiece {
            place: piece.place,
            thread: self.thread,
            ids,
            openings: std::mem::take(&mut self.openings),
            checksum,
        });
        self.ids.clear();
        Ok(())
    }

    /// Cleans each distinct token's lemma.
    fn into_part(self, runtime: &Runtime) -> Result<Part> {
        let raw = &self.types.keys.strings;
        let settle = |id: u32| {
            let (key, era) = Era::unmarked(raw.get(id));
            let token = Type::parse(key).expect("written by `sentence`");
            let (particle, lemma) =
                token.lemma.split_once(PARTICLE_MARK).unwrap_or(("", token.lemma));
            let mut lemma = self.annotator.settle_lemma(token.form, lemma, token.tag, era);
            let is_users = self.annotator.correction(token.form, token.tag).is_some();
            if !is_users && !stated::has_particle(token.form, &lemma, particle) {
                lemma.insert_str(0, &self.annotator.normalise_in(particle, era));
            }
            let lemma = lemma.replace(['\t', '\n'], " ");
            let mut line = String::with_capacity(key.len() + 8);
            Type { form: &composed(token.form), lemma: &lemma, ..token }.write(&mut line);
            line
        };
        let mut types = Strings::default();
        for first in (0..raw.len() as u32).step_by(1 << 16) {
            let batch = (first..(raw.len() as u32).min(first + (1 << 16))).into_par_iter();
            let lines: Vec<_> = batch.map(settle).collect();
            lines.iter().for_each(|line| _ = types.push(line));
            runtime.progress.check()?;
        }
        Ok(Part { types, counts: self.types.counts, tokens: self.path })
    }
}

impl Sink for Encoder<'_> {
    fn begin(&mut self, era: Era, generation: usize) {
        self.era = era;
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.of_reading.clear();
        }
    }

    fn sentence(&mut self, tokens: &[Token]) {
        for number in tokens.iter().filter_map(|token| token.reading) {
            prefetch_index::prefetch_index(&self.of_reading, number as usize);
        }
        let separated = particles::separated(tokens, self.annotator);
        for (at, token) in tokens.iter().enumerate() {
            let Token { form, mut lemma, mut tag, link, reading } = *token;
            let is_separated =
                separated.iter().any(|&(verb, particle)| at == verb || at == particle);
            let reading = reading.filter(|_| !is_separated).map(|number| number as usize);
            if let Some(&id) = reading
                .and_then(|number| self.of_reading.get(number))
                .filter(|&&id| id != SENTENCE_END)
            {
                self.ids.push(id);
                continue;
            }
            let rejoined;
            if let Some(&(_, particle)) = separated.iter().find(|&&(verb, _)| verb == at) {
                rejoined =
                    format!("{}{PARTICLE_MARK}{lemma}", tokens[particle].form.to_lowercase());
                (lemma, tag) = (&rejoined, Tag::Finite);
            } else if separated.iter().any(|&(_, particle)| particle == at) {
                tag = Tag::Particle;
            }
            let head_offset = match link {
                Link::Modifies(head)
                    if tag.pos() == Pos::Adjective && (head as usize) < tokens.len() =>
                {
                    i16::try_from(i64::from(head) - at as i64).unwrap_or(0)
                }
                _ => 0,
            };
            self.key.clear();
            Type { form, lemma, tag, head_offset }.write(&mut self.key);
            self.key.push_str(self.era.mark());
            let id = self.types.add(&self.key, 0);
            if let Some(number) = reading {
                self.of_reading.resize(self.of_reading.len().max(number + 1), SENTENCE_END);
                self.of_reading[number] = id;
            }
            self.ids.push(id);
        }
        self.ids.push(SENTENCE_END);
    }

    fn document(&mut self, fields: Fields, may_continue: bool) {
        self.end_paragraph();
        self.openings.push(Opening { at: self.written + self.ids.len(), fields, may_continue });
    }

    fn field(&mut self, name: &str, value: serde_json::Value) {
        if let Some(last) = self.openings.last_mut() {
            last.fields.push((name.into(), value));
        }
    }

    fn end_paragraph(&mut self) {
        if self.ids.last() != Some(&PARAGRAPH_END) {
            self.ids.push(PARAGRAPH_END);
        }
    }
}
