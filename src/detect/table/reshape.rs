//! Tells the tables in which a frame is spread over the whole file, so that they must be rearranged to be read.

use itertools::Itertools;

use super::columns::Columns;
use super::keys::OtherColumns;
use super::labels::{Label, all_points};
use super::sample::Sample;
use super::section::Section;
use crate::container::table::{Dialect, Row};
use crate::detect::continuity::is_continuous;
use crate::detect::vocabulary::Purpose;
use crate::detect::words;

/// The label of the only column of numbers in a melted table.
const VALUE_LABELS: [&str; 6] = ["value", "values", "val", "position", "coordinate", "coord"];
/// The labels of columns that part a table into series, each with its own joints and every frame.
const SERIES_LABELS: [&str; 3] = ["model", "trajectory", "series"];
const MAX_MELTED_COLUMNS: usize = 8;
/// The columns that may name a row of a transposed table: a body, a joint and an axis.
const MAX_NAME_COLUMNS: usize = 3;
const ROWS_JUDGED: usize = 30;
/// A joint that keeps this many rows running is followed through time, and not through the bodies of one frame.
const MIN_SORTED_RUN: usize = 12;

#[derive(Debug, Clone)]
pub enum Reshape {
    /// Each row is one coordinate, and each column a frame.
    Transpose,
    Pivot(Pivot),
}

/// How to gather rows that each hold a part of a frame, in any order.
#[derive(Debug, Clone)]
pub struct Pivot {
    pub first_row: u64,
    /// The frame and time columns with their labels. The first tells the frames apart; with none, rows are counted.
    pub stamps: Vec<(usize, String)>,
    /// The columns whose cells together name a row's body or series.
    pub bodies: Vec<usize>,
    /// The columns whose cells together say what a row's numbers are.
    pub names: Vec<usize>,
    /// The columns of numbers, each with the ending that it adds to that name.
    pub values: Vec<(usize, String)>,
}

/// Whether the first cells of most rows spell coordinates, as the labels of a header would.
pub fn rows_are_named(rows: &[Row], dialect: &Dialect) -> bool {
    let mut splitter = dialect.splitter();
    let mut label = |row: &Row| {
        let cells = splitter.cells(*row);
        let names: Vec<&str> = cells.iter().take_while(|cell| cell.is_text()).map(|cell| cell.text).collect();
        let is_series = names.len() <= MAX_NAME_COLUMNS && cells.len() > MAX_MELTED_COLUMNS;
        if is_series { Label::plain(&names.join("_")) } else { Label::default() }
    };
    let labels: Vec<Label> = rows.iter().take(ROWS_JUDGED).map(&mut label).collect();
    let points = all_points(&labels);
    points.iter().any(|point| labels[point.x].text.contains(['x', 'X'])) && 5 * points.len() > labels.len()
}

/// Whether the numbers change smoothly along the rows, as they do through time, and jump from row to row.
pub fn time_runs_along_rows(sample: &Sample) -> bool {
    let cells = (0..sample.row_count().saturating_sub(1)).cartesian_product(0..sample.width.saturating_sub(1));
    let steps = |down, across| {
        cells.clone().map(move |(row, at)| sample.value(row + down, at + across) - sample.value(row, at))
    };
    sample.width > MAX_MELTED_COLUMNS && is_continuous(steps(0, 1), steps(1, 0))
}

