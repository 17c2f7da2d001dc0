//! What a column holds, from its label.
//!
//! A point is a label with an `x` in it whose twin with a `y` there exists too. That needs no knowledge of where a
//! program puts the axis: `SpineBase_X`, `X_NOSE`, `x0` and `HEADX` are all found the same way.

use std::collections::{HashMap, HashSet, VecDeque};

use super::columns::PointColumns;
use super::words::{self, Word};
use crate::model::Unit;

const POSITION: &[&str] = &[
    "pos",
    "position",
    "positions",
    "crd",
    "coord",
    "coords",
    "coordinate",
    "coordinates",
    "location",
    "loc",
    "translation",
    "world",
    "global",
];
/// Where a joint has two positions, these mark the one in space and not in the picture.
const IN_SPACE: &[&str] = &["world", "global"];
/// These come in threes too.
const NOT_POSITION: &[&str] = &[
    "angle",
    "angles",
    "rot",
    "rotation",
    "rotations",
    "orientation",
    "ori",
    "orient",
    "quat",
    "quaternion",
    "euler",
    "vel",
    "velocity",
    "speed",
    "acc",
    "accel",
    "acceleration",
    "gyro",
    "gyr",
    "mag",
    "force",
    "moment",
    "torque",
    "power",
    "cop",
    "grf",
    "scale",
    "direction",
    "normal",
    "error",
    "std",
    "bbox",
    "deg",
    "degrees",
    "rad",
];
const CONFIDENCE: &[&str] = &[
    "conf",
    "confidence",
    "visibility",
    "vis",
    "visible",
    "likelihood",
    "score",
    "prob",
    "probability",
    "state",
    "status",
    "trackingstate",
    "tracking",
    "tracked",
    "inferred",
    "quality",
    "level",
    "c",
    "v",
    "p",
    "s",
];
const TIME: &[&str] = &["time", "times", "timestamp", "timestamps", "timecode", "datetime", "stamp", "elapsed", "zeit"];
const TIME_UNITS: [(&[&str], f64); 5] = [
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["ms", "msec", "millis", "milliseconds"], 1e-3),
    (&["us", "µs", "usec", "micros", "microseconds"], 1e-6),
    (&["ticks"], 1e-7),
    (&["ns", "nsec", "nanos", "nanoseconds"], 1e-9),
];
const FRAME: &[&str] = &["frame", "frames", "field", "sample"];
const BODY: &[&str] =
    &["body", "person", "track", "tracking", "player", "user", "skeleton", "individual", "actor", "subject"];
const JOINT: &[&str] = &["joint", "landmark", "keypoint", "marker", "bodypart", "part", "bone", "point", "node"];
/// These add nothing to the word before them.
const FILLERS: &[&str] = &["id", "index", "idx", "no", "nr", "num", "number", "name", "type", "count"];

/// A column's header rows, collapsed into one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    /// The cell with the axis in it.
    pub text: String,
    /// The joint's name, where a row above gives it.
    pub name: Option<String>,
    /// Other cells above or below, such as `Rotation` or `mm`.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// With the seconds in one count, if the label tells.
    Time(Option<f64>),
    Frame,
    Body,
    Joint,
}

/// What a column that holds no coordinate is for.
pub fn purpose(label: &str) -> Option<Purpose> {
    let words = words::split(label);
    let compact = words::compact(label);
    let scale =
        TIME_UNITS.iter().find(|(names, _)| words.iter().any(|word| word.is_in(names))).map(|(_, scale)| *scale);
    let names = |list: &[&str]| {
        let rest = list.iter().filter_map(|stem| compact.strip_prefix(stem));
        rest.into_iter().any(|rest| rest.is_empty() || FILLERS.contains(&rest))
    };
    let is_only_time =
        words.first().is_some_and(|word| word.is_in(&["t", "ts"])) && words.len() == 1 + usize::from(scale.is_some());
    if words.iter().any(|word| word.is_in(TIME))
        || is_only_time
        || (words.len() == 1 && scale.is_some() && compact != "s")
    {
        Some(Purpose::Time(scale))
    } else if names(FRAME) {
        Some(Purpose::Frame)
    } else if names(JOINT) || compact == "name" {
        Some(Purpose::Joint)
    } else {
        (names(BODY) || compact == "id").then_some(Purpose::Body)
    }
}

