//! C3D, the binary format of motion labs. The header is preferred to the parameters, which writers often get wrong.

mod header;
mod numbers;
mod parameters;

use std::collections::HashSet;
use std::io::{BufReader, Read};

use encoding_rs::UTF_8;
use glam::Vec3;

use super::text::undecodable_warning;
use super::{Batch, Content, Decoder, Head, Input, Metadata, Probe, Record, Stamps, Tracks, check_joints};
use crate::error::{Error, Result};
use crate::model::{Event, LeftOut, Unit, Up, without_prefix};
use header::Header;
use numbers::Processor;
use parameters::Parameters;

/// The second byte of every C3D file.
const KEY: u8 = 0x50;
const BLOCK_BYTES: usize = 512;
/// The points that are read at a time: 4,000 frames of a Kinect.
const BATCH_POINTS: usize = 100_000;
/// The parameters that list model outputs, which are stored as if they were points.
const MODEL_OUTPUTS: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];

pub fn probe(head: &Head) -> Probe {
    Probe::from(head.bytes.get(1) == Some(&KEY) && head.bytes.iter().take(64).any(|byte| *byte == 0))
}

pub fn open(input: Input) -> Result<Content> {
    let encoding = input.encoding.unwrap_or(UTF_8);
    let (mut bytes, mut start) = (BufReader::new(input.into_reader()), Vec::new());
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
    let parameters = Parameters::parse(&start[parameters_at..], processor, encoding);

    let mut metadata = metadata(&header, &parameters);
    let kept = markers(&parameters, header.points, &mut metadata);
    if kept.is_empty() {
        return Err(Error::new("the C3D file has no marker positions, only analog data or model outputs"));
    }
    check_joints(kept.len())?;
    let storage = if header.scale < 0.0 { "floats" } else { "integers" };
    let evidence = format!("the header has {} points, stored as {storage}", header.points);
    let (first, fps) = (header.frames_before(&parameters), metadata.fps.unwrap_or(f64::NAN));
    let frames = first..metadata.frames.map_or(usize::MAX, |count| first.saturating_add(count));
    let decoder = Box::new(Frames { bytes, processor, header, kept, frames, fps, frame: Vec::new() });
    Ok(Content::Tracks(Tracks { metadata, evidence, decoder }))
}

fn metadata(header: &Header, parameters: &Parameters) -> Metadata {
    let rate = Some(f64::from(header.rate)).filter(|rate| *rate > 0.0).or(parameters.number("POINT", "RATE"));
    let events = events(parameters);
    Metadata {
        fps: rate.map(|rate| (rate * 1e3).round() / 1e3),
        stamps_are: Stamps::Times(Some(1.0)),
        frames: header.frame_count(parameters),
        unit: parameters.strings("POINT", "UNITS").first().and_then(|unit| unit_starting(unit)),
        signature: parameters.long_text("SKELPLAY", "SIGNATURE"),
        usual_up: Some(Up::Z),
        usual_unit: Some(Unit::Millimetres),
        events: if events.is_empty() { header.events.clone() } else { events },
        left_out: (parameters.strings("ANALOG", "LABELS").into_iter())
            .filter(|name| header.analog_values > 0 && !name.is_empty())
            .map(|name| LeftOut { name, reason: "it is an analog channel".into() })
            .collect(),
        ..Metadata::default()
    }
}

/// A writer may cut the unit's name to the field's four letters.
fn unit_starting(text: &str) -> Option<Unit> {
    let start = text.to_lowercase();
    let is_cut = |name: &&str| start.len() > 2 && name.starts_with(&start);
    ["metres", "meters", "centimetres", "millimetres", "inches"].into_iter().find(is_cut).unwrap_or(text).parse().ok()
}

fn events(parameters: &Parameters) -> Vec<Event> {
    let mut contexts = parameters.strings("EVENT", "CONTEXTS").into_iter();
    let used = parameters.number("EVENT", "USED").map_or(usize::MAX, |used| used as usize);
    let times = parameters.floats("EVENT", "TIMES");
    let times = times.chunks_exact(2).map(|time| 60.0 * f64::from(time[0]) + f64::from(time[1]));
    let event = |(name, time)| Event { name, context: contexts.next().unwrap_or_default(), time };
    let events = parameters.strings("EVENT", "LABELS").into_iter().zip(times).take(used).map(event);
    events.filter(|event| event.time.is_finite()).collect()
}

/// The places in a frame of the points that are positions. Their names, and the other points, go into `metadata`.
fn markers(parameters: &Parameters, count: usize, metadata: &mut Metadata) -> Vec<usize> {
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
    if let Some(name) = names.iter().find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        metadata.warnings.push(undecodable_warning(format_args!("the label {name}")));
    }
    let lists = MODEL_OUTPUTS.map(|list| (list, parameters.strings("POINT", list).into_iter().collect::<HashSet<_>>()));
    let mut kept = Vec::new();
    for (index, (name, label)) in names.into_iter().zip(&labels).enumerate() {
        let spellings = [label, without_prefix(label)];
        let has_it = |names: &HashSet<String>| !label.is_empty() && spellings.iter().any(|name| names.contains(*name));
        match lists.iter().find(|(_, names)| has_it(names)) {
            Some((list, _)) => {
                let reason = format!("the file lists it among its {}", list.to_lowercase());
                metadata.left_out.push(LeftOut { name, reason });
            }
            None => {
                kept.push(index);
                metadata.names.push(name);
            }
        }
    }
    kept
}

struct Frames {
    bytes: BufReader<Box<dyn Read + Send>>,
    processor: Processor,
    header: Header,
    kept: Vec<usize>,
    /// Those still to be read, counted from the start of the capture.
    frames: std::ops::Range<usize>,
    fps: f64,
    frame: Vec<u8>,
}

impl Decoder for Frames {
    fn next_batch(&mut self) -> Result<Batch> {
        let length = (4 * self.header.points + self.header.analog_values) * self.value_bytes();
        let mut batch = Batch::new(self.kept.len());
        while batch.pose_count() * self.kept.len() < BATCH_POINTS {
            self.frame.clear();
            self.bytes.by_ref().take(length as u64).read_to_end(&mut self.frame)?;
            let Some(frame) = self.frames.next().filter(|_| self.frame.len() == length) else {
                batch.is_last = true;
                break;
            };
            let pose: Vec<Vec3> = self.kept.iter().map(|&index| self.point(index).unwrap_or(Vec3::NAN)).collect();
            batch.push(Record { stamp: frame as f64 / self.fps, ..Record::NEXT }, &pose, &[])?;
        }
        Ok(batch)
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
