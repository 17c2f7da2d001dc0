//! Everything that decides what a frame looks like.

use std::ops::Range;

use glam::{Vec2, Vec2Swizzles, Vec3};

use super::camera::{Camera, DEFAULT_FOV};
use super::clock::Clock;
use super::framing::{self, Framing, Subject};
use super::inspector::Inspector;
use super::take::{self, Actor, Arrival, BodyId, Review, Take};
use super::transport::Transport;
use super::{Layer, Layers, Lens, View, ViewOptions};
use crate::error::{Error, Result};
use crate::model::{Recording, Report, Space};

/// The first view, in degrees from the body's front: a little above and to one side.
const OPENING_YAW: f32 = 28.0;
const OPENING_PITCH: f32 = 13.0;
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
    /// Shows takes that are fully read, aligned first if the options ask for it.
    pub fn new(recordings: Vec<Recording>, options: ViewOptions) -> Result<Self> {
        let mut viewer = Self::waiting(options);
        viewer.open(recordings.into_iter().map(|recording| Take::new(recording, Arrival::Complete)).collect())?;
        if viewer.options.align {
            viewer.adopt_aligned(take::align_all(viewer.takes.clone())?);
        }
        Ok(viewer)
    }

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

    pub(super) fn open(&mut self, takes: Vec<Take>) -> Result<()> {
        (self.takes, self.focus, self.floor) = (takes, None, None);
        (self.clock.loop_in, self.clock.loop_out) = (None, None);
        let frame = self.options.frame.take();
        if let Some((frame, take)) = frame.zip(self.takes.first())
            && frame >= take.recording.frame_count()
        {
            let last = take.recording.frame_count().saturating_sub(1);
            let error = Error::new(format!("there is no frame {frame}")).in_file(&take.recording.name);
            return Err(error.hint(format!("--frame takes 0 to {last}")));
        }
        self.seek_frame(frame.unwrap_or(0));
        self.inspector = self.options.inspect.as_ref().map(|name| Inspector::named(name, &self.takes)).transpose()?;
        self.set_stage();
        Ok(())
    }

    pub(super) fn adopt_aligned(&mut self, aligned: Vec<(Take, Vec<String>)>) {
        for (take, (moved, warnings)) in self.takes.iter_mut().skip(1).zip(aligned) {
            (take.recording, take.offset_s) = (moved.recording, moved.offset_s);
            self.notice = warnings.first().cloned().or(self.notice.take());
            self.warnings.extend(warnings);
        }
        self.floor = None;
        self.takes_changed();
    }

    /// Brings what is derived from the takes up to date.
    pub(super) fn takes_changed(&mut self) {
        if self.floor.is_none() {
            self.set_stage();
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.refresh(&self.takes);
        }
    }

    fn set_stage(&mut self) {
        let first = self.takes.first().map(|take| &take.recording);
        self.floor = first.and_then(|recording| framing::floor(recording, framing::opening_frames(recording)?));
        self.reset_camera();
        self.place_room();
    }

    /// Goes back to the view that the flags asked for.
    pub(super) fn reset_camera(&mut self) {
        let openings = self.takes.iter().filter_map(|take| Some((take, framing::opening_frames(&take.recording)?)));
        let times: Vec<f64> = openings.flat_map(|(take, frames)| framing::times_of(take, frames)).collect();
        self.focus = None;
        self.framing = self.subject().framing(times.iter().copied()).unwrap_or_default();
        let ViewOptions { view, yaw, pitch, fov, parallel, track, mirror, .. } = self.options;
        let in_picture = self.space() != Space::Solid;
        let angles = view.or(in_picture.then_some(View::Front)).map_or((OPENING_YAW, OPENING_PITCH), View::angles);
        let front = self.subject().front(times.first().map_or(self.clock.time, |first| first.max(self.clock.time)));
        self.camera = Camera::new(fov.unwrap_or(DEFAULT_FOV));
        self.camera.parallel = parallel || (in_picture && fov.is_none());
        (self.camera.tracking, self.camera.mirrored) = (track, mirror);
        self.camera.aim(front + yaw.unwrap_or(angles.0), pitch.unwrap_or(angles.1));
        self.camera.frame();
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

    /// The seconds that the takes cover between them.
    pub fn timeline(&self) -> Range<f64> {
        let spans = self.takes.iter().map(Take::span);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0.0..0.0)
    }

    /// Goes to a time on the timeline.
    pub fn seek(&mut self, time: f64) {
        self.clock.seek(time, &self.timeline());
    }

    /// Goes to a frame of the first take.
    pub fn seek_frame(&mut self, frame: usize) {
        self.seek(self.takes.first().map_or(0.0, |take| take.frame_span(frame).start));
    }

    /// Marks a take's findings on the timeline and on its joints.
    pub fn set_report(&mut self, take: usize, report: Report) {
        if let Some(take) = self.takes.get_mut(take) {
            take.review = Some(Review::new(report, &take.recording));
        }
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
        let body = self.takes.first().and_then(|take| take.recording.bodies.first());
        body.filter(|_| !self.in_metres()).map_or(1.0, |body| body.size / USUAL_HEIGHT_M)
    }

    /// The transport bar, if it is on and there is room for it.
    pub fn transport(&self) -> Option<Transport> {
        let wanted = self.layers.has(Layer::Timeline) && !self.takes.is_empty();
        Transport::new(self.size(), self.timeline(), self.inspector.is_some()).filter(|_| wanted)
    }

    pub fn lens(&self) -> Lens {
        let size = self.size();
        let uncovered = Vec2::new(size.x, self.transport().map_or(size.y, |bar| bar.top()));
        let mut lens = self.camera.lens(&self.framing, size, uncovered / 2.0);
        if self.camera.flying.is_none() {
            lens.eye += self.followed_point(&lens);
        }
        lens
    }

    /// The point of the subject that the orbit camera turns about.
    pub(super) fn followed_point(&self, lens: &Lens) -> Vec3 {
        let Framing { middle, height, radius, .. } = self.framing;
        let half_view = lens.centre / lens.scale();
        let margin = (half_view - Vec2::new(radius, height / 2.0)).max(half_view * 0.2);
        let slack = if self.camera.tracking { Vec2::ZERO } else { margin.min(half_view.yy() * 0.6) };
        self.subject().centre(self.clock.time).map_or(middle, |centre| self.framing.target(centre, slack))
    }

    /// Where the subject is now.
    pub fn subject_point(&self) -> Vec3 {
        self.subject().centre(self.clock.time).unwrap_or(self.framing.middle)
    }

    pub(super) fn subject(&self) -> Subject<'_> {
        Subject { takes: &self.takes, only: self.focus }
    }
}

impl View {
    /// Yaw from the body's front, and pitch.
    pub(super) fn angles(self) -> (f32, f32) {
        match self {
            Self::Front => (0.0, 0.0),
            Self::Side => (90.0, 0.0),
            Self::Top => (0.0, 90.0),
        }
    }
}
