//! Parts a file's points into bodies, and gives each its skeleton and the poses to judge it by.

use std::sync::Arc;

use glam::Vec3;

use super::bodies::{self, Group};
use super::declared::{Declared, Overrides};
use super::skeleton::{PointSet, plain_joint};
use super::{lost, stored};
use crate::body::poses::{self, Poses};
use crate::body::{Anatomy, confirm_roles, fit, names};
use crate::container::Metadata;
use crate::detect::verdict::Verdict;
use crate::error::Result;
use crate::model::{Basis, Body, Bone, Decision, Role, Skeleton, Topic};

/// Enough for steady medians, and few enough to measure every pair of a few hundred markers.
const POSES_JUDGED: usize = 40;

/// Where one body's joints are among the points of the file's poses.
#[derive(Debug, Clone)]
pub struct BodySource {
    /// In no frame yet.
    pub body: Body,
    pub points: Vec<usize>,
    /// One for each joint, for poses that come without any. Mostly there are none.
    pub usual_confidences: Vec<f32>,
    /// Whether every value is a place, even 0,0,0. Only a tracker marks a lost joint with such values.
    is_exact: bool,
    /// The point that is pinned to the origin, and so is not lost there.
    pub(super) root: Option<usize>,
    /// What the reader took from every point.
    origin: Vec3,
}

/// A body with the evidence about it.
pub struct DetectedBody {
    pub source: BodySource,
    pub poses: Poses,
    pub stature: Option<f32>,
    pub decision: Decision,
    pub warning: Option<String>,
}

impl BodySource {
    fn new(group: &Group, declared: &Declared, sample: &[&[Vec3]]) -> Self {
        Self {
            body: Body::new(&group.name, Arc::default(), 1.0),
            points: group.points.clone(),
            usual_confidences: group.usual_confidences.clone(),
            is_exact: declared.is_rig() || declared.signature.is_some(),
            root: pinned_root(group, sample).map(|joint| group.points[joint]),
            origin: declared.metadata.origin.as_vec3(),
        }
    }

    /// Gives each joint the points of its twin. A rig's rotations no longer lead to them, so it is a rig no more.
    pub fn swap_sides(&mut self) {
        let skeleton = Arc::make_mut(&mut self.body.skeleton);
        skeleton.rest_pose.clear();
        let anatomy = Anatomy::of(skeleton);
        let twins = (0..self.points.len()).filter_map(|joint| Some((joint, anatomy.twin(joint)?)));
        for (joint, twin) in twins.filter(|(joint, twin)| joint < twin) {
            self.points.swap(joint, twin);
            if !self.usual_confidences.is_empty() {
                self.usual_confidences.swap(joint, twin);
            }
        }
    }

    /// The body's joints in one of the file's poses, with NaN for those that the tracker marks as lost.
    #[inline]
    pub fn joints_in<'a>(&'a self, pose: &'a [Vec3]) -> impl Iterator<Item = Vec3> + 'a {
        self.points.iter().map(|&point| {
            let is_lost = !self.is_exact && lost::is_sentinel(pose[point] + self.origin) && self.root != Some(point);
            if is_lost { Vec3::NAN } else { pose[point] }
        })
    }
}

