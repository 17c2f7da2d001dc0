//! The ways to tell where a lost point was.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::align::rigid::{self, Freedom, Pair};
use crate::model::{Body, Recording, Space};

/// Frames beside a gap over which the joint's speed is measured, at most. Longer gaps use more, against noise.
const MOST_SLOPE_FRAMES: usize = 8;

/// Frames in which one joint is lost.
pub struct Gap<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub joint: usize,
    pub frames: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Method {
    /// Carried by the rigid motion of three or more points from each end of the gap, blending the two.
    Rigid(Vec<usize>),
    /// Along a curve as seen from one other point, such as a wrist from its elbow.
    Follow(usize),
    /// Along a cubic that meets the point's place and speed at both ends.
    Curve,
}

impl Method {
    /// None where a point that the method needs is missing.
    pub fn estimate(&self, gap: &Gap, frame: usize) -> Option<Vec3> {
        let point = |frame, joint| gap.body.point(frame, joint);
        match *self {
            Self::Rigid(ref carriers) => {
                let [from, to] = gap.ends().map(|end| gap.carried(carriers, end, frame));
                Some(from?.lerp(to?, gap.share_at(frame)))
            }
            Self::Follow(leader) => {
                let offset = |frame| Some(point(frame, gap.joint)? - point(frame, leader)?);
                let [from, to] = gap.ends().map(|end| offset(end).map(Vec3::length));
                let length = from? + (to? - from?) * gap.share_at(frame);
                Some(point(frame, leader)? + gap.curve(offset, frame)?.normalize_or_zero() * length)
            }
            Self::Curve => gap.curve(|frame| point(frame, gap.joint), frame),
        }
    }
}

impl Gap<'_> {
    /// None for a gap at the start or end of the body's frames, which cannot be filled.
    pub fn seconds(&self) -> Option<f64> {
        let (Range { start, end }, held, elapsed) = (self.frames.clone(), self.body.frames(), self.take.elapsed());
        (held.start < start && end < held.end).then(|| elapsed[end] - elapsed[start - 1] - self.take.period())
    }

    /// The last frame before the gap, and the first after it.
    pub fn ends(&self) -> [usize; 2] {
        [self.frames.start - 1, self.frames.end]
    }

    fn share_at(&self, frame: usize) -> f32 {
        let [start, end] = self.ends().map(|end| self.take.elapsed()[end]);
        ((self.take.elapsed()[frame] - start) / (end - start)) as f32
    }

    pub fn carried(&self, carriers: &[usize], from: usize, to: usize) -> Option<Vec3> {
        let pair = |&joint: &usize| Some([self.body.point(to, joint)?, self.body.point(from, joint)?]);
        let pairs: Vec<Pair> = carriers.iter().map(pair).collect::<Option<_>>()?;
        let fit = rigid::fit(&pairs, Freedom { in_plane: self.take.reading.space == Space::Flat, scale: false })?;
        Some(fit.transform.apply(self.body.point(from, self.joint)?))
    }

    /// A cubic Hermite curve.
    fn curve(&self, place: impl Fn(usize) -> Option<Vec3>, frame: usize) -> Option<Vec3> {
        let ([before, after], elapsed) = (self.ends(), self.take.elapsed());
        let (from, to, duration) = (place(before)?, place(after)?, elapsed[after] - elapsed[before]);
        let reach = self.frames.len().div_ceil(3).min(MOST_SLOPE_FRAMES);
        // How far the point would go during the gap at the speed that it has beside it.
        let stride = |first: Option<usize>| {
            let (first, last) = (first?, first? + reach);
            let (moved, time) = (place(last)? - place(first)?, elapsed[last] - elapsed[first]);
            // Frames with one timestamp have no speed to speak of.
            (time * 10.0 * self.frames.len() as f64 > duration).then(|| moved * (duration / time) as f32)
        };
        let [leaving, arriving] = [before.checked_sub(reach), Some(after)].map(|at| stride(at).unwrap_or(to - from));
        let (chord, share, rest) = (to - from, self.share_at(frame), 1.0 - self.share_at(frame));
        Some(from + chord * share + ((leaving - chord) * rest - (arriving - chord) * share) * (share * rest))
    }
}
