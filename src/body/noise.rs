//! How much a body's joints shake, and the limits that follow from that.

use glam::Vec3;

use crate::model::stats::{median, quantile};

/// The frames that one measure of shake takes.
pub const SHAKE_FRAMES: usize = 5;
/// A joint's calmest frames, as a share, and the factor from their shake to the median of white noise.
const CALM_SHARE: f32 = 0.15;
const MEDIAN_TO_CALM: f32 = 1.72;
/// The quantiles of the peak noise: over a joint's frames, and then over the joints.
const PEAK_FRAME_QUANTILE: f32 = 0.9;
const PEAK_JOINT_QUANTILE: f32 = 0.7;
/// The limb bones of an unfiltered Kinect change their length by about this many times its peak noise.
const WOBBLE_TO_PEAK: f32 = 2.5;
/// The fourth difference of white noise is the root of this many times as large as the noise.
const FOURTH_DIFFERENCE_GAIN: f32 = 70.0;

/// Shake, in world units.
#[derive(Debug, Clone, Default)]
pub struct Noise {
    /// Each joint's median.
    pub of_joint: Vec<Option<f32>>,
    /// The same, told from each joint's calm spells, so that a burst that fills most of a short take is no part of it.
    pub steady: Vec<f32>,
    /// What the noisier joints reach now and then. Trackers' noise comes in bursts, so limits follow this.
    pub peak: f32,
    /// How far off a point may be: the peak noise, or more where the bones show errors that a filter has only hidden.
    pub uncertainty: f32,
}

impl Noise {
    /// From each joint's sampled shakes, and the wobble of the limbs' lengths.
    pub fn of(shakes_by_joint: impl Iterator<Item = Vec<f32>>, limb_wobble: Option<f32>) -> Self {
        let (mut of_joint, mut steady, mut peaks) = (Vec::new(), Vec::new(), Vec::new());
        for mut shakes in shakes_by_joint {
            of_joint.push(quantile(&mut shakes, 0.5));
            steady.push(MEDIAN_TO_CALM * quantile(&mut shakes, CALM_SHARE).unwrap_or(0.0));
            peaks.extend(quantile(&mut shakes, PEAK_FRAME_QUANTILE));
        }
        let peak = quantile(&mut peaks, PEAK_JOINT_QUANTILE).unwrap_or(0.0);
        Self { of_joint, steady, peak, uncertainty: peak.max(limb_wobble.unwrap_or(0.0) / WOBBLE_TO_PEAK) }
    }

    /// The median joint's median.
    pub fn usual(&self) -> Option<f32> {
        median(self.of_joint.iter().flatten().copied())
    }
}

/// The shares of a body's size between which a limit follows the take's noise.
pub struct Bounds {
    pub least: f32,
    pub most: f32,
}

impl Bounds {
    pub fn hold(&self, limit: f32, size: f32) -> f32 {
        limit.max(self.least * size).min(self.most * size)
    }
}

/// The fourth difference, scaled so that for white noise it is as large as the noise. Smooth movement all but cancels.
#[inline]
pub fn shake(points: &[Vec3; SHAKE_FRAMES]) -> f32 {
    squared_shake(points).sqrt()
}

#[inline]
pub fn squared_shake(points: &[Vec3; SHAKE_FRAMES]) -> f32 {
    fourth_difference(points).length_squared() * FOURTH_DIFFERENCE_GAIN.recip()
}

pub fn shake_of_squared_difference(squared: f32) -> f32 {
    (squared / FOURTH_DIFFERENCE_GAIN).sqrt()
}

#[inline]
pub fn fourth_difference([a, b, c, d, e]: &[Vec3; SHAKE_FRAMES]) -> Vec3 {
    (*a - *c) + (*e - *c) - 4.0 * ((*b - *c) + (*d - *c))
}
