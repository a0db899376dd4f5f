//! Where a tag does not settle the lemma, and the sentence has to.

use std::sync::Arc;

use super::Annotator;
use super::agreement::{Agreement, Grid, NAME, fit};
use super::nouns::{Lemmas, total};
use super::participles::Homograph;
use crate::token::Token;
use crate::{Profile, Tag};

/// A lemma that has less than this share of a form's weight is never chosen by context.
const LEAST_SHARE: f32 = 1e-3;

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
    /// The lemma and the tag of the token at `at`.
    pub fn settled(&self, tokens: &[Token], at: usize, language: &Profile) -> Option<(&str, Tag)> {
        match self {
            Self::Verb(verbs) => Some(verbs.settled(tokens, at, language.verbs.as_ref()?)),
            Self::Noun(rivals) => {
                let nouns = language.nouns.as_ref()?;
                let agreement = Agreement::of(nouns, at, |at| (tokens[at].form, tokens[at].tag));
                let likelihoods = agreement.likelihoods(nouns);
                let fits =
                    rivals.iter().rev().map(|rival| (rival, fit(&rival.weights, &likelihoods)));
                fits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(best, _)| (&*best.lemma, best.tag))
            }
        }
    }
}
