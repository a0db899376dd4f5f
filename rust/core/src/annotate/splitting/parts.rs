//! The first and the last part of a compound: what each stands for, and how likely it is.

use super::{IRREGULAR, MIN_LETTERS, Splitter};
use crate::Pos;
use crate::language::vocabulary::Kind;
use crate::language::without_umlaut;
use crate::token::is_capitalised;

/// The compounds of a large corpus, for a vocabulary that has counted none.
const USUAL_COMPOUNDS: f32 = 3e5;
/// A word with `n` uses is expected in `READINESS * sqrt(n)` compounds that have not been seen.
const READINESS: f64 = 0.05;
/// The share of first parts that are no known word.
const UNKNOWN: f64 = 0.01;
/// How readily a word is a first part, beside a noun as it stands or in its plural.
const LINKED: f32 = 0.1;
const OF_VERB: f32 = 0.15;
const OF_ADJECTIVE: f32 = 0.3;
const OF_ADVERB: f32 = 0.1;
const OF_NAME: f32 = 0.05;
const SHORTENED: f32 = 0.3;
/// A first part that is no word is written in lower case if it forms so many compounds: *mindest*.
const BOUND: f32 = 10.0;
/// A verb forms no more compounds for having more uses than these: *wollen*, *scheinen*.
const FULL_VERB_USES: f32 = 3000.0;

