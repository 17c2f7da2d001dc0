//! One glTF animation: its keys, and the pose between them.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::{Quat, Vec4};
use gltf::json;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::damaged;
use super::keys::{Buffer, Keys};
use super::nodes::Transform;
use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;

pub struct Animation {
    /// Every time at which some channel has a key, in order. These are the frames.
    pub times: Vec<f32>,
    /// The lists of key times, which channels share.
    inputs: Vec<Keys>,
    /// For each input, how many of its keys lie at or before the last pose.
    passed: Vec<usize>,
    channels: Vec<Channel>,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    input: usize,
    /// One for each key; for a spline, with a tangent before and after it.
    values: Keys,
}

impl Animation {
    pub fn read(root: &json::Root, animation: &json::Animation, buffer: &Buffer) -> Result<Self> {
        let mut read = Self { times: Vec::new(), inputs: Vec::new(), passed: Vec::new(), channels: Vec::new() };
        let mut input_places = HashMap::new();
        // Each frame moves every node, and a node has up to three channels.
        let most_frames = MAX_SAMPLES / root.nodes.len().max(animation.channels.len() / 3).max(1);
        for channel in &animation.channels {
            let (property, width) = match channel.target.path {
                Valid(property @ (Property::Translation | Property::Scale)) => (property, 3),
                Valid(property @ Property::Rotation) => (property, 4),
                _ => continue,
            };
            let node = channel.target.node.value();
            let sampler = animation.samplers.get(channel.sampler.value()).filter(|_| node < root.nodes.len());
            let sampler = sampler.ok_or_else(|| damaged("a channel names a node or sampler that does not exist"))?;
            let input = *input_places.entry(sampler.input.value()).or_insert(read.inputs.len());
            if input == read.inputs.len() {
                read.add_input(Keys::of(root, sampler.input, 1, buffer)?)?;
            }
            if read.times.len() > most_frames {
                return Err(Error::new(format!("the animation is past the limit of {MAX_SAMPLES} points")));
            }
            let interpolation = if let Valid(kind) = sampler.interpolation { kind } else { Interpolation::Linear };
            let values = Keys::of(root, sampler.output, width, buffer)?;
            let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            if values.count != read.inputs[input].count * values_per_key {
                return Err(damaged("a channel has more or fewer values than key times"));
            }
            read.channels.push(Channel { node, property, interpolation, input, values });
        }
        Ok(read)
    }

    fn add_input(&mut self, input: Keys) -> Result<()> {
        let times: Vec<f32> = (0..input.count).map(|key| input.time(key)).collect();
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(damaged("a channel's key times are missing or out of order"));
        }
        self.times.extend(times);
        // A stable sort merges the two sorted runs in one pass.
        self.times.sort_by(f32::total_cmp);
        self.times.dedup();
        self.inputs.push(input);
        self.passed.push(0);
        Ok(())
    }

    /// Each channel's node, and the time from its first key to its last.
    pub fn spans(&self) -> impl Iterator<Item = (usize, RangeInclusive<f32>)> {
        self.channels.iter().map(|channel| {
            let times = &self.inputs[channel.input];
            (channel.node, times.time(0)..=times.time(times.count - 1))
        })
    }

    /// Times must not decrease from one call to the next.
    pub fn pose(&mut self, rest: &[Transform], time: f32) -> Vec<Transform> {
        let mut pose = rest.to_vec();
        for (times, passed) in self.inputs.iter().zip(&mut self.passed) {
            *passed += (*passed..times.count).take_while(|&key| times.time(key) <= time).count();
        }
        for channel in &self.channels {
            let value = channel.value(&self.inputs[channel.input], self.passed[channel.input], time);
            match channel.property {
                Property::Translation => pose[channel.node].translation = value.truncate(),
                Property::Scale => pose[channel.node].scale = value.truncate(),
                _ => pose[channel.node].rotation = Quat::from_vec4(value).normalize(),
            }
        }
        pose
    }
}

impl Channel {
    /// `passed` keys lie at or before `time`.
    fn value(&self, times: &Keys, passed: usize, time: f32) -> Vec4 {
        let (before, after) = (passed.saturating_sub(1), passed.min(times.count - 1));
        let step = times.time(after) - times.time(before);
        let t = if before == after { 0.0 } else { (time - times.time(before)) / step };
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
