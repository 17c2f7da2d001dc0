//! Flattens poses that lie in lists of frames and people: a row for each pose, led by the values on the way to it.

use super::route::{Step, follow, key_number, last_key, members};
use super::shapes::{self, Spelling};
use super::siblings::Siblings;
use super::slots::{self, Cursor, Key, Slot};
use super::survey::Poses;
use super::{Flattened, nesting};
use crate::container::{Column, Metadata, Tree, Value};
use crate::detect::vocabulary::{Purpose, Term, is_decoy, purpose, says, split_part};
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

/// The body, a hand or the face.
#[derive(Default)]
struct Part<'a> {
    route: &'a [Step],
    points: Slot<'a>,
    scores: Slot<'a>,
    /// The keys of the points' names and of the list of scores beside them, once a pose has been seen.
    keys: Option<[Option<&'a str>; 2]>,
}

pub fn flatten<'a>(tree: &'a Tree, route: &[Step], poses: &'a Poses, name: &str) -> Result<Flattened> {
    let parts = poses.parts.iter().map(|route| Part { route, ..Part::default() }).collect();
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
            values.extend(part.into_bare(prefix, poses.spelling, &mut bare, &mut metadata));
        }
        siblings.add_names(&bare.joint_counts(), &mut metadata);
        points = Some(bare);
    }
    for (part, prefix) in parts.into_iter().zip(&prefixes) {
        let joints = part.into_labelled(prefix, poses.spelling, &mut columns);
        siblings.add_names(&[joints], &mut metadata);
    }
    let (labels, columns): (Vec<Label>, Vec<Column>) = columns.into_iter().unzip();
    slots::table(
        columns.into_iter().chain(values).collect(),
        order,
        Shape { labels, points, has_whole_frames },
        metadata,
    )
}

fn varies(column: &Column) -> bool {
    let is_filled =
        |value: &Value| !matches!(value, Value::Number(number) if number.is_nan()) && *value != Value::empty();
    let mut values = (0..column.row_count()).map(|row| column.get(row)).filter(is_filled);
    values.next().is_some_and(|first| values.any(|value| value != first))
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
        let lists = holder.entries().iter().filter_map(|(key, value)| Some((key, value.array()?)));
        let lists =
            lists.filter(|(_, list)| runs > 1 && list.count() == runs).map(|(key, list)| Ok((key, list.numbers()?)));
        let lists: Vec<_> = lists.collect::<Result<_>>()?;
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
        let labelled = columns.into_iter().map(|(key, column)| (Label::plain(&key), column));
        (labelled.collect(), rows, count)
    }
}

impl<'a> Part<'a> {
    /// Returns how many rows it has filled, from the cursor's on.
    fn add(&mut self, holder: &'a Tree, cursor: &mut Cursor) -> Result<usize> {
        let (node, parent) = (follow(holder, self.route), follow(holder, &self.route[..self.route.len().max(1) - 1]));
        if node.is_empty() {
            return Ok(0);
        }
        let [label, scores] = *self.keys.get_or_insert_with(|| {
            let part = split_part(last_key(self.route)).0;
            let is_own =
                |key: &str| says(key, &[Term::Confidence]) && [&part[..], &[]].contains(&&split_part(key).0[..]);
            let mut lists = members(parent).filter(|(_, value)| value.array().is_some());
            [shapes::label_key(node), lists.find_map(|(key, _)| key.filter(|key| is_own(key)))]
        });
        let scores = scores.and_then(|key| parent.get(key));
        let Some((array, [runs, points, values])) = node.array().and_then(|array| Some((array, shapes::axes(array)?)))
        else {
            for (index, (key, point)) in members(node).enumerate() {
                self.points.child(index, Key::of_member(index, key, point, label)).fill(cursor, point)?;
            }
            return scores.map_or(Ok(()), |scores| self.scores.fill(cursor, scores)).map(|()| 1);
        };
        let (numbers, scores) = (array.numbers()?, scores.and_then(Tree::array).map(|own| own.numbers()).transpose()?);
        let scores = scores.unwrap_or_default();
        let mut scores = scores.chunks((scores.len() / runs.0).max(1));
        for run in 0..runs.0 {
            for (point, value) in (0..points.0).flat_map(|point| (0..values.0).map(move |value| (point, value))) {
                let number = numbers[run * runs.1 + point * points.1 + value * values.1];
                self.points.at(point).at(value).set(cursor, Value::Number(number))?;
            }
            for (point, score) in scores.next().unwrap_or_default().iter().enumerate() {
                self.scores.at(point).set(cursor, Value::Number(*score))?;
            }
            cursor.next_row()?;
        }
        Ok(runs.0)
    }

