//! NumPy arrays. Each frame becomes a row of numbers, which a layout then reads as it would a table's.

mod axes;

use std::collections::VecDeque;
use std::io::{BufRead, Cursor, Read};

use glam::Vec3;
use npyz::{Deserialize, NpyFile};

use super::Decoder;
use crate::detect::{self, Declared, Guess, Layout, LayoutChoice, Numbers, PointColumns};
use crate::error::{Error, Result};
use crate::io::ReadOptions;
use crate::io::batch::{Batch, Record, check_joints};
use crate::limits::{MAX_COLUMNS, MAX_SAMPLES};
use crate::model::{Basis, Decision, Topic};
use axes::{Axes, Axis};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// The header of a plain array takes 128 bytes.
const MAX_HEADER_BYTES: usize = 1_024;
/// The values from which the layout is told.
const SAMPLE_VALUES: usize = 200_000;

type Values = Box<dyn Iterator<Item = f32> + Send>;

pub fn open(mut bytes: Box<dyn BufRead + Send>, options: &ReadOptions) -> Result<(Declared, Box<dyn Decoder>)> {
    let header = checked_header(&mut bytes)?;
    let file = NpyFile::new(Cursor::new(header).chain(bytes)).map_err(|_| Error::new("the NPY header is damaged"))?;
    if file.uses_pickled_array() {
        return Err(Error::new("the array holds pickled Python objects, which could run code when loaded")
            .hint("save plain numbers, as with numpy.save(path, array.astype('float32'))"));
    }
    let axis = |(&length, &stride): (&u64, &u64)| Axis { length: length as usize, stride: stride as usize };
    let axes = Axes::assign(file.shape().iter().zip(file.strides()).map(axis).collect())?;
    if file.len() == 0 {
        return Err(Error::new("no frames: the array is empty"));
    }
    check_joints(axes.bodies.length * axes.joints.map_or(1, |joints| joints.length))?;
    if axes.row_length() > MAX_COLUMNS {
        return Err(Error::new(format!("a frame has more values than the limit of {MAX_COLUMNS}")));
    }
    let mut rows = rows(values(file)?, &axes);
    let sample: Vec<Vec<f32>> = rows.by_ref().take(SAMPLE_VALUES / axes.row_length()).collect();
    if sample.is_empty() {
        return Err(Error::new("no frames: the file ends before its first frame is whole"));
    }
    let Guess { layout, basis, evidence } = layout(&axes, &sample, options)?;
    let points = layout.columns(axes.row_length())?.points;
    let decision = Decision::new(Topic::Layout, &layout, basis, evidence);
    let declared = Declared {
        bodies: Some(layout.bodies),
        frames: Some(axes.frames.length),
        ..Declared::new("npy", decision, vec![String::new(); points.len()])
    };
    Ok((declared, Box::new(Frames { sample: sample.into(), rows, points })))
}

/// npyz allocates, recurses and multiplies as a header tells it to, so the header is vetted first.
fn checked_header(bytes: &mut impl Read) -> Result<Vec<u8>> {
    let mut header = Vec::new();
    bytes.take(MAX_HEADER_BYTES as u64).read_to_end(&mut header)?;
    let text = match header.get(MAGIC.len()..) {
        Some([1, _, low, high, text @ ..]) | Some([2 | 3, _, low, high, 0, 0, text @ ..]) => {
            text.get(..usize::from(u16::from_le_bytes([*low, *high])))
        }
        _ => None,
    };
    let text = String::from_utf8_lossy(text.ok_or_else(|| Error::new("the NPY header is damaged or too long"))?);
    let (Some((_, shape)), 2) = (text.split_once('('), text.matches(['{', '[', '(']).count()) else {
        return Err(Error::new("the array has named fields").hint("save it as a plain array of numbers"));
    };
    let shape = shape.split(')').next().unwrap_or_default();
    let lengths = shape.split(',').map(str::trim).filter(|length| !length.is_empty());
    let count = lengths
        .map(|length| length.parse::<usize>().ok())
        .try_fold(1_usize, |count, length| count.checked_mul(length?.max(1)));
    if count.is_none_or(|count| count > 3 * MAX_SAMPLES) {
        let limit = MAX_SAMPLES / 1_000_000;
        return Err(Error::new(format!(
            "the header declares the shape ({shape}), past the limit of {limit} million points"
        )));
    }
    Ok(header)
}

