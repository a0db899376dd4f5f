//! The likeliest division of a word into morphemes, for each tag that it can have.

use foldhash::HashMap;

use super::model::{MorphemeClass, TaggerModel, WordTag};

/// Partial analyses that fall this far behind the best at the same letter are dropped.
pub(super) const BEAM: f32 = 9.0;
const MAX_ENDING_LETTERS: usize = 4;
const MIN_UNSEEN_LETTERS: usize = 3;
const IMPOSSIBLE: f32 = -1e6;

/// The last two morpheme classes.
type State = (u8, u8);

#[derive(Default)]
struct Continuations {
    /// By class.
    classes: Vec<f32>,
    ends: Vec<(u8, f32)>,
}

pub(super) struct Morphology {
    classes: Vec<MorphemeClass>,
    open_classes: Vec<u8>,
    morphemes: HashMap<String, Vec<(u8, f32)>>,
    /// For an unseen morpheme's last letters, their score under each of `open_classes`.
    endings: HashMap<String, Vec<(usize, f32)>>,
    continuations: HashMap<State, Continuations>,
    unanalysed: f32,
}

/// The best way found to reach a letter in a state.
#[derive(Clone, Copy)]
struct Step {
    state: State,
    score: f32,
    /// The letter and the step that it continues.
    from: (usize, usize),
    guessed: bool,
}

pub(super) struct Parse<'a> {
    pub tag: u8,
    pub score: f32,
    pub morphemes: Vec<(&'a str, u8)>,
    /// Whether a morpheme is one that the model has never seen.
    pub guessed: bool,
}

impl Morphology {
    pub fn new(model: &mut TaggerModel) -> Self {
        let mut classes = std::mem::take(&mut model.classes);
        let mut morphemes = HashMap::<_, Vec<_>>::default();
        for (id, class) in (0..).zip(&mut classes) {
            for (morpheme, score) in class.morphemes.drain() {
                morphemes.entry(morpheme).or_default().push((id, score));
            }
        }
        let mut continuations = HashMap::<_, Continuations>::default();
        for &(first, second, class, score) in &model.class_trigrams {
            let next = &mut continuations.entry((first, second)).or_default().classes;
            next.resize(usize::from(u8::MAX) + 1, IMPOSSIBLE);
            next[class as usize] = score;
        }
        for &(first, second, tag, score) in &model.word_ends {
            continuations.entry((first, second)).or_default().ends.push((tag, score));
        }
        let open = (0..).zip(&classes).filter(|(_, class)| !class.unseen_lengths.is_empty());
        let open_classes: Vec<u8> = open.map(|(id, _)| id).collect();
        let mut endings = HashMap::<_, Vec<_>>::default();
        for (open_class, &class) in open_classes.iter().enumerate() {
            for (ending, score) in classes[class as usize].unseen_endings.drain() {
                endings.entry(ending).or_default().push((open_class, score));
            }
        }
        Self {
            classes,
            open_classes,
            morphemes,
            endings,
            continuations,
            unanalysed: model.unanalysed,
        }
    }

