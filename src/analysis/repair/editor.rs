//! The one way in which a repair changes a take, so that no change goes unrecorded.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use crate::body::mean::Mean;
use crate::body::runs::{Spans, extend_runs};
use crate::model::{INFERRED, Recording};

/// A share of the body's size. A point that would move less than this, which is rounding, keeps its recorded digits.
const NEGLIGIBLE: f32 = 1e-6;

/// Poses that are worked out at once, which bounds the memory for them.
const POSES_AT_ONCE: usize = 4096;

/// A body, one of its joints, and some frames.
pub type Samples = (usize, usize, Range<usize>);

pub struct Editor<'a> {
    take: &'a mut Recording,
    left: Vec<Samples>,
    /// Runs of frames, by body and joint.
    touched: Vec<Vec<Vec<Range<usize>>>>,
    moves: Mean,
    largest_move: f32,
}

/// What one repair changed.
#[derive(Debug, Clone, Default)]
pub struct Edits {
    /// By body and joint.
    frames: Vec<Vec<Spans>>,
    /// Of the points that were moved, in world units.
    pub mean_move: f32,
    pub largest_move: f32,
}

impl<'a> Editor<'a> {
    pub fn new(take: &'a mut Recording) -> Self {
        let touched = take.bodies.iter().map(|body| vec![Vec::new(); body.joint_count()]).collect();
        Self { take, left: Vec::new(), touched, moves: Mean::default(), largest_move: 0.0 }
    }

    /// From now on, `set` and `exchange` leave these samples as they are.
    pub fn leaving(&mut self, left: Vec<Samples>) -> &mut Self {
        self.left = left;
        self
    }

    #[inline]
    pub fn leaves(&self, body: usize, frame: usize, joint: usize) -> bool {
        self.left.iter().any(|left| (left.0, left.1) == (body, joint) && left.2.contains(&frame))
    }

    pub fn take(&self) -> &Recording {
        self.take
    }

    #[inline]
    pub fn set(&mut self, body: usize, frame: usize, joint: usize, point: Option<Vec3>) {
        let (old, new) = (self.take.bodies[body].point(frame, joint), point.filter(|point| point.is_finite()));
        let distance = old.zip(new).map(|(old, new)| old.distance(new));
        let is_negligible = distance.is_some_and(|distance| distance < NEGLIGIBLE * self.take.bodies[body].size);
        if old == new || is_negligible || self.leaves(body, frame, joint) {
            return;
        }
        self.take.bodies[body].set(frame, joint, new);
        if let Some(distance) = distance {
            self.moves.add(distance);
            self.largest_move = self.largest_move.max(distance);
        } else if old.is_none() {
            self.take.bodies[body].set_confidence(frame, joint, INFERRED);
        }
        extend_runs(&mut self.touched[body][joint], frame);
    }

    /// Exchanges two samples, each given by its body and joint.
    pub fn exchange(&mut self, frame: usize, [a, b]: [(usize, usize); 2]) {
        if [a, b].into_iter().any(|(body, joint)| self.leaves(body, frame, joint)) {
            return;
        }
        let [from_a, from_b] = [a, b].map(|(body, joint)| {
            let body = &self.take.bodies[body];
            (body.point(frame, joint), body.confidence(frame, joint))
        });
        for ((body, joint), (point, confidence)) in [(a, from_b), (b, from_a)] {
            self.set(body, frame, joint, point);
            confidence.into_iter().for_each(|level| self.take.bodies[body].set_confidence(frame, joint, level));
        }
    }

    /// Lets `change` move the points of each of these frames, on all cores. A missing point is NaN.
    pub fn repose(&mut self, index: usize, frames: &[usize], change: impl Fn(&Recording, usize, &mut [Vec3]) + Sync) {
        for frames in frames.chunks(POSES_AT_ONCE) {
            let mut poses: Vec<_> =
                frames.iter().map(|&at| self.take.bodies[index].pose(at).points().to_vec()).collect();
            poses.par_iter_mut().zip(frames).for_each(|(pose, &frame)| change(self.take, frame, pose));
            for (pose, &frame) in poses.iter().zip(frames) {
                let present = pose.iter().enumerate().filter(|(_, point)| point.is_finite());
                present.for_each(|(joint, &point)| self.set(index, frame, joint, Some(point)));
            }
        }
    }

    /// Lets `change` move any of a body's points in place, as `Body::points` lays them out. All count as changed.
    pub fn rewrite(&mut self, index: usize, change: impl FnOnce(&mut [Vec3])) {
        change(self.take.bodies[index].points_mut());
        self.touched[index].fill(vec![self.take.bodies[index].frames()]);
    }

    /// Turns every body about `pivot`, and brings that point to the height 0. A rig's root turns along.
    pub fn move_world(&mut self, turn: Quat, pivot: Vec3) {
        self.take.reading.origin.y = 0.0;
        self.take.move_world(Affine3A::from_rotation_translation(turn, pivot.with_y(0.0) - turn * pivot));
        for (body, touched) in self.take.bodies.iter_mut().zip(&mut self.touched) {
            touched.fill(vec![body.frames()]);
            for frame in body.frames() {
                let Some(rotations) = body.rotations(frame) else { continue };
                let joints = rotations.iter().zip(&body.skeleton.rest_pose);
                let turned = joints.map(|(&own, rest)| if rest.parent.is_none() { turn * own } else { own });
                body.set_rotations(frame, &turned.collect::<Vec<_>>());
            }
        }
    }

    pub fn finish(self) -> Edits {
        let of_body = |joints: Vec<Vec<Range<usize>>>| joints.into_iter().map(Spans::from_iter).collect();
        let frames = self.touched.into_iter().map(of_body).collect();
        Edits { frames, mean_move: self.moves.value().unwrap_or(0.0), largest_move: self.largest_move }
    }
}

impl Edits {
    pub fn point_count(&self) -> usize {
        self.frames.iter().flatten().map(Spans::frame_count).sum()
    }

    pub fn includes(&self, body: usize, frame: usize, joint: usize) -> bool {
        let frames = self.frames.get(body).and_then(|joints| joints.get(joint));
        frames.is_some_and(|frames| frames.covers(frame..frame + 1))
    }
}
