//! A model of the morphemes in a word, laid out for the search in a [`Lattice`](super::lattice).

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::model::{MorphemeClass, TaggerModel, WordTag};
use crate::Result;
use crate::error::require;
use crate::word_map::{Key, WordMap};

pub(super) const IMPOSSIBLE: f32 = -1e6;
const MAX_ENDING_LETTERS: usize = 4;
const MIN_UNSEEN_LETTERS: usize = 3;
const SHORT_BYTES: usize = 3;
const MAX_OPEN_CLASSES: usize = 16;

/// The last two morpheme classes.
pub(super) type State = (u8, u8);
/// A score for each open class: each one that may have a morpheme which the model has never seen.
pub(super) type Open = [f32; MAX_OPEN_CLASSES];
pub(super) const NONE_OPEN: Open = [IMPOSSIBLE; MAX_OPEN_CLASSES];
/// The scores of an unseen morpheme's end, by how many of its last letters may be looked at.
pub(super) type Endings<'a> = [&'a Open; MAX_ENDING_LETTERS + 1];

/// Where each morpheme's classes stand among the emissions. The short ones, which are found in
/// every word, have a table of their own, so that they lie close together.
type Spans = [WordMap<Range<u32>>; 2];

/// What may follow a state.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Continuations {
    /// By class. It is empty if only the end of the word may follow.
    pub classes: Vec<f32>,
    pub open: Open,
    /// The tags that the word may end with.
    pub ends: Vec<(u8, f32)>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Morphology {
    pub open_classes: Vec<u8>,
    /// For each class, the stems of its variants.
    stems: Vec<HashMap<String, String>>,
    morphemes: Spans,
    emissions: Vec<(u8, f32)>,
    /// By the letters of an unseen morpheme.
    lengths: Vec<Open>,
    endings: WordMap<Open>,
    /// For each state, where its continuations are.
    states: Vec<u16>,
    continuations: Vec<Continuations>,
    unanalysed: f32,
}

impl Morphology {
    pub fn new(model: &mut TaggerModel) -> Result<Self> {
        let classes = std::mem::take(&mut model.classes);
        let (open_classes, open): (Vec<u8>, Vec<_>) =
            (0..).zip(&classes).filter(|(_, class)| !class.unseen_lengths.is_empty()).unzip();
        require!(open.len() <= MAX_OPEN_CLASSES, "the tagger model has too many open classes");
        let longest = open.iter().map(|class| class.unseen_lengths.len()).max().unwrap_or(1);
        let lengths = (0..longest).map(|length| {
            by_class(&open, |class| {
                class.unseen_lengths.iter().take(length + 1).next_back().copied()
            })
        });
        let mut endings = WordMap::default();
        for ending in open.iter().flat_map(|class| class.unseen_endings.keys()) {
            let ends = || ending.char_indices().map(|(at, _)| &ending[at..]).chain([""]);
            let scores = by_class(&open, |c| ends().find_map(|e| c.unseen_endings.get(e).copied()));
            endings.insert(Key::of(ending), scores);
        }
        let (morphemes, emissions) = morphemes(&classes);
        let (states, continuations) = continuations(model, &open_classes);
        Ok(Self {
            lengths: lengths.collect(),
            stems: classes.into_iter().map(|class| class.stems).collect(),
            unanalysed: model.unanalysed,
            open_classes,
            morphemes,
            emissions,
            endings,
            states,
            continuations,
        })
    }

    pub fn after(&self, state: State) -> &Continuations {
        &self.continuations[usize::from(self.states[place(state)])]
    }

    /// The classes in which a morpheme was seen, each with its score.
    pub fn seen(&self, morpheme: &str) -> &[(u8, f32)] {
        let span =
            self.morphemes[usize::from(morpheme.len() > SHORT_BYTES)].get(&Key::of(morpheme));
        span.map_or(&[], |span| &self.emissions[span.start as usize..span.end as usize])
    }

