//! Makes a tensor of an array, with the names, times and scores beside it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::route::Step;
use super::siblings::Siblings;
use crate::container::{
    Array, Batch, Content, Dimension, Metadata, Record, Tensor, Tracks, Tree, check_joints, check_unpacked,
};
use crate::detect::{ArrayAxis, Flattened, flatten_tensor};
use crate::error::{Error, Result};
use crate::limits::{MAX_BODIES, MAX_SAMPLES};

/// Up to this many bodies are read as columns side by side.
const MAX_DENSE_BODIES: usize = 8;

pub fn flatten(array: &Array, tree: &Tree, route: &[Step], name: &str) -> Result<Flattened> {
    let siblings = Siblings::of(tree, route);
    let (shape, mut metadata) = (array.shape.clone(), siblings.facts());
    // With no axis for people, the bodies are the segments of one, as in physics engines.
    match siblings.body_names(&shape) {
        Some(people) if shape.len() > 3 => metadata.body_names = people,
        Some(segments) if shape.len() == 3 && siblings.joint_names(&shape).is_none() => metadata.names = segments,
        _ => {}
    }
    // A flat row has a name for each value or for each joint.
    let flat_joints = shape.iter().filter(|_| shape.len() == 2).flat_map(|length| [length / 3, length / 2, length / 4]);
    siblings.add_names(&shape.iter().copied().chain(flat_joints).collect::<Vec<_>>(), &mut metadata);
    siblings.add_stamps(&shape, &mut metadata);
    let dimensions = siblings.dimensions(shape.len()).unwrap_or_else(|| dimensions(&shape, &metadata));
    siblings.add_start(shape.iter().copied().max().unwrap_or(0), array.is_column_major, &mut metadata);

    let scores = siblings.confidences(&shape);
    if let [Some(_), Some(bodies), Some(_), Some(values)] =
        ArrayAxis::named(&ArrayAxis::all(&shape, false), &dimensions)
        && bodies.length > MAX_DENSE_BODIES
        && values.length == 2
    {
        return Ok((Content::Tracks(short_tracks(array, scores, &dimensions, metadata)?), None));
    }
    let confidences = match scores {
        Some(scores) if scores.is_column_major == array.is_column_major => {
            let values = scores.values()?;
            (0..).map_while(|index| values.get(index)).map(|level| level as f32).collect()
        }
        Some(scores) if scores.is_column_major => scores.numbers()?.iter().map(|level| *level as f32).collect(),
        _ => Vec::new(),
    };
    let (values, is_column_major) = (array.values()?, array.is_column_major);
    flatten_tensor(Tensor { shape, values, is_column_major, dimensions, confidences, metadata }, name)
}

/// What the lengths of the names and the times show that a shape alone does not. Otherwise empty.
fn dimensions(shape: &[usize], metadata: &Metadata) -> Vec<Dimension> {
    use Dimension::{Bodies, Coordinates, Frames, Joints};
    let is_joints = |length: usize| length == metadata.names.len();
    let is_frames = |length: usize| length == metadata.stamps.len();
    let is_bodies = |length: usize| length == metadata.body_names.len();
    // Where no names count the bodies, there are fewer of them than frames.
    let fit = |bodies: usize, frames: usize| is_bodies(bodies) || !is_bodies(frames) && frames > bodies.max(4);
    match *shape {
        // skelplay's own files, whatever their lengths.
        [_, _, 3] if metadata.signature.is_some() => vec![Frames, Joints, Coordinates],
        // Two bodies and two coordinates look alike, but the coordinates are always next to the joints.
        [bodies, 2 | 3, joints, frames] if is_joints(joints) && (fit(bodies, frames) || joints > 4 && frames > 4) => {
            vec![Bodies, Coordinates, Joints, Frames]
        }
        [frames, joints, values @ (2 | 3), bodies]
            if is_joints(joints) && fit(bodies, frames) && (bodies != 3 || values == 3 || is_bodies(3)) =>
        {
            vec![Frames, Joints, Coordinates, Bodies]
        }
        [frames, joints, 2..=4] if is_frames(frames) && joints > 4 => vec![Frames, Joints, Coordinates],
        [joints, frames, 2..=4] if is_frames(frames) && joints > 4 => vec![Joints, Frames, Coordinates],
        _ => Vec::new(),
    }
}

