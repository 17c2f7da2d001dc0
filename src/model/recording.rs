//! A take: a clock, and bodies that come and go.

use std::ops::Range;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::{Body, Lab, Reading};

/// A clock that steps back by more than this was reset; by less, rows are out of order.
const CLOCK_RESET_S: f64 = 1.0;
/// The share of a period for which a frame is shown whose timestamp does not advance.
const SHORTEST_STEP: f64 = 0.01;

/// Python's pickles store it by its fields' names, so a field that is added to any of its parts needs a serde default.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The file's path as the user gave it, or what stands for one.
    pub name: String,
    pub reading: Reading,
    pub bodies: Vec<Body>,
    pub warnings: Vec<String>,
    pub events: Vec<Event>,
    times: Vec<f64>,
    elapsed: Vec<f64>,
    /// The timestamp at which no time has elapsed.
    origin: f64,
    /// In a batch: whether its first frame is the rest of the last frame of the batch before.
    resumes: bool,
    /// All that its C3D file holds. It is looked up by time, so it stays true through any change that keeps the clock.
    #[serde(default)]
    pub lab: Option<Lab>,
}

/// A moment that the file marks, such as a foot strike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: String,
    /// What it belongs to, such as `Left`. It may be empty.
    pub context: String,
    /// Seconds on the file's own clock.
    pub time: f64,
}

impl Recording {
    /// A take with no frames yet.
    pub fn new(name: impl Into<String>, reading: Reading, bodies: Vec<Body>) -> Self {
        Self { name: name.into(), reading, bodies, ..Self::default() }
    }

    /// The same take and bodies, with no frames.
    pub fn emptied(&self) -> Self {
        Self::new(self.name.clone(), self.reading.clone(), self.bodies.iter().map(Body::emptied).collect())
    }

    pub fn frame_count(&self) -> usize {
        self.times.len()
    }

    /// The frames that detection saw, from which the floor and the first framing are taken.
    pub fn sample(&self) -> Range<usize> {
        0..self.reading.sample_frames.min(self.frame_count())
    }

    /// The usual seconds between frames.
    pub fn period(&self) -> f64 {
        1.0 / self.reading.fps
    }

    /// Seconds on the file's own clock, which may start anywhere, repeat or step back.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// Seconds since the first frame, always increasing: the clock to play, plot and resample by.
    pub fn elapsed(&self) -> &[f64] {
        &self.elapsed
    }

    /// What users see and type for an elapsed time of 0: the first frame's time on a lab's clock, and otherwise 0.
    pub fn clock_start(&self) -> f64 {
        let first = self.times.first().zip(self.elapsed.first()).filter(|_| self.reading.has_lab_clock());
        first.map_or(0.0, |(time, elapsed)| time - elapsed)
    }

    /// The elapsed time that the take covers, with a period for its last frame. It starts at 0 until `forget`.
    pub fn span(&self) -> Range<f64> {
        let ends = self.elapsed.first().zip(self.elapsed.last());
        ends.map_or(0.0..0.0, |(&first, last)| first..last + self.period())
    }

    pub fn duration(&self) -> f64 {
        self.span().end - self.span().start
    }

    /// The frame on show at an elapsed time.
    pub fn frame_at(&self, elapsed: f64) -> usize {
        self.elapsed.partition_point(|&start| start <= elapsed).saturating_sub(1)
    }

    /// Adds a frame in which every joint is missing, and returns its number.
    pub fn push_frame(&mut self, time: f64) -> usize {
        let mut elapsed = 0.0;
        if let Some((last_time, &last_elapsed)) = self.times.last().zip(self.elapsed.last()) {
            if time < last_time - CLOCK_RESET_S {
                self.origin = time - last_elapsed - self.period();
            }
            let own = time - self.origin;
            elapsed = if own > last_elapsed { own } else { last_elapsed + SHORTEST_STEP * self.period() };
        } else {
            self.origin = time;
        }
        self.times.push(time);
        self.elapsed.push(elapsed);
        self.times.len() - 1
    }

    /// Starts a batch with more bodies for the frame at `time`, which ended the batch before.
    pub fn resume_frame(&mut self, time: f64) {
        self.resumes = true;
        self.push_frame(time);
    }

