//! The one score: how unlike a person a set of points is, when wired as a given skeleton.

use itertools::Itertools;

use super::{Anatomy, Poses};
use crate::model::stats::{median, spread};
use crate::model::{Joint, Role, Side, Skeleton};

/// Real takes score 0.15 to about 0.55, a crumpled Kinect take included, and the same takes shuffled from 1.4.
pub const GOOD_MISFIT: f32 = 0.7;
/// A winner's misfit is at most this share of its rival's.
pub const WINNING_SHARE: f32 = 0.85;
/// The least expected length of a bone, in body heights: about one of a finger's.
const SHORTEST_BONE: f32 = 0.025;
/// Added to every length, in mean bones, so that a centimetre's difference in a short bone counts for little.
const SLACK: f32 = 0.4;
/// Bones join near neighbours: their mean length is under this share of the mean distance between any two joints.
const MAX_BONE_SHARE: f32 = 0.55;
/// Bones that fan out side by side, as a palm's do, end within this share of their length of each other.
const MAX_FAN_SHARE: f32 = 0.5;

struct Measured<'a> {
    indices: [usize; 2],
    ends: [&'a Joint; 2],
    expected: f32,
    length: f32,
    wobble: f32,
}

/// 0 for a perfect fit. It adds up unhuman proportions, unequal sides, unsteady lengths and far-flung bones; no one
/// of them is enough, since any wiring of a still pose is steady. `None` where too few bones are ever seen.
pub fn misfit(skeleton: &Skeleton, poses: &Poses) -> Option<f32> {
    let rigid = skeleton.bones.iter().filter(|bone| bone.rigid);
    let bones: Vec<Measured> = rigid.clone().filter_map(|bone| measure(skeleton, bone.ends, poses)).collect();
    if bones.len() < (rigid.count() / 3).max(4) {
        return None;
    }
    let mean_expected = average(bones.iter().map(|bone| bone.expected));
    let long_bones = bones.iter().filter(|bone| bone.expected >= 0.99 * mean_expected);
    let height = median(long_bones.map(|bone| bone.length / bone.expected)).filter(|height| *height > 0.0)?;
    let slack = SLACK * mean_expected * height;
    let difference = |a: f32, b: f32| ((a + slack) / (b + slack)).ln().abs();

    let proportions = average(bones.iter().map(|bone| difference(bone.length, bone.expected * height).powi(2))).sqrt();
    let wobble = average(bones.iter().map(|bone| bone.wobble / (bone.length + slack)));
    let asymmetry = average(bones.iter().filter(|bone| is_limb(bone)).filter_map(|bone| {
        let mirrored = bone.ends.map(|end| (end.role, end.side.opposite()));
        let twin = bones.iter().find(|other| other.ends.map(|end| (end.role, end.side)) == mirrored)?;
        Some(difference(bone.length, twin.length))
    }));
    let sprawl = average(bones.iter().map(|bone| bone.length)) / mean_separation(poses);
    let far_flung = (sprawl - MAX_BONE_SHARE).max(0.0) + splay(&bones, poses);
    Some(proportions + wobble + asymmetry + 2.0 * far_flung).filter(|sum| sum.is_finite())
}

/// How much too far apart the bones of a fan end. A hand has no left and right to compare, so this is what tells it.
fn splay(bones: &[Measured], poses: &Poses) -> f32 {
    let fingers: Vec<&Measured> = bones.iter().filter(|bone| bone.ends[1].role == Some(Role::Finger)).collect();
    let neighbours = fingers.iter().enumerate().filter_map(|(index, bone)| {
        let next = fingers[index + 1..].iter().find(|other| other.indices[0] == bone.indices[0])?;
        let apart = poses.usual_distance([bone.indices[1], next.indices[1]])?;
        Some((apart / bone.length.midpoint(next.length) - MAX_FAN_SHARE).max(0.0))
    });
    average(neighbours)
}

/// As `misfit`, but forgiving the exaggerated depth of a tracker that works on pictures.
pub fn best_misfit(skeleton: &Skeleton, poses: &Poses) -> Option<f32> {
    let flat = poses.could_be_image_with_depth().then(|| misfit(skeleton, &poses.flattened())).flatten();
    misfit(skeleton, poses).into_iter().chain(flat).reduce(f32::min)
}

/// The standing height in the file's unit, from whichever long segments have roles at both ends.
pub fn stature(skeleton: &Skeleton, poses: &Poses) -> Option<f32> {
    use Role::*;
    let limbs = [[Shoulder, Elbow], [Elbow, Wrist], [Shoulder, Hip], [Hip, Knee], [Knee, Ankle]];
    let sided = limbs.into_iter().flat_map(|ends| Side::BOTH.map(|side| (ends, Some(side))));
    let trunk = [[Neck, Pelvis], [Chest, Pelvis], [Head, Pelvis]].map(|ends| (ends, None));
    let heights = sided.chain(trunk).filter_map(|(ends, side)| {
        let [from, to] = ends.map(|role| role.rest_position(Side::Left));
        let lengths = poses.iter().filter_map(|pose| {
            let place = |role| Anatomy::of(skeleton).place(pose, &[role], side);
            let [a, b] = ends.map(|role| place(role).or_else(|| place(Hip).filter(|_| role == Pelvis)));
            Some(a?.distance(b?))
        });
        Some(median(lengths)? / from.distance(to))
    });
    median(heights).filter(|height| height.is_normal())
}

fn measure<'a>(skeleton: &'a Skeleton, bone: [usize; 2], poses: &Poses) -> Option<Measured<'a>> {
    let ends = bone.map(|joint| &skeleton.joints[joint]);
    let [from, to] = ends.map(|joint| Some(joint.role?.rest_position(joint.side)));
    let expected = from?.distance(to?).max(SHORTEST_BONE);
    let length = poses.usual_distance(bone)?;
    let wobble = median(poses.distances(bone).map(|distance| (distance - length).abs()))?;
    Some(Measured { indices: bone, ends, expected, length, wobble })
}

fn is_limb(bone: &Measured) -> bool {
    bone.ends.iter().any(|joint| matches!(joint.role, Some(Role::Shoulder | Role::Elbow | Role::Hip | Role::Knee)))
}

fn mean_separation(poses: &Poses) -> f32 {
    const JOINTS_COMPARED: usize = 33;
    const POSES_SKIPPED: usize = 8;
    average(poses.iter().step_by(POSES_SKIPPED).flat_map(|pose| {
        let pairs = spread(0..pose.len(), JOINTS_COMPARED).array_combinations();
        pairs.map(|[a, b]| pose[a].distance(pose[b])).filter(|distance| distance.is_finite())
    }))
}

fn average(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}
