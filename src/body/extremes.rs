//! Each joint's sharpest changes in each short block of frames.
//!
//! One sweep measures them for all rules, which then look closely only at the blocks that could hold a fault.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use wide::f32x4;

use super::noise::{SHAKE_FRAMES, shake_of_squared_difference};

/// Few enough to pass over most of a take that has a fault every few seconds.
const BLOCK_FRAMES: usize = 32;
/// Fewer blocks than this are not worth handing to another thread.
const BLOCKS_IN_A_JOB: usize = 32;
/// Joints that are measured at once, one in each lane of a vector register.
const LANES: usize = 4;
/// The rules round differently, so an extreme is raised by this factor to be sure that it bounds what they measure.
const ROUNDING: f32 = 1.01;

/// Of one joint in one block. A change belongs to the last of the poses that it spans.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Extremes {
    /// No second difference, the change from one step to the next, is larger. It is infinite beside a gap.
    pub bend: f32,
    /// No shake is larger. It is infinite beside a gap.
    pub shake: f32,
    /// Whether the joint ever keeps its exact coordinates from one pose to the next.
    pub stands_still: bool,
}

#[derive(Default)]
pub struct ExtremesTable {
    frames: Range<usize>,
    joints: usize,
    /// By block, and then by joint.
    extremes: Vec<Extremes>,
}

impl Extremes {
    pub fn may_have_gap(&self) -> bool {
        self.bend.is_infinite()
    }
}

impl ExtremesTable {
    /// `poses_of` gives the poses that some frames show, after the `SHAKE_FRAMES - 1` poses that lead up to them.
    pub fn of<'a>(
        frames: Range<usize>,
        joints: usize,
        trusted_axes: Vec3,
        poses_of: impl Fn(Range<usize>) -> Vec<&'a [Vec3]> + Sync,
    ) -> Self {
        let mut table = Self { frames, joints: joints.max(1), extremes: Vec::new() };
        let mut extremes = vec![Extremes::default(); table.frames.len().div_ceil(BLOCK_FRAMES) * joints];
        extremes.par_chunks_mut(table.joints).enumerate().with_min_len(BLOCKS_IN_A_JOB).for_each(
            |(block, of_joints)| {
                let poses = poses_of(table.frames_of(block));
                for (group, first) in of_joints.chunks_mut(LANES).zip((0..).step_by(LANES)) {
                    let lanes = std::array::from_fn(|lane| (first + lane).min(joints - 1));
                    group.copy_from_slice(&measure(&poses, lanes, trusted_axes)[..group.len()]);
                }
            },
        );
        table.extremes = extremes;
        table
    }

    /// Each block's frames, with the extremes of every joint in it.
    pub fn blocks(&self) -> impl Iterator<Item = (Range<usize>, &[Extremes])> {
        self.extremes.chunks(self.joints).enumerate().map(|(block, joints)| (self.frames_of(block), joints))
    }

    fn frames_of(&self, block: usize) -> Range<usize> {
        let start = self.frames.start + block * BLOCK_FRAMES;
        start..(start + BLOCK_FRAMES).min(self.frames.end)
    }
}

/// The x, y and z of several joints. glam's vectors will not do, since macroquad turns off their SIMD.
type Lanes = [f32x4; 3];

fn measure(poses: &[&[Vec3]], [a, b, c, d]: [usize; LANES], trusted_axes: Vec3) -> [Extremes; LANES] {
    // The place, and its first three differences, at the pose before.
    let mut earlier = [Lanes::default(); SHAKE_FRAMES - 1];
    let [mut least_step, mut most_bend, mut most_fourth, mut sum] = [f32::MAX, 0.0, 0.0, 0.0].map(f32x4::splat);
    for (index, pose) in poses.iter().enumerate() {
        let (a, b, c, d) = (pose[a], pose[b], pose[c], pose[d]);
        let depth = f32x4::from_array([a.z, b.z, c.z, d.z]) * trusted_axes.z;
        let place = [f32x4::from_array([a.x, b.x, c.x, d.x]), f32x4::from_array([a.y, b.y, c.y, d.y]), depth];
        let step = difference(place, &mut earlier[0]);
        let bend = difference(step, &mut earlier[1]);
        let fourth = squared(difference(difference(bend, &mut earlier[2]), &mut earlier[3]));
        if index >= earlier.len() {
            least_step = least_step.fast_min(squared(step));
            most_bend = most_bend.fast_max(squared(bend));
            most_fourth = most_fourth.fast_max(fourth);
            // A sum keeps the NaN of a missing point, which a maximum may drop.
            sum += fourth;
        }
    }
    std::array::from_fn(|lane| match sum.to_array()[lane].is_finite() {
        true => Extremes {
            bend: ROUNDING * most_bend.to_array()[lane].sqrt(),
            shake: ROUNDING * shake_of_squared_difference(most_fourth.to_array()[lane]),
            stands_still: least_step.to_array()[lane] == 0.0,
        },
        false => Extremes { bend: f32::INFINITY, shake: f32::INFINITY, stands_still: true },
    })
}

#[inline]
fn difference(now: Lanes, before: &mut Lanes) -> Lanes {
    let [x, y, z] = std::mem::replace(before, now);
    [now[0] - x, now[1] - y, now[2] - z]
}

#[inline]
fn squared([x, y, z]: Lanes) -> f32x4 {
    x * x + y * y + z * z
}
