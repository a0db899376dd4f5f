//! Sparse matrices in compressed rows, valid by construction.

use std::ops::Range;

use crate::Runtime;
use crate::error::{Result, require};

/// The most rows or columns, which leaves `u32::MAX` free to mean "none".
const MAX_SIDE: usize = i32::MAX as usize;

/// A binary matrix: for each row, the columns that hold a one, ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    n_columns: usize,
}

impl Pattern {
    /// Takes the `indptr` and `indices` of a CSR matrix in canonical form.
    pub fn new(offsets: Vec<usize>, columns: Vec<u32>, n_columns: usize) -> Result<Self> {
        require!(
            offsets.len() <= MAX_SIDE && n_columns <= MAX_SIDE,
            "a matrix may have at most {MAX_SIDE} rows and columns"
        );
        require!(
            offsets.first() == Some(&0)
                && offsets.last() == Some(&columns.len())
                && offsets.is_sorted(),
            "the matrix is malformed: its row offsets must ascend from 0 to the number of entries"
        );
        let pattern = Self { offsets, columns, n_columns };
        require!(
            pattern
                .rows()
                .all(|row| ascends(row)
                    && row.last().is_none_or(|&last| (last as usize) < n_columns)),
            "the matrix is malformed: each row's columns must ascend and stay below {n_columns}"
        );
        Ok(pattern)
    }

    /// Builds the matrix from each row's columns, ascending.
    pub fn from_rows<R: AsRef<[u32]>>(
        rows: impl IntoIterator<Item = R>,
        n_columns: usize,
    ) -> Result<Self> {
        let mut pattern = Self::empty(n_columns);
        rows.into_iter().for_each(|row| pattern.push_row(row.as_ref().iter().copied()));
        Self::new(pattern.offsets, pattern.columns, n_columns)
    }

    pub(crate) fn empty(n_columns: usize) -> Self {
        Self { offsets: vec![0], columns: Vec::new(), n_columns }
    }

    pub(crate) fn push_row(&mut self, columns: impl IntoIterator<Item = u32>) {
        self.columns.extend(columns);
        self.offsets.push(self.columns.len());
    }

    /// The rows of all `parts`.
    pub(crate) fn stack(parts: Vec<Self>, n_columns: usize, runtime: &Runtime) -> Result<Self> {
        let sizes = parts.iter().flat_map(|part| part.rows().map(<[u32]>::len));
        let offsets = running_totals(sizes);
        let columns = concatenate(parts.into_iter().map(|part| part.columns).collect(), runtime)?;
        Ok(Self { offsets, columns, n_columns })
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of columns.
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// The number of ones.
    pub fn n_entries(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    /// The columns of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    /// The columns of all rows from `row` on, end to end.
    pub(crate) fn columns_from(&self, row: usize) -> &[u32] {
        &self.columns[self.offsets[row]..]
    }

    /// The columns of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.n_rows()).map(|row| self.row(row))
    }

    /// The ones in each column.
    pub(crate) fn column_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.n_columns];
        self.columns.iter().for_each(|&column| sizes[column as usize] += 1);
        sizes
    }

    /// Each row's number, with its part of a list that has a place for each entry.
    pub(crate) fn parts_of<'a, T>(
        &self,
        mut list: &'a mut [T],
    ) -> impl Iterator<Item = (usize, &'a mut [T])> {
        (0..self.n_rows()).map(move |row| {
            (row, list.split_off_mut(..self.span(row).len()).expect("each entry has a place"))
        })
    }

    /// The given rows, in the given order.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let mut selection = Self::empty(self.n_columns);
        rows.iter().for_each(|&row| selection.push_row(self.row(row as usize).iter().copied()));
        selection
    }

    /// Swaps rows and columns.
    pub fn transpose(&self) -> Self {
        self.transpose_with(|_, _| {})
    }

    /// Transposes, telling `moved` each entry's old and new position.
    fn transpose_with(&self, mut moved: impl FnMut(usize, usize)) -> Self {
        let offsets = running_totals(self.column_sizes());
        let mut next = offsets.clone();
        let mut columns = vec![0; self.n_entries()];
        for row in 0..self.n_rows() {
            for (entry, &column) in self.span(row).zip(self.row(row)) {
                let place = &mut next[column as usize];
                columns[*place] = row as u32;
                moved(entry, *place);
                *place += 1;
            }
        }
        Self { offsets, columns, n_columns: self.n_rows() }
    }
}

/// Joins lists on all threads, which share the cost of fresh pages. Each is freed once copied.
fn concatenate<T: Copy + Default + Send>(lists: Vec<Vec<T>>, runtime: &Runtime) -> Result<Vec<T>> {
    let mut whole = vec![T::default(); lists.iter().map(Vec::len).sum()];
    let mut rest = &mut whole[..];
    let placed = lists.into_iter().map(|list| (rest.split_off_mut(..list.len()), list));
    runtime.for_each(placed, |(place, list)| {
        place.expect("the lists fill the whole").copy_from_slice(&list);
        Ok(())
    })?;
    Ok(whole)
}

