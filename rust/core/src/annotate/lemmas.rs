//! Which lemma a token is counted under.

use super::Annotator;
use super::splitting::Splitter;
use super::stated::common_start;
use crate::language::Declension;
use crate::language::vocabulary::Kind;
use crate::token::{capitalise, is_capitalised};
use crate::{Pos, Profile, Tag};

/// Chooses between the lemma that the morphemes imply, `certain` if all were known, and the
/// lexicon's. The first heeds the tag; the second knows more words.
pub(super) fn tagged(
    form: &str,
    tag: Tag,
    parsed: Option<String>,
    certain: bool,
    annotator: &Annotator,
) -> String {
    let language = annotator.language;
    let declined = language.declension.as_ref().filter(|_| tag == Tag::Attributive);
    if let Some(lemma) = declined.and_then(|declension| uninflectable(form, declension, annotator))
    {
        return lemma;
    }
    let keeps_case = tag == Tag::Name || (language.capitalises_nouns && tag == Tag::Noun);
    let cased = match keeps_case {
        true => annotator.quiet(form).unwrap_or_else(|| capitalise(form)),
        false => form.to_lowercase(),
    };
    let parsed = parsed.map(|lemma| if keeps_case { with_case_of(&cased, &lemma) } else { lemma });
    let irregular = match tag {
        Tag::Noun => Some(&language.irregular_plurals),
        Tag::Finite | Tag::NonFinite => Some(&language.irregular_verbs),
        _ => None,
    };
    if let Some((lemma, _)) = irregular.and_then(|own| own.pairs().find(|pair| pair.1 == cased)) {
        return lemma.into();
    }
    if let Some(lemma) = declined.and_then(|rules| cited_adjective(&cased, rules, annotator)) {
        return lemma;
    }
    let listed =
        listed(&cased, tag, annotator).or_else(|| of_weak_participle(&cased, tag, annotator));
    let stem = declined.and_then(|declension| declension.stem(&cased));
    let word = Word { form: &cased, tag, keeps_case, stem, annotator };
    word.better_lemma(parsed.as_deref(), certain, listed.as_deref()).into()
}

/// A form in the case that its lemma has.
struct Word<'a> {
    form: &'a str,
    tag: Tag,
    keeps_case: bool,
    /// Of an attributive adjective.
    stem: Option<&'a str>,
    annotator: &'a Annotator,
}

impl<'a> Word<'a> {
    fn better_lemma(
        &self,
        parsed: Option<&'a str>,
        certain: bool,
        listed: Option<&'a str>,
    ) -> &'a str {
        let Self { form, tag, keeps_case, stem, annotator } = *self;
        let (lexicon, language) = (&annotator.lexicon, annotator.language);
        let is_common_noun = keeps_case && tag == Tag::Noun;
        match (parsed, listed) {
            (Some(parsed), None) if self.is_no_comparative(parsed) => form,
            (Some(parsed), Some(listed)) if self.is_misparsed(parsed, listed) => listed,
            (Some(parsed), _) if certain && (lexicon.has(parsed) || !lexicon.knows(form)) => parsed,
            // *das Herumsitzen*
            _ if is_common_noun
                && !lexicon.has(form)
                && self.is_infinitive(&form.to_lowercase()) =>
            {
                form
            }
            // Neither source has seen through the ending.
            _ if language.declension.is_some()
                && tag == Tag::Attributive
                && listed.or(parsed).is_none_or(|lemma| self.has_ending(lemma)) =>
            {
                stem.unwrap_or(form)
            }
            (_, Some(listed)) => listed,
            (Some(parsed), None) if keeps_case && is_cut_wrongly(form, parsed, language) => form,
            (Some(parsed), None) if lexicon.has(parsed) || !keeps_case => parsed,
            (Some(parsed), None) if is_common_noun && !lexicon.knows(form) => parsed,
            _ => form,
        }
    }

    /// The model joins any stem with any ending (*gelegen* of *legen*), and may leave an ending on
    /// (*geschätzter*).
    fn is_misparsed(&self, parsed: &str, listed: &str) -> bool {
        let (lexicon, language) = (&self.annotator.lexicon, self.annotator.language);
        if self.tag.pos() != Pos::Verb || listed == self.form {
            let is_form = || lexicon.lemma(parsed) == Some(listed) && !self.is_infinitive(listed);
            return self.has_ending(parsed) && is_form();
        }
        let has_participle = (language.declension.as_ref())
            .is_none_or(|d| lexicon.has(&[parsed, &d.present_participle].concat()));
        let has_lost_prefix =
            common_start(parsed, self.form) < 2 && common_start(listed, self.form) >= 2;
        !(self.is_infinitive(parsed) && has_participle && is_regular(self.form, parsed, language))
            || has_lost_prefix
    }

    /// The model cuts *-er* and *-est* off any adjective: *transgend*, *second-b*.
    fn is_no_comparative(&self, parsed: &str) -> bool {
        self.tag.pos() == Pos::Adjective
            && !self.annotator.language.lists_adjectives
            && (parsed.contains('-') || !self.annotator.lexicon.has(parsed))
    }

    fn has_ending(&self, lemma: &str) -> bool {
        self.stem.is_some_and(|stem| lemma.len() > stem.len() && lemma.starts_with(stem))
    }

    fn is_infinitive(&self, word: &str) -> bool {
        self.annotator.language.infinitive_endings.ends(word)
            && self.annotator.lexicon.is_lemma(word)
    }
}

