//! Takes what a reader found and decides the rest: bodies, bones, space, up and unit.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::bodies::{self, Group};
use super::guess::UNCONFIRMED;
use super::poses::{self, Poses};
use super::signature::Signature;
use super::skeleton::{SkeletonChoice, Subject};
use super::timing::{Stamps, Timing};
use super::unit::{self, Measures};
use super::up::{self, Upright};
use super::{fit, roles};
use crate::error::{Error, Kind, Result};
use crate::model::stats::spread;
use crate::model::{Basis, Body, Bone, Decision, Reading, Role, Skeleton, Space, Topic, Unit, Up};

/// Enough for steady medians, and few enough to measure every pair of a few hundred markers.
const POSES_JUDGED: usize = 40;
/// The poses among which those are chosen, since a body may be absent from many.
const POSES_SEEN: usize = 600;

/// What a file says about itself.
#[derive(Debug, Clone)]
pub struct Declared {
    pub format: &'static str,
    pub layout: Decision,
    /// One for each point of a pose; empty where it has no name.
    pub names: Vec<String>,
    /// Child and parent.
    pub hierarchy: Vec<[usize; 2]>,
    /// How many bodies share a pose's points equally, where the layout says and the names need not.
    pub bodies: Option<usize>,
    pub stamps: Stamps,
    pub fps: Option<f64>,
    pub frames: Option<usize>,
    pub unit: Option<Unit>,
    /// What skelplay wrote at the top of the file, which is believed like a flag.
    pub signed: Option<Signature>,
    /// Whether 0,0,0 is a place, and not a tracker's word for a lost joint.
    pub origin_is_a_place: bool,
    /// Whether the numbers could be places in a picture. A rig's never are.
    pub may_be_image: bool,
    pub usual_up: Up,
    pub usual_unit: Option<Unit>,
}

impl Declared {
    /// A file that says nothing but how its numbers are laid out.
    pub fn new(format: &'static str, layout: Decision, names: Vec<String>) -> Self {
        Self {
            format,
            layout,
            names,
            hierarchy: Vec::new(),
            bodies: None,
            stamps: Stamps::Absent,
            fps: None,
            frames: None,
            unit: None,
            signed: None,
            origin_is_a_place: false,
            may_be_image: true,
            usual_up: Up::Y,
            usual_unit: None,
        }
    }
}

/// What the user says about a file.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub fps: Option<f64>,
    pub skeleton: Option<SkeletonChoice>,
    pub up: Option<Up>,
    pub unit: Option<Unit>,
    pub mirror: bool,
    pub level: bool,
}

