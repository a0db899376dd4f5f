//! The algorithms on dense vectors. Results are flat.

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use wortfeld::dense::{self, Dense};
use wortfeld::{Matrix, lsc};

use crate::convert::{Array, Csr, CsrParts, Merges, csr_parts, plain_merges, raise, to_vec};
use crate::job::Job;

type Vectors<'py> = PyReadonlyArray2<'py, f32>;

fn dense(vectors: &Vectors) -> PyResult<Dense> {
    let view = vectors.as_array();
    let cells = view.as_slice().map_or_else(|| view.iter().copied().collect(), <[f32]>::to_vec);
    Dense::new(cells, vectors.shape()[1]).map_err(raise)
}

#[pyfunction]
pub fn dot_rows<'py>(
    py: Python<'py>,
    job: &Job,
    left: Vectors,
    right: Vectors,
) -> PyResult<Array<'py, f32>> {
    let (left, right) = (dense(&left)?, dense(&right)?);
    Ok(job.run(py, |runtime| left.dot_rows(&right, runtime))?.into_cells().into_pyarray(py))
}

#[pyfunction]
pub fn compress<'py>(
    py: Python<'py>,
    job: &Job,
    cells: (PyReadonlyArray1<u32>, PyReadonlyArray1<u32>),
    values: PyReadonlyArray1<f64>,
    shape: (usize, usize),
) -> PyResult<CsrParts<'py>> {
    let (rows, columns, values) = (to_vec(&cells.0), to_vec(&cells.1), to_vec(&values));
    let entries = rows.iter().zip(&columns).zip(&values).map(|((&a, &b), &value)| (a, b, value));
    Ok(csr_parts(py, job.run(py, |runtime| Matrix::from_entries(entries, shape, runtime))?))
}

/// Vectors that are copied once, for any number of products.
#[pyclass(frozen, name = "Dense", module = "wortfeld._core")]
pub struct PyDense(Dense);

#[pymethods]
impl PyDense {
    #[new]
    fn new(vectors: Vectors) -> PyResult<Self> {
        dense(&vectors).map(Self)
    }
}

/// A matrix that is copied and checked once, for any number of products.
#[pyclass(frozen, module = "wortfeld._core")]
pub struct Sparse(Matrix<f32>);

#[pymethods]
impl Sparse {
    #[new]
    fn new(pattern: Csr, values: PyReadonlyArray1<f32>) -> PyResult<Self> {
        pattern.with(&values).map(Self)
    }

    fn transposed(&self, py: Python) -> Self {
        Self(py.detach(|| self.0.transpose()))
    }

    fn times<'py>(&self, py: Python<'py>, job: &Job, right: &PyDense) -> PyResult<Array<'py, f32>> {
        let product = job.run(py, |runtime| right.0.premultiply(&self.0, runtime))?;
        Ok(product.into_cells().into_pyarray(py))
    }
}

#[pyfunction]
pub fn nearest_vectors<'py>(
    py: Python<'py>,
    job: &Job,
    vectors: Vectors,
    queries: Vectors,
    count: usize,
) -> PyResult<(Array<'py, u32>, Array<'py, f32>)> {
    let (vectors, queries) = (dense(&vectors)?, dense(&queries)?);
    let found = job.run(py, |runtime| vectors.nearest_to(&queries, count, runtime))?;
    let (rows, similarities): (Vec<_>, Vec<_>) =
        found.iter().map(|n| (n.row, n.similarity)).unzip();
    Ok((rows.into_pyarray(py), similarities.into_pyarray(py)))
}

#[pyfunction]
pub fn average_linkage(
    py: Python,
    job: &Job,
    vectors: Vectors,
    weights: PyReadonlyArray1<f32>,
    most: usize,
) -> PyResult<Merges> {
    let (vectors, weights) = (dense(&vectors)?, to_vec(&weights));
    job.run(py, |runtime| dense::grafted_linkage(vectors, &weights, most, runtime))
        .map(plain_merges)
}

/// `wortfeld.space.senses.Grouping`
#[derive(FromPyObject)]
pub struct Grouping {
    typical: usize,
    likeness: f32,
    least_share: f32,
    least_partners: usize,
}

/// Each entry's sense, rival and margin.
#[pyfunction]
pub fn find_senses<'py>(
    py: Python<'py>,
    job: &Job,
    pattern: Csr,
    weights: PyReadonlyArray1<f32>,
    vectors: Vectors,
    grouping: Grouping,
) -> PyResult<(Array<'py, u32>, Array<'py, u32>, Array<'py, f32>)> {
    let Grouping { typical, likeness, least_share, least_partners } = grouping;
    let senses = dense::Senses { typical, likeness, least_share, least_partners };
    let (partners, vectors) = (pattern.with(&weights)?, dense(&vectors)?);
    let found = job.run(py, |runtime| senses.find(&partners, &vectors, runtime))?;
    let (senses, rivals, margins): (Vec<_>, Vec<_>, Vec<_>) =
        found.iter().map(|b| (b.sense, b.rival, b.margin)).collect();
    Ok((senses.into_pyarray(py), rivals.into_pyarray(py), margins.into_pyarray(py)))
}

/// `wortfeld.numeric.kernels.Mixing`
#[derive(FromPyObject)]
pub struct Mixing {
    prior: f32,
    iterations: usize,
}

/// Each row's shares, or with `by_entry` what they make of each entry's column.
#[pyfunction]
pub fn mix_classes<'py>(
    py: Python<'py>,
    job: &Job,
    pattern: Csr,
    weights: PyReadonlyArray1<f64>,
    columns: Vectors,
    mixing: Mixing,
    by_entry: bool,
) -> PyResult<Array<'py, f32>> {
    let (weights, columns) = (pattern.with(&weights)?, dense(&columns)?);
    let mixing = lsc::Mixing { prior: mixing.prior, iterations: mixing.iterations };
    let mix = if by_entry { lsc::Mixing::mixed } else { lsc::Mixing::shares };
    Ok(job.run(py, |runtime| mix(&mixing, &weights, &columns, runtime))?.into_pyarray(py))
}
