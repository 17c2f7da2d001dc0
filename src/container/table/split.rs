//! Splits a line into cells. One line is one row, so an unclosed quote cannot swallow the file.

use std::fmt;
use std::io::{Cursor, SeekFrom};
use std::str::FromStr;

use super::cell::{Cell, Decimal, Kind};
use super::digits::decimal_cell;
use super::{Row, RowSource};
use crate::limits::MAX_COLUMNS;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Separator {
    /// An ASCII character.
    Byte(u8),
    /// Runs of spaces and tabs.
    Spaces,
}

/// How a table's cells are written.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialect {
    pub separator: Separator,
    pub decimal: Decimal,
    /// For each cell of a row, how many columns it stands for. Empty where every cell is one.
    pub spans: Vec<usize>,
}

pub struct Splitter<'d> {
    dialect: &'d Dialect,
    /// Building a reader costs more than a line does, so there is one, for the lines that have quotes.
    quoted: Option<csv::Reader<Cursor<Vec<u8>>>>,
    record: csv::StringRecord,
    numbers: Vec<f64>,
}

impl Dialect {
    pub const COMMAS: Self = Self { separator: Separator::Byte(b','), decimal: Decimal::Point, spans: Vec::new() };

    pub fn splitter(&self) -> Splitter<'_> {
        Splitter { dialect: self, quoted: None, record: csv::StringRecord::new(), numbers: Vec::new() }
    }

    fn decimal_mark(&self) -> u8 {
        if self.decimal == Decimal::Comma && self.separator != Separator::Byte(b',') { b',' } else { b'.' }
    }
}

impl Splitter<'_> {
    /// The cells of a data row, with a column for each number of a tuple.
    pub fn columns<'a>(&'a mut self, row: Row<'a>) -> Vec<Cell<'a>> {
        let Dialect { decimal, spans, .. } = self.dialect;
        let cells = self.cells(row);
        if spans.is_empty() {
            return cells;
        }
        let mut columns = Vec::new();
        for (cell, span) in cells.into_iter().zip(spans.iter().copied().chain(std::iter::repeat(1))) {
            match cell.tuple(*decimal).filter(|tuple| span > 1 && tuple.len() == span) {
                Some(tuple) => columns.extend(tuple),
                None if span > 1 && cell.value.is_finite() && cell.value != 0.0 => {
                    columns.extend(std::iter::repeat_n(Cell { value: f64::NAN, kind: Kind::Text, ..cell }, span));
                }
                None => columns.extend(std::iter::repeat_n(cell, span)),
            }
        }
        columns
    }

    /// The values of a row that holds only numbers and empty cells, which are NaN. Most of a long take's time is spent
    /// here, so it makes no cells.
    pub fn numbers(&mut self, row: Row) -> Option<&[f64]> {
        self.numbers.clear();
        match (row.source, self.dialect.separator) {
            (RowSource::Stored(row), _) => {
                for number in row.numbers() {
                    self.numbers.push(number?);
                }
            }
            (RowSource::Line(line), Separator::Byte(separator)) => {
                let (mut rest, mark) = (line.as_bytes(), self.dialect.decimal_mark());
                loop {
                    let (value, length) =
                        decimal_cell(rest, mark, separator).or_else(|| unusual_number(rest, separator))?;
                    self.numbers.push(value);
                    let Some(later) = rest.get(length + 1..) else { break };
                    rest = later;
                }
            }
            (RowSource::Line(_), Separator::Spaces) => return None,
        }
        Some(&self.numbers)
    }

    /// The cells as they stand, up to one past the limit.
    pub fn cells<'a>(&'a mut self, row: Row<'a>) -> Vec<Cell<'a>> {
        let decimal = self.dialect.decimal;
        let parse = |text| Cell::parse(text, decimal);
        let stored = |(number, text): (Option<f64>, &'a str)| number.map_or_else(|| parse(text), Cell::number);
        let line = match row.source {
            RowSource::Line(line) => line,
            RowSource::Stored(row) => {
                return row.numbers().zip(row.texts()).take(MAX_COLUMNS + 1).map(stored).collect();
            }
        };
        match (self.dialect.separator, memchr::memchr(b'"', line.as_bytes())) {
            (Separator::Byte(separator), None) => split_plain(line, separator, self.dialect),
            (Separator::Spaces, None) => line.split_ascii_whitespace().take(MAX_COLUMNS + 1).map(parse).collect(),
            (Separator::Byte(separator), _) => self.unquote(line, separator).map(parse).collect(),
            (Separator::Spaces, _) => self.unquote(line, b' ').filter(|text| !text.is_empty()).map(parse).collect(),
        }
    }

    fn unquote(&mut self, line: &str, separator: u8) -> impl Iterator<Item = &str> {
        // With a quote that never closes, the separators are more likely right than the quotes.
        let line = if line.matches('"').count().is_multiple_of(2) { line.to_owned() } else { line.replace('"', "") };
        let reader = self.quoted.get_or_insert_with(|| {
            csv::ReaderBuilder::new()
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .from_reader(Cursor::default())
        });
        *reader.get_mut() = Cursor::new(line.into_bytes());
        let read = reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut self.record));
        self.record.iter().take(if matches!(read, Ok(true)) { MAX_COLUMNS + 1 } else { 0 })
    }
}

