//! Finds where a table's rows of numbers start, and what stands above them.

use std::collections::HashSet;

use super::cell::{Cell, Decimal};
use super::split::{Dialect, Separator};
use super::{stack, time};
use crate::detect::{self, Label};
use crate::error::{Error, Kind, Result};
use crate::io::text::{Line, pick};
use crate::limits::MAX_COLUMNS;
use crate::model::stats::median;

/// The lines above a header that are searched for facts and names.
const MAX_PREAMBLE_ROWS: usize = 64;
/// How many lines with text are tried as a header, and how much text.
const MAX_CANDIDATES: usize = 200;
const MAX_CANDIDATE_BYTES: usize = 2 << 20;
/// Motive's header has seven.
const MAX_STACKED_ROWS: usize = 8;
const LINES_JUDGED: usize = 40;

/// A line above the numbers. It has at least one cell that is not empty.
#[derive(Debug, Clone)]
pub struct TextRow {
    pub cells: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Header {
    /// One for each of the header's cells. Empty where there is no header.
    pub labels: Vec<Label>,
    /// For each column, the name of its joint's parent, where a row gives it.
    pub parents: Vec<String>,
    pub is_stacked: bool,
    pub preamble: Vec<TextRow>,
    /// Every line above the numbers, by which a repeated header is known.
    pub lines: HashSet<String>,
    /// Where the numbers start, among the lines.
    pub end: usize,
}

impl TextRow {
    fn new(cells: &[Cell], separator: Separator) -> Self {
        let mut cells: Vec<String> = cells.iter().map(|cell| cell.text.to_owned()).collect();
        // NumPy and MATLAB write a header as a comment.
        if let Some(first) = cells.first_mut().filter(|first| first.starts_with(['#', '%'])) {
            *first = first.trim_start_matches(['#', '%', ' ']).to_owned();
            if first.is_empty() && separator == Separator::Spaces && cells.len() > 1 {
                cells.remove(0);
            }
        }
        Self { cells }
    }

    pub fn is_all_text(&self) -> bool {
        !self.cells.iter().any(|cell| Cell::parse(cell, Decimal::Point).is_number())
    }

