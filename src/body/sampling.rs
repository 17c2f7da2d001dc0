//! A take's steps in time, and the moments between its frames.

use std::ops::Range;

use glam::Vec3;

use super::runs::Spans;
use crate::model::stats::{quantile, spread};
use crate::model::{Body, Recording};

/// Enough steps to know a clock's habits.
const SAMPLED_STEPS: usize = 4000;
/// A break lasts this many usual steps, so that one dropped frame is none, and this many of an uneven clock's long ones.
const BREAK_STEPS: f64 = 2.5;
const BREAK_LONG_STEPS: f64 = 2.0;
/// A step this many times the usual one has lost a frame.
const SKIP_STEPS: f64 = 1.75;
/// Where the clock is uneven, it also has to be this many times the take's long steps.
const SKIP_LONG_STEPS: f64 = 1.5;
/// A moment this near to a frame, as a share of the step, is that frame.
const ON_FRAME: f64 = 0.02;

/// How a take's frames are spaced.
#[derive(Debug, Clone, Copy)]
pub struct Sampling<'a> {
    elapsed: &'a [f64],
    /// The usual step, in seconds.
    pub step: f64,
    /// The step that nine in ten stay under.
    pub long_step: f64,
}

/// A time at a frame, or on the way from it to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FramePosition {
    pub frame: usize,
    /// The share of the way; 0 at the frame itself.
    pub onward: f32,
}

impl<'a> Sampling<'a> {
    pub fn of(take: &'a Recording) -> Self {
        let (times, period) = (take.times(), take.period());
        let steps = spread(1..times.len(), SAMPLED_STEPS).map(|frame| times[frame] - times[frame - 1]);
        let mut steps: Vec<f64> = steps.filter(|&step| step > 0.0).collect();
        let [step, long_step] = [0.5, 0.9].map(|share| quantile(&mut steps, share).unwrap_or(period));
        Self { elapsed: take.elapsed(), step, long_step }
    }

    /// Whether so much time passes before `frame` that nobody knows what happened.
    pub fn breaks_before(&self, frame: usize) -> bool {
        let longest = (BREAK_STEPS * self.step).max(BREAK_LONG_STEPS * self.long_step);
        frame == 0 || self.elapsed[frame] - self.elapsed[frame - 1] > longest
    }

    /// Seconds. A longer step has lost a frame.
    pub fn longest_step(&self) -> f64 {
        (SKIP_STEPS * self.step).max(SKIP_LONG_STEPS * self.long_step)
    }

    /// Each frame before which the timestamps skip, with how many frames were lost there.
    pub fn lost_frames(&self, take: &Recording) -> Vec<(usize, usize)> {
        let steps =
            take.times().array_windows().zip(1..).map(|([before, now], frame): (_, usize)| (frame, now - before));
        // A row out of its place makes long steps on both sides of the backward one.
        let backward = steps.clone().filter(|&(_, step)| step < 0.0);
        let disordered: Spans = backward.map(|(frame, _)| frame.saturating_sub(2)..frame + 3).collect();
        let long = steps.filter(|&(frame, step)| step > self.longest_step() && !disordered.covers(frame..frame + 1));
        long.map(|(frame, step)| (frame, (step / self.step - 1.0).round() as usize)).collect()
    }

    /// The moment at an elapsed time; none outside the take or inside a break.
    pub fn moment(&self, time: f64) -> Option<FramePosition> {
        let slack = ON_FRAME * self.step;
        let frame = self.elapsed.partition_point(|&start| start <= time + slack).checked_sub(1)?;
        let since = time - self.elapsed[frame];
        if since <= slack {
            return Some(FramePosition::of(frame));
        }
        let step = self.elapsed.get(frame + 1)? - self.elapsed[frame];
        (!self.breaks_before(frame + 1)).then_some(FramePosition { frame, onward: (since / step) as f32 })
    }
}

/// How many of a take's frames come in this time; at least one.
pub fn frames_in(take: &Recording, seconds: f64) -> usize {
    ((seconds * take.reading.fps).round() as usize).clamp(1, u32::MAX as usize)
}

/// How long some frames last. There must be at least one.
pub fn seconds_of(take: &Recording, frames: &Range<usize>) -> f64 {
    take.elapsed()[frames.end - 1] - take.elapsed()[frames.start] + take.period()
}

impl FramePosition {
    pub fn of(frame: usize) -> Self {
        Self { frame, onward: 0.0 }
    }

    /// Where a joint is; missing unless the frames on both sides have it.
    #[inline]
    pub fn point(self, body: &Body, joint: usize) -> Option<Vec3> {
        let before = body.point(self.frame, joint)?;
        Some(if self.onward == 0.0 { before } else { before.lerp(body.point(self.frame + 1, joint)?, self.onward) })
    }

    /// The frames that this moment draws on.
    pub fn frames(self) -> Range<usize> {
        self.frame..self.frame + 1 + usize::from(self.onward > 0.0)
    }

    /// The lower confidence of the frames that this moment draws on.
    pub fn confidence(self, body: &Body, joint: usize) -> Option<f32> {
        self.frames().filter_map(|frame| body.confidence(frame, joint)).reduce(f32::min)
    }
}
