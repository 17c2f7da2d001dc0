//! Takes what a reader found and decides the rest: bodies, bones, space, up and unit.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::declared::{Declared, Overrides};
use super::detected::{BodySource, DetectedBody, detect_bodies};
use super::timing::Timing;
use super::unit::{self, Measures};
use super::{presets, up};
use crate::body::fit;
use crate::detect::MIN_BODY_JOINTS;
use crate::detect::verdict::Verdict;
use crate::error::{Error, Kind, Result};
use crate::model::stats::spread;
use crate::model::{Axis, Basis, Decision, Reading, Recording, Role, Space, Topic, Unit, Up};

pub const UNCONFIRMED: &str = "the columns have no names and fit no known skeleton";
const STRAY_DEPTH: &str = "x and y look like image coordinates, but z keeps no bone at a steady length; if z is a score, \
                           read it as one with --layout cells=xyc";
/// The poses from which each body's are chosen, since a body may be absent from many.
const POSES_SEEN: usize = 600;

/// A take with no frames yet, how to time them, and where each of its bodies is among the file's points.
type Interpretation = (Recording, Timing, Vec<BodySource>);

/// `sample` holds poses in the file's own numbers, and `stamps` one number for each of their frames.
pub fn interpret(declared: &Declared, sample: &[&[Vec3]], stamps: &[f64], flags: &Overrides) -> Result<Interpretation> {
    let metadata = &declared.metadata;
    let sample: Vec<&[Vec3]> = spread(0..sample.len(), POSES_SEEN).map(|index| sample[index]).collect();
    let mut detected = detect_bodies(declared, &sample, flags)?;
    let mut warnings = metadata.warnings.clone();
    warnings.extend(detected.iter().filter_map(|found| found.warning.clone()));
    // The person, not the prop beside them, tells the space.
    let worth = |found: &&DetectedBody| (!found.poses.is_empty(), found.stature.is_some(), found.source.points.len());
    let Some(main) = detected.iter().rev().max_by_key(worth).filter(|found| !found.poses.is_empty()) else {
        return Err(Error::of_kind(Kind::NoData, "no data: every joint is missing"));
    };
    let skeleton = &main.source.body.skeleton;

    let signature = declared.signature.as_ref();
    let space = match signature {
        _ if declared.is_rig() => Space::Solid,
        _ if detected.iter().flat_map(|found| found.poses.points()).all(|point| point.z == 0.0) => Space::Flat,
        Some(signature) if signature.guessed_depth => Space::ImageWithDepth,
        None if up::is_image_with_depth(skeleton, &main.poses) => Space::ImageWithDepth,
        None if up::has_stray_depth(skeleton, &main.poses) => {
            warnings.push(STRAY_DEPTH.into());
            Space::ImageWithDepth
        }
        _ => Space::Solid,
    };
    let up_verdict = told(flags.up, signature.map(|own| own.up))
        .unwrap_or_else(|| up::decide(skeleton, &main.poses, space, metadata));
    let up = up_verdict.value;
    let unit_verdict = told(flags.unit, signature.map(|own| own.unit)).unwrap_or_else(|| {
        let measures = Measures {
            stature: main.stature,
            extent: main.poses.extent(),
            space,
            is_a_hand: 2 * skeleton.with_role(Role::Finger).count() > skeleton.joints.len(),
            is_a_rig: declared.is_rig(),
            stands_on_floor: up::stands_on_floor(skeleton, &main.poses, up),
        };
        unit::decide(&measures, metadata.unit, metadata.usual_unit)
    });
    let unit = unit_verdict.value;
    warnings.extend(unit_verdict.warning.clone());
    let world_from_source = orient(main, up, space, flags, &mut warnings) * unit.scale();
    let timing = Timing::decide(declared, stamps, presets::sensor_fps(skeleton), flags);
    warnings.extend(timing.warning.clone());

    let doubted = detected.iter().find(|found| found.decision.basis == Basis::Unsure);
    let decisions = [
        tested_against_body(declared, main, flags),
        doubted.unwrap_or(main).decision.clone(),
        up_verdict.decision(Topic::Up),
        unit_verdict.decision(Topic::Unit),
        timing.decision.clone(),
    ];
    let reading = Reading {
        format: declared.format,
        up,
        unit,
        // Flat data that is turned out of its plane is flat no more.
        space: if space == Space::Flat && up.axis == Axis::Z { Space::Solid } else { space },
        world_from_source,
        fps: timing.fps,
        has_timestamps: timing.clock.is_some(),
        has_settled_sides: flags.mirror || flags.swap_sides || flags.keep_sides,
        root_relative: main.source.root.is_some(),
        sample_frames: stamps.len(),
        decisions: [&decisions[..], &declared.decisions].concat(),
        frame_numbers: timing.frame_numbers,
        discarded_timestamps: timing.discarded,
        origin: world_from_source.as_dmat3() * metadata.origin,
        picture_size: metadata.picture_size.or(signature.and_then(|signature| signature.picture_size)),
        left_out: metadata.left_out.clone(),
    };
    let fallback = size(main, space, unit).unwrap_or(1.0);
    for found in &mut detected {
        found.source.body.size = size(found, space, unit).unwrap_or(fallback);
        if flags.swap_sides {
            found.source.swap_sides();
        }
        let skeleton = Arc::make_mut(&mut found.source.body.skeleton);
        skeleton.rest_pose.iter_mut().for_each(|joint| joint.offset = world_from_source * joint.offset);
        for axes in skeleton.bone_axes.iter_mut().flat_map(|axes| [&mut axes.own, &mut axes.parent]) {
            *axes = world_from_source * *axes;
        }
    }
    let mut take = Recording::new("", reading, Vec::new());
    (take.warnings, take.events) = (warnings, metadata.events.clone());
    Ok((take, timing, detected.into_iter().map(|found| found.source).collect()))
}

