//! Where a person goes in a take, and which way they face.

use glam::Vec3;

use super::curves::Blend;
use crate::body::centres::worn;
use crate::body::mean::moving_mean;
use crate::body::runs::runs;
use crate::body::sampling::{Sampling, frames_in};
use crate::body::{Landmark, Measurements};
use crate::model::Recording;

/// Seconds. A mean over this much on either side spans a stride, and so loses the sway of each step.
const HALF_STRIDE_S: f64 = 0.55;
/// Seconds. A longer gap may hide a foot strike.
const MAX_BRIDGED_S: f64 = 0.1;
/// Body sizes a second. Slower hips sway on the spot, or drift on a treadmill.
const MIN_TRAVEL_SPEED: f32 = 0.15;
/// The cosine of 15 degrees. Someone who keeps this near to an axis is on the lab's walkway.
const ALONG_AXIS: f32 = 0.966;

/// Each series has a value for every frame of the take, which is NaN where it is not known.
pub struct Course<'a> {
    pub take: &'a Recording,
    pub hips: Vec<Vec3>,
    /// Level unit vectors.
    pub facing: Vec<Vec3>,
    /// The level direction in which the hips go; NaN while they stay in one place.
    pub travel: Vec<Vec3>,
    /// The axis of the world that the person keeps to, in either direction.
    walkway: Option<Vec3>,
}

impl<'a> Course<'a> {
    /// `None` for a body with no hips.
    pub fn of(measured: &Measurements<'a>) -> Option<Self> {
        let (take, body) = (measured.take, measured.body);
        let hips = track(measured, &worn(body, measured.anatomy.hips()?.0)?);
        let (frames, reach) = (0..take.frame_count(), frames_in(take, HALF_STRIDE_S));
        let facing = measured.heading(HALF_STRIDE_S);
        let velocities = frames.clone().map(|frame| {
            let seconds = take.elapsed().get(frame + 1)? - take.elapsed()[frame];
            Some((hips[frame + 1] - hips[frame]).with_y(0.0) / seconds as f32)
        });
        let is_travel = |velocity: Vec3| velocity.length() > MIN_TRAVEL_SPEED * measured.size;
        let travel = moving_mean(velocities, reach).map(|own| if is_travel(own) { own.normalize() } else { Vec3::NAN });
        let mut course = Self { take, travel: travel.collect(), hips, facing, walkway: None };
        let known: Vec<Vec3> = frames.map(|frame| course.forward(frame)).filter(|way| way.is_finite()).collect();
        let keeps_to = |axis: &Vec3| known.iter().filter(|way| way.dot(*axis).abs() > ALONG_AXIS).count();
        course.walkway = [Vec3::X, Vec3::Z].into_iter().find(|axis| 2 * keeps_to(axis) > known.len());
        Some(course)
    }

    /// The line of progression, pointing the way that the person faces. Like lab software, it follows the walkway.
    pub fn forward(&self, frame: usize) -> Vec3 {
        let (facing, travel) = (self.facing[frame], self.travel[frame]);
        let line = if travel.dot(facing).abs() > 0.5 { travel } else { facing };
        let line = self.walkway.filter(|axis| axis.dot(line).abs() > ALONG_AXIS).unwrap_or(line);
        line * line.dot(facing).signum()
    }

    /// The way that the person mostly faces; for someone who comes back again, the first way.
    pub fn main_direction(&self) -> Option<Vec3> {
        let known = (0..self.facing.len()).map(|frame| self.forward(frame)).filter(|way| way.is_finite());
        let first = known.clone().next()?;
        let mean = known.map(|way| way * way.dot(first).signum()).sum::<Vec3>().try_normalize()?;
        let along_walkway = self.walkway.map(|axis| axis * axis.dot(mean).signum());
        Some(along_walkway.unwrap_or(mean))
    }

    /// On the file's own clock.
    pub fn time(&self, frame: usize) -> f64 {
        self.take.times()[0] + self.take.elapsed()[frame] - self.take.elapsed()[0]
    }

    pub fn frame_at(&self, time: f64) -> usize {
        self.take.frame_at(time - self.time(0) + self.take.elapsed()[0])
    }

    /// A series between its frames.
    pub fn at<T: Blend>(&self, series: &[T], time: f64) -> T {
        let frame = self.frame_at(time);
        let Some(&next) = series.get(frame + 1).filter(|_| time > self.time(frame)) else { return series[frame] };
        let onward = ((time - self.time(frame)) / (self.time(frame + 1) - self.time(frame))) as f32;
        series[frame] * (1.0 - onward) + next * onward
    }
}

/// A landmark in every frame, with short gaps bridged. A long skip of the clock counts as a gap.
pub fn track(measured: &Measurements, landmark: &Landmark) -> Vec<Vec3> {
    let (elapsed, sampling) = (measured.take.elapsed(), Sampling::of(measured.take));
    let place = |frame| landmark.at(measured.body, frame).unwrap_or(Vec3::NAN);
    let mut track: Vec<Vec3> = (0..elapsed.len()).map(place).collect();
    let is_short = |before: usize, after: usize| elapsed[after] - elapsed[before] <= MAX_BRIDGED_S + sampling.step;
    for gap in runs(1..elapsed.len(), 0, |frame| track[frame].is_nan()) {
        let (before, after) = (gap.start - 1, gap.end);
        for frame in gap.filter(|_| after < elapsed.len() && is_short(before, after)) {
            let onward = (elapsed[frame] - elapsed[before]) / (elapsed[after] - elapsed[before]);
            track[frame] = track[before].lerp(track[after], onward as f32);
        }
    }
    (1..elapsed.len()).filter(|&frame| !is_short(frame - 1, frame)).for_each(|frame| track[frame] = Vec3::NAN);
    track
}
