//! Reads a table's pages: the rows on every core, and then what they mean in order.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::frames::Grouper;
use super::rows::{Data, Parsed, RowReader};
use crate::container::table::Page;
use crate::container::{Batch, check_joints, check_room, excerpt};
use crate::detect::{JointRows, Plan};
use crate::error::{Error, Result};

/// Fewer points than this are not worth handing to another thread.
const POINTS_IN_A_JOB: usize = 2_000;
/// A spreadsheet may end in a few rows such as the mean, the least and the greatest.
const MAX_SUMMARY_ROWS: usize = 8;
/// The share by which a spreadsheet may have rounded a sum or a mean.
const SUMMARY_TOLERANCE: f64 = 0.005;
/// A row this many periods after the one before may still be the next frame.
const MAX_SKIPPED_FRAMES: f64 = 10.0;

/// What has to be known of the rows before.
pub struct Parser {
    reader: RowReader,
    grouper: Grouper,
    rows_read: usize,
    /// The stamp and the cells of the last row, if it ended early.
    short_row: Option<(f64, usize)>,
    held: Held,
    totals: Totals,
    /// The joints that the first rows lacked, if the table can be read again with them.
    late_joints: Option<Vec<String>>,
}

/// Sums over the frames so far, by which a summary row is known that has no caption.
#[derive(Default)]
struct Totals {
    rows: usize,
    stamps: f64,
    last_stamp: f64,
    first_points: DVec3,
}

/// Rows that are frames if more rows follow, and a footer otherwise.
#[derive(Default)]
struct Held {
    /// Rows without numbers.
    slots: usize,
    first_empty: Option<u64>,
    /// The first and how many.
    unreadable: Option<(u64, usize)>,
    /// Rows that look like a summary.
    summaries: Vec<(Data, Vec<Vec3>, Vec<f32>)>,
}

impl Parser {
    pub fn new(plan: Plan, can_start_over: bool) -> Self {
        let (grouper, late_joints) = (Grouper::new(&plan), can_start_over.then(Vec::new));
        let (reader, held, totals) = (RowReader::new(plan), Held::default(), Totals::default());
        Self { reader, grouper, rows_read: 0, short_row: None, held, totals, late_joints }
    }

    pub fn parse(&mut self, page: &Page) -> Result<Batch> {
        let (reader, plan) = (&self.reader, &self.reader.plan);
        let rows = &page.rows[page.rows.partition_point(|row| row.number < plan.first_row)..];
        let in_row = plan.columns.points.len();
        check_room(rows.len(), in_row)?;
        let mut points = vec![Vec3::ZERO; rows.len() * in_row];
        let mut confidences = vec![0.0; points.len()];
        let job = POINTS_IN_A_JOB.div_ceil(in_row);
        let parsed: Vec<Vec<Parsed>> =
            (rows.par_chunks(job), points.par_chunks_mut(job * in_row), confidences.par_chunks_mut(job * in_row))
                .into_par_iter()
                .map(|(rows, points, confidences)| reader.read_all(rows, page.unterminated, points, confidences))
                .collect();

        let mut batch = Batch::new(plan.metadata.names.len());
        batch.reserve(rows.len(), points.len());
        batch.warnings.extend(page.warning.map(String::from));
        batch.is_last = page.is_last;
        let confidences_in_row = if plan.confidence.is_some() { in_row } else { 0 };
        for ((row, parsed), at) in rows.iter().zip(parsed.into_iter().flatten()).zip((0..).step_by(in_row)) {
            match parsed {
                Parsed::Ignored => {}
                Parsed::Empty => self.hold_empty(row.number),
                Parsed::Unreadable => {
                    self.held.slots += 1;
                    self.held.unreadable.get_or_insert((row.number, 0)).1 += 1;
                }
                Parsed::NewTable => {
                    batch.warnings.push(format!("line {}: another table starts here, and is not read", row.number));
                    (self.held.unreadable, batch.is_last) = (None, true);
                    break;
                }
                Parsed::Data(data) => {
                    self.take(data, &points[at..][..in_row], &confidences[at..][..confidences_in_row], &mut batch)?;
                }
            }
        }
        if batch.is_last {
            self.finish(&mut batch)?;
        }
        Ok(batch)
    }

    /// Where rows have no stamps, an empty one is how a frame with nobody in it is written.
    fn hold_empty(&mut self, line: u64) {
        let columns = &self.reader.plan.columns;
        if columns.time.or(columns.frame).or(columns.body).is_none() && columns.joint_rows.is_none() {
            self.held.slots += 1;
            self.held.first_empty.get_or_insert(line);
        }
    }

