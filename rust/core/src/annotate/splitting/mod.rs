//! The constituents of a compound or particle verb, or the verdict that a word has none.
//!
//! Each way to arrive at a word has a probability: as a string of letters, as a derivation, or as
//! two parts that each form so many other compounds. The likeliest wins, and its share of them all
//! is the confidence.

mod parts;
mod verbs;

use super::Annotator;
use crate::language::vocabulary::Kind;
use crate::language::{Vocabulary, cuts, without_end};
use crate::token::{capitalise, is_capitalised};
use crate::{Pos, Result, Runtime};

const MAX_LETTERS: usize = 80;
const MIN_LETTERS: usize = 2;
/// Among the distinct words of a corpus, the simple ones for each compound.
const SIMPLE: f64 = 0.3;
/// A word with more uses than this is the likelier to be simple.
const USUAL_COUNT: f32 = 10.0;
/// The probability of a certain affix.
const AFFIX: f64 = 0.01;
/// The share of derivations whose stem is no known word.
const UNKNOWN_STEM: f64 = 0.2;
/// How much likelier than all else a cut must be, for no other to be looked for.
const DECISIVE: f64 = 1000.0;
/// How often a compound lacks the gender of its head, or is listed in another form than its lemma.
const IRREGULAR: f64 = 0.02;

/// An expression, and what is known of it already.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A word, or several. It is cut at a `|`, or else at its last space or hyphen.
    pub expression: String,
    /// Its part of speech.
    pub pos: Option<Pos>,
    /// The modifier and the head, as far as the user has named them.
    pub given: (Option<String>, Option<String>),
}

/// How a word is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Of two words.
    Compound,
    /// Of a particle and a verb.
    ParticleVerb,
    /// Of a word and an affix.
    Derived,
    /// Of nothing that is known.
    Simple,
}

/// What an expression consists of.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// The expression's part of speech.
    pub pos: Pos,
    /// How it is made.
    pub verdict: Verdict,
    /// The lemmas of the modifier or particle and of the head, if it has them.
    pub parts: Option<(String, String)>,
    /// The probability of this verdict and this cut; 1 for a cut that was given.
    pub confidence: f64,
}

/// A way to cut a word, with its probability.
pub(super) struct Cut<'a> {
    pub first: &'a str,
    pub head: String,
    pub weight: f64,
}

/// Splits the words of a language.
#[derive(Clone, Copy)]
pub struct Splitter<'a> {
    annotator: &'a Annotator,
    words: &'a Vocabulary,
}

impl<'a> Splitter<'a> {
    /// With the annotator's own vocabulary.
    pub fn new(annotator: &'a Annotator) -> Self {
        Self { annotator, words: &annotator.vocabulary }
    }

    /// With another, for a language that has none of its own.
    pub fn with_vocabulary(self, words: &'a Vocabulary) -> Self {
        Self { words, ..self }
    }

    /// Splits many expressions, in parallel.
    pub fn split_all(self, requests: &[Request], runtime: &Runtime) -> Result<Vec<Split>> {
        const BATCH: usize = 1024;
        let mut batches = vec![Vec::new(); requests.len().div_ceil(BATCH)];
        runtime.progress.start(batches.len());
        runtime.for_each(requests.chunks(BATCH).zip(&mut batches), |(requests, splits)| {
            splits.extend(requests.iter().map(|request| self.split(request)));
            runtime.progress.advance(1)
        })?;
        Ok(batches.into_iter().flatten().collect())
    }

    /// What an expression consists of.
    pub fn split(self, request: &Request) -> Split {
        let text = request.expression.trim_matches(is_joint);
        let whole = text.replace('|', "");
        let word = self.annotator.recased(&self.annotator.normalise(&whole));
        let pos = request.pos.unwrap_or_else(|| self.likely_pos(&word));
        let marked = text.rsplit_once('|').or_else(|| text.rsplit_once(is_joint));
        let given = request.given.0.as_deref().zip(request.given.1.as_deref());
        if let Some((first, last)) = marked.or(given) {
            let first = first.replace('|', "");
            let [first, last] =
                [&first, last].map(|part| self.annotator.normalise(part.trim_matches(is_joint)));
            let mut split = self.at_cut(&first, &last, pos, request.pos.is_some());
            // In a phrase, an adjective shows itself by its ending: *fette Jahre* has no *Fett*.
            if let (Some((modifier, _)), Verdict::Compound) = (&mut split.parts, split.verdict)
                && let Some(adjective) = self.annotator.uninflected(&first)
                && text.contains(' ')
            {
                *modifier = adjective;
            }
            return split;
        }
        if word.chars().count() > MAX_LETTERS {
            return Split { pos, verdict: Verdict::Simple, parts: None, confidence: 0.0 };
        }
        match pos {
            Pos::Verb => self.verb(&word),
            _ => self.nominal(&word, pos, &request.given),
        }
    }

