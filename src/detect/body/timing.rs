//! The frame rate, and what the numbers in a time column mean.

use std::ops::Range;

use itertools::Itertools;

use super::declared::{Declared, Overrides};
use crate::container::Stamps;
use crate::container::scene::DEFAULT_FPS;
use crate::model::stats::median;
use crate::model::{Basis, Decision, TimestampFault, Topic};

const POSSIBLE_FPS: Range<f64> = 0.001..100_000.0;
/// Timestamps within this share of a stated rate confirm it.
const RATE_TOLERANCE: f64 = 0.03;
/// Below this rate, a guessed unit of time is worth a warning.
const SLOW_FPS: f64 = 5.0;
/// A column of frames that steps by less or more holds seconds or ticks.
const FRAME_STEPS: Range<f64> = 0.5..1_000.0;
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
    /// Seconds by which rounding may have moved a stamp either way, where that is a large part of a period.
    pub rounding: f64,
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

/// The usual difference between two stamps, in their own unit.
#[derive(Clone, Copy)]
struct Step {
    mean: f64,
    /// What the stamps were rounded to, where they step unevenly for that reason alone. Otherwise 0.
    resolution: f64,
    /// The share of `mean` that this rounding leaves in doubt.
    doubt: f64,
}

impl Timing {
    /// The first and last frames have neighbours on one side only. Their stamps are corrupt if they lie this many usual
    /// steps away, which is ten seconds at 30 frames a second.
    pub const WILD_STEPS: f64 = 300.0;
    /// More frames than this at the start or the end are a short visit, with a real pause beside it.
    pub const MAX_WILD_AT_AN_END: usize = 3;

    /// `sample` has each frame's stamp, NaN where it has none. `sensor_fps` is the rate of the skeleton's sensor.
    pub fn decide(declared: &Declared, sample: &[f64], sensor_fps: Option<f64>, flags: &Overrides) -> Self {
        let (kind, stated) = (declared.metadata.stamps_are, declared.metadata.fps);
        let stated = stated.filter(|fps| POSSIBLE_FPS.contains(fps));
        let was_guessed = declared.signature.as_ref().is_some_and(|signature| signature.guessed_fps);
        let rates = [
            (flags.fps, Basis::Flag, "given with --fps"),
            (stated, Basis::Declared, "the file states its frame rate"),
            (flags.usual_fps, Basis::Assumed, "the file has no usable timing, so this is the rate of the video"),
            (sensor_fps, Basis::Inferred, "the file has no usable timing, but a Kinect records at this rate"),
        ];
        let unknown = (DEFAULT_FPS, Basis::Assumed, "the file has no usable timestamps and states no frame rate");
        let first_known = rates.into_iter().find_map(|(fps, basis, evidence)| Some((fps?, basis, evidence)));
        let (fps, basis, evidence) = first_known.unwrap_or(unknown);
        let counted = Self::counted(fps, basis, evidence);
        let skipped = wild_first_frames(sample);
        let known: Vec<f64> = sample[skipped..].iter().copied().filter(|stamp| stamp.is_finite()).collect();
        let step = usual_step(&known);
        let is_mislabelled = kind == Stamps::FrameNumbers && step.is_some_and(|step| !FRAME_STEPS.contains(&step.mean));
        let kind = if is_mislabelled { Stamps::Times(None) } else { kind };
        let mut timing = match (kind, known.first(), step) {
            (Stamps::FrameNumbers, Some(&first), Some(step)) => counted.numbered(first, step.mean.round().max(1.0)),
            // Times that skelplay counted from a guess still show which frames were skipped.
            (Stamps::Times(_), _, Some(step)) if was_guessed && flags.fps.is_some() => {
                Self { clock: Some((0.0, 1.0 / (step.mean * counted.fps))), ..counted }
            }
            (Stamps::Times(_), ..) if flags.fps.is_some() => counted,
            (Stamps::Times(scale), Some(&first), Some(step)) => {
                Self::from_steps(scale, first, step, stated).unwrap_or(counted)
            }
            (Stamps::Times(scale), Some(&first), None) if known.len() == 1 => {
                Self { clock: scale.or(epoch_unit(first).map(|unit| unit.0)).map(|scale| (0.0, scale)), ..counted }
            }
            (Stamps::Times(scale), ..) if stated.is_none() => Self::from_coarse(&known, scale).unwrap_or(counted),
            (Stamps::FrameNumbers, ..) if known.windows(2).any(|pair| pair[0] < pair[1]) => {
                let warning = "the frame numbers repeat, so they are ignored and each row counts as one frame; if the take \
                               plays too slowly, use --fps";
                Self { warning: flags.fps.is_none().then(|| warning.into()), ..counted }
            }
            _ => counted,
        };
        let first_known = (skipped..sample.len()).find(|&frame| sample[frame].is_finite());
        if let Some(((zero, scale), frame)) = timing.clock.zip(first_known) {
            timing.first_time = (sample[frame] - zero) * scale - frame as f64 / timing.fps;
        }
        if flags.fps.is_none() && was_guessed {
            timing.decision.basis = Basis::Assumed;
            timing.decision.evidence = "the file was made from one with no timing, so its times are a guess".into();
        } else if flags.fps.is_none() && matches!(kind, Stamps::Times(_)) && timing.clock.is_none() {
            timing.discarded = fault(&known);
        }
        Self { wild_first_frames: skipped, ..timing }
    }

