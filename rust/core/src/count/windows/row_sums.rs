//! Summing one row of counts, and reading it off in the order of its columns.

use super::block::STOP;
use crate::Matrix;
use crate::lanes::set_bits;

/// One for each side of a target.
const SPARE: usize = 2;

/// One row, dense, with spare last columns for the words that are no features.
pub(crate) struct RowSums {
    sums: Vec<u64>,
    touched: Vec<u32>,
    n_touched: usize,
    marks: Vec<u64>,
}

impl RowSums {
    pub fn new(n_columns: usize) -> Self {
        let marks = vec![0; (n_columns + SPARE).div_ceil(64)];
        Self {
            sums: vec![0; n_columns + SPARE],
            touched: vec![0; n_columns + SPARE + 1],
            n_touched: 0,
            marks,
        }
    }

    #[inline]
    pub fn add(&mut self, column: u32, count: u64) {
        self.add_all([(column, count)].into_iter());
    }

    pub fn add_each(&mut self, columns: &[u32]) {
        self.add_all(columns.iter().map(|&column| (column, 1)));
    }

    #[inline]
    pub fn add_until_stop<'a>(
        &mut self,
        columns: impl Iterator<Item = &'a u32>,
        weights: &[u64],
        place: impl Fn(u32) -> u32,
    ) {
        let reached = columns.zip(weights).take_while(|&(&column, _)| column != STOP);
        self.add_all(reached.map(|(&column, &weight)| (place(column), weight)));
    }

    #[inline]
    pub fn add_all(&mut self, counts: impl Iterator<Item = (u32, u64)>) {
        // As locals, these stay in registers.
        let (sums, touched, mut n_touched) =
            (&mut self.sums[..], &mut self.touched[..], self.n_touched);
        for (column, weight) in counts {
            touched[n_touched] = column;
            n_touched += usize::from(sums[column as usize] == 0);
            sums[column as usize] += weight;
        }
        self.n_touched = n_touched;
    }

    pub fn move_into(&mut self, matrix: &mut Matrix) {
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
        let spare = (self.sums.len() - SPARE) as u32;
        let entries = touched
            .iter()
            .map(|&column| (column, std::mem::take(&mut self.sums[column as usize]) as f64));
        matrix.push_row(entries.filter(|&(column, _)| column < spare));
    }
}
