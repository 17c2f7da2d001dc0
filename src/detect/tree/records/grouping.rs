//! Puts poses in order, parts them into frames, and judges whether their ids follow people.

use std::collections::HashSet;

use super::Pose;
use crate::container::{Record, Stamps};
use crate::detect::tree::frames::{Id, Place, Places};
use crate::model::stats::median;

pub struct Grouping {
    /// One for each pose.
    pub records: Vec<Record>,
    pub stamps: Stamps,
    /// Whether a frame has several people, and no ids tell them apart.
    pub is_untracked: bool,
}

pub(super) fn group(poses: &mut [Pose], places: &Places, levels: usize, frame_level: Option<usize>) -> Grouping {
    let seen = || poses.iter().filter(|pose| !pose.parts.is_empty()).map(|pose| &pose.place);
    let has_numbers =
        poses.iter().any(|pose| pose.place.number.is_some()) && seen().all(|place| place.number.is_some());
    let has_times = poses.iter().any(|pose| pose.place.time.is_some());
    let has_ids = seen().all(|place| place.id.is_some());
    let first_id = seen().next().and_then(|first| first.id);
    let has_several_ids = has_ids && places.has_sure_ids && seen().any(|own| own.id != first_id);
    // Detections are listed one by one, or person by person, and only their stamps show which share a frame.
    let is_by_stamp = frame_level.is_some_and(|depth| depth > 0) || levels == 1 && (has_numbers || has_several_ids);
    let stamp = |place: &Place| place.number.filter(|_| has_numbers).or(place.time).unwrap_or(place.index as f64);
    if places.is_unordered || is_by_stamp && has_several_ids {
        poses.sort_by(|a, b| stamp(&a.place).total_cmp(&stamp(&b.place)));
    }
    let starts = if is_by_stamp && has_several_ids && !has_numbers && has_times {
        starts_by_clock(poses)
    } else {
        let key = |pose: &Pose| if is_by_stamp { stamp(&pose.place) } else { pose.place.index as f64 };
        (0..poses.len()).map(|index| index == 0 || key(&poses[index]) != key(&poses[index - 1])).collect()
    };
    let frames = seen_by_frame(poses, &starts);
    let is_tracked = has_ids && ids_follow_people(&frames, places.has_sure_ids);
    let is_fractional = poses.iter().filter_map(|pose| pose.place.number).any(|number| number.fract() != 0.0);
    let stamps = match (has_times, has_numbers) {
        (true, _) => Stamps::Times(places.time_unit),
        (_, true) if is_fractional => Stamps::Times(None),
        (_, true) => Stamps::FrameNumbers,
        _ => Stamps::Absent,
    };
    let record = |(pose, starts_frame): (&Pose, bool)| Record {
        starts_frame,
        stamp: if has_times { pose.place.time } else { pose.place.number }.unwrap_or(f64::NAN),
        id: pose.place.id.filter(|_| is_tracked).map(|id| match id {
            Id::Number(number) => number.to_string().into(),
            Id::Text(text) => text.into(),
        }),
        line: None,
    };
    let is_untracked = !is_tracked && frames.iter().any(|people| people.len() > 1);
    Grouping { records: poses.iter().zip(starts).map(record).collect(), stamps, is_untracked }
}

/// Each person may be stamped a moment after the last, so a frame lasts until half a period has passed.
fn starts_by_clock(poses: &[Pose]) -> Vec<bool> {
    let mut last_times = std::collections::HashMap::new();
    let steps =
        poses.iter().filter_map(|Pose { place, .. }| Some(place.time? - last_times.insert(place.id, place.time?)?));
    let period = median(steps).unwrap_or(0.0);
    let mut start = f64::NEG_INFINITY;
    let starts = |pose: &Pose| {
        let is_later = pose.place.time.is_none_or(|time| time - start > period / 2.0);
        start = pose.place.time.filter(|_| is_later).unwrap_or(start);
        is_later
    };
    poses.iter().map(starts).collect()
}

fn seen_by_frame<'a>(poses: &[Pose<'a>], starts: &[bool]) -> Vec<Vec<Option<Id<'a>>>> {
    let mut frames: Vec<Vec<_>> = Vec::new();
    for (pose, starts_frame) in poses.iter().zip(starts) {
        frames.extend(starts_frame.then(Vec::new));
        if let Some(people) = frames.last_mut().filter(|_| !pose.parts.is_empty()) {
            people.push(pose.place.id);
        }
    }
    frames
}

/// They do not if one is given twice in a frame, if hardly any comes again, or if they only number each frame's list.
fn ids_follow_people(frames: &[Vec<Option<Id>>], are_named_as_such: bool) -> bool {
    let is_distinct = |people: &Vec<_>| people.len() < 2 || people.iter().collect::<HashSet<_>>().len() == people.len();
    let sightings = frames.iter().map(Vec::len).sum::<usize>();
    let recur = frames.len() == 1 || 2 * frames.iter().flatten().collect::<HashSet<_>>().len() <= sightings;
    let number = |id: &Option<Id>| match id {
        Some(Id::Number(number)) => Some(*number),
        Some(Id::Text(text)) => text.parse().ok(),
        None => None,
    };
    let counts_from =
        |first: u64| frames.iter().all(|ids| ids.iter().zip(first..).all(|(id, n)| number(id) == Some(n)));
    frames.iter().all(is_distinct) && recur && (are_named_as_such || !counts_from(0) && !counts_from(1))
}