    fn counted(fps: f64, basis: Basis, evidence: impl Into<String>) -> Self {
        let decision = Decision::new(Topic::Fps, (fps * 1000.0).round() / 1000.0, basis, evidence);
        let (clock, rounding, first_time, wild_first_frames, frame_numbers, warning, discarded) = Default::default();
        Self { fps, clock, rounding, first_time, wild_first_frames, frame_numbers, decision, warning, discarded }
    }

    /// The rate is that of the numbers, so frames that were skipped keep their time.
    fn numbered(mut self, first: f64, step: f64) -> Self {
        if step > 1.0 {
            self.decision.evidence += &format!("; the file has one frame in {step}");
        }
        Self { fps: self.fps / step, clock: Some((first, 1.0 / self.fps)), frame_numbers: Some([first, step]), ..self }
    }

    fn from_steps(scale: Option<f64>, first: f64, step: Step, stated: Option<f64>) -> Option<Self> {
        let oddness = |(scale, _): &(f64, &str)| (step.mean * scale * stated.unwrap_or(DEFAULT_FPS)).ln().abs();
        let likeliest = TIME_UNITS.into_iter().min_by(|a, b| oddness(a).total_cmp(&oddness(b)))?;
        let is_plausible = |unit: &(f64, &str)| (0.5..2000.0).contains(&(1.0 / (step.mean * unit.0)));
        let labelled = TIME_UNITS.into_iter().find(|unit| Some(unit.0) == scale);
        let told = labelled.or(epoch_unit(first).filter(is_plausible));
        let (scale, unit) = told.unwrap_or(likeliest);
        let fps = Some(step.rate(scale)).filter(|fps| POSSIBLE_FPS.contains(fps))?;
        let evidence = format!("the timestamps are in {unit}, and {:.1} ms apart", 1000.0 / fps);
        let mut timing = Self::counted(fps, Basis::Inferred, evidence);
        if let Some(stated) = stated.filter(|stated| (fps / stated - 1.0).abs() < RATE_TOLERANCE) {
            timing = Self::counted(stated, Basis::Declared, "the file states its frame rate, and its timestamps agree");
        }
        let warning = match stated.filter(|_| timing.decision.basis == Basis::Inferred) {
            Some(stated) => {
                Some(format!("the file says {stated} frames a second, but its times give {fps:.1}; the times are used"))
            }
            None => (told.is_none() && scale != 1.0 && fps < SLOW_FPS).then(|| {
                format!("read as {unit}, the times give only {fps:.1} frames a second; if that is wrong, use --fps")
            }),
        };
        Some(Self { clock: Some((0.0, scale)), rounding: step.resolution * scale / 2.0, warning, ..timing })
    }

    /// For times so coarse that frames share them: counts the frames between the first tick and the last.
    fn from_coarse(stamps: &[f64], scale: Option<f64>) -> Option<Self> {
        let mut ticks = (1..stamps.len()).filter(|&index| stamps[index] > stamps[index - 1]);
        let (first, last) = (ticks.next()?, ticks.next_back()?);
        let frames = (last - first) as f64;
        let step = Step { mean: (stamps[last] - stamps[first]) / frames, resolution: 0.0, doubt: frames.recip() };
        let fps = Self::from_steps(scale, stamps[0], step, None)?.fps;
        Some(Self::counted(fps, Basis::Inferred, "several frames share each timestamp, so this is the mean rate"))
    }
}

impl Step {
    /// The roundest rate that the stamps allow.
    fn rate(self, scale: f64) -> f64 {
        let fps = 1.0 / (self.mean * scale);
        let mut round = [10.0, 5.0, 1.0].into_iter().map(|multiple| (fps / multiple).round() * multiple);
        round.find(|round| (round / fps - 1.0).abs() <= self.doubt).unwrap_or((fps * 1000.0).round() / 1000.0)
    }
}

