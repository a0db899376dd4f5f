//! Text as a reader sees it, without what typesetting, markup and copying left in it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::Annotator;
use crate::token::composed;

const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];

/// Undoes entities and ligatures, drops what is invisible, and unifies hyphens and apostrophes.
pub(crate) fn cleaned(text: &str) -> Cow<'_, str> {
    if !may_be_unclean(text.as_bytes()) {
        return composed(text);
    }
    let text = unescaped(text);
    let (mut clean, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(letter) = letters.next() {
        let next = letters.peek().copied().unwrap_or(' ');
        match letter {
            '\u{fb00}'..='\u{fb06}' => clean.extend(letter.nfkc()),
            '\u{2010}' | '\u{2011}' => clean.push('-'),
            'ʼ' | '´' | '`' if clean.ends_with(char::is_alphabetic) && next.is_alphabetic() => {
                clean.push('’')
            }
            // Before a capital, a space of no width stands between words and not syllables.
            '\u{200b}' | '\u{feff}' if next.is_uppercase() => clean.push(' '),
            '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => {}
            _ => clean.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    composed(&clean).into_owned().into()
}

/// Entities as letters. One for a tab or a line's end becomes a space.
pub(crate) fn unescaped(text: &str) -> Cow<'_, str> {
    match html_escape::decode_html_entities(text) {
        Cow::Owned(decoded) => decoded.replace(char::is_control, " ").into(),
        unchanged => unchanged,
    }
}

/// Most paragraphs have none of these bytes, and are not copied.
fn may_be_unclean(bytes: &[u8]) -> bool {
    let is_suspect = |at: usize| {
        matches!(
            bytes[at..],
            [0xe2, 0x80, 0x8b..=0x91 | 0xaa..=0xae, ..] | [0xe2, 0x81, ..] | [0xc2, 0x80..=0x9f | 0xb4, ..] | [0xca, ..]
        )
    };
    // With no early exit, this is a few vector instructions.
    let is_control = |byte: &u8| byte.is_ascii_control() & (*byte != b'\t');
    bytes.iter().fold(false, |any, byte| any | is_control(byte))
        || memchr::memchr3(b'&', b'`', 0xef, bytes).is_some()
        || memchr::memchr3_iter(0xe2, 0xc2, 0xca, bytes).any(is_suspect)
}

impl Annotator {
    /// Mends words that were broken at a margin whose line break is gone: *Stra- ßenbahn*.
    pub fn rejoined<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut joined, mut copied) = (String::new(), 0);
        for at in memchr::memmem::find_iter(text.as_bytes(), "- ") {
            let is_other = |letter: char| !letter.is_alphabetic();
            let first = text[..at].rsplit(is_other).next().unwrap_or("");
            let last = text[at + 2..].split(is_other).next().unwrap_or("");
            let is_one_word = || self.lexicon.knows(&self.normalise(&[first, last].concat()));
            // After a suspended hyphen stands a word: *Ein- und Ausgang*, *vom Auf- zum Abbau*.
            let is_broken = || match self.language.conjunctions.has(last) {
                // *den- noch*, but not *A- bis Z*, nor *Burg- und*, as *Burgund* breaks elsewhere.
                true => first.len() > 1 && !last.starts_with(VOWELS) && is_one_word(),
                false => {
                    is_one_word() || !self.lexicon.has(last) && first.len() > 1 && last.len() > 1
                }
            };
            if !first.is_empty() && last.starts_with(char::is_lowercase) && is_broken() {
                joined.push_str(&text[copied..at]);
                copied = at + 2;
            }
        }
        if copied == 0 { text.into() } else { (joined + &text[copied..]).into() }
    }
}
