//! One token a line, with XML tags on lines of their own: TreeTagger and the Corpus Workbench.

use serde::Deserialize;

use super::Piece;
use super::documents::attributes;
use super::fields::for_each_line;
use super::source::after_last_line;
use crate::annotate::Annotator;
use crate::tagsets::TagReader;
use crate::token::{Sink, Token};
use crate::{Result, Tag, TagSet};

/// In a file that marks no sentences at all, a sentence is ended after this many bytes.
const MAX_SENTENCE_BYTES: usize = 1 << 20;

/// Which columns of a vertical file hold what, counted from 0.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Columns {
    /// The word form.
    pub form: usize,
    /// The tag. Without one, the tokens go through the tagger.
    pub tag: Option<usize>,
    /// The set that those tags are of.
    pub tag_set: TagSet,
    /// The lemma, if there is one.
    pub lemma: Option<usize>,
    /// Whether `<s>` tags or blank lines end sentences. Otherwise `.`, `!` and `?` do.
    pub marks_sentences: bool,
}

enum Boundary {
    Sentence,
    Paragraph,
    Document,
}

/// What a line of markup ends. Other elements, such as names or chunks, lie inside sentences.
fn boundary(markup: &[u8]) -> Option<Boundary> {
    let inside = markup.strip_prefix(b"</").or(markup.strip_prefix(b"<"))?;
    match inside.split(|byte| !byte.is_ascii_alphanumeric()).next()? {
        b"s" | b"sentence" => Some(Boundary::Sentence),
        b"text" | b"doc" | b"document" | b"article" if !markup.starts_with(b"</") => {
            Some(Boundary::Document)
        }
        b"p" | b"paragraph" | b"div" | b"text" | b"doc" | b"document" | b"article" | b"posting"
        | b"head" | b"title" | b"source" => Some(Boundary::Paragraph),
        _ => None,
    }
}

fn is_final_mark(form: &[u8]) -> bool {
    matches!(form, b"." | b"!" | b"?")
}

impl Columns {
    pub(super) fn cut(&self, lines: &[u8]) -> Option<usize> {
        let ends_sentence = |line: &[u8]| {
            let form = || line.split(|&byte| byte == b'\t').nth(self.form);
            let is_boundary = || line.trim_ascii().is_empty() || boundary(line).is_some();
            (!self.marks_sentences && form().is_some_and(is_final_mark))
                || (!line.contains(&b'\t') && is_boundary())
        };
        after_last_line(lines, ends_sentence)
            .or((lines.len() > MAX_SENTENCE_BYTES).then_some(lines.len()))
    }

    pub(super) fn read(
        &self,
        piece: &Piece,
        annotator: &Annotator,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let last = self.form.max(self.tag.map_or(0, |tag| tag.max(1))).max(self.lemma.unwrap_or(0));
        let (mut sentence, mut tags) = (Vec::new(), TagReader::new(self.tag_set));
        for_each_line(piece, |fields| {
            let line = || fields.whole().trim_ascii();
            let is_markup = || line().starts_with('<') && line().contains('>');
            let is_token = fields.len() > last
                && match self.tag {
                    Some(tag) => fields.short(tag).0 != 0,
                    None => !fields.is_blank() && (fields.len() > 1 || !is_markup()),
                };
            if is_token {
                let (form, lemma) =
                    (fields.get(self.form), self.lemma.map_or("", |at| fields.get(at)));
                let role = self.tag.and_then(|at| tags.role(fields.short(at), || fields.get(at)));
                let is_attributive = || annotator.looks_attributive(form, lemma);
                let tag = role.map_or(Tag::Other, |role| role.tag(form, is_attributive));
                let token = Token::new(form, lemma, tag);
                sentence.push(if piece.admits(form, fields.line)? { token } else { Token::GAP });
                if !self.marks_sentences && is_final_mark(form.as_bytes()) {
                    sink.take(&mut sentence);
                }
            } else if fields.is_blank() {
                sink.take(&mut sentence);
            } else if is_markup() {
                if let Some(boundary) = boundary(line().as_bytes()) {
                    sink.take(&mut sentence);
                    match boundary {
                        Boundary::Sentence => {}
                        Boundary::Paragraph => sink.end_paragraph(),
                        Boundary::Document => sink.document(attributes(line()), false),
                    }
                }
            } else if !line().starts_with('#') {
                let cause = format!("a token needs {} tab-separated fields, with a tag", last + 1);
                piece.bad_line(fields.line, &cause)?;
                sentence.push(Token::GAP);
            }
            Ok(())
        })?;
        sink.take(&mut sentence);
        Ok(())
    }
}
