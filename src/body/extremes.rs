//! Each joint's sharpest changes in each short block of frames.
//!
//! One sweep measures them for all rules, which then look closely only at the blocks that could hold a fault.

use std::ops::Range;
use std::slice::ChunksExact;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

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
    /// They are a copy, because memory is read several times faster in order than joint by joint.
    pub fn of(
        frames: Range<usize>,
        joints: usize,
        trusted_axes: Vec3,
        poses_of: impl Fn(Range<usize>) -> Vec<Vec3> + Sync,
    ) -> Self {
        let mut table = Self { frames, joints: joints.max(1), extremes: Vec::new() };
        let mut extremes = vec![Extremes::default(); table.frames.len().div_ceil(BLOCK_FRAMES) * joints];
        extremes.par_chunks_mut(table.joints).enumerate().with_min_len(BLOCKS_IN_A_JOB).for_each(
            |(block, of_joints)| {
                let poses = poses_of(table.frames_of(block));
                for (group, first) in of_joints.chunks_mut(LANES).zip((0..).step_by(LANES)) {
                    let lanes = std::array::from_fn(|lane| (first + lane).min(joints - 1));
                    group.copy_from_slice(&measure(poses.chunks_exact(joints), lanes, trusted_axes)[..group.len()]);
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

/// The x, y and z of several joints.
type Lanes = [Vec4; 3];

fn measure(poses: ChunksExact<Vec3>, [a, b, c, d]: [usize; LANES], trusted_axes: Vec3) -> [Extremes; LANES] {
    // The place, and its first three differences, at the pose before.
    let mut earlier = [Lanes::default(); SHAKE_FRAMES - 1];
    let (mut least_step, mut most_bend, mut most_fourth, mut sum) = (Vec4::MAX, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
    for (index, pose) in poses.enumerate() {
        let (a, b, c, d) = (pose[a], pose[b], pose[c], pose[d]);
        let depth = Vec4::new(a.z, b.z, c.z, d.z) * trusted_axes.z;
        let place = [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), depth];
        let step = difference(place, &mut earlier[0]);
        let bend = difference(step, &mut earlier[1]);
        let fourth = squared(difference(difference(bend, &mut earlier[2]), &mut earlier[3]));
        if index >= earlier.len() {
            least_step = lesser(least_step, squared(step));
            most_bend = greater(most_bend, squared(bend));
            most_fourth = greater(most_fourth, fourth);
            // A sum keeps the NaN of a missing point, which a maximum may drop.
            sum += fourth;
        }
    }
    std::array::from_fn(|lane| match sum[lane].is_finite() {
        true => Extremes {
            bend: ROUNDING * most_bend[lane].sqrt(),
            shake: ROUNDING * shake_of_squared_difference(most_fourth[lane]),
            stands_still: least_step[lane] == 0.0,
        },
        false => Extremes { bend: f32::INFINITY, shake: f32::INFINITY, stands_still: true },
    })
}

#[inline]
fn difference(now: Lanes, before: &mut Lanes) -> Lanes {
    let [x, y, z] = std::mem::replace(before, now);
    [now[0] - x, now[1] - y, now[2] - z]
}

/// Unlike `Vec4::min`, this and `greater` spend no time on NaN.
#[inline]
fn lesser(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmplt(b), a, b)
}

#[inline]
fn greater(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmpgt(b), a, b)
}

#[inline]
fn squared([x, y, z]: Lanes) -> Vec4 {
    x * x + y * y + z * z
}
