//! One body under examination: its measurements, what is masked so far, and how a rule makes a finding.

use std::ops::{Deref, Range, RangeInclusive};
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;

use super::rule::Rule;
use super::rules::{MASK_REACH_S, MIN_LASTING_FRAMES};
use super::source;
use crate::analysis::swaps::PeopleSwap;
use crate::analysis::words::{self, Ruler};
use crate::body::runs::{lasting_runs, probes};
use crate::body::sampling::{frames_in, seconds_of};
use crate::body::{Anatomy, Measurements};
use crate::model::stats::median;
use crate::model::{Finding, Fix, Kind, Recording, Role, Severity};

/// With fewer joints of a trunk and limbs than this, a body is a hand, a face or a thing.
const MIN_PERSON_JOINTS: usize = 5;
/// Enough poses to hand to another thread, and few enough to stay in its cache from one signal to the next.
const PROBES_IN_A_JOB: usize = 500;

pub struct CheckedBody<'a> {
    measured: Measurements<'a>,
    pub index: usize,
    pub people_swaps: &'a [PeopleSwap],
    /// Reflections that the file lists among the body's points.
    pub strays: Vec<usize>,
    /// The joints of limbs that the sensor did not see.
    pub unseen_limbs: Vec<usize>,
    /// For each joint, whether its faults decide a verdict.
    pub main: Vec<bool>,
    /// Two rules share these.
    pub jumps: OnceLock<Vec<Finding>>,
}

/// One quantity that a rule follows from frame to frame.
pub struct Signal<Part> {
    pub part: Part,
    /// Where any of these is masked, the signal is not looked at.
    pub joints: Vec<usize>,
    pub allowed: RangeInclusive<f32>,
}

/// A value, and the limit that it passes.
pub type Measure = (f32, f32);

/// Frames in which a signal is out of its range, with its median there.
pub type Excursion = (Range<usize>, Measure);

impl<'a> Deref for CheckedBody<'a> {
    type Target = Measurements<'a>;

    fn deref(&self) -> &Self::Target {
        &self.measured
    }
}

impl<'a> CheckedBody<'a> {
    pub fn new(take: &'a Recording, index: usize, strays: Vec<usize>, people_swaps: &'a [PeopleSwap]) -> Self {
        let mut measured = Measurements::of(take, &take.bodies[index]);
        strays.iter().for_each(|&joint| measured.counts[joint] = false);
        let unseen_limbs = source::unseen_limbs(&measured);
        let is_main = main_joints(&measured.anatomy).into_iter().zip(&measured.counts).enumerate();
        let main = is_main.map(|(joint, (main, &counts))| main && counts && !unseen_limbs.contains(&joint)).collect();
        Self { measured, index, people_swaps, strays, unseen_limbs, main, jumps: OnceLock::new() }
    }

    /// Hides the samples under these findings. A note hides no main joint, since that could hide a warning.
    pub fn mask(&mut self, findings: &[Finding]) {
        let mut spans = vec![Vec::new(); self.main.len()];
        for finding in findings {
            let whole_take = (finding.severity == Severity::Error).then(|| self.body.frames());
            let Some(frames) = finding.span().or(whole_take) else { continue };
            let joints = if finding.joints.is_empty() { (0..spans.len()).collect() } else { finding.joints.clone() };
            for joint in joints.into_iter().filter(|&joint| finding.severity > Severity::Note || !self.main[joint]) {
                spans[joint].push(frames.clone());
            }
        }
        spans.into_iter().enumerate().for_each(|(joint, spans)| self.measured.mask(joint, spans));
    }

    /// Whether one of a finding's joints is masked in all of its frames, give or take a moment.
    pub fn is_explained(&self, finding: &Finding) -> bool {
        let reach = self.frames_in(MASK_REACH_S).max(2);
        finding.span().is_some_and(|frames| self.is_masked(&finding.joints, frames, reach))
    }

