//! The view of a take over its video: square on to the picture, which it fits. It can still be zoomed and panned.

use std::sync::Arc;

use glam::{Mat3, Vec2};

use crate::error::Result;
use crate::video::{Footage, Picture};
use crate::viewer::{Layer, Lens, PlacedTake, Viewer};

impl Viewer {
    /// The video and its take, if they are on show.
    pub fn footage(&self) -> Option<(&Footage, &PlacedTake)> {
        let (footage, take) = (self.options.footage.as_deref()?, self.takes.first()?);
        (self.layers.has(Layer::Video) && footage.belongs_to(&take.recording)).then_some((footage, take))
    }

    /// The frame of the video in which the pose on show was measured.
    pub fn video_frame(&self) -> Option<usize> {
        let (footage, take) = self.footage()?;
        footage.frame_for(&take.recording, take.frame_at(self.clock.time)?)
    }

    /// That frame's picture. It waits for ffmpeg, so that a pose is never shown over another frame.
    pub fn video_picture(&self) -> Result<Option<Arc<Picture>>> {
        let (Some((footage, _)), Some(frame)) = (self.footage(), self.video_frame()) else { return Ok(None) };
        footage.clip.picture(frame, self.video_size(footage).x * self.pixels_per_point())
    }

    pub(super) fn footage_lens(&self) -> Option<Lens> {
        let (footage, take) = self.footage()?;
        let (plane, size) = (footage.plane(&take.recording), self.video_size(footage));
        let scale = size / Vec2::new(plane.across.length(), plane.down.length());
        let (right, up) = (plane.across.normalize(), -plane.down.normalize());
        let (back, distance) = (right.cross(up), plane.down.length() * self.camera.zoom);
        Some(Lens {
            eye: plane.middle() + self.camera.pan + back * distance,
            world_from_view: Mat3::from_cols(right, up, back),
            distance,
            focal_length: scale.y * distance,
            centre: self.stage() / 2.0,
            parallel: true,
            stretch: self.camera.handedness() * scale.x / scale.y,
        })
    }

    /// In points.
    fn video_size(&self, footage: &Footage) -> Vec2 {
        footage.size() * (self.stage() / footage.size()).min_element() / self.camera.zoom
    }
}
