//! What a column that holds no coordinate is for, from its label.

use crate::detect::words::{self, Word};

const TIME: &[&str] = &["time", "times", "timestamp", "timestamps", "timecode", "datetime", "stamp", "elapsed", "zeit"];
const TIME_UNITS: [(&[&str], f64); 5] = [
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["ms", "msec", "millis", "milliseconds"], 1e-3),
    (&["us", "µs", "usec", "micros", "microseconds"], 1e-6),
    (&["ticks"], 1e-7),
    (&["ns", "nsec", "nanos", "nanoseconds"], 1e-9),
];
const FRAME: &[&str] = &["frame", "frames", "field", "sample", "fr", "image", "img"];
const BODY: &[&str] =
    &["body", "person", "track", "trackingid", "player", "user", "skeleton", "individual", "actor", "subject"];
const JOINT: &[&str] =
    &["joint", "landmark", "keypoint", "marker", "bodypart", "part", "bone", "point", "node", "variable"];
/// These add nothing to the word before them.
const FILLERS: &[&str] = &["id", "index", "idx", "no", "nr", "num", "number", "name", "type", "count"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// With the seconds in one count, if the label tells.
    Time(Option<f64>),
    Frame,
    Body,
    Joint,
}

impl Purpose {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Time(_))
    }
}

pub fn purpose(label: &str) -> Option<Purpose> {
    let (words, compact) = (words::split(label), words::compact(label));
    let is_one_of = |stems: &[&str]| {
        let mut endings = stems.iter().filter_map(|stem| compact.strip_prefix(stem));
        endings.any(|ending| ending.is_empty() || FILLERS.contains(&ending))
    };
    let is_time = match &words[..] {
        [word] => word.is_in(&["t", "ts"]) || word.text != "s" && seconds_in(word).is_some(),
        [word, unit] => word.is_in(&["t", "ts"]) && seconds_in(unit).is_some(),
        _ => false,
    };
    if is_time || words.iter().any(|word| word.is_in(TIME)) {
        Some(Purpose::Time(words.iter().find_map(seconds_in)))
    } else if is_one_of(FRAME) {
        Some(Purpose::Frame)
    } else if is_one_of(JOINT) || compact == "name" {
        Some(Purpose::Joint)
    } else {
        (is_one_of(BODY) || compact == "id").then_some(Purpose::Body)
    }
}

fn seconds_in(unit: &Word) -> Option<f64> {
    TIME_UNITS.iter().find(|(names, _)| unit.is_in(names)).map(|(_, seconds)| *seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_columns_are_known_by_their_words() {
        assert_eq!(purpose("Time (ms)"), Some(Purpose::Time(Some(1e-3))));
        assert_eq!(purpose("frame_timestamp"), Some(Purpose::Time(None)));
        assert_eq!(
            ["Frame#", "BodyID", "joint_name"].map(purpose),
            [Purpose::Frame, Purpose::Body, Purpose::Joint].map(Some)
        );
        assert_eq!(["Sub Frame", "HandLeftState"].map(purpose), [None; 2]);
    }
}
