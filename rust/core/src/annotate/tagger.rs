//! The readings of each form, and the choice among them in a sentence.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use foldhash::HashMap;

use super::agreement::{Agreement, Grid, NAME, fit};
use super::model::{TaggerModel, WordTag};
use super::morphology::{BEAM, Morphology};
use super::nouns::total;
use super::participles::Homograph;
use super::tokenizer::address_length;
use super::{Annotator, Era, lemmas};
use crate::error::require;
use crate::interner::Interner;
use crate::language::spelling::retyped;
use crate::language::vocabulary::Kind;
use crate::token::{Token, capitalise, is_capitalised, is_highlighting};
use crate::{Pos, Profile, Result, Tag};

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
/// The uses from which the vocabulary adds a reading, and an adjective's share of them in one form.
const COMMON: f32 = 1.0;
const ONE_FORM: f32 = 0.03;
/// A lemma that has less than this share of a form's weight is never chosen by context.
const LEAST_SHARE: f32 = 1e-3;
const UNSEEN_TRIGRAM: f32 = -20.0;

#[derive(Clone)]
struct Reading {
    model_tag: u8,
    tag: Tag,
    /// P(form | tag), without regard to case and with it.
    scores: [f32; 2],
    lemma: Box<str>,
    number: u32,
    doubt: Option<Arc<Doubt>>,
}

/// Where the tag does not settle the lemma, and the sentence has to.
enum Doubt {
    Noun(Vec<Rival>),
    Verb(Homograph),
}

struct Rival {
    lemma: Box<str>,
    tag: Tag,
    weights: Grid,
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
        let (typed, form) = (form, &*annotator.ordinary(form));
        let numbered = |modern: &str, era| -> Readings {
            let mut readings = self.respelled(form, modern, era, annotator);
            add_doubts(&mut readings, form, modern, annotator);
            (readings.into_iter())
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
        self.cache.insert(typed.into(), by_era);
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
        // A word in lower case is no noun, whatever the model has seen: *schritt*.
        let listed = annotator.lexicon.lemma(form).filter(|_| !is_capitalised(form));
        let is_other =
            |&(tag, _): &(u8, f32)| !matches!(&*self.tags[tag as usize].name, "NN" | "NE");
        let listed = listed.filter(|_| !joint.iter().any(is_other));
        let [as_verb, as_predicate] = [Kind::Verb, Kind::Adjective]
            .map(|kind| listed.map_or(0.0, |lemma| ONE_FORM * words.count(lemma, kind)));
        for (name, uses) in
            [("NN", as_noun), ("ADJA", as_adjective), ("VVFIN", as_verb), ("ADJD", as_predicate)]
        {
            let own = (0..).zip(&self.tags).filter(|(_, tag)| tag.name == name);
            if uses >= COMMON
                && joint.iter().all(|&(tag, _)| self.tags[tag as usize].name != name)
                && let Some((tag, _)) = own.max_by(|a, b| a.1.prior.total_cmp(&b.1.prior))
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
        let frequent = self.frequent_words.get(&word);
        let parses = match frequent {
            _ if is_mark || is_address || word.len() > MAX_ANALYSED_BYTES => Vec::new(),
            // Each tag that was seen needs its lemma, however unlikely its morphemes.
            Some(_) => self.morphology.parse(&word, f32::INFINITY),
            None => self.morphology.parse(&word, BEAM),
        };
        let mut joint =
            frequent.cloned().unwrap_or(parses.iter().map(|p| (p.tag, p.score)).collect());
        self.add_unmet(form, &mut joint, annotator);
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
                doubt: None,
            }];
        };
        joint.retain(|reading| rank(reading) >= best - READING_BEAM);
        joint.truncate(MAX_READINGS);

        let is_no_noun = annotator.language.capitalises_nouns
            && !form.contains(char::is_uppercase)
            && (form.len() < 3 || !annotator.lexicon.has(&capitalise(form)));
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
            let parsed = parse.and_then(|parse| self.morphology.lemma(parse, word_tag));
            let certain = parse.is_some_and(|parse| !parse.guessed);
            // The model joins any stem with any ending, and reads *kannte* as of *können*.
            let is_full_verb = tag == Tag::Auxiliary
                && annotator.language.verbs.is_some()
                && frequent.is_none_or(|tags| {
                    tags.iter().any(|&(own, _)| self.tags[own as usize].name == "VVFIN")
                })
                && annotator.lexicon.lemma(&word).is_some_and(|listed| {
                    Some(listed) != parsed.as_deref()
                        && listed != word
                        && annotator.language.infinitive_endings.ends(listed)
                });
            let tag = if is_full_verb { Tag::Finite } else { tag };
            let lemma = lemmas::tagged(form, tag, parsed, certain, annotator).into();
            let score = score - word_tag.prior;
            Reading {
                model_tag,
                tag,
                scores: [score, score + case(model_tag)],
                lemma,
                number: 0,
                doubt: None,
            }
        };
        joint.into_iter().map(reading).collect()
    }
}

