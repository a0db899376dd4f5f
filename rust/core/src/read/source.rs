//! From a file's bytes to pieces of valid text that can be parsed independently.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::Member;
use super::compression::decompress;
use super::convert::{Conversion, Malformed};
use crate::{Error, Fields, Result, Runtime};

/// Small enough to stay in the second-level cache while it is parsed.
const CHUNK_BYTES: usize = 1 << 18;
/// The longest line, or sentence or wiki page, that is read.
pub(super) const MAX_UNIT_BYTES: usize = 1 << 26;
pub(super) const NOT_UTF8: &str = "this is not UTF-8; save it as UTF-8, or if all input files have \
    one encoding, name it, as in --encoding windows-1252";

/// A text file, compressed (gzip, bzip2, xz, zstd) or not.
#[derive(Clone, Debug, Deserialize)]
pub struct TextFile {
    /// Where it is.
    pub path: PathBuf,
    /// Where in that file, if it is an archive.
    pub member: Option<Member>,
    /// What to call it in messages and examples.
    pub name: String,
    /// The paths by which an index is to know the file again.
    #[serde(default)]
    pub places: Vec<String>,
    /// A WHATWG label, or `None` for UTF-8. A byte-order mark overrules it.
    pub encoding: Option<String>,
    /// What turns its text into lines, if it does not consist of them.
    pub conversion: Option<Conversion>,
    /// What holds for all its documents.
    #[serde(default)]
    pub fields: Fields,
    /// The file that an outside tagger made this one from, which an index then records.
    pub made_from: Option<Box<Self>>,
}

/// Whole lines, ending in `\n` whatever the file used.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    pub first_line: u64,
    /// Its place among the chunks of its file.
    pub number: usize,
}

impl TextFile {
    /// A UTF-8 file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            name: path.display().to_string(),
            path,
            member: None,
            places: Vec::new(),
            encoding: None,
            conversion: None,
            fields: Vec::new(),
            made_from: None,
        }
    }

    /// The first lines, from which the format can be told.
    pub fn head(&self) -> Result<String> {
        match self.open()?.next(|lines| Some(lines.len()))? {
            Some(chunk) => self.text(&chunk).map(str::to_owned),
            None => Ok(String::new()),
        }
    }

    /// Its first bytes once it is decompressed, or all if it has no more than `most`.
    pub fn bytes(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.decompressed(Arc::default())?.take(most).read_to_end(&mut bytes);
        read.map_err(|cause| self.damaged(1, &cause))?;
        Ok(bytes)
    }

    /// Writes its bytes, decompressed, to `path`; false if there are more than `most`.
    pub fn unpack(&self, path: &Path, most: u64, runtime: &Runtime) -> Result<bool> {
        let mut file = self.decompressed(Arc::default())?;
        let (mut copy, mut size) = (File::create(path).map_err(Error::io(path))?, 0);
        let mut buffer = vec![0; CHUNK_BYTES];
        while size <= most {
            match file.read(&mut buffer).map_err(|cause| self.damaged(1, &cause))? {
                0 => return Ok(true),
                read => {
                    copy.write_all(&buffer[..read]).map_err(Error::io(path))?;
                    size += read as u64;
                }
            }
            runtime.progress.check()?;
        }
        Ok(false)
    }

    /// `consumed` is told how much of [`TextFile::size`] has been read.
    fn decompressed(&self, consumed: Arc<AtomicUsize>) -> Result<Box<dyn Read + Send>> {
        let file = File::open(&self.path).map_err(Error::io(&self.path))?;
        match &self.member {
            None => decompress(Metered(file, consumed)).map_err(Error::io(&self.path)),
            Some(member) => member
                .open(file)
                .and_then(|bytes| decompress(Metered(bytes, consumed)))
                .map_err(|cause| self.damaged(1, &cause)),
        }
    }

    fn damaged(&self, line: u64, cause: &io::Error) -> Error {
        if let Some(Malformed { line, cause }) =
            cause.get_ref().and_then(|inner| inner.downcast_ref())
        {
            return self.error(*line, cause);
        }
        self.error(line, format!("the file is damaged or cut short ({cause}); get a whole copy"))
    }

    /// The CRC-32 of each file's text, as an index records it.
    pub fn checksums(files: &[Self], runtime: &Runtime) -> Result<Vec<u32>> {
        runtime.progress.start(files.len());
        let mut checksums = vec![0; files.len()];
        runtime.for_each(files.iter().zip(&mut checksums), |(file, checksum)| {
            *checksum = file.checksum(runtime)?;
            runtime.progress.advance(1)
        })?;
        Ok(checksums)
    }

    pub(crate) fn checksum(&self, runtime: &Runtime) -> Result<u32> {
        let (mut chunks, mut checksum) = (self.open()?, crc32fast::Hasher::new());
        while let Some(chunk) = chunks.next(|lines| Some(lines.len()))? {
            checksum.update(&chunk.bytes);
            runtime.progress.check()?;
        }
        Ok(checksum.finalize())
    }

    pub(crate) fn size(&self) -> Result<usize> {
        Ok(match &self.member {
            Some(member) => member.size,
            None => self.path.metadata().map_err(Error::io(&self.path))?.len(),
        } as usize)
    }

    pub(crate) fn error(&self, line: u64, cause: impl Into<String>) -> Error {
        Error::Input { file: self.name.clone(), line, cause: cause.into() }
    }

    /// Validation is left to the thread that parses, since reading a file is serial.
    pub(crate) fn text<'a>(&self, chunk: &'a Chunk) -> Result<&'a str> {
        let line = |at: usize| chunk.first_line + count_lines(&chunk.bytes[..at]);
        if let Some(at) = memchr::memchr(0, &chunk.bytes) {
            let zeros = |side: usize| {
                chunk.bytes.iter().skip(side).step_by(2).take(16).filter(|&&b| b == 0).count()
            };
            let cause = match (zeros(0), zeros(1)) {
                (0, 4..) => "this is UTF-16 with no byte-order mark; give --encoding utf-16-le",
                (4.., 0) => "this is UTF-16 with no byte-order mark; give --encoding utf-16-be",
                _ => "this is not text; leave it out, or save what it holds as plain text",
            };
            return Err(self.error(line(at), cause));
        }
        simdutf8::compat::from_utf8(&chunk.bytes)
            .map_err(|invalid| self.error(line(invalid.valid_up_to()), NOT_UTF8))
    }

    pub(crate) fn open(&self) -> Result<Chunks> {
        let named = |label: &String| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| Error::Invalid(format!("the encoding {label} is not supported")))
        };
        let encoding = self.encoding.as_ref().map(named).transpose()?;
        let consumed = Arc::new(AtomicUsize::new(0));
        let bytes = self.decompressed(consumed.clone())?;
        let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let text = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            // With this, a mark of UTF-8 would not win over the stated encoding.
            .utf8_passthru(encoding.is_none())
            .strip_bom(true)
            .build(bytes);
        Ok(Chunks {
            file: self.clone(),
            text: match &self.conversion {
                Some(conversion) => conversion.apply(text),
                None => Box::new(text),
            },
            consumed,
            rest: Vec::new(),
            line: 1,
            number: 0,
        })
    }
}

