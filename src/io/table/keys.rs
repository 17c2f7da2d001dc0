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
    let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
    let free: Vec<usize> = (0..sample.cells.max(labels.len())).filter(|column| !taken.contains(column)).collect();
    let purpose = |column: usize| {
        labels.get(column).filter(|label| label.name.is_none()).and_then(|label| detect::purpose(&label.text))
    };
    let labelled = |wanted: fn(Purpose) -> bool| -> Vec<usize> {
        free.iter().copied().filter(|&column| purpose(column).is_some_and(wanted)).collect()
    };
    let first_point = taken.iter().copied().min().unwrap_or(0);
    let has_no_name =
        |column: &usize| labels.get(*column).is_none_or(|label| !label.text.contains(char::is_alphabetic));
    let is_outside = |column: &usize| *column < first_point || *column + 2 >= sample.width;
    let unnamed: Vec<usize> =
        free.iter().copied().filter(has_no_name).filter(is_outside).take(MAX_UNNAMED_KEYS).collect();

    let times = labelled(|purpose| matches!(purpose, Purpose::Time(_)));
    let mut time = finest(times.into_iter(), sample);
    let mut frame = labelled(|purpose| purpose == Purpose::Frame)
        .into_iter()
        .find(|&column| !sample.is_text(column) && sample.rises(column).is_some());
    let runs = |column: &usize| {
        sample
            .rises(*column)
            .is_some_and(|steps| steps.len() > 2 && (*column < first_point || steps.len() + 1 == sample.row_count()))
    };
    let (counters, clocks): (Vec<usize>, Vec<usize>) =
        unnamed.iter().copied().filter(runs).partition(|&column| counts_frames(column, sample));
    time = time.or_else(|| finest(clocks.into_iter(), sample));

    let bodies = labelled(|purpose| purpose == Purpose::Body);
    let joint_rows = (points.len() == 1).then(|| {
        let is_plain_id = |column: &usize| purpose(*column).is_none() || words::compact(&labels[*column].text) == "id";
        let mut keys = labelled(|purpose| purpose == Purpose::Joint);
        if keys.is_empty() {
            keys.extend(
                free.iter()
                    .copied()
                    .filter(is_plain_id)
                    .filter(|&column| sample.cycles(column) && sample.alternates(column)),
            );
        }
        let key = keys.iter().copied().find(|&column| sample.is_text(column)).or(keys.last().copied());
        let counted = || {
            detect::rows_per_frame(&sample.numbers(sample.cells.max(labels.len())), &points[0]).map(JointRows::Counted)
        };
        key.map(JointRows::Keyed).or_else(counted)
    });
    let joint_rows = joint_rows.flatten();
    let is_joint = |column: usize| joint_rows == Some(JointRows::Keyed(column));
    // A counter that never repeats numbers the rows, which are the frames only where a row is a whole pose.
    let repeats = |column: usize| sample.rises(column).is_some_and(|steps| steps.len() + 1 < sample.row_count());
    let shares_frames = time.into_iter().chain(frame).chain(counters.iter().copied()).any(repeats);
    let recurs =
        |column: &usize| sample.texts(*column).collect::<HashSet<_>>().len() < sample.row_count() || shares_frames;
    let unnamed_body = || {
        unnamed
            .iter()
            .copied()
            .find(|&column| shares_frames && column < first_point && !is_joint(column) && sample.cycles(column))
    };
    let body = bodies.iter().copied().filter(|&column| !is_joint(column)).find(recurs).or_else(unnamed_body);
    let row_is_frame = body.is_none() && joint_rows.is_none();
    frame = frame.filter(|&column| joint_rows.is_none() || repeats(column) || sample.row_count() < 2);
    frame = frame.or_else(|| counters.iter().copied().rfind(|&column| row_is_frame || repeats(column)));
    Columns { points, time, frame, body, joint_rows }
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
