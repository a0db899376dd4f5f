//! The windows of a few phrases, read at their hits instead of in a pass over the whole text.

use std::ops::Range;

use super::block::{Folds, LOOK_BACK, SKIP, STOP, is_within};
use super::{RowSums, WindowCounts, Windows};
use crate::error::require;
use crate::index::{Index, PARAGRAPH_END, Phrase, SENTENCE_END, by_block};
use crate::{Matrix, Pos, Result, Runtime};

/// What a pass over the text would find out for itself.
#[derive(Clone, Copy, Debug)]
pub struct Nearby<'a> {
    /// The types that are features, each with its column.
    pub columns: &'a [(u32, u32)],
    /// The number of columns.
    pub n_columns: usize,
    /// What is passed over, as [`Index::repeated_contexts`] gives it.
    pub repeats: &'a [Range<usize>],
    /// For each document, whether it counts. By default all do.
    pub documents: Option<&'a [bool]>,
}

impl Windows {
    /// The rows that [`Windows::count`] gives the phrases, with no totals. Of the settings, only
    /// `sizes`, `within_sentence`, `phrases` and `folds` apply.
    pub fn count_nearby(
        &self,
        index: &Index,
        known: Nearby,
        runtime: &Runtime,
    ) -> Result<WindowCounts> {
        self.check()?;
        let reader =
            Reader { index, known, columns: self.columns(index, known)?, weights: self.weights() };
        let passed_over = left_out(index, known.documents)?;
        let units = if self.folds > 1 { index.resampling_units()? } else { None };
        let hits = index.hits(&self.phrases, runtime)?;
        let mut parts = vec![Matrix::zeros(0, known.n_columns); hits.len()];
        let mut frequencies = vec![0; hits.len() * self.folds];
        let tasks = self
            .phrases
            .iter()
            .zip(hits)
            .zip(parts.iter_mut().zip(frequencies.chunks_mut(self.folds)));
        let start = || Vec::from_iter((0..self.folds).map(|_| RowSums::new(known.n_columns)));
        runtime.progress.start(self.phrases.len());
        runtime.deal(
            tasks,
            start,
            |sums, ((Phrase { slots, focus }, starts), (part, frequencies))| {
                let counted = starts
                    .into_iter()
                    .filter(|&at| !is_within(known.repeats, at) && !is_within(&passed_over, at));
                let spans = Vec::from_iter(counted.map(|at| at..at + slots.len()));
                for run in by_block(&spans) {
                    index.visiting(run, || {
                        run.iter().try_for_each(|span| {
                            let Some(fold) = reader.fold(span, units.as_deref(), self.folds)?
                            else {
                                return Ok(());
                            };
                            frequencies[fold] += 1;
                            reader.add_window(
                                span.start + focus.start..span.start + focus.end,
                                &mut sums[fold],
                            )
                        })
                    })?;
                    runtime.progress.check()?;
                }
                sums.iter_mut().for_each(|sums| sums.move_into(part));
                runtime.progress.advance(1)
            },
        )?;
        let counts = Matrix::stack(parts, known.n_columns, runtime)?;
        Ok(WindowCounts { counts, frequencies, feature_totals: Vec::new() })
    }

    /// Each type's column, the spare one, `STOP` or `SKIP`.
    fn columns(&self, index: &Index, known: Nearby) -> Result<Vec<u32>> {
        require!(
            known.columns.iter().all(|&(id, column)| (id as usize) < index.n_types()
                && (column as usize) < known.n_columns),
            "features must be types of the index"
        );
        let spare = known.n_columns as u32;
        let tags = index.type_tags().iter();
        let mut columns: Vec<_> =
            tags.map(|tag| if tag.pos() == Pos::Punctuation { SKIP } else { spare }).collect();
        known.columns.iter().for_each(|&(id, column)| columns[id as usize] = column);
        columns[PARAGRAPH_END as usize] = STOP;
        columns[SENTENCE_END as usize] = if self.within_sentence { STOP } else { SKIP };
        Ok(columns)
    }
}

/// The positions of the documents that do not count.
fn left_out(index: &Index, counted: Option<&[bool]>) -> Result<Vec<Range<usize>>> {
    let Some(counted) = counted else { return Ok(Vec::new()) };
    let spans = index.document_spans()?;
    require!(counted.len() == spans.len(), "each document must count or not");
    Ok(spans
        .into_iter()
        .zip(counted)
        .filter(|(_, counts)| !**counts)
        .map(|((_, span), _)| span)
        .collect())
}

struct Reader<'a> {
    index: &'a Index,
    known: Nearby<'a>,
    columns: Vec<u32>,
    weights: Vec<u64>,
}

impl Reader<'_> {
    /// `None` for a phrase with punctuation in it, which has no window.
    fn fold(
        &self,
        span: &Range<usize>,
        units: Option<&[usize]>,
        folds: usize,
    ) -> Result<Option<usize>> {
        if self.index.tokens(span.clone())?.iter().any(|&id| self.columns[id as usize] >= SKIP) {
            return Ok(None);
        }
        if folds > 1 {
            // This checks the pages that `Folds` then reads unchecked.
            self.index.tokens(self.index.widened(span, 2 * LOOK_BACK))?;
        }
        Ok(Some(Folds::new(self.index.unchecked_tokens(), units, folds).of(span.start)))
    }

    fn add_window(&self, focus: Range<usize>, sums: &mut RowSums) -> Result<()> {
        if self.known.n_columns == 0 {
            return Ok(());
        }
        let repeats = self.known.repeats;
        let next = repeats.partition_point(|repeat| repeat.end <= focus.start);
        let first = next.checked_sub(1).map_or(0, |last| repeats[last].end);
        let end = repeats.get(next).map_or(self.index.n_tokens(), |repeat| repeat.start);
        self.add_side((first..focus.start).rev(), sums)?;
        self.add_side(focus.end..end, sums)
    }

    fn add_side(&self, outwards: impl Iterator<Item = usize>, sums: &mut RowSums) -> Result<()> {
        let mut weights = self.weights.iter();
        for at in outwards {
            match self.columns[self.index.tokens(at..at + 1)?[0] as usize] {
                SKIP => {}
                STOP => break,
                column => {
                    let Some(&weight) = weights.next() else { break };
                    sums.add(column, weight);
                }
            }
        }
        Ok(())
    }
}
