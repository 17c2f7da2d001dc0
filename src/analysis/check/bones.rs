//! Bones that change their length.

use std::ops::Range;

use rayon::prelude::*;

use super::Outcome;
use super::subject::Subject;
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Finding, Kind, Role, Side, Skeleton};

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
/// Trackers let hips and shoulders slide as the body turns. That is a note up to this many times the rough noise.
const CLEAR_CHANGE: f32 = 12.0;
/// Seconds. What is over sooner is a spike.
const LEAST_S: f64 = 0.15;
/// A share of the limit. A change of this much within the time below is abrupt.
const ABRUPT: f32 = 0.7;
const ABRUPT_S: f64 = 0.02;
/// A limb bone that differs from its twin by this share is at its wrong length for most of the take.
const UNLIKE_TWIN: f32 = 0.25;

/// Each limb bone's upper end, and the roles that its lower end can have.
const LIMB_BONES: [(Role, &[Role]); 4] = [
    (Role::Shoulder, &[Role::Elbow]),
    (Role::Elbow, &[Role::Wrist, Role::Hand]),
    (Role::Hip, &[Role::Knee]),
    (Role::Knee, &[Role::Ankle, Role::Foot]),
];
/// The limb bones whose length markers on the skin show well.
const LOWER_LIMBS: [[Role; 2]; 2] = [[Role::Elbow, Role::Wrist], [Role::Knee, Role::Ankle]];

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// A long bone of an arm or a leg.
    Limb,
    /// One that spans several real joints, or lies between markers on the skin.
    Loose,
    /// Two markers that were seen to keep their distance.
    Link,
}

/// A bone and its habits.
pub struct Measured {
    ends: [usize; 2],
    pub build: Build,
    length: f32,
    /// The median change, as a share of the length.
    pub usual_change: f32,
    high_change: f32,
}

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_depth()?;
    subject.needs_motion()?;
    let bones = measure(subject);
    let of_limbs = median(bones.iter().filter(|bone| bone.build == Build::Limb).map(|bone| bone.high_change));
    let of_take = of_limbs.or_else(|| median(bones.iter().map(|bone| bone.high_change))).ok_or("no bones")?;
    Ok(bones.par_iter().flat_map_iter(|bone| of_bone(subject, bone, of_take)).collect())
}

pub fn measure(subject: &Subject) -> Vec<Measured> {
    let measured = bones(&subject.body.skeleton).into_iter().filter_map(|(ends, build)| {
        let mut values = lengths(subject, ends);
        let own = quantile(&mut values, 0.5).filter(|length| length.is_normal())?;
        let has_twin = build != Build::Link && is_limb(&subject.body.skeleton, ends);
        let twin = if has_twin { length_like_twin(subject, ends, &mut values) } else { None };
        let length = twin.unwrap_or(own);
        values.iter_mut().for_each(|value| *value = (*value / length - 1.0).abs());
        let (usual_change, high_change) = (quantile(&mut values, 0.5)?, quantile(&mut values, 0.9)?);
        Some(Measured { ends, build, length, usual_change, high_change })
    });
    measured.collect()
}

fn bones(skeleton: &Skeleton) -> Vec<([usize; 2], Build)> {
    let rigid = skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends);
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

fn is_limb(skeleton: &Skeleton, ends: [usize; 2]) -> bool {
    let [Some(a), Some(b)] = ends.map(|joint| skeleton.joints[joint].role) else { return false };
    LIMB_BONES.iter().any(|(upper, lower)| a.min(b) == *upper && lower.contains(&a.max(b)))
}

/// The length of a bone's twin on the other side, if the bone has that length at times but mostly another.
fn length_like_twin(subject: &Subject, ends: [usize; 2], own: &mut [f32]) -> Option<f32> {
    let skeleton = &subject.body.skeleton;
    let [a, b] = ends.map(|end| skeleton.find(skeleton.joints[end].role?, skeleton.joints[end].side.opposite()));
    let twin = median(lengths(subject, [a?, b?]))?;
    let [short, usual, long] = [0.1, 0.5, 0.9].map(|share| quantile(own, share));
    let is_like = |length: f32| (length / twin - 1.0).abs() < UNLIKE_TWIN;
    (!is_like(usual?) && (is_like(short?) || is_like(long?))).then_some(twin)
}

fn of_bone(subject: &Subject, bone: &Measured, of_take: f32) -> Vec<Finding> {
    let (least, most) = if bone.build == Build::Loose { LOOSE_LIMITS } else { LIMB_LIMITS };
    let limit = (TAKE_FACTOR * of_take).max(OWN_FACTOR * bone.usual_change).max(least).min(most);
    let limit = limit.max(LEAST_CHANGE * subject.size / bone.length);
    let excess = |frame| bone.change(subject, frame).filter(|change| change.abs() > limit);
    let findings = subject.lasting_runs(LEAST_S, excess).into_iter().map(|(frames, change)| {
        let is_explained = match bone.build {
            Build::Limb => false,
            Build::Loose => change.abs() * bone.length < CLEAR_CHANGE * subject.motion.noise.rough,
            // Markers that kept their distance at first may simply move apart, but not abruptly.
            Build::Link => !bone.changes_abruptly(subject, &frames, limit),
        };
        let slight = is_explained || bone.ends.iter().any(|&joint| !subject.main[joint]);
        let message = format!("{} for {}", bone.describe(subject, change), subject.lasting(&frames));
        subject
            .finding(Kind::BoneLength, bone.ends.into(), frames, (change.abs(), limit), message)
            .only_a_note_if(slight)
    });
    findings.collect()
}

impl Measured {
    #[inline]
    fn change(&self, subject: &Subject, frame: usize) -> Option<f32> {
        Some(length(subject, self.ends, frame)? / self.length - 1.0)
    }

    fn changes_abruptly(&self, subject: &Subject, frames: &Range<usize>, limit: f32) -> bool {
        let (first, last, reach) = (frames.start, frames.end - 1, subject.frames_in(ABRUPT_S));
        let step = |[from, to]: [usize; 2]| Some(self.change(subject, to)? - self.change(subject, from)?);
        let edges = [[first.saturating_sub(reach), first], [last, last + reach]];
        edges.into_iter().filter_map(step).any(|step| step.abs() > ABRUPT * limit)
    }

    fn describe(&self, subject: &Subject, change: f32) -> String {
        let noun = if self.build == Build::Link { "link" } else { "bone" };
        let [from, to] = self.ends.map(|joint| subject.name(joint));
        let how = match change {
            ..0.0 => format!("{} too short", words::percent(-change)),
            ..2.0 => format!("{} too long", words::percent(change)),
            _ => format!("{:.0} times its usual length", 1.0 + change),
        };
        format!("the {noun} from {from} to {to} is {how}")
    }
}

fn lengths(subject: &Subject, ends: [usize; 2]) -> Vec<f32> {
    subject.sample().filter_map(|frame| length(subject, ends, frame)).collect()
}

#[inline]
fn length(subject: &Subject, [from, to]: [usize; 2], frame: usize) -> Option<f32> {
    let pose = subject.body.pose(frame);
    Some(pose.point(from)?.distance(pose.point(to)?))
}
