//! Collapses the rows of a stacked header into one label for each column.

use std::collections::HashSet;

use super::header::{Header, TextRow};
use crate::detect::{self, Label, PointColumns, Purpose, words};

/// Rows are known by the caption in their first columns, where they have one.
const NAME_CAPTIONS: [&str; 8] =
    ["name", "bodyparts", "joint", "joints", "marker", "markers", "keypoints", "landmarks"];
const BODY_CAPTIONS: [&str; 4] = ["individuals", "individual", "subject", "person"];
const IDLE_CAPTIONS: [&str; 2] = ["scorer", "id"];

/// `above` ends with the rows that may belong to the header, and `below` may have units.
pub fn collapse(mut above: Vec<TextRow>, mut axes: TextRow, below: &[TextRow]) -> Header {
    // Where spaces separate, the empty cells under `Frame# Time` are lost.
    let leading = above.last().map_or(0, |row| row.cells.iter().take_while(|cell| is_clock(cell)).count());
    if is_bare(axes.cell(0)) {
        axes.cells.splice(..0, vec![String::new(); leading]);
    }
    let mut labels = axes.labels();
    let points = detect::all_points(&labels);
    let first = points.iter().map(|point| point.x).min().unwrap_or(0);
    let lacks_names = points.iter().all(|point| is_bare(axes.cell(point.x)));
    let stack = if lacks_names { take_stack(&mut above, leading, &points) } else { Vec::new() };
    // The caption of the time column may stand in any row.
    for (column, label) in labels.iter_mut().enumerate().take(first).filter(|(_, label)| !is_clock(&label.text)) {
        let others = stack.iter().chain(below).map(|row| row.cell(column));
        label.text = others.into_iter().find(|cell| is_clock(cell)).unwrap_or(&label.text).to_owned();
    }
    let rows: Vec<(String, Vec<String>)> =
        stack.iter().map(|row| (caption(row, first), filled(row, &axes, first))).collect();
    let parents = apply(&mut labels, &rows);
    for (column, label) in labels.iter_mut().enumerate().skip(first) {
        label.notes.extend(below.iter().map(|row| row.cell(column).to_owned()).filter(|note| !note.is_empty()));
    }
    Header { labels, parents, is_stacked: !stack.is_empty(), preamble: above, ..Header::default() }
}

/// Takes the rows that stand over the points off the end of `above`.
fn take_stack(above: &mut Vec<TextRow>, leading: usize, points: &[PointColumns]) -> Vec<TextRow> {
    let stack: Vec<TextRow> = std::iter::from_fn(|| above.pop_if(|row| is_aligned(row, points))).collect();
    if stack.is_empty()
        && let Some(list) = above.pop_if(|row| lists_names(row, leading, points))
    {
        return vec![spread_out(list, leading, points)];
    }
    stack
}

/// Puts each row, nearest to the axes first, to its use. Returns the parents.
fn apply(labels: &mut [Label], rows: &[(String, Vec<String>)]) -> Vec<String> {
    let captioned = |captions: &[&str]| rows.iter().position(|(caption, _)| captions.contains(&caption.as_str()));
    let (bodies, parents) = (captioned(&BODY_CAPTIONS), captioned(&["parent"]));
    let is_free = |index: &usize| {
        let (caption, cells) = &rows[*index];
        ![bodies, parents].contains(&Some(*index))
            && !IDLE_CAPTIONS.contains(&caption.as_str())
            && !cells.iter().any(|cell| is_serial(cell))
    };
    let variety = |index: &usize| rows[*index].1.iter().collect::<HashSet<_>>().len();
    let names = captioned(&NAME_CAPTIONS).or_else(|| (0..rows.len()).filter(is_free).max_by_key(variety));
    let notes: Vec<usize> = (0..rows.len()).filter(is_free).filter(|index| Some(*index) != names).collect();
    for (column, label) in labels.iter_mut().enumerate() {
        let cell = |row: usize| Some(rows[row].1[column].clone()).filter(|cell| !cell.is_empty());
        label.name = match (bodies.and_then(cell), names.and_then(cell)) {
            (Some(body), Some(name)) => Some(format!("{body}:{name}")),
            (_, name) => name,
        };
        label.notes = notes.iter().copied().filter_map(cell).collect();
    }
    parents.map(|row| rows[row].1.clone()).unwrap_or_default()
}

/// Whether a label has its axis and no name: `X`, `X12`, `TX`.
fn is_bare(label: &str) -> bool {
    let letters = label.chars().filter(|letter| letter.is_alphabetic()).count();
    (1..=2).contains(&letters) && label.contains(['x', 'X'])
}

fn is_clock(label: &str) -> bool {
    matches!(detect::purpose(label), Some(Purpose::Time(_) | Purpose::Frame))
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

fn lists_names(row: &TextRow, leading: usize, points: &[PointColumns]) -> bool {
    row.cells.iter().skip(leading).filter(|cell| !cell.is_empty()).count() == points.len() && leading > 0
}

/// Moves each name of a list over its point.
fn spread_out(row: TextRow, leading: usize, points: &[PointColumns]) -> TextRow {
    let mut cells = row.cells[..leading].to_vec();
    for (name, point) in row.cells.into_iter().skip(leading).filter(|cell| !cell.is_empty()).zip(points) {
        cells.resize(cells.len().max(point.x + 1), String::new());
        cells[point.x] = name;
    }
    TextRow { cells }
}

fn caption(row: &TextRow, first: usize) -> String {
    row.cells.iter().take(first).rfind(|cell| !cell.is_empty()).map(|cell| words::compact(cell)).unwrap_or_default()
}

/// A cell for each column. One that is empty continues the name before it, until an axis comes again.
fn filled(row: &TextRow, axes: &TextRow, first: usize) -> Vec<String> {
    let mut cells = vec![String::new(); axes.cells.len()];
    let (mut name, mut seen) = ("", HashSet::new());
    for (column, cell) in cells.iter_mut().enumerate().skip(first) {
        if !row.cell(column).is_empty() {
            (name, seen) = (row.cell(column), HashSet::new());
        }
        if !seen.insert(axes.cell(column).trim_end_matches(|letter: char| !letter.is_alphabetic())) {
            name = "";
        }
        name.clone_into(cell);
    }
    cells
}
