//! Which singular a plural belongs to: the one whose class and ending most often take that plural.

use foldhash::HashMap;

use super::joint;
use crate::annotate::Annotator;
use crate::language::Nouns;
use crate::language::vocabulary::{Kind, Line, Vocabulary};

const ROUNDS: usize = 5;
/// How much likelier a plural is of the lemma that the lexicon, or its head, gives it.
const CONFIRMED: f32 = 20.0;
/// A plural that is so much more frequent than its singular may be a word of its own: *Kosten*.
const OWN_WORD: f32 = 5.0;

/// The share of the nouns of a shape that must take a plural, unless something confirms it.
const USUAL: f32 = 0.05;

/// A singular that a plural may be of.
struct Link<'a> {
    lemma: String,
    /// Its class and its last two letters.
    shape: (Kind, String),
    /// The profile's rule that gives the plural, if one does.
    rule: Option<&'a str>,
    weight: f32,
    is_confirmed: bool,
}

/// Each plural with its lemma. One that has none is left out.
pub(super) fn linked(
    plurals: Vec<Line>,
    singulars: &Vocabulary,
    nouns: &Nouns,
    annotator: &Annotator,
) -> Vec<Line> {
    let links: Vec<_> =
        plurals.iter().map(|line| links(&line.0, singulars, nouns, annotator)).collect();
    let (mut by_rule, mut by_shape) = (HashMap::<_, f32>::default(), HashMap::<_, f32>::default());
    let mut best = Vec::new();
    for _ in 0..ROUNDS {
        let weight = |link: &Link| {
            let seen = by_rule.get(&(&link.shape, link.rule)).unwrap_or(&0.0);
            link.weight * (seen + 0.1) / (by_shape.get(&link.shape).unwrap_or(&0.0) + 1.0)
        };
        best = links
            .iter()
            .map(|own| own.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))))
            .collect();
        (by_rule, by_shape) = Default::default();
        for link in best.iter().flatten() {
            *by_rule.entry((&link.shape, link.rule)).or_default() += 1.0;
            *by_shape.entry(&link.shape).or_default() += 1.0;
        }
    }
    let is_usual = |link: &&Link| {
        link.is_confirmed || by_rule[&(&link.shape, link.rule)] > USUAL * by_shape[&link.shape]
    };
    let with_lemma = |((plural, kind, count, _), best): (Line, Option<&Link>)| {
        let listed = annotator.listed_noun(&plural).or_else(|| by_head(&plural, annotator));
        let lemma = match (best.filter(is_usual), listed) {
            (Some(link), Some(listed)) if link.lemma != listed => {
                let (own, other) = (
                    singulars.noun_count(&link.lemma),
                    countable(&listed, singulars, nouns, annotator),
                );
                // A rare singular does not overrule the lexicon (*Kosten*), nor does any where the
                // lexicon's has about as many uses as the plural (*Ausländer*, *zwei Stück*).
                let is_overruled = OWN_WORD * own >= count && OWN_WORD * other < count;
                if is_overruled { link.lemma.clone() } else { listed }
            }
            (Some(link), _) => link.lemma.clone(),
            (None, listed) => listed?,
        };
        Some((plural, kind, count, Some(lemma)))
    };
    plurals.into_iter().zip(best).filter_map(with_lemma).collect()
}

fn links<'a>(
    plural: &str,
    singulars: &Vocabulary,
    nouns: &'a Nouns,
    annotator: &Annotator,
) -> Vec<Link<'a>> {
    // That the form is a lemma too says nothing of it as a plural: *Backen*.
    let confirmed = [annotator.listed_noun(plural), by_head(plural, annotator)]
        .map(|lemma| lemma.filter(|lemma| lemma != plural));
    let mut lemmas: Vec<_> =
        nouns.singulars_of(plural).map(|(lemma, rule)| (lemma, Some(rule))).collect();
    for lemma in confirmed.iter().flatten() {
        if lemmas.iter().all(|regular| regular.0 != *lemma) {
            lemmas.push((lemma.clone(), None));
        }
    }
    let mut links = Vec::new();
    for (lemma, rule) in lemmas {
        let may_have_it = |kind| {
            let Kind::Singular(class) = kind else { return false };
            let class = &nouns.classes[class as usize];
            let is_lacking = rule.is_some_and(|rule| class.lacks_plurals.has(rule));
            !is_lacking
                && !is_infinitive(&lemma, kind, nouns, annotator)
                && (lemma != plural || class.is_adjectival || class.unchanged_plurals.ends(plural))
        };
        let witnesses = confirmed.iter().filter(|other| other.as_ref() == Some(&lemma)).count();
        // *Engländer* is no plural of a name.
        let names = singulars.count(&lemma, Kind::Name);
        let entries = singulars.entries(&lemma).filter(|entry| may_have_it(entry.kind));
        links.extend(entries.map(|entry| Link {
            lemma: lemma.clone(),
            shape: (entry.kind, lemma.chars().rev().take(2).collect()),
            rule,
            is_confirmed: witnesses > 0,
            weight: CONFIRMED.powi(witnesses as i32) * entry.count.sqrt() * entry.count
                / (entry.count + names),
        }));
    }
    links
}

/// Such a noun seldom has a plural: *das Bremsen*.
pub(super) fn is_infinitive(lemma: &str, kind: Kind, nouns: &Nouns, annotator: &Annotator) -> bool {
    matches!(kind, Kind::Singular(class) if nouns.classes[class as usize].name == nouns.infinitive_class)
        && annotator.nominalised_verb(lemma) > 0.0
}

/// The uses of a lemma as a singular that may have a plural.
fn countable(lemma: &str, singulars: &Vocabulary, nouns: &Nouns, annotator: &Annotator) -> f32 {
    let entries = singulars.entries(lemma).filter(|entry| entry.kind != Kind::Name);
    entries
        .filter(|entry| !is_infinitive(lemma, entry.kind, nouns, annotator))
        .map(|entry| entry.count)
        .sum()
}

fn by_head(plural: &str, annotator: &Annotator) -> Option<String> {
    let ((first, last), words) = (joint(plural, annotator)?, &annotator.vocabulary);
    let head = words.entry(&last, Kind::Plural)?;
    Some([first, &head.lemma().to_lowercase()].concat())
}