/// Gives nouns their likeliest lemma, and nouns and verbs the others that context may choose.
fn add_doubts(readings: &mut [Reading], form: &str, modern: &str, annotator: &Annotator) {
    let has_pos = |pos| move |reading: &&mut Reading| reading.tag.pos() == pos;
    for reading in readings.iter_mut().filter(has_pos(Pos::Verb)) {
        reading.doubt =
            Homograph::of(modern, &reading.lemma, annotator).map(|verbs| Doubt::Verb(verbs).into());
    }
    let Some(nouns) =
        annotator.language.nouns.as_ref().filter(|_| !annotator.vocabulary.is_empty())
    else {
        return;
    };
    let mut readings: Vec<_> = readings.iter_mut().filter(has_pos(Pos::Noun)).collect();
    let Some(first) = readings.iter().find(|reading| reading.tag == Tag::Noun).or(readings.first())
    else {
        return;
    };
    let [typed, modern] = [form, modern].map(|form| capitalise(&retyped(form)));
    let typed = if annotator.mappings.contains_key(form) { &modern } else { &typed };
    let mut lemmas = annotator.noun_lemmas(nouns, typed, &modern, &first.lemma).0;
    lemmas.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)));
    let Some(least) = lemmas.first().map(|best| LEAST_SHARE * total(&best.1)) else { return };
    lemmas.retain(|(_, weights)| total(weights) >= least);
    let likeliest: Box<str> = lemmas[0].0.as_str().into();
    let rival = |(lemma, weights): (String, Grid)| {
        let is_name = weights[NAME].iter().sum::<f32>() > 2.0 * total(&weights);
        Rival { lemma: lemma.into(), tag: if is_name { Tag::Name } else { Tag::Noun }, weights }
    };
    let doubt =
        (lemmas.len() > 1).then(|| Arc::new(Doubt::Noun(lemmas.into_iter().map(rival).collect())));
    for reading in &mut readings {
        (reading.lemma, reading.doubt) = (likeliest.clone(), doubt.clone());
    }
}

