//! One person, animal or marker set through time.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize};

use super::Skeleton;

/// The confidence of a point that a Kinect only inferred, or that a repair invented.
pub const INFERRED: f32 = 0.5;
/// Below this confidence a tracker only guessed at a point.
const GUESSED_BELOW: f32 = 0.51;

/// Positions are flat and frame-major, and cover only the frames between the body's entry and its exit.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Body {
    /// Empty where the file has one unnamed body.
    pub name: String,
    #[serde(serialize_with = "Skeleton::serialize", deserialize_with = "shared")]
    pub skeleton: Arc<Skeleton>,
    /// Standing height in world units, told from the bones; for what is no person, its extent. Always positive.
    pub size: f32,
    first_frame: usize,
    /// NaN where missing.
    points: Vec<Vec3>,
    /// Empty where the file has none; otherwise one for each point, in 255ths.
    confidences: Vec<u8>,
    /// Empty where the file has none; otherwise one for each point, and NaN where unknown.
    rotations: Vec<Quat>,
    /// For each joint, its place among the points of the file that the body was read from. Empty for a body that was made.
    #[serde(default)]
    pub source_points: Vec<usize>,
}

/// A body in one frame.
#[derive(Debug, Clone, Copy)]
pub struct Pose<'a> {
    pub skeleton: &'a Skeleton,
    points: &'a [Vec3],
}

impl Body {
    /// A body that is in no frame yet.
    pub fn new(name: impl Into<String>, skeleton: Arc<Skeleton>, size: f32) -> Self {
        Self { name: name.into(), skeleton, size, ..Self::default() }
    }

    /// The same body, in no frame yet.
    pub fn emptied(&self) -> Self {
        let source_points = self.source_points.clone();
        Self { source_points, ..Self::new(&self.name, Arc::clone(&self.skeleton), self.size) }
    }

    /// The same body with only the joints `kept`, in that order.
    pub fn with_joints(&self, kept: &[usize]) -> Self {
        fn columns<T: Copy>(values: &[T], width: usize, kept: &[usize]) -> Vec<T> {
            values.chunks_exact(width.max(1)).flat_map(|pose| kept.iter().map(|&joint| pose[joint])).collect()
        }
        let (skeleton, width) = (self.skeleton.with_joints(kept), self.joint_count());
        let rotations = if skeleton.rest_pose.is_empty() { &[] } else { &self.rotations[..] };
        Self {
            first_frame: self.first_frame,
            points: columns(&self.points, width, kept),
            confidences: columns(&self.confidences, width, kept),
            rotations: columns(rotations, width, kept),
            source_points: columns(&self.source_points, width, kept),
            ..Self::new(&self.name, Arc::new(skeleton), self.size)
        }
    }

    pub fn joint_count(&self) -> usize {
        self.skeleton.joints.len()
    }

    /// Every joint is missing outside these frames, and may be inside them.
    pub fn frames(&self) -> Range<usize> {
        self.first_frame..self.first_frame + self.points.len().checked_div(self.joint_count()).unwrap_or(0)
    }

