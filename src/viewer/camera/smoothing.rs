//! Smoothing over recording time, at a cost that does not depend on the take's rate or length.
//!
//! Samples lie on a fixed grid of times and only their weights slide, so the result has no steps.

use std::iter::Sum;
use std::ops::Mul;

use glam::Vec3;

/// Samples count from this many seconds each way, which hides the sway of a stride.
pub const SMOOTHING_S: f64 = 0.6;
pub const STEP_S: f64 = SMOOTHING_S / 9.0;
/// Samples that spread over less time than this, in seconds, say little about a speed.
const SHORTEST_TREND_S: f32 = 0.05;
/// The search for a sample doubles its reach this many times, which makes over an hour.
const SEARCH_DOUBLINGS: u32 = 17;

/// What there is near one moment.
pub struct Neighbourhood<T>(Vec<Weighted<T>>);

struct Weighted<T> {
    /// Seconds after the moment.
    delay: f32,
    weight: f32,
    value: T,
}

impl<T> Neighbourhood<T> {
    pub fn around(time: f64, value_at: impl Fn(f64) -> Option<T>) -> Self {
        let sample = |index| {
            let delay = time_of(index) - time;
            let weight = 1.0 - delay.abs() / SMOOTHING_S;
            let value = value_at(time_of(index)).filter(|_| weight > 0.0)?;
            Some(Weighted { delay: delay as f32, weight: weight as f32, value })
        };
        Self((index_of(time - SMOOTHING_S)..=index_of(time + SMOOTHING_S)).filter_map(sample).collect())
    }

    pub fn mean(&self, part: impl Fn(&T) -> Vec3) -> Option<Vec3> {
        (!self.0.is_empty()).then(|| self.average(|sample| part(&sample.value)))
    }

    /// The greatest value, of which those from further away in time count less and less. It is at least 0.
    pub fn peak(&self, part: impl Fn(&T) -> f32) -> f32 {
        let eased = |weight: f32| weight * weight * (3.0 - 2.0 * weight);
        self.0.iter().map(|sample| part(&sample.value) * eased(sample.weight)).fold(0.0, f32::max)
    }

    /// The value at the moment on a fitted line. Where samples are all to one side, a mean would lag.
    pub fn trend(&self, part: impl Fn(&T) -> Vec3) -> Option<Vec3> {
        // The line holds only as far as the samples go, or it would run on after a body that has left.
        let moment = 0.0_f32.clamp(self.0.first()?.delay - STEP_S as f32, self.0.last()?.delay + STEP_S as f32);
        let (mean, mean_delay) = (self.mean(&part)?, self.average(|sample| sample.delay));
        let covariance = self.average(|sample| (part(&sample.value) - mean) * (sample.delay - mean_delay));
        let variance = self.average(|sample| (sample.delay - mean_delay).powi(2));
        let speed = covariance / (variance + SHORTEST_TREND_S.powi(2));
        Some(mean + speed * (moment - mean_delay))
    }

    fn average<V: Mul<f32, Output = V> + Sum>(&self, of: impl Fn(&Weighted<T>) -> V) -> V {
        let total: f32 = self.0.iter().map(|sample| sample.weight).sum();
        self.0.iter().map(|sample| of(sample) * (sample.weight / total)).sum()
    }
}

/// A time on the grid where there is something, at the near end of a stretch before or after `time`.
pub fn nearest_time(time: f64, has_value: impl Fn(f64) -> bool) -> Option<f64> {
    let mut without = index_of(time);
    let reaches = (0..SEARCH_DOUBLINGS).flat_map(|power| [-1 << power, 1 << power]);
    let mut with = reaches.map(|reach| without.saturating_add(reach)).find(|&index| has_value(time_of(index)))?;
    while with.abs_diff(without) > 1 {
        let halfway = with.midpoint(without);
        (with, without) = if has_value(time_of(halfway)) { (halfway, without) } else { (with, halfway) };
    }
    Some(time_of(with))
}

fn index_of(time: f64) -> i64 {
    (time / STEP_S).round() as i64
}

/// Just past a whole step, so that rounding does not decide between two frames.
fn time_of(index: i64) -> f64 {
    (index as f64 + 0.01) * STEP_S
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Five metres a second, from 0 s to 3 s.
    fn runner(time: f64) -> Option<Vec3> {
        (0.0..3.0).contains(&time).then(|| Vec3::X * 5.0 * time as f32)
    }

    #[test]
    fn the_trend_keeps_up_with_a_runner_from_start_to_end_and_has_no_steps() {
        let times = (0..600).map(|frame| f64::from(frame) / 200.0);
        let lag = |time| (Neighbourhood::around(time, runner).trend(|&at| at).unwrap() - runner(time).unwrap()).x;
        let lags: Vec<f32> = times.map(lag).collect();
        assert!(lags.iter().all(|lag| lag.abs() < 0.2), "{lags:?}");
        assert!(lags.array_windows().all(|[a, b]| (a - b).abs() < 0.015), "{lags:?}");
    }

    #[test]
    fn from_anywhere_in_a_long_absence_the_same_edge_is_found() {
        let found = [3.7, 4.0, 4.9].map(|time| nearest_time(time, |time| runner(time).is_some()).unwrap());
        assert!(found == [found[0]; 3] && (2.9..3.0).contains(&found[0]), "{found:?}");
    }
}
