//! Where the camera is at the moment on show, and the ways of moving it.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec3};

use super::target::{self, Target};
use super::{Camera, DEFAULT_FOV, SMOOTHING_S};
use crate::model::Space;
use crate::viewer::{BodyId, DEFAULT_SIZE, FOV_RANGE, Framing, Layer, Lens, View, Viewer};

/// The first view, in degrees from the body's front: a little above and to one side.
const OPENING_YAW: f32 = 28.0;
const OPENING_PITCH: f32 = 13.0;
/// Viewing distances a second, so that moving feels the same at any zoom and in any unit.
const MOVE_RATE: f32 = 0.4;
const TURN_DEGREES_PER_S: f32 = 80.0;
const FOV_DEGREES_PER_S: f32 = 30.0;
/// How many times faster a motion is with Shift.
const HURRY: f32 = 3.0;
/// What one notch of the wheel leaves of the viewing distance.
const ZOOM_PER_NOTCH: f32 = 0.88;
/// Viewing distances that the fly camera goes for one notch.
const FLIGHT_PER_NOTCH: f32 = 0.06;
/// The widths of the column of panels beside the figure, in points, unless the picture is tiny.
const SIDE_COLUMN: RangeInclusive<f32> = 190.0..=256.0;

/// What goes on for as long as its key is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CameraMove {
    Forward,
    Back,
    Left,
    Right,
    Rise,
    Sink,
    TurnLeft,
    TurnRight,
    Widen,
    Narrow,
}

impl Viewer {
    pub fn lens(&self) -> Lens {
        let flying = || self.camera.flying.map(|eye| Lens { eye, parallel: false, ..self.orbit() });
        self.footage_lens().or_else(flying).unwrap_or_else(|| self.orbit())
    }

    /// Where the target is now.
    pub fn target_point(&self) -> Vec3 {
        self.target().presence(self.clock.time).map_or(self.framing.middle, |now| now.extent.centre)
    }

    /// The level direction in which a body faces at the moment on show, smoothed over a stride.
    pub fn facing(&self, body: BodyId) -> Vec3 {
        Target { only: Some(body), ..self.target() }.forward(self.clock.time)
    }

    pub(in crate::viewer) fn steer(&mut self, movement: CameraMove, seconds: f32, fast: bool) {
        let seconds = if fast { HURRY * seconds } else { seconds };
        let stride = self.lens().distance * MOVE_RATE * seconds;
        match movement {
            CameraMove::Forward => self.shift_camera(self.camera.heading() * stride),
            CameraMove::Back => self.shift_camera(self.camera.heading() * -stride),
            CameraMove::Left => self.shift_camera(self.camera.right() * -stride),
            CameraMove::Right => self.shift_camera(self.camera.right() * stride),
            CameraMove::Rise => self.shift_camera(Vec3::Y * stride),
            CameraMove::Sink => self.shift_camera(Vec3::Y * -stride),
            CameraMove::TurnLeft => self.camera.turn(Vec2::X * -TURN_DEGREES_PER_S * seconds),
            CameraMove::TurnRight => self.camera.turn(Vec2::X * TURN_DEGREES_PER_S * seconds),
            CameraMove::Widen => self.camera.widen(FOV_DEGREES_PER_S * seconds),
            CameraMove::Narrow => self.camera.widen(-FOV_DEGREES_PER_S * seconds),
        }
    }

    /// Carries the scene along with a pointer that has moved this many points.
    pub(in crate::viewer) fn pan(&mut self, moved: Vec2) {
        let lens = self.lens();
        self.shift_camera(lens.world_from_view * Vec3::new(-moved.x / lens.stretch, moved.y, 0.0) / lens.scale());
    }

    pub(in crate::viewer) fn zoom(&mut self, notches: f32) {
        if self.camera.flying.is_some() {
            let lens = self.lens();
            self.shift_camera(lens.forward() * lens.distance * FLIGHT_PER_NOTCH * notches);
        } else {
            self.camera.zoom_by(ZOOM_PER_NOTCH.powf(notches));
        }
    }

    pub(in crate::viewer) fn toggle_flying(&mut self) {
        if self.camera.flying.is_some() {
            self.camera.pan = Vec3::ZERO;
            let orbit = self.orbit();
            self.camera.land(orbit.target(), orbit.distance);
            // What the orbit turns about depends on its angles, which landing changes.
            self.camera.pan = orbit.target() - self.orbit().target();
        } else {
            self.camera.flying = Some(self.take_off_point());
        }
    }

    pub(in crate::viewer) fn toggle_tracking(&mut self) {
        self.camera.tracking = !self.camera.tracking;
        self.camera.pan = Vec3::ZERO;
    }

    pub(in crate::viewer) fn look_from(&mut self, view: View) {
        let (yaw, pitch) = view.angles();
        self.camera.aim(self.target().front(self.clock.time) + yaw, pitch);
        self.frame_target();
    }

