//! The algorithms on matrices.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use wortfeld::bicluster::{self as clustering, Stop, Topics};
use wortfeld::jaccard::{self, Search};
use wortfeld::{lda, lsc};

use crate::convert::{Array, Csr, Merges, plain_merges};
use crate::job::Job;

#[pyfunction]
pub fn nearest_partners<'py>(
    py: Python<'py>,
    job: &Job,
    rows: Csr,
    queries: Option<Csr>,
    partners: usize,
    min_shared: u32,
) -> PyResult<(Array<'py, i64>, Array<'py, f32>)> {
    let (rows, queries) = (rows.pattern()?, queries.map(|queries| queries.pattern()).transpose()?);
    let search = Search { partners, min_shared, ..Search::default() };
    let found = job.run(py, |runtime| match &queries {
        Some(queries) => search.of(queries, &rows, runtime),
        None => search.among(&rows, runtime),
    })?;
    let (rows, distances): (Vec<_>, Vec<_>) =
        found.iter().map(|p| (if p.exists() { p.row.into() } else { -1 }, p.distance)).unzip();
    Ok((rows.into_pyarray(py), distances.into_pyarray(py)))
}

#[pyfunction]
pub fn mean_jaccard(
    py: Python,
    job: &Job,
    rows: Csr,
    runs: Vec<(usize, usize)>,
) -> PyResult<Vec<f64>> {
    let rows = rows.pattern()?;
    let runs: Vec<_> = runs.into_iter().map(|(start, end)| start..end).collect();
    job.run(py, |runtime| jaccard::mean_similarity(&rows, &runs, runtime))
}

/// `wortfeld.numeric.kernels.Lda`
#[derive(FromPyObject)]
pub struct Lda {
    topics: usize,
    #[pyo3(attribute("row_prior"))]
    alpha: f32,
    beta: f32,
    sweeps: usize,
    seed: u64,
}

impl From<Lda> for lda::Settings {
    fn from(Lda { topics, alpha, beta, sweeps, seed }: Lda) -> Self {
        Self { topics, alpha, beta, sweeps, seed }
    }
}

/// `wortfeld.numeric.kernels.Bidirectional`
#[derive(FromPyObject)]
pub struct Bidirectional {
    min_shared: u32,
    top_share: f64,
    max_rounds: Option<u32>,
    max_diversity: Option<f64>,
    lda: Option<Lda>,
    warm_sweeps: usize,
    cold_start: bool,
}

/// `wortfeld.numeric.kernels.Lsc`
#[derive(FromPyObject)]
pub struct Lsc {
    classes: usize,
    iterations: usize,
    tolerance: f64,
    restarts: usize,
    seed: u64,
}

#[pyfunction]
pub fn bicluster(
    py: Python,
    job: &Job,
    pairs: Csr,
    settings: Bidirectional,
) -> PyResult<(Merges, Merges, u32, &'static str)> {
    let pairs = pairs.pattern()?;
    let Bidirectional { min_shared, top_share, max_rounds, max_diversity, .. } = settings;
    let warm_sweeps = (!settings.cold_start).then_some(settings.warm_sweeps);
    let topics = settings.lda.map(|model| Topics { model: model.into(), warm_sweeps });
    let settings =
        clustering::Settings { min_shared, top_share, topics, max_rounds, max_diversity };
    let result = job.run(py, |runtime| settings.fit(&pairs, runtime))?;
    let stop = match result.stop {
        Stop::NoCandidates => "no_candidates",
        Stop::MaxRounds => "max_rounds",
        Stop::TooDiverse => "too_diverse",
    };
    Ok((plain_merges(result.rows), plain_merges(result.columns), result.rounds, stop))
}

#[pyfunction]
pub fn fit_lda<'py>(
    py: Python<'py>,
    job: &Job,
    pattern: Csr,
    counts: PyReadonlyArray1<u32>,
    settings: Lda,
) -> PyResult<(Array<'py, f32>, Array<'py, f32>, f64)> {
    let counts = pattern.with(&counts)?;
    let (theta, words, log_likelihood) = job.run(py, |runtime| {
        let model = lda::Settings::from(settings).fit(&counts, runtime)?;
        Ok((model.document_topics(), model.word_counts(), model.log_likelihood()))
    })?;
    Ok((theta.into_pyarray(py), words.into_pyarray(py), log_likelihood))
}

#[pyfunction]
pub fn fit_lsc<'py>(
    py: Python<'py>,
    job: &Job,
    pattern: Csr,
    weights: PyReadonlyArray1<f64>,
    settings: Lsc,
) -> PyResult<([Array<'py, f32>; 3], Vec<f64>, bool)> {
    let weights = pattern.with(&weights)?;
    let Lsc { classes, iterations, tolerance, restarts, seed } = settings;
    let settings = lsc::Settings { classes, iterations, tolerance, restarts, seed };
    let model = job.run(py, |runtime| settings.fit(&weights, runtime))?;
    let distributions = [model.classes, model.rows, model.columns].map(|p| p.into_pyarray(py));
    Ok((distributions, model.log_likelihoods, model.converged))
}
