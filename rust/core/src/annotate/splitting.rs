//! The constituents of a compound or particle verb.
//!
//! Each cut proposes lemmas for its two parts. Of the pairs that the lexicon knows, the one whose
//! words are most frequent in the corpus wins (after Koehn & Knight 2003).

use serde::{Deserialize, Serialize};

use super::Annotator;
use crate::Pos;
use crate::language::cuts;
use crate::token::capitalise;

const MAX_LETTERS: usize = 80;
const UNSEEN_FREQUENCY: f64 = 0.1;
/// In units of log frequency: what a linking element or a restored ending has to make up for.
const CHANGE_COST: f64 = 1.0;

/// An expression, and what is known of it already.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Request {
    /// A word, or words with spaces between them.
    pub expression: String,
    /// Its part of speech.
    pub pos: Option<Pos>,
    /// Its parts as they stand in it, if it is known where to cut.
    pub parts: Option<(String, String)>,
    /// The modifier and the head, as far as the user has named them.
    pub given: (Option<String>, Option<String>),
}

/// An expression's constituents, as lemmas. They are `None` where none were found.
#[derive(Clone, Debug, Serialize)]
pub struct Split {
    /// The expression's part of speech.
    pub pos: Pos,
    /// The first part, or the particle.
    pub modifier: Option<String>,
    /// The last part, or the verb.
    pub head: Option<String>,
    #[serde(skip)]
    cost: f64,
}

impl Split {
    fn new(pos: Pos, modifier: &str, head: &str, cost: f64) -> Self {
        Self { pos, modifier: Some(modifier.into()), head: Some(head.into()), cost }
    }

    fn parts(&self) -> [&str; 2] {
        [&self.modifier, &self.head].map(|part| part.as_deref().unwrap_or(""))
    }
}

/// A lemma's frequency as each part of speech, or under `None` where that is not known.
pub type Frequencies = Vec<(Option<Pos>, f64)>;

impl Annotator {
    /// All the ways to split an expression that the lexicon allows.
    pub fn proposals(&self, request: &Request) -> Vec<Split> {
        let (text, pos, mut found) = (&*request.expression, self.likely_pos(request), Vec::new());
        if let Some((verb, particle)) = text.rsplit_once(' ')
            && !self.language.separates_particles
            && request.pos.is_none_or(|pos| pos == Pos::Verb)
            && self.language.particles.has(particle)
        {
            found.push(Split::new(Pos::Verb, particle, verb, 0.0));
        }
        let places: Vec<_> = match &request.parts {
            Some((first, last)) => vec![(&**first, &**last)],
            None if text.chars().count() > MAX_LETTERS => Vec::new(),
            None => cuts(text, 2).collect(),
        };
        for (first, last) in places {
            found.extend(self.at_cut(first, last, pos));
            // *knochentrocken* only looks like an infinitive.
            if pos == Pos::Verb && request.pos.is_none() && self.is_adjective(last) {
                found.extend(self.at_cut(first, last, Pos::Adjective));
            }
        }
        found
    }