    #[inline]
    pub fn pose(&self, frame: usize) -> Pose<'_> {
        let points = self.slots(frame).and_then(|slots| self.points.get(slots));
        Pose { skeleton: &self.skeleton, points: points.unwrap_or_default() }
    }

    #[inline]
    pub fn point(&self, frame: usize, joint: usize) -> Option<Vec3> {
        self.pose(frame).point(joint)
    }

    /// How sure the tracker was, from 0 to 1, where the file says. A Kinect's "inferred" is a half.
    #[inline]
    pub fn confidence(&self, frame: usize, joint: usize) -> Option<f32> {
        let level = self.confidences.get(self.slots(frame)?)?.get(joint)?;
        Some(f32::from(*level) / 255.0)
    }

    pub fn has_confidences(&self) -> bool {
        !self.confidences.is_empty()
    }

    /// Does nothing where the body has no confidences.
    pub fn set_confidence(&mut self, frame: usize, joint: usize, confidence: f32) {
        if let Some(pose) = self.slots(frame).and_then(|slots| self.confidences.get_mut(slots)) {
            pose[joint] = confidence_level(confidence);
        }
    }

    /// Whether the tracker says that it only guessed at this point.
    #[inline]
    pub fn is_guessed(&self, frame: usize, joint: usize) -> bool {
        self.confidence(frame, joint).is_some_and(|confidence| confidence < GUESSED_BELOW)
    }

    /// Each joint's turn from the skeleton's rest pose, relative to its parent, where the file has them. They stay as
    /// they were read when points are moved.
    pub fn rotations(&self, frame: usize) -> Option<&[Quat]> {
        self.rotations.get(self.slots(frame)?).filter(|pose| !pose.iter().any(|rotation| rotation.is_nan()))
    }

    pub fn set_rotations(&mut self, frame: usize, rotations: &[Quat]) {
        let start = self.slot_or_widen(frame);
        self.rotations.resize(self.points.len(), Quat::NAN);
        self.rotations[start..start + rotations.len()].copy_from_slice(rotations);
    }

    /// Sets a point, and widens the body's frames to hold it. A point that is not finite is missing.
    #[inline]
    pub fn set(&mut self, frame: usize, joint: usize, point: Option<Vec3>) {
        if let Some(point) = point.filter(|point| point.is_finite()) {
            let slot = self.slot_or_widen(frame) + joint;
            self.points[slot] = point;
        } else if let Some(pose) = self.slots(frame).and_then(|slots| self.points.get_mut(slots)) {
            pose[joint] = Vec3::NAN;
        }
    }

    /// Sets a whole pose, in which NaN is a missing point. `confidences` may be empty.
    pub fn set_pose(&mut self, frame: usize, points: &[Vec3], confidences: &[f32]) {
        let start = self.slot_or_widen(frame);
        let slots = start..start + self.joint_count();
        for (slot, point) in self.points[slots.clone()].iter_mut().zip(points) {
            *slot = if point.is_finite() { *point } else { Vec3::NAN };
        }
        if !confidences.is_empty() {
            self.confidences.resize(self.points.len(), u8::MAX);
            for (slot, confidence) in self.confidences[slots].iter_mut().zip(confidences) {
                *slot = confidence_level(*confidence);
            }
        }
    }

    /// Replaces every present point, as when changing spaces.
    pub fn map_points(&mut self, map: impl Fn(Vec3) -> Vec3) {
        for point in self.points.iter_mut().filter(|point| !point.x.is_nan()) {
            *point = Some(map(*point)).filter(|point| point.is_finite()).unwrap_or(Vec3::NAN);
        }
    }

    /// The poses of `frames`, one after another, with NaN for a missing point.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The same, to change them in place. A point has to stay finite, or be NaN on all axes.
    pub fn points_mut(&mut self) -> &mut [Vec3] {
        &mut self.points
    }

    /// How many points are stored, the missing ones included.
    pub fn sample_count(&self) -> usize {
        self.points.len()
    }

    /// Adds the frames of `later`, whose frame 0 is this body's frame `offset`.
    pub fn append(&mut self, later: &Self, offset: usize) {
        if later.points.is_empty() {
            return;
        }
        let start = self.slot_or_widen(offset + later.first_frame);
        self.points.truncate(start);
        self.points.extend_from_slice(&later.points);
        if !later.rotations.is_empty() {
            self.rotations.resize(start, Quat::NAN);
            self.rotations.extend_from_slice(&later.rotations);
        }
        if !later.confidences.is_empty() {
            self.confidences.resize(start, u8::MAX);
            self.confidences.extend_from_slice(&later.confidences);
        } else if !self.confidences.is_empty() {
            self.confidences.resize(self.points.len(), u8::MAX);
        }
    }

    /// Keeps only `frames`, and counts them from 0.
    pub fn keep(&mut self, frames: Range<usize>) {
        let held = self.frames();
        let [start, end] = [frames.start, frames.end]
            .map(|frame| (frame.clamp(held.start, held.end) - held.start) * self.joint_count());
        cut(&mut self.points, start..end);
        cut(&mut self.confidences, start..end);
        cut(&mut self.rotations, start..end);
        self.first_frame = held.start.saturating_sub(frames.start);
    }

    #[inline]
    fn slots(&self, frame: usize) -> Option<Range<usize>> {
        let start = frame.checked_sub(self.first_frame)?.checked_mul(self.joint_count())?;
        Some(start..start.checked_add(self.joint_count())?)
    }

    fn slot_or_widen(&mut self, frame: usize) -> usize {
        if self.points.is_empty() {
            self.first_frame = frame;
        } else if frame < self.first_frame {
            let added = (self.first_frame - frame) * self.joint_count();
            self.points.splice(..0, std::iter::repeat_n(Vec3::NAN, added));
            if !self.confidences.is_empty() {
                self.confidences.splice(..0, std::iter::repeat_n(u8::MAX, added));
            }
            if !self.rotations.is_empty() {
                self.rotations.splice(..0, std::iter::repeat_n(Quat::NAN, added));
            }
            self.first_frame = frame;
        }
        let start = (frame - self.first_frame) * self.joint_count();
        if self.points.len() < start + self.joint_count() {
            self.points.resize(start + self.joint_count(), Vec3::NAN);
            if !self.confidences.is_empty() {
                self.confidences.resize(self.points.len(), u8::MAX);
            }
        }
        start
    }
}

