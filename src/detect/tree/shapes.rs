//! Which nodes have the shape of a point or of a pose, told without reading their arrays.

use super::route::{differ, members};
use crate::container::{Array, Entry, Tree};
use crate::detect::vocabulary::{POINTS, Term, is_decoy, says, says_only};
use crate::detect::{ArrayAxis, COORDINATE_COUNTS, Label, all_points};
use crate::model::stats::spread;

/// Two points in space, or three in a picture. Shorter lists are points, boxes and quaternions.
pub const MIN_COLUMNS: usize = 6;
/// A point may have a place in several spaces, a rotation and a box. More members than this make a pose.
const MAX_MEMBERS: usize = 4;
/// A longer list is no point, rotation or box.
const MAX_NUMBERS: usize = 9;
/// The keys of a node among which axes are looked for. A body with hands and a face mesh has 1,629 coordinates.
const MAX_KEYS: usize = 4_096;
/// The members of a node by which it is judged.
const MEMBERS_JUDGED: usize = 8;

/// How a node holds its points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    /// `[1, 2, 3, 4, 5, 6]`
    Flat,
    /// `{"Head_x": 1, "Head_y": 2}` or `{"x": [1, 3], "y": [2, 4]}`
    Labelled,
    /// `[[1, 2], [3, 4]]` or `{"Head": [1, 2]}`
    Lists,
    /// `[{"x": 1, "y": 2}]` or `{"Head": {"position": [1, 2]}}`
    Objects,
}

#[derive(Debug, Clone, Copy)]
pub struct Pose {
    pub spelling: Spelling,
    /// The numbers, where they are flat.
    pub points: usize,
    /// The length of an array's axis of people or frames, or 1.
    pub runs: usize,
}

/// An array's axes of poses, points and values, with its last axis running fastest.
pub fn axes(array: &Array) -> Option<[ArrayAxis; 3]> {
    let single = ArrayAxis::SINGLE;
    Some(match ArrayAxis::all(&array.lengths(), false)[..] {
        [numbers] if numbers.length >= MIN_COLUMNS => [single, numbers, single],
        [points, values] | [values, points] if values.may_be_coordinates() => [single, points, values],
        [runs, points, values] if values.may_be_coordinates() => [runs, points, values],
        // MATLAB keeps a Kinect's six places for people last.
        [points, values, runs] if matches!((values.length, runs.length), (2 | 3, 5 | 6)) => [runs, points, values],
        _ => return None,
    })
}

pub fn pose(node: &Tree) -> Option<Pose> {
    if let Some(array) = node.array() {
        let [runs, points, values] = axes(array)?.map(|axis| axis.length);
        return Some(Pose { spelling: if values == 1 { Spelling::Flat } else { Spelling::Lists }, points, runs });
    }
    // Only what is no object can be a box among the joints, and asking of every key would be slow.
    let points = members(node).filter(|(key, point)| point.array().is_none() || !key.is_some_and(is_decoy));
    let filled: Vec<&Tree> = points.clone().map(|(_, point)| point).filter(|point| !point.is_empty()).collect();
    let all = |test: fn(&Tree) -> bool| {
        !filled.is_empty() && spread(0..filled.len(), MEMBERS_JUDGED).all(|at| test(filled[at]))
    };
    let (spelling, points) = if all(is_short_list) {
        (Spelling::Lists, points.count())
    } else if all(is_point) {
        (Spelling::Objects, points.count())
    } else {
        let is_list = |value: &Tree| value.array().is_some_and(|array| array.lengths().len() == 1);
        let [x] = axis_keys(node, is_list)[..] else { return None };
        (Spelling::Labelled, x.array()?.count())
    };
    (!is_point(node)).then_some(Pose { spelling, points, runs: 1 })
}

pub fn is_short_list(node: &Tree) -> bool {
    node.array().is_some_and(|array| COORDINATE_COUNTS.contains(&array.count()) && array.shape.contains(&array.count()))
}

/// `{"x": 1, "y": 2}`, `{"cameraX": ..}` or `{"name": "Head", "position": [1, 2, 3]}`
pub fn is_point(node: &Tree) -> bool {
    let has_axes = |node: &Tree| (1..=MAX_MEMBERS + 1).contains(&axis_keys(node, Tree::is_scalar).len());
    let is_position = |(key, value): (Option<&str>, &Tree)| {
        let is_a_part = |key: &str| says_only(key, &[Term::Part]) && key != "pose";
        let is_named =
            |key: &str| (says(key, POINTS) || says(key, &[Term::InSpace])) && !is_decoy(key) && !is_a_part(key);
        key.is_some_and(|key| !key.ends_with(|letter: char| letter.is_ascii_digit()) && is_named(key))
            && (is_short_list(value) || has_axes(value))
    };
    !node.entries().is_empty() && !holds_a_pose(node) && (has_axes(node) || members(node).any(is_position))
}

/// A frame or a person may have a position of its own beside the joints, or a joint whose name sounds like one.
fn holds_a_pose(node: &Tree) -> bool {
    let own = || members(node).filter(|(key, value)| !value.is_empty() && !key.is_some_and(is_decoy));
    let is_large = |(key, value): (Option<&str>, &Tree)| {
        let is_long = value.array().is_some_and(|array| array.count() > MAX_NUMBERS);
        is_long && !key.is_some_and(|key| key.to_lowercase().contains("transform"))
            || members(value).nth(MAX_MEMBERS).is_some()
    };
    own().nth(MAX_MEMBERS).is_some() || own().any(is_large)
}

/// The value of each x among the keys that has a y, of those values that are wanted. A box or a quaternion has none.
pub fn axis_keys(node: &Tree, is_wanted: impl Fn(&Tree) -> bool) -> Vec<&Tree> {
    let entries: Vec<_> = node.entries().iter().take(MAX_KEYS).filter(|(_, value)| is_wanted(value)).collect();
    if !entries.iter().any(|(key, _)| key.contains(['y', 'Y'])) {
        return Vec::new();
    }
    let labels: Vec<Label> = entries.iter().map(|(key, _)| Label::plain(key)).collect();
    let is_box = node.get("width").or(node.get("w")).is_some() && node.get("z").is_none();
    all_points(&labels).iter().filter(|_| !is_box).map(|point| &entries[point.x].1).collect()
}

/// The key under which the points of a list keep their names, or else their numbers.
pub fn label_key(node: &Tree) -> Option<&str> {
    let mut points = members(node).map(|(_, point)| point).filter(|point| !point.is_empty());
    let (first, second) = (points.next()?, points.next());
    let is_label = |key: &str| says_only(key, &[Term::Joint, Term::Name, Term::Numbering, Term::Part]);
    // A label that two points share says something else, such as `"type": "joint"`.
    let differs =
        |key: &str, own: &Tree| second.and_then(|second| second.get(key)).is_none_or(|other| differ(own, other));
    let labels = first.entries().iter().filter(|(key, own)| own.is_scalar() && is_label(key) && differs(key, own));
    let rank = |(key, own): &&Entry| (own.number().is_some(), !says(key, &[Term::Joint]) && &**key != "name");
    Some(&labels.min_by_key(rank)?.0)
}
