//! Gender and declension, from the articles and adjectives that forms are seen with.
//!
//! The uses of each form are shared out among the singulars, plurals and names that could have it,
//! by expectation maximisation. Then each such unit is dropped that no use calls for: *zu Hause*
//! needs no noun *Hause*, but *das Weinen* is no form of *Wein*.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::plurals::linked;
use super::{MIN_COUNT, is_word, joint};
use crate::annotate::agreement::{Agreement, NAME, dot};
use crate::annotate::{Annotator, Era};
use crate::language::Nouns;
use crate::language::inflection::{PLURAL, Shares};
use crate::language::vocabulary::{Kind, Line, Vocabulary};
use crate::token::{Token, is_capitalised};
use crate::{Pos, Profile};

const ROUNDS: usize = 25;
/// A unit with less than this share of another's uses cannot stand in for it.
const SERIOUS_RIVAL: f32 = 0.1;

/// How often each form was seen with each evidence.
#[derive(Default)]
pub(super) struct Uses<'a>(HashMap<(&'a str, Agreement), f32>);

type ByForm<'a> = BTreeMap<Cow<'a, str>, BTreeMap<Agreement, f32>>;
/// A way to read a form: the unit's word and kind, its row of the tables, and its cases' shares.
type Way<'a> = (&'a str, Kind, usize, Shares);

/// Uses that are alike, and the units that they may be of.
struct Group {
    count: f32,
    units: Vec<Candidate>,
}

struct Candidate {
    unit: usize,
    likelihood: f32,
    /// Whether the grammar allows these uses, and they are not just slips.
    fits: bool,
}

struct Unit {
    word: String,
    kind: Kind,
    standing: Standing,
    /// The uses of its commonest form, whatever they are of.
    of_form: f32,
}

/// What speaks for a unit. The weakest are the first to be dropped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// It is a compound whose head has no such unit.
    UnlikeItsHead,
    Unlisted,
    /// The lexicon has its forms, but they could be those of another class.
    Possible,
    /// The lexicon leaves no doubt of it.
    Listed,
}

impl Unit {
    /// How many of its `count` uses must be such that no other unit fits them.
    fn needed_uses(&self, count: f32) -> f32 {
        match self.standing {
            Standing::UnlikeItsHead => 3.0 + 0.1 * self.of_form,
            Standing::Unlisted => 0.5 + 0.05 * count + 0.02 * self.of_form,
            Standing::Possible | Standing::Listed => 0.5 + 0.03 * count + 0.005 * self.of_form,
        }
    }
}

impl<'a> Uses<'a> {
    pub fn add(&mut self, sentence: &[Token<'a>], language: &Profile, nouns: &Nouns) {
        for (at, token) in
            sentence.iter().enumerate().filter(|(_, token)| is_capitalised(token.form))
        {
            // After a determiner, a capital outweighs a tagger that has taken the noun for a verb.
            let is_mistagged = || {
                token.tag.pos() == Pos::Verb && at > 0 && nouns.is_determiner(sentence[at - 1].form)
            };
            if token.tag.pos() == Pos::Noun || is_mistagged() {
                let agreement =
                    Agreement::of(language, nouns, at, |at| (sentence[at].form, sentence[at].tag));
                *self.0.entry((token.form, agreement)).or_default() += 1.0;
            }
        }
    }

    /// The singulars, plurals and names that these uses are of.
    pub fn explained(self, nouns: &Nouns, annotator: &Annotator) -> Vec<Line> {
        let (units, groups) = units(&self.by_form(annotator), nouns, annotator);
        let mut counts = shared_out(vec![1.0; units.len()], &groups);
        drop_needless(&units, &groups, &mut counts);
        let counted =
            units.into_iter().zip(shared_out(counts, &groups)).filter(|(_, count)| *count >= 0.5);
        let lines = counted.map(|(unit, count)| (unit.word, unit.kind, count, None));
        let (plurals, mut lines): (Vec<Line>, _) = lines.partition(|line| line.1 == Kind::Plural);
        let singulars = Vocabulary::of(&lines);
        lines.extend(linked(plurals, &singulars, nouns, annotator));
        for (word, kind, _, lemma) in lines.iter_mut().filter(|line| line.1 != Kind::Name) {
            let own = lemma.as_ref().unwrap_or(word);
            let is_other = |doublet: &String| *kind == Kind::Plural || doublet != word;
            *lemma = doublet(own, &singulars, nouns, annotator).filter(is_other).or(lemma.take());
        }
        let words = Vocabulary::of(&lines);
        lines.retain(|(word, kind, count, lemma)| match kind {
            Kind::Name => *count >= MIN_COUNT,
            _ => words.noun_count(lemma.as_ref().unwrap_or(word)) >= MIN_COUNT,
        });
        lines
    }

    /// The uses of each word, in its ordinary form.
    fn by_form(self, annotator: &Annotator) -> ByForm<'a> {
        let mut by_form = ByForm::new();
        for ((form, agreement), count) in self.0.into_iter().filter(|((form, _), _)| is_word(form))
        {
            let uses = by_form.entry(annotator.ordinary(form)).or_default();
            *uses.entry(agreement).or_default() += count;
        }
        by_form
    }
}

