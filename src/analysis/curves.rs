//! Operations on curves, which have one value for each frame. A value that is not known is NaN.

use std::ops::{Add, Mul, Sub};

use glam::Vec3;
use rayon::prelude::*;

use crate::body::centres::SAMPLED_FRAMES;
use crate::body::mean::Mean;
use crate::body::runs::runs;
use crate::model::stats::{quantile, spread};

/// Frames that are worth handing to another core.
const FRAMES_PER_JOB: usize = 4096;

/// A curve from the value in each frame.
pub fn curve<T: Send>(frame_count: usize, value: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    crate::interrupt::checkpoint();
    (0..frame_count).into_par_iter().with_min_len(FRAMES_PER_JOB).map(value).collect()
}

/// The median of a quantity over the frames that have it. It is NaN in the others.
pub fn typical(frame_count: usize, value: impl Fn(usize) -> f32) -> Option<f32> {
    exceeded_by(0.5, frame_count, value)
}

/// The value that a quantity exceeds in this share of the frames that have it.
pub fn exceeded_by(share: f32, frame_count: usize, value: impl Fn(usize) -> f32) -> Option<f32> {
    let known = |samples| spread(0..frame_count, samples).map(&value).filter(|value| value.is_finite());
    let of = |samples| quantile(&mut known(samples).collect::<Vec<_>>(), 1.0 - share);
    of(SAMPLED_FRAMES).or_else(|| of(frame_count))
}

pub fn typical_vector(frame_count: usize, vector: impl Fn(usize) -> Vec3) -> Option<Vec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| typical(frame_count, |frame| vector(frame)[axis]));
    Some(Vec3::new(x?, y?, z?))
}

/// The values below which these shares of the known ones lie; 0 if none is known.
pub fn quantiles<const N: usize>(values: impl Iterator<Item = f32>, shares: [f32; N]) -> [f32; N] {
    let mut known: Vec<f32> = values.filter(|value| value.is_finite()).collect();
    shares.map(|share| quantile(&mut known, share).unwrap_or(0.0))
}

/// Of the values that are known.
pub fn mean(values: impl IntoIterator<Item = f32>) -> Mean {
    let mut mean = Mean::default();
    values.into_iter().filter(|value| value.is_finite()).for_each(|value| mean.add(value));
    mean
}

/// The first item that has the least cost.
pub fn least_by<T, C: Into<f64>>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> C) -> Option<T> {
    let priced = items.into_iter().map(|item| (cost(&item).into(), item));
    priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

pub fn bridge_points(values: &mut [Vec3]) {
    bridge(values, Vec3::is_finite, Vec3::lerp, Vec3::ZERO);
}

/// Interpolates across gaps, and holds the first and the last known value at the ends. With none, all are `unknown`.
pub fn bridge<T: Copy>(values: &mut [T], is_known: impl Fn(T) -> bool, mix: fn(T, T, f32) -> T, unknown: T) {
    for gap in runs(0..values.len(), 0, |frame| !is_known(values[frame])) {
        let (before, after) = (gap.start.checked_sub(1).map(|frame| values[frame]), values.get(gap.end).copied());
        let steps = gap.len() as f32 + 1.0;
        for (step, value) in (1..).zip(&mut values[gap]) {
            *value = match (before, after) {
                (Some(before), Some(after)) => mix(before, after, step as f32 / steps),
                _ => before.or(after).unwrap_or(unknown),
            };
        }
    }
}

/// A value that can be averaged.
pub trait Blend: Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}
impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// What one frame asks of a smoothed curve.
pub struct Pull<T> {
    pub value: T,
    /// How strongly the curve is drawn to the value. It is above zero.
    pub weight: f32,
    /// The number of frames over which values of weight 1 are averaged here.
    pub frames: f32,
}

/// The curve that best balances staying near the values and changing slowly: a tridiagonal system, in two sweeps.
pub fn smooth<T: Blend>(frame_count: usize, pull: impl Fn(usize) -> Pull<T>) -> Vec<T> {
    // What all frames so far say about the present one: a mean, and its weight.
    let (mut mean, mut total) = (T::default(), 0.0);
    let forwards = (0..frame_count).map(pull).map(|Pull { value, weight, frames }| {
        let carried = frames * frames / (frames * frames + total).max(f32::MIN_POSITIVE);
        total = total * carried + weight;
        mean = mean + (value - mean) * (weight / total);
        (mean, carried)
    });
    let (mut values, carried): (Vec<T>, Vec<f32>) = forwards.unzip();
    for frame in (1..frame_count).rev() {
        values[frame - 1] = values[frame - 1] + (values[frame] - values[frame - 1]) * carried[frame];
    }
    values
}

/// Smooths values that all have the same weight.
pub fn blurred<T: Blend>(values: &[T], frames: f32) -> Vec<T> {
    smooth(values.len(), |frame| Pull { value: values[frame], weight: 1.0, frames })
}

/// The sum of the values before each index, and then that of all.
pub fn running_sums<T: Copy + Default + Add<Output = T>>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut sums = vec![T::default()];
    values.into_iter().for_each(|value| sums.push(sums[sums.len() - 1] + value));
    sums
}

/// The first and the last frame of a curve that lie within `reach` of this one.
pub fn around(frame: usize, reach: usize, frame_count: usize) -> [usize; 2] {
    [frame.saturating_sub(reach), (frame + reach).min(frame_count - 1)]
}

/// A smooth curve that never lies above the values, and touches each minimum that is the lowest within `reach` frames.
pub fn lower_envelope(mut values: Vec<f32>, reach: usize) -> Vec<f32> {
    let (count, mut covered) = (values.len(), 0);
    while covered < reach {
        let step = (covered + 1).min(reach - covered);
        values = curve(count, |at| around(at, step, count).iter().fold(values[at], |low, &end| low.min(values[end])));
        covered += step;
    }
    let sums = running_sums(values.into_iter().map(f64::from));
    curve(count, |frame| {
        let [first, last] = around(frame, reach, count);
        (sums[last + 1] - sums[first]) as f32 / (last + 1 - first) as f32
    })
}