/// The mean of the ordinary steps, which sees through jitter and dropped frames.
fn usual_step(stamps: &[f64]) -> Option<Step> {
    /// With more repeats than this, the clock is coarser than the frames.
    const MAX_REPEAT_SHARE: f64 = 0.3;
    let steps: Vec<f64> = stamps.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if steps.iter().filter(|step| **step == 0.0).count() as f64 > MAX_REPEAT_SHARE * stamps.len() as f64 {
        return None;
    }
    let middle = median(steps.iter().copied()).filter(|step| *step > 0.0)?;
    rounded_step(&steps, middle).or_else(|| {
        let ordinary: Vec<f64> = steps.into_iter().filter(|step| (0.45..1.6).contains(&(step / middle))).collect();
        let mean = Some(ordinary.iter().sum::<f64>() / ordinary.len() as f64).filter(|step| step.is_normal())?;
        Some(Step { mean, resolution: 0.0, doubt: 0.0 })
    })
}

/// A steady clock that is rounded to a few ticks a frame has a longer or a shorter step at even intervals, where
/// frames are dropped at random.
fn rounded_step(steps: &[f64], middle: f64) -> Option<Step> {
    /// With more ticks in a step, rounding matters no more than a camera's jitter.
    const MAX_TICKS: i64 = 5;
    const MIN_ODD_STEPS: usize = 4;
    let resolution = 10_f64.powf((1.01 * middle).log10().floor());
    let in_ticks =
        |step: &f64| Some((step / resolution).round()).filter(|ticks| (step / resolution - ticks).abs() < 0.01);
    let ticks: Vec<i64> = steps.iter().map(|step| Some(in_ticks(step)? as i64)).collect::<Option<_>>()?;
    let usual = Some(in_ticks(&middle)? as i64).filter(|usual| *usual <= MAX_TICKS)?;
    let places = |odd: i64| ticks.iter().positions(|own| *own == odd).collect_vec();
    let odd = [usual - 1, usual + 1].map(places).into_iter().max_by_key(Vec::len)?;
    let intervals = || odd.windows(2).map(|pair| (pair[1] - pair[0]) as u32);
    let interval = median(intervals()).filter(|_| odd.len() >= MIN_ODD_STEPS)?;
    let is_even = 10 * intervals().filter(|own| own.abs_diff(interval) <= 1).count() >= 9 * intervals().count();
    let ordinary = || ticks.iter().filter(|own| [usual, ticks[odd[0]]].contains(own));
    let total = ordinary().sum::<i64>() as f64;
    is_even.then(|| Step { mean: total * resolution / ordinary().count() as f64, resolution, doubt: total.recip() })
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
        next.zip(usual_step(later).map(|step| step.mean)).is_some_and(is_far)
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
        decide(Stamps::Times(None), &stamps, declared)
    }

    fn decide(stamps_are: Stamps, stamps: &[f64], fps: Option<f64>) -> Timing {
        let layout = Decision::new(Topic::Layout, "", Basis::Declared, "");
        let metadata = crate::container::Metadata { stamps_are, fps, ..Default::default() };
        Timing::decide(&Declared::new("table", layout, None, metadata).unwrap(), stamps, None, &Overrides::default())
    }

    #[test]
    fn times_rounded_to_hundredths_keep_their_rate() {
        for fps in [24.0, 30.0, 60.0, 75.0, 90.0, 120.0, 144.0, 200.0, 240.0] {
            for round in [f64::round, f64::floor] {
                let stamps: Vec<f64> = (0..400).map(|frame| round(100.0 * f64::from(frame) / fps) / 100.0).collect();
                let found = decide(Stamps::Times(None), &stamps, None).fps;
                assert!((found - fps).abs() <= f64::from(fps == 144.0), "{fps} is read as {found}");
            }
        }
    }

    #[test]
    fn frames_dropped_at_random_are_no_rounding() {
        let kept = (0..400).filter(|frame| ![17, 60, 71, 190, 305, 340].contains(frame));
        let timing = decide(Stamps::Times(None), &kept.map(|frame| f64::from(frame) / 100.0).collect::<Vec<_>>(), None);
        assert_eq!((timing.fps, timing.rounding), (100.0, 0.0));
    }

    #[test]
    fn a_column_of_frames_may_hold_seconds_or_ticks() {
        for step in [0.04, 400_000.0] {
            assert_eq!(decide(Stamps::FrameNumbers, &[0.0, step, 2.0 * step, 3.0 * step], None).fps, 25.0);
        }
    }

    #[test]
    fn frame_numbers_that_skip_keep_their_time() {
        let timing = decide(Stamps::FrameNumbers, &[0.0, 3.0, 6.0, 9.0], Some(60.0));
        assert_eq!((timing.fps, timing.clock), (20.0, Some((0.0, 1.0 / 60.0))));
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
        let timing = decide(Stamps::Times(Some(1.0)), &stamps, None);
        assert_eq!((timing.fps, timing.clock), (20.0, None));
    }
}
