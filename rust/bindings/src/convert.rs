//! Matrices, settings and errors on their way between Python and Rust.
//!
//! Arrays are copied on the way in: without the GIL, another thread could change them.

use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use wortfeld::bicluster::Merge;
use wortfeld::{Error, Matrix, Pattern};

pyo3::import_exception!(wortfeld.base.errors, InputError);

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Io { path, source } => {
            let message = source.to_string();
            let cause = message.split(" (os error").next().unwrap_or_default().to_owned();
            PyOSError::new_err((source.raw_os_error(), cause, path.into_os_string()))
        }
        _ => InputError::new_err(error.to_string()),
    }
}

/// Dicts, lists and plain values that stand for one of the core's types.
pub struct Data<'py>(Bound<'py, PyAny>);

impl<'py> FromPyObject<'_, 'py> for Data<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(object.to_owned()))
    }
}

impl Data<'_> {
    pub fn read<T: serde::de::DeserializeOwned>(&self) -> PyResult<T> {
        pythonize::depythonize(&self.0).map_err(|cause| InputError::new_err(cause.to_string()))
    }
}

pub fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|cause| InputError::new_err(cause.to_string()))
}

pub fn to_python<'py>(py: Python<'py>, value: &serde_json::Value) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// One of an enum's names.
pub fn from_name<T: serde::de::DeserializeOwned>(name: &str) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(|cause| InputError::new_err(cause.to_string()))
}

pub fn to_vec<T: Element + Copy>(array: &PyReadonlyArray1<T>) -> Vec<T> {
    array.as_array().to_vec()
}

/// `indptr`, `indices` and the number of columns.
#[derive(FromPyObject)]
pub struct Csr<'py>(PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, usize);

impl Csr<'_> {
    pub fn pattern(&self) -> PyResult<Pattern> {
        Pattern::new(to_vec(&self.0), to_vec(&self.1), self.2).map_err(raise)
    }

    pub fn with<T: Element + Copy + Default>(
        &self,
        values: &PyReadonlyArray1<T>,
    ) -> PyResult<Matrix<T>> {
        Matrix::new(self.pattern()?, to_vec(values)).map_err(raise)
    }
}

/// `data`, `indices` and `indptr`.
pub type CsrParts<'py> = (Array<'py, f64>, Array<'py, u32>, Array<'py, usize>);

pub fn csr_parts(py: Python<'_>, matrix: Matrix) -> CsrParts<'_> {
    let (values, columns, offsets) = matrix.into_parts();
    (values.into_pyarray(py), columns.into_pyarray(py), offsets.into_pyarray(py))
}

/// Children, round and distance.
pub type Merges = Vec<(Vec<u32>, u32, f32)>;

pub fn plain_merges(merges: Vec<Merge>) -> Merges {
    merges.into_iter().map(|merge| (merge.children, merge.round, merge.distance)).collect()
}
