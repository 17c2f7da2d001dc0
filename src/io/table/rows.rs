//! Reads one line of a table, with no regard to the lines around it, so that lines can be read in parallel.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::cell::{self, Cell};
use super::confidence::Confidence;
use super::split::{Dialect, Splitter};
use super::{header, time};
use crate::detect::{Columns, JointRows, PointColumns};
use crate::io::batch::excerpt;

pub struct RowReader {
    pub dialect: Dialect,
    pub columns: Columns,
    pub confidence: Option<Confidence>,
    /// For one joint in a row: its place in the pose, by its name in lower case or its number.
    pub joints: HashMap<String, usize>,
    /// The lines above the numbers.
    pub header_lines: HashSet<String>,
    /// A row with more filled cells than this has a fault, unless the format allows it.
    pub most_cells: Option<usize>,
    /// The columns up to the last coordinate.
    pub least_cells: usize,
}

pub enum Row {
    /// A blank line, a comment or a repeated header.
    Idle,
    /// Separators and nothing else.
    Empty,
    /// Text where numbers should be.
    Unreadable,
    /// The header of another table.
    NewTable,
    Data(Data),
}

pub struct Data {
    /// The time, or the frame number in a table without times. NaN where there is none.
    pub stamp: f64,
    pub frame: f64,
    pub id: Option<Box<str>>,
    /// `None` for a joint that the first frames did not have.
    pub joint: Option<usize>,
    pub fault: Option<String>,
}

impl RowReader {
    /// Fills `points` and `confidences`. `is_unterminated` says that the recorder may have stopped inside the line.
    pub fn read(
        &self,
        splitter: &mut Splitter,
        line: &str,
        is_unterminated: bool,
        points: &mut [Vec3],
        confidences: &mut [f32],
    ) -> Row {
        // A recorder that lost power leaves zeros, and DOS ended a file with 0x1A.
        if line.trim_matches(['\0', ' ', '\u{1a}']).is_empty() || cell::is_comment(line) {
            return Row::Idle;
        }
        let mut cells = splitter.columns(line);
        if is_unterminated && cells.len() < self.least_cells {
            cells.pop();
        }
        let cell = |column: usize| cell_at(&cells, column);
        for (point, columns) in points.iter_mut().zip(&self.columns.points) {
            *point = columns.read(|column| cell(column).value);
        }
        if let Some(confidence) = self.confidence {
            for (level, columns) in confidences.iter_mut().zip(&self.columns.points) {
                *level = columns.confidence.map_or(f32::NAN, |column| confidence.read(cell(column)));
            }
        }
        let has_points = points.iter().any(|point| point.is_finite());
        // Hashing every line would be slow, and a header has either text or whole numbers.
        let could_be_header = !has_points || cell(self.least_cells - 1).value.fract() == 0.0;
        if could_be_header && self.header_lines.contains(line.trim()) {
            return Row::Idle;
        }
        let time = self.columns.time.and_then(|column| time::parse(cell(column).text, self.dialect.decimal));
        let frame = self.columns.frame.and_then(|column| cell::number(cell(column).text, self.dialect.decimal));
        if !has_points
            && time.or(frame).is_none()
            && let Some(row) = self.without_numbers(&cells)
        {
            return if is_unterminated && cells.is_empty() { Row::Unreadable } else { row };
        }
        let joint = self.joint(&cells);
        let fault = self.length_fault(&cells).or_else(|| self.cell_fault(&cells, points, time));
        Row::Data(Data {
            stamp: if self.columns.time.is_some() { time } else { frame }.unwrap_or(f64::NAN),
            frame: frame.unwrap_or(f64::NAN),
            id: self.columns.body.map(|column| cell(column).text.into()),
            joint: joint.as_ref().ok().copied(),
            fault: fault.or(joint.err()),
        })
    }

    /// What a line is that has no point and no stamp; `None` if it is a frame all the same.
    fn without_numbers(&self, cells: &[Cell]) -> Option<Row> {
        let has_stamps = self.columns.time.or(self.columns.frame).is_some();
        if header::names_axes(cells) {
            Some(Row::NewTable)
        } else if cells.iter().any(Cell::is_number) {
            None
        } else if cells.iter().any(Cell::is_text) {
            Some(Row::Unreadable)
        } else {
            (has_stamps || cells.iter().all(Cell::is_empty)).then_some(Row::Empty)
        }
    }

    fn joint(&self, cells: &[Cell]) -> Result<usize, String> {
        let Some(JointRows::Keyed(column)) = self.columns.joint_rows else { return Ok(0) };
        let name = cell_at(cells, column).text;
        let unknown = || format!("the joint {} is not in the first frames, and is left out", excerpt(name));
        self.joints.get(&name.to_lowercase()).copied().ok_or_else(unknown)
    }

    fn cell_fault(&self, cells: &[Cell], points: &[Vec3], time: Option<f64>) -> Option<String> {
        let missing = self.columns.points.iter().zip(points).filter(|(_, point)| point.is_nan());
        let numbers = missing.flat_map(|(columns, _)| columns.coordinates()).map(|column| (column, "number"));
        let times = self.columns.time.filter(|_| time.is_none()).map(|column| (column, "time"));
        let (column, wanted) = numbers.chain(times).find(|(column, _)| cell_at(cells, *column).is_text())?;
        Some(format!("{} in column {} is not a {wanted}", excerpt(cells[column].text), column + 1))
    }

    fn length_fault(&self, cells: &[Cell]) -> Option<String> {
        let length = cells.len();
        if let Some(most) = self.most_cells
            && cells.iter().skip(most).any(|cell| !cell.is_empty())
        {
            return Some(format!("the row has {length} cells, and others have {most}"));
        }
        // Where rows may be ragged, only one that stops inside a point is short.
        let is_cut = |point: &PointColumns| {
            cell_at(cells, point.x).is_number() && point.coordinates().any(|column| column >= length)
        };
        let is_short =
            length < self.least_cells && (self.most_cells.is_some() || self.columns.points.iter().any(is_cut));
        is_short.then(|| format!("the row ends after {length} of {} cells", self.least_cells))
    }
}

#[inline]
fn cell_at<'a>(cells: &'a [Cell], column: usize) -> &'a Cell<'a> {
    cells.get(column).unwrap_or(&Cell::EMPTY)
}
