//! A take's steps in time, and the moments between its frames.

use glam::Vec3;

use crate::model::stats::{quantile, spread};
use crate::model::{Body, Recording};

/// Enough steps to know a clock's habits.
const SAMPLED_STEPS: usize = 4000;
/// A break lasts this many usual steps, so that one dropped frame is none, and this many of an uneven clock's long ones.
const BREAK_STEPS: f64 = 2.5;
const BREAK_LONG_STEPS: f64 = 2.0;
/// A moment this near to a frame, as a share of the step, is that frame.
const ON_FRAME: f64 = 0.02;

/// How a take's frames are spaced.
#[derive(Debug, Clone, Copy)]
pub struct Clock<'a> {
    elapsed: &'a [f64],
    /// The usual step, in seconds.
    pub step: f64,
    /// The step that nine in ten stay under.
    pub long_step: f64,
}

/// A time at a frame, or on the way from it to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub frame: usize,
    /// The share of the way; 0 at the frame itself.
    pub onward: f32,
}

impl<'a> Clock<'a> {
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

    /// The moment at an elapsed time; none outside the take or inside a break.
    pub fn moment(&self, time: f64) -> Option<Moment> {
        let slack = ON_FRAME * self.step;
        let frame = self.elapsed.partition_point(|&start| start <= time + slack).checked_sub(1)?;
        let since = time - self.elapsed[frame];
        if since <= slack {
            return Some(Moment::of(frame));
        }
        let step = self.elapsed.get(frame + 1)? - self.elapsed[frame];
        (!self.breaks_before(frame + 1)).then_some(Moment { frame, onward: (since / step) as f32 })
    }
}

impl Moment {
    pub fn of(frame: usize) -> Self {
        Self { frame, onward: 0.0 }
    }

    /// Where a joint is; missing unless the frames on both sides have it.
    #[inline]
    pub fn point(self, body: &Body, joint: usize) -> Option<Vec3> {
        let before = body.point(self.frame, joint)?;
        if self.onward == 0.0 {
            Some(before)
        } else {
            Some(before.lerp(body.point(self.frame + 1, joint)?, self.onward))
        }
    }

    /// The frames that this moment draws on.
    pub fn frames(self) -> std::ops::Range<usize> {
        self.frame..self.frame + 1 + usize::from(self.onward > 0.0)
    }

    /// The lower confidence of the frames that this moment draws on.
    pub fn confidence(self, body: &Body, joint: usize) -> Option<f32> {
        self.frames().filter_map(|frame| body.confidence(frame, joint)).reduce(f32::min)
    }
}
