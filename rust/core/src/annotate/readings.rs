//! The tags that a form can have, each with its likelihood and its lemma.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::doubts::{self, Doubt};
use super::lattice::{BEAM, Lattice, WIDEST_BEAM};
use super::model::{TaggerModel, WordTag};
use super::morphology::Morphology;
use super::tokenizer::address_length;
use super::{Annotator, Era, lemmas};
use crate::language::spelling::retyped;
use crate::language::vocabulary::Kind;
use crate::token::{capitalise, is_capitalised};
use crate::word_map::{Key, WordMap};
use crate::{Pos, Result, Tag};

pub(super) const MAX_READINGS: usize = 5;
/// A reading this much less likely than a form's best is never chosen by context.
const READING_BEAM: f32 = 9.0;
/// Longer tokens are addresses or noise, and analysis takes the square of the length.
const MAX_ANALYSED_BYTES: usize = 80;
/// The share of an adjective's or verb's uses that one of its forms has.
const ONE_FORM: f32 = 0.03;

#[derive(Clone)]
pub(super) struct Reading {
    pub model_tag: u8,
    pub tag: Tag,
    /// P(form | tag), without regard to case and with it.
    pub scores: [f32; 2],
    pub lemma: Box<str>,
    pub doubt: Option<Arc<Doubt>>,
    pub number: u32,
}

impl Reading {
    /// Whether it is of this noun, whatever the context.
    pub fn is_surely(&self, noun: &str, tag: Tag) -> bool {
        (&*self.lemma, self.tag) == (noun, tag)
            && self.doubt.as_deref().is_none_or(Doubt::is_slight)
    }

    pub fn only(model_tag: u8, tag: Tag, (lemma, doubt): doubts::Lemma) -> Vec<Self> {
        vec![Self { model_tag, tag, scores: [0.0; 2], lemma, doubt, number: 0 }]
    }
}

/// What a model knows of single words.
#[derive(Deserialize, Serialize)]
pub(super) struct Analyser {
    pub tags: Vec<WordTag>,
    /// For each name, the commonest of the tags that have it.
    named: WordMap<u8>,
    frequent_words: WordMap<Vec<(u8, f32)>>,
    morphology: Morphology,
}

impl Analyser {
    pub fn new(model: &mut TaggerModel) -> Result<Self> {
        let (morphology, tags) = (Morphology::new(model)?, std::mem::take(&mut model.tags));
        let mut named = WordMap::default();
        for (number, tag) in (0..).zip(&tags).skip(1) {
            let commonest = named.entry(Key::of(&tag.name)).or_insert(number);
            if tags[usize::from(*commonest)].prior <= tag.prior {
                *commonest = number;
            }
        }
        Ok(Self {
            tags,
            named,
            frequent_words: model
                .frequent_words
                .drain()
                .map(|(word, tags)| (Key::of(&word), tags))
                .collect(),
            morphology,
        })
    }

    /// `modern` is `form` in today's spelling, as a text from `era` has it.
    pub fn readings(
        &self,
        form: &str,
        modern: &str,
        era: Era,
        annotator: &Annotator,
    ) -> Vec<Reading> {
        let Some(nouns) = annotator.weighed_nouns() else {
            return self.respelled(form, modern, era, annotator);
        };
        let [typed, noun] = [form, modern].map(|form| capitalise(&retyped(form)));
        let typed = if annotator.mappings.contains_key(form) { &noun } else { &typed };
        let weigh = || annotator.noun_lemmas(nouns, typed, &noun);
        let mut lemmas = is_capitalised(form).then(weigh);
        // Half of all forms are nouns beyond doubt, and need not be parsed.
        if let Some(sure) =
            lemmas.take_if(|lemmas| lemmas.is_common() && !self.may_be_other(modern, annotator))
            && let Some((tag, lemma)) =
                self.named.get(&Key::of("NN")).copied().zip(doubts::of_noun(sure))
        {
            return Reading::only(tag, Tag::Noun, lemma);
        }
        let mut readings = self.respelled(form, modern, era, annotator);
        let mut as_nouns: Vec<_> =
            readings.iter_mut().filter(|reading| reading.tag.pos() == Pos::Noun).collect();
        let Some(guess) = as_nouns.iter().min_by_key(|reading| reading.tag != Tag::Noun) else {
            return readings;
        };
        let mut lemmas = lemmas.unwrap_or_else(weigh);
        annotator.add_guess(nouns, &noun, &guess.lemma, &mut lemmas);
        if let Some(lemma) = doubts::of_noun(lemmas) {
            as_nouns.iter_mut().for_each(|reading| (reading.lemma, reading.doubt) = lemma.clone());
        }
        readings
    }

