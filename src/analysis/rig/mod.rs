//! From positions to a rig: one tree, fixed bone lengths, a root path and rotations.
//!
//! A body's points become a `Tree` of tracks (`native`, `markers`, `humanoid`). Each joint then gets a `Driver`, which
//! says what turns it, and `solve` walks the tree from the root. Axes are +X to the person's left, +Y up and +Z
//! forwards, and with every rotation at zero the rig stands in a T-pose.

mod bridge;
mod driver;
mod humanoid;
mod markers;
mod native;
mod refit;
mod solve;
#[cfg(test)]
mod tests;
mod tree;
mod twist;

use std::ops::Range;
use std::str::FromStr;

use glam::{Quat, Vec3};

use super::angles::requirements::{self, LIMBS};
use crate::error::{Error, Result};
use crate::model::{Body, Recording, Role, Side};

/// Which bones a rig has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum RigStyle {
    /// The take's own joints, under their own names.
    #[default]
    Native,
    /// The standard bones that game engines know.
    Humanoid,
}

impl std::fmt::Display for RigStyle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Native { "native" } else { "humanoid" })
    }
}

impl FromStr for RigStyle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "native" => Ok(Self::Native),
            "humanoid" => Ok(Self::Humanoid),
            _ => Err(Error::new("the rig is either native or humanoid")),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Rig {
    /// The body's name, which may be empty.
    pub name: String,
    /// The body's standing height.
    pub size: f32,
    /// The root first, and each joint directly followed by those below it.
    pub joints: Vec<RigJoint>,
    /// Seconds since the take's first frame, one for each frame of the rig.
    pub times: Vec<f64>,
}

#[derive(Debug, Clone)]
pub struct RigJoint {
    /// Not always unique, and not safe for any format.
    pub name: String,
    pub role: Option<Role>,
    pub side: Side,
    pub parent: Option<usize>,
    /// From the parent, in the rest pose. Zero for the root.
    pub offset: Vec3,
    /// Where its bone ends if no joint is below it, as seen from the joint in the rest pose.
    pub tip: Vec3,
    /// Takes the place of the offset in each frame. The root has its path here. Below it, this is empty unless the
    /// file's own rig slides the joint.
    pub translations: Vec<Vec3>,
    /// Relative to the parent, one for each frame, each with the sign nearest to the one before. Empty if the joint
    /// never turns.
    pub rotations: Vec<Quat>,
}

/// How well a rig follows its recording.
#[derive(Debug, Clone, Default)]
pub struct Fit {
    /// Each recorded joint's name and mean distance from the rig's joint.
    pub distances: Vec<(String, f32)>,
    /// Points that the recording lacks, and where the rig's motion is interpolated or held.
    pub bridged_points: usize,
    /// Whether the rig is the one that the file came with.
    pub is_from_file: bool,
}

impl Rig {
    /// Solves `frames` of a body in 3D. They may reach beyond the frames in which it is seen.
    pub fn solve(take: &Recording, body: &Body, frames: Range<usize>, style: RigStyle) -> Result<(Self, Fit)> {
        let is_from_file = style == RigStyle::Native && refit::has_rig(body);
        let tree = if is_from_file { refit::tree(body, frames.clone()) } else { person(body, frames.clone(), style)? };
        let (joints, fit) = solve::solve(&tree, body, frames.clone(), take.reading.fps as f32);
        let times = take.elapsed()[frames].iter().map(|time| time - take.span().start).collect();
        Ok((Self { name: body.name.clone(), size: body.size, joints, times }, Fit { is_from_file, ..fit }))
    }

    /// Each joint's place with every rotation at zero and the root at the origin.
    pub fn rest_positions(&self) -> Vec<Vec3> {
        let mut positions: Vec<Vec3> = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            positions.push(joint.parent.map_or(Vec3::ZERO, |parent| positions[parent]) + joint.offset);
        }
        positions
    }

    pub fn is_leaf(&self, joint: usize) -> bool {
        self.joints.get(joint + 1).is_none_or(|next| next.parent != Some(joint))
    }

    /// The same motion at other times, which must not decrease.
    pub fn resampled(&self, times: Vec<f64>) -> Self {
        let last = self.times.len() - 1;
        let places: Vec<_> = (times.iter())
            .map(|&time| {
                let before = self.times.partition_point(|&start| start <= time).saturating_sub(1);
                let after = last.min(before + 1);
                let share = (time - self.times[before]) / (self.times[after] - self.times[before]);
                (before, after, if before == after { 0.0 } else { share as f32 })
            })
            .collect();
        let joints = self.joints.iter().map(|joint| RigJoint {
            name: joint.name.clone(),
            translations: interpolated(&joint.translations, &places, Vec3::lerp),
            rotations: interpolated(&joint.rotations, &places, Quat::slerp),
            ..*joint
        });
        Self { name: self.name.clone(), size: self.size, joints: joints.collect(), times }
    }
}

/// Each place is two frames, and the share of the way from the one to the other. An empty curve stays empty.
fn interpolated<T: Copy>(curve: &[T], places: &[(usize, usize, f32)], mix: fn(T, T, f32) -> T) -> Vec<T> {
    places.iter().filter_map(|&(before, after, share)| Some(mix(*curve.get(before)?, curve[after], share))).collect()
}

fn person(body: &Body, frames: Range<usize>, style: RigStyle) -> Result<tree::Tree> {
    let figure =
        if body.skeleton.is_anatomical() { native::Figure::of(body, frames) } else { markers::figure(body, frames) };
    let has = |role, side| figure.find(role, side).is_some();
    let has_both = |role| Side::BOTH.into_iter().all(|side| has(role, side));
    let (job, is_enough) = match style {
        RigStyle::Native => ("a rig", has_both(Role::Hip) && (has_both(Role::Knee) || has_both(Role::Shoulder))),
        RigStyle::Humanoid => ("a humanoid rig", LIMBS.as_flattened().iter().copied().all(has_both)),
    };
    if !is_enough {
        return Err(requirements::too_few_joints(job, has));
    }
    let tree = figure.into_tree();
    Ok(if style == RigStyle::Humanoid { humanoid::tree(&tree) } else { tree })
}
