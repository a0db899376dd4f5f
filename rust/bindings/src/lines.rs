//! The lines of a long table, from the few distinct cells of each column.

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::to_vec;

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Cells(Vec<String>);

#[pymethods]
impl Cells {
    #[new]
    fn new(cells: Vec<String>) -> Self {
        Self(cells)
    }
}

/// Each column has its cells, and for each row the number of one.
#[pyfunction]
pub fn tabbed_lines<'py>(
    py: Python<'py>,
    columns: Vec<(Bound<'py, Cells>, PyReadonlyArray1<'py, u32>)>,
) -> PyResult<Bound<'py, PyBytes>> {
    let columns = Vec::from_iter(columns.iter().map(|(cells, codes)| (cells.get(), to_vec(codes))));
    let lines = py.detach(|| {
        let mut lines = Vec::new();
        for row in 0..columns.first()?.1.len() {
            for (Cells(cells), codes) in &columns {
                lines.extend_from_slice(cells.get(*codes.get(row)? as usize)?.as_bytes());
                lines.push(b'\t');
            }
            *lines.last_mut()? = b'\n';
        }
        Some(lines)
    });
    Ok(PyBytes::new(py, &lines.ok_or_else(|| PyIndexError::new_err("a cell is missing"))?))
}
