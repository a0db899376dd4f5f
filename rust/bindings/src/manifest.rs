//! What an index says of itself, of its files and of its documents.

use std::path::PathBuf;

use pyo3::prelude::*;
use wortfeld::index;

use crate::convert::{raise, to_python};

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Manifest(pub index::Manifest);

#[pymethods]
impl Manifest {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        index::Manifest::read(&folder).map(Self).map_err(raise)
    }

    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.settings)
    }

    #[getter]
    fn sources(&self) -> Vec<SourceEntry> {
        let entry = |index::SourceEntry { name, places, bytes, tokens, checksum, is_partial }| {
            SourceEntry { name, places, bytes, tokens, checksum, is_partial }
        };
        self.0.sources.iter().cloned().map(entry).collect()
    }

    #[getter]
    fn skipped_lines(&self) -> u64 {
        self.0.skipped_lines
    }

    #[getter]
    fn fingerprint(&self) -> u32 {
        self.0.fingerprint()
    }
}

#[pyclass(frozen, get_all, module = "wortfeld._core")]
pub struct SourceEntry {
    name: String,
    places: Vec<String>,
    bytes: u64,
    tokens: u64,
    checksum: u32,
    is_partial: bool,
}

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Document(pub index::Document);

#[pymethods]
impl Document {
    #[getter]
    fn source(&self) -> usize {
        self.0.source
    }

    #[getter]
    fn number(&self) -> usize {
        self.0.number
    }

    #[getter]
    fn tokens(&self) -> usize {
        self.0.tokens
    }

    #[getter]
    fn words(&self) -> u64 {
        self.0.words
    }

    #[getter]
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&str, Bound<'py, PyAny>)>> {
        self.0.fields.iter().map(|(name, value)| Ok((&**name, to_python(py, value)?))).collect()
    }
}
