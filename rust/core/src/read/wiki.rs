//! The articles of a MediaWiki XML dump.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::source::count_lines;
use super::text::line_paragraphs;
use super::{Piece, Prose, wikitext};
use crate::Result;

#[derive(Default)]
struct Page<'a> {
    /// A redirect, outside the main namespace, or data rather than wikitext.
    is_no_article: bool,
    /// Of the last revision, still escaped.
    text: &'a str,
    start: usize,
    title: &'a str,
}

pub(super) fn read(piece: &Piece, prose: &mut impl Prose) -> Result<()> {
    let mut reader = Reader::from_str(piece.text);
    // A piece starts and ends inside the root element.
    reader.config_mut().allow_unmatched_ends = true;
    let line_at =
        |at: usize| count_lines(&piece.text.as_bytes()[..at.min(piece.text.len())]) as usize;
    let malformed = |at: usize, cause: &dyn std::fmt::Display| {
        piece.error(line_at(at), format!("the XML is malformed ({cause}); get a whole copy"))
    };
    let mut page = None;
    loop {
        let at = reader.buffer_position() as usize;
        match (reader.read_event().map_err(|cause| malformed(at, &cause))?, &mut page) {
            (Event::Start(tag), _) if tag.name().as_ref() == "page" => page = Some(Page::default()),
            (Event::Empty(tag), Some(page)) => {
                page.is_no_article |= tag.name().as_ref() == "redirect"
            }
            (Event::Start(tag), Some(page))
                if matches!(tag.name().as_ref(), "ns" | "title" | "model" | "text") =>
            {
                let span = reader.read_to_end(tag.name()).map_err(|cause| malformed(at, &cause))?;
                let content = piece.text.get(span.start as usize..span.end as usize).unwrap_or("");
                match tag.name().as_ref() {
                    "ns" => page.is_no_article |= content.trim() != "0",
                    "title" => page.title = content,
                    "model" => page.is_no_article |= content.trim() != "wikitext",
                    _ => (page.text, page.start) = (content, at),
                }
            }
            (Event::End(tag), Some(_)) if tag.name().as_ref() == "page" => {
                let Some(page) = page.take().filter(|page| !page.is_no_article) else { continue };
                let markup = unescape(page.text).map_err(|cause| malformed(page.start, &cause))?;
                let line = line_at(page.start);
                let title = unescape(page.title).map_err(|cause| malformed(page.start, &cause))?;
                prose.opening(vec![("title".into(), title.into())], false);
                match wikitext::prose(&markup) {
                    Ok(text) => line_paragraphs(&text, |text, _| prose.paragraph(text, line))?,
                    Err(too_deep) => piece.bad_line(line, &too_deep.to_string())?,
                }
            }
            (Event::Eof, None) => return Ok(()),
            (Event::Eof, Some(_)) => return Err(malformed(at, &"it ends inside a page")),
            _ => {}
        }
    }
}
