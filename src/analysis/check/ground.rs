//! Feet under the floor, and bodies that hang over it.

use std::ops::Range;

use super::floor::Floor;
use super::subject::{LEAST_RUN, Subject};
use crate::analysis::motion::Bounds;
use crate::analysis::runs::runs;
use crate::model::stats::median;
use crate::model::{Finding, Kind};

/// Shares of the body's size: 5 cm is a fault in the cleanest take, and 15 cm in the noisiest.
const DEPTH_LIMITS: Bounds = Bounds { least: 0.03, most: 0.09 };
/// Between those, the limit is this many times the feet's scatter about the floor, or the take's rough noise.
const NOISE_FACTOR: f32 = 6.0;
/// Seconds. What is over sooner is a spike, or a landing.
const LEAST_S: f64 = 0.25;
/// Seconds. Feet that stay lower for longer may have found another level, such as a step.
const LEVEL_S: f64 = 3.0;
/// A share of the body's size. Tiptoes raise an ankle by less.
const HOVER_HEIGHT: f32 = 0.09;
/// Body sizes a second squared, for a body of 1.75 m.
const GRAVITY: f32 = 5.6;
/// A body hovers if it stays up this many times as long as a jump of that height lasts.
const FLIGHT_FACTOR: f32 = 1.5;
/// A share of the body's size. With the hips this high over the feet, the legs hang straight.
const STRAIGHT_LEGS: f32 = 0.4;

pub fn check(subject: &Subject, floor: &Floor) -> Vec<Finding> {
    let limit = DEPTH_LIMITS.hold(NOISE_FACTOR * floor.scatter.max(subject.motion.noise.rough), subject.size);
    let frames = subject.body.frames();
    let height = |frame| floor.soles(subject, frame).map_or(0.0, |[lower, _]| floor.height(lower));
    let heights: Vec<f32> = frames.clone().map(height).collect();
    let height = |frame: usize| heights[frame - frames.start];
    let lasting = |holds: &dyn Fn(usize) -> bool| {
        let found = runs(frames.clone(), subject.frames_in(0.05), holds).into_iter();
        let found = found.filter(|run| run.len() >= subject.frames_in(LEAST_S).max(LEAST_RUN));
        found.filter_map(|run| Some((median(run.clone().map(height))?.abs(), run))).collect::<Vec<_>>()
    };
    let under = lasting(&|frame| height(frame) < -limit && floor.is_upright(subject, frame));
    let over = lasting(&|frame| height(frame) > HOVER_HEIGHT * subject.size);
    let sinking = under.into_iter().map(|(depth, frames)| sinks(subject, floor, frames, (depth, limit)));
    sinking.chain(over.into_iter().filter_map(|(height, frames)| hovers(subject, floor, frames, height))).collect()
}

fn sinks(subject: &Subject, floor: &Floor, frames: Range<usize>, (depth, limit): (f32, f32)) -> Finding {
    let upper = median(frames.clone().filter_map(|frame| Some(floor.height(floor.soles(subject, frame)?[1]))));
    let who = if upper.is_some_and(|height| height < -limit / 2.0) { "both feet are" } else { "a foot is" };
    let held = subject.body.frames();
    let another_level = frames.start == held.start || frames.end == held.end || subject.seconds(&frames) > LEVEL_S;
    let doubt = if another_level { ", or on a lower level" } else { "" };
    let message = format!("{who} {} under the floor for {}{doubt}", subject.length(depth), subject.lasting(&frames));
    subject.finding(Kind::Ground, feet(floor), frames, (depth, limit), message).only_a_note_if(another_level)
}

/// Only a note, because no check can see a box or a bar.
fn hovers(subject: &Subject, floor: &Floor, frames: Range<usize>, height: f32) -> Option<Finding> {
    let flight_s = (8.0 * height / subject.size / GRAVITY).sqrt();
    let straight = median(frames.clone().filter_map(|frame| floor.stance(subject, frame)))? > STRAIGHT_LEGS;
    (straight && subject.seconds(&frames) as f32 > FLIGHT_FACTOR * flight_s).then(|| {
        let (length, lasting) = (subject.length(height), subject.lasting(&frames));
        let message = format!("both feet are {length} over the floor for {lasting}, too long for a jump");
        let measure = (height, HOVER_HEIGHT * subject.size);
        subject.finding(Kind::Ground, feet(floor), frames, measure, message).only_a_note_if(true)
    })
}

fn feet(floor: &Floor) -> Vec<usize> {
    floor.feet.iter().flat_map(|foot| foot.0.iter().copied()).collect()
}
