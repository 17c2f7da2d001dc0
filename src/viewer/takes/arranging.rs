//! Changes to the takes on show that leave their files alone: hiding one, spreading them out, previewing repairs.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use crate::body::poses::mean;
use crate::model::Recording;
use crate::viewer::{BodyId, Ground, PlacedTake, Viewer};

/// A repair that moves the floor further than this has moved the whole take, and the camera goes after it.
const MIN_FLOOR_RISE_M: f32 = 0.05;

/// A repaired take, to show in place of the recorded one.
pub struct RepairPreview {
    pub recording: Recording,
    /// The body, frame and joint of each point to mark.
    pub points: HashSet<[usize; 3]>,
}

impl PlacedTake {
    pub fn is_repaired(&self, body: usize, frame: usize, joint: usize) -> bool {
        self.repaired_points.contains(&[body, frame, joint])
    }

    /// The take before any repair, whose frames are those of its file.
    pub fn unrepaired(&self) -> &Arc<Recording> {
        self.original.as_ref().unwrap_or(&self.recording)
    }

    /// The take before any repair, and where it stood before it was set beside the others.
    pub fn as_recorded(&self) -> Arc<Recording> {
        let mut recording = Arc::clone(self.unrepaired());
        translate(&mut recording, -self.shift);
        recording
    }

    fn shift_to(&mut self, shift: Vec3) {
        let by = shift - std::mem::replace(&mut self.shift, shift);
        self.original.iter_mut().chain([&mut self.recording]).for_each(|recording| translate(recording, by));
    }

    /// The middle of its bodies at a time, or as near to then as the take reaches.
    fn middle_at(&self, time: f64) -> Option<Vec3> {
        let middle =
            |frame| mean(self.recording.bodies.iter().flat_map(|body| body.pose(frame).present()).map(|(_, at)| at));
        middle(self.nearest_frame(time)).or_else(|| (0..self.recording.frame_count()).find_map(middle))
    }
}

impl Viewer {
    pub fn is_side_by_side(&self) -> bool {
        self.takes.iter().any(|take| take.shift != Vec3::ZERO)
    }

    /// Whether a body is drawn over those of an earlier take.
    pub fn is_overlaid(&self, id: BodyId) -> bool {
        self.takes[..id.take].iter().any(|take| !take.hidden) && !self.is_side_by_side()
    }

    /// Lines the takes up across the picture, or puts them back. Frames that are still to come could not be moved.
    pub(in crate::viewer) fn toggle_side_by_side(&mut self) {
        if self.takes.len() < 2 || !self.is_read() {
            return self.say("Setting takes side by side needs two or more, read to their end");
        }
        let (time, was_spread) = (self.clock.time, self.is_side_by_side());
        let sizes = self.takes.iter().flat_map(|take| &take.recording.bodies).map(|body| body.size);
        // A body's height apart, outstretched arms do not touch.
        let step = self.camera.right() * sizes.fold(0.0, f32::max);
        let first = self.takes[0].middle_at(time).unwrap_or_default();
        for (index, take) in self.takes.iter_mut().enumerate().skip(1) {
            let shift = first + step * index as f32 - take.middle_at(time).unwrap_or(first);
            // Sensors stand at different heights, and so do the floors in their files.
            let rise = height_between(Ground::of(&take.recording), self.floor);
            take.shift_to(if was_spread { Vec3::ZERO } else { shift.with_y(rise) });
        }
        self.takes_changed();
        self.frame_target();
    }

    pub(in crate::viewer) fn toggle_hidden(&mut self, index: usize) {
        let Some(take) = self.takes.get_mut(index) else { return };
        take.hidden = !take.hidden;
        self.focus.take_if(|id| id.take == index);
        self.frame_target();
    }

    /// Shows a take repaired or, with no preview, as recorded.
    pub fn preview_repair(&mut self, index: usize, preview: Option<RepairPreview>) {
        let take = &mut self.takes[index];
        if let Some(original) = take.original.take() {
            (take.recording, take.repaired_points) = (original, Arc::default());
        }
        if let Some(RepairPreview { recording, points }) = preview {
            take.original = Some(std::mem::replace(&mut take.recording, recording.into()));
            take.repaired_points = points.into();
            translate(&mut take.recording, take.shift);
        }
        let floor_before = self.floor;
        self.settle_floor();
        if height_between(floor_before, self.floor).abs() > MIN_FLOOR_RISE_M * self.metre() {
            self.frame_target();
            self.place_room();
        }
        self.takes_changed();
    }
}

fn height_between(from: Option<Ground>, to: Option<Ground>) -> f32 {
    from.zip(to).map_or(0.0, |(from, to)| to.through.y - from.through.y)
}

fn translate(recording: &mut Arc<Recording>, by: Vec3) {
    if by != Vec3::ZERO {
        Arc::make_mut(recording).move_world(glam::Affine3A::from_translation(by));
    }
}
