//! Finds the columns that belong together as x, y and z.
//!
//! A triple is a label with an `x` in it whose twin with a `y` there exists too. That needs no knowledge of where a
//! program puts the axis: `SpineBase_X`, `X_NOSE`, `x0` and `HEADX` are all found the same way.

use std::collections::{HashMap, VecDeque};

use super::columns::PointColumns;

/// The three axes, and the fourth that marks something else.
const ALPHABETS: [[char; 4]; 3] = [['x', 'y', 'z', 'w'], ['0', '1', '2', '3'], ['1', '2', '3', '4']];
/// Numbers pass for axes too easily (`price1`, `price2`) unless this many joints agree.
const MIN_NUMBERED_TRIPLES: usize = 5;
/// How many of a label's last `x`s are tried, which bounds the work on a long one.
const MAX_PLACES: usize = 4;

/// A column's header rows, collapsed into one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    /// The cell with the axis in it.
    pub text: String,
    /// The joint's name, where a row above gives it.
    pub name: Option<String>,
    /// Other cells above or below, such as `Rotation` or `mm`.
    pub notes: Vec<String>,
}

impl Label {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

pub struct Triple {
    pub columns: PointColumns,
    /// The label with a space for its axis.
    pub rest: String,
    /// A single letter before the axis, as in `RX` or `_qx`.
    pub glued: Option<char>,
    /// The column of a `w`, as in a quaternion or a box.
    pub fourth: Option<usize>,
}

pub fn find(labels: &[Label]) -> Vec<Triple> {
    let spelled = |axes: [char; 4]| {
        let triples = Search::new(labels, axes).run();
        Some(triples).filter(|triples| triples.len() >= if axes[0].is_numeric() { MIN_NUMBERED_TRIPLES } else { 1 })
    };
    ALPHABETS.into_iter().find_map(spelled).unwrap_or_default()
}

/// Twins share their name and their nearest note, and differ in the axis alone.
type Key<'a> = (String, Option<&'a String>, Option<&'a String>);

struct Search<'a> {
    labels: &'a [Label],
    axes: [char; 4],
    /// The columns that no triple has taken, in order, since labels repeat.
    unused: HashMap<Key<'a>, VecDeque<usize>>,
}

impl<'a> Search<'a> {
    fn new(labels: &'a [Label], axes: [char; 4]) -> Self {
        let mut unused: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (column, label) in labels.iter().enumerate() {
            unused.entry(key(label, &label.text)).or_default().push_back(column);
        }
        Self { labels, axes, unused }
    }

    fn run(mut self) -> Vec<Triple> {
        (0..self.labels.len()).filter_map(|column| self.triple_from(column)).collect()
    }

    fn triple_from(&mut self, x: usize) -> Option<Triple> {
        let label = &self.labels[x];
        let lower = label.text.to_ascii_lowercase();
        let places = lower.rmatch_indices(self.axes[0]).take(MAX_PLACES);
        let (before, after) = places
            .map(|(at, _)| (&label.text[..at], &label.text[at + 1..]))
            .find(|sides| self.is_axis(label, *sides))?;
        let twin = |axis: char| key(label, &format!("{before}{axis}{after}"));
        let mut take = |axis| self.unused.get_mut(&twin(axis))?.pop_front();
        let columns = PointColumns { x, y: take(self.axes[1])?, z: take(self.axes[2]), ..PointColumns::default() };
        let fourth = take(self.axes[3]);
        let mut letters = before.chars().rev().take_while(|letter| letter.is_alphabetic());
        let glued = letters.next().filter(|_| letters.next().is_none()).map(|letter| letter.to_ascii_lowercase());
        Some(Triple { columns, rest: format!("{before} {after}"), glued, fourth })
    }

    /// Whether what stands between these two parts of a label is its axis.
    fn is_axis(&self, label: &'a Label, (before, after): (&str, &str)) -> bool {
        let columns = |text: &str| self.unused.get(&key(label, text));
        let twin = |axis: char| columns(&format!("{before}{axis}{after}"));
        let has_y = twin(self.axes[1]).is_some_and(|columns| !columns.is_empty());
        if !self.axes[0].is_numeric() {
            return has_y;
        }
        let stands_alone = !before.ends_with(char::is_numeric) && !after.contains(char::is_alphanumeric);
        // pandas turns a name that repeats into `Head`, `Head.1`, `Head.2`.
        let has_earlier = self.axes[0] == '1' && twin('0').or(columns(before.trim_end_matches('.'))).is_some();
        has_y && stands_alone && !has_earlier && twin(self.axes[3]).is_none()
    }
}

fn key<'a>(label: &'a Label, text: &str) -> Key<'a> {
    (text.to_ascii_lowercase(), label.name.as_ref(), label.notes.first())
}
