//! Bones that change their length.

use std::ops::Range;

use rayon::prelude::*;

use super::Outcome;
use super::subject::Subject;
use crate::analysis::runs::runs;
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Finding, Kind, Role};

/// Shares of a limb bone's length. Skin moves markers by a few percent; Kinect limbs vary by a third in good takes.
const LIMB_LIMITS: (f32, f32) = (0.1, 0.45);
/// The same for the other bones, which span several real joints.
const OTHER_LIMITS: (f32, f32) = (0.35, 0.7);
/// Between those, the limit is this many times the change that the take's limbs stay under in nine frames of ten.
const TAKE_FACTOR: f32 = 3.0;
/// Or this many times the bone's own median change.
const OWN_FACTOR: f32 = 6.0;
/// A share of the body's size. A smaller change is no fault, however short the bone.
const LEAST_CHANGE: f32 = 0.015;
/// Trackers let hips and shoulders slide as the body turns. That is a note up to this many times the rough noise.
const CLEAR_CHANGE: f32 = 12.0;
/// Seconds. What is over sooner is a spike.
const LEAST_S: f64 = 0.15;

/// A bone and its habits.
pub struct Measured {
    pub ends: [usize; 2],
    pub is_limb: bool,
    pub length: f32,
    /// The median change, as a share of the length.
    pub usual_change: f32,
    high_change: f32,
}

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_depth()?;
    subject.needs_motion()?;
    let bones = measure(subject);
    if bones.is_empty() {
        return Err("no bones");
    }
    let of_limbs = median(bones.iter().filter(|bone| bone.is_limb).map(|bone| bone.high_change));
    let of_take = of_limbs.or_else(|| median(bones.iter().map(|bone| bone.high_change))).unwrap_or(0.0);
    Ok(bones.par_iter().flat_map_iter(|bone| of_bone(subject, bone, of_take)).collect())
}

pub fn measure(subject: &Subject) -> Vec<Measured> {
    let skeleton = &subject.body.skeleton;
    let measured = skeleton.bones.iter().filter(|bone| bone.rigid).filter_map(|bone| {
        let mut values: Vec<f32> = subject.sample().filter_map(|frame| length(subject, bone.ends, frame)).collect();
        let length = quantile(&mut values, 0.5).filter(|length| length.is_normal())?;
        values.iter_mut().for_each(|value| *value = (*value / length - 1.0).abs());
        let mut roles = bone.ends.map(|joint| skeleton.joints[joint].role);
        roles.sort_unstable();
        let is_limb = matches!(
            roles,
            [Some(Role::Shoulder), Some(Role::Elbow)]
                | [Some(Role::Elbow), Some(Role::Wrist | Role::Hand)]
                | [Some(Role::Hip), Some(Role::Knee)]
                | [Some(Role::Knee), Some(Role::Ankle | Role::Foot)]
        );
        let (usual_change, high_change) = (quantile(&mut values, 0.5)?, quantile(&mut values, 0.9)?);
        Some(Measured { ends: bone.ends, is_limb, length, usual_change, high_change })
    });
    measured.collect()
}

fn of_bone(subject: &Subject, bone: &Measured, of_take: f32) -> Vec<Finding> {
    let is_link = !subject.body.skeleton.is_anatomical();
    let (least, most) = if bone.is_limb || is_link { LIMB_LIMITS } else { OTHER_LIMITS };
    let limit = (TAKE_FACTOR * of_take).max(OWN_FACTOR * bone.usual_change).max(least).min(most);
    let limit = limit.max(LEAST_CHANGE * subject.size / bone.length);
    let change = |frame| Some(length(subject, bone.ends, frame)? / bone.length - 1.0);
    let is_off = |frame| change(frame).is_some_and(|change| change.abs() > limit);
    // Markers that were linked because they kept their distance at first may simply move apart, but not abruptly.
    let is_abrupt = |frames: &Range<usize>| {
        let outside =
            [frames.start.checked_sub(subject.frames_in(0.02)), Some(frames.end - 1 + subject.frames_in(0.02))];
        let inside = [frames.start, frames.end - 1];
        let steps = outside.into_iter().zip(inside).filter_map(|(out, edge)| Some(change(edge)? - change(out?)?));
        steps.into_iter().any(|step| step.abs() > 0.7 * limit)
    };
    let least_frames = subject.frames_in(LEAST_S).max(3);
    let faults = runs(subject.body.frames(), least_frames, is_off).into_iter();
    let faults = faults.filter(|frames| frames.clone().filter(|&frame| is_off(frame)).count() >= least_frames);
    let findings = faults.filter_map(|frames| {
        let value = median(frames.clone().filter(|&frame| is_off(frame)).filter_map(change))?;
        let [from, to] = bone.ends.map(|joint| subject.name(joint));
        let how = match value {
            ..0.0 => format!("{} too short", words::percent(-value)),
            ..2.0 => format!("{} too long", words::percent(value)),
            _ => format!("{:.0} times its usual length", 1.0 + value),
        };
        let noun = if is_link { "link" } else { "bone" };
        let message = format!("the {noun} from {from} to {to} is {how} for {}", subject.lasting(&frames));
        let slight = match (is_link, bone.is_limb) {
            _ if bone.ends.iter().any(|&joint| !subject.main[joint]) => true,
            (true, _) => !is_abrupt(&frames),
            (false, is_limb) => !is_limb && value.abs() * bone.length < CLEAR_CHANGE * subject.motion.noise.rough,
        };
        let finding = subject.finding(Kind::BoneLength, bone.ends.into(), frames, (value.abs(), limit), message);
        Some(finding.only_a_note_if(slight))
    });
    findings.collect()
}

#[inline]
fn length(subject: &Subject, [from, to]: [usize; 2], frame: usize) -> Option<f32> {
    let pose = subject.body.pose(frame);
    Some(pose.point(from)?.distance(pose.point(to)?))
}
