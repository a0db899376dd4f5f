//! The readings of each form, and the choice among them in a sentence.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use foldhash::HashMap;

use super::model::{TaggerModel, WordTag};
use super::morphology::{BEAM, Morphology};
use super::{Annotator, Era, lemmas};
use crate::error::require;
use crate::interner::Interner;
use crate::token::{Token, is_capitalised};
use crate::{Profile, Result, Tag};

const MAX_READINGS: usize = 5;
/// A reading this much less likely than a form's best is never chosen by context.
const READING_BEAM: f32 = 9.0;
/// Longer tokens are addresses or noise, and analysis takes the square of the length.
const MAX_ANALYSED_BYTES: usize = 80;
/// The cache is emptied beyond this many forms, so that it cannot grow with the corpus.
const MAX_CACHED_FORMS: usize = 1_500_000;
/// More forms would push a thread's own table out of the processor's cache.
const MAX_MET_FORMS: usize = 60_000;
/// The frequent readings are among the first, and later ones need no number.
const MAX_NUMBER: usize = 1 << 23;
const UNSEEN_TRIGRAM: f32 = -20.0;

#[derive(Clone)]
struct Reading {
    model_tag: u8,
    tag: Tag,
    /// P(form | tag), without regard to case and with it.
    scores: [f32; 2],
    lemma: Box<str>,
    number: u32,
}

type Readings = Arc<[Reading]>;

type Met = (Interner, Vec<Readings>);

pub(super) struct Tagger {
    tags: Vec<WordTag>,
    /// Dense: first, second and third tag.
    trigrams: Vec<f32>,
    frequent_words: HashMap<String, Vec<(u8, f32)>>,
    morphology: Morphology,
    /// For each form, its readings in either era.
    cache: DashMap<Box<str>, [Readings; 2], foldhash::fast::RandomState>,
    cached_forms: AtomicUsize,
    next_number: AtomicUsize,
    /// What threads have met in earlier pieces of text, for either era.
    idle: [Mutex<Vec<Met>>; 2],
}

impl Tagger {
    pub fn new(mut model: TaggerModel) -> Result<Self> {
        let n = model.tags.len();
        let trigram_tags = model.tag_trigrams.iter().flat_map(|&(a, b, c, _)| [a, b, c]);
        let word_tags = model.frequent_words.values().flatten().map(|&(tag, _)| tag);
        let mut used = trigram_tags.chain(word_tags).chain(model.word_ends.iter().map(|end| end.2));
        require!(
            (2..256).contains(&n)
                && model.classes.len() < 256
                && used.all(|tag| (tag as usize) < n),
            "the tagger model is malformed"
        );
        let mut trigrams = vec![UNSEEN_TRIGRAM; n * n * n];
        for &(a, b, c, score) in &model.tag_trigrams {
            trigrams[(a as usize * n + b as usize) * n + c as usize] = score;
        }
        Ok(Self {
            morphology: Morphology::new(&mut model),
            tags: model.tags,
            trigrams,
            frequent_words: model.frequent_words,
            cache: DashMap::default(),
            cached_forms: AtomicUsize::new(0),
            next_number: AtomicUsize::new(0),
            idle: Default::default(),
        })
    }

    fn trigram(&self, first: u8, second: u8, third: u8) -> f32 {
        let n = self.tags.len();
        self.trigrams[(first as usize * n + second as usize) * n + third as usize]
    }

    fn readings(&self, form: &str, era: Era, annotator: &Annotator) -> Readings {
        if let Some(known) = self.cache.get(form) {
            return known[era as usize].clone();
        }
        if self.cached_forms.fetch_add(1, Relaxed) % MAX_CACHED_FORMS == MAX_CACHED_FORMS - 1 {
            self.cache.clear();
        }
        let numbered = |modern: &str, era| -> Readings {
            let readings = self.respelled(form, modern, era, annotator).into_iter();
            readings
                .map(|reading| Reading {
                    number: self.next_number.fetch_add(1, Relaxed).min(MAX_NUMBER) as u32,
                    ..reading
                })
                .collect()
        };
        // What an old text does not respell, no text does.
        let old = annotator.normalise_in(form, Era::Old);
        let modern = if old == form { old.clone() } else { annotator.normalise(form) };
        let usual = numbered(&modern, Era::Unknown);
        let old = if old == form { usual.clone() } else { numbered(&old, Era::Old) };
        let by_era = [usual, old];
        let readings = by_era[era as usize].clone();
        self.cache.insert(form.into(), by_era);
        readings
    }