    /// Fills the picture with the target as it is now.
    pub(in crate::viewer) fn frame_target(&mut self) {
        let times = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| self.clock.time + share * SMOOTHING_S);
        self.framing = Framing::of(self.target(), &times).unwrap_or(self.framing);
        self.camera.frame();
    }

    /// Attends to each body on show in turn, and then to all of them again.
    pub(in crate::viewer) fn focus_next_body(&mut self) {
        let shown: Vec<_> = self.actors().map(|actor| actor.id).collect();
        let next = shown.iter().position(|&id| Some(id) == self.focus).map_or(0, |index| index + 1);
        self.focus = if shown.len() > 1 { shown.get(next).copied() } else { None };
        self.frame_target();
    }

    /// Goes back to the view that the flags asked for.
    pub(in crate::viewer) fn reset_camera(&mut self) {
        self.focus = None;
        let times: Vec<f64> = self.takes.iter().flat_map(target::opening_times).collect();
        self.framing = Framing::of(self.target(), &times).unwrap_or_default();

        let options = &self.options;
        let from_picture = self.space() != Space::Solid;
        let view = options.view.or(from_picture.then_some(View::Front));
        let (yaw, pitch) = view.map_or((OPENING_YAW, OPENING_PITCH), View::angles);
        let first_seen = times.first().map_or(self.clock.time, |first| first.max(self.clock.time));
        let front = self.target().front(first_seen);

        let parallel = options.parallel || (from_picture && options.fov.is_none());
        let fov = options.fov.unwrap_or(DEFAULT_FOV);
        self.camera = Camera { fov, parallel, tracking: options.track, mirrored: options.mirror, ..Camera::default() };
        self.camera.aim(front + options.yaw.unwrap_or(yaw), options.pitch.unwrap_or(pitch));
        self.camera.frame();
    }

    /// Leaves the figure alone in the middle of a contact sheet's tile, with lines and text as large as on the sheet.
    pub fn into_tile(mut self, tile: Vec2) -> Self {
        self.density = self.pixels_per_point();
        self.layers = self.layers.without(&[Layer::Hud, Layer::Timeline, Layer::Axes]);
        self.camera.tracking = true;
        if self.options.fov.is_none() {
            // The field of view is horizontal, so a narrow tile needs a narrower one to keep the usual perspective.
            let usual = UVec2::from(DEFAULT_SIZE).as_vec2();
            let narrowing = (tile.x / tile.y / (usual.x / usual.y)).min(1.0);
            let half_width = (self.camera.fov.to_radians() / 2.0).tan() * narrowing;
            self.camera.fov = (2.0 * half_width.atan().to_degrees()).max(*FOV_RANGE.start());
            self.camera.frame();
        }
        self
    }

    /// Moves the camera without turning it.
    fn shift_camera(&mut self, by: Vec3) {
        match self.camera.flying {
            Some(eye) => self.camera.flying = Some(self.fly(eye, by)),
            None => self.camera.pan += by,
        }
    }

    /// The lens of the orbit camera, which keeps the target in view.
    fn orbit(&self) -> Lens {
        let presence = self.target().presence(self.clock.time);
        let now = presence.as_ref().map(|presence| presence.extent);
        let framing = now.map_or(self.framing, |now| self.framing.grown_for(now));
        let inset = Vec2::X * self.inset();
        let aimed = |camera: &Camera| {
            let mut lens = camera.lens(&framing, self.stage() - inset);
            lens.eye += match now {
                Some(now) if camera.tracking => framing.tracked(now),
                Some(now) => framing.followed(now, &lens),
                None => framing.middle,
            };
            lens
        };
        // Judged as framed, so that it never undoes a zoom or a pan.
        let overflow = presence.map_or(0.0, |presence| presence.overflow(&aimed(&self.camera.as_framed())));
        let lens = aimed(&self.camera);
        let back = overflow * lens.distance;
        Lens {
            eye: lens.eye - lens.forward() * back,
            distance: lens.distance + back,
            centre: lens.centre + inset,
            ..lens
        }
    }

    /// How far the inspector's card and the banners may reach from the left edge, in points.
    pub fn side_column(&self) -> f32 {
        let width = self.stage().x;
        (width / 2.0).min(*SIDE_COLUMN.start()).max(width / 3.0).min(*SIDE_COLUMN.end())
    }

    /// The points on the left that the figure gives up to the inspector's card. It keeps to a square, so a wide stage
    /// has room for both.
    fn inset(&self) -> f32 {
        let overlap = 2.0 * self.side_column() + self.stage().y - self.stage().x;
        if self.inspector.is_some() { overlap.clamp(0.0, self.side_column()) } else { 0.0 }
    }

    fn target(&self) -> Target<'_> {
        let stature = self.options.character.as_ref().and(self.puppet()).map_or(1.0, |puppet| puppet.stature);
        Target { takes: &self.takes, only: self.focus, stature }
    }
}

impl View {
    /// Yaw from the body's front, and pitch.
    fn angles(self) -> (f32, f32) {
        match self {
            Self::Front => (0.0, 0.0),
            Self::Side => (90.0, 0.0),
            Self::Top => (0.0, 90.0),
        }
    }
}
