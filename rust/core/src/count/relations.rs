//! The patterns that make two tokens a pair.

use serde::Deserialize;

use crate::lanes::{as_bits, set_bits};
use crate::language::Side;
use crate::token::is_highlighting;
use crate::{Pos, Profile, Tag};

/// The longest run of adjectives that is taken to modify one noun, with its commas.
const MAX_STACK: usize = 12;
/// How far from an adjective its verb or subject is looked for.
const CLAUSE_REACH: usize = 11;

/// What is counted as a pair.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// An attributive adjective and the noun right after it, as in the paper. Where a language
    /// has adjectives on either side, also one right after its noun.
    Adjacent,
    /// Also the adjectives beyond that one: *ein altes, schiefes und leeres Haus*.
    Stacked,
    /// An adjective and the noun that a dependency parse attaches it to.
    Amod,
    /// Two adjectives or two nouns around a conjunction or comma: *heiß und kalt*.
    Coordination,
    /// Two that are alternatives or the ends of a range: *rot oder blau*, *gelb bis braun*.
    Disjunction,
    /// An adjective that modifies no noun, and the nearest full verb of its clause or else the
    /// noun before it: *kritisiert scharf*, *die Soße ist scharf*.
    Predication,
    /// A full verb, and each noun of its clause that no other verb is nearer to.
    Clause,
}

/// So many tokens, each looked up by its position.
pub(super) struct Text<T, F, H> {
    pub length: usize,
    pub tag: T,
    pub form: F,
    /// The position that a parse attaches it to.
    pub head: H,
}

