//! The turn of a bone about its own length, which its two ends do not show.

use glam::Vec3;

use super::tree::typical;
use crate::analysis::angles::{VISIBLE_BEND, ramp};

/// Radians by which good evidence lies off the middle of its neighbours in time. Evidence that shakes more, as a
/// Kinect's thumb does, is smoothed for that much longer.
const CLEAN_JITTER: f32 = 2_f32.to_radians();
/// A fallback is as strong as a bend with this sine.
const FALLBACK_STRENGTH: f32 = 0.5;

/// How far a kind of joint can twist, and how much its evidence is trusted.
#[derive(Debug, Clone, Copy)]
pub struct Freedom {
    /// Radians between which a twist goes from possible to impossible. An impossible one is a tracker's fault, or a
    /// limb that is straightened a little too far, and counts as no evidence.
    reach: [f32; 2],
    /// Seconds over which clear evidence is smoothed. Weaker evidence is smoothed for longer.
    smoothing_s: f32,
    /// Seconds in which the twist returns to zero where there is no evidence.
    memory_s: f32,
}

impl Freedom {
    pub const UPPER_ARM: Self = Self::new([140.0, 175.0], 0.03, 1.0);
    /// Trackers place the thumb badly.
    pub const HAND: Self = Self::new([110.0, 160.0], 0.06, 1.0);
    /// A straight leg soon goes back to pointing its knee forwards.
    pub const LEG: Self = Self::new([55.0, 85.0], 0.03, 0.25);
    pub const BACK: Self = Self::new([100.0, 160.0], 0.02, 1.0);

    const fn new(reach_degrees: [f32; 2], smoothing_s: f32, memory_s: f32) -> Self {
        Self { reach: [reach_degrees[0].to_radians(), reach_degrees[1].to_radians()], smoothing_s, memory_s }
    }
}

/// Evidence that passes from `shown` to `fallback` as `shown` comes to lie along `axis`. All are unit vectors or NaN.
pub fn with_fallback(axis: Vec3, shown: Vec3, fallback: Vec3) -> Vec3 {
    let clarity = ramp(shown.cross(axis).length(), VISIBLE_BEND.map(f32::sin));
    if fallback.is_finite() { (fallback * FALLBACK_STRENGTH).lerp(shown, clarity) } else { shown }
}

/// The radians about `axis` that turn `at_rest` towards each frame's `evidence`, a vector no longer than 1, or NaN.
///
/// Evidence along the axis, as in a straight limb, says nothing. So the result is the curve that best balances staying
/// near the weighted evidence, changing slowly and staying near zero: a tridiagonal system, solved in two sweeps.
pub fn solve(axis: Vec3, at_rest: Vec3, evidence: impl Iterator<Item = Vec3>, freedom: Freedom, fps: f32) -> Vec<f32> {
    let zero = at_rest.reject_from_normalized(axis).normalize_or_zero();
    let quarter = axis.cross(zero);
    let visible = VISIBLE_BEND.map(f32::sin);
    let weighed = evidence.map(|shown| {
        let (x, y) = (shown.dot(zero), shown.dot(quarter));
        let (angle, sine_squared) = (y.atan2(x), x * x + y * y);
        let trust = sine_squared * ramp(sine_squared.sqrt(), visible) * (1.0 - ramp(angle.abs(), freedom.reach));
        if trust > 0.0 { (angle, trust) } else { (f32::NAN, 0.0) }
    });
    let (shown, trusts): (Vec<f32>, Vec<f32>) = weighed.unzip();
    let jitter = typical(shown.len().saturating_sub(2), |at| (shown[at].midpoint(shown[at + 2]) - shown[at + 1]).abs());
    let smoothing_s = freedom.smoothing_s * jitter.map_or(1.0, |jitter| (jitter / CLEAN_JITTER).max(1.0));
    let stiffness = f64::from(smoothing_s * fps).powi(2);
    let pull_to_zero = f64::from(smoothing_s / freedom.memory_s).powi(2);

    // What all frames so far say about the present one: a weight, and that weight times an angle.
    let (mut weight, mut moment) = (0.0, 0.0);
    let forwards = shown.into_iter().zip(trusts).map(|(angle, trust)| {
        let (angle, trust) = if trust > 0.0 { (f64::from(angle), f64::from(trust)) } else { (0.0, 0.0) };
        let carried = stiffness / (stiffness + weight);
        (weight, moment) = (weight * carried + trust + pull_to_zero, moment * carried + trust * angle);
        (weight, moment)
    });
    let sums: Vec<(f64, f64)> = forwards.collect();

    let mut later = sums.last().map_or(0.0, |(weight, moment)| moment / weight);
    let mut angles = vec![0.0; sums.len()];
    for (angle, (weight, moment)) in angles.iter_mut().zip(sums).rev() {
        later = (moment + stiffness * later) / (weight + stiffness);
        *angle = later as f32;
    }
    angles
}