impl Doubt {
    /// The lemma and the tag of the token at `at`.
    fn settled(&self, tokens: &[Token], at: usize, language: &Profile) -> Option<(&str, Tag)> {
        match self {
            Self::Verb(verbs) => Some(verbs.settled(tokens, at, language.verbs.as_ref()?)),
            Self::Noun(rivals) => {
                let nouns = language.nouns.as_ref()?;
                let agreement = Agreement::of(nouns, at, |at| (tokens[at].form, tokens[at].tag));
                let likelihoods = agreement.likelihoods(nouns);
                let fits =
                    rivals.iter().rev().map(|rival| (rival, fit(&rival.weights, &likelihoods)));
                fits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(best, _)| (&*best.lemma, best.tag))
            }
        }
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

/// Whether the capitals of a sentence say anything of its words.
#[derive(Clone, Copy, PartialEq)]
enum Case {
    Telling,
    /// It has none, though its nouns should.
    Lower,
    /// It is shouted, or a title.
    Upper,
}

impl Case {
    fn of(forms: &[&str], language: &Profile) -> Self {
        const LEAST_WORDS: usize = 3;
        let is_lower = |form: &&str| form.starts_with(char::is_lowercase);
        let words =
            || forms.iter().filter(|form| form.len() > 3 && form.starts_with(char::is_alphabetic));
        let is_long = || words().nth(LEAST_WORDS - 1).is_some();
        match language.capitalises_nouns {
            true if !forms.iter().any(|form| is_capitalised(form)) && is_long() => Self::Lower,
            true if !forms.iter().any(|form| form.contains(|c: char| c.is_ascii_lowercase())) => {
                Self::Upper
            }
            false if !words().any(is_lower) && is_long() => Self::Upper,
            _ => Self::Telling,
        }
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

    /// The tokens of a sentence. Marks between its words, which the model would take for the edge
    /// of a phrase, are hidden from it.
    pub fn tag<'b>(&'b mut self, forms: &[&'b str]) -> Vec<Token<'b>> {
        let is_word =
            |form: Option<&&str>| form.is_some_and(|f| f.starts_with(char::is_alphanumeric));
        let shows =
            |form: &&&str| form.as_bytes()[0].is_ascii_alphabetic() || !is_highlighting(form);
        let is_hidden = |&at: &usize| {
            let (before, after) = forms.split_at(at);
            !shows(&&forms[at])
                && (matches!(forms[at], "_" | "*" | "#")
                    || is_word(before.iter().rev().take(3).find(shows))
                        && is_word(after.iter().take(3).find(shows)))
        };
        let hidden: Vec<_> = (0..forms.len()).filter(is_hidden).collect();
        if hidden.is_empty() {
            return self.tag_all(forms);
        }
        let is_shown = |at: &usize| hidden.binary_search(at).is_err();
        let shown: Vec<_> = (0..forms.len()).filter(is_shown).map(|at| forms[at]).collect();
        let mut tokens = self.tag_all(&shown);
        for at in hidden {
            tokens.insert(at, Token::new(forms[at], forms[at], Tag::Punctuation));
        }
        tokens
    }

    /// The Viterbi algorithm over tag trigrams.
    fn tag_all<'b>(&'b mut self, forms: &[&'b str]) -> Vec<Token<'b>> {
        let case = Case::of(forms, self.annotator.language);
        let look_up = |form: &&str| match case {
            Case::Lower => self.look_up(&capitalise(form)),
            _ => self.look_up(form),
        };
        let ids: Vec<_> = forms.iter().map(look_up).collect();
        let Self { tagger, paths, readings, .. } = self;
        paths.clear();
        paths.push(Path { tags: (0, 0), score: 0.0, reading: 0, previous: 0 });
        let (mut last, mut may_open) = (0..1, true);
        for (form, &id) in forms.iter().zip(&ids) {
            let case_counts =
                usize::from(case == Case::Telling && !(may_open && is_capitalised(form)));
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
        let mut doubts = Vec::new();
        let mut tokens: Vec<_> = backwards
            .zip(forms.iter().zip(ids).enumerate().rev())
            .map(|(path, (at, (form, id)))| {
                let reading = &readings[id][path.reading as usize];
                doubts.extend(reading.doubt.as_deref().map(|doubt| (at, doubt)));
                let number = Some(reading.number)
                    .filter(|&n| (n as usize) < MAX_NUMBER && case != Case::Lower);
                Token { reading: number, ..Token::new(form, &reading.lemma, reading.tag) }
            })
            .collect();
        tokens.reverse();
        for (at, doubt) in doubts {
            let token = &tokens[at];
            if let Some((lemma, tag)) = doubt.settled(&tokens, at, self.annotator.language)
                && (lemma != token.lemma || tag.pos() == Pos::Verb && tag != token.tag)
            {
                tokens[at] = Token::new(token.form, lemma, tag);
            }
        }
        retag_adjectives(&mut tokens, self.annotator.language);
        tokens
    }
}

/// Some models tag *the flooded valley* with a verb and *the same day* with a determiner; we want
/// the adjectives.
fn retag_adjectives(tokens: &mut [Token], language: &Profile) {
    let past = language.participle_endings.iter().next();
    for at in 0..tokens.len().saturating_sub(1) {
        let (Token { form, lemma, tag, .. }, next) = (tokens[at].clone(), tokens[at + 1].tag);
        if next.pos() != Pos::Noun || tag == Tag::Attributive {
            continue;
        }
        let before = at.checked_sub(1).map_or(&Token::GAP, |before| &tokens[before]);
        let opens_phrase = || {
            before.tag == Tag::Attributive
                || language.articles.has_in_any_case(before.form)
                || (before.tag == Tag::Adposition && past.is_some_and(|past| form.ends_with(past)))
        };
        let is_participle = tag.pos() == Pos::Verb
            && language.participle_endings.ends(form)
            && !is_capitalised(form);
        if is_participle && opens_phrase() && next == Tag::Noun {
            tokens[at] = Token::new(form, form, Tag::Attributive);
        } else if language.attributive_words.has(lemma) {
            tokens[at] = Token::new(form, lemma, Tag::Attributive);
        }
    }
}
