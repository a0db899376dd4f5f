//! The running prose of a wiki page, in one pass over its markup.
//!
//! Text is copied as it comes. Each open bracket remembers where its text began, so that closing
//! it can take that text back. A bracket that never closes thereby loses nothing.

use memchr::memmem;

use crate::language::{Profile, Words};

const MAX_DEPTH: usize = 1000;
/// How far the end of an HTML tag may be from its start.
const MAX_TAG_BYTES: usize = 1000;
/// The HTML elements that only change the type. Any other is a block or an extension's.
const INLINE_ELEMENTS: &str = "a abbr b bdi bdo big cite del dfn em font i ins mark noinclude \
    onlyinclude q s small span strike strong time u wbr";
const BLOCK_ELEMENTS: &str = "blockquote center dd div dl dt hr li ol p poem ul";
/// What a reader does not see, or sees beside the line: the words around it are neighbours.
const UNSEEN_ELEMENTS: &str = "ref sup includeonly section templatestyles";
/// Each search for an end that does not come reads the rest of the page.
const MAX_UNCLOSED: usize = 32;
/// Stands where something was dropped, so that its neighbours do not become a pair.
const GAP: char = '\u{1}';

#[derive(Debug, thiserror::Error)]
#[error("this page's markup is nested deeper than the limit of {MAX_DEPTH}")]
pub(super) struct TooDeep;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Template,
    Table,
    Link,
    External,
}

#[derive(Default)]
struct Stripper {
    prose: String,
    open: Vec<(Bracket, usize)>,
    /// The ends of elements and comments that the rest of the page lacks.
    unclosed: Vec<String>,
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
                .is_some_and(|line| line.bytes().all(|byte| matches!(byte, b' ' | b':' | 1)))
        };
        let innermost = self.open.last().map(|&(bracket, _)| bracket);
        let length = match rest.as_bytes() {
            [b'{', b'{', ..] => self.start(Bracket::Template),
            [b'{', b'|', ..] if starts_line() => self.start(Bracket::Table),
            [b'[', b'[', ..] => self.start(Bracket::Link),
            [b'}', b'}', ..] => self.end(Bracket::Template),
            [b'|', b'}', ..] if innermost != Some(Bracket::Template) => self.end(Bracket::Table),
            [b']', b']', ..] if innermost != Some(Bracket::External) => self.end(Bracket::Link),
            [b'[', ..] => self.external_link(rest),
            [b']', ..] if innermost == Some(Bracket::External) => self.open.pop().map(|_| 1),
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
            _ => self.prose.push(GAP),
        }
        Some(2)
    }

    /// `[https://... label]`, of which a reader sees the label.
    fn external_link(&mut self, rest: &str) -> Option<usize> {
        ["[http", "[//", "[ftp:"].iter().find(|start| rest.starts_with(**start))?;
        let near = || rest.bytes().take(MAX_TAG_BYTES);
        let end = near().position(|byte| matches!(byte, b']' | b'\n'))?;
        let is_closed = rest[end..].starts_with(']');
        match near().take(end).position(|byte| byte == b' ') {
            Some(space) if is_closed => self.start(Bracket::External).and(Some(space + 1)),
            _ => {
                self.prose.push(GAP);
                Some(end + usize::from(is_closed))
            }
        }
    }

    /// A comment, the tag of an element that holds prose, or all of any other element.
    fn element(&mut self, rest: &str) -> Option<usize> {
        if rest.starts_with("<!--") {
            return self.skip_to(rest, "-->");
        }
        let name = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        let name = name.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
        let end = rest.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b'>')? + 1;
        if !name.starts_with(char::is_alphabetic) {
            return None;
        }
        let has_content = !rest.starts_with("</") && !rest[..end].ends_with("/>");
        let is_break = name.eq_ignore_ascii_case("br");
        if is_break || is_among(name, INLINE_ELEMENTS) || is_among(name, BLOCK_ELEMENTS) {
            let is_block = is_among(name, BLOCK_ELEMENTS);
            self.prose.push_str(if is_block {
                "\n\n"
            } else if is_break {
                " "
            } else {
                ""
            });
            return Some(end);
        }
        // `<nowiki/>` only keeps an ending out of a link.
        if !is_among(name, UNSEEN_ELEMENTS) && (has_content || name != "nowiki") {
            self.prose.push(GAP);
        }
        let closing = has_content.then(|| self.skip_to(rest, &format!("</{name}"))).flatten();
        Some(closing.map_or(end, |closing| closing + usize::from(rest[closing..].starts_with('>'))))
    }

    fn skip_to(&mut self, rest: &str, end: &str) -> Option<usize> {
        if self.unclosed.len() >= MAX_UNCLOSED || self.unclosed.iter().any(|known| known == end) {
            return None;
        }
        let found = memmem::find(rest.as_bytes(), end.as_bytes());
        self.unclosed.extend(found.is_none().then(|| end.to_owned()));
        found.map(|at| at + end.len())
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// What a reader sees of a link in the text. A colon before its target makes any link a plain one.
fn link_label(link: &str) -> &str {
    let (target, label) = link.split_once('|').map_or((link, None), |(t, label)| (t, Some(label)));
    let prefix = target.split_once(':').map_or("", |(prefix, _)| prefix.trim());
    let is_lower_case = prefix.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let is_namespace = |names: fn(&Profile) -> &Words| {
        Profile::all().iter().any(|language| names(language).has_in_any_case(prefix))
    };
    match label.filter(|label| !label.is_empty()) {
        _ if is_namespace(|language| &language.wiki_images) => "\u{1}",
        _ if is_namespace(|language| &language.wiki_categories) => "",
        Some(label) => label,
        // The same page in another language, or the bare address of one in another wiki.
        None if target.starts_with(':') && target[1..].contains(':') => "\u{1}",
        None if !prefix.is_empty() && is_lower_case => "\u{1}",
        None => target.trim_start_matches(':'),
    }
}

/// `__NOTOC__` and its like.
fn switch(rest: &str) -> Option<usize> {
    let name = rest[2..].bytes().take(40).take_while(|&b| b.is_ascii_uppercase() || b == b'_');
    Some(2 + name.count()).filter(|&end| end > 4 && rest[..end].ends_with("__"))
}

/// Drops headings, joins the lines of a paragraph, and makes each list item a paragraph.
fn paragraphs(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for whole in text.lines().map(str::trim) {
        let line = whole.trim_start_matches([GAP, ' ']);
        let item = line.trim_start_matches(['*', '#', ':', ';']);
        let redirects = item.starts_with("REDIRECT") || item.starts_with("WEITERLEITUNG");
        if line.is_empty() || redirects || line.starts_with(['=', '|', '!']) {
            joined.push('\n');
        } else if item.len() < line.len() {
            joined.extend(["\n", item, "\n"]);
        } else {
            let continues = joined.ends_with(' ');
            joined.extend([if continues { whole } else { line }, " "]);
        }
    }
    joined.replace(GAP, " – ")
}
