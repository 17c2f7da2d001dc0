//! The frame rate, and what the numbers in a time column mean.

use std::ops::Range;

use super::declared::Overrides;
use crate::container::Stamps;
use crate::model::stats::median;
use crate::model::{Basis, Decision, TimestampFault, Topic};

const DEFAULT_FPS: f64 = 30.0;
const POSSIBLE_FPS: Range<f64> = 0.001..100_000.0;
/// Timestamps within this share of a stated rate confirm it.
const RATE_TOLERANCE: f64 = 0.03;
/// Below this rate, a guessed unit of time is worth a warning.
const SLOW_FPS: f64 = 5.0;
/// Seconds in one count.
const TIME_UNITS: [(f64, &str); 5] =
    [(1.0, "seconds"), (1e-3, "milliseconds"), (1e-6, "microseconds"), (1e-7, "100 ns ticks"), (1e-9, "nanoseconds")];
/// Unix times from 2001 to 2065.
const RECENT_EPOCH_S: Range<f64> = 1e9..3e9;

#[derive(Debug, Clone)]
pub struct Timing {
    pub fps: f64,
    /// Turns a stamp into seconds as `(stamp - zero) * scale`. Without it, frames are counted.
    pub clock: Option<(f64, f64)>,
    /// The time of frame 0, told from the first frame that has a stamp.
    pub first_time: f64,
    /// How many of the first stamps lie so far from the others that they are corrupt.
    pub wild_first_frames: usize,
    /// The first frame's number and the usual step, where frame numbers give the times.
    pub frame_numbers: Option<[f64; 2]>,
    pub decision: Decision,
    pub warning: Option<String>,
    pub discarded: Option<TimestampFault>,
}

impl Timing {
    /// The first and last frames have neighbours on one side only. Their stamps are corrupt if they lie this many usual
    /// steps away, which is ten seconds at 30 frames a second.
    pub const WILD_STEPS: f64 = 300.0;
    /// More frames than this at the start or the end are a short visit, with a real pause beside it.
    pub const MAX_WILD_AT_AN_END: usize = 3;

    /// `sample` has each frame's stamp, NaN where it has none.
    pub fn decide(kind: Stamps, sample: &[f64], declared: Option<f64>, overrides: &Overrides) -> Self {
        let flag = overrides.fps;
        let declared = declared.filter(|fps| POSSIBLE_FPS.contains(fps));
        let skipped = wild_first_frames(sample);
        let known: Vec<f64> = sample[skipped..].iter().copied().filter(|stamp| stamp.is_finite()).collect();
        let counted = match (flag, declared, overrides.usual_fps) {
            (Some(fps), ..) => Self::counted(fps, Basis::Flag, "given with --fps"),
            (_, Some(fps), _) => Self::counted(fps, Basis::Declared, "the file states its frame rate"),
            (.., Some(fps)) => {
                Self::counted(fps, Basis::Assumed, "the file has no usable timing, so this is the rate of the video")
            }
            _ => {
                Self::counted(DEFAULT_FPS, Basis::Assumed, "the file has no usable timestamps and states no frame rate")
            }
        };
        let mut timing = match (kind, known.first(), usual_step(&known)) {
            // Numbers that skip show dropped frames.
            (Stamps::FrameNumbers, Some(&first), Some(step)) => {
                let step = step.round().max(1.0);
                Self { clock: Some((first, 1.0 / (step * counted.fps))), frame_numbers: Some([first, step]), ..counted }
            }
            (Stamps::Times(scale), Some(&first), step) if flag.is_none() => match step {
                Some(step) => Self::from_steps(scale, first, step, declared).unwrap_or(counted),
                None if known.len() == 1 => {
                    Self { clock: scale.or(epoch_unit(first).map(|unit| unit.0)).map(|scale| (0.0, scale)), ..counted }
                }
                None => Self::from_coarse(&known, scale).filter(|_| declared.is_none()).unwrap_or(counted),
            },
            (Stamps::FrameNumbers, ..) if known.windows(2).any(|pair| pair[0] < pair[1]) => {
                let warning = "the frame numbers repeat, so they are ignored and each row counts as one frame; if the take \
                               plays too slowly, use --fps";
                Self { warning: flag.is_none().then(|| warning.into()), ..counted }
            }
            _ => counted,
        };
        if let (Some((zero, scale)), Some(frame)) =
            (timing.clock, (skipped..sample.len()).find(|&frame| sample[frame].is_finite()))
        {
            timing.first_time = (sample[frame] - zero) * scale - frame as f64 / timing.fps;
        }
        if matches!(kind, Stamps::Times(_)) && timing.clock.is_none() && flag.is_none() {
            timing.discarded = fault(&known);
        }
        Self { wild_first_frames: skipped, ..timing }
    }

