//! Estimates the true movement from noisy points: bones of one length, little jitter, and planted feet that rest.
//!
//! Each pose gets its bones' lengths, then each joint's path is solved alone, and then each pose gets its lengths
//! again. One solve of all joints and bones is hardly more accurate, and takes twenty times as long.

mod path;
mod track;
mod uncertainty;

use std::ops::Range;

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;

use super::bones::{Bone, MAX_SWEEPS, bones_of, restore_lengths};
use super::{Demand, Editor, Refusal, require_skeleton, unbroken};
use crate::analysis::ROUNDING;
use crate::body::mean::Mean;
use crate::body::runs::runs;
use crate::body::{Measurements, sampled_frames};
use crate::model::Side;
use uncertainty::MAX_FACTOR;

/// A share of the body's size: a Kinect's noise, 13 mm. A part that the user named assumes at least this much.
const TRACKER_NOISE: f32 = 0.0075;
/// How much less readily a planted foot moves than other joints, when the bones get their lengths back.
const PLANTED_INERTIA: f32 = 4.0;
/// The paths are solved after the first fit of the bones, so that one need not be exact.
const FIRST_SWEEPS: usize = 4;
/// Joints whose paths are worked out at once, which bounds the memory for them.
const JOINTS_AT_ONCE: usize = 4;

/// Something for each part of the estimate.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Parts<T> {
    pub jitter: T,
    pub bones: T,
    pub feet: T,
}

/// The parts that were asked for, and how.
type Wanted = Parts<Option<Demand>>;

#[derive(Debug, Clone, Copy)]
pub struct Refined {
    /// For each part that was asked for, whether it could apply.
    pub parts: Parts<Option<Result<(), Refusal>>>,
    /// How far off a usual point seemed to be, in world units.
    pub noise: f32,
    /// How far the points of evenly spread frames were moved.
    pub moves: Mean,
}

/// All that is measured before the first point moves.
struct Plan {
    size: f32,
    fps: f32,
    joint_count: usize,
    /// The bones that are to have one length.
    bones: Vec<Bone>,
    /// For each sample. It is 0 for a joint that never moves, such as the origin of root-relative data.
    uncertainties: Vec<f32>,
    /// For each joint of a foot that is to be held, its height in each frame.
    lifts: Vec<Option<Vec<f32>>>,
    /// The joints whose paths are solved.
    solved: Vec<usize>,
    /// The body's frames, counted from its first, between breaks in time.
    unbroken: Vec<Range<usize>>,
}

pub fn refine(editor: &mut Editor, index: usize, wanted: Wanted) -> Refined {
    let (take, body) = (editor.take(), &editor.take().bodies[index]);
    let measured = Measurements::of(take, body);
    let (bones, feet) = (bones_of(&measured), feet_of(&measured));
    let parts = Parts {
        jitter: wanted.jitter.map(|_| Ok(())),
        bones: wanted.bones.map(|_| bones.as_ref().map(|_| ()).map_err(|why| *why)),
        feet: wanted.feet.map(|_| feet.as_ref().map(|_| ()).map_err(|why| *why)),
    };
    let noise = uncertainty::noise_of(&measured, bones.is_ok());
    let mut done = Refined { parts, noise: noise * measured.size, moves: Mean::default() };
    if body.frames().is_empty() || ![parts.jitter, parts.bones, parts.feet].contains(&Some(Ok(()))) {
        return done;
    }
    let feet = feet.ok().filter(|_| wanted.feet.is_some()).unwrap_or_default();
    let bones = bones_to_hold(&measured, bones.unwrap_or_default(), wanted.bones, noise);
    let plan = Plan::of(&measured, wanted, bones, &feet, noise);

    let before: Vec<_> = sampled_frames(body).map(|frame| (frame, body.pose(frame).points().to_vec())).collect();
    editor.rewrite(index, |points| plan.apply(points));
    for (frame, pose) in before {
        let after = editor.take().bodies[index].pose(frame).present();
        after.for_each(|(joint, point)| done.moves.add(point.distance(pose[joint])));
    }
    done
}

/// The joints of the feet, if a foot that rests would show as one.
fn feet_of(measured: &Measurements) -> Result<Vec<usize>, Refusal> {
    require_skeleton(measured.take, measured.body)?;
    let feet = measured.anatomy.select(|role, side| role.is_on_foot() && side != Side::Centre);
    let feet = feet.ok_or("the skeleton has no feet")?;
    match () {
        () if measured.is_root_relative() => Err("the data is root-relative"),
        () if measured.belt_velocity().is_some() => Err("the feet travel while the body stays, as on a treadmill"),
        () => Ok(feet.0),
    }
}

/// The bones that are to have one length, with that length.
fn bones_to_hold(measured: &Measurements, mut bones: Vec<Bone>, demand: Option<Demand>, noise: f32) -> Vec<Bone> {
    let size = measured.size;
    // A bone that has one length already keeps it. One that changes by more than noise explains is not rigid.
    bones.retain(|bone| match demand {
        None => bone.high_deviation < ROUNDING * size,
        Some(Demand::Implied) => bone.is_limb || bone.high_deviation < (MAX_FACTOR * noise + ROUNDING) * size,
        Some(Demand::Named) => true,
    });
    // Left and right bones are nearly alike, so a difference that noise explains is taken out.
    for bone in bones.iter_mut().filter(|_| demand.is_some()) {
        let [inner, outer] = [bone.inner, bone.outer].map(|end| measured.anatomy.twin(end).unwrap_or(end));
        let twin = measured.bone_length([inner, outer]).unwrap_or(bone.length);
        let doubt = (noise * size).min(4.0 * bone.deviation);
        bone.length += ((twin - bone.length) / 2.0).max(-doubt).min(doubt);
    }
    bones
}

