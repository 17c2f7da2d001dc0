//! C3D with Intel floats, in millimetres as lab software expects, with events and no analog channels.

mod parameters;

use std::io::Write;

use glam::{DVec3, Vec3};
use parameters::{MAX_DIMENSION, MAX_TEXT_BYTES, Parameters};

use super::{Format, columns, size};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::{Recording, Unit};

const BLOCK_BYTES: usize = 512;
/// The second byte of every C3D file.
const KEY: u8 = 0x50;
/// A negative scale means that the points are floats.
const SCALE: f32 = -0.1;
/// The header counts frames in 16 bits.
const MAX_HEADER_FRAME: usize = u16::MAX as usize;

/// Where a take's frames go among those of a C3D file, which are evenly spaced.
struct Frames {
    /// The number of the file's first frame, counted from 1.
    first: usize,
    /// For each of the take's frames, its place in the file. A dropped frame leaves a place empty.
    places: Vec<usize>,
    count: usize,
}

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let frames = Frames::of(take, &mut notes);
    size::check(take, frames.count, Format::C3d)?;
    let unit = if take.reading.in_metres() { Unit::Millimetres } else { Unit::None };
    let parameters = parameters(take, &frames, unit, &mut notes)?;
    out.write_all(&header(take, &frames, first_data_block(&parameters)))?;
    out.write_all(&parameters)?;

    // The fourth number is the residual, and a negative one marks a missing point.
    let (joints, scale) = (columns::count(take), unit.scale().recip());
    let encode = |point: Option<Vec3>| point.map_or([0.0, 0.0, 0.0, -1.0], |point| (point * scale).extend(0.0).into());
    let mut row = Vec::new();
    for place in 0..frames.count {
        let frame = frames.places.binary_search(&place).unwrap_or(take.frame_count());
        row.clear();
        row.extend(columns::points(take, frame).flat_map(encode).flat_map(f32::to_le_bytes));
        out.write_all(&row)?;
    }
    let data_bytes = frames.count * joints * size_of::<[f32; 4]>();
    out.write_all(&vec![0; data_bytes.next_multiple_of(BLOCK_BYTES) - data_bytes])?;
    if take.reading.origin != DVec3::ZERO {
        let DVec3 { x, y, z } = take.reading.origin;
        notes.push(format!("a C3D file cannot hold map coordinates, so its origin stands for {x}, {y}, {z}"));
    }
    Ok(notes)
}

impl Frames {
    fn of(take: &Recording, notes: &mut Vec<String>) -> Self {
        let fps = take.reading.fps;
        let mut places = vec![0_usize];
        for pair in take.elapsed().windows(2) {
            let step = ((pair[1] - pair[0]) * fps).round().max(1.0) as usize;
            places.push(places[places.len() - 1].saturating_add(step));
        }
        let count = places[places.len() - 1].saturating_add(1);
        if count > places.len() {
            let dropped = count - places.len();
            notes.push(format!("C3D frames are evenly spaced, so {dropped} dropped frames are written as empty ones"));
        }
        let shifts = places.iter().zip(take.elapsed()).map(|(&place, elapsed)| (place as f64 / fps - elapsed).abs());
        let shift = shifts.fold(0.0, f64::max);
        if shift > take.period() / 2.0 {
            let shift_ms = 1000.0 * shift;
            notes.push(format!(
                "C3D frames are evenly spaced, which shifts some by {shift_ms:.0} ms; --resample avoids that"
            ));
        }
        let start = take.times().first().copied().unwrap_or_default();
        let mut skipped = (start * fps).round();
        if !(0.0..=MAX_HEADER_FRAME.saturating_sub(count) as f64).contains(&skipped) {
            notes.push(format!("a C3D file cannot start at {start} s, so it starts at 0"));
            skipped = 0.0;
        }
        Self { first: skipped as usize + 1, places, count }
    }

    fn last(&self) -> usize {
        self.first + self.count - 1
    }
}

/// Blocks count from 1, and the header is the first.
fn first_data_block(parameters: &[u8]) -> u16 {
    (2 + parameters.len() / BLOCK_BYTES) as u16
}