    fn counted(fps: f64, basis: Basis, evidence: impl Into<String>) -> Self {
        let decision = Decision::new(Topic::Fps, (fps * 1000.0).round() / 1000.0, basis, evidence);
        Self {
            fps,
            clock: None,
            first_time: 0.0,
            frame_numbers: None,
            wild_first_frames: 0,
            decision,
            warning: None,
            discarded: None,
        }
    }

    fn from_steps(scale: Option<f64>, first: f64, step: f64, declared: Option<f64>) -> Option<Self> {
        let oddness = |(scale, _): &(f64, &str)| (step * scale * declared.unwrap_or(DEFAULT_FPS)).ln().abs();
        let likeliest = TIME_UNITS.into_iter().min_by(|a, b| oddness(a).total_cmp(&oddness(b)))?;
        let is_plausible = |unit: &(f64, &str)| (0.5..2000.0).contains(&(1.0 / (step * unit.0)));
        let stated = TIME_UNITS.into_iter().find(|unit| Some(unit.0) == scale);
        let told = stated.or(epoch_unit(first).filter(is_plausible));
        let (scale, unit) = told.unwrap_or(likeliest);
        let fps = Some(1.0 / (step * scale)).filter(|fps| POSSIBLE_FPS.contains(fps))?;
        let evidence = format!("the timestamps are in {unit}, and {:.1} ms apart", 1000.0 / fps);
        let mut timing = match declared {
            Some(stated) if (fps / stated - 1.0).abs() < RATE_TOLERANCE => {
                Self::counted(stated, Basis::Declared, "the file states its frame rate, and its timestamps agree")
            }
            _ => Self::counted((fps * 1000.0).round() / 1000.0, Basis::Inferred, evidence),
        };
        timing.clock = Some((0.0, scale));
        if let Some(stated) = declared.filter(|_| timing.decision.basis == Basis::Inferred) {
            timing.warning = Some(format!(
                "the file says {stated} frames a second, but its times give {fps:.1}; the times are used"
            ));
        } else if told.is_none() && scale != 1.0 && fps < SLOW_FPS {
            timing.warning = Some(format!(
                "read as {unit}, the times give only {fps:.1} frames a second; if that is wrong, use --fps"
            ));
        }
        Some(timing)
    }

    /// For times so coarse that frames share them: counts the frames between the first tick and the last.
    fn from_coarse(stamps: &[f64], scale: Option<f64>) -> Option<Self> {
        let mut ticks = (1..stamps.len()).filter(|&index| stamps[index] > stamps[index - 1]);
        let (first, last) = (ticks.next()?, ticks.next_back()?);
        let step = (stamps[last] - stamps[first]) / (last - first) as f64;
        let fps = Self::from_steps(scale, stamps[0], step, None)?.fps;
        Some(Self::counted(fps, Basis::Inferred, "several frames share each timestamp, so this is the mean rate"))
    }
}

