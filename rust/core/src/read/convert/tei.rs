//! TEI P5: each `<TEI>` is a document, and its `<text>` the running text as a reader reads it.

use std::io;

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::tei_header::Header;
use super::{Converter, Input, malformed, not_utf8};
use crate::read::documents::{DOCUMENT, json};
use crate::read::source::MAX_UNIT_BYTES;
use crate::read::text::{HYPHENS, prepare_for};

const MAX_DEPTH: usize = 1000;
/// What stands beside the text, and is read neither with it nor as a pause in it.
const BESIDE: &str =
    "note speaker fw del surplus figDesc desc index interpGrp listPerson fs rdgGrp";
/// What is not read either, and keeps its neighbours apart.
const GAPS: &str = "gap formula figure graphic";
const BLOCKS: &str = "p ab div div1 div2 div3 div4 div5 div6 div7 head lg sp stage item cell u \
    byline dateline salute signed trailer titlePart docAuthor docImprint castItem text";
const BREAKS: &str = "lb pb cb";
/// In a `<choice>` or an `<app>`, the editor's reading wins over the source's.
const EDITED: &str = "corr reg expan lem";

pub(super) struct Element {
    pub name: String,
    /// Its attribute `type`.
    pub kind: String,
}

/// The readings of a `<choice>` are written one after another, and all but one taken back.
struct Choice {
    depth: usize,
    start: usize,
    /// Where the chosen reading ends, and whether it is the editor's.
    chosen: Option<(usize, bool)>,
}

/// How the text goes on after a line break.
#[derive(Clone, Copy, Default, PartialEq)]
enum Break {
    #[default]
    None,
    Line,
    WithinWord,
}

#[derive(Default)]
pub(super) struct Tei {
    has_tokens: bool,
    /// Until a word has a tag, punctuation gets none either.
    has_tags: bool,
    path: Vec<Element>,
    header: Header,
    /// The depths of the outermost `<text>`, and of the outermost element that is passed over.
    text: Option<usize>,
    passed_over: Option<usize>,
    /// The depth of the open `<w>`, and what follows its form in its line.
    token: Option<(usize, String)>,
    choices: Vec<Choice>,
    pending: Break,
    paragraph: String,
    buffer: Vec<u8>,
}

impl Converter for Tei {
    fn convert(&mut self, input: &mut Input, lines: &mut String) -> io::Result<bool> {
        let mut reader = Reader::from_reader(input);
        // A reader lasts for some paragraphs, so the nesting is checked here and not by it.
        (reader.config_mut().check_end_names, reader.config_mut().allow_unmatched_ends) =
            (false, true);
        let mut buffer = std::mem::take(&mut self.buffer);
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer);
            let line = reader.get_ref().line;
            let fault = |cause: &str| {
                malformed(
                    line,
                    format!("the XML is malformed ({cause}); mend it, or get a whole copy"),
                )
            };
            let event = event.map_err(|cause| match cause {
                quick_xml::Error::Encoding(_) => not_utf8(line),
                cause => fault(&cause.to_string()),
            })?;
            // Only after a tag does the reader hold nothing back.
            let is_at_rest = matches!(event, Event::End(_));
            match event {
                Event::Start(tag) => self.start(&tag, lines),
                Event::Empty(tag) => {
                    self.start(&tag, lines);
                    self.end(lines);
                }
                Event::End(tag)
                    if self
                        .path
                        .last()
                        .is_some_and(|open| open.name == tag.local_name().as_ref()) =>
                {
                    self.end(lines)
                }
                Event::End(tag) => {
                    return Err(fault(&format!("</{}> closes nothing", tag.name().as_ref())));
                }
                Event::Text(text) => self.text(&text),
                Event::CData(text) => self.text(&text),
                Event::GeneralRef(name) => self.text(
                    &letters(&name)
                        .ok_or_else(|| fault(&format!("&{}; is no standard entity", &*name)))?,
                ),
                Event::Eof if self.path.is_empty() => return Ok(false),
                Event::Eof => return Err(fault("it ends inside an element")),
                _ => {}
            }
            if self.path.len() > MAX_DEPTH || self.paragraph.len() > MAX_UNIT_BYTES {
                let cause = "the XML exceeds the limits of 1,000 levels and of 64 MiB a paragraph";
                return Err(malformed(line, cause));
            }
            if is_at_rest {
                self.buffer = buffer;
                return Ok(true);
            }
        }
    }
}

impl Tei {
    pub fn new(has_tokens: bool) -> Self {
        Self { has_tokens, ..Self::default() }
    }