    /// Whether a form may have its capital only for opening a sentence.
    fn may_be_other(&self, form: &str, annotator: &Annotator) -> bool {
        const SHORTEST_ADJECTIVE: usize = 3;
        let lower = form.to_lowercase();
        let stem =
            annotator.language.declension.as_ref().and_then(|declension| declension.stem(&lower));
        let ends_in_adjective = |stem: &str| {
            let mut ends = stem
                .char_indices()
                .map(|(at, _)| &stem[at..])
                .filter(|end| end.len() >= SHORTEST_ADJECTIVE);
            ends.any(|end| annotator.vocabulary.count(end, Kind::Adjective) > 0.0)
        };
        let is_of_place =
            annotator.language.declension.as_ref().and_then(|d| form.strip_suffix(&d.of_places));
        self.is_frequent(&lower)
            || annotator.lexicon.has(&lower)
            || stem.is_some_and(ends_in_adjective)
            || is_of_place.is_some_and(|place| annotator.vocabulary.count(place, Kind::Name) > 0.0)
    }

    fn is_frequent(&self, word: &str) -> bool {
        self.frequent_words.contains_key(&Key::of(word))
    }

    fn is_frequent_verb(&self, word: &str) -> bool {
        let mut tags = self.frequent_words.get(&Key::of(word)).into_iter().flatten();
        tags.any(|&(tag, _)| self.tags[tag as usize].name.starts_with('V'))
    }

    fn is_noun(&self, tag: u8) -> bool {
        matches!(&*self.tags[tag as usize].name, "NN" | "NE")
    }

    /// A word is read in its modern spelling, but as a name in its own.
    fn respelled(&self, form: &str, modern: &str, era: Era, annotator: &Annotator) -> Vec<Reading> {
        let respelled = self.analyse(modern, annotator);
        if modern == form || !is_capitalised(form) || annotator.mappings.contains_key(form) {
            return respelled;
        }
        let unchanged = self.analyse(form, annotator);
        let is_name = |reading: &&Reading| reading.tag == Tag::Name;
        if era != Era::Old && may_be_name_today(form, modern) {
            let noun = respelled.iter().find(|reading| reading.tag == Tag::Noun);
            let with_modern_lemma = |reading: &Reading| match (reading.tag, noun) {
                (Tag::Noun, Some(noun)) => Reading { lemma: noun.lemma.clone(), ..reading.clone() },
                (Tag::Noun, None) => {
                    Reading { tag: Tag::Name, lemma: form.into(), ..reading.clone() }
                }
                _ => reading.clone(),
            };
            return unchanged.iter().map(with_modern_lemma).collect();
        }
        let others = respelled.iter().filter(|reading| !is_name(reading));
        let both: Vec<_> = others.chain(unchanged.iter().filter(is_name)).cloned().collect();
        if both.is_empty() { respelled } else { both }
    }

