//! The times at which animations have keys, and those at which they are sampled.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::container::check_limit;
use crate::error::Result;
use crate::limits::MAX_SAMPLES;
use crate::model::stats::quantile;

/// Keys that are nearer than this belong to one frame, and differ by rounding.
const SAME_FRAME_S: f64 = 1e-4;
/// Keys that lie further apart are an animator's poses, and not the frames of a recording.
const MAX_FRAME_INTERVAL_S: f64 = 0.11;
/// An animator's keys may lie a hair apart, which must not fill the rest of the take as densely.
const MIN_FILL_INTERVAL_S: f64 = 1.0 / 240.0;
/// Exporters drop the keys that interpolation brings back, so the frame interval is among the shortest.
const FRAME_INTERVAL_QUANTILE: f32 = 0.1;
/// Times are rounded to microseconds, which hides that glTF stores them in `f32`.
const STAMPS_PER_S: f64 = 1e6;

pub struct KeyTimes {
    /// Every time at which some channel has a key, in order.
    times: Vec<f64>,
    /// For each node, the first and the last key of each of its channels.
    ends: Vec<Vec<f64>>,
    /// The points that one frame counts for.
    frame_cost: usize,
}

impl KeyTimes {
    /// `cost` is that of all the clips that play.
    pub fn new(nodes: usize, cost: usize) -> Self {
        Self { times: Vec::new(), ends: vec![Vec::new(); nodes], frame_cost: nodes.max(cost).max(1) }
    }

    /// Adds the keys of a channel that moves `node`. A single key holds a value for all time, so it marks no frame.
    pub fn add(&mut self, node: usize, times: &[f64]) -> Result<()> {
        self.ends[node].extend(times.first().into_iter().chain(times.last()));
        if times.len() > 1 && times != self.times {
            self.times.extend(times);
            // A stable sort merges the two sorted runs in one pass.
            self.times.sort_by(f64::total_cmp);
            self.times.dedup_by(|later, earlier| *later - *earlier < SAME_FRAME_S);
        }
        self.check(self.times.len())
    }

    /// From the first key of these nodes to the last.
    pub fn span(&self, nodes: impl Iterator<Item = usize>) -> Option<RangeInclusive<f64>> {
        let (first, last) = nodes.flat_map(|node| &self.ends[node]).minmax().into_option()?;
        Some(stamp(*first)..=stamp(*last))
    }

    /// The keys, with evenly spaced frames wherever two are more than a frame apart.
    pub fn frames(self, fps: Option<f64>) -> Result<Vec<f64>> {
        let mut intervals: Vec<f64> = self.times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let Some((shortest, fps)) = quantile(&mut intervals, FRAME_INTERVAL_QUANTILE).zip(fps) else {
            return Ok(if self.times.is_empty() { vec![0.0] } else { self.times });
        };
        let interval = if shortest <= MAX_FRAME_INTERVAL_S { shortest.max(MIN_FILL_INTERVAL_S) } else { fps.recip() };
        let steps = |pair: &[f64]| (((pair[1] - pair[0]) / interval).round() as usize).max(1);
        self.check(self.times.windows(2).map(steps).fold(1, usize::saturating_add))?;
        let between = |pair: &[f64]| {
            let (start, length, steps) = (pair[0], pair[1] - pair[0], steps(pair));
            (0..steps).map(move |step| start + length * step as f64 / steps as f64)
        };
        Ok(self.times.windows(2).flat_map(between).chain(self.times.last().copied()).collect())
    }

    fn check(&self, frames: usize) -> Result<()> {
        check_limit(frames.saturating_mul(self.frame_cost), MAX_SAMPLES, "the animation is past", "million points")
    }
}

pub fn stamp(time: f64) -> f64 {
    (time * STAMPS_PER_S).round() / STAMPS_PER_S
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(times: &[f64], fps: Option<f64>) -> Result<Vec<f64>> {
        let mut keys = KeyTimes::new(25, 25);
        keys.add(0, &[-100.0])?;
        keys.add(0, times)?;
        keys.frames(fps)
    }

    #[test]
    fn keys_that_an_exporter_dropped_come_back() {
        assert_eq!(frames(&[0.0, 0.0625, 0.25], Some(30.0)).unwrap(), [0.0, 0.0625, 0.125, 0.1875, 0.25]);
    }

    #[test]
    fn an_animators_poses_are_sampled_at_the_scenes_rate() {
        assert_eq!(frames(&[0.0, 1.0, 2.0], Some(24.0)).unwrap().len(), 49);
        assert_eq!(frames(&[0.0, 1.0, 2.0], None).unwrap().len(), 3);
    }

    #[test]
    fn a_key_far_in_the_future_is_refused() {
        assert!(frames(&[0.0, 1e30], Some(30.0)).unwrap_err().to_string().contains("limit"));
    }
}
