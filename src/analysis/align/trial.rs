//! Judging time maps by the error that a rigid fit leaves under them.

use std::ops::Range;

use glam::Vec3;

use super::matching::Match;
use super::rigid::{self, Freedom, Pair};
use super::time_map::TimeMap;
use super::timed_body::{BLUR_REACH, TimedBody};
use crate::model::stats::spread;

/// Frames on which a time map is judged, so that the cost does not grow with the take.
const JUDGED_FRAMES: usize = 300;
/// Samples of the rough search by which its peak may be wrong.
const MOST_STRIDES: usize = 6;
/// Rounds of the golden-section search, which leave a hundredth of a sample.
const ROUNDS: usize = 11;
/// A point is at fault if it is off by this many times the median, and by more of the body's size than a rough offset
/// explains.
const FAULT_FACTOR: f32 = 4.0;
const LEAST_FAULT: f32 = 0.06;

/// What a search for a time map works on.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub timed: &'a [TimedBody<'a>; 2],
    pub matches: &'a [Match],
    pub freedom: Freedom,
    /// Seconds between the samples of the rough search.
    pub step: f64,
}

/// Time maps near a first guess, all judged on the same frames of the reference.
pub struct Trial<'a> {
    other: &'a TimedBody<'a>,
    matches: &'a [Match],
    freedom: Freedom,
    blur_s: f64,
    times: Vec<f64>,
    /// The reference's places at those times, match by match.
    targets: Vec<Option<Vec3>>,
    /// The offset of a mirror image is worth finding too, so as to say that it is one.
    mirrored: bool,
}

impl<'a> Trial<'a> {
    pub fn on(search: Search<'a>, frames: Range<usize>, guess: &TimeMap) -> Option<Self> {
        let Search { timed: [reference, other], matches, freedom, step } = search;
        let blur_s = reference.sampling.step.max(other.sampling.step);
        let margin = (((BLUR_REACH * blur_s + 2.0 * step) / reference.sampling.step) as usize).min(frames.len() / 3);
        let frames = spread(frames.start + margin..frames.end - margin, JUDGED_FRAMES);
        let times: Vec<f64> = frames.map(|frame| reference.take.elapsed()[frame]).collect();
        let mut targets = Vec::new();
        times.iter().for_each(|&time| reference.blurred(time, blur_s, matches, &mut targets));
        // Free scale does no harm here, and finds the offset between bodies of different sizes.
        let freedom = Freedom { scale: true, ..freedom };
        let mut trial = Self { other, matches, freedom, blur_s, times, targets, mirrored: false };
        let straight = mean(&trial.errors(guess)?);
        trial.mirrored = true;
        trial.mirrored = mean(&trial.errors(guess)?) < straight;
        trial.drop_faults(guess, reference.body.size)?;
        Some(trial)
    }

    /// A loss that levels off, so that a spike passing through the judged frames does not pull the map.
    pub fn loss_near(&self, guess: &TimeMap) -> impl Fn(&TimeMap) -> f64 {
        let usual = 2.0 * self.errors(guess).map_or(0.0, |errors| mean(&errors)) + f32::MIN_POSITIVE;
        move |map| {
            let Some(errors) = self.errors(map) else { return f64::MAX };
            errors.iter().map(|error| f64::from((error / usual).powi(2).ln_1p())).sum::<f64>() / errors.len() as f64
        }
    }

    /// The error that remains, as a share of the motion.
    pub fn misfit(&self, map: &TimeMap) -> Option<f32> {
        let targets = self.targets.iter().enumerate().filter_map(|(index, target)| Some((index, (*target)?)));
        Some(mean(&self.errors(map)?) / mean(&self.about_means(targets.collect()))).filter(|misfit| misfit.is_finite())
    }

    /// The points that both takes have under this map, and the index of each among the targets.
    fn pairs(&self, map: &TimeMap) -> (Vec<usize>, Vec<Pair>) {
        crate::interrupt::checkpoint();
        let mut sources = Vec::with_capacity(self.targets.len());
        self.times
            .iter()
            .for_each(|time| self.other.blurred(map.take_time(*time), self.blur_s, self.matches, &mut sources));
        let both = self.targets.iter().zip(sources).enumerate();
        let both = both.filter_map(|(index, (&target, source))| Some((index, [target?, source?])));
        let (indices, pairs): (Vec<usize>, Vec<Pair>) = both.unzip();
        (indices, if self.mirrored { rigid::mirrored(&pairs) } else { pairs })
    }

    /// Forgets the points at which one take is plainly wrong. Swapped legs would otherwise drag the offset along.
    fn drop_faults(&mut self, map: &TimeMap, size: f32) -> Option<()> {
        let (indices, pairs) = self.pairs(map);
        let transform = rigid::robust_fit(&pairs, self.freedom)?.transform;
        let limit = (FAULT_FACTOR * transform.median_error(&pairs)).max(LEAST_FAULT * size);
        for (index, pair) in indices.into_iter().zip(pairs) {
            if transform.error(pair) > limit {
                self.targets[index] = None;
            }
        }
        Some(())
    }

    /// What one fit leaves under this map, less each joint's steady error, which is the skeletons' difference.
    fn errors(&self, map: &TimeMap) -> Option<Vec<f32>> {
        let (indices, pairs) = self.pairs(map);
        let transform = rigid::fit(&pairs, self.freedom)?.transform;
        let errors = pairs.iter().map(|&[target, source]| target - transform.apply(source));
        Some(self.about_means(indices.into_iter().zip(errors).collect()))
    }

    /// Each vector's distance from the mean of those of its match.
    fn about_means(&self, vectors: Vec<(usize, Vec3)>) -> Vec<f32> {
        let mut sums = vec![glam::Vec4::ZERO; self.matches.len()];
        vectors.iter().for_each(|(index, vector)| sums[index % self.matches.len()] += vector.extend(1.0));
        let means: Vec<Vec3> = sums.iter().map(|sum| sum.truncate() / sum.w).collect();
        vectors.iter().map(|(index, vector)| vector.distance(means[index % means.len()])).collect()
    }
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// Strides downhill from `start`, then closes in by golden sections.
pub fn minimum(loss: impl Fn(f64) -> f64, start: f64, stride: f64) -> f64 {
    let mut best = (start, loss(start));
    for direction in [-stride, stride] {
        for _ in 0..MOST_STRIDES {
            let next = (best.0 + direction, loss(best.0 + direction));
            if next.1 >= best.1 {
                break;
            }
            best = next;
        }
    }
    let (mut low, mut high) = (best.0 - stride, best.0 + stride);
    let section = (3.0 - 5.0_f64.sqrt()) / 2.0;
    for _ in 0..ROUNDS {
        let far = if best.0 - low > high - best.0 { low } else { high };
        let at = best.0 + section * (far - best.0);
        let mut worse = (at, loss(at));
        if worse.1 < best.1 {
            std::mem::swap(&mut worse, &mut best);
        }
        if worse.0 < best.0 { low = worse.0 } else { high = worse.0 }
    }
    best.0
}
