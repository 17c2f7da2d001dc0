//! Quantities and lists as a person says them.

use crate::model::{Body, Decision, Recording};

/// More names than this in a sentence are counted instead.
const MOST_NAMES: usize = 3;

/// Words lengths in metric units where the take has them, and otherwise against the body.
#[derive(Debug, Clone, Copy)]
pub struct Ruler {
    unitless_size: Option<f32>,
}

impl Ruler {
    pub fn of(take: &Recording, body: &Body) -> Self {
        Self { unitless_size: (!take.reading.in_metres()).then_some(body.size) }
    }

    pub fn length(self, length: f32) -> String {
        match self.unitless_size {
            Some(size) => format!("{} of the body's size", percent(length / size)),
            None if length < 0.00005 => "under 0.1 mm".into(),
            None if length < 0.0095 => format!("{:.1} mm", 1000.0 * length),
            None if length < 0.0995 => format!("{:.1} cm", 100.0 * length),
            None if length < 0.995 => format!("{:.0} cm", 100.0 * length),
            None if length < 1e4 => format!("{length:.1} m"),
            None => format!("{length:.0e} m"),
        }
    }

    /// In one unit whatever the length, for figures that are compared.
    pub fn precise(self, length: f32) -> String {
        match self.unitless_size {
            Some(size) => format!("{:.2}% of size", 100.0 * length / size),
            None => format!("{:.1} mm", 1000.0 * length),
        }
    }
}

pub fn percent(share: f32) -> String {
    match 100.0 * share {
        0.0 => "0%".into(),
        ..0.05 => "under 0.1%".into(),
        percent @ ..0.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..0.0095 => format!("{:.1} ms", 1000.0 * seconds),
        ..0.995 => format!("{seconds:.2} s"),
        ..120.0 => format!("{seconds:.1} s"),
        _ => format!("{:.1} min", seconds / 60.0),
    }
}

/// A reading that is unsure, and the flag that settles it.
pub fn doubt(doubt: &Decision) -> String {
    let topic = doubt.topic.name();
    format!("unsure how to read it ({}); settle that with --{topic}", doubt.evidence)
}

/// `1 frame`, `2 frames`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `Head`, `Head and Neck`, `Head, Neck and 5 more`.
pub fn joints(body: &Body, joints: &[usize]) -> String {
    let shown = if joints.len() > MOST_NAMES { MOST_NAMES - 1 } else { joints.len() };
    let mut names: Vec<String> =
        joints[..shown].iter().map(|&joint| body.skeleton.joints[joint].name.clone()).collect();
    names.extend((shown < joints.len()).then(|| format!("{} more", joints.len() - shown)));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_takes_the_unit_that_suits_it() {
        let metric = Ruler { unitless_size: None };
        assert_eq!([0.0004, 0.031, 0.31, 3.1].map(|m| metric.length(m)), ["0.4 mm", "3.1 cm", "31 cm", "3.1 m"]);
        assert_eq!(Ruler { unitless_size: Some(400.0) }.length(100.0), "25% of the body's size");
    }
}
