//! The patterns that make two tokens a pair.

use serde::Deserialize;

use crate::language::Side;
use crate::token::is_highlighting;
use crate::{Pos, Profile, Tag};

/// The longest run of adjectives that is taken to modify one noun, with its commas.
const MAX_STACK: usize = 12;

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
}

impl Relation {
    /// Shows `found` the positions of each pair among `length` tokens. `head` gives the position
    /// that a parse attaches a token to.
    #[inline]
    pub(super) fn find<'a>(
        self,
        language: &Profile,
        length: usize,
        tag: impl Fn(usize) -> Tag,
        form: impl Fn(usize) -> &'a str,
        head: impl Fn(usize) -> Option<usize>,
        mut found: impl FnMut(usize, usize),
    ) {
        let is_noun = |at: usize| at < length && tag(at).pos() == Pos::Noun;
        let joins = |at: usize| matches!(tag(at), Tag::Comma | Tag::Coordinator);
        let are_alike = |at: usize| {
            at + 2 < length
                && tag(at) == tag(at + 2)
                && matches!(tag(at).pos(), Pos::Adjective | Pos::Noun)
        };
        let is_adjective = |at: usize| tag(at) == Tag::Attributive;
        let reach = if self == Self::Stacked { MAX_STACK } else { 1 };
        let is_two_sided = language.adjective_side == Side::Either;
        // Between two nouns, an adjective goes with the second unless a parse says otherwise.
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
        let precedes = |at: usize| noun_after(at).is_some();
        let follows = |at: usize| {
            is_two_sided && at > 0 && is_noun(at - 1) && head(at).is_none_or(|noun| noun == at - 1)
        };
        for at in 0..length {
            let goes_by_order = matches!(self, Self::Adjacent | Self::Stacked) && is_adjective(at);
            match (self, goes_by_order.then(|| noun_after(at)).flatten()) {
                (_, Some(noun)) => {
                    found(at, noun);
                    let run = (0..at).rev().take(reach - 1);
                    run.take_while(|&a| {
                        is_adjective(a) || is_mark(a) || (joins(a) && !joins(a + 1))
                    })
                    .take_while(|&a| !(is_adjective(a) && follows(a)))
                    .filter(|&a| is_adjective(a))
                    .for_each(|adjective| found(adjective, noun));
                }
                _ if goes_by_order && follows(at) => {
                    let run = (at..length).take(reach);
                    run.take_while(|&a| {
                        (is_adjective(a) && !precedes(a)) || (joins(a) && !joins(a - 1))
                    })
                    .filter(|&a| is_adjective(a))
                    .for_each(|adjective| found(adjective, at - 1));
                }
                (Self::Amod, _) if tag(at).pos() == Pos::Adjective => {
                    head(at)
                        .filter(|&noun| is_noun(noun))
                        .into_iter()
                        .for_each(|noun| found(at, noun));
                }
                (Self::Coordination, _) if are_alike(at) && joins(at + 1) => found(at, at + 2),
                (Self::Disjunction, _)
                    if are_alike(at) && language.disjunctions.has(form(at + 1)) =>
                {
                    found(at, at + 2)
                }
                _ => {}
            }
        }
    }
}
