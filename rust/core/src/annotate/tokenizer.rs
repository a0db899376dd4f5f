//! Tokens and sentences of a paragraph.

use super::forms::{APOSTROPHES, GENDER_MARKS};
use crate::token::is_superscript;
use crate::{Profile, Result};

/// Text with no full stops is tagged in stretches of this many tokens.
const MAX_SENTENCE_TOKENS: usize = 2000;

/// Shows `visit` each sentence as its tokens. Hyphenated words stay whole.
pub fn tokenize<'a>(
    paragraph: &'a str,
    language: &Profile,
    mut visit: impl FnMut(&[&'a str]) -> Result<()>,
) -> Result<()> {
    let is_space =
        |letter: char| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}');
    let mut sentence = Vec::<&str>::with_capacity(64);
    let mut rest = paragraph.trim_start_matches(is_space);
    let (mut may_end, mut is_quoted) = (false, false);
    while let Some(first) = rest.chars().next() {
        if sentence.len() + 1 < MAX_SENTENCE_TOKENS
            && let Some((word, after)) = plain_word(rest)
        {
            sentence.push(word);
            (rest, may_end) = (after, false);
            continue;
        }
        let length = match first {
            _ if first.is_alphanumeric() => {
                let before = Before { token: sentence.last().unwrap_or(&""), is_quoted };
                word_length(rest, before, language)
            }
            '.' => rest.len() - rest.trim_start_matches('.').len(),
            '@' => address_length(rest).unwrap_or(1),
            '\'' | '‘' | '’' | '‚' => {
                is_quoted = rest[first.len_utf8()..].starts_with(char::is_alphanumeric);
                first.len_utf8()
            }
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        let (word, clitic) = token.split_at(clitic_start(token, language));
        sentence.push(word);
        sentence.extend(Some(clitic).filter(|clitic| !clitic.is_empty()));
        // Closing quotation marks and brackets still belong to the sentence.
        may_end = matches!(first, '.' | '!' | '?' | '…')
            || (may_end && !first.is_alphanumeric() && first != ',');
        rest = after.trim_start_matches(is_space);
        let spaced = rest.len() < after.len();
        if (may_end && spaced && !rest.starts_with(char::is_lowercase))
            || rest.is_empty()
            || sentence.len() >= MAX_SENTENCE_TOKENS
        {
            visit(&sentence)?;
            sentence.clear();
        }
        may_end &= !spaced;
    }
    Ok(())
}

/// The usual case, which needs no rule: Latin letters, and then a comma, or a space before a token.
#[inline]
fn plain_word(text: &str) -> Option<(&str, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    loop {
        match bytes[end..] {
            [letter, ..] if letter.is_ascii_alphabetic() => end += 1,
            // The letters of Latin-1, among which stand × and ÷.
            [0xc3, second, ..] if second & 0xdf != 0x97 => end += 2,
            [b' ', next, ..] if end > 0 && next.is_ascii_graphic() => {
                return Some((&text[..end], &text[end + 1..]));
            }
            [b',', ..] if end > 0 => return Some(text.split_at(end)),
            _ => return None,
        }
    }
}

/// What stands before a word.
#[derive(Clone, Copy)]
struct Before<'a> {
    token: &'a str,
    /// Whether a single quotation mark is open, so that the next one is no apostrophe.
    is_quoted: bool,
}

