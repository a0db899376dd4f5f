//! How often each document has each item.

use super::windows::RowSums;
use crate::error::require;
use crate::index::{BLOCK_TOKENS, Index};
use crate::runtime::pieces;
use crate::{Matrix, Result, Runtime};

/// Documents x items. `items` has each type's item, or `n_items` if it is none.
pub fn by_document(
    index: &Index,
    items: &[u32],
    n_items: usize,
    runtime: &Runtime,
) -> Result<Matrix> {
    require!(
        items.len() == index.n_types() && items.iter().all(|&item| item as usize <= n_items),
        "each type needs an item"
    );
    index.check_text(runtime)?;
    let spans = Vec::from_iter(index.document_spans()?.into_iter().map(|(_, span)| span));
    let runs: Vec<_> = crate::index::by_block(&spans).collect();
    let mut parts = vec![Matrix::zeros(0, n_items); runs.len()];
    let tasks = runs.into_iter().zip(&mut parts);
    runtime.deal(
        tasks,
        || RowSums::new(n_items),
        |sums, (documents, part)| {
            index.visiting(documents, || {
                for document in documents {
                    for piece in pieces(document.clone(), BLOCK_TOKENS) {
                        index.tokens(piece)?.iter().for_each(|&id| sums.add(items[id as usize], 1));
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
