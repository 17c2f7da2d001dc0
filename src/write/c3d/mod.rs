//! C3D. A take that came from one goes back into it, with the lab's axes, unit and other data. Any other take is written
//! in millimetres, as lab software expects.

mod layout;
mod parameters;

use std::io::Write;

use glam::DVec3;
use layout::Layout;

use super::{Format, size};
use crate::container::c3d::{BLOCK_BYTES, Integers, KEY};
use crate::error::{Error, Result};
use crate::model::Recording;

/// A negative scale means that the points are floats.
const FLOAT_SCALE: f32 = -0.1;

pub fn write(take: &Recording, out: &mut dyn Write, notes: &mut Vec<String>) -> Result<()> {
    let layout = Layout::of(take, notes);
    size::check(take, layout.count, Format::C3d)?;
    let stored = take.lab.as_ref().map(|lab| &*lab.file);
    if layout.moved.is_some_and(|moved| moved.matrix3.determinant() < 0.0)
        && stored.is_some_and(|file| !file.plate_corners().is_empty())
    {
        return Err(Error::new("a C3D file cannot hold a mirror image of force plates").hint("write a .trc file"));
    }
    let mut scale = stored.map_or(FLOAT_SCALE, |file| file.scale);
    let has_unsigned_analogs = stored.is_some_and(|file| file.parameters.has_unsigned_analogs());
    let integers = Integers { scale, points: layout.columns.len(), has_unsigned_analogs };
    // A file of integers stays one, unless a number has outgrown them.
    let overflows = |place| layout.values(place).iter().enumerate().any(|value| integers.word(value).is_none());
    if scale > 0.0 && (0..layout.count).any(overflows) {
        scale = -scale;
    }

    let mut section = parameters::describe(take, &layout, scale, notes);
    // Blocks count from 1, and the header is the first.
    let data_block = 2 + parameters::encode(&section)?.len() / BLOCK_BYTES;
    section.set_word("POINT", "DATA_START", data_block);
    out.write_all(&header(take, &layout, scale, data_block)?)?;
    out.write_all(&parameters::encode(&section)?)?;
    let mut written = 0;
    for values in (0..layout.count).map(|place| layout.values(place)) {
        let floats = values.iter().flat_map(|value| value.to_le_bytes());
        let words = values.iter().enumerate().flat_map(|value| integers.word(value)).flat_map(u16::to_le_bytes);
        let row: Vec<u8> = if scale < 0.0 { floats.collect() } else { words.collect() };
        out.write_all(&row)?;
        written += row.len();
    }
    out.write_all(&vec![0; written.next_multiple_of(BLOCK_BYTES) - written])?;

    if layout.moved.is_some() && stored.is_some_and(|file| file.markers.len() < file.points) {
        notes.push("the markers and plates were moved, and the lab's model outputs are still in its own axes".into());
    }
    if take.reading.origin != DVec3::ZERO {
        let DVec3 { x, y, z } = take.reading.origin;
        notes.push(format!("a C3D file cannot hold map coordinates, so its origin stands for {x}, {y}, {z}"));
    }
    Ok(())
}

fn header(take: &Recording, layout: &Layout, scale: f32, data_block: usize) -> Result<Vec<u8>> {
    let ([samples, channels], parameter_block, filled_gap) = (layout.analog_shape, 2, 0);
    if samples.saturating_mul(channels) > u16::MAX.into() {
        return Err(Error::new("at so low a frame rate, the analog samples do not fit in a C3D file's frames"));
    }
    let word = |value: usize| u16::try_from(value).unwrap_or(u16::MAX).to_le_bytes();
    let counts = [layout.columns.len(), samples * channels, layout.first, layout.last(), filled_gap].map(word).concat();
    let (data, rate) = ([data_block, samples].map(word).concat(), (take.reading.fps as f32).to_le_bytes());
    let mut header = [&[parameter_block, KEY], &counts[..], &scale.to_le_bytes(), &data, &rate].concat();
    header.resize(BLOCK_BYTES, 0);
    Ok(header)
}
