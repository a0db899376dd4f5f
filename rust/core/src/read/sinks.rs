//! What stands between a reader of tokens and the sink that counts them.

use super::{Prose, documents};
use crate::annotate::cleaning::{cleaned, unescaped};
use crate::annotate::{Annotator, Era, Tagging};
use crate::token::{Sink, Token};
use crate::{Fields, Result};

/// Passes everything on to a sink, but each sentence by way of a function.
struct Revised<'a, S, F>(&'a mut S, F);

impl<S: Sink, F: FnMut(&[Token], &mut S)> Sink for Revised<'_, S, F> {
    fn begin(&mut self, era: Era, generation: usize) {
        self.0.begin(era, generation);
    }

    fn sentence(&mut self, tokens: &[Token]) {
        self.1(tokens, self.0);
    }

    fn end_paragraph(&mut self) {
        self.0.end_paragraph();
    }

    fn document(&mut self, fields: Fields, may_continue: bool) {
        self.0.document(fields, may_continue);
    }

    fn field(&mut self, name: &str, value: serde_json::Value) {
        self.0.field(name, value);
    }
}

/// Tags the tokens of a corpus that has no tags. Its own lemmas and its parse are kept.
pub(super) fn tagged<S: Sink>(tagging: Tagging, sink: &mut S) -> impl Sink {
    Revised(sink, move |tokens: &[Token], sink: &mut S| {
        let forms: Vec<_> = tokens.iter().map(|token| crate::token::composed(token.form)).collect();
        let forms: Vec<_> = forms.iter().map(|form| &**form).collect();
        let sentence = tagging.meet(&forms);
        let mut tagged = tagging.tag(&sentence, &sentence);
        for (token, given) in tagged.iter_mut().zip(tokens) {
            (token.link, token.reading) = (given.link, None);
            if crate::annotate::stated::lemma(given.form, given.lemma, token.tag).is_some() {
                token.lemma = given.lemma;
            }
        }
        sink.sentence(&tagged);
    })
}

/// Gives tokens the parts of speech that the user's table has for them.
pub(super) fn corrected<S: Sink>(annotator: &Annotator, sink: &mut S) -> impl Sink {
    Revised(sink, |tokens: &[Token], sink: &mut S| {
        let mut tokens = tokens.to_vec();
        tokens.iter_mut().for_each(|token| annotator.correct(token));
        sink.sentence(&tokens);
    })
}

/// Turns `&amp;` and its like into letters, in tokens that are parts of `text`, in its order.
pub(super) fn with_entities<S: Sink>(text: &str, sink: &mut S) -> impl Sink {
    // The addresses of the text's ampersands, last first. Most sentences have none.
    let places = memchr::memrchr_iter(b'&', text.as_bytes());
    let mut ampersands: Vec<_> = places.map(|at| text.as_ptr().addr() + at).collect();
    Revised(sink, move |tokens: &[Token], sink: &mut S| {
        // A gap is no part of the text, so it does not tell where the sentence ends.
        if let Some(last) = tokens.last().filter(|last| last.form != Token::GAP.form) {
            let end_of = |part: &str| part.as_ptr().addr() + part.len();
            let lemma_end = if last.lemma.is_empty() { 0 } else { end_of(last.lemma) };
            let (end, before) = (end_of(last.form).max(lemma_end), ampersands.len());
            while ampersands.pop_if(|at| *at < end).is_some() {}
            if ampersands.len() == before {
                return sink.sentence(tokens);
            }
        }
        let texts: Vec<_> =
            tokens.iter().map(|t| (unescaped(t.form), unescaped(t.lemma))).collect();
        let tokens = tokens.iter().zip(&texts);
        sink.sentence(&Vec::from_iter(tokens.map(|(t, (form, lemma))| Token {
            form,
            lemma,
            reading: None,
            ..*t
        })));
    })
}

/// Gathers tokens into paragraphs of plain text, for an outside tagger.
#[derive(Default)]
pub(super) struct Plain {
    paragraphs: Vec<String>,
    is_open: bool,
    /// The fields of the last document, which may go on in the next batch.
    document: Option<Fields>,
    /// The place of its mark, if that is in this batch.
    mark: Option<usize>,
}

impl Plain {
    pub fn take_batch(&mut self) -> Vec<String> {
        (self.is_open, self.mark) = (false, None);
        std::mem::take(&mut self.paragraphs)
    }
}

impl Prose for Plain {
    fn paragraph(&mut self, text: &str, _line: usize) -> Result<()> {
        self.paragraphs.push(cleaned(text).into());
        Ok(())
    }

    fn opening(&mut self, fields: Fields, may_continue: bool) {
        if !(may_continue && self.document.as_ref() == Some(&fields)) {
            self.mark = Some(self.paragraphs.len());
            self.paragraphs.push(documents::mark(&fields));
            (self.document, self.is_open) = (Some(fields), false);
        }
    }
}

impl Sink for Plain {
    fn sentence(&mut self, tokens: &[Token]) {
        if !std::mem::replace(&mut self.is_open, true) {
            self.paragraphs.push(String::new());
        }
        let paragraph = self.paragraphs.last_mut().expect("just opened");
        paragraph.extend(tokens.iter().flat_map(|token| [token.form, " "]));
    }

    fn end_paragraph(&mut self) {
        self.is_open = false;
    }

    fn document(&mut self, fields: Fields, may_continue: bool) {
        self.opening(fields, may_continue);
    }

    fn field(&mut self, name: &str, value: serde_json::Value) {
        if let (Some(fields), Some(at)) = (&mut self.document, self.mark) {
            fields.push((name.into(), value));
            self.paragraphs[at] = documents::mark(fields);
        }
    }
}
