//! Estimates the true movement from noisy points: bones of one length, little jitter, and planted feet that rest.
//!
//! Each pose gets its bones' lengths, then each joint's path is solved alone, and then each pose gets its lengths
//! again. One solve of all joints and bones is hardly more accurate, and takes twenty times as long.

mod path;
mod track;
mod uncertainty;

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::bones::{Bone, MAX_SWEEPS, TOLERANCE, bones_of, restore_lengths};
use super::{Demand, Editor, Refusal, require_skeleton, unbroken};
use crate::body::mean::Mean;
use crate::body::runs::runs;
use crate::body::sampling::Sampling;
use crate::body::{Measurements, sampled_frames};
use crate::model::{Body, Side};
use track::{Scale, Track};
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
    scale: Scale,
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

pub fn refine(editor: &mut Editor, index: usize, wanted: Parts<Option<Demand>>) -> Refined {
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
    let joints = body.joint_count();
    editor.rewrite(index, |points| plan.apply(points, joints));
    for (frame, pose) in before {
        let after = editor.take().bodies[index].pose(frame).present();
        after.for_each(|(joint, point)| done.moves.add(point.distance(pose[joint])));
    }
    done
}

/// The joints of the feet, if a foot that rests would show as one.
fn feet_of(measured: &Measurements) -> Result<Vec<usize>, Refusal> {
    require_skeleton(measured.take, measured.body)?;
    let feet: Vec<usize> =
        Side::BOTH.into_iter().filter_map(|side| measured.anatomy.foot(side)).flat_map(|foot| foot.0).collect();
    match () {
        () if feet.is_empty() => Err("the skeleton has no feet"),
        () if measured.is_root_relative() => Err("the data is root-relative"),
        () if measured.belt_velocity().is_some() => Err("the feet travel while the body stays, as on a treadmill"),
        () => Ok(feet),
    }
}

/// The bones that are to have one length, with that length.
fn bones_to_hold(measured: &Measurements, mut bones: Vec<Bone>, demand: Option<Demand>, noise: f32) -> Vec<Bone> {
    let size = measured.size;
    // A bone that has one length already keeps it. One that changes by more than noise explains is not rigid.
    bones.retain(|bone| match demand {
        None => bone.high_deviation < TOLERANCE * size,
        Some(Demand::Implied) => bone.is_limb || bone.high_deviation < (MAX_FACTOR * noise + TOLERANCE) * size,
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
    fn of(
        measured: &Measurements,
        wanted: Parts<Option<Demand>>,
        bones: Vec<Bone>,
        feet: &[usize],
        noise: f32,
    ) -> Self {
        let Measurements { take, body, size, .. } = *measured;
        let joints = 0..body.joint_count();
        let demands = |joint: usize| [wanted.jitter, wanted.feet.filter(|_| feet.contains(&joint))];
        let is_named = |joint: usize| demands(joint).contains(&Some(Demand::Named));
        let noises: Vec<f32> =
            joints.clone().map(|joint| if is_named(joint) { noise.max(TRACKER_NOISE) } else { noise }).collect();
        let mut uncertainties = uncertainty::of_samples(measured, &bones, &noises);
        let (fixed, moving): (Vec<usize>, Vec<usize>) = joints.clone().partition(|&joint| never_moves(body, joint));
        for joint in fixed {
            uncertainties.iter_mut().skip(joint).step_by(joints.len()).for_each(|uncertainty| *uncertainty = 0.0);
        }
        let lift = |joint, frame| body.point(frame, joint).map_or(f32::NAN, |point| measured.lift(joint, point));
        let lifts = |joint| feet.contains(&joint).then(|| body.frames().map(|frame| lift(joint, frame)).collect());

        // A calibration pose before the movement is left out.
        let (stretches, first) =
            (unbroken(&Sampling::of(take), measured.kinematics().frames.clone()), body.frames().start);
        Self {
            scale: Scale { size, fps: take.reading.fps as f32 },
            bones,
            uncertainties,
            lifts: joints.map(lifts).collect(),
            solved: moving.into_iter().filter(|&joint| demands(joint) != [None; 2]).collect(),
            unbroken: stretches.into_iter().map(|frames| frames.start - first..frames.end - first).collect(),
        }
    }

    /// `points` are the body's poses, one after another, of `joints` points each.
    fn apply(self, points: &mut [Vec3], joints: usize) {
        let sweeps = if self.solved.is_empty() { MAX_SWEEPS } else { FIRST_SWEEPS };
        self.fit_bones(points, joints, sweeps, |_, _, uncertainty| uncertainty * uncertainty);
        if self.solved.is_empty() {
            return;
        }
        let mut contacts = vec![Vec::new(); joints];
        for batch in self.solved.chunks(JOINTS_AT_ONCE) {
            let tracks: Vec<Track> = batch.par_iter().map(|&joint| self.track(points, joints, joint)).collect();
            points.par_chunks_mut(joints).enumerate().for_each(|(row, pose)| {
                batch.iter().zip(&tracks).for_each(|(&joint, track)| pose[joint] = track.points[row]);
            });
            let of_feet = batch.iter().zip(tracks).filter(|&(&joint, _)| self.lifts[joint].is_some());
            of_feet.for_each(|(&joint, track)| contacts[joint] = track.contacts);
        }
        self.fit_bones(points, joints, MAX_SWEEPS, |row, joint, uncertainty| {
            f32::from(uncertainty > 0.0) / (1.0 + PLANTED_INERTIA * contacts[joint].get(row).unwrap_or(&0.0))
        });
    }

    /// `mobility` is given a sample's row, joint and uncertainty.
    fn fit_bones(
        &self,
        points: &mut [Vec3],
        joints: usize,
        sweeps: usize,
        mobility: impl Fn(usize, usize, f32) -> f32 + Sync,
    ) {
        let poses = points.par_chunks_mut(joints).zip(self.uncertainties.par_chunks(joints)).enumerate();
        poses.for_each_init(Vec::new, |mobilities, (row, (pose, uncertainties))| {
            mobilities.clear();
            mobilities.extend(uncertainties.iter().enumerate().map(|(joint, &of)| mobility(row, joint, of)));
            restore_lengths(&self.bones, pose, mobilities, self.scale.size, sweeps);
        });
    }

    fn track(&self, points: &[Vec3], joints: usize, joint: usize) -> Track {
        let mut track = Track {
            points: points[joint..].iter().step_by(joints).copied().collect(),
            uncertainties: self.uncertainties[joint..].iter().step_by(joints).copied().collect(),
            contacts: vec![0.0; points.len() / joints],
        };
        for frames in &self.unbroken {
            for seen in runs(frames.clone(), 0, |row| !track.points[row].x.is_nan()) {
                track.estimate(seen, self.lifts[joint].as_deref(), self.scale);
            }
        }
        track
    }
}

fn never_moves(body: &Body, joint: usize) -> bool {
    let mut points = body.frames().filter_map(|frame| body.point(frame, joint));
    points.next().is_none_or(|first| points.all(|point| point == first))
}
