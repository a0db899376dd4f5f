//! A user's own lemmas, which win over the tagger's and over a corpus's.

use foldhash::HashMap;

use super::Annotator;
use crate::token::{Link, Token, composed, is_capitalised};
use crate::{Pos, Tag};

/// For each form, its lemmas, each for one part of speech or for any.
pub(super) type Corrections = HashMap<String, Vec<(String, Option<Pos>)>>;

impl Annotator {
    /// Sets the user's lemmas, as form, lemma and part of speech.
    pub fn with_lemmas(
        mut self,
        lemmas: impl IntoIterator<Item = (String, String, Option<Pos>)>,
    ) -> Self {
        for (form, lemma, pos) in lemmas {
            self.corrections.entry(form).or_default().push((lemma, pos));
        }
        self
    }

    pub(crate) fn has_corrections(&self) -> bool {
        !self.corrections.is_empty()
    }

    /// The row with the token's own part of speech, or else one with none, or else the first.
    pub(crate) fn correction(&self, form: &str, tag: Tag) -> Option<&(String, Option<Pos>)> {
        if self.corrections.is_empty() {
            return None;
        }
        let form = composed(form);
        // A capital that only opens a sentence makes no other form.
        let is_own_capital =
            tag == Tag::Name || tag == Tag::Noun && self.language.capitalises_nouns;
        let lower = || (is_capitalised(&form) && !is_own_capital).then(|| form.to_lowercase());
        let rows = self.corrections.get(&*form).or_else(|| self.corrections.get(&lower()?))?;
        let with = |wanted| rows.iter().find(|(_, pos)| *pos == wanted);
        with(Some(tag.pos())).or(with(None)).or(rows.first())
    }

    /// Gives a token the user's part of speech. Its lemma follows when that is settled.
    pub(crate) fn correct(&self, token: &mut Token) {
        let Some((lemma, pos)) = self.correction(token.form, token.tag) else { return };
        token.tag = match pos.filter(|&pos| pos != token.tag.pos()) {
            None => token.tag,
            Some(Pos::Noun) => Tag::Noun,
            Some(Pos::Verb) => Tag::Finite,
            Some(Pos::Adjective) if self.looks_attributive(token.form, lemma) => Tag::Attributive,
            Some(Pos::Adjective) => Tag::Predicative,
            Some(_) => Tag::Other,
        };
        if token.tag.pos() != Pos::Adjective && token.link != Link::Unparsed {
            token.link = Link::Other;
        }
    }
}
