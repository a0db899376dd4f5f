//! Which verb a separated particle belongs to: *sie hört heute auf*.

use super::{Annotator, stated};
use crate::token::{Link, Token};
use crate::{Pos, Tag};

/// How many tokens a verb may stand before its particle.
const MAX_DISTANCE: usize = 60;

/// Each verb and its particle, as positions: by the parse if there is one, else by the clause.
pub(crate) fn separated(tokens: &[Token], annotator: &Annotator) -> Vec<(usize, usize)> {
    if !annotator.language.separates_particles {
        return Vec::new();
    }
    let is_verb = |token: &Token| token.tag.pos() == Pos::Verb || token.tag == Tag::Auxiliary;
    let verb_of = |at: usize| match tokens[at].link {
        Link::ParticleOf(_)
            if tokens[at].tag == Tag::Attributive || tokens[at].tag.pos() == Pos::Noun =>
        {
            None
        }
        Link::ParticleOf(verb) => {
            Some(verb as usize).filter(|&verb| tokens.get(verb).is_some_and(is_verb))
        }
        Link::Unparsed => verb_in_clause(tokens, at, annotator),
        _ => None,
    };
    (0..tokens.len()).filter_map(|at| Some((verb_of(at)?, at))).collect()
}

fn verb_in_clause(tokens: &[Token], at: usize, annotator: &Annotator) -> Option<usize> {
    let particle = &tokens[at];
    let closes_clause = || {
        tokens.get(at + 1).is_none_or(|next| match next.tag {
            Tag::Punctuation => !matches!(next.form, "\"" | "„" | "»" | "(" | "'" | "`"),
            tag => matches!(tag, Tag::Comma | Tag::Coordinator),
        })
    };
    // A preposition with nothing after it is a particle that the tagger missed.
    if !(particle.tag == Tag::Particle || (particle.tag == Tag::Adposition && closes_clause())) {
        return None;
    }
    let exists = |verb: usize| {
        let Token { form, lemma, .. } = tokens[verb];
        stated::has_particle(form, lemma, particle.form)
            || annotator.lexicon.has(&[&particle.form.to_lowercase(), lemma].concat())
    };
    let mut verbs = finite_verbs_before(tokens, at);
    let nearest = verbs.next()?;
    if exists(nearest) {
        return Some(nearest);
    }
    let plausible = particle.tag == Tag::Particle && tokens[nearest].tag.pos() == Pos::Verb;
    verbs.next().filter(|&verb| exists(verb)).or((plausible && closes_clause()).then_some(nearest))
}

/// Nearest first, passing over embedded clauses, whose verb comes last and keeps its particle.
fn finite_verbs_before<'a>(tokens: &'a [Token], end: usize) -> impl Iterator<Item = usize> + 'a {
    let is_embedded = |verb: usize| {
        let mut clause = tokens[..verb].iter().rev().take_while(|token| token.tag != Tag::Comma);
        tokens[verb + 1].tag == Tag::Comma && clause.any(|token| token.tag == Tag::Subordinator)
    };
    (end.saturating_sub(MAX_DISTANCE)..end)
        .rev()
        .take_while(|&at| !matches!(tokens[at].form, "." | ";" | "!" | "?"))
        .filter(move |&at| {
            matches!(tokens[at].tag, Tag::Finite | Tag::Auxiliary) && !is_embedded(at)
        })
}
