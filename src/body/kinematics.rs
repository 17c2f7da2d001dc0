//! A body's joints as series in time.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::Measurements;
use super::extremes::Extremes;
use super::noise::{Bounds, Noise, SHAKE_FRAMES, shake};
use super::runs::{Spans, runs};
use super::sampling::Sampling;
use crate::model::stats::{median, spread};
use crate::model::{Body, Recording, Space};

/// Loggers that outrun their tracker repeat a row for less than this many seconds.
pub const LONGEST_REPEAT_S: f64 = 0.12;
/// Places in a take at which each joint's noise is measured.
const NOISE_SAMPLES: usize = 1000;
/// Few enough to pass over most of a take that has a fault every few seconds.
const BLOCK_FRAMES: usize = 32;
/// Fewer blocks than this are not worth handing to another thread.
const BLOCKS_IN_A_JOB: usize = 32;
/// A first pose is a calibration pose if a fifth of the joints, and at least this many, jump this far away from it.
const CALIBRATION_JOINTS: usize = 4;
const CALIBRATION_JUMP: Bounds = Bounds { least: 0.024, most: 0.23 };
const CALIBRATION_NOISE_FACTOR: f32 = 16.0;

/// What the checks and repairs know of how one body moves.
pub struct Kinematics<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    /// The body's frames, without a calibration pose at their start.
    pub frames: Range<usize>,
    /// The length of which limits are shares.
    pub size: f32,
    /// New poses a second, which is less than the frame rate where rows repeat.
    pub rate: f64,
    pub noise: Noise,
    /// Each block's frames, with the extremes of every joint in it.
    pub blocks: Vec<(Range<usize>, Vec<Extremes>)>,
    /// Runs of frames that repeat the one before for too long to be the logger's doing.
    pub holds: Vec<Range<usize>>,
    /// How many other frames repeat the one before.
    pub repeats: usize,
    /// Zero for an axis whose values are only guessed.
    pub trusted_axes: Vec3,
    new_poses: Vec<NewPose>,
}

/// A frame that is no repeat of the one before.
#[derive(Clone, Copy)]
struct NewPose {
    frame: u32,
    follows_break: bool,
}

/// An unbroken part of one joint's path, without the repeated rows. A missing point or a break in time ends one.
pub struct Stretch<'a> {
    pub points: &'a [Vec3],
    poses: &'a [NewPose],
}

impl<'a> Kinematics<'a> {
    pub(super) fn of(measured: &Measurements<'a>) -> Self {
        let (take, body, sampling) = (measured.take, measured.body, Sampling::of(measured.take));
        let frames = body.frames();
        let repeated = runs(frames.start + 1..frames.end, 0, |frame| repeats_pose(body, frame));
        let longest_repeat = longest_repeat(&repeated, frames.len(), take.reading.fps);
        let (holds, repeats): (Vec<_>, Vec<_>) = repeated.into_iter().partition(|run| run.len() > longest_repeat);

        let mut dropped = repeats.iter().cloned().flatten().peekable();
        let mut new_poses = Vec::with_capacity(frames.len());
        let mut follows_break = false;
        for frame in frames.clone() {
            follows_break |= sampling.breaks_before(frame);
            if dropped.next_if_eq(&frame).is_none() {
                new_poses.push(NewPose { frame: frame as u32, follows_break: std::mem::take(&mut follows_break) });
            }
        }
        let mut kinematics = Self {
            take,
            body,
            size: measured.size,
            rate: take.reading.fps * new_poses.len().max(1) as f64 / frames.len().max(1) as f64,
            noise: Noise::default(),
            blocks: Vec::new(),
            holds,
            repeats: frames.len() - new_poses.len(),
            trusted_axes: if take.reading.space == Space::Solid { Vec3::ONE } else { Vec3::new(1.0, 1.0, 0.0) },
            new_poses,
            frames,
        };
        (kinematics.noise, kinematics.blocks) =
            rayon::join(|| kinematics.measure_noise(measured), || kinematics.measure_blocks());
        if kinematics.starts_with_calibration() {
            kinematics.new_poses.remove(0);
            kinematics.frames.start = kinematics.new_poses[0].frame as usize;
        }
        kinematics
    }

    /// A joint's place, without a depth that the tracker only guessed.
    #[inline]
    pub fn point(&self, frame: usize, joint: usize) -> Option<Vec3> {
        Some(self.body.point(frame, joint)? * self.trusted_axes)
    }

    /// How many new poses come in this time; at least one.
    pub fn poses_in(&self, seconds: f64) -> usize {
        ((seconds * self.rate).round() as usize).clamp(1, self.new_poses.len().max(1))
    }

