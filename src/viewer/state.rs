//! Everything that decides what a frame looks like.

use glam::Vec2;

use super::camera::{Camera, DEFAULT_FOV};
use super::clock::Clock;
use super::take::{self, Arrival};
use super::{Actor, BodyId, Framing, Inspector, Layer, Layers, Take, Transport, ViewOptions};
use crate::model::Space;

/// Lines and text grow with a picture that is larger than this, in pixels.
const LARGEST_PLAIN_SIZE: Vec2 = Vec2::new(1620.0, 1080.0);
/// A person's height in metres, by which sizes in metres are carried over to data with no unit.
const USUAL_HEIGHT_M: f32 = 1.7;

#[derive(Debug, Clone)]
pub struct Viewer {
    /// Empty until the first rows arrive.
    pub takes: Vec<Take>,
    pub options: ViewOptions,
    pub clock: Clock,
    pub camera: Camera,
    pub layers: Layers,
    /// The body that the camera attends to, if not all of them.
    pub focus: Option<BodyId>,
    pub inspector: Option<Inspector>,
    pub shows_help: bool,
    pub mouse_captured: bool,
    /// A passing message, such as where a picture was saved.
    pub notice: Option<String>,
    /// The height of the floor, once somebody has been seen.
    pub floor: Option<f32>,
    pub framing: Framing,
    /// Doubts that are still to be printed.
    pub warnings: Vec<String>,
    pixels: Vec2,
    density: f32,
}

impl Viewer {
    /// A viewer with nothing to show yet.
    pub(super) fn waiting(options: ViewOptions) -> Self {
        Self {
            takes: Vec::new(),
            clock: Clock::default(),
            camera: Camera::new(DEFAULT_FOV),
            layers: options.layers,
            focus: None,
            inspector: None,
            shows_help: false,
            mouse_captured: false,
            notice: None,
            floor: None,
            framing: Framing::default(),
            warnings: Vec::new(),
            pixels: Vec2::from(options.size.map(|side| side.max(1) as f32)),
            density: 1.0,
            options,
        }
    }

    /// Sets the picture's size in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.pixels = Vec2::new(width as f32, height as f32).max(Vec2::ONE);
    }

    /// Sets how many pixels the screen has to a point.
    pub fn set_density(&mut self, density: f32) {
        self.density = density;
    }

    pub fn pixels(&self) -> Vec2 {
        self.pixels
    }

    /// Pixels to a point, the unit in which the scene is laid out.
    pub fn pixels_per_point(&self) -> f32 {
        (self.pixels / LARGEST_PLAIN_SIZE).min_element().max(self.density)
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
    pub fn lead(&self) -> Option<&Take> {
        self.takes.get(self.focus.map_or(0, |id| id.take))
    }

    /// The bodies on show.
    pub fn actors(&self) -> impl Iterator<Item = Actor<'_>> {
        take::actors(&self.takes, self.clock.time)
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
        Transport::new(self.size(), self.timeline(), self.inspector.is_some())
    }

    pub(super) fn has_take(&self, arrival: Arrival) -> bool {
        self.takes.iter().any(|take| take.arrival == arrival)
    }

    pub(super) fn say(&mut self, notice: &str) {
        self.notice = Some(notice.to_owned());
    }
}
