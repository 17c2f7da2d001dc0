//! What the HUD says, as plain text, for the scene and for a terminal's status line.

use super::take::{Arrival, Mark};
use super::{BodyId, Take, Viewer};
use crate::model::{Severity, Space, Unit, Verdict};

const SEPARATOR: &str = "  ·  ";

impl Viewer {
    /// Such as `frame 96 / 299 · 0:03.20 / 0:10.00 · 30 fps`.
    pub fn position_text(&self) -> String {
        let Some(take) = self.lead() else { return String::new() };
        let last = take.forgotten + take.recording.frame_count().saturating_sub(1);
        let frame =
            take.frame_at(self.clock.time).map_or("–".to_owned(), |frame| (take.forgotten + frame).to_string());
        let [now, end] = [self.frame_span().start, self.timeline().end].map(|time| clock_text(time, 2));
        // Digits are all as wide as a figure space, so the line does not jump as they grow.
        let frame = format!("frame {frame:\u{2007}>width$} / {last}", width = last.to_string().len());
        [frame, format!("{now} / {end}"), format!("{} fps", short(take.recording.reading.fps))].join(SEPARATOR)
    }

    /// Such as `kinect2 · 25 joints · up +y · m`.
    pub fn reading_text(&self) -> String {
        let Some(recording) = self.lead().map(|take| &take.recording) else { return String::new() };
        let (reading, body) = (&recording.reading, recording.bodies.get(self.focus.map_or(0, |id| id.body)));
        let parts = [
            body.map(|body| body.skeleton.name.clone()),
            body.map(|body| count(body.joint_count(), "joint")),
            (recording.bodies.len() > 1).then(|| format!("{} bodies", recording.bodies.len())),
            (reading.space == Space::Flat).then(|| "2D".to_owned()),
            Some(format!("up {}", reading.up)),
            Some(if reading.unit == Unit::None { "no unit".to_owned() } else { reading.unit.to_string() }),
        ];
        joined(parts)
    }

    /// How the camera differs from the usual one; for the fly camera, where it is.
    pub fn camera_text(&self) -> String {
        let camera = &self.camera;
        let flight = camera.flying.map(|eye| {
            let [x, y, z] = eye.to_array().map(|value| format!("{value:.2}"));
            // A compass turns clockwise from -Z, and a pitch counts upwards.
            let (heading, pitch) = ((-camera.yaw.round()).rem_euclid(360.0).abs(), -camera.pitch.round() + 0.0);
            format!("at {x}, {y}, {z}{SEPARATOR}heading {heading}°{SEPARATOR}pitch {pitch}°")
        });
        let orbits = camera.flying.is_none();
        let flags = [
            (camera.parallel && orbits, "parallel"),
            (camera.tracking && orbits, "tracking"),
            (camera.mirrored, "mirrored"),
        ];
        let focus = self.focus.map(|id| format!("on {}", self.body_name(id)));
        joined([flight, focus].into_iter().chain(flags.map(|(on, word)| on.then(|| word.to_owned()))))
    }

