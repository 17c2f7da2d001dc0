//! One glTF animation: its keys, and the pose between them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec4};
use serde_json::Value;
use strum::{Display, EnumString};

use super::{Accessor, Document, damaged, index, items};
use crate::container::guard::Budget;
use crate::container::scene::{Animation, Clip, KeyTimes};
use crate::error::{Error, Result};

/// About the memory that an item takes which a sparse accessor replaces.
const SPARSE_ITEM_BYTES: usize = 48;

/// What a channel moves of its node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Property {
    Rotation,
    Scale,
    Translation,
}

#[derive(Clone, Copy, PartialEq, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
enum Interpolation {
    Linear,
    Step,
    CubicSpline,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    /// Its place among the lists of key times, which channels share.
    input: usize,
    /// One for each key; for a spline, with a tangent before and after it.
    values: Accessor<4>,
}

/// The node, the property and the sampler of each channel that moves a node, and not a material or a mesh's shape.
pub fn channels(animation: &Value) -> impl Iterator<Item = (&Value, Property, &Value)> {
    items(&animation["channels"]).iter().filter_map(|channel| {
        let sampler = index(&channel["sampler"]).map_or(&Value::Null, |sampler| &animation["samplers"][sampler]);
        Some((channel["target"].get("node")?, channel["target"]["path"].as_str()?.parse().ok()?, sampler))
    })
}

pub fn clip(document: Arc<Document>, place: usize) -> Result<Clip> {
    let animation = &document.json["animations"][place];
    let nodes = document.nodes_named("a channel", channels(animation).map(|(node, ..)| node))?;
    let name = animation["name"].as_str().map_or(place.to_string(), String::from);
    // A node has up to three channels.
    Ok(Clip { name, cost: nodes.len() / 3, nodes, read: Box::new(move |keys| read(document, place, keys)) })
}

fn read(document: Arc<Document>, place: usize, keys: &mut KeyTimes) -> Result<Animation> {
    let (mut inputs, mut input_places) = (Vec::<Vec<f64>>::new(), HashMap::new());
    let (mut moves, budget) = (Vec::new(), Budget::default());
    for (node, property, sampler) in channels(&document.json["animations"][place]) {
        let (node, input) =
            index(node).zip(index(&sampler["input"])).ok_or_else(|| damaged("a channel has no sampler"))?;
        let input = *input_places.entry(input).or_insert(inputs.len());
        if input == inputs.len() {
            inputs.push(times(&document, &sampler["input"], &budget)?);
        }
        keys.add(node, &inputs[input])?;
        let interpolation =
            sampler["interpolation"].as_str().unwrap_or_default().parse().unwrap_or(Interpolation::Linear);
        let values =
            accessor(&document, &sampler["output"], if property == Property::Rotation { 4 } else { 3 }, &budget)?;
        if values.count != inputs[input].len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 } {
            return Err(damaged("a channel has more or fewer values than key times"));
        }
        moves.push(Channel { node, property, interpolation, input, values });
    }
    Ok(Box::new(move |time, pose| {
        let passed: Vec<usize> = inputs.iter().map(|times| times.partition_point(|key| *key <= time)).collect();
        for channel in &moves {
            let value = channel.value(&document, &inputs[channel.input], passed[channel.input], time);
            match channel.property {
                Property::Rotation => pose[channel.node].rotation = Quat::from_vec4(value).normalize(),
                Property::Scale => pose[channel.node].scale = value.truncate(),
                Property::Translation => pose[channel.node].translation = value.truncate(),
            }
        }
    }))
}

fn accessor(document: &Document, reference: &Value, width: usize, budget: &Budget) -> Result<Accessor<4>> {
    let json = document.item("accessors", reference);
    budget.spend(index(&json["sparse"]["count"]).unwrap_or(0).saturating_mul(SPARSE_ITEM_BYTES))?;
    match Accessor::of(document, json, usize::MAX) {
        Some(accessor) if accessor.width == width => Ok(accessor),
        _ if document.requires("meshopt") => {
            Err(Error::new("the animation is compressed with meshopt, which cannot be read")
                .hint("export it again without compression"))
        }
        _ => Err(damaged(format!("accessor {reference} does not hold the keys of an animation"))),
    }
}

fn times(document: &Document, reference: &Value, budget: &Budget) -> Result<Vec<f64>> {
    let input = accessor(document, reference, 1, budget)?;
    budget.spend(input.count.saturating_mul(size_of::<f64>()))?;
    let times: Vec<f64> = (0..input.count).map(|key| input.get(document, key)[0].into()).collect();
    if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return Err(damaged("a channel's key times are missing or out of order"));
    }
    Ok(times)
}

impl Channel {
    /// `passed` keys lie at or before `time`.
    fn value(&self, document: &Document, times: &[f64], passed: usize, time: f64) -> Vec4 {
        let key = |key: usize| Vec4::from(self.values.get(document, key));
        let (before, after) = (passed.saturating_sub(1), passed.min(times.len() - 1));
        let step = (times[after] - times[before]) as f32;
        let t = if before == after { 0.0 } else { (time - times[before]) as f32 / step };
        match self.interpolation {
            Interpolation::CubicSpline => {
                let [from, leaving, arriving, to] = [3 * before + 1, 3 * before + 2, 3 * after, 3 * after + 1].map(key);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (step * t * (1.0 - t))
            }
            Interpolation::Linear if t > 0.0 && self.property == Property::Rotation => {
                Quat::from_vec4(key(before)).slerp(Quat::from_vec4(key(after)), t).into()
            }
            Interpolation::Linear if t > 0.0 => key(before).lerp(key(after), t),
            _ => key(before),
        }
    }
}
