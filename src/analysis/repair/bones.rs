//! A body's bones as constraints on one pose.

use glam::Vec3;
use itertools::Itertools;

use super::{Refusal, require_skeleton};
use crate::analysis::ROUNDING;
use crate::analysis::curves::quantiles;
use crate::body::{Landmark, Measurements};

/// A Kinect pose takes under ten sweeps. This bounds the work where the lengths cannot all be met.
pub const MAX_SWEEPS: usize = 60;

#[derive(Debug, Clone, Copy)]
pub struct Bone {
    /// The end nearer to the root of the skeleton.
    pub inner: usize,
    pub outer: usize,
    pub length: f32,
    /// The median difference between its recorded length and that one, and the one that 19 frames in 20 stay under.
    pub deviation: f32,
    pub high_deviation: f32,
    pub is_limb: bool,
}

/// The rigid bones, from the root outwards.
pub fn bones_of(measured: &Measurements) -> Result<Vec<Bone>, Refusal> {
    require_skeleton(measured.take, measured.body)?;
    let mut rank = vec![0; measured.body.joint_count()];
    measured.anatomy.outwards().iter().enumerate().for_each(|(place, &joint)| rank[joint] = place);
    let bones = measured.rigid_bones().into_iter().filter_map(|mut ends| {
        ends.sort_by_key(|&joint| rank[joint]);
        let length = measured.bone_length(ends)?;
        let deviations = measured.lengths(&ends.map(|end| Landmark(vec![end]))).into_iter();
        let [deviation, high_deviation] = quantiles(deviations.map(|recorded| (recorded - length).abs()), [0.5, 0.95]);
        let ([inner, outer], is_limb) = (ends, measured.anatomy.is_limb_bone(ends));
        Some(Bone { inner, outer, length, deviation, high_deviation, is_limb })
    });
    let bones = bones.sorted_by_key(|bone| rank[bone.outer]).collect_vec();
    if bones.is_empty() { Err("the skeleton has no bones") } else { Ok(bones) }
}

impl Bone {
    /// By how much it is too long or too short in a pose; 0 if an end is missing.
    #[inline]
    pub fn misfit(&self, pose: &[Vec3]) -> f32 {
        (pose[self.inner].distance(pose[self.outer]) - self.length).abs().max(0.0)
    }
}

/// Corrects each bone in turn, sharing the correction between its ends by their mobility, until all hold. To first
/// order that minimises the sum of each joint's squared move over its mobility. Missing joints are NaN, and stay so.
pub fn restore_lengths(bones: &[Bone], pose: &mut [Vec3], mobility: &[f32], size: f32, max_sweeps: usize) {
    for _ in 0..max_sweeps {
        let mut worst = 0.0_f32;
        for &Bone { inner, outer, length, .. } in bones {
            let along = pose[outer] - pose[inner];
            let present = along.length();
            let share = (present - length) / (present * (mobility[inner] + mobility[outer]));
            if share.is_finite() {
                pose[inner] += along * (share * mobility[inner]);
                pose[outer] -= along * (share * mobility[outer]);
                worst = worst.max((present - length).abs());
            }
        }
        if worst < ROUNDING * size {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_moves_by_the_least_that_gives_its_lengths() {
        let mut pose = [0.0, 1.3, 2.3].map(|x| Vec3::X * x);
        let bones = [0, 1].map(|inner| Bone {
            inner,
            outer: inner + 1,
            length: 1.0,
            deviation: 0.0,
            high_deviation: 0.0,
            is_limb: true,
        });
        restore_lengths(&bones, &mut pose, &[1.0; 3], 1.0, MAX_SWEEPS);
        // Least squares keeps the mean, 1.2, in its place.
        assert!(pose.iter().zip([0.2, 1.2, 2.2]).all(|(point, x)| point.distance(Vec3::X * x) < 1e-3), "{pose:?}");
    }
}
