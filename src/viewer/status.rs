//! What the HUD says, as plain text, for the scene and for a terminal's status line.

use super::take::Arrival;
use super::{BodyId, Take, Viewer, clock_text, short};
use crate::analysis::words::count;
use crate::model::{Severity, Space, Verdict};

const SEPARATOR: &str = "  ·  ";

impl Viewer {
    /// Such as `frame 96 / 299 · 0:03.20 / 0:10.00 · 30 fps`.
    pub fn position_text(&self) -> String {
        let Some(take) = self.lead() else { return String::new() };
        let frames = format!("{} / {}", self.frame_text(take), take.forgotten + take.last_frame());
        let times = format!("{} / {}", clock_text(self.shown_span().start, 2), clock_text(self.timeline().end, 2));
        [frames, times, format!("{} fps", short(take.recording.reading.fps))].join(SEPARATOR)
    }

    /// Such as `frame 96 · 0:03.20`.
    pub fn brief_position_text(&self) -> String {
        let Some(take) = self.lead() else { return String::new() };
        [self.frame_text(take), clock_text(self.shown_span().start, 2)].join(SEPARATOR)
    }

    fn frame_text(&self, take: &Take) -> String {
        let number = match take.frame_at(self.clock.time) {
            Some(frame) => (take.forgotten + frame).to_string(),
            None => "–".to_owned(),
        };
        // Digits are all as wide as a figure space, so the line does not jump as they grow.
        let width = (take.forgotten + take.last_frame()).to_string().len();
        format!("frame {number:\u{2007}>width$}")
    }

    /// Such as `kinect2 · 25 joints · up +y · m`.
    pub fn reading_text(&self) -> String {
        let Some(recording) = self.lead().map(|take| &take.recording) else { return String::new() };
        let reading = &recording.reading;
        let mut parts = Vec::new();
        if let Some(body) = recording.bodies.get(self.focus.map_or(0, |id| id.body)) {
            parts.extend([body.skeleton.name.clone(), count(body.joint_count(), "joint")]);
        }
        if recording.bodies.len() > 1 {
            parts.push(format!("{} bodies", recording.bodies.len()));
        }
        if reading.space == Space::Flat {
            parts.push("2D".to_owned());
        }
        parts.push(format!("up {}", reading.up));
        parts.push(if reading.in_metres() { reading.unit.to_string() } else { "no unit".to_owned() });
        parts.join(SEPARATOR)
    }

    /// How the camera differs from the usual one; for the fly camera, where it is.
    pub fn camera_text(&self) -> String {
        let camera = &self.camera;
        let mut parts = Vec::new();
        if let Some(eye) = camera.flying {
            // A compass turns clockwise from -Z, and a pitch counts upwards.
            let heading = (-camera.yaw.round() as i32).rem_euclid(360);
            let pitch = -camera.pitch.round() as i32;
            parts.push(format!("at {:.2}, {:.2}, {:.2}", eye.x, eye.y, eye.z));
            parts.extend([format!("heading {heading}°"), format!("pitch {pitch}°")]);
        } else {
            parts.extend((camera.parallel && self.space() == Space::Solid).then(|| "parallel".to_owned()));
            parts.extend(camera.tracking.then(|| "tracking".to_owned()));
        }
        parts.extend(camera.mirrored.then(|| "mirrored".to_owned()));
        parts.extend(self.focus.map(|id| format!("on {}", self.body_name(id))));
        parts.join(SEPARATOR)
    }

    /// `LIVE` and the like, while frames are still arriving.
    pub fn arrival_text(&self) -> Option<&'static str> {
        if self.has_take(Arrival::Live) {
            Some(if self.clock.at_live_edge { "LIVE" } else { "behind live: End rejoins" })
        } else {
            self.has_take(Arrival::Loading).then_some("reading…")
        }
    }

    /// The worst verdict and its words, once every take has been checked.
    pub fn verdict_text(&self) -> Option<(Verdict, String)> {
        let reviews: Vec<_> = self.takes.iter().map(|take| take.review.as_ref()).collect::<Option<_>>()?;
        let verdict = reviews.iter().map(|review| review.verdict).max()?;
        let counted = |severity: Severity| {
            let findings = reviews.iter().map(|review| review.count(severity)).sum();
            (findings > 0).then(|| count(findings, severity.name()))
        };
        let mut parts = vec![verdict.name().to_owned()];
        parts.extend(counted(Severity::Error));
        parts.extend(counted(Severity::Warning).or_else(|| counted(Severity::Note)));
        Some((verdict, parts.join(SEPARATOR)))
    }

    /// A sentence for each reading that is unsure, with the flag that settles it.
    pub fn doubt_texts(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for take in &self.takes {
            let of_take = if self.takes.len() > 1 { format!(" of {}", take.title()) } else { String::new() };
            for doubt in take.recording.reading.doubts() {
                let (topic, value) = (doubt.topic.name(), &doubt.value);
                sentences.push(format!("Unsure of the {topic}{of_take}: showing {value}. Settle it with --{topic}"));
            }
        }
        if !self.options.align && self.takes.iter().any(|take| take.recording.reading.in_metres() != self.in_metres()) {
            sentences.push("The takes have no unit in common. Fit their sizes with --align".to_owned());
        }
        sentences
    }

    /// A take's name, with its folders if another has the same, and its shift in time.
    pub fn legend_text(&self, index: usize) -> String {
        let take = &self.takes[index];
        let is_namesake = |other: &&Take| other.title() == take.title();
        let name = if self.takes.iter().filter(is_namesake).count() > 1 { &take.recording.name } else { take.title() };
        if take.offset_s == 0.0 { name.to_owned() } else { format!("{name}{SEPARATOR}{:+.3} s", take.offset_s) }
    }

    /// What to call a body so that it is told from the others.
    pub fn body_name(&self, id: BodyId) -> String {
        let take = &self.takes[id.take];
        let name = &take.recording.bodies[id.body].name;
        let own = if name.is_empty() { format!("body {}", id.body) } else { name.clone() };
        match (self.takes.len() > 1, take.recording.bodies.len() > 1) {
            (true, true) => format!("{}: {own}", take.title()),
            (true, false) => take.title().to_owned(),
            (false, _) => own,
        }
    }
}
