//! Indexes made from indexes: joined, narrowed to some documents, or rid of repeats.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::assemble::{Draft, Part, Segment, Texts, assemble};
use super::files::TOKENS_FILE;
use super::shard::Shard;
use super::{Document, Index, Manifest, PARAGRAPH_END, Passages};
use crate::error::require;
use crate::{Fields, Result, Runtime};

/// Joins indexes and shards into the empty folder `folder`, with the settings of the first.
///
/// The result is the index of all their sources, in the order of their names.
pub fn merge(indexes: &[PathBuf], folder: &Path, runtime: &Runtime) -> Result<()> {
    require!(!indexes.is_empty(), "there is no index to merge");
    let mut manifest = Manifest::new(Manifest::read(&indexes[0])?.settings, Vec::new(), 0);
    let (mut drafts, mut texts) = (Vec::new(), Texts::default());
    for path in indexes {
        let open = if Shard::is_in(path) { Shard::open } else { as_shard };
        let shard = open(path, runtime)?;
        let (sources, parts) = (manifest.sources.len(), texts.n_parts());
        drafts.extend(shard.drafts.into_iter().map(|draft| draft.after(sources, parts)));
        manifest.sources.extend(shard.manifest.sources);
        manifest.skipped_lines =
            manifest.skipped_lines.saturating_add(shard.manifest.skipped_lines);
        shard.parts.into_iter().try_for_each(|part| texts.add(part, runtime))?;
    }
    drafts.sort_by_key(|draft| &manifest.sources[draft.document.source].name);
    assemble(texts, drafts, manifest, folder, runtime)
}

fn as_shard(path: &Path, runtime: &Runtime) -> Result<Shard> {
    let index = Index::open(path, runtime)?;
    index.check_text(runtime)?;
    let draft = |(document, ids): (&Document, _)| Draft {
        document: document.clone(),
        segments: vec![Segment::Ids { part: 0, ids }],
    };
    let drafts = index.document_spans()?.into_iter().map(draft).collect();
    let (types, tokens) = (index.types.lines(), path.join(TOKENS_FILE));
    let parts = vec![Part { types, counts: index.type_counts, tokens }];
    Ok(Shard { manifest: index.manifest, parts, drafts })
}

/// Copies some documents of an index, given by their ascending numbers and each with its fields,
/// into the empty folder `folder`. All counts are then those of these documents alone.
pub fn select(
    path: &Path,
    chosen: Vec<(usize, Fields)>,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let mut index = Index::open(path, runtime)?;
    let spans = index.document_spans()?;
    require!(
        chosen.is_sorted_by(|a, b| a.0 < b.0)
            && chosen.last().is_none_or(|last| last.0 < spans.len()),
        "the chosen documents must be the index's own, in their order"
    );
    let is_left_out = |number: &usize| chosen.binary_search_by_key(number, |own| own.0).is_err();
    let partial: Vec<_> = (0..spans.len()).filter(is_left_out).map(|n| spans[n].0.source).collect();
    let kept = chosen.into_iter().map(|(number, fields)| {
        let (document, ids) = spans[number].clone();
        (Document { fields, ..document.clone() }, vec![ids])
    });
    let (kept, settings) = (kept.collect(), index.manifest.settings.clone());
    for source in partial {
        index.manifest.sources[source].is_partial = true;
    }
    copy(index, kept, settings, folder, runtime)
}

/// Copies an index into the empty folder `folder`, without the paragraphs that it repeats.
///
/// Its settings then have `deduplicate`.
pub fn deduplicate(path: &Path, folder: &Path, runtime: &Runtime) -> Result<()> {
    let index = Index::open(path, runtime)?;
    let mut repeats = index.repeats(Passages::Paragraphs, runtime)?.into_iter().peekable();
    let without_repeats = |(document, ids): (&Document, Range<usize>)| {
        let (mut stretches, mut start) = (Vec::new(), ids.start);
        while let Some(repeat) = repeats.next_if(|repeat| repeat.start < ids.end) {
            stretches.push(start..repeat.start);
            start = repeat.end.min(ids.end);
        }
        stretches.push(start..ids.end);
        (document.clone(), stretches)
    };
    let kept = index.document_spans()?.into_iter().map(without_repeats).collect();
    let mut settings = index.manifest.settings.clone();
    if let Some(settings) = settings.as_object_mut() {
        settings.insert("deduplicate".into(), true.into());
    }
    copy(index, kept, settings, folder, runtime)
}

fn copy(
    index: Index,
    kept: Vec<(Document, Vec<Range<usize>>)>,
    settings: serde_json::Value,
    folder: &Path,
    runtime: &Runtime,
) -> Result<()> {
    let mut counts = vec![0; index.n_types()];
    for block in
        kept.iter().flat_map(|(_, stretches)| stretches.iter().cloned()).flat_map(super::blocks)
    {
        let words = index.tokens(block.clone())?.iter().filter(|&&id| id > PARAGRAPH_END);
        index.with_tokens(block, |_| words.for_each(|&id| counts[id as usize] += 1));
        runtime.progress.check()?;
    }
    let draft = |(document, stretches): (_, Vec<_>)| Draft {
        document,
        segments: stretches.into_iter().map(|ids| Segment::Ids { part: 0, ids }).collect(),
    };
    let mut texts = Texts::default();
    texts.add(
        Part { types: index.types.lines(), counts, tokens: index.path.join(TOKENS_FILE) },
        runtime,
    )?;
    let manifest = Manifest::new(settings, index.manifest.sources, index.manifest.skipped_lines);
    assemble(texts, kept.into_iter().map(draft).collect(), manifest, folder, runtime)
}
