//! From corpus files to an index. Each thread writes ids of its own, which are then unified.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::assemble::{Part, Segment, assemble, vocabulary};
use super::{Manifest, PARAGRAPH_END, SENTENCE_END, SourceEntry, Type};
use crate::annotate::{Annotator, Era, particles, stated};
use crate::interner::{Counter, Strings};
use crate::read::{self, Piece, Source};
use crate::token::{Link, Sink, Token, composed};
use crate::{Error, Pos, Result, Runtime, Tag};

/// Parts a separated particle from its verb's lemma until that lemma has been cleaned.
const PARTICLE_MARK: char = '\0';

/// Indexes `sources`, in this order, into the empty folder `folder`.
pub fn build(
    sources: &[Source],
    annotator: &Annotator,
    settings: serde_json::Value,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let encoder = |number| Encoder::new(number, folder.join(format!("thread-{number}")), annotator);
    let mut encoders = (0..runtime.threads()).map(encoder).collect::<Result<Vec<_>>>()?;
    let skipped = read::in_parallel(sources, &mut encoders, runtime, Encoder::encode)?;

    let mut pieces: Vec<_> =
        encoders.iter_mut().flat_map(|encoder| encoder.pieces.drain(..)).collect();
    pieces.sort_by_key(|piece| piece.place);
    let (mut entries, mut segments) = (Vec::new(), Vec::new());
    let mut pieces = pieces.into_iter().peekable();
    for (number, source) in sources.iter().enumerate() {
        let (mut tokens, mut checksum) = (1, crc32fast::Hasher::new());
        while let Some(piece) = pieces.next_if(|piece| piece.place.0 == number) {
            tokens += piece.ids.len() as u64;
            checksum.combine(&piece.checksum);
            segments.push(Segment::Ids { part: piece.thread, ids: piece.ids });
        }
        segments.push(Segment::ParagraphEnd);
        let (file, checksum) = match source.file.made_from.as_deref() {
            Some(original) => (original, original.checksum(runtime)?),
            None => (&source.file, checksum.finalize()),
        };
        let (name, bytes) = (file.name.clone(), file.size()? as u64);
        entries.push(SourceEntry { name, places: file.places.clone(), bytes, tokens, checksum });
    }
    let parts = encoders.into_iter().map(|encoder| encoder.into_part(runtime));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let scratch: Vec<_> = parts.iter().map(|part| part.tokens.clone()).collect();
    assemble(
        parts.into_iter().map(Ok),
        &segments,
        Manifest::new(settings, entries, skipped),
        folder,
        runtime,
    )?;
    scratch.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))
}

struct EncodedPiece {
    place: (usize, usize),
    thread: usize,
    ids: std::ops::Range<usize>,
    checksum: crc32fast::Hasher,
}

struct Encoder<'a> {
    annotator: &'a Annotator,
    thread: usize,
    path: PathBuf,
    file: File,
    written: usize,
    pieces: Vec<EncodedPiece>,
    types: Counter,
    ids: Vec<u32>,
    key: String,
    era: Era,
}

impl<'a> Encoder<'a> {
    fn new(thread: usize, path: PathBuf, annotator: &'a Annotator) -> Result<Self> {
        let file = File::create(&path).map_err(Error::io(&path))?;
        let (pieces, ids, key, era) = Default::default();
        Ok(Self {
            annotator,
            thread,
            path,
            file,
            written: 0,
            pieces,
            types: vocabulary(),
            ids,
            key,
            era,
        })
    }

    fn encode(&mut self, piece: &Piece) -> Result<()> {
        piece.sentences(self.annotator, self)?;
        self.file.write_all(bytemuck::cast_slice(&self.ids)).map_err(Error::io(&self.path))?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(piece.text.as_bytes());
        let ids = self.written..self.written + self.ids.len();
        self.written = ids.end;
        self.pieces.push(EncodedPiece { place: piece.place, thread: self.thread, ids, checksum });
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
            if !stated::has_particle(token.form, &lemma, particle) {
                lemma.insert_str(0, &self.annotator.normalise_in(particle, era));
            }
            let lemma = lemma.replace(['\t', '\n'], " ");
            let mut line = String::new();
            Type { form: &composed(token.form), lemma: &lemma, ..token }.write(&mut line);
            line
        };
        let mut types = Strings::default();
        for first in (0..raw.len() as u32).step_by(1 << 16) {
            let batch = (first..(raw.len() as u32).min(first + (1 << 16))).into_par_iter();
            let lines: Vec<_> = runtime.install(|| batch.map(settle).collect());
            lines.iter().for_each(|line| _ = types.push(line));
            runtime.progress.check()?;
        }
        Ok(Part { types, counts: self.types.counts, tokens: self.path })
    }
}

impl Sink for Encoder<'_> {
    fn begin(&mut self, era: Era) {
        self.era = era;
    }

    fn sentence(&mut self, tokens: &[Token]) {
        let separated = particles::separated(tokens, self.annotator);
        for (at, token) in tokens.iter().enumerate() {
            let Token { form, mut lemma, mut tag, link } = *token;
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
            self.ids.push(self.types.add(&self.key, 1));
        }
        self.ids.push(SENTENCE_END);
    }

    fn end_paragraph(&mut self) {
        if self.ids.last() != Some(&PARAGRAPH_END) {
            self.ids.push(PARAGRAPH_END);
        }
    }
}
