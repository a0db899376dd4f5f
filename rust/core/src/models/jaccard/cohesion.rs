//! The mean pairwise Jaccard index within groups of rows.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

use super::overlaps::{Group, Kernel, Overlaps, Query, Visitor};
use crate::error::require;
use crate::lanes::set_bits;
use crate::runtime::pieces;
use crate::{Pattern, Result, Runtime};

/// Similarities are summed in fixed point, where the order of a sum does not matter.
const ONE: f32 = (1u32 << 24) as f32;
const ROWS_PER_TASK: usize = 32;

/// The mean Jaccard index over all pairs of rows in each of `runs`, which may nest.
///
/// With the rows in the order of a hierarchy's leaves, one call serves all its nodes.
pub fn mean_similarity(
    rows: &Pattern,
    runs: &[Range<usize>],
    runtime: &Runtime,
) -> Result<Vec<f64>> {
    let n_rows = rows.n_rows();
    require!(
        runs.iter().all(|run| run.len() >= 2 && run.end <= n_rows),
        "each group must hold at least two rows of the matrix"
    );
    let overlaps = Overlaps::new(rows, Kernel::Auto, runtime)?;
    let start = || (overlaps.scratch(), Vec::<u64>::new(), vec![0u128; runs.len()]);
    let parts = runtime.deal(pieces(0..n_rows, ROWS_PER_TASK), start, |state, own| {
        let (scratch, earlier, sums) = state;
        let meets = |(_, run): &(usize, &Range<usize>)| run.start < own.end && own.start < run.end;
        let near: Vec<_> = runs.iter().enumerate().filter(meets).collect();
        for row in own {
            let holding = || near.iter().filter(|(_, run)| run.contains(&row));
            let reach = holding().map(|(_, run)| row - run.start).max().unwrap_or(0);
            if reach == 0 {
                continue;
            }
            earlier.clear();
            earlier.resize(reach + 1, 0);
            let query = Query { columns: rows.row(row), end: row, least: 1 };
            let mut visitor = EarlierRows { query, overlaps: &overlaps, earlier };
            dispatch!(runtime.level, simd => overlaps.visit(simd, query, scratch, &mut visitor));
            (1..=reach).for_each(|step| earlier[step] += earlier[step - 1]);
            holding().for_each(|&(at, run)| sums[at] += u128::from(earlier[row - run.start]));
        }
        Ok(())
    })?;
    let mean = |(at, run): (usize, &Range<usize>)| {
        let sum: u128 = parts.iter().map(|(_, _, sums)| sums[at]).sum();
        sum as f64 / f64::from(ONE) / (run.len() * (run.len() - 1) / 2) as f64
    };
    Ok(runs.iter().enumerate().map(mean).collect())
}

/// Notes in `earlier[step]` the similarity of the query and the row `step` before it.
struct EarlierRows<'a> {
    query: Query<'a>,
    overlaps: &'a Overlaps,
    earlier: &'a mut [u64],
}

impl<S: Simd> Visitor<S> for EarlierRows<'_> {
    #[inline(always)]
    fn visit(&mut self, simd: S, group: Group, shared: u32x16<S>) {
        let (rows, Query { columns, end, .. }) = (group.rows(simd), self.query);
        let wanted = shared.simd_gt(0) & rows.simd_ge((end + 1 - self.earlier.len()) as u32);
        let both: f32x16<S> = shared.cast_signed().to_float();
        let index = both / (group.gather(simd, &self.overlaps.sizes) + columns.len() as f32 - both);
        for lane in set_bits(wanted.to_bitmask()) {
            self.earlier[end - rows[lane] as usize] = (index[lane] * ONE) as u64;
        }
    }
}