/// All units that some form could be of, and the uses in groups.
fn units(by_form: &ByForm, nouns: &Nouns, annotator: &Annotator) -> (Vec<Unit>, Vec<Group>) {
    let modern =
        Vec::from_iter(by_form.keys().map(|typed| annotator.normalise_in(typed, Era::Old)));
    let seen: HashSet<&str> = modern.iter().chain(by_form.keys()).map(|form| &**form).collect();
    let (mut numbers, mut units, mut groups) = (HashMap::default(), Vec::<Unit>::new(), Vec::new());
    for ((typed, uses), form) in by_form.iter().zip(&modern) {
        let mut own = Vec::new();
        let ways = as_common_noun(form, nouns).chain(as_name(typed, by_form, nouns, annotator));
        for (word, kind, row, shares) in ways {
            let number = *numbers.entry((word, kind)).or_insert_with(|| {
                let exists = seen.contains(word) || annotator.lexicon.has(word);
                let standing = exists.then(|| standing(word, kind, nouns, annotator))??;
                units.push(Unit { word: word.into(), kind, standing, of_form: 0.0 });
                Some(units.len() - 1)
            });
            let Some(number) = number else { continue };
            if word == form {
                units[number].of_form = units[number].of_form.max(uses.values().sum());
            }
            own.push((number, row, shares));
        }
        groups.extend(uses.iter().map(|(agreement, &count)| {
            let likelihoods = agreement.likelihoods(nouns);
            let candidate = |&(unit, row, ref shares)| Candidate {
                unit,
                likelihood: dot(shares, &likelihoods[row]),
                fits: agreement.allows(row, shares),
            };
            Group { count, units: own.iter().map(candidate).collect() }
        }));
    }
    (units, groups)
}

fn as_common_noun<'a>(form: &'a str, nouns: &Nouns) -> impl Iterator<Item = Way<'a>> {
    let singulars = nouns.singulars(form).map(|(lemma, class, shares)| {
        (lemma, Kind::Singular(class as u8), nouns.classes[class].gender, shares)
    });
    let plurals = nouns.plurals(form).into_iter();
    singulars.chain(plurals.map(|(plural, shares)| (plural, Kind::Plural, PLURAL, shares)))
}

/// *Europas* is a genitive and *Andreas* is none, since a name is commoner than its genitive.
fn as_name<'a>(
    form: &'a str,
    by_form: &ByForm,
    nouns: &Nouns,
    annotator: &Annotator,
) -> impl Iterator<Item = Way<'a>> {
    let uses_of = |form: &str| by_form.get(form).map_or(0.0, |uses| uses.values().sum::<f32>());
    let is_genitive = nouns.name.stems(form).any(|(name, _)| uses_of(name) > uses_of(form));
    let is_own = !is_genitive || annotator.lexicon.is_lemma(form);
    let is_possible = move |&(name, _): &(&str, _)| if name == form { is_own } else { is_genitive };
    let names = nouns.name.stems(form).filter(is_possible);
    names.map(|(name, shares)| (name, Kind::Name, NAME, shares))
}

