//! What every reader hands on: some poses, in the file's own numbers.

use glam::{Quat, Vec3};

use super::check_limit;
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
    /// One for each point of a rig, or none at all.
    rotations: Vec<Quat>,
    /// Trouble with single lines, of which only the first few are shown.
    pub faults: Vec<LineFault>,
    pub warnings: Vec<String>,
    pub is_last: bool,
}

#[derive(Debug, Clone)]
pub struct LineFault {
    pub line: u64,
    pub cause: String,
}

/// When a pose was seen, and whose it is.
#[derive(Debug, Clone)]
pub struct Record {
    /// False for another body in the same frame.
    pub starts_frame: bool,
    /// The time or frame number; NaN where there is none.
    pub stamp: f64,
    pub id: Option<Box<str>>,
    /// The line or row that it was read from, for messages.
    pub line: Option<u64>,
}

impl Record {
    /// A frame of which nothing is known but that it is the next.
    pub const NEXT: Self = Self { starts_frame: true, stamp: f64::NAN, id: None, line: None };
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

    /// Gives the last pose each joint's turn from the rest pose, relative to its parent, in the file's axes.
    pub fn set_rotations(&mut self, rotations: &[Quat]) {
        self.rotations.resize(self.points.len() - self.width, Quat::NAN);
        self.rotations.extend_from_slice(rotations);
    }

    /// Those of the pose at this place in `poses`. They are empty or NaN where the file has none.
    pub fn rotations(&self, pose: usize) -> &[Quat] {
        self.rotations.get(pose * self.width..(pose + 1) * self.width).unwrap_or_default()
    }

    /// Adds the batch that follows.
    pub fn append(&mut self, mut later: Self) {
        if !later.confidences.is_empty() {
            self.confidences.resize(self.points.len(), f32::NAN);
        }
        if !later.rotations.is_empty() {
            self.rotations.resize(self.points.len(), Quat::NAN);
        }
        self.records.append(&mut later.records);
        self.points.append(&mut later.points);
        self.confidences.append(&mut later.confidences);
        self.rotations.append(&mut later.rotations);
        self.faults.append(&mut later.faults);
        self.warnings.append(&mut later.warnings);
        self.is_last = later.is_last;
    }

    /// Whether any point is seen.
    pub fn has_a_place(&self) -> bool {
        self.points.iter().any(|point| point.is_finite() && *point != Vec3::ZERO)
    }

    pub fn pose_count(&self) -> usize {
        self.records.len()
    }

    /// For giving each pose its time or its person.
    pub fn poses_mut(&mut self) -> impl Iterator<Item = (&mut Record, &[Vec3])> {
        self.records.iter_mut().zip(self.points.chunks(self.width.max(1)))
    }

    /// Adds a frame in which every point is missing.
    pub fn push_gap(&mut self) -> Result<()> {
        self.push(Record::NEXT, &[], &[])
    }

    pub fn fault(&mut self, line: u64, cause: impl std::fmt::Display) {
        self.faults.push(LineFault { line, cause: cause.to_string() });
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
    check_limit(joints, MAX_JOINTS, format_args!("{joints} joints are more than"), "")
}

/// Text from a file, cut to a length that suits a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 30;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
