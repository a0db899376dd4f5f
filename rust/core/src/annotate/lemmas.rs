//! Which lemma a token is counted under.

use super::Annotator;
use crate::token::{capitalise, is_capitalised};
use crate::{Language, Pos, Tag};

/// Chooses between the lemma that the morphemes imply, `certain` if all were known, and the
/// lexicon's. The first heeds the tag; the second knows more words.
pub(super) fn tagged(
    form: &str,
    tag: Tag,
    parsed: Option<String>,
    certain: bool,
    annotator: &Annotator,
) -> String {
    let (lexicon, german) = (&annotator.lexicon, annotator.language == Language::German);
    let keeps_case = tag == Tag::Name || (german && tag == Tag::Noun);
    let is_german_adjective = german && tag == Tag::Attributive;
    // *Berliner* is an adjective that keeps its capital and its ending.
    if is_german_adjective && is_of_place(form, annotator) {
        return form.into();
    }
    let cased = if keeps_case { as_name(form, annotator) } else { form.to_lowercase() };
    if is_german_adjective && let Some(lemma) = cited_adjective(&cased, annotator) {
        return lemma;
    }
    let parsed = parsed.map(|lemma| if keeps_case { with_case_of(&cased, &lemma) } else { lemma });
    let listed = listed(&cased, tag, annotator);
    let is_infinitive = |word: &str| word.ends_with('n') && lexicon.lemma(word) == Some(word);
    let is_inflected = |lemma: &str| {
        uninflected(&cased).is_some_and(|stem| lemma.len() > stem.len() && lemma.starts_with(stem))
    };
    match (parsed, listed) {
        (Some(parsed), _) if certain && (lexicon.has(&parsed) || !lexicon.knows(&cased)) => parsed,
        // *das Herumsitzen*
        _ if german
            && tag == Tag::Noun
            && !lexicon.has(&cased)
            && is_infinitive(&cased.to_lowercase()) =>
        {
            cased
        }
        // Neither source has seen through the ending.
        (parsed, listed)
            if is_german_adjective
                && listed.as_deref().or(parsed.as_deref()).is_none_or(is_inflected) =>
        {
            uninflected(&cased).unwrap_or(&cased).into()
        }
        (_, Some(listed)) => listed,
        // The ending -n follows only -e, -el and -er.
        (Some(parsed), None)
            if german
                && keeps_case
                && cased.strip_suffix('n') == Some(&parsed)
                && !["e", "el", "er"].iter().any(|end| parsed.ends_with(end)) =>
        {
            cased
        }
        (Some(parsed), None) if lexicon.has(&parsed) => parsed,
        (Some(parsed), None) if !keeps_case || (tag == Tag::Noun && !lexicon.knows(&cased)) => {
            parsed
        }
        _ => cased,
    }
}

/// The form with a capital, and with no more of them where it is an ordinary word in capitals.
fn as_name(form: &str, annotator: &Annotator) -> String {
    let quiet = is_shouted(form).then(|| capitalise(&form.to_lowercase()));
    quiet.filter(|quiet| annotator.lexicon.has(quiet)).unwrap_or_else(|| capitalise(form))
}

/// The lexicon's lemma, if it can be of this part of speech.
fn listed(form: &str, tag: Tag, annotator: &Annotator) -> Option<String> {
    let german = annotator.language == Language::German;
    let lemma = match tag {
        Tag::Name => None,
        // The lexicon would make *interesting* the verb *interest*.
        Tag::Attributive | Tag::Predicative if !german => None,
        _ if german && tag.pos().is_content() => annotator.lexicon.compound_lemma(form),
        _ => annotator.lexicon.lemma(form).map(Into::into),
    };
    lemma.map(|lemma| with_double_s_of(form, &lemma)).filter(|lemma| {
        is_capitalised(lemma) == is_capitalised(form)
            && (!german || tag.pos() != Pos::Verb || lemma.ends_with('n'))
    })
}

/// The lexicon's lemma for an inflected German adjective. A single form such as *weiße* or
/// *lange* may be listed as something else, so two cases must agree.
fn cited_adjective(form: &str, annotator: &Annotator) -> Option<String> {
    let stem = uninflected(form)?;
    let [dative, accusative] =
        ["em", "en"].map(|ending| annotator.lexicon.lemma(&[stem, ending].concat()));
    // Where it lacks the adjective, it has taken the form in *-en* for an infinitive.
    let is_spurious =
        |lemma: &str| lemma.strip_prefix(stem).is_some_and(|rest| rest.ends_with("en"));
    let lemma = dative.filter(|lemma| dative == accusative && !is_spurious(lemma))?;
    Some(with_double_s_of(form, lemma))
}

/// The lexicon takes many a right *ss* for Swiss, and has *ß* in the lemma. The form has been
/// respelled already, and is the better witness.
fn with_double_s_of(form: &str, lemma: &str) -> String {
    let is_spurious = |&(at, _): &(usize, _)| {
        form.strip_prefix(&lemma[..at]).is_some_and(|rest| rest.starts_with("ss"))
    };
    match lemma.match_indices('ß').find(is_spurious) {
        Some((at, sharp)) => [&lemma[..at], "ss", &lemma[at + sharp.len()..]].concat(),
        None => lemma.into(),
    }
}

fn uninflected(adjective: &str) -> Option<&str> {
    ["em", "en", "er", "es", "e"].iter().find_map(|ending| adjective.strip_suffix(ending))
}

fn is_shouted(form: &str) -> bool {
    form.len() > 4 && !form.contains(char::is_lowercase)
}

fn is_of_place(form: &str, annotator: &Annotator) -> bool {
    let inflects = |stem: &str| annotator.lexicon.has(&(stem.to_lowercase() + "em"));
    let is_derived =
        |stem: &str| ["isch", "lich", "ig", "end"].iter().any(|suffix| stem.ends_with(suffix));
    let is_ordinary = |stem: &str| inflects(stem) || inflects(form) || is_derived(stem);
    is_capitalised(form) && form.strip_suffix("er").is_some_and(|stem| !is_ordinary(stem))
}

/// A lower-case lemma with the capitals of its form: *EU-Land*.
fn with_case_of(form: &str, lemma: &str) -> String {
    let capitals = form.chars().map(char::is_uppercase).chain(std::iter::repeat(false));
    let letters = lemma.chars().zip(capitals);
    letters
        .map(
            |(letter, capital)| {
                if capital { letter.to_uppercase().next().unwrap_or(letter) } else { letter }
            },
        )
        .collect()
}

/// Where a German adjective was given a verb's infinitive, the participle: *gesunken*.
pub(super) fn participle(form: &str, lemma: &str, tag: Tag, language: Language) -> Option<String> {
    let is_infinitive = ["en", "ln", "rn", "tun"].iter().any(|end| lemma.ends_with(end));
    if language != Language::German || tag.pos() != Pos::Adjective || !is_infinitive {
        return None;
    }
    let form = form.to_lowercase();
    let stem = if tag == Tag::Attributive { uninflected(&form)? } else { &form };
    let is_participle = match stem.strip_prefix(lemma) {
        Some(rest) => rest == "d",
        // *selten* is not *selt* with an ending.
        None => form != lemma && ["t", "en", "an"].iter().any(|end| stem.ends_with(end)),
    };
    is_participle.then(|| stem.to_owned())
}