    /// The model has met some common nouns and adjectives only as other words: *List*, *laute*.
    fn add_unmet(&self, form: &str, joint: &mut Vec<(u8, f32)>, annotator: &Annotator) {
        let words = &annotator.vocabulary;
        if annotator.language.nouns.is_none() {
            return;
        }
        let as_noun = if is_capitalised(form) { words.noun_count(form) } else { 0.0 };
        let as_adjective = annotator
            .uninflected(form)
            .map_or(0.0, |lemma| ONE_FORM * words.count(&lemma, Kind::Adjective));
        // It guesses a determiner from an ending, though it has met all that there are.
        if as_adjective > 0.0 && !self.is_frequent(&form.to_lowercase()) {
            joint.retain(|&(tag, _)| self.tags[tag as usize].name != "X");
        }
        if as_adjective > 0.0 && !is_capitalised(form) {
            joint.retain(|&(tag, _)| !self.is_noun(tag));
        }
        // It guesses an adjective from the ending of a finite verb: *qualmt*, *schlang*.
        if !self.is_frequent(form) && is_only_finite(form, annotator) {
            joint.retain(|&(tag, _)| self.tags[tag as usize].name != "ADJD");
        }
        // A word in lower case is no noun, whatever the model has seen: *schritt*.
        let listed = annotator.lexicon.lemma(form).filter(|_| !is_capitalised(form));
        let listed = listed.filter(|_| joint.iter().all(|&(tag, _)| self.is_noun(tag)));
        let [as_verb, as_predicate] = [Kind::Verb, Kind::Adjective]
            .map(|kind| listed.map_or(0.0, |lemma| ONE_FORM * words.count(lemma, kind)));
        for (name, uses) in
            [("NN", as_noun), ("ADJA", as_adjective), ("VVFIN", as_verb), ("ADJD", as_predicate)]
        {
            if uses > 0.0
                && joint.iter().all(|&(tag, _)| self.tags[tag as usize].name != name)
                && let Some(&tag) = self.named.get(&Key::of(name))
            {
                joint.push((tag, libm::logf(uses / words.tokens)));
            }
        }
    }

    fn analyse(&self, form: &str, annotator: &Annotator) -> Vec<Reading> {
        let is_mark = !form.contains(char::is_alphanumeric);
        let is_address = address_length(form) == Some(form.len());
        let word =
            if is_mark { plain_mark(form).into() } else { form.to_lowercase().replace('’', "'") };
        let frequent = self.frequent_words.get(&Key::of(&word));
        let lattice = match frequent {
            _ if is_mark || is_address || word.len() > MAX_ANALYSED_BYTES => Lattice::default(),
            // Each tag that was seen needs its lemma, however unlikely its morphemes.
            Some(_) => Lattice::of(&word, &self.morphology, WIDEST_BEAM),
            None => Lattice::of(&word, &self.morphology, BEAM),
        };
        let parses = &lattice.parses;
        let mut joint =
            frequent.cloned().unwrap_or_else(|| parses.iter().map(|p| (p.tag, p.score)).collect());
        self.add_unmet(form, &mut joint, annotator);
        let case = |tag: u8| self.tags[tag as usize].case[usize::from(is_capitalised(form))];
        // A capital may only mark the start of a sentence, but its absence always means something.
        let rank = |&(tag, score): &(u8, f32)| {
            score + if is_capitalised(form) { case(tag).max(-2.0) } else { case(tag) }
        };
        joint.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let Some(best) = joint.first().map(rank) else {
            // The model has no reading, but the decoder needs some tag, and 0 is the edge.
            return Reading::only(1, Tag::Other, (form.into(), None));
        };
        joint.retain(|reading| rank(reading) >= best - READING_BEAM);
        joint.truncate(MAX_READINGS);

        let is_no_noun = is_no_noun(form, annotator);
        let reading = |(model_tag, score): (u8, f32)| {
            let word_tag = &self.tags[model_tag as usize];
            let tag = match Tag::parse(&word_tag.name, form, annotator.language) {
                _ if is_mark => Tag::of_punctuation(form),
                // *km*, *de*
                Some(tag) if tag.pos() == Pos::Noun && is_no_noun => Tag::Other,
                Some(tag) if form.contains(char::is_alphabetic) || tag == Tag::Attributive => tag,
                _ => Tag::Other,
            };
            let parse = parses.iter().find(|parse| parse.tag == model_tag);
            let parsed =
                parse.and_then(|parse| self.morphology.lemma(lattice.morphemes(parse), word_tag));
            let certain = parse.is_some_and(|parse| !parse.guessed);
            let is_full_verb =
                tag == Tag::Auxiliary && lemmas::is_other_verb(&word, parsed.as_deref(), annotator);
            let tag = if is_full_verb { Tag::Finite } else { tag };
            let lemma = lemmas::tagged(form, tag, parsed.clone(), certain, annotator);
            let (tag, (lemma, doubt)) = match tag.pos() {
                Pos::Verb => self.verb(&word, tag, lemma, parsed, annotator),
                _ => (tag, (lemma.into(), None)),
            };
            let score = score - word_tag.prior;
            Reading {
                model_tag,
                tag,
                scores: [score, score + case(model_tag)],
                lemma,
                doubt,
                number: 0,
            }
        };
        joint.into_iter().map(reading).collect()
    }

