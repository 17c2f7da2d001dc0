//! Finds the columns that say which time, frame, body and joint a row belongs to: by their labels, or else their
//! contents.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::columns::{Columns, JointRows, PointColumns};
use super::sample::Sample;
use super::section::Section;
use crate::detect::vocabulary::{Purpose, Term, says};
use crate::detect::{MIN_BODY_JOINTS, words};
use crate::model::stats::median;

/// How many columns beside the points are judged by their contents.
const MAX_JUDGED: usize = 8;
/// Whole numbers that rise by no more than this count frames, and not milliseconds.
const MAX_FRAME_STEP: f64 = 4.0;
/// What pandas calls an index that has no name.
const PANDAS_INDEX_LABELS: [&str; 2] = ["index", "Unnamed: 0"];

pub fn find(points: Vec<PointColumns>, section: &Section) -> Columns {
    let (mut others, sample) = (OtherColumns::beside(&points, section), &section.sample);
    let joint_rows = if let [point] = &points[..] { others.joint_rows(point) } else { None };
    let mut columns = Columns { points, joint_rows, ..Columns::default() };
    if let Some(JointRows::Keyed(joint)) = joint_rows {
        // In a table that is sorted by joint, the joints' numbers rise as a clock does.
        others.columns.retain(|column| *column != joint);
        columns.joint_group = others.joint_group(joint);
    }
    let (counters, clocks): (Vec<usize>, Vec<usize>) = others.rising().partition(|&own| counts_frames(own, sample));
    let labelled_frame = others.labelled_frame();
    let labelled_times = || others.labelled(Purpose::is_time).filter(|&column| !sample.is_pictures(column));
    let backwards = || labelled_times().find(|&column| labelled_frame.is_none() && sample.falls(column));
    columns.time = finest(labelled_times(), sample).or_else(|| finest(clocks.into_iter(), sample)).or_else(backwards);
    let mut stamps = labelled_frame.iter().chain(&columns.time).chain(&counters).copied();
    columns.body = others.body(&columns.joint_keys(), stamps.find(|&column| sample.pauses(column)));
    // A counter that never stands still numbers the rows, which are the frames only where a row is a whole frame.
    let row_is_frame = joint_rows.is_none() && columns.body.is_none();
    let counter = || counters.into_iter().rfind(|&column| row_is_frame || sample.pauses(column));
    columns.frame = labelled_frame.filter(|&column| joint_rows.is_none() || sample.pauses(column)).or_else(counter);
    columns
}

/// For a table in which each row is known to be a whole pose.
pub fn of_poses(points: Vec<PointColumns>, section: &Section) -> Columns {
    Columns { joint_rows: None, joint_group: None, ..find(points, section) }
}

/// The columns that hold no point.
pub struct OtherColumns<'a> {
    pub section: &'a Section,
    first_point: usize,
    columns: Vec<usize>,
}

impl<'a> OtherColumns<'a> {
    pub fn beside(points: &[PointColumns], section: &'a Section) -> Self {
        let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
        let columns = (0..section.width()).filter(|column| !taken.contains(column)).collect();
        Self { section, first_point: taken.into_iter().min().unwrap_or(0), columns }
    }

    pub fn labelled(&self, wanted: fn(Purpose) -> bool) -> impl DoubleEndedIterator<Item = usize> {
        self.columns.iter().copied().filter(move |&column| self.section.purpose(column).is_some_and(wanted))
    }

    /// Those without a name of their own, before the points or at the very end, that rise as a clock does.
    fn rising(&self) -> impl Iterator<Item = usize> {
        let Section { sample, .. } = self.section;
        let is_outside = |column: &usize| *column < self.first_point || column + 2 >= sample.width;
        let has_no_name = |column: &usize| {
            let label = self.section.label(*column);
            !label.contains(char::is_alphabetic) || PANDAS_INDEX_LABELS.contains(&label)
        };
        let unlabelled = self.columns.iter().copied().filter(is_outside).filter(has_no_name).take(MAX_JUDGED);
        let rising = unlabelled.filter(|&column| sample.rises(column).is_some_and(|steps| steps.len() > 2));
        // After the points stand class labels, which rise too, but not in every row.
        rising.filter(|&column| column < self.first_point || !sample.pauses(column))
    }

    /// One that is labelled as the frame, or that names pictures.
    fn labelled_frame(&self) -> Option<usize> {
        let Section { sample, .. } = self.section;
        // Shuffled frame numbers are sorted later.
        let is_shuffled = |own: usize| sample.texts(own).all_unique() && sample.values(own).all(|at| at.fract() == 0.0);
        let is_counter = |own: &usize| !sample.is_text(*own) && (sample.rises(*own).is_some() || is_shuffled(*own));
        let counters = || self.labelled(|purpose| purpose == Purpose::Frame).filter(is_counter);
        let pictures = || self.first().find(|&column| sample.is_pictures(column));
        counters().find(|&column| sample.varies(column)).or_else(pictures).or_else(|| counters().next())
    }

    /// The first few, whatever their labels.
    pub fn first(&self) -> impl Iterator<Item = usize> + Clone {
        self.columns.iter().copied().take(MAX_JUDGED)
    }

