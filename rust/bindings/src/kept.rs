//! Checking a file of kept results.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::convert::raise;

#[pyfunction]
pub fn crc32_from(py: Python, path: PathBuf, start: u64) -> PyResult<u32> {
    py.detach(|| wortfeld::crc32_from(&path, start, &Default::default())).map_err(raise)
}
