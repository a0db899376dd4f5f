//! Today's German spelling of a word, from before 1901 or 1996, from Switzerland or from a scan.
//!
//! Rules only propose. A respelling is taken if the lexicon has it, with as few changes as will do.

use super::Lexicon;

const MAX_WORD_BYTES: usize = 64;
const MAX_SITES: usize = 5;

/// Tried on words that the lexicon lacks.
const ANYWHERE: [(&str, &str); 16] = [
    ("th", "t"),
    ("Th", "T"),
    ("ey", "ei"),
    ("ſ", "s"),
    ("niß", "nis"),
    ("c", "k"),
    ("c", "z"),
    ("C", "K"),
    ("C", "Z"),
    ("ir", "ier"),
    ("gie", "gi"),
    ("odt", "ot"),
    ("ödt", "öt"),
    ("aa", "a"),
    ("ooß", "oß"),
    ("ammt", "amt"),
];
/// Fraktur had no capital umlauts, and one letter for I and J.
const INITIAL: [(&str, &str); 7] =
    [("Ae", "Ä"), ("Oe", "Ö"), ("Ue", "Ü"), ("Ia", "Ja"), ("Ie", "Je"), ("Io", "Jo"), ("Iu", "Ju")];

// The lexicon lists ß and ss alike, but the stems with a long vowel before ß are a closed class.
const LONG_STEMS: [&str; 22] = [
    "gro", "grö", "blo", "blö", "sto", "stö", "fu", "fü", "gru", "grü", "spa", "spä", "stra",
    "strä", "sü", "mä", "sä", "gefä", "bü", "klo", "flö", "verga",
];
/// Long too, but their spelling with ss is another word: *Maße* and *Masse*.
const LONG_STEMS_WITH_TWINS: [&str; 5] = ["ma", "sa", "fra", "bu", "ru"];
/// Long as nouns (*Floß*), short as verbs (*floss*).
const LONG_NOUN_STEMS: [&str; 2] = ["flo", "scho"];
const LONG_VOWELS: [&str; 7] = ["ei", "ai", "au", "äu", "eu", "ie", "oo"];

struct Site {
    at: usize,
    old: &'static str,
    new: &'static str,
}

/// The modern spelling, or `None` to leave the word as it is.
pub(super) fn modernise(word: &str, lexicon: &Lexicon) -> Option<String> {
    if !(3..=MAX_WORD_BYTES).contains(&word.len()) {
        return None;
    }
    let mut sites = sites(word);
    if sites.is_empty() {
        return None;
    }
    if lexicon.knows(word) {
        return respell_listed(word, sites, lexicon);
    }
    sites.truncate(MAX_SITES);
    let mut choices: Vec<u32> = (1..1 << sites.len()).collect();
    choices.sort_by_key(|choice| choice.count_ones());
    let respellings = choices.iter().filter_map(|&choice| apply(word, &sites, choice));
    let respellings: Vec<_> = respellings.collect();
    let found = respellings.iter().find(|word| lexicon.knows(word));
    let found = found.or_else(|| {
        // A compound with an old part, unless it is one as it stands: *Gasthof*.
        let compound = respellings.iter().find(|word| lexicon.explains(word));
        compound.filter(|_| word.contains('ß') || !lexicon.explains(word))
    })?;
    Some(respell_listed(found, self::sites(found), lexicon).unwrap_or_else(|| found.clone()))
}

/// The lexicon has some old spellings too: *daß*, *thun*, *Rath*.
fn respell_listed(word: &str, mut sites: Vec<Site>, lexicon: &Lexicon) -> Option<String> {
    let before_vowel = |site: &Site| word[site.at + site.old.len()..].starts_with(is_vowel);
    sites.retain(|site| match site.old {
        "ß" => !before_vowel(site),
        "ss" => true,
        // A lower-case relative sets *Rath* apart from names such as *Martha*.
        "th" | "Th" => apply(word, std::slice::from_ref(site), 1)
            .is_some_and(|modern| modern.len() > 2 && lexicon.has(&modern.to_lowercase())),
        _ => false,
    });
    let modern = apply(word, &sites, u32::MAX).filter(|_| !sites.is_empty())?;
    let shortens = sites.iter().all(|site| site.old == "ß");
    (lexicon.knows(&modern) || (shortens && lexicon.explains(&modern))).then_some(modern)
}

fn sites(word: &str) -> Vec<Site> {
    let mut sites = Vec::new();
    for (at, _) in word.char_indices() {
        let rest = &word[at..];
        let rules = ANYWHERE.iter().chain(INITIAL.iter().filter(|_| at == 0));
        let digraph = matches!(rest.as_bytes(), [b'c' | b'C', b'h' | b'k', ..]);
        for &(old, new) in rules.filter(|(old, _)| rest.starts_with(old) && !digraph) {
            sites.push(Site { at, old, new });
        }
        let stem = || word[..at].to_lowercase();
        if rest.starts_with('ß') && is_short(&stem(), word) {
            sites.push(Site { at, old: "ß", new: "ss" });
        } else if rest.starts_with("ss") && is_surely_long(&stem()) {
            sites.push(Site { at, old: "ss", new: "ß" });
        }
    }
    sites
}

fn is_surely_long(stem: &str) -> bool {
    LONG_VOWELS.iter().chain(&LONG_STEMS).any(|long| stem.ends_with(long))
}

fn is_short(stem: &str, word: &str) -> bool {
    let ends_in = |stems: &[&str]| stems.iter().any(|long| stem.ends_with(long));
    let long = is_surely_long(stem)
        || stem == "a"
        || (ends_in(&LONG_STEMS_WITH_TWINS) && !word.contains("ußland"))
        || (LONG_NOUN_STEMS.contains(&stem) && word.starts_with(char::is_uppercase));
    stem.ends_with(is_vowel) && !long
}

fn is_vowel(letter: char) -> bool {
    "aeiouäöü".contains(letter)
}

/// Respells the sites whose bits are set in `choice`; `None` if two of them overlap.
fn apply(word: &str, sites: &[Site], choice: u32) -> Option<String> {
    let (mut respelled, mut copied) = (String::new(), 0);
    for (_, site) in (0..u32::BITS).zip(sites).filter(|(bit, _)| choice >> bit & 1 == 1) {
        respelled.extend([word.get(copied..site.at)?, site.new]);
        copied = site.at + site.old.len();
    }
    Some(respelled + &word[copied..])
}