/// An array's axes of frames, bodies, joints and coordinates. One that it lacks has the length 1.
fn named_axes(array: &Array, dimensions: &[Dimension]) -> [ArrayAxis; 4] {
    let named = ArrayAxis::named(&ArrayAxis::all(&array.shape, array.is_column_major), dimensions);
    named.map(|axis| axis.unwrap_or(ArrayAxis::SINGLE))
}

/// Keeps only the poses that were seen. SLEAP starts a new track for each animal that it finds again, so a long video
/// may have hundreds, which are empty in most frames. `scores` has the shape of `array` without its coordinates.
fn short_tracks(array: &Array, scores: Option<&Array>, order: &[Dimension], mut metadata: Metadata) -> Result<Tracks> {
    let place = |axes: [ArrayAxis; 4], index: usize| axes.map(|axis| index / axis.stride % axis.length);
    let axes = named_axes(array, order);
    let [frames, bodies, joints, _] = axes.map(|axis| axis.length);
    check_joints(joints)?;
    if bodies > MAX_BODIES {
        return Err(Error::new(format!("{bodies} tracks are more than the limit of {MAX_BODIES}")));
    }
    check_unpacked(frames.min(MAX_SAMPLES) * size_of::<Record>())?;
    // For each frame and body, the x, y and confidence of each joint.
    let mut poses: BTreeMap<[usize; 2], Vec<Vec3>> = BTreeMap::new();
    array.for_each_present(|index, number| {
        let [frame, body, joint, coordinate] = place(axes, index);
        poses.entry([frame, body]).or_insert_with(|| vec![Vec3::NAN; joints])[joint][coordinate] = number as f32;
        check_unpacked(2 * poses.len() * (size_of::<Record>() + joints * size_of::<Vec3>()))
    })?;
    let others: Vec<Dimension> = order.iter().copied().filter(|own| *own != Dimension::Coordinates).collect();
    if let Some(scores) = scores.filter(|scores| scores.shape.len() == others.len()) {
        let axes = named_axes(scores, &others);
        scores.for_each_present(|index, level| {
            let [frame, body, joint, _] = place(axes, index);
            let point = poses.get_mut(&[frame, body]).and_then(|pose| pose.get_mut(joint));
            point.into_iter().for_each(|point| point.z = level.clamp(0.0, 1.0) as f32);
            Ok(())
        })?;
    }

    let (mut batch, mut next_frame) = (Batch::new(joints), 0);
    let body_names = std::mem::take(&mut metadata.body_names);
    for ([frame, body], pose) in poses {
        (next_frame..frame).try_for_each(|_| batch.push_gap())?;
        let name = body_names.get(body).filter(|_| body_names.len() == bodies).cloned();
        let id = Some(name.unwrap_or_else(|| (body + 1).to_string()).into());
        let (points, levels): (Vec<Vec3>, Vec<f32>) = pose.iter().map(|point| (point.with_z(0.0), point.z)).unzip();
        let record = Record { starts_frame: frame >= next_frame, id, ..Record::NEXT };
        batch.push(record, &points, if scores.is_some() { &levels } else { &[] })?;
        next_frame = frame + 1;
    }
    (next_frame..frames).try_for_each(|_| batch.push_gap())?;
    if metadata.names.len() != joints {
        (metadata.names, metadata.bones) = (vec![String::new(); joints], Vec::new());
    }
    let evidence = "the array has x and y for each joint of each track".into();
    Ok(Tracks::whole(metadata, evidence, batch))
}
