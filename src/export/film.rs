//! Which moments of the timeline a film shows, and painting them.

use std::ops::{Range, RangeInclusive};

use super::Raster;
use crate::error::{Error, Result};
use crate::limits::MAX_FILM_FRAMES;
use crate::viewer::{Viewer, clock_text};
use crate::{interrupt, scene};

/// A measured rate is rarely exact, and 60.01 frames a second must not count as over 60.
const RATE_TOLERANCE: f64 = 1.002;

/// A viewer's takes from the moment on show to their end, played at its speed, as pictures at a steady rate.
#[derive(Clone)]
pub struct Film {
    viewer: Viewer,
    pub schedule: Schedule,
    raster: Raster,
}

impl Film {
    /// `rates` are the pictures a second that suit the format.
    pub fn new(viewer: Viewer, rates: RangeInclusive<f64>) -> Result<Self> {
        let fps = viewer.takes.iter().map(|take| take.recording.reading.fps).fold(0.0, f64::max);
        let schedule = Schedule::new(viewer.clock.time..viewer.timeline().end, fps, viewer.clock.speed, rates)?;
        let pixels = viewer.pixels.as_uvec2();
        Ok(Self { viewer, schedule, raster: Raster::new(pixels.x, pixels.y) })
    }

    pub fn size(&self) -> [usize; 2] {
        self.viewer.pixels.to_array().map(|side| side as usize)
    }

    /// How many threads should paint it, in turns. A character is far more work than encoding, and one thread would
    /// leave a core idle. A video has to be decoded in order.
    pub fn painters(&self) -> usize {
        if self.viewer.puppet().is_some() && self.viewer.footage().is_none() { 2 } else { 1 }
    }

    /// One picture's RGBA pixels.
    pub fn paint(&mut self, picture: usize) -> Result<&[u8]> {
        interrupt::checkpoint();
        self.viewer.seek(self.schedule.time_of(picture));
        self.viewer.video_picture()?;
        self.raster.paint(&scene::draw(&self.viewer));
        Ok(self.raster.rgba())
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    pub count: usize,
    /// Pictures a second.
    pub rate: f64,
    /// The first picture's time on the timeline, and the seconds from there to the next.
    first: f64,
    step: f64,
}

impl Schedule {
    fn new(span: Range<f64>, fps: f64, speed: f64, rates: RangeInclusive<f64>) -> Result<Self> {
        let length = (span.end - span.start) / speed;
        let count = (length * even_rate(fps * speed, &rates)).round().max(1.0);
        if count > MAX_FILM_FRAMES as f64 {
            let cause =
                format!("the film would last {}, which is over {MAX_FILM_FRAMES} pictures", clock_text(length, 0));
            return Err(Error::new(cause).hint("choose a part with --from and --to, or raise --speed"));
        }
        let step = (span.end - span.start) / count;
        // Looking at the middle of a frame keeps uneven timestamps from repeating one and dropping the next.
        let first = span.start + step.min(1.0 / fps) / 2.0;
        // A film of one very short picture is stretched to a length that its format can hold.
        let rate = (count / length).min(2.0 * rates.end());
        Ok(Self { count: count as usize, rate, first, step })
    }

    fn time_of(&self, picture: usize) -> f64 {
        self.first + picture as f64 * self.step
    }
}

/// The rate within `rates` that shows every frame, or every n-th, or each n times. Any other would judder.
fn even_rate(frames_a_second: f64, rates: &RangeInclusive<f64>) -> f64 {
    let repeats = (rates.start() / frames_a_second / RATE_TOLERANCE).ceil();
    let stride = (frames_a_second / rates.end() / RATE_TOLERANCE).ceil();
    frames_a_second * repeats / stride
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_shown(frames: u8, fps: f64, speed: f64) -> Vec<usize> {
        let schedule = Schedule::new(0.0..f64::from(frames) / fps, fps, speed, 10.0..=60.0).unwrap();
        (0..schedule.count).map(|picture| (schedule.time_of(picture) * fps) as usize).collect()
    }

    #[test]
    fn frames_are_shown_evenly() {
        assert_eq!(frames_shown(4, 29.97, 1.0), [0, 1, 2, 3]);
        assert_eq!(frames_shown(4, 60.01, 1.0), [0, 1, 2, 3]);
        assert_eq!(frames_shown(8, 100.0, 2.0), [0, 4]);
        assert_eq!(frames_shown(2, 30.0, 0.2), [0, 0, 1, 1]);
    }

    #[test]
    fn a_film_lasts_as_long_as_its_take_at_any_rate() {
        for (fps, speed) in [(0.2, 1.0), (23.976, 0.1), (30.0, 3.0), (360.0, 1.0), (1000.0, 7.0)] {
            let schedule = Schedule::new(5.0..18.3, fps, speed, 10.0..=60.0).unwrap();
            assert!((schedule.count as f64 / schedule.rate - 13.3 / speed).abs() < 1e-9);
            assert!((9.9..61.0).contains(&schedule.rate), "{schedule:?}");
        }
    }

    #[test]
    fn a_film_without_end_is_refused() {
        let error = Schedule::new(0.0..1e9, 30.0, 1.0, 10.0..=60.0).unwrap_err();
        assert!(error.to_string().contains("--from and --to"));
    }
}