impl Pivot {
    /// For a table with one number in a row, whose other cells name the joint and the axis; or with one axis in a row,
    /// and a column for each joint.
    pub fn of_melted(section: &Section) -> Option<Self> {
        let (sample, columns, first_row) = (&section.sample, 0..section.sample.width, section.first_row);
        let stamps = stamps(&OtherColumns::beside(&[], section));
        let body = columns.clone().find(|&column| section.purpose(column) == Some(Purpose::Body));
        let is_name = |column: &usize| {
            Some(*column) != body && (sample.is_names(*column) || section.purpose(*column) == Some(Purpose::Joint))
        };
        let names: Vec<usize> = columns.clone().take(MAX_MELTED_COLUMNS).filter(is_name).collect();
        let is_axis = |text: &str| matches!(text, "x" | "y" | "z" | "X" | "Y" | "Z");
        let is_value = |column: &usize| VALUE_LABELS.contains(&words::compact(section.label(*column)).as_str());
        let is_joint = |column: &usize| section.purpose(*column).is_none() && !section.label(*column).is_empty();
        let numbers = columns.filter(|column| !sample.is_text(*column));
        let names_axes = names.iter().flat_map(|&column| sample.texts(column)).any(|text| text.ends_with(['x', 'X']));
        let measured = numbers.clone().filter(|&own| section.purpose(own).is_none() && sample.has_fractions(own));
        let only_measured = measured.exactly_one().ok().filter(|_| names_axes);
        let values = match (numbers.clone().rfind(is_value).or(only_measured), &names[..]) {
            (Some(value), [_, ..]) if sample.width <= MAX_MELTED_COLUMNS => vec![(value, String::new())],
            (None, &[axis]) if sample.texts(axis).all(is_axis) => {
                numbers.filter(is_joint).map(|column| (column, format!("_{}", section.label(column)))).collect()
            }
            _ => Vec::new(),
        };
        (!values.is_empty()).then_some(Self { first_row, stamps, bodies: body.into_iter().collect(), names, values })
    }

    /// For a table with one joint in a row, if it is shuffled or gives all the frames of one joint or series before
    /// the next. With `may_go_on`, a sample that shows a single one may be the start of such a table.
    pub fn of_sorted(section: &Section, columns: &Columns, may_go_on: bool) -> Option<Self> {
        let (sample, names, point) = (&section.sample, columns.joint_keys(), columns.points.first()?);
        let (joint, first_row) = (*names.last()?, section.first_row);
        let others = OtherColumns::beside(&columns.points, section);
        let stamps = stamps(&others);
        let has_more = |column: usize| may_go_on || sample.varies(column);

        let is_series = |column: &usize| {
            SERIES_LABELS.contains(&words::compact(section.label(*column)).as_str()) && !names.contains(column)
        };
        let series: Vec<usize> = others.first().filter(is_series).collect();
        let has_series = !stamps.is_empty() && series.iter().any(|column| has_more(*column));
        let has_long_runs = sample.row_count() >= MIN_SORTED_RUN * (1 + sample.changes(joint).count());
        let is_sorted = has_more(joint) && (has_long_runs || !sample.alternates(joint) && !sample.cycles(joint));
        let jumps_about = |column: usize| sample.rises(column).is_none() && sample.values(column).all(f64::is_finite);
        let is_shuffled = stamps.first().is_some_and(|(column, _)| jumps_about(*column) && sample.alternates(*column));

        let bodies = columns.body.into_iter().filter(|body| !series.contains(body)).chain(series.clone()).collect();
        let values = [(Some(point.x), "_x"), (Some(point.y), "_y"), (point.z, "_z"), (point.confidence, "_confidence")];
        let values = values.into_iter().filter_map(|(column, ending)| Some((column?, ending.into()))).collect();
        (is_sorted || is_shuffled || has_series).then_some(Self { first_row, stamps, bodies, names, values })
    }
}

fn stamps(others: &OtherColumns) -> Vec<(usize, String)> {
    let section = others.section;
    let frame = others.labelled(|purpose| purpose == Purpose::Frame).next();
    let time = others.labelled(Purpose::is_time).next();
    // A date is handed on as its seconds.
    let label = |column| if section.sample.is_text(column) { "time (s)" } else { section.label(column) }.to_owned();
    let frame = frame.filter(|&column| !section.sample.is_names(column)).map(|column| (column, "frame".into()));
    frame.into_iter().chain(time.map(|column| (column, label(column)))).collect()
}
