//! How nouns inflect, and what the words before one say of its gender, number and case.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::Deserialize;

use super::profile::without_end;
use super::{Words, without_umlaut};

pub(crate) const CASES: usize = 4;
pub(crate) const GENITIVE: usize = 3;
pub(crate) const GENDERS: usize = 3;
/// A table of declension has a row for each gender, and then this one.
pub(crate) const PLURAL: usize = GENDERS;
/// The share of an ending that a profile marks as rare, beside one that it does not.
pub(crate) const RARE: f32 = 0.05;

/// Some cells, one bit each.
pub(crate) type Cells = u16;
/// For each case, the share of a noun's uses in it that have a certain form.
pub(crate) type Shares = [f32; CASES];

/// The grammar of the noun phrase. A table lists its endings row by row, in the order nominative,
/// accusative, dative, genitive: `0` is no ending and `-` no form, `/` parts alternatives, and `?`
/// marks a rare one.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nouns {
    /// Stems with a table of their endings.
    #[serde(deserialize_with = "tables")]
    determiners: HashMap<String, Cells>,
    /// The same for prepositions, as far as they govern a case.
    #[serde(deserialize_with = "tables")]
    prepositions: HashMap<String, Cells>,
    /// An adjective's endings where no determiner stands before it.
    #[serde(deserialize_with = "endings")]
    strong_adjective: HashMap<String, Cells>,
    /// Those after a determiner that has an ending itself.
    #[serde(deserialize_with = "endings")]
    weak_adjective: HashMap<String, Cells>,
    /// The shares of the cases among nouns with no preposition, and with one.
    pub(crate) case_shares: [Shares; 2],
    /// The ways to decline a singular.
    pub(crate) classes: Vec<Class>,
    /// The class of an infinitive that is used as a noun.
    pub(crate) infinitive_class: String,
    /// Two classes that a noun may be in at once, and what its lemma adds in the second.
    pub(crate) doublets: (String, String, String),
    /// How the genitives end that no other form is like. Its link in a compound marks no plural.
    pub(crate) sure_genitive: String,
    /// The endings of a name.
    pub(crate) name: Row,
    /// The endings of a plural.
    pub(crate) plural: Row,
    /// How the plurals end that take no further ending.
    closed_plurals: Words,
    /// What makes a plural of a singular, as `old end>new end`, with `¨` first for an umlaut.
    #[serde(deserialize_with = "plural_rules")]
    plurals: Vec<PluralRule>,
}

#[derive(Debug)]
struct PluralRule {
    written: String,
    has_umlaut: bool,
    old: String,
    new: String,
}

/// A way to decline a singular.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub name: String,
    /// Its row in the tables.
    pub gender: usize,
    pub endings: Row,
    /// How its lemmas end, if not in any way.
    #[serde(default)]
    lemma_ends: Words,
    /// How the lemmas end whose plural may be like their singular.
    #[serde(default)]
    pub unchanged_plurals: Words,
    /// The rules of the plural that it never follows.
    #[serde(default)]
    pub lacks_plurals: Words,
    /// Whether its nouns are adjectives: *Kranke*.
    #[serde(default)]
    pub is_adjectival: bool,
}

/// One row of a table, by ending.
#[derive(Debug, Deserialize)]
#[serde(from = "Words")]
pub(crate) struct Row(Vec<(String, Shares)>);

/// Each cell's endings, each with its weight.
fn cells(table: &Words) -> impl Iterator<Item = (usize, Vec<(&str, f32)>)> {
    fn weighted(ending: &str) -> (&str, f32) {
        let (ending, weight) = ending.strip_prefix('?').map_or((ending, 1.0), |rare| (rare, RARE));
        (ending.trim_start_matches('0'), weight)
    }
    let cells = table.iter().filter(|&cell| cell != "|").enumerate();
    cells
        .filter(|&(_, cell)| cell != "-")
        .map(|(at, cell)| (at, cell.split('/').map(weighted).collect()))
}

impl From<Words> for Row {
    fn from(row: Words) -> Self {
        let mut by_ending = std::collections::BTreeMap::<_, Shares>::new();
        for (case, endings) in cells(&row) {
            let total: f32 = endings.iter().map(|(_, weight)| weight).sum();
            for (ending, weight) in endings {
                by_ending.entry(ending.to_owned()).or_default()[case] = weight / total;
            }
        }
        Self(by_ending.into_iter().collect())
    }
}