/// The positions among the columns, with their unit if the labels state one. `verbatim` takes every name as it is.
pub fn named_points(labels: &[Label], verbatim: bool) -> (Vec<PointColumns>, Option<Unit>) {
    let mut triples = [['x', 'y', 'z', 'w'], ['0', '1', '2', '3'], ['1', '2', '3', '4']]
        .iter()
        .map(|axes| find_triples(labels, *axes))
        .find(|triples| !triples.is_empty())
        .unwrap_or_default();
    if verbatim {
        let point = |triple: Triple| {
            let name = labels[triple.columns.x].name.as_deref().or(triple.rest.strip_suffix("_ "));
            PointColumns { name: name.unwrap_or(&triple.rest).into(), ..triple.columns }
        };
        return (triples.into_iter().map(point).collect(), None);
    }
    triples.retain(|triple| !triple.has_fourth && is_position(triple, &labels[triple.columns.x]));
    triples
        .iter_mut()
        .for_each(|triple| triple.columns.name = name_of(&triple.rest, &labels[triple.columns.x], POSITION));
    keep_plainest(&mut triples, labels);
    let unit = triples.first().and_then(|triple| {
        let bracketed = triple.rest.rsplit(['(', '[', '_']).next().map(|unit| unit.trim_matches([')', ']', ' ']));
        labels[triple.columns.x].notes.iter().map(String::as_str).chain(bracketed).find_map(length_unit)
    });
    let mut points: Vec<PointColumns> = triples.into_iter().map(|triple| triple.columns).collect();
    attach_confidences(&mut points, labels);
    // Numbered columns are often sorted as text: 1, 10, 11, 2.
    let names: Vec<String> = points.iter().map(|point| point.name.clone()).collect();
    if words::numbering(&names).is_some_and(|numbers| numbers.iter().collect::<HashSet<_>>().len() == names.len()) {
        points.sort_by_cached_key(|point| words::numbered(&point.name));
    }
    (points, unit)
}

struct Triple {
    columns: PointColumns,
    /// The label with a space for its axis.
    rest: String,
    /// A single letter before the axis, as in `RX` or `_qx`.
    glued: Option<char>,
    /// Whether a `w` follows, as in a quaternion or a box.
    has_fourth: bool,
}

fn find_triples(labels: &[Label], axes: [char; 4]) -> Vec<Triple> {
    let key = |label: &Label, text: String| (text, label.name.clone(), label.notes.first().cloned());
    let mut unused: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (column, label) in labels.iter().enumerate() {
        unused.entry(key(label, label.text.to_ascii_lowercase())).or_default().push_back(column);
    }
    let mut triples = Vec::new();
    for (column, label) in labels.iter().enumerate() {
        let text = label.text.to_ascii_lowercase();
        let twin = |at: usize, axis: char| key(label, format!("{}{axis}{}", &text[..at], &text[at + 1..]));
        let is_whole_number =
            |at: usize| !text[..at].ends_with(char::is_numeric) && !text[at + 1..].contains(char::is_alphanumeric);
        let has_twin = |at: &usize| unused.get(&twin(*at, axes[1])).is_some_and(|columns| !columns.is_empty());
        let places = text.rmatch_indices(axes[0]).map(|(at, _)| at).take(4);
        let Some(at) = places.filter(|&at| !axes[0].is_numeric() || is_whole_number(at)).find(has_twin) else {
            continue;
        };
        let has_fourth = unused.contains_key(&twin(at, axes[3]));
        if axes[0].is_numeric() && (has_fourth || axes[0] == '1' && unused.contains_key(&twin(at, '0'))) {
            continue;
        }
        let mut take = |axis| unused.get_mut(&twin(at, axis))?.pop_front();
        let Some(y) = take(axes[1]) else { continue };
        let columns = PointColumns { x: column, y, z: take(axes[2]), ..PointColumns::default() };
        let mut before = text[..at].chars().rev();
        let glued = before
            .next()
            .filter(|letter| letter.is_ascii_alphabetic() && !before.next().is_some_and(char::is_alphabetic));
        triples.push(Triple {
            columns,
            rest: format!("{} {}", &label.text[..at], &label.text[at + 1..]),
            glued,
            has_fourth,
        });
    }
    // Numbers pass for axes too easily (`price1`, `price2`) unless several joints agree.
    if axes[0].is_numeric() && triples.len() < 5 { Vec::new() } else { triples }
}

fn is_position(triple: &Triple, label: &Label) -> bool {
    let is_other_unit = |note: &String| {
        matches!(words::split(note).first(), Some(word) if word.is_in(&["n", "w", "nm", "nmm", "v"]))
            || note.contains('/')
    };
    let texts = label.notes.iter().chain(&label.name).chain([&triple.rest]);
    !texts.flat_map(|text| words::split(text)).any(|word| word.is_in(NOT_POSITION))
        && !label.notes.iter().any(is_other_unit)
        && triple.glued != Some('q')
}

/// The name without the words of `dropped`, a unit, or the punctuation that they leave.
fn name_of(rest: &str, label: &Label, dropped: &[&str]) -> String {
    let text = label.name.as_deref().unwrap_or(rest);
    let words = words::split(text);
    let is_unit = |word: &Word| {
        words.len() > 1
            && word.span.start > 0
            && word.text != "in"
            && length_unit(&word.text).is_some()
            && !text[..word.span.start].ends_with(char::is_alphanumeric)
            && Some(word) == words.last()
            && label.name.is_none()
    };
    let is_dropped = |word: &Word| word.is_in(dropped) || is_unit(word);
    if label.name.is_some() && !words.iter().any(is_dropped) {
        return text.into();
    }
    let Some((first, last)) =
        words.iter().position(|word| !is_dropped(word)).zip(words.iter().rposition(|word| !is_dropped(word)))
    else {
        return String::new();
    };
    let is_separator = |letter: char| letter.is_whitespace() || "_.-/([])".contains(letter);
    let start = if first == 0 { 0 } else { words[first].span.start };
    let end = words.get(last + 1).map_or(text.len(), |next| next.span.start);
    text[start..end].trim_matches(is_separator).into()
}

