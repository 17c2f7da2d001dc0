//! Finds the columns that say when a row was recorded, and whose joint it holds.

use std::collections::HashSet;

use super::sample::Sample;
use crate::detect::{self, Columns, JointRows, Label, PointColumns, Purpose, Stamps, words};
use crate::model::stats::median;

/// Whole numbers that rise by no more than this count frames, and not milliseconds.
const MAX_FRAME_STEP: f64 = 4.0;
/// How many columns beside the points are looked at where they have no names.
const MAX_UNNAMED_KEYS: usize = 8;

/// Fills in the time, frame, body and joint columns: by their labels, and by their contents where there are none.
pub fn find(points: Vec<PointColumns>, labels: &[Label], sample: &Sample) -> Columns {
    let others = Others::beside(&points, labels, sample);
    let (counters, clocks): (Vec<usize>, Vec<usize>) =
        others.unnamed_runs().partition(|&column| counts_frames(column, sample));
    let named_times = others.labelled(|purpose| matches!(purpose, Purpose::Time(_)));
    let time = finest(named_times, sample).or_else(|| finest(clocks.into_iter(), sample));
    let is_counter = |column: &usize| !sample.is_text(*column) && sample.rises(*column).is_some();
    let named_frame = others.labelled(|purpose| purpose == Purpose::Frame).find(is_counter);

    let joint_rows = if let [point] = &points[..] { others.joint_rows(point) } else { None };
    let shared_stamp =
        named_frame.iter().chain(&time).chain(&counters).copied().find(|&column| repeats(column, sample));
    let body = others.body(joint_rows, shared_stamp);

    // A counter that never repeats numbers the rows, which are the frames only where a row is a whole frame.
    let row_is_frame = body.is_none() && joint_rows.is_none();
    let named_frame = named_frame.filter(|&column| joint_rows.is_none() || repeats(column, sample));
    let frame = named_frame.or_else(|| counters.into_iter().rfind(|&column| row_is_frame || repeats(column, sample)));
    Columns { points, time, frame, body, joint_rows }
}

/// The columns that hold no point.
struct Others<'a> {
    columns: Vec<usize>,
    first_point: usize,
    labels: &'a [Label],
    sample: &'a Sample,
}

impl<'a> Others<'a> {
    fn beside(points: &[PointColumns], labels: &'a [Label], sample: &'a Sample) -> Self {
        let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
        let columns = (0..sample.cells.max(labels.len())).filter(|column| !taken.contains(column)).collect();
        Self { columns, first_point: taken.into_iter().min().unwrap_or(0), labels, sample }
    }

    fn label(&self, column: usize) -> &str {
        self.labels.get(column).map_or("", |label| label.name.as_ref().unwrap_or(&label.text))
    }

    fn labelled(&self, wanted: fn(Purpose) -> bool) -> impl DoubleEndedIterator<Item = usize> {
        self.columns.iter().copied().filter(move |&column| detect::purpose(self.label(column)).is_some_and(wanted))
    }

    /// Those without a name, before the points or at the very end.
    fn unnamed(&self) -> impl Iterator<Item = usize> {
        let is_outside = |column: usize| column < self.first_point || column + 2 >= self.sample.width;
        let columns = self.columns.iter().copied();
        columns
            .filter(move |&column| is_outside(column) && !self.label(column).contains(char::is_alphabetic))
            .take(MAX_UNNAMED_KEYS)
    }

    /// Those that rise as clocks and counters do. After the points, where class labels stand, it takes every row.
    fn unnamed_runs(&self) -> impl Iterator<Item = usize> {
        self.unnamed().filter(|&column| {
            let runs = self.sample.rises(column).is_some_and(|steps| steps.len() > 2);
            runs && (column < self.first_point || !repeats(column, self.sample))
        })
    }

    /// For a table with one point in a row: how its joints are told apart, if there are several. Names beat numbers.
    fn joint_rows(&self, point: &PointColumns) -> Option<JointRows> {
        let sample = self.sample;
        let mut keys: Vec<usize> = self.labelled(|purpose| purpose == Purpose::Joint).collect();
        if keys.is_empty() {
            let could_be_key = |label: &str| detect::purpose(label).is_none() || words::compact(label) == "id";
            let columns = self.columns.iter().copied().filter(|&column| could_be_key(self.label(column)));
            keys.extend(
                columns.take(MAX_UNNAMED_KEYS).filter(|&column| sample.cycles(column) && sample.alternates(column)),
            );
        }
        let key = keys.iter().copied().find(|&column| sample.is_text(column)).or(keys.last().copied());
        let counted = || sample.numbers(1 + point.all().max()?).rows_per_frame(point);
        key.map(JointRows::Keyed).or_else(|| counted().map(JointRows::Counted))
    }

    /// `shared_stamp` is a time or frame column in which rows have the same value.
    fn body(&self, joint_rows: Option<JointRows>, shared_stamp: Option<usize>) -> Option<usize> {
        let (sample, joint) = (self.sample, joint_rows.and_then(JointRows::column));
        // An id that never comes again numbers the rows.
        let recurs = |column: usize| shared_stamp.is_some() || sample.repeats_in(&[column]) > 0;
        let mut named = self.labelled(|purpose| purpose == Purpose::Body);
        named.find(|&column| Some(column) != joint && recurs(column)).or_else(|| {
            // Under any other label, an id is what tells apart the rows of one moment.
            let keys: Vec<usize> = [shared_stamp?].into_iter().chain(joint).collect();
            let clashes = sample.repeats_in(&keys);
            let settles = |column: usize| 10 * sample.repeats_in(&[&keys[..], &[column]].concat()) < clashes;
            let leading = self.columns.iter().copied().filter(|column| *column < self.first_point);
            leading.take(MAX_UNNAMED_KEYS).find(|&column| sample.cycles(column) && settles(column))
        })
    }
}

/// What the numbers in the time column, or else in the frame column, are.
pub fn stamps(columns: &Columns, labels: &[Label], sample: &Sample) -> Stamps {
    let Some(column) = columns.time else {
        return if columns.frame.is_some() { Stamps::FrameNumbers } else { Stamps::Absent };
    };
    let steps_by_one = || sample.rises(column).and_then(median) == Some(1.0) && sample.alternates(column);
    match labels.get(column).and_then(|label| detect::purpose(&label.text)) {
        _ if sample.is_text(column) => Stamps::Times(Some(1.0)),
        Some(Purpose::Time(Some(scale))) => Stamps::Times(Some(scale)),
        _ if steps_by_one() => Stamps::FrameNumbers,
        _ => Stamps::Times(None),
    }
}

/// Of several clocks, the first of those that tick most often.
fn finest(columns: impl DoubleEndedIterator<Item = usize>, sample: &Sample) -> Option<usize> {
    let ticks = columns.rev().filter_map(|column| Some((column, sample.rises(column)?.len())));
    ticks.max_by_key(|(_, ticks)| *ticks).map(|(column, _)| column)
}

fn counts_frames(column: usize, sample: &Sample) -> bool {
    let steps = sample.rises(column).unwrap_or_default();
    !sample.is_text(column)
        && steps.iter().all(|step| step.fract() == 0.0)
        && median(steps).is_some_and(|step| step <= MAX_FRAME_STEP)
}

/// Whether a rising column ever stands still.
fn repeats(column: usize, sample: &Sample) -> bool {
    sample.rises(column).is_some_and(|steps| steps.len() + 1 < sample.row_count())
}
