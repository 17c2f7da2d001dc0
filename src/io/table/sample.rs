//! The first rows of numbers, and what they tell about single columns.

use std::collections::{HashMap, HashSet};

use super::cell::{self, Decimal};
use super::header::Header;
use super::split::Dialect;
use super::time;
use crate::detect::Numbers;
use crate::io::text::Line;
use crate::model::stats::median;

/// Enough for a steady rate and for several frames of one joint in a row.
const MAX_ROWS: usize = 3_000;
const MAX_CELLS: usize = 40_000;
/// The share of steps in which a clock may go back or stand still for other reasons.
const MAX_DISORDER: f64 = 0.1;

pub struct Sample {
    /// Each as long as it is in the file.
    rows: Vec<Vec<Entry>>,
    /// The columns up to the last that is ever filled, in rows of the usual length.
    pub width: usize,
    /// The cells of a usual row, empty ones too.
    pub cells: usize,
    decimal: Decimal,
}

struct Entry {
    text: Box<str>,
    value: f32,
    is_text: bool,
}

impl Sample {
    /// Starts at the first row with more in it than a clock and an id, where there is one.
    pub fn new(lines: &[Line], dialect: &Dialect, header: &Header) -> Self {
        let mut splitter = dialect.splitter();
        let lines = &lines[header.end..];
        let start = lines.iter().position(|line| {
            let cells = splitter.columns(line.text);
            let filled = cells.iter().filter(|cell| cell.value.is_finite() && cell.value != 0.0).count();
            filled > 1 && 10 * filled > cells.len()
        });
        let (mut rows, mut cells) = (Vec::<Vec<Entry>>::new(), 0);
        for line in lines[start.unwrap_or(0)..].iter().filter(|line| !header.lines.contains(line.text.trim())) {
            let row = splitter.columns(line.text);
            if row.iter().any(|cell| cell.is_number()) && !cell::is_comment(line.text) {
                cells += row.len();
                rows.push(
                    row.iter()
                        .map(|cell| Entry { text: cell.text.into(), value: cell.value, is_text: cell.is_text() })
                        .collect(),
                );
            }
            if rows.len() == MAX_ROWS || cells > MAX_CELLS && rows.len() > 2 {
                break;
            }
        }
        let cells = median(rows.iter().map(|row| row.len() as u32)).unwrap_or(0) as usize;
        let filled = |row: &Vec<Entry>| row.iter().rposition(|entry| !entry.text.is_empty());
        let width = rows.iter().filter(|row| row.len() <= cells).filter_map(filled).max().map_or(0, |last| last + 1);
        Self { rows, width, cells, decimal: dialect.decimal }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn numbers(&self, width: usize) -> Numbers {
        let row =
            |row: &Vec<Entry>| (0..width).map(|column| row.get(column).map_or(f32::NAN, |entry| entry.value)).collect();
        let is_text: Vec<bool> = (0..width).map(|column| self.is_text(column)).collect();
        Numbers::new(self.rows.iter().map(row).collect(), &is_text)
    }

    /// One for each row; empty where the row is short.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| text_at(row, column))
    }

    /// One for each row; NaN where there is no number.
    pub fn values(&self, column: usize) -> impl Iterator<Item = f32> + Clone {
        self.rows.iter().map(move |row| row.get(column).map_or(f32::NAN, |entry| entry.value))
    }

    pub fn is_text(&self, column: usize) -> bool {
        2 * self.rows.iter().filter(|row| row.get(column).is_some_and(|entry| entry.is_text)).count() > self.rows.len()
    }

    /// One for each row; NaN where there is no time.
    pub fn times(&self, column: usize) -> Vec<f64> {
        self.texts(column).map(|text| time::parse(text, self.decimal).unwrap_or(f64::NAN)).collect()
    }

    /// The steps by which a column rises, if it does as a clock does.
    pub fn rises(&self, column: usize) -> Option<Vec<f64>> {
        let times: Vec<f64> = self.times(column).into_iter().filter(|time| time.is_finite()).collect();
        let steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| *step != 0.0).collect();
        let falls = steps.iter().filter(|step| **step < 0.0).count();
        (2 * times.len() > self.rows.len() && falls as f64 <= MAX_DISORDER * steps.len() as f64).then_some(steps)
    }

    /// Whether a column holds names or whole numbers that come round again, as those of joints and bodies do.
    pub fn cycles(&self, column: usize) -> bool {
        let is_key = |text: &str| cell::number(text, self.decimal).is_none_or(|number| number.fract() == 0.0);
        let distinct = self.texts(column).collect::<HashSet<_>>().len();
        let changes = self.texts(column).zip(self.texts(column).skip(1)).filter(|(a, b)| a != b).count();
        self.texts(column).all(is_key) && distinct > 1 && 2 * distinct <= self.rows.len() && changes > 2 * distinct - 2
    }

    /// Whether a column's value changes from nearly every row to the next.
    pub fn alternates(&self, column: usize) -> bool {
        5 * self.texts(column).zip(self.texts(column).skip(1)).filter(|(a, b)| a == b).count() < self.rows.len()
    }

    /// How many rows have the same cells in these columns as an earlier row.
    pub fn repeats_in(&self, columns: &[usize]) -> usize {
        self.rows.len() - self.keys(columns).collect::<HashSet<_>>().len()
    }

    /// The usual time from a row to the next that has the same cells in the columns of `keys`.
    pub fn period(&self, time: usize, keys: &[usize]) -> Option<f64> {
        let mut last = HashMap::new();
        let steps =
            self.keys(keys).zip(self.times(time)).filter_map(|(key, time)| Some(time - last.insert(key, time)?));
        median(steps.filter(|step| *step > 0.0))
    }

    fn keys(&self, columns: &[usize]) -> impl Iterator<Item = Vec<&str>> {
        self.rows.iter().map(move |row| columns.iter().map(|&column| text_at(row, column)).collect())
    }
}

fn text_at(row: &[Entry], column: usize) -> &str {
    row.get(column).map_or("", |entry| &entry.text)
}