/// Whether the lexicon has a full verb where the model has made up an auxiliary's form: *kannte*.
pub(super) fn is_other_verb(form: &str, parsed: Option<&str>, annotator: &Annotator) -> bool {
    let (Some(verbs), Some(listed)) = (&annotator.language.verbs, annotator.lexicon.lemma(form))
    else {
        return false;
    };
    let is_auxiliary = |verb: &str| verbs.auxiliaries.iter().any(|lemmas| lemmas.has(verb));
    parsed.is_some_and(|parsed| parsed != listed && !is_auxiliary(parsed))
        && listed != form
        && annotator.vocabulary.count(listed, Kind::Verb)
            > annotator.vocabulary.count(form, Kind::Adjective)
}

/// What a form is instead, where the model has made up a verb for it though the lexicon has it as a
/// word of its own: *sodass*, *ungerecht*.
pub(super) fn rather_than_verb(
    form: &str,
    tag: Tag,
    verb: &str,
    annotator: &Annotator,
) -> Option<Tag> {
    let (language, lexicon) = (annotator.language, &annotator.lexicon);
    let verbs = language.verbs.as_ref()?;
    let is_verb = |word: &str| language.infinitive_endings.ends(word) && lexicon.has(word);
    let mut bases = language.particles.iter().filter_map(|particle| verb.strip_prefix(particle));
    if !lexicon.is_lemma(form) || is_verb(form) || is_verb(verb) || bases.any(is_verb) {
        return None;
    }
    let is_participle = tag == Tag::NonFinite && form.ends_with(&verbs.weak_participle);
    Some(if is_participle || annotator.inflects(form) { Tag::Predicative } else { Tag::Other })
}

/// Whether a form has the stem of this infinitive, and no participle of a strong verb's.
fn is_regular(form: &str, infinitive: &str, language: &Profile) -> bool {
    let rules = language.stem_to_infinitive.pairs();
    let mut stems = rules.filter_map(|(_, ending)| infinitive.strip_suffix(ending)).peekable();
    let is_strong = language
        .verbs
        .as_ref()
        .is_some_and(|verbs| form.strip_prefix(&verbs.participle_prefix) == Some(infinitive));
    stems.peek().is_none() || (stems.any(|stem| form.contains(stem)) && !is_strong)
}

/// Whether a noun has lost an ending that it cannot have had: *Macro-n*.
fn is_cut_wrongly(form: &str, lemma: &str, language: &Profile) -> bool {
    language.declension.as_ref().is_some_and(
        |Declension { short_plural: (ending, after), .. }| {
            form.strip_suffix(ending) == Some(lemma) && !after.ends(lemma)
        },
    )
}

/// The lexicon's lemma, if it can be of this part of speech.
fn listed(form: &str, tag: Tag, annotator: &Annotator) -> Option<String> {
    let language = annotator.language;
    let lemma = match tag {
        Tag::Name => None,
        // The lexicon would make *interesting* the verb *interest*.
        Tag::Attributive | Tag::Predicative if !language.lists_adjectives => None,
        // Its head has been weighed with its other lemmas.
        Tag::Noun if annotator.weighed_nouns().is_some() => annotator.listed_noun(form),
        _ if language.closes_compounds && tag.pos().is_content() => {
            by_head(form, tag.pos(), annotator)
        }
        _ => annotator.lexicon.lemma(form).map(Into::into),
    };
    let may_be_infinitive = |lemma: &str| {
        language.infinitive_endings.ends(lemma) || language.infinitive_endings.is_empty()
    };
    lemma.map(|lemma| with_double_s_of(form, &lemma)).filter(|lemma| {
        is_capitalised(lemma) == is_capitalised(form)
            && (tag.pos() != Pos::Verb || may_be_infinitive(lemma))
    })
}

/// The lexicon lists many participles as words of their own, but has *betet* for *gebetet*.
fn of_weak_participle(form: &str, tag: Tag, annotator: &Annotator) -> Option<String> {
    let verbs = annotator.language.verbs.as_ref().filter(|_| tag == Tag::NonFinite)?;
    let (particle, finite) = form
        .split_once(&verbs.participle_prefix)
        .filter(|_| form.ends_with(&verbs.weak_participle))?;
    // *bracht* is a form of *brechen*, but *gebracht* is not.
    let stem = finite.strip_suffix(&verbs.weak_participle)?;
    let regular = listed(finite, tag, annotator).filter(|base| base != finite);
    let base = regular
        .filter(|base| base.starts_with(stem))
        .or_else(|| listed(&form[particle.len()..], tag, annotator))?;
    (particle.is_empty() || annotator.language.particles.has(particle))
        .then(|| [particle, &base].concat())
}

