//! Going to a moment on the timeline: a frame, a second on, the end, a finding, or the live edge.

use std::ops::Range;
use std::time::Duration;

use crate::viewer::{Arrival, JointId, PlacedTake, Viewer, is_fault};

/// The viewing distance for a close look at a joint, as a share of the one that frames the body.
const CLOSE_UP: f32 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Earlier,
    Later,
}

impl Viewer {
    /// The seconds that the takes cover between them.
    pub fn timeline(&self) -> Range<f64> {
        let spans = self.takes.iter().map(PlacedTake::span);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0.0..0.0)
    }

    /// Goes to a time on the timeline.
    pub fn seek(&mut self, time: f64) {
        self.clock.seek(time, &self.timeline());
        self.keep_playhead_on_bar();
    }

    /// Goes to a frame of the first take.
    pub fn seek_frame(&mut self, frame: usize) {
        self.seek(self.takes.first().map_or(0.0, |take| take.frame_span(frame).start));
    }

    /// When the frame on show starts and ends. Where the lead take has none, another take's counts.
    pub(in crate::viewer) fn shown_span(&self) -> Range<f64> {
        let time = self.clock.time;
        let shown = self.lead().into_iter().chain(&self.takes).find_map(|take| take.frame_span_at(time));
        shown.unwrap_or(time..time + self.lead().map_or(0.0, |take| take.recording.period()))
    }

    pub(in crate::viewer) fn step_frame(&mut self, direction: Direction) {
        let shown = self.shown_span();
        self.pause_on_frame_at(if direction == Direction::Later { shown.end } else { shown.start.next_down() });
    }

    pub(in crate::viewer) fn step_second(&mut self, direction: Direction) {
        // From the middle of a frame, rounding cannot land in the one before.
        let shown = self.shown_span();
        let seconds = if direction == Direction::Later { 1.0 } else { -1.0 };
        self.pause_on_frame_at(shown.start.midpoint(shown.end) + seconds);
    }

    /// Rejoins a live take, or else stops on the last frame.
    pub(in crate::viewer) fn go_to_end(&mut self) {
        if self.has_take(Arrival::Live) {
            self.clock.join_live_edge();
        } else {
            self.pause_on_frame_at(self.clock.range(&self.timeline()).end.next_down());
            self.clock.ended = true;
        }
    }

    /// Pauses at the start of the next or the previous warning or error, going round at the ends.
    pub(in crate::viewer) fn go_to_fault(&mut self, direction: Direction) {
        let (timeline, shown) = (self.timeline(), self.shown_span());
        let mut starts = Vec::from_iter(self.marks().filter(|mark| is_fault(mark.finding)).map(|mark| mark.span.start));
        starts.retain(|start| timeline.contains(start));
        starts.sort_by(f64::total_cmp);
        let found = match direction {
            Direction::Earlier => starts.iter().rfind(|&&start| start < shown.start).or(starts.last()),
            Direction::Later => starts.iter().find(|&&start| start > self.clock.time).or(starts.first()),
        };
        match found {
            Some(&time) => {
                self.seek(time);
                self.clock.paused = true;
            }
            None if self.verdict_text().is_some() => self.say("There is no warning or error to go to"),
            None => self.say("The take is still being checked"),
        }
    }

    /// Frames a body, and then moves in on one of its joints if it is present.
    pub(in crate::viewer) fn look_at(&mut self, id: JointId) {
        self.focus = (self.actors().count() > 1).then_some(id.body);
        self.frame_target();
        if let Some(point) = self.point_of(id) {
            self.camera.zoom_by(CLOSE_UP);
            self.camera.pan += point - self.lens().target();
            self.camera.is_close_up = true;
        }
    }

    pub(in crate::viewer) fn pause_on_frame_at(&mut self, time: f64) {
        self.seek(time);
        self.seek(self.shown_span().start);
        self.clock.paused = true;
    }

    /// Stays on the newest frame, or rejoins it on catching up. A paused frame that has been dropped gives way.
    pub fn keep_up_with_live_takes(&mut self, is_playing: bool) {
        let live = self.takes.iter().filter(|take| take.arrival == Arrival::Live);
        let edge = live.map(|take| take.frame_span(take.last_frame()).start).reduce(f64::max);
        let (start, clock) = (self.timeline().start, &mut self.clock);
        let may_catch_up = is_playing && clock.loop_out.is_none();
        let edge = edge.filter(|&edge| clock.at_live_edge || (may_catch_up && clock.time >= edge));
        (clock.at_live_edge, clock.time) = (edge.is_some(), edge.unwrap_or(clock.time.max(start)));
    }

    pub fn until_next_frame(&self) -> Option<Duration> {
        let shown = self.takes.iter().filter_map(|take| take.frame_span_at(self.clock.time));
        let next = shown.map(|span| span.end).reduce(f64::min)?;
        Duration::try_from_secs_f64((next - self.clock.time) / self.clock.speed).ok()
    }
}
