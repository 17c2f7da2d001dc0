//! Feet under the floor, and bodies that hang over it.

use std::ops::Range;

use super::checked_body::CheckedBody;
use crate::analysis::floor::{Floor, STRAIGHT_LEGS, TIPTOES};
use crate::analysis::noise::Bounds;
use crate::model::stats::median;
use crate::model::{Finding, Fix, Kind};

/// Shares of the body's size: 5 cm is a fault in the cleanest take, and 15 cm in the noisiest.
const DEPTH_LIMITS: Bounds = Bounds { least: 0.03, most: 0.09 };
/// Between those, the limit is this many times the feet's scatter about the floor, or the uncertainty of a point.
const NOISE_FACTOR: f32 = 6.0;
/// Seconds. What is over sooner is a spike, or a landing.
const LEAST_S: f64 = 0.25;
/// Seconds. Feet that stay lower for longer may have found another level, such as a step.
const LEVEL_S: f64 = 3.0;
/// Body sizes a second squared, for a body of 1.75 m.
const GRAVITY: f32 = 5.6;
/// A body hovers if it stays up this many times as long as a jump of that height lasts.
const FLIGHT_FACTOR: f32 = 1.5;

pub fn check(checked: &CheckedBody, floor: &Floor) -> Vec<Finding> {
    let limit = DEPTH_LIMITS.hold(NOISE_FACTOR * floor.scatter.max(checked.kinematics.noise.uncertainty), checked.size);
    let height = |frame| floor.soles(checked.body, frame).map(|[lower, _]| floor.height(lower));
    let depth = |frame| Some(-height(frame)?).filter(|&depth| depth > limit && floor.is_upright(checked.body, frame));
    let under = checked.lasting_runs(LEAST_S, depth).into_iter();
    let over = checked.lasting_runs(LEAST_S, |frame| height(frame).filter(|&height| height > TIPTOES * checked.size));
    let sinking = under.map(|(frames, depth)| sinks(checked, floor, frames, (depth, limit)));
    sinking.chain(over.into_iter().filter_map(|(frames, height)| hovers(checked, floor, frames, height))).collect()
}

fn sinks(checked: &CheckedBody, floor: &Floor, frames: Range<usize>, (depth, limit): (f32, f32)) -> Finding {
    let upper = median(frames.clone().filter_map(|frame| Some(floor.height(floor.soles(checked.body, frame)?[1]))));
    let who = if upper.is_some_and(|height| height < -limit / 2.0) { "both feet are" } else { "a foot is" };
    let held = &checked.kinematics.frames;
    let stays = frames.start == held.start || frames.end == held.end || checked.seconds(&frames) > LEVEL_S;
    let another_level = stays && !floor.is_shifted(&frames);
    let doubt = if another_level { ", or on a lower level" } else { "" };
    let message = format!("{who} {} below the floor for {}{doubt}", checked.length(depth), checked.lasting(&frames));
    let finding = checked.finding(Kind::Ground, feet(floor), frames, (depth, limit), message);
    finding
        .only_a_note_if(another_level)
        .fixed_by((checked.skeleton().is_anatomical() && !another_level).then_some(Fix::LockFeet))
}

/// No check can see a box or a bar, so it is only a note unless the body rose on the spot.
fn hovers(checked: &CheckedBody, floor: &Floor, frames: Range<usize>, height: f32) -> Option<Finding> {
    let flight_s = (8.0 * height / checked.size / GRAVITY).sqrt();
    let straight = median(frames.clone().filter_map(|frame| floor.stance(checked.body, frame)))? > STRAIGHT_LEGS;
    (straight && checked.seconds(&frames) as f32 > FLIGHT_FACTOR * flight_s).then(|| {
        let (length, lasting) = (checked.length(height), checked.lasting(&frames));
        let floats = floor.is_shifted(&frames);
        let cause = if floats {
            "; either the body floats here, or it is below the floor in the rest of the take"
        } else {
            ", too long for a jump"
        };
        let message = format!("both feet are {length} above the floor for {lasting}{cause}");
        checked
            .finding(Kind::Ground, feet(floor), frames, (height, TIPTOES * checked.size), message)
            .only_a_note_if(!floats)
    })
}

fn feet(floor: &Floor) -> Vec<usize> {
    floor.feet.iter().flat_map(|foot| foot.0.iter().copied()).collect()
}