fn values<R: Read + Send + 'static>(file: NpyFile<R>) -> Result<Values> {
    fn attempt<T, R>(file: NpyFile<R>, narrow: fn(T) -> f32) -> Result<Values, Box<NpyFile<R>>>
    where
        T: Deserialize<TypeReader: Send> + 'static,
        R: Read + Send + 'static,
    {
        Ok(Box::new(file.try_data::<T>()?.map_while(Result::ok).map(narrow).fuse()))
    }
    attempt(file, |value: f32| value)
        .or_else(|file| attempt(*file, |value: f64| value as f32))
        .or_else(|file| attempt(*file, |value: i64| value as f32))
        .or_else(|file| attempt(*file, |value: i32| value as f32))
        .or_else(|file| attempt(*file, |value: i16| value.into()))
        .or_else(|file| attempt(*file, |value: u16| value.into()))
        .map_err(|file| {
            Error::new(format!("the array's type {} is not read", file.dtype().descr()))
                .hint("save it as float32 or float64")
        })
}

/// Streams the frames where they lie one after another, and otherwise reads the whole array first.
fn rows(mut values: Values, axes: &Axes) -> Box<dyn Iterator<Item = Vec<f32>> + Send> {
    let (offsets, frames) = (axes.row_offsets(), axes.frames);
    let length = offsets.len();
    let row = move |values: &[f32]| offsets.iter().map(|&offset| values.get(offset).copied()).collect();
    if frames.stride == length {
        Box::new(std::iter::from_fn(move || row(&values.by_ref().take(length).collect::<Vec<_>>())))
    } else {
        let all: Vec<f32> = values.collect();
        Box::new((0..frames.length).map_while(move |frame| row(all.get(frame * frames.stride..)?)))
    }
}

fn layout(axes: &Axes, sample: &[Vec<f32>], options: &ReadOptions) -> Result<Guess> {
    if let Some(LayoutChoice::Given(layout)) = &options.layout {
        return Ok(Guess::given(layout));
    }
    let Some(joints) = axes.joints else {
        let numbers = Numbers::new(sample.to_vec(), &vec![false; axes.row_length()]);
        return detect::guess_layout(&numbers, options.overrides.given_skeleton());
    };
    let triples = sample.iter().flat_map(|row| row.chunks_exact(3)).map(Vec3::from_slice);
    let fourths = sample.iter().flat_map(|row| row.iter().skip(3).step_by(4));
    let cells = match axes.values.length {
        2 => "xy",
        3 if detect::third_is_confidence(triples) => "xyc",
        3 => "xyz",
        _ if fourths.clone().any(|value| *value < 0.0 || *value > 1.0) => "xyz_",
        _ => "xyzc",
    };
    let layout = Layout { bodies: axes.bodies.length, ..Layout::new(0, cells, joints.length) };
    Ok(Guess { layout, basis: Basis::Declared, evidence: "the array's shape says so".into() })
}

struct Frames {
    sample: VecDeque<Vec<f32>>,
    rows: Box<dyn Iterator<Item = Vec<f32>> + Send>,
    points: Vec<PointColumns>,
}

impl Decoder for Frames {
    fn width(&self) -> usize {
        self.points.len()
    }

    fn decode_frame(&mut self, batch: &mut Batch) -> Result<()> {
        let Some(row) = self.sample.pop_front().or_else(|| self.rows.next()) else {
            batch.is_last = true;
            return Ok(());
        };
        let pose: Vec<Vec3> = self.points.iter().map(|point| point.read(|column| row[column])).collect();
        let confidences: Vec<f32> = self.points.iter().filter_map(|point| Some(row[point.confidence?])).collect();
        batch.push(Record::NEXT, &pose, &confidences)
    }
}
