//! The columns of one part of a person, as `rows` fills them pose by pose.

use super::route::{Step, follow, last_key, members};
use super::shapes::{self, Spelling};
use super::slots::{self, Cursor, Key, Slot};
use crate::container::{Column, Metadata, Tree, Value};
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
    pub fn name(&self) -> String {
        self.route.iter().filter_map(Step::name).flat_map(|key| split_part(key).0).collect::<Vec<_>>().join("_") + ":"
    }

    /// The columns of points whose numbers have no labels, each followed by its score if the first part has those.
    pub fn into_bare(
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
    pub fn into_labelled(self, prefix: &str, spelling: Spelling, columns: &mut Vec<(Label, Column)>) -> usize {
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
