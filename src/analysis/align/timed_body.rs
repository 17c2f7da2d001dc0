//! One of two bodies whose joints have been matched. A place that it lacks is NaN.

use std::ops::Range;

use glam::Vec3;
use itertools::iproduct;

use super::TimeMap;
use super::matching::matches;
use super::rigid::{Freedom, Pair};
use crate::body::Landmark;
use crate::body::sampling::{FramePosition, Sampling};
use crate::model::stats::spread;
use crate::model::{Body, Recording, Space};

/// A blur reaches this many standard deviations to each side.
pub const BLUR_REACH: f64 = 3.0;
/// Frames in one blur, however much faster one take is than the other.
const MAX_TAPS: usize = 48;

pub struct TimedBody<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub sampling: Sampling<'a>,
    /// Its side of each match.
    pub landmarks: Vec<Landmark>,
}

impl<'a> TimedBody<'a> {
    /// The reference's body, and then the other take's.
    pub fn both(takes: [&'a Recording; 2], bodies: [usize; 2]) -> [Self; 2] {
        let bodies = [0, 1].map(|side| &takes[side].bodies[bodies[side]]);
        let matches = matches(bodies.map(|body| &*body.skeleton));
        [0, 1].map(|side| {
            let landmarks = matches.iter().map(|matched| matched[side].clone()).collect();
            Self { take: takes[side], body: bodies[side], sampling: Sampling::of(takes[side]), landmarks }
        })
    }

    /// The same body with only these of its matches.
    pub fn with_matches(&self, kept: impl Iterator<Item = usize>) -> Self {
        Self { landmarks: kept.map(|index| self.landmarks[index].clone()).collect(), ..*self }
    }

    /// From the time of the body's first frame to that of its last.
    pub fn span(&self) -> Range<f64> {
        let (frames, elapsed) = (self.body.frames(), self.take.elapsed());
        if frames.is_empty() { 0.0..0.0 } else { elapsed[frames.start]..elapsed[frames.end - 1] }
    }

    #[inline]
    pub fn place(&self, moment: Option<FramePosition>, index: usize) -> Vec3 {
        self.landmarks[index].mean(|joint| moment?.point(self.body, joint)).unwrap_or(Vec3::NAN)
    }

    /// The matched places around a time, under a Gaussian of `width` seconds.
    ///
    /// Plain interpolation halves the noise midway between frames, so a search on the error would be drawn to offsets
    /// of half a frame. A Gaussian as wide as a frame leaves the same noise everywhere.
    pub fn blurred(&self, time: f64, width: f64) -> impl Iterator<Item = Vec3> {
        let [first, last] = [-BLUR_REACH, BLUR_REACH].map(|reach| self.take.frame_at(time + reach * width));
        let frames = spread(first..(last + 2).min(self.take.frame_count()), MAX_TAPS);
        let weight = |frame: usize| (-0.5 * ((self.take.elapsed()[frame] - time) / width).powi(2)).exp() as f32;
        let taps: Vec<_> = frames.map(|frame| (self.body.pose(frame), weight(frame))).collect();
        let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
        let blur = move |joint| taps.iter().map(|(pose, weight)| Some(pose.point(joint)? * *weight)).sum();
        // Far from every frame, the weights come to almost nothing.
        let place =
            move |landmark: &Landmark| landmark.mean(&blur).filter(|_| total > 0.5).unwrap_or(Vec3::NAN) / total;
        self.landmarks.iter().map(place)
    }
}

/// The matches that both bodies have in some frame.
pub fn seen_matches(timed: &[TimedBody; 2]) -> Vec<usize> {
    let has = |one: &TimedBody, own: &Landmark| one.body.frames().any(|frame| own.at(one.body, frame).is_some());
    (0..timed[0].landmarks.len()).filter(|&index| timed.iter().all(|one| has(one, &one.landmarks[index]))).collect()
}

/// All that a fit between the two bodies may be allowed.
pub fn loosest_fit(timed: &[TimedBody; 2]) -> Freedom {
    Freedom { scale: true, in_plane: timed.iter().all(|one| one.take.reading.space == Space::Flat) }
}

/// The reference's frames at which the other body is in its take too.
pub fn shared_frames([reference, other]: &[TimedBody; 2], map: &TimeMap) -> Range<usize> {
    let (span, held) = (other.span(), reference.body.frames());
    let slack = reference.sampling.step / 2.0;
    let [start, end] = [map.reference_time(span.start) - slack, map.reference_time(span.end) + slack]
        .map(|time| reference.take.elapsed().partition_point(|&at| at < time));
    start.max(held.start)..end.min(held.end)
}

/// The moments of both bodies at a frame of the reference. With no `map`, frames of one number go together.
pub fn moments([reference, other]: &[TimedBody; 2], map: Option<&TimeMap>, frame: usize) -> [Option<FramePosition>; 2] {
    let own = Some(FramePosition::of(frame));
    [own, map.map_or(own, |map| other.sampling.moment(map.take_time(reference.take.elapsed()[frame])))]
}

#[inline]
pub fn pair_at(timed: &[TimedBody; 2], moments: [Option<FramePosition>; 2], index: usize) -> Pair {
    [0, 1].map(|side| timed[side].place(moments[side], index))
}

/// Every match in at most `count` of the frames that the bodies share.
pub fn sampled_pairs(timed: &[TimedBody; 2], map: &TimeMap, count: usize) -> Vec<Pair> {
    let moments = spread(shared_frames(timed, map), count).map(|frame| moments(timed, Some(map), frame));
    iproduct!(moments, 0..timed[0].landmarks.len()).map(|(moments, index)| pair_at(timed, moments, index)).collect()
}
