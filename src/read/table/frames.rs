//! Groups rows into frames and poses. A row may be one joint, one body, or a whole frame.

use std::collections::HashMap;

use glam::Vec3;

use super::rows::Data;
use crate::container::{Batch, Record, check_room};
use crate::detect::Plan;
use crate::error::Result;
use crate::read::order::FRAME_TOLERANCE;

#[derive(Default)]
pub struct Grouper {
    /// The rows that make one pose.
    rows_in_pose: usize,
    /// Rows whose times differ by more than this may belong to different frames.
    tolerance: f64,
    /// Whether the frame numbers alone say which rows make a frame.
    has_whole_frames: bool,
    stamp: f64,
    frame: f64,
    line: u64,
    /// Whether none of the frame's poses has been handed on yet.
    is_new: bool,
    poses: Vec<OpenPose>,
    places: HashMap<Option<Box<str>>, usize>,
}

struct OpenPose {
    id: Option<Box<str>>,
    is_seen: Vec<bool>,
    rows_seen: usize,
    last_joint: usize,
    points: Vec<Vec3>,
    confidences: Vec<f32>,
}

impl Grouper {
    pub fn new(plan: &Plan) -> Self {
        let rows_in_pose = plan.columns.joint_rows.map_or(1, |_| plan.metadata.names.len());
        let (tolerance, has_whole_frames) = (FRAME_TOLERANCE * plan.period.unwrap_or(0.0), plan.has_whole_frames);
        Self { rows_in_pose, tolerance, has_whole_frames, is_new: true, ..Self::default() }
    }

    /// A pose is handed on as soon as it is whole, so that live input is not held back.
    pub fn add(&mut self, row: Data, points: &[Vec3], confidences: &[f32], batch: &mut Batch) -> Result<()> {
        let Ok(joint) = row.joint else { return Ok(()) };
        if self.has_whole_frames || self.rows_in_pose == 1 && row.id.is_none() && self.poses.is_empty() {
            // Rows with no frame number at all are the people of a single frame.
            self.is_new |= !self.has_whole_frames || row.frame.to_bits() != self.frame.to_bits();
            (self.stamp, self.frame, self.line) = (row.stamp, row.frame, row.line);
            return batch.push(self.record(row.id), points, confidences);
        }
        if self.poses.is_empty() || self.starts_frame(&row, joint) {
            self.end_frame(batch)?;
            (self.stamp, self.frame, self.line) = (row.stamp, row.frame, row.line);
        }
        let place = *self.places.entry(row.id.clone()).or_insert(self.poses.len());
        if place == self.poses.len() {
            check_room(place + 1, self.rows_in_pose * points.len())?;
            self.poses.push(OpenPose {
                id: row.id,
                is_seen: vec![false; self.rows_in_pose],
                rows_seen: 0,
                last_joint: joint,
                points: vec![Vec3::NAN; self.rows_in_pose * points.len()],
                confidences: vec![f32::NAN; self.rows_in_pose * confidences.len()],
            });
        }
        let pose = &mut self.poses[place];
        (pose.is_seen[joint], pose.last_joint) = (true, joint);
        pose.rows_seen += 1;
        pose.points[joint * points.len()..][..points.len()].copy_from_slice(points);
        pose.confidences[joint * confidences.len()..][..confidences.len()].copy_from_slice(confidences);
        if pose.rows_seen == self.rows_in_pose { self.hand_on(place, batch) } else { Ok(()) }
    }

    /// Whether a row that cannot be read stood for a whole frame, as far as the last frame tells.
    pub fn has_one_row_in_a_frame(&self) -> bool {
        self.rows_in_pose == 1 && self.poses.len() <= 1
    }

    /// Hands on the poses that are still short of joints.
    pub fn end_frame(&mut self, batch: &mut Batch) -> Result<()> {
        for place in 0..self.poses.len() {
            if self.poses[place].rows_seen < self.rows_in_pose {
                self.hand_on(place, batch)?;
            }
        }
        self.poses.clear();
        self.places = HashMap::new();
        self.is_new = true;
        Ok(())
    }

    /// The time alone cannot tell, since a recorder may stamp each row as it writes it.
    fn starts_frame(&self, row: &Data, joint: usize) -> bool {
        let pose = self.places.get(&row.id).map(|&place| &self.poses[place]);
        if pose.is_some_and(|pose| pose.is_seen[joint]) {
            true
        } else if row.frame.is_finite() && self.frame.is_finite() {
            row.frame != self.frame
        } else {
            (row.stamp - self.stamp).abs() > self.tolerance && pose.is_none_or(|pose| joint < pose.last_joint)
        }
    }

    fn hand_on(&mut self, place: usize, batch: &mut Batch) -> Result<()> {
        let record = self.record(self.poses[place].id.clone());
        batch.push(record, &self.poses[place].points, &self.poses[place].confidences)
    }

    fn record(&mut self, id: Option<Box<str>>) -> Record {
        Record { starts_frame: std::mem::take(&mut self.is_new), stamp: self.stamp, id, line: Some(self.line) }
    }
}