    fn start(&mut self, tag: &BytesStart, lines: &mut String) {
        let (name, depth) = (tag.local_name().as_ref().to_owned(), self.path.len());
        let attribute = |names: &[&str]| {
            let found = names.iter().find_map(|name| tag.try_get_attribute(name).ok()?)?;
            Some(
                found
                    .normalized_value(XmlVersion::Implicit1_0)
                    .ok()?
                    .replace(char::is_control, " "),
            )
        };
        if self.text.is_none() {
            match name.as_str() {
                "TEI" | "TEI.2" => self.header = Header::new(attribute(&["xml:id"])),
                "text" => self.open_document(lines),
                _ => {}
            }
            self.path.push(Element { name, kind: attribute(&["type"]).unwrap_or_default() });
            return self
                .header
                .start(&self.path, attribute(&["when", "notBefore", "from"]).as_deref());
        }
        match name.as_str() {
            _ if self.passed_over.is_some() => {}
            name if is_among(name, BESIDE) => self.passed_over = Some(depth),
            name if is_among(name, GAPS) => {
                self.text(if self.has_tokens { "" } else { " – " });
                self.passed_over = Some(depth);
            }
            name if is_among(name, BLOCKS) => self.end_paragraph(lines),
            name if is_among(name, BREAKS) && attribute(&["break"]).as_deref() == Some("no") => {
                self.pending = Break::WithinWord
            }
            name if is_among(name, BREAKS) || name == "l" => self.break_line(),
            "choice" | "app" => {
                if std::mem::replace(&mut self.pending, Break::None) == Break::Line
                    && !self.has_tokens
                {
                    self.paragraph.push(' ');
                }
                self.choices.push(Choice { depth, start: self.paragraph.len(), chosen: None });
            }
            "w" | "pc" if self.has_tokens && self.token.is_none() => {
                self.pending = Break::None;
                let among_features = || {
                    let features = attribute(&["msd"])?;
                    features.split('|').find_map(|f| f.strip_prefix("UPosTag=")).map(str::to_owned)
                };
                let tag = among_features().or_else(|| attribute(&["pos", "type", "ana"]));
                self.has_tags |= name == "w" && tag.is_some();
                let mark = || (name == "pc").then(|| "PUNCT".to_owned());
                let [lemma, tag] =
                    [attribute(&["lemma"]), tag.or_else(mark).filter(|_| self.has_tags)];
                let [lemma, tag] =
                    [lemma, tag].map(|value| value.filter(|v| !v.is_empty()).unwrap_or("_".into()));
                self.token = Some((depth, format!("\t{lemma}\t{}\n", tag.trim_start_matches('#'))));
            }
            "w" if !self.has_tokens => self.break_line(),
            _ => {}
        }
        self.path.push(Element { name, kind: String::new() });
    }

    fn end(&mut self, lines: &mut String) {
        self.header.end(&self.path);
        let Element { name, .. } = self.path.pop().expect("checked by the caller");
        let depth = self.path.len();
        if let Some(start) = self.passed_over {
            if start == depth {
                self.passed_over = None;
            }
            return;
        }
        if let Some((_, rest)) = self.token.take_if(|(start, _)| *start == depth) {
            self.paragraph.push_str(&rest);
        }
        self.choices.pop_if(|choice| choice.depth == depth);
        if let Some(choice) = self.choices.last_mut().filter(|choice| choice.depth + 1 == depth) {
            let is_edited = is_among(&name, EDITED);
            match choice.chosen {
                Some((end, false)) if is_edited => {
                    self.paragraph.replace_range(choice.start..end, "")
                }
                Some((end, _)) => return self.paragraph.truncate(end),
                None => {}
            }
            choice.chosen = Some((self.paragraph.len(), is_edited));
        } else if is_among(&name, BLOCKS) {
            self.end_paragraph(lines);
        } else if name == "s" && self.has_tokens && self.token.is_none() {
            self.paragraph.push('\n');
        }
        self.text.take_if(|start| *start == depth);
    }

    fn open_document(&mut self, lines: &mut String) {
        let fields = json(&std::mem::take(&mut self.header).fields());
        self.text = Some(self.path.len());
        lines.push_str(&match self.has_tokens {
            true => format!("# global.columns = FORM LEMMA XPOS\n# newdoc {fields}\n"),
            false => format!("{DOCUMENT}{fields}\n"),
        });
    }

    fn break_line(&mut self) {
        if self.pending == Break::None {
            self.pending = if self.token.is_some() { Break::WithinWord } else { Break::Line };
        }
    }

    fn text(&mut self, text: &str) {
        if self.text.is_none() {
            return self.header.text(&self.path, text);
        }
        let is_between_readings =
            self.choices.last().is_some_and(|c| c.depth + 1 == self.path.len());
        let is_outside_tokens = self.has_tokens && self.token.is_none();
        if self.passed_over.is_some() || is_between_readings || is_outside_tokens {
            return;
        }
        let text = text.replace(char::is_control, " ");
        if self.pending == Break::None {
            return self.paragraph.push_str(&text);
        }
        if text.trim().is_empty() {
            return;
        }
        // A reading that may be taken back cannot change the text before it, nor an earlier one.
        let fixed = self.choices.iter().map(|c| c.chosen.map_or(c.start, |(end, _)| end)).max();
        let last_word = self.paragraph.trim_end().rfind(' ').unwrap_or(0);
        let mut open = self.paragraph.split_off(last_word.max(fixed.unwrap_or(0)));
        open.truncate(open.trim_end_matches(' ').len());
        if self.pending == Break::Line || open.ends_with(HYPHENS) {
            prepare_for(&mut open, text.trim_start());
        }
        self.paragraph.extend([&open, text.trim_start()]);
        self.pending = Break::None;
    }

    fn end_paragraph(&mut self, lines: &mut String) {
        if !self.choices.is_empty() || self.token.is_some() {
            return self.break_line();
        }
        if self.has_tokens && !self.paragraph.is_empty() {
            lines.extend(["# newpar\n", &self.paragraph, "\n"]);
        } else if !self.paragraph.trim().is_empty() {
            lines.extend([self.paragraph.trim(), "\n"]);
        }
        self.paragraph.clear();
        self.pending = Break::None;
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// The entities of XML and HTML. One that a file defines itself is never expanded.
fn letters(name: &BytesRef) -> Option<String> {
    let entity = format!("&{};", &**name);
    Some(html_escape::decode_html_entities(&entity).into_owned()).filter(|text| *text != entity)
}