    fn at_cut(self, first: &str, last: &str, pos: Pos, is_pos_given: bool) -> Split {
        let language = self.annotator.language;
        // *give up*
        let follows = !language.separates_particles && language.particles.has(last);
        let (verdict, pos, parts) = match pos {
            _ if follows && (pos == Pos::Verb || !is_pos_given) => {
                (Verdict::ParticleVerb, Pos::Verb, (last.into(), first.into()))
            }
            Pos::Verb => (Verdict::ParticleVerb, pos, (first.to_lowercase(), last.to_lowercase())),
            _ => {
                let head =
                    self.head(last, pos).map_or_else(|| self.cased(last, pos), |(head, _)| head);
                (Verdict::Compound, pos, (self.modifier(first), head))
            }
        };
        Split { pos, verdict, parts: Some(parts), confidence: 1.0 }
    }

    fn nominal(self, word: &str, pos: Pos, given: &(Option<String>, Option<String>)) -> Split {
        let mut cuts = self.cuts(word, pos);
        let is_named = |given: &Option<String>, found: &str| {
            given.as_ref().is_some_and(|given| given.to_lowercase() == found.to_lowercase())
        };
        let agrees = |cut: &Cut| {
            is_named(&given.1, &cut.head)
                || given.0.is_some() && is_named(&given.0, &self.modifier(cut.first))
        };
        // Whoever names a part has said that there are parts.
        let (simple, derived) =
            if *given == (None, None) { self.unsplit(word, pos) } else { (0.0, 0.0) };
        if cuts.iter().any(agrees) {
            cuts.retain(agrees);
        }
        let compound: f64 = cuts.iter().map(|cut| cut.weight).sum();
        let all = (simple + derived + compound).max(f64::MIN_POSITIVE);
        match cuts.into_iter().max_by(|a, b| a.weight.total_cmp(&b.weight)) {
            Some(Cut { first, head, weight }) if compound > simple + derived => {
                let parts = Some((self.modifier(first), head));
                Split { pos, verdict: Verdict::Compound, parts, confidence: weight / all }
            }
            _ => {
                let verdict = if derived > simple { Verdict::Derived } else { Verdict::Simple };
                Split { pos, verdict, parts: None, confidence: 1.0 - compound / all }
            }
        }
    }

