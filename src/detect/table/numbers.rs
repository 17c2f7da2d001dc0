//! The first rows of a table as bare numbers, and which readings of its columns their contents allow.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};
use itertools::Itertools;

use super::columns::{PointColumns, origin};
use super::confidence::third_is_confidence;
use super::layout::Layout;
use super::sample::{MAX_ODD_SHARE, Sample};
use crate::model::stats::spread;

/// The highest tracking state of any Kinect.
pub const MAX_STATE: f32 = 3.0;
/// A whole number that never changes and is below this is a joint's index.
const MAX_INDEX: f32 = 100.0;

/// The rows from which a score is told from a depth, for each layout that is tried.
const ROWS_FOR_A_SCORE: usize = 8;
const MAX_FILLED_ROWS: usize = 24;

pub struct Numbers<'a> {
    pub sample: &'a Sample,
    kinds: Vec<Kind>,
    /// Some of the rows that have more in them than a clock and an id.
    pub filled_rows: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// Empty, 0 or -1 throughout, as a joint that was never seen is.
    Blank,
    Text,
    /// A tracking state or an index.
    Code,
    /// From 0 to 1.
    Fraction,
    Measurement,
}

impl Kind {
    fn of(sample: &Sample, column: usize) -> Self {
        let values = sample.values(column).map(|value| value as f32);
        let values = values.filter(|value| value.is_finite() && ![0.0, -1.0].contains(value)).collect_vec();
        let are_within = |range: RangeInclusive<f32>| values.iter().all(|value| range.contains(value));
        let is_index = values.len() > 1 && values.iter().all_equal() && (1.0..MAX_INDEX).contains(&values[0]);
        if sample.is_text(column) {
            Self::Text
        } else if values.is_empty() {
            Self::Blank
        } else if (are_within(1.0..=MAX_STATE) || is_index) && values.iter().all(|value| value.fract() == 0.0) {
            Self::Code
        } else if are_within(0.0..=1.0) {
            Self::Fraction
        } else {
            Self::Measurement
        }
    }
}

impl<'a> Numbers<'a> {
    /// Of the first `width` columns.
    pub fn new(sample: &'a Sample, width: usize) -> Self {
        let is_filled = |row: &usize| 10 * (0..width).filter(|&at| sample.value(*row, at).is_normal()).count() > width;
        let filled = (0..sample.row_count()).filter(is_filled).collect_vec();
        let filled_rows = spread(0..filled.len(), MAX_FILLED_ROWS).map(|row| filled[row]).collect();
        Self { sample, kinds: (0..width).map(|column| Kind::of(sample, column)).collect(), filled_rows }
    }

    pub fn width(&self) -> usize {
        self.kinds.len()
    }

    pub fn is_measured(&self, column: usize) -> bool {
        matches!(self.kinds[column], Kind::Fraction | Kind::Measurement)
    }

    /// The points in each of the filled rows. Those that are lost or scored below `least` are NaN, and those on a map are
    /// brought near to zero.
    pub fn poses(&self, points: &[PointColumns], least: f32) -> impl Iterator<Item = Vec<Vec3>> {
        let place = move |row: usize, point: &PointColumns| {
            let is_doubted = point.confidence.is_some_and(|column| self.sample.value(row, column) < least.into());
            if is_doubted { DVec3::NAN } else { self.sample.seen_point(row, point) }
        };
        let pose = move |&row: &usize| points.iter().map(move |point| place(row, point));
        let seen = self.filled_rows.iter().flat_map(pose).filter(|point| point.is_finite());
        let origin = origin(&seen.take(points.len()).collect_vec());
        self.filled_rows.iter().map(move |row| pose(row).map(|point| (point - origin).as_vec3()).collect())
    }

    /// The readings of `layout`'s cells that the columns' contents allow. The first two cells are x and y.
    pub fn readings(&self, layout: &Layout) -> Vec<Layout> {
        let stride = layout.cells.len();
        let is_coordinate = |cell| self.mostly(layout, cell, &[Kind::Fraction, Kind::Measurement]);
        let is_confidence = |cell| self.is_confidence(layout, cell);
        if !is_coordinate(0) || !is_coordinate(1) {
            return Vec::new();
        }
        let with = |axes: &str| {
            let confidence =
                [axes.len(), stride - 1].into_iter().find(|&cell| cell >= axes.len() && is_confidence(cell));
            let others = (axes.len()..stride).map(|cell| if Some(cell) == confidence { 'c' } else { '_' });
            layout.with_cells(String::from_iter(axes.chars().chain(others)))
        };
        let in_pixels = [0, 1].into_iter().all(|cell| self.mostly(layout, cell, &[Kind::Measurement]));
        match (is_coordinate(2), is_confidence(2)) {
            (true, false) if in_pixels && stride == 3 && self.third_is_confidence(layout) => {
                vec![layout.with_cells("xyc")]
            }
            (true, false) => vec![with("xyz")],
            (true, true) if !in_pixels => vec![with("xyz"), with("xy")],
            _ => vec![with("xy")],
        }
    }

    /// For x and y in pixels.
    pub fn third_is_confidence(&self, layout: &Layout) -> bool {
        let [x, y, z] = [0, 1, 2].map(|cell| self.columns(layout, cell));
        let point = |((x, y), z)| PointColumns { x, y, z: Some(z), ..PointColumns::default() };
        let points = x.zip(y).zip(z).map(point).collect_vec();
        third_is_confidence(self.sample.points(&points).take(ROWS_FOR_A_SCORE * points.len()))
    }

    /// Whether one cell of every joint holds numbers from 0 to `most`.
    pub fn are_within(&self, layout: &Layout, cell: usize, most: f32) -> bool {
        self.values(layout, cell).all(|value| (0.0..=most).contains(&value))
    }

    /// The numbers in one cell of every joint, row after row.
    pub fn values(&self, layout: &Layout, cell: usize) -> impl Iterator<Item = f32> {
        let cells = (0..self.sample.row_count()).cartesian_product(self.columns(layout, cell));
        cells.map(|(row, column)| self.sample.value(row, column) as f32).filter(|value| value.is_finite())
    }

    /// The columns that hold each joint's cell number `cell`.
    fn columns(&self, layout: &Layout, cell: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let joints = layout.joints.unwrap_or(1);
        let columns = (0..if cell < layout.cells.len() { joints } else { 0 })
            .map(move |joint| layout.column(joints, joint, cell));
        columns.filter(|column| *column < self.width())
    }

    /// Whether a cell is of one of these kinds for most joints, of those that hold anything.
    fn mostly(&self, layout: &Layout, cell: usize, kinds: &[Kind]) -> bool {
        let filled = self.columns(layout, cell).map(|column| self.kinds[column]).filter(|kind| *kind != Kind::Blank);
        (filled.clone().filter(|kind| !kinds.contains(kind)).count() as f64) < MAX_ODD_SHARE * filled.count() as f64
    }

    /// The last joint's cell tells a state from an index.
    fn is_confidence(&self, layout: &Layout, cell: usize) -> bool {
        let is_low = |column: usize| !self.sample.values(column).any(|value| value > MAX_STATE.into());
        let is_whole_row = self.columns(layout, cell).count() == layout.joints.unwrap_or(1);
        is_whole_row
            && self.mostly(layout, cell, &[Kind::Fraction, Kind::Code, Kind::Text])
            && self.columns(layout, cell).next_back().is_some_and(is_low)
    }
}