    /// A word is read in its modern spelling, but as a name in its own.
    fn respelled(&self, form: &str, modern: &str, era: Era, annotator: &Annotator) -> Vec<Reading> {
        let respelled = self.analyse(modern, annotator);
        if modern == form || !is_capitalised(form) || annotator.mappings.contains_key(form) {
            return respelled;
        }
        let unchanged = self.analyse(form, annotator);
        let is_name = |reading: &&Reading| reading.tag == Tag::Name;
        // Today a *Wirth* is likelier a name than a slip, so its modern spelling gets no head start.
        if era != Era::Old && form.matches('h').count() > modern.matches('h').count() {
            let noun = respelled.iter().find(|reading| reading.tag == Tag::Noun);
            let with_modern_lemma = |reading: &Reading| match (reading.tag, noun) {
                (Tag::Noun, Some(noun)) => Reading { lemma: noun.lemma.clone(), ..*reading },
                (Tag::Noun, None) => Reading { tag: Tag::Name, lemma: form.into(), ..*reading },
                _ => reading.clone(),
            };
            return unchanged.iter().map(with_modern_lemma).collect();
        }
        let others = respelled.iter().filter(|reading| !is_name(reading));
        others.chain(unchanged.iter().filter(is_name)).cloned().collect()
    }

    fn analyse(&self, form: &str, annotator: &Annotator) -> Vec<Reading> {
        let is_mark = !form.contains(char::is_alphanumeric);
        let word =
            if is_mark { plain_mark(form).into() } else { form.to_lowercase().replace('’', "'") };
        let frequent = self.frequent_words.get(&word);
        let parses = match frequent {
            _ if is_mark || word.len() > MAX_ANALYSED_BYTES => Vec::new(),
            // Each tag that was seen needs its lemma, however unlikely its morphemes.
            Some(_) => self.morphology.parse(&word, f32::INFINITY),
            None => self.morphology.parse(&word, BEAM),
        };
        let mut joint =
            frequent.cloned().unwrap_or(parses.iter().map(|p| (p.tag, p.score)).collect());
        let case = |tag: u8| self.tags[tag as usize].case[usize::from(is_capitalised(form))];
        // A capital may only mark the start of a sentence, but its absence always means something.
        let rank = |&(tag, score): &(u8, f32)| {
            score + if is_capitalised(form) { case(tag).max(-2.0) } else { case(tag) }
        };
        joint.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let Some(best) = joint.first().map(rank) else {
            return vec![Reading {
                model_tag: 1,
                tag: Tag::Other,
                scores: [0.0; 2],
                lemma: form.into(),
                number: 0,
            }];
        };
        joint.retain(|reading| rank(reading) >= best - READING_BEAM);
        joint.truncate(MAX_READINGS);

        let reading = |(model_tag, score): (u8, f32)| {
            let word_tag = &self.tags[model_tag as usize];
            let tag = match Tag::parse(&word_tag.name, form, annotator.language) {
                _ if is_mark => Tag::of_punctuation(form),
                Some(tag) if form.contains(char::is_alphabetic) || tag == Tag::Attributive => tag,
                _ => Tag::Other,
            };
            let parse = parses.iter().find(|parse| parse.tag == model_tag);
            let parsed = parse.and_then(|parse| self.morphology.lemma(parse, word_tag));
            let certain = parse.is_some_and(|parse| !parse.guessed);
            let lemma = lemmas::tagged(form, tag, parsed, certain, annotator).into();
            let score = score - word_tag.prior;
            Reading { model_tag, tag, scores: [score, score + case(model_tag)], lemma, number: 0 }
        };
        joint.into_iter().map(reading).collect()
    }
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

/// The best tag sequence that ends in a certain reading after a certain other.
#[derive(Clone, Copy)]
struct Path {
    tags: (u8, u8),
    score: f32,
    reading: u8,
    previous: u32,
}

/// One thread's use of the tagger. It keeps the forms that it meets, to spare the shared cache.
pub(crate) struct Tagging<'a> {
    annotator: &'a Annotator,
    tagger: &'a Tagger,
    era: Era,
    forms: Interner,
    readings: Vec<Readings>,
    paths: Vec<Path>,
}

impl Drop for Tagging<'_> {
    fn drop(&mut self) {
        if self.readings.len() < MAX_MET_FORMS
            && let Ok(mut idle) = self.tagger.idle[self.era as usize].lock()
        {
            idle.push((std::mem::take(&mut self.forms), std::mem::take(&mut self.readings)));
        }
    }
}

