//! Puts joints back that jumped away for a moment.

use glam::Vec3;

use crate::analysis::clock::Clock;
use crate::analysis::jumps::JumpFinder;
use crate::analysis::motion::Motion;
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
                let known = |index: usize| {
                    let frame = stretch.frame(Some(index).filter(|&index| index < stretch.points.len())?);
                    Some((take.elapsed()[frame], body.point(frame, joint)?))
                };
                let (before, after) = (jump.points.start.checked_sub(1).and_then(known), known(jump.points.end));
                // At the end of a stretch there is only one side to go by.
                let Some(((start, from), (end, to))) = before.or(after).zip(after.or(before)) else { continue };
                let share =
                    |frame: usize| if end > start { (take.elapsed()[frame] - start) / (end - start) } else { 0.0 };
                points.extend(
                    stretch.frames(jump.points).map(|frame| (frame, joint, from.lerp(to, share(frame) as f32))),
                );
                spikes += 1;
            }
        });
    }
    (spikes, points)
}
