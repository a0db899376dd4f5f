//! An open index, and what is found and counted in it.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use wortfeld::count::{self, Nearby, Relation, Windows};
use wortfeld::index::{Index, Share};
use wortfeld::{Pos, Tag};

use crate::convert::{Array, CsrParts, Data, csr_parts, from_name, raise, to_vec};
use crate::job::Job;
use crate::manifest::{Document, Manifest};
use crate::shapes::{
    NearbyRequest, PairArrays, PyExample, PyPhrase, SpanArrays, Spans, WindowRequest, pair_arrays,
    phrases, plain_example, span_arrays,
};
use crate::text::PyAnnotator;

#[pyclass(frozen, name = "Index", module = "wortfeld._core")]
pub struct PyIndex(Index);

#[pymethods]
impl PyIndex {
    #[new]
    fn new(py: Python, job: &Job, folder: PathBuf) -> PyResult<Self> {
        job.run(py, |runtime| Index::open(folder, runtime)).map(Self)
    }

    /// Does now what the first use of a word would do.
    fn find_words(&self, py: Python) {
        py.detach(|| self.0.type_words());
    }

    /// Each word's part of speech and frequency, and each type's word.
    fn vocabulary<'py>(
        &self,
        py: Python<'py>,
    ) -> (Array<'py, u8>, Array<'py, u64>, Array<'py, u32>) {
        self.find_words(py);
        (
            PyArray1::from_iter(py, self.0.word_pos().iter().map(|&pos| pos as u8)),
            PyArray1::from_slice(py, self.0.word_counts()),
            PyArray1::from_slice(py, self.0.type_words()),
        )
    }

    fn frequency(&self, types: Vec<u32>) -> u64 {
        self.0.frequency(&types)
    }

    fn n_words(&self) -> u64 {
        self.0.n_words()
    }

    fn n_lemmas(&self, py: Python) -> usize {
        py.detach(|| self.0.word_pos().iter().filter(|&&pos| pos != Pos::Punctuation).count())
    }

    fn type_lemmas(&self, types: PyReadonlyArray1<u32>) -> PyResult<Vec<&str>> {
        let lemma = |id: u32| ((id as usize) < self.0.n_types()).then(|| self.0.type_of(id).lemma);
        let lemmas: Option<_> = to_vec(&types).into_iter().map(lemma).collect();
        lemmas.ok_or_else(|| PyIndexError::new_err("no such type"))
    }

    /// Each word's occurrences as a proper name.
    fn name_counts<'py>(&self, py: Python<'py>) -> Array<'py, u64> {
        let mut counts = vec![0; self.0.word_counts().len()];
        for (id, _) in self.0.type_tags().iter().enumerate().filter(|(_, tag)| **tag == Tag::Name) {
            counts[self.0.type_words()[id] as usize] += self.0.type_counts()[id];
        }
        counts.into_pyarray(py)
    }

    /// Each lemma's word, or -1.
    fn words<'py>(
        &self,
        py: Python<'py>,
        lemmas: Vec<PyBackedStr>,
        pos: &str,
    ) -> PyResult<Array<'py, i64>> {
        let pos = from_name(pos)?;
        Ok(PyArray1::from_iter(
            py,
            lemmas.iter().map(|lemma| self.0.word(lemma, pos).map_or(-1, i64::from)),
        ))
    }

    /// Up to `most` ids of the text, from `start` on.
    fn tokens<'py>(&self, py: Python<'py>, start: usize, most: usize) -> PyResult<Array<'py, u32>> {
        let [start, end] = [start, start.saturating_add(most)].map(|at| at.min(self.0.n_tokens()));
        Ok(PyArray1::from_slice(py, self.0.tokens(start..end).map_err(raise)?))
    }

    /// The first sentences from `start` to `end`, and where the rest start.
    fn conllu(&self, py: Python, start: usize, end: usize) -> PyResult<(String, usize)> {
        let end = end.min(self.0.n_tokens());
        py.detach(|| self.0.conllu(start.min(end)..end)).map_err(raise)
    }

    fn learn_vocabulary(&self, py: Python, job: &Job, annotator: &PyAnnotator) -> PyResult<String> {
        job.run(py, |runtime| wortfeld::annotate::learn(&self.0, &annotator.0, runtime))
    }

    fn manifest(&self) -> Manifest {
        Manifest(self.0.manifest().clone())
    }

    fn documents(&self, py: Python) -> PyResult<Vec<Document>> {
        Ok(py.detach(|| self.0.documents()).map_err(raise)?.iter().cloned().map(Document).collect())
    }

    fn repeated_words(&self, py: Python, job: &Job) -> PyResult<u64> {
        job.run(py, |runtime| self.0.repeated_words(runtime))
    }

    fn respellings(&self, annotator: &PyAnnotator) -> Vec<(&str, String, u64)> {
        self.0.respellings(&annotator.0)
    }

    fn lemmas(&self, words: PyReadonlyArray1<u32>) -> PyResult<Vec<&str>> {
        let lemma =
            |word: u32| ((word as usize) < self.0.word_pos().len()).then(|| self.0.lemma(word));
        let lemmas: Option<_> = to_vec(&words).into_iter().map(lemma).collect();
        lemmas.ok_or_else(|| PyIndexError::new_err("no such word"))
    }

    /// For each text, its types as id, form, lemma, frequency and part of speech.
    #[allow(clippy::type_complexity)]
    fn find_types(
        &self,
        py: Python,
        job: &Job,
        texts: Vec<String>,
    ) -> PyResult<Vec<Vec<(u32, &str, &str, u64, u8)>>> {
        let found = job.run(py, |runtime| Ok(self.0.find_types(&texts, runtime)))?;
        let describe = |id: u32| {
            let found = self.0.type_of(id);
            (id, found.form, found.lemma, self.0.type_counts()[id as usize], found.tag.pos() as u8)
        };
        Ok(found.into_iter().map(|ids| ids.into_iter().map(describe).collect()).collect())
    }

    fn types_like(
        &self,
        py: Python,
        job: &Job,
        pattern: &str,
        or_lemma: bool,
    ) -> PyResult<Vec<u32>> {
        job.run(py, |runtime| Ok(self.0.types_like(pattern, or_lemma, runtime)))
    }

    fn hits<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        wanted: Vec<PyPhrase>,
    ) -> PyResult<Vec<Array<'py, i64>>> {
        let wanted = phrases(wanted);
        let found = job.run(py, |runtime| self.0.hits(&wanted, runtime))?;
        Ok(found
            .into_iter()
            .map(|own| PyArray1::from_iter(py, own.into_iter().map(|at| at as i64)))
            .collect())
    }

    fn lines(
        &self,
        py: Python,
        job: &Job,
        spans: Spans,
    ) -> PyResult<Vec<(String, String, String)>> {
        let spans = spans.ranges();
        job.run(py, |runtime| {
            Ok(self.0.lines(&spans, runtime)?.iter().map(|line| line.text().into()).collect())
        })
    }

    /// For each occurrence of a pair, the lowest type of each word, and where it stands.
    fn pair_places<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        relation: &str,
    ) -> PyResult<(Array<'py, u32>, Array<'py, u32>, SpanArrays<'py>)> {
        let relation: Relation = from_name(relation)?;
        let places = job.run(py, |runtime| relation.places(&self.0, runtime))?;
        let types = self.0.first_types();
        let (first, second): (Vec<_>, Vec<_>) = places
            .iter()
            .map(|place| (types[place.pair.0 as usize], types[place.pair.1 as usize]))
            .unzip();
        let spans = span_arrays(py, places.iter().map(|place| &place.span));
        Ok((first.into_pyarray(py), second.into_pyarray(py), spans))
    }

    fn repeated_contexts<'py>(&self, py: Python<'py>, job: &Job) -> PyResult<SpanArrays<'py>> {
        Ok(span_arrays(py, job.run(py, |runtime| self.0.repeated_contexts(runtime))?.iter()))
    }

    fn count_by_span<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        ends: Vec<usize>,
        items: PyReadonlyArray1<u32>,
        n_items: usize,
    ) -> PyResult<CsrParts<'py>> {
        let items = to_vec(&items);
        Ok(csr_parts(
            py,
            job.run(py, |runtime| count::by_span(&self.0, &ends, &items, n_items, runtime))?,
        ))
    }

    fn count_nearby<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        wanted: Vec<PyPhrase>,
        request: NearbyRequest,
    ) -> PyResult<(CsrParts<'py>, Array<'py, u64>)> {
        let NearbyRequest { sizes, within_sentence, folds, n_columns, .. } = request;
        let windows = Windows {
            sizes,
            within_sentence,
            phrases: phrases(wanted),
            folds,
            ..Windows::default()
        };
        let columns =
            Vec::from_iter(to_vec(&request.types).into_iter().zip(to_vec(&request.columns)));
        let (repeats, documents) =
            (request.repeats.ranges(), request.documents.as_ref().map(to_vec));
        let known = Nearby {
            columns: &columns,
            n_columns,
            repeats: &repeats,
            documents: documents.as_deref(),
        };
        let result = job.run(py, |runtime| windows.count_nearby(&self.0, known, runtime))?;
        Ok((csr_parts(py, result.counts), result.frequencies.into_pyarray(py)))
    }

    fn count_pairs<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        relations: Data,
        share: (usize, usize),
    ) -> PyResult<Vec<PairArrays<'py>>> {
        let (relations, share): (Vec<_>, _) =
            (relations.read()?, Share { number: share.0, of: share.1 });
        let found =
            job.run(py, |runtime| Relation::count_together(&relations, &self.0, share, runtime))?;
        Ok(found.into_iter().map(|pairs| pair_arrays(py, pairs)).collect())
    }

    fn count_windows<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        request: WindowRequest,
        share: (usize, usize),
    ) -> PyResult<(CsrParts<'py>, Array<'py, u64>, Array<'py, u64>)> {
        let WindowRequest { sizes, within_sentence, folds, once, sided, most, totals, .. } =
            request;
        let (features, words) = (to_vec(&request.features), to_vec(&request.words));
        let (phrases, share) = (phrases(request.phrases), Share { number: share.0, of: share.1 });
        let windows = Windows {
            sizes,
            within_sentence,
            features,
            words,
            phrases,
            folds,
            once,
            sided,
            most,
            totals,
        };
        let result = job.run(py, |runtime| windows.count(&self.0, share, runtime))?;
        let (frequencies, totals) =
            (result.frequencies.into_pyarray(py), result.feature_totals.into_pyarray(py));
        Ok((csr_parts(py, result.counts), frequencies, totals))
    }

    fn examples(
        &self,
        py: Python,
        job: &Job,
        wanted: Vec<PyPhrase>,
        limit: usize,
    ) -> PyResult<Vec<Vec<PyExample>>> {
        let wanted = phrases(wanted);
        let found = job.run(py, |runtime| self.0.examples(&wanted, limit, runtime))?;
        Ok(found.into_iter().map(|own| own.into_iter().map(plain_example).collect()).collect())
    }

    fn pair_examples(
        &self,
        py: Python,
        job: &Job,
        relation: &str,
        pairs: Vec<(u32, u32)>,
    ) -> PyResult<Vec<Option<PyExample>>> {
        let relation: Relation = from_name(relation)?;
        job.run(py, |runtime| {
            let found = relation.examples(&self.0, &pairs, runtime)?;
            Ok(found.into_iter().map(|example| example.map(plain_example)).collect())
        })
    }
}
