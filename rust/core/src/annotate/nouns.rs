//! The lemmas that a noun's form may have, each weighted by how often it is used in that form.
//!
//! The weights are counts: those of the vocabulary, and small ones for what it has not seen.

use dashmap::DashMap;

use super::Annotator;
use super::agreement::{Grid, NAME};
use super::splitting::Splitter;
use super::stated::common_start;
use crate::Pos;
use crate::language::Nouns;
use crate::language::inflection::{CASES, GENDERS, PLURAL, Shares};
use crate::language::vocabulary::Kind;

/// What the parts of a compound count for, beside its own uses.
const BY_HEAD: f32 = 2.0;
/// With this many uses of its own, a compound's parts count for too little to be looked for.
const WELL_KNOWN: f32 = 100.0;
/// What the lexicon's lemma counts for.
const LISTED: f32 = 0.5;
/// What a guess counts for: a form taken as it is, or the plural of a noun that had none.
const GUESSED: f32 = 0.05;
/// What a form counts for as a name, of which most are unseen.
const UNSEEN_NAME: f32 = 0.3;
/// How much likelier a compound's lemma is if it is a known word.
const KNOWN_COMPOUND: f32 = 5.0;
/// How many times its uses as a name a form must have as a common noun, to be sure as one.
const COMMON: f32 = 5.0;
/// The share of a verb's uses that are as a noun.
const NOMINALISED: f32 = 0.001;
const ANY_CASE: Shares = [1.0; CASES];

/// For each known word that has ended a compound: its lemmas, their shares and their weights.
pub(super) type Heads = DashMap<Box<str>, Vec<(String, f32, Grid)>, foldhash::fast::RandomState>;

/// Lemmas with their weights.
#[derive(Default)]
pub(super) struct Lemmas(pub Vec<(String, Grid)>);

