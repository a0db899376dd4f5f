//! A language as data. Each file in `profiles/` is one, under its ISO 639 code.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::include_dir;
use serde::{Deserialize, Serialize};

use super::Nouns;
use crate::lanes::set_bits;

/// A language's word lists, word order and rules. What a profile leaves out does not apply.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// Its file's name.
    pub code: String,
    /// The tag sets that were made for it alone.
    pub tag_sets: Words,
    /// Where an attributive adjective stands.
    pub adjective_side: Side,
    /// Whether all nouns have a capital.
    pub capitalises_nouns: bool,
    /// Whether a compound is one word, which inflects like its last part.
    pub closes_compounds: bool,
    /// Whether a verb and its particle are one word that a main clause separates.
    pub separates_particles: bool,
    /// Whether the lexicon's lemma is trusted for an adjective, and is not that of a verb.
    pub lists_adjectives: bool,
    /// Whether *3.* is an ordinal.
    pub has_ordinals_with_stop: bool,
    /// Whether an adjective goes with the last of several nouns: *old stone bridge*.
    pub heads_noun_runs: bool,

    /// What stands before an adjective and its noun.
    pub articles: Words,
    /// What joins alternatives, or the ends of a range.
    pub disjunctions: Words,
    /// What follows a suspended hyphen, as in *Ein- und Ausgang*.
    pub conjunctions: Words,
    /// The particles of verbs.
    pub particles: Words,
    /// What keeps a full stop after it.
    pub abbreviations: Words,
    /// Function words, which have a capital only at the start of a sentence.
    pub sentence_openers: Words,
    /// What is a word of its own after an apostrophe, or around one: *'s*, *n't*.
    pub clitics: Words,
    /// What follows an ordinal even without an article: *bis 3. Mai*.
    pub numbered_nouns: Words,
    /// The vowels that an apostrophe may stand for.
    pub elided_vowels: Words,
    /// How the names end whose genitive is a bare apostrophe.
    pub sibilants: Words,
    /// What makes a noun feminine, and may follow a gender mark or have a capital: *LehrerInnen*.
    pub feminine_endings: Words,
    /// What else may follow a gender mark: *eine\*n*.
    pub gender_endings: Words,
    /// What a wiki calls the namespace of images.
    pub wiki_images: Words,
    /// What a wiki calls the namespace of categories.
    pub wiki_categories: Words,

    /// How infinitives end.
    pub infinitive_endings: Words,
    /// What makes an infinitive of a stem, each as `old end>new end`.
    pub stem_to_infinitive: Words,
    /// The plurals that are forms of a verb too, each as `singular>plural`.
    pub irregular_plurals: Words,
    /// Likewise the forms of irregular verbs that the lexicon gives to a rare or made-up one.
    pub irregular_verbs: Words,
    /// What derives a word and is no modifier.
    pub prefixes: Words,
    /// What derives a word and is no head.
    pub suffixes: Words,
    /// What is a modifier and no word, whatever word it looks like.
    pub bound_modifiers: Words,
    /// The suffixes that are spelled like a noun of another gender.
    pub heads_like_suffixes: Words,
    /// What derives a noun or an adjective from the stem of a verb.
    pub deverbal_suffixes: Words,
    /// Phrases whose words are no particles.
    pub fixed_adverbials: Vec<Words>,
    /// What is an adjective before a noun, though the tagger has it as a determiner or an adverb.
    pub attributive_words: Words,
    /// What stands between the parts of a compound.
    pub linking_elements: Words,
    /// What a noun may lose as the first part of a compound.
    pub dropped_endings: Words,
    /// The endings of a verb form that is an adjective after an article or another adjective.
    /// The first is one after a preposition too.
    pub participle_endings: Words,
    /// Where the tags do not tell attributive adjectives from others, but their endings do.
    pub declension: Option<Declension>,
    /// How nouns and what stands before them inflect.
    #[serde(skip_serializing)]
    pub nouns: Option<Nouns>,
    /// How participles and particles behave.
    pub verbs: Option<Verbs>,
    /// How old spellings are modernised.
    pub spelling: Option<SpellingRules>,
    /// The model that tags raw text.
    pub hanta: Option<HanTa>,
}

/// Where an attributive adjective stands, seen from its noun.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Before it.
    Before,
    /// Before it or after it.
    #[default]
    Either,
}

