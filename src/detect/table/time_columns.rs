//! Finds the columns that say when a row was recorded.

use super::columns::Columns;
use super::keys::OtherColumns;
use super::sample::Sample;
use super::section::Section;
use crate::container::{Stamps, excerpt};
use crate::detect::vocabulary::{Purpose, purpose};
use crate::model::stats::median;

/// Whole numbers that rise by no more than this count frames, and not milliseconds.
const MAX_FRAME_STEP: f64 = 4.0;

pub struct TimeColumns {
    pub time: Option<usize>,
    labelled_frame: Option<usize>,
    /// Columns without a label that count up in whole numbers.
    counters: Vec<usize>,
}

impl TimeColumns {
    pub fn among(others: &OtherColumns) -> Self {
        let sample = &others.section.sample;
        // After the points stand class labels, which rise too, but not in every row.
        let runs = |column: &usize| {
            sample.rises(*column).is_some_and(|steps| steps.len() > 2)
                && (*column < others.first_point || !sample.pauses(*column))
        };
        let (counters, clocks): (Vec<usize>, Vec<usize>) =
            others.unlabelled().filter(runs).partition(|&column| counts_frames(column, sample));
        let labelled_times = || others.labelled(Purpose::is_time).filter(|&column| !sample.is_pictures(column));
        // Shuffled frame numbers are sorted later.
        let is_shuffled = |column: usize| {
            sample.repeats_in(&[column]) == 0 && sample.values(column).all(|value| value.fract() == 0.0)
        };
        let is_counter =
            |column: &usize| !sample.is_text(*column) && (sample.rises(*column).is_some() || is_shuffled(*column));
        let pictures = || others.first().find(|&column| sample.is_pictures(column));
        let labelled_frame = {
            let counters = || others.labelled(|purpose| purpose == Purpose::Frame).filter(is_counter);
            counters()
                .find(|&column| sample.changes(column).next().is_some())
                .or_else(pictures)
                .or_else(|| counters().next())
        };
        let backwards = || labelled_times().find(|&column| labelled_frame.is_none() && sample.falls(column));
        let time = finest(labelled_times(), sample).or_else(|| finest(clocks.into_iter(), sample)).or_else(backwards);
        Self { time, labelled_frame, counters }
    }

    /// A time or frame column in which several rows have the same value.
    pub fn shared(&self, sample: &Sample) -> Option<usize> {
        let all = self.labelled_frame.iter().chain(&self.time).chain(&self.counters);
        all.copied().find(|&column| sample.pauses(column))
    }

    /// A counter that never stands still numbers the rows, which are the frames only where a row is a whole frame.
    pub fn frame(&self, columns: &Columns, sample: &Sample) -> Option<usize> {
        let row_is_pose = columns.joint_rows.is_none();
        let row_is_frame = row_is_pose && columns.body.is_none();
        (self.labelled_frame.filter(|&column| row_is_pose || sample.pauses(column)))
            .or_else(|| self.counters.iter().copied().rfind(|&column| row_is_frame || sample.pauses(column)))
    }
}

/// What the numbers in the time column, or else in the frame column, are.
pub fn stamps(columns: &Columns, Section { labels, sample, .. }: &Section) -> Stamps {
    let Some(column) = columns.time else {
        return if columns.frame.is_some() { Stamps::FrameNumbers } else { Stamps::Absent };
    };
    let steps_by_one = || sample.rises(column).and_then(median) == Some(1.0) && sample.alternates(column);
    match labels.get(column).and_then(|label| purpose(&label.text)) {
        _ if sample.is_text(column) => Stamps::Times(Some(1.0)),
        Some(Purpose::Time(Some(scale))) => Stamps::Times(Some(scale)),
        _ if steps_by_one() => Stamps::FrameNumbers,
        _ => Stamps::Times(None),
    }
}

/// A warning where the header promises times, and the rows are played in the file's order all the same.
pub fn disorder(columns: &Columns, section: &Section) -> Option<String> {
    let Section { sample, .. } = section;
    let is_disordered = |column: &usize| {
        section.purpose(*column).is_some_and(Purpose::is_time)
            && sample.rises(*column).is_none()
            && 2 * sample.changes(*column).count() > sample.row_count()
    };
    let is_only_clock = |column: &usize| columns.frame.is_none() && columns.time.is_none_or(|time| time == *column);
    let column = OtherColumns::beside(&columns.points, section).first().filter(is_only_clock).find(is_disordered)?;
    Some(format!(
        "the times in the column {} do not increase, so they are ignored and the rows play in the file's order; if \
         that is wrong, sort the rows by time",
        excerpt(section.label(column))
    ))
}

/// Of several clocks, the first of those that tick most often.
fn finest(columns: impl DoubleEndedIterator<Item = usize>, sample: &Sample) -> Option<usize> {
    let ticks = columns.rev().filter_map(|column| Some((column, sample.rises(column)?.len())));
    ticks.max_by_key(|(_, ticks)| *ticks).map(|(column, _)| column)
}

fn counts_frames(column: usize, sample: &Sample) -> bool {
    let steps = sample.rises(column).unwrap_or_default();
    sample.is_pictures(column)
        || !sample.is_text(column)
            && steps.iter().all(|step| step.fract() == 0.0)
            && median(steps).is_some_and(|step| step <= MAX_FRAME_STEP)
}
