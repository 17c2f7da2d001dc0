//! Finds where a table's rows of numbers start, and what stands above them.

use std::collections::HashSet;

use itertools::Itertools;

use super::labels::{Label, all_points};
use super::stack;
use crate::container::table::{Cell, Decimal, Dialect, Row, Separator, pick};
use crate::detect::facts::{self, Facts};
use crate::detect::words;
use crate::error::{Error, Kind, Result};
use crate::limits::{MAX_COLUMNS, MAX_HEADER_BYTES};
use crate::model::stats::median;

/// The rows above a header that are searched for facts and names.
const MAX_PREAMBLE_ROWS: usize = 64;
/// How many rows with text are tried as a header, and how much text.
const MAX_CANDIDATES: usize = 200;
const MAX_CANDIDATE_BYTES: usize = 2 << 20;
/// The different headers that are tried. A Vicon export has up to four.
const MAX_SECTIONS: usize = 8;
/// Motive's header has seven.
const MAX_STACKED_ROWS: usize = 8;
const ROWS_JUDGED: usize = 40;
const NAME_KEYS: [&str; 4] = ["markernames", "jointnames", "markers", "joints"];

/// A row above the numbers. It has at least one cell that is not empty.
#[derive(Default)]
pub struct TextRow {
    pub cells: Vec<String>,
}

#[derive(Default)]
pub struct Header {
    /// One for each of the header's cells. Empty where there is no header.
    pub labels: Vec<Label>,
    /// For each column, the name of its joint's parent, where a row gives it.
    pub parents: Vec<String>,
    pub is_stacked: bool,
    pub preamble: Vec<TextRow>,
    /// Every row above the numbers, by which a repeated header is known.
    pub texts: HashSet<String>,
    /// Where the numbers start, among the rows.
    pub end: usize,
}

impl Header {
    /// A value stands after its key in one cell, in the next cell, or in the cell below.
    pub fn facts(&self) -> Facts<'_> {
        let mut pairs = Vec::new();
        for (index, row) in self.preamble.iter().enumerate() {
            let values_below = self.preamble.get(index + 1).filter(|_| row.is_all_text());
            for (column, cell) in row.cells.iter().enumerate().filter(|(_, cell)| cell.contains(char::is_alphabetic)) {
                let settings = cell.split_whitespace().filter_map(|word| word.split_once('='));
                let below = values_below.and_then(|below| below.cells.get(column));
                let beside = row.cells.get(column + 1).into_iter().chain(below).map(|value| (&**cell, &**value));
                let all = cell.split_once([':', '=']).into_iter().chain(settings).chain(beside);
                pairs.extend(all.map(|(key, value)| (key, value.trim().into())));
            }
        }
        Facts(pairs)
    }

    /// A rate on a line of its own, as Vicon puts it above its header.
    pub fn lone_rate(&self) -> Option<f64> {
        let last = self.preamble.last().filter(|_| self.is_stacked)?;
        facts::rate(&last.cells.concat())
            .filter(|_| last.cells.iter().skip(1).all(|cell| !cell.contains(char::is_numeric)))
    }

    /// The joints' names, where a line lists them after a key.
    pub fn listed_names(&self) -> Option<Vec<String>> {
        let is_list = |row: &&TextRow| row.is_all_text() && NAME_KEYS.contains(&words::compact(&row.cells[0]).as_str());
        Some(self.preamble.iter().find(is_list)?.cells[1..].iter().filter(|name| !name.is_empty()).cloned().collect())
    }

    pub fn is_trc(&self) -> bool {
        is_trc(&self.preamble)
    }
}

fn is_trc(rows: &[TextRow]) -> bool {
    rows.iter().any(|row| words::compact(row.cell(0)).starts_with("pathfiletype"))
}

