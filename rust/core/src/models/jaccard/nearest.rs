//! Each row's nearest partners.

use fearless_simd::dispatch;

use super::overlaps::{Kernel, Overlaps, Query};
use super::ranking::{Lists, Ranking};
use crate::error::{require, require_room};
use crate::lanes::Padded;
use crate::runtime::pieces;
use crate::{Pattern, Result, Runtime};

const QUERIES_PER_TASK: usize = 32;

/// A row near a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partner {
    /// The row's index.
    pub row: u32,
    /// Its distance from the query.
    pub distance: f32,
}

impl Partner {
    pub(super) const NONE: Self = Self { row: u32::MAX, distance: f32::INFINITY };

    /// False for the filler that stands where a query has too few candidates.
    pub fn exists(&self) -> bool {
        self.row != Self::NONE.row
    }

    pub(super) fn precedes(&self, other: &Self) -> bool {
        (self.distance, self.row) < (other.distance, other.row)
    }
}

/// A search for nearest partners. Results hold `partners` entries a query, nearest first, and
/// among equally near rows the lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// Partners a query.
    pub partners: usize,
    /// The paper's t_J: rows that share fewer columns are no candidates.
    pub min_shared: u32,
    /// How shared columns are counted.
    pub kernel: Kernel,
}

impl Default for Search {
    fn default() -> Self {
        Self { partners: 1, min_shared: 1, kernel: Kernel::Auto }
    }
}

impl Search {
    /// Each row's partners among the other rows.
    pub fn among(&self, rows: &Pattern, runtime: &Runtime) -> Result<Vec<Partner>> {
        runtime.install(|| self.run(rows, None, None, runtime))
    }

    /// Each query's partners among `rows`.
    pub fn of(&self, queries: &Pattern, rows: &Pattern, runtime: &Runtime) -> Result<Vec<Partner>> {
        require!(queries.n_columns() == rows.n_columns(), "queries and rows differ in width");
        runtime.install(|| self.run(rows, Some(queries), None, runtime))
    }

    /// With `topics` (topics x rows), each distance is multiplied by the Euclidean distance of
    /// the two rows' topic shares: the paper's d^lda.
    pub(crate) fn run(
        &self,
        rows: &Pattern,
        queries: Option<&Pattern>,
        topics: Option<&Padded>,
        runtime: &Runtime,
    ) -> Result<Vec<Partner>> {
        require!(self.partners >= 1, "the number of neighbours must be at least 1");
        require!(self.min_shared >= 1, "the number of shared columns must be at least 1");
        let n_queries = queries.unwrap_or(rows).n_rows();
        require_room(n_queries, self.partners, "neighbours")?;
        // In a long tail most rows are too short to be partners, and every query would pass them.
        let long: Vec<_> =
            (0..rows.n_rows() as u32).filter(|&row| self.is_long(rows.row(row as usize))).collect();
        if 4 * long.len() >= 3 * rows.n_rows() {
            return self.compare(rows, queries, topics, runtime);
        }
        let topics = topics.map(|all| {
            Padded::from_fn(all.n_rows(), long.len(), |topic, row| {
                all.cell(topic, long[row] as usize)
            })
        });
        let mut found = self.compare(&rows.select(&long), queries, topics.as_ref(), runtime)?;
        for partner in found.iter_mut().filter(|partner| partner.exists()) {
            partner.row = long[partner.row as usize];
        }
        if queries.is_some() {
            return Ok(found);
        }
        let mut all = vec![Partner::NONE; n_queries * self.partners];
        for (&row, partners) in long.iter().zip(found.chunks(self.partners)) {
            all[row as usize * self.partners..][..self.partners].copy_from_slice(partners);
        }
        Ok(all)
    }

    fn is_long(&self, columns: &[u32]) -> bool {
        columns.len() >= self.min_shared as usize
    }

    fn compare(
        &self,
        rows: &Pattern,
        queries: Option<&Pattern>,
        topics: Option<&Padded>,
        runtime: &Runtime,
    ) -> Result<Vec<Partner>> {
        let asking = queries.unwrap_or(rows);
        let overlaps = Overlaps::new(rows, self.kernel, runtime)?;
        let mut found = vec![Partner::NONE; asking.n_rows() * self.partners];
        let (lists, is_mutual) = (Lists::new(&mut found, self.partners), queries.is_none());
        let start = || {
            let ranking = Ranking::new(&lists, self.partners, &overlaps.sizes, topics, is_mutual);
            (overlaps.scratch(), ranking)
        };
        let tasks = pieces(0..asking.n_rows(), QUERIES_PER_TASK);
        runtime.deal(tasks, start, |(scratch, ranking), task| {
            for row in task.filter(|&row| self.is_long(asking.row(row))) {
                let end = if is_mutual { row } else { rows.n_rows() };
                let query = Query { columns: asking.row(row), end, least: self.min_shared };
                ranking.start(row, query);
                dispatch!(runtime.level, simd => overlaps.visit(simd, query, scratch, ranking));
                ranking.finish();
            }
            Ok(())
        })?;
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn leaving_out_short_rows_changes_nothing() {
        let (mut random, runtime) = (Random::new(0), Runtime::new(2).unwrap());
        let row = |_| Vec::from_iter((0..12).filter(|_| random.unit() < 0.2));
        let rows = Pattern::from_rows((0..300).map(row), 12).unwrap();
        let topics = Padded::from_fn(4, rows.n_rows(), |_, _| random.unit());
        let search = Search { partners: 2, min_shared: 3, kernel: Kernel::Auto };
        assert!(rows.rows().filter(|row| search.is_long(row)).count() < 150);
        for (queries, topics) in [(None, None), (Some(&rows), None), (None, Some(&topics))] {
            let found = search.run(&rows, queries, topics, &runtime).unwrap();
            assert!(found.iter().any(Partner::exists));
            assert_eq!(found, search.compare(&rows, queries, topics, &runtime).unwrap());
        }
    }
}
