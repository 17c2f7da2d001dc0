//! What the words of a label or a key suggest, by the lists in `data/words.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::words::{self, Word};

/// A list of `data/words.toml`, which explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Position,
    InSpace,
    Pose,
    Joint,
    Marker,
    Bones,
    Part,
    Person,
    Frame,
    Time,
    Duration,
    Name,
    OtherNames,
    Attribute,
    Numbering,
    Confidence,
    State,
    Rate,
    OtherSignal,
    Rotation,
    Quantity,
    QuantityOrName,
    Decoy,
    Secondary,
}

use Term::*;

/// What a key says if it holds points.
pub const POINTS: &[Term] = &[Position, Pose, Joint];

const TIME_UNITS: [(&[&str], f64); 5] = [
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["ms", "msec", "millis", "milliseconds"], 1e-3),
    (&["us", "µs", "usec", "micros", "microseconds"], 1e-6),
    (&["ticks"], 1e-7),
    (&["ns", "nsec", "nanos", "nanoseconds"], 1e-9),
];

static MEANINGS: LazyLock<HashMap<String, Vec<Term>>> = LazyLock::new(|| {
    let lists: HashMap<Term, Vec<String>> =
        toml::from_str(include_str!("../../data/words.toml")).expect("the embedded vocabulary is valid");
    let mut meanings: HashMap<String, Vec<Term>> = HashMap::new();
    for (term, word) in lists.iter().flat_map(|(term, words)| words.iter().map(move |word| (*term, word))) {
        let plural = (word.len() > 1).then(|| format!("{word}s"));
        plural.into_iter().chain([word.clone()]).for_each(|word| meanings.entry(word).or_default().push(term));
    }
    meanings
});

/// `word` is in lower case.
pub fn means(word: &str, terms: &[Term]) -> bool {
    MEANINGS.get(word).is_some_and(|own| own.iter().any(|term| terms.contains(term)))
}

pub fn says(label: &str, terms: &[Term]) -> bool {
    words::split(label).iter().any(|word| means(&word.text, terms))
}

/// Whether the label has words, and each means one of these.
pub fn says_only(label: &str, terms: &[Term]) -> bool {
    let words = words::split(label);
    !words.is_empty() && words.iter().all(|word| means(&word.text, terms))
}

/// Whether the last key of a path says `2d` or `3d`, for that number of dimensions.
pub fn says_dimensions(path: &str, dimensions: usize) -> bool {
    let words = words::split(path.rsplit('/').next().unwrap_or(path));
    words.windows(2).any(|pair| pair[0].number() == Some(dimensions) && pair[1].text == "d")
}

/// Whether a key names something else in the shape of points.
pub fn is_decoy(key: &str) -> bool {
    // One letter is a confidence beside x and y, and anything elsewhere.
    let is_decoy = |word: &Word| word.text.len() > 2 && means(&word.text, &[Rotation, Quantity, Confidence, Decoy]);
    words::split(key).iter().any(is_decoy)
}

/// Whether a key names several people, as `people` and `tracked_bodies` do.
pub fn names_people(key: &str) -> bool {
    let is_plural =
        |word: &Word| word.is_in(&["people", "bodies"]) || word.text.ends_with('s') && means(&word.text, &[Person]);
    words::split(key).last().is_some_and(is_plural)
}

/// The words of a key that name a part of a person, and its other words.
pub fn split_part(key: &str) -> (Vec<String>, Vec<String>) {
    words::split(key).into_iter().map(|word| word.text).partition(|word| means(word, &[Part]))
}

/// What a name says for or against an array, a key or a sheet as the take. The best is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prior {
    Decoy,
    Secondary,
    Possible,
    Likely,
}

impl Prior {
    /// `is_telling` says that its shape speaks for positions. Only the last key of a path can make it a decoy.
    pub fn of(path: &str, is_telling: bool) -> Self {
        let key = path.rsplit('/').find(|key| key.contains(char::is_alphabetic)).unwrap_or_default();
        if is_decoy(key) {
            Self::Decoy
        } else if is_decoy(path) || says(path, &[Secondary]) {
            Self::Secondary
        } else if is_telling || says(key, POINTS) {
            Self::Likely
        } else {
            Self::Possible
        }
    }
}

/// What a column or a key that holds no coordinate is for.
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

    pub fn is_stamp(self) -> bool {
        self.is_time() || self == Self::Frame
    }
}

pub fn purpose(label: &str) -> Option<Purpose> {
    let (words, compact) = (words::split(label), words::compact(label));
    let is_filler = |word: &str| means(word, &[Numbering, Name]);
    let stems: Vec<&str> = words.iter().map(|word| word.text.as_str()).filter(|word| !is_filler(word)).collect();
    // A label in one case has no breaks between its words: `FRAMEID`.
    let mut glued = compact.char_indices().take(16).map(|(at, _)| compact.split_at(at));
    let glued = glued.find(|(stem, filler)| is_filler(filler) && means(stem, &[Frame, Joint, Person]));
    let is_one = |term| {
        let is_plain = !stems.is_empty() && stems.iter().all(|stem| means(stem, &[term]));
        is_plain || means(&compact, &[term]) || glued.is_some_and(|(stem, _)| means(stem, &[term]))
    };
    let is_time = match &words[..] {
        [word] => word.is_in(&["t", "ts"]) || word.text != "s" && seconds_in(word).is_some(),
        [word, unit] => word.is_in(&["t", "ts"]) && seconds_in(unit).is_some(),
        _ => false,
    };
    if is_time || says(label, &[Time]) && !says(label, &[Duration]) {
        Some(Purpose::Time(words.iter().find_map(seconds_in)))
    } else if is_one(Frame) || matches!(stems[..], [first, "frame"] if first != "sub") {
        Some(Purpose::Frame)
    } else if is_one(Joint) || compact == "name" {
        Some(Purpose::Joint)
    } else {
        (is_one(Person) || ["id", "idx"].contains(&compact.as_str())).then_some(Purpose::Body)
    }
}

fn seconds_in(unit: &Word) -> Option<f64> {
    TIME_UNITS.iter().find(|(names, _)| unit.is_in(names)).map(|(_, seconds)| *seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_and_keys_are_known_by_their_words() {
        assert_eq!(purpose("Time (ms)"), Some(Purpose::Time(Some(1e-3))));
        assert_eq!(purpose("frame_timestamp"), Some(Purpose::Time(None)));
        assert_eq!(["Frame#", "FRAMEID", "image_id", "video_frame"].map(purpose), [Some(Purpose::Frame); 4]);
        assert_eq!(["BodyID", "trackingid", "Hand", "idx"].map(purpose), [Some(Purpose::Body); 4]);
        assert_eq!(purpose("joint_name"), Some(Purpose::Joint));
        assert_eq!(["Sub Frame", "HandLeftState", "inference_time", "frame_rate"].map(purpose), [None; 4]);
    }

    #[test]
    fn a_name_ranks_an_array() {
        let priors = ["trial/velocities", "settings/markers", "data", "keypoints3d"].map(|name| Prior::of(name, false));
        assert_eq!(priors, [Prior::Decoy, Prior::Secondary, Prior::Possible, Prior::Likely]);
    }
}