/// The mean of the ordinary steps, which sees through both rounded times and dropped frames.
fn usual_step(stamps: &[f64]) -> Option<f64> {
    /// With more repeats than this, the clock is coarser than the frames.
    const MAX_REPEAT_SHARE: f64 = 0.3;
    let steps = || stamps.windows(2).map(|pair| pair[1] - pair[0]);
    if steps().filter(|step| *step == 0.0).count() as f64 > MAX_REPEAT_SHARE * stamps.len() as f64 {
        return None;
    }
    let middle = median(steps()).filter(|step| *step > 0.0)?;
    let ordinary: Vec<f64> = steps().filter(|step| (0.45..1.6).contains(&(step / middle))).collect();
    Some(ordinary.iter().sum::<f64>() / ordinary.len() as f64).filter(|step| step.is_normal())
}

fn wild_first_frames(stamps: &[f64]) -> usize {
    /// The stamp after a leap may be the corrupt one, so this many are asked.
    const FRAMES_ASKED: usize = 5;
    let leaps_at = |&frame: &usize| {
        let later = stamps.get(frame..).unwrap_or_default();
        let next = median(later.iter().take(FRAMES_ASKED).copied().filter(|stamp| stamp.is_finite()));
        let is_far = |(next, step): (f64, f64)| {
            [0, frame - 1].iter().all(|&own| (next - stamps[own]).abs() > Timing::WILD_STEPS * step)
        };
        next.zip(usual_step(later)).is_some_and(is_far)
    };
    (1..=Timing::MAX_WILD_AT_AN_END).rfind(leaps_at).unwrap_or(0)
}

fn fault(stamps: &[f64]) -> Option<TimestampFault> {
    let [back, forward] =
        [f64::gt, f64::lt].map(|order| stamps.windows(2).filter(|pair| order(&pair[0], &pair[1])).count());
    match (back, forward) {
        (0, 0) if stamps.len() > 1 => Some(TimestampFault::AllEqual),
        _ => (back > forward).then_some(TimestampFault::Backwards),
    }
}

fn epoch_unit(stamp: f64) -> Option<(f64, &'static str)> {
    TIME_UNITS.into_iter().find(|(scale, _)| *scale != 1e-7 && RECENT_EPOCH_S.contains(&(stamp * scale)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(first: f64, step: f64, declared: Option<f64>) -> Timing {
        let stamps: Vec<f64> = (0..50).map(|frame| first + (f64::from(frame) * step * 1e3).round() / 1e3).collect();
        Timing::decide(Stamps::Times(None), &stamps, declared, &Overrides::default())
    }

    #[test]
    fn every_unit_of_time_gives_the_same_rate() {
        for (first, step) in
            [(0.0, 0.04), (0.0, 40.0), (5e6, 4e4), (3e10, 4e5), (1.7e12, 40.0), (1.7e18, 4e7), (2e9, 4e5)]
        {
            assert!((rate(first, step, None).fps - 25.0).abs() < 0.01, "{first} {step}");
        }
    }

    #[test]
    fn times_beat_a_rate_that_they_contradict() {
        let timing = rate(0.0, 0.04, Some(15.0));
        assert_eq!((timing.fps, timing.decision.basis, timing.warning.is_some()), (25.0, Basis::Inferred, true));
    }

    #[test]
    fn rounded_times_confirm_a_stated_rate() {
        assert_eq!(rate(0.0, 1.0 / 150.0, Some(150.0)).fps, 150.0);
    }

    #[test]
    fn one_wild_stamp_does_not_condemn_the_sound_ones_before_it() {
        let wild_at = |wild: usize| {
            let stamps: Vec<f64> =
                (0..50).map(|frame| if frame == wild { 0.0 } else { 900.0 + frame as f64 }).collect();
            wild_first_frames(&stamps)
        };
        assert_eq!([0, 1, 2, 3, 4].map(wild_at), [1, 0, 0, 0, 0]);
    }

    #[test]
    fn whole_seconds_give_the_mean_rate_and_no_clock() {
        let stamps: Vec<f64> = (7..100).map(|frame| f64::from(frame / 20)).collect();
        let timing = Timing::decide(Stamps::Times(Some(1.0)), &stamps, None, &Overrides::default());
        assert_eq!((timing.fps, timing.clock), (20.0, None));
    }
}
