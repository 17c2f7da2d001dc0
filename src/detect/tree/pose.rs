//! A node that holds a run of points: the joints of one pose, or one joint through the frames.

use std::ops::RangeInclusive;

use super::point::{Family, Label, PointKeys, families};
use super::route::members;
use super::vocabulary::{CONFIDENCES, is_decoy, says};
use crate::container::{Array, Tree};
use crate::error::Result;
use crate::model::stats::spread;

/// x and y, perhaps z, perhaps a confidence.
pub const COORDINATE_COUNTS: RangeInclusive<usize> = 2..=4;
/// Three points in a picture. Shorter lists are points, boxes and quaternions.
const MIN_FLAT_NUMBERS: usize = 6;
/// The members of a node by which it is judged.
const MEMBERS_JUDGED: usize = 16;

/// How the numbers of a run divide into points.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Division {
    /// They do not say.
    #[default]
    Flat,
    /// So many for each point, of unknown meaning.
    Rows(usize),
    /// x, y, z and a confidence for each point.
    Named,
}

#[derive(Debug, Default)]
pub struct Run<'a> {
    pub division: Division,
    pub numbers: Vec<f64>,
    /// One for each point, or none.
    pub labels: Vec<Label<'a>>,
}

/// What a node holds, told without reading its arrays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    /// The numbers, where the run is flat.
    pub points: usize,
    pub is_flat: bool,
    /// The length of an array's axis before its points, or 1.
    pub runs: usize,
}

/// Remembers the keys of the last point, since working them out is slow.
#[derive(Default)]
pub struct RunReader {
    keys: Option<PointKeys>,
}

pub fn size(node: &Tree) -> Option<Size> {
    let one = |points| Size { points, is_flat: false, runs: 1 };
    if let Some(array) = node.array() {
        return match array.lengths()[..] {
            [numbers] if numbers >= MIN_FLAT_NUMBERS => Some(Size { is_flat: true, ..one(numbers) }),
            [points, values] | [values, points] if COORDINATE_COUNTS.contains(&values) => Some(one(points)),
            [runs, points, values] if COORDINATE_COUNTS.contains(&values) => Some(Size { runs, ..one(points) }),
            // MATLAB keeps a Kinect's six places for people last.
            [points, 2 | 3, runs @ (5 | 6)] => Some(Size { runs, ..one(points) }),
            _ => None,
        };
    }
    let candidates: Vec<&Tree> = points(node).map(|(_, point)| point).filter(|point| !point.is_empty()).collect();
    let is_point = |node: &Tree| short_list(node).is_some() || PointKeys::of(node).is_some();
    if !candidates.is_empty() && spread(0..candidates.len(), MEMBERS_JUDGED).all(|index| is_point(candidates[index])) {
        return Some(one(points(node).count()));
    }
    let family = family_of_lists(node)?;
    Some(one(node.get(&family.keys[0])?.array()?.count()))
}

fn points(node: &Tree) -> impl Iterator<Item = (Option<&str>, &Tree)> {
    // Only what is no object can be a box among the joints, and asking of every key would be slow.
    members(node).filter(|(key, point)| point.array().is_none() || !key.is_some_and(is_decoy))
}

fn short_list(node: &Tree) -> Option<&Array> {
    node.array().filter(|array| COORDINATE_COUNTS.contains(&array.count()) && array.shape.contains(&array.count()))
}

/// `{"x": [..], "y": [..]}`
fn family_of_lists(node: &Tree) -> Option<Family> {
    let length = |key: &str| node.get(key)?.array().filter(|array| array.lengths().len() == 1).map(Array::count);
    let [family] = <[Family; 1]>::try_from(families(node)).ok()?;
    let first = length(&family.keys[0])?;
    family.keys.iter().all(|key| length(key) == Some(first)).then_some(family)
}

