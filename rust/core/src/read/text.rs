//! The paragraphs of untagged text.

use std::iter::repeat_n;

use super::Piece;
use super::source::after_last_line;
use crate::{Profile, Result};

/// What breaks a word at the margin: in typed text, PDFs, OCR and Fraktur.
pub(super) const HYPHENS: [char; 4] = ['-', '\u{2010}', '¬', '⸗'];

pub(super) fn line_paragraphs(
    text: &str,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let mut lines = text.lines().enumerate().filter(|(_, line)| !line.trim_start().is_empty());
    lines.try_for_each(|(number, line)| visit(line, number))
}

pub(super) fn numbered_paragraphs(
    piece: &Piece,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let is_id = |id: &str| id.contains(|c: char| c.is_ascii_digit()) && !id.trim().contains(' ');
    line_paragraphs(piece.text, |line, number| match line.split_once(['\t', ';', ',']) {
        Some((id, text)) if is_id(id) => visit(text, number),
        _ => piece.bad_line(number, "this line has no number before its text, as the others have"),
    })
}

pub(super) fn cut_wrapped(lines: &[u8]) -> Option<usize> {
    after_last_line(lines, |line| line.trim_ascii().is_empty()).or_else(|| after_last_stop(lines))
}

pub(super) fn cut_double_spaced(lines: &[u8]) -> Option<usize> {
    memchr::memmem::rfind(lines, b"\n\n\n").map(|at| at + 3).or_else(|| after_last_stop(lines))
}

fn after_last_stop(lines: &[u8]) -> Option<usize> {
    after_last_line(lines, |line| line.trim_ascii().ends_with(b"."))
}

/// A paragraph ends at `gap` blank lines in a row.
pub(super) fn wrapped_paragraphs(
    text: &str,
    gap: usize,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let (mut paragraph, mut first_line, mut blanks) = (String::new(), 0, 0);
    for (number, line) in text.lines().map(str::trim).chain(repeat_n("", gap)).enumerate() {
        blanks = if line.is_empty() { blanks + 1 } else { 0 };
        if paragraph.is_empty() {
            first_line = number;
        }
        if blanks == 0 {
            prepare_for(&mut paragraph, line);
            paragraph.push_str(line);
        } else if blanks == gap && !paragraph.is_empty() {
            visit(&std::mem::take(&mut paragraph), first_line)?;
        }
    }
    Ok(())
}

/// Ends a line as the next needs it, undoing hyphenation but
/// keeping the hyphens of *Ein- und Ausgang*, *EU-Land*.
pub(super) fn prepare_for(paragraph: &mut String, line: &str) {
    if paragraph.ends_with('\u{ad}') {
        return;
    }
    if paragraph.strip_suffix(HYPHENS).is_some_and(|rest| rest.ends_with(char::is_alphabetic)) {
        paragraph.pop();
        // Lines are joined before the language is known.
        let next = line.split(' ').next().unwrap_or("");
        if Profile::all().iter().any(|language| language.conjunctions.has(next)) {
            paragraph.push_str("- ");
        } else if !line.starts_with(char::is_lowercase) {
            paragraph.push('-');
        }
    } else if !paragraph.is_empty() {
        paragraph.push(' ');
    }
}
