//! Which body of an aligned take is which body of the reference.

use super::{Alignment, MAX_LOOSE_ERROR, TimedBody, sampled_pairs};
use crate::analysis::curves::least_by;
use crate::model::Recording;

/// Frames on which that is judged.
const COMPARED_FRAMES: usize = 50;

/// The body of `takes[1]` that moves with the reference's body `ours`, if there is one.
pub fn partner(takes: [&Recording; 2], alignment: &Alignment, ours: usize) -> Option<usize> {
    if ours == alignment.bodies[0] {
        return Some(alignment.bodies[1]);
    }
    nearest(takes, alignment, ours, MAX_LOOSE_ERROR * takes[0].bodies[ours].size, &[])
}

/// One for each body of the reference. Where the takes have as many bodies, a poor prediction has its partner too.
pub fn partners(takes: [&Recording; 2], alignment: &Alignment) -> Vec<Option<usize>> {
    let mut partners: Vec<_> = (0..takes[0].bodies.len()).map(|ours| partner(takes, alignment, ours)).collect();
    for ours in 0..partners.len() {
        if partners[ours].is_none() && partners.len() == takes[1].bodies.len() {
            partners[ours] = nearest(takes, alignment, ours, f32::INFINITY, &partners);
        }
    }
    partners
}

/// The body with the least median distance, if that is under the `limit`.
fn nearest(takes: [&Recording; 2], by: &Alignment, ours: usize, limit: f32, taken: &[Option<usize>]) -> Option<usize> {
    let (held, elapsed) = (takes[0].bodies[ours].frames(), takes[0].elapsed());
    let [first, last] =
        [held.start, held.last()?].map(|frame| takes[1].frame_at(by.time_map.take_time(elapsed[frame])));
    let meets = |&theirs: &usize| {
        let frames = takes[1].bodies[theirs].frames();
        frames.start <= last && first < frames.end && !taken.contains(&Some(theirs))
    };
    let distances = (0..takes[1].bodies.len()).filter(meets).map(|theirs| {
        let pairs = sampled_pairs(&TimedBody::both(takes, [ours, theirs]), &by.time_map, COMPARED_FRAMES);
        (theirs, by.transform.median_error(&pairs))
    });
    least_by(distances.filter(|&(_, distance)| distance < limit), |&(_, distance)| distance).map(|(theirs, _)| theirs)
}
