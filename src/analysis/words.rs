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
        Self::new(take.reading.in_metres(), body.size)
    }

    pub fn new(in_metres: bool, body_size: f32) -> Self {
        Self { unitless_size: (!in_metres).then_some(body_size) }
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
    format!("skelplay is unsure how to read this file ({}); say how with --{topic}", doubt.evidence)
}

/// `1 frame`, `2 frames`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn joints(body: &Body, joints: &[usize]) -> String {
    list(joints.iter().map(|&joint| &*body.skeleton.joints[joint].name))
}

/// `Head`, `Head and Neck`, `Head, Neck and 5 more`.
pub fn list<'a>(all: impl ExactSizeIterator<Item = &'a str>) -> String {
    let total = all.len();
    let shown = if total > MOST_NAMES { MOST_NAMES - 1 } else { total };
    let mut names: Vec<String> = all.take(shown).map(String::from).collect();
    names.extend((shown < total).then(|| format!("{} more", total - shown)));
    joined(&names, "and")
}

/// `a, b or c`, for the conjunction `or`.
pub fn joined(names: &[String], conjunction: &str) -> String {
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Spells out control characters, so that the text stays on one line and does nothing.
pub fn plain(text: impl std::fmt::Display) -> String {
    let mut safe = String::new();
    for character in text.to_string().chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    safe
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
