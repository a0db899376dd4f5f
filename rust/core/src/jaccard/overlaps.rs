//! How many columns a query shares with each row, by whichever kernel is cheaper.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::bitsets::{Bitsets, ROWS_PER_BLOCK};
use crate::Pattern;
use crate::lanes::{LANES, Line};

// Measured costs, in units of one counter raised through the inverted index.
const COST_OF_BITSET_BLOCK: f64 = 2.0;
const COST_OF_SCANNED_ROW: f64 = 0.25;
const COST_OF_LISTED_ROW: f64 = 3.0;

/// How shared columns are counted. All give the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// Whichever split of the columns has the least predicted cost.
    #[default]
    Auto,
    /// Bitsets for all columns.
    Bitset,
    /// An inverted index for all columns.
    Inverted,
}

/// Sixteen rows that are compared with a query together.
#[derive(Clone, Copy)]
pub(super) enum Group<'a> {
    /// Rows `16 i..16 (i + 1)`.
    Run(usize),
    Listed(&'a [u32; LANES]),
}

impl Group<'_> {
    #[inline(always)]
    pub fn rows<S: Simd>(self, simd: S) -> u32x16<S> {
        match self {
            Self::Run(run) => u32x16::from_fn(simd, |lane| lane as u32) + (run * LANES) as u32,
            Self::Listed(rows) => u32x16::load_array_ref(simd, rows),
        }
    }

    /// These rows' entries in a list with one value a row.
    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, values: &[Line<f32>]) -> f32x16<S> {
        match self {
            Self::Run(run) => values[run].load(simd),
            Self::Listed(rows) => f32x16::from_fn(simd, |lane| {
                values[rows[lane] as usize / LANES].0[rows[lane] as usize % LANES]
            }),
        }
    }
}

/// A matrix prepared for queries.
pub(super) struct Overlaps {
    postings: Pattern,
    /// Each column's slot among the bitsets, or 0.
    slots: Vec<u32>,
    /// `None` where the matrix is so sparse that a query should touch only its candidates.
    bitsets: Option<Bitsets>,
    pub sizes: Vec<Line<f32>>,
}

/// One thread's working memory. `shared` is all zero between queries.
pub(super) struct Scratch {
    shared: Vec<Line<u32>>,
    listed: Vec<u32>,
    slots: Vec<u32>,
}

impl Overlaps {
    pub fn new(rows: &Pattern, kernel: Kernel) -> Self {
        let postings = rows.transpose();
        let n_rows = rows.n_rows();
        let mut slots = vec![0; rows.n_columns()];
        let bitsets = least_bitset_size(&postings, kernel).map(|least| {
            let mut frequent = Vec::new();
            for (slot, column) in slots.iter_mut().zip(postings.rows()) {
                if column.len() >= least {
                    frequent.push(column);
                    *slot = frequent.len() as u32;
                }
            }
            Bitsets::new(&frequent, n_rows)
        });
        let mut sizes = vec![Line::default(); n_rows.div_ceil(LANES)];
        for (row, columns) in rows.rows().enumerate() {
            sizes[row / LANES].0[row % LANES] = columns.len() as f32;
        }
        Self { postings, slots, bitsets, sizes }
    }

    pub fn scratch(&self) -> Scratch {
        let n_rows = self.postings.n_columns().next_multiple_of(ROWS_PER_BLOCK);
        Scratch {
            shared: vec![Line::default(); n_rows / LANES],
            listed: vec![0; n_rows + LANES],
            slots: Vec::new(),
        }
    }

    /// Shows `visit` every row that shares at least `least` >= 1 columns with `query`, and how
    /// many. Other rows fill up the groups, with a count below `least`.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &self,
        simd: S,
        query: &[u32],
        least: u32,
        scratch: &mut Scratch,
        visit: &mut impl Visitor<S>,
    ) {
        match &self.bitsets {
            Some(bitsets) => self.scan_all_rows(simd, bitsets, query, scratch, visit),
            None => self.list_candidates(simd, query, least, scratch, visit),
        }
    }

    #[inline(always)]
    fn scan_all_rows<S: Simd>(
        &self,
        simd: S,
        bitsets: &Bitsets,
        query: &[u32],
        Scratch { shared, slots, .. }: &mut Scratch,
        visitor: &mut impl Visitor<S>,
    ) {
        slots.clear();
        for &column in query {
            match self.slots[column as usize] {
                0 => self.rows_with(column).iter().for_each(|&row| *counter(shared, row) += 1),
                slot => slots.push(slot),
            }
        }
        bitsets.count(simd, slots, shared);
        for (run, line) in shared[..self.sizes.len()].iter_mut().enumerate() {
            visitor.visit(simd, Group::Run(run), std::mem::take(line).load(simd));
        }
    }

    #[inline(always)]
    fn list_candidates<S: Simd>(
        &self,
        simd: S,
        query: &[u32],
        least: u32,
        Scratch { shared, listed, .. }: &mut Scratch,
        visitor: &mut impl Visitor<S>,
    ) {
        let mut n_listed = 0;
        for &column in query {
            for &row in self.rows_with(column) {
                let count = counter(shared, row);
                *count += 1;
                listed[n_listed] = row;
                n_listed += usize::from(*count == least);
            }
        }
        let (groups, _) = listed[..n_listed.next_multiple_of(LANES)].as_chunks::<LANES>();
        for (first, rows) in (0..).step_by(LANES).zip(groups) {
            let counts = u32x16::from_fn(simd, |lane| {
                if first + lane < n_listed { *counter(shared, rows[lane]) } else { 0 }
            });
            visitor.visit(simd, Group::Listed(rows), counts);
        }
        for &column in query {
            self.rows_with(column).iter().for_each(|&row| *counter(shared, row) = 0);
        }
    }

    #[inline(always)]
    fn rows_with(&self, column: u32) -> &[u32] {
        self.postings.row(column as usize)
    }
}

/// Receives the counts of one query. A closure would not reliably be compiled for `S`.
pub(super) trait Visitor<S: Simd> {
    fn visit(&mut self, simd: S, group: Group, shared: u32x16<S>);
}

#[inline(always)]
fn counter(shared: &mut [Line<u32>], row: u32) -> &mut u32 {
    &mut shared[row as usize / LANES].0[row as usize % LANES]
}

/// The size from which a column is kept as a bitset, or `None` for no bitsets and no scan.
fn least_bitset_size(postings: &Pattern, kernel: Kernel) -> Option<usize> {
    let n_rows = postings.n_columns();
    let break_even = n_rows.div_ceil(ROWS_PER_BLOCK) as f64 * COST_OF_BITSET_BLOCK;
    let sizes = || postings.rows().map(|rows| rows.len() as f64);
    let listing: f64 = sizes().map(|size| size * size * COST_OF_LISTED_ROW).sum();
    let scanning = sizes().map(|size| size * size.min(break_even)).sum::<f64>()
        + (n_rows as f64).powi(2) * COST_OF_SCANNED_ROW;
    match kernel {
        Kernel::Auto => (scanning < listing).then_some(break_even as usize),
        Kernel::Bitset => Some(1),
        Kernel::Inverted => None,
    }
}
