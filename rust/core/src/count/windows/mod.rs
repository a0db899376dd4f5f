//! Co-occurrence counts in a window around each target.
//!
//! The text is indexed by target, a batch of blocks at a time. Each target's row is then summed
//! in a dense array, which takes no hashing and yields the row in order.

mod block;
mod nearby;
mod row_sums;

use rayon::prelude::*;

use crate::error::require;
use crate::index::{Index, Matcher, PARAGRAPH_END, Phrase, SENTENCE_END, Share};
use crate::runtime::pieces;
use crate::{Matrix, Pos, Result, Runtime};
use block::{Block, Layout, Role, SKIP, STOP, Targets, Workspace, add_windows};
pub use nearby::Nearby;
pub(crate) use row_sums::RowSums;

/// The most words that a window has to each side.
pub const MAX_WINDOW: usize = 1000;
/// Each batch sums all rows again, so a long text has longer batches, and about so many of them.
const BATCHES: usize = 8;
const BLOCKS_PER_BATCH: (usize, usize) = (16, 48);
const ROWS_PER_TASK: usize = 16;

/// What to count.
///
/// A window counts words: punctuation is removed, while words that are no features keep their
/// place. It stops at the end of a paragraph.
#[derive(Clone, Debug)]
pub struct Windows {
    /// Words to each side. With several sizes the counts are summed, so near words weigh more.
    pub sizes: Vec<usize>,
    /// Stop at the end of a sentence too.
    pub within_sentence: bool,
    /// The words that are the columns.
    pub features: Vec<u32>,
    /// The words that are the first rows.
    pub words: Vec<u32>,
    /// The phrases that are the other rows.
    pub phrases: Vec<Phrase>,
    /// Rows for each phrase. Documents, or if there are few, paragraphs are dealt among them, to
    /// show how much the counts vary.
    pub folds: usize,
    /// Pass over a paragraph or a long sentence that stands earlier in the corpus too.
    pub once: bool,
    /// Give each feature two columns: one for standing before the target, and one for after.
    pub sided: bool,
    /// Of a more frequent one of `words`, count only about so many occurrences, from all over.
    pub most: Option<u64>,
    /// Whether the `feature_totals` are wanted.
    pub totals: bool,
}

impl Default for Windows {
    fn default() -> Self {
        let (features, words, phrases) = Default::default();
        let (within_sentence, once, sided, most) = Default::default();
        Self {
            sizes: vec![20],
            within_sentence,
            features,
            words,
            phrases,
            folds: 1,
            once,
            sided,
            most,
            totals: true,
        }
    }
}

/// The result of [`Windows::count`].
#[derive(Debug)]
pub struct WindowCounts {
    /// Targets x features.
    pub counts: Matrix,
    /// Each row's occurrences.
    pub frequencies: Vec<u64>,
    /// Each column's sum if all nouns, verbs and adjectives of the corpus were rows. It is 0
    /// without `totals`, and where occurrences were sampled.
    pub feature_totals: Vec<u64>,
}

