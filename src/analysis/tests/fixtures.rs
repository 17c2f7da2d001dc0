//! Synthetic takes for tests, and ways to spoil them.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::body::sampling::Sampling;
use crate::demo;
use crate::model::{Body, Recording};

pub const ELBOW: usize = 9;
pub const HAND: [usize; 4] = [10, 11, 23, 24];
pub const KNEE: usize = 13;
pub const LEFT_LEG: Range<usize> = 12..16;
pub const EVERYONE: Range<usize> = 0..25;

/// Seeded normal noise.
pub struct Random(pub u64);

impl Random {
    pub fn vector(&mut self, deviation: f32) -> Vec3 {
        let mut uniform = || {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (self.0 >> 40) as f32 / (1 << 24) as f32 - 0.5
        };
        Vec3::from([(); 3].map(|()| (0..12).map(|_| uniform()).sum::<f32>())) * deviation
    }
}

/// The demo at any rate, from `start_s` on, along a spline that is smooth enough to show no corners.
pub fn demo_at(fps: f64, start_s: f64) -> Recording {
    let demo = demo::recording();
    let (body, count) = (&demo.bodies[0], demo.frame_count());
    generated(fps, demo.duration() - start_s, |time, joint| {
        let at = (time + start_s) * demo.reading.fps;
        let (frame, t) = (at as usize, at.fract() as f32);
        let weights = [(1.0 - t).powi(3), 4.0 + t * t * (3.0 * t - 6.0), 1.0 + 3.0 * t * (1.0 + t - t * t), t.powi(3)];
        (0..4).map(|tap| body.point((frame + count + tap - 1) % count, joint).unwrap() * weights[tap] / 6.0).sum()
    })
}

/// The demo's skeleton, placed by time and joint.
pub fn generated(fps: f64, seconds: f64, place: impl Fn(f64, usize) -> Vec3) -> Recording {
    let mut take = demo::recording().emptied();
    take.reading.fps = fps;
    for frame in 0..(seconds * fps).round() as usize {
        let time = frame as f64 / fps;
        take.push_frame(time);
        EVERYONE.for_each(|joint| take.bodies[0].set(frame, joint, Some(place(time, joint))));
    }
    take
}

/// The demo's first pose, with each point moved by time.
pub fn standing(fps: f64, seconds: f64, moved: impl Fn(f32, Vec3) -> Vec3) -> Recording {
    let demo = demo::recording();
    generated(fps, seconds, |time, joint| moved(time as f32, demo.bodies[0].point(0, joint).unwrap()))
}

pub fn noisy(mut take: Recording, deviation: f32, seed: u64) -> Recording {
    let (mut random, frames) = (Random(seed), 0..take.frame_count());
    edit(&mut take, frames, EVERYONE, |_, point| point + random.vector(deviation));
    take
}

/// The take as a sensor elsewhere in the room sees it.
pub fn seen_from_elsewhere(mut take: Recording) -> Recording {
    take.bodies.iter_mut().for_each(|body| body.map_points(|point| elsewhere() * point + Vec3::new(1.0, -0.5, 2.0)));
    take
}

pub fn elsewhere() -> Quat {
    Quat::from_rotation_x(0.2) * Quat::from_rotation_y(2.0)
}

/// Replaces some points of the first body, given their frame; NaN removes one.
pub fn edit(
    take: &mut Recording,
    frames: Range<usize>,
    joints: impl IntoIterator<Item = usize> + Clone,
    mut change: impl FnMut(usize, Vec3) -> Vec3,
) {
    for (frame, joint) in frames.flat_map(|frame| joints.clone().into_iter().map(move |joint| (frame, joint))) {
        let point = take.bodies[0].point(frame, joint).map(|point| change(frame, point));
        take.bodies[0].set(frame, joint, point);
    }
}

pub fn swap_legs(take: &mut Recording, frames: Range<usize>) {
    let body = &mut take.bodies[0];
    for (frame, left) in frames.flat_map(|frame| LEFT_LEG.map(move |left| (frame, left))) {
        let (a, b) = (body.point(frame, left), body.point(frame, left + 4));
        body.set(frame, left, b);
        body.set(frame, left + 4, a);
    }
}

/// A take of these frames of another, at these times.
pub fn rearranged(take: &Recording, rows: impl IntoIterator<Item = (usize, f64)>) -> Recording {
    let mut new = take.emptied();
    for (from, time) in rows {
        let frame = new.push_frame(time);
        EVERYONE.for_each(|joint| new.bodies[0].set(frame, joint, take.bodies[0].point(from, joint)));
    }
    new
}

/// The root mean square and the largest distance of a take's first body from another's, at the same times.
pub fn distances(take: &Recording, truth: &Recording) -> (f32, f32) {
    let (sampling, [ours, theirs]): (_, [&Body; 2]) = (Sampling::of(truth), [&take.bodies[0], &truth.bodies[0]]);
    let of_frame = |frame: usize| {
        let moment = sampling.moment(take.elapsed()[frame]).unwrap();
        EVERYONE.map(move |joint| ours.point(frame, joint).unwrap().distance(moment.point(theirs, joint).unwrap()))
    };
    let all: Vec<f32> = (0..take.frame_count()).flat_map(of_frame).collect();
    ((all.iter().map(|d| d * d).sum::<f32>() / all.len() as f32).sqrt(), all.into_iter().fold(0.0, f32::max))
}
