//! One body under examination: what every rule needs to know, and how it words a finding.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::presence::Presence;
use super::source;
use crate::analysis::kinematics::Kinematics;
use crate::analysis::landmarks::Landmark;
use crate::analysis::noise::SHAKE_FRAMES;
use crate::analysis::runs::{lasting_runs, probes};
use crate::analysis::sampling::{Sampling, frames_in, seconds_of};
use crate::analysis::words::{self, Ruler};
use crate::model::stats::median;
use crate::model::{Body, Finding, Fix, Kind, Recording, Role, Severity, Skeleton};

/// With fewer joints of a trunk and limbs than this, a body is a hand, a face or a thing.
const PERSON: usize = 5;
/// However low the rate, a fault has to show in this many frames to count as lasting.
const LEAST_RUN: usize = 3;
/// Fewer frames than this are not worth handing to another thread.
const PROBES_IN_A_JOB: usize = 1000;
/// Noise reaches a limit now and then, but seldom this many times the limit. Short of that, it gives only notes.
pub const CLEARLY: f32 = 1.5;

/// Frames in which a rule's limit is passed, with the median of what it measures in them.
pub type Run = (Range<usize>, f32);

pub struct CheckedBody<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub index: usize,
    pub kinematics: Kinematics<'a>,
    pub presence: Presence,
    /// The length of which limits are shares.
    pub size: f32,
    /// The stray reflections among its points.
    pub strays: Vec<usize>,
    /// The joints of limbs that the sensor did not see.
    pub unseen_limbs: Vec<usize>,
    /// For each joint, whether it is checked at all: stray and virtual points are not.
    pub counts: Vec<bool>,
    /// For each joint, whether its faults decide a verdict.
    pub main: Vec<bool>,
}

impl<'a> CheckedBody<'a> {
    pub fn new(take: &'a Recording, sampling: &Sampling, index: usize, strays: Vec<usize>) -> Self {
        let body = &take.bodies[index];
        let mut counts: Vec<bool> = (0..body.joint_count()).map(|joint| !body.skeleton.is_virtual(joint)).collect();
        strays.iter().for_each(|&joint| counts[joint] = false);
        let kinematics = Kinematics::of(take, sampling, body);
        let presence = Presence::of(&kinematics, &counts);
        let unseen_limbs = source::unseen_limbs(body);
        let mut main = main_joints(&body.skeleton);
        main.iter_mut().enumerate().for_each(|(joint, main)| *main &= counts[joint] && !unseen_limbs.contains(&joint));
        Self { take, body, index, size: kinematics.size, kinematics, presence, strays, unseen_limbs, counts, main }
    }