pub(super) fn shared<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error> {
    T::deserialize(deserializer).map(Arc::new)
}

fn confidence_level(confidence: f32) -> u8 {
    if confidence.is_nan() { u8::MAX } else { (confidence * 255.0).round() as u8 }
}

fn cut<T>(values: &mut Vec<T>, kept: Range<usize>) {
    values.truncate(kept.end);
    values.drain(..kept.start.min(values.len()));
}

impl<'a> Pose<'a> {
    #[inline]
    pub fn point(self, joint: usize) -> Option<Vec3> {
        self.points.get(joint).copied().filter(|point| !point.x.is_nan())
    }

    /// NaN where missing, and empty outside the body's frames.
    pub fn points(self) -> &'a [Vec3] {
        self.points
    }

    /// The joints that are present, with their indices.
    pub fn present(self) -> impl Iterator<Item = (usize, Vec3)> + Clone + 'a {
        self.points.iter().copied().enumerate().filter(|(_, point)| !point.x.is_nan())
    }

    pub fn is_empty(self) -> bool {
        self.present().next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Joint, Side};

    fn two_joints() -> Body {
        let joints = ["a", "b"].map(|name| Joint { name: name.into(), side: Side::Centre, role: None }).into();
        Body::new("", Arc::new(Skeleton { joints, ..Skeleton::default() }), 1.0)
    }

    #[test]
    fn a_body_stores_only_the_frames_from_its_entry_to_its_exit() {
        let mut body = two_joints();
        body.set(1000, 1, Some(Vec3::X));
        body.set(998, 0, Some(Vec3::Y));
        body.set(5, 0, None);
        assert_eq!((body.frames(), body.sample_count()), (998..1001, 6));
        assert_eq!([body.point(1000, 1), body.point(998, 0), body.point(999, 0)], [Some(Vec3::X), Some(Vec3::Y), None]);
    }

    #[test]
    fn appending_and_cutting_keep_points_and_confidences_in_step() {
        let (mut body, mut later) = (two_joints(), two_joints());
        body.set(0, 0, Some(Vec3::X));
        later.set_pose(1, &[Vec3::Y, Vec3::Z], &[0.0, 1.0]);
        body.append(&later, 4);
        body.keep(3..9);
        assert_eq!(body.frames(), 0..3);
        assert_eq!((body.point(2, 0), body.confidence(2, 0)), (Some(Vec3::Y), Some(0.0)));
    }
}
