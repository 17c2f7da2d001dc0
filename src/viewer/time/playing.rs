//! The playhead while the takes play or grow.

use std::time::Duration;

use crate::viewer::{Arrival, Viewer};

impl Viewer {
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
