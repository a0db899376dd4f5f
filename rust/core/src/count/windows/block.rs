//! A stretch of text, prepared so that each target's windows can be found.

use std::ops::Range;

use super::Windows;
use super::row_sums::RowSums;
use crate::index::{Matcher, PARAGRAPH_END, Phrase, SENTENCE_END};
use crate::random::lot;

const FETCHED_TOGETHER: usize = 32;
/// In a text without paragraphs, sentences are dealt among the folds instead.
pub(super) const LOOK_BACK: usize = 400;
/// In the stream of columns, where a window must stop; for a type, that it is no target.
pub(super) const STOP: u32 = u32::MAX;
/// A type that takes no place in a window.
pub(super) const SKIP: u32 = u32::MAX - 1;

/// What each type is to the count; kept together since all of it is read for each token.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// A feature's column, the spare column after these, `STOP` or `SKIP`.
    pub column: u32,
    pub row: u32,
    /// An occurrence counts for the row if its lot is at most this.
    pub kept: u16,
    pub is_content: bool,
}

/// Positions in the text.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    /// What is passed over.
    pub repeats: &'a [Range<usize>],
    /// Where each document ends, if folds go by them.
    pub documents: Option<&'a [usize]>,
}

/// `stretches` are ascending and apart.
pub(super) fn is_within(stretches: &[Range<usize>], at: usize) -> bool {
    let next = stretches.partition_point(|stretch| stretch.end <= at);
    stretches.get(next).is_some_and(|stretch| stretch.start <= at)
}

impl Role {
    const STOP: Self = Self { column: STOP, row: STOP, kept: 0, is_content: false };
}

/// A stretch of text with its surroundings, ready to be counted.
#[derive(Default)]
pub(super) struct Block {
    /// Each word's column, with `STOP` at both ends.
    stream: Vec<u32>,
    /// Where in the stream each row occurs.
    offsets: Vec<u32>,
    positions: Vec<u32>,
}

/// One thread's memory for preparing blocks, and its totals over all of them.
pub(super) struct Workspace {
    text: Stream,
    /// The part of the stream that is the block itself.
    own: Range<usize>,
    /// Rows, with their positions in the stream.
    occurrences: Vec<(u32, u32)>,
    pub frequencies: Vec<u64>,
    /// With the spare column.
    pub feature_totals: Vec<u64>,
}

impl Workspace {
    pub fn new(n_rows: usize, n_features: usize) -> Self {
        let (text, own, occurrences) = Default::default();
        let (frequencies, feature_totals) = (vec![0; n_rows], vec![0; n_features + 1]);
        Self { text, own, occurrences, frequencies, feature_totals }
    }

    /// Turns a block of tokens into a stream, and notes where the targets are.
    pub fn read(
        &mut self,
        windows: &Windows,
        tokens: &[u32],
        block: Range<usize>,
        roles: &[Role],
        Layout { repeats, documents }: Layout,
        matcher: &Matcher,
    ) {
        let Self { text, own, occurrences, .. } = self;
        let reach = windows.sizes.iter().copied().max().unwrap_or(0);
        let placed = |at: usize| {
            let role = if is_within(repeats, at) { Role::STOP } else { roles[tokens[at] as usize] };
            Some(role).filter(|role| role.column != SKIP)
        };
        let before: Vec<_> = (0..block.start).rev().filter_map(placed).take(reach).collect();
        text.restart(block.len() + 2 * reach);
        before.into_iter().rev().for_each(|role| text.push(role));
        own.start = text.length;
        occurrences.resize(block.len() + 1, (0, 0));
        let mut folds = Folds::new(tokens, documents, windows.folds);
        let (mut n_occurrences, mut matches) = (0, Vec::new());
        let mut repeats = repeats[repeats.partition_point(|r| r.end <= block.start)..].iter();
        let (mut next_repeat, mut places) = (repeats.next(), block.clone());
        while let Some(at) = places.next() {
            if let Some(repeat) = next_repeat.filter(|repeat| repeat.start <= at) {
                text.push(Role::STOP);
                (places.start, next_repeat) = (repeat.end, repeats.next());
                continue;
            }
            let role = roles[tokens[at] as usize];
            let position = text.length as u32;
            matcher.around(tokens, at, |phrase, Phrase { focus, .. }, start| {
                // Only a phrase of words alone lies in the stream as it does in the text.
                let words = &tokens[start..at.max(start + focus.end)];
                if words.iter().all(|&id| roles[id as usize].column < SKIP) {
                    let first_row = windows.words.len() + phrase as usize * windows.folds;
                    let row = first_row + folds.of(start);
                    matches.push((row as u32, position + focus.start as u32 - (at - start) as u32));
                }
            });
            occurrences[n_occurrences] = (role.row, position);
            n_occurrences += usize::from((role.row != STOP) & (lot(at) <= role.kept));
            text.push(role);
        }
        own.end = text.length;
        (block.end..tokens.len()).filter_map(placed).take(reach).for_each(|role| text.push(role));
        text.columns.truncate(text.length);
        text.columns.push(STOP);
        occurrences.truncate(n_occurrences);
        occurrences.append(&mut matches);
    }

