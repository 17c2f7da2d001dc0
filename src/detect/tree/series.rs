//! Flattens a node whose members each run through the frames: columns, an array for each axis, or one for each joint.

use itertools::Itertools;

use super::route::{Step, follow, members, numbered_stem};
use super::shapes::{self, MIN_COLUMNS, Spelling};
use super::siblings::Siblings;
use super::slots::{self, AXIS_NAMES, Cursor, Key, Slot};
use crate::container::{Column, Entry, Tree, check_unpacked};
use crate::detect::continuity::is_continuous;
use crate::detect::vocabulary::{Purpose, Term, is_decoy, purpose, says, says_only};
use crate::detect::{COORDINATE_COUNTS, Flattened, Label, Shape, all_points};
use crate::error::Result;
use crate::model::stats::spread;

/// Two arrays of one shape are more often a prediction and its truth.
const MIN_JOINTS: usize = 3;
const FRAMES_JUDGED: usize = 200;

#[derive(Debug, Clone, Copy)]
pub struct Series {
    frames: usize,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// The keys name axes, as `x` and `Head_y` do.
    Axes,
    Joints,
    /// Columns whose keys say nothing.
    Columns,
}

/// The frames of a column or a matrix. Two or three numbers under each name are the points of one pose.
fn column_length(node: &Tree) -> Option<usize> {
    let is_a_cell = |(key, value): &Entry| value.is_scalar() && key.parse::<f64>().is_ok();
    let length = match node {
        Tree::Array(array) => match array.lengths()[..] {
            [values, frames] if COORDINATE_COUNTS.contains(&values) => frames,
            [frames] | [frames, _] => frames,
            _ => 0,
        },
        Tree::List(items) if items.iter().all(Tree::is_scalar) => items.len(),
        Tree::Map(entries) if entries.iter().all(is_a_cell) => entries.len(),
        _ => 0,
    };
    Some(length).filter(|length| length > COORDINATE_COUNTS.end())
}

/// The frames of one point, which may be wrapped with its name, times and scores.
fn joint_length(node: &Tree) -> Option<usize> {
    let own = |node: &Tree| {
        let pose = shapes::pose(node).filter(|pose| pose.spelling != Spelling::Flat && pose.runs == 1)?;
        // Points with names are the joints of a pose.
        let has_names =
            pose.spelling != Spelling::Labelled && (!node.entries().is_empty() || shapes::label_key(node).is_some());
        Some(pose.points).filter(|frames| frames > COORDINATE_COUNTS.end() && !has_names)
    };
    let inner = members(node).filter(|(key, _)| key.is_some_and(|key| !is_decoy(key)));
    own(node).or_else(|| inner.take(8).find_map(|(_, inner)| own(inner)))
}

/// How many have the length that most have, and that length.
fn commonest(lengths: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    lengths.counts().into_iter().map(|(length, count)| (count, length)).max()
}

/// Whether the members are joints, and not frames or people. Where they are only numbered, the motion tells.
fn are_joints(node: &Tree) -> bool {
    if let Some(stem) = numbered_stem(node) {
        return says(stem, &[Term::Joint]) || !says(stem, &[Term::Frame, Term::Person]) && moves_smoothly(node);
    }
    let names_a_joint = |key: &str| {
        let name = members(node).next().and_then(|(_, first)| first.get(key));
        let names_others = says_only(key, &[Term::Person]) || says(key, &[Term::Frame]);
        let is_name = says(key, &[Term::Joint]) || says_only(key, &[Term::Name]);
        is_name && !names_others && name.is_some_and(|name| name.number().is_none())
    };
    !node.entries().is_empty() || shapes::label_key(node).is_some_and(names_a_joint)
}

/// Whether the points of the first member are nearer to each other than to those of the second.
fn moves_smoothly(node: &Tree) -> bool {
    let arrays = members(node).filter_map(|(_, member)| member.array());
    let mut arrays = arrays.filter_map(|array| Some((array.numbers().ok()?, shapes::axes(array)?)));
    let Some(((first, [_, frames, values]), (second, _))) = arrays.next_tuple() else { return false };
    let starts = spread(0..frames.length, FRAMES_JUDGED).map(|frame| frame * frames.stride);
    let steps = |other: &[f64], lag: usize| {
        let change = |at: usize| Some((first[at] - other.get(at + lag)?).abs());
        starts
            .clone()
            .filter_map(|start| values.offsets().map(|at| change(start + at)).sum::<Option<f64>>())
            .collect_vec()
    };
    is_continuous(steps(&first, frames.stride), steps(&second, 0))
}

