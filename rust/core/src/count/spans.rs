//! How often each part of the text, such as a document, has each item.

use super::RUN_TOKENS;
use super::windows::RowSums;
use crate::error::require;
use crate::index::Index;
use crate::runtime::pieces;
use crate::{Matrix, Result, Runtime};

/// Spans x items, for the spans that follow one another up to these `ends`.
///
/// `items` has each type's item, or `n_items` if it is none.
pub fn by_span(
    index: &Index,
    ends: &[usize],
    items: &[u32],
    n_items: usize,
    runtime: &Runtime,
) -> Result<Matrix> {
    require!(
        items.len() == index.n_types() && items.iter().all(|&item| item as usize <= n_items),
        "each type needs an item"
    );
    require!(
        ends.is_sorted() && ends.last().is_none_or(|&end| end <= index.n_tokens()),
        "the spans must follow one another within the text"
    );
    index.check_text(runtime)?;
    let spans = Vec::from_iter([0].iter().chain(ends).zip(ends).map(|(&start, &end)| start..end));
    let runs: Vec<_> = crate::index::by_block(&spans).collect();
    let mut parts = vec![Matrix::zeros(0, n_items); runs.len()];
    let tasks = runs.into_iter().zip(&mut parts);
    runtime.deal(
        tasks,
        || (RowSums::new(n_items), Vec::new()),
        |(sums, found), (spans, part)| {
            index.visiting(spans, || {
                for span in spans {
                    for piece in pieces(span.clone(), RUN_TOKENS) {
                        // In a loop of their own, the items' cache misses overlap.
                        found.clear();
                        found.extend(index.tokens(piece)?.iter().map(|&id| items[id as usize]));
                        sums.add_each(found);
                        runtime.progress.check()?;
                    }
                    sums.move_into(part);
                }
                Ok(())
            })
        },
    )?;
    Matrix::stack(parts, n_items, runtime)
}
