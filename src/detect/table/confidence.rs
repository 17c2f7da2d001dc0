//! Tells a tracker's scores from depths, and brings its scores and states onto one scale, from 0 to 1.

use glam::DVec3;
use itertools::Itertools;

use super::columns::{PointColumns, is_on_a_map};
use super::labels::Label;
use super::sample::Sample;
use crate::container::table::Cell;
use crate::detect::body::lost::is_sentinel;
use crate::detect::words;
use crate::model::INFERRED;
use crate::model::stats::{median, quantile};

/// The states of the Kinect v2 and the levels of the Azure Kinect.
const STATES: [(&[&str], f32); 3] = [
    (&["nottracked", "none", "false"], 0.0),
    (&["inferred", "low"], INFERRED),
    (&["tracked", "medium", "high", "true"], 1.0),
];
/// Metres and normalised values stay below this.
const MIN_PIXELS: f32 = 20.0;
/// A probability, with room for a network's overshoot.
pub const MAX_PROBABILITY: f32 = 1.1;
/// Certainty as a percentage, and as a byte.
const SCORE_CEILINGS: [f32; 2] = [100.0, 255.0];
/// The best of many scores comes this close to its ceiling.
const NEAR_CEILING: f32 = 0.98;

#[derive(Debug, Clone, Copy)]
pub enum Confidence {
    /// The value that means certainty.
    OutOf(f32),
    /// 1 marks a joint that was guessed.
    InferredFlag,
}

impl Confidence {
    /// `None` where there is no such column, or it says nothing.
    pub fn detect(points: &[PointColumns], labels: &[Label], sample: &Sample) -> Option<Self> {
        let columns = points.iter().filter_map(|point| point.confidence);
        let first = columns.clone().next()?;
        if labels.get(first).is_some_and(|label| words::compact(&label.text).ends_with("inferred")) {
            return Some(Self::InferredFlag);
        }
        let values = columns.flat_map(|column| sample.values(column)).filter(|value| value.is_finite());
        let are_whole = values.clone().all(|value| value.fract() == 0.0);
        match values.reduce(f64::max) {
            None => Some(Self::OutOf(1.0)),
            Some(..=0.0) => None,
            // Both Kinects give 2 to a joint that they see.
            Some(2.0..=3.0) if are_whole => Some(Self::OutOf(2.0)),
            Some(..=2.0) => Some(Self::OutOf(1.0)),
            Some(..10.0) => None,
            Some(most) => SCORE_CEILINGS.into_iter().find(|ceiling| most as f32 <= *ceiling).map(Self::OutOf),
        }
    }

    /// NaN where the cell does not tell.
    #[inline]
    pub fn read(self, cell: &Cell) -> f32 {
        let value = if cell.is_number() { cell.value as f32 } else { state(cell.text) };
        match self {
            Self::OutOf(certain) if cell.is_number() => (value / certain).clamp(0.0, 1.0),
            Self::OutOf(_) => value,
            Self::InferredFlag => 1.0 - (1.0 - INFERRED) * value.clamp(0.0, 1.0),
        }
    }
}

/// The confidence that a word stands for, or NaN.
pub fn state(text: &str) -> f32 {
    let text = words::compact(text);
    STATES.iter().find(|(names, _)| names.iter().any(|name| text.ends_with(name))).map_or(f32::NAN, |own| own.1)
}

/// Whether the third number of these points, joint after joint, is a tracker's score beside a place in pixels.
pub fn third_is_confidence(points: impl Iterator<Item = DVec3>) -> bool {
    Thirds::beside_pixels(points).is_some_and(|Thirds { least, middle, most, spacing, is_in_picture }| {
        // A depth in metres is small beside pixels too, but much the same for every joint.
        let is_a_score = most <= MAX_PROBABILITY || most == 2.0 || most > 2.0 * least;
        // These scores are as large as pixels, but crowd under their ceiling.
        let crowds_under = |ceiling: f32| (NEAR_CEILING * ceiling..=ceiling).contains(&most) && 2.0 * middle > ceiling;
        let is_a_large_score = is_in_picture && SCORE_CEILINGS.into_iter().any(crowds_under);
        least >= 0.0 && most > 0.0 && (is_a_score && spacing > 2.0 * most || is_a_large_score)
    })
}

/// Whether the third number is too small to share a unit with the pixels, as a logit or a normalised depth is.
pub fn third_is_out_of_scale(points: impl Iterator<Item = DVec3>) -> bool {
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
    /// `None` where the first two numbers are too small for pixels, or lie on a map.
    fn beside_pixels(points: impl Iterator<Item = DVec3>) -> Option<Self> {
        let points =
            points.map(|point| point.as_vec3()).filter(|own| own.is_finite() && !is_sentinel(*own)).collect_vec();
        let size = median(points.iter().map(|point| point.truncate().abs().max_element()));
        let size = size.filter(|size| *size > MIN_PIXELS)?;
        let mut thirds: Vec<f32> = points.iter().map(|point| point.z).collect();
        let [least, middle, most] = [0.0, 0.5, 1.0].map(|share| quantile(&mut thirds, share).unwrap_or(0.0));
        let spacing =
            median(points.windows(2).map(|pair| pair[0].truncate().distance(pair[1].truncate()))).unwrap_or(0.0);
        let is_in_picture = points.iter().all(|point| point.x >= 0.0);
        (!is_on_a_map(size.into(), spacing.into())).then_some(Self { least, middle, most, spacing, is_in_picture })
    }
}
