//! Delimited tables, read into columns of codes so that each distinct cell is interpreted once.

use std::borrow::Cow;

use super::TextFile;
use crate::interner::Interner;
use crate::{Result, Runtime};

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
/// Quotation marks count only around a whole cell and never across lines, so that a stray one is
/// a character like any other.
pub fn split_line(line: &str, delimiter: char) -> impl Iterator<Item = Cow<'_, str>> {
    let pads = move |letter: char| letter.is_whitespace() && letter != delimiter;
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line =
            if delimiter == ' ' { rest?.trim_start() } else { rest?.trim_start_matches(pads) };
        if let Some((inside, after)) = quoted(line) {
            let after = after.trim_start_matches(pads);
            let next = after.strip_prefix(delimiter);
            // No spreadsheet writes a tab inside a cell: these are two stray marks.
            if (after.is_empty() || next.is_some()) && !inside.contains('\t') {
                rest = next;
                return Some(Cow::Owned(inside.trim().replace("\"\"", "\"")));
            }
        }
        let end = line.bytes().position(|byte| char::from(byte) == delimiter);
        rest = end.map(|end| &line[end + 1..]);
        Some(Cow::Borrowed(line[..end.unwrap_or(line.len())].trim_end()))
    })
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
        let mut columns: Vec<_> =
            (0..self.width).map(|_| (Interner::default(), Vec::new())).collect();
        let mut lines = Vec::new();
        let mut chunks = file.open()?;
        let mut read =
            || chunks.next(|lines| Some(lines.len())).map(|c| (c, chunks.take_consumed()));
        let mut next = read()?;
        while let (Some(chunk), consumed) = next {
            let parse = || {
                let mut row = Vec::new();
                for (number, line) in (chunk.first_line..).zip(file.text(&chunk)?.lines()) {
                    row.clear();
                    row.extend(split_line(line, self.delimiter));
                    let filled =
                        row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
                    if number < self.first_line || filled == 0 {
                        continue;
                    }
                    if filled > self.width {
                        return Err(file.error(number, self.too_wide(filled)));
                    }
                    row.resize(self.width, Cow::Borrowed(""));
                    for ((cells, codes), cell) in columns.iter_mut().zip(&row) {
                        codes.push(cells.intern(cell));
                    }
                    lines.push(number);
                }
                runtime.progress.advance(consumed)
            };
            let (parsed, following) = runtime.install(|| rayon::join(parse, &mut read));
            next = parsed.and(following)?;
        }
        let column = |(cells, codes): (Interner, _)| Column {
            cells: cells.strings.iter().map(str::to_owned).collect(),
            codes,
        };
        Ok((columns.into_iter().map(column).collect(), lines))
    }

    fn too_wide(&self, cells: usize) -> String {
        let remedy = match self.delimiter {
            '\t' | ' ' => "give every column a header",
            _ => "put quotation marks around a cell that holds the separator",
        };
        format!("this row has {cells} cells, but the table has {}; {remedy}", self.width)
    }
}
