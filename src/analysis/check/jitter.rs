//! Joints that shake.

use rayon::prelude::*;

use super::Outcome;
use super::subject::Subject;
use crate::analysis::motion::{Bounds, SHAKE_FRAMES, Stretch, shake};
use crate::analysis::runs::runs;
use crate::model::stats::median;
use crate::model::{Finding, Kind};

/// Shares of the body's size. Shake of 2 mm is a fault in the cleanest take, and 3 cm in the noisiest.
const SHAKE_LIMITS: Bounds = Bounds { least: 0.0012, most: 0.018 };
/// Body sizes a second. Sharp movements leave this much, times the step, in the measure of shake.
const LEAK_SPEED: f32 = 0.15;
/// Between those limits, the limit is this many times the take's rough noise.
const NOISE_FACTOR: f32 = 2.0;
/// Shake under this share of the joint's step is part of its movement.
const SHARE_OF_STEP: f32 = 0.25;
/// Seconds, most of which have to shake.
const WINDOW_S: f64 = 0.4;
/// A spike disturbs five measures of shake, which must stay a minority.
const LEAST_WINDOW: usize = 2 * SHAKE_FRAMES + 3;
/// A joint whose steady shake is this share of the limit would cross it all the time. Its bursts have to stand out.
const NEAR_LIMIT: f32 = 0.7;
const STANDS_OUT: f32 = 2.0;
/// A share of the body's size. Kinect wrists reach 4 cm in good takes, so a burst is only a note until it is this
/// large or stands out from its limit.
const CLEAR_SHAKE: f32 = 0.028;
/// Poses a second. With fewer, ordinary movement turns about from one to the next.
const LEAST_RATE: f64 = 8.0;

pub fn check(subject: &Subject) -> Outcome {
    if subject.body.frames().len() < LEAST_WINDOW + SHAKE_FRAMES {
        return Err("too few frames");
    }
    if subject.motion.rate < LEAST_RATE {
        return Err("too few frames a second");
    }
    let leak = LEAK_SPEED * subject.size / subject.motion.rate as f32;
    let limit = SHAKE_LIMITS.hold((NOISE_FACTOR * subject.motion.noise.rough).max(leak), subject.size);
    let joints = (0..subject.body.joint_count()).into_par_iter();
    Ok(joints.flat_map_iter(|joint| of_joint(subject, joint, limit)).collect())
}

fn of_joint(subject: &Subject, joint: usize, limit: f32) -> Vec<Finding> {
    let usual = subject.motion.noise.steady[joint];
    let burst_limit = if usual > NEAR_LIMIT * limit { STANDS_OUT * usual } else { limit };
    let mut findings = Vec::new();
    let (mut measured, mut shaking) = (0, 0);
    subject.motion.for_each_stretch(joint, |stretch| {
        let shakes: Vec<f32> = stretch.points.array_windows().map(beyond_movement).collect();
        measured += shakes.len();
        shaking += shakes.iter().filter(|&&shake| shake > limit).count();
        findings.extend(bursts(subject, joint, stretch, &shakes, burst_limit));
    });
    if measured >= LEAST_WINDOW && 2 * shaking > measured && usual > limit {
        let message = format!("{} shakes by {} throughout", subject.name(joint), subject.length(usual));
        findings.push(subject.finding(Kind::Jitter, vec![joint], None, (usual, limit), message));
    }
    findings
}

#[inline]
fn beyond_movement(points: &[glam::Vec3; SHAKE_FRAMES]) -> f32 {
    let (shake, step) = (shake(points), points[0].distance(points[SHAKE_FRAMES - 1]) / (SHAKE_FRAMES - 1) as f32);
    if shake > SHARE_OF_STEP * step { shake } else { 0.0 }
}

fn bursts(subject: &Subject, joint: usize, stretch: &Stretch, shakes: &[f32], limit: f32) -> Vec<Finding> {
    let window = subject.motion.beats_in(WINDOW_S).max(LEAST_WINDOW);
    let over = |index: usize| shakes[index] > limit;
    let mut count = 0;
    let window_ends = runs(0..shakes.len(), window, |end| {
        count += usize::from(over(end));
        count -= end.checked_sub(window).map_or(0, |gone| usize::from(over(gone)));
        2 * count > window
    });
    let bursts = window_ends.into_iter().filter_map(|ends| {
        let mut shaking = ((ends.start + 1).saturating_sub(window)..ends.end).filter(|&index| over(index));
        let (first, last) = (shaking.next()?, shaking.next_back()?);
        let value = median(shakes[first..=last].iter().copied())?.max(limit);
        let frames = stretch.frames(first + SHAKE_FRAMES / 2..last + SHAKE_FRAMES / 2 + 1);
        let (name, lasting) = (subject.name(joint), subject.lasting(&frames));
        let message = format!("{name} shakes by {} for {lasting}", subject.length(value));
        let slight = value < (STANDS_OUT * limit).min(CLEAR_SHAKE * subject.size);
        Some(subject.finding(Kind::Jitter, vec![joint], frames, (value, limit), message).only_a_note_if(slight))
    });
    bursts.collect()
}