/// `None` if there can be no such unit.
fn standing(word: &str, kind: Kind, nouns: &Nouns, annotator: &Annotator) -> Option<Standing> {
    let (lexicon, earlier) = (&annotator.lexicon, &annotator.vocabulary);
    let is_own = |form: &str| annotator.listed_noun(form).is_some_and(|lemma| lemma == word);
    let own = match kind {
        Kind::Singular(class) if nouns.classes[class as usize].is_adjectival => {
            // The lexicon has *Beamte* under *Beamter*.
            let ending = lexicon.lemma(word).and_then(|lemma| lemma.strip_prefix(word));
            let is_adjective = ending.is_some_and(|ending| ending.len() == 1)
                || annotator.nominalised_adjective(word) > 0.0;
            return is_adjective.then_some(Standing::Listed);
        }
        Kind::Singular(class) => {
            let class = &nouns.classes[class as usize];
            let mut genitives = class.endings.genitives().map(|ending| [word, ending].concat());
            let is_also_plural =
                |form: &str| nouns.singulars_of(form).any(|(lemma, _)| lemma == word);
            match genitives.find(|form| is_own(form)) {
                Some(form) if form.ends_with(&nouns.sure_genitive) && form != word => {
                    Standing::Listed
                }
                Some(form) if is_also_plural(&form) => Standing::Possible,
                _ if super::plurals::is_infinitive(word, kind, nouns, annotator)
                    || (class.endings.is_invariant()
                        && nouns
                            .plural
                            .endings()
                            .any(|ending| is_own(&[word, ending].concat()))) =>
                {
                    Standing::Possible
                }
                // *Nordosten* has a genitive of its own, and is none of *Nordost*.
                _ if class.endings.genitives().any(|end| {
                    !end.is_empty()
                        && !end.ends_with(&nouns.sure_genitive)
                        && annotator.has_genitive(&[word, end].concat())
                }) =>
                {
                    return None;
                }
                _ => Standing::Unlisted,
            }
        }
        Kind::Plural => match lexicon.lemma(word) {
            Some(lemma) if lemma != word => Standing::Listed,
            Some(_) => Standing::Possible,
            None => Standing::Unlisted,
        },
        _ => return Some(if is_own(word) { Standing::Possible } else { Standing::Unlisted }),
    };
    Some(match joint(word, annotator).filter(|_| own == Standing::Unlisted) {
        Some((_, last)) if earlier.count(&last, kind) == 0.0 => Standing::UnlikeItsHead,
        Some(_) => Standing::Possible,
        None => own,
    })
}

/// The expected uses of each unit, starting from these.
fn shared_out(mut counts: Vec<f32>, groups: &[Group]) -> Vec<f32> {
    for _ in 0..ROUNDS {
        let weights = std::mem::take(&mut counts);
        counts.resize(weights.len(), 0.0);
        for group in groups {
            let weight = |candidate: &Candidate| weights[candidate.unit] * candidate.likelihood;
            let all = group.units.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
            group.units.iter().for_each(|candidate| {
                counts[candidate.unit] += group.count * (weight(candidate) / all)
            });
        }
    }
    counts
}

/// Sets the count of each unit to 0 whose uses the remaining ones can have as well.
fn drop_needless(units: &[Unit], groups: &[Group], counts: &mut [f32]) {
    let mut groups_of = vec![Vec::new(); units.len()];
    for group in groups {
        group
            .units
            .iter()
            .filter(|candidate| candidate.fits)
            .for_each(|candidate| groups_of[candidate.unit].push(group));
    }

    let mut order: Vec<_> = (0..units.len()).collect();
    order.sort_by(|&a, &b| {
        units[a].standing.cmp(&units[b].standing).then(counts[a].total_cmp(&counts[b]))
    });
    for unit in order {
        let is_rival = |candidate: &Candidate| {
            candidate.unit != unit && counts[candidate.unit] > SERIOUS_RIVAL * counts[unit]
        };
        let is_own = |group: &&&Group| {
            !group.units.iter().any(|candidate| is_rival(candidate) && candidate.fits)
        };
        let own: f32 = groups_of[unit].iter().filter(is_own).map(|group| group.count).sum();
        let is_alone = groups_of[unit].iter().any(|group| !group.units.iter().any(is_rival));
        let is_needed =
            own >= units[unit].needed_uses(counts[unit]) || (is_alone && own >= counts[unit] / 2.0);
        if !is_needed {
            // Its rivals inherit its uses, and are not dropped for having had few.
            let count = std::mem::take(&mut counts[unit]);
            let heirs =
                groups_of[unit].iter().flat_map(|group| &group.units).filter(|heir| heir.fits);
            let heir = heirs.map(|heir| heir.unit).max_by(|&a, &b| counts[a].total_cmp(&counts[b]));
            if let Some(heir) = heir.filter(|&heir| counts[heir] > 0.0) {
                counts[heir] += count;
            }
        }
    }
}

/// The one lemma of a noun that has two nominatives: *Friede* and *Frieden*.
fn doublet(
    lemma: &str,
    singulars: &Vocabulary,
    nouns: &Nouns,
    annotator: &Annotator,
) -> Option<String> {
    let (short_class, long_class, ending) = &nouns.doublets;
    let has = |word: &str, name: &str| {
        let class = nouns.classes.iter().position(|class| class.name == name);
        class.is_some_and(|class| singulars.count(word, Kind::Singular(class as u8)) > 0.0)
    };
    let short = lemma.strip_suffix(ending).unwrap_or(lemma);
    let long = [short, ending].concat();
    let is_long = annotator.lexicon.is_lemma(&long);
    (has(short, short_class) && has(&long, long_class))
        .then(|| if is_long { long } else { short.into() })
}
