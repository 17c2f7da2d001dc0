//! Everything that decides what a frame looks like.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::takes::{self, Actor, Arrival, BodyId, PlacedTake};
use super::time::{Clock, Transport};
use super::{Action, DEFAULT_SIZE, Framing, Ground, Inspector, JointId, Layer, Layers, ViewOptions};
use crate::error::Error;
use crate::model::Space;

/// Lines and text grow with a picture that is larger than this, in pixels.
const LARGEST_PLAIN_SIZE: Vec2 = Vec2::new(1620.0, 1080.0);
/// A person's height in metres, by which sizes in metres are carried over to data with no unit.
const USUAL_HEIGHT_M: f32 = 1.7;

#[derive(Debug, Clone, Default)]
pub struct Viewer {
    /// Empty until the first rows arrive. Call `takes_changed` after adding frames.
    pub takes: Vec<PlacedTake>,
    pub options: ViewOptions,
    pub clock: Clock,
    pub camera: Camera,
    /// The side and the switches that the user has chosen for the camera. The next take opens with them.
    pub(super) camera_choices: Vec<Action>,
    pub layers: Layers,
    /// The body that the camera attends to, if not all of them.
    pub focus: Option<BodyId>,
    pub inspector: Option<Inspector>,
    /// The name of the lab's signal to plot, in any take that has it.
    pub(super) signal: Option<String>,
    /// The name of the joint that was inspected in the last take, until this one has opened.
    pub(super) carried_joint: Option<String>,
    pub shows_help: bool,
    pub mouse_captured: bool,
    /// A passing message, such as where a picture was saved.
    pub notice: Option<String>,
    /// The floor, once somebody has been seen.
    pub floor: Option<Ground>,
    pub framing: Framing,
    /// The joints that an edit would apply to.
    pub(super) selection: Vec<JointId>,
    /// Whether a click on a joint selects it, and does not pause.
    pub is_selecting: bool,
    /// Why inputs stopped early or never began. The other takes play on.
    pub failures: Vec<Error>,
    /// The part of the timeline that the bar is zoomed to.
    pub(super) zoomed: Option<Range<f64>>,
    /// The picture's size.
    pub pixels: Vec2,
    /// How many pixels the screen has to a point.
    pub density: f32,
}

/// The scale of lines and text in a picture of this size, on a screen of this density.
pub fn pixels_per_point(pixels: Vec2, density: f32) -> f32 {
    (pixels / LARGEST_PLAIN_SIZE).min_element().max(density)
}

impl Viewer {
    /// A viewer with nothing to show yet.
    pub fn waiting(options: ViewOptions, clock: Clock) -> Self {
        let pixels = Vec2::from(options.size.unwrap_or(DEFAULT_SIZE).map(|side| side.max(1) as f32));
        Self { layers: options.layers, options, clock, pixels, density: 1.0, ..Self::default() }
    }

    /// A viewer for other takes, with the layers, camera, size and speed that the user has chosen in this one.
    pub fn successor(&self, paused: bool) -> Self {
        let Self { layers, is_selecting, pixels, density, .. } = *self;
        let clock = Clock { speed: self.clock.speed, looping: self.clock.looping, paused, ..Clock::default() };
        let (camera_choices, carried_joint) = (self.camera_choices.clone(), self.joint_to_carry());
        let fresh = Self::waiting(ViewOptions { inspect: None, layers, ..self.options.clone() }, clock);
        Self { camera_choices, carried_joint, is_selecting, pixels, density, ..fresh }
    }

    /// Sets the picture's size in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.pixels = Vec2::new(width as f32, height as f32).max(Vec2::ONE);
    }

    /// Pixels to a point, the unit in which the scene is laid out.
    pub fn pixels_per_point(&self) -> f32 {
        pixels_per_point(self.pixels, self.density)
    }

    /// The picture's size in points.
    pub fn size(&self) -> Vec2 {
        self.pixels / self.pixels_per_point()
    }

    /// The size of what the transport bar leaves of the picture, in points.
    pub fn stage(&self) -> Vec2 {
        Vec2::new(self.size().x, self.transport().map_or(self.size().y, |bar| bar.top()))
    }

    /// The take whose frames are counted and stepped through.
    pub fn lead(&self) -> Option<&PlacedTake> {
        self.takes.get(self.lead_index())
    }

    pub fn lead_index(&self) -> usize {
        self.focus.map(|id| id.take).or_else(|| self.takes.iter().position(|take| !take.hidden)).unwrap_or(0)
    }

    /// The bodies on show.
    pub fn actors(&self) -> impl Iterator<Item = Actor<'_>> {
        takes::actors(&self.takes, self.clock.time)
    }

    /// Where a joint is at the moment on show.
    pub fn point_of(&self, id: JointId) -> Option<Vec3> {
        self.actors().find(|actor| actor.id == id.body)?.point(id.joint)
    }

    /// The takes that are not hidden, each with its index.
    pub(super) fn shown_takes(&self) -> impl Iterator<Item = (usize, &PlacedTake)> {
        self.takes.iter().enumerate().filter(|(_, take)| !take.hidden)
    }

    pub fn has_several_bodies(&self) -> bool {
        self.takes.iter().map(|take| take.recording.bodies.len()).sum::<usize>() > 1
    }

    pub fn space(&self) -> Space {
        self.takes.first().map_or(Space::Solid, |take| take.recording.reading.space)
    }

    pub fn in_metres(&self) -> bool {
        self.takes.first().is_none_or(|take| take.recording.reading.in_metres())
    }

    /// World units to a metre; with no unit, to what a metre would be if the body were a person.
    pub fn metre(&self) -> f32 {
        match self.takes.first().and_then(|take| take.recording.bodies.first()) {
            Some(body) if !self.in_metres() => body.size / USUAL_HEIGHT_M,
            _ => 1.0,
        }
    }

    /// The transport bar, if it is on and there is room for it.
    pub fn transport(&self) -> Option<Transport> {
        if !self.layers.has(Layer::Timeline) || self.takes.is_empty() {
            return None;
        }
        Transport::new(self.size(), self.visible_timeline(), self.inspector.is_some() || self.signal().is_some())
    }

    /// Whether there are takes, and every one has been read to its end.
    pub fn is_read(&self) -> bool {
        !self.takes.is_empty() && self.takes.iter().all(|take| take.arrival == Arrival::Complete)
    }

    pub(super) fn has_take(&self, arrival: Arrival) -> bool {
        self.takes.iter().any(|take| take.arrival == arrival)
    }

    pub fn say(&mut self, notice: &str) {
        self.notice = Some(notice.to_owned());
    }
}
