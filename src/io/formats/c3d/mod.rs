//! C3D, the binary format of motion labs. The header is preferred to the parameters, which writers often get wrong.

mod numbers;
mod parameters;

use std::collections::HashSet;
use std::io::{BufRead, Read};

use glam::Vec3;

use super::{Decoder, fixed_layout};
use crate::detect::Declared;
use crate::error::{Error, Result};
use crate::io::batch::{Batch, Record, check_joints};
use crate::model::{Unit, Up};
use numbers::Processor;
use parameters::Parameters;

/// The second byte of every C3D file.
pub const KEY: u8 = 0x50;
const BLOCK_BYTES: usize = 512;
/// The parameters that list model outputs, which are stored as if they were points.
const NOT_POINTS: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];

struct Header {
    points: usize,
    /// The analog values that follow each frame's points.
    analog_values: usize,
    first_frame: u16,
    last_frame: u16,
    /// Negative where the file stores floats.
    scale: f32,
    data_block: usize,
    rate: f32,
}

pub fn open(mut bytes: Box<dyn BufRead + Send>) -> Result<(Declared, Box<dyn Decoder>)> {
    let mut start = Vec::new();
    read_up_to(&mut bytes, &mut start, BLOCK_BYTES)?;
    let parameters_at = usize::from(start[0]).saturating_sub(1) * BLOCK_BYTES;
    read_up_to(&mut bytes, &mut start, parameters_at + BLOCK_BYTES)?;
    let processor = Processor::from_code(start[parameters_at + 3]).unwrap_or(Processor::Intel);
    let header = Header::parse(&start, processor).ok_or_else(|| Error::new("the C3D header is damaged"))?;
    let data_at = header.data_block.saturating_sub(1) * BLOCK_BYTES;
    if data_at < start.len() {
        return Err(Error::new("the C3D header is damaged: it puts the frames before the parameters"));
    }
    read_up_to(&mut bytes, &mut start, data_at)?;
    let parameters = Parameters::parse(&start[parameters_at..], processor);

    let (kept, names): (Vec<usize>, Vec<String>) = markers(&parameters, header.points).unzip();
    if kept.is_empty() {
        return Err(Error::new("the C3D file has no marker positions, only analog data or model outputs"));
    }
    check_joints(kept.len())?;
    let frames = header.frame_count(&parameters);
    let storage = if header.scale < 0.0 { "floats" } else { "integers" };
    let layout = fixed_layout(format!("the header has {} points, stored as {storage}", header.points));
    let rate = Some(f64::from(header.rate)).filter(|rate| *rate > 0.0).or(parameters.number("POINT", "RATE"));
    let declared = Declared {
        fps: rate.map(|rate| (rate * 1e3).round() / 1e3),
        frames,
        unit: parameters.strings("POINT", "UNITS").first().and_then(|unit| unit.parse().ok()),
        usual_up: Up::Z,
        usual_unit: Some(Unit::Millimetres),
        ..Declared::new("c3d", layout, names)
    };
    Ok((declared, Box::new(Frames { bytes, processor, header, kept, frames_left: frames, frame: Vec::new() })))
}

impl Header {
    fn parse(bytes: &[u8], processor: Processor) -> Option<Self> {
        // The specification counts 16-bit words from 1.
        let word = |number: usize| processor.word(bytes, 2 * (number - 1));
        let float = |number: usize| processor.float(bytes, 2 * (number - 1));
        Some(Self {
            points: word(2)?.into(),
            analog_values: word(3)?.into(),
            first_frame: word(4)?,
            last_frame: word(5)?,
            scale: float(7).filter(|scale| scale.is_normal())?,
            data_block: word(9)?.into(),
            rate: float(11)?,
        })
    }

    /// `None` where the file has outgrown its 16-bit count and gives no other.
    fn frame_count(&self, parameters: &Parameters) -> Option<usize> {
        let field = |name| parameters.number("TRIAL", name);
        let trial = field("ACTUAL_END_FIELD").zip(field("ACTUAL_START_FIELD")).map(|(end, start)| end - start + 1.0);
        let counts = [parameters.number("POINT", "LONG_FRAMES"), parameters.number("POINT", "FRAMES"), trial];
        let long = counts.into_iter().flatten().find(|count| *count > f64::from(u16::MAX));
        let short = self.last_frame.checked_sub(self.first_frame).filter(|_| self.last_frame < u16::MAX);
        long.map(|count| count as usize).or(short.map(|span| usize::from(span) + 1))
    }
}

/// The points that are positions, by their place in a frame.
fn markers(parameters: &Parameters, count: usize) -> impl Iterator<Item = (usize, String)> {
    let strings = |name| {
        let mut strings = parameters.strings("POINT", name);
        strings.resize(count, String::new());
        strings
    };
    let (labels, descriptions) = (strings("LABELS"), strings("DESCRIPTIONS"));
    let distinct = |names: &[String]| names.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len();
    // Old writers cut labels to four letters, and keep the whole name as the description.
    let are_cut = labels.iter().all(|label| label.len() <= 4) && distinct(&descriptions) > distinct(&labels);
    let names = if are_cut { descriptions } else { labels.clone() };
    let outputs: HashSet<String> = NOT_POINTS.iter().flat_map(|name| parameters.strings("POINT", name)).collect();
    let is_output = move |label: &String| {
        let unprefixed = label.rsplit(':').next().unwrap_or(label);
        !label.is_empty() && (outputs.contains(label) || outputs.contains(unprefixed))
    };
    names.into_iter().enumerate().filter(move |(index, _)| !is_output(&labels[*index]))
}

struct Frames {
    bytes: Box<dyn BufRead + Send>,
    processor: Processor,
    header: Header,
    kept: Vec<usize>,
    frames_left: Option<usize>,
    frame: Vec<u8>,
}

impl Decoder for Frames {
    fn width(&self) -> usize {
        self.kept.len()
    }

    fn decode_frame(&mut self, batch: &mut Batch) -> Result<()> {
        let length = (4 * self.header.points + self.header.analog_values) * self.value_bytes();
        self.frame.clear();
        self.bytes.by_ref().take(length as u64).read_to_end(&mut self.frame)?;
        if self.frame.len() < length || self.frames_left == Some(0) {
            batch.is_last = true;
            return Ok(());
        }
        self.frames_left = self.frames_left.map(|left| left - 1);
        let pose: Vec<Vec3> = self.kept.iter().map(|&index| self.point(index).unwrap_or(Vec3::NAN)).collect();
        batch.push(Record::NEXT, &pose, &[])
    }
}

impl Frames {
    fn value_bytes(&self) -> usize {
        if self.header.scale < 0.0 { 4 } else { 2 }
    }

    fn point(&self, index: usize) -> Option<Vec3> {
        let value = |part: usize| {
            let at = (4 * index + part) * self.value_bytes();
            if self.header.scale < 0.0 {
                self.processor.float(&self.frame, at)
            } else {
                Some(f32::from(self.processor.word(&self.frame, at)?.cast_signed()) * self.header.scale)
            }
        };
        // A negative residual marks a point that was not seen.
        (value(3)? >= 0.0).then_some(Vec3::new(value(0)?, value(1)?, value(2)?))
    }
}

/// Grows `buffer` only as bytes come, so that a declared size costs nothing until the file bears it out.
fn read_up_to(bytes: &mut impl Read, buffer: &mut Vec<u8>, length: usize) -> Result<()> {
    bytes.take(length.saturating_sub(buffer.len()) as u64).read_to_end(buffer)?;
    if buffer.len() < length {
        return Err(Error::new("no frames: the C3D file ends inside its header or parameters"));
    }
    Ok(())
}
