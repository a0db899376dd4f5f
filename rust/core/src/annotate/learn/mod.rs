//! Learning a [`Vocabulary`] from a large corpus, with no labels but the tagger's.

mod nouns;
mod plurals;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::splitting::Splitter;
use super::{Annotator, particles};
use crate::index::{Index, PARAGRAPH_END};
use crate::language::Vocabulary;
use crate::language::vocabulary::{Kind, Line};
use crate::token::{Token, capitalise, is_capitalised};
use crate::{Pos, Result, Runtime, Tag};

/// Rarer words are mostly slips and passing names, and would double the table.
const MIN_COUNT: f32 = 4.0;
const ROUNDS_OF_SPLITTING: usize = 4;

type Counts = HashMap<(String, Kind), f32>;

/// The table of an index's words.
///
/// `annotator` made the index: at first with no vocabulary, and then with the one that this gave.
pub fn learn(index: &Index, annotator: &Annotator, runtime: &Runtime) -> Result<String> {
    let (mut counts, mut uses) = (Counts::default(), nouns::Uses::default());
    let mut sentence = Vec::new();
    for ids in index.tokens(0..index.n_tokens())?.split(|&id| id <= PARAGRAPH_END) {
        sentence.clear();
        let types = ids.iter().map(|&id| index.type_of(id));
        sentence.extend(types.map(|found| Token::new(found.form, found.lemma, found.tag)));
        count_words(&sentence, annotator, &mut counts);
        if let Some(nouns) = &annotator.language.nouns {
            uses.add(&sentence, annotator.language, nouns);
        }
        runtime.progress.check()?;
    }
    let mut lines = lines_of(counts, |kind| {
        if matches!(kind, Kind::Infixed | Kind::Enclosing) { 0.0 } else { MIN_COUNT }
    });
    let frequent = Vocabulary::of(&lines);
    lines.retain(|(word, kind, ..)| {
        !matches!(kind, Kind::Infixed | Kind::Enclosing) || frequent.count(word, Kind::Verb) > 0.0
    });
    if let Some(nouns) = &annotator.language.nouns {
        lines.extend(uses.explained(nouns, annotator));
    }
    let lemmas = common_words(index, &Vocabulary::of(&lines));
    let mut parts = Vec::new();
    for _ in 0..ROUNDS_OF_SPLITTING {
        let words = Vocabulary::of(&[&lines[..], &parts].concat());
        parts = runtime
            .install(|| count_parts(&lemmas, Splitter::new(annotator).with_vocabulary(&words)));
        runtime.progress.check()?;
    }
    Ok(Vocabulary::table([lines, parts].concat(), annotator.language))
}

/// The nouns and adjectives, without the names, which end in *-berg* or *-ski* for other reasons.
fn common_words(index: &Index, words: &Vocabulary) -> Vec<(String, Pos)> {
    let types = (0..index.n_types() as u32).map(|id| index.type_of(id));
    let common = types.filter(|found| found.tag == Tag::Noun || found.tag.pos() == Pos::Adjective);
    let distinct: HashSet<_> = common.map(|found| (found.lemma, found.tag == Tag::Noun)).collect();
    let is_common = |lemma: &str| {
        is_word(lemma)
            && !lemma.contains('-')
            && words.count(lemma, Kind::Name) <= words.noun_count(lemma)
    };
    let kept = distinct.into_iter().filter(|(lemma, _)| is_common(lemma));
    kept.map(|(lemma, is_noun)| (lemma.into(), if is_noun { Pos::Noun } else { Pos::Adjective }))
        .collect()
}

fn lines_of(counts: Counts, least: impl Fn(Kind) -> f32) -> Vec<Line> {
    let kept =
        counts.into_iter().filter(|((word, kind), count)| *count >= least(*kind) && is_word(word));
    kept.map(|((word, kind), count)| (word, kind, count, None)).collect()
}

