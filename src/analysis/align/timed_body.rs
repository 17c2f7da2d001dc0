//! One of the two bodies that are being aligned.

use std::ops::Range;

use glam::Vec3;

use super::matching::Match;
use super::rigid::Pair;
use super::time_map::TimeMap;
use crate::body::sampling::{FramePosition, Sampling};
use crate::model::stats::spread;
use crate::model::{Body, Recording};

/// A blur reaches this many standard deviations to each side.
pub const BLUR_REACH: f64 = 3.0;
/// Frames in one blur, however much faster one take is than the other.
const MOST_TAPS: usize = 48;

pub struct TimedBody<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub sampling: Sampling<'a>,
    /// 0 for the reference, 1 for the other take.
    side: usize,
}

impl<'a> TimedBody<'a> {
    pub fn both(takes: [&'a Recording; 2], bodies: [usize; 2]) -> [Self; 2] {
        [0, 1].map(|side| Self {
            take: takes[side],
            body: &takes[side].bodies[bodies[side]],
            sampling: Sampling::of(takes[side]),
            side,
        })
    }

    /// From the time of the body's first frame to that of its last.
    pub fn span(&self) -> Range<f64> {
        let (frames, elapsed) = (self.body.frames(), self.take.elapsed());
        if frames.is_empty() { 0.0..0.0 } else { elapsed[frames.start]..elapsed[frames.end - 1] }
    }

    pub fn ever_has(&self, matched: &Match) -> bool {
        self.body.frames().any(|frame| self.place(FramePosition::of(frame), matched).is_some())
    }

    #[inline]
    pub fn place(&self, moment: FramePosition, matched: &Match) -> Option<Vec3> {
        matched[self.side].mean(|joint| moment.point(self.body, joint))
    }

    /// The matched places around a time, under a Gaussian of `width` seconds.
    ///
    /// Plain interpolation halves the noise midway between frames, so a search on the error would be drawn to offsets
    /// of half a frame. A Gaussian as wide as a frame leaves the same noise everywhere.
    pub fn blurred(&self, time: f64, width: f64, matches: &[Match], places: &mut Vec<Option<Vec3>>) {
        let [first, last] = [-BLUR_REACH, BLUR_REACH].map(|reach| self.take.frame_at(time + reach * width));
        let frames = spread(first..(last + 2).min(self.take.frame_count()), MOST_TAPS);
        let weight = |frame: usize| (-0.5 * ((self.take.elapsed()[frame] - time) / width).powi(2)).exp() as f32;
        let taps: Vec<_> = frames.map(|frame| (self.body.pose(frame), weight(frame))).collect();
        let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
        let blur = |joint| taps.iter().map(|(pose, weight)| Some(pose.point(joint)? * *weight)).sum::<Option<Vec3>>();
        // Far from every frame, the weights come to almost nothing.
        let place = |matched: &Match| Some(matched[self.side].mean(blur).filter(|_| total > 0.5)? / total);
        places.extend(matches.iter().map(place));
    }
}

/// The reference's frames at which the other body is in its take too.
pub fn shared_frames([reference, other]: &[TimedBody; 2], map: &TimeMap) -> Range<usize> {
    let (span, held) = (other.span(), reference.body.frames());
    let slack = reference.sampling.step / 2.0;
    let [start, end] = [map.reference_time(span.start) - slack, map.reference_time(span.end) + slack]
        .map(|time| reference.take.elapsed().partition_point(|&at| at < time));
    start.max(held.start)..end.min(held.end)
}

/// Each match that both bodies have at one of the reference's frames, with its index.
pub fn pairs_at<'a>(
    [reference, other]: &'a [TimedBody; 2],
    matches: &'a [Match],
    frame: usize,
    map: &TimeMap,
) -> impl Iterator<Item = (usize, Pair)> + use<'a> {
    let moment = other.sampling.moment(map.take_time(reference.take.elapsed()[frame]));
    matches.iter().enumerate().filter_map(move |(index, matched)| {
        Some((index, [reference.place(FramePosition::of(frame), matched)?, other.place(moment?, matched)?]))
    })
}
