//! The lines of a long table, from the few distinct cells of each column.

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;

use crate::convert::to_vec;

/// Cells are copied in pieces of this length, which takes no call. Most have only one.
const PIECE: usize = 32;

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Cells {
    /// Each with a tab after it, and at the end room for a last piece.
    text: Vec<u8>,
    offsets: Vec<usize>,
}

#[pymethods]
impl Cells {
    #[new]
    fn new(cells: Vec<PyBackedStr>) -> Self {
        let (mut text, mut offsets) = (Vec::new(), vec![0]);
        for cell in cells {
            text.extend(cell.bytes().chain([b'\t']));
            offsets.push(text.len());
        }
        text.extend([0; PIECE]);
        Self { text, offsets }
    }
}

impl Cells {
    #[inline]
    fn append(&self, number: u32, lines: &mut Vec<u8>) -> Option<()> {
        let &[start, end] = self.offsets.get(number as usize..)?.first_chunk()?;
        let length = lines.len() + end - start;
        let mut pieces = self.text[start..].as_chunks::<PIECE>().0.iter();
        while lines.len() < length {
            lines.extend_from_slice(pieces.next()?);
        }
        lines.truncate(length);
        Some(())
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
        let rows = columns.first()?.1.len();
        let mut lines = Vec::with_capacity(rows * columns.len() * PIECE);
        for row in 0..rows {
            for (cells, codes) in &columns {
                cells.append(*codes.get(row)?, &mut lines)?;
            }
            *lines.last_mut()? = b'\n';
        }
        Some(lines)
    });
    Ok(PyBytes::new(py, &lines.ok_or_else(|| PyIndexError::new_err("a cell is missing"))?))
}
