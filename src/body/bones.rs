//! Which bones should keep their length, and what that length is.

use itertools::Itertools;

use super::landmarks::{along, joints_of};
use super::noise::Bounds;
use super::{Landmark, Measurements, sampled_frames};
use crate::model::stats::{median, quantile};
use crate::model::{Body, Role};

/// Shares of a limb bone's length, between which the likeness to its twin follows that twin's own deviation.
const LIKE_TWIN: Bounds = Bounds { least: 0.02, most: 0.12 };

/// A distance that should be constant.
#[derive(Debug, Clone, Copy)]
pub struct Length {
    pub usual: f32,
    /// How far from that it stays in half of the frames, and in nine of ten.
    pub median_change: f32,
    pub high_change: f32,
}

impl Length {
    fn about(usual: f32, mut values: Vec<f32>) -> Option<Self> {
        values.iter_mut().for_each(|value| *value = (*value - usual).abs());
        let [median_change, high_change] = [0.5, 0.9].map(|share| quantile(&mut values, share));
        Some(Self { usual, median_change: median_change?, high_change: high_change? }).filter(|_| usual.is_normal())
    }
}

impl Measurements<'_> {
    /// The bones that should keep their length. The line from a rig's root to its hips grows as the body walks off.
    pub fn rigid_bones(&self) -> Vec<[usize; 2]> {
        let skeleton = &self.body.skeleton;
        let places = |joint| sampled_frames(self.body).filter_map(move |frame| self.body.point(frame, joint));
        let never_moves = |joint| places(joint).all_equal_value().is_ok();
        let is_root = |joint: usize, next: usize| {
            let role = |joint: usize| skeleton.joints[joint].role;
            let may_be = skeleton.is_anatomical() && matches!(role(joint), None | Some(Role::Pelvis));
            let is_end = || skeleton.neighbours(joint).count() == 1;
            may_be && is_end() && (role(next) == Some(Role::Pelvis) || never_moves(joint))
        };
        let rigid = skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends);
        rigid.filter(|&[a, b]| !is_root(a, b) && !is_root(b, a)).collect()
    }

    /// The true distance between two points.
    pub fn bone_length(&self, ends: [usize; 2]) -> Option<f32> {
        Some(self.length_of(ends)?.usual)
    }

    /// The median length; or that of the twin on the other side, if a limb bone has it at times but mostly another.
    /// Markers lie differently on the two sides, so they have no twin to go by.
    pub(super) fn measure_bone(&self, ends: [usize; 2]) -> Option<Length> {
        let path = |ends: [usize; 2]| ends.map(|end| Landmark(vec![end]));
        let mut own = self.lengths(&path(ends));
        let usual = quantile(&mut own, 0.5)?;
        let like_twin = || {
            let [a, b] = ends.map(|end| self.anatomy.twin(end));
            let twin = self.length_between(&path([a?, b?]))?;
            let tolerance = LIKE_TWIN.hold(4.0 * twin.median_change, twin.usual);
            let alike: Vec<f32> =
                own.iter().copied().filter(|length| (length - twin.usual).abs() < tolerance).collect();
            let has_it_at_times = (usual - twin.usual).abs() > 2.0 * tolerance && 10 * alike.len() > own.len();
            median(alike).filter(|_| has_it_at_times)
        };
        let has_twin = self.body.skeleton.is_anatomical() && self.anatomy.is_limb_bone(ends);
        Length::about(has_twin.then(like_twin).flatten().unwrap_or(usual), own)
    }

    /// The median length of a path through some parts, such as the trunk or a whole leg.
    pub fn length_between(&self, path: &[Landmark]) -> Option<Length> {
        let mut values = self.lengths(path);
        Length::about(quantile(&mut values, 0.5)?, values)
    }

    /// The lengths of a path in evenly spread frames, but for those in which it is masked.
    pub fn lengths(&self, path: &[Landmark]) -> Vec<f32> {
        let joints = joints_of(path);
        let frames = sampled_frames(self.body).filter(|&frame| !self.is_masked(&joints, frame..frame + 1, 0));
        let length =
            |frame| path.array_windows().try_fold(0.0, |sum, ends| Some(sum + along(ends, self.body, frame)?.length()));
        frames.filter_map(length).collect()
    }

    /// The change of length that the median limb bone stays under in nine frames of ten. Smoothing hardly lessens it.
    pub fn limb_wobble(&self) -> Option<f32> {
        median(self.limb_bones().into_iter().filter_map(|ends| Some(self.length_of(ends)?.high_change)))
    }

    /// The same as a share of the bone's length, and of all bones where there are no limbs.
    pub fn bone_wobble(&self) -> Option<f32> {
        let share = |ends| self.length_of(ends).map(|length| length.high_change / length.usual);
        let of = |bones: Vec<[usize; 2]>| median(bones.into_iter().filter_map(share));
        of(self.limb_bones()).or_else(|| of(self.rigid_bones()))
    }

    fn limb_bones(&self) -> Vec<[usize; 2]> {
        let bones = self.body.skeleton.bones.iter().filter(|bone| bone.rigid && self.body.skeleton.is_anatomical());
        bones.map(|bone| bone.ends).filter(|&ends| self.anatomy.is_limb_bone(ends)).collect()
    }
}

#[inline(always)]
pub fn length(body: &Body, [from, to]: [usize; 2], frame: usize) -> Option<f32> {
    let pose = body.pose(frame);
    Some(pose.point(from)?.distance(pose.point(to)?))
}
