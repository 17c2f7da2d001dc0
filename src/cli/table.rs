//! Text in columns, for a terminal.

use std::fmt;

use anstyle::Style;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::print::{DIM, plain};

/// Cells wider than this stick out, so that one long name does not push every row off the screen.
const WIDEST_COLUMN: usize = 60;

/// Cells are made harmless as they are added.
pub struct Table<const COLUMNS: usize> {
    indent: &'static str,
    /// The columns that are aligned to the right.
    numbers: &'static [usize],
    rows: Vec<[(Style, String); COLUMNS]>,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    /// A table under a line that says what it is.
    pub fn indented() -> Self {
        Self { indent: "  ", numbers: &[], rows: Vec::new() }
    }

    pub fn headed(headings: [&str; COLUMNS]) -> Self {
        Self { indent: "", numbers: &[], rows: vec![headings.map(|heading| (DIM, heading.into()))] }
    }

    pub fn with_numbers_in(self, columns: &'static [usize]) -> Self {
        Self { numbers: columns, ..self }
    }

    pub fn push(&mut self, cells: [&str; COLUMNS]) {
        self.push_styled(Style::new(), cells);
    }

    /// Adds a row whose first cell has a style.
    pub fn push_styled(&mut self, style: Style, cells: [&str; COLUMNS]) {
        let mut row = cells.map(|cell| (Style::new(), plain(cell)));
        row[0].0 = style;
        self.rows.push(row);
    }
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width_of = |column: usize| self.rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0);
        let widths: [usize; COLUMNS] = std::array::from_fn(|column| width_of(column).min(WIDEST_COLUMN));
        let line = |row: &[(Style, String); COLUMNS]| {
            let mut cells = row.iter().zip(widths).enumerate().map(|(column, ((style, text), width))| {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                let (before, after) = if self.numbers.contains(&column) { (&*padding, "") } else { ("", &*padding) };
                format!("{before}{style}{text}{style:#}{after}")
            });
            format!("{}{}", self.indent, cells.join("  ").trim_end())
        };
        f.write_str(&self.rows.iter().map(line).join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_script() {
        let mut table = Table::indented().with_numbers_in(&[1]);
        table.push(["左膝", "7", ""]);
        table.push(["a\tb", "120", "far"]);
        assert_eq!(table.to_string(), "  左膝    7\n  a\\tb  120  far");
    }
}
