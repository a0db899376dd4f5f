//! Participles that two verbs share: *hat gehört* is of *hören*, and *gehört mir* of *gehören*.

use super::Annotator;
use crate::language::vocabulary::Kind;
use crate::language::{Verbs, Words};
use crate::token::Token;
use crate::{Pos, Tag};

/// How often a verb's participle has the other auxiliary than its perfect.
const OTHER_AUXILIARY: f32 = 0.03;
/// The form is finite too, and the commonest one, of the verb with the prefix. So the other verb's
/// uses count so many times.
const PLAIN: f32 = 3.0;
/// The most tokens between an auxiliary and its participle.
const REACH: usize = 40;

/// The verbs that a form may be of.
#[derive(Clone)]
pub(super) struct Homograph {
    /// The verb whose own prefix is that of participles.
    prefixed: Box<str>,
    /// The likelier verb with each of the two auxiliaries.
    by_auxiliary: [Box<str>; 2],
}

impl Homograph {
    /// `None` unless the form, for which the tagger has `lemma`, is of two verbs.
    pub fn of(form: &str, lemma: &str, annotator: &Annotator) -> Option<Self> {
        let (verbs, lexicon) = (annotator.language.verbs.as_ref()?, &annotator.lexicon);
        let (form, prefix) = (form.to_lowercase(), &verbs.participle_prefix);
        let ends = &annotator.language.declension.as_ref()?.past_participles;
        let (particle, rest) = form.split_once(prefix).filter(|_| ends.ends(&form))?;
        // *gedenkt* and *gehörten* are finite, and take no endings.
        let stem = lemma.strip_prefix(particle).filter(|_| {
            annotator.inflects(&form) || annotator.vocabulary.count(&form, Kind::Adjective) > 0.0
        })?;
        let count = |verb: &str| annotator.vocabulary.count(verb, Kind::Verb);
        let pair = |base: &str| [[particle, base].concat(), [particle, prefix, base].concat()];
        // Either verb has the form of the other, but for the prefix.
        let is_form_of = |base: &str| {
            (verbs.finite_endings.iter().chain([""]))
                .any(|end| lexicon.lemma(&[rest, end].concat()) == Some(base) || rest == base)
        };
        let base = [stem.strip_prefix(prefix), Some(stem)].into_iter().flatten().find(|base| {
            is_form_of(base) && pair(base).iter().all(|verb| count(verb) > 0.0 && lexicon.has(verb))
        })?;
        let [plain, prefixed] = pair(base);
        let likelier = |auxiliary: usize| {
            let weight = |verb: &str| {
                let own = usize::from(verbs.with_second_auxiliary.has(&verb[particle.len()..]));
                count(verb) * if own == auxiliary { 1.0 } else { OTHER_AUXILIARY }
            };
            if PLAIN * weight(&plain) > weight(&prefixed) { &*plain } else { &*prefixed }.into()
        };
        Some(Self { by_auxiliary: [0, 1].map(likelier), prefixed: prefixed.as_str().into() })
    }

    /// The lemma and the tag of the token at `at`.
    pub fn settled(&self, tokens: &[Token], at: usize, verbs: &Verbs) -> (&str, Tag) {
        const USUAL_AUXILIARY: usize = 0;
        let Token { form, tag, .. } = tokens[at];
        let is_infinitive = at > 0 && tokens[at - 1].form == verbs.infinitive_marker;
        let must_be_participle =
            tag == Tag::NonFinite && !form.eq_ignore_ascii_case(&self.prefixed);
        let auxiliary = auxiliary_after(tokens, at, verbs)
            .or_else(|| auxiliary_before(tokens, at, verbs))
            .or(must_be_participle.then_some(USUAL_AUXILIARY));
        match auxiliary {
            Some(auxiliary) if !is_infinitive => (&self.by_auxiliary[auxiliary], Tag::NonFinite),
            _ => (&self.prefixed, tag),
        }
    }
}

/// Which of the language's auxiliaries a token is.
fn auxiliary(token: &Token, verbs: &Verbs) -> Option<usize> {
    let is_form = |lemmas: &Words| lemmas.has(token.lemma) && token.tag.pos() == Pos::Other;
    verbs.auxiliaries.iter().position(is_form)
}

/// As in *weil er es gehört hat*.
fn auxiliary_after(tokens: &[Token], at: usize, verbs: &Verbs) -> Option<usize> {
    let governs = |next: &&Token| tokens[at].tag == Tag::NonFinite || next.tag == Tag::Auxiliary;
    auxiliary(tokens.get(at + 1).filter(governs)?, verbs)
}

/// As in *er hat es gehört*, where what is tagged as finite must close its clause.
fn auxiliary_before(tokens: &[Token], at: usize, verbs: &Verbs) -> Option<usize> {
    let tag = tokens[at].tag;
    let closes_clause = (tokens.get(at + 1))
        .is_none_or(|next| next.tag.pos() == Pos::Punctuation || next.tag == Tag::Coordinator);
    let in_clause = |token: &&Token| {
        tag == Tag::NonFinite || !matches!(token.tag, Tag::Comma | Tag::Subordinator)
    };
    let mut before = tokens[..at].iter().rev().take(REACH).take_while(in_clause);
    let governing = before.find(|token| {
        token.tag == Tag::Auxiliary || (token.tag == Tag::Finite && tag == Tag::Finite)
    });
    auxiliary(governing?, verbs).filter(|_| closes_clause || tag == Tag::NonFinite)
}
