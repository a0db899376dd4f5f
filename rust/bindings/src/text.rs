//! Files, tables and words.

use std::collections::HashMap;
use std::sync::Mutex;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use wortfeld::annotate::{self, Annotator, Lexicon};
use wortfeld::read::{Source, TextFile, table};
use wortfeld::{Language, Tag};

use crate::convert::{Array, from_json, from_name, raise};
use crate::job::Job;

#[pyfunction]
pub fn head(py: Python, file: &str) -> PyResult<String> {
    let file: TextFile = from_json(file)?;
    py.detach(|| file.head()).map_err(raise)
}

#[pyfunction]
pub fn checksums(py: Python, job: &Job, files: &str) -> PyResult<Vec<u32>> {
    let files: Vec<TextFile> = from_json(files)?;
    job.run(py, |runtime| TextFile::checksums(&files, runtime))
}

#[pyfunction]
pub fn is_tag(name: &str) -> bool {
    Tag::parse(name, "", Language::German).is_some()
}

#[pyfunction]
pub fn split_line(line: &str, delimiter: char) -> Vec<String> {
    table::split_line(line, delimiter).map(String::from).collect()
}

type Columns<'py> = Vec<(Vec<String>, Array<'py, u32>)>;

#[pyfunction]
pub fn read_table<'py>(
    py: Python<'py>,
    job: &Job,
    file: &str,
    delimiter: char,
    first_line: u64,
    width: usize,
) -> PyResult<(Columns<'py>, Array<'py, u64>)> {
    let (file, layout) = (from_json(file)?, table::Layout { delimiter, first_line, width });
    let (columns, lines) = job.run(py, |runtime| layout.read(&file, runtime))?;
    let columns = columns.into_iter().map(|column| (column.cells, column.codes.into_pyarray(py)));
    Ok((columns.collect(), lines.into_pyarray(py)))
}

type Batches = Box<dyn Iterator<Item = wortfeld::Result<Vec<String>>> + Send>;

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Paragraphs(Mutex<Batches>);

#[pymethods]
impl Paragraphs {
    #[new]
    fn new(source: &str) -> PyResult<Self> {
        Ok(Self(Mutex::new(Box::new(from_json::<Source>(source)?.paragraphs().map_err(raise)?))))
    }

    fn next_batch(&self, py: Python) -> PyResult<Option<Vec<String>>> {
        py.detach(|| self.0.lock().expect("no reader panics").next()).transpose().map_err(raise)
    }
}

#[pyclass(frozen, name = "Annotator", module = "wortfeld._core")]
pub struct PyAnnotator(pub Annotator);

#[pymethods]
impl PyAnnotator {
    #[new]
    fn new(
        py: Python,
        language: &str,
        dictionary: &[u8],
        tagger: Option<&str>,
        modernise: bool,
        mappings: HashMap<String, String>,
    ) -> PyResult<Self> {
        let (language, tagger) = (from_name(language)?, tagger.map(from_json).transpose()?);
        let load = || {
            let annotator = Annotator::new(language, Lexicon::from_simplemma(dictionary)?);
            let annotator = annotator.with_spelling(modernise, mappings);
            match tagger {
                Some(model) => annotator.with_tagger(model),
                None => Ok(annotator),
            }
        };
        py.detach(load).map(Self).map_err(raise)
    }

    fn normalise(&self, py: Python, words: Vec<String>) -> Vec<String> {
        py.detach(|| words.iter().map(|word| self.0.normalise(word).into()).collect())
    }

    fn lemma(&self, form: &str) -> Option<&str> {
        self.0.lexicon().lemma(form)
    }

    fn tokenize<'a>(&self, paragraph: &'a str) -> PyResult<Vec<Vec<&'a str>>> {
        let mut sentences = Vec::new();
        let collect = |tokens: &[&'a str]| {
            sentences.push(tokens.to_vec());
            Ok(())
        };
        annotate::tokenize(paragraph, self.0.language(), collect).map_err(raise)?;
        Ok(sentences)
    }
}
