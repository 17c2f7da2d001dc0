//! Where the camera is at the moment on show, and the ways of moving it.

use glam::{Vec2, Vec3};

use super::camera::{Camera, DEFAULT_FOV};
use super::smoothing::SMOOTHING_S;
use super::subject::{self, Subject};
use super::{Framing, Lens, View, Viewer};
use crate::model::Space;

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

/// What goes on for as long as its key is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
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
        match self.camera.flying {
            Some(eye) => Lens { eye, parallel: false, ..self.orbit() },
            None => self.orbit(),
        }
    }

    /// Where the subject is now.
    pub fn subject_point(&self) -> Vec3 {
        self.subject().presence(self.clock.time).map_or(self.framing.middle, |now| now.extent.centre)
    }

    pub(super) fn steer(&mut self, motion: Motion, seconds: f32, fast: bool) {
        let seconds = if fast { HURRY * seconds } else { seconds };
        let stride = self.lens().distance * MOVE_RATE * seconds;
        match motion {
            Motion::Forward => self.shift_camera(self.camera.heading() * stride),
            Motion::Back => self.shift_camera(self.camera.heading() * -stride),
            Motion::Left => self.shift_camera(self.camera.right() * -stride),
            Motion::Right => self.shift_camera(self.camera.right() * stride),
            Motion::Rise => self.shift_camera(Vec3::Y * stride),
            Motion::Sink => self.shift_camera(Vec3::Y * -stride),
            Motion::TurnLeft => self.camera.turn(Vec2::X * -TURN_DEGREES_PER_S * seconds),
            Motion::TurnRight => self.camera.turn(Vec2::X * TURN_DEGREES_PER_S * seconds),
            Motion::Widen => self.camera.widen(FOV_DEGREES_PER_S * seconds),
            Motion::Narrow => self.camera.widen(-FOV_DEGREES_PER_S * seconds),
        }
    }

    /// Carries the scene along with a pointer that has moved this many points.
    pub(super) fn pan(&mut self, moved: Vec2) {
        let lens = self.lens();
        self.shift_camera((lens.up() * moved.y - self.camera.right() * moved.x) / lens.scale());
    }

    pub(super) fn zoom(&mut self, notches: f32) {
        if self.camera.flying.is_some() {
            let lens = self.lens();
            self.shift_camera(lens.forward() * lens.distance * FLIGHT_PER_NOTCH * notches);
        } else {
            self.camera.zoom_by(ZOOM_PER_NOTCH.powf(notches));
        }
    }

    pub(super) fn toggle_flying(&mut self) {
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

    pub(super) fn toggle_tracking(&mut self) {
        self.camera.tracking = !self.camera.tracking;
        self.camera.pan = Vec3::ZERO;
    }

    pub(super) fn look_from(&mut self, view: View) {
        let (yaw, pitch) = view.angles();
        self.camera.aim(self.subject().front(self.clock.time) + yaw, pitch);
        self.frame_subject();
    }

    /// Fills the picture with the subject as it is now.
    pub(super) fn frame_subject(&mut self) {
        let times = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| self.clock.time + share * SMOOTHING_S);
        self.framing = Framing::of(self.subject(), &times).unwrap_or(self.framing);
        self.camera.frame();
    }

    /// Attends to each body on show in turn, and then to all of them again.
    pub(super) fn focus_next_body(&mut self) {
        let shown: Vec<_> = self.actors().map(|actor| actor.id).collect();
        let next = shown.iter().position(|&id| Some(id) == self.focus).map_or(0, |index| index + 1);
        self.focus = if shown.len() > 1 { shown.get(next).copied() } else { None };
        self.frame_subject();
    }

    /// Goes back to the view that the flags asked for.
    pub(super) fn reset_camera(&mut self) {
        self.focus = None;
        let times: Vec<f64> = self.takes.iter().flat_map(subject::opening_times).collect();
        self.framing = Framing::of(self.subject(), &times).unwrap_or_default();

        let options = &self.options;
        let from_picture = self.space() != Space::Solid;
        let (yaw, pitch) = match options.view {
            Some(view) => view.angles(),
            None if from_picture => View::Front.angles(),
            None => (OPENING_YAW, OPENING_PITCH),
        };
        let first_seen = times.first().map_or(self.clock.time, |first| first.max(self.clock.time));
        let front = self.subject().front(first_seen);

        let mut camera = Camera::new(options.fov.unwrap_or(DEFAULT_FOV));
        camera.parallel = options.parallel || (from_picture && options.fov.is_none());
        camera.tracking = options.track;
        camera.mirrored = options.mirror;
        camera.aim(front + options.yaw.unwrap_or(yaw), options.pitch.unwrap_or(pitch));
        camera.frame();
        self.camera = camera;
    }

    /// Moves the camera without turning it.
    fn shift_camera(&mut self, by: Vec3) {
        match self.camera.flying {
            Some(eye) => self.camera.flying = Some(self.fly(eye, by)),
            None => self.camera.pan += by,
        }
    }

    /// The lens of the orbit camera, which keeps the subject in view.
    fn orbit(&self) -> Lens {
        let presence = self.subject().presence(self.clock.time);
        let now = presence.as_ref().map(|presence| presence.extent);
        let framing = now.map_or(self.framing, |now| self.framing.grown_for(now));
        let aimed = |camera: &Camera| {
            let mut lens = camera.lens(&framing, self.stage());
            lens.eye += match now {
                Some(now) if camera.tracking => framing.tracked(now),
                Some(now) => framing.followed(now, &lens),
                None => framing.middle,
            };
            lens
        };
        // Judged as framed, so that it never undoes a zoom or a pan.
        let overflow = presence.map_or(0.0, |presence| presence.overflow(&aimed(&self.camera.as_framed())));
        aimed(&self.camera).backed_away(overflow)
    }

    fn subject(&self) -> Subject<'_> {
        Subject { takes: &self.takes, only: self.focus }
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
