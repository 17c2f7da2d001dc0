//! The mean and spread of many strides, and how the two sides compare.

use serde::Serialize;

use super::{MEASURES, Stride, rounded};
use crate::model::Side;

/// Of the values that are known. The standard deviation is the sample's, and NaN for a single value.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Spread {
    #[serde(serialize_with = "rounded")]
    pub mean: f64,
    #[serde(serialize_with = "rounded")]
    pub sd: f64,
    pub count: usize,
}

/// One measure, on both sides.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Sides {
    pub left: Spread,
    pub right: Spread,
    /// Left minus right, in percent of their mean (Robinson's symmetry index).
    #[serde(serialize_with = "rounded")]
    pub asymmetry_percent: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let known = values.filter(|value| value.is_finite());
        let count = known.clone().count();
        let mean = known.clone().sum::<f64>() / count as f64;
        let squares: f64 = known.map(|value| (value - mean).powi(2)).sum();
        Self { mean, sd: (squares / count.saturating_sub(1) as f64).sqrt(), count }
    }

    /// As in `1.21 ± 0.02`, and empty where there is no value.
    pub fn text(self, decimals: usize) -> String {
        let known = [self.mean, self.sd].into_iter().filter(|value| value.is_finite());
        known.map(|value| format!("{value:.decimals$}")).collect::<Vec<_>>().join(" ± ")
    }
}

impl Sides {
    /// For each of the `MEASURES`.
    pub fn of<'a>(strides: impl Iterator<Item = &'a Stride> + Clone) -> [Self; MEASURES.len()] {
        std::array::from_fn(|measure| {
            let on = |side| strides.clone().filter(move |stride| stride.side == side);
            let [left, right] = Side::BOTH.map(|side| Spread::of(on(side).map(|stride| stride.values[measure])));
            Self { left, right, asymmetry_percent: 100.0 * (left.mean - right.mean) / left.mean.midpoint(right.mean) }
        })
    }

    /// Empty unless both sides are known.
    pub fn asymmetry_text(&self) -> String {
        let percent = (self.asymmetry_percent * 10.0).round() / 10.0 + 0.0;
        if percent.is_finite() { format!("{percent:+.1}%") } else { String::new() }
    }
}
