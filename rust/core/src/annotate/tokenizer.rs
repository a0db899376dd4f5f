//! Tokens and sentences of a paragraph.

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
    let mut sentence = Vec::new();
    let mut rest = paragraph.trim_start_matches(is_space);
    let mut may_end = false;
    while let Some(first) = rest.chars().next() {
        let length = match first.is_alphanumeric() {
            true => word_length(rest, language),
            false if first == '.' => rest.len() - rest.trim_start_matches('.').len(),
            false => first.len_utf8(),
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

fn word_length(text: &str, language: &Profile) -> usize {
    let mut end = 0;
    loop {
        end +=
            text[end..].find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len() - end);
        let (word, rest) = text.split_at(end);
        let mut following = rest.chars();
        let (Some(mark), next) = (following.next(), following.next().unwrap_or(' ')) else {
            return end;
        };
        let in_number = word.ends_with(|last: char| last.is_ascii_digit()) && next.is_ascii_digit();
        match mark {
            '-' | '‑' | '\'' | '’' if next.is_alphanumeric() => end += mark.len_utf8(),
            '.' | ',' | ':' if in_number => end += 1,
            '.' if next.is_alphabetic() && ends_in_single_letter(word) => end += 1,
            '.' if next != '.' && keeps_full_stop(word, &rest[1..], language) => return end + 1,
            // *Ein- und Ausgang*
            '-' if matches!(next, ' ' | ',') => return end + 1,
            _ => return end,
        }
    }
}

fn ends_in_single_letter(word: &str) -> bool {
    let mut backwards = word.chars().rev();
    backwards.next().is_some_and(char::is_alphabetic) && backwards.next().is_none_or(|c| c == '.')
}

/// Whether the full stop after `word` marks an abbreviation or an ordinal.
fn keeps_full_stop(word: &str, after: &str, language: &Profile) -> bool {
    let next = after.trim_start().split(|letter: char| !letter.is_alphanumeric()).next();
    let is_ordinal = language.has_ordinals_with_stop
        && word.len() <= 3
        && (word.bytes().all(|b| b.is_ascii_digit()) || word.bytes().all(|b| b"IVX".contains(&b)));
    if is_ordinal || ends_in_single_letter(word) {
        return !after.trim_start().is_empty()
            && !next.is_some_and(|next| language.sentence_openers.has(next));
    }
    language.abbreviations.has(word)
}

/// Where *'s*, *n't* and their like start, or the token's length.
fn clitic_start(token: &str, language: &Profile) -> usize {
    // In UTF-8, 0xe2 starts the curly apostrophe.
    if !token.bytes().any(|byte| byte == b'\'' || byte == 0xe2) {
        return token.len();
    }
    let start = token.rsplit_once(['\'', '’']).and_then(|(host, end)| {
        let mut clitics = language.clitics.iter().filter_map(|clitic| clitic.split_once('\''));
        clitics.find_map(|(before, after)| host.strip_suffix(before).filter(|_| after == end))
    });
    start.filter(|host| !host.is_empty()).map_or(token.len(), str::len)
}
