//! Parts of the timeline: the one that the bar shows, and the loop range as frames.

use std::ops::Range;

use crate::viewer::Viewer;
use crate::viewer::takes::elapsed_span;

/// What one notch of the wheel leaves of the seconds on the bar.
const ZOOM_PER_NOTCH: f64 = 0.75;
/// The share of the bar by which one notch slides it.
const SLIDE_PER_NOTCH: f64 = 0.15;
const FEWEST_FRAMES_ON_BAR: f64 = 10.0;

impl Viewer {
    /// The part of the timeline that the bar shows.
    pub fn visible_timeline(&self) -> Range<f64> {
        let whole = self.timeline();
        let Some(part) = self.zoomed.as_ref().filter(|part| length(part) < length(&whole)) else { return whole };
        let start = part.start.min(whole.end - length(part)).max(whole.start);
        start..start + length(part)
    }

    /// Sets the loop range to frames of the lead take, and goes to its start unless the playhead is within it.
    pub(in crate::viewer) fn set_range(&mut self, [first, last]: [usize; 2]) {
        let Some(take) = self.lead() else { return };
        let span = take.on_timeline(&elapsed_span(take.unrepaired(), first..last.saturating_add(1)));
        (self.clock.loop_in, self.clock.loop_out) = (Some(span.start), Some(span.end));
        if !span.contains(&self.clock.time) {
            self.seek(span.start);
        }
    }

    /// Zooms the bar, and keeps the time `about` where it is on it.
    pub(in crate::viewer) fn zoom_timeline(&mut self, notches: f32, about: f64) {
        let (shown, period) = (self.visible_timeline(), self.lead().map_or(1.0, |take| take.recording.period()));
        let seconds = (length(&shown) * ZOOM_PER_NOTCH.powf(notches.into())).max(FEWEST_FRAMES_ON_BAR * period);
        let start = about - (about - shown.start) * seconds / length(&shown);
        self.zoomed = (seconds < length(&self.timeline())).then_some(start..start + seconds);
    }

    pub(in crate::viewer) fn slide_timeline(&mut self, notches: f32) {
        let shown = self.visible_timeline();
        self.show_timeline_from(shown.start - f64::from(notches) * SLIDE_PER_NOTCH * length(&shown));
    }

    /// Turns the page of a zoomed bar when the playhead has left it.
    pub fn keep_playhead_on_bar(&mut self) {
        let shown = self.visible_timeline();
        if !(shown.start..=shown.end).contains(&self.clock.time) {
            self.show_timeline_from(self.clock.time - SLIDE_PER_NOTCH * length(&shown));
        }
    }

    fn show_timeline_from(&mut self, start: f64) {
        self.zoomed = self.zoomed.take().map(|part| start..start + length(&part));
    }
}

fn length(span: &Range<f64>) -> f64 {
    span.end - span.start
}