    /// For a table with one point in a row: how its joints are told apart, if there are several. Of the columns with the
    /// best evidence, one that changes in every row wins, and then names beat numbers.
    fn joint_rows(&self, point: &PointColumns) -> Option<JointRows> {
        let Section { sample, .. } = self.section;
        let has_stamps = self.labelled(Purpose::is_stamp).next().is_some();
        let evidence = |column: usize| {
            let (purpose, varies) = (self.section.purpose(column), sample.varies(column));
            // Many bodies of one joint each are one body.
            let is_id = purpose == Some(Purpose::Body);
            let is_plain_id = is_id && !says(self.section.label(column), &[Term::Person]);
            let is_free = purpose.is_none() || is_plain_id;
            let is_clock = |other: usize| !sample.is_names(other) && self.section.purpose(other).is_some();
            let is_series = |other| sample.is_names(column) && is_clock(other) || sample.follows_a_point(column, point);
            let is_sorted_by = || self.first().any(|other| sample.restarts_with(other, column) && is_series(other));
            let goes_round = || sample.cycles(column) && sample.alternates(column);
            // Each sign outweighs all that follow it. The first joint of a long, sorted table may fill the whole sample.
            let signs = [
                purpose == Some(Purpose::Joint) && varies,
                is_free && is_sorted_by(),
                is_free && goes_round(),
                is_id && goes_round() && sample.texts(column).unique().count() >= MIN_BODY_JOINTS,
                purpose == Some(Purpose::Joint),
                is_free && !varies && (sample.is_names(column) || is_plain_id) && sample.is_full() && has_stamps,
            ];
            signs.iter().position(|sign| *sign).map(|rank| {
                (Reverse(rank), sample.alternates(column), sample.is_text(column).then_some(Reverse(column)), column)
            })
        };
        let columns = self.first().chain(self.labelled(|purpose| purpose == Purpose::Joint));
        let key = columns.filter_map(evidence).max().map(|(.., column)| column);
        key.map(JointRows::Keyed).or_else(|| sample.rows_per_frame(point).map(JointRows::Counted))
    }

    /// A column within whose values the joints are numbered afresh, as MediaPipe does for a face, a pose and two hands.
    /// Values that all have as many joints are bodies instead.
    fn joint_group(&self, joint: usize) -> Option<usize> {
        let Section { sample, .. } = self.section;
        let differ_in_size = |own| {
            !sample.texts(own).zip(sample.texts(joint)).unique().counts_by(|(group, _)| group).values().all_equal()
        };
        let is_stamp = |column| self.section.purpose(column).is_some_and(Purpose::is_stamp);
        let mut names = self.first().filter(|&column| sample.is_names(column) && !is_stamp(column));
        names.find(|&column| !sample.is_text(joint) && sample.restarts_with(joint, column) && differ_in_size(column))
    }

    /// `shared_stamp` is a time or frame column in which several rows have the same value.
    fn body(&self, joint_keys: &[usize], shared_stamp: Option<usize>) -> Option<usize> {
        let Section { sample, .. } = self.section;
        // An id that never comes again, though the frames go on, numbers the rows.
        let is_one_moment = shared_stamp.is_some_and(|stamp| sample.changes(stamp).nth(1).is_none());
        let recurs = |column: usize| is_one_moment || sample.repeats_in(&[column]) > 0;
        let clashes =
            |id: &[usize]| shared_stamp.map_or(0, |stamp| sample.repeats_in(&[&[stamp], joint_keys, id].concat()));
        let labelled =
            self.labelled(|purpose| purpose == Purpose::Body).filter(|&column| !joint_keys.contains(&column));
        // A sensor gives the place of someone who has left to the next person, but not their tracking id.
        let is_track = |column: usize| words::compact(self.section.label(column)).starts_with("track");
        let labelled =
            labelled.filter(|&column| recurs(column)).min_by_key(|&column| (clashes(&[column]), !is_track(column)));
        // Under any other label, an id is what tells apart the rows of one moment.
        let is_outside = |column: usize| column < self.first_point || column + 1 == sample.width;
        let settles = |column: usize| sample.cycles(column) && 10 * clashes(&[column]) < clashes(&[]);
        let mut others = self.first().chain(self.columns.last().copied());
        labelled.or_else(|| others.find(|&column| is_outside(column) && settles(column)))
    }
}

/// Of several clocks, the first of those that tick most often.
fn finest(columns: impl DoubleEndedIterator<Item = usize>, sample: &Sample) -> Option<usize> {
    let ticks = columns.rev().filter_map(|column| Some((column, sample.rises(column)?.len())));
    ticks.max_by_key(|(_, ticks)| *ticks).map(|(column, _)| column)
}

fn counts_frames(column: usize, sample: &Sample) -> bool {
    let steps = sample.rises(column).unwrap_or_default();
    let are_whole = !sample.is_text(column) && steps.iter().all(|step| step.fract() == 0.0);
    sample.is_pictures(column) || are_whole && median(steps).is_some_and(|step| step <= MAX_FRAME_STEP)
}