    fn take(&mut self, data: Data, points: &[Vec3], confidences: &[f32], batch: &mut Batch) -> Result<()> {
        if self.is_tail(&data) {
            batch.fault(data.line, "this is the end of the row before, which is broken in two; it is left out");
            return Ok(());
        }
        let is_summary = data.caption.is_some() || self.totals.are_summed_up_by(&data, points[0]);
        if is_summary && self.held.summaries.len() < MAX_SUMMARY_ROWS {
            self.held.summaries.push((data, points.into(), confidences.into()));
            return Ok(());
        }
        if self.rows_read == 0 && data.caption.is_none() {
            let captions = self.held.summaries.extract_if(.., |(data, ..)| is_a_word(data));
            captions.for_each(|(data, ..)| leave_out(&data, batch));
        }
        for (data, points, confidences) in std::mem::take(&mut self.held.summaries) {
            self.add(data, &points, &confidences, batch)?;
        }
        self.add(data, points, confidences, batch)
    }

    /// Whether a row has just the cells that the one before lacks. If it has only about as many, it must also lack a
    /// stamp that could follow that one's. Two rows of one length are frames in which the same joints are lost.
    fn is_tail(&mut self, data: &Data) -> bool {
        let RowReader { plan, least_cells } = &self.reader;
        let short = (data.cells < *least_cells).then_some((data.stamp, data.cells));
        let before = std::mem::replace(&mut self.short_row, short).filter(|(stamp, _)| stamp.is_finite());
        before.is_some_and(|(stamp, cells)| {
            let follows = (0.0..=MAX_SKIPPED_FRAMES * plan.period.unwrap_or(1.0)).contains(&(data.stamp - stamp));
            let together = cells + data.cells;
            let fits = together == plan.width || !follows && (*least_cells..=plan.width + 1).contains(&together);
            fits && cells != data.cells
        })
    }

    fn add(&mut self, mut data: Data, points: &[Vec3], confidences: &[f32], batch: &mut Batch) -> Result<()> {
        self.report_unreadable(batch);
        if let Some(line) = self.held.first_empty.take() {
            batch.fault(line, "the row is empty, and counts as a frame with every joint missing");
        }
        let slots = std::mem::take(&mut self.held.slots);
        if slots > 0 && self.grouper.has_one_row_in_a_frame() {
            self.grouper.end_frame(batch)?;
            (0..slots).try_for_each(|_| batch.push_gap())?;
        }
        if let Some(cause) = &data.fault {
            batch.fault(data.line, cause);
        }
        self.rows_read += slots + 1;
        self.totals.add(&data, points[0]);
        if let Some(JointRows::Counted(joints)) = self.reader.plan.columns.joint_rows {
            data.joint = Ok((self.rows_read - 1) % joints);
        }
        if let (Err(name), Some(late)) = (&data.joint, &mut self.late_joints)
            && !name.is_empty()
            && !late.iter().any(|own| own.eq_ignore_ascii_case(name))
        {
            late.push(name.clone());
            check_joints(late.len())?;
        }
        self.grouper.add(data, points, confidences, batch)
    }

    fn finish(&mut self, batch: &mut Batch) -> Result<()> {
        if let Some(late) = self.late_joints.take().filter(|late| !late.is_empty()) {
            return Err(Error::late_joints(late));
        }
        self.report_unreadable(batch);
        self.held.summaries.drain(..).for_each(|(data, ..)| leave_out(&data, batch));
        self.grouper.end_frame(batch)
    }

    fn report_unreadable(&mut self, batch: &mut Batch) {
        match self.held.unreadable.take() {
            Some((line, 1)) => batch.fault(line, "the row has no numbers, and cannot be read"),
            Some((line, rows)) => batch.fault(line, format_args!("this row and {} more cannot be read", rows - 1)),
            None => {}
        }
    }
}

impl Totals {
    fn add(&mut self, row: &Data, first_point: Vec3) {
        self.rows += 1;
        (self.stamps, self.last_stamp) = (self.stamps + row.stamp, row.stamp);
        if first_point.is_finite() {
            self.first_points += first_point.as_dvec3();
        }
    }

    /// Whether a row holds the sum of those before, or their mean with a stamp that steps back to the middle.
    fn are_summed_up_by(&self, row: &Data, first_point: Vec3) -> bool {
        let is_near = |value: DVec3| first_point.as_dvec3().distance(value) < SUMMARY_TOLERANCE * value.length();
        let mean_stamp = self.stamps / self.rows as f64;
        let is_midway = (row.stamp - mean_stamp).abs() < SUMMARY_TOLERANCE * (self.last_stamp - mean_stamp);
        self.rows > MAX_SUMMARY_ROWS
            && (is_near(self.first_points) || is_midway && is_near(self.first_points / self.rows as f64))
    }
}

/// Above the frames, a row with an empty or damaged time is more likely the first frame than a summary.
fn is_a_word(row: &Data) -> bool {
    let caption = row.caption.as_deref().unwrap_or_default();
    caption.starts_with(char::is_alphabetic) && !caption.contains(char::is_numeric)
}

fn leave_out(row: &Data, batch: &mut Batch) {
    let name = row.caption.as_deref().filter(|caption| !caption.is_empty()).map(|caption| excerpt(caption) + " ");
    let name = name.unwrap_or_default();
    batch.fault(row.line, format_args!("the row {name}looks like a summary of the frames, and is left out"));
}
