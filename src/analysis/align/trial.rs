//! Judging time maps by the error that a rigid fit leaves under them.

use std::ops::Range;

use glam::Vec3;

use super::rigid::{self, Freedom, Pair};
use super::timed_body::{BLUR_REACH, loosest_fit};
use super::{TimeMap, TimedBody, signal};
use crate::analysis::curves::{least_by, mean};
use crate::body::poses;
use crate::model::stats::spread;

/// Frames on which a time map is judged, so that the cost does not grow with the take.
const JUDGED_FRAMES: usize = 300;
/// Samples of the rough search by which its peak may be wrong.
const MAX_STRIDES: usize = 6;
/// The search halves its stride this often, which leaves under a hundredth of a sample.
const HALVINGS: i32 = 6;
/// A point is at fault if it is off by this many times the median, and by more of the body's size than a rough offset
/// explains.
const FAULT_FACTOR: f32 = 4.0;
const MIN_FAULT: f32 = 0.06;

/// Time maps near a first guess, all judged on the same frames of the reference.
pub struct Trial<'a> {
    timed: &'a [TimedBody<'a>; 2],
    /// Free scale does no harm here, and finds the offset between bodies of different sizes.
    freedom: Freedom,
    blur_s: f64,
    times: Vec<f64>,
    /// The reference's places at those times, match by match.
    targets: Vec<Vec3>,
}

impl<'a> Trial<'a> {
    pub fn on(timed @ [reference, other]: &'a [TimedBody; 2], frames: Range<usize>, guess: &TimeMap) -> Option<Self> {
        let (blur_s, freedom) = (reference.sampling.step.max(other.sampling.step), loosest_fit(timed));
        let margin_s = BLUR_REACH * blur_s + 2.0 * signal::step(timed);
        let margin = ((margin_s / reference.sampling.step) as usize).min(frames.len() / 3);
        let frames = spread(frames.start + margin..frames.end - margin, JUDGED_FRAMES);
        let times: Vec<f64> = frames.map(|frame| reference.take.elapsed()[frame]).collect();
        let targets: Vec<Vec3> = times.iter().flat_map(|&time| reference.blurred(time, blur_s)).collect();
        // The offset of a mirror image is worth finding too, so as to say that it is one.
        let mirrored = targets.iter().map(|target| target.with_x(-target.x)).collect();
        let trials = [targets, mirrored].map(|targets| Self { timed, freedom, blur_s, times: times.clone(), targets });
        let mut trial = least_by(trials, |trial| trial.misfit(guess).unwrap_or(f32::MAX))?;

        // Points at which one take is plainly wrong are forgotten. Swapped legs would otherwise drag the offset along.
        let pairs = trial.pairs(guess);
        let transform = rigid::robust_fit(&pairs, freedom)?.transform;
        let limit = (FAULT_FACTOR * transform.median_error(&pairs)).max(MIN_FAULT * reference.body.size);
        let faults = trial.targets.iter_mut().zip(pairs).filter(|(_, pair)| transform.error(*pair) > limit);
        faults.for_each(|(target, _)| *target = Vec3::NAN);
        Some(trial)
    }

    /// Strides downhill from the guess, in ever shorter strides. If the clock `may_drift`, the line is also tilted
    /// about the middle of the frames, where that hardly affects its shift.
    pub fn refined(&self, guess: TimeMap, may_drift: bool) -> TimeMap {
        // The loss levels off, so that a spike passing through the judged frames does not pull the map.
        let usual = 2.0 * mean(self.errors(&guess)).value().unwrap_or(0.0) + f32::MIN_POSITIVE;
        let loss = |map: &TimeMap| mean(self.errors(map).map(|error| (error / usual).powi(2).ln_1p())).value();
        let (step, first, last) = (signal::step(self.timed), self.times[0], self.times[self.times.len() - 1]);
        let (middle, half) = (first.midpoint(last), ((last - first) / 2.0).max(step));
        // Each is a change of the offset and of the clock ratio that moves the ends by a second.
        let tilts = [[0.0, -1.0 / half], [0.0, 1.0 / half]].into_iter().filter(|_| may_drift);
        let moves = [[-1.0, 0.0], [1.0, 0.0]].into_iter().chain(tilts);
        let (mut least, mut best) = (loss(&guess), guess);
        for (halvings, direction) in itertools::iproduct!(0..=HALVINGS, moves) {
            let [shift, tilt] = direction.map(|part| part * step * 0.5_f64.powi(halvings));
            for _ in 0..MAX_STRIDES {
                let offset_s = best.offset_s + shift - tilt * best.take_time(middle);
                let next = TimeMap::line(best.clock_ratio + tilt, offset_s);
                let Some(lower) = loss(&next).filter(|&loss| Some(loss) < least) else { break };
                (least, best) = (Some(lower), next);
            }
        }
        best
    }

    /// The error that remains, as a share of the motion.
    pub fn misfit(&self, map: &TimeMap) -> Option<f32> {
        let motion = mean(self.about_means(self.targets.clone())).value()?;
        Some(mean(self.errors(map)).value()? / motion).filter(|misfit| misfit.is_finite())
    }

    fn pairs(&self, map: &TimeMap) -> Vec<Pair> {
        crate::interrupt::checkpoint();
        let sources = self.times.iter().flat_map(|&time| self.timed[1].blurred(map.take_time(time), self.blur_s));
        self.targets.iter().zip(sources).map(|(&target, source)| [target, source]).collect()
    }

    /// What one fit leaves under this map, less each joint's steady error, which is the skeletons' difference.
    fn errors(&self, map: &TimeMap) -> impl Iterator<Item = f32> {
        let pairs = self.pairs(map);
        let offsets = |fit: rigid::Fit| pairs.iter().map(|&pair| fit.transform.offset(pair)).collect();
        self.about_means(rigid::fit(&pairs, self.freedom).map(offsets).unwrap_or_default())
    }

    /// Each vector's distance from the mean of those of its match.
    fn about_means(&self, vectors: Vec<Vec3>) -> impl Iterator<Item = f32> {
        let count = self.timed[0].landmarks.len();
        let mean = |index| poses::mean(vectors.iter().copied().skip(index).step_by(count)).unwrap_or_default();
        let means: Vec<Vec3> = (0..count).map(mean).collect();
        vectors.into_iter().enumerate().map(move |(index, vector)| vector.distance(means[index % count]))
    }
}
