//! The running prose of a wiki page, in one pass over its markup.
//!
//! Text is copied as it comes. Each open bracket remembers where its text began, so that closing
//! it can take that text back. A bracket that never closes thereby loses nothing.

use memchr::memmem;

const MAX_DEPTH: usize = 1000;
/// How far the end of an HTML tag may be from its start.
const MAX_TAG_BYTES: usize = 1000;
/// Elements whose content is not prose.
const SILENT_ELEMENTS: [&str; 14] = [
    "ref",
    "references",
    "math",
    "chem",
    "gallery",
    "timeline",
    "imagemap",
    "source",
    "code",
    "pre",
    "syntaxhighlight",
    "score",
    "table",
    "nowiki",
];
/// Stands where a template stood, so that its neighbours do not become a pair.
const GAP: &str = " – ";

#[derive(Debug, thiserror::Error)]
#[error("this page's markup is nested deeper than the limit of {MAX_DEPTH}")]
pub(super) struct TooDeep;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Template,
    Table,
    Link,
}

#[derive(Default)]
struct Stripper {
    prose: String,
    open: Vec<(Bracket, usize)>,
    /// The silent elements, and last the comment, that have no end in the rest of the page.
    unclosed: [bool; SILENT_ELEMENTS.len() + 1],
}

/// One paragraph a line.
pub(super) fn prose(markup: &str) -> Result<String, TooDeep> {
    let mut stripper = Stripper::default();
    let mut rest = markup;
    let is_special =
        |byte: u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b'<' | b'|' | b'\'' | b'_');
    while let Some(at) = rest.bytes().position(is_special) {
        stripper.prose.push_str(&rest[..at]);
        rest = &rest[at + stripper.markup(&rest[at..])..];
        if stripper.open.len() > MAX_DEPTH {
            return Err(TooDeep);
        }
    }
    stripper.prose.push_str(rest);
    Ok(html_escape::decode_html_entities(&paragraphs(&stripper.prose)).replace('\0', ""))
}

impl Stripper {
    /// Handles what starts `rest`, and returns its length.
    fn markup(&mut self, rest: &str) -> usize {
        let starts_line = || {
            self.prose
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.bytes().all(|byte| matches!(byte, b' ' | b':')))
        };
        let innermost = self.open.last().map(|&(bracket, _)| bracket);
        let length = match rest.as_bytes() {
            [b'{', b'{', ..] => self.start(Bracket::Template),
            [b'{', b'|', ..] if starts_line() => self.start(Bracket::Table),
            [b'[', b'[', ..] => self.start(Bracket::Link),
            [b'}', b'}', ..] => self.end(Bracket::Template),
            [b'|', b'}', ..] if innermost != Some(Bracket::Template) => self.end(Bracket::Table),
            [b']', b']', ..] => self.end(Bracket::Link),
            [b'[', ..] => external_link(rest),
            [b'<', ..] => self.element(rest),
            [b'\'', b'\'', ..] => Some(rest.len() - rest.trim_start_matches('\'').len()),
            [b'_', b'_', ..] => switch(rest),
            _ => None,
        };
        length.unwrap_or_else(|| {
            self.prose.push_str(&rest[..1]);
            1
        })
    }

    fn start(&mut self, bracket: Bracket) -> Option<usize> {
        self.open.push((bracket, self.prose.len()));
        Some(2)
    }

    fn end(&mut self, bracket: Bracket) -> Option<usize> {
        let depth = self.open.iter().rposition(|&(open, _)| open == bracket)?;
        let inside = self.prose.split_off(self.open[depth].1);
        self.open.truncate(depth);
        match bracket {
            Bracket::Link => self.prose.push_str(link_label(&inside)),
            Bracket::Template if !self.prose.is_empty() && !self.prose.ends_with('\n') => {
                self.prose.push_str(GAP);
            }
            _ => {}
        }
        Some(2)
    }

    /// A comment, a silent element with its content, or just the tag of another element.
    fn element(&mut self, rest: &str) -> Option<usize> {
        if rest.starts_with("<!--") {
            return self.skip_to(rest, "-->", SILENT_ELEMENTS.len());
        }
        let name = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        let name = name.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
        let end = rest.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b'>')? + 1;
        if !name.starts_with(char::is_alphabetic) {
            return None;
        }
        let has_content = !rest.starts_with("</") && !rest[..end].ends_with("/>");
        let silent = SILENT_ELEMENTS.iter().position(|silent| silent.eq_ignore_ascii_case(name));
        match silent.filter(|_| has_content) {
            Some(kind) => self
                .skip_to(rest, &format!("</{name}"), kind)
                .map(|closing| closing + usize::from(rest[closing..].starts_with('>'))),
            None if name.eq_ignore_ascii_case("br") => {
                self.prose.push(' ');
                None
            }
            None => None,
        }
        .or(Some(end))
    }

    fn skip_to(&mut self, rest: &str, end: &str, kind: usize) -> Option<usize> {
        if self.unclosed[kind] {
            return None;
        }
        let found = memmem::find(rest.as_bytes(), end.as_bytes());
        self.unclosed[kind] = found.is_none();
        found.map(|at| at + end.len())
    }
}

/// What a reader sees of a link. Files, categories and other languages have a prefix, and show
/// nothing in the text; in an article's title a space follows the colon.
fn link_label(link: &str) -> &str {
    let (target, label) = link.split_once('|').unwrap_or((link, link));
    let is_embedded = target.split_once(':').is_some_and(|(prefix, title)| {
        let known = ["datei", "bild", "file", "image", "kategorie", "category"];
        known.iter().any(|known| known.eq_ignore_ascii_case(prefix.trim()))
            || (!prefix.is_empty() && !prefix.contains(' ') && !title.starts_with(' '))
    });
    if is_embedded { "" } else { label.trim_start_matches(':') }
}

/// `[https://... label]`, which names a source and is not prose.
fn external_link(rest: &str) -> Option<usize> {
    ["[http", "[//", "[ftp:"].iter().find(|start| rest.starts_with(**start))?;
    let end = rest.bytes().take(MAX_TAG_BYTES).position(|byte| matches!(byte, b']' | b'\n'))?;
    Some(end + usize::from(rest[end..].starts_with(']')))
}

/// `__NOTOC__` and its like.
fn switch(rest: &str) -> Option<usize> {
    let name = rest[2..].bytes().take(40).take_while(|&b| b.is_ascii_uppercase() || b == b'_');
    Some(2 + name.count()).filter(|&end| end > 4 && rest[..end].ends_with("__"))
}

/// Drops headings, joins the lines of a paragraph, and makes each list item a paragraph.
fn paragraphs(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.lines().map(str::trim) {
        let item = line.trim_start_matches(['*', '#', ':', ';']);
        let redirects = item.starts_with("REDIRECT") || item.starts_with("WEITERLEITUNG");
        if line.is_empty() || redirects || line.starts_with(['=', '|', '!']) {
            joined.push('\n');
        } else if item.len() < line.len() {
            joined.extend(["\n", item, "\n"]);
        } else {
            joined.extend([line, " "]);
        }
    }
    joined
}
