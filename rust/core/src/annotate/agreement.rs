//! What the words before a noun say of it: *den* allows a masculine accusative or a dative plural.

use crate::language::Nouns;
use crate::language::inflection::{CASES, Cells, GENITIVE, PLURAL, RARE, Shares};
use crate::token::{is_capitalised, is_highlighting};
use crate::{Profile, Tag};

/// Names have a row after those of the tables.
pub(super) const NAME: usize = PLURAL + 1;
/// A weight for each case of each gender, of the plural and of a name.
pub(super) type Grid = [Shares; NAME + 1];

/// How often a noun goes against what stands before it, which may be no part of its phrase.
const MISFIT: f32 = 0.003;
/// How often a singular, a plural and a name have no determiner.
const BARE: (f32, f32, f32) = (0.25, 0.55, 0.9);
/// How often the tagger takes a common noun that stands alone for a name, and how often a name.
const TAGGED_AS_NAME: [f32; 2] = [0.08, 0.7];
/// The most words between a noun and its determiner.
const REACH: usize = 6;
/// The nominative of each gender.
const ANY_GENDER: Cells = 0x0111;

/// The evidence on one noun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Agreement {
    cells: Cells,
    has_preposition: bool,
    has_determiner: bool,
    has_adjective: bool,
    is_tagged_as_name: bool,
}

impl Agreement {
    /// For the noun at `at`, where `token` gives the form and the tag at a position.
    pub fn of<'a>(
        language: &Profile,
        nouns: &Nouns,
        at: usize,
        token: impl Fn(usize) -> (&'a str, Tag),
    ) -> Self {
        let mut before =
            (0..at).rev().take(REACH).map(&token).filter(|t| !is_highlighting(t.0)).peekable();
        let (mut adjective, mut has_adjective) = (None, false);
        while let Some((form, tag)) = before.next_if(|&(form, tag)| {
            (tag == Tag::Attributive && !nouns.is_determiner(form))
                || (has_adjective && matches!(tag, Tag::Predicative | Tag::Comma))
        }) {
            // *Berliner* agrees with nothing.
            let is_of_place = is_capitalised(form)
                && language.declension.as_ref().is_some_and(|d| form.ends_with(&d.of_places));
            let inflects = tag == Tag::Attributive && !is_of_place;
            (adjective, has_adjective) = (adjective.or(inflects.then_some(form)), true);
        }
        let first = before.next().filter(|(_, tag)| *tag != Tag::Subordinator);
        let determiner = first.and_then(|(form, _)| nouns.determiner(form));
        let is_contracted = first.is_some_and(|(_, tag)| tag == Tag::Adposition);
        let outer = if determiner.is_some() && !is_contracted { before.next() } else { first };
        let preposition = outer.filter(|(_, tag)| *tag == Tag::Adposition);
        let governed = preposition.and_then(|(form, _)| nouns.preposition(form));
        // After an adverb or a pronoun, the determiner may stand further off.
        let is_bare = determiner.is_none()
            && first.is_none_or(|(_, tag)| !matches!(tag, Tag::Other | Tag::Noun));
        let declined = adjective.and_then(|form| nouns.adjective(form, is_bare));
        Self {
            cells: [determiner, governed, declined]
                .into_iter()
                .flatten()
                .fold(Cells::MAX, |a, b| a & b),
            has_preposition: governed.is_some() || (is_contracted && determiner.is_some()),
            has_determiner: determiner.is_some(),
            has_adjective,
            is_tagged_as_name: token(at).1 == Tag::Name,
        }
    }

    fn is_alone(self) -> bool {
        !self.has_determiner && !self.has_adjective
    }

    fn fits(self, row: usize, case: usize) -> bool {
        let cells = self.cells >> case;
        match row {
            // A name's genitive may stand inside another phrase: *in Goethes Haus*.
            NAME => case == GENITIVE || cells & ANY_GENDER != 0,
            // No other noun shows a genitive with no word before it.
            _ => cells >> (row * CASES) & 1 == 1 && !(case == GENITIVE && self.is_alone()),
        }
    }

    /// Whether a noun of this row, in a form that has these cases, is what the evidence calls for.
    pub fn allows(self, row: usize, shares: &Shares) -> bool {
        let is_of_its_kind = if row == NAME {
            self.is_alone()
        } else {
            !(self.is_alone() && self.is_tagged_as_name)
        };
        // A rare ending needs a word that calls for it: *zu Hause*, but not *Adele*.
        let least = if self.is_alone() && !self.has_preposition { RARE } else { 0.0 };
        is_of_its_kind && (0..CASES).any(|case| shares[case] > least && self.fits(row, case))
    }

    /// How likely this evidence is for a noun of each row, together with each case.
    pub fn likelihoods(self, nouns: &Nouns) -> Grid {
        let shares = nouns.case_shares[usize::from(self.has_preposition)];
        let is_alone = self.is_alone();
        let either = |is_so: bool, share: f32| if is_so { share } else { 1.0 - share };
        std::array::from_fn(|row| {
            let is_name = row == NAME;
            let bare = match row {
                NAME => BARE.2,
                PLURAL => BARE.1,
                _ => BARE.0,
            };
            let weight = either(if is_name { is_alone } else { !self.has_determiner }, bare)
                * if is_alone {
                    either(self.is_tagged_as_name, TAGGED_AS_NAME[usize::from(is_name)])
                } else {
                    1.0
                };
            std::array::from_fn(|case| {
                let fits = self.fits(row, case);
                weight * if fits { shares[case] } else { MISFIT / CASES as f32 }
            })
        })
    }
}

pub(super) fn dot(a: &Shares, b: &Shares) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The likelihood of the evidence for a lemma with these weights.
pub(super) fn fit(weights: &Grid, likelihoods: &Grid) -> f32 {
    weights.iter().zip(likelihoods).map(|(a, b)| dot(a, b)).sum()
}
