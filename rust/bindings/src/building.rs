//! Making indexes, and counting files without one.

use std::path::PathBuf;

use pyo3::prelude::*;
use wortfeld::count::Relation;
use wortfeld::index;
use wortfeld::read::Source;

use crate::convert::{Data, from_name};
use crate::job::Job;
use crate::shapes::{PairArrays, pair_arrays};
use crate::text::PyAnnotator;

#[pyfunction]
pub fn build_shard(
    py: Python,
    job: &Job,
    sources: Data,
    annotator: &PyAnnotator,
    settings: Data,
    folder: PathBuf,
) -> PyResult<()> {
    let (sources, settings): (Vec<Source>, _) = (sources.read()?, settings.read()?);
    job.run(py, |runtime| index::build_shard(&sources, &annotator.0, settings, &folder, runtime))
}

#[pyfunction]
pub fn is_sound_shard(py: Python, job: &Job, folder: PathBuf) -> PyResult<bool> {
    job.run(py, |runtime| Ok(index::is_sound_shard(&folder, runtime)))
}

#[pyfunction]
pub fn merge_indexes(
    py: Python,
    job: &Job,
    indexes: Vec<PathBuf>,
    folder: PathBuf,
) -> PyResult<()> {
    job.run(py, |runtime| index::merge(&indexes, &folder, runtime))
}

#[pyfunction]
pub fn deduplicate_index(py: Python, job: &Job, index: PathBuf, folder: PathBuf) -> PyResult<()> {
    job.run(py, |runtime| index::deduplicate(&index, &folder, runtime))
}

#[pyfunction]
pub fn select_documents(
    py: Python,
    job: &Job,
    index: PathBuf,
    chosen: Data,
    folder: PathBuf,
) -> PyResult<()> {
    let chosen = chosen.read()?;
    job.run(py, |runtime| index::select(&index, chosen, &folder, runtime))
}

#[pyfunction]
pub fn count_files<'py>(
    py: Python<'py>,
    job: &Job,
    sources: Data,
    annotator: &PyAnnotator,
    relation: &str,
) -> PyResult<(Vec<String>, PairArrays<'py>, u64)> {
    let (sources, relation): (Vec<Source>, Relation) = (sources.read()?, from_name(relation)?);
    let pairs = job.run(py, |runtime| relation.count_files(&sources, &annotator.0, runtime))?;
    Ok((pairs.lemmas, pair_arrays(py, pairs.counts), pairs.skipped_lines))
}
