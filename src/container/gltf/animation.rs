//! One glTF animation: its keys, and the pose between them.

use std::collections::HashMap;

use bytes::Bytes;
use glam::{Quat, Vec4};
use gltf::json::animation::{Interpolation, Property, Sampler};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use serde::Deserialize;

use super::damaged;
use super::keys::Keys;
use crate::container::guard::Budget;
use crate::container::scene::{Animation, KeyTimes, Transform};
use crate::error::Result;

/// An animation as the file has it. The crate's own type refuses a channel with no node, which moves a material.
#[derive(Deserialize)]
pub struct Declared {
    pub name: Option<String>,
    #[serde(default)]
    channels: Vec<DeclaredChannel>,
    #[serde(default)]
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct DeclaredChannel {
    sampler: Index<Sampler>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: Checked<Property>,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    /// Its place among the lists of key times, which channels share.
    input: usize,
    /// One for each key; for a spline, with a tangent before and after it.
    values: Keys,
}

impl Declared {
    /// The node, the property and the sampler of each channel that moves a node.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Property, usize)> {
        self.channels.iter().filter_map(|DeclaredChannel { sampler, target }| match target.path {
            Valid(Property::MorphTargetWeights) | Checked::Invalid => None,
            Valid(property) => Some((target.node?, property, sampler.value())),
        })
    }

    pub fn read(&self, root: &json::Root, buffers: &[Bytes]) -> Result<Animation> {
        // Each frame moves every node, and a node has up to three channels.
        let mut keys = KeyTimes::new(root.nodes.len().max(self.channels.len() / 3));
        let (mut inputs, mut input_places) = (Vec::<Vec<f64>>::new(), HashMap::new());
        let (mut channels, mut spans, budget) = (Vec::new(), Vec::new(), Budget::default());
        for (node, property, sampler) in self.moves() {
            let sampler = self.samplers.get(sampler).ok_or_else(|| damaged("a channel has no sampler"))?;
            let input = *input_places.entry(sampler.input.value()).or_insert(inputs.len());
            if input == inputs.len() {
                inputs.push(times(&Keys::of(root, sampler.input, 1, buffers, &budget)?, &budget)?);
                keys.add(&inputs[input])?;
            }
            let interpolation = if let Valid(kind) = sampler.interpolation { kind } else { Interpolation::Linear };
            let width = if property == Property::Rotation { 4 } else { 3 };
            let (times, values) = (&inputs[input], Keys::of(root, sampler.output, width, buffers, &budget)?);
            if values.count != times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 } {
                return Err(damaged("a channel has more or fewer values than key times"));
            }
            spans.push((node, times[0]..=times[times.len() - 1]));
            channels.push(Channel { node, property, interpolation, input, values });
        }
        let apply = move |time: f64, pose: &mut [Transform]| {
            let passed: Vec<usize> = inputs.iter().map(|times| times.partition_point(|key| *key <= time)).collect();
            for channel in &channels {
                let value = channel.value(&inputs[channel.input], passed[channel.input], time);
                match channel.property {
                    Property::Translation => pose[channel.node].translation = value.truncate(),
                    Property::Scale => pose[channel.node].scale = value.truncate(),
                    _ => pose[channel.node].rotation = Quat::from_vec4(value).normalize(),
                }
            }
        };
        Ok(Animation { keys, spans, apply: Box::new(apply) })
    }
}

fn times(input: &Keys, budget: &Budget) -> Result<Vec<f64>> {
    budget.spend(input.count.saturating_mul(size_of::<f64>()))?;
    let times: Vec<f64> = (0..input.count).map(|key| input.get(key).x.into()).collect();
    if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return Err(damaged("a channel's key times are missing or out of order"));
    }
    Ok(times)
}

impl Channel {
    /// `passed` keys lie at or before `time`.
    fn value(&self, times: &[f64], passed: usize, time: f64) -> Vec4 {
        let (before, after) = (passed.saturating_sub(1), passed.min(times.len() - 1));
        let step = (times[after] - times[before]) as f32;
        let t = if before == after { 0.0 } else { (time - times[before]) as f32 / step };
        match self.interpolation {
            Interpolation::CubicSpline => {
                let [from, leaving] = [1, 2].map(|part| self.values.get(3 * before + part));
                let [arriving, to] = [0, 1].map(|part| self.values.get(3 * after + part));
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (step * t * (1.0 - t))
            }
            Interpolation::Linear if t > 0.0 && self.property == Property::Rotation => {
                Quat::from_vec4(self.values.get(before)).slerp(Quat::from_vec4(self.values.get(after)), t).into()
            }
            Interpolation::Linear => self.values.get(before).lerp(self.values.get(after), t),
            Interpolation::Step => self.values.get(before),
        }
    }
}
