//! Today's spelling of a word, by the [`SpellingRules`] of its language.
//!
//! Rules only propose. A respelling is taken if it gives a common word of the lexicon, with as few
//! changes as will do. A word that could be right today (*Rath* is a name, *Doctor* foreign) is
//! respelled only in a text that is evidently old.

use std::borrow::Cow;

use super::{Declension, Lexicon, SpellingRules};
use crate::token::{composed, is_capitalised};

const MAX_WORD_BYTES: usize = 64;
const MAX_SITES: usize = 5;
/// How many words with *th* are looked at to date a text, and of how many one must be old.
const DATING_SAMPLE: usize = 60;
const ONE_OLD_IN: usize = 6;
const LONG_TEXT_BYTES: usize = 1 << 16;

/// What a text shows of its age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Era {
    /// It may be of today.
    #[default]
    Unknown,
    /// It is spelled as before 1901.
    Old,
    /// Wortfeld wrote it, and a user may have corrected it, so its lemmas are final.
    Settled,
}

impl Era {
    /// What follows the key of a token from this era, until its lemma is settled.
    pub(crate) fn mark(self) -> &'static str {
        match self {
            Self::Unknown => "",
            Self::Old => "\n",
            Self::Settled => "\n\n",
        }
    }

    /// A key without its mark, and the era that this stood for.
    pub(crate) fn unmarked(key: &str) -> (&str, Self) {
        let without = |era: Self| Some((key.strip_suffix(era.mark())?, era));
        without(Self::Settled).or(without(Self::Old)).unwrap_or((key, Self::Unknown))
    }
}

struct Site {
    at: usize,
    old: &'static str,
    new: &'static str,
}

impl Site {
    fn is_sharp_s(&self) -> bool {
        self.old.ends_with('ß') || self.old == "ss"
    }

    fn is_th(&self) -> bool {
        self.old.ends_with('h')
    }

    /// The other rules would turn many foreign words into native ones by chance.
    fn is_native(&self) -> bool {
        self.is_sharp_s()
            || self.is_th()
            || self.new.starts_with(['Ä', 'Ö', 'Ü', 'ä', 'ö', 'ü', 'J'])
    }
}

/// The rules, with the words that confirm or forbid what they propose.
#[derive(Clone, Copy)]
pub(crate) struct Speller<'a> {
    pub rules: &'static SpellingRules,
    pub declension: Option<&'static Declension>,
    pub own: &'a Lexicon,
    /// The foreign words that text of today is full of.
    pub foreign: &'a Lexicon,
}