/// With no early exit, this compiles to vector instructions.
fn ascends(row: &[u32]) -> bool {
    row.iter().zip(row.iter().skip(1)).fold(true, |all, (a, b)| all & (a < b))
}

/// 0, then the sum up to and including each size.
pub(crate) fn running_totals(sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let totals = sizes.into_iter().map(|size| {
        total += size;
        total
    });
    std::iter::once(0).chain(totals).collect()
}

/// A sparse matrix with a value for each entry of its [`Pattern`].
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T = f64> {
    pattern: Pattern,
    values: Vec<T>,
}

impl<T: Copy + Default> Matrix<T> {
    /// Takes the values in the order of the pattern's entries.
    pub fn new(pattern: Pattern, values: Vec<T>) -> Result<Self> {
        require!(
            values.len() == pattern.n_entries(),
            "the matrix is malformed: it has {} values for {} entries",
            values.len(),
            pattern.n_entries()
        );
        Ok(Self { pattern, values })
    }

    pub(crate) fn zeros(n_rows: usize, n_columns: usize) -> Self {
        let pattern = Pattern { offsets: vec![0; n_rows + 1], columns: Vec::new(), n_columns };
        Self { pattern, values: Vec::new() }
    }

    pub(crate) fn push_row(&mut self, entries: impl IntoIterator<Item = (u32, T)>) {
        let values = &mut self.values;
        self.pattern.push_row(entries.into_iter().map(|(column, value)| {
            values.push(value);
            column
        }));
    }

    /// Removes all rows, and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.values.clear();
        self.pattern.columns.clear();
        self.pattern.offsets.truncate(1);
    }

    /// The rows of all `parts`.
    pub(crate) fn stack(parts: Vec<Self>, n_columns: usize, runtime: &Runtime) -> Result<Self>
    where
        T: Send,
    {
        let (patterns, values) = parts.into_iter().map(|part| (part.pattern, part.values)).unzip();
        let pattern = Pattern::stack(patterns, n_columns, runtime)?;
        Ok(Self { pattern, values: concatenate(values, runtime)? })
    }

    /// Where the entries are.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// All values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The columns and values of one row.
    #[inline]
    pub fn row(&self, row: usize) -> (&[u32], &[T]) {
        (self.pattern.row(row), &self.values[self.pattern.span(row)])
    }

    /// One row as `(column, value)`.
    #[inline]
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (u32, T)> {
        let (columns, values) = self.row(row);
        columns.iter().copied().zip(values.iter().copied())
    }

    /// Swaps rows and columns.
    pub fn transpose(&self) -> Self {
        let mut values = vec![T::default(); self.values.len()];
        let pattern = self.pattern.transpose_with(|from, to| values[to] = self.values[from]);
        Self { pattern, values }
    }

    /// SciPy's `data`, `indices` and `indptr`.
    pub fn into_parts(self) -> (Vec<T>, Vec<u32>, Vec<usize>) {
        (self.values, self.pattern.columns, self.pattern.offsets)
    }
}

impl Matrix {
    /// From `(row, column, value)` in any order. Values for the same cell are added up.
    pub fn from_entries(
        entries: impl Iterator<Item = (u32, u32, f64)> + Clone,
        (n_rows, n_columns): (usize, usize),
        runtime: &Runtime,
    ) -> Result<Self> {
        const ROWS_PER_TASK: usize = 64;
        let mut sizes = vec![0; n_rows];
        for (row, column, _) in entries.clone() {
            let is_within = (row as usize) < n_rows && (column as usize) < n_columns;
            require!(is_within, "the matrix is malformed: an entry lies outside it");
            sizes[row as usize] += 1;
        }
        let mut next = running_totals(sizes.iter().copied());
        let mut by_row = vec![(0, 0.0); next[n_rows]];
        for (row, column, value) in entries {
            by_row[next[row as usize]] = (column, value);
            next[row as usize] += 1;
        }
        let mut rest = &mut by_row[..];
        let mut rows = Vec::from_iter(sizes.iter().flat_map(|&size| rest.split_off_mut(..size)));
        let mut parts = vec![Self::zeros(0, n_columns); n_rows.div_ceil(ROWS_PER_TASK)];
        runtime.for_each(rows.chunks_mut(ROWS_PER_TASK).zip(&mut parts), |(rows, part)| {
            for row in rows {
                row.sort_by_key(|&(column, _)| column);
                let sum = |cell: &[(u32, f64)]| (cell[0].0, cell.iter().map(|own| own.1).sum());
                part.push_row(row.chunk_by(|a, b| a.0 == b.0).map(sum));
            }
            Ok(())
        })?;
        drop(by_row);
        Self::stack(parts, n_columns, runtime)
    }
}
