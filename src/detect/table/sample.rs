//! The first rows of numbers, and what they tell about single columns.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::DVec3;
use itertools::Itertools;

use super::columns::PointColumns;
use super::header::Header;
use crate::container::table::{Cell, Dialect, Row, picture_number};
use crate::detect::MAX_JOINT_ROWS;
use crate::detect::body::lost::is_sentinel;
use crate::detect::continuity::{is_continuous, is_far_shorter};
use crate::model::stats::median;

/// Enough for a steady rate and for several frames of one joint in a row.
const MAX_ROWS: usize = 3_000;
const MAX_CELLS: usize = 40_000;
/// The share of a clock's steps, or of the joints' columns, that may be unlike the rest for other reasons.
pub const MAX_ODD_SHARE: f64 = 0.1;

pub struct Sample {
    /// Each as long as it is in the file.
    rows: Vec<Vec<Entry>>,
    /// The texts of all cells, one after another.
    spellings: String,
    /// The columns up to the last that is ever filled, in rows of the usual length.
    pub width: usize,
    /// The cells of a usual row, empty ones too.
    pub cells: usize,
}

struct Entry {
    /// Its place in `spellings`.
    text: Range<u32>,
    /// For a text, the time that it spells.
    value: f64,
    is_text: bool,
}

impl Sample {
    pub fn new(rows: &[Row], dialect: &Dialect, header: &Header) -> Self {
        let mut spellings = String::new();
        let mut entry = |cell: &Cell| {
            let start = spellings.len() as u32;
            // Most cells are stored fractions, for which this is several times as fast.
            match cell.text.is_empty() && cell.value.fract().abs() > 0.0 {
                true => spellings += zmij::Buffer::new().format(cell.value),
                false => spellings += &cell.spelling(),
            }
            Entry {
                text: start..spellings.len() as u32,
                value: cell.time().unwrap_or(cell.value),
                is_text: cell.is_text(),
            }
        };
        let rows = &rows[header.end..];
        let (mut splitter, mut entries, mut total) = (dialect.splitter(), Vec::<Vec<Entry>>::new(), 0);
        for row in rows[first_pose(rows, dialect)..].iter().filter(|row| !row.is_blank_or_comment()) {
            let cells = splitter.columns(*row);
            if cells.iter().any(Cell::is_number) && !header.texts.contains(&*row.text()) {
                total += cells.len();
                entries.push(cells.iter().map(&mut entry).collect());
            }
            if entries.len() == MAX_ROWS || total > MAX_CELLS && entries.len() > 2 {
                break;
            }
        }
        let cells = median(entries.iter().map(|row| row.len() as u32)).unwrap_or(0) as usize;
        // The tail of a broken row has coordinates where the others have their clock.
        entries.retain(|row| 3 * row.len() > cells);
        let filled = |row: &Vec<Entry>| row.iter().rposition(|entry| !entry.text.is_empty());
        let width = entries.iter().filter(|row| row.len() <= cells).filter_map(filled).max().map_or(0, |last| last + 1);
        Self { rows: entries, spellings, width, cells }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Whether the table may have more rows than these.
    pub fn is_full(&self) -> bool {
        self.rows.len() == MAX_ROWS
    }

    /// NaN where there is no number.
    pub fn value(&self, row: usize, column: usize) -> f64 {
        self.rows[row].get(column).filter(|entry| !entry.is_text).map_or(f64::NAN, |entry| entry.value)
    }

    /// `None` where it is missing or 0,0,0.
    pub fn point(&self, row: usize, point: &PointColumns) -> Option<DVec3> {
        Some(point.read(|column| self.value(row, column))).filter(|point| point.is_finite() && *point != DVec3::ZERO)
    }

    /// NaN where it is missing or marked as lost.
    pub fn seen_point(&self, row: usize, point: &PointColumns) -> DVec3 {
        self.point(row, point).filter(|point| !is_sentinel(point.as_vec3())).unwrap_or(DVec3::NAN)
    }

    /// Every point that is seen, row after row.
    pub fn points(&self, points: &[PointColumns]) -> impl Iterator<Item = DVec3> + Clone {
        (0..self.rows.len()).flat_map(move |row| points.iter().filter_map(move |point| self.point(row, point)))
    }

    /// One for each row; empty where the row is short.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| self.text_at(row, column))
    }

