//! Streaming, parallel readers for corpora and tables.
//!
//! A file is cut into chunks of whole sentences or paragraphs. Threads take turns reading a chunk
//! and then parse it alone, so one huge file is parsed in parallel, and several files are also
//! decompressed in parallel.

mod compression;
mod conll;
mod convert;
mod documents;
mod fields;
mod marked;
mod member;
pub(crate) mod ngrams;
mod passage;
mod sinks;
mod source;
pub mod table;
mod text;
mod vertical;
mod wiki;
mod wikitext;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::Deserialize;

use crate::annotate::{Annotator, Era, Lexicon};
use crate::tagsets::has_notes;
use crate::token::Sink;
use crate::{Error, Fields, Profile, Result, Runtime};
pub use conll::ConllColumns;
pub use convert::Conversion;
pub use member::Member;
pub use ngrams::{Layer, Ngrams};
pub use source::TextFile;
use source::{Chunk, Chunks, after_last_line};
pub use vertical::Columns;

/// The longest token, in bytes. Anything longer is not text in the stated format.
const MAX_TOKEN_BYTES: usize = 1 << 16;

/// The layout of a corpus file.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Plain text with one paragraph a line.
    Text,
    /// Plain text broken into lines, with blank lines between paragraphs.
    Wrapped,
    /// The same with a blank line after every line, and more between paragraphs.
    DoubleSpaced,
    /// Plain text with a number before each line, as in the Leipzig corpora.
    Numbered,
    /// Plain text among tags, as in Europarl.
    Marked,
    /// What a [`Conversion`] writes: one paragraph a line, and before each document a line of
    /// U+001E and its fields as JSON pairs.
    Documents,
    /// CoNLL-U or CoNLL-X.
    Conllu,
    /// CoNLL-U Plus, CoNLL-2009, or CoNLL-U of which only some columns are to be read.
    Conll(ConllColumns),
    /// One token a line, as TreeTagger and the Corpus Workbench write it.
    Vertical(Columns),
    /// A MediaWiki XML dump.
    Wiki,
    /// Google Books n-grams, which give pair counts only.
    Ngrams(Ngrams),
}

impl Format {
    fn has_tokens(&self) -> bool {
        matches!(self, Self::Conllu | Self::Conll(_) | Self::Vertical(_))
    }

    fn has_tags(&self) -> bool {
        match self {
            Self::Conll(columns) => columns.tag.is_some(),
            Self::Vertical(columns) => columns.tag.is_some(),
            _ => self.has_tokens(),
        }
    }

    fn cut(&self, lines: &[u8]) -> Option<usize> {
        match self {
            Self::Text | Self::Numbered | Self::Documents | Self::Ngrams(_) => Some(lines.len()),
            Self::Marked => marked::cut(lines),
            Self::Wrapped => text::cut_wrapped(lines),
            Self::DoubleSpaced => text::cut_double_spaced(lines),
            Self::Conllu | Self::Conll(_) => {
                after_last_line(lines, |line| line.trim_ascii().is_empty())
            }
            Self::Vertical(columns) => columns.cut(lines),
            Self::Wiki => after_last_line(lines, |line| line.trim_ascii().ends_with(b"</page>")),
        }
    }
}

/// A corpus file and how to read it.
#[derive(Clone, Debug, Deserialize)]
pub struct Source {
    /// The file.
    pub file: TextFile,
    /// Its layout.
    pub format: Format,
    /// Count malformed lines and go on, rather than stop at the first.
    pub skip_bad_lines: bool,
}

impl Source {
    /// Yields the paragraphs of untagged text, a batch at a time, for an outside tagger.
    ///
    /// Documents are marked among them as in [`Format::Documents`]. With each batch comes the
    /// number of bad lines that were skipped.
    pub fn paragraphs(self) -> Result<impl Iterator<Item = Result<(Vec<String>, u64)>> + Send> {
        let mut chunks = self.file.open()?;
        let (mut plain, runtime) = (sinks::Plain::default(), Runtime::new(1)?);
        let mut next = move || {
            let Some(chunk) = chunks.next(|lines| self.format.cut(lines))? else { return Ok(None) };
            let skipped = AtomicU64::new(0);
            Piece::new(&self, &chunk, 0, &skipped, &runtime)?.plain_text(&mut plain)?;
            Ok(Some((plain.take_batch(), skipped.into_inner())))
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }
}

/// Where a reader of untagged text puts what it reads.
trait Prose {
    /// `line` is counted from the start of the piece.
    fn paragraph(&mut self, text: &str, line: usize) -> Result<()>;
    /// As [`Sink::document`].
    fn opening(&mut self, fields: Fields, may_continue: bool);
}

/// A chunk in the hands of the thread that parses it.
pub(crate) struct Piece<'a> {
    pub source: &'a Source,
    pub text: &'a str,
    /// Its source's number, and its own within that source.
    pub place: (usize, usize),
    first_line: u64,
    skipped: &'a AtomicU64,
    runtime: &'a Runtime,
}

impl<'a> Piece<'a> {
    fn new(
        source: &'a Source,
        chunk: &'a Chunk,
        source_number: usize,
        skipped: &'a AtomicU64,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let (text, place) = (source.file.text(chunk)?, (source_number, chunk.number));
        Ok(Self { source, text, place, first_line: chunk.first_line, skipped, runtime })
    }

    /// Reads running text into `sink`.
    pub fn sentences(&self, annotator: &Annotator, sink: &mut impl Sink) -> Result<()> {
        match annotator.has_corrections() {
            true => self.annotated(annotator, &mut sinks::corrected(annotator, sink)),
            false => self.annotated(annotator, sink),
        }
    }

