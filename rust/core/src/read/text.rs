//! Untagged text: its paragraphs, and their way through the tagger.

use super::Piece;
use super::source::after_last_line;
use crate::Result;
use crate::annotate::{Annotator, tokenize};
use crate::token::{Sink, composed};

pub(super) fn read(piece: &Piece, annotator: &Annotator, sink: &mut impl Sink) -> Result<()> {
    let mut tagging = annotator.tagging()?;
    piece.paragraphs(|paragraph, line| {
        let paragraph = composed(paragraph);
        tokenize(&paragraph, annotator.language(), |forms| {
            let longest = forms.iter().max_by_key(|form| form.len()).unwrap_or(&"");
            if piece.admits(longest, line)? {
                sink.sentence(&tagging.tag(forms));
            }
            piece.runtime.progress.check()
        })?;
        sink.end_paragraph();
        Ok(())
    })
}

pub(super) fn line_paragraphs(
    text: &str,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let mut lines = text.lines().enumerate().filter(|(_, line)| !line.trim_start().is_empty());
    lines.try_for_each(|(number, line)| visit(line, number))
}

pub(super) fn cut_wrapped(lines: &[u8]) -> Option<usize> {
    after_last_line(lines, |line| line.trim_ascii().is_empty())
        .or_else(|| after_last_line(lines, |line| line.trim_ascii().ends_with(b".")))
}

pub(super) fn wrapped_paragraphs(
    text: &str,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let (mut paragraph, mut first_line) = (String::new(), 0);
    for (number, line) in text.lines().map(str::trim).chain([""]).enumerate() {
        if line.is_empty() {
            if !paragraph.is_empty() {
                visit(&std::mem::take(&mut paragraph), first_line)?;
            }
            first_line = number + 1;
        } else {
            continue_with(&mut paragraph, line);
        }
    }
    Ok(())
}

/// Appends a line, undoing hyphenation but keeping the hyphens of *Ein- und Ausgang*, *EU-Land*.
fn continue_with(paragraph: &mut String, line: &str) {
    if paragraph.ends_with('\u{ad}') {
        return paragraph.push_str(line);
    }
    let broken =
        paragraph.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let coordinated =
        matches!(line.split(' ').next(), Some("und" | "oder" | "bzw." | "and" | "or"));
    if !paragraph.is_empty() && (coordinated || !broken) {
        paragraph.push(' ');
    } else if broken && line.starts_with(char::is_lowercase) {
        paragraph.pop();
    }
    paragraph.push_str(line);
}