impl Speller<'_> {
    /// A text is old if, among its words with *th*, many can only be old.
    pub fn era(self, text: &str) -> Era {
        let places = |th| memchr::memmem::find_iter(text.as_bytes(), th).take(DATING_SAMPLE);
        // A long text shows enough without a second search.
        let capitals = (text.len() < LONG_TEXT_BYTES).then(|| places("Th")).into_iter().flatten();
        let places = places("th").chain(capitals);
        // A name that keeps coming up is one witness.
        let words: foldhash::HashSet<_> = places.map(|at| word_around(text, at)).collect();
        let old = words
            .iter()
            .filter(|word| self.th_sites(word).next().is_some() && self.loses_an_h(word))
            .count();
        if old > 0 && old * ONE_OLD_IN >= words.len() { Era::Old } else { Era::Unknown }
    }

    fn loses_an_h(self, word: &str) -> bool {
        let aitches = |word: &str| word.matches('h').count();
        self.modernise(word, Era::Unknown).is_some_and(|modern| aitches(&modern) < aitches(word))
    }

    /// The modern spelling, or `None` to leave the word as it is.
    pub fn modernise(self, word: &str, era: Era) -> Option<String> {
        if !(3..=MAX_WORD_BYTES).contains(&word.len()) {
            return None;
        }
        if let Cow::Owned(retyped) = retyped(word) {
            return Some(self.modernise(&retyped, era).unwrap_or(retyped));
        }
        let sites = self.sites(word);
        if sites.is_empty() {
            return None;
        }
        if self.own.knows(word) {
            return self.respell_listed(word, sites, era);
        }
        if era == Era::Unknown && self.foreign.knows(word) {
            return None;
        }
        let found = self.respell_unlisted(word, sites, era)?;
        Some(self.respell_listed(&found, self.sites(&found), Era::Old).unwrap_or(found))
    }

    /// The lexicon has some old spellings too: *daß*, *thun*, *Rath*.
    fn respell_listed(self, word: &str, mut sites: Vec<Site>, era: Era) -> Option<String> {
        let before_vowel = |site: &Site| {
            word[site.at + site.old.len()..]
                .starts_with(|letter| self.rules.vowels.contains(letter))
        };
        let inflects = |lemma: &str| self.declension.is_some_and(|d| self.own.has(&d.probe(lemma)));
        let may_be_right = || {
            is_capitalised(word)
                || self.foreign.has(word)
                || self.own.lemma(word).is_some_and(inflects)
        };
        sites.retain(|site| match site.old {
            "ß" => !before_vowel(site),
            "ss" => true,
            _ => site.is_th() && (era == Era::Old || !may_be_right()),
        });
        let modern = apply(word, &sites, u32::MAX).filter(|_| !sites.is_empty())?;
        let shortens = sites.iter().all(|site| site.old == "ß");
        (self.is_common(&modern)
            || (shortens && (!is_capitalised(word) || self.is_compound(&modern, false))))
        .then_some(modern)
    }

    fn respell_unlisted(self, word: &str, mut sites: Vec<Site>, era: Era) -> Option<String> {
        sites.truncate(MAX_SITES);
        let mut choices: Vec<u32> = (1..1 << sites.len()).collect();
        choices.sort_by_key(|choice| choice.count_ones());
        let all = |choice: u32, holds: fn(&Site) -> bool| chosen(&sites, choice).all(holds);
        let respellings =
            || choices.iter().filter_map(|&choice| Some((choice, apply(word, &sites, choice)?)));
        let may_be_name = era == Era::Unknown && is_capitalised(word);
        let simple = respellings().find(|(choice, modern)| {
            (self.is_common(modern) || (all(*choice, Site::is_th) && self.own.knows(modern)))
                && (!may_be_name
                    || all(*choice, Site::is_native)
                    || self
                        .own
                        .lemma(modern)
                        .is_some_and(|lemma| self.rules.noun_suffixes.ends(lemma)))
        });
        // A compound with an old part, unless it is one as it stands: *Gasthof*.
        let compound = || {
            let may_change = if may_be_name { Site::is_sharp_s } else { Site::is_native };
            respellings()
                .find(|(choice, modern)| {
                    all(*choice, may_change) && self.is_compound(modern, era == Era::Old)
                })
                .filter(|_| word.contains('ß') || !self.is_compound(word, false))
        };
        simple.or_else(compound).map(|(_, modern)| modern)
    }

    fn sites(self, word: &str) -> Vec<Site> {
        // In *Streithandel* the h starts a word.
        let is_joint = |site: &Site| {
            let (first, last) = word.split_at(site.at + 1);
            first.len() > 2 && last.len() > 3 && self.own.knows(first) && self.own.knows(last)
        };
        let mut sites: Vec<_> = self.th_sites(word).filter(|site| !is_joint(site)).collect();
        let initial = self.rules.initials.iter().filter(|(old, _)| word.starts_with(old));
        sites.extend(initial.map(|(old, new)| Site { at: 0, old, new }));
        for (at, (old, new, before)) in self.rules.rules.candidates(word) {
            let fits = word[at..].strip_prefix(old).is_some_and(|after| {
                before.is_empty() || before.iter().any(|next| after.starts_with(next))
            });
            sites.extend(fits.then_some(Site { at, old, new }));
        }
        for at in memchr::memchr2_iter(b's', "ß".as_bytes()[0], word.as_bytes()) {
            let rest = &word[at..];
            let stem = || word[..at].to_lowercase();
            // In *aussetzen* and *Eissee* the second s starts a word.
            let joins_words = || !self.rules.endings.has(&rest[2..]) && self.own.knows(&rest[1..]);
            if rest.starts_with('ß') && self.is_short(&stem(), word) {
                sites.push(Site { at, old: "ß", new: "ss" });
            } else if rest.starts_with("ss")
                && self.rules.long_stems.ends(&stem())
                && !joins_words()
            {
                sites.push(Site { at, old: "ss", new: "ß" });
            }
        }
        sites.sort_by_key(|site| site.at);
        sites
    }

    fn th_sites(self, word: &str) -> impl Iterator<Item = Site> {
        let stems = &self.rules.th_stems;
        let in_stem = move |at: usize| {
            let (front, back) = (&word.as_bytes()[..at], &word.as_bytes()[at + 2..]);
            // Letter by letter, nearly every comparison ends at the first.
            stems.iter().any(|(before, after)| {
                let mut front = front.iter().rev().map(u8::to_ascii_lowercase);
                before.bytes().rev().all(|byte| front.next() == Some(byte))
                    && back.iter().copied().take(after.len()).eq(after.bytes())
            })
        };
        memchr::memchr_iter(b'h', word.as_bytes()).filter_map(move |h| {
            let at = h.checked_sub(1)?;
            let (old, new) = match word.as_bytes()[at] {
                b't' => ("th", "t"),
                b'T' => ("Th", "T"),
                _ => return None,
            };
            in_stem(at).then_some(Site { at, old, new })
        })
    }

    fn is_short(self, stem: &str, word: &str) -> bool {
        let rules = self.rules;
        let long = rules.long_stems.ends(stem)
            || rules.long_whole_stems.has(stem)
            || (rules.long_stems_with_twins.ends(stem)
                && !rules.short_words.iter().any(|short| word.contains(short)))
            || (rules.long_noun_stems.has(stem) && is_capitalised(word));
        stem.ends_with(|letter| rules.vowels.contains(letter)) && !long
    }
}

/// Old type is not old spelling: the long s, and an e above a vowel for its umlaut.
pub(crate) fn retyped(word: &str) -> Cow<'_, str> {
    match word.contains(['ſ', '\u{364}']) {
        true => composed(&word.replace('ſ', "s").replace('\u{364}', "\u{308}")).into_owned().into(),
        false => word.into(),
    }
}

/// The letters around `at`, as far as a word can reach.
fn word_around(text: &str, at: usize) -> &str {
    let bytes = |letters: &mut dyn Iterator<Item = char>| -> usize {
        letters.take(MAX_WORD_BYTES).take_while(|c| c.is_alphabetic()).map(char::len_utf8).sum()
    };
    &text[at - bytes(&mut text[..at].chars().rev())..at + bytes(&mut text[at..].chars())]
}

/// The sites whose bits are set in `choice`.
fn chosen(sites: &[Site], choice: u32) -> impl Iterator<Item = &Site> {
    (0..u32::BITS).zip(sites).filter(move |(bit, _)| choice >> bit & 1 == 1).map(|(_, site)| site)
}

/// Respells the chosen sites; `None` if two of them overlap.
fn apply(word: &str, sites: &[Site], choice: u32) -> Option<String> {
    let (mut respelled, mut copied) = (String::new(), 0);
    for site in chosen(sites, choice) {
        respelled.extend([word.get(copied..site.at)?, site.new]);
        copied = site.at + site.old.len();
    }
    Some(respelled + &word[copied..])
}
