//! The first rows of a table as bare numbers, and which readings of its columns their contents allow.

use glam::Vec3;

use super::columns::PointColumns;
use super::layout::{Layout, Order};
use super::third_value::third_is_confidence;
use crate::detect::body::lost::is_sentinel;
use crate::detect::continuity::is_far_shorter;
use crate::model::stats::median;

/// The share of the joints that must agree on what a cell is.
const AGREEMENT: f32 = 0.9;
/// The highest tracking state of any Kinect.
pub const MAX_STATE: f32 = 3.0;
/// A whole number that never changes and is below this is a joint's index.
const MAX_INDEX: f32 = 100.0;
/// Columns past this that lie within a tenth of it of each other are one axis of a map.
const MAP_SIZED: f64 = 100_000.0;
const MIN_COLUMNS_OF_AN_AXIS: usize = 5;
/// The rows from which a score is told from a depth, for each layout that is tried.
const ROWS_FOR_A_SCORE: usize = 8;

pub struct Numbers {
    /// NaN where a cell is no number.
    pub(super) rows: Vec<Vec<f32>>,
    kinds: Vec<Kind>,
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
    fn of(values: impl Iterator<Item = f32> + Clone) -> Self {
        let values = values.filter(|value| value.is_finite() && ![0.0, -1.0].contains(value));
        let all = |test: &dyn Fn(f32) -> bool| values.clone().all(test);
        let Some(first) = values.clone().next() else { return Self::Blank };
        let is_state = all(&|value| (1.0..=MAX_STATE).contains(&value));
        let is_index =
            (1.0..MAX_INDEX).contains(&first) && values.clone().nth(1).is_some() && all(&|value| value == first);
        if (is_state || is_index) && all(&|value| value.fract() == 0.0) {
            Self::Code
        } else if all(&|value| (0.0..=1.0).contains(&value)) {
            Self::Fraction
        } else {
            Self::Measurement
        }
    }
}

impl Numbers {
    /// Every row has a value for each of `is_text`.
    pub fn new(rows: &[Vec<f64>], is_text: &[bool]) -> Self {
        let offsets = map_offsets(rows, is_text.len());
        let narrow = |(value, offset): (&f64, &f64)| if *value == 0.0 { 0.0 } else { (value - offset) as f32 };
        let rows: Vec<Vec<f32>> = rows.iter().map(|row| row.iter().zip(&offsets).map(narrow).collect()).collect();
        let kind = |(column, is_text): (usize, &bool)| {
            if *is_text { Kind::Text } else { Kind::of(rows.iter().map(|row| row[column])) }
        };
        Self { kinds: is_text.iter().enumerate().map(kind).collect(), rows }
    }

