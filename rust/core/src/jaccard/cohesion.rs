//! The mean pairwise Jaccard index within groups of rows.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};
use rayon::prelude::*;

use super::overlaps::{Group, Kernel, Overlaps, Visitor};
use crate::error::require;
use crate::lanes::set_bits;
use crate::{Pattern, Result, Runtime};

/// Similarities are summed in fixed point, where the order of a sum does not matter.
const ONE: f32 = (1u32 << 24) as f32;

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
    let overlaps = Overlaps::new(rows, Kernel::Auto);
    let start = || (overlaps.scratch(), Vec::new(), vec![0u128; runs.len()]);
    let add_row = |(mut scratch, mut later, mut sums): (_, Vec<u64>, Vec<u128>), row: usize| {
        let holding = || runs.iter().enumerate().filter(|(_, run)| run.contains(&row));
        later.clear();
        later.resize(holding().map(|(_, run)| run.end - row).max().unwrap_or(0), 0);
        if later.len() > 1 {
            let size = rows.row(row).len() as f32;
            let mut visitor = LaterRows { row, size, overlaps: &overlaps, later: &mut later };
            dispatch!(runtime.level, simd =>
                overlaps.visit(simd, rows.row(row), 1, &mut scratch, &mut visitor));
            (1..later.len()).for_each(|step| later[step] += later[step - 1]);
            holding().for_each(|(at, run)| sums[at] += u128::from(later[run.end - row - 1]));
        }
        runtime.progress.check().map(|()| (scratch, later, sums))
    };
    let parts: Vec<_> = runtime.install(|| {
        (0..n_rows)
            .into_par_iter()
            .with_min_len(256)
            .try_fold(start, add_row)
            .collect::<Result<_>>()
    })?;
    let mean = |(at, run): (usize, &Range<usize>)| {
        let sum: u128 = parts.iter().map(|(_, _, sums)| sums[at]).sum();
        sum as f64 / f64::from(ONE) / (run.len() * (run.len() - 1) / 2) as f64
    };
    Ok(runs.iter().enumerate().map(mean).collect())
}

/// Notes in `later[step]` the similarity of `row` and `row + step`.
struct LaterRows<'a> {
    row: usize,
    size: f32,
    overlaps: &'a Overlaps,
    later: &'a mut [u64],
}

impl<S: Simd> Visitor<S> for LaterRows<'_> {
    #[inline(always)]
    fn visit(&mut self, simd: S, group: Group, shared: u32x16<S>) {
        let rows = group.rows(simd);
        let wanted = shared.simd_gt(0)
            & rows.simd_gt(self.row as u32)
            & rows.simd_lt((self.row + self.later.len()) as u32);
        let both: f32x16<S> = shared.cast_signed().to_float();
        let index = both / (group.gather(simd, &self.overlaps.sizes) + self.size - both);
        for lane in set_bits(wanted.to_bitmask()) {
            self.later[rows[lane] as usize - self.row] = (index[lane] * ONE) as u64;
        }
    }
}