    /// Adds the next batch of the same stream. Its bodies are in the same order, with newcomers last.
    pub fn append(&mut self, batch: &Self) {
        let shared = usize::from(batch.resumes).min(self.frame_count());
        let offset = self.frame_count() - shared;
        for &time in &batch.times[shared..] {
            self.push_frame(time);
        }
        self.bodies.extend(batch.bodies.iter().skip(self.bodies.len()).map(Body::emptied));
        for (body, later) in self.bodies.iter_mut().zip(&batch.bodies) {
            body.append(later, offset);
        }
        self.warnings.extend_from_slice(&batch.warnings);
        self.events.extend_from_slice(&batch.events);
        self.lab = self.lab.take().or_else(|| batch.lab.clone());
    }

    /// Turns or shifts the whole scene: every body, and the force plates under them.
    pub fn move_world(&mut self, new_from_old: Affine3A) {
        self.bodies.iter_mut().for_each(|body| body.map_points(|point| new_from_old.transform_point3(point)));
        self.lab.iter_mut().for_each(|lab| lab.world_from_lab = new_from_old * lab.world_from_lab);
    }

    /// Keeps only `frames`, as a take of their own.
    pub fn keep(&mut self, frames: Range<usize>) {
        let times = std::mem::take(&mut self.times);
        self.elapsed.clear();
        for &time in times.iter().take(frames.end).skip(frames.start) {
            self.push_frame(time);
        }
        self.bodies.iter_mut().for_each(|body| body.keep(frames.clone()));
    }

    /// Drops the oldest frames of a live take. The rest are renumbered from 0 and keep their elapsed times.
    pub fn forget(&mut self, frames: usize) {
        let kept = frames.min(self.frame_count())..self.frame_count();
        self.times.drain(..kept.start);
        self.elapsed.drain(..kept.start);
        self.bodies.iter_mut().for_each(|body| body.keep(kept.clone()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(times: &[f64]) -> Recording {
        let mut take = Recording::new("take", Reading::in_world(4.0), Vec::new());
        times.iter().for_each(|&time| _ = take.push_frame(time));
        take
    }

    #[test]
    fn the_last_frame_lasts_a_period() {
        let take = timed(&[10.0, 10.25, 10.5]);
        assert_eq!(take.span(), 0.0..0.75);
        assert_eq!([-1.0, 0.24, 0.25, 9.0].map(|time| take.frame_at(time)), [0, 0, 1, 2]);
    }

    #[test]
    fn rows_out_of_order_do_not_shift_later_frames() {
        let take = timed(&[0.0, 0.5, 0.25, 0.75]);
        assert!(take.elapsed().is_sorted_by(|a, b| a < b));
        assert_eq!(take.elapsed()[3], 0.75);
    }

    #[test]
    fn a_take_with_the_fields_of_the_first_releases_pickles_loads() {
        let stored = r#"{
            "name": "take.csv", "warnings": [], "events": [{"name": "Strike", "context": "Left", "time": 2.0}],
            "times": [2.0], "elapsed": [0.0], "origin": 2.0, "resumes": false,
            "reading": {
                "up": {"axis": "Z", "negative": false}, "unit": "Millimetres", "space": "Solid",
                "world_from_source": [1, 0, 0, 0, 1, 0, 0, 0, 1], "fps": 4.0, "has_timestamps": true,
                "frame_numbers": null, "discarded_timestamps": "AllEqual", "root_relative": false, "sample_frames": 1,
                "decisions": [{"topic": "fps", "value": "4", "basis": "declared", "evidence": ""}],
                "origin": [0, 0, 0], "picture_size": null, "left_out": [{"name": "remark", "reason": "text"}]
            },
            "bodies": [{
                "name": "", "size": 1.7, "first_frame": 0, "points": [[1, 2, 3]], "confidences": [255], "rotations": [],
                "skeleton": {
                    "name": "named", "kind": "joints", "joints": [{"name": "Head", "side": "centre", "role": "head"}],
                    "bones": [{"ends": [0, 0], "rigid": true}], "virtual_points": [],
                    "rest_pose": [{"parent": null, "offset": [0, 0, 0]}]
                }
            }]
        }"#;
        let take: Recording = serde_json::from_str(stored).unwrap();
        assert_eq!((take.times(), take.bodies[0].point(0, 0)), (&[2.0][..], Some([1.0, 2.0, 3.0].into())));
    }

    #[test]
    fn a_clock_that_is_reset_plays_on() {
        assert_eq!(timed(&[50.0, 50.25, 0.0, 0.25]).elapsed(), [0.0, 0.25, 0.5, 0.75]);
    }
}
