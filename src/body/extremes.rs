//! Each joint's sharpest changes in each short block of frames.
//!
//! One sweep measures them for all rules, which then look closely only at the blocks that could hold a fault.

use glam::Vec3;
use wide::f32x4;

use super::noise::{SHAKE_FRAMES, shake_of_squared_difference};

/// Joints that are measured at once, one in each lane of a vector register.
const LANES: usize = 4;
/// The rules round differently, so an extreme is raised by this factor to be sure that it bounds what they measure.
const ROUNDING: f32 = 1.01;

/// Of one joint in one block. A change belongs to the last of the poses that it spans.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extremes {
    /// No second difference, the change from one step to the next, is larger. It is infinite beside a gap.
    pub bend: f32,
    /// No shake is larger. It is infinite beside a gap.
    pub shake: f32,
    /// Whether the joint ever keeps its exact coordinates from one pose to the next.
    pub stands_still: bool,
}

impl Extremes {
    /// One for each joint. The first `SHAKE_FRAMES - 1` of the poses only lead up to the block.
    pub fn of_joints(poses: &[&[Vec3]], trusted_axes: Vec3) -> Vec<Self> {
        let joints = poses[0].len();
        let groups = (0..joints).step_by(LANES).map(|first| std::array::from_fn(|lane| (first + lane).min(joints - 1)));
        groups.flat_map(|lanes| measure(poses, lanes, trusted_axes)).take(joints).collect()
    }

    pub fn may_have_gap(&self) -> bool {
        self.bend.is_infinite()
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
