//! The ordinary form of a word that is shouted, elided or marked for gender.

use std::borrow::Cow;

use super::Annotator;
use crate::Pos;
use crate::language::vocabulary::Kind;
use crate::language::without_umlaut;
use crate::token::{capitalise, is_capitalised};

pub(super) const APOSTROPHES: [char; 2] = ['\'', '’'];
pub(super) const GENDER_MARKS: [char; 4] = ['*', '_', ':', '/'];
/// Fewer capitals are an abbreviation; so many are a word even if the lexicon lacks it.
const SHOUTED_LETTERS: (usize, usize) = (4, 8);

impl Annotator {
    /// The form as the lexicon and the tagger would know it.
    pub(super) fn ordinary<'a>(&self, form: &'a str) -> Cow<'a, str> {
        let other = self.quiet(form).or_else(|| self.ungendered(form));
        other
            .or_else(|| self.unelided(form))
            .or_else(|| self.with_last_vowel(form))
            .or_else(|| self.unsyncopated(form))
            .or_else(|| self.with_full_ending(form))
            .or_else(|| self.unswissed(form))
            .map_or(form.into(), Cow::Owned)
    }

    /// A word that a user typed in one case, with a capital if it is only known as a noun.
    pub fn recased(&self, word: &str) -> String {
        let is_mixed = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
        if is_mixed || !self.language.capitalises_nouns {
            return word.into();
        }
        let lower = word.to_lowercase();
        let capitalised = capitalise(&lower);
        let known = [word, &lower, &capitalised].into_iter().find(|case| self.lexicon.has(case));
        known.unwrap_or(word).into()
    }

    /// An adjective's stem with the vowel of its last syllable: *golden* for *goldn*.
    pub(super) fn full_stem(&self, stem: &str) -> Option<String> {
        let ends = &self.language.declension.as_ref()?.weak_syllables;
        let mut full =
            ends.iter().filter_map(|end| Some([stem.strip_suffix(&end[1..])?, end].concat()));
        let is_lemma = || self.lexicon.is_lemma(stem);
        let is_adjective = |full: &str| {
            self.inflects(full)
                || self.lexicon.is_lemma(full)
                    && !self.language.infinitive_endings.ends(full)
                    && self.vocabulary.count(full, Kind::Adjective) > 0.0
        };
        full.find(|full| full.len() > 4 && is_adjective(full) && !is_lemma())
    }

    /// The lemma of a form, if it is one of an adjective.
    pub(super) fn uninflected(&self, form: &str) -> Option<String> {
        let (declension, lower) = (self.language.declension.as_ref()?, form.to_lowercase());
        self.lexicon.lemma(&declension.probe(declension.stem(&lower)?)).map(String::from)
    }

    fn unsyncopated(&self, form: &str) -> Option<String> {
        // In lower case, *andre* is not the name.
        let is_known =
            if is_capitalised(form) { self.lexicon.knows(form) } else { self.lexicon.has(form) };
        let stem = self.language.declension.as_ref()?.stem(form).filter(|_| !is_known)?;
        let full = self.full_stem(&stem.to_lowercase())? + &form[stem.len()..];
        Some(if is_capitalised(form) { capitalise(&full) } else { full })
    }

    /// An adjective, or one used as a noun, with the vowel of its ending: *im Innern*.
    fn with_full_ending(&self, form: &str) -> Option<String> {
        let declension = self.language.declension.as_ref()?;
        let (_, ending) = &declension.probes;
        let stem =
            form.strip_suffix(&ending[1..]).filter(|stem| declension.weak_syllables.ends(stem))?;
        let full = [stem, ending].concat();
        let is_adjective = || {
            let lemma = self.lexicon.lemma(form);
            lemma.map_or(self.inflects(stem), |lemma| {
                lemma != stem && Some(lemma) == self.lexicon.lemma(&full)
            })
        };
        is_adjective().then_some(full)
    }

    /// With *ß* where the rules cannot tell, but the corpus nearly always has it: *Massnahmen*.
    fn unswissed(&self, form: &str) -> Option<String> {
        const RARER: f32 = 30.0;
        let uses = |word: &str| self.vocabulary.entries(word).map(|entry| entry.count).sum::<f32>();
        let sharp = (self.modernise && form.contains("ss")).then(|| form.replacen("ss", "ß", 1))?;
        (uses(&sharp) > RARER * (uses(form) + 1.0) && self.normalise(&sharp) == sharp)
            .then_some(sharp)
    }

    /// A word in capitals, with only its first.
    pub(super) fn quiet(&self, form: &str) -> Option<String> {
        let letters = form.chars().count();
        if letters < SHOUTED_LETTERS.0 || !form.chars().all(|c| c.is_uppercase() || c == 'ß') {
            return None;
        }
        let quiet = capitalise(&form.to_lowercase());
        let is_word = letters >= SHOUTED_LETTERS.1 || self.lexicon.knows(&self.normalise(&quiet));
        (is_word && !self.lexicon.has(form)).then_some(quiet)
    }

    /// *Ärzt\*innen* is *Arzt*, *LehrerInnen* is *Lehrer*, and *nette\*n* is *nette*.
    fn ungendered(&self, form: &str) -> Option<String> {
        let endings = &self.language.feminine_endings;
        let stem = match form.rsplit_once(GENDER_MARKS) {
            Some((stem, ending)) if self.language.is_gender_ending(ending) => stem,
            _ if !form.chars().skip(1).any(char::is_uppercase) => return None,
            _ => endings.iter().find_map(|ending| form.strip_suffix(&capitalise(ending)))?,
        };
        if !(is_capitalised(stem) && stem.ends_with(char::is_lowercase)) {
            return form.contains(GENDER_MARKS).then(|| stem.into());
        }
        let stems = [Some(stem.to_owned()), without_umlaut(stem)].into_iter().flatten();
        let restored = |stem: String| {
            let endings = self.language.dropped_endings.iter().chain([""]);
            endings.map(move |ending| [&stem, ending].concat())
        };
        let uses = |word: &String| match self.vocabulary.noun_count(word) {
            0.0 => f32::from(super::lemmas::by_head(word, Pos::Noun, self).as_ref() == Some(word)),
            uses => uses,
        };
        let nouns = stems.flat_map(restored).filter(|word| uses(word) > 0.0);
        // A bare *In* may end a name, such as *LinkedIn*, and so needs a known noun before it.
        let is_sure = form.contains(GENDER_MARKS) || form.len() - stem.len() > "In".len();
        nouns.max_by(|a, b| uses(a).total_cmp(&uses(b))).or_else(|| is_sure.then(|| stem.into()))
    }

    /// A common word that does not inflect, with the vowel that it has lost unmarked: *heut*.
    fn with_last_vowel(&self, form: &str) -> Option<String> {
        const COMMON: f32 = 1000.0;
        let full = [form, self.language.elided_vowels.iter().next()?].concat();
        let is_common = self.vocabulary.count(&full.to_lowercase(), Kind::Other) >= COMMON;
        (is_common && form.len() > 2 && !self.lexicon.knows(form)).then_some(full)
    }

    /// With the vowel that an apostrophe stands for: *ew'gen*, *Blum'*.
    fn unelided(&self, form: &str) -> Option<String> {
        let (before, after) = form.split_once(APOSTROPHES)?;
        if self.language.elided_vowels.is_empty() {
            return None;
        }
        let vowels = self.language.elided_vowels.iter();
        let is_word = |word: &String| self.lexicon.knows(&self.normalise(word));
        // *Hans' Hut* has lost no vowel.
        let is_genitive =
            after.is_empty() && is_capitalised(form) && self.language.sibilants.ends(before);
        let restored = vowels.map(|vowel| [before, vowel, after].concat()).find(is_word);
        restored.filter(|_| !is_genitive).or_else(|| after.is_empty().then(|| before.into()))
    }
}