/// The value and the length of a first cell that is empty, NaN, very long or has an exponent.
#[inline(never)]
fn unusual_number(bytes: &[u8], separator: u8) -> Option<(f64, usize)> {
    match &bytes[..memchr::memchr(separator, bytes).unwrap_or(bytes.len())] {
        [] => Some((f64::NAN, 0)),
        cell => Some((fast_float2::parse(cell.trim_ascii()).ok()?, cell.len())),
    }
}

/// A plain number finds its own end, which saves a pass over the bytes.
fn split_plain<'a>(line: &'a str, separator: u8, dialect: &Dialect) -> Vec<Cell<'a>> {
    let bytes = line.as_bytes();
    let mut cells = Vec::with_capacity((bytes.len() / 6).min(MAX_COLUMNS));
    let (decimal, mark) = (dialect.decimal, dialect.decimal_mark());
    let mut start = 0;
    while start <= bytes.len() && cells.len() <= MAX_COLUMNS {
        let rest = &bytes[start..];
        let (cell, length) = match decimal_cell(rest, mark, separator) {
            Some((value, length)) => (Cell { text: &line[start..start + length], value, kind: Kind::Number }, length),
            _ if rest.first() == Some(&separator) => (Cell::EMPTY, 0),
            _ => {
                let length = memchr::memchr(separator, rest).unwrap_or(rest.len());
                (Cell::parse(&line[start..start + length], decimal), length)
            }
        };
        cells.push(cell);
        start += length + 1;
    }
    cells
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_bytes() {
            b"tab" | br"\t" | b"\t" => Ok(Self::Byte(b'\t')),
            b"space" | b"spaces" | b" " => Ok(Self::Spaces),
            b"comma" => Ok(Self::Byte(b',')),
            b"semicolon" => Ok(Self::Byte(b';')),
            [byte] if byte.is_ascii_punctuation() && !br#".-+""#.contains(byte) => Ok(Self::Byte(*byte)),
            _ => Err("use tab, space, or one mark that is no part of a number, such as , ; |"),
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byte(b'\t') => f.write_str("tab"),
            Self::Byte(byte) => char::from(*byte).fmt(f),
            Self::Spaces => f.write_str("space"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(splitter: &mut Splitter, line: &str) -> Vec<String> {
        splitter.columns(Row::line(1, line)).iter().map(|cell| cell.text.to_owned()).collect()
    }

    #[test]
    fn an_unclosed_quote_costs_nothing() {
        let dialect = Dialect::COMMAS;
        let mut splitter = dialect.splitter();
        assert_eq!(texts(&mut splitter, "1,\"2,3"), ["1", "2", "3"]);
        assert_eq!(texts(&mut splitter, "\"a,b\",4"), ["a,b", "4"]);
    }

    #[test]
    fn an_empty_tuple_keeps_its_columns() {
        let dialect = Dialect { spans: vec![1, 2, 2], ..Dialect::COMMAS };
        assert_eq!(texts(&mut dialect.splitter(), "9,,3 4"), ["9", "", "", "3", "4"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn the_quick_split_agrees_with_the_csv_crate(line in "[-0-9.,eEnaif é]{1,30}") {
            let dialect = Dialect::COMMAS;
            let mut splitter = dialect.splitter();
            let slow: Vec<String> = splitter.unquote(&line, b',').map(|text| text.trim().to_owned()).collect();
            prop_assert_eq!(texts(&mut splitter, &line), slow);
        }

        #[test]
        fn a_row_of_numbers_has_the_values_of_its_cells(line in r"((-?[0-9]{1,9}(\.[0-9]{0,12})?(e-?[0-9])?| 1|NaN)?,){1,6}1?") {
            let (dialect, row) = (Dialect::COMMAS, Row::line(1, &line));
            let mut splitter = dialect.splitter();
            let values: Vec<f64> = splitter.cells(row).iter().map(|cell| cell.value).collect();
            prop_assert_eq!(format!("{:?}", splitter.numbers(row)), format!("{:?}", Some(values)));
        }
    }
}
