//! Collapses the rows of a stacked header into one label for each column.
//!
//! ```text
//! individuals  anna                    a row of bodies
//! bodyparts    nose            neck    a row of names, each over its x or over every axis
//! coords       x     y   z     x       the axes
//!              mm    mm  mm    mm      notes, which may also stand above
//! ```

use std::collections::HashSet;

use itertools::Itertools;

use super::columns::PointColumns;
use super::header::{Header, TextRow};
use super::labels::{Label, all_points};
use crate::detect::vocabulary::{Purpose, purpose};
use crate::detect::words;

/// Rows are known by the caption in their first columns, where they have one.
const NAME_CAPTIONS: [&str; 8] =
    ["name", "bodyparts", "joint", "joints", "marker", "markers", "keypoints", "landmarks"];
const BODY_CAPTIONS: [&str; 4] = ["individuals", "individual", "subject", "person"];
const PARENT_CAPTIONS: [&str; 1] = ["parent"];
const IGNORED_CAPTIONS: [&str; 2] = ["scorer", "id"];

/// A row above the axes, with a cell for every column.
struct HeaderRow {
    /// In compact form.
    caption: String,
    cells: Vec<String>,
}

/// `above` ends with the rows that may belong to the header, and `below` may have units.
pub fn collapse(mut above: Vec<TextRow>, mut axes: TextRow, below: &[TextRow]) -> Header {
    // Where spaces separate, the empty cells under `Frame# Time` are lost.
    let clocks = above.last().map_or(0, |row| row.cells.iter().take_while(|cell| is_clock(cell)).count());
    if is_bare(axes.cell(0)) {
        axes.cells.splice(..0, vec![String::new(); clocks]);
    }
    let mut labels = axes.labels();
    let points = all_points(&labels);
    let first_point = points.iter().map(|point| point.x).min().unwrap_or(0);
    let lacks_names = points.iter().all(|point| is_bare(axes.cell(point.x)));
    let mut stack = Vec::from_iter(std::iter::from_fn(|| above.pop_if(|row| lacks_names && is_aligned(row, &points))));
    if lacks_names && stack.is_empty() {
        stack.extend(above.pop_if(|row| lists_names(row, clocks, &points)).map(|own| spread_out(own, clocks, &points)));
    }

    let rows: Vec<HeaderRow> = stack.iter().map(|row| HeaderRow::new(row, &axes, first_point)).collect();
    let parents = label_from_rows(&mut labels, &rows);
    for (column, label) in labels.iter_mut().enumerate() {
        let notes = below.iter().map(|row| row.cell(column));
        if column >= first_point {
            label.notes.extend(notes.filter(|note| !note.is_empty()).map(String::from));
        } else if !is_clock(&label.text) {
            // The caption of the time column may stand in any row.
            let mut captions = stack.iter().map(|row| row.cell(column)).chain(notes);
            label.text = captions.find(|cell| is_clock(cell)).unwrap_or(&label.text).to_owned();
        }
    }
    Header { labels, parents, is_stacked: !stack.is_empty(), preamble: above, ..Header::default() }
}

/// Finds the row of names, and those of bodies and parents. The others are notes. Returns the parents.
fn label_from_rows(labels: &mut [Label], rows: &[HeaderRow]) -> Vec<String> {
    let captioned = |captions: &[&str]| rows.iter().find(|row| captions.contains(&&*row.caption));
    let reserved = [&BODY_CAPTIONS[..], &PARENT_CAPTIONS, &IGNORED_CAPTIONS].concat();
    let is_free = |row: &&HeaderRow| !reserved.contains(&&*row.caption) && !row.cells.iter().any(|own| is_serial(own));
    let variety = |row: &&HeaderRow| row.cells.iter().unique().count();
    let names = captioned(&NAME_CAPTIONS).or_else(|| rows.iter().filter(is_free).max_by_key(variety));
    let holds_names = |row: &&HeaderRow| names.is_some_and(|names| std::ptr::eq(names, *row));
    let notes: Vec<&HeaderRow> = rows.iter().filter(is_free).filter(|row| !holds_names(row)).collect();
    let bodies = captioned(&BODY_CAPTIONS);
    for (column, label) in labels.iter_mut().enumerate() {
        let cell = |row: &HeaderRow| Some(row.cells[column].clone()).filter(|cell| !cell.is_empty());
        label.name = match (bodies.and_then(cell), names.and_then(cell)) {
            (Some(body), Some(name)) => Some(format!("{body}:{name}")),
            (_, name) => name,
        };
        label.notes = notes.iter().copied().filter_map(cell).collect();
    }
    captioned(&PARENT_CAPTIONS).map(|row| row.cells.clone()).unwrap_or_default()
}

/// Whether a label has its axis and no name: `X`, `X12`, `TX`.
fn is_bare(label: &str) -> bool {
    let letters = label.chars().filter(|letter| letter.is_alphabetic()).count();
    (1..=2).contains(&letters) && label.contains(['x', 'X'])
}

fn is_clock(label: &str) -> bool {
    purpose(label).is_some_and(Purpose::is_stamp)
}

/// A long hexadecimal id.
fn is_serial(cell: &str) -> bool {
    cell.len() >= 16 && cell.chars().all(|letter| letter.is_ascii_hexdigit() || letter == ':')
}

/// Whether a row's cells stand over the points: over the x alone, or over every axis alike.
fn is_aligned(row: &TextRow, points: &[PointColumns]) -> bool {
    let is_whole = |point: &PointColumns| [row.cell(point.x), ""].contains(&row.cell(point.y));
    let named = points.iter().filter(|point| !row.cell(point.x).is_empty()).count();
    // A title or a rate stands over the first x by chance, and Vicon puts one name over up to three triples.
    (named > 1 || named == 1 && points.len() <= 3 && !row.cell(0).contains(char::is_numeric))
        && points.iter().all(is_whole)
}

fn lists_names(row: &TextRow, clocks: usize, points: &[PointColumns]) -> bool {
    row.cells.iter().skip(clocks).filter(|cell| !cell.is_empty()).count() == points.len() && clocks > 0
}

/// Moves each name of a list over its point.
fn spread_out(row: TextRow, clocks: usize, points: &[PointColumns]) -> TextRow {
    let mut cells = row.cells[..clocks].to_vec();
    for (name, point) in row.cells.into_iter().skip(clocks).filter(|cell| !cell.is_empty()).zip(points) {
        cells.resize(cells.len().max(point.x + 1), String::new());
        cells[point.x] = name;
    }
    TextRow { cells }
}

impl HeaderRow {
    /// An empty cell continues the name before it, until an axis comes again. A body's name goes on until the next.
    fn new(row: &TextRow, axes: &TextRow, first_point: usize) -> Self {
        let caption = row.cells.iter().take(first_point).rfind(|cell| !cell.is_empty());
        let caption = caption.map(|cell| words::compact(cell)).unwrap_or_default();
        let names_bodies = BODY_CAPTIONS.contains(&caption.as_str());
        let mut cells = vec![String::new(); axes.cells.len()];
        let (mut name, mut seen) = ("", HashSet::new());
        for (column, cell) in cells.iter_mut().enumerate().skip(first_point) {
            if !row.cell(column).is_empty() {
                (name, seen) = (row.cell(column), HashSet::new());
            }
            let axis = axes.cell(column).trim_end_matches(|letter: char| !letter.is_alphabetic());
            if !seen.insert(axis) && !names_bodies {
                name = "";
            }
            name.clone_into(cell);
        }
        Self { caption, cells }
    }
}