impl Row {
    pub fn endings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(ending, _)| &**ending)
    }

    /// The genitive's endings, with none last.
    pub fn genitives(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .rev()
            .filter(|(_, shares)| shares[GENITIVE] > 0.0)
            .map(|(ending, _)| &**ending)
    }

    pub fn is_invariant(&self) -> bool {
        self.0.len() == 1
    }

    /// What `form` is without each of the endings that it has.
    pub fn stems<'a>(&self, form: &'a str) -> impl Iterator<Item = (&'a str, Shares)> {
        let stem =
            move |(ending, shares): &(String, Shares)| Some((without_end(form, ending)?, *shares));
        self.0.iter().filter_map(stem).filter(|(stem, _)| stem.len() > 1)
    }
}

fn declined(stems: &Words, table: &Words, forms: &mut HashMap<String, Cells>) {
    for (cell, endings) in cells(table) {
        for (stem, (ending, _)) in
            stems.iter().flat_map(|stem| endings.iter().map(move |e| (stem, e)))
        {
            *forms.entry([stem.trim_start_matches('0'), ending].concat()).or_default() |= 1 << cell;
        }
    }
}

fn tables<'de, D: serde::Deserializer<'de>>(from: D) -> Result<HashMap<String, Cells>, D::Error> {
    let mut forms = HashMap::default();
    for (stems, table) in Vec::<(Words, Words)>::deserialize(from)? {
        declined(&stems, &table, &mut forms);
    }
    Ok(forms)
}

fn endings<'de, D: serde::Deserializer<'de>>(from: D) -> Result<HashMap<String, Cells>, D::Error> {
    let mut forms = HashMap::default();
    declined(&"0".to_owned().into(), &Words::deserialize(from)?, &mut forms);
    Ok(forms)
}

fn plural_rules<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<PluralRule>, D::Error> {
    let rule = |written: &str| {
        let (old, new) = written.trim_start_matches('¨').split_once('>')?;
        let has_umlaut = written.starts_with('¨');
        Some(PluralRule { written: written.into(), has_umlaut, old: old.into(), new: new.into() })
    };
    Ok(Words::deserialize(from)?.iter().filter_map(rule).collect())
}

fn look_up(table: &HashMap<String, Cells>, word: &str) -> Option<Cells> {
    let lower = || word.starts_with(char::is_uppercase).then(|| word.to_lowercase());
    table.get(word).or_else(|| table.get(&lower()?)).copied()
}

impl Nouns {
    pub(crate) fn determiner(&self, word: &str) -> Option<Cells> {
        look_up(&self.determiners, word)
    }

    pub(crate) fn is_determiner(&self, word: &str) -> bool {
        self.determiner(word).is_some()
    }

    pub(crate) fn preposition(&self, word: &str) -> Option<Cells> {
        look_up(&self.prepositions, word)
    }

    /// Where an adjective's ending fits. Unless it `is_bare`, a determiner may stand before it.
    pub(crate) fn adjective(&self, form: &str, is_bare: bool) -> Option<Cells> {
        let with = |table: &HashMap<String, Cells>| {
            table.iter().find(|(ending, _)| form.ends_with(*ending)).map(|(_, &cells)| cells)
        };
        let weak = with(&self.weak_adjective).filter(|_| !is_bare).unwrap_or(0);
        with(&self.strong_adjective).map(|strong| strong | weak)
    }

    /// The singulars that `form` may be of, each with its class.
    pub(crate) fn singulars<'a>(
        &self,
        form: &'a str,
    ) -> impl Iterator<Item = (&'a str, usize, Shares)> {
        self.classes.iter().enumerate().flat_map(move |(number, class)| {
            let fits = |lemma: &str| class.lemma_ends.is_empty() || class.lemma_ends.ends(lemma);
            let lemmas = class.endings.stems(form).filter(move |(lemma, _)| fits(lemma));
            lemmas.map(move |(lemma, shares)| (lemma, number, shares))
        })
    }

    /// The nominative plurals that `form` may be of.
    pub(crate) fn plurals<'a>(&self, form: &'a str) -> Vec<(&'a str, Shares)> {
        let is_open = |(plural, _): &(&str, _)| !self.closed_plurals.ends(plural);
        let closed = self.closed_plurals.ends(form).then_some((form, [1.0; CASES]));
        self.plural.stems(form).filter(is_open).chain(closed).collect()
    }

    /// The singulars that a nominative plural may be made of, each with its rule.
    pub(crate) fn singulars_of(&self, plural: &str) -> impl Iterator<Item = (String, &str)> {
        self.plurals.iter().filter_map(move |rule| {
            let stem = without_end(plural, &rule.new).filter(|stem| stem.len() > 1)?;
            let stem = if rule.has_umlaut { without_umlaut(stem)?.into() } else { Cow::from(stem) };
            Some(([&stem, &*rule.old].concat(), &*rule.written))
        })
    }
}