impl Lemmas {
    fn of(&mut self, lemma: &str) -> &mut Grid {
        let at = self.0.iter().position(|(known, _)| known == lemma).unwrap_or_else(|| {
            self.0.push((lemma.into(), Grid::default()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }

    fn add(&mut self, lemma: &str, row: usize, shares: Shares, count: f32) {
        if count > 0.0 {
            self.of(lemma)[row]
                .iter_mut()
                .zip(shares)
                .for_each(|(sum, share)| *sum += share * count);
        }
    }

    /// Whether the form is a common noun far more often than a name.
    pub fn is_common(&self) -> bool {
        let sum = |rows: &[Shares]| rows.as_flattened().iter().sum::<f32>();
        let (common, name): (f32, f32) = (
            self.0.iter().map(|l| sum(&l.1[..NAME])).sum(),
            self.0.iter().map(|l| sum(&l.1[NAME..])).sum(),
        );
        common > COMMON * name
    }

    /// The one that is most used in this form.
    pub fn likeliest(self) -> Option<String> {
        self.0
            .into_iter()
            .max_by(|a, b| total(&a.1).total_cmp(&total(&b.1)))
            .map(|(lemma, _)| lemma)
    }
}

pub(super) fn total(weights: &Grid) -> f32 {
    weights.as_flattened().iter().sum::<f32>() / CASES as f32
}

impl Annotator {
    /// The grammar of nouns, if there is a vocabulary to weigh their lemmas by.
    pub(super) fn weighed_nouns(&self) -> Option<&'static Nouns> {
        self.language.nouns.as_ref().filter(|_| !self.vocabulary.is_empty())
    }

    /// `form` is in today's spelling, and `typed` as a name would be.
    pub(super) fn noun_lemmas(&self, nouns: &Nouns, typed: &str, form: &str) -> Lemmas {
        let mut lemmas = self.simple_nouns(nouns, form);
        for (name, shares) in nouns.name.stems(typed) {
            let unseen = if name == typed { UNSEEN_NAME } else { 0.0 };
            lemmas.add(name, NAME, shares, self.vocabulary.count(name, Kind::Name) + unseen);
        }
        if lemmas.0.iter().map(|(_, weights)| total(weights)).sum::<f32>() < WELL_KNOWN {
            self.add_by_head(nouns, form, &mut lemmas);
        }
        self.add_unseen(nouns, form, form, GUESSED / 2.0, &mut lemmas);
        lemmas
    }

    /// Adds the lemma that the tagger has made of a form's letters.
    pub(super) fn add_guess(&self, nouns: &Nouns, form: &str, guess: &str, lemmas: &mut Lemmas) {
        let is_feminine = |word: &str| self.language.feminine_endings.ends(word);
        let mut singulars = nouns.singulars_of(form).map(|(lemma, _)| lemma);
        let feminine =
            singulars.find(|lemma| is_feminine(form) && is_feminine(lemma) && lemma != form);
        let guess = feminine.as_deref().unwrap_or(guess);
        if guess != form {
            self.add_unseen(nouns, form, guess, GUESSED, lemmas);
        }
    }

    /// What is known of the form as a whole.
    pub(super) fn simple_nouns(&self, nouns: &Nouns, form: &str) -> Lemmas {
        let (mut lemmas, words) = (Lemmas::default(), &self.vocabulary);
        for (lemma, class, shares) in nouns.singulars(form) {
            let own = &nouns.classes[class];
            let unseen = match own {
                _ if own.is_adjectival => self.nominalised_adjective(lemma),
                _ if own.name == nouns.infinitive_class => self.nominalised_verb(lemma),
                _ => 0.0,
            };
            lemmas.add(lemma, own.gender, shares, unseen);
            for entry in
                words.entries(lemma).filter(|entry| entry.kind == Kind::Singular(class as u8))
            {
                let lemma = self.declined_from(nouns, lemma, class).unwrap_or(entry.lemma());
                lemmas.add(lemma, own.gender, shares, entry.count);
            }
            // The plural of an adjective has the endings of its singular.
            lemmas.add(lemma, PLURAL, ANY_CASE, if own.is_adjectival { unseen } else { 0.0 });
        }
        for (plural, shares) in nouns.plurals(form) {
            match words.entry(plural, Kind::Plural) {
                Some(entry) => lemmas.add(entry.lemma(), PLURAL, shares, entry.count),
                None => {
                    let lack_plural =
                        |lemma: &str| words.noun_count(lemma) > 0.0 && words.plurals(lemma) == 0.0;
                    for (lemma, _) in
                        nouns.singulars_of(plural).filter(|(lemma, _)| lack_plural(lemma))
                    {
                        lemmas.add(&lemma, PLURAL, shares, GUESSED);
                    }
                }
            }
        }
        if let Some(listed) = self.listed_noun(form) {
            self.add_unseen(nouns, form, &listed, LISTED, &mut lemmas);
        }
        lemmas
    }

    /// The commoner noun that the lexicon has `lemma` as a case of: *Tod* for *Tode*.
    /// A fixed phrase can make a rare ending so frequent that it was counted as a word.
    fn declined_from(&self, nouns: &Nouns, lemma: &str, class: usize) -> Option<&str> {
        let uses = self.vocabulary.count(lemma, Kind::Singular(class as u8));
        let is_case_of = |listed: &str| {
            nouns.classes[class].endings.stems(lemma).any(|(stem, _)| stem == listed)
        };
        self.lexicon.lemma(lemma).filter(|&listed| {
            listed != lemma && is_case_of(listed) && self.vocabulary.noun_count(listed) > uses
        })
    }

    /// The lexicon's lemma, unless it is of another word: *Ordensbruder* for *Ordensschwestern*.
    pub(super) fn listed_noun(&self, form: &str) -> Option<String> {
        const LONGEST_ENDING: usize = 4;
        let lemma = super::lemmas::with_double_s_of(form, self.lexicon.lemma(form)?);
        let alike = common_start(form, &lemma);
        let is_akin =
            [form, &lemma].iter().all(|word| word.chars().count() - alike <= LONGEST_ENDING);
        // *Lehrerin* is not *Lehrer*, nor *App* *AP*.
        let is_feminine = |word: &str| self.language.feminine_endings.ends(word);
        let capitals = |word: &str| word.matches(char::is_uppercase).count();
        let is_other =
            (is_feminine(form) && !is_feminine(&lemma)) || capitals(form) != capitals(&lemma);
        // An adjective is cited as in *die Jugendliche*, whatever its gender.
        let as_adjective = self.language.declension.as_ref().and_then(|declension| {
            let cited = [declension.stem(&lemma)?, declension.endings.iter().last()?].concat();
            Some(cited).filter(|cited| {
                self.nominalised_adjective(cited) > 0.0 && !self.has_genitive(&lemma)
            })
        });
        (is_akin && alike > 1 && !is_other).then(|| as_adjective.unwrap_or(lemma))
    }

    /// Whether the lexicon has a noun's genitive in *-s*, which no adjective and no plural has.
    pub(super) fn has_genitive(&self, noun: &str) -> bool {
        let mut endings = self.language.nouns.iter().flat_map(|nouns| nouns.name.genitives());
        endings.any(|ending| {
            !ending.is_empty() && self.lexicon.lemma(&[noun, ending].concat()) == Some(noun)
        })
    }

    pub(super) fn nominalised_verb(&self, lemma: &str) -> f32 {
        if !self.language.infinitive_endings.ends(lemma) {
            return 0.0;
        }
        let verb = lemma.to_lowercase();
        let listed = if self.lexicon.is_lemma(&verb) { GUESSED } else { 0.0 };
        listed + NOMINALISED * self.vocabulary.count(&verb, Kind::Verb)
    }

    pub(super) fn nominalised_adjective(&self, lemma: &str) -> f32 {
        let lower = lemma.to_lowercase();
        let stem = self.language.declension.as_ref().and_then(|declension| declension.stem(&lower));
        let is_adjective = |stem: &str| {
            self.inflects(stem)
                || self.inflects(&lemma[..lemma.len() - (lower.len() - stem.len())])
                || self.vocabulary.count(stem, Kind::Adjective) > 0.0
        };
        if stem.is_some_and(is_adjective) { LISTED } else { 0.0 }
    }

    /// A lemma of unknown class: in each one that gives this form, and else as an irregular plural.
    fn add_unseen(&self, nouns: &Nouns, form: &str, lemma: &str, count: f32, lemmas: &mut Lemmas) {
        // Where the lemma's class is known, its forms have been counted.
        let is_known = !self.is_plural(lemma);
        let mut is_singular = false;
        for (_, class, shares) in nouns.singulars(form).filter(|found| found.0 == lemma) {
            is_singular = true;
            if !is_known {
                lemmas.add(lemma, nouns.classes[class].gender, shares, count / GENDERS as f32);
            }
        }
        let is_regular =
            |plural: &str| nouns.singulars_of(plural).any(|(singular, _)| singular == lemma);
        let regular = nouns.plurals(form).into_iter().filter(|(plural, _)| is_regular(plural));
        let shares =
            regular.map(|(_, shares)| shares).next_back().or((!is_singular).then_some(ANY_CASE));
        let count = if self.vocabulary.plurals(lemma) > 0.0 || form == lemma {
            count / 10.0
        } else {
            count
        };
        shares.into_iter().for_each(|shares| lemmas.add(lemma, PLURAL, shares, count));
    }

    /// A compound inflects like its head.
    fn add_by_head(&self, nouns: &Nouns, form: &str, lemmas: &mut Lemmas) {
        let weighed = |last: &str| -> Vec<_> {
            let heads = self.simple_nouns(nouns, last).0;
            let all: f32 = heads.iter().map(|(_, weights)| total(weights)).sum();
            let shared = |(head, weights): (String, Grid)| (head, total(&weights) / all, weights);
            heads.into_iter().map(shared).collect()
        };
        let heads = |last: &str| {
            let known = self.heads.get(last).map(|known| known.clone());
            known.unwrap_or_else(|| self.heads.entry(last.into()).insert(weighed(last)).clone())
        };
        for (lemma, share, weights) in Splitter::new(self).inflected(form, Pos::Noun, heads) {
            let is_known =
                self.vocabulary.noun_count(&lemma) > 0.0 || self.lexicon.is_lemma(&lemma);
            let count =
                BY_HEAD * share / total(&weights) * if is_known { KNOWN_COMPOUND } else { 1.0 };
            (0..).zip(weights).for_each(|(row, shares)| lemmas.add(&lemma, row, shares, count));
        }
    }
}