fn header(take: &Recording, frames: &Frames, data_block: u16) -> Vec<u8> {
    let (parameter_block, analog_values, filled_gap) = (2, 0, 0);
    let words = [columns::count(take), analog_values, frames.first, frames.last().min(MAX_HEADER_FRAME), filled_gap];
    let mut header = vec![parameter_block, KEY];
    header.extend(words.into_iter().flat_map(|word| (word as u16).to_le_bytes()));
    header.extend(SCALE.to_le_bytes());
    header.extend([data_block, analog_values as u16].into_iter().flat_map(u16::to_le_bytes));
    header.extend((take.reading.fps as f32).to_le_bytes());
    header.resize(BLOCK_BYTES, 0);
    header
}

fn parameters(take: &Recording, frames: &Frames, unit: Unit, notes: &mut Vec<String>) -> Result<Vec<u8>> {
    let names: Vec<String> = columns::names(take).collect();
    if names.iter().any(|name| name.len() > MAX_TEXT_BYTES) {
        notes.push(format!("joint names were cut to {MAX_TEXT_BYTES} bytes to fit the C3D file"));
    }
    let mut section = Parameters::new();
    section.group("POINT");
    section.integer("USED", names.len() as u16);
    section.integer("FRAMES", frames.count.min(MAX_HEADER_FRAME) as u16);
    section.floats("LONG_FRAMES", &[], &[frames.count as f32]);
    let data_start = section.integer("DATA_START", 0);
    section.floats("SCALE", &[], &[SCALE]);
    section.floats("RATE", &[], &[take.reading.fps as f32]);
    section.text("UNITS", &unit.to_string());
    section.text("X_SCREEN", "+X");
    section.text("Y_SCREEN", "+Y");
    section.texts("LABELS", &names);
    section.texts("DESCRIPTIONS", &vec![String::new(); names.len()]);
    section.group("ANALOG");
    section.integer("USED", 0);
    section.floats("RATE", &[], &[0.0]);
    section.group("FORCE_PLATFORM");
    section.integer("USED", 0);
    section.group("TRIAL");
    section.long_integer("ACTUAL_START_FIELD", frames.first as u32);
    section.long_integer("ACTUAL_END_FIELD", frames.last() as u32);
    add_events(&mut section, take, frames, notes);

    let mut signature = Signature { unit, ..Signature::of_take(take) };
    if signature.to_string().len() > MAX_DIMENSION * MAX_TEXT_BYTES {
        signature.skeletons = None;
        notes.push("the bones of so many joints do not fit in a C3D file; to keep them, write .npz".into());
    }
    section.group("SKELPLAY");
    section.text("SIGNATURE", &signature.to_string());
    let mut bytes = section.finish()?;
    let block = first_data_block(&bytes).to_le_bytes();
    bytes[data_start..][..2].copy_from_slice(&block);
    Ok(bytes)
}

fn add_events(section: &mut Parameters, take: &Recording, frames: &Frames, notes: &mut Vec<String>) {
    let mut events: Vec<_> = columns::events(take).collect();
    if events.len() > MAX_DIMENSION {
        notes.push(format!("a C3D file holds only the first {MAX_DIMENSION} of the {} events", events.len()));
        events.truncate(MAX_DIMENSION);
    }
    if events.is_empty() {
        return;
    }
    let clock_shift = (frames.first - 1) as f64 * take.period() - take.times()[0];
    let minutes_and_seconds = |time: f64| [(time / 60.0).trunc() as f32, (time % 60.0) as f32];
    let times: Vec<f32> = events.iter().flat_map(|event| minutes_and_seconds(event.time + clock_shift)).collect();
    section.group("EVENT");
    section.integer("USED", events.len() as u16);
    section.texts("LABELS", &events.iter().map(|event| event.name.clone()).collect::<Vec<_>>());
    section.texts("CONTEXTS", &events.iter().map(|event| event.context.clone()).collect::<Vec<_>>());
    section.floats("TIMES", &[2, events.len()], &times);
}
