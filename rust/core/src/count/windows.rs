//! Co-occurrence counts in a window around each target.
//!
//! The text is indexed by target, a batch of blocks at a time. Each target's row is then summed
//! in a dense array, which takes no hashing and yields the row in order.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::require;
use crate::index::{Index, Matcher, PARAGRAPH_END, Phrase, SENTENCE_END, Share};
use crate::lanes::set_bits;
use crate::sparse::running_totals;
use crate::{Matrix, Pos, Result, Runtime};

const MAX_WINDOW: usize = 1000;
const BLOCKS_PER_BATCH: usize = 16;
const ROWS_PER_TASK: usize = 16;
const FETCHED_TOGETHER: usize = 32;
/// In the stream of columns, where a window must stop; for a type, that it is no target.
const STOP: u32 = u32::MAX;
/// A type that takes no place in a window.
const SKIP: u32 = u32::MAX - 1;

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
    /// Rows for each phrase. Paragraphs are dealt among them, to show how much the counts vary.
    pub folds: usize,
}

/// The result of [`Windows::count`].
#[derive(Debug)]
pub struct WindowCounts {
    /// Targets x features.
    pub counts: Matrix,
    /// Each row's occurrences.
    pub frequencies: Vec<u64>,
    /// Each column's sum if all nouns, verbs and adjectives of the corpus were rows.
    pub feature_totals: Vec<u64>,
}

/// What each type is to the count; kept together since all three are read for each token.
#[derive(Clone, Copy)]
struct Role {
    /// A feature's column, the spare column after these, `STOP` or `SKIP`.
    column: u32,
    row: u32,
    is_content: bool,
}

/// A stretch of text with its surroundings, ready to be counted.
struct Block {
    /// Each word's column, with `STOP` at both ends.
    stream: Vec<u32>,
    /// Where in the stream each row occurs.
    offsets: Vec<u32>,
    positions: Vec<u32>,
    feature_totals: Vec<u64>,
}

