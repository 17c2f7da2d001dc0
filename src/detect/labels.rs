//! Which of a header's triples are joint positions, what they are called, and where their confidences are.

use std::collections::{HashMap, HashSet, VecDeque};

use super::columns::PointColumns;
use super::triples::{self, Label, Triple};
use super::words::{self, Word};
use crate::model::Unit;

#[rustfmt::skip]
const POSITION: &[&str] = &[
    "pos", "position", "positions", "crd", "coord", "coords", "coordinate", "coordinates", "location", "loc",
    "translation", "world", "global",
];
/// Where a joint has two positions, these mark the one in space and not in the picture.
const IN_SPACE: &[&str] = &["world", "global"];
/// These come in threes too.
#[rustfmt::skip]
const NOT_POSITION: &[&str] = &[
    "angle", "angles", "rot", "rotation", "rotations", "orientation", "ori", "orient", "quat", "quaternion", "euler",
    "vel", "velocity", "speed", "acc", "accel", "acceleration", "gyro", "gyr", "mag", "force", "moment", "torque",
    "power", "cop", "grf", "scale", "direction", "normal", "error", "std", "bbox", "deg", "degrees", "rad",
    "min", "max",
];
/// Newtons, watts and volts.
const NOT_LENGTH: &[&str] = &["n", "w", "nm", "nmm", "v"];
#[rustfmt::skip]
const CONFIDENCE: &[&str] = &[
    "conf", "confidence", "visibility", "vis", "visible", "likelihood", "score", "prob", "probability", "state",
    "status", "trackingstate", "tracking", "tracked", "inferred", "quality", "level", "c", "v", "p", "s",
];
/// A letter before the axis that still means a place: translation, position.
const PLACE_LETTERS: [char; 2] = ['t', 'p'];

/// Every triple as a point, under its name as it stands.
pub fn all_points(labels: &[Label]) -> Vec<PointColumns> {
    let point = |Triple { columns, rest, .. }| {
        let name = labels[columns.x].name.as_deref().or(rest.strip_suffix("_ ")).unwrap_or(&rest);
        PointColumns { name: name.into(), ..columns }
    };
    triples::find(labels).into_iter().map(point).collect()
}

/// The positions among the columns, with their unit if the labels state one.
pub fn named_points(labels: &[Label]) -> (Vec<PointColumns>, Option<Unit>) {
    let mut triples = triples::find(labels);
    triples.retain(|triple| is_position(triple, &labels[triple.columns.x]));
    for triple in &mut triples {
        triple.columns.name = name_of(triple, &labels[triple.columns.x]);
    }
    keep_one_dimension(&mut triples);
    keep_places(&mut triples, labels);
    keep_those_in_space(&mut triples);
    let unit = triples.first().and_then(|triple| unit_of(triple, &labels[triple.columns.x]));
    let mut points: Vec<PointColumns> = triples.into_iter().map(|triple| triple.columns).collect();
    attach_confidences(&mut points, labels);
    // Numbered columns are often sorted as text: 1, 10, 11, 2.
    let names: Vec<String> = points.iter().map(|point| point.name.clone()).collect();
    if words::numbering(&names).is_some_and(|numbers| numbers.iter().collect::<HashSet<_>>().len() == names.len()) {
        points.sort_by_cached_key(|point| words::numbered(&point.name));
    }
    (points, unit)
}

fn is_position(triple: &Triple, label: &Label) -> bool {
    let is_other_unit =
        |note: &String| note.contains('/') || words::split(note).first().is_some_and(|word| word.is_in(NOT_LENGTH));
    let names_other_quantity = |text: &String| {
        // Splitting by case cuts an abbreviation such as `CoP` in two.
        let mut parts = text.split(|letter: char| !letter.is_alphanumeric());
        words::split(text).iter().any(|word| word.is_in(NOT_POSITION))
            || parts.any(|part| NOT_POSITION.contains(&&*part.to_lowercase()))
    };
    let is_quaternion = triple.has_fourth || triple.glued == Some('q');
    !is_quaternion
        && !label.notes.iter().any(is_other_unit)
        && !label.notes.iter().chain(&label.name).chain([&triple.rest]).any(names_other_quantity)
}

/// The label without its axis, its words for a position, its unit, or the punctuation that they leave.
fn name_of(triple: &Triple, label: &Label) -> String {
    let text = label.name.as_deref().unwrap_or(&triple.rest);
    let mut words = words::split(text);
    if label.name.is_some() && !words.iter().any(|word| word.is_in(POSITION)) {
        return text.into();
    }
    let is_unit = |word: &Word| {
        word.text != "in" && length_unit(&word.text).is_some() && text[..word.span.start].ends_with(is_punctuation)
    };
    let mut end = text.len();
    while let Some(last) = words.pop_if(|last| last.is_in(POSITION) || is_unit(last)) {
        end = last.span.start;
    }
    let start = match words.iter().position(|word| !word.is_in(POSITION)) {
        Some(0) => 0,
        Some(first) => words[first].span.start,
        None => end,
    };
    text[start..end].trim_matches(is_punctuation).into()
}

fn is_punctuation(letter: char) -> bool {
    letter.is_whitespace() || "_.-/([])".contains(letter)
}

fn unit_of(triple: &Triple, label: &Label) -> Option<Unit> {
    let ending = triple.rest.rsplit(['(', '[', '_']).next().map(|unit| unit.trim_matches([')', ']', ' ']));
    label.notes.iter().map(String::as_str).chain(ending).find_map(length_unit)
}

/// Pairs beside triples are pixels or a lean, unless nearly all are pairs.
fn keep_one_dimension(triples: &mut Vec<Triple>) {
    let solid = triples.iter().filter(|triple| triple.columns.z.is_some()).count();
    let wants_depth = 5 * solid > triples.len();
    triples.retain(|triple| triple.columns.z.is_some() == wants_depth);
}

/// Drops `RX` beside `TX`, and `Head_vx` beside `Head_x`.
fn keep_places(triples: &mut Vec<Triple>, labels: &[Label]) {
    let joint = |triple: &Triple| {
        let mut name = triple.columns.name.as_str();
        if triple.glued.is_some() && labels[triple.columns.x].name.is_none() {
            name = name.trim_end_matches(char::is_alphabetic).trim_end_matches(['_', '.', ' ', ':']);
        }
        name.to_owned()
    };
    let is_place = |triple: &Triple| triple.glued.is_none_or(|letter| PLACE_LETTERS.contains(&letter));
    let placed: HashSet<String> = triples.iter().filter(|triple| is_place(triple)).map(joint).collect();
    triples.retain(|triple| is_place(triple) || !placed.contains(&joint(triple)));
    if placed.len() == triples.len() && triples.iter().all(|triple| triple.glued.is_some() && is_place(triple)) {
        triples.iter_mut().for_each(|triple| triple.columns.name = joint(triple));
    }
}

fn keep_those_in_space(triples: &mut Vec<Triple>) {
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
        named_points(&labels).0.iter().map(describe).collect::<Vec<_>>().join(" ")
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
}
