//! Corpora as they are published, turned into lines as they are read.
//!
//! A converter is serial and quick. Its lines are then cut into chunks and tagged in parallel, like
//! those of any other file. A new format is one file here, and one variant of [`Conversion`].

mod delimited;
mod gutenberg;
mod json_lines;
mod tei;
mod tei_header;

use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;

use super::source::MAX_UNIT_BYTES;

/// What a file is, if it is not read line by line as it stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conversion {
    /// TEI P5, which becomes [`Format::Documents`](super::Format::Documents).
    Tei,
    /// TEI P5 with `<w>` elements, which becomes CoNLL-U Plus with `FORM LEMMA XPOS`.
    #[serde(rename = "tei-tokens")]
    TeiTokens,
    /// A JSON object a line, which becomes [`Format::Documents`](super::Format::Documents).
    Json {
        /// The key of the text.
        text: String,
    },
    /// CSV or TSV with a header, which becomes [`Format::Documents`](super::Format::Documents).
    Delimited {
        /// The header of the text's column.
        text: String,
        /// An ASCII character.
        delimiter: char,
    },
    /// A Project Gutenberg text, which loses its header and its licence.
    Gutenberg,
}

/// What is wrong with a line of the original file.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Malformed {
    pub line: u64,
    pub cause: String,
}

fn malformed(line: u64, cause: impl Into<String>) -> io::Error {
    io::Error::other(Malformed { line, cause: cause.into() })
}

trait Converter: Send {
    /// Appends some lines; false once the input has ended.
    fn convert(&mut self, input: &mut Input, lines: &mut String) -> io::Result<bool>;
}

impl Conversion {
    pub(super) fn apply(&self, text: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        let converter: Box<dyn Converter> = match self {
            Self::Tei => Box::new(tei::Tei::new(false)),
            Self::TeiTokens => Box::new(tei::Tei::new(true)),
            Self::Json { text } => Box::new(json_lines::JsonLines::new(text)),
            Self::Delimited { text, delimiter } => {
                Box::new(delimited::Delimited::new(text, *delimiter))
            }
            Self::Gutenberg => Box::new(gutenberg::Gutenberg::default()),
        };
        let input =
            Input { text: BufReader::with_capacity(1 << 16, Box::new(text)), line: 1, taken: 0 };
        Box::new(Converted { converter, input, lines: String::new(), given: 0, has_more: true })
    }
}

/// The original text. It counts its lines, and limits what one step of a converter may take.
struct Input {
    text: BufReader<Box<dyn Read + Send>>,
    line: u64,
    taken: usize,
}

impl Input {
    /// The next line and its number, or `None` at the end.
    fn next_line(&mut self) -> io::Result<Option<(String, u64)>> {
        let (mut bytes, number) = (Vec::new(), self.line);
        while !bytes.ends_with(b"\n") {
            let ahead = self.fill_buf()?;
            // A carriage return ends a line too, with or without a line feed.
            let length = match bytes.ends_with(b"\r") {
                true => usize::from(ahead.starts_with(b"\n")),
                false => memchr::memchr2(b'\n', b'\r', ahead).map_or(ahead.len(), |end| end + 1),
            };
            if length == 0 {
                break;
            }
            bytes.extend(&ahead[..length]);
            self.consume(length);
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        Ok(Some((String::from_utf8(bytes).map_err(|_| not_utf8(number))?, number)))
    }
}

fn not_utf8(line: u64) -> io::Error {
    malformed(line, super::source::NOT_UTF8)
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken > MAX_UNIT_BYTES {
            return Err(malformed(self.line, "a record or element exceeds the limit of 64 MiB"));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.line += super::source::count_lines(&self.text.buffer()[..bytes]);
        self.taken += bytes;
        self.text.consume(bytes);
    }
}

struct Converted {
    converter: Box<dyn Converter>,
    input: Input,
    lines: String,
    given: usize,
    has_more: bool,
}

impl Read for Converted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.lines.len() && self.has_more {
            self.lines.clear();
            (self.given, self.input.taken) = (0, 0);
            self.has_more = self.converter.convert(&mut self.input, &mut self.lines)?;
        }
        let read = (&self.lines.as_bytes()[self.given..]).read(buffer)?;
        self.given += read;
        Ok(read)
    }
}
