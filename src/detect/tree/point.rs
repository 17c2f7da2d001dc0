//! A point that is an object: `{"x": 1, "y": 2}`, `{"cameraX": ..}` or `{"name": "Head", "position": [1, 2, 3]}`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::route::members;
use super::vocabulary::{CONFIDENCES, JOINT, NAME, NUMBERING, PARTS, POSITIONS, is_decoy, says, says_only};
use crate::container::Tree;
use crate::detect::{tracking_state, words};

/// A point may have a place in several spaces, a rotation and a box. More members than this make a pose.
const MAX_MEMBERS: usize = 4;
/// The keys of a node among which axes are looked for. A body with hands and a face mesh has 1,629 coordinates.
const MAX_KEYS: usize = 4_096;
/// A longer list is no point, rotation or box.
const MAX_NUMBERS: usize = 9;

/// The keys that hold x, y and perhaps z.
#[derive(Debug, Clone, PartialEq)]
pub struct Family {
    stem: String,
    pub keys: Vec<Arc<str>>,
}

/// Where a point keeps what. It is worked out once, and serves every point with the same keys.
#[derive(Debug, Clone)]
pub struct PointKeys {
    /// The key of the position, where that is an object or a list of its own.
    inner: Option<Arc<str>>,
    /// `None` for a list of coordinates.
    family: Option<Family>,
    confidence: Option<Arc<str>>,
    /// Those that may name or number the joint, a name first.
    labels: Vec<Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label<'a> {
    None,
    Name(&'a str),
    Number(usize),
}

/// The sets of keys that differ only in an axis, the likeliest position first. Quaternions are left out.
pub fn families(node: &Tree) -> Vec<Family> {
    let mut stems: BTreeMap<String, [Option<Arc<str>>; 4]> = BTreeMap::new();
    for (key, _) in node.entries().iter().take(MAX_KEYS) {
        let mut words: Vec<String> = words::split(key).into_iter().map(|word| word.text).collect();
        let axis_of = |word: &String| ["x", "y", "z", "w"].iter().position(|axis| axis == word);
        if let Some((place, axis)) = words.iter().enumerate().rev().find_map(|(at, word)| Some((at, axis_of(word)?))) {
            words.remove(place);
            stems.entry(words.join(" ")).or_default()[axis] = Some(key.clone());
        }
    }
    let family = |(stem, axes): (String, [Option<Arc<str>>; 4])| {
        let numbers = || axes.iter().map(|key| Some(node.get(key.as_ref()?)?.number()?.powi(2))).sum::<Option<f64>>();
        let is_rotation = numbers().is_some_and(|length| (length - 1.0).abs() < 0.01);
        // With a width and a height, x and y are the corner of a box.
        let is_box = axes[2].is_none() && (axes[3].is_some() || node.get("width").is_some());
        let keys: Vec<_> = axes.into_iter().take(3).map_while(|key| key).collect();
        (keys.len() >= 2 && !is_rotation && !is_box).then_some(Family { stem, keys })
    };
    let mut families: Vec<Family> = stems.into_iter().filter_map(family).collect();
    families.retain(|family| !is_decoy(&family.stem) || family.keys.len() == 2);
    families.sort_by_key(|Family { stem, keys }| {
        (is_decoy(stem), keys.len() < 3, !stem.is_empty() && !says(stem, POSITIONS))
    });
    families
}

fn is_a_part(key: &str) -> bool {
    says_only(key, &[PARTS]) && !says(key, &["pose"])
}

/// A frame or a person may have a position of its own beside the joints, or a joint whose name sounds like one.
fn holds_a_pose(node: &Tree) -> bool {
    let own = |node| members(node).filter(|(key, value)| !value.is_empty() && !key.is_some_and(is_decoy));
    let is_large = |(key, value): (Option<&str>, &Tree)| {
        let is_long = value.array().is_some_and(|array| array.count() > MAX_NUMBERS);
        is_long && !key.is_some_and(|key| says(key, &["transform"])) || members(value).nth(MAX_MEMBERS).is_some()
    };
    own(node).nth(MAX_MEMBERS).is_some() || own(node).any(is_large)
}

impl PointKeys {
    pub fn of(node: &Tree) -> Option<Self> {
        if holds_a_pose(node) {
            return None;
        }
        let of_scalars = |node: &Tree| {
            families(node).into_iter().find(|family| node.get(&family.keys[0]).is_some_and(Tree::is_scalar))
        };
        let nested = |(key, value): &(Arc<str>, Tree)| match value.array() {
            _ if is_decoy(key) || is_a_part(key) || !says(key, POSITIONS) && !says(key, &["real", "world"]) => None,
            Some(array) => matches!(array.lengths()[..], [2 | 3]).then(|| (array.count(), key.clone(), None)),
            None => of_scalars(value).map(|family| (family.keys.len(), key.clone(), Some(family))),
        };
        let (inner, family) = match of_scalars(node) {
            Some(family) => (None, Some(family)),
            None => {
                let best = node.entries().iter().rev().filter_map(nested).max_by_key(|(axes, ..)| *axes);
                best.map(|(_, key, family)| (Some(key), family))?
            }
        };
        let scalars = || node.entries().iter().filter(|(_, value)| value.is_scalar());
        let is_confidence = |key: &str| says(key, CONFIDENCES) || says(key, &["state"]);
        let confidence = scalars().find(|(key, _)| is_confidence(key)).map(|(key, _)| key.clone());
        let mut labels: Vec<_> =
            scalars().filter(|(key, _)| says_only(key, &[JOINT, NAME, NUMBERING, &["bone", "body"]])).collect();
        labels.sort_by_key(|(key, value)| (value.number().is_some(), !says(key, JOINT) && !says(key, &["name"])));
        Some(Self { inner, family, confidence, labels: labels.into_iter().map(|(key, _)| key.clone()).collect() })
    }

    /// x, y, z and the confidence. z is 0 in a picture. `None` where the node has other keys.
    pub fn read(&self, node: &Tree) -> Option<[f64; 4]> {
        let position = self.inner.as_ref().map_or(Some(node), |key| node.get(key))?;
        let mut values = [0.0, 0.0, 0.0, self.confidence(node).unwrap_or(f64::NAN)];
        if let Some(family) = &self.family {
            for (value, key) in values.iter_mut().zip(&family.keys) {
                *value = position.get(key)?.number().unwrap_or(f64::NAN);
            }
        } else {
            let numbers = position.array().filter(|array| array.count() <= 3)?.numbers().ok()?;
            values[..numbers.len()].copy_from_slice(&numbers);
        }
        Some(values)
    }

    fn confidence(&self, node: &Tree) -> Option<f64> {
        let value = node.get(self.confidence.as_ref()?)?;
        value.number().or_else(|| Some(tracking_state(value.text()?).into()))
    }

    pub fn label<'a>(&self, node: &'a Tree) -> Label<'a> {
        match self.labels.first().and_then(|key| node.get(key)) {
            Some(Tree::Text(text)) => Label::of(text),
            Some(value) => {
                value.number().filter(|number| *number >= 0.0).map_or(Label::None, |n| Label::Number(n as usize))
            }
            None => Label::None,
        }
    }
}

impl<'a> Label<'a> {
    pub fn of(text: &'a str) -> Self {
        text.parse().map_or(Self::Name(text), Self::Number)
    }
}
