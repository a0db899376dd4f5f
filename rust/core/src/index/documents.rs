//! The documents of an index: `documents.jsonl`, with one a line in the order of their text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Index, damaged};
use crate::sparse::running_totals;
use crate::{Fields, Pos, Result};

pub(super) const DOCUMENTS_FILE: &str = "documents.jsonl";
/// With fewer, a resample of the documents would tell little.
const ENOUGH_TO_RESAMPLE: usize = 40;

/// A text of its own: a file, a record, an article.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Document {
    /// The number of its file, among the manifest's sources.
    pub source: usize,
    /// Its number within that file, from 1, or 0 if it is the whole file.
    pub number: usize,
    /// Its length in ids, boundaries included.
    pub tokens: usize,
    /// Its running words, without punctuation.
    pub words: u64,
    /// What its format, or a user's table, says of it.
    pub fields: Fields,
}

impl Index {
    /// The documents, which are read when they are first asked for.
    pub fn documents(&self) -> Result<&[Document]> {
        if let Some(known) = self.documents.get() {
            return Ok(known);
        }
        let documents = match self.manifest.has_documents() {
            true => self.read_documents()?,
            false => self.files_as_documents(),
        };
        Ok(self.documents.get_or_init(|| documents))
    }

    fn read_documents(&self) -> Result<Vec<Document>> {
        let bytes = self.files.documents.as_ref().expect("of format 2");
        self.manifest.verify(&self.path, DOCUMENTS_FILE, crc32fast::hash(bytes))?;
        let read: Option<Vec<Document>> = serde_json::Deserializer::from_slice(bytes)
            .into_iter()
            .map(|document| document.ok())
            .collect();
        let fit = |documents: &Vec<Document>| {
            let total = documents.iter().try_fold(0usize, |sum, d| sum.checked_add(d.tokens));
            total == Some(self.n_tokens())
                && documents.iter().all(|d| d.source < self.manifest.sources.len())
        };
        read.filter(fit).ok_or_else(|| damaged(&self.path, DOCUMENTS_FILE))
    }

    /// Format 1 knows only files. It was checked whole when it was opened.
    fn files_as_documents(&self) -> Vec<Document> {
        let sources = &self.manifest.sources;
        let starts = running_totals(sources.iter().map(|source| source.tokens as usize));
        let is_word = |id: &&u32| self.types.tags[**id as usize].pos() != Pos::Punctuation;
        let document = |(source, ends): (usize, &[usize])| {
            let count = |all: &[u32]| all[ends[0]..ends[1]].iter().filter(is_word).count() as u64;
            let words = self.with_tokens(ends[0]..ends[1], count);
            Document { source, tokens: ends[1] - ends[0], words, ..Document::default() }
        };
        starts.windows(2).enumerate().map(document).collect()
    }

    /// Each document with the positions of its ids.
    pub(crate) fn document_spans(&self) -> Result<Vec<(&Document, Range<usize>)>> {
        let mut end = 0;
        let span = |document: &Document| {
            end += document.tokens;
            end - document.tokens..end
        };
        let documents = self.documents()?;
        Ok(documents.iter().zip(documents.iter().map(span)).collect())
    }

    /// Where each document ends, if there are enough of them to resample.
    pub fn resampling_units(&self) -> Result<Option<Vec<usize>>> {
        let spans = self.document_spans()?;
        let is_enough =
            spans.iter().filter(|(document, _)| document.words > 0).count() >= ENOUGH_TO_RESAMPLE;
        Ok(is_enough.then(|| spans.into_iter().map(|(_, span)| span.end).collect()))
    }
}
