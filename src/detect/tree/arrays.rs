//! Makes a tensor of an array, with the names, times and scores beside it.

use super::route::{Step, follow};
use super::siblings::Siblings;
use super::{Flattened, short_tracks};
use crate::container::{Dimension, Metadata, Tensor, Tree};
use crate::error::Result;

pub fn flatten(tree: &Tree, route: &[Step]) -> Result<Flattened> {
    let (array, siblings) =
        (follow(tree, route).array().expect("the survey found an array"), Siblings::of(tree, route));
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
    if short_tracks::applies(array, &dimensions) {
        return short_tracks::read(array, scores, &dimensions, metadata).map(Flattened::Tracks);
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
    Ok(Flattened::Tensor(Tensor { shape, values, is_column_major, dimensions, confidences, metadata }))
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
