//! An array with a place for every track in every frame, of which most are empty. SLEAP starts a new track for each
//! animal that it finds again, so a long video may have hundreds. Only the poses that were seen are kept.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::container::{Array, Batch, Dimension, Metadata, Record, Tracks, check_joints, check_unpacked, stride};
use crate::error::{Error, Result};
use crate::limits::{MAX_BODIES, MAX_SAMPLES};

/// Up to this many bodies are read as columns side by side.
const MAX_DENSE_BODIES: usize = 8;
const AXES: [Dimension; 4] = [Dimension::Frames, Dimension::Bodies, Dimension::Joints, Dimension::Coordinates];

/// The length and the stride of each of `AXES`.
struct Axes([(usize, usize); 4]);

impl Axes {
    /// An axis that the array lacks has the length 1.
    fn of(array: &Array, dimensions: &[Dimension]) -> Self {
        let axis = |index: usize| (array.shape[index], stride(&array.shape, index, array.is_column_major));
        Self(AXES.map(|wanted| dimensions.iter().position(|own| *own == wanted).map_or((1, 1), axis)))
    }

    fn lengths(&self) -> [usize; 4] {
        self.0.map(|(length, _)| length)
    }

    fn place(&self, index: usize) -> [usize; 4] {
        self.0.map(|(length, stride)| index / stride % length)
    }
}

pub fn applies(array: &Array, dimensions: &[Dimension]) -> bool {
    let [_, bodies, _, coordinates] = Axes::of(array, dimensions).lengths();
    AXES.iter().all(|axis| dimensions.contains(axis)) && bodies > MAX_DENSE_BODIES && coordinates == 2
}

/// `scores` has the shape of `array` without its coordinates.
pub fn read(array: &Array, scores: Option<&Array>, dimensions: &[Dimension], mut metadata: Metadata) -> Result<Tracks> {
    let axes = Axes::of(array, dimensions);
    let [frames, bodies, joints, _] = axes.lengths();
    check_joints(joints)?;
    if bodies > MAX_BODIES {
        return Err(Error::new(format!("{bodies} tracks are more than the limit of {MAX_BODIES}")));
    }
    check_unpacked(frames.min(MAX_SAMPLES) * size_of::<Record>())?;
    // For each frame and body, the x, y and confidence of each joint.
    let mut poses: BTreeMap<[usize; 2], Vec<Vec3>> = BTreeMap::new();
    array.for_each_present(|index, number| {
        let [frame, body, joint, coordinate] = axes.place(index);
        poses.entry([frame, body]).or_insert_with(|| vec![Vec3::NAN; joints])[joint][coordinate] = number as f32;
        check_unpacked(2 * poses.len() * (size_of::<Record>() + joints * size_of::<Vec3>()))
    })?;
    let others: Vec<Dimension> = dimensions.iter().copied().filter(|own| *own != Dimension::Coordinates).collect();
    if let Some(scores) = scores.filter(|scores| scores.shape.len() == others.len()) {
        let axes = Axes::of(scores, &others);
        scores.for_each_present(|index, level| {
            let [frame, body, joint, _] = axes.place(index);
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
    Ok(Tracks {
        metadata,
        evidence: "the array has x and y for each joint of each track".into(),
        decoder: Box::new(batch),
    })
}
