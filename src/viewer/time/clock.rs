//! The playback clock. It is handed the time that has passed, so the redraw rate does not matter.

use std::ops::Range;

/// The speeds that Up and Down step through.
const SPEEDS: [f64; 12] = [0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0];

/// What happens after the last frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AtEnd {
    Loop,
    Hold,
    Quit,
}

#[derive(Debug, Clone)]
pub struct Clock {
    /// Seconds on the timeline.
    pub time: f64,
    pub speed: f64,
    pub paused: bool,
    pub looping: bool,
    /// Whether it stopped by itself after the last frame.
    pub ended: bool,
    /// Whether it shows the newest frame of a live take.
    pub at_live_edge: bool,
    pub loop_in: Option<f64>,
    pub loop_out: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            time: 0.0,
            speed: 1.0,
            paused: false,
            looping: true,
            ended: false,
            at_live_edge: false,
            loop_in: None,
            loop_out: None,
        }
    }
}

impl Clock {
    /// Shows every frame for one period, the last one included. A `growing` timeline has no end to loop at.
    pub fn advance(&mut self, seconds: f64, timeline: &Range<f64>, growing: bool) {
        if self.paused || self.at_live_edge {
            return;
        }
        let range = self.range(timeline);
        self.time = self.time.max(range.start) + seconds * self.speed;
        if self.time < range.end || range.is_empty() {
            return;
        }
        if growing && self.loop_out.is_none() {
            self.time = range.end.next_down();
        } else if self.looping {
            self.time = range.start + (self.time - range.start) % (range.end - range.start);
        } else {
            self.time = range.end.next_down();
            self.paused = true;
            self.ended = true;
        }
    }

    /// The part of the timeline that plays.
    pub fn range(&self, timeline: &Range<f64>) -> Range<f64> {
        let start = self.loop_in.unwrap_or(timeline.start).max(timeline.start);
        let end = self.loop_out.unwrap_or(timeline.end).min(timeline.end);
        if start < end { start..end } else { timeline.clone() }
    }

    pub fn has_range(&self) -> bool {
        self.loop_in.is_some() || self.loop_out.is_some()
    }

    pub fn seek(&mut self, time: f64, timeline: &Range<f64>) {
        self.time = time.min(timeline.end.next_down()).max(timeline.start);
        self.ended = false;
        self.at_live_edge = false;
    }

    pub fn join_live_edge(&mut self) {
        self.clear_range();
        self.paused = false;
        self.at_live_edge = true;
    }

    /// Pauses or resumes; after the end, starts again.
    pub fn toggle(&mut self, timeline: &Range<f64>) {
        let range = self.range(timeline);
        if self.paused && (self.ended || !range.contains(&self.time)) {
            self.seek(range.start, timeline);
        }
        self.paused = !self.paused;
        self.at_live_edge = false;
    }

    /// Starts the loop at `time`, and drops an end that would come before it.
    pub fn set_loop_in(&mut self, time: f64) {
        self.loop_in = Some(time);
        self.loop_out.take_if(|end| *end <= time);
    }

    pub fn set_loop_out(&mut self, time: f64) {
        self.loop_out = Some(time);
        self.loop_in.take_if(|start| *start >= time);
        self.at_live_edge = false;
    }

    pub fn clear_range(&mut self) {
        self.loop_in = None;
        self.loop_out = None;
    }

    pub fn faster(&mut self) {
        self.speed = SPEEDS.into_iter().find(|&speed| speed > self.speed).unwrap_or(self.speed);
    }

    pub fn slower(&mut self) {
        self.speed = SPEEDS.into_iter().rfind(|&speed| speed < self.speed).unwrap_or(self.speed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAKE: Range<f64> = 0.0..10.0;

    #[test]
    fn the_redraw_rate_does_not_change_the_time() {
        let (mut slow, mut fast) = (Clock::default(), Clock::default());
        (0..25).for_each(|_| slow.advance(0.5, &TAKE, false));
        (0..1600).for_each(|_| fast.advance(1.0 / 128.0, &TAKE, false));
        assert_eq!((slow.time, fast.time), (2.5, 2.5));
    }

    #[test]
    fn a_held_take_stops_inside_its_last_frame_and_starts_again_from_the_first() {
        let mut clock = Clock { looping: false, ..Clock::default() };
        clock.advance(11.0, &TAKE, false);
        assert!(clock.ended && (9.999..10.0).contains(&clock.time));
        clock.toggle(&TAKE);
        assert_eq!((clock.time, clock.paused), (0.0, false));
    }

    #[test]
    fn a_take_that_is_still_being_read_waits_instead_of_looping() {
        let mut clock = Clock::default();
        clock.advance(11.0, &TAKE, true);
        assert!(clock.time > 9.999 && !clock.paused);
    }

    #[test]
    fn a_loop_range_wraps_and_is_never_inside_out() {
        let mut clock = Clock::default();
        clock.set_loop_in(2.0);
        clock.set_loop_out(4.0);
        clock.advance(2.5, &TAKE, false);
        assert_eq!(clock.time, 2.5);
        clock.set_loop_in(6.0);
        assert_eq!(clock.range(&TAKE), 6.0..10.0);
    }

    #[test]
    fn an_odd_speed_steps_onto_the_usual_ones() {
        let mut clock = Clock { speed: 1.2, ..Clock::default() };
        clock.slower();
        assert_eq!(clock.speed, 1.0);
        (0..20).for_each(|_| clock.faster());
        assert_eq!(clock.speed, 16.0);
    }
}
