//! What every reader hands on: some poses, in the file's own numbers.

use glam::Vec3;

use crate::error::{Error, Result};
use crate::limits::{MAX_JOINTS, MAX_SAMPLES};

/// Only rows that are far shorter than their header bring this many points at once.
const MAX_POINTS: usize = MAX_SAMPLES / 4;

#[derive(Debug, Default)]
pub struct Batch {
    records: Vec<Record>,
    /// The points of one pose.
    width: usize,
    /// NaN where missing.
    points: Vec<Vec3>,
    /// One for each point, or none at all.
    confidences: Vec<f32>,
    /// Trouble with single lines, of which only the first few are shown.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    pub is_last: bool,
}

/// When a pose was seen, and whose it is.
#[derive(Debug, Clone)]
pub struct Record {
    /// False for another body in the same frame.
    pub starts_frame: bool,
    /// The time or frame number; NaN where there is none.
    pub stamp: f64,
    pub id: Option<Box<str>>,
}

impl Record {
    /// A frame of which nothing is known but that it is the next.
    pub const NEXT: Self = Self { starts_frame: true, stamp: f64::NAN, id: None };
}

impl Batch {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn reserve(&mut self, poses: usize, points: usize) {
        self.records.reserve(poses);
        self.points.reserve(points);
    }

    /// `confidences` may be empty.
    pub fn push(&mut self, record: Record, points: &[Vec3], confidences: &[f32]) -> Result<()> {
        check_room(self.records.len() + 1, self.width)?;
        if !confidences.is_empty() {
            self.confidences.resize(self.points.len(), f32::NAN);
            self.confidences.extend_from_slice(confidences);
        }
        self.records.push(record);
        self.points.extend_from_slice(points);
        self.points.resize(self.records.len() * self.width, Vec3::NAN);
        Ok(())
    }

    /// Adds a frame in which every point is missing.
    pub fn push_gap(&mut self) -> Result<()> {
        self.push(Record::NEXT, &[], &[])
    }

    pub fn fault(&mut self, line: u64, cause: impl std::fmt::Display) {
        self.faults.push(format!("line {line}: {cause}"));
    }

    pub fn poses(&self) -> impl Iterator<Item = (&Record, &[Vec3], &[f32])> {
        self.records.iter().enumerate().map(|(index, record)| {
            let slots = index * self.width..(index + 1) * self.width;
            (record, &self.points[slots.clone()], self.confidences.get(slots).unwrap_or_default())
        })
    }
}

pub fn check_room(poses: usize, width: usize) -> Result<()> {
    if poses.saturating_mul(width) > MAX_POINTS {
        return Err(Error::new(format!("{width} joints are declared, but the rows hold next to none of them")));
    }
    Ok(())
}

pub fn check_joints(joints: usize) -> Result<()> {
    if joints > MAX_JOINTS {
        return Err(Error::new(format!("{joints} joints are more than the limit of {MAX_JOINTS}")));
    }
    Ok(())
}

/// Text from a file, cut to a length that suits a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 30;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