    /// As a prefix of its joints' names: `left_hand:`.
    fn name(&self) -> String {
        self.route.iter().filter_map(Step::name).flat_map(|key| split_part(key).0).collect::<Vec<_>>().join("_") + ":"
    }

    /// The columns of points whose numbers have no labels, each followed by its score if the first part has those.
    fn into_bare(
        self,
        prefix: &str,
        spelling: Spelling,
        bare: &mut BarePoints,
        metadata: &mut Metadata,
    ) -> Vec<Column> {
        let columns_of = |slot: Slot| slot.into_columns("").into_iter().map(|(_, column)| column).collect::<Vec<_>>();
        let joints =
            self.points.into_children().into_iter().filter(|(key, _)| !matches!(key, Key::Name(key) if is_decoy(key)));
        let (keys, points): (Vec<Key>, Vec<Vec<Column>>) = joints.map(|(key, slot)| (key, columns_of(slot))).unzip();
        let scores = columns_of(self.scores);
        if bare.parts.is_empty() {
            let by_scores = points.len().checked_div(scores.len()).filter(|width| width * scores.len() == points.len());
            bare.width = match spelling {
                Spelling::Flat => by_scores.filter(|width| (2..=4).contains(width)),
                _ => points.iter().map(Vec::len).max().map(|width| width.clamp(2, 4)),
            };
            bare.has_confidences =
                bare.width.is_some() && by_scores.is_some_and(|width| spelling == Spelling::Flat || width == 1);
        }
        metadata
            .names
            .extend(keys.iter().filter(|key| matches!(key, Key::Name(_))).map(|key| format!("{prefix}{key}")));
        let each = if spelling == Spelling::Flat { 1 } else { bare.width.unwrap_or(1) };
        let numbers =
            points.into_iter().flat_map(|own| own.into_iter().chain(std::iter::repeat_with(slots::blank)).take(each));
        let (mut columns, mut scores, mut count) = (Vec::new(), scores.into_iter(), 0);
        for column in numbers {
            columns.push(column);
            count += 1;
            if bare.has_confidences && bare.width.is_some_and(|width| count % width == 0) {
                columns.push(scores.next().unwrap_or_else(slots::blank));
            }
        }
        bare.parts.push((prefix.into(), count));
        columns
    }

    /// Adds the columns of points whose numbers have keys, and returns how many members they come from.
    fn into_labelled(self, prefix: &str, spelling: Spelling, columns: &mut Vec<(Label, Column)>) -> usize {
        if spelling == Spelling::Labelled {
            let own = self.points.into_columns("");
            columns.extend(own.into_iter().map(|(text, column)| (Label::plain(&format!("{prefix}{text}")), column)));
            return 0;
        }
        let joints = self.points.into_children().into_iter().map(|(key, slot)| (key, slot.into_columns("")));
        let joints: Vec<(Key, Vec<(String, Column)>)> = joints.collect();
        let usual: Vec<String> = joints
            .iter()
            .map(|(_, own)| own)
            .max_by_key(|own| own.len())
            .into_iter()
            .flatten()
            .map(|(text, _)| text.clone())
            .collect();
        let count = joints.len();
        for (key, mut own) in joints {
            // A joint that is never seen keeps its place.
            if own.is_empty() {
                own.extend(usual.iter().map(|text| (text.clone(), slots::blank())));
            }
            columns.extend(slots::of_joint(&format!("{prefix}{key}"), own));
        }
        count
    }
}
