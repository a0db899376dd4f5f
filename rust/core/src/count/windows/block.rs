//! A stretch of text, prepared so that each target's windows can be found.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::Windows;
use super::row_sums::RowSums;
use crate::index::{Matcher, PARAGRAPH_END, Phrase, SENTENCE_END};
use crate::lanes::LANES;
use crate::random::lot;

/// So far ahead, windows and roles are fetched into the cache.
const WINDOWS_AHEAD: usize = 8;
const ROLES_AHEAD: usize = 64;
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
    /// An occurrence counts for the type's row, if it has one, where its lot is at most this.
    pub highest_lot: u16,
    pub is_content: bool,
    /// Whether a phrase is found by it.
    pub is_anchor: bool,
}

/// What is looked for.
pub(super) struct Targets<'a> {
    /// By type.
    pub roles: Vec<Role>,
    /// By type: the row of its word, or `STOP`.
    pub rows: Vec<u32>,
    pub matcher: Matcher<'a>,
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
    const STOP: Self = Self { column: STOP, highest_lot: 0, is_content: false, is_anchor: false };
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
    /// Where a target may be: its position in the block, and in the stream.
    candidates: Vec<(u32, u32)>,
    /// Rows, with their positions in the stream.
    occurrences: Vec<(u32, u32)>,
    pub frequencies: Vec<u64>,
    /// With the spare column.
    pub feature_totals: Vec<u64>,
}

impl Workspace {
    pub fn new(n_rows: usize, n_features: usize) -> Self {
        let (text, own, candidates, occurrences) = Default::default();
        let (frequencies, feature_totals) = (vec![0; n_rows], vec![0; n_features + 1]);
        Self { text, own, candidates, occurrences, frequencies, feature_totals }
    }

    /// Turns a block of tokens into a stream, and notes where the targets are.
    pub fn read(
        &mut self,
        windows: &Windows,
        tokens: &[u32],
        block: Range<usize>,
        targets: &Targets,
        layout: Layout,
    ) {
        let reach = windows.sizes.iter().copied().max().unwrap_or(0);
        self.stream(tokens, block.clone(), reach, &targets.roles, layout.repeats);
        let (Targets { roles, rows, matcher }, occurrences) = (targets, &mut self.occurrences);
        let mut folds = Folds::new(tokens, layout.documents, windows.folds);
        occurrences.clear();
        for &(offset, position) in &self.candidates {
            let at = block.start + offset as usize;
            let (row, role) = (rows[tokens[at] as usize], roles[tokens[at] as usize]);
            occurrences
                .extend((row != STOP && lot(at) <= role.highest_lot).then_some((row, position)));
            matcher.around(tokens, at, |phrase, Phrase { focus, .. }, start| {
                // Only a phrase of words alone lies in the stream as it does in the text.
                let words = &tokens[start..at.max(start + focus.end)];
                if words.iter().all(|&id| roles[id as usize].column < SKIP) {
                    let first_row = windows.words.len() + phrase as usize * windows.folds;
                    let row = (first_row + folds.of(start)) as u32;
                    occurrences.push((row, position + focus.start as u32 - (at - start) as u32));
                }
            });
        }
    }

    /// Writes the block, with `reach` words to each side, and notes the candidates.
    fn stream(
        &mut self,
        tokens: &[u32],
        block: Range<usize>,
        reach: usize,
        roles: &[Role],
        repeats: &[Range<usize>],
    ) {
        let Self { text, own, candidates, .. } = self;
        let placed = |at: usize| {
            let role = if is_within(repeats, at) { Role::STOP } else { roles[tokens[at] as usize] };
            Some(role).filter(|role| role.column != SKIP)
        };
        let before: Vec<_> = (0..block.start).rev().filter_map(placed).take(reach).collect();
        text.restart(block.len() + 2 * reach);
        text.extend(before.into_iter().rev());
        own.start = text.length;
        candidates.resize(block.len() + 1, (0, 0));
        let (mut count, mut start) = (0, block.start);
        let mut repeats = repeats[repeats.partition_point(|r| r.end <= block.start)..].iter();
        while start < block.end {
            let repeat = repeats.next().filter(|repeat| repeat.start < block.end);
            let stretch = start..repeat.map_or(block.end, |repeat| repeat.start.max(start));
            let (mut at, candidates) = (start, &mut candidates[..]);
            let of_stretch = tokens[stretch].iter().map(|&id| roles[id as usize]);
            text.extend_noting(of_stretch, |role, position| {
                prefetch_index(roles, tokens.get(at + ROLES_AHEAD).map_or(0, |&id| id as usize));
                candidates[count] = ((at - block.start) as u32, position as u32);
                count += usize::from(role.is_anchor | (lot(at) <= role.highest_lot));
                at += 1;
            });
            text.extend(repeat.map(|_| Role::STOP).into_iter());
            start = repeat.map_or(block.end, |repeat| repeat.end);
        }
        own.end = text.length;
        text.extend((block.end..tokens.len()).filter_map(placed).take(reach));
        text.columns.truncate(text.length);
        text.columns.push(STOP);
        candidates.truncate(count);
    }