impl Windows {
    /// Counts in a share of the corpus.
    pub fn count(&self, index: &Index, share: Share, runtime: &Runtime) -> Result<WindowCounts> {
        let roles = self.roles(index)?;
        let matcher = Matcher::new(&self.phrases, index)?;
        let blocks = index.sentence_blocks(share)?;
        runtime.progress.start(blocks.len());
        let (n_rows, n_columns) = (self.n_rows(), self.features.len());
        let mut parts = vec![Matrix::empty(n_columns); n_rows.div_ceil(ROWS_PER_TASK)];
        let (mut frequencies, mut feature_totals) = (vec![0; n_rows], vec![0; n_columns]);
        let weights = self.weights();
        for batch in blocks.chunks(BLOCKS_PER_BATCH) {
            let prepare = |block: &Range<usize>| {
                let prepared = index.with_tokens(block.clone(), |tokens| {
                    self.prepare(tokens, block.clone(), &roles, &matcher)
                });
                runtime.progress.advance(1).map(|()| prepared)
            };
            let batch: Vec<_> =
                runtime.install(|| batch.par_iter().map(prepare).collect::<Result<_>>())?;
            let add_batch = |sums: &mut RowSums, (task, part): (usize, &mut Matrix)| {
                let earlier = std::mem::replace(part, Matrix::empty(n_columns));
                for (offset, row) in (task * ROWS_PER_TASK..n_rows).take(ROWS_PER_TASK).enumerate()
                {
                    if offset < earlier.pattern().n_rows() {
                        earlier
                            .entries(offset)
                            .for_each(|(column, count)| sums.add(column, count as u64));
                    }
                    for block in &batch {
                        block.add_windows(row, self.target_length(row), &weights, sums);
                        runtime.progress.check()?;
                    }
                    sums.move_into(part);
                }
                part.shrink_to_fit();
                Ok(())
            };
            runtime.install(|| {
                parts
                    .par_iter_mut()
                    .enumerate()
                    .try_for_each_init(|| RowSums::new(n_columns), add_batch)
            })?;
            for block in &batch {
                feature_totals.iter_mut().zip(&block.feature_totals).for_each(|(sum, n)| *sum += n);
                let occurrences = block.offsets.windows(2).map(|span| u64::from(span[1] - span[0]));
                frequencies.iter_mut().zip(occurrences).for_each(|(sum, n)| *sum += n);
            }
        }
        let mut counts = Matrix::stack(parts, n_columns);
        (counts.pattern().n_rows()..n_rows).for_each(|_| counts.push_row([]));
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

    fn roles(&self, index: &Index) -> Result<Vec<Role>> {
        require!(
            !self.sizes.is_empty() && self.sizes.iter().all(|size| (1..=MAX_WINDOW).contains(size)),
            "a window must have between 1 and {MAX_WINDOW} words"
        );
        require!((1..=64).contains(&self.folds), "there must be between 1 and 64 folds");
        let spare = self.features.len() as u32;
        let role = |&pos: &Pos| Role {
            column: if pos == Pos::Punctuation { SKIP } else { spare },
            row: STOP,
            is_content: pos.is_content(),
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
        (0..).zip(&self.words).for_each(|(row, &word)| words[word as usize].row = row);
        let mut roles: Vec<_> =
            index.word_of_type.iter().map(|&word| words[word as usize]).collect();
        roles[PARAGRAPH_END as usize].column = STOP;
        roles[SENTENCE_END as usize].column = if self.within_sentence { STOP } else { SKIP };
        Ok(roles)
    }

    fn prepare(
        &self,
        tokens: &[u32],
        block: Range<usize>,
        roles: &[Role],
        matcher: &Matcher,
    ) -> Block {
        let reach = self.sizes.iter().copied().max().unwrap_or(0);
        let placed = |&id: &u32| Some(roles[id as usize]).filter(|role| role.column != SKIP);
        let mut before: Vec<_> =
            tokens[..block.start].iter().rev().filter_map(placed).take(reach).collect();
        before.reverse();
        let mut text = Stream::new(block.len() + 2 * reach);
        before.into_iter().for_each(|role| text.push(role));
        let first = text.length;
        let mut occurrences = vec![(0, 0); block.len() + 1];
        let (mut n_occurrences, mut matches) = (0, Vec::new());
        for at in block.clone() {
            let role = roles[tokens[at] as usize];
            let position = text.length as u32;
            matcher.at_start(&tokens[at..], |phrase, Phrase { focus, .. }| {
                // Only a phrase of words alone lies in the stream as it does in the text.
                if tokens[at..at + focus.end].iter().all(|&id| roles[id as usize].column < SKIP) {
                    let row = self.words.len()
                        + phrase as usize * self.folds
                        + fold(tokens, at, self.folds);
                    matches.push((row as u32, position + focus.start as u32));
                }
            });
            occurrences[n_occurrences] = (role.row, position);
            n_occurrences += usize::from(role.row != STOP);
            text.push(role);
        }
        let own = first..text.length;
        tokens[block.end..].iter().filter_map(placed).take(reach).for_each(|role| text.push(role));
        occurrences.truncate(n_occurrences);
        occurrences.append(&mut matches);
        let (offsets, positions) = group_by_row(&occurrences, self.n_rows());
        let feature_totals = text.close(own, &self.sizes, self.features.len());
        Block { stream: text.columns, offsets, positions, feature_totals }
    }
}

/// A number that is the same throughout a paragraph, wherever in the corpus that stands.
fn fold(tokens: &[u32], at: usize, folds: usize) -> usize {
    /// In a text without paragraphs, sentences are dealt instead.
    const LOOK_BACK: usize = 400;
    if folds == 1 {
        return 0;
    }
    let before = || tokens[..at].iter().rev().take(LOOK_BACK);
    let back = before()
        .position(|&id| id == PARAGRAPH_END)
        .or(before().position(|&id| id == SENTENCE_END));
    let opening = tokens[at - back.unwrap_or(at.min(LOOK_BACK))..].iter().take(8);
    let hash = opening.take_while(|&&id| id != SENTENCE_END).fold(0u64, |hash, &id| {
        (hash ^ u64::from(id)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
    });
    hash as usize % folds
}

/// The words of a block as columns, and how many content words precede each.
struct Stream {
    columns: Vec<u32>,
    content_before: Vec<u32>,
    length: usize,
}

impl Stream {
    fn new(capacity: usize) -> Self {
        Self { columns: vec![STOP; capacity + 2], content_before: vec![0; capacity + 3], length: 1 }
    }

    /// Punctuation is written and then overwritten, which is cheaper than a branch.
    #[inline]
    fn push(&mut self, role: Role) {
        self.columns[self.length] = role.column;
        self.content_before[self.length + 1] =
            self.content_before[self.length] + u32::from(role.is_content);
        self.length += usize::from(role.column != SKIP);
    }

    /// Ends the stream. Returns for each feature the content words around it within `own`.
    fn close(&mut self, own: Range<usize>, sizes: &[usize], n_features: usize) -> Vec<u64> {
        self.columns.truncate(self.length);
        self.columns.push(STOP);
        let mut totals = vec![0; n_features + 1];
        let mut start = 0;
        for paragraph in self.columns.split(|&column| column == STOP) {
            let end = start + paragraph.len();
            for &size in sizes {
                for at in start.max(own.start)..end.min(own.end) {
                    let content = |from: usize, to: usize| {
                        self.content_before[to] - self.content_before[from]
                    };
                    let around = content(at.saturating_sub(size).max(start), at)
                        + content(at + 1, end.min(at + 1 + size));
                    totals[self.columns[at] as usize] += u64::from(around);
                }
            }
            start = end + 1;
        }
        totals.truncate(n_features);
        totals
    }
}

/// A counting sort of `(row, position)`.
fn group_by_row(occurrences: &[(u32, u32)], n_rows: usize) -> (Vec<u32>, Vec<u32>) {
    let mut sizes = vec![0u32; n_rows];
    occurrences.iter().for_each(|&(row, _)| sizes[row as usize] += 1);
    let offsets: Vec<_> = running_totals(sizes.iter().map(|&size| size as usize))
        .into_iter()
        .map(|at| at as u32)
        .collect();
    let (mut next, mut positions) = (offsets.clone(), vec![0; occurrences.len()]);
    for &(row, position) in occurrences {
        positions[next[row as usize] as usize] = position;
        next[row as usize] += 1;
    }
    (offsets, positions)
}

impl Block {
    fn add_windows(&self, row: usize, length: usize, weights: &[u64], sums: &mut RowSums) {
        let positions = &self.positions[self.offsets[row] as usize..self.offsets[row + 1] as usize];
        for positions in positions.chunks(FETCHED_TOGETHER) {
            // Touching the windows first lets their cache misses overlap.
            let ends = |&at: &u32| {
                [(at as usize).saturating_sub(weights.len()), at as usize + weights.len()]
            };
            let touched = positions.iter().flat_map(ends).filter_map(|at| self.stream.get(at));
            std::hint::black_box(touched.fold(0, |all, column| all ^ column));
            for &position in positions {
                sums.add_until_stop(self.stream[..position as usize].iter().rev(), weights);
                sums.add_until_stop(self.stream[position as usize + length..].iter(), weights);
            }
        }
    }
}

/// One row, dense, with a spare last column for the words that are no features.
struct RowSums {
    sums: Vec<u64>,
    touched: Vec<u32>,
    n_touched: usize,
    marks: Vec<u64>,
}

impl RowSums {
    fn new(n_columns: usize) -> Self {
        let marks = vec![0; n_columns / 64 + 1];
        Self { sums: vec![0; n_columns + 1], touched: vec![0; n_columns + 2], n_touched: 0, marks }
    }

    #[inline]
    fn add(&mut self, column: u32, count: u64) {
        self.add_until_stop([column].iter(), &[count]);
    }

    #[inline]
    fn add_until_stop<'a>(&mut self, columns: impl Iterator<Item = &'a u32>, weights: &[u64]) {
        // As locals, these stay in registers.
        let (sums, touched, mut n_touched) =
            (&mut self.sums[..], &mut self.touched[..], self.n_touched);
        for (&column, &weight) in columns.zip(weights).take_while(|&(&column, _)| column != STOP) {
            touched[n_touched] = column;
            n_touched += usize::from(sums[column as usize] == 0);
            sums[column as usize] += weight;
        }
        self.n_touched = n_touched;
    }

    fn move_into(&mut self, matrix: &mut Matrix) {
        let touched = &mut self.touched[..std::mem::take(&mut self.n_touched)];
        if touched.len() * 16 < self.marks.len() {
            touched.sort_unstable();
        } else {
            touched
                .iter()
                .for_each(|&column| self.marks[column as usize / 64] |= 1 << (column % 64));
            let mut places = touched.iter_mut();
            for (first, marks) in (0..).step_by(64).zip(&mut self.marks) {
                set_bits(std::mem::take(marks))
                    .zip(&mut places)
                    .for_each(|(bit, place)| *place = first + bit as u32);
            }
        }
        let spare = self.sums.len() as u32 - 1;
        let entries = touched
            .iter()
            .map(|&column| (column, std::mem::take(&mut self.sums[column as usize]) as f64));
        matrix.push_row(entries.filter(|&(column, _)| column != spare));
    }
}
