//! What the HUD says, as plain text, for the scene and for a terminal's status line.

mod numbers;

use crate::analysis::words::count;
use crate::model::{Severity, Space, Unit, Up, Verdict};
use crate::viewer::{Arrival, BodyId, PlacedTake, Viewer};
pub use numbers::{clock_text, measure, short, with_units_attached};

const SEPARATOR: &str = "  ·  ";

impl Viewer {
    /// Such as `frame 96 / 299 · 0:03.20 / 0:10.00 · 30 fps`.
    pub fn position_text(&self) -> String {
        let Some(take) = self.lead() else { return String::new() };
        let frames = format!("{} / {}", self.frame_text(take), take.forgotten + take.last_frame());
        let times = format!("{} / {}", self.time_text(self.shown_span().start), self.time_text(self.timeline().end));
        let mut parts = vec![frames, times, format!("{} fps", short(take.recording.reading.fps))];
        parts.extend(self.video_frame().map(|frame| format!("video frame {frame}")));
        parts.join(SEPARATOR)
    }

    /// Such as `frame 96 · 0:03.20`.
    pub fn brief_position_text(&self) -> String {
        let Some(take) = self.lead() else { return String::new() };
        [self.frame_text(take), self.time_text(self.shown_span().start)].join(SEPARATOR)
    }

    /// What the clock on show reads at the timeline's start. A lab's file has a clock of its own.
    pub fn clock_start(&self) -> f64 {
        self.takes.first().map_or(0.0, |take| take.recording.clock_start())
    }

    fn time_text(&self, time: f64) -> String {
        clock_text(self.clock_start() + time, 2)
    }

    fn frame_text(&self, take: &PlacedTake) -> String {
        let number = take.frame_at(self.clock.time).map_or("–".into(), |frame| (take.forgotten + frame).to_string());
        // Digits are all as wide as a figure space, so the line does not jump as they grow.
        let width = (take.forgotten + take.last_frame()).to_string().len();
        format!("frame {number:\u{2007}>width$}")
    }

    /// Such as `kinect2 · 25 joints · +y up, m`, or `file: +z up, mm · shown: +y up, m` where the two differ.
    pub fn reading_text(&self) -> String {
        let Some(recording) = self.lead().map(|take| &take.recording) else { return String::new() };
        let reading = &recording.reading;
        let mut parts = Vec::new();
        if let Some(body) = recording.bodies.get(self.focus.map_or(0, |id| id.body)) {
            parts.extend([body.skeleton.name.clone(), count(body.joint_count(), "joint")]);
        }
        parts.extend((recording.bodies.len() > 1).then(|| format!("{} bodies", recording.bodies.len())));
        parts.extend((reading.space == Space::Flat).then(|| "2D".to_owned()));
        let (in_file, shown) = (axes_text(reading.up, reading.unit), self.world_axes_text());
        parts.push(if in_file == shown { shown } else { format!("file: {in_file}{SEPARATOR}shown: {shown}") });
        parts.join(SEPARATOR)
    }

    /// The up axis and the unit of every number on the screen.
    pub fn world_axes_text(&self) -> String {
        axes_text(Up::Y, if self.in_metres() { Unit::Metres } else { Unit::None })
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

    /// The worst verdict and its words, once every take on show has been checked.
    pub fn verdict_text(&self) -> Option<(Verdict, String)> {
        let verdicts = self.shown_takes().map(|(_, take)| Some(take.findings.as_ref()?.verdict));
        let verdict = verdicts.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let counted = |severity: Severity| {
            let findings = self.findings().filter(|(_, _, finding)| finding.severity == severity).count();
            (findings > 0).then(|| count(findings, severity.name()))
        };
        let mut parts = vec![verdict.name().to_owned()];
        parts.extend(counted(Severity::Error));
        parts.extend(counted(Severity::Warning).or_else(|| counted(Severity::Note)));
        Some((verdict, parts.join(SEPARATOR)))
    }

    /// A sentence for each file that failed, and for each reading that is unsure, with the flag that settles it.
    pub fn doubt_texts(&self) -> Vec<String> {
        let mut sentences: Vec<String> = self.failures.iter().map(|error| format!("Cannot read {error}")).collect();
        for take in &self.takes {
            let of_take = if self.takes.len() > 1 { format!(" of {}", take.title()) } else { String::new() };
            for doubt in take.recording.reading.doubts() {
                let (topic, flag, value) = (doubt.topic.description(), doubt.topic.name(), &doubt.value);
                let advice = format!("Give --{flag}, or choose under Reading in the window");
                sentences.push(format!("Unsure of the {topic}{of_take}; showing {value}. {advice}."));
            }
        }
        sentences.extend(self.character_misfit().map(|error| format!("No character on {error}").replace("\n ", ";")));
        sentences.extend(self.footage().iter().flat_map(|(footage, _)| footage.doubts.clone()));
        if !self.options.align && self.takes.iter().any(|take| take.recording.reading.in_metres() != self.in_metres()) {
            sentences.push("The takes have no unit in common. Fit their sizes with --align".to_owned());
        }
        sentences
    }

    /// A take's file name, with no more of its folders than tell it from the others, since pictures are passed on.
    pub fn take_name(&self, index: usize) -> &str {
        let name = &self.takes[index].recording.name;
        let others = self.takes.iter().map(|take| &take.recording.name).filter(|other| *other != name);
        let mut tails = name.rmatch_indices(std::path::is_separator).map(|(at, _)| &name[at + 1..]);
        tails.find(|tail| !others.clone().any(|other| std::path::Path::new(other).ends_with(tail))).unwrap_or(name)
    }

    /// A take's name and its shift in time.
    pub fn legend_text(&self, index: usize) -> String {
        let (take, name) = (&self.takes[index], self.take_name(index));
        if take.offset_s == 0.0 { name.to_owned() } else { format!("{name}{SEPARATOR}{:+.3} s", take.offset_s) }
    }

    /// What to call a body so that it is told from the others.
    pub fn body_name(&self, id: BodyId) -> String {
        let take = &self.takes[id.take];
        let name = &take.recording.bodies[id.body].name;
        let own = if name.is_empty() { format!("body {}", id.body) } else { name.clone() };
        match (self.takes.len() > 1, take.recording.bodies.len() > 1) {
            (true, true) => format!("{}: {own}", self.take_name(id.take)),
            (true, false) => self.take_name(id.take).to_owned(),
            (false, _) => own,
        }
    }
}

fn axes_text(up: Up, unit: Unit) -> String {
    if unit == Unit::None { format!("{up} up, no unit") } else { format!("{up} up, {unit}") }
}
