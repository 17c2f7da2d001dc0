//! Tells a file's format from its content, never from its name, and reads those that are not tables.

mod bvh;
mod c3d;
mod npy;
mod ntu;

use std::io::BufRead;

use glam::Vec3;

use super::ReadOptions;
use super::batch::Batch;
use super::table;
use super::text::Block;
use crate::detect::Declared;
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Decision, Topic};

/// The points that a binary file is read by: 4,000 frames of a Kinect.
const BATCH_POINTS: usize = 100_000;
/// How far detection looks for the first pose of a binary file.
const MAX_SAMPLE_POINTS: usize = 100 * BATCH_POINTS;
const READABLE: &str = "skelplay reads CSV and other text tables, TRC, BVH, C3D, NPY and NTU .skeleton files";
/// How files start that people bring by mistake, and what to do.
const OTHER_FORMATS: [(&[u8], &str, &str); 7] = [
    (
        b"PK\x03\x04",
        "a zip archive, such as an Excel workbook or an .npz",
        "save the sheet as CSV, or unpack the archive",
    ),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file", "save the sheet as CSV"),
    (b"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it in: gzip -dc FILE | skelplay -"),
    (b"\x89HDF", "an HDF5 file", "export it as CSV or NPY"),
    (b"MATLAB", "a MATLAB file", "export it as CSV"),
    (b"Kaydara FBX", "an FBX file", "export it as BVH"),
    (b"PAR1", "a Parquet file", "export it as CSV"),
];

/// Reads a text format, block by block.
pub trait Parser: Send {
    fn parse(&mut self, block: &Block) -> Result<Batch>;
}

/// Reads a binary format, frame by frame.
pub trait Decoder: Send {
    /// The points of one frame.
    fn width(&self) -> usize;
    /// Adds the next frame, or marks the batch as the last.
    fn decode_frame(&mut self, batch: &mut Batch) -> Result<()>;
}

pub enum Content {
    Text,
    Binary(Binary),
}

pub enum Binary {
    C3d,
    Npy,
}

pub fn content(start: &[u8]) -> Result<Content> {
    let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
    // A recorder that lost power leaves zeros at the end of good text, so only the very start counts.
    let has_zeros = start.iter().take(64).any(|byte| *byte == 0);
    if let Some((_, name, remedy)) = OTHER_FORMATS.iter().find(|(magic, ..)| start.starts_with(magic)) {
        Err(Error::new(format!("this is {name}")).hint(*remedy))
    } else if start.starts_with(npy::MAGIC) {
        Ok(Content::Binary(Binary::Npy))
    } else if has_zeros && start.get(1) == Some(&c3d::KEY) {
        Ok(Content::Binary(Binary::C3d))
    } else if has_zeros && !is_utf16 {
        Err(Error::new("this is neither text nor a known recording format").hint(READABLE))
    } else {
        Ok(Content::Text)
    }
}

impl Binary {
    pub fn open(self, bytes: Box<dyn BufRead + Send>, options: &ReadOptions) -> Result<(Declared, Box<dyn Decoder>)> {
        match self {
            Self::C3d => c3d::open(bytes),
            Self::Npy => npy::open(bytes, options),
        }
    }
}

/// The parser starts at the top of `sample`.
pub fn open_text(sample: &Block, options: &ReadOptions) -> Result<(Declared, Box<dyn Parser>)> {
    let Some(first) = sample.lines().map(|line| line.text.trim()).find(|text| !text.is_empty()) else {
        return Err(Error::of_kind(Kind::NoData, "the file is empty"));
    };
    if bvh::starts_with(first) {
        bvh::open(sample)
    } else if let Some(opened) = ntu::open(sample) {
        opened
    } else if first.starts_with(['{', '<'])
        && !first.starts_with("{-")
        && first.chars().nth(1).is_none_or(|c| !c.is_numeric())
    {
        Err(Error::new("this is JSON, XML or HTML, and holds no table of joints").hint(READABLE))
    } else {
        table::open(sample, options)
    }
}

pub fn decode(decoder: &mut dyn Decoder) -> Result<Batch> {
    let mut batch = Batch::new(decoder.width());
    extend(&mut batch, decoder)?;
    Ok(batch)
}

/// The first batch, made longer until it has a point.
pub fn sample(decoder: &mut dyn Decoder) -> Result<Batch> {
    let mut batch = decode(decoder)?;
    let is_a_place = |point: &Vec3| point.is_finite() && *point != Vec3::ZERO;
    for _ in 1..MAX_SAMPLE_POINTS / BATCH_POINTS {
        if batch.is_last || batch.poses().any(|(_, points, _)| points.iter().any(is_a_place)) {
            break;
        }
        extend(&mut batch, decoder)?;
    }
    Ok(batch)
}

fn extend(batch: &mut Batch, decoder: &mut dyn Decoder) -> Result<()> {
    for _ in 0..BATCH_POINTS / decoder.width() {
        decoder.decode_frame(batch)?;
        if batch.is_last {
            break;
        }
    }
    Ok(())
}

/// The layout decision of a format that has only one.
fn fixed_layout(evidence: impl Into<String>) -> Decision {
    Decision::new(Topic::Layout, "fixed", Basis::Declared, evidence)
}
