//! CSV and TSV with a header: each row is a document, and its other cells are the fields.

use std::io;

use serde_json::Value;

use super::{Converter, Input, malformed};
use crate::read::documents::{write_bad_line, write_document};
use crate::read::table::{UNCLOSED, ends_in_quotes, split_line};

pub(super) struct Delimited {
    text: String,
    delimiter: char,
    /// The columns' names, and the place of the text among them.
    header: Option<(Vec<String>, usize)>,
}

impl Delimited {
    pub fn new(text: &str, delimiter: char) -> Self {
        Self { text: text.into(), delimiter, header: None }
    }

    /// The next row and its first line. A quoted cell may run over many.
    fn row(&self, input: &mut Input) -> io::Result<Option<(String, u64)>> {
        let Some((mut row, first)) = input.next_line()? else { return Ok(None) };
        let mut is_open = ends_in_quotes(&row, self.delimiter);
        while is_open {
            let (line, _) = input.next_line()?.ok_or_else(|| malformed(first, UNCLOSED))?;
            // The line goes on an open cell. The x keeps a quote at its start from pairing with ours.
            is_open =
                !line.contains('"') || ends_in_quotes(&["\"x", &line].concat(), self.delimiter);
            row.push_str(&line);
        }
        Ok(Some((row, first)))
    }
}

impl Converter for Delimited {
    fn convert(&mut self, input: &mut Input, lines: &mut String) -> io::Result<bool> {
        let Some((row, number)) = self.row(input)? else { return Ok(false) };
        let cells: Vec<_> = split_line(&row, self.delimiter).map(String::from).collect();
        let filled = crate::read::table::n_filled(&cells);
        match &self.header {
            // What stands above the header is a title.
            None => {
                let text = cells.iter().position(|cell| *cell == self.text);
                self.header = text.map(|text| (cells, text));
            }
            Some((names, _)) if filled == 0 || cells == *names => {}
            Some((names, text)) if filled > names.len() || cells.len() <= *text => {
                let cause = format!(
                    "this row has {} cells, but the table has {}, so a text may lack its quotation marks",
                    cells.len(),
                    names.len()
                );
                write_bad_line(number, &cause, lines);
            }
            Some((names, text)) => {
                let named = names
                    .iter()
                    .zip(&cells)
                    .filter(|(name, _)| !name.is_empty() && **name != self.text);
                let fields = named.map(|(name, cell)| (name.clone(), value(cell))).collect();
                write_document(&fields, &cells[*text], lines);
            }
        }
        Ok(true)
    }
}

fn value(cell: &str) -> Value {
    if cell.is_empty() { Value::Null } else { crate::read::documents::typed(cell) }
}
