//! The likeliest division of a word into morphemes, for each tag that it can have: the Viterbi
//! algorithm over all ways to cut it.

use std::ops::Range;

use super::morphology::{Continuations, IMPOSSIBLE, Morphology, NONE_OPEN, Open, State};
use crate::lanes::{larger, set_bits};

/// Partial analyses that fall this far behind the best at the same letter are dropped.
pub(super) const BEAM: f32 = 9.0;
/// With this one, none is dropped that the model allows.
pub(super) const WIDEST_BEAM: f32 = 100.0;

/// The best way found to reach a letter in a state.
#[derive(Clone, Copy, Default)]
struct Step {
    state: State,
    score: f32,
    /// The step that it continues.
    from: u32,
    /// The bytes of the word that have been read.
    end: u32,
    guessed: bool,
}

/// The steps that reach one letter and can go on.
struct Column {
    live: Range<usize>,
    /// The best score with which they enter each open class.
    open: Open,
}

/// The letters from one that has live steps, taken as a morpheme.
struct Morpheme<'m> {
    start: usize,
    seen: &'m [(u8, f32)],
    unseen: Open,
}

#[derive(Clone, Copy)]
pub(super) struct Parse {
    pub tag: u8,
    pub score: f32,
    /// Whether a morpheme is one that the model has never seen.
    pub guessed: bool,
    last: usize,
}

#[derive(Default)]
pub(super) struct Lattice<'a> {
    word: &'a str,
    steps: Vec<Step>,
    pub parses: Vec<Parse>,
}

impl<'a> Lattice<'a> {
    /// `word` is in lower case.
    pub fn of(word: &'a str, model: &Morphology, beam: f32) -> Self {
        let mut cuts = Vec::with_capacity(word.len() + 1);
        cuts.extend(word.char_indices().map(|(at, _)| at).chain([word.len()]));
        let letters = cuts.len() - 1;
        let mut search = Search::new(model, beam, letters);
        let (mut morphemes, mut first) = (Vec::with_capacity(letters), 0);
        for end in 1..=letters {
            search.close_column(first);
            let endings = model.endings(word, &cuts[..=end]);
            let starts = (0..end).filter(|&start| !search.columns[start].live.is_empty());
            morphemes.clear();
            morphemes.extend(starts.map(|start| {
                let seen = model.seen(&word[cuts[start]..cuts[end]]);
                let unseen = model.unseen((end - start, letters), &endings, seen);
                Morpheme { start, seen, unseen }
            }));
            // The last steps are not judged yet, since the tags that they end in still count.
            let best = if end < letters { search.best(&morphemes) } else { IMPOSSIBLE / 2.0 };
            first = search.steps.len();
            search.extend(&morphemes, cuts[end] as u32, best);
        }
        let parses = search.best_for_each_tag(first);
        Self { word, steps: search.steps, parses }
    }

    /// Each with its class, from the last to the first.
    pub fn morphemes(&self, parse: &Parse) -> impl Iterator<Item = (&'a str, u8)> {
        let before = |step: &Step| self.steps[step.from as usize];
        std::iter::successors(Some(self.steps[parse.last]), move |step| Some(before(step)))
            .take_while(|step| step.end > 0)
            .map(move |step| {
                (&self.word[before(&step).end as usize..step.end as usize], step.state.1)
            })
    }
}

struct Search<'m> {
    model: &'m Morphology,
    beam: f32,
    steps: Vec<Step>,
    /// Steps by their numbers, each with its score and with what may follow it.
    live: Vec<(u32, f32, &'m Continuations)>,
    columns: Vec<Column>,
}

impl<'m> Search<'m> {
    fn new(model: &'m Morphology, beam: f32, letters: usize) -> Self {
        const USUAL_STEPS: usize = 12;
        let mut steps = Vec::with_capacity(USUAL_STEPS * (letters + 1));
        steps.push(Step::default());
        let (live, columns) = (Vec::with_capacity(steps.capacity()), Vec::with_capacity(letters));
        Self { model, beam, steps, live, columns }
    }

    /// The steps from `first` on are all that reach the next letter.
    fn close_column(&mut self, first: usize) {
        let (start, mut open) = (self.live.len(), NONE_OPEN);
        for (number, step) in (first as u32..).zip(&self.steps[first..]) {
            let next = self.model.after(step.state);
            if !next.classes.is_empty() {
                self.live.push((number, step.score, next));
                open = std::array::from_fn(|at| larger(open[at], step.score + next.open[at]));
            }
        }
        self.columns.push(Column { live: start..self.live.len(), open });
    }

    /// The best score that these morphemes lead to. Knowing it first spares most steps.
    fn best(&self, morphemes: &[Morpheme]) -> f32 {
        let (mut best, mut open) = (IMPOSSIBLE / 2.0, NONE_OPEN);
        for Morpheme { start, seen, unseen } in morphemes {
            let column = &self.columns[*start];
            open = std::array::from_fn(|at| larger(open[at], column.open[at] + unseen[at]));
            for &(class, emission) in *seen {
                for (_, score, next) in &self.live[column.live.clone()] {
                    best = larger(best, score + next.classes[usize::from(class)] + emission);
                }
            }
        }
        open.into_iter().fold(best, larger)
    }

    /// Adds the steps up to the byte `end` that are within the beam of the `best` so far.
    fn extend(&mut self, morphemes: &[Morpheme], end: u32, mut best: f32) {
        let first = self.steps.len();
        let Self { model, beam, steps, live, columns } = self;
        for Morpheme { start, seen, unseen } in morphemes {
            let (column, least) = (&columns[*start], best - *beam);
            let within = (0..unseen.len())
                .fold(0, |bits, at| bits | u64::from(column.open[at] + unseen[at] >= least) << at);
            if within == 0 && seen.is_empty() {
                continue;
            }
            for &(from, before, next) in &live[column.live.clone()] {
                let mut offer = |class: u8, emission: f32, is_unseen: bool| {
                    let score = before + next.classes[usize::from(class)] + emission;
                    if score >= best - *beam {
                        best = larger(best, score);
                        let Step { state, guessed, .. } = steps[from as usize];
                        let (state, guessed) = ((state.1, class), guessed || is_unseen);
                        keep_better(steps, first, Step { state, score, from, end, guessed });
                    }
                };
                seen.iter().for_each(|&(class, emission)| offer(class, emission, false));
                set_bits(within).for_each(|at| offer(model.open_classes[at], unseen[at], true));
            }
        }
    }

    /// The steps from `first` on are those that reach the end of the word.
    fn best_for_each_tag(&self, first: usize) -> Vec<Parse> {
        let mut parses = Vec::with_capacity(2 * (self.steps.len() - first));
        for (last, &Step { state, score, guessed, .. }) in (first..).zip(&self.steps[first..]) {
            let ends = self.model.after(state).ends.iter();
            parses.extend(ends.map(|&(tag, end)| Parse { tag, score: score + end, guessed, last }));
        }
        parses.sort_by(|a, b| a.tag.cmp(&b.tag).then(b.score.total_cmp(&a.score)));
        parses.dedup_by_key(|parse| parse.tag);
        parses
    }
}

/// Among the steps from `first` on, each state has one.
fn keep_better(steps: &mut Vec<Step>, first: usize, step: Step) {
    match steps[first..].iter_mut().find(|other| other.state == step.state) {
        Some(other) if other.score < step.score => *other = step,
        Some(_) => {}
        None => steps.push(step),
    }
}
