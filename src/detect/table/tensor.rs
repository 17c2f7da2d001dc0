//! Makes a table of a tensor, with a row for each frame, so that an array and a CSV of the same numbers agree.

use itertools::Itertools;

use super::axes::{ArrayAxes, ArrayAxis};
use super::shape::{BarePoints, Flattened, Shape};
use crate::container::{Cells, Content, StoredRow, Tensor, Value};
use crate::error::{Error, Result};

/// Training sets stack their takes along an axis too, and seldom fewer than this.
const MAX_USUAL_BODIES: usize = 12;

/// A row holds body after body and joint after joint, each with its values and then its confidence.
pub fn flatten_tensor(tensor: Tensor, name: &str) -> Result<Flattened> {
    let ArrayAxes { frames, bodies, joints, values } = ArrayAxes::of(&tensor)?;
    let Tensor { shape, values: numbers, dimensions, confidences, mut metadata, .. } = tensor;
    let has_confidences = joints.is_some() && !confidences.is_empty();
    let may_be_takes = bodies.length > MAX_USUAL_BODIES && dimensions.is_empty() && metadata.body_names.is_empty();
    let doubt = format!("the array is read as {} people, but may hold many separate takes", bodies.length);
    let points = joints.map(|joints| BarePoints {
        name: name.into(),
        width: Some(values.length),
        parts: vec![(String::new(), joints.length * values.length)],
        further_bodies: bodies.length - 1,
        has_confidences,
        doubt: may_be_takes.then_some(doubt),
    });
    // A flat array may have a column for each frame, so its rows are counted only where it is cut short.
    let is_cut = numbers.get(shape.iter().product::<usize>() - 1).is_none();
    metadata.frames = (joints.is_some() || is_cut).then_some(frames.length);
    // As many names as a flat row has values are its header.
    let is_header = joints.is_none() && metadata.names.len() == values.length;
    let header = is_header.then(|| metadata.names.drain(..).map(|name| Value::Text(name.into())).collect());

    let places = bodies.offsets().cartesian_product(joints.unwrap_or(ArrayAxis::SINGLE).offsets());
    let offsets = places.map(|(body, joint)| body + joint).collect_vec();
    let row = move |frame: usize| {
        let mut row = Vec::with_capacity(offsets.len() * (values.length + 1));
        for start in offsets.iter().map(|offset| frame * frames.stride + offset) {
            for offset in values.offsets() {
                row.push(Value::Number(numbers.get(start + offset)?));
            }
            if has_confidences {
                // The confidences lack the axis of values.
                let point = start / (values.length * values.stride) * values.stride + start % values.stride;
                row.push(Value::Number(confidences.get(point).copied().unwrap_or(f32::NAN).into()));
            }
        }
        Some(StoredRow::Values(row))
    };
    row(0).ok_or_else(|| Error::new("no frames: the file ends inside its first frame"))?;
    let rows = Box::new(header.into_iter().chain((0..frames.length).map_while(row)).map(Ok));
    Ok((Content::Cells(Cells { rows, metadata }), points.is_some().then(|| Shape { points, ..Shape::default() })))
}
