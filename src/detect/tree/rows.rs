//! Flattens poses that lie in lists of frames and people: a row for each pose, led by the values on the way to it.

use itertools::Itertools;

use super::part::Part;
use super::route::{Step, follow, key_number, members};
use super::shapes::Spelling;
use super::siblings::Siblings;
use super::slots::{self, Cursor, Key, Slot};
use super::survey::Poses;
use super::{Flattened, nesting};
use crate::container::{Column, Tree, Value};
use crate::detect::vocabulary::{Purpose, purpose};
use crate::detect::{BarePoints, Label, Shape};
use crate::error::Result;

/// Numbers in keys that are larger than this are times, and count no frames.
const MAX_FRAME_NUMBER: u32 = 100_000_000;

#[derive(Default)]
struct Rows<'a> {
    frame_level: Option<usize>,
    cursor: Cursor,
    /// The nodes on the way to the pose, from the outermost list on, each with whether it lies round the frames.
    trail: Vec<(&'a Tree, bool)>,
    /// The single values of each of them, and whether they stay the same through the frames.
    keys: Vec<(Slot<'a>, bool)>,
    /// The lists beside an array of several poses that have a value for each.
    run_keys: Slot<'a>,
    /// The place or the key of the frame in its list, and that of the person where it says who they are.
    place: (f64, Option<Key<'a>>),
    frames: Vec<f64>,
    people: Slot<'a>,
    parts: Vec<Part<'a>>,
}

pub fn flatten<'a>(tree: &'a Tree, route: &[Step], poses: &'a Poses, name: &str) -> Result<Flattened> {
    let parts = poses.parts.iter().map(|route| Part::new(route)).collect();
    let mut rows = Rows { frame_level: nesting::frame_level(&poses.levels), parts, ..Rows::default() };
    rows.walk(tree, route, 0)?;
    let mut parts = std::mem::take(&mut rows.parts);
    let (mut columns, order, frames) = rows.into_keys(poses.levels.len() > 1);
    let has_whole_frames = frames < order.len();

    let siblings = Siblings::of(tree, &[route, &poses.parts[0]].concat());
    let mut metadata = siblings.facts();
    if !columns.iter().any(|(label, own)| purpose(&label.text).is_some_and(Purpose::is_time) && varies(own)) {
        siblings.add_stamps(&[frames], &mut metadata);
    }
    let prefixes: Vec<String> =
        parts.iter().map(|part| if parts.len() > 1 { part.name() } else { String::new() }).collect();
    let (mut points, mut values) = (None, Vec::new());
    if matches!(poses.spelling, Spelling::Flat | Spelling::Lists) {
        let mut bare = BarePoints { name: name.into(), ..BarePoints::default() };
        for (part, prefix) in parts.drain(..).zip(&prefixes) {
            values.extend(part.into_bare(prefix, poses.spelling == Spelling::Flat, &mut bare, &mut metadata.names));
        }
        siblings.add_names(&bare.joint_counts(), &mut metadata);
        points = Some(bare);
    }
    for (part, prefix) in parts.into_iter().zip(&prefixes) {
        let joints = part.into_labelled(prefix, poses.spelling, &mut columns);
        siblings.add_names(&[joints], &mut metadata);
    }
    let (labels, columns): (Vec<Label>, Vec<Column>) = columns.into_iter().unzip();
    let shape = Shape { labels, points, has_whole_frames };
    slots::table(columns.into_iter().chain(values).collect(), order, shape, metadata)
}

fn varies(column: &Column) -> bool {
    let is_filled =
        |value: &Value| !matches!(value, Value::Number(number) if number.is_nan()) && *value != Value::empty();
    !(0..column.row_count()).map(|row| column.get(row)).filter(is_filled).all_equal()
}

impl<'a> Rows<'a> {
    /// `level` counts the lists that have been entered.
    fn walk(&mut self, node: &'a Tree, steps: &[Step], level: usize) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else { return self.add(node, level) };
        let order = Some(level).cmp(&self.frame_level);
        if *step != Step::Each {
            let next = step.take(node).unwrap_or(&Tree::Null);
            return if level == 0 { self.walk(next, rest, 0) } else { self.enter(next, rest, level) };
        }
        let outer = self.place;
        for (index, (key, member)) in members(node).enumerate() {
            self.place = match order.is_eq() {
                true => (key.and_then(key_number).map_or(index as f64, |(_, number)| number), outer.1),
                false => (outer.0, key.map(Key::Name).or(order.is_lt().then_some(Key::Number(index + 1))).or(outer.1)),
            };
            self.enter(member, rest, level + 1)?;
        }
        self.place = outer;
        // A frame with nobody in it keeps its row.
        if order.is_gt() && members(node).next().is_none() { self.add(&Tree::Null, usize::MAX) } else { Ok(()) }
    }

    fn enter(&mut self, node: &'a Tree, steps: &[Step], level: usize) -> Result<()> {
        self.trail.push((node, Some(level) <= self.frame_level));
        self.walk(node, steps, level)?;
        self.trail.pop();
        Ok(())
    }

    /// Adds a row for a pose, or for each in an array of several.
    fn add(&mut self, holder: &'a Tree, level: usize) -> Result<()> {
        let (first, depth) = (self.cursor.row, self.trail.len());
        let mut runs = 1;
        for part in &mut self.parts {
            runs = runs.max(part.add(holder, &mut self.cursor)?);
            self.cursor.row = first;
        }
        if let [part] = &self.parts[..] {
            let inner = (1..=part.route.len()).map(|steps| follow(holder, &part.route[..steps]));
            self.trail.extend(inner.map(|node| (node, Some(level) <= self.frame_level)));
        }
        self.keys.resize_with(self.keys.len().max(self.trail.len()), Default::default);
        let arrays = holder.entries().iter().filter_map(|(key, value)| Some((key, value.array()?)));
        let lists = arrays.filter(|(_, list)| runs > 1 && list.count() == runs);
        let lists = lists.map(|(key, list)| Ok((key, list.numbers()?))).collect::<Result<Vec<_>>>()?;
        for run in 0..runs {
            for (&(node, is_outside), (slot, is_constant)) in self.trail.iter().zip(&mut self.keys) {
                *is_constant = is_outside;
                for (index, (key, value)) in node.entries().iter().filter(|(_, value)| value.is_scalar()).enumerate() {
                    slot.child(index, Key::Name(key)).set_scalar(&mut self.cursor, value)?;
                }
            }
            for (index, (key, list)) in lists.iter().enumerate() {
                self.run_keys.child(index, Key::Name(key)).set(&mut self.cursor, Value::Number(list[run]))?;
            }
            self.frames.push(if self.frame_level == Some(level) { run as f64 } else { self.place.0 });
            if let Some(person) = self.place.1 {
                self.people.set(&mut self.cursor, Value::Text(person.to_string().into()))?;
            }
            self.cursor.next_row()?;
        }
        self.trail.truncate(depth);
        Ok(())
    }

    /// The columns before the points, the rows in order of time, and how many frames they make. A frame is numbered
    /// by its place, unless it has a number of its own.
    fn into_keys(self, is_nested: bool) -> (Vec<(Label, Column)>, Vec<usize>, usize) {
        let mut columns = Vec::new();
        for (slot, is_constant) in self.keys.into_iter().chain([(self.run_keys, false)]) {
            let own = slot.into_columns("").into_iter();
            columns.extend(own.filter(|(key, _)| !is_constant || purpose(key) == Some(Purpose::Body)));
        }
        columns.extend(self.people.into_columns("person"));
        let own = columns.iter().position(|(key, own)| purpose(key) == Some(Purpose::Frame) && varies(own));
        let is_by_place = self.frames.iter().zip(0..).all(|(frame, row)| *frame == f64::from(row));
        let (mut frames, mut is_unordered) = (self.frames, true);
        if let Some((key, column)) = own.map(|place| columns.remove(place)) {
            let number = |row: usize| match column.get(row) {
                Value::Number(number) => number,
                Value::Text(text) => key_number(&text).map_or(f64::NAN, |(_, number)| number),
            };
            // Pictures are listed in any order, while frame numbers that start again belong to another take.
            is_unordered = self.frame_level > Some(0) || !key.to_lowercase().contains("frame") || !frames.is_sorted();
            frames = (0..frames.len()).map(number).collect();
        }
        let mut rows: Vec<usize> = (0..frames.len()).collect();
        if is_unordered && frames.iter().all(|frame| frame.is_finite()) {
            rows.sort_by(|a, b| frames[*a].total_cmp(&frames[*b]));
        }
        let count = rows.chunk_by(|a, b| frames[*a] == frames[*b]).count();
        if own.is_some() || is_nested || !is_by_place {
            if frames.iter().any(|frame| frame.fract().abs() > 0.0 || *frame > f64::from(MAX_FRAME_NUMBER)) {
                columns.push(("time".into(), Column::Numbers(frames.clone())));
            }
            columns.insert(0, ("frame".into(), Column::Numbers(frames)));
        }
        (columns.into_iter().map(|(key, column)| (Label::plain(&key), column)).collect(), rows, count)
    }
}
