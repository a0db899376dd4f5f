//! The lemma that a corpus states, without the marks of that corpus's conventions.

use std::borrow::Cow;

use crate::{Pos, Tag};

/// What stands for a lemma that the tagger did not find, in any case and any brackets.
const PLACEHOLDERS: [&str; 10] =
    ["", "unknown", "unk", "nolemma", "none", "null", "na", "nan", "card", "ord"];
/// What treebanks put between the parts of a word: *an#kommen*, *kop_groep*, *Auto<#>bahn*.
const JOINTS: [char; 7] = ['#', '_', '+', '~', '<', '>', '|'];

/// `None` if the corpus has no lemma for this form. Of alternatives (`Wein|Weinen`) the first.
pub(crate) fn lemma<'a>(form: &str, lemma: &'a str, tag: Tag) -> Option<Cow<'a, str>> {
    if lemma == form {
        return Some(lemma.into());
    }
    let first = lemma.split('|').map(str::trim).find(|alternative| !alternative.is_empty())?;
    if is_placeholder(form, first) {
        return None;
    }
    // In *Haus|boot* the form goes on as the second part does.
    let is_cut = || common_start(form, &lemma.replace('|', "")) > first.chars().count() + 1;
    let bare = without_suffix(form, if lemma.contains('|') && is_cut() { lemma } else { first });
    // A mark that the form has too is part of the word: *C#*, *#Hashtag*.
    let is_joint = |mark: char| JOINTS.contains(&mark) && !form.contains(mark);
    let mut parts: Vec<_> = bare.split(is_joint).filter(|part| !part.is_empty()).collect();
    // A number after the word tells homonyms apart: *Bank_1*.
    if let [_, .., last] = parts[..]
        && last.parse::<u8>().is_ok()
        && !form.contains(last)
    {
        parts.pop();
    }
    Some(match parts[..] {
        [] => return None,
        // The Hamburg treebank gives a compound the lemma of its head.
        [head] if tag == Tag::Noun && common_start(form, head) < 2 => {
            compound(form, head, head.chars().count().max(4) - 1).map_or(head.into(), Cow::Owned)
        }
        [whole] => whole.into(),
        _ if tag.pos() == Pos::Verb || tag == Tag::Auxiliary => parts.concat().into(),
        [.., head] => compound(form, head, 1).unwrap_or_else(|| parts.concat()).into(),
    })
}

fn is_placeholder(form: &str, lemma: &str) -> bool {
    let word = lemma.trim_matches(['<', '>', '(', ')', '[', ']', '@', '_', '-']);
    let is_own = || {
        let start = form.get(..word.len());
        word == lemma && !word.is_empty() && start.is_some_and(|s| s.eq_ignore_ascii_case(word))
    };
    PLACEHOLDERS.iter().any(|name| name.eq_ignore_ascii_case(word)) && !is_own()
}

/// TüBa-D/Z appends a use (*sein%aux*, *freuen#refl*), the Sketch Engine a class (*Hund-n*).
fn without_suffix<'a>(form: &str, lemma: &'a str) -> &'a str {
    let lemma = match lemma.split_once('%') {
        Some((word, _)) if !word.is_empty() && !form.contains('%') => word,
        _ => lemma.strip_suffix("#refl").unwrap_or(lemma),
    };
    let hyphens = |word: &str| word.matches('-').count();
    match lemma.as_bytes() {
        [_, .., b'-', b'a'..=b'z'] if hyphens(lemma) > hyphens(form) => &lemma[..lemma.len() - 2],
        _ => lemma,
    }
}

/// The form up to its head, then the head's lemma. Joining the parts would lose what links them.
fn compound(form: &str, head: &str, least_alike: usize) -> Option<String> {
    let alike = |at: usize| common_start(&form[at..], head);
    let start = form.char_indices().skip(1).map(|(at, _)| at).max_by_key(|&at| alike(at))?;
    let mut rest = head.chars();
    rest.next();
    let initial = form[start..].chars().take(1);
    (alike(start) >= least_alike)
        .then(|| form[..start].chars().chain(initial).chain(rest).collect())
}

/// How many letters two words begin with alike, whatever their case and their accents.
pub(crate) fn common_start(first: &str, second: &str) -> usize {
    let plain = |letter: char| {
        let mut base = None;
        unicode_normalization::char::decompose_canonical(letter, |part| {
            _ = base.get_or_insert(part)
        });
        base.unwrap_or(letter).to_lowercase().next()
    };
    first.chars().zip(second.chars()).take_while(|&(a, b)| plain(a) == plain(b)).count()
}

/// Whether the lemma of a verb whose particle is separated has that particle already.
pub(crate) fn has_particle(form: &str, lemma: &str, particle: &str) -> bool {
    let starts = |word: &str| common_start(word, particle) == particle.chars().count();
    starts(lemma) && !starts(form)
}

/// Whether a lemma can belong to a form; `None` if there is no lemma or no word to compare.
pub fn resembles(form: &str, stated: &str) -> Option<bool> {
    let lemma = lemma(form, stated, Tag::Other)?;
    let letters = form.chars().filter(|letter| letter.is_alphabetic()).count();
    // Short words are the irregular ones: *ist*, *die*, *was*.
    (letters > 3).then(|| common_start(form, &lemma) >= 2)
}