fn word_length(text: &str, before: Before, language: &Profile) -> usize {
    let letters = |text: &str| text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
    let mut end = 0;
    loop {
        end += letters(&text[end..]);
        let (word, rest) = text.split_at(end);
        // *Studien¹* has a footnote, and *km²* has none.
        if let bare = word.trim_end_matches(is_superscript).len()
            && (3..end).contains(&bare)
        {
            return bare;
        }
        let mut following = rest.chars();
        let Some(mark) = following.next().filter(|&mark| mark != ' ') else { return end };
        let (after, next) = (following.as_str(), following.next().unwrap_or(' '));
        if matches!(mark, ':' | '@' | '.' | '_')
            && !next.is_whitespace()
            && let Some(length) = address_length(text).filter(|&length| length > end)
        {
            return length;
        }
        let in_number = word.ends_with(|last: char| last.is_ascii_digit()) && next.is_ascii_digit();
        let may_elide = || !before.is_quoted && !language.elided_vowels.is_empty();
        match mark {
            '-' | '\'' | '’' if next.is_alphanumeric() => end += mark.len_utf8(),
            '.' | ',' | ':' if in_number => end += 1,
            '.' if next.is_alphabetic() && ends_in_single_letter(word) => end += 1,
            '.' if next != '.' && keeps_full_stop(before.token, word, after, language) => {
                return end + 1;
            }
            // *Ein- und Ausgang*
            '-' if matches!(next, ' ' | ',') => return end + 1,
            _ if APOSTROPHES.contains(&mark) && !APOSTROPHES.contains(&next) && may_elide() => {
                return end + mark.len_utf8();
            }
            _ if GENDER_MARKS.contains(&mark) => {
                let ending = after.strip_prefix('-').unwrap_or(after);
                let whole = text.len() - ending.len() + letters(ending);
                return if language.is_gender_ending(&text[end + 1..whole]) { whole } else { end };
            }
            _ => return end,
        }
    }
}

/// The length of the web address, mail address or user name that `text` starts with.
pub(super) fn address_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 2048;
    let is_outside = |byte: &u8| byte.is_ascii_whitespace() || b"<>\"()[]".contains(byte);
    let end = text.bytes().take(LONGEST).take_while(|byte| !is_outside(byte)).count();
    let address = text.get(..end)?.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/');
    let host = address.split('/').next()?;
    let is_plain =
        |part: &str| part.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-+@".contains(&b));
    let has_domain = host.rsplit_once('.').is_some_and(|(name, domain)| {
        let is_domain =
            (2..=4).contains(&domain.len()) && domain.bytes().all(|b| b.is_ascii_lowercase());
        // Alone, a word after a full stop is likelier to lack its space than to be a country.
        let is_sure = host.len() < address.len() || name.starts_with("www.") || name.contains('@');
        is_domain
            && name.len() > 1
            && (is_sure || matches!(domain, "com" | "org" | "net" | "edu" | "gov"))
    });
    let has_scheme = host.ends_with(':') && address[host.len()..].starts_with("//");
    let is_user = host.len() > 1 && host.starts_with('@');
    (has_scheme || is_plain(host) && (has_domain || is_user)).then_some(address.len())
}

fn ends_in_single_letter(word: &str) -> bool {
    let mut backwards = word.chars().rev();
    backwards.next().is_some_and(char::is_alphabetic) && backwards.next().is_none_or(|c| c == '.')
}

/// Whether the full stop after `word` marks an abbreviation or an ordinal.
fn keeps_full_stop(before: &str, word: &str, after: &str, language: &Profile) -> bool {
    let next =
        after.trim_start().split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or("");
    let is_short = language.has_ordinals_with_stop && word.len() <= 3;
    let is_number = is_short && word.bytes().all(|b| b.is_ascii_digit());
    let is_roman = is_short && word.bytes().all(|b| b"IVX".contains(&b));
    // *am 3. Tag* and *bis 3. Mai*, but *Seite 12. Beispiele folgen.*
    let is_ordinal = || {
        !next.starts_with(char::is_uppercase)
            || language.numbered_nouns.has(next)
            || !before.starts_with(char::is_alphanumeric)
            || language.conjunctions.has(before)
            || language.nouns.as_ref().is_some_and(|nouns| nouns.is_determiner(before))
    };
    if is_number && is_ordinal() || is_roman || ends_in_single_letter(word) {
        return !after.trim_start().is_empty() && !language.sentence_openers.has(next);
    }
    language.abbreviations.has(word)
}

/// Where *'s*, *n't* and their like start, or the token's length.
fn clitic_start(token: &str, language: &Profile) -> usize {
    // In UTF-8, 0xe2 starts the curly apostrophe.
    if !token.bytes().any(|byte| byte == b'\'' || byte == 0xe2) {
        return token.len();
    }
    let start = token.rsplit_once(APOSTROPHES).and_then(|(host, end)| {
        let mut clitics = language.clitics.iter().filter_map(|clitic| clitic.split_once('\''));
        clitics.find_map(|(before, after)| host.strip_suffix(before).filter(|_| after == end))
    });
    start.filter(|host| !host.is_empty()).map_or(token.len(), str::len)
}
