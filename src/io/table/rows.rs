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
    /// For one joint in a row: its place in the pose, by its name or number.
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
        if line.trim_matches(['\0', ' ', '\u{1a}']).is_empty()
            || line.trim_start().starts_with(['#', '%']) && !line.starts_with("#N/A")
        {
            return Row::Idle;
        }
        let mut cells = splitter.columns(line);
        if is_unterminated && cells.len() < self.least_cells {
            cells.pop();
        }
        let cell = |column: usize| cells.get(column).unwrap_or(&Cell::EMPTY);
        let (mut numbers, mut bad_column) = (0, None);
        for (point, columns) in points.iter_mut().zip(&self.columns.points) {
            *point = columns.read(|column| cell(column).value);
            if point.is_finite() {
                numbers += 1;
            } else {
                bad_column = bad_column.or_else(|| columns.coordinates().find(|&column| cell(column).is_text()));
            }
        }
        if let Some(confidence) = self.confidence {
            for (level, columns) in confidences.iter_mut().zip(&self.columns.points) {
                *level = columns.confidence.map_or(f32::NAN, |column| confidence.read(cell(column)));
            }
        }
        let could_be_header = numbers == 0 || cell(self.least_cells - 1).value.fract() == 0.0;
        if could_be_header && self.header_lines.contains(line.trim()) {
            return Row::Idle;
        }
        let time = self.columns.time.and_then(|column| time::parse(cell(column).text, self.dialect.decimal));
        let frame = self.columns.frame.and_then(|column| cell::number(cell(column).text, self.dialect.decimal));
        if numbers == 0 && time.or(frame).is_none() {
            if cells.iter().all(Cell::is_empty) {
                return if is_unterminated && line.contains(char::is_numeric) { Row::Unreadable } else { Row::Empty };
            } else if header::names_axes(&cells) {
                return Row::NewTable;
            } else if cells.iter().any(Cell::is_text) && !cells.iter().any(Cell::is_number) {
                return Row::Unreadable;
            }
        }
        let joint = match self.columns.joint_rows {
            Some(JointRows::Keyed(column)) => self.joints.get(cell(column).text).copied().ok_or(cell(column).text),
            _ => Ok(0),
        };
        let bad_time = self.columns.time.filter(|&column| time.is_none() && cell(column).is_text());
        let fault = (self.length_fault(&cells))
            .or_else(|| {
                bad_column
                    .map(|column| format!("{} in column {} is not a number", excerpt(cell(column).text), column + 1))
            })
            .or_else(|| {
                bad_time.map(|column| format!("{} in column {} is not a time", excerpt(cell(column).text), column + 1))
            })
            .or_else(|| {
                joint
                    .err()
                    .map(|name| format!("the joint {} is not in the first frames, and is left out", excerpt(name)))
            });
        Row::Data(Data {
            stamp: if self.columns.time.is_some() { time } else { frame }.unwrap_or(f64::NAN),
            frame: frame.unwrap_or(f64::NAN),
            id: self.columns.body.map(|column| cell(column).text.into()),
            joint: joint.ok(),
            fault,
        })
    }

    fn length_fault(&self, cells: &[Cell]) -> Option<String> {
        let most = self.most_cells;
        if most.is_some_and(|most| cells.iter().skip(most).any(|cell| !cell.is_empty())) {
            return Some(format!("the row has {} cells, and others have {}", cells.len(), most?));
        }
        let cuts =
            |point: &PointColumns| point.x < cells.len() && point.coordinates().any(|column| column >= cells.len());
        let is_short = cells.len() < self.least_cells
            && (most.is_some() || self.columns.points.iter().any(cuts) && cells.last().is_some_and(Cell::is_number));
        is_short.then(|| format!("the row ends after {} of {} cells", cells.len(), self.least_cells))
    }
}
