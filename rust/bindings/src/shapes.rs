//! What is asked of an index and what it answers, as Python has them.

use std::ops::Range;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use wortfeld::count::WordPairs;
use wortfeld::index::{Example, Phrase};

use crate::convert::Array;

pub type PairArrays<'py> = (Array<'py, u32>, Array<'py, u32>, Array<'py, u64>);

pub fn pair_arrays(py: Python<'_>, pairs: WordPairs) -> PairArrays<'_> {
    let (first, second, counts): (Vec<_>, Vec<_>, Vec<_>) = pairs.into_iter().collect();
    (first.into_pyarray(py), second.into_pyarray(py), counts.into_pyarray(py))
}

/// Each slot's types, and the first and the end of the focus.
pub type PyPhrase = (Vec<Vec<u32>>, usize, usize);

pub fn phrases(phrases: Vec<PyPhrase>) -> Vec<Phrase> {
    phrases.into_iter().map(|(slots, start, end)| Phrase { slots, focus: start..end }).collect()
}

/// `wortfeld.corpus.corpus.WindowRequest`
#[derive(FromPyObject)]
pub struct WindowRequest<'py> {
    pub sizes: Vec<usize>,
    pub within_sentence: bool,
    pub features: PyReadonlyArray1<'py, u32>,
    pub words: PyReadonlyArray1<'py, u32>,
    pub phrases: Vec<PyPhrase>,
    pub folds: usize,
    pub once: bool,
    pub sided: bool,
    pub most: Option<u64>,
    pub totals: bool,
}

/// `wortfeld.corpus.corpus.NearbyRequest`
#[derive(FromPyObject)]
pub struct NearbyRequest<'py> {
    pub sizes: Vec<usize>,
    pub within_sentence: bool,
    pub folds: usize,
    pub types: PyReadonlyArray1<'py, u32>,
    pub columns: PyReadonlyArray1<'py, u32>,
    pub n_columns: usize,
    pub repeats: Spans<'py>,
    pub documents: Option<PyReadonlyArray1<'py, bool>>,
}

/// Starts and ends.
#[derive(FromPyObject)]
pub struct Spans<'py>(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, i64>);

impl Spans<'_> {
    pub fn ranges(&self) -> Vec<Range<usize>> {
        let (starts, ends) = (self.0.as_array(), self.1.as_array());
        starts.iter().zip(ends).map(|(&start, &end)| start as usize..end as usize).collect()
    }
}

pub type SpanArrays<'py> = (Array<'py, i64>, Array<'py, i64>);

pub fn span_arrays<'py, 'a>(
    py: Python<'py>,
    spans: impl Iterator<Item = &'a Range<usize>>,
) -> SpanArrays<'py> {
    let (starts, ends): (Vec<_>, Vec<_>) =
        spans.map(|span| (span.start as i64, span.end as i64)).unzip();
    (starts.into_pyarray(py), ends.into_pyarray(py))
}

/// What stands before the match, the match, the rest, and a position in that sentence.
pub type PyExample = (String, String, String, usize);

pub fn plain_example(example: Example<'_>) -> PyExample {
    let [before, focus, after] = example.text();
    (before, focus, after, example.position)
}
