//! The cells and lines of a long table.

use std::borrow::Cow;
use std::io::Write;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyString};

use crate::convert::to_vec;

/// Cells are copied in pieces of this length, which takes no call. Most have only one.
const PIECE: usize = 32;
/// The significant digits that a table keeps.
const DIGITS: usize = 7;

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Cells {
    /// Each with a tab after it, and at the end room for a last piece.
    text: Vec<u8>,
    offsets: Vec<usize>,
}

#[pymethods]
impl Cells {
    /// `as_cell` gives the text of any value that is not plain.
    #[new]
    fn new(values: &Bound<PyAny>, as_cell: &Bound<PyAny>) -> PyResult<Self> {
        let (mut text, mut offsets) = (Vec::new(), vec![0]);
        for value in values.try_iter()? {
            let (value, start) = (value?, text.len());
            if !write_plain(&value, &mut text)? {
                text.truncate(start);
                text.extend(as_cell.call1((value,))?.cast::<PyString>()?.to_str()?.bytes());
            }
            text.push(b'\t');
            offsets.push(text.len());
        }
        text.extend([0; PIECE]);
        Ok(Self { text, offsets })
    }

    fn texts(&self) -> Vec<Cow<'_, str>> {
        let cell = |span: &[usize]| String::from_utf8_lossy(&self.text[span[0]..span[1] - 1]);
        self.offsets.windows(2).map(cell).collect()
    }
}

/// Writes a value as it is, and tells whether any table would have it so. Nearly all are plain.
fn write_plain(value: &Bound<PyAny>, text: &mut Vec<u8>) -> PyResult<bool> {
    let start = text.len();
    if let Ok(string) = value.cast::<PyString>() {
        // Unlike `to_str`, this leaves no copy with the string.
        text.extend(string.encode_utf8()?.as_bytes());
        Ok(str::from_utf8(&text[start..]).is_ok_and(is_plain_text))
    } else if let Ok(number) = value.cast::<PyFloat>() {
        write!(text, "{}", number.value())?;
        Ok(is_plain_number(number.value().abs(), &text[start..]))
    } else if value.is_exact_instance_of::<PyInt>() {
        Ok(value.extract::<i64>().is_ok_and(|number| write!(text, "{number}").is_ok()))
    } else {
        Ok(value.is_none())
    }
}

/// It cannot pass for a formula or a quotation, and breaks no line.
fn is_plain_text(text: &str) -> bool {
    let is_break = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    text.starts_with(char::is_alphanumeric) && !text.contains(is_break)
}

/// It cannot pass for thousands, needs no exponent, and has too few digits to be rounded.
fn is_plain_number(size: f64, text: &[u8]) -> bool {
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    if size < 1.0 {
        (size == 0.0 || size >= 1e-4) && digits <= 1 + DIGITS
    } else {
        size < 1e6 && digits <= DIGITS && !matches!(text, [.., b'.', _, _, _])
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

/// Each column has its cells, and for each row the number of one, unless each row has its own.
#[pyfunction]
pub fn tabbed_lines<'py>(
    py: Python<'py>,
    columns: Vec<(Bound<'py, Cells>, Option<PyReadonlyArray1<'py, u32>>)>,
) -> PyResult<Bound<'py, PyBytes>> {
    let columns = Vec::from_iter(columns.iter().map(|(cells, codes)| {
        let in_order = || (0..cells.get().offsets.len() as u32 - 1).collect();
        (cells.get(), codes.as_ref().map_or_else(in_order, to_vec))
    }));
    let lines = py.detach(|| {
        let rows = columns.iter().map(|(_, codes)| codes.len()).max()?;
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