fn is_word(text: &str) -> bool {
    text.len() > 1
        && text.split('-').all(|part| !part.is_empty() && part.chars().all(char::is_alphabetic))
}

/// The first part of a compound as it stands, and the last as a noun. The first pass knows none.
fn joint<'a>(word: &'a str, annotator: &Annotator) -> Option<(&'a str, String)> {
    if annotator.vocabulary.is_empty() || word.contains('-') {
        return None;
    }
    let cut = Splitter::new(annotator).sure_cut(word, Pos::Noun)?;
    Some((cut.first, capitalise(&word[cut.first.len()..])))
}

fn count_words(sentence: &[Token], annotator: &Annotator, counts: &mut Counts) {
    let language = annotator.language;
    let mut count = |word: &str, kind| *counts.entry((word.into(), kind)).or_default() += 1.0;
    let is_parted = |token: &Token| {
        sentence.iter().any(|other| {
            other.tag == Tag::Particle
                && super::stated::has_particle(token.form, token.lemma, other.form)
        })
    };
    for (at, token) in sentence.iter().enumerate() {
        let Token { form, lemma, tag, .. } = *token;
        match tag.pos() {
            Pos::Adjective
                if lemma.len() > 4
                    || language.declension.is_none()
                    || annotator.lexicon.has(lemma) && lemma.len() > 2 =>
            {
                count(lemma, Kind::Adjective)
            }
            Pos::Other if tag == Tag::Other && lemma == form && !is_capitalised(form) => {
                count(lemma, Kind::Other)
            }
            Pos::Noun if language.nouns.is_none() => {
                count(lemma, if tag == Tag::Name { Kind::Name } else { Kind::Noun })
            }
            Pos::Verb if !(tag == Tag::Finite && is_parted(token)) => count(lemma, Kind::Verb),
            _ if tag == Tag::Auxiliary => count(lemma, Kind::Verb),
            _ => {}
        }
        let Some(verbs) = language.verbs.as_ref().filter(|_| tag.pos() == Pos::Verb) else {
            continue;
        };
        let is_participle = has_infix(form, lemma, &verbs.participle_prefix);
        if is_participle || has_infix(form, lemma, &verbs.infinitive_marker) {
            count(lemma, Kind::Infixed);
        }
        // Before a participle, the phrase may name who did it.
        if is_participle {
            continue;
        }
        let closers = verbs.circumpositions.iter().flat_map(|(_, closers)| closers.iter());
        if closers
            .filter(|closer| form.starts_with(closer))
            .any(|closer| particles::may_close(sentence, at, closer, verbs))
        {
            count(lemma, Kind::Enclosing);
        }
    }
}

/// Whether the form has `infix` after a particle, and its lemma has not: *aufzuhören*.
fn has_infix(form: &str, lemma: &str, infix: &str) -> bool {
    form.match_indices(infix).filter(|&(at, _)| at > 1).any(|(at, _)| {
        let (particle, rest) = (&form[..at], &form[at + infix.len()..]);
        lemma.strip_prefix(particle).is_some_and(|base| {
            base.chars().next() == rest.chars().next()
                && base.matches(infix).count() == rest.matches(infix).count()
        })
    })
}

/// In how many distinct compounds each first part and each head stands. The first of them does
/// not count, so that no word confirms its own split.
fn count_parts(lemmas: &[(String, Pos)], splitter: Splitter) -> Vec<Line> {
    let parts = |(lemma, pos): &(String, Pos)| {
        let cut = splitter.sure_cut(lemma, *pos)?;
        Some([(cut.first.to_lowercase(), Kind::First), (cut.head, Kind::Last)])
    };
    let found: Vec<_> = lemmas.par_iter().filter_map(parts).flatten_iter().collect();
    let mut counts = Counts::default();
    found.into_iter().for_each(|part| *counts.entry(part).or_insert(-1.0) += 1.0);
    lines_of(counts, |_| 1.0)
}
