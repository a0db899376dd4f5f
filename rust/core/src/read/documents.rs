//! The lines that converters write: a mark with a document's fields, then its paragraphs.

use serde_json::Value;

use super::{Piece, Prose, text};
use crate::{Fields, Result};

/// Opens a line that holds the fields of the next document, as JSON pairs.
pub(super) const DOCUMENT: char = '\u{1e}';
/// Opens a line that holds the number of a malformed line in the original, and its fault.
const BAD_LINE: char = '\u{15}';

pub(super) fn read(piece: &Piece, prose: &mut impl Prose) -> Result<()> {
    text::line_paragraphs(piece.text, |line, number| {
        if let Some(fields) = line.strip_prefix(DOCUMENT) {
            prose.opening(serde_json::from_str(fields).unwrap_or_default(), false);
            Ok(())
        } else if let Some((original, cause)) =
            line.strip_prefix(BAD_LINE).and_then(|l| l.split_once(' '))
        {
            piece.bad_line_at(original.parse().unwrap_or(0), cause)
        } else {
            prose.paragraph(line, number)
        }
    })
}

pub(super) fn json(fields: &Fields) -> String {
    serde_json::to_string(fields).expect("fields are plain data")
}

pub(super) fn mark(fields: &Fields) -> String {
    format!("{DOCUMENT}{}", json(fields))
}

/// In a text with blank lines those end the paragraphs, and in any other each line is one.
pub(super) fn write_document(fields: &Fields, text: &str, lines: &mut String) {
    lines.extend([&mark(fields), "\n"]);
    let text =
        text.replace("\r\n", "\n").replace('\r', "\n").replace([DOCUMENT, BAD_LINE, '\0'], " ");
    let write = |paragraph: &str, _| {
        lines.extend([paragraph, "\n"]);
        Ok(())
    };
    let written = match text.trim().contains("\n\n") {
        true => text::wrapped_paragraphs(&text, 1, write),
        false => text::line_paragraphs(&text, write),
    };
    written.expect("writing to a string does not fail");
}

pub(super) fn write_bad_line(number: u64, cause: &str, lines: &mut String) {
    lines.push_str(&format!("{BAD_LINE}{number} {}\n", cause.replace(char::is_control, " ")));
}

/// A whole number as one, unless it is written like a code: *007*.
pub(super) fn typed(text: &str) -> Value {
    let number = text.parse::<i32>().ok().filter(|number| number.to_string() == text);
    number.map_or_else(|| text.into(), Value::from)
}

/// The attributes in a tag such as `text id="a" year=1900`, or SdeWaC's `year="2007"/`.
pub(super) fn attributes(tag: &str) -> Fields {
    let (mut fields, mut rest) = (Fields::new(), tag);
    while let Some((before, after)) = rest.split_once('=') {
        let (name, after) =
            (before.trim_end().rsplit([' ', '<']).next().unwrap_or(""), after.trim_start());
        let value;
        (value, rest) = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..].split_once(quote),
            _ => after.split_once([' ', '>']),
        }
        .unwrap_or((after, ""));
        fields.push((name.into(), typed(&crate::annotate::cleaning::unescaped(value))));
    }
    fields
}