    fn annotated(&self, annotator: &Annotator, sink: &mut impl Sink) -> Result<()> {
        let format = &self.source.format;
        if let Format::Ngrams(_) = format {
            return Err(self.error(0, "n-grams are not running text; count their pairs"));
        }
        let era = annotator.era(self.text);
        if format.has_tags() {
            sink.begin(if has_notes(self.text) { Era::Settled } else { era }, 0);
            return self.tokens(annotator, sink);
        }
        let tagging = annotator.tagging(era)?;
        // The tagger respells, and leaves nothing for the sink to do.
        sink.begin(Era::Unknown, tagging.generation());
        if format.has_tokens() {
            return self.tokens(annotator, &mut sinks::tagged(tagging, sink));
        }
        let mut passage = passage::Passage::new(annotator);
        self.prose(&mut passage)?;
        passage.tag(self, &tagging, sink)
    }

    fn tokens(&self, annotator: &Annotator, sink: &mut impl Sink) -> Result<()> {
        match &self.source.format {
            Format::Conll(columns) => columns.read::<false>(self, annotator, sink),
            Format::Vertical(columns) => {
                columns.read(self, annotator, &mut sinks::with_entities(self.text, sink))
            }
            _ => ConllColumns::CONLLU.read::<true>(self, annotator, sink),
        }
    }

    fn plain_text(&self, plain: &mut sinks::Plain) -> Result<()> {
        match self.source.format.has_tokens() {
            true => self.tokens(&Annotator::new(Profile::of(""), Lexicon::default()), plain),
            false => self.prose(plain),
        }
    }

    fn prose(&self, prose: &mut impl Prose) -> Result<()> {
        let visit = |text: &str, line| prose.paragraph(text, line);
        match self.source.format {
            Format::Wiki => wiki::read(self, prose),
            Format::Marked => marked::read(self.text, prose),
            Format::Documents => documents::read(self, prose),
            Format::Numbered => text::numbered_paragraphs(self, visit),
            Format::Wrapped => text::wrapped_paragraphs(self.text, 1, visit),
            Format::DoubleSpaced => text::wrapped_paragraphs(self.text, 2, visit),
            _ => text::line_paragraphs(self.text, visit),
        }
    }

    fn error(&self, line: usize, cause: impl Into<String>) -> Error {
        self.source.file.error(self.first_line + line as u64, cause)
    }

    /// Fails, unless such lines are to be skipped.
    #[cold]
    fn bad_line(&self, line: usize, cause: &str) -> Result<()> {
        self.bad_line_at(self.first_line + line as u64, cause)
    }

    fn bad_line_at(&self, line_of_file: u64, cause: &str) -> Result<()> {
        if !self.source.skip_bad_lines {
            return Err(self
                .source
                .file
                .error(line_of_file, format!("{cause}; mend it, or give --skip-bad-lines")));
        }
        self.skipped.fetch_add(1, Relaxed);
        Ok(())
    }

    /// Whether `form` is within the limit. If not, its line counts as bad.
    #[inline]
    fn admits(&self, form: &str, line: usize) -> Result<bool> {
        if form.len() > MAX_TOKEN_BYTES {
            self.bad_line(line, "a token exceeds the limit of 64 KiB")?;
        }
        Ok(form.len() <= MAX_TOKEN_BYTES)
    }
}

/// Hands every piece of every source to one of the `workers`. Returns the lines skipped.
pub(crate) fn in_parallel<W: Send>(
    sources: &[Source],
    workers: &mut [W],
    runtime: &Runtime,
    parse: impl Fn(&mut W, &Piece) -> Result<()> + Sync,
) -> Result<u64> {
    let sizes = sources.iter().map(|source| source.file.size());
    runtime.progress.start(sizes.sum::<Result<_>>()?);
    let open: Vec<_> = sources.iter().map(|_| Mutex::new(State::Unopened)).collect();
    let (next, failed, skipped) = (AtomicUsize::new(0), AtomicBool::new(false), AtomicU64::new(0));

    let drain = |worker: &mut W, number: usize| {
        while !failed.load(Relaxed) {
            let source = &sources[number];
            let mut state = open[number].lock().expect("no reader panics");
            let Some(chunk) = state.next_chunk(source, runtime)? else { break };
            drop(state);
            parse(worker, &Piece::new(source, &chunk, number, &skipped, runtime)?)?;
        }
        Ok(())
    };
    let work = |worker: &mut W| {
        // A thread starts files of its own while there are any, then helps with the others.
        let own = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let mut numbers = own.take_while(|&number| number < sources.len()).chain(0..sources.len());
        let failure = numbers.find_map(|number| Some((number, drain(worker, number).err()?)));
        failure.inspect(|_| failed.store(true, Relaxed))
    };
    let failures: Vec<_> = runtime.install(|| workers.par_iter_mut().filter_map(work).collect());
    let earliest = failures.into_iter().min_by_key(|(number, error)| match error {
        Error::Input { line, .. } => (*number, *line),
        _ => (*number, 0),
    });
    earliest.map_or(Ok(skipped.into_inner()), |(_, error)| Err(error))
}

enum State {
    Unopened,
    Open(Box<Chunks>),
    Closed,
}

impl State {
    fn next_chunk(&mut self, source: &Source, runtime: &Runtime) -> Result<Option<Chunk>> {
        let mut chunks = match std::mem::replace(self, Self::Closed) {
            Self::Unopened => Box::new(source.file.open()?),
            Self::Open(chunks) => chunks,
            Self::Closed => return Ok(None),
        };
        let chunk = chunks.next(|lines| source.format.cut(lines))?;
        runtime.progress.advance(chunks.take_consumed())?;
        if chunk.is_some() {
            *self = Self::Open(chunks);
        }
        Ok(chunk)
    }
}
