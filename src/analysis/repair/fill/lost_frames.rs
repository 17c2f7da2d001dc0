//! Makes room for the frames that a recorder lost, so that they can be filled as any gap is.

use super::is_too_long;
use crate::analysis::resample::copy_poses;
use crate::body::sampling::{FramePosition, Sampling};
use crate::limits::MAX_SAMPLES;
use crate::model::{Body, Recording};

#[derive(Debug, Default)]
pub struct LostFrames {
    /// If any were added: each frame's number in the recording, and none for the new ones.
    pub recorded_frames: Option<Vec<Option<usize>>>,
    /// Skips of the clock that were too long.
    pub long_skips: usize,
}

impl LostFrames {
    pub fn added(&self) -> usize {
        self.recorded_frames.iter().flatten().filter(|frame| frame.is_none()).count()
    }
}

/// Adds empty frames wherever the clock skips at most `longest_s` while a body is in view.
pub fn add_lost_frames(take: &mut Recording, longest_s: f64) -> LostFrames {
    let (times, period) = (take.times(), take.period());
    let is_long =
        |&(after, _): &(usize, usize)| is_too_long(times[after] - times[after - 1] - period, longest_s, period);
    let (long, mut skips): (Vec<_>, Vec<_>) = Sampling::of(take).lost_frames(take).into_iter().partition(is_long);
    let is_seen_across = |body: &Body, after: usize| !body.pose(after - 1).is_empty() && !body.pose(after).is_empty();
    // A skip beside the first or last frame is more likely that frame's own wrong timestamp.
    let is_inside = |after: usize| after > 1 && after + 1 < times.len();
    skips.retain(|&(after, _)| is_inside(after) && take.bodies.iter().any(|body| is_seen_across(body, after)));
    let added = skips.iter().fold(0_usize, |sum, (_, lost)| sum.saturating_add(*lost));
    let joints: usize = take.bodies.iter().map(Body::joint_count).sum();
    if added == 0 || added.saturating_mul(joints + 1) > MAX_SAMPLES {
        return LostFrames { recorded_frames: None, long_skips: long.len() + skips.len() };
    }

    let (mut whole, mut new_frames, mut ahead) = (take.emptied(), Vec::new(), skips.iter().peekable());
    let mut recorded_frames = vec![None; times.len() + added];
    for (frame, &time) in times.iter().enumerate() {
        let lost = ahead.next_if(|(after, _)| *after == frame).map_or(0, |(_, lost)| *lost);
        for to_come in (1..=lost).rev() {
            whole.push_frame(time - (time - times[frame - 1]) * to_come as f64 / (lost + 1) as f64);
        }
        new_frames.push(whole.push_frame(time));
        recorded_frames[new_frames[frame]] = Some(frame);
    }
    for (body, copy) in take.bodies.iter().zip(&mut whole.bodies) {
        copy_poses(body, body.frames().map(|frame| (new_frames[frame], FramePosition::of(frame))), copy);
    }
    (whole.events, whole.warnings, whole.lab) = (take.events.clone(), take.warnings.clone(), take.lab.take());
    *take = whole;
    LostFrames { recorded_frames: Some(recorded_frames), long_skips: long.len() }
}
