//! Tells a depth from a tracker's score, where each joint has two coordinates in pixels and a third number.

use glam::Vec3;

use crate::detect::body::lost::is_sentinel;
use crate::model::stats::{median, quantile};

/// Metres and normalised values stay below this.
const MIN_PIXELS: f32 = 20.0;
/// A probability, with room for a network's overshoot.
pub const MAX_PROBABILITY: f32 = 1.1;
/// Certainty as a percentage, and as a byte.
pub const SCORE_CEILINGS: [f32; 2] = [100.0, 255.0];
/// The best of many scores comes this close to its ceiling.
const NEAR_CEILING: f32 = 0.98;

/// Whether the third number of these points, joint after joint, is a tracker's score beside a place in pixels.
pub fn third_is_confidence(points: impl Iterator<Item = Vec3>) -> bool {
    let Some(Thirds { least, middle, most, spacing, is_in_picture }) = Thirds::beside_pixels(points) else {
        return false;
    };
    // A depth in metres is small beside pixels too, but much the same for every joint.
    let is_a_score = most <= MAX_PROBABILITY || most == 2.0 || most > 2.0 * least;
    // These scores are as large as pixels, but crowd under their ceiling.
    let crowds_under = |ceiling: f32| (NEAR_CEILING * ceiling..=ceiling).contains(&most) && 2.0 * middle > ceiling;
    let is_a_large_score = is_in_picture && SCORE_CEILINGS.into_iter().any(crowds_under);
    least >= 0.0 && most > 0.0 && (is_a_score && spacing > 2.0 * most || is_a_large_score)
}

/// Whether the third number is too small to share a unit with the pixels, as a logit or a normalised depth is.
pub fn third_is_out_of_scale(points: impl Iterator<Item = Vec3>) -> bool {
    Thirds::beside_pixels(points).is_some_and(|Thirds { least, most, spacing, is_in_picture, .. }| {
        let largest = most.max(-least);
        is_in_picture && least < most && largest < MIN_PIXELS && spacing > 2.0 * largest
    })
}

struct Thirds {
    least: f32,
    middle: f32,
    most: f32,
    /// The usual distance in the picture from one joint to the next.
    spacing: f32,
    /// Whether no point lies left of the origin.
    is_in_picture: bool,
}

impl Thirds {
    /// `None` where the first two numbers are too small for pixels.
    fn beside_pixels(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        let points: Vec<Vec3> = points.filter(|point| point.is_finite() && !is_sentinel(*point)).collect();
        median(points.iter().map(|point| point.truncate().abs().max_element())).filter(|size| *size > MIN_PIXELS)?;
        let mut thirds: Vec<f32> = points.iter().map(|point| point.z).collect();
        let [least, middle, most] = [0.0, 0.5, 1.0].map(|share| quantile(&mut thirds, share).unwrap_or(0.0));
        let steps = points.windows(2).map(|pair| pair[0].truncate().distance(pair[1].truncate()));
        let is_in_picture = points.iter().all(|point| point.x >= 0.0);
        Some(Self { least, middle, most, spacing: median(steps).unwrap_or(0.0), is_in_picture })
    }
}
