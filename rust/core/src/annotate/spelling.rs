//! Today's German spelling of a word, from before 1901 or 1996, from Switzerland or from a scan.
//!
//! Rules only propose. A respelling is taken if the lexicon has it, with as few changes as will do.

use super::Lexicon;
use crate::token::composed;

const MAX_WORD_BYTES: usize = 64;
const MAX_SITES: usize = 5;

/// Old, new, and what must follow (anything, if nothing is listed). Tried on unknown words.
const RULES: [(&str, &str, &[&str]); 14] = [
    ("th", "t", &[]),
    ("Th", "T", &[]),
    ("niß", "nis", &[]),
    ("ey", "ei", &[]),
    ("c", "k", HARD),
    ("C", "K", HARD),
    ("c", "z", SOFT),
    ("C", "Z", SOFT),
    ("ir", "ier", &["en", "t", "ung"]),
    ("gie", "gi", &["b", "ng"]),
    ("odt", "ot", &[]),
    ("ödt", "öt", &[]),
    ("aa", "a", &["r", "ß"]),
    ("ammt", "amt", &[]),
];
const HARD: &[&str] = &["a", "o", "u", "l", "r", "t", "c"];
const SOFT: &[&str] = &["e", "i", "ä", "y"];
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
    if word.contains(['ſ', '\u{364}']) {
        // Old type, not old spelling: the long s, and an e above a vowel for its umlaut.
        let retyped = composed(&word.replace('ſ', "s").replace('\u{364}', "\u{308}")).into_owned();
        return Some(modernise(&retyped, lexicon).unwrap_or(retyped));
    }
    let mut sites = sites(word, lexicon);
    if sites.is_empty() {
        return None;
    }
    if lexicon.knows(word) {
        return respell_listed(word, sites, lexicon);
    }
    sites.truncate(MAX_SITES);
    let mut choices: Vec<u32> = (1..1 << sites.len()).collect();
    choices.sort_by_key(|choice| choice.count_ones());
    let respellings =
        || choices.iter().filter_map(|&choice| Some((choice, apply(word, &sites, choice)?)));
    let (_, found) = respellings().find(|(_, modern)| lexicon.knows(modern)).or_else(|| {
        // A compound with an old part, unless it is one as it stands: *Gasthof*. The other rules
        // would turn too many foreign words into chance compounds.
        let is_native =
            |site: &Site| site.old.contains(['h', 'ß']) || site.new.starts_with(['Ä', 'Ö', 'Ü']);
        let native = |choice: u32| {
            (0..).zip(&sites).all(|(bit, site)| choice >> bit & 1 == 0 || is_native(site))
        };
        let compound =
            respellings().find(|(choice, modern)| native(*choice) && lexicon.explains(modern));
        compound.filter(|_| word.contains('ß') || !lexicon.explains(word))
    })?;
    Some(respell_listed(&found, self::sites(&found, lexicon), lexicon).unwrap_or(found))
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

fn sites(word: &str, lexicon: &Lexicon) -> Vec<Site> {
    let mut sites = Vec::new();
    let initial = INITIAL.iter().filter(|(old, _)| word.starts_with(old));
    sites.extend(initial.map(|&(old, new)| Site { at: 0, old, new }));
    for (at, _) in word.char_indices() {
        let rest = &word[at..];
        // Comparing first bytes spares nearly every call to compare strings.
        for &(old, new, before) in
            RULES.iter().filter(|rule| rule.0.as_bytes()[0] == rest.as_bytes()[0])
        {
            let Some(after) = rest.strip_prefix(old) else { continue };
            let is_greek = old == "th" && (after.starts_with("isch") || after.starts_with("ik"));
            if !is_greek && (before.is_empty() || before.iter().any(|next| after.starts_with(next)))
            {
                sites.push(Site { at, old, new });
            }
        }
        let stem = || word[..at].to_lowercase();
        // In *aussetzen* the second s starts a word.
        let joins_words = || rest.len() > 4 && lexicon.knows(&rest[1..]);
        if rest.starts_with('ß') && is_short(&stem(), word) {
            sites.push(Site { at, old: "ß", new: "ss" });
        } else if rest.starts_with("ss") && is_surely_long(&stem()) && !joins_words() {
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
