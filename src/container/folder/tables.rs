//! Frames that are each a small table of text.

use std::fmt::Write;

use encoding_rs::UTF_8;
use rayon::prelude::*;

use super::{Sequence, read_bytes};
use crate::container::guard::Budget;
use crate::container::table::{Cell, Dialect, Row, Separator, dialect};
use crate::container::{Content, Input};
use crate::error::Result;

/// A row for each of 140 joints, or a row for each of a few people.
const MAX_TABLE_BYTES: usize = 64 << 10;

impl Sequence {
    /// The rows of one file that have numbers. Any other cell is NaN.
    pub fn peek_rows(&self, index: usize) -> Result<Vec<Vec<f64>>> {
        let text = self.text(index)?;
        let dialect = dialect::detect(&rows(&text), None, None)?;
        let mut splitter = dialect.splitter();
        let numbers = |row| Vec::from_iter(splitter.columns(row).iter().map(|cell| cell.value));
        Ok(rows(&text).into_iter().map(numbers).filter(|row| row.iter().any(|number| number.is_finite())).collect())
    }

    /// One table of all the files, with each file's number as a first column.
    pub(super) fn read_tables(&self) -> Result<Content> {
        let budget = Budget::default();
        let read = |index: usize| {
            let text = self.text(index).map_err(|error| error.in_file(self.path(index).display()))?;
            budget.spend(2 * text.len()).map(|()| text)
        };
        let texts: Vec<String> = (0..self.files.len()).into_par_iter().map(read).collect::<Result<_>>()?;
        let longest = texts.iter().max_by_key(|text| text.len()).map_or("", String::as_str);
        let dialect = dialect::detect(&rows(longest), None, None)?;
        let mut table = String::new();
        for ((number, _), text) in self.files.iter().zip(&texts) {
            append(&mut table, *number, text, &dialect);
        }
        Ok(Content::Text(Input::memory(table.into())))
    }

    fn text(&self, index: usize) -> Result<String> {
        Ok(UTF_8.decode(&read_bytes(&self.path(index), MAX_TABLE_BYTES)?).0.into_owned())
    }
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let rows = text.lines().zip(1..).map(|(line, number)| Row::line(number, line));
    rows.filter(|row| !row.is_blank_or_comment()).collect()
}

fn append(table: &mut String, frame: u64, text: &str, dialect: &Dialect) {
    let separator = if let Separator::Byte(byte) = dialect.separator { char::from(byte) } else { ' ' };
    let mut splitter = dialect.splitter();
    for (index, row) in rows(text).into_iter().enumerate() {
        let is_header = index == 0 && splitter.columns(row).iter().skip(1).all(Cell::is_text);
        let first_cell = if is_header { "frame".into() } else { frame.to_string() };
        _ = writeln!(table, "{first_cell}{separator}{}", row.text());
    }
}
