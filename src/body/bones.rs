//! Which bones should keep their length, and what that length is.

use super::landmarks::sampled_frames;
use super::noise::Bounds;
use crate::model::stats::{median, quantile};
use crate::model::{Body, Role, Skeleton};

/// Shares of a limb bone's length, between which the likeness to its twin follows that twin's own deviation.
const LIKE_TWIN: Bounds = Bounds { least: 0.02, most: 0.12 };
/// Each limb bone's upper end, and the roles that its lower end can have.
const LIMB_BONES: [(Role, &[Role]); 4] = [
    (Role::Shoulder, &[Role::Elbow]),
    (Role::Elbow, &[Role::Wrist, Role::Hand]),
    (Role::Hip, &[Role::Knee]),
    (Role::Knee, &[Role::Ankle, Role::Foot]),
];

/// The ends of the rigid bones. The line from a rig's root to its hips is none: it grows as the body walks off.
pub fn rigid_bones(body: &Body) -> Vec<[usize; 2]> {
    let skeleton = &body.skeleton;
    let is_root = |joint: usize, next: usize| {
        let role = |joint: usize| skeleton.joints[joint].role;
        let leads_to_hips = matches!(role(joint), None | Some(Role::Pelvis)) && role(next) == Some(Role::Pelvis);
        let is_fixed = || role(joint).is_none_or(|role| role == Role::Pelvis) && never_moves(body, joint);
        skeleton.is_anatomical() && skeleton.neighbours(joint).count() == 1 && (leads_to_hips || is_fixed())
    };
    let rigid = skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends);
    rigid.filter(|&[a, b]| !is_root(a, b) && !is_root(b, a)).collect()
}

fn never_moves(body: &Body, joint: usize) -> bool {
    let mut points = sampled_frames(body).filter_map(|frame| body.point(frame, joint));
    points.next().is_some_and(|first| points.all(|point| point == first))
}

/// Whether a bone is a long one of an arm or a leg.
pub fn is_limb(skeleton: &Skeleton, ends: [usize; 2]) -> bool {
    let [Some(a), Some(b)] = ends.map(|joint| skeleton.joints[joint].role) else { return false };
    LIMB_BONES.iter().any(|(upper, lower)| a.min(b) == *upper && lower.contains(&a.max(b)))
}

/// The median length; or that of the twin on the other side, if a limb bone has it at times but mostly another.
pub fn usual_length(body: &Body, ends: [usize; 2]) -> Option<f32> {
    let (skeleton, mut own) = (&body.skeleton, lengths(body, ends));
    let usual = quantile(&mut own, 0.5).filter(|length| length.is_normal())?;
    let [a, b] = ends.map(|end| skeleton.find(skeleton.joints[end].role?, skeleton.joints[end].side.opposite()));
    let like_twin = a.zip(b).filter(|_| is_limb(skeleton, ends)).and_then(|ends| {
        let mut theirs = lengths(body, ends.into());
        let twin = quantile(&mut theirs, 0.5)?;
        let tolerance = LIKE_TWIN.hold(4.0 * median(theirs.iter().map(|length| (length - twin).abs()))?, twin);
        let alike: Vec<f32> = own.iter().copied().filter(|length| (length - twin).abs() < tolerance).collect();
        let has_it_at_times = (usual - twin).abs() > 2.0 * tolerance && 10 * alike.len() > own.len();
        median(alike).filter(|_| has_it_at_times)
    });
    like_twin.or(Some(usual))
}

/// The change of length that a usual limb bone stays under in nine frames of ten. Smoothing hardly lessens it.
pub fn limb_wobble(body: &Body) -> Option<f32> {
    let limbs = body.skeleton.bones.iter().filter(|bone| bone.rigid && is_limb(&body.skeleton, bone.ends));
    median(limbs.filter_map(|bone| {
        let mut values = lengths(body, bone.ends);
        let usual = quantile(&mut values, 0.5)?;
        values.iter_mut().for_each(|value| *value = (*value - usual).abs());
        quantile(&mut values, 0.9)
    }))
}

/// The lengths in evenly spread frames.
pub fn lengths(body: &Body, ends: [usize; 2]) -> Vec<f32> {
    sampled_frames(body).filter_map(|frame| length(body, ends, frame)).collect()
}

#[inline]
pub fn length(body: &Body, [from, to]: [usize; 2], frame: usize) -> Option<f32> {
    let pose = body.pose(frame);
    Some(pose.point(from)?.distance(pose.point(to)?))
}