pub fn detect_bodies(declared: &Declared, sample: &[&[Vec3]], flags: &Overrides) -> Result<Vec<DetectedBody>> {
    let (groups, whole) = (groups(declared), declared_skeleton(&declared.metadata));
    let mut detected: Vec<DetectedBody> = Vec::new();
    let mut refusal = None;
    for group in &groups {
        let mut source = BodySource::new(group, declared, sample);
        let poses = Poses::choose(sample.iter().map(|pose| source.joints_in(pose).collect()), POSES_JUDGED);
        let Skeleton { bones, virtual_points, rest_pose, bone_axes, .. } = whole.with_joints(&group.points);
        let points = PointSet { names: &group.joints, declared_bones: &bones, poses: &poses };
        // A skeleton that is meant for the person need not fit a prop.
        let given = flags.skeleton.as_ref().map(|choice| points.choose(Some(choice), &virtual_points, &group.parts));
        let given = given.and_then(|given| given.map_err(|error| refusal.get_or_insert(error)).ok());
        let Verdict { value: skeleton, basis, evidence, warning } = match (given, group.stored.clone()) {
            (Some(given), _) => given,
            (None, Some(mut stored)) => {
                confirm_roles(&mut stored, &poses);
                Verdict::new(stored, Basis::Declared, "skelplay wrote the file")
            }
            (None, None) => points.choose(None, &virtual_points, &group.parts)?,
        };
        let decision = Decision::new(Topic::Skeleton, &skeleton.name, basis, evidence);
        let stature = fit::stature(&skeleton, &poses);
        source.body.skeleton = Arc::new(Skeleton { rest_pose, bone_axes, ..skeleton });
        detected.push(DetectedBody { source, poses, stature, decision, warning });
    }
    if let Some(error) = refusal.filter(|_| detected.iter().all(|found| found.decision.basis != Basis::Flag)) {
        return Err(error);
    }
    // A body that has not entered yet takes the bones of its twin.
    if let Some(seen) = detected.iter().position(|found| !found.poses.is_empty()) {
        let skeleton = Arc::clone(&detected[seen].source.body.skeleton);
        for (found, group) in detected.iter_mut().zip(&groups) {
            if found.poses.is_empty() && group.stored.is_none() && group.joints == groups[seen].joints {
                found.source.body.skeleton = Arc::clone(&skeleton);
            }
        }
    }
    Ok(detected)
}

/// Each body's points, with its skeleton where skelplay stored one in the file.
fn groups(Declared { metadata, signature, bodies, .. }: &Declared) -> Vec<Group> {
    if let Some(stored) = signature.as_ref().and_then(|own| stored::restore(own.skeletons.as_ref()?, &metadata.names)) {
        return stored;
    }
    let mut groups = match bodies {
        Some(count) => bodies::in_equal_parts(&metadata.names, *count),
        None if signature.is_some() => bodies::as_written(&metadata.names),
        None => bodies::by_name(&metadata.names),
    };
    groups.iter_mut().zip(&metadata.body_names).for_each(|(group, name)| group.name.clone_from(name));
    groups
}

/// What the file says of all its points together. Those that it lists as computed are virtual.
fn declared_skeleton(Metadata { names, bones, modelled, rest_pose, bone_axes, .. }: &Metadata) -> Skeleton {
    let bones = bones.iter().filter(|[a, b]| a != b && *a.max(b) < names.len());
    Skeleton {
        joints: names.iter().map(plain_joint).collect(),
        bones: bones.map(|&ends| Bone { ends, rigid: true }).collect(),
        virtual_points: modelled.iter().copied().filter(|point| *point < names.len()).collect(),
        rest_pose: rest_pose.clone(),
        bone_axes: bone_axes.clone(),
        ..Skeleton::default()
    }
}

fn pinned_root(group: &Group, sample: &[&[Vec3]]) -> Option<usize> {
    let poses: Vec<Vec<Vec3>> =
        sample.iter().map(|pose| group.points.iter().map(|&point| pose[point]).collect()).collect();
    let joints = names::joints_named(&group.joints);
    let central = [Role::Pelvis, Role::Spine, Role::Chest, Role::Neck, Role::Wrist];
    let is_central = |joint: &usize| joints[*joint].role.is_none_or(|role| central.contains(&role));
    let is_at_origin = |joint: &usize| poses.iter().any(|pose| pose[*joint] == Vec3::ZERO);
    // A run of points at the origin is a part that was never seen, such as a hand.
    let is_always_there = |joint: usize| poses.iter().all(|pose| pose.get(joint) == Some(&Vec3::ZERO));
    let is_alone = |joint: &usize| !is_always_there(joint + 1) && !joint.checked_sub(1).is_some_and(is_always_there);
    let is_alone = |joint: &usize| *joint == 0 || joints[*joint].role == Some(Role::Pelvis) || is_alone(joint);
    let mut first = (0..joints.len()).filter(is_central).filter(is_at_origin).filter(is_alone).take(POSES_JUDGED);
    first.find(|&joint| poses::is_pinned_root(joint, poses.iter().map(Vec::as_slice)))
}
