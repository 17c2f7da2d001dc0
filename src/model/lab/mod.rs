//! All that a C3D file holds: its parameters, analog channels, force plates, model outputs and residuals.
//!
//! It is never edited, and is looked up by time. So a take can be cut, repaired or resampled, and the lab's data follows.

mod parameters;
mod plates;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec4};
use serde::{Deserialize, Serialize};

pub use parameters::{Group, Parameter, ParameterKind, Parameters};
pub use plates::{Load, Plate};

use super::without_prefix;

/// The parameters that list model outputs, which are stored as if they were points.
pub const MODEL_OUTPUTS: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];
/// A time this near a sample, as a share of the step between two, is that sample's.
const ON_SAMPLE: f64 = 1e-3;

/// A C3D file, placed in a take's world and on its clock. Clones share the file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lab {
    #[serde(serialize_with = "LabFile::serialize", deserialize_with = "super::body::shared")]
    pub file: Arc<LabFile>,
    pub world_from_lab: Affine3A,
    /// The time of the file's first frame.
    pub start: f64,
    pub fps: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LabFile {
    pub parameters: Parameters,
    /// The header's scale, which is negative where the file stores floats.
    pub scale: f32,
    /// The points of a frame, with the model outputs.
    pub points: usize,
    /// The places among them of those that are positions, and so are in the take.
    pub markers: Vec<usize>,
    /// The samples of each analog channel in a frame, and the channels.
    pub analog_shape: [usize; 2],
    /// Frame by frame: x, y, z and the residual word of each point, and then the analog samples before their scaling.
    pub values: Vec<f32>,
    /// The force and moment of each plate at its greatest load, once they have been looked for.
    #[serde(skip)]
    pub hardest_pushes: OnceLock<Vec<Option<(Vec3, Vec3)>>>,
}

/// An analog channel, such as a plate's force or a muscle's activity.
#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    pub name: String,
    pub unit: String,
    index: usize,
    offset: f32,
    scale: f32,
}

impl LabFile {
    pub fn frame_width(&self) -> usize {
        4 * self.points + self.analog_shape[0] * self.analog_shape[1]
    }

    pub fn frame_count(&self) -> usize {
        self.values.len() / self.frame_width().max(1)
    }

    /// x, y, z and the residual word, which is negative where the point was not seen.
    #[inline]
    pub fn stored_point(&self, frame: usize, point: usize) -> Vec4 {
        Vec4::from_slice(&self.values[frame * self.frame_width() + 4 * point..])
    }

    #[inline]
    pub fn point(&self, frame: usize, point: usize) -> Option<Vec3> {
        Some(self.stored_point(frame, point)).filter(|point| point.w >= 0.0).map(Vec4::truncate)
    }

    /// One unscaled value of each channel.
    #[inline]
    pub fn stored_sample(&self, sample: usize) -> &[f32] {
        let [samples, channels] = self.analog_shape;
        let start = sample / samples * self.frame_width() + 4 * self.points + sample % samples * channels;
        &self.values[start..start + channels]
    }

    /// In the channel's unit.
    #[inline]
    pub fn analog(&self, sample: usize, channel: &Channel) -> f32 {
        (self.stored_sample(sample)[channel.index] - channel.offset) * channel.scale
    }

    pub fn sample_count(&self) -> usize {
        self.frame_count() * self.analog_shape[0]
    }

    pub fn channels(&self) -> Vec<Channel> {
        let [names, units] = ["LABELS", "UNITS"].map(|name| self.parameters.strings("ANALOG", name));
        let [offsets, scales] = ["OFFSET", "SCALE"].map(|name| self.parameters.floats("ANALOG", name));
        let gain = self.parameters.number("ANALOG", "GEN_SCALE").unwrap_or(1.0) as f32;
        let wrap = if self.parameters.has_unsigned_analogs() { 65_536.0 } else { 0.0 };
        let channel = |index: usize| Channel {
            name: names.get(index).cloned().unwrap_or_else(|| format!("channel {}", index + 1)),
            unit: units.get(index).cloned().unwrap_or_default(),
            index,
            offset: offsets.get(index).map_or(0.0, |&offset| if offset < 0.0 { offset + wrap } else { offset }),
            scale: gain * scales.get(index).unwrap_or(&1.0),
        };
        (0..self.analog_shape[1]).map(channel).collect()
    }

    /// The places and labels of the points that a list such as `ANGLES` names.
    pub fn listed(&self, list: &str) -> Vec<(usize, String)> {
        let listed: std::collections::HashSet<String> = self.parameters.strings("POINT", list).into_iter().collect();
        let labels = self.parameters.strings("POINT", "LABELS").into_iter().take(self.points).enumerate();
        let is_listed = |label: &str| listed.contains(label) || listed.contains(without_prefix(label));
        labels.filter(|(_, label)| !label.is_empty() && is_listed(label)).collect()
    }
}

impl Lab {
    pub fn analog_rate(&self) -> f64 {
        self.fps * self.file.analog_shape[0] as f64
    }

    pub fn sample_time(&self, sample: usize) -> f64 {
        self.start + sample as f64 / self.analog_rate()
    }

    /// The file's frame at or before a time, and the share of the way to the next.
    pub fn frame_at(&self, time: f64) -> Option<(usize, f32)> {
        place((time - self.start) * self.fps, self.file.frame_count())
    }

    /// The same for the analog samples.
    pub fn sample_at(&self, time: f64) -> Option<(usize, f32)> {
        place((time - self.start) * self.analog_rate(), self.file.sample_count())
    }

    /// A point or model output as the file stores it, interpolated between frames.
    pub fn stored_point_at(&self, time: f64, point: usize) -> Option<Vec4> {
        let (frame, onward) = self.frame_at(time)?;
        let before = self.file.stored_point(frame, point);
        if onward == 0.0 {
            return Some(before);
        }
        Some(self.file.point(frame, point)?.lerp(self.file.point(frame + 1, point)?, onward).extend(0.0))
    }
}

fn place(position: f64, count: usize) -> Option<(usize, f32)> {
    let position = if (position - position.round()).abs() < ON_SAMPLE { position.round() } else { position };
    (0.0..=count as f64 - 1.0).contains(&position).then_some((position as usize, position.fract() as f32))
}