    /// For a word up to the last of `cuts`, which are where its letters start and end.
    pub fn endings(&self, word: &str, cuts: &[usize]) -> Endings<'_> {
        let (mut known, end) = (&NONE_OPEN, cuts.len() - 1);
        std::array::from_fn(|length| {
            known = self
                .endings
                .get(&Key::of(&word[cuts[end.saturating_sub(length)]..cuts[end]]))
                .unwrap_or(known);
            known
        })
    }

    /// The scores of a morpheme of so many `letters` in the classes in which it was not `seen`.
    #[inline]
    pub fn unseen(
        &self,
        (letters, word_letters): (usize, usize),
        endings: &Endings,
        seen: &[(u8, f32)],
    ) -> Open {
        if letters < MIN_UNSEEN_LETTERS.min(word_letters) {
            return NONE_OPEN;
        }
        let length = &self.lengths[letters.min(self.lengths.len() - 1)];
        let ending = endings[(letters - 1).min(MAX_ENDING_LETTERS)];
        let whole = if letters == word_letters { self.unanalysed } else { 0.0 };
        let mut scores = std::array::from_fn(|at| length[at] + ending[at] + whole);
        for (class, _) in seen {
            let at = self.open_classes.iter().position(|open| open == class);
            at.into_iter().for_each(|at| scores[at] = IMPOSSIBLE);
        }
        scores
    }

    /// The lemma that a word's morphemes imply, in lower case. They come from the last to the first.
    pub fn lemma<'a>(
        &self,
        morphemes: impl Iterator<Item = (&'a str, u8)>,
        tag: &WordTag,
    ) -> Option<String> {
        let mut stem = morphemes.filter(|(_, class)| !tag.inflections.contains(class));
        let (last, class) = stem.next()?;
        let restored = tag.restored.contains(&class).then(|| self.stems[class as usize].get(last));
        let mut marked = String::with_capacity(32);
        marked.push_str(restored.flatten().map_or(last, String::as_str));
        stem.map(|(text, _)| text).chain(["#"]).for_each(|text| marked.insert_str(0, text));
        let ending = marked.char_indices().find_map(|(at, _)| tag.lemma_endings.get(&marked[at..]));
        marked.remove(0);
        Some(marked + ending.map_or("", String::as_str))
    }
}

fn morphemes(classes: &[MorphemeClass]) -> (Spans, Vec<(u8, f32)>) {
    let mut all = Vec::new();
    for (id, class) in (0..).zip(classes) {
        all.extend(class.morphemes.iter().map(|(morpheme, &score)| (&**morpheme, (id, score))));
    }
    all.sort_unstable_by_key(|&(morpheme, (class, _))| (morpheme.len(), morpheme, class));
    let mut spans = Spans::default();
    for (at, (morpheme, _)) in (0..).zip(&all) {
        spans[usize::from(morpheme.len() > SHORT_BYTES)]
            .entry(Key::of(morpheme))
            .or_insert(at..at)
            .end += 1;
    }
    (spans, all.into_iter().map(|(_, emission)| emission).collect())
}

fn by_class<C>(open: &[C], score: impl Fn(&C) -> Option<f32>) -> Open {
    std::array::from_fn(|at| open.get(at).and_then(&score).unwrap_or(IMPOSSIBLE))
}

fn place((first, second): State) -> usize {
    usize::from(first) << 8 | usize::from(second)
}

/// The first of the continuations is that of the states which have none.
fn continuations(model: &TaggerModel, open_classes: &[u8]) -> (Vec<u16>, Vec<Continuations>) {
    let none = Continuations { classes: Vec::new(), open: NONE_OPEN, ends: Vec::new() };
    let (mut states, mut all) = (vec![0; 1 << 16], vec![none]);
    for &(first, second, ..) in model.class_trigrams.iter().chain(&model.word_ends) {
        if states[place((first, second))] == 0 {
            states[place((first, second))] = all.len() as u16;
            all.push(all[0].clone());
        }
    }
    for &(first, second, class, score) in &model.class_trigrams {
        let own = &mut all[usize::from(states[place((first, second))])];
        own.classes.resize(1 << 8, IMPOSSIBLE);
        own.classes[usize::from(class)] = score;
        own.open = by_class(open_classes, |&class| Some(own.classes[usize::from(class)]));
    }
    for &(first, second, tag, score) in &model.word_ends {
        all[usize::from(states[place((first, second))])].ends.push((tag, score));
    }
    (states, all)
}