    /// `LIVE` and the like, while frames are still arriving.
    pub fn arrival_text(&self) -> Option<&'static str> {
        let any = |arrival| self.takes.iter().any(|take| take.arrival == arrival);
        match (any(Arrival::Live), self.clock.at_live_edge) {
            (true, true) => Some("LIVE"),
            (true, false) => Some("behind live: End rejoins"),
            (false, _) => any(Arrival::Loading).then_some("reading…"),
        }
    }

    /// The worst verdict and its words, once every take has been checked.
    pub fn verdict_text(&self) -> Option<(Verdict, String)> {
        let reviews: Vec<_> = self.takes.iter().map(|take| take.review.as_ref()).collect::<Option<_>>()?;
        let verdict = reviews.iter().map(|review| review.verdict).max()?;
        let findings = reviews.iter().map(|review| review.marks.len() + review.remarks.len()).sum();
        let word = ["ok", "warn", "fail"][verdict as usize].to_owned();
        Some((verdict, joined([Some(word), (findings > 0).then(|| count(findings, "finding"))])))
    }

    /// A sentence for each reading that is unsure, with the flag that settles it.
    pub fn doubt_texts(&self) -> Vec<String> {
        let of = |take: &Take| if self.takes.len() > 1 { format!(" of {}", take.title()) } else { String::new() };
        let doubts = self.takes.iter().flat_map(|take| take.recording.reading.doubts().map(move |doubt| (take, doubt)));
        let sentence =
            |topic, of, value| format!("Unsure of the {topic}{of}: showing {value}. Settle it with --{topic}");
        doubts.map(|(take, doubt)| sentence(doubt.topic.name(), of(take), &doubt.value)).collect()
    }

    /// The findings that cover the moment on show, with their takes, worst first.
    pub fn current_marks(&self) -> Vec<(usize, &Mark)> {
        let takes = self.takes.iter().enumerate();
        let marks = takes.flat_map(|(index, take)| take.marks().iter().map(move |mark| (index, take, mark)));
        let current = marks.filter(|(_, take, mark)| take.on_timeline(&mark.span).contains(&self.clock.time));
        let mut current: Vec<_> = current.map(|(index, _, mark)| (index, mark)).collect();
        current.sort_by_key(|(_, mark)| std::cmp::Reverse::<Severity>(mark.finding.severity));
        current
    }

    /// What is wrong with the takes as a whole, leaving out mere notes.
    pub fn remarks(&self) -> impl Iterator<Item = (&str, Severity)> {
        let remarks = self.takes.iter().filter_map(|take| take.review.as_ref()).flat_map(|review| &review.remarks);
        remarks.filter(|remark| remark.severity > Severity::Note).map(|remark| (&*remark.message, remark.severity))
    }

    /// A take's name, with its folders if another has the same, and its shift in time.
    pub fn legend_text(&self, index: usize) -> String {
        let take = &self.takes[index];
        let is_unique = self.takes.iter().filter(|other| other.title() == take.title()).count() == 1;
        let name = if is_unique { take.title() } else { &take.recording.name };
        joined([Some(name.to_owned()), (take.offset_s != 0.0).then(|| format!("{:+.3} s", take.offset_s))])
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

/// Such as `1:03.20`, or `1:01:03.20` from an hour on.
pub fn clock_text(seconds: f64, decimals: usize) -> String {
    let unit = 10_u64.pow(decimals as u32);
    let ticks = (seconds.abs() * unit as f64).round() as u64;
    let (whole, sign) = (ticks / unit, if seconds < 0.0 && ticks > 0 { "-" } else { "" });
    let fraction = if decimals > 0 { format!(".{:0decimals$}", ticks % unit) } else { String::new() };
    match whole / 3600 {
        0 => format!("{sign}{}:{:02}{fraction}", whole / 60, whole % 60),
        hours => format!("{sign}{hours}:{:02}:{:02}{fraction}", whole / 60 % 60, whole % 60),
    }
}

/// A length or a speed, with as many decimals as its size makes useful.
pub fn measure(value: f32) -> String {
    match value.abs() {
        ..10.0 => format!("{value:.3}"),
        ..1e6 => format!("{value:.1}"),
        _ => format!("{value:.2e}"),
    }
}

/// At most two decimals, and none that are zero.
pub fn short(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(SEPARATOR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_rounds_up_into_the_next_minute() {
        assert_eq!([59.996, 3663.2, -0.5].map(|time| clock_text(time, 2)), ["1:00.00", "1:01:03.20", "-0:00.50"]);
    }

    #[test]
    fn a_rate_has_no_idle_zeros() {
        assert_eq!([30.0, 29.97, 100.0, 0.5].map(short), ["30", "29.97", "100", "0.5"]);
    }
}
