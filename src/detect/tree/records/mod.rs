//! Reads poses that lie in lists of frames and people.

mod grouping;
mod part;

use glam::{DVec3, Vec3};

use super::beside::Beside;
use super::frames::{self, Place, Places};
use super::pose::RunReader;
use super::route::{Step, follow};
use super::survey::Poses;
use super::vocabulary::split_part;
use crate::container::{Batch, Metadata, Record, Stamps, Tracks, Tree, check_joints};
use crate::error::{Error, Result};
use part::{Part, Sighting};

/// Past this, `f32` rounds a coordinate in metres by millimetres, so an origin is subtracted first.
const MAX_PLAIN_COORDINATE: f64 = 1e5;

/// One person in one frame, or a frame with nobody.
struct Pose<'a> {
    place: Place<'a>,
    /// One for each part; none at all where nothing was seen.
    parts: Vec<Sighting<'a>>,
}

pub fn tracks(tree: &Tree, route: &[Step], found: &Poses) -> Result<Tracks> {
    let frame_level = frames::frame_level(&found.levels);
    let whole_route = [route, &found.parts[0]].concat();
    let places = Places::along(tree, &whole_route, frame_level);
    let lists = route.iter().filter(|step| **step == Step::Each).count();
    let mut poses = read_poses(&places.all, found, frame_level == Some(lists))?;
    let grouping = grouping::group(&mut poses, &places, found.levels.len(), frame_level);

    let beside = Beside::of(tree, &whole_route);
    let mut parts = Vec::new();
    for (index, route) in found.parts.iter().enumerate() {
        let sightings: Vec<&Sighting> = poses.iter().filter_map(|pose| pose.parts.get(index)).collect();
        parts.push(Part::of(&sightings, route, &beside)?);
    }
    let names = names(&parts, found);
    check_joints(names.len())?;
    if names.is_empty() {
        return Err(Error::new("nobody was tracked: every joint is missing in every frame"));
    }
    let mut metadata = Metadata {
        stamps_are: grouping.stamps,
        has_untracked_people: grouping.is_untracked,
        origin: origin(&poses),
        bones: if parts.len() == 1 { beside.bones(&names) } else { Vec::new() },
        names,
        ..beside.facts()
    };
    if grouping.stamps == Stamps::Absent {
        let frames = grouping.records.iter().filter(|record| record.starts_frame).count();
        beside.add_stamps(&[frames], &mut metadata);
    }
    let batch = batch(&poses, grouping.records, &parts, &metadata)?;
    Ok(Tracks { metadata, evidence: parts[0].evidence().into(), decoder: Box::new(batch) })
}

/// `runs_are_frames` says what an array of several poses counts: frames, or else people.
fn read_poses<'a>(places: &[Place<'a>], found: &Poses, runs_are_frames: bool) -> Result<Vec<Pose<'a>>> {
    let mut readers: Vec<_> = found.parts.iter().map(|_| (RunReader::default(), part::Scores::default())).collect();
    let mut poses: Vec<Pose> = Vec::with_capacity(places.len());
    for place in places {
        let first = poses.len();
        poses.push(Pose { place: *place, parts: Vec::new() });
        for (index, (route, (reader, scores))) in found.parts.iter().zip(&mut readers).enumerate() {
            let runs = reader.read(follow(place.holder, route))?;
            let (count, scores) = (runs.len(), scores.beside(place.holder, route)?);
            for (number, run) in runs.into_iter().enumerate() {
                if first + number == poses.len() {
                    let index = if runs_are_frames { number } else { place.index };
                    poses.push(Pose { place: Place { index, ..*place }, parts: Vec::new() });
                }
                if run.has_a_place() {
                    let own = scores.chunks((scores.len() / count).max(1)).nth(number).unwrap_or_default();
                    let parts = &mut poses[first + number].parts;
                    parts.resize_with(found.parts.len(), Sighting::default);
                    parts[index] = Sighting { run, scores: own.iter().map(|score| *score as f32).collect() };
                }
            }
        }
    }
    Ok(poses)
}

/// Where several parts were seen, each is a body of its own, known by the prefix of its names.
fn names(parts: &[Part], found: &Poses) -> Vec<String> {
    if parts.iter().filter(|part| !part.names.is_empty()).count() == 1 {
        return parts.iter().flat_map(|part| part.names.clone()).collect();
    }
    let mut names = Vec::new();
    for (part, route) in parts.iter().zip(&found.parts) {
        let prefix =
            route.iter().filter_map(Step::name).flat_map(|key| split_part(key).0).collect::<Vec<_>>().join("_");
        names.extend(part.names.iter().enumerate().map(|(index, name)| match name.is_empty() {
            true => format!("{prefix}:{index}"),
            false => format!("{prefix}:{name}"),
        }));
    }
    names
}

fn origin(poses: &[Pose]) -> DVec3 {
    let runs = poses.iter().flat_map(|pose| &pose.parts).map(|sighting| &sighting.run);
    let mut points = runs.filter(|run| run.width() >= Some(3)).filter_map(|run| run.numbers.first_chunk());
    let first = points.find(|point| DVec3::from_array(**point).is_finite()).copied().map(DVec3::from_array);
    let far =
        |point: DVec3| DVec3::select(point.abs().cmpgt(DVec3::splat(MAX_PLAIN_COORDINATE)), point.round(), DVec3::ZERO);
    first.map(far).unwrap_or_default()
}

fn batch(poses: &[Pose], records: Vec<Record>, parts: &[Part], metadata: &Metadata) -> Result<Batch> {
    let (width, origin) = (metadata.names.len(), metadata.origin);
    let mut batch = Batch::new(width);
    let (mut points, mut confidences) = (Vec::new(), Vec::new());
    for (pose, record) in poses.iter().zip(records) {
        points.clear();
        confidences.clear();
        for (part, sighting) in parts.iter().zip(&pose.parts) {
            let start = points.len();
            points.resize(start + part.names.len(), Vec3::NAN);
            confidences.resize(points.len(), f32::NAN);
            for (joint, point, confidence) in part.points(sighting) {
                let is_lost = origin != DVec3::ZERO && point == DVec3::ZERO;
                points[start + joint] = if is_lost { Vec3::NAN } else { (point - origin).as_vec3() };
                confidences[start + joint] = confidence;
            }
        }
        let has_confidences = confidences.iter().any(|confidence| !confidence.is_nan());
        batch.push(record, &points, if has_confidences { &confidences } else { &[] })?;
    }
    Ok(batch)
}
