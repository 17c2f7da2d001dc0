//! Operations on curves, which have one value for each frame.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};
use rayon::prelude::*;

use crate::body::centres::SAMPLED_FRAMES;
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

pub fn bridge_points(values: &mut [Vec3]) {
    bridge(values, Vec3::is_finite, Vec3::lerp, Vec3::ZERO);
}

/// Unit vectors. With none known, all become `unknown`.
pub fn bridge_directions(values: &mut [Vec3], unknown: Vec3) {
    let turn = |from, to, share| (Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), share) * from).normalize();
    bridge(values, Vec3::is_finite, turn, unknown);
}

pub fn bridge_rotations(values: &mut [Quat]) {
    bridge(values, Quat::is_finite, Quat::slerp, Quat::IDENTITY);
}

/// Interpolates across gaps, and holds the first and the last known value at the ends.
fn bridge<T: Copy>(values: &mut [T], is_known: impl Fn(T) -> bool, mix: fn(T, T, f32) -> T, unknown: T) {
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

/// What one frame asks of a smoothed curve.
pub struct Pull<T> {
    pub value: T,
    /// How strongly the curve is drawn to the value. It is above zero.
    pub weight: f32,
    /// The number of frames over which values of weight 1 are averaged here.
    pub frames: f32,
}

/// The curve that best balances staying near the values and changing slowly: a tridiagonal system, in two sweeps.
pub fn smooth<T>(frame_count: usize, pull: impl Fn(usize) -> Pull<T>) -> Vec<T>
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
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

/// A smooth curve that never lies above the values, and touches each minimum that is the lowest within `reach` frames.
pub fn lower_envelope(mut values: Vec<f32>, reach: usize) -> Vec<f32> {
    let (count, mut covered) = (values.len(), 0);
    let around = |frame: usize, reach: usize| [frame.saturating_sub(reach), (frame + reach).min(count - 1)];
    while covered < reach {
        let step = (covered + 1).min(reach - covered);
        values = curve(count, |frame| around(frame, step).iter().fold(values[frame], |low, &at| low.min(values[at])));
        covered += step;
    }
    let mut sums = vec![0.0];
    values.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    curve(count, |frame| {
        let [first, last] = around(frame, reach);
        (sums[last + 1] - sums[first]) as f32 / (last + 1 - first) as f32
    })
}

/// A quaternion and its negative are one rotation, but a program that interpolates between them spins.
pub fn keep_signs(rotations: &mut [Quat]) {
    let mut last = Quat::IDENTITY;
    for rotation in rotations {
        last = rotation.normalize() * rotation.dot(last).signum();
        *rotation = last;
    }
}

/// The shortest rotation from one direction to another, or none if either is zero. Unlike glam's, it does not
/// round a twentieth of a degree to nothing, which at the end of a leg is a foot that trembles.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let halfway = from.cross(to).extend(from.dot(to) + (from.length_squared() * to.length_squared()).sqrt());
    let opposite = || Some(Quat::from_rotation_arc(from.try_normalize()?, to.try_normalize()?));
    halfway.try_normalize().map(Quat::from_vec4).or_else(opposite).unwrap_or_default()
}

/// The radians of a rotation that are about a unit axis.
pub fn twist_about(axis: Vec3, rotation: Quat) -> f32 {
    2.0 * (rotation.xyz().dot(axis) * rotation.w.signum()).atan2(rotation.w.abs())
}

/// No more of a rotation than `most` radians.
pub fn limited(rotation: Quat, most: f32) -> Quat {
    let angle = 2.0 * rotation.xyz().length().atan2(rotation.w.abs());
    if angle > most { Quat::IDENTITY.slerp(rotation, most / angle) } else { rotation }
}
