//! Brings a tracker's confidences and states onto one scale, from 0 to 1.

use super::columns::PointColumns;
use super::sample::Sample;
use super::third_value::SCORE_CEILINGS;
use super::triples::Label;
use crate::container::table::Cell;
use crate::detect::words;

/// The states of the Kinect v2 and the levels of the Azure Kinect.
const STATES: [(&str, f32); 9] = [
    ("nottracked", 0.0),
    ("inferred", 0.5),
    ("tracked", 1.0),
    ("none", 0.0),
    ("low", 0.5),
    ("medium", 1.0),
    ("high", 1.0),
    ("false", 0.0),
    ("true", 1.0),
];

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
            Self::InferredFlag => 1.0 - 0.5 * value.clamp(0.0, 1.0),
        }
    }
}

/// The confidence that a word stands for, or NaN.
pub fn state(text: &str) -> f32 {
    let text = words::compact(text);
    STATES.iter().find(|(name, _)| text.ends_with(name)).map_or(f32::NAN, |(_, level)| *level)
}
