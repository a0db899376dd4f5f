//! How many columns a query shares with each row, by whichever kernel is cheaper.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::bitsets::{BLANK, Bitsets, ROWS_PER_BLOCK};
use crate::lanes::{LANES, Line};
use crate::{Pattern, Result, Runtime};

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

/// What is asked of [`Overlaps`].
#[derive(Clone, Copy, Default)]
pub(super) struct Query<'a> {
    pub columns: &'a [u32],
    /// The rows from this one on are left out.
    pub end: usize,
    /// The columns that a row must share, at least 1.
    pub least: u32,
}

/// A matrix prepared for queries.
pub(super) struct Overlaps {
    /// The rows of each column that is no bitset.
    postings: Pattern,
    /// Each column's slot among the bitsets, or `BLANK`.
    slots: Vec<u32>,
    /// `None` where the matrix is so sparse that a query should touch only its candidates.
    bitsets: Option<Bitsets>,
    pub sizes: Vec<Line<f32>>,
}

/// One thread's working memory.
pub(super) struct Scratch {
    /// Between queries, none is above `zero`.
    shared: Vec<Line<u32>>,
    /// Raising this clears all counters at once.
    zero: u32,
    listed: Vec<u32>,
    slots: Vec<u32>,
}

impl Overlaps {
    pub fn new(rows: &Pattern, kernel: Kernel, runtime: &Runtime) -> Result<Self> {
        let column_sizes = rows.column_sizes();
        let mut slots = vec![BLANK; rows.n_columns()];
        let (bitsets, postings) = match least_bitset_size(&column_sizes, rows.n_rows(), kernel) {
            Some(least) => {
                let frequent = slots.iter_mut().zip(column_sizes).filter(|&(_, n)| n >= least);
                let last = (1..).zip(frequent).map(|(number, (slot, _))| *slot = number).count();
                let (bitsets, rest) = Bitsets::new(rows, &slots, last + 1, runtime)?;
                (Some(bitsets), rest.transpose())
            }
            None => (None, rows.transpose()),
        };
        let mut sizes = vec![Line::default(); rows.n_rows().div_ceil(LANES)];
        for (row, columns) in rows.rows().enumerate() {
            sizes[row / LANES].0[row % LANES] = columns.len() as f32;
        }
        Ok(Self { postings, slots, bitsets, sizes })
    }

    pub fn scratch(&self) -> Scratch {
        let n_rows = self.postings.n_columns().next_multiple_of(ROWS_PER_BLOCK);
        Scratch {
            shared: vec![Line::default(); n_rows / LANES],
            zero: 0,
            listed: vec![0; n_rows + LANES],
            slots: Vec::new(),
        }
    }

    /// Shows `visitor` every row that `query` asks for, and how many columns it shares. Other
    /// rows fill up the groups, with a count below `query.least`.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &self,
        simd: S,
        query: Query,
        scratch: &mut Scratch,
        visitor: &mut impl Visitor<S>,
    ) {
        match &self.bitsets {
            Some(bitsets) => self.scan_rows(simd, bitsets, query, scratch, visitor),
            None => self.list_candidates(simd, query, scratch, visitor),
        }
    }

    #[inline(always)]
    fn scan_rows<S: Simd>(
        &self,
        simd: S,
        bitsets: &Bitsets,
        Query { columns, end, .. }: Query,
        Scratch { shared, slots, .. }: &mut Scratch,
        visitor: &mut impl Visitor<S>,
    ) {
        slots.clear();
        slots.extend(columns.iter().map(|&column| self.slots[column as usize]));
        if slots.contains(&BLANK) {
            for (&column, _) in columns.iter().zip(&*slots).filter(|(_, slot)| **slot == BLANK) {
                self.rows_with(column, end).for_each(|row| *counter(shared, row) += 1);
            }
            slots.retain(|&slot| slot != BLANK);
        }
        let shared = &mut shared[..end.next_multiple_of(ROWS_PER_BLOCK) / LANES];
        bitsets.count(simd, slots, shared);
        let (wanted, surplus) = shared.split_at_mut(end.div_ceil(LANES));
        surplus.fill(Line::default());
        if let Some(last) = wanted.last_mut() {
            last.0[(end - 1) % LANES + 1..].fill(0);
        }
        for (run, line) in wanted.iter_mut().enumerate() {
            visitor.visit(simd, Group::Run(run), std::mem::take(line).load(simd));
        }
    }

    #[inline(always)]
    fn list_candidates<S: Simd>(
        &self,
        simd: S,
        Query { columns, end, least }: Query,
        Scratch { shared, zero, listed, .. }: &mut Scratch,
        visitor: &mut impl Visitor<S>,
    ) {
        if zero.checked_add(columns.len() as u32).is_none() {
            shared.fill(Line::default());
            *zero = 0;
        }
        let (zero, mut n_listed) = (std::mem::replace(zero, *zero + columns.len() as u32), 0);
        // Touching the lists first lets their cache misses overlap.
        let firsts =
            columns.iter().filter_map(|&column| self.postings.row(column as usize).first());
        std::hint::black_box(firsts.fold(0, |all, row| all ^ row));
        for &column in columns {
            for row in self.rows_with(column, end) {
                let count = counter(shared, row);
                *count = zero.max(*count) + 1;
                listed[n_listed] = row;
                n_listed += usize::from(*count - zero == least);
            }
        }
        let (groups, _) = listed[..n_listed.next_multiple_of(LANES)].as_chunks::<LANES>();
        for (first, rows) in (0..).step_by(LANES).zip(groups) {
            let counts = u32x16::from_fn(simd, |lane| {
                if first + lane < n_listed { *counter(shared, rows[lane]) - zero } else { 0 }
            });
            visitor.visit(simd, Group::Listed(rows), counts);
        }
    }

    #[inline(always)]
    fn rows_with(&self, column: u32, end: usize) -> impl Iterator<Item = u32> {
        self.postings
            .row(column as usize)
            .iter()
            .copied()
            .take_while(move |&row| (row as usize) < end)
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
fn least_bitset_size(column_sizes: &[usize], n_rows: usize, kernel: Kernel) -> Option<usize> {
    let break_even = n_rows.div_ceil(ROWS_PER_BLOCK) as f64 * COST_OF_BITSET_BLOCK;
    let sizes = || column_sizes.iter().map(|&size| size as f64);
    let listing: f64 = sizes().map(|size| size * size * COST_OF_LISTED_ROW).sum();
    let scanning = sizes().map(|size| size * size.min(break_even)).sum::<f64>()
        + (n_rows as f64).powi(2) * COST_OF_SCANNED_ROW;
    match kernel {
        Kernel::Auto => (scanning < listing).then_some(break_even as usize),
        Kernel::Bitset => Some(1),
        Kernel::Inverted => None,
    }
}
