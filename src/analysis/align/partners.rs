//! Which body of an aligned take is which body of the reference.

use super::{Alignment, TimedBody, matches, pairs_at, shared_frames};
use crate::model::Recording;
use crate::model::stats::{median, spread};

/// A share of the body's size. Bodies that stay nearer than this are the same person.
const SAME_PERSON: f32 = 0.2;
/// Frames on which that is judged.
const COMPARED_FRAMES: usize = 50;

/// The body of `takes[1]` that moves with the reference's body `ours`, if there is one.
pub fn partner(takes: [&Recording; 2], alignment: &Alignment, ours: usize) -> Option<usize> {
    if ours == alignment.bodies[0] {
        return Some(alignment.bodies[1]);
    }
    let (theirs, distance) = nearest(takes, alignment, ours, |_| true)?;
    (distance < SAME_PERSON * takes[0].bodies[ours].size).then_some(theirs)
}

/// One for each body of the reference. Where the takes have as many bodies, a poor prediction has its partner too.
pub fn partners(takes: [&Recording; 2], alignment: &Alignment) -> Vec<Option<usize>> {
    let mut partners: Vec<_> = (0..takes[0].bodies.len()).map(|ours| partner(takes, alignment, ours)).collect();
    for ours in 0..partners.len() {
        if partners[ours].is_none() && partners.len() == takes[1].bodies.len() {
            let is_free = |theirs| !partners.contains(&Some(theirs));
            partners[ours] = nearest(takes, alignment, ours, is_free).map(|(theirs, _)| theirs);
        }
    }
    partners
}

/// The nearest of the bodies that may be chosen, with its median distance.
fn nearest(
    takes: [&Recording; 2],
    alignment: &Alignment,
    ours: usize,
    may_choose: impl Fn(usize) -> bool,
) -> Option<(usize, f32)> {
    let (held, elapsed) = (takes[0].bodies[ours].frames(), takes[0].elapsed());
    let [first, last] =
        [held.start, held.clone().last()?].map(|frame| takes[1].frame_at(alignment.time_map.take_time(elapsed[frame])));
    let meets = |&theirs: &usize| {
        let frames = takes[1].bodies[theirs].frames();
        frames.start <= last && first < frames.end && may_choose(theirs)
    };
    let distances = (0..takes[1].bodies.len()).filter(meets).filter_map(|theirs| {
        let timed = TimedBody::both(takes, [ours, theirs]);
        let matches = matches(timed.each_ref().map(|one| &*one.body.skeleton));
        let frames = spread(shared_frames(&timed, &alignment.time_map), COMPARED_FRAMES);
        let pairs = frames.flat_map(|frame| pairs_at(&timed, &matches, frame, &alignment.time_map));
        Some((theirs, median(pairs.map(|(_, pair)| alignment.transform.error(pair)))?))
    });
    distances.min_by(|a, b| a.1.total_cmp(&b.1))
}