impl Series {
    pub fn of(node: &Tree) -> Option<Self> {
        let axes = shapes::axis_keys(node, |value| column_length(value).is_some());
        if let Some((_, frames)) = commonest(axes.into_iter().filter_map(column_length)) {
            return Some(Self { frames, kind: Kind::Axes });
        }
        let joints = members(node).filter(|(key, _)| !key.is_some_and(is_decoy));
        let joints = are_joints(node).then(|| commonest(joints.filter_map(|(_, member)| joint_length(member))));
        if let Some((_, frames)) = joints.flatten().filter(|(count, _)| *count >= MIN_JOINTS) {
            return Some(Self { frames, kind: Kind::Joints });
        }
        let columns =
            node.entries().iter().filter(|(_, value)| value.array().is_none_or(|own| own.lengths().len() == 1));
        let (count, frames) = commonest(columns.filter_map(|(_, value)| column_length(value)))?;
        (count >= MIN_COLUMNS).then_some(Self { frames, kind: Kind::Columns })
    }

    /// Whether a member is one of the table's columns or joints.
    pub fn takes(self, member: &Tree) -> bool {
        let is_matrix = member.array().is_some_and(|array| array.lengths().len() > 1);
        column_length(member) == Some(self.frames) && (!is_matrix || self.kind == Kind::Axes)
            || self.kind == Kind::Joints && joint_length(member) == Some(self.frames)
    }

    pub fn flatten(self, tree: &Tree, route: &[Step]) -> Result<Flattened> {
        let node = follow(tree, route);
        let (label, mut columns, mut first) = (shapes::label_key(node), Vec::new(), None);
        for (index, (key, member)) in members(node).enumerate().filter(|(_, (_, member))| self.takes(member)) {
            let name = Key::of_member(index, key, member, label).to_string();
            let is_joint = self.kind == Kind::Joints && joint_length(member).is_some();
            let own = self.columns(member, if is_joint { "" } else { &name })?.into_iter();
            let (plain, of_joint): (Vec<_>, Vec<_>) =
                own.partition(|(text, _)| !is_joint || purpose(text).is_some_and(Purpose::is_stamp));
            // Each joint may bring the same times. They come first, where `--layout` counts on them.
            if !is_joint || first.is_none() {
                columns.extend(plain.into_iter().map(|(text, column)| (Label::plain(&text), column)));
            }
            columns.extend(of_joint.into_iter().map(|(text, column)| (Label::under(&name, text), column)));
            first = first.or(is_joint.then_some(index));
            check_unpacked(columns.len().saturating_mul(self.frames * size_of::<f64>()))?;
        }
        // A rate may stand beside each series.
        let inner = first.map(|index| Step::Member(index, String::new()));
        let siblings = Siblings::of(tree, &[route, inner.as_slice()].concat());
        let (labels, columns): (Vec<Label>, Vec<Column>) = columns.into_iter().unzip();
        let mut metadata = siblings.facts();
        if !labels.iter().any(|label| purpose(&label.text).is_some_and(Purpose::is_stamp)) {
            siblings.add_stamps(&[self.frames], &mut metadata);
        }
        let points = all_points(&labels);
        if self.kind == Kind::Joints {
            metadata.names = points.iter().map(|point| point.name.clone()).collect();
        }
        siblings.add_names(&[points.len()], &mut metadata);
        slots::table(columns, (0..self.frames).collect(), Shape { labels, ..Shape::default() }, metadata)
    }

    fn columns(self, node: &Tree, path: &str) -> Result<Vec<(String, Column)>> {
        let under = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}_{key}") };
        let is_column = column_length(node) == Some(self.frames);
        if is_column && let Some(array) = node.array() {
            let (numbers, width) = (array.numbers()?, array.count() / self.frames);
            let (down, across) = if array.lengths()[0] == self.frames { (width, 1) } else { (1, self.frames) };
            let label = |index: usize| match width {
                1 => path.to_owned(),
                2..=4 if self.kind == Kind::Joints => under(AXIS_NAMES[index]),
                _ => under(&index.to_string()),
            };
            let cells = |index| (0..self.frames).map(|frame| numbers[frame * down + index * across]).collect();
            Ok((0..width).map(|index| (label(index), Column::Numbers(cells(index)))).collect())
        } else if is_column || node.items().len() == self.frames {
            let (mut slot, mut cursor) = (Slot::default(), Cursor::default());
            for item in node.items().iter().chain(node.entries().iter().map(|(_, value)| value)) {
                if item.is_scalar() { slot.set_scalar(&mut cursor, item) } else { slot.fill(&mut cursor, item) }?;
                cursor.next_row()?;
            }
            Ok(slot.into_columns(path))
        } else {
            node.entries().iter().map(|(key, value)| self.columns(value, &under(key))).flatten_ok().collect()
        }
    }
}