/// The lexicon's lemma for a form, or for a compound that inflects like its last part.
pub(super) fn by_head(form: &str, pos: Pos, annotator: &Annotator) -> Option<String> {
    let listed = |word: &str| annotator.lexicon.lemma(word).map(String::from);
    listed(form).or_else(|| {
        let heads = |last: &str| Vec::from_iter(listed(last).map(|lemma| (lemma, 1.0, ())));
        let lemmas = Splitter::new(annotator).inflected(form, pos, heads).into_iter();
        lemmas.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.3).map(|best| best.0)
    })
}

/// The lexicon's lemma for an inflected adjective. A single form such as *weiße* or
/// *lange* may be listed as something else, so two cases must agree.
fn cited_adjective(form: &str, declension: &Declension, annotator: &Annotator) -> Option<String> {
    let (stem, (own, shared)) = (declension.stem(form)?, &declension.probes);
    // *zweitgrößte* has no positive.
    if declension.before_superlatives.iter().any(|first| stem.starts_with(first))
        && stem.ends_with(&declension.superlative)
    {
        return Some(stem.into());
    }
    let restored = annotator.full_stem(stem);
    let stem = restored.as_deref().unwrap_or(stem);
    let cited = |end: &str| by_head(&[stem, end].concat(), Pos::Adjective, annotator);
    let dative = cited(own);
    // Where it lacks the adjective, it has taken the second form for an infinitive.
    let is_spurious =
        |lemma: &str| lemma.strip_prefix(stem).is_some_and(|rest| rest.ends_with(shared));
    let lemma = dative.as_deref().filter(|lemma| !is_spurious(lemma) && dative == cited(shared));
    let Some(lemma) = lemma else { return restored };
    // It cites *ander* as *anderer*, but *leise* has its ending by right.
    let lemma = if declension.stem(lemma) == Some(stem) && lemma.len() > stem.len() + 1 {
        stem
    } else {
        lemma
    };
    Some(with_double_s_of(form, lemma))
}

/// The lexicon takes many a right *ss* for Swiss, and has *ß* in the lemma, or the reverse. The
/// form has been respelled already, and is the better witness.
pub(super) fn with_double_s_of(form: &str, lemma: &str) -> String {
    if form.contains('ß') && form.replace('ß', "ss") == lemma {
        return form.into();
    }
    let is_spurious = |&(at, _): &(usize, _)| {
        // *ausgesehen* shows that *außehen* has two words' *s*.
        !(form.contains('ß') || form.contains("ss"))
            || form.strip_prefix(&lemma[..at]).is_some_and(|rest| rest.starts_with("ss"))
    };
    match lemma.match_indices('ß').find(is_spurious) {
        Some((at, sharp)) => [&lemma[..at], "ss", &lemma[at + sharp.len()..]].concat(),
        None => lemma.into(),
    }
}

/// The lemma of an adjective that is made of a place or a number, and whose ending never changes:
/// *Berliner*, *siebziger*, *1970er*.
fn uninflectable(form: &str, declension: &Declension, annotator: &Annotator) -> Option<String> {
    let (stem, words) = (form.strip_suffix(&declension.of_places)?, &annotator.vocabulary);
    let lower = stem.to_lowercase();
    let as_adjective = annotator.lexicon.lemma(&declension.probe(&lower));
    let as_adjective = words.count(as_adjective.unwrap_or(""), Kind::Adjective);
    let inflects = annotator.inflects(&lower) || annotator.inflects(&form.to_lowercase());
    if is_capitalised(form) {
        let is_name = words.count(stem, Kind::Name) > as_adjective;
        return (is_name || !(inflects || declension.suffixes.ends(stem))).then(|| form.into());
    }
    let is_number = stem.ends_with(|last: char| last.is_ascii_digit())
        || declension.suffixes.ends(stem)
            && words.count(stem, Kind::Other) > words.count(stem, Kind::Adjective);
    let of_place = Some(capitalise(form))
        .filter(|place| words.count(place, Kind::Adjective) > words.count(stem, Kind::Adjective));
    of_place.or(is_number.then(|| form.into())).filter(|_| !inflects)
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

/// Where an adjective was given a verb's infinitive, the participle: *gesunken*.
pub(super) fn participle(form: &str, lemma: &str, tag: Tag, language: &Profile) -> Option<String> {
    let is_misfit = tag.pos() == Pos::Adjective && language.infinitive_endings.ends(lemma);
    let declension = language.declension.as_ref().filter(|_| is_misfit)?;
    let form = form.to_lowercase();
    let stem = if tag == Tag::Attributive { declension.stem(&form)? } else { &form };
    let is_participle = match stem.strip_prefix(lemma) {
        Some(rest) => rest == declension.present_participle,
        // *selten* is not *selt* with an ending.
        None => form != lemma && declension.past_participles.ends(stem),
    };
    is_participle.then(|| stem.to_owned())
}
