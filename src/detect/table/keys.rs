//! Finds the columns that say which frame, body and joint a row belongs to: by their labels, or else their contents.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::columns::{Columns, JointRows, PointColumns};
use super::section::Section;
use super::time_columns::TimeColumns;
use crate::detect::vocabulary::{Purpose, Term, says};
use crate::detect::{MIN_BODY_JOINTS, words};

/// How many columns beside the points are judged by their contents.
const MAX_JUDGED: usize = 8;
/// What pandas calls an index that has no name.
const PANDAS_INDEX_LABELS: [&str; 2] = ["index", "Unnamed: 0"];

pub fn find(points: Vec<PointColumns>, section: &Section) -> Columns {
    let mut others = OtherColumns::beside(&points, section);
    let joint_rows = if let [point] = &points[..] { others.joint_rows(point) } else { None };
    // In a table that is sorted by joint, the joints' numbers rise as a clock does.
    others.columns.retain(|&column| joint_rows != Some(JointRows::Keyed(column)));
    let clocks = TimeColumns::among(&others);
    let mut columns = Columns { points, time: clocks.time, joint_rows, ..Columns::default() };
    columns.joint_group = joint_rows.and_then(JointRows::column).and_then(|joint| others.joint_group(joint));
    columns.body = others.body(&columns.joint_keys(), clocks.shared(&section.sample));
    columns.frame = clocks.frame(&columns, &section.sample);
    columns
}

/// The columns that hold no point.
pub struct OtherColumns<'a> {
    pub section: &'a Section,
    pub first_point: usize,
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

    /// Those without a name of their own, before the points or at the very end.
    pub fn unlabelled(&self) -> impl Iterator<Item = usize> {
        let is_outside = |column: &usize| *column < self.first_point || column + 2 >= self.section.sample.width;
        let has_no_name = |column: &usize| {
            let label = self.section.label(*column);
            !label.contains(char::is_alphabetic) || PANDAS_INDEX_LABELS.contains(&label)
        };
        self.columns.iter().copied().filter(is_outside).filter(has_no_name).take(MAX_JUDGED)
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
            let (purpose, varies) = (self.section.purpose(column), sample.changes(column).next().is_some());
            // Many bodies of one joint each are one body.
            let is_id = purpose == Some(Purpose::Body);
            let is_plain_id = is_id && !says(self.section.label(column), &[Term::Person]);
            let is_free = purpose.is_none() || is_plain_id;
            let is_clock = |other: usize| !sample.is_names(other) && self.section.purpose(other).is_some();
            let is_sorted_by = || {
                let mut counters = self.first().filter(|&other| sample.restarts_with(other, column));
                counters
                    .any(|other| sample.is_names(column) && is_clock(other) || sample.follows_a_point(column, point))
            };
            let goes_round = || sample.cycles(column) && sample.alternates(column);
            // Each sign outweighs all that follow it. The first joint of a long, sorted table may fill the whole sample.
            let signs = [
                purpose == Some(Purpose::Joint) && varies,
                is_free && is_sorted_by(),
                is_free && goes_round(),
                is_id && goes_round() && sample.texts(column).collect::<HashSet<_>>().len() >= MIN_BODY_JOINTS,
                purpose == Some(Purpose::Joint),
                is_free && !varies && (sample.is_names(column) || is_plain_id) && sample.is_full() && has_stamps,
            ];
            signs.iter().position(|sign| *sign).map(|rank| {
                (Reverse(rank), sample.alternates(column), sample.is_text(column).then_some(Reverse(column)), column)
            })
        };
        let columns = self.first().chain(self.labelled(|purpose| purpose == Purpose::Joint));
        let key = columns.filter_map(evidence).max().map(|(.., column)| column);
        let counted = || sample.numbers(1 + point.all().max()?).rows_per_frame(point);
        key.map(JointRows::Keyed).or_else(|| counted().map(JointRows::Counted))
    }

    /// A column within whose values the joints are numbered afresh, as MediaPipe does for a face, a pose and two hands.
    /// Values that all have as many joints are bodies instead.
    fn joint_group(&self, joint: usize) -> Option<usize> {
        let Section { sample, .. } = self.section;
        let differ_in_size = |column: usize| {
            let mut sizes: HashMap<&str, HashSet<&str>> = HashMap::new();
            for (group, joint) in sample.texts(column).zip(sample.texts(joint)) {
                sizes.entry(group).or_default().insert(joint);
            }
            let sizes = sizes.values().map(HashSet::len);
            sizes.clone().min() < sizes.max()
        };
        let mut names = self.first().filter(|&column| {
            sample.is_names(column) && !self.section.purpose(column).is_some_and(Purpose::is_stamp) && column != joint
        });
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