    /// Adds what was read to the totals, and moves it into `block`, whose memory is used again.
    pub fn fill(&mut self, block: &mut Block, windows: &Windows) {
        if windows.totals && windows.most.is_none() {
            self.text.add_content_around(&self.own, &windows.sizes, &mut self.feature_totals);
        }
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
        if let Some((last_start, number)) = self.last
            && last_start == start
        {
            return number;
        }
        let number = fold(self.tokens, start, self.documents, self.count);
        self.last = Some((start, number));
        number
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

    fn extend(&mut self, roles: impl Iterator<Item = Role>) {
        self.extend_noting(roles, |_, _| {});
    }

    /// Shows `note` each role with its position. Punctuation is written and then overwritten,
    /// which is cheaper than a branch.
    #[inline]
    fn extend_noting(
        &mut self,
        roles: impl Iterator<Item = Role>,
        mut note: impl FnMut(Role, usize),
    ) {
        // As locals, these stay in registers.
        let (columns, content_before) = (&mut self.columns[..], &mut self.content_before[..]);
        let (mut length, mut content) = (self.length, content_before[self.length]);
        for role in roles {
            note(role, length);
            content += u32::from(role.is_content);
            (columns[length], content_before[length + 1]) = (role.column, content);
            length += usize::from(role.column != SKIP);
        }
        self.length = length;
    }

    /// Adds to each column's total the content words around its occurrences within `own`.
    fn add_content_around(&self, own: &Range<usize>, sizes: &[usize], totals: &mut [u64]) {
        let mut start = 0;
        for paragraph in self.columns.split(|&column| column == STOP) {
            let end = start + paragraph.len();
            let content =
                |from: usize, to: usize| self.content_before[to] - self.content_before[from];
            for at in start.max(own.start)..end.min(own.end) {
                let around = |&size: &usize| {
                    content(at.saturating_sub(size).max(start), at)
                        + content(at + 1, end.min(at + 1 + size))
                };
                totals[self.columns[at] as usize] +=
                    u64::from(sizes.iter().map(around).sum::<u32>());
            }
            start = end + 1;
        }
    }
}

impl Block {
    /// The stream, and a position in it, for each of a row's occurrences.
    pub fn places(&self, row: usize) -> impl Iterator<Item = (&[u32], usize)> + Clone {
        let positions = &self.positions[self.offsets[row] as usize..self.offsets[row + 1] as usize];
        positions.iter().map(|&position| (&self.stream[..], position as usize))
    }
}

/// Adds the windows around targets of this `length`.
pub(super) fn add_windows<'a>(
    places: impl Iterator<Item = (&'a [u32], usize)> + Clone,
    length: usize,
    weights: &[u64],
    sided: bool,
    sums: &mut RowSums,
) {
    let step = u32::from(sided);
    let fetch = |(stream, position): (&[u32], usize)| {
        let (first, last) = (position.saturating_sub(weights.len()), position + weights.len());
        (first..last).step_by(LANES).chain([last]).for_each(|at| prefetch_index(stream, at));
    };
    let mut ahead = places.clone();
    ahead.by_ref().take(WINDOWS_AHEAD).for_each(fetch);
    places.for_each(|(stream, position)| {
        ahead.next().into_iter().for_each(fetch);
        let (before, rest) = stream.split_at(position);
        sums.add_until_stop(before.iter().rev(), weights, |column| column << step);
        sums.add_until_stop(rest[length..].iter(), weights, |column| column << step | step);
    });
}