    /// Adds what was read to the totals, and moves it into `block`, whose memory is used again.
    pub fn fill(&mut self, block: &mut Block, sizes: &[usize]) {
        self.text.add_content_around(&self.own, sizes, &mut self.feature_totals);
        let Block { stream, offsets, positions } = block;
        std::mem::swap(stream, &mut self.text.columns);
        // A counting sort, in which each row's offset moves from its end down to its start.
        offsets.clear();
        offsets.resize(self.frequencies.len() + 1, 0);
        self.occurrences.iter().for_each(|&(row, _)| offsets[row as usize] += 1);
        let mut end = 0;
        for (offset, frequency) in offsets.iter_mut().zip(&mut self.frequencies) {
            *frequency += u64::from(*offset);
            end += *offset;
            *offset = end;
        }
        offsets[self.frequencies.len()] = end;
        positions.resize(end as usize, 0);
        for &(row, position) in self.occurrences.iter().rev() {
            offsets[row as usize] -= 1;
            positions[offsets[row as usize] as usize] = position;
        }
    }
}

/// Deals occurrences among the folds, and remembers the last sentence's.
pub(super) struct Folds<'a> {
    tokens: &'a [u32],
    documents: Option<&'a [usize]>,
    count: usize,
    last: Option<(usize, usize)>,
}

impl<'a> Folds<'a> {
    pub fn new(tokens: &'a [u32], documents: Option<&'a [usize]>, count: usize) -> Self {
        Self { tokens, documents, count, last: None }
    }

    pub fn of(&mut self, at: usize) -> usize {
        if self.count == 1 {
            return 0;
        }
        let before = self.tokens[..at].iter().rev().take(LOOK_BACK);
        let start = at - before.take_while(|&&id| id > PARAGRAPH_END).count();
        let known = self.last.filter(|last| last.0 == start);
        self.last
            .insert(
                known.unwrap_or_else(|| {
                    (start, fold(self.tokens, start, self.documents, self.count))
                }),
            )
            .1
    }
}

/// A number that is the same throughout a document, or else a paragraph.
fn fold(tokens: &[u32], at: usize, documents: Option<&[usize]>, folds: usize) -> usize {
    if let Some(ends) = documents {
        return ends.partition_point(|&end| end <= at) % folds;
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
#[derive(Default)]
struct Stream {
    columns: Vec<u32>,
    content_before: Vec<u32>,
    length: usize,
}

impl Stream {
    fn restart(&mut self, capacity: usize) {
        self.columns.resize(capacity + 2, STOP);
        self.content_before.resize(capacity + 3, 0);
        self.length = 1;
    }

    /// Punctuation is written and then overwritten, which is cheaper than a branch.
    #[inline]
    fn push(&mut self, role: Role) {
        self.columns[self.length] = role.column;
        self.content_before[self.length + 1] =
            self.content_before[self.length] + u32::from(role.is_content);
        self.length += usize::from(role.column != SKIP);
    }

    /// Adds to each column's total the content words around its occurrences within `own`.
    fn add_content_around(&self, own: &Range<usize>, sizes: &[usize], totals: &mut [u64]) {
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
    }
}

impl Block {
    pub fn add_windows(
        &self,
        row: usize,
        length: usize,
        weights: &[u64],
        sided: bool,
        sums: &mut RowSums,
    ) {
        let step = u32::from(sided);
        let positions = &self.positions[self.offsets[row] as usize..self.offsets[row + 1] as usize];
        for positions in positions.chunks(FETCHED_TOGETHER) {
            // Touching the windows first lets their cache misses overlap.
            let ends = |&at: &u32| {
                [(at as usize).saturating_sub(weights.len()), at as usize + weights.len()]
            };
            let touched = positions.iter().flat_map(ends).filter_map(|at| self.stream.get(at));
            std::hint::black_box(touched.fold(0, |all, column| all ^ column));
            for &position in positions {
                let (before, rest) = self.stream.split_at(position as usize);
                sums.add_until_stop(before.iter().rev(), weights, |column| column << step);
                sums.add_until_stop(rest[length..].iter(), weights, |column| column << step | step);
            }
        }
    }
}
