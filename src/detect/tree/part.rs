//! The columns of one part of a person, as `rows` fills them pose by pose.

use itertools::Itertools;

use super::route::{Step, follow, last_key, members};
use super::shapes::{self, Spelling};
use super::slots::{self, Cursor, Key, Slot};
use crate::container::{Array, Column, Tree, Value};
use crate::detect::table::COORDINATE_COUNTS;
use crate::detect::vocabulary::{Term, is_decoy, says, split_part};
use crate::detect::{BarePoints, Label};
use crate::error::Result;

/// The body, a hand or the face.
#[derive(Default)]
pub struct Part<'a> {
    pub route: &'a [Step],
    points: Slot<'a>,
    scores: Slot<'a>,
    /// The keys of the points' names and of the list of scores beside them, once a pose has been seen.
    keys: Option<[Option<&'a str>; 2]>,
}

impl<'a> Part<'a> {
    pub fn new(route: &'a [Step]) -> Self {
        Self { route, ..Self::default() }
    }

    /// Returns how many rows it has filled, from the cursor's on.
    pub fn add(&mut self, holder: &'a Tree, cursor: &mut Cursor) -> Result<usize> {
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
        let Some((array, [runs, points, values])) = node.array().and_then(|own| Some((own, shapes::axes(own)?))) else {
            for (index, (key, point)) in members(node).enumerate() {
                self.points.child(index, Key::of_member(index, key, point, label)).fill(cursor, point)?;
            }
            return scores.map_or(Ok(()), |scores| self.scores.fill(cursor, scores)).map(|()| 1);
        };
        let numbers = array.numbers()?;
        let scores = scores.and_then(Tree::array).map(Array::numbers).transpose()?.unwrap_or_default();
        let mut scores = scores.chunks((scores.len() / runs.length).max(1));
        for start in runs.offsets() {
            for (point, value) in (0..points.length).cartesian_product(0..values.length) {
                let number = numbers[start + point * points.stride + value * values.stride];
                self.points.at(point).at(value).set(cursor, Value::Number(number))?;
            }
            for (point, score) in scores.next().unwrap_or_default().iter().enumerate() {
                self.scores.at(point).set(cursor, Value::Number(*score))?;
            }
            cursor.next_row()?;
        }
        Ok(runs.length)
    }

    /// As a prefix of its joints' names: `left_hand:`.
    pub fn name(&self) -> String {
        self.route.iter().filter_map(Step::name).flat_map(|key| split_part(key).0).join("_") + ":"
    }

    /// The columns of points whose numbers have no labels, each followed by its score if the first part has those.
    pub fn into_bare(self, prefix: &str, is_flat: bool, bare: &mut BarePoints, names: &mut Vec<String>) -> Vec<Column> {
        let columns_of = |slot: Slot| slot.into_columns("").into_iter().map(|(_, column)| column).collect::<Vec<_>>();
        let joints =
            self.points.into_children().into_iter().filter(|(key, _)| !matches!(key, Key::Name(key) if is_decoy(key)));
        let (keys, points): (Vec<Key>, Vec<Vec<Column>>) = joints.map(|(key, slot)| (key, columns_of(slot))).unzip();
        let scores = columns_of(self.scores);
        if bare.parts.is_empty() {
            let by_scores = points.len().checked_div(scores.len()).filter(|width| width * scores.len() == points.len());
            let widest = points.iter().map(Vec::len).max().map(|width| width.clamp(2, 4));
            bare.width = if is_flat { by_scores.filter(|width| COORDINATE_COUNTS.contains(width)) } else { widest };
            bare.has_confidences = bare.width.is_some() && by_scores.is_some_and(|width| is_flat || width == 1);
        }
        names.extend(keys.iter().filter(|key| matches!(key, Key::Name(_))).map(|key| format!("{prefix}{key}")));
        let each = if is_flat { 1 } else { bare.width.unwrap_or(1) };
        bare.parts.push((prefix.into(), points.len() * each));
        let numbers = points.into_iter().flat_map(|own| own.into_iter().pad_using(each, |_| slots::blank()).take(each));
        let (mut columns, mut scores) = (Vec::new(), scores.into_iter());
        for (column, count) in numbers.zip(1..) {
            columns.push(column);
            if bare.has_confidences && bare.width.is_some_and(|width| count % width == 0) {
                columns.push(scores.next().unwrap_or_else(slots::blank));
            }
        }
        columns
    }

    /// Adds the columns of points whose numbers have keys, and returns how many members they come from.
    pub fn into_labelled(self, prefix: &str, spelling: Spelling, columns: &mut Vec<(Label, Column)>) -> usize {
        if spelling == Spelling::Labelled {
            let own = self.points.into_columns("");
            columns.extend(own.into_iter().map(|(text, column)| (Label::plain(&format!("{prefix}{text}")), column)));
            return 0;
        }
        let joints =
            self.points.into_children().into_iter().map(|(key, own)| (key, own.into_columns(""))).collect_vec();
        let fullest = joints.iter().map(|(_, own)| own).max_by_key(|own| own.len());
        let usual = fullest.into_iter().flatten().map(|(text, _)| text.clone()).collect_vec();
        let count = joints.len();
        for (key, mut own) in joints {
            // A joint that is never seen keeps its place.
            if own.is_empty() {
                own.extend(usual.iter().map(|text| (text.clone(), slots::blank())));
            }
            columns.extend(own.into_iter().map(|(text, own)| (Label::under(&format!("{prefix}{key}"), text), own)));
        }
        count
    }
}