/// What a flag gives, or else the file's signature.
fn told<T>(flag: Option<T>, signed: Option<T>) -> Option<Verdict<T>> {
    let flag = flag.map(|value| Verdict::new(value, Basis::Flag, "given with a flag"));
    flag.or(signed.map(|value| Verdict::new(value, Basis::Declared, "skelplay wrote the file")))
}

/// Columns with no names are only as sure as the body that they give.
fn tested_against_body(declared: &Declared, main: &DetectedBody, flags: &Overrides) -> Decision {
    let (layout, skeleton) = (declared.layout.clone(), &main.source.body.skeleton);
    let is_told = flags.skeleton.is_some() || declared.signature.is_some() || !declared.metadata.bones.is_empty();
    // A shape gives the points of an array, but any array has a shape.
    let is_only_a_shape = layout.value.contains("cells=") && declared.metadata.names.iter().all(String::is_empty);
    let hangs_together = skeleton.joints.len() >= MIN_BODY_JOINTS && 2 * skeleton.bones.len() >= skeleton.joints.len();
    let (basis, evidence) = match (layout.basis, is_told || skeleton.is_anatomical()) {
        (Basis::Inferred, false) => (Basis::Unsure, UNCONFIRMED.into()),
        (Basis::Declared, false) if is_only_a_shape && !hangs_together => {
            (Basis::Unsure, "the points have no names, and do not keep together as a body's do".into())
        }
        (Basis::Unsure, true) if layout.evidence == UNCONFIRMED && main.decision.basis == Basis::Inferred => {
            (Basis::Inferred, format!("with this layout, the columns form a {} skeleton", skeleton.name))
        }
        _ => return layout,
    };
    Decision { basis, evidence, ..layout }
}

fn orient(main: &DetectedBody, up: Up, space: Space, flags: &Overrides, warnings: &mut Vec<String>) -> Mat3 {
    let mut turn = up.world_from_source();
    if flags.mirror {
        turn = Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)) * turn;
    }
    if flags.level {
        match up::levelling(&main.source.body.skeleton, &up::to_scale(&main.poses, space), turn) {
            Some(levelling) => turn = levelling * turn,
            None => warnings.push("--level needs shoulders and hips or ankles, so the take was not levelled".into()),
        }
    }
    turn
}

/// In world units.
fn size(found: &DetectedBody, space: Space, unit: Unit) -> Option<f32> {
    let poses = &up::to_scale(&found.poses, space);
    let size = fit::stature(&found.source.body.skeleton, poses).unwrap_or_else(|| poses.extent());
    Some(size * unit.scale()).filter(|size| size.is_normal())
}