    pub fn labels(&self) -> Vec<Label> {
        self.cells.iter().map(|text| Label { text: text.clone(), ..Label::default() }).collect()
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Whether the cells label coordinates, as `X,Y,Z` and `Head_x,Head_y` do.
pub fn names_axes(cells: &[Cell]) -> bool {
    let texts = cells.iter().filter(|cell| cell.is_text()).count();
    let is_text = texts > 1 && 2 * texts > cells.iter().filter(|cell| !cell.is_empty()).count();
    is_text && !detect::all_points(&TextRow::new(cells, Separator::Byte(b',')).labels()).is_empty()
}

/// The headers that name axes, in the order of the file's sections.
pub fn with_axes<'a>(lines: &'a [Line], dialect: &'a Dialect) -> impl Iterator<Item = Header> + 'a {
    let mut splitter = dialect.splitter();
    let worded = (0..lines.len()).filter(|&index| has_words(lines[index].text)).take(MAX_CANDIDATES);
    let worded = within(MAX_CANDIDATE_BYTES, worded, |&index| lines[index].text.len());
    let mut rows: Vec<usize> = worded.filter(|&index| names_axes(&splitter.cells(lines[index].text))).collect();
    // Names such as `Thumb1, Thumb2, Thumb3` pass for axes too, so of two rows with no numbers between, the lower wins.
    let mut is_numbers = |line: &Line| {
        let cells = splitter.columns(line.text);
        cells.iter().filter(|cell| cell.is_number()).count() > cells.iter().filter(|cell| cell.is_text()).count()
    };
    rows.reverse();
    rows.dedup_by(|upper, lower| {
        *lower - *upper < MAX_STACKED_ROWS && !lines[*upper..*lower].iter().any(&mut is_numbers)
    });
    rows.into_iter().rev().map(|row| around(row, lines, dialect))
}

/// A quick test that spares splitting every row of numbers: a header has a `y`, or many letters.
fn has_words(line: &str) -> bool {
    memchr::memchr2(b'y', b'Y', line.as_bytes()).is_some()
        || 3 * line.bytes().filter(u8::is_ascii_alphabetic).count() > line.len()
}

fn around(axis_row: usize, lines: &[Line], dialect: &Dialect) -> Header {
    let mut splitter = dialect.splitter();
    let mut is_caption = |line: &&Line| {
        let cells = splitter.columns(line.text);
        let is_a_value = |cell: &Cell| cell.is_number() || time::spelled(cell.text).is_some();
        cells.iter().any(Cell::is_text) && !cells.iter().any(is_a_value)
    };
    let end = axis_row + 1 + lines[axis_row + 1..].iter().take(MAX_PREAMBLE_ROWS).take_while(&mut is_caption).count();
    let mut above = rows(&lines[..=axis_row], dialect);
    let axes = above.pop().unwrap_or(TextRow { cells: Vec::new() });
    let header = stack::collapse(above, axes, &rows(&lines[axis_row + 1..end], dialect));
    Header { lines: texts(&lines[..end]), end, ..header }
}

/// For a table with no axes in its header: the numbers start with the first line that is like the rest.
pub fn before_numbers(lines: &[Line], dialect: &Dialect) -> Result<Header> {
    let mut splitter = dialect.splitter();
    let mut count = |line: &Line| {
        let cells = splitter.columns(line.text);
        let numbers = if is_numbering(&cells) { 0 } else { cells.iter().filter(|cell| cell.is_number()).count() };
        (numbers, cells.iter().filter(|cell| cell.is_text()).count())
    };
    let counts = pick(lines, LINES_JUDGED).into_iter().map(|line| count(&line).0 as u32);
    let usual = median(counts.filter(|numbers| *numbers > 1)).unwrap_or(0) as usize;
    let is_data = |line: &Line| {
        let (numbers, texts) = count(line);
        numbers > 1 && (2 * numbers > usual && 2 * numbers >= texts || numbers > 3 && texts == 0)
    };
    let Some(end) = lines.iter().position(is_data) else { return Err(no_rows()) };
    let mut preamble = rows(&lines[..end], dialect);
    let header = preamble.pop_if(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 2);
    let labels = header.as_ref().map(TextRow::labels).unwrap_or_default();
    // A last line of keys and values is no header, but still tells its facts.
    preamble.extend(header);
    Ok(Header { labels, preamble, lines: texts(&lines[..end]), end, ..Header::default() })
}

pub fn no_rows() -> Error {
    Error::of_kind(Kind::NoData, "no frames: no rows of joint coordinates were found")
}

/// Whether this is the header `0,1,2,...` that pandas writes.
fn is_numbering(cells: &[Cell]) -> bool {
    let numbers: Vec<f32> = cells.iter().filter(|cell| cell.is_number()).map(|cell| cell.value).collect();
    numbers.len() > 5 && numbers[0] <= 1.0 && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
}

fn rows(lines: &[Line], dialect: &Dialect) -> Vec<TextRow> {
    let mut splitter = dialect.splitter();
    let filled = lines.iter().rev().filter_map(|line| {
        let cells = splitter.cells(line.text);
        cells.iter().any(|cell| !cell.is_empty()).then(|| TextRow::new(&cells, dialect.separator))
    });
    let filled = within(MAX_STACKED_ROWS * MAX_COLUMNS, filled, |row| row.cells.len());
    let mut rows: Vec<TextRow> = filled.take(MAX_PREAMBLE_ROWS).collect();
    rows.reverse();
    rows
}

/// The first items, until their sizes have used up a budget.
fn within<T>(budget: usize, items: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> impl Iterator<Item = T> {
    items.scan(0, move |spent, item| {
        let has_room = *spent < budget;
        *spent += size(&item);
        has_room.then_some(item)
    })
}

fn texts(lines: &[Line]) -> HashSet<String> {
    lines.iter().rev().take(MAX_PREAMBLE_ROWS).map(|line| line.text.trim().to_owned()).collect()
}
