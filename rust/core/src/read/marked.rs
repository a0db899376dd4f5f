//! Lines of prose among tags that hold no text: Europarl, WikiExtractor, SdeWaC.

use super::Prose;
use super::documents::attributes;
use crate::annotate::cleaning::unescaped;
use crate::{Fields, Result};

/// These change the type, and may stand inside a word.
const INLINE: [&str; 8] = ["a", "b", "em", "hi", "i", "span", "strong", "u"];

/// These open a document, whose fields are their attributes.
const DOCUMENTS: [&str; 5] = ["doc", "text", "article", "CHAPTER", "SPEAKER"];

pub(super) fn read(text: &str, reader: &mut impl Prose) -> Result<()> {
    let (mut prose, mut title) = (String::new(), None);
    for (number, line) in text.lines().enumerate() {
        prose.clear();
        let (mut rest, expected) = (line, title.take());
        let mut of_line = Fields::new();
        while let Some((before, tag, after)) = next_tag(rest) {
            let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or("");
            prose.extend([before, if INLINE.contains(&name) { "" } else { " " }]);
            title =
                title.or(tag.split_once(" title=\"").and_then(|(_, rest)| rest.split('"').next()));
            if DOCUMENTS.iter().any(|opening| tag.split(' ').next() == Some(opening)) {
                reader.opening(attributes(tag), false);
            } else if name.contains('=') && !name.starts_with("error") {
                of_line.extend(attributes(tag));
            }
            rest = after;
        }
        // SdeWaC says on every line which text it is from.
        if !of_line.is_empty() {
            reader.opening(of_line, true);
        }
        prose.push_str(rest);
        let prose = unescaped(prose.trim());
        // WikiExtractor repeats a page's title as its first line.
        if !prose.is_empty() && expected.is_none_or(|title| unescaped(title) != prose) {
            reader.paragraph(&prose, number)?;
        }
    }
    Ok(())
}

/// Not between a tag and the title that follows it.
pub(super) fn cut(lines: &[u8]) -> Option<usize> {
    super::after_last_line(lines, |line| memchr::memmem::find(line, b" title=\"").is_none())
        .or(Some(lines.len()))
}

/// The text before the first tag, what its brackets hold, and the text after it.
fn next_tag(line: &str) -> Option<(&str, &str, &str)> {
    line.match_indices('<').find_map(|(start, _)| {
        let rest = &line[start + 1..];
        let end = rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?;
        let tag = &rest[..end];
        let is_named = tag.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic());
        // In `a <b und c> d`, the brackets are the text's own.
        let is_tag =
            is_named && (tag.contains('=') || !tag.trim_end_matches(['/', ' ']).contains(' '));
        is_tag.then(|| (&line[..start], tag, &rest[end + 1..]))
    })
}
