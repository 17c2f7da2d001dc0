//! The rows of a table whose cells are stored apart, row by row or column by column.

use std::sync::Arc;

use crate::error::Result;

pub type StoredRows = Box<dyn Iterator<Item = Result<StoredRow>> + Send>;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    /// Read as a cell of a CSV is, so it may be a date, or an id too long for `f64`.
    Text(Box<str>),
}

#[derive(Debug)]
pub enum Column {
    Numbers(Vec<f64>),
    Values(Vec<Value>),
}

#[derive(Debug)]
pub enum StoredRow {
    Values(Vec<Value>),
    /// A place in each of these columns. The rows share them, so no cell is copied.
    InColumns(Arc<[Column]>, usize),
}

impl Value {
    pub fn empty() -> Self {
        Self::Text(Box::default())
    }

    /// A 64-bit id would lose digits as a float, so it is kept as text.
    pub fn integer(integer: i128) -> Self {
        match integer.unsigned_abs() >> f64::MANTISSA_DIGITS {
            0 => Self::Number(integer as i64 as f64),
            _ => Self::Text(integer.to_string().into()),
        }
    }

    fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

impl Column {
    pub fn row_count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Values(values) => values.len(),
        }
    }

    pub fn get(&self, row: usize) -> Value {
        self.number(row).map_or_else(|| Value::Text(self.text(row).into()), Value::Number)
    }

    #[inline]
    pub fn number(&self, row: usize) -> Option<f64> {
        match self {
            Self::Numbers(numbers) => numbers.get(row).copied(),
            Self::Values(values) => values.get(row)?.number(),
        }
    }

    pub fn text(&self, row: usize) -> &str {
        match self {
            Self::Numbers(_) => "",
            Self::Values(values) => values.get(row).map_or("", Value::text),
        }
    }
}

/// Plain numbers, unless some value is a text.
impl From<Vec<Value>> for Column {
    fn from(values: Vec<Value>) -> Self {
        values.iter().map(Value::number).collect::<Option<_>>().map_or(Self::Values(values), Self::Numbers)
    }
}

impl StoredRow {
    /// A row for each level of the labels, as pandas writes a CSV. A label with fewer levels stands in the last rows.
    pub fn header(labels: &[Vec<String>]) -> Vec<Self> {
        let levels = labels.iter().map(Vec::len).max().unwrap_or(0);
        let cell =
            |label: &[String], above: usize| Value::Text(label.iter().nth_back(above).map_or("", |own| own).into());
        (0..levels).rev().map(|above| labels.iter().map(|label| cell(label, above)).collect()).collect()
    }

    /// Every row of the columns. A column that ends early has empty cells.
    pub fn all_in(columns: Vec<Column>) -> impl Iterator<Item = Self> + use<> {
        let count = columns.iter().map(Column::row_count).max().unwrap_or(0);
        let columns: Arc<[Column]> = columns.into();
        (0..count).map(move |row| Self::InColumns(columns.clone(), row))
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::InColumns(columns, _) => columns.len(),
        }
    }

    /// One for each cell, with `None` where it holds text or nothing.
    pub fn numbers(&self) -> impl Iterator<Item = Option<f64>> {
        (0..self.width()).map(move |column| match self {
            Self::Values(values) => values[column].number(),
            Self::InColumns(columns, row) => columns[column].number(*row),
        })
    }

    /// One for each cell, and empty where it holds a number.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(move |column| match self {
            Self::Values(values) => values[column].text(),
            Self::InColumns(columns, row) => columns[column].text(*row),
        })
    }
}

impl FromIterator<Value> for StoredRow {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self::Values(values.into_iter().collect())
    }
}

/// The label of one of the `width` columns that a field fills.
pub fn column_label(field: &str, index: usize, width: usize) -> String {
    match width {
        1 => field.to_owned(),
        2 | 3 => format!("{field}_{}", ["x", "y", "z"][index]),
        _ => format!("{field}_{index}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_any_kind_and_length_give_whole_rows() {
        let ids = Column::Values(vec![Value::integer(7), Value::integer(i64::MAX.into())]);
        let rows: Vec<StoredRow> = StoredRow::all_in(vec![Column::Numbers(vec![0.5]), ids]).collect();
        let cells = |row: usize| rows[row].numbers().zip(rows[row].texts()).collect::<Vec<_>>();
        assert_eq!(cells(0), [(Some(0.5), ""), (Some(7.0), "")]);
        assert_eq!(cells(1), [(None, ""), (None, "9223372036854775807")]);
    }
}
