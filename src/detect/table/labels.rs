//! What a header's labels say: which columns belong together as x, y and z, with their name, unit and confidence.
//!
//! A triple is a label with an `x` in it whose twin with a `y` there exists too. That needs no knowledge of where a
//! program puts the axis: `SpineBase_X`, `X_NOSE`, `x0` and `HEADX` are all found the same way.

use std::collections::{HashMap, HashSet, VecDeque};

use itertools::Itertools;

use super::columns::PointColumns;
use crate::detect::vocabulary::{Term, means};
use crate::detect::words::{self, Word};
use crate::model::Unit;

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

    /// For a column under a joint's name.
    pub fn under(name: &str, text: impl Into<String>) -> Self {
        Self { text: text.into(), name: Some(name.into()), notes: Vec::new() }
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

pub fn triples(labels: &[Label]) -> Vec<Triple> {
    let spelled = |axes: [char; 4]| {
        let mut unused: Unused = HashMap::new();
        for (column, label) in labels.iter().enumerate() {
            unused.entry(key(label, &label.text)).or_default().push_back(column);
        }
        let triples = labels.iter().enumerate().filter_map(|(x, label)| triple_from(x, label, axes, &mut unused));
        let least = if axes[0].is_numeric() { MIN_NUMBERED_TRIPLES } else { 1 };
        Some(triples.collect_vec()).filter(|triples| triples.len() >= least)
    };
    ALPHABETS.into_iter().find_map(spelled).unwrap_or_default()
}

/// Twins share their name and their nearest note, and differ in the axis alone.
type Key<'a> = (String, Option<&'a String>, Option<&'a String>);

/// The columns that no triple has taken, in order, since labels repeat.
type Unused<'a> = HashMap<Key<'a>, VecDeque<usize>>;

fn triple_from<'a>(x: usize, label: &'a Label, axes: [char; 4], unused: &mut Unused<'a>) -> Option<Triple> {
    let is_axis = |(before, after): &(&str, &str)| {
        let columns = |text: &str| unused.get(&key(label, text));
        let twin = |axis: char| columns(&format!("{before}{axis}{after}"));
        let stands_alone = !before.ends_with(char::is_numeric) && !after.contains(char::is_alphanumeric);
        // pandas turns a name that repeats into `Head`, `Head.1`, `Head.2`.
        let has_earlier = || axes[0] == '1' && twin('0').or(columns(before.trim_end_matches('.'))).is_some();
        twin(axes[1]).is_some_and(|columns| !columns.is_empty())
            && (!axes[0].is_numeric() || stands_alone && !has_earlier() && twin(axes[3]).is_none())
    };
    let lower = label.text.to_ascii_lowercase();
    let places = lower.rmatch_indices(axes[0]).take(MAX_PLACES);
    let (before, after) = places.map(|(at, _)| (&label.text[..at], &label.text[at + 1..])).find(is_axis)?;
    let mut take = |axis| unused.get_mut(&key(label, &format!("{before}{axis}{after}")))?.pop_front();
    let columns = PointColumns { x, y: take(axes[1])?, z: take(axes[2]), ..PointColumns::default() };
    let letters = before.chars().rev().take_while(|letter| letter.is_alphabetic());
    let glued = letters.exactly_one().ok().map(|letter| letter.to_ascii_lowercase());
    Some(Triple { columns, rest: format!("{before} {after}"), glued, fourth: take(axes[3]) })
}

fn key<'a>(label: &'a Label, text: &str) -> Key<'a> {
    (text.to_ascii_lowercase(), label.name.as_ref(), label.notes.first())
}

/// Every triple as a point, under its name as it stands.
pub fn all_points(labels: &[Label]) -> Vec<PointColumns> {
    let point = |Triple { columns, rest, .. }| {
        let name = labels[columns.x].name.as_deref().or(rest.strip_suffix("_ ")).unwrap_or(&rest);
        PointColumns { name: name.into(), ..columns }
    };
    triples(labels).into_iter().map(point).collect()
}

/// The label without its axis, its words for a position, its unit, or the punctuation that they leave.
pub fn name_of(triple: &Triple, label: &Label) -> String {
    let text = label.name.as_deref().unwrap_or(&triple.rest);
    let (mut words, is_position) = (words::split(text), |word: &Word| means(&word.text, &[Term::Position]));
    if label.name.is_some() && !words.iter().any(is_position) {
        return text.into();
    }
    let is_unit = |word: &Word| {
        word.text != "in" && length_unit(&word.text).is_some() && text[..word.span.start].ends_with(is_punctuation)
    };
    let mut end = text.len();
    while let Some(last) = words.pop_if(|last| is_position(last) || is_unit(last)) {
        end = last.span.start;
    }
    let first = words.iter().position(|word| !is_position(word));
    let start = first.map_or(end, |first| if first == 0 { 0 } else { words[first].span.start });
    text[start..end].trim_matches(is_punctuation).into()
}

fn is_punctuation(letter: char) -> bool {
    letter.is_whitespace() || "_.:-/([])".contains(letter)
}

pub fn unit_of(triple: &Triple, label: &Label) -> Option<Unit> {
    let ending = triple.rest.rsplit(['(', '[', '_']).next().map(|unit| unit.trim_matches([')', ']', ' ']));
    label.notes.iter().map(String::as_str).chain(ending).find_map(length_unit)
}

pub fn attach_confidences(points: &mut [PointColumns], labels: &[Label]) {
    let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
    let mut by_name: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (column, label) in labels.iter().enumerate().filter(|(column, _)| !taken.contains(column)) {
        let words = words::split(&label.text);
        let is_confidence = |word: &&Word| means(&word.text, &[Term::Confidence, Term::State]);
        let trailing = words.iter().rev().take_while(is_confidence).count();
        let leading = words.iter().take_while(is_confidence).count().min(1);
        let rest = if trailing > 0 { &words[..words.len() - trailing] } else { &words[leading..] };
        if rest.len() < words.len() {
            let own = || rest.iter().map(|word| word.text.as_str()).collect();
            by_name.entry(label.name.as_deref().map_or_else(own, words::compact)).or_default().push_back(column);
        }
    }
    for point in points {
        point.confidence =
            by_name.get_mut(&words::compact(&point.name)).and_then(VecDeque::pop_front).or(point.confidence);
    }
}

fn length_unit(text: &str) -> Option<Unit> {
    text.parse().ok().filter(|_| text != "none")
}