impl<'a> Tagging<'a> {
    pub(super) fn new(annotator: &'a Annotator, tagger: &'a Tagger, era: Era) -> Self {
        let met = tagger.idle[era as usize].lock().ok().and_then(|mut idle| idle.pop());
        let (forms, readings) = met.unwrap_or_default();
        Self { annotator, tagger, era, forms, readings, paths: Vec::new() }
    }

    fn look_up(&mut self, form: &str) -> usize {
        let id = self.forms.intern(form) as usize;
        if id == self.readings.len() {
            self.readings.push(self.tagger.readings(form, self.era, self.annotator));
        }
        id
    }

    /// The lemma of a form out of context, if a tag that is `wanted` is among its likely ones.
    pub fn lemma_as(&mut self, form: &str, wanted: impl Fn(Tag) -> bool) -> Option<String> {
        let id = self.look_up(form);
        let mut likely = self.readings[id].iter().take_while(|reading| {
            // Function words have stray readings as names and adjectives.
            reading.tag.pos().is_content()
        });
        likely.find(|reading| wanted(reading.tag)).map(|reading| reading.lemma.to_string())
    }

    /// The Viterbi algorithm over tag trigrams.
    pub fn tag<'b>(&'b mut self, forms: &[&'b str]) -> Vec<Token<'b>> {
        let ids: Vec<_> = forms.iter().map(|form| self.look_up(form)).collect();
        let Self { tagger, paths, readings, .. } = self;
        paths.clear();
        paths.push(Path { tags: (0, 0), score: 0.0, reading: 0, previous: 0 });
        let (mut last, mut may_open) = (0..1, true);
        for (form, &id) in forms.iter().zip(&ids) {
            let case_counts = usize::from(!(may_open && is_capitalised(form)));
            for (index, reading) in (0..).zip(&*readings[id]) {
                let first = paths.len();
                for previous in last.clone() {
                    let Path { tags: (a, b), score, .. } = paths[previous];
                    let score = score
                        + tagger.trigram(a, b, reading.model_tag)
                        + reading.scores[case_counts];
                    let path = Path {
                        tags: (b, reading.model_tag),
                        score,
                        reading: index,
                        previous: previous as u32,
                    };
                    // Paths that end in the same reading are adjacent.
                    match paths[first..].last_mut().filter(|rival| rival.tags == path.tags) {
                        Some(rival) if rival.score < score => *rival = path,
                        Some(_) => {}
                        None => paths.push(path),
                    }
                }
            }
            last = last.end..paths.len();
            may_open = *form == ":" || (may_open && !form.starts_with(char::is_alphanumeric));
        }
        let total = |path: &Path| path.score + tagger.trigram(path.tags.0, path.tags.1, 0);
        let best = paths[last].iter().max_by(|a, b| total(a).total_cmp(&total(b)));
        let backwards = std::iter::successors(best, |path| Some(&paths[path.previous as usize]));
        let mut tokens: Vec<_> = backwards
            .zip(forms.iter().zip(ids).rev())
            .map(|(path, (form, id))| {
                let reading = &readings[id][path.reading as usize];
                let number = Some(reading.number).filter(|&number| (number as usize) < MAX_NUMBER);
                Token { reading: number, ..Token::new(form, &reading.lemma, reading.tag) }
            })
            .collect();
        tokens.reverse();
        retag_participles(&mut tokens, self.annotator.language);
        tokens
    }
}

/// Some models tag *the flooded valley* with a verb; we want the adjective.
fn retag_participles(tokens: &mut [Token], language: &Profile) {
    let Some(past) = language.participle_endings.iter().next() else { return };
    for at in 1..tokens.len().saturating_sub(1) {
        let (before, Token { form, tag, .. }) = (&tokens[at - 1], tokens[at].clone());
        let opens_phrase = || {
            before.tag == Tag::Attributive
                || language.articles.has_in_any_case(before.form)
                || (before.tag == Tag::Adposition && form.ends_with(past))
        };
        let is_participle = matches!(tag, Tag::Finite | Tag::NonFinite)
            && language.participle_endings.ends(form)
            && !is_capitalised(form);
        if is_participle && opens_phrase() && tokens[at + 1].tag == Tag::Noun {
            tokens[at] = Token::new(form, form, Tag::Attributive);
        }
    }
}
