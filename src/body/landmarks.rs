//! The points that stand for one part of a body, and where they are.

use glam::Vec3;

use crate::model::Body;
use crate::model::stats::spread;

/// Frames from which a body's habits are measured.
const SAMPLED_FRAMES: usize = 1500;
/// A joint that the tracker guesses in this share of the frames is out of the sensor's sight.
pub const MOSTLY_GUESSED: f32 = 0.7;

/// The joints that together stand for one part of a body, such as the markers around a knee.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Landmark(pub Vec<usize>);

impl Landmark {
    /// Nowhere unless all of its joints are present.
    #[inline(always)]
    pub fn at(&self, body: &Body, frame: usize) -> Option<Vec3> {
        let pose = body.pose(frame);
        self.mean(|joint| pose.point(joint))
    }

    /// The same, wherever the points come from.
    #[inline(always)]
    pub fn mean(&self, point: impl Fn(usize) -> Option<Vec3>) -> Option<Vec3> {
        // Checks ask for millions of these, nearly all of one or two joints.
        match self.0[..] {
            [joint] => point(joint),
            [a, b] => Some(point(a)?.midpoint(point(b)?)),
            ref joints => Some(joints.iter().map(|&joint| point(joint)).sum::<Option<Vec3>>()? / joints.len() as f32),
        }
    }

    /// The lowest of its joints that are present.
    #[inline]
    pub fn lowest(&self, body: &Body, frame: usize) -> Option<Vec3> {
        let pose = body.pose(frame);
        self.0.iter().filter_map(|&joint| pose.point(joint)).min_by(|a, b| a.y.total_cmp(&b.y))
    }

    pub fn is_mostly_guessed(&self, body: &Body) -> bool {
        self.0.iter().all(|&joint| guessed_share(body, joint) >= MOSTLY_GUESSED)
    }
}

pub fn joints_of(parts: &[Landmark]) -> Vec<usize> {
    parts.iter().flat_map(|part| part.0.iter().copied()).collect()
}

/// From the first of two parts to the second.
#[inline(always)]
pub fn along([from, to]: &[Landmark; 2], body: &Body, frame: usize) -> Option<Vec3> {
    Some(to.at(body, frame)? - from.at(body, frame)?)
}

/// Evenly spread frames, for measuring what is usual.
pub fn sampled_frames(body: &Body) -> impl Iterator<Item = usize> + Clone + use<> {
    spread(body.frames(), SAMPLED_FRAMES)
}

/// Of the frames that have a joint, the share in which the tracker only guessed at it.
pub fn guessed_share(body: &Body, joint: usize) -> f32 {
    if !body.has_confidences() {
        return 0.0;
    }
    let seen = sampled_frames(body).filter(|&frame| body.point(frame, joint).is_some());
    super::mean::share(seen.clone().filter(|&frame| body.is_guessed(frame, joint)).count(), seen.count())
}
