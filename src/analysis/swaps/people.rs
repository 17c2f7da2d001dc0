//! People who trade identities.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::analysis::curves::mean;
use crate::model::{Body, Recording};

/// A share of the body's size. Nobody's joints all move this far from one frame to the next.
const MIN_LEAP: f32 = 0.1;
/// Two people traded identities if they match the frame before this much better with their names exchanged.
const CROSS_COST: f32 = 0.35;
/// With more bodies than this leaping at once, the scene was cut, and pairs among them are not sought.
const MAX_LEAPING: usize = 12;

/// Two bodies with the same joints that carry each other's names.
#[derive(Debug, Clone, PartialEq)]
pub struct PeopleSwap {
    pub bodies: [usize; 2],
    /// The frames in which to exchange them. A name belongs to whoever had it first.
    pub frames: Range<usize>,
    /// How far the names jumped, and how far they had to.
    pub distance: f32,
    pub limit: f32,
}

pub fn between_people(take: &Recording) -> Vec<PeopleSwap> {
    if take.bodies.len() < 2 {
        return Vec::new();
    }
    let mut leaps: BTreeMap<usize, Vec<(usize, f32)>> = BTreeMap::new();
    for (index, body) in take.bodies.iter().enumerate() {
        for frame in body.frames().skip(1) {
            if let Some(step) = mean_step(body, body, frame).filter(|&step| step > MIN_LEAP * body.size) {
                leaps.entry(frame).or_default().push((index, step));
            }
        }
    }
    let mut swaps: Vec<PeopleSwap> = Vec::new();
    // The swaps that no trade has undone yet, by their bodies.
    let mut open: BTreeMap<[usize; 2], usize> = BTreeMap::new();
    for (frame, mut leaping) in leaps.into_iter().filter(|(_, leaping)| leaping.len() <= MAX_LEAPING) {
        while let Some((second, step)) = leaping.pop() {
            let trades = |&(first, other): &(usize, f32)| trade(take, [first, second], frame, step + other);
            let Some(partner) = leaping.iter().position(trades) else { continue };
            let bodies = [leaping.remove(partner).0, second];
            if let Some(swap) = open.remove(&bodies) {
                swaps[swap].frames.end = frame;
            } else {
                let [a, b] = bodies.map(|body| &take.bodies[body]);
                let (frames, limit) = (frame..a.frames().end.max(b.frames().end), MIN_LEAP * b.size);
                open.insert(bodies, swaps.len());
                swaps.push(PeopleSwap { bodies, frames, distance: step, limit });
            }
        }
    }
    swaps
}

fn trade(take: &Recording, bodies: [usize; 2], frame: usize, straight: f32) -> bool {
    let [a, b] = bodies.map(|body| &take.bodies[body]);
    let cross = || Some(mean_step(a, b, frame)? + mean_step(b, a, frame)?);
    a.joint_count() == b.joint_count() && cross().is_some_and(|cross| cross < CROSS_COST * straight)
}

/// The mean distance from the joints of one body in the frame before to those of another in this one.
fn mean_step(from: &Body, to: &Body, frame: usize) -> Option<f32> {
    let steps = from.pose(frame - 1).points().iter().zip(to.pose(frame).points()).map(|(from, to)| from.distance(*to));
    mean(steps).value()
}
