//! Particle verbs, and the words that are derived from verbs.

use super::{MIN_LETTERS, Split, Splitter, Verdict};
use crate::Pos;
use crate::language::cuts;
use crate::language::vocabulary::Kind;

/// The probability of a certain verb as the base of a derivation.
const BASE: f64 = 1e-3;
/// About so many of a particle verb's unparted uses have an infix, and hardly any of another's.
const INFIXED: [f32; 2] = [0.3, 0.01];
/// The uses of one verb are not independent, so that no more than these count.
const TELLING_USES: f32 = 20.0;
/// The odds of a particle, by what the lexicon has.
const SURE: f64 = 100.0;
const LIKELY: f64 = 10.0;

impl Splitter<'_> {
    /// The longest particle wins: *herab|sinken*, not *her|absinken*.
    pub(super) fn verb(self, verb: &str) -> Split {
        let language = self.annotator.language;
        let with_base =
            cuts(verb, MIN_LETTERS).filter(|(_, base)| self.uses(base, Pos::Verb) > 0.0);
        let found: Vec<_> = with_base.map(|cut| (cut, self.separability(cut.0, cut.1))).collect();
        let pos = Pos::Verb;
        if let Some(&((particle, base), confidence)) = found.iter().rfind(|found| found.1 > 0.5) {
            let parts = Some((particle.into(), base.into()));
            return Split { pos, verdict: Verdict::ParticleVerb, parts, confidence };
        }
        let rests = language.prefixes.iter().filter_map(|prefix| verb.strip_prefix(prefix));
        let mut stems = rests.flat_map(|rest| {
            language.infinitive_endings.iter().filter_map(|end| rest.strip_suffix(end))
        });
        let is_derived = found.iter().any(|((first, _), _)| language.prefixes.has(first))
            || stems.any(|stem| self.stem_uses(stem) > 0.0);
        let doubt = found.iter().map(|found| found.1).fold(0.0, f64::max);
        let verdict = if is_derived { Verdict::Derived } else { Verdict::Simple };
        Split { pos, verdict, parts: None, confidence: 1.0 - doubt }
    }

    /// The probability that `first` parts from the verb after it.
    fn separability(self, first: &str, base: &str) -> f64 {
        let (language, lexicon) = (self.annotator.language, &self.annotator.lexicon);
        let is_particle = language.particles.has(first);
        let Some(verbs) = &language.verbs else {
            // Where none ever parts, one that is a prefix too is rather that: *increase*.
            let is_prefix = !language.separates_particles && language.prefixes.has(first);
            return if is_particle && !is_prefix { 0.9 } else { 0.0 };
        };
        let whole = [first, base].concat();
        let has_infix = lexicon.has(&[first, &verbs.infinitive_marker, base].concat());
        let is_either = verbs.inseparable_too.has(first);
        let odds = match (has_infix, is_either) {
            (true, false) => SURE,
            (false, _) if !is_particle => return 0.0,
            (false, true) if lexicon.has(&whole) => 1.0 / LIKELY,
            _ => LIKELY,
        };
        let (uses, infixed) =
            (self.words.count(&whole, Kind::Verb), self.words.count(&whole, Kind::Infixed));
        let weight = if is_either || !has_infix { (TELLING_USES / uses).min(1.0) } else { 0.0 };
        let likelihood = |share: f32| {
            weight * (infixed * libm::logf(share) + (uses - infixed) * libm::logf(1.0 - share))
        };
        let odds = odds * libm::exp((likelihood(INFIXED[0]) - likelihood(INFIXED[1])).into());
        odds / (1.0 + odds)
    }

    /// The probability of a word as made from a verb: *Verbraucher*.
    pub(super) fn of_verb(self, word: &str, pos: Pos) -> f64 {
        let (annotator, language) = (self.annotator, self.annotator.language);
        let stems =
            language.deverbal_suffixes.iter().filter_map(|suffix| word.strip_suffix(suffix));
        // *Spielende* is rather the end of a game.
        let is_noun = |stem: &str| self.uses(&self.cased(stem, Pos::Noun), Pos::Noun) > 1.0;
        let stems = stems.filter(|stem| !(is_noun(stem) && is_noun(&word[stem.len()..])));
        let inflected =
            annotator.lexicon.lemma(word).filter(|_| pos == Pos::Adjective).map(String::from);
        let mut verbs =
            stems.flat_map(|stem| self.infinitives(stem)).chain(inflected).chain([word.into()]);
        // *Staubsauger* is a compound, for all that there is *staubsaugen*.
        let has_noun = |verb: &str| {
            let is_joint =
                |(first, base): (&str, &str)| self.uses(base, Pos::Verb) > 0.0 && is_noun(first);
            self.verb(verb).verdict == Verdict::Simple && cuts(verb, MIN_LETTERS + 1).any(is_joint)
        };
        if verbs.any(|verb| self.uses(&verb, Pos::Verb) > 1.0 && !has_noun(&verb)) {
            BASE
        } else {
            0.0
        }
    }

    /// Whether a word that ends like an infinitive is an adjective: *knochentrocken*.
    pub(super) fn is_adjective_rather(self, word: &str) -> bool {
        let is_participle = self.annotator.lexicon.lemma(word).is_some_and(|lemma| lemma != word);
        let (as_verb, as_adjective) = (self.uses(word, Pos::Verb), self.uses(word, Pos::Adjective));
        let by_head = || {
            let mut lasts = cuts(word, MIN_LETTERS)
                .map(|(_, last)| [Pos::Verb, Pos::Adjective].map(|pos| self.uses(last, pos)));
            lasts.find(|uses| *uses != [0.0; 2]).is_some_and(|[verb, adjective]| adjective > verb)
        };
        is_participle
            || as_adjective > as_verb
            || (self.words.count(word, Kind::Verb) == 0.0 && by_head())
    }
}
