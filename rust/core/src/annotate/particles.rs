//! Which verb a separated particle belongs to: *sie hört heute auf*.

use super::{Annotator, stated};
use crate::language::vocabulary::Kind;
use crate::language::{Verbs, Words};
use crate::token::{Link, Token};
use crate::{Pos, Profile, Tag};

/// How many tokens a verb may stand before its particle.
const MAX_DISTANCE: usize = 60;
/// A verb goes with a preposition if this share of its unparted uses follow one.
const ENCLOSING: f32 = 0.03;
/// A postposition is rather a particle if the verb has it in this share of its uses.
const LIKELY_PARTICLE: f32 = 0.002;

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
        Link::Unparsed if may_be_particle(tokens, at) => verb_in_clause(tokens, at, annotator),
        _ => None,
    };
    (0..tokens.len()).filter_map(|at| Some((verb_of(at)?, at))).collect()
}

/// A preposition with nothing after it is a particle that the tagger missed.
#[inline]
fn may_be_particle(tokens: &[Token], at: usize) -> bool {
    let tag = tokens[at].tag;
    tag == Tag::Particle || tag == Tag::Adposition && closes_clause(tokens, at)
}

#[inline(never)]
fn verb_in_clause(tokens: &[Token], at: usize, annotator: &Annotator) -> Option<usize> {
    let (particle, language) = (&tokens[at], annotator.language);
    if is_adverbial(tokens, at, language) {
        return None;
    }
    let lower = particle.form.to_lowercase();
    let is_listed = language.particles.has(&lower);
    // A derived adjective or a participle is written apart: *übrig lassen*, *getrennt leben*.
    let is_derived = language.declension.as_ref().is_some_and(|d| d.suffixes.ends(&lower));
    if !is_listed && (is_derived || language.may_be_participle(&lower)) {
        return None;
    }
    let exists = |&verb: &usize| is_known_verb(tokens, verb, at, &lower, annotator);
    let mut verbs = finite_verbs_before(tokens, at);
    let nearest = verbs.next()?;
    if exists(&nearest) {
        return Some(nearest);
    }
    // Only at the end of its clause may it go with an earlier verb, or make a new one.
    if !closes_clause(tokens, at) {
        return None;
    }
    if let Some(earlier) = verbs.next().filter(exists) {
        return Some(earlier);
    }
    // A new verb can be made with any particle, unless that word has a likelier use here.
    let has_other_use = (language.verbs.as_ref()).is_some_and(|verbs| {
        verbs.postpositions.has(&lower) || may_close(tokens, at, &lower, verbs)
    });
    let is_new = particle.tag == Tag::Particle
        && tokens[nearest].tag.pos() == Pos::Verb
        && is_listed
        && !has_other_use;
    is_new.then_some(nearest)
}

/// Whether the tokens at `verb` and `at` make a known verb, and likely do so here.
fn is_known_verb(
    tokens: &[Token],
    verb: usize,
    at: usize,
    particle: &str,
    annotator: &Annotator,
) -> bool {
    let (Token { form, lemma, tag, .. }, words) = (&tokens[verb], &annotator.vocabulary);
    let whole = [particle, lemma].concat();
    let uses = words.count(&whole, Kind::Verb);
    let is_likely = match annotator.language.verbs.as_ref().filter(|_| !words.is_empty()) {
        // The copula takes no particle.
        Some(verbs) if verbs.auxiliaries[1].has(lemma) => false,
        // *hat etwas vor*, but an auxiliary's clause goes on to its full verb.
        Some(_) if *tag == Tag::Auxiliary => closes_clause(tokens, at),
        // *sieht es vom Balkon aus*, but *geht von der Annahme aus*
        Some(verbs) if may_close(tokens, at, particle, verbs) => {
            words.count(&whole, Kind::Enclosing) > ENCLOSING * uses
        }
        Some(verbs) if verbs.postpositions.has(particle) && tokens[at - 1].tag == Tag::Noun => {
            uses > LIKELY_PARTICLE * words.count(lemma, Kind::Verb)
        }
        _ => true,
    };
    stated::has_particle(form, lemma, tokens[at].form)
        || is_likely && (uses > 0.0 || annotator.lexicon.has(&whole))
}

fn closes_clause(tokens: &[Token], at: usize) -> bool {
    tokens.get(at + 1).is_none_or(|next| match next.tag {
        Tag::Punctuation => !matches!(next.form, "\"" | "„" | "»" | "(" | "'" | "`"),
        tag => matches!(tag, Tag::Comma | Tag::Coordinator),
    })
}

/// Whether the word is part of a fixed phrase (*nach wie vor*), or of any two that are joined like
/// those (*auf und ab*, *mit und ohne Leine*).
fn is_adverbial(tokens: &[Token], at: usize, language: &Profile) -> bool {
    let is_fixed = |phrase: &Words| {
        let mut starts = phrase.iter().enumerate().filter_map(|(offset, _)| at.checked_sub(offset));
        let forms = |start: usize| {
            tokens[start..].iter().map(|token| token.form).chain(std::iter::repeat(""))
        };
        starts.any(|start| {
            phrase.iter().zip(forms(start)).all(|(word, form)| word.eq_ignore_ascii_case(form))
        })
    };
    let is_pair = |first: usize| match tokens.get(first..first + 3) {
        Some([a, joint, b]) if joint.tag == Tag::Coordinator => {
            let are_particles = language.particles.has(a.form) && language.particles.has(b.form);
            are_particles && closes_clause(tokens, first + 2)
                || (a.tag, b.tag) == (Tag::Adposition, Tag::Adposition)
        }
        _ => false,
    };
    is_pair(at)
        || at.checked_sub(2).is_some_and(is_pair)
        || language.fixed_adverbials.iter().any(is_fixed)
}

/// Whether `closer`, if it stood at `at`, could end the phrase before it: *von Anfang an*.
pub(super) fn may_close(tokens: &[Token], at: usize, closer: &str, verbs: &Verbs) -> bool {
    const LONGEST_PHRASE: usize = 5;
    let is_opener = |token: &Token| {
        let mut pairs = verbs.circumpositions.iter();
        pairs.any(|(openers, closers)| closers.has(closer) && openers.has_in_any_case(token.form))
    };
    let phrase = &tokens[at.saturating_sub(LONGEST_PHRASE)..at];
    let Some(opener) = phrase.iter().rposition(is_opener) else { return false };
    match &phrase[opener + 1..] {
        [] => false,
        [_] => true,
        [inner @ .., last] => {
            let is_inner = |token: &Token| {
                matches!(token.tag, Tag::Other | Tag::Attributive | Tag::Name | Tag::Adposition)
            };
            last.tag.pos() == Pos::Noun && inner.iter().all(is_inner)
        }
    }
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
