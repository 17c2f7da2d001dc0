//! Bones that change their length.

use std::ops::Range;

use rayon::prelude::*;

use super::Outcome;
use super::checked_body::{CheckedBody, Run};
use crate::analysis::bones::{is_limb, length, lengths, rigid_bones, usual_length};
use crate::analysis::floor::needs_depth;
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Body, Finding, Fix, Kind, Role, Side};

/// Shares of a limb bone's length. Skin moves markers by a few percent; Kinect limbs vary by a third in good takes.
const LIMB_LIMITS: (f32, f32) = (0.1, 0.45);
/// The same for the other bones, which span several real joints.
const LOOSE_LIMITS: (f32, f32) = (0.35, 0.7);
/// Between those, the limit is this many times the change that the take's limbs stay under in nine frames of ten.
const TAKE_FACTOR: f32 = 3.0;
/// Or this many times the bone's own median change.
const OWN_FACTOR: f32 = 6.0;
/// A share of the body's size. A smaller change is no fault, however short the bone.
const LEAST_CHANGE: f32 = 0.015;
/// Trackers let hips and shoulders slide as the body turns. That is a note up to this many times the uncertainty of a point.
const CLEAR_CHANGE: f32 = 12.0;
/// Seconds. What is over sooner is a spike.
const LEAST_S: f64 = 0.15;
/// A share of the limit. A change of this much within the time below is abrupt.
const ABRUPT: f32 = 0.7;
const ABRUPT_S: f64 = 0.02;
/// A share of its length. A bone that grows by more leads to a wrong point, which shortening it would not put right.
const MOST_MENDED: f32 = 2.0;

/// The limb bones whose length markers on the skin show well.
const LOWER_LIMBS: [[Role; 2]; 2] = [[Role::Elbow, Role::Wrist], [Role::Knee, Role::Ankle]];

#[derive(Clone, Copy, PartialEq)]
enum Build {
    /// A long bone of an arm or a leg.
    Limb,
    /// One that spans several real joints, or lies between markers on the skin.
    Loose,
    /// Two markers that were seen to keep their distance.
    Link,
}

/// A bone and its habits.
struct Measured {
    ends: [usize; 2],
    build: Build,
    length: f32,
    /// The median change, as a share of the length.
    usual_change: f32,
    high_change: f32,
}

pub fn check(checked: &CheckedBody) -> Outcome {
    needs_depth(checked.take)?;
    checked.needs_motion()?;
    let bones = bones(checked).into_par_iter();
    let bones: Vec<Measured> = bones.filter_map(|(ends, build)| measure(checked.body, ends, build)).collect();
    let of_limbs = median(bones.iter().filter(|bone| bone.build == Build::Limb).map(|bone| bone.high_change));
    let of_take =
        of_limbs.or_else(|| median(bones.iter().map(|bone| bone.high_change))).ok_or("the skeleton has no bones")?;
    let limited: Vec<(&Measured, f32)> = bones.iter().map(|bone| (bone, bone.limit(checked, of_take))).collect();
    let runs = checked.lasting_runs_of_each(&limited, LEAST_S, |&(bone, limit), frame| {
        bone.change(checked, frame).filter(|change| change.abs() > limit)
    });
    Ok(runs.into_iter().map(|(&(bone, limit), run)| finding(checked, bone, limit, run)).collect())
}

fn measure(body: &Body, ends: [usize; 2], build: Build) -> Option<Measured> {
    let mut values = lengths(body, ends);
    // Markers lie differently on the two sides, so a link has no twin to go by.
    let length = if build == Build::Link { quantile(&mut values, 0.5) } else { usual_length(body, ends) };
    let length = length.filter(|length| length.is_normal())?;
    values.iter_mut().for_each(|value| *value = (*value / length - 1.0).abs());
    let (usual_change, high_change) = (quantile(&mut values, 0.5)?, quantile(&mut values, 0.9)?);
    Some(Measured { ends, build, length, usual_change, high_change })
}

fn bones(checked: &CheckedBody) -> Vec<([usize; 2], Build)> {
    let skeleton = checked.skeleton();
    let rigid = rigid_bones(checked.body).into_iter().filter(|ends| ends.iter().all(|&joint| checked.counts[joint]));
    if skeleton.is_anatomical() {
        return rigid.map(|ends| (ends, if is_limb(skeleton, ends) { Build::Limb } else { Build::Loose })).collect();
    }
    let mut bones: Vec<_> = rigid.map(|ends| (ends, Build::Link)).collect();
    // A forearm or a shin that changes its length gets no link, which would hide that very fault.
    for (side, roles) in Side::BOTH.into_iter().flat_map(|side| LOWER_LIMBS.map(|roles| (side, roles))) {
        if let [Some(upper), Some(lower)] = roles.map(|role| skeleton.find(role, side))
            && !skeleton.neighbours(upper).any(|linked| linked == lower)
        {
            bones.push(([upper, lower], Build::Loose));
        }
    }
    bones
}

fn finding(checked: &CheckedBody, bone: &Measured, limit: f32, (frames, change): Run) -> Finding {
    let is_explained = match bone.build {
        Build::Limb => false,
        Build::Loose => change.abs() * bone.length < CLEAR_CHANGE * checked.kinematics.noise.uncertainty,
        // Markers that kept their distance at first may simply move apart, but not abruptly.
        Build::Link => !bone.changes_abruptly(checked, &frames, limit),
    };
    let slight = is_explained || bone.ends.iter().any(|&joint| !checked.main[joint]);
    let message = format!("{} for {}", bone.describe(checked, change), checked.lasting(&frames));
    checked
        .finding(Kind::BoneLength, bone.ends.into(), frames, (change.abs(), limit), message)
        .only_a_note_if(slight)
        .fixed_by((checked.skeleton().is_anatomical() && change < MOST_MENDED).then_some(Fix::FixBones))
}

impl Measured {
    fn limit(&self, checked: &CheckedBody, of_take: f32) -> f32 {
        let (least, most) = if self.build == Build::Loose { LOOSE_LIMITS } else { LIMB_LIMITS };
        let limit = (TAKE_FACTOR * of_take).max(OWN_FACTOR * self.usual_change).max(least).min(most);
        limit.max(LEAST_CHANGE * checked.size / self.length)
    }

    #[inline]
    fn change(&self, checked: &CheckedBody, frame: usize) -> Option<f32> {
        Some(length(checked.body, self.ends, frame)? / self.length - 1.0)
    }

    fn changes_abruptly(&self, checked: &CheckedBody, frames: &Range<usize>, limit: f32) -> bool {
        let (first, last, reach) = (frames.start, frames.end - 1, checked.frames_in(ABRUPT_S));
        let step = |[from, to]: [usize; 2]| Some(self.change(checked, to)? - self.change(checked, from)?);
        let edges = [[first.saturating_sub(reach), first], [last, last + reach]];
        edges.into_iter().filter_map(step).any(|step| step.abs() > ABRUPT * limit)
    }

    fn describe(&self, checked: &CheckedBody, change: f32) -> String {
        let noun = if self.build == Build::Link { "link" } else { "bone" };
        let [from, to] = self.ends.map(|joint| checked.name(joint));
        let how = match change {
            ..0.0 => format!("{} too short", words::percent(-change)),
            ..2.0 => format!("{} too long", words::percent(change)),
            _ => format!("{:.0} times its usual length", 1.0 + change),
        };
        format!("the {noun} from {from} to {to} is {how}")
    }
}