    pub(super) fn width(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn is_measured(&self, column: usize) -> bool {
        matches!(self.kinds[column], Kind::Fraction | Kind::Measurement)
    }

    pub(super) fn rises(&self, column: usize) -> bool {
        self.rows.len() > 2 && self.rows.is_sorted_by_key(|row| row[column])
    }

    /// False for a counter, an id or a class.
    pub(super) fn has_fractions(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].fract().abs() > 0.0)
    }

    /// The readings of `layout`'s cells that the columns' contents allow. The first two cells are x and y.
    pub(super) fn readings(&self, layout: &Layout) -> Vec<Layout> {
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
            Layout { cells: axes.chars().chain(others).collect(), ..layout.clone() }
        };
        let in_pixels = [0, 1].into_iter().all(|cell| self.mostly(layout, cell, &[Kind::Measurement]));
        match (is_coordinate(2), is_confidence(2)) {
            (true, false) if in_pixels && stride == 3 && self.third_is_confidence(layout) => {
                vec![Layout { cells: "xyc".into(), ..layout.clone() }]
            }
            (true, false) => vec![with("xyz")],
            (true, true) if !in_pixels => vec![with("xyz"), with("xy")],
            _ => vec![with("xy")],
        }
    }

    pub(super) fn third_is_confidence(&self, layout: &Layout) -> bool {
        let points = self.rows.iter().take(ROWS_FOR_A_SCORE).flat_map(|row| {
            let [x, y, z] = [0, 1, 2].map(|cell| self.columns(layout, cell).map(|column| row[column]));
            x.zip(y).zip(z).map(|((x, y), z)| Vec3::new(x, y, z))
        });
        third_is_confidence(points)
    }

    /// The numbers in one cell of every joint, row after row.
    pub(super) fn values(&self, layout: &Layout, cell: usize) -> impl Iterator<Item = f32> {
        let columns = self.columns(layout, cell);
        self.rows
            .iter()
            .flat_map(move |row| columns.clone().map(|column| row[column]))
            .filter(|value| value.is_finite())
    }

    /// For a table with one joint in a row: what its columns from `skip` on are.
    pub fn cells_of_one_joint(&self, skip: usize) -> Option<String> {
        let layout = Layout::new(skip, "_".repeat((self.width() - skip).min(4)), 1);
        Some(self.readings(&layout).first()?.cells.trim_end_matches('_').to_owned())
    }

    /// For a table with one point in a row: how many rows pass before the same joint comes again, if not the next.
    pub fn rows_per_frame(&self, point: &PointColumns) -> Option<usize> {
        /// A body with both hands and a face's outline has 137.
        const MOST: usize = 140;
        const ROWS_COMPARED: usize = 400;
        let points: Vec<Vec3> = self.rows.iter().map(|row| seen_point(row, point)).collect();
        let distance = |lag: usize| {
            let distances = points.iter().zip(&points[lag..]).take(ROWS_COMPARED).map(|(a, b)| a.distance(*b));
            median(distances.filter(|distance| distance.is_finite())).unwrap_or(f32::INFINITY)
        };
        let distances: Vec<f32> = (1..=MOST.min(points.len() / 2)).map(distance).collect();
        let least = distances.iter().copied().reduce(f32::min)?;
        // Two frames later is nearly as near as one.
        let period = 1 + distances.iter().position(|distance| *distance <= 1.5 * least)?;
        (period > 1 && is_far_shorter(least, distances[0])).then_some(period)
    }

    /// The columns that hold each joint's cell number `cell`.
    fn columns(&self, layout: &Layout, cell: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let (joints, stride, skip) = (layout.joints.unwrap_or(1), layout.cells.len(), layout.skip);
        let is_planar = layout.order == Order::Planar;
        let column = move |joint| skip + if is_planar { cell * joints + joint } else { joint * stride + cell };
        (0..if cell < stride { joints } else { 0 }).map(column).filter(|column| *column < self.width())
    }

    /// Whether a cell is of one of these kinds for most joints, of those that hold anything.
    fn mostly(&self, layout: &Layout, cell: usize, kinds: &[Kind]) -> bool {
        let filled = self.columns(layout, cell).map(|column| self.kinds[column]).filter(|kind| *kind != Kind::Blank);
        filled.clone().filter(|kind| kinds.contains(kind)).count() as f32 > AGREEMENT * filled.count() as f32
    }

    /// The last joint's cell tells a state from an index.
    fn is_confidence(&self, layout: &Layout, cell: usize) -> bool {
        let is_low = |column: usize| !self.rows.iter().any(|row| row[column] > MAX_STATE);
        let is_whole_row = self.columns(layout, cell).count() == layout.joints.unwrap_or(1);
        is_whole_row
            && self.mostly(layout, cell, &[Kind::Fraction, Kind::Code, Kind::Text])
            && self.columns(layout, cell).next_back().is_some_and(is_low)
    }
}

/// NaN for a lost joint.
pub(super) fn seen_point(row: &[f32], point: &PointColumns) -> Vec3 {
    let point = point.read(|column| row[column].into()).as_vec3();
    if is_sentinel(point) { Vec3::NAN } else { point }
}

/// For each column, what is taken off so that `f32` keeps the fractions of coordinates on a map.
fn map_offsets(rows: &[Vec<f64>], width: usize) -> Vec<f64> {
    let first = |column: usize| rows.iter().map(|row| row[column]).find(|value| value.is_normal()).unwrap_or(0.0);
    let mut offsets: Vec<f64> = vec![0.0; width];
    let mut far: Vec<(f64, usize)> =
        (0..width).map(first).zip(0..).filter(|(first, _)| first.abs() > MAP_SIZED).collect();
    far.sort_by(|a, b| a.0.total_cmp(&b.0));
    for axis in far.chunk_by(|a, b| b.0 - a.0 < MAP_SIZED / 10.0).filter(|axis| axis.len() >= MIN_COLUMNS_OF_AN_AXIS) {
        axis.iter().for_each(|(_, column)| offsets[*column] = axis[0].0.floor() - 10.0);
    }
    offsets
}
