//! C3D, the binary format of motion labs. The header is preferred to the parameters, which writers often get wrong.

mod header;
mod numbers;
mod parameters;

use std::collections::HashMap;
use std::io::{BufReader, ErrorKind, Read};
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use itertools::Itertools;

use super::text::undecodable_warning;
use super::{Batch, Content, Head, Input, Metadata, Probe, Record, Stamps, Tracks, check_joints, check_limit};
use crate::error::{Error, Result};
use crate::limits::MAX_C3D_VALUES;
use crate::model::{Lab, LabFile, LeftOut, MODEL_OUTPUTS, Parameters, Unit, Up};
use header::Header;
pub use numbers::{Integers, Processor};

/// The second byte of every C3D file.
pub const KEY: u8 = 0x50;
pub const BLOCK_BYTES: usize = 512;
/// The points that are read at a time: 4,000 frames of a Kinect.
const BATCH_POINTS: usize = 100_000;
/// The parameters that list positions which a model computed.
const MODELLED_MARKERS: [&str; 2] = ["MODELED_MARKERS", "VIRTUAL_MARKERS"];

pub fn probe(head: &Head) -> Probe {
    Some(head.bytes.get(1) == Some(&KEY) && head.bytes.iter().take(64).any(|byte| *byte == 0))
}

pub fn open(input: Input) -> Result<Content> {
    let encoding = input.encoding;
    let (mut bytes, mut start) = (BufReader::with_capacity(1 << 16, input.into_reader()), Vec::new());
    read_up_to(&mut bytes, &mut start, BLOCK_BYTES)?;
    let parameters_at = usize::from(start[0]).saturating_sub(1) * BLOCK_BYTES;
    read_up_to(&mut bytes, &mut start, parameters_at + BLOCK_BYTES)?;
    let processor = Processor::from_repr(start[parameters_at + 3].into()).unwrap_or(Processor::Intel);
    let header = Header::parse(&start, processor).ok_or_else(|| Error::new("the C3D header is damaged"))?;
    let data_at = header.data_block.saturating_sub(1) * BLOCK_BYTES;
    if data_at < start.len() {
        return Err(Error::new("the C3D header is damaged: it puts the frames before the parameters"));
    }
    read_up_to(&mut bytes, &mut start, data_at)?;
    let parameters = Parameters { groups: parameters::parse(&start[parameters_at..], processor), encoding };

    let mut metadata = metadata(&header, &parameters);
    let values = values(&mut bytes, &header, processor, &parameters)?;
    let (first, fps) = (header.frames_before(&parameters), metadata.fps.unwrap_or(f64::NAN));
    let analog_shape = header.analog_shape(&parameters);
    let Header { scale, points, .. } = header;
    let mut file = LabFile { parameters, scale, points, analog_shape, values, ..LabFile::default() };
    file.markers = markers(&file, &mut metadata);
    if file.markers.is_empty() {
        return Err(Error::new("the C3D file has no marker positions, only analog data or model outputs"));
    }
    check_joints(file.markers.len())?;
    let storage = if scale < 0.0 { "floats" } else { "integers" };
    let evidence = format!("the header has {points} points, stored as {storage}");
    metadata.up = file.up();
    let file = Arc::new(file);
    metadata.lab = Some(Lab { file: file.clone(), world_from_lab: Affine3A::IDENTITY, start: first as f64 / fps, fps });
    let mut unread = 0..file.frame_count();
    let decoder = Box::new(move || {
        let (mut batch, mut pose) = (Batch::new(file.markers.len()), Vec::new());
        for frame in unread.by_ref().take(BATCH_POINTS.div_ceil(file.markers.len())) {
            pose.clear();
            pose.extend(file.markers.iter().map(|&point| file.point(frame, point).unwrap_or(Vec3::NAN)));
            batch.push(Record { stamp: (first + frame) as f64 / fps, ..Record::NEXT }, &pose, &[])?;
        }
        batch.is_last = unread.is_empty();
        Ok(batch)
    });
    Ok(Content::Tracks(Tracks { metadata, evidence, decoder }))
}