    /// The Viterbi algorithm over all ways to cut a lower-case word.
    pub fn parse<'a>(&self, word: &'a str, beam: f32) -> Vec<Parse<'a>> {
        let cuts: Vec<_> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        let letters = cuts.len() - 1;
        let mut lattice = vec![Vec::new(); letters + 1];
        lattice[0].push(Step { state: (0, 0), score: 0.0, from: (0, 0), guessed: false });
        let mut live = vec![self.survivors(&lattice[0], beam)];
        let (mut emissions, mut endings) = (Vec::new(), Vec::new());
        for end in 1..=letters {
            self.score_endings(word, &cuts[..=end], &mut endings);
            let (mut steps, mut best) = (Vec::<Step>::new(), IMPOSSIBLE / 2.0);
            for start in (0..end).filter(|&start| !live[start].is_empty()) {
                let morpheme = &word[cuts[start]..cuts[end]];
                self.emissions(morpheme, end - start, letters, &endings, &mut emissions);
                let likeliest = emissions.iter().map(|e| e.1).fold(f32::NEG_INFINITY, f32::max);
                for &(index, next) in &live[start] {
                    let before: Step = lattice[start][index];
                    // No transition has a score above 0.
                    if before.score + likeliest < best - beam.min(100.0) {
                        continue;
                    }
                    for &(class, emission, unseen) in &emissions {
                        let score = before.score + next[class as usize] + emission;
                        if score < best - beam.min(100.0) {
                            continue;
                        }
                        best = best.max(score);
                        let (state, guessed) = ((before.state.1, class), before.guessed || unseen);
                        let step = Step { state, score, from: (start, index), guessed };
                        match steps.iter_mut().find(|other| other.state == state) {
                            Some(other) if other.score < score => *other = step,
                            Some(_) => {}
                            None => steps.push(step),
                        }
                    }
                }
            }
            live.push(self.survivors(&steps, beam));
            lattice[end] = steps;
        }
        self.best_for_each_tag(word, &cuts, &lattice)
    }

    /// The steps within the beam that can go on, each with its scores for the next class.
    fn survivors(&self, steps: &[Step], beam: f32) -> Vec<(usize, &[f32])> {
        let best = steps.iter().map(|step| step.score).fold(IMPOSSIBLE, f32::max);
        let within = steps.iter().enumerate().filter(|(_, step)| step.score >= best - beam);
        within
            .filter_map(|(index, step)| {
                Some((index, &self.continuations.get(&step.state)?.classes[..]))
            })
            .filter(|(_, next)| !next.is_empty())
            .collect()
    }

    /// For each open class, the score of an unseen morpheme that ends at the last of `cuts`, by
    /// how many of its last letters may be looked at.
    fn score_endings(
        &self,
        word: &str,
        cuts: &[usize],
        scores: &mut Vec<[f32; MAX_ENDING_LETTERS + 1]>,
    ) {
        let end = cuts.len() - 1;
        scores.clear();
        scores.resize(self.open_classes.len(), [IMPOSSIBLE; MAX_ENDING_LETTERS + 1]);
        for length in 0..=MAX_ENDING_LETTERS.min(end) {
            let known = self.endings.get(&word[cuts[end - length]..cuts[end]]);
            for &(open_class, score) in known.into_iter().flatten() {
                scores[open_class][length..].fill(score);
            }
        }
    }

    /// The classes that `morpheme` can have, each with its score and whether it is unseen there.
    fn emissions(
        &self,
        morpheme: &str,
        length: usize,
        word_length: usize,
        endings: &[[f32; MAX_ENDING_LETTERS + 1]],
        emissions: &mut Vec<(u8, f32, bool)>,
    ) {
        let seen = self.morphemes.get(morpheme).map_or(&[][..], Vec::as_slice);
        emissions.clear();
        emissions.extend(seen.iter().map(|&(class, score)| (class, score, false)));
        if length < MIN_UNSEEN_LETTERS.min(word_length) {
            return;
        }
        let whole = if length == word_length { self.unanalysed } else { 0.0 };
        for (&class, ending) in self.open_classes.iter().zip(endings) {
            let lengths = &self.classes[class as usize].unseen_lengths;
            let score = lengths[length.min(lengths.len() - 1)]
                + ending[(length - 1).min(MAX_ENDING_LETTERS)]
                + whole;
            if score > IMPOSSIBLE && seen.iter().all(|&(other, _)| other != class) {
                emissions.push((class, score, true));
            }
        }
    }

    fn best_for_each_tag<'a>(
        &self,
        word: &'a str,
        cuts: &[usize],
        lattice: &[Vec<Step>],
    ) -> Vec<Parse<'a>> {
        let letters = cuts.len() - 1;
        let mut finals = Vec::new();
        for step in &lattice[letters] {
            let ends = self.continuations.get(&step.state).into_iter().flat_map(|next| &next.ends);
            finals.extend(ends.map(|&(tag, score)| (tag, step.score + score, step)));
        }
        finals.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        finals.dedup_by_key(|(tag, ..)| *tag);
        let trace = |(tag, score, last): (u8, f32, &Step)| {
            let (mut morphemes, mut step, mut end) = (Vec::new(), last, letters);
            while end > 0 {
                let (start, index) = step.from;
                morphemes.insert(0, (&word[cuts[start]..cuts[end]], step.state.1));
                (step, end) = (&lattice[start][index], start);
            }
            Parse { tag, score, morphemes, guessed: last.guessed }
        };
        finals.into_iter().map(trace).collect()
    }

    /// The lemma that a parse implies, in lower case.
    pub fn lemma(&self, parse: &Parse, tag: &WordTag) -> Option<String> {
        let stem = parse.morphemes.iter().filter(|(_, class)| !tag.inflections.contains(class));
        let stem: Vec<_> = stem.collect();
        let (&&(last, class), front) = stem.split_last()?;
        let restored = self.classes[class as usize].stems.get(last);
        let last = restored.filter(|_| tag.restored.contains(&class)).map_or(last, String::as_str);
        let marked: String =
            ["#"].into_iter().chain(front.iter().map(|m| m.0)).chain([last]).collect();
        let ending = marked.char_indices().find_map(|(at, _)| tag.lemma_endings.get(&marked[at..]));
        Some([&marked[1..], ending.map_or("", String::as_str)].concat())
    }
}