/// Of several triples for one joint, keeps the position in space: not `RX` beside `TX`, nor pixels beside metres.
fn keep_plainest(triples: &mut Vec<Triple>, labels: &[Label]) {
    let solid = triples.iter().filter(|triple| triple.columns.z.is_some()).count();
    let wants_depth = 4 * solid > triples.len() - solid;
    triples.retain(|triple| triple.columns.z.is_some() == wants_depth);

    let stem = |triple: &Triple| match (triple.glued, &labels[triple.columns.x].name) {
        (Some(_), None) => {
            let name = &triple.columns.name;
            name.trim_end_matches(|letter: char| letter.is_ascii_alphabetic())
                .trim_end_matches(['_', '.', ' ', ':'])
                .to_owned()
        }
        _ => triple.columns.name.clone(),
    };
    let is_plain = |triple: &Triple| matches!(triple.glued, None | Some('t' | 'p'));
    let plain: HashSet<String> = triples.iter().filter(|triple| is_plain(triple)).map(stem).collect();
    let glued_stems =
        triples.iter().filter(|triple| matches!(triple.glued, Some('t' | 'p'))).map(stem).collect::<HashSet<_>>();
    triples.retain(|triple| is_plain(triple) || !plain.contains(&stem(triple)));
    if glued_stems.len() == triples.len() {
        triples.iter_mut().for_each(|triple| triple.columns.name = stem(triple));
    }

    let is_in_space = |triple: &Triple| words::split(&triple.rest).iter().any(|word| word.is_in(IN_SPACE));
    let in_space: HashSet<String> =
        triples.iter().filter(|triple| is_in_space(triple)).map(|triple| triple.columns.name.clone()).collect();
    triples.retain(|triple| is_in_space(triple) || !in_space.contains(&triple.columns.name));
}

fn attach_confidences(points: &mut [PointColumns], labels: &[Label]) {
    let taken: HashSet<usize> = points.iter().flat_map(PointColumns::all).collect();
    let mut by_name: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (column, label) in labels.iter().enumerate().filter(|(column, _)| !taken.contains(column)) {
        let words = words::split(&label.text);
        let is_confidence = |word: &&Word| word.is_in(CONFIDENCE);
        let trailing = words.iter().rev().take_while(is_confidence).count();
        let leading = words.iter().take_while(is_confidence).count().min(1);
        let rest = if trailing > 0 { &words[..words.len() - trailing] } else { &words[leading..] };
        if rest.len() < words.len() {
            let own = || rest.iter().map(|word| word.text.as_str()).collect();
            by_name.entry(label.name.as_deref().map_or_else(own, words::compact)).or_default().push_back(column);
        }
    }
    for point in points {
        point.confidence = by_name.get_mut(&words::compact(&point.name)).and_then(VecDeque::pop_front);
    }
}

fn length_unit(text: &str) -> Option<Unit> {
    text.parse().ok().filter(|_| text != "none")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each point as `name:x,y,z,confidence`.
    fn points(header: &str) -> String {
        let labels: Vec<Label> =
            header.split(',').map(|text| Label { text: text.into(), ..Label::default() }).collect();
        let describe = |point: &PointColumns| {
            format!("{}:{}", point.name, point.all().map(|column| column.to_string()).collect::<Vec<_>>().join(","))
        };
        named_points(&labels, false).0.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_axis_may_stand_anywhere() {
        assert_eq!(points("t,Thorax_x,Thorax_y,Thorax_z"), "Thorax:1,2,3");
        assert_eq!(points("X_NOSE,Y_NOSE,Z_NOSE,visibility_NOSE"), "NOSE:0,1,2,3");
        assert_eq!(points("HEADX,HEADY,HEADZ"), "HEAD:0,1,2");
        assert_eq!(points("x10,x2,y10,y2,v10,v2"), "2:1,3,5 10:0,2,4");
        assert_eq!(points("Head_posX (mm),Head_posY (mm),Head_posZ (mm),Head_TrackingState"), "Head:0,1,2,3");
    }

    #[test]
    fn other_triples_are_not_points() {
        assert_eq!(points("a_x,a_y,a_z,a_qx,a_qy,a_qz,a_qw,a_vx,a_vy,a_vz,lean_x,lean_y"), "a:0,1,2");
        assert_eq!(points("KneeAngles_x,KneeAngles_y,KneeAngles_z,b_rx,b_ry,b_rz,b_tx,b_ty,b_tz"), "b:6,7,8");
        assert_eq!(points("a_x,a_y,a_z,a_world_x,a_world_y,a_world_z"), "a:3,4,5");
        assert_eq!(points("day,price1,price2,price3"), "");
    }

    #[test]
    fn a_side_before_the_axis_is_not_a_quantity() {
        assert_eq!(points("hand_lx,hand_ly,hand_rx,hand_ry"), "hand_l:0,1 hand_r:2,3");
    }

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