/// The numbers of all whole frames, as `LabFile` holds them.
fn values(bytes: &mut impl Read, header: &Header, processor: Processor, parameters: &Parameters) -> Result<Vec<f32>> {
    let (&Header { scale, points, .. }, count) = (header, header.frame_count(parameters));
    let integers = Integers { scale, points, has_unsigned_analogs: parameters.has_unsigned_analogs() };
    let width = 4 * points + header.analog_values;
    // Room that the file does not bear out is never touched, and so costs nothing.
    let mut values = Vec::with_capacity(count.unwrap_or(0).saturating_mul(width).min(MAX_C3D_VALUES / 16));
    let mut frame = vec![0; width * if scale < 0.0 { 4 } else { 2 }];
    for _ in 0..count.unwrap_or(usize::MAX) {
        match bytes.read_exact(&mut frame) {
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
            Ok(()) if width > 0 => {}
            _ => break,
        }
        if scale < 0.0 {
            values.extend(frame.as_chunks().0.iter().map(|float| processor.float_of(*float)));
        } else {
            let words = frame.chunks(2).filter_map(|word| processor.word(word, 0));
            values.extend(words.enumerate().map(|word| integers.value(word)));
        }
        check_limit(values.len(), MAX_C3D_VALUES, "the C3D file holds more than", "million numbers")?;
    }
    Ok(values)
}

fn metadata(header: &Header, parameters: &Parameters) -> Metadata {
    let rate = Some(f64::from(header.rate)).filter(|rate| *rate > 0.0).or(parameters.number("POINT", "RATE"));
    let mut events = parameters.events();
    events.retain(|event| event.time.is_finite());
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

/// The places in a frame of the points that are positions. Their names, and the other points, go into `metadata`.
fn markers(file: &LabFile, metadata: &mut Metadata) -> Vec<usize> {
    let strings = |name| {
        let mut strings = file.parameters.strings("POINT", name);
        strings.resize(file.points, String::new());
        strings
    };
    let (labels, descriptions) = (strings("LABELS"), strings("DESCRIPTIONS"));
    let distinct = |names: &[String]| names.iter().filter(|name| !name.is_empty()).unique().count();
    // Old writers cut labels to four letters, and keep the whole name as the description.
    let are_cut = labels.iter().all(|label| label.len() <= 4) && distinct(&descriptions) > distinct(&labels);
    let names = if are_cut { descriptions } else { labels };
    if let Some(name) = names.iter().find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        metadata.warnings.push(undecodable_warning(format_args!("the label {name}")));
    }
    // `TYPE_GROUPS` pairs each list with its name in the singular, and may add lists of the lab's own.
    let own_lists = file.parameters.strings("POINT", "TYPE_GROUPS");
    let lists = own_lists.iter().map(String::as_str).chain(MODEL_OUTPUTS).chain(MODELLED_MARKERS);
    let list_of: HashMap<usize, &str> =
        lists.flat_map(|list| file.listed(list).into_iter().map(move |(point, _)| (point, list))).collect();
    let mut kept = Vec::new();
    for (point, name) in names.into_iter().enumerate() {
        if let Some(list) = list_of.get(&point).filter(|list| MODEL_OUTPUTS.contains(list)) {
            let reason = format!("the file lists it among its {}", list.to_lowercase());
            metadata.left_out.push(LeftOut { name, reason });
        } else {
            metadata.modelled.extend(list_of.contains_key(&point).then_some(kept.len()));
            kept.push(point);
            metadata.names.push(name);
        }
    }
    kept
}

/// Grows `buffer` only as bytes come, so that a declared size costs nothing until the file bears it out.
fn read_up_to(bytes: &mut impl Read, buffer: &mut Vec<u8>, length: usize) -> Result<()> {
    bytes.take(length.saturating_sub(buffer.len()) as u64).read_to_end(buffer)?;
    if buffer.len() < length {
        return Err(Error::new("no frames: the C3D file ends inside its header or parameters"));
    }
    Ok(())
}
