//! What a file states beside its numbers, in the lines above a header or in the keys near an array.

use std::borrow::Cow;

use super::vocabulary::{Term, means, says};
use super::words;
use crate::container::Metadata;

/// Keys, each with a text that may be its value. The first that fits counts.
pub struct Facts<'a>(pub Vec<(&'a str, Cow<'a, str>)>);

impl Facts<'_> {
    /// Adds the rate, the unit, the up axis and the picture's size to what is known.
    pub fn declare(&self, known: Metadata) -> Metadata {
        let side = |endings: &[&str]| {
            let is_side = |key: &str| endings.contains(&words::compact(key).as_str());
            self.find(is_side, |side| side.parse().ok().filter(|side| *side >= 16))
        };
        let width = side(&["width", "imagewidth", "videowidth", "framewidth"]);
        let height = side(&["height", "imageheight", "videoheight", "frameheight"]);
        Metadata {
            fps: self.rate().or(known.fps),
            unit: self.ending(&["lengthunits", "units", "unit"], |unit| unit.parse().ok()).or(known.unit),
            usual_up: self.ending(&["upaxis", "up"], |up| up.parse().ok()).or(known.usual_up),
            picture_size: width.zip(height).map(Into::into).or(known.picture_size),
            ..known
        }
    }

    /// A take may be exported at another rate than it was captured at.
    fn rate(&self) -> Option<f64> {
        let is_rate = |key: &str| words::split(key).iter().rev().take(2).any(|word| means(&word.text, &[Term::Rate]));
        let is_period = |key: &str| ["dt", "frametime", "timestep", "frameperiod"].contains(&&*words::compact(key));
        (self.ending(&["exportframerate", "datarate", "framerate", "fps", "nominalrate"], rate))
            .or_else(|| self.find(is_rate, rate))
            .or_else(|| self.find(is_period, |period| rate(period).map(f64::recip)))
    }

    /// By how its key ends, with the endings in the order of trust.
    pub fn ending<T>(&self, endings: &[&str], parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        endings.iter().find_map(|ending| self.find(|key| words::compact(key).ends_with(ending), &parse))
    }

    /// Whether a key with this ending has this value.
    pub fn state(&self, ending: &str, value: &str) -> bool {
        self.ending(&[ending], |own| own.eq_ignore_ascii_case(value).then_some(())).is_some()
    }

    fn find<T>(&self, is_key: impl Fn(&str) -> bool, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let is_wanted = |key: &str| is_key(key) && !says(key, &[Term::OtherSignal]);
        self.0.iter().find_map(|(key, value)| parse(value).filter(|_| is_wanted(key)))
    }
}

/// Reads `120`, `29,97` or `100 Hz`.
pub fn rate(text: &str) -> Option<f64> {
    let text = text.to_lowercase().replace(',', ".");
    text.trim_end_matches("hz").trim_end_matches("fps").trim().parse().ok().filter(|rate| *rate > 0.0)
}