    /// One for each row.
    pub fn values(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        (0..self.rows.len()).map(move |row| self.value(row, column))
    }

    fn text_at(&self, row: &[Entry], column: usize) -> &str {
        row.get(column).map_or("", |entry| &self.spellings[entry.text.start as usize..entry.text.end as usize])
    }

    /// False for a counter, an id or a class.
    pub fn has_fractions(&self, column: usize) -> bool {
        self.values(column).any(|value| value.fract().abs() > 0.0)
    }

    pub fn is_text(&self, column: usize) -> bool {
        2 * self.rows.iter().filter(|row| row.get(column).is_some_and(|entry| entry.is_text)).count() > self.rows.len()
    }

    /// Whether a column holds names: text that is no date or time.
    pub fn is_names(&self, column: usize) -> bool {
        self.is_text(column) && 2 * self.times(column).filter(|time| time.is_finite()).count() < self.rows.len()
    }

    /// The steps by which a column rises, if it does as a clock does.
    pub fn rises(&self, column: usize) -> Option<Vec<f64>> {
        let times = without_lost_stamps(self.times(column).filter(|time| time.is_finite()).collect());
        let steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| *step != 0.0).collect();
        let falls = steps.iter().filter(|step| **step < 0.0).count();
        (2 * times.len() > self.rows.len() && falls as f64 <= MAX_ODD_SHARE * steps.len() as f64).then_some(steps)
    }

    /// Whether a rising column ever stands still.
    pub fn pauses(&self, column: usize) -> bool {
        self.rises(column).is_some_and(|steps| steps.len() + 1 < self.rows.len())
    }

    /// The rows in which a column differs from the row before.
    pub fn changes(&self, column: usize) -> impl Iterator<Item = usize> {
        self.texts(column).tuple_windows().positions(|(before, text)| before != text).map(|step| step + 1)
    }

    pub fn varies(&self, column: usize) -> bool {
        self.changes(column).next().is_some()
    }

    /// Whether a column holds names or whole numbers that come again and again, as those of joints and bodies do.
    pub fn cycles(&self, column: usize) -> bool {
        let distinct = self.texts(column).unique().count();
        !self.has_fractions(column)
            && (2..=self.rows.len() / 2).contains(&distinct)
            && self.changes(column).count() > 2 * distinct - 2
    }

    /// Whether a column's value changes from nearly every row to the next.
    pub fn alternates(&self, column: usize) -> bool {
        5 * self.rows.len().saturating_sub(1 + self.changes(column).count()) < self.rows.len()
    }

    /// Whether `counter` counts within each run of `group`, and starts afresh with the next.
    pub fn restarts_with(&self, counter: usize, group: usize) -> bool {
        let starts: HashSet<&str> = self.changes(group).map(|row| self.text_at(&self.rows[row], counter)).collect();
        let runs = 1 + self.changes(group).count();
        let recurs = runs > 2 || self.texts(counter).next().is_some_and(|first| starts.contains(first));
        starts.len() == 1 && recurs && 2 * runs <= self.rows.len() && self.alternates(counter)
    }

    /// Whether each run of `group` follows one point through time: a row is nearer to the next than to the next run's.
    pub fn follows_a_point(&self, group: usize, point: &PointColumns) -> bool {
        self.changes(group)
            .next()
            .is_some_and(|run| is_continuous(self.distances(point, 1), self.distances(point, run)))
    }

    /// For a table with one point in a row: how many rows pass before the same joint comes again, if not the next.
    pub fn rows_per_frame(&self, point: &PointColumns) -> Option<usize> {
        const ROWS_COMPARED: usize = 400;
        let distance = |rows: usize| {
            let distances = self.distances(point, rows).take(ROWS_COMPARED);
            median(distances.filter(|distance| distance.is_finite())).unwrap_or(f64::INFINITY)
        };
        let distances = (1..=MAX_JOINT_ROWS.min(self.rows.len() / 2)).map(distance).collect_vec();
        let least = distances.iter().copied().reduce(f64::min)?;
        // Two frames later is nearly as near as one.
        let period = 1 + distances.iter().position(|distance| *distance <= 1.5 * least)?;
        (period > 1 && is_far_shorter(least, distances[0])).then_some(period)
    }

    /// From each row's point to the one so many rows later.
    fn distances(&self, point: &PointColumns, rows: usize) -> impl Iterator<Item = f64> {
        (rows..self.rows.len()).map(move |row| self.seen_point(row, point).distance(self.seen_point(row - rows, point)))
    }

    /// Whether a column names the pictures of one video, so that the names differ only in their frame numbers.
    pub fn is_pictures(&self, column: usize) -> bool {
        self.texts(column).next().and_then(picture_number).is_some()
            && self.texts(column).map(|text| text.replace(char::is_numeric, "")).all_equal()
            && !self.texts(column).map(picture_number).all_equal()
    }

    /// Whether a column falls from every row to the next.
    pub fn falls(&self, column: usize) -> bool {
        self.rows.len() > 2 && self.times(column).is_sorted_by(|earlier, later| earlier > later)
    }

    /// How many rows have the same cells in these columns as an earlier row.
    pub fn repeats_in(&self, columns: &[usize]) -> usize {
        self.rows.len() - self.keys(columns).unique().count()
    }

    /// The usual time from a row to the next that has the same cells in the columns of `keys`.
    pub fn period(&self, time: usize, keys: &[usize]) -> Option<f64> {
        let mut last = HashMap::new();
        let steps =
            self.keys(keys).zip(self.times(time)).filter_map(|(key, time)| Some(time - last.insert(key, time)?));
        median(steps.filter(|step| *step > 0.0))
    }

    /// Each row's cells in these columns.
    pub fn keys(&self, columns: &[usize]) -> impl Iterator<Item = Vec<&str>> {
        self.rows.iter().map(move |row| columns.iter().map(|&column| self.text_at(row, column)).collect())
    }

    fn times(&self, column: usize) -> impl Iterator<Item = f64> {
        self.rows.iter().map(move |row| {
            row.get(column).map(|entry| entry.value).filter(|time| time.is_finite()).unwrap_or(f64::NAN)
        })
    }
}

/// Some recorders write 0 for the time of a frame in which they saw nobody.
fn without_lost_stamps(times: Vec<f64>) -> Vec<f64> {
    if !times.iter().skip_while(|time| **time == 0.0).any(|time| *time == 0.0) {
        return times;
    }
    let stamps: Vec<f64> = times[..1].iter().chain(times[1..].iter().filter(|time| **time != 0.0)).copied().collect();
    if stamps.is_sorted_by(|earlier, later| earlier < later) { stamps } else { times }
}

/// The first row with more in it than a clock and an id, or else the first of the fullest.
fn first_pose(rows: &[Row], dialect: &Dialect) -> usize {
    let (mut splitter, mut fullest) = (dialect.splitter(), (0, 0));
    for (index, row) in rows.iter().enumerate() {
        let cells = splitter.columns(*row);
        let filled = cells.iter().filter(|cell| cell.value.is_finite() && cell.value != 0.0).count();
        if filled > 1 && 10 * filled > cells.len() {
            return index;
        } else if filled > fullest.1.max(1) {
            fullest = (index, filled);
        }
    }
    fullest.0
}
