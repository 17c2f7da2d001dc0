//! Reads a tensor as a table with a row for each frame, so that an array and a CSV of the same numbers agree.

use super::reader::Points;
use super::{ReadOptions, table};
use crate::container::table::Table;
use crate::container::{StoredRow, Tensor, Value};
use crate::detect::{ArrayAxes, Shape};
use crate::error::{Error, Result};

pub fn open(mut tensor: Tensor, name: &str, options: &ReadOptions) -> Result<Points> {
    let axes = ArrayAxes::of(&tensor)?;
    let shape = axes.points(&tensor, name).map(|points| Shape { points: Some(points), ..Shape::default() });
    let mut metadata = std::mem::take(&mut tensor.metadata);
    // A flat array may have a column for each frame, so its rows are counted only where it is cut short.
    let is_cut = tensor.values.get(tensor.shape.iter().product::<usize>() - 1).is_none();
    metadata.frames = (shape.is_some() || is_cut).then_some(axes.frames.length);
    // As many names as a flat row has values are its header.
    let is_header = shape.is_none() && metadata.names.len() == axes.values.length;
    let header = is_header.then(|| metadata.names.drain(..).map(|name| Value::Text(name.into())).collect());

    let (offsets, has_confidences) = (axes.point_offsets(), shape.is_some() && !tensor.confidences.is_empty());
    let frames = 0..axes.frames.length;
    let row = move |frame: usize| {
        let mut row = Vec::with_capacity(offsets.len() * (axes.values.length + 1));
        for start in offsets.iter().map(|offset| frame * axes.frames.stride + offset) {
            for offset in axes.values.offsets() {
                row.push(Value::Number(tensor.values.get(start + offset)?));
            }
            if has_confidences {
                let confidence = tensor.confidences.get(axes.point_index(start)).copied().unwrap_or(f32::NAN);
                row.push(Value::Number(confidence.into()));
            }
        }
        Some(StoredRow::Values(row))
    };
    if row(0).is_none() {
        return Err(Error::new("no frames: the file ends inside its first frame"));
    }
    let rows = header.into_iter().chain(frames.map_while(row)).map(Ok);
    table::open(Table::stored(Box::new(rows)), &metadata, shape.as_ref(), options)
}