impl Windows {
    /// Counts in a share of the corpus.
    pub fn count(&self, index: &Index, share: Share, runtime: &Runtime) -> Result<WindowCounts> {
        let targets = runtime.install(|| self.targets(index))?;
        let blocks = index.sentence_blocks(share, runtime)?;
        let repeats = if self.once { index.repeated_contexts(runtime)? } else { &[] };
        let documents = if self.folds > 1 { index.resampling_units()? } else { None };
        let layout = Layout { repeats, documents: documents.as_deref() };
        runtime.progress.start(blocks.len());
        let (n_rows, n_features) = (self.n_rows(), self.features.len());
        let n_columns = n_features << usize::from(self.sided);
        let weights = self.weights();
        let runs = || pieces(0..n_rows, ROWS_PER_TASK);
        let mut parts: Vec<_> = runs().map(|rows| Matrix::zeros(rows.len(), n_columns)).collect();
        let (mut frequencies, mut feature_totals) = (vec![0; n_rows], vec![0; n_features]);
        let length = blocks.len().div_ceil(BATCHES).clamp(BLOCKS_PER_BATCH.0, BLOCKS_PER_BATCH.1);
        let mut prepared: Vec<_> = (0..length).map(|_| Block::default()).collect();
        for batch in blocks.chunks(length) {
            let start = || Workspace::new(n_rows, n_features);
            let tasks = batch.iter().zip(&mut prepared);
            let workspaces = runtime.deal(tasks, start, |workspace, (range, block)| {
                index.with_tokens(range.clone(), |tokens| {
                    workspace.read(self, tokens, range.clone(), &targets, layout);
                });
                workspace.fill(block, self);
                runtime.progress.advance(1)
            })?;
            for workspace in workspaces {
                add_to(&mut frequencies, &workspace.frequencies);
                add_to(&mut feature_totals, &workspace.feature_totals);
            }
            if n_columns == 0 {
                continue;
            }
            let start = || (RowSums::new(n_columns), Matrix::zeros(0, n_columns));
            runtime.deal(runs().zip(&mut parts), start, |(sums, summed), (rows, part)| {
                summed.clear();
                for (offset, row) in rows.enumerate() {
                    sums.add_all(
                        part.entries(offset).map(|(column, count)| (column, count as u64)),
                    );
                    let places = prepared[..batch.len()].iter().flat_map(|block| block.places(row));
                    add_windows(places, self.target_length(row), &weights, self.sided, sums);
                    sums.move_into(summed);
                    runtime.progress.check()?;
                }
                *part = summed.clone();
                Ok(())
            })?;
        }
        drop(prepared);
        let counts = Matrix::stack(parts, n_columns, runtime)?;
        Ok(WindowCounts { counts, frequencies, feature_totals })
    }

    fn n_rows(&self) -> usize {
        self.words.len() + self.phrases.len() * self.folds
    }

    fn target_length(&self, row: usize) -> usize {
        row.checked_sub(self.words.len())
            .map_or(1, |row| self.phrases[row / self.folds].focus.len())
    }

    /// What a neighbour counts, nearest first.
    fn weights(&self) -> Vec<u64> {
        let reaching = |distance| self.sizes.iter().filter(|&&size| size > distance).count() as u64;
        (0..).map(reaching).take_while(|&weight| weight > 0).collect()
    }

    fn check(&self) -> Result<()> {
        require!(
            !self.sizes.is_empty() && self.sizes.iter().all(|size| (1..=MAX_WINDOW).contains(size)),
            "a window must have between 1 and {MAX_WINDOW} words"
        );
        require!((1..=64).contains(&self.folds), "there must be between 1 and 64 folds");
        Ok(())
    }

    fn targets(&self, index: &Index) -> Result<Targets<'_>> {
        self.check()?;
        let spare = self.features.len() as u32;
        let role = |&pos: &Pos| Role {
            column: if pos == Pos::Punctuation { SKIP } else { spare },
            highest_lot: 0,
            is_content: pos.is_content(),
            is_anchor: false,
        };
        let mut words: Vec<_> = index.word_pos().iter().map(role).collect();
        require!(
            self.features
                .iter()
                .chain(&self.words)
                .all(|&id| words.get(id as usize).is_some_and(|word| word.column != SKIP)),
            "targets and features must be words of the index"
        );
        (0..).zip(&self.features).for_each(|(column, &word)| words[word as usize].column = column);
        let mut rows = vec![STOP; words.len()];
        for (row, &word) in (0..).zip(&self.words) {
            let count = index.word_counts()[word as usize];
            let share = self.most.map_or(1.0, |most| most as f64 / count as f64);
            (rows[word as usize], words[word as usize].highest_lot) =
                (row, (share * f64::from(u16::MAX)) as u16);
        }
        let matcher = Matcher::new(&self.phrases, index)?;
        let of_type = |(id, &word): (usize, &u32)| {
            (
                Role { is_anchor: matcher.is_anchor(id as u32), ..words[word as usize] },
                rows[word as usize],
            )
        };
        let (mut roles, rows): (Vec<_>, _) =
            index.type_words().par_iter().enumerate().map(of_type).unzip();
        roles[PARAGRAPH_END as usize].column = STOP;
        roles[SENTENCE_END as usize].column = if self.within_sentence { STOP } else { SKIP };
        Ok(Targets { roles, rows, matcher })
    }
}

fn add_to(sums: &mut [u64], counts: &[u64]) {
    sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}