    /// The cut that is likelier than all else that the word may be.
    pub(super) fn sure_cut<'b>(self, word: &'b str, pos: Pos) -> Option<Cut<'b>> {
        let (cuts, (simple, derived)) = (self.cuts(word, pos), self.unsplit(word, pos));
        let all = simple + derived + cuts.iter().map(|cut| cut.weight).sum::<f64>();
        cuts.into_iter().find(|cut| cut.weight > all / 2.0)
    }

    /// The ways to cut a lemma in two.
    fn cuts(self, word: &str, pos: Pos) -> Vec<Cut<'_>> {
        if word.chars().count() > MAX_LETTERS {
            return Vec::new();
        }
        let (genders, uses) = (self.genders(word), self.counted(word).max(1.0));
        let suffixes =
            self.annotator.language.suffixes.iter().filter(|&suffix| word.ends_with(suffix));
        let suffix = suffixes.map(str::len).max().unwrap_or(0);
        let cut = |(first, last): (_, &str)| {
            if last.len() <= suffix {
                // *Hühnerei* has the gender of *Ei*, and *Bäckerei* has not.
                let head = self.cased(last, pos);
                let is_head = self.annotator.language.heads_like_suffixes.has(last)
                    && genders & self.genders(&head) != 0;
                return is_head.then(|| Cut { first, head, weight: self.first_weight(first) });
            }
            let (head, weight) = self.head(last, pos)?;
            let clashes =
                genders != 0 && self.genders(&head) != 0 && genders & self.genders(&head) == 0;
            // A compound is seldom much commoner than its head: *Archi|Tektur*.
            let rarity = f64::from(USUAL_COUNT * self.uses(&head, pos) / uses).min(1.0);
            let weight =
                weight * rarity * self.first_weight(first) * if clashes { IRREGULAR } else { 1.0 };
            Some(Cut { first, head, weight })
        };
        cuts(word, MIN_LETTERS).filter_map(cut).collect()
    }

    /// The lemmas that an inflected compound has by its head, each with its probability.
    ///
    /// `heads` gives the lemmas of a last part, each with its share and with what is to go along.
    pub(super) fn inflected<T>(
        self,
        form: &str,
        pos: Pos,
        heads: impl Fn(&str) -> Vec<(String, f32, T)>,
    ) -> Vec<(String, f32, T)> {
        if form.len() > MAX_LETTERS {
            return Vec::new();
        }
        let stems =
            self.annotator.language.suffixes.iter().filter_map(|suffix| without_end(form, suffix));
        let derived: f64 =
            stems.map(|stem| AFFIX * UNKNOWN_STEM * self.words.letters.probability(stem)).sum();
        // The weight of all readings so far, at first of those that are no compound.
        let mut all = SIMPLE * (self.words.letters.probability(form) + derived);
        let mut found = Vec::new();
        // The head starts after the last hyphen, or further on.
        let after_hyphen = form.rfind('-').map(|at| at + 1).filter(|&at| at < form.len());
        let start = after_hyphen.unwrap_or(0);
        let further = cuts(&form[start..], MIN_LETTERS).map(|(first, _)| start + first.len());
        for (first, last) in after_hyphen.into_iter().chain(further).map(|at| form.split_at(at)) {
            let cased = if is_capitalised(last) { last.into() } else { self.cased(last, pos) };
            if !self.annotator.lexicon.has(&cased) && self.words.entries(&cased).next().is_none() {
                continue;
            }
            let (heads, before) = (heads(&cased), all);
            let first_weight = if heads.is_empty() { 0.0 } else { self.first_weight(first) };
            for (head, share, rest) in heads {
                let weight = first_weight * self.last_weight(&head, pos) * f64::from(share);
                let head = if is_capitalised(last) { head } else { head.to_lowercase() };
                found.push(([first, &head].concat(), weight, rest));
                all += weight;
            }
            // A shorter head would inflect as this one does.
            if all > DECISIVE * before {
                break;
            }
        }
        let share = |(lemma, weight, rest)| (lemma, (weight / all) as f32, rest);
        found.into_iter().map(share).filter(|found| found.1 > 0.01).collect()
    }

    /// The probabilities of a word as a simple one and as a derived one.
    fn unsplit(self, word: &str, pos: Pos) -> (f64, f64) {
        let (language, lower) = (self.annotator.language, word.to_lowercase());
        let as_simple = |word: &str, uses: f32| {
            SIMPLE
                * self.words.letters.probability(word)
                * f64::from(uses / USUAL_COUNT).max(1.0).sqrt().sqrt()
        };
        let rests = language.prefixes.iter().filter_map(|prefix| lower.strip_prefix(prefix));
        let prefixed: f64 =
            rests.filter_map(|rest| self.head(rest, pos)).map(|(_, weight)| weight).sum();
        let stems = language.suffixes.iter().filter_map(|suffix| lower.strip_suffix(suffix));
        let (mut simple, mut suffixed) = (as_simple(word, self.counted(word)), 0.0);
        for stem in stems {
            match self.stem_uses(stem) {
                0.0 => simple += AFFIX * UNKNOWN_STEM * as_simple(stem, 0.0),
                uses => suffixed += as_simple(stem, uses),
            }
            // *Gleichgültigkeit* is made of an adjective that is commoner than itself.
            let uses = self.words.count(stem, Kind::Adjective);
            suffixed += if uses > self.counted(word) { self.share(0.0, uses) } else { 0.0 };
        }
        // A name is made of no words, whatever it looks like: *Mozart*.
        let is_name = self.words.count(word, Kind::Name) > self.words.noun_count(word);
        let simple = if is_name { simple / IRREGULAR } else { simple };
        (simple, AFFIX * (prefixed + suffixed + self.of_verb(&lower, pos)))
    }

    fn counted(self, word: &str) -> f32 {
        let others = [Kind::Adjective, Kind::Name].map(|kind| self.words.count(word, kind));
        self.words.noun_count(word) + others.iter().sum::<f32>()
    }

    /// One bit for each gender that a noun has been seen in often enough to tell.
    fn genders(self, noun: &str) -> u8 {
        let Some(nouns) = &self.annotator.language.nouns else { return 0 };
        let entries = self.words.entries(noun);
        let gender = |kind| {
            if let Kind::Singular(class) = kind {
                1 << nouns.classes[class as usize].gender
            } else {
                0
            }
        };
        entries
            .filter(|entry| entry.count >= USUAL_COUNT)
            .fold(0, |bits, entry| bits | gender(entry.kind))
    }

    fn likely_pos(self, text: &str) -> Pos {
        let language = self.annotator.language;
        let is_infinitive = language.infinitive_endings.ends(text);
        let last = text.rsplit(is_joint).next().unwrap_or("");
        let is_lower_case = last.contains(char::is_lowercase) && !last.contains(char::is_uppercase);
        let has_particle = language.particles.iter().any(|particle| text.starts_with(particle));
        match language.capitalises_nouns {
            true if is_lower_case && is_infinitive && !self.is_adjective_rather(text) => Pos::Verb,
            true if is_lower_case => Pos::Adjective,
            false if is_infinitive && has_particle && self.verb(text).parts.is_some() => Pos::Verb,
            _ => Pos::Noun,
        }
    }

    fn cased(self, word: &str, pos: Pos) -> String {
        match self.annotator.language.capitalises_nouns {
            true if pos == Pos::Noun => capitalise(word),
            _ => word.to_lowercase(),
        }
    }
}

fn is_joint(mark: char) -> bool {
    matches!(mark, '|' | '-') || mark.is_whitespace()
}
