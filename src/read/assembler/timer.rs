//! Gives every frame of a file its time, those that are left out too.

use crate::detect::Timing;

/// A time past the year 5000 is a corrupt cell.
const MAX_TIME_S: f64 = 1e11;
/// A step of more usual steps than this is a pause or a corrupt stamp, and only the next frames tell which.
const LEAP_STEPS: f64 = 30.0;
/// A step of more usual steps than this is a few dropped frames or one late stamp.
const LATE_STEPS: f64 = 2.5;

pub struct FrameTimer {
    timing: Timing,
    /// How many frames there have been.
    pub frames: usize,
    /// Of the latest frame.
    pub time: f64,
    pub elapsed: f64,
    /// From the frame before it, in usual steps.
    last_steps: f64,
}

impl FrameTimer {
    pub fn new(timing: Timing) -> Self {
        Self { timing, frames: 0, time: 0.0, elapsed: 0.0, last_steps: 1.0 }
    }

    /// Moves on to the next frame, and returns its number. A frame with no stamp follows the last by a period.
    pub fn advance(&mut self, stamp: f64) -> usize {
        let (frame, period) = (self.frames, 1.0 / self.timing.fps);
        let time = match self.timing.clock {
            None => frame as f64 * period,
            Some(_) if frame == 0 => self.seconds(stamp).unwrap_or(self.timing.first_time),
            Some(_) => {
                let (expected, rounding) = (self.time + period, self.timing.rounding);
                self.seconds(stamp).map_or(expected, |time| expected.clamp(time - rounding, time + rounding))
            }
        };
        if frame > 0 {
            self.last_steps = (time - self.time) / period;
            self.elapsed += if time >= self.time { time - self.time } else { period };
        }
        (self.frames, self.time) = (frame + 1, time);
        frame
    }

    /// Whether the next frame's stamp lies far from the latest frame's.
    pub fn is_leap(&self, stamp: f64) -> bool {
        self.frames > self.timing.wild_first_frames
            && self.steps_to(stamp).is_some_and(|steps| steps.abs() > LEAP_STEPS)
    }

    /// Whether the next frame's stamp is a few frames late. Frame numbers are never late, and nor is a clock that has slowed.
    pub fn is_late(&self, stamp: f64) -> bool {
        self.frames > self.timing.wild_first_frames
            && self.timing.frame_numbers.is_none()
            && self.steps_to(stamp).is_some_and(|steps| steps > LATE_STEPS * self.last_steps.max(1.0))
    }

    /// Whether a stamp comes between the latest frame's and a late one, by more than a single step.
    pub fn overtakes(&self, stamp: f64, late: f64) -> bool {
        self.steps_to(stamp).zip(self.steps_to(late)).is_some_and(|(own, late)| own > 0.0 && own + 1.0 < late)
    }

    /// Whether a stamp continues the latest frame's after some frames between, whose stamps then are corrupt.
    pub fn goes_on(&self, stamp: f64, frames_between: usize) -> bool {
        let least = (frames_between - 1) as f64 / 2.0;
        self.steps_to(stamp).is_some_and(|steps| (least..LEAP_STEPS).contains(&steps))
    }

    /// Whether the next frame is one of the first, with a corrupt stamp.
    pub fn starts_wildly(&self) -> bool {
        self.frames < self.timing.wild_first_frames && self.timing.clock.is_some()
    }

    /// Whether the take's last frames, which start with a leap to `stamp`, have corrupt stamps.
    pub fn ends_wildly(&self, stamp: f64, frames: usize) -> bool {
        frames <= Timing::MAX_WILD_AT_AN_END
            && self.steps_to(stamp).is_some_and(|steps| steps.abs() > Timing::WILD_STEPS)
    }

    fn steps_to(&self, stamp: f64) -> Option<f64> {
        Some((self.seconds(stamp)? - self.time) * self.timing.fps)
    }

    fn seconds(&self, stamp: f64) -> Option<f64> {
        let (zero, scale) = self.timing.clock?;
        Some((stamp - zero) * scale).filter(|time| time.abs() < MAX_TIME_S)
    }
}
