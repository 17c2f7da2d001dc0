//! Works out which joints a body, a hand or a face has, and what each of a point's numbers is.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use crate::container::{Tree, check_joints};
use crate::detect::tree::beside::Beside;
use crate::detect::tree::point::Label;
use crate::detect::tree::pose::{Division, Run};
use crate::detect::tree::route::{Step, follow, last_key};
use crate::detect::tree::vocabulary::{CONFIDENCES, says, split_part};
use crate::detect::{presets, third_is_confidence, words};
use crate::error::{Error, Result};
use crate::model::stats::spread;

/// The poses from which the meaning of the numbers is told.
const POSES_JUDGED: usize = 200;
/// A probability with room for a network's overshoot, or one of COCO's visibility flags: 0, 1 and 2.
const MAX_CONFIDENCE: f64 = 2.0;

#[derive(Default)]
pub struct Sighting<'a> {
    pub run: Run<'a>,
    /// Those of a list beside the points.
    pub scores: Vec<f32>,
}

#[derive(Default)]
pub struct Part<'a> {
    /// Empty where a joint has no name.
    pub names: Vec<String>,
    joints_by_name: HashMap<&'a str, usize>,
    /// The number of the first joint, where joints are numbered.
    first_number: usize,
    has_labels: bool,
    cells: Cells,
}

/// What the numbers of a point are.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
struct Cells {
    width: usize,
    /// 1 where the joint's own number comes first.
    skip: usize,
    has_z: bool,
    confidence: Option<usize>,
    /// What a confidence is multiplied by to reach 1 at most.
    confidence_scale: f32,
}

/// Finds the list of scores beside a list of points, and remembers its key.
#[derive(Default)]
pub struct Scores {
    key: Option<Option<Arc<str>>>,
}

impl Scores {
    pub fn beside<'a>(&mut self, holder: &'a Tree, route: &[Step]) -> Result<Cow<'a, [f64]>> {
        let parent = follow(holder, &route[..route.len().saturating_sub(1)]);
        if self.key.is_none() && !follow(holder, route).is_empty() {
            let part = split_part(last_key(route)).0;
            let is_own = |key: &str| says(key, CONFIDENCES) && [&part[..], &[]].contains(&&split_part(key).0[..]);
            let mut lists = parent.entries().iter().filter(|(_, value)| value.array().is_some() && !value.is_scalar());
            self.key = Some(lists.find(|(key, _)| is_own(key)).map(|(key, _)| key.clone()));
        }
        let array = self.key.iter().flatten().find_map(|key| parent.get(key)?.array());
        array.map_or(Ok(Cow::default()), |array| array.numbers())
    }
}

impl<'a> Part<'a> {
    pub fn of(sightings: &[&Sighting<'a>], route: &[Step], beside: &Beside) -> Result<Self> {
        let seen: Vec<&Sighting> = sightings.iter().copied().filter(|own| !own.run.numbers.is_empty()).collect();
        if seen.is_empty() {
            return Ok(Self::default());
        }
        let judged: Vec<&Sighting> = spread(0..seen.len(), POSES_JUDGED).map(|index| seen[index]).collect();
        let cells = Cells::of(&judged, last_key(route), beside)?;
        // A label that two points of one pose share says something else, such as `"type": "joint"`.
        let labels = &judged[0].run.labels;
        let mut given = labels.iter().filter(|label| **label != Label::None);
        let has_labels = given.next().is_some_and(|first| given.all(|label| label != first));
        let mut part = Self { cells, has_labels, ..Self::default() };
        let mut numbers = None;
        for label in seen.iter().flat_map(|own| &own.run.labels).filter(|_| has_labels) {
            match *label {
                Label::Name(name) if !part.joints_by_name.contains_key(name) => {
                    part.joints_by_name.insert(name, part.names.len());
                    part.names.push(name.to_owned());
                    check_joints(part.names.len())?;
                }
                Label::Number(number) => {
                    numbers = Some(numbers.map_or((number, number), |(low, high)| (number.min(low), number.max(high))));
                }
                _ => {}
            }
        }
        if part.names.is_empty() {
            let listed = seen.iter().map(|own| own.run.numbers.len() / cells.width).max().unwrap_or(0);
            // Numbers start at 0, unless they run from 1 without a gap.
            part.first_number = usize::from(numbers == Some((1, listed)));
            let count = numbers.map_or(listed, |(_, high)| high.saturating_add(1) - part.first_number);
            check_joints(count)?;
            part.names = beside.joint_names(&[count]).unwrap_or_else(|| vec![String::new(); count]);
        }
        Ok(part)
    }

    /// Each point that belongs to a joint: the joint, the place and the confidence.
    pub fn points(&self, sighting: &Sighting) -> impl Iterator<Item = (usize, DVec3, f32)> {
        let (Sighting { run, scores }, cells) = (sighting, self.cells);
        let has_scores = scores.len() * cells.width == run.numbers.len();
        let point = move |(index, row): (usize, &[f64])| {
            let joint = match run.labels.get(index).filter(|_| self.has_labels) {
                Some(Label::Name(name)) => *self.joints_by_name.get(name)?,
                Some(Label::Number(number)) if self.joints_by_name.is_empty() => number - self.first_number,
                Some(_) => return None,
                None => index,
            };
            let confidence = match cells.confidence.map(|cell| row[cell] as f32 * cells.confidence_scale) {
                _ if has_scores => scores[index],
                own => own.unwrap_or(f32::NAN),
            };
            (joint < self.names.len()).then(|| (joint, cells.place(row), confidence))
        };
        let is_alike = run.width().is_none_or(|width| width == cells.width);
        run.numbers.chunks_exact(cells.width.max(1)).filter(move |_| is_alike).enumerate().filter_map(point)
    }

    pub fn evidence(&self) -> &'static str {
        match (self.cells.has_z, self.cells.confidence.is_some()) {
            (true, true) => "each joint has x, y, z and a confidence",
            (true, false) => "each joint has x, y and z",
            (false, true) => "each joint has x, y and a confidence",
            (false, false) => "each joint has x and y",
        }
    }
}