impl Relation {
    /// The positions at which a pair may begin, found without a branch for each token.
    pub(super) fn starts<'a>(
        self,
        tags: &[Tag],
        marks: &'a mut Vec<u8>,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let is_adjective = |tag: Tag| (tag == Tag::Attributive) | (tag == Tag::Predicative);
        let is_noun = |tag: Tag| (tag == Tag::Noun) | (tag == Tag::Name);
        let are_twins = |(&a, &b): (&Tag, &Tag)| (is_adjective(a) | is_noun(a)) & (a == b);
        marks.clear();
        match self {
            Self::Coordination | Self::Disjunction => {
                let next_but_one = tags.get(2..).unwrap_or_default();
                marks.extend(tags.iter().zip(next_but_one).map(|two| u8::from(are_twins(two))));
            }
            Self::Clause => marks.extend(tags.iter().map(|&tag| u8::from(is_noun(tag)))),
            _ => marks.extend(tags.iter().map(|&tag| u8::from(is_adjective(tag)))),
        }
        marks.resize(marks.len().next_multiple_of(64), 0);
        let groups = (0..).step_by(64).zip(marks.as_chunks().0);
        groups.flat_map(|(first, marks)| set_bits(as_bits(marks)).map(move |bit| first + bit))
    }

    /// Shows `found` the positions of each pair that begins at one of `starts`.
    #[inline]
    pub(super) fn find<'a>(
        self,
        language: &Profile,
        starts: impl Iterator<Item = usize>,
        Text { length, tag, form, head }: Text<
            impl Fn(usize) -> Tag,
            impl Fn(usize) -> &'a str,
            impl Fn(usize) -> Option<usize>,
        >,
        mut found: impl FnMut(usize, usize),
    ) {
        let is_noun = |at: usize| at < length && tag(at).pos() == Pos::Noun;
        let joins = |at: usize| matches!(tag(at), Tag::Comma | Tag::Coordinator);
        let are_alike = |at: usize| {
            at + 2 < length
                && tag(at) == tag(at + 2)
                && matches!(tag(at).pos(), Pos::Adjective | Pos::Noun)
        };
        let may_disjoin = |at: usize| !tag(at).pos().is_content() && tag(at) != Tag::Comma;
        let is_adjective = |at: usize| tag(at) == Tag::Attributive;
        let reach = if self == Self::Stacked { MAX_STACK } else { 1 };
        let is_two_sided = language.adjective_side == Side::Either;
        let is_mark = |at: usize| tag(at) == Tag::Punctuation && is_highlighting(form(at));
        let is_suspended = |at: usize| tag(at) != Tag::Punctuation && form(at).ends_with('-');
        // *ein „grüner“ Strom*, *der breite Ein- und Ausgang*, *an old stone bridge*
        let noun_after = |at: usize| {
            let is_inside = |&at: &usize| {
                !is_noun(at)
                    && (is_mark(at) || is_suspended(at) || joins(at) && is_suspended(at - 1))
            };
            let mut noun = (at + 1..length)
                .take(MAX_STACK)
                .find(|at| !is_inside(at))
                .filter(|&at| is_noun(at))?;
            while language.heads_noun_runs
                && is_noun(noun + 1)
                && (tag(noun), tag(noun + 1)) != (Tag::Noun, Tag::Name)
            {
                noun += 1;
            }
            Some(noun).filter(|&noun| !(is_two_sided && head(at).is_some_and(|head| head != noun)))
        };
        // Between two nouns, an adjective goes with the second unless a parse says otherwise.
        let precedes = |at: usize| noun_after(at).is_some();
        let follows = |at: usize| {
            is_two_sided && at > 0 && is_noun(at - 1) && head(at).is_none_or(|noun| noun == at - 1)
        };
        // Only some tag sets tell a predicate from an attribute.
        let is_predicate = |at: usize| {
            let goes_on = || at + 1 < length && (is_adjective(at + 1) || joins(at + 1));
            tag(at) == Tag::Predicative
                || language.declension.is_none()
                    && is_adjective(at)
                    && !(precedes(at) || follows(at) || goes_on())
        };
        let joins_two = matches!(self, Self::Coordination | Self::Disjunction);
        let opening = if self == Self::Clause { Pos::Noun } else { Pos::Adjective };
        let may_open =
            |&at: &usize| if joins_two { are_alike(at) } else { tag(at).pos() == opening };
        for at in starts.filter(may_open) {
            match self {
                Self::Adjacent | Self::Stacked if is_adjective(at) => {
                    if let Some(noun) = noun_after(at) {
                        found(at, noun);
                        for other in (0..at).rev().take(reach - 1) {
                            if is_adjective(other) && !follows(other) {
                                found(other, noun);
                            } else if !(is_mark(other) || joins(other) && !joins(other + 1)) {
                                break;
                            }
                        }
                    } else if follows(at) {
                        for other in (at..length).take(reach) {
                            if is_adjective(other) && !precedes(other) {
                                found(other, at - 1);
                            } else if !joins(other) || joins(other - 1) {
                                break;
                            }
                        }
                    }
                }
                Self::Amod => {
                    if let Some(noun) = head(at).filter(|&noun| is_noun(noun)) {
                        found(at, noun);
                    }
                }
                Self::Coordination if joins(at + 1) => found(at, at + 2),
                Self::Disjunction
                    if may_disjoin(at + 1) && language.disjunctions.has(form(at + 1)) =>
                {
                    found(at, at + 2)
                }
                Self::Predication if is_predicate(at) => {
                    predicated(at, length, &tag).into_iter().for_each(|other| found(at, other))
                }
                Self::Clause => {
                    verb_of(at, length, &tag).into_iter().for_each(|verb| found(verb, at))
                }
                _ => {}
            }
        }
    }
}

/// The verb or the noun that the adjective at `at` says something of.
fn predicated(at: usize, length: usize, tag: impl Fn(usize) -> Tag) -> Option<usize> {
    let is_modifier = at + 1 < length && tag(at + 1) == Tag::Attributive;
    let subject = || {
        in_clause((0..at).rev(), &tag).find(|&other| !is_modifier && tag(other).pos() == Pos::Noun)
    };
    verb_of(at, length, &tag).or_else(subject)
}

/// The nearest full verb in the clause of the token at `at`.
fn verb_of(at: usize, length: usize, tag: impl Fn(usize) -> Tag) -> Option<usize> {
    let is_verb = |&other: &usize| tag(other).pos() == Pos::Verb;
    let after = in_clause(at + 1..length, &tag).find(is_verb);
    let before = in_clause((0..at).rev(), &tag).find(is_verb);
    after.into_iter().chain(before).min_by_key(|verb| verb.abs_diff(at))
}

/// Those of the positions that come before the clause ends.
fn in_clause(
    outwards: impl Iterator<Item = usize>,
    tag: impl Fn(usize) -> Tag,
) -> impl Iterator<Item = usize> {
    let goes_on =
        move |&at: &usize| tag(at).pos() != Pos::Punctuation && tag(at) != Tag::Subordinator;
    outwards.take(CLAUSE_REACH).take_while(goes_on)
}
