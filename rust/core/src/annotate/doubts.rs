//! Where a tag does not settle the lemma, and the sentence has to.

use std::sync::Arc;

use super::Annotator;
use super::agreement::{Agreement, Grid, NAME, fit};
use super::nouns::{Lemmas, total};
use super::participles::Homograph;
use crate::Tag;
use crate::language::vocabulary::Kind;
use crate::token::Token;

/// A lemma that has less than this share of a form's weight is never chosen by context.
const LEAST_SHARE: f32 = 1e-3;
/// The share of a paragraph's words that a noun has once it is the topic.
const RECURRENCE: f32 = 1e-3;
/// The most that a lemma gains by standing nearby, which is less than it loses by disagreeing.
const MOST_GAIN: f32 = 20.0;

/// The lemmas that a form may have under one tag.
pub(super) enum Doubt {
    Noun(Vec<Rival>),
    Verb(Homograph),
}

pub(super) struct Rival {
    lemma: Box<str>,
    tag: Tag,
    weights: Grid,
}

/// The likeliest lemma, and the doubt that remains.
pub(super) type Lemma = (Box<str>, Option<Arc<Doubt>>);

pub(super) fn of_verb(form: &str, lemma: String, annotator: &Annotator) -> Lemma {
    let doubt = Homograph::of(form, &lemma, annotator).map(|verbs| Doubt::Verb(verbs).into());
    (lemma.into(), doubt)
}

pub(super) fn of_noun(Lemmas(mut lemmas): Lemmas) -> Option<Lemma> {
    lemmas.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)));
    let (likeliest, least) =
        lemmas.first().map(|best| (best.0.as_str().into(), LEAST_SHARE * total(&best.1)))?;
    lemmas.retain(|(_, weights)| total(weights) >= least);
    let rival = |(lemma, weights): (String, Grid)| {
        let is_name =
            weights[NAME].iter().sum::<f32>() > weights[..NAME].as_flattened().iter().sum();
        Rival { lemma: lemma.into(), tag: if is_name { Tag::Name } else { Tag::Noun }, weights }
    };
    let is_doubtful = lemmas.len() > 1;
    Some((
        likeliest,
        is_doubtful.then(|| Doubt::Noun(lemmas.into_iter().map(rival).collect()).into()),
    ))
}

impl Doubt {
    /// The lemma and the tag of the token at `at`. `is_attested` says whether the text around it
    /// has a lemma in a form that leaves no doubt.
    pub fn settled(
        &self,
        tokens: &[Token],
        at: usize,
        annotator: &Annotator,
        is_attested: impl Fn(&str, Tag) -> bool,
    ) -> Option<(&str, Tag)> {
        let language = annotator.language;
        let rivals = match self {
            Self::Verb(verbs) => return Some(verbs.settled(tokens, at, language.verbs.as_ref()?)),
            Self::Noun(rivals) => rivals,
        };
        let nouns = language.nouns.as_ref()?;
        let agreement = Agreement::of(language, nouns, at, |at| (tokens[at].form, tokens[at].tag));
        let likelihoods = agreement.likelihoods(nouns);
        let fits = || rivals.iter().rev().map(|rival| (rival, fit(&rival.weights, &likelihoods)));
        let best = fits().map(|(_, fit)| fit).fold(0.0, f32::max);
        let is_close = fits().filter(|(_, fit)| fit * MOST_GAIN >= best).nth(1).is_some();
        let in_this_text = fits().map(|(rival, fit)| {
            let gains = is_close && fit * MOST_GAIN >= best && is_attested(&rival.lemma, rival.tag);
            (rival, if gains { fit * gain(&rival.lemma, annotator) } else { fit })
        });
        let (best, _) = in_this_text.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((&best.lemma, best.tag))
    }

    /// Whether the form is nearly always of its likeliest lemma.
    pub fn is_slight(&self) -> bool {
        matches!(self, Self::Noun(rivals) if total(&rivals[1].weights) * MOST_GAIN < total(&rivals[0].weights))
    }
}

/// How much likelier a lemma is for standing nearby. A common one might have done so by chance.
fn gain(lemma: &str, annotator: &Annotator) -> f32 {
    let words = &annotator.vocabulary;
    let uses = words.noun_count(lemma) + words.count(lemma, Kind::Name);
    (1.0 + RECURRENCE * words.tokens / (uses + 1.0)).min(MOST_GAIN)
}