/// Counts the bytes read from disk, which is the only measure of progress known in advance.
struct Metered<R>(R, Arc<AtomicUsize>);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| _ = self.1.fetch_add(read, Relaxed))
    }
}

/// An open file.
pub(crate) struct Chunks {
    file: TextFile,
    text: Box<dyn Read + Send>,
    consumed: Arc<AtomicUsize>,
    rest: Vec<u8>,
    line: u64,
    number: usize,
}

impl Chunks {
    /// Bytes of the file read since the last call.
    pub fn take_consumed(&self) -> usize {
        self.consumed.swap(0, Relaxed)
    }

    /// Given whole lines, `cut` says how many of their bytes form whole units of the format.
    pub fn next(&mut self, cut: impl Fn(&[u8]) -> Option<usize>) -> Result<Option<Chunk>> {
        let mut bytes = std::mem::take(&mut self.rest);
        loop {
            if !self.read_more(&mut bytes)? {
                if bytes.last().is_some_and(|&last| last != b'\n') {
                    bytes.push(b'\n');
                }
                break;
            }
            if let Some(end) = memchr::memrchr(b'\n', &bytes).and_then(|last| cut(&bytes[..=last]))
            {
                self.rest = bytes.split_off(end);
                break;
            }
            if bytes.len() >= MAX_UNIT_BYTES {
                let cause = "a line, sentence or page exceeds the limit of 64 MiB; break it up";
                return Err(self.file.error(self.line, cause));
            }
        }
        let chunk = Chunk { first_line: self.line, number: self.number, bytes };
        self.line += count_lines(&chunk.bytes);
        self.number += 1;
        Ok(Some(chunk).filter(|chunk| !chunk.bytes.is_empty()))
    }

    /// Appends text; false at the end of the file.
    fn read_more(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        let start = bytes.len();
        let wanted = CHUNK_BYTES.max(start);
        bytes.reserve(wanted + 3);
        let is_full = self.read(wanted, bytes)?;
        // A line's end has up to three bytes, which must come in together.
        for _ in 0..2 {
            if bytes.ends_with(b"\r") {
                self.read(1, bytes)?;
            }
        }
        if memchr::memchr(b'\r', &bytes[start..]).is_some() {
            unify_line_ends(bytes, start);
        }
        Ok(is_full)
    }

    /// Appends `wanted` bytes; false if there were fewer.
    fn read(&mut self, wanted: usize, bytes: &mut Vec<u8>) -> Result<bool> {
        let read = (&mut self.text).take(wanted as u64).read_to_end(bytes);
        let read =
            read.map_err(|cause| self.file.damaged(self.line + count_lines(bytes), &cause))?;
        Ok(read == wanted)
    }
}

/// CR CR LF is what Windows makes of a CR LF that is written as text.
fn unify_line_ends(bytes: &mut Vec<u8>, start: usize) {
    let mut kept = start;
    for at in start..bytes.len() {
        let byte = bytes[at];
        let is_surplus =
            byte == b'\r' && matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
        bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
        kept += usize::from(!is_surplus);
    }
    bytes.truncate(kept);
}

pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// The end of the last of these whole lines that satisfies `ends_unit`.
pub(crate) fn after_last_line(lines: &[u8], ends_unit: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let mut end = lines.len();
    for line in lines[..end - 1].rsplit(|&byte| byte == b'\n') {
        if ends_unit(line) {
            return Some(end);
        }
        end -= line.len() + 1;
    }
    None
}