impl Splitter<'_> {
    pub(super) fn share(self, seen: f32, uses: f32) -> f64 {
        let all = if self.words.compounds > 0.0 { self.words.compounds } else { USUAL_COMPOUNDS };
        (f64::from(seen) + READINESS * f64::from(uses).sqrt()) / f64::from(all)
    }

    /// The probability that a compound begins like this.
    pub(super) fn first_weight(self, first: &str) -> f64 {
        let (language, lower) = (self.annotator.language, first.to_lowercase());
        if let Some(word) = first.strip_suffix('-') {
            // A hyphen is a joint, whatever stands before it.
            return self.words.letters.probability(word).sqrt();
        }
        if language.prefixes.has(&lower) {
            return 0.0;
        }
        let seen = self.words.count(&lower, Kind::First);
        let uses =
            if seen > 0.0 { 0.0 } else { self.sources(&lower).iter().map(|source| source.1).sum() };
        let unknown =
            if lower.len() > 2 { UNKNOWN * self.words.letters.probability(first) } else { 0.0 };
        self.share(seen, uses) + unknown
    }

    /// The probability that a compound has this head.
    pub(super) fn last_weight(self, head: &str, pos: Pos) -> f64 {
        // *Es* and *Ja* are nouns only in mention.
        let is_mention = head.len() <= MIN_LETTERS
            && self.words.count(&head.to_lowercase(), Kind::Other) > self.words.noun_count(head);
        match is_mention || self.annotator.language.suffixes.has_in_any_case(head) {
            true => 0.0,
            false => self.share(self.words.count(head, Kind::Last), self.uses(head, pos)),
        }
    }

    /// The lemma of a last part, and its probability. A lemma stands for itself.
    pub(super) fn head(self, last: &str, pos: Pos) -> Option<(String, f64)> {
        let (annotator, cased) = (self.annotator, self.cased(last, pos));
        if self.uses(&cased, pos) > 0.0 {
            let weight = self.last_weight(&cased, pos);
            return Some((cased, weight));
        }
        let listed =
            annotator.lexicon.lemma(&cased).filter(|_| !annotator.language.suffixes.has(last))?;
        let lemma = match &annotator.language.nouns {
            Some(nouns) if pos == Pos::Noun => annotator.simple_nouns(nouns, &cased).likeliest()?,
            // The lexicon also has *ment* as a form of *ming*.
            _ if cased.starts_with(listed) || pos == Pos::Noun && cased.ends_with('s') => {
                listed.into()
            }
            _ => return None,
        };
        let weight = IRREGULAR * self.last_weight(&lemma, pos);
        (weight > 0.0).then_some((lemma, weight))
    }

    /// The lemma that a first part stands for: *Löwe* for *Löwen*, *schreiben* for *Schreib*.
    pub(super) fn modifier(self, first: &str) -> String {
        let (language, lower) = (self.annotator.language, first.to_lowercase());
        if first.chars().skip(1).any(|letter| letter.is_uppercase() || " -".contains(letter)) {
            return first.into();
        }
        if language.bound_modifiers.has(&lower) {
            return lower;
        }
        let seen = self.words.count(&lower, Kind::First);
        let adverb = (lower.clone(), OF_ADVERB * self.words.count(&lower, Kind::Other));
        // What begins far more compounds than *Sonder* has uses is not that word.
        let sources = self.sources(&lower).into_iter().chain([adverb]);
        let sources =
            sources.filter(|source| source.1 > if seen < BOUND { 0.0 } else { seen / BOUND });
        if let Some((lemma, _)) = sources.max_by(|a, b| a.1.total_cmp(&b.1)) {
            return lemma;
        }
        if seen >= BOUND || self.annotator.lexicon.is_lemma(&lower) || !language.capitalises_nouns {
            return lower;
        }
        // A compound as a first part ends as its head would.
        let as_head = |last: &str| {
            let nouns = self
                .sources(&last.to_lowercase())
                .into_iter()
                .filter(|source| is_capitalised(&source.0));
            Vec::from_iter(
                nouns.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(lemma, _)| (lemma, 1.0, ())),
            )
        };
        let noun = self.cased(first, Pos::Noun);
        let lemmas =
            self.inflected(&noun, Pos::Noun, as_head).into_iter().filter(|found| found.1 > 0.5);
        lemmas.map(|found| found.0).next().unwrap_or(noun)
    }

    /// The uses of the words that a derivation from this stem can start from.
    pub(super) fn stem_uses(self, stem: &str) -> f32 {
        let plain = without_umlaut(stem);
        let stems = [Some(stem), plain.as_deref()]
            .into_iter()
            .flatten()
            .filter(|stem| stem.len() > MIN_LETTERS);
        stems.flat_map(|stem| self.sources(stem)).map(|source| source.1).sum()
    }

    /// The lemmas that a first part may stand for, each with its uses, weighted by the change.
    fn sources(self, lower: &str) -> Vec<(String, f32)> {
        let (language, noun) = (self.annotator.language, self.cased(lower, Pos::Noun));
        let mut found = Vec::new();
        let mut add = |lemma: String, pos: Pos, readiness: f32| {
            let uses = self.uses(&lemma, pos);
            let uses = if pos == Pos::Verb { uses.min(FULL_VERB_USES) } else { uses };
            found.extend((uses > 0.0).then_some((lemma, uses * readiness)));
        };
        // *Mais* and *Eis* are far likelier themselves than *Mai* and *Ei* with a link.
        let seems_linked =
            language.nouns.as_ref().is_some_and(|n| noun.ends_with(&n.sure_genitive));
        let as_it_is = if seems_linked { 1.0 / IRREGULAR as f32 } else { 1.0 };
        add(noun.clone(), Pos::Noun, as_it_is);
        add(lower.into(), Pos::Adjective, OF_ADJECTIVE);
        let plural = self.words.entry(&noun, Kind::Plural);
        let listed = || self.annotator.lexicon.lemma(&noun).filter(|_| language.nouns.is_none());
        if let Some(lemma) =
            plural.map(|entry| entry.lemma()).or_else(listed).filter(|&lemma| lemma != noun)
        {
            add(
                lemma.into(),
                Pos::Noun,
                if language.closes_compounds { 1.0 } else { IRREGULAR as f32 },
            );
        }
        // A noun seldom loses an ending if that makes it another word: *Zinne*, *Funke*.
        let is_word = self.annotator.lexicon.is_lemma(&noun);
        let mut stems = vec![(&*noun, if is_word { IRREGULAR as f32 } else { SHORTENED })];
        for link in language.linking_elements.iter() {
            let Some(stem) =
                noun.strip_suffix(link).filter(|stem| stem.chars().count() > MIN_LETTERS)
            else {
                continue;
            };
            // A link that looks like a plural is rare on a noun whose plural it is not.
            let is_plural_like =
                language.nouns.as_ref().is_some_and(|nouns| !link.ends_with(&nouns.sure_genitive));
            add(stem.into(), Pos::Noun, if is_plural_like { IRREGULAR as f32 } else { LINKED });
            stems.extend((link.len() == 1 && !is_plural_like).then_some((stem, LINKED)));
        }
        // *Schul-* and *Gebirgs-* have lost an ending, which an adjective such as *Linke* does not.
        for (stem, readiness) in stems {
            let lost = language.dropped_endings.iter().filter(|&ending| !stem.ends_with(ending));
            lost.map(|ending| [stem, ending].concat())
                .filter(|noun| !self.is_adjectival(noun))
                .for_each(|noun| add(noun, Pos::Noun, readiness));
        }
        self.infinitives(lower).for_each(|verb| add(verb, Pos::Verb, OF_VERB));
        if language.infinitive_endings.is_empty() {
            add(lower.into(), Pos::Verb, OF_VERB);
        }
        let genitives = language.nouns.iter().flat_map(|nouns| nouns.name.stems(&noun));
        for name in genitives.map(|(name, _)| name).chain([&*noun]) {
            let uses = self.words.count(name, Kind::Name)
                * OF_NAME
                * if name == noun { as_it_is } else { LINKED };
            found.extend((uses > 0.0).then(|| (name.into(), uses)));
        }
        found
    }

    fn is_adjectival(self, noun: &str) -> bool {
        let is_own = self.annotator.lexicon.is_lemma(noun);
        !is_own && self.annotator.nominalised_adjective(noun) > 0.0
    }

    /// The infinitives that a stem may have.
    pub(super) fn infinitives(self, stem: &str) -> impl Iterator<Item = String> {
        let rules = self.annotator.language.stem_to_infinitive.pairs();
        rules.filter_map(move |(old, new)| Some([stem.strip_suffix(old)?, new].concat()))
    }

    /// How often a lemma is used as this part of speech. One that only the lexicon has counts once.
    pub(crate) fn uses(self, lemma: &str, pos: Pos) -> f32 {
        let (annotator, words) = (self.annotator, self.words);
        let counted = match pos {
            Pos::Noun => words.noun_count(lemma),
            Pos::Verb => words.count(lemma, Kind::Verb),
            _ => words.count(lemma, Kind::Adjective),
        };
        if counted > 0.0 {
            return counted;
        }
        // Nearly any three letters are some abbreviation or name.
        let least_bytes = if words.is_empty() { 3 } else { 4 };
        let is_own = |listed: &str| {
            listed == lemma || (pos == Pos::Verb && annotator.language.verbs.is_none())
        };
        let fits_pos = || match pos {
            Pos::Noun => words.entries(lemma).all(|e| matches!(e.kind, Kind::First | Kind::Last)),
            Pos::Verb => annotator.language.infinitive_endings.ends(lemma),
            _ => annotator.inflects(lemma),
        };
        let is_listed =
            lemma.len() >= least_bytes && annotator.lexicon.lemma(lemma).is_some_and(is_own);
        if is_listed && fits_pos() { 1.0 } else { 0.0 }
    }
}