/// The endings of attributive adjectives.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Declension {
    /// Longest first.
    pub endings: Words,
    /// How those end that take no ending: *rosa*, *3.*
    pub uninflected_ends: Words,
    /// An ending that only adjectives have, and another to confirm what the lexicon says of it.
    pub probes: (String, String),
    /// What makes an uninflected adjective of a place's name: *Berliner*.
    pub of_places: String,
    /// The suffixes that derive ordinary adjectives.
    pub suffixes: Words,
    /// The last syllables that may lose their vowel before an ending: *goldne*.
    pub weak_syllables: Words,
    /// How the stem of a superlative ends.
    pub superlative: String,
    /// What is prefixed to superlatives alone.
    pub before_superlatives: Words,
    /// What a present participle adds to its infinitive.
    pub present_participle: String,
    /// How past participles end.
    pub past_participles: Words,
    /// A noun's ending, and how the nouns end that take it.
    pub short_plural: (String, Words),
}

/// The grammar of participles and particles.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Verbs {
    /// What a past participle has before its stem.
    pub participle_prefix: String,
    /// What a regular one has after it.
    pub weak_participle: String,
    /// What makes a finite form of a participle that has lost its prefix, if anything does.
    pub finite_endings: Words,
    /// What an infinitive has more than the first person.
    pub beyond_first_person: String,
    /// What an infinitive may have before its stem.
    pub infinitive_marker: String,
    /// The auxiliaries of most participles, and the copula, which never takes a particle.
    pub auxiliaries: [Words; 2],
    /// The verbs whose perfect has the second, as far as they share a participle with another.
    pub with_second_auxiliary: Words,
    /// The particles that are also prefixes which never part from their verb.
    pub inseparable_too: Words,
    /// The particles that may also follow a noun which they govern.
    pub postpositions: Words,
    /// Prepositions, and the particles that may close their phrase.
    pub circumpositions: Vec<(Words, Words)>,
}

/// What the rules of respelling work on.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SpellingRules {
    /// The language whose words, in a text of today, are not old spellings.
    pub foreign: String,
    /// The stems that lost the *h* of their *th*, each as what stands before it and after it.
    #[serde(deserialize_with = "around_th")]
    pub th_stems: Vec<(String, String)>,
    /// What is replaced anywhere in a word.
    pub rules: Replacements,
    /// Old and new, at the start of a word.
    pub initials: Vec<(String, String)>,
    /// The stems with a long vowel before *ß*.
    pub long_stems: Words,
    /// Long too, but their spelling with *ss* is another word.
    pub long_stems_with_twins: Words,
    /// Long as nouns, short as verbs.
    pub long_noun_stems: Words,
    /// Long where they are all that precedes the *ß*.
    pub long_whole_stems: Words,
    /// Words that have a short vowel in spite of these stems.
    pub short_words: Words,
    /// The vowels.
    pub vowels: String,
    /// What follows *ss* as an ending, and is no word.
    pub endings: Words,
    /// The endings that a common noun takes, and a name does not.
    pub noun_endings: Words,
    /// How derived nouns end, and names do not.
    pub noun_suffixes: Words,
}

/// Old, new, and what must follow (anything, if nothing is listed).
type Replacement = (String, String, Words);

/// Up to 64 of them.
#[derive(Debug, Deserialize, Serialize)]
#[serde(from = "Vec<Replacement>")]
pub struct Replacements {
    all: Vec<Replacement>,
    /// By byte, a bit for each whose old spelling may have it in the first place, and the second.
    #[serde(skip)]
    by_byte: [Vec<u64>; 2],
}

impl From<Vec<Replacement>> for Replacements {
    fn from(all: Vec<Replacement>) -> Self {
        let by_byte = [0, 1].map(|place| {
            let has = |(old, ..): &Replacement, byte| {
                old.as_bytes().get(place).is_none_or(|&own| own == byte)
            };
            let bits =
                |byte| (0..).zip(&all).map(|(bit, own)| u64::from(has(own, byte)) << bit).sum();
            (0..=u8::MAX).map(bits).collect()
        });
        Self { all, by_byte }
    }
}

impl Replacements {
    /// Those that may apply in a word, each with where. Few pass that do not.
    pub(crate) fn candidates(&self, word: &str) -> impl Iterator<Item = (usize, &Replacement)> {
        let ([first, second], bytes) = (&self.by_byte, word.as_bytes());
        (0..bytes.len()).flat_map(move |at| {
            let next = bytes.get(at + 1).copied().unwrap_or(0);
            let bits = first[usize::from(bytes[at])] & second[usize::from(next)];
            set_bits(bits).map(move |number| (at, &self.all[number]))
        })
    }
}

