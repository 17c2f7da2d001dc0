//! Puts joints back that jumped away for a moment.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::clock::Clock;
use crate::analysis::jumps::JumpFinder;
use crate::analysis::motion::{Motion, Stretch};
use crate::model::{Body, Recording};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Despiked {
    pub spikes: usize,
    pub points: usize,
    /// The furthest that a point was moved, in world units.
    pub largest: f32,
}

/// Moves the points of each spike onto the line between the points on either side of it.
pub fn despike(take: &mut Recording) -> Despiked {
    let mut done = Despiked::default();
    for index in 0..take.bodies.len() {
        let (spikes, points) = replacements(take, &take.bodies[index]);
        done.spikes += spikes;
        done.points += points.len();
        let body = &mut take.bodies[index];
        for (frame, joint, point) in points {
            done.largest = done.largest.max(body.point(frame, joint).map_or(0.0, |old| old.distance(point)));
            body.set(frame, joint, Some(point));
        }
    }
    done
}

/// How many spikes a body has, and the frame, joint and new place of each of their points.
fn replacements(take: &Recording, body: &Body) -> (usize, Vec<(usize, usize, Vec3)>) {
    let motion = Motion::of(take, &Clock::of(take), body);
    let finder = JumpFinder::for_motion(&motion);
    let (mut spikes, mut points) = (0, Vec::new());
    for joint in 0..body.joint_count() {
        motion.for_each_stretch(joint, |stretch| {
            for jump in finder.find(&stretch.points).into_iter().filter(|jump| !jump.lasts) {
                let frames = stretch.frames(jump.points.clone());
                let Some(line) = Line::past(take, body, joint, stretch, jump.points) else { continue };
                points.extend(frames.map(|frame| (frame, joint, line.at(take.elapsed()[frame]))));
                spikes += 1;
            }
        });
    }
    (spikes, points)
}

/// The time and place of a joint before a spike, and after it.
struct Line([(f64, Vec3); 2]);

impl Line {
    fn past(take: &Recording, body: &Body, joint: usize, stretch: &Stretch, spike: Range<usize>) -> Option<Self> {
        let sighting = |index: usize| {
            let frame = (index < stretch.points.len()).then(|| stretch.frame(index))?;
            Some((take.elapsed()[frame], body.point(frame, joint)?))
        };
        let (before, after) = (spike.start.checked_sub(1).and_then(sighting), sighting(spike.end));
        // At the end of a stretch there is only one side to go by.
        Some(Self([before.or(after)?, after.or(before)?]))
    }

    fn at(&self, time: f64) -> Vec3 {
        let [(start, from), (end, to)] = self.0;
        if end > start { from.lerp(to, ((time - start) / (end - start)) as f32) } else { from }
    }
}
