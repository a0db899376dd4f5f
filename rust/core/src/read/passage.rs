//! A piece of prose on its way through the tagger: cleaned, cut into sentences, and tagged.

use std::ops::Range;

use super::{Piece, Prose};
use crate::annotate::cleaning::cleaned;
use crate::annotate::{Annotator, Tagging, tokenize};
use crate::interner::Strings;
use crate::token::Sink;
use crate::{Fields, Result};

/// How many tokens of its paragraph, to each side, may settle a sentence's lemmas.
const REACH: usize = 300;
/// About so many tokens are looked up together.
const RUN_TOKENS: usize = 1 << 14;

pub(super) struct Passage<'a> {
    annotator: &'a Annotator,
    paragraphs: Strings,
    entries: Vec<Entry>,
}

enum Entry {
    Paragraph { number: u32, line: usize },
    Opening(Fields, bool),
}

/// What a sink is told. Ranges are of all the passage's tokens.
enum Step {
    Sentence { own: Range<usize>, around: Range<usize> },
    ParagraphEnd,
    Opening(Fields, bool),
}

impl Prose for Passage<'_> {
    fn paragraph(&mut self, text: &str, line: usize) -> Result<()> {
        let number = self.paragraphs.push(&self.annotator.rejoined(&cleaned(text)));
        self.entries.push(Entry::Paragraph { number, line });
        Ok(())
    }

    fn opening(&mut self, fields: Fields, may_continue: bool) {
        self.entries.push(Entry::Opening(fields, may_continue));
    }
}

impl<'a> Passage<'a> {
    pub fn new(annotator: &'a Annotator) -> Self {
        Self { annotator, paragraphs: Strings::default(), entries: Vec::new() }
    }

    pub fn tag(mut self, piece: &Piece, tagging: &Tagging, sink: &mut impl Sink) -> Result<()> {
        let entries = std::mem::take(&mut self.entries);
        let (forms, steps) = self.tokenized(entries, piece)?;
        let (mut run, mut met) = (0..0, Vec::new());
        for step in steps {
            match step {
                Step::Sentence { own, around } => {
                    if around.end > run.end {
                        run = around.start..forms.len().min(around.end + RUN_TOKENS);
                        met = tagging.meet(&forms[run.clone()]);
                    }
                    let of = |span: Range<usize>| &met[span.start - run.start..][..span.len()];
                    sink.sentence(&tagging.tag(of(own), of(around)));
                }
                Step::ParagraphEnd => sink.end_paragraph(),
                Step::Opening(fields, may_continue) => sink.document(fields, may_continue),
            }
            piece.runtime.progress.check()?;
        }
        Ok(())
    }

    fn tokenized(&self, entries: Vec<Entry>, piece: &Piece) -> Result<(Vec<&str>, Vec<Step>)> {
        let (mut forms, mut steps) = (Vec::with_capacity(piece.text.len() / 4), Vec::new());
        for entry in entries {
            let (text, line) = match entry {
                Entry::Paragraph { number, line } => (self.paragraphs.get(number), line),
                Entry::Opening(fields, may_continue) => {
                    steps.push(Step::Opening(fields, may_continue));
                    continue;
                }
            };
            let (first, mut sentences) = (forms.len(), Vec::new());
            tokenize(text, self.annotator.language(), |sentence| {
                let longest = sentence.iter().max_by_key(|form| form.len()).unwrap_or(&"");
                if piece.admits(longest, line)? {
                    sentences.push(forms.len()..forms.len() + sentence.len());
                    forms.extend(sentence);
                }
                piece.runtime.progress.check()
            })?;
            steps.extend(sentences.into_iter().map(|own| {
                let start = own.start.saturating_sub(REACH).max(first);
                Step::Sentence { around: start..forms.len().min(own.end + REACH), own }
            }));
            steps.push(Step::ParagraphEnd);
        }
        Ok((forms, steps))
    }
}