impl Plan {
    fn of(measured: &Measurements, wanted: Wanted, bones: Vec<Bone>, feet: &[usize], noise: f32) -> Self {
        let Measurements { take, body, size, .. } = *measured;
        let (joint_count, fps, first) = (body.joint_count(), take.reading.fps as f32, body.frames().start);
        let demands = |joint: usize| [wanted.jitter, wanted.feet.filter(|_| feet.contains(&joint))];
        let noise_of = |at| if demands(at).contains(&Some(Demand::Named)) { noise.max(TRACKER_NOISE) } else { noise };
        let noises = (0..joint_count).map(noise_of).collect_vec();
        let mut uncertainties = uncertainty::of_samples(measured, &bones, &noises);
        let never_moves = |&joint: &usize| body.frames().filter_map(|frame| body.point(frame, joint)).all_equal();
        let (fixed, moving): (Vec<usize>, Vec<usize>) = (0..joint_count).partition(never_moves);
        for joint in fixed {
            uncertainties.iter_mut().skip(joint).step_by(joint_count).for_each(|uncertainty| *uncertainty = 0.0);
        }
        let solved = moving.into_iter().filter(|&joint| demands(joint) != [None; 2]).collect();
        let lift = |joint, frame| body.point(frame, joint).map_or(f32::NAN, |point| measured.lift(joint, point));
        let lifts = |joint| feet.contains(&joint).then(|| body.frames().map(|frame| lift(joint, frame)).collect());
        let lifts = (0..joint_count).map(lifts).collect();
        // A calibration pose before the movement is left out.
        let unbroken = unbroken(take, measured.kinematics().frames.clone()).into_iter();
        let unbroken = unbroken.map(|frames| frames.start - first..frames.end - first).collect();
        Self { size, fps, joint_count, bones, uncertainties, lifts, solved, unbroken }
    }

    /// `points` are the body's poses, one after another.
    fn apply(self, points: &mut [Vec3]) {
        let sweeps = if self.solved.is_empty() { MAX_SWEEPS } else { FIRST_SWEEPS };
        self.fit_bones(points, sweeps, |_, _, uncertainty| uncertainty * uncertainty);
        if self.solved.is_empty() {
            return;
        }
        let mut contacts = vec![Vec::new(); self.joint_count];
        for batch in self.solved.chunks(JOINTS_AT_ONCE) {
            let (paths, planted): (Vec<_>, Vec<_>) = batch.par_iter().map(|&joint| self.track(points, joint)).unzip();
            points.par_chunks_mut(self.joint_count).enumerate().for_each(|(row, pose)| {
                batch.iter().zip(&paths).for_each(|(&joint, path)| pose[joint] = path[row]);
            });
            batch.iter().zip(planted).for_each(|(&joint, planted)| contacts[joint] = planted);
        }
        self.fit_bones(points, MAX_SWEEPS, |row, joint, uncertainty| {
            f32::from(uncertainty > 0.0) / (1.0 + PLANTED_INERTIA * contacts[joint].get(row).unwrap_or(&0.0))
        });
    }

    /// `mobility` is given a sample's row, joint and uncertainty.
    fn fit_bones(&self, points: &mut [Vec3], sweeps: usize, mobility: impl Fn(usize, usize, f32) -> f32 + Sync) {
        let poses = points.par_chunks_mut(self.joint_count).zip(self.uncertainties.par_chunks(self.joint_count));
        poses.enumerate().for_each_init(Vec::new, |mobilities, (row, (pose, uncertainties))| {
            mobilities.clear();
            mobilities.extend(uncertainties.iter().enumerate().map(|(joint, &of)| mobility(row, joint, of)));
            restore_lengths(&self.bones, pose, mobilities, self.size, sweeps);
        });
    }

    /// A joint's estimated path and, if it is to be held, how firmly it is planted in each frame.
    fn track(&self, points: &[Vec3], joint: usize) -> (Vec<Vec3>, Vec<f32>) {
        let mut path = points[joint..].iter().step_by(self.joint_count).copied().collect_vec();
        let uncertainties = self.uncertainties[joint..].iter().step_by(self.joint_count).copied().collect_vec();
        let seen = self.unbroken.iter().flat_map(|rows| runs(rows.clone(), 0, |row| !path[row].x.is_nan()));
        let mut contacts = vec![0.0; path.len()];
        for rows in seen.collect_vec() {
            let lifts = self.lifts[joint].as_ref().map(|lifts| &lifts[rows.clone()]);
            let (path, uncertainties) = (&mut path[rows.clone()], &uncertainties[rows.clone()]);
            contacts[rows].copy_from_slice(&track::estimate(path, uncertainties, lifts, self.size, self.fps));
        }
        (path, if self.lifts[joint].is_some() { contacts } else { Vec::new() })
    }
}