fn around_th<'de, D: serde::Deserializer<'de>>(
    stems: D,
) -> Result<Vec<(String, String)>, D::Error> {
    let parts =
        |stem: &str| stem.split_once("th").map(|(before, after)| (before.into(), after.into()));
    Ok(Words::deserialize(stems)?.iter().filter_map(parts).collect())
}

/// One of HanTa's models.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct HanTa {
    /// Its file.
    pub model: String,
    /// For tags of STTS or Penn, how the model's own begin. The longest match wins.
    pub tags: BTreeMap<String, Words>,
}

/// A list that a profile writes as one string, with spaces between its entries.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(from = "String")]
pub struct Words(Vec<String>);

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(String::from).collect())
    }
}

impl Words {
    /// The entries.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The entries that are written `left>right`.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter_map(|entry| entry.split_once('>'))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.iter().any(|entry| entry.len() == word.len() && has_end(word, entry))
    }

    pub(crate) fn has_in_any_case(&self, word: &str) -> bool {
        self.iter().any(|entry| entry.eq_ignore_ascii_case(word))
    }

    /// Whether an entry is the end of `word`.
    pub(crate) fn ends(&self, word: &str) -> bool {
        self.iter().any(|entry| has_end(word, entry))
    }
}

/// For endings of a few letters, this is far quicker than the call that `ends_with` makes.
#[inline]
fn has_end(word: &str, end: &str) -> bool {
    end.len() <= word.len() && end.bytes().rev().zip(word.bytes().rev()).all(|(a, b)| a == b)
}

/// As `strip_suffix`, for an ending of a few letters.
#[inline]
pub(crate) fn without_end<'a>(word: &'a str, end: &str) -> Option<&'a str> {
    has_end(word, end).then(|| &word[..word.len() - end.len()])
}

static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    let read = |file: &include_dir::File| {
        let profile = toml::from_str(file.contents_utf8()?);
        let profile = profile.unwrap_or_else(|fault| panic!("{:?}: {fault}", file.path()));
        Some(Profile { code: file.path().file_stem()?.to_str()?.into(), ..profile })
    };
    include_dir!("$CARGO_MANIFEST_DIR/src/language/profiles").files().filter_map(read).collect()
});

impl Profile {
    /// Whether a word begins and ends as a participle does: *verloren*, *lachend*.
    pub(crate) fn may_be_participle(&self, word: &str) -> bool {
        self.declension.as_ref().is_some_and(|declension| {
            let has_prefix = self
                .prefixes
                .iter()
                .chain(self.particles.iter())
                .any(|prefix| word.starts_with(prefix));
            let infinitive = word.strip_suffix(&declension.present_participle);
            has_prefix && declension.past_participles.ends(word)
                || infinitive.is_some_and(|verb| self.infinitive_endings.ends(verb))
        })
    }

    /// All that have a file.
    pub fn all() -> &'static [Self] {
        &PROFILES
    }

    /// For a language with no file, one that takes a tagged corpus at its word.
    pub fn of(code: &str) -> &'static Self {
        static OTHER: LazyLock<Profile> = LazyLock::new(Profile::default);
        PROFILES.iter().find(|profile| profile.code == code).unwrap_or(&OTHER)
    }

    /// Whether this may follow a gender mark, with a hyphen or without.
    pub(crate) fn is_gender_ending(&self, ending: &str) -> bool {
        let ending = ending.strip_prefix('-').unwrap_or(ending);
        self.feminine_endings.has_in_any_case(ending) || self.gender_endings.has(ending)
    }

    /// Whether an adjective has the form of an attributive one.
    pub(crate) fn may_be_attributive(&self, form: &str) -> bool {
        self.declension
            .as_ref()
            .is_none_or(|d| d.endings.ends(form) || d.uninflected_ends.ends(form))
    }
}

impl Declension {
    pub(crate) fn stem<'a>(&self, adjective: &'a str) -> Option<&'a str> {
        self.endings.iter().find_map(|ending| without_end(adjective, ending))
    }

    /// The form of a stem that the lexicon has only if this is an adjective.
    pub(crate) fn probe(&self, stem: &str) -> String {
        [stem, &self.probes.0].concat()
    }
}
