//! One point through time.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::repair::scope::widened;
use crate::analysis::sampling::frames_in;
use crate::model::Recording;
use crate::model::stats::{quantile, spread};

/// Seconds on each side of a frame from which its median is taken, and over which its velocity is measured.
const MEDIAN_S: f64 = 0.1;
const VELOCITY_S: f64 = 0.05;
/// Enough for a median, however high the frame rate.
const MOST_SAMPLES: usize = 9;

pub struct Track {
    pub frames: Range<usize>,
    /// NaN where missing.
    points: Vec<Vec3>,
}

impl Track {
    pub fn of(frames: Range<usize>, mut place: impl FnMut(usize) -> Option<Vec3>) -> Self {
        Self { points: frames.clone().map(|frame| place(frame).unwrap_or(Vec3::NAN)).collect(), frames }
    }

    #[inline]
    pub fn at(&self, frame: usize) -> Option<Vec3> {
        self.points.get(frame.checked_sub(self.frames.start)?).copied().filter(|point| !point.x.is_nan())
    }

    /// The running median, which takes out noise and leaves the moments at which a foot lands and lifts.
    pub fn steadied(&self, take: &Recording) -> Self {
        let (reach, mut values) = (frames_in(take, MEDIAN_S), Vec::new());
        Self::of(self.frames.clone(), |frame| {
            self.at(frame)?;
            self.median_of(spread(widened(frame..frame + 1, reach, &self.frames), MOST_SAMPLES), &mut values)
        })
    }

    pub fn median(&self, frames: Range<usize>) -> Option<Vec3> {
        self.median_of(frames, &mut Vec::new())
    }

    fn median_of(&self, frames: impl Iterator<Item = usize> + Clone, values: &mut Vec<f32>) -> Option<Vec3> {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            values.clear();
            values.extend(frames.clone().filter_map(|frame| Some(self.at(frame)?[axis])));
            quantile(values, 0.5)
        });
        Some(Vec3::new(x?, y?, z?))
    }

    pub fn velocity(&self, take: &Recording, frame: usize) -> Option<Vec3> {
        let around = widened(frame..frame + 1, frames_in(take, VELOCITY_S), &self.frames);
        let (first, last) = (around.start, around.end - 1);
        let seconds = (take.elapsed()[last] - take.elapsed()[first]) as f32;
        Some((self.at(last)? - self.at(first)?) / seconds).filter(|velocity| velocity.is_finite())
    }
}
