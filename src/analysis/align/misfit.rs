//! Explaining the error that a fit leaves.

use super::rigid::{self, Freedom, Pair};
use crate::analysis::words::Ruler;

/// A mirror image or another size fits better if it leaves under this share of the error.
const BETTER: f32 = 0.7;
/// A share of the body's size. A smaller error needs no explanation.
const NEGLIGIBLE: f32 = 1e-3;
/// Bodies differ in size if a fitted scale is further than this factor from 1.
const SIZE_FACTOR: f32 = 1.15;

/// Why a fit leaves more error than it should.
#[derive(Clone, Copy)]
pub enum Misfit {
    Mirrored {
        error: f32,
    },
    /// The take's body is this many times the size of the reference's.
    Size(f32),
    Unexplained,
}

impl Misfit {
    /// `most_error` is a share of the body's size.
    pub fn find(pairs: &[Pair], freedom: Freedom, error: f32, size: f32, most_error: f32) -> Option<Self> {
        let better_fit = |pairs: &[Pair], freedom| {
            let transform = rigid::robust_fit(pairs, freedom)?.transform;
            let left = transform.median_error(pairs);
            (left < BETTER * error && error > NEGLIGIBLE * size).then_some((transform.scale, left))
        };
        if let Some((_, error)) = better_fit(&rigid::mirrored(pairs), freedom) {
            return Some(Self::Mirrored { error });
        }
        match better_fit(pairs, Freedom { scale: true, ..freedom }) {
            Some((scale, left)) if differs_in_size(scale) && left <= most_error * size => Some(Self::Size(1.0 / scale)),
            _ => (error > most_error * size).then_some(Self::Unexplained),
        }
    }

    pub fn describe(self, error: f32, ruler: Ruler) -> String {
        let left = ruler.length(error);
        match self {
            Self::Mirrored { error } => {
                format!(
                    "the mirror image of this take would fit better, with a median error of {} instead of {left}",
                    ruler.length(error)
                )
            }
            Self::Size(ratio) => {
                format!(
                    "the body is {ratio:.2} times the size of the reference's; add --scale to compare or fuse to allow for that"
                )
            }
            Self::Unexplained => format!("the takes do not match: after alignment, the median error is still {left}"),
        }
    }
}

pub fn differs_in_size(ratio: f32) -> bool {
    ratio.max(1.0 / ratio) > SIZE_FACTOR
}
