//! What stands between a reader of tokens and the sink that counts them.

use std::borrow::Cow;

use crate::annotate::Tagging;
use crate::token::{Sink, Token};

/// Tags the tokens of a corpus that has no tags. Its own lemmas and its parse are kept.
pub(super) struct Tagged<'a, 'b, S>(pub Tagging<'a>, pub &'b mut S);

impl<S: Sink> Sink for Tagged<'_, '_, S> {
    fn sentence(&mut self, tokens: &[Token]) {
        let forms: Vec<_> = tokens.iter().map(|token| crate::token::composed(token.form)).collect();
        let forms: Vec<_> = forms.iter().map(|form| &**form).collect();
        let mut tagged = self.0.tag(&forms);
        for (token, given) in tagged.iter_mut().zip(tokens) {
            token.link = given.link;
            if crate::annotate::stated::lemma(given.form, given.lemma, token.tag).is_some() {
                token.lemma = given.lemma;
            }
        }
        self.1.sentence(&tagged);
    }

    fn end_paragraph(&mut self) {
        self.1.end_paragraph();
    }
}

/// Turns `&amp;` and its like into letters.
pub(super) struct Unescaped<'a, S>(pub &'a mut S);

impl<S: Sink> Sink for Unescaped<'_, S> {
    fn sentence(&mut self, tokens: &[Token]) {
        if !tokens.iter().any(|token| token.form.contains('&') || token.lemma.contains('&')) {
            return self.0.sentence(tokens);
        }
        let texts: Vec<_> =
            tokens.iter().map(|t| (unescaped(t.form), unescaped(t.lemma))).collect();
        let tokens = tokens.iter().zip(&texts);
        self.0.sentence(&Vec::from_iter(tokens.map(|(t, (form, lemma))| Token {
            form,
            lemma,
            ..*t
        })));
    }

    fn end_paragraph(&mut self) {
        self.0.end_paragraph();
    }
}

/// Entities as letters. One for a tab or a line's end becomes a space.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    match html_escape::decode_html_entities(text) {
        Cow::Owned(decoded) => decoded.replace(char::is_control, " ").into(),
        unchanged => unchanged,
    }
}

/// Gathers tokens into paragraphs of plain text, for an outside tagger.
#[derive(Default)]
pub(super) struct Plain {
    pub paragraphs: Vec<String>,
    is_open: bool,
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
}