    /// Where signals stay out of their ranges for as long as the rule asks. They share one pass over the poses.
    pub fn excursions<'s, Part: Sync>(
        &self,
        rule: &Rule,
        signals: &'s [Signal<Part>],
        value: impl Fn(&Part, usize) -> Option<f32> + Sync,
    ) -> impl Iterator<Item = (&'s Part, Excursion)> {
        let (frames, least) = (&self.kinematics().frames, self.frames_in(rule.min_s).max(MIN_LASTING_FRAMES));
        let outside = |Signal { part, allowed, .. }: &Signal<Part>, frame: usize| {
            value(part, frame).filter(|value| value < allowed.start() || value > allowed.end())
        };
        let beyond = |signal: &Signal<Part>, frame: usize| {
            outside(signal, frame).filter(|_| !self.is_masked(&signal.joints, frame..frame + 1, 0))
        };
        let hits_among = |probes: &[usize]| {
            let of_signal = |signal| probes.iter().copied().filter(|&frame| outside(signal, frame).is_some()).collect();
            signals.iter().map(of_signal).collect::<Vec<Vec<usize>>>()
        };
        let probes = probes(frames.clone(), least).collect_vec();
        let jobs: Vec<_> = probes.par_chunks(PROBES_IN_A_JOB).map(hits_among).collect();
        let mut found = Vec::new();
        for (index, signal) in signals.iter().enumerate() {
            let holds = |frame| beyond(signal, frame).is_some();
            let hits = jobs.iter().flat_map(|hits| &hits[index]).copied().filter(|&frame| holds(frame));
            for run in lasting_runs(frames.clone(), least, hits, holds) {
                let value = median(run.clone().filter_map(|frame| beyond(signal, frame))).unwrap_or(0.0);
                let limit = value.max(*signal.allowed.start()).min(*signal.allowed.end());
                found.push((&signal.part, (run, (value, limit))));
            }
        }
        found.into_iter()
    }

    /// The same for one signal of the whole body, which is masked where the hips are.
    pub fn excursions_of_body(
        &self,
        rule: &Rule,
        allowed: RangeInclusive<f32>,
        value: impl Fn(usize) -> Option<f32> + Sync,
    ) -> Vec<Excursion> {
        let signal = Signal { part: (), joints: self.anatomy.hips().map_or(Vec::new(), |hips| hips.0), allowed };
        self.excursions(rule, &[signal], |(), frame| value(frame)).map(|(_, excursion)| excursion).collect()
    }

    /// The findings of a rule that follows one joint at a time, for every joint that is checked.
    pub fn of_each_joint(&self, rule: impl Fn(usize) -> Vec<Finding> + Sync) -> Vec<Finding> {
        (0..self.counts.len()).into_par_iter().filter(|&joint| self.counts[joint]).flat_map_iter(&rule).collect()
    }

    /// How many frames come in this time; at least one.
    pub fn frames_in(&self, seconds: f64) -> usize {
        frames_in(self.take, seconds)
    }

    pub fn seconds(&self, frames: &Range<usize>) -> f64 {
        seconds_of(self.take, frames)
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
        rule: &Rule,
        joints: Vec<usize>,
        frames: impl Into<Option<Range<usize>>>,
        measure: Measure,
        message: String,
    ) -> Finding {
        let matters =
            if joints.is_empty() { self.counts.contains(&true) } else { joints.iter().any(|&joint| self.main[joint]) };
        let finding = Finding::warning(rule.kind, frames.into(), measure, message);
        Finding { body: self.index, joints, fix: rule.fix, ..finding }.only_a_note_if(!matters)
    }
}

/// The name by which a sentence calls one of several bodies.
pub fn body_name(take: &Recording, index: usize) -> String {
    match take.bodies[index].name.as_str() {
        "" => format!("body {index}"),
        id if id.parse::<f64>().is_ok() => format!("body {id}"),
        name => name.into(),
    }
}

/// Trackers place hands, feet and faces far worse than the rest, so those count only where they are all there is.
fn main_joints(anatomy: &Anatomy) -> Vec<bool> {
    let is_main = |role: Role, side| match role {
        Role::Hand | Role::Foot | Role::Heel => {
            role.part().parent.is_some_and(|end| anatomy.joint(end, side).is_none())
        }
        Role::Thumb | Role::Finger => false,
        _ => !role.is_on_face(),
    };
    let by_role = anatomy.skeleton.joints.iter().map(|joint| joint.role.map(|role| is_main(role, joint.side)));
    let count = by_role.clone().filter(|&main| main == Some(true)).count();
    let is_person = anatomy.skeleton.is_anatomical() && count >= MIN_PERSON_JOINTS;
    by_role.map(|main| !is_person || main.unwrap_or(true)).collect()
}

/// Ways to make a finding and adjust it.
impl Finding {
    pub(super) fn warning(kind: Kind, frames: Option<Range<usize>>, (value, limit): Measure, message: String) -> Self {
        let frames = frames.map(|frames| frames.start..=frames.end - 1);
        Self { kind, severity: Severity::Warning, body: 0, joints: vec![], frames, value, limit, message, fix: None }
    }

    pub(super) fn only_a_note_if(self, slight: bool) -> Self {
        if slight { Self { severity: Severity::Note, ..self } } else { self }
    }

    pub(super) fn an_error_if(self, grave: bool) -> Self {
        if grave && self.severity == Severity::Warning { Self { severity: Severity::Error, ..self } } else { self }
    }

    pub(super) fn fixed_by(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(super) fn fixable_if(self, fixable: bool) -> Self {
        Self { fix: self.fix.filter(|_| fixable), ..self }
    }
}