    pub fn skeleton(&self) -> &'a Skeleton {
        &self.body.skeleton
    }

    /// How many frames come in this time; at least one.
    pub fn frames_in(&self, seconds: f64) -> usize {
        frames_in(self.take, seconds)
    }

    pub fn seconds(&self, frames: &Range<usize>) -> f64 {
        seconds_of(self.take, frames)
    }

    /// The runs of frames in which `excess` has a value for at least this long.
    pub fn lasting_runs(&self, seconds: f64, excess: impl Fn(usize) -> Option<f32> + Sync) -> Vec<Run> {
        self.lasting_runs_of_each(&[()], seconds, |(), frame| excess(frame)).into_iter().map(|(_, run)| run).collect()
    }

    /// The same for several parts or rules, which share one pass over the poses.
    pub fn lasting_runs_of_each<'p, Item: Sync>(
        &self,
        parts: &'p [Item],
        seconds: f64,
        excess: impl Fn(&Item, usize) -> Option<f32> + Sync,
    ) -> Vec<(&'p Item, Run)> {
        let (frames, least, excess) = (&self.kinematics.frames, self.frames_in(seconds).max(LEAST_RUN), &excess);
        let probes: Vec<usize> = probes(frames.clone(), least).collect();
        let hits = probes.par_iter().with_min_len(PROBES_IN_A_JOB).flat_map_iter(|&frame| {
            (0..parts.len())
                .filter(move |&index| excess(&parts[index], frame).is_some())
                .map(move |index| (index, frame))
        });
        let mut hits_of_parts = vec![Vec::new(); parts.len()];
        hits.collect::<Vec<_>>().into_iter().for_each(|(index, frame)| hits_of_parts[index].push(frame));
        let runs = parts.par_iter().zip(hits_of_parts).flat_map_iter(|(part, hits)| {
            let runs = lasting_runs(frames.clone(), least, hits, |frame| excess(part, frame).is_some()).into_iter();
            runs.filter_map(move |run| {
                Some((part, (run.clone(), median(run.filter_map(|frame| excess(part, frame)))?)))
            })
        });
        runs.collect()
    }

    /// The findings of a rule that follows one joint at a time, for every joint that is checked.
    pub fn of_each_joint(&self, rule: impl Fn(usize) -> Vec<Finding> + Sync) -> Vec<Finding> {
        (0..self.counts.len()).into_par_iter().filter(|&joint| self.counts[joint]).flat_map_iter(&rule).collect()
    }

    pub fn needs_motion(&self) -> Result<(), &'static str> {
        if self.body.frames().len() < SHAKE_FRAMES { Err(TOO_SHORT) } else { Ok(()) }
    }

    #[inline]
    pub fn at(&self, frame: usize, landmark: &Landmark) -> Option<Vec3> {
        landmark.at(self.body, frame)
    }

    pub fn name(&self, joint: usize) -> &str {
        &self.body.skeleton.joints[joint].name
    }

    pub fn length(&self, length: f32) -> String {
        Ruler::of(self.take, self.body).length(length)
    }

    pub fn lasting(&self, frames: &Range<usize>) -> String {
        match frames.len() {
            1 => "one frame".into(),
            count @ 2..=4 => words::count(count, "frame"),
            _ => words::seconds(self.seconds(frames)),
        }
    }

    /// A warning, or a note if none of its joints is a main one. No joints means the whole body.
    pub fn finding(
        &self,
        kind: Kind,
        joints: Vec<usize>,
        frames: impl Into<Option<Range<usize>>>,
        (value, limit): (f32, f32),
        message: String,
    ) -> Finding {
        let is_main = |joint: usize| self.main[joint];
        let matters = if joints.is_empty() { self.counts.contains(&true) } else { joints.iter().copied().any(is_main) };
        let severity = if matters { Severity::Warning } else { Severity::Note };
        let frames = frames.into().map(|frames| frames.start..=frames.end - 1);
        Finding { kind, severity, body: self.index, joints, frames, value, limit, message, fix: None }
    }
}

/// The reason for skipping a check that needs more frames.
pub const TOO_SHORT: &str = "the take is too short";

/// The name by which a sentence calls one of several bodies.
pub fn body_name(take: &Recording, index: usize) -> String {
    match take.bodies[index].name.as_str() {
        "" => format!("body {index}"),
        id if id.parse::<f64>().is_ok() => format!("body {id}"),
        name => name.into(),
    }
}

/// Trackers place hands, feet and faces far worse than the rest, so those count only where they are all there is.
fn main_joints(skeleton: &Skeleton) -> Vec<bool> {
    let ends_limb = |parent, side| skeleton.find(parent, side).is_none();
    let is_main = |role, side| match role {
        Role::Hand => ends_limb(Role::Wrist, side),
        Role::Foot | Role::Heel => ends_limb(Role::Ankle, side),
        Role::Thumb | Role::Finger | Role::Nose | Role::Eye | Role::Ear | Role::Mouth => false,
        _ => true,
    };
    let by_role = skeleton.joints.iter().map(|joint| joint.role.map(|role| is_main(role, joint.side)));
    let is_person = skeleton.is_anatomical() && by_role.clone().filter(|&main| main == Some(true)).count() >= PERSON;
    by_role.map(|main| !is_person || main.unwrap_or(true)).collect()
}

/// Ways to adjust a finding as it is made.
impl Finding {
    pub(super) fn only_a_note_if(self, slight: bool) -> Self {
        if slight { Self { severity: Severity::Note, ..self } } else { self }
    }

    pub(super) fn an_error_if(self, grave: bool) -> Self {
        if grave && self.severity == Severity::Warning { Self { severity: Severity::Error, ..self } } else { self }
    }

    pub(super) fn fixed_by(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}