    /// What is found on a joint's path in the blocks that `is_suspect` picks, and for `margin` poses on each side of them.
    pub fn search<T>(
        &self,
        joint: usize,
        margin: usize,
        is_suspect: impl Fn(&Extremes) -> bool,
        mut find: impl FnMut(&Stretch) -> Vec<T>,
    ) -> Vec<T> {
        let suspect = self.blocks.iter().filter(|(_, of_joints)| is_suspect(&of_joints[joint]));
        let suspect: Spans = suspect.map(|(frames, _)| frames.clone()).collect();
        let widened = suspect.into_iter().map(|frames| self.poses_showing(frames));
        let widened =
            widened.map(|poses| poses.start.saturating_sub(margin)..(poses.end + margin).min(self.new_poses.len()));
        let (all, joints, first) = (self.body.points(), self.body.joint_count(), self.body.frames().start);
        let place = |pose: &NewPose| all[(pose.frame as usize - first) * joints + joint] * self.trusted_axes;
        let mut found = Vec::new();
        for poses in widened.collect::<Spans>().into_iter().map(|poses| &self.new_poses[poses]) {
            let points: Vec<Vec3> = poses.iter().map(place).collect();
            let mut start = 0;
            while start < poses.len() {
                let breaks = |&at: &usize| points[at].x.is_nan() || (at > start && poses[at].follows_break);
                let end = (start..poses.len()).find(breaks).unwrap_or(poses.len());
                if end > start {
                    found.extend(find(&Stretch { points: &points[start..end], poses: &poses[start..end] }));
                }
                start = end.max(start + 1);
            }
        }
        found
    }

    /// Indices of the new poses that these frames show or repeat.
    fn poses_showing(&self, frames: Range<usize>) -> Range<usize> {
        let before = |end: usize| self.new_poses.partition_point(|pose| (pose.frame as usize) < end);
        before(frames.start + 1).saturating_sub(1)..before(frames.end)
    }

    fn measure_blocks(&self) -> Vec<(Range<usize>, Vec<Extremes>)> {
        let starts = self.frames.clone().into_par_iter().step_by(BLOCK_FRAMES).with_min_len(BLOCKS_IN_A_JOB);
        let blocks = starts.map(|start| {
            let frames = start..self.frames.end.min(start + BLOCK_FRAMES);
            let (poses, lead) = (self.poses_showing(frames.clone()), SHAKE_FRAMES - 1);
            let led_up_to = (poses.start..poses.end + lead).map(|index| self.new_poses[index.saturating_sub(lead)]);
            let poses: Vec<_> = led_up_to.map(|pose| self.body.pose(pose.frame as usize).points()).collect();
            (frames, Extremes::of_joints(&poses, self.trusted_axes))
        });
        blocks.collect()
    }

    fn measure_noise(&self, measured: &Measurements) -> Noise {
        let starts = spread(0..(self.new_poses.len() + 1).saturating_sub(SHAKE_FRAMES), NOISE_SAMPLES);
        let windows = starts.map(|start| &self.new_poses[start..start + SHAKE_FRAMES]);
        let windows: Vec<_> = windows.filter(|poses| !poses[1..].iter().any(|pose| pose.follows_break)).collect();
        let shakes = (0..self.body.joint_count()).map(|joint| {
            let shakes = windows.iter().map(|poses| shake(&self.points_in(poses, joint)));
            shakes.filter(|shake| shake.is_finite()).collect()
        });
        Noise::of(shakes, measured.limb_wobble().filter(|_| self.take.reading.space == Space::Solid))
    }

    /// NaN where missing.
    fn points_in<const N: usize>(&self, poses: &[NewPose], joint: usize) -> [Vec3; N] {
        std::array::from_fn(|index| self.point(poses[index].frame as usize, joint).unwrap_or(Vec3::NAN))
    }

    /// Exporters put a T-pose before the movement, from which much of the body then jumps away for good.
    fn starts_with_calibration(&self) -> bool {
        let Some(poses) = self.new_poses.get(..2 * SHAKE_FRAMES).filter(|poses| poses[0].frame == 0) else {
            return false;
        };
        let limit = CALIBRATION_JUMP.hold(CALIBRATION_NOISE_FACTOR * self.noise.peak, self.size);
        let starts_apart = |&joint: &usize| {
            let [a, b, c, d] = self.points_in(poses, joint);
            let height = a.distance(b).min((b - a).distance(c - b));
            height > limit && height > 3.0 * (c - b).distance(d - c)
        };
        let joints = self.body.joint_count();
        !poses[1].follows_break && (0..joints).filter(starts_apart).count() >= CALIBRATION_JOINTS.max(joints / 5)
    }
}

impl Stretch<'_> {
    pub fn frame(&self, index: usize) -> usize {
        self.poses[index].frame as usize
    }

    /// The frames that show these points, up to the next point's.
    pub fn frames(&self, points: Range<usize>) -> Range<usize> {
        let end = self.poses.get(points.end).map_or(self.frame(points.end - 1) + 1, |pose| pose.frame as usize);
        self.frame(points.start)..end
    }
}

fn repeats_pose(body: &Body, frame: usize) -> bool {
    let pose = body.pose(frame);
    pose.present().eq(body.pose(frame - 1).present()) && !pose.is_empty()
}

/// Where most rows are repeats, twice their usual run is the logger's doing too.
fn longest_repeat(repeated: &[Range<usize>], frames: usize, fps: f64) -> usize {
    let usual = median(repeated.iter().map(|run| run.len() as u32)).unwrap_or(0) as usize;
    let habitual = repeated.len() >= 5 && 2 * repeated.len() * (usual + 1) > frames;
    ((LONGEST_REPEAT_S * fps) as usize).max(2).max(if habitual { 2 * usual } else { 0 })
}