impl Cells {
    fn of(judged: &[&Sighting], key: &str, beside: &Beside) -> Result<Self> {
        let Sighting { run: first, scores } = judged[0];
        let width = first.width().map_or_else(|| flat_width(judged, key, beside), Ok)?;
        let rows = || rows(judged, width);
        let column = |cell: usize| rows().map(move |row| row[cell]).filter(|value| !value.is_nan());
        let is_named = first.division == Division::Named;
        let is_counted = first.numbers.chunks_exact(width).zip(0..).all(|(row, index)| row[0] == f64::from(index));
        let skip = usize::from(width > 2 && !is_named && is_counted && first.numbers.len() > 2 * width);
        let third_is_score = || {
            let points = rows().map(|row| DVec3::from_slice(&row[skip..]).as_vec3());
            scores.is_empty() && (third_is_confidence(points) || says_2d(key) && is_confidence(column(skip + 2)))
        };
        let (has_z, confidence) = match width - skip {
            2 => (false, None),
            3 if third_is_score() => (false, Some(skip + 2)),
            3 => (true, None),
            _ if is_named => (column(2).any(|z| z != 0.0), column(3).next().map(|_| 3)),
            _ => (true, is_confidence(column(3)).then_some(3)),
        };
        // Kinect's tracking states and COCO's flags count up to 2, and some trackers give percentages.
        let levels = || confidence.into_iter().flat_map(column);
        let most = levels().fold(1.0, f64::max);
        let is_scaled = most > MAX_CONFIDENCE || levels().all(|level| level.fract() == 0.0);
        Ok(Self { width, skip, has_z, confidence, confidence_scale: if is_scaled { most.recip() as f32 } else { 1.0 } })
    }

    fn place(self, row: &[f64]) -> DVec3 {
        DVec3::new(row[self.skip], row[self.skip + 1], if self.has_z { row[self.skip + 2] } else { 0.0 })
    }
}

fn rows<'a>(judged: &'a [&Sighting], width: usize) -> impl Iterator<Item = &'a [f64]> {
    judged.iter().flat_map(move |sighting| sighting.run.numbers.chunks_exact(width))
}

fn is_confidence(mut values: impl Iterator<Item = f64>) -> bool {
    values.all(|value| value.is_nan() || (0.0..=MAX_CONFIDENCE).contains(&value))
}

fn says_2d(key: &str) -> bool {
    words::compact(key).contains("2d")
}

/// How many numbers of a flat list make a point. Each sign outweighs all that follow it.
fn flat_width(judged: &[&Sighting], key: &str, beside: &Beside) -> Result<usize> {
    let count = judged.iter().map(|sighting| sighting.run.numbers.len()).max().unwrap_or(0);
    let signs = |width: &usize| {
        let (width, joints) = (*width, count / width);
        let column = |cell: usize| rows(judged, width).map(move |row| row[cell]);
        let is_listed = judged[0].scores.len() == joints || beside.joint_names(&[joints]).is_some();
        let ends_in_confidence =
            width > 2 && is_confidence(column(width - 1)) && !is_confidence(column(0).chain(column(1)));
        let is_a_skeleton = presets::any_has(joints);
        // Neighbouring joints lie close together, so the right width gives the shortest steps along the list.
        let steps = |run: &Run| {
            run.numbers
                .iter()
                .zip(&run.numbers[width.min(run.numbers.len())..])
                .map(|(a, b)| (a - b).abs())
                .filter(|step| step.is_finite())
                .sum::<f64>()
        };
        let roughness = judged.iter().map(|sighting| steps(&sighting.run)).sum::<f64>() / (count - width).max(1) as f64;
        (
            is_listed,
            !(width == 4 && says_2d(key)),
            ends_in_confidence,
            is_a_skeleton,
            std::cmp::Reverse(roughness.to_bits()),
        )
    };
    [2, 3, 4].into_iter().filter(|width| count % width == 0).max_by_key(signs).ok_or_else(|| {
        Error::new(format!("the {count} numbers of a pose do not divide into joint positions"))
            .hint("save each pose as a list of [x, y, z] points")
    })
}