impl RunReader {
    /// One run, or several from an array with an axis before its points. None from anything else.
    pub fn read<'a>(&mut self, node: &'a Tree) -> Result<Vec<Run<'a>>> {
        if let Some(array) = node.array() {
            return size(node).map_or(Ok(Vec::new()), |size| array_runs(array, size));
        }
        let run = self.read_points(node);
        if !run.numbers.is_empty() || node.entries().is_empty() {
            return Ok(vec![run]);
        }
        family_of_lists(node).map(|family| read_lists(node, &family)).into_iter().collect()
    }

    fn read_points<'a>(&mut self, node: &'a Tree) -> Run<'a> {
        let (mut run, mut width) = (Run::default(), None);
        for (key, point) in points(node) {
            let (values, label) = match short_list(point).and_then(|list| list.numbers().ok()) {
                Some(numbers) => {
                    run.division = Division::Rows(*width.get_or_insert(numbers.len()));
                    (std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(f64::NAN)), Label::None)
                }
                None => self
                    .read_object(point)
                    .inspect(|_| run.division = Division::Named)
                    .unwrap_or(([f64::NAN; 4], Label::None)),
            };
            run.numbers.extend(values);
            run.labels.push(match (key.map(Label::of), label) {
                (Some(Label::Number(_)) | None, Label::Name(_)) | (None, _) => label,
                (Some(key), _) => key,
            });
        }
        match run.division {
            Division::Flat => return Run::default(),
            Division::Rows(width) => {
                run.numbers = run.numbers.chunks(4).flat_map(|row| &row[..width]).copied().collect()
            }
            Division::Named => {}
        }
        run
    }

    fn read_object<'a>(&mut self, point: &'a Tree) -> Option<([f64; 4], Label<'a>)> {
        let read = |keys: &PointKeys| Some((keys.read(point)?, keys.label(point)));
        self.keys.as_ref().and_then(read).or_else(|| read(self.keys.insert(PointKeys::of(point)?)))
    }
}

fn array_runs<'a>(array: &Array, size: Size) -> Result<Vec<Run<'a>>> {
    let numbers = array.numbers()?;
    let run = |division, numbers: Vec<f64>| Run { division, numbers, labels: Vec::new() };
    let width = array.count() / (size.runs * size.points).max(1);
    Ok(if size.is_flat {
        vec![run(Division::Flat, numbers.into_owned())]
    } else if array.lengths().last() == Some(&width) {
        numbers
            .chunks((width * size.points).max(1))
            .map(|numbers| run(Division::Rows(width), numbers.to_vec()))
            .collect()
    } else if size.runs > 1 {
        let numbers_of = |person: usize| numbers.iter().skip(person).step_by(size.runs).copied().collect();
        (0..size.runs).map(|person| run(Division::Rows(width), numbers_of(person))).collect()
    } else {
        let across = (0..numbers.len()).map(|index| numbers[index % width * size.points + index / width]);
        vec![run(Division::Rows(width), across.collect())]
    })
}

fn read_lists<'a>(node: &Tree, family: &Family) -> Result<Run<'a>> {
    let list = |key: &str| node.get(key).and_then(Tree::array).map(Array::numbers).transpose();
    let axis = |index: usize| family.keys.get(index).map_or(Ok(None), |key| list(key));
    let confidence = node.entries().iter().find(|(key, value)| value.array().is_some() && says(key, CONFIDENCES));
    let lists = [axis(0)?, axis(1)?, axis(2)?, confidence.map_or(Ok(None), |(key, _)| list(key))?];
    let point = |index: usize| {
        let value = |which: usize| lists[which].as_ref().and_then(|list| list.get(index).copied());
        [
            value(0).unwrap_or(f64::NAN),
            value(1).unwrap_or(f64::NAN),
            value(2).unwrap_or(0.0),
            value(3).unwrap_or(f64::NAN),
        ]
    };
    let numbers = (0..lists[0].as_ref().map_or(0, |list| list.len())).flat_map(point).collect();
    Ok(Run { division: Division::Named, numbers, labels: Vec::new() })
}

impl Run<'_> {
    /// The numbers that each point has, where the run says.
    pub fn width(&self) -> Option<usize> {
        match self.division {
            Division::Flat => None,
            Division::Rows(width) => Some(width),
            Division::Named => Some(4),
        }
    }

    /// Whether anything was seen.
    pub fn has_a_place(&self) -> bool {
        self.numbers.iter().any(|number| number.is_finite() && *number != 0.0)
    }
}