impl Overrides {
    pub fn given_skeleton(&self) -> Option<&Skeleton> {
        match &self.skeleton {
            Some(SkeletonChoice::Given(skeleton)) => Some(skeleton),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Interpretation {
    pub reading: Reading,
    pub timing: Timing,
    pub parts: Vec<Part>,
    pub warnings: Vec<String>,
}

/// One body's share of a pose's points.
#[derive(Debug, Clone)]
pub struct Part {
    /// In no frame yet.
    pub body: Body,
    pub points: Vec<usize>,
    /// For each joint, whether 0,0,0 is a place.
    pub may_be_at_origin: Vec<bool>,
}

/// A part with the evidence about it.
struct Study {
    part: Part,
    poses: Poses,
    stature: Option<f32>,
    decision: Decision,
    is_root_relative: bool,
}

/// `sample` holds poses in the file's own numbers, and `stamps` one number for each of their frames.
pub fn interpret(declared: &Declared, sample: &[&[Vec3]], stamps: &[f64], flags: &Overrides) -> Result<Interpretation> {
    let sample: Vec<&[Vec3]> = spread(0..sample.len(), POSES_SEEN).map(|index| sample[index]).collect();
    let mut warnings = Vec::new();
    let mut studies = study_bodies(declared, &sample, flags, &mut warnings)?;
    // The person, not the prop beside them, tells the space.
    let worth = |study: &&Study| (!study.poses.is_empty(), study.stature.is_some(), study.part.points.len());
    let Some(main) = studies.iter().rev().max_by_key(worth).filter(|study| !study.poses.is_empty()) else {
        return Err(Error::of_kind(Kind::NoData, "no data: every joint is missing"));
    };
    let skeleton = &main.part.body.skeleton;

    let space = match declared.signed {
        _ if !declared.may_be_image => Space::Solid,
        _ if studies.iter().flat_map(|study| study.poses.points()).all(|point| point.z == 0.0) => Space::Flat,
        Some(signature) if signature.guessed_depth => Space::ImageWithDepth,
        None if up::is_image_with_depth(skeleton, &main.poses) => Space::ImageWithDepth,
        _ => Space::Solid,
    };
    let told = |flag, signed| if flag { (Basis::Flag, "given with a flag") } else { (Basis::Declared, signed) };
    let Upright { up, basis, evidence } = match flags.up.or(declared.signed.map(|signed| signed.up)) {
        Some(up) => {
            let (basis, evidence) = told(flags.up.is_some(), "skelplay wrote the file");
            Upright { up, basis, evidence: evidence.into() }
        }
        None => up::infer(skeleton, &main.poses, space, declared.usual_up),
    };
    let (unit, unit_decision) = match flags.unit.or(declared.signed.map(|signed| signed.unit)) {
        Some(unit) => {
            let (basis, evidence) = told(flags.unit.is_some(), "skelplay wrote the file");
            (unit, Decision::new(Topic::Unit, unit, basis, evidence))
        }
        None => {
            let measures = Measures { stature: main.stature, extent: main.poses.extent(), space };
            let (unit, decision, warning) = unit::decide(&measures, declared.unit, declared.usual_unit);
            warnings.extend(warning);
            (unit, decision)
        }
    };
    let world_from_source = orient(main, up, space, flags, &mut warnings) * unit.scale();
    let timing = Timing::decide(declared.stamps, stamps, declared.fps, flags.fps);
    warnings.extend(timing.warning.clone());

    let doubted = studies.iter().find(|study| study.decision.basis == Basis::Unsure);
    let up_decision = Decision::new(Topic::Up, up, basis, evidence);
    let skeleton_decision = doubted.unwrap_or(main).decision.clone();
    let mut layout = declared.layout.clone();
    if layout.basis == Basis::Inferred && !skeleton.is_anatomical() && flags.skeleton.is_none() {
        layout = Decision { basis: Basis::Unsure, evidence: UNCONFIRMED.into(), ..layout };
    }
    let reading = Reading {
        format: declared.format,
        up,
        unit,
        // Flat data that is turned out of its plane is flat no more.
        space: if space == Space::Flat && up.axis == crate::model::Axis::Z { Space::Solid } else { space },
        world_from_source,
        fps: timing.fps,
        has_timestamps: timing.clock.is_some(),
        root_relative: main.is_root_relative,
        sample_frames: stamps.len(),
        decisions: vec![layout, skeleton_decision, up_decision, unit_decision, timing.decision.clone()],
    };
    let fallback = size(main, space, unit).unwrap_or(1.0);
    studies.iter_mut().for_each(|study| study.part.body.size = size(study, space, unit).unwrap_or(fallback));
    Ok(Interpretation { reading, timing, parts: studies.into_iter().map(|study| study.part).collect(), warnings })
}

fn study_bodies(
    declared: &Declared,
    sample: &[&[Vec3]],
    flags: &Overrides,
    warnings: &mut Vec<String>,
) -> Result<Vec<Study>> {
    let groups = match declared.bodies {
        Some(count) => bodies::in_equal_parts(&declared.names, count),
        None => bodies::by_name(&declared.names),
    };
    let mut studies: Vec<Study> = Vec::new();
    let mut refusal = None;
    for group in &groups {
        // A skeleton that is meant for the person need not fit a prop.
        let study = study(group, declared, sample, flags.skeleton.as_ref(), warnings).or_else(|error| {
            refusal.get_or_insert(error);
            study(group, declared, sample, None, warnings)
        });
        studies.push(study?);
    }
    if let Some(error) = refusal.filter(|_| studies.iter().all(|study| study.decision.basis != Basis::Flag)) {
        return Err(error);
    }
    // A body that has not entered yet takes the bones of its twin.
    if let Some(seen) = studies.iter().position(|study| !study.poses.is_empty()) {
        let skeleton = Arc::clone(&studies[seen].part.body.skeleton);
        for (study, group) in studies.iter_mut().zip(&groups) {
            if study.poses.is_empty() && group.joints == groups[seen].joints {
                study.part.body.skeleton = Arc::clone(&skeleton);
            }
        }
    }
    Ok(studies)
}

fn study(
    group: &Group,
    declared: &Declared,
    sample: &[&[Vec3]],
    choice: Option<&SkeletonChoice>,
    warnings: &mut Vec<String>,
) -> Result<Study> {
    let mut own: Vec<Vec<Vec3>> =
        sample.iter().map(|pose| group.points.iter().map(|&point| pose[point]).collect()).collect();
    let root = pinned_root(group, &own);
    let may_be_at_origin: Vec<bool> =
        (0..group.points.len()).map(|joint| declared.origin_is_a_place || root == Some(joint)).collect();
    for (point, allowed) in own.iter_mut().flat_map(|pose| pose.iter_mut().zip(&may_be_at_origin)) {
        if *point == Vec3::ZERO && !allowed {
            *point = Vec3::NAN;
        }
    }
    let poses = Poses::choose(own.into_iter(), POSES_JUDGED);

    let joint_of: HashMap<usize, usize> =
        group.points.iter().enumerate().map(|(joint, &point)| (point, joint)).collect();
    let hierarchy = (declared.hierarchy.iter())
        .filter_map(|[child, parent]| Some(Bone { ends: [*joint_of.get(parent)?, *joint_of.get(child)?], rigid: true }))
        .collect();
    let chosen = Subject { names: &group.joints, hierarchy, poses: &poses }.choose(choice)?;
    warnings.extend(chosen.warning);
    Ok(Study {
        stature: fit::stature(&chosen.skeleton, &poses),
        poses,
        decision: chosen.decision,
        is_root_relative: root.is_some(),
        part: Part {
            body: Body::new(&group.name, Arc::new(chosen.skeleton), 1.0),
            points: group.points.clone(),
            may_be_at_origin,
        },
    })
}

fn pinned_root(group: &Group, poses: &[Vec<Vec3>]) -> Option<usize> {
    let joints = roles::joints_named(&group.joints);
    let is_central = |joint: &usize| {
        joints[*joint]
            .role
            .is_none_or(|role| matches!(role, Role::Pelvis | Role::Spine | Role::Chest | Role::Neck | Role::Wrist))
    };
    let is_at_origin = |joint: &usize| poses.iter().any(|pose| pose[*joint] == Vec3::ZERO);
    let first = (0..joints.len()).filter(is_central).filter(is_at_origin).take(POSES_JUDGED);
    first.into_iter().find(|&joint| poses::is_pinned_root(joint, poses.iter().map(Vec::as_slice)))
}

fn orient(main: &Study, up: Up, space: Space, flags: &Overrides, warnings: &mut Vec<String>) -> Mat3 {
    let mut turn = up.world_from_source();
    if flags.mirror {
        turn = Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)) * turn;
    }
    if flags.level {
        let flattened = (space != Space::Solid).then(|| main.poses.flattened());
        match up::levelling(&main.part.body.skeleton, flattened.as_ref().unwrap_or(&main.poses), turn) {
            Some(levelling) => turn = levelling * turn,
            None => warnings.push("--level needs shoulders and hips or ankles, so the take is left as it is".into()),
        }
    }
    turn
}

/// In world units.
fn size(study: &Study, space: Space, unit: Unit) -> Option<f32> {
    let flattened = (space != Space::Solid).then(|| study.poses.flattened());
    let poses = flattened.as_ref().unwrap_or(&study.poses);
    let size = fit::stature(&study.part.body.skeleton, poses).unwrap_or_else(|| poses.extent());
    Some(size * unit.scale()).filter(|size| size.is_normal())
}
