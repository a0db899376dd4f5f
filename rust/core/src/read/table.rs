//! Delimited tables, read into columns of codes so that each distinct cell is interpreted once.

use std::borrow::Cow;

use super::TextFile;
use crate::interner::Interner;
use crate::{Result, Runtime};

/// The most lines of one row. With more, a quotation mark was never closed.
const MAX_ROW_LINES: u64 = 100;
pub(super) const UNCLOSED: &str =
    "a quotation mark opens a cell and none closes it; add one, or remove it";

/// One column of a table.
#[derive(Debug, Default)]
pub struct Column {
    /// The distinct cells.
    pub cells: Vec<String>,
    /// For each row, its cell's index.
    pub codes: Vec<u32>,
}

/// The cells of one line, trimmed.
///
/// Quotation marks count only around a whole cell, so that a stray one is a character like any
/// other.
pub fn split_line(line: &str, delimiter: char) -> impl Iterator<Item = Cow<'_, str>> {
    let pads = move |letter: char| letter.is_whitespace() && letter != delimiter;
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line =
            if delimiter == ' ' { rest?.trim_start() } else { rest?.trim_start_matches(pads) };
        if let Some((inside, after)) = quoted(line) {
            let after = after.trim_start_matches(pads);
            let next = after.strip_prefix(delimiter);
            // In TSV, where quoting is no rule, these are two stray marks.
            let spans_cells = delimiter == '\t' && inside.contains('\t');
            if (after.is_empty() || next.is_some()) && !spans_cells {
                rest = next;
                return Some(Cow::Owned(inside.trim().replace("\"\"", "\"")));
            }
        }
        let end = line.bytes().position(|byte| char::from(byte) == delimiter);
        rest = end.map(|end| &line[end + 1..]);
        Some(Cow::Borrowed(line[..end.unwrap_or(line.len())].trim_end()))
    })
}

/// The number of cells up to the last that has text.
pub(super) fn n_filled(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().rposition(|cell| !cell.as_ref().is_empty()).map_or(0, |last| last + 1)
}

/// The text between an opening quotation mark and the next one that is not doubled, and the rest.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let body = text.strip_prefix('"')?;
    let mut end = body.find('"')?;
    while body[end + 1..].starts_with('"') {
        end += 2 + body[end + 2..].find('"')?;
    }
    Some((&body[..end], &body[end + 1..]))
}

/// Whether a line ends inside quotation marks, as where a spreadsheet's cell has a line break.
fn breaks_off(cells: &[Cow<str>], line: &str, delimiter: char) -> bool {
    let opens = |cell: &Cow<str>| {
        // A cell that was unquoted is owned, and a borrowed one is a part of the line.
        let Cow::Borrowed(cell) = cell else { return false };
        let rest = || &line[cell.as_ptr().addr() - line.as_ptr().addr()..];
        let is_stray = || delimiter == '\t' && rest().contains('\t');
        cell.starts_with('"') && !is_stray() && quoted(rest()).is_none()
    };
    delimiter != ' ' && cells.iter().any(opens)
}

pub(super) fn ends_in_quotes(line: &str, delimiter: char) -> bool {
    line.contains('"') && breaks_off(&Vec::from_iter(split_line(line, delimiter)), line, delimiter)
}

/// Which part of a file is the table.
#[derive(Clone, Debug)]
pub struct Layout {
    /// An ASCII character. A space stands for any run of spaces.
    pub delimiter: char,
    /// The line of the first row, counted from 1.
    pub first_line: u64,
    /// The cells that a row has; more are an error unless they are empty.
    pub width: usize,
}

impl Layout {
    /// Reads the columns, and each row's line number. Empty rows are left out.
    pub fn read(&self, file: &TextFile, runtime: &Runtime) -> Result<(Vec<Column>, Vec<u64>)> {
        crate::error::require!(self.delimiter.is_ascii(), "the delimiter must be ASCII");
        runtime.progress.start(file.size()?);
        let columns = (0..self.width).map(|_| Default::default()).collect();
        let mut rows = Rows { layout: self, file, columns, lines: Vec::new(), unfinished: None };
        let mut chunks = file.open()?;
        let mut read =
            || chunks.next(|lines| Some(lines.len())).map(|c| (c, chunks.take_consumed()));
        let mut next = read()?;
        while let (Some(chunk), consumed) = next {
            let parse = || {
                rows.add(file.text(&chunk)?, chunk.first_line)?;
                runtime.progress.advance(consumed)
            };
            let (parsed, following) = runtime.install(|| rayon::join(parse, &mut read));
            next = parsed.and(following)?;
        }
        if let Some((first, _)) = rows.unfinished {
            return Err(file.error(first, UNCLOSED));
        }
        let column = |(cells, codes): (Interner, _)| Column {
            cells: cells.strings.iter().map(str::to_owned).collect(),
            codes,
        };
        Ok((rows.columns.into_iter().map(column).collect(), rows.lines))
    }

    fn too_wide(&self, cells: usize) -> String {
        let remedy = match self.delimiter {
            '\t' | ' ' => "give every column a header",
            _ => "put quotation marks around a cell that holds the separator",
        };
        format!("this row has {cells} cells, but the table has {}; {remedy}", self.width)
    }
}

/// The rows that have been read.
struct Rows<'a> {
    layout: &'a Layout,
    file: &'a TextFile,
    columns: Vec<(Interner, Vec<u32>)>,
    lines: Vec<u64>,
    /// A row that goes on in the next line: where it starts, and its text so far.
    unfinished: Option<(u64, String)>,
}

impl Rows<'_> {
    fn add(&mut self, text: &str, first_line: u64) -> Result<()> {
        let (mut cells, start) = (Vec::new(), self.layout.first_line);
        for (number, line) in (first_line..).zip(text.lines()).skip_while(|&(n, _)| n < start) {
            match self.unfinished.take() {
                None => self.add_row(number, line, &mut cells)?,
                Some((first, _)) if number - first >= MAX_ROW_LINES => {
                    return Err(self.file.error(first, UNCLOSED));
                }
                Some((first, earlier)) => {
                    let (joined, mut cells) = (format!("{earlier} {line}"), Vec::new());
                    self.add_row(first, &joined, &mut cells)?;
                    let is_open =
                        |cell: &Cow<str>| matches!(cell, Cow::Borrowed(c) if c.starts_with('"'));
                    if self.unfinished.is_none() && cells.iter().any(is_open) {
                        return Err(self.file.error(first, UNCLOSED));
                    }
                }
            }
        }
        Ok(())
    }

    fn add_row<'a>(
        &mut self,
        number: u64,
        line: &'a str,
        cells: &mut Vec<Cow<'a, str>>,
    ) -> Result<()> {
        let Layout { delimiter, width, .. } = *self.layout;
        cells.clear();
        cells.extend(split_line(line, delimiter));
        let filled = n_filled(cells);
        if breaks_off(cells, line, delimiter) {
            self.unfinished = Some((number, line.to_owned()));
        } else if filled > width {
            return Err(self.file.error(number, self.layout.too_wide(filled)));
        } else if filled > 0 {
            cells.resize(width, Cow::Borrowed(""));
            for ((distinct, codes), cell) in self.columns.iter_mut().zip(&*cells) {
                codes.push(distinct.intern(cell));
            }
            self.lines.push(number);
        }
        Ok(())
    }
}
