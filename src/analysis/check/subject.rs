//! One body under examination: what every rule needs to know, and how it words a finding.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::clock::Clock;
use crate::analysis::motion::{Motion, SHAKE_FRAMES};
use crate::analysis::runs::runs;
use crate::analysis::words::{self, Ruler};
use crate::model::stats::{median, spread};
use crate::model::{Body, Finding, Kind, Recording, Role, Severity, Side, Skeleton, Space};

/// Frames from which a body's habits are measured.
const SAMPLED_FRAMES: usize = 1500;
/// With fewer joints of a trunk and limbs than this, a body is a hand, a face or a thing.
const PERSON: usize = 5;
/// However low the rate, a fault has to show in this many frames to count as lasting.
pub const LEAST_RUN: usize = 3;
/// A Kinect's "inferred", and the level under which pose trackers call a joint hidden.
const GUESSED_CONFIDENCE: f32 = 0.51;
/// A joint that is guessed in this share of the frames is out of the sensor's sight.
pub const MOSTLY: f32 = 0.7;
/// Noise reaches a limit now and then, but seldom this many times the limit. Short of that, it gives only notes.
pub const CLEARLY: f32 = 1.5;

pub struct Subject<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub motion: Motion<'a>,
    /// The length of which limits are shares.
    pub size: f32,
    /// The joints whose faults decide a verdict.
    pub main: Vec<bool>,
    /// For each joint that would be a main one, but that the tracker mostly guessed: how often.
    pub guessed: Vec<(usize, f32)>,
    index: usize,
}

/// The joints that together stand for one part of a body, such as the markers around a knee.
#[derive(Debug, Clone)]
pub struct Landmark(pub Vec<usize>);

impl<'a> Subject<'a> {
    pub fn new(take: &'a Recording, clock: &Clock, index: usize) -> Self {
        let body = &take.bodies[index];
        let motion = Motion::of(take, clock, body);
        let mut main = main_joints(&body.skeleton);
        let guessed = guessed_joints(body, &main);
        guessed.iter().for_each(|&(joint, _)| main[joint] = false);
        Self { take, body, size: motion.size, motion, main, guessed, index }
    }

    /// Evenly spread frames, for measuring what is usual.
    pub fn sample(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        spread(self.body.frames(), SAMPLED_FRAMES)
    }

    /// How many frames come in this time; at least one.
    pub fn frames_in(&self, seconds: f64) -> usize {
        ((seconds * self.take.reading.fps).round() as usize).clamp(1, u32::MAX as usize)
    }

    pub fn seconds(&self, frames: &Range<usize>) -> f64 {
        let elapsed = self.take.elapsed();
        elapsed[frames.end - 1] - elapsed[frames.start] + self.take.period()
    }

    /// The runs of frames in which `excess` has a value for at least this long, each with the median of those values.
    pub fn lasting_runs(&self, seconds: f64, excess: impl Fn(usize) -> Option<f32>) -> Vec<(Range<usize>, f32)> {
        let least = self.frames_in(seconds).max(LEAST_RUN);
        let found = runs(self.body.frames(), least, |frame| excess(frame).is_some()).into_iter();
        let lasting = found.filter_map(|frames| {
            let values: Vec<f32> = frames.clone().filter_map(&excess).collect();
            (values.len() >= least).then_some((frames, median(values)?))
        });
        lasting.collect()
    }

    pub fn needs_motion(&self) -> Result<(), &'static str> {
        if self.body.frames().len() < SHAKE_FRAMES { Err("too few frames") } else { Ok(()) }
    }

    pub fn needs_depth(&self) -> Result<(), &'static str> {
        match self.take.reading.space {
            Space::Solid => Ok(()),
            Space::ImageWithDepth => Err("depth is only guessed"),
            Space::Flat => Err("2D data"),
        }
    }

    /// The joints with the first of these roles that the body has on this side.
    pub fn landmark(&self, roles: &[Role], side: Side) -> Option<Landmark> {
        roles.iter().find_map(|&role| self.joints_where(|is, on| (is, on) == (role, side)))
    }

    /// The left and the right one of a part.
    pub fn pair(&self, role: Role) -> Option<[Landmark; 2]> {
        Some([self.landmark(&[role], Side::Left)?, self.landmark(&[role], Side::Right)?])
    }

    /// The middle of a pair such as the hips, or else a joint on the midline.
    pub fn midpoint(&self, paired: Role, central: &[Role]) -> Option<Landmark> {
        match self.pair(paired) {
            Some([left, right]) => Some(Landmark([left.0, right.0].concat())),
            None => central.iter().find_map(|&role| self.joints_where(|is, _| is == role)),
        }
    }

    pub fn hips(&self) -> Option<Landmark> {
        self.midpoint(Role::Hip, &[Role::Pelvis])
    }

    pub fn shoulders(&self) -> Option<Landmark> {
        self.midpoint(Role::Shoulder, &[Role::Chest, Role::Neck])
    }

    pub fn joints_where(&self, wanted: impl Fn(Role, Side) -> bool) -> Option<Landmark> {
        let joints = self.body.skeleton.joints.iter().enumerate();
        let chosen = joints.filter(|(_, joint)| joint.role.is_some_and(|role| wanted(role, joint.side)));
        Some(Landmark(chosen.map(|(index, _)| index).collect())).filter(|landmark| !landmark.0.is_empty())
    }

    /// Where a landmark is; nowhere unless all of its joints are present.
    #[inline]
    pub fn at(&self, frame: usize, landmark: &Landmark) -> Option<Vec3> {
        let pose = self.body.pose(frame);
        let sum = landmark.0.iter().try_fold(Vec3::ZERO, |sum, &joint| Some(sum + pose.point(joint)?))?;
        Some(sum / landmark.0.len() as f32)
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
        let matters = joints.is_empty() || joints.iter().any(|&joint| self.main[joint]);
        let severity = if matters { Severity::Warning } else { Severity::Note };
        let frames = frames.into().map(|frames| frames.start..=frames.end - 1);
        Finding { kind, severity, body: self.index, joints, frames, value, limit, message }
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

fn guessed_joints(body: &Body, main: &[bool]) -> Vec<(usize, f32)> {
    let share = |joint: usize| {
        let seen = spread(body.frames(), SAMPLED_FRAMES).filter(|&frame| body.point(frame, joint).is_some());
        let levels: Vec<f32> = seen.filter_map(|frame| body.confidence(frame, joint)).collect();
        levels.iter().filter(|&&level| level < GUESSED_CONFIDENCE).count() as f32 / levels.len().max(1) as f32
    };
    let candidates = (0..main.len()).filter(|&joint| main[joint]);
    let guessed: Vec<_> =
        candidates.clone().map(|joint| (joint, share(joint))).filter(|(_, share)| *share >= MOSTLY).collect();
    // A tracker that is sure of nothing only has a low scale.
    if guessed.len() == candidates.count() { Vec::new() } else { guessed }
}

/// Ways to adjust a finding as it is made.
impl Finding {
    pub(super) fn only_a_note_if(mut self, slight: bool) -> Self {
        if slight {
            self.severity = Severity::Note;
        }
        self
    }

    pub(super) fn an_error_if(mut self, grave: bool) -> Self {
        if grave {
            self.severity = Severity::Error;
        }
        self
    }
}