    /// The best of a request's proposals, by the frequencies of their parts in a corpus.
    pub fn choose<'a>(
        &self,
        request: &Request,
        proposals: Vec<Split>,
        frequencies: impl Fn(&str) -> &'a Frequencies,
    ) -> Split {
        let rank = |split: &Split| {
            let mut parts = [&request.given.0, &request.given.1].into_iter().zip(split.parts());
            let agrees = parts.all(|(given, found)| {
                given.as_ref().is_none_or(|given| given.to_lowercase() == found.to_lowercase())
            });
            (agrees, merit(split, split.parts().map(&frequencies)))
        };
        let order = |a: &Split, b: &Split| {
            rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal)
        };
        proposals.into_iter().rev().max_by(order).unwrap_or_else(|| {
            let (pos, (modifier, head)) = (self.likely_pos(request), request.parts.clone().unzip());
            Split { pos, modifier, head: head.map(|head| self.cased(&head, pos)), cost: 0.0 }
        })
    }

    fn likely_pos(&self, request: &Request) -> Pos {
        let (language, text) = (self.language, &request.expression);
        let is_infinitive = language.infinitive_endings.ends(text);
        let last = text.split_whitespace().next_back().unwrap_or("");
        let is_lower_case = last.contains(char::is_lowercase) && !last.contains(char::is_uppercase);
        let has_particle = language.particles.iter().any(|particle| text.starts_with(particle));
        request.pos.unwrap_or(match language.capitalises_nouns {
            true if is_lower_case && !is_infinitive => Pos::Adjective,
            true if is_lower_case => Pos::Verb,
            false if is_infinitive && has_particle => Pos::Verb,
            _ => Pos::Noun,
        })
    }

    fn at_cut(&self, first: &str, last: &str, pos: Pos) -> Vec<Split> {
        let cased = self.cased(last, pos);
        let Some(lemma) = self.lexicon.lemma(&cased) else { return Vec::new() };
        let head = self.cased(&self.normalise(lemma), pos);
        if pos == Pos::Verb {
            // The lexicon takes *essen* and *fallen* for forms of other words where it can.
            let verb = if self.language.infinitive_endings.ends(&cased) { cased } else { head };
            return Vec::from_iter(
                self.language.particles.has(first).then(|| Split::new(pos, first, &verb, 0.0)),
            );
        }
        let cost = chance_cost(first) + chance_cost(last);
        let known = self.modifiers(first).into_iter().filter(|(word, _)| self.lexicon.has(word));
        known
            .map(|(word, change)| Split::new(pos, &self.normalise(&word), &head, cost + change))
            .collect()
    }

    /// What the first part may stand for: *Löwen* for *Löwe*, *Schreib* for *schreiben*.
    fn modifiers(&self, first: &str) -> Vec<(String, f64)> {
        let (language, lower, noun) =
            (self.language, first.to_lowercase(), self.cased(first, Pos::Noun));
        let lemma = self.lexicon.lemma(&noun).unwrap_or(&noun).to_owned();
        if !language.closes_compounds {
            // Only the lexicon tells a plural from *news*.
            return vec![(lower, 0.0), (lemma, CHANGE_COST)];
        }
        let is_lemma = |word: &String| self.lexicon.lemma(word) == Some(word);
        let stems = language
            .linking_elements
            .iter()
            .filter_map(|link| Some(noun.strip_suffix(link)?.to_owned()));
        let restored = language.dropped_endings.iter().map(|ending| [&noun, ending].concat());
        let nouns = stems.chain(restored).filter(|word| word.chars().count() > 2 && is_lemma(word));
        let rules = language.stem_to_infinitive.iter().filter_map(|rule| rule.split_once('+'));
        let verbs = rules
            .filter(|(end, _)| lower.ends_with(end))
            .map(|(_, ending)| [&lower, ending].concat());
        let mut found = vec![(lemma, 0.0)];
        found.extend(self.is_adjective(&lower).then(|| (lower.clone(), 0.0)));
        found.extend(nouns.map(|noun| (noun, CHANGE_COST)));
        found.extend(verbs.filter(is_lemma).map(|verb| (verb, 2.0 * CHANGE_COST)));
        found
    }

    fn cased(&self, word: &str, pos: Pos) -> String {
        if pos == Pos::Noun && self.language.capitalises_nouns {
            capitalise(word)
        } else {
            word.to_lowercase()
        }
    }

    fn is_adjective(&self, word: &str) -> bool {
        self.language
            .declension
            .as_ref()
            .is_some_and(|d| self.lexicon.lemma(&d.probe(word)) == Some(word))
    }
}

/// Short words turn up inside longer ones by chance.
fn chance_cost(part: &str) -> f64 {
    match part.chars().count() {
        2 => 4.0,
        3 => 1.0,
        _ => 0.0,
    }
}

fn merit(split: &Split, [modifier, head]: [&Frequencies; 2]) -> f64 {
    if split.pos == Pos::Verb {
        // The longest particle wins: *herab|sinken*, not *her|absinken*.
        return (100 + split.parts()[0].chars().count() + 10 * usize::from(!head.is_empty()))
            as f64;
    }
    let as_content =
        modifier.iter().map(|&(pos, n)| if pos == Some(Pos::Other) { n.min(1.0) } else { n });
    let in_role =
        head.iter().filter(|(pos, _)| pos.is_none_or(|pos| pos == split.pos)).map(|&(_, n)| n);
    let or_unseen = |frequency: f64| if frequency > 0.0 { frequency } else { UNSEEN_FREQUENCY };
    libm::log(or_unseen(as_content.sum()) * or_unseen(in_role.sum())) - split.cost
}
