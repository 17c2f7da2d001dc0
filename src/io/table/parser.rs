//! Reads a table's blocks: the lines on every core, and then their rows in order.

use glam::Vec3;
use rayon::prelude::*;

use super::frames::Grouper;
use super::rows::{Data, Row, RowReader};
use crate::detect::JointRows;
use crate::error::Result;
use crate::io::batch::{Batch, check_room};
use crate::io::formats::Parser;
use crate::io::text::{Block, Line};

/// Fewer points than this are not worth handing to another thread.
const POINTS_IN_A_JOB: usize = 2_000;

pub struct Table {
    reader: RowReader,
    grouper: Grouper,
    first_line: u64,
    /// The points of one pose.
    width: usize,
    rows_read: usize,
    /// Lines without numbers. They keep their time slots if more rows follow, and are a footer otherwise.
    held: Held,
}

#[derive(Default)]
struct Held {
    slots: usize,
    first_empty: Option<u64>,
    /// The first and how many.
    unreadable: Option<(u64, usize)>,
}

impl Parser for Table {
    fn parse(&mut self, block: &Block) -> Result<Batch> {
        let lines: Vec<Line> = block.lines().filter(|line| line.number >= self.first_line).collect();
        let in_row = self.reader.columns.points.len();
        check_room(lines.len(), in_row)?;
        let mut points = vec![Vec3::ZERO; lines.len() * in_row];
        let mut confidences = vec![0.0; points.len()];
        let (reader, unterminated) = (&self.reader, block.unterminated_line());
        let rows: Vec<Row> = (&lines, points.par_chunks_mut(in_row), confidences.par_chunks_mut(in_row))
            .into_par_iter()
            .with_min_len(POINTS_IN_A_JOB / in_row)
            .map_init(
                || reader.dialect.splitter(),
                |splitter, (line, points, confidences)| {
                    reader.read(splitter, line.text, unterminated == Some(line.number), points, confidences)
                },
            )
            .collect();

        let mut batch = Batch::new(self.width);
        batch.reserve(lines.len(), points.len());
        batch.is_last = block.is_last;
        let confidences_in_row = if self.reader.confidence.is_some() { in_row } else { 0 };
        for (index, (line, row)) in lines.iter().zip(rows).enumerate() {
            match row {
                Row::Idle => {}
                Row::Empty => self.hold_empty(line.number),
                Row::Unreadable => self.hold_unreadable(line.number),
                Row::NewTable => {
                    batch.warnings.push(format!("line {}: another table starts here, and is not read", line.number));
                    (self.held, batch.is_last) = (Held::default(), true);
                    break;
                }
                Row::Data(row) => {
                    let at = index * in_row;
                    self.add(
                        line.number,
                        row,
                        &points[at..][..in_row],
                        &confidences[at..][..confidences_in_row],
                        &mut batch,
                    )?;
                }
            }
        }
        if batch.is_last {
            self.grouper.end_frame(&mut batch)?;
            self.report_unreadable(&mut batch);
        }
        Ok(batch)
    }
}

impl Table {
    pub fn new(grouper: Grouper, reader: RowReader, first_line: u64, width: usize) -> Self {
        Self { reader, grouper, first_line, width, rows_read: 0, held: Held::default() }
    }

    /// Where rows have no stamps, an empty one is how a frame with nobody in it is written.
    fn hold_empty(&mut self, line: u64) {
        let columns = &self.reader.columns;
        if columns.time.or(columns.frame).or(columns.body).is_none() && columns.joint_rows.is_none() {
            self.held.slots += 1;
            self.held.first_empty.get_or_insert(line);
        }
    }

    fn hold_unreadable(&mut self, line: u64) {
        self.held.slots += 1;
        self.held.unreadable.get_or_insert((line, 0)).1 += 1;
    }

    fn report_unreadable(&mut self, batch: &mut Batch) {
        match self.held.unreadable.take() {
            Some((line, 1)) => batch.fault(line, "the row cannot be read"),
            Some((line, rows)) => batch.fault(line, format_args!("this row and {} more cannot be read", rows - 1)),
            None => {}
        }
    }

    fn add(&mut self, line: u64, row: Data, points: &[Vec3], confidences: &[f32], batch: &mut Batch) -> Result<()> {
        self.report_unreadable(batch);
        let Held { slots, first_empty, .. } = std::mem::take(&mut self.held);
        if let Some(line) = first_empty {
            batch.fault(line, "the row is empty, and counts as a frame with every joint missing");
        }
        if slots > 0 && self.grouper.has_one_row_in_a_frame() {
            self.grouper.end_frame(batch)?;
            (0..slots).try_for_each(|_| batch.push_gap())?;
        }
        if let Some(cause) = &row.fault {
            batch.fault(line, cause);
        }
        self.rows_read += slots + 1;
        let joint = match self.reader.columns.joint_rows {
            Some(JointRows::Counted(joints)) => Some((self.rows_read - 1) % joints),
            _ => row.joint,
        };
        joint.map_or(Ok(()), |joint| self.grouper.add(row, joint, points, confidences, batch))
    }
}