    /// The tag and the lemma of a lower-case form that the model takes for a verb.
    fn verb(
        &self,
        form: &str,
        tag: Tag,
        lemma: String,
        parsed: Option<String>,
        annotator: &Annotator,
    ) -> (Tag, doubts::Lemma) {
        if let Some(other) = lemmas::rather_than_verb(form, tag, &lemma, annotator) {
            return (other, (form.into(), None));
        }
        // Where no ending shows an infinitive, the lexicon has many that no one writes: *develope*.
        let is_surer = |parsed: &String| {
            annotator.language.infinitive_endings.is_empty()
                && parsed != form
                && self.is_frequent_verb(parsed)
                && !self.is_frequent(&lemma)
        };
        (tag, doubts::of_verb(form, parsed.filter(is_surer).unwrap_or(lemma), annotator))
    }
}

/// Whether the lexicon has a form as a verb's, and it can be no adjective or participle.
fn is_only_finite(form: &str, annotator: &Annotator) -> bool {
    let (language, words) = (annotator.language, &annotator.vocabulary);
    let (Some(verbs), Some(lemma)) = (&language.verbs, annotator.lexicon.lemma(form)) else {
        return false;
    };
    // A bare stem may be the adjective that its verb is made of: *bleich*.
    let is_strong = || !lemma.starts_with(form) && words.count(form, Kind::Adjective) == 0.0;
    lemma != form
        && words.count(lemma, Kind::Verb) > 0.0
        && (form.ends_with(&verbs.weak_participle) || is_strong())
        && !(annotator.inflects(form) || language.may_be_participle(form))
}

/// Today a *Wirth* is likelier a name than a slip, so its modern spelling gets no head start.
pub(super) fn may_be_name_today(form: &str, modern: &str) -> bool {
    form != modern
        && is_capitalised(form)
        && form.matches('h').count() > modern.matches('h').count()
}

/// Whether a form lacks a noun's capital, and that is no slip: it is a word as it stands (*mir*),
/// or no common noun is spelled so (*km*, *van*).
fn is_no_noun(form: &str, annotator: &Annotator) -> bool {
    const COMMON: f32 = 50.0;
    let (lexicon, words) = (&annotator.lexicon, &annotator.vocabulary);
    let is_common_noun = || {
        let lemma = lexicon.lemma(&capitalise(form));
        lemma.is_some_and(|lemma| words.is_empty() || words.noun_count(lemma) >= COMMON)
    };
    annotator.language.capitalises_nouns
        && !form.contains(char::is_uppercase)
        && (form.len() < 3 || words.count(form, Kind::Other) >= COMMON || !is_common_noun())
}

/// The mark that stands for this one in newspaper text of the 1990s, which the models know.
fn plain_mark(mark: &str) -> &str {
    match mark {
        "," | "." | ";" | ":" | "!" | "?" | "(" | ")" => mark,
        "[" => "(",
        "]" => ")",
        "„" | "“" | "”" | "»" | "«" | "‚" | "‘" | "’" | "›" | "‹" | "\"" | "'" | "`" => {
            "\""
        }
        _ => "-",
    }
}