impl TextRow {
    fn new(cells: &[Cell], separator: Separator) -> Self {
        let mut cells: Vec<String> = cells.iter().map(|cell| cell.spelling().into()).collect();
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
        self.cells.iter().map(|text| Label::plain(text)).collect()
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Whether the cells label coordinates, as `X,Y,Z` and `Head_x,Head_y` do.
pub fn names_axes(cells: &[Cell]) -> bool {
    let texts = cells.iter().filter(|cell| cell.is_text()).count();
    let is_text = texts > 1 && 2 * texts > cells.iter().filter(|cell| !cell.is_empty()).count();
    is_text && !all_points(&TextRow::new(cells, Separator::Byte(b',')).labels()).is_empty()
}

/// The headers that name axes, in the order of the file's sections.
pub fn with_axes<'a>(rows: &'a [Row], dialect: &'a Dialect) -> impl Iterator<Item = Header> + 'a {
    let mut splitter = dialect.splitter();
    let worded = (0..rows.len()).filter(|&index| has_words(&rows[index].text())).take(MAX_CANDIDATES);
    let worded = within(MAX_CANDIDATE_BYTES, worded, |&index| rows[index].size());
    let mut found: Vec<usize> = worded.filter(|&index| names_axes(&splitter.cells(rows[index]))).collect();
    // Names such as `Thumb1, Thumb2, Thumb3` pass for axes too, so of two rows with no numbers between, the lower wins.
    let mut is_numbers = |row: &Row| {
        let (numbers, texts) = counts(&splitter.columns(*row));
        numbers > texts
    };
    found.reverse();
    found.dedup_by(|upper, lower| {
        *lower - *upper < MAX_STACKED_ROWS && !rows[*upper..*lower].iter().any(&mut is_numbers)
    });
    let different = found.into_iter().rev().unique_by(|&row| [row.saturating_sub(1), row].map(|own| rows[own].text()));
    of_trc(rows, dialect).into_iter().chain(different.take(MAX_SECTIONS).map(|row| around(row, rows, dialect)))
}

/// In a TRC file every marker has three columns. Writers often misnumber or cut short the row of axes, so it is not
/// read.
fn of_trc(rows: &[Row], dialect: &Dialect) -> Option<Header> {
    let is_names = |row: &Row| row.text().to_lowercase().trim_start_matches('"').starts_with("frame#");
    let names_row = rows.iter().take(MAX_PREAMBLE_ROWS).position(is_names)?;
    let above = Some(text_rows(&rows[..=names_row], dialect)).filter(|above| is_trc(above))?;
    let names = above.last()?.cells.get(2..)?;
    let spanned = names.iter().rposition(|name| !name.is_empty())? / 3 + 1;
    let markers = spanned.max(names.iter().filter(|name| !name.is_empty()).count());
    let axes = ["", ""].into_iter().chain(["X", "Y", "Z"].repeat(markers)).map(String::from).collect();
    let is_numbered = rows.get(names_row + 1).is_some_and(|row| is_numbering(&dialect.splitter().cells(*row)));
    let end = end_of_captions(names_row + usize::from(is_numbered), rows, dialect);
    Some(Header { texts: texts(&rows[..end]), end, ..stack::collapse(above, TextRow { cells: axes }, &[]) })
}

/// Every later stage is slow on words, so a file that has little else is refused before them.
pub fn refuse_endless(rows: &[Row], dialect: &Dialect) -> Result<()> {
    let bytes: usize = rows.iter().map(Row::size).sum();
    if bytes <= MAX_HEADER_BYTES {
        return Ok(());
    }
    let mut splitter = dialect.splitter();
    // Words and numbers may take turns.
    let judged = [pick(rows, ROWS_JUDGED), pick(&rows[1..], ROWS_JUDGED)].concat();
    let wordy = judged.iter().filter(|row| {
        let cells = splitter.cells(**row);
        2 * cells.iter().filter(|cell| cell.is_text()).count() > cells.len()
    });
    let share = wordy.map(Row::size).sum::<usize>() as f64 / judged.iter().map(Row::size).sum::<usize>() as f64;
    if share * bytes as f64 > MAX_HEADER_BYTES as f64 {
        let cause = format!("the text above the numbers is longer than the limit of {} MiB", MAX_HEADER_BYTES >> 20);
        return Err(Error::new(format!("no frames: {cause}")));
    }
    Ok(())
}

/// A quick test that spares splitting every row of numbers: a header has a `y`, or many letters.
fn has_words(text: &str) -> bool {
    memchr::memchr2(b'y', b'Y', text.as_bytes()).is_some()
        || 3 * text.bytes().filter(u8::is_ascii_alphabetic).count() > text.len()
}

/// The first row after `row` that is more than words, such as units.
fn end_of_captions(row: usize, rows: &[Row], dialect: &Dialect) -> usize {
    let mut splitter = dialect.splitter();
    let mut is_caption = |row: &&Row| {
        let cells = splitter.columns(**row);
        let is_a_value = |cell: &Cell| cell.is_number() || cell.time().is_some();
        cells.iter().any(Cell::is_text) && !cells.iter().any(is_a_value)
    };
    row + 1 + rows[row + 1..].iter().take(MAX_PREAMBLE_ROWS).take_while(&mut is_caption).count()
}

fn around(axis_row: usize, rows: &[Row], dialect: &Dialect) -> Header {
    let end = end_of_captions(axis_row, rows, dialect);
    let mut above = text_rows(&rows[..=axis_row], dialect);
    let axes = above.pop().unwrap_or_default();
    let header = stack::collapse(above, axes, &text_rows(&rows[axis_row + 1..end], dialect));
    Header { texts: texts(&rows[..end]), end, ..header }
}

/// For a table with no axes in its header: the numbers start with the first row that is like the rest.
pub fn before_numbers(rows: &[Row], dialect: &Dialect) -> Result<Header> {
    let mut splitter = dialect.splitter();
    let mut count =
        |row: &Row| Some(splitter.columns(*row)).filter(|own| !is_numbering(own)).map_or((0, 0), |own| counts(&own));
    let numbers = pick(rows, ROWS_JUDGED).into_iter().map(|row| count(&row).0 as u32);
    let usual = median(numbers.filter(|numbers| *numbers > 1)).unwrap_or(0) as usize;
    let is_data = |row: &Row| {
        let (numbers, texts) = count(row);
        numbers > 1 && (2 * numbers > usual && 2 * numbers >= texts || numbers > 3 && texts == 0)
    };
    let Some(end) = rows.iter().position(is_data) else { return Err(no_rows()) };
    let mut preamble = text_rows(&rows[..end], dialect);
    let header = preamble.pop_if(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 2);
    let labels = header.as_ref().map(TextRow::labels).unwrap_or_default();
    // A last row of keys and values is no header, but still tells its facts.
    preamble.extend(header);
    Ok(Header { labels, preamble, texts: texts(&rows[..end]), end, ..Header::default() })
}

/// Of numbers, and of texts.
fn counts(cells: &[Cell]) -> (usize, usize) {
    (cells.iter().filter(|cell| cell.is_number()).count(), cells.iter().filter(|cell| cell.is_text()).count())
}

pub fn no_rows() -> Error {
    Error::of_kind(Kind::NoData, "no frames: the file has no rows of joint coordinates")
}

/// Whether this is the header `0,1,2,...` that pandas writes.
fn is_numbering(cells: &[Cell]) -> bool {
    let numbers: Vec<f64> = cells.iter().filter(|cell| cell.is_number()).map(|cell| cell.value).collect();
    numbers.len() > 5 && numbers[0] <= 1.0 && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
}

fn text_rows(rows: &[Row], dialect: &Dialect) -> Vec<TextRow> {
    let mut splitter = dialect.splitter();
    let filled = rows.iter().rev().filter_map(|row| {
        let cells = splitter.cells(*row);
        cells.iter().any(|cell| !cell.is_empty()).then(|| TextRow::new(&cells, dialect.separator))
    });
    let filled = within(MAX_STACKED_ROWS * MAX_COLUMNS, filled, |row| row.cells.len());
    filled.take(MAX_PREAMBLE_ROWS).collect_vec().into_iter().rev().collect()
}

/// The first items, until their sizes have used up a budget.
fn within<T>(budget: usize, items: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> impl Iterator<Item = T> {
    items.scan(0, move |spent, item| {
        let has_room = *spent < budget;
        *spent += size(&item);
        has_room.then_some(item)
    })
}

fn texts(rows: &[Row]) -> HashSet<String> {
    let last = rows.iter().rev().take(MAX_PREAMBLE_ROWS);
    last.map(|row| row.text().into_owned()).filter(|text| !text.is_empty()).collect()
}
