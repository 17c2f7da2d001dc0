//! Joints that shake.

use super::Outcome;
use super::checked_body::{CheckedBody, TOO_SHORT};
use crate::analysis::kinematics::Stretch;
use crate::analysis::noise::{Bounds, SHAKE_FRAMES, shake, squared_shake};
use crate::analysis::runs::Spans;
use crate::body::extremes::Extremes;
use crate::model::stats::median;
use crate::model::{Finding, Fix, Kind};

/// Shares of the body's size. Shake of 2 mm is a fault in the cleanest take, and 3 cm in the noisiest.
const SHAKE_LIMITS: Bounds = Bounds { least: 0.0012, most: 0.018 };
/// Body sizes a second. Sharp movements leave this much, times the step, in the measure of shake.
const LEAK_SPEED: f32 = 0.15;
/// Between those limits, the limit is this many times the take's peak noise.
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

pub fn check(checked: &CheckedBody) -> Outcome {
    if checked.body.frames().len() < LEAST_WINDOW + SHAKE_FRAMES {
        return Err(TOO_SHORT);
    }
    if checked.kinematics.rate < LEAST_RATE {
        return Err("the frame rate is too low");
    }
    let leak = LEAK_SPEED * checked.size / checked.kinematics.rate as f32;
    let limit = SHAKE_LIMITS.hold((NOISE_FACTOR * checked.kinematics.noise.peak).max(leak), checked.size);
    Ok(checked.of_each_joint(|joint| of_joint(checked, joint, limit)))
}

fn of_joint(checked: &CheckedBody, joint: usize, limit: f32) -> Vec<Finding> {
    let usual = checked.kinematics.noise.steady[joint];
    let burst_limit = if usual > NEAR_LIMIT * limit { STANDS_OUT * usual } else { limit };
    let mut findings = Vec::new();
    let (mut measured, mut shaking) = (0, 0);
    let is_suspect = |extremes: &Extremes| usual > limit || extremes.shake > burst_limit;
    checked.kinematics.for_each_stretch(joint, window(checked) + SHAKE_FRAMES, is_suspect, |stretch| {
        let windows = stretch.points.array_windows().enumerate();
        measured += windows.len();
        let over = windows.filter(|(_, points)| squared_shake(points) > limit * limit);
        let mut over: Vec<_> = over.map(|(start, points)| (start, beyond_movement(points))).collect();
        shaking += over.iter().filter(|&&(_, shake)| shake > limit).count();
        over.retain(|&(_, shake)| shake > burst_limit);
        findings.extend(bursts(checked, joint, stretch, &over, burst_limit));
    });
    if measured >= LEAST_WINDOW && 2 * shaking > measured && usual > limit {
        let message = format!("{} shakes by {} throughout", checked.name(joint), checked.length(usual));
        findings.push(checked.finding(Kind::Jitter, vec![joint], None, (usual, limit), message).fixed_by(Fix::Smooth));
    }
    findings
}

/// The poses of which most have to shake.
fn window(checked: &CheckedBody) -> usize {
    checked.kinematics.poses_in(WINDOW_S).max(LEAST_WINDOW)
}

fn beyond_movement(points: &[glam::Vec3; SHAKE_FRAMES]) -> f32 {
    let (shake, step) = (shake(points), points[0].distance(points[SHAKE_FRAMES - 1]) / (SHAKE_FRAMES - 1) as f32);
    if shake > SHARE_OF_STEP * step { shake } else { 0.0 }
}

/// `over` has the start and the shake of each window of points that is over the limit.
fn bursts(checked: &CheckedBody, joint: usize, stretch: &Stretch, over: &[(usize, f32)], limit: f32) -> Vec<Finding> {
    let window = window(checked);
    let majorities = over.windows(window / 2 + 1).map(|most| most[0].0..most[most.len() - 1].0 + 1);
    // Padding joins the bursts that have only a short lull between them.
    let padded = majorities.filter(|starts| starts.len() <= window).map(|starts| starts.start..starts.end + window);
    let bursts: Spans = padded.collect();
    let bursts = bursts.into_iter().filter_map(|starts| {
        let (first, last) = (starts.start, starts.end - window - 1);
        let value = median(stretch.points[first..last + SHAKE_FRAMES].array_windows().map(beyond_movement))?.max(limit);
        let frames = stretch.frames(first + SHAKE_FRAMES / 2..last + SHAKE_FRAMES / 2 + 1);
        let (name, lasting) = (checked.name(joint), checked.lasting(&frames));
        let message = format!("{name} shakes by {} for {lasting}", checked.length(value));
        let slight = value < (STANDS_OUT * limit).min(CLEAR_SHAKE * checked.size);
        Some(
            checked
                .finding(Kind::Jitter, vec![joint], frames, (value, limit), message)
                .only_a_note_if(slight)
                .fixed_by(Fix::Smooth),
        )
    });
    bursts.collect()
}
