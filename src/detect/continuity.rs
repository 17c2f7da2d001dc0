//! The one test of what follows what: a joint is far nearer to itself a frame later than to anything else.
//!
//! It tells frames from joints, rows from columns, a folder of frames from a folder of takes, and one person from two.

use glam::Vec3;

use crate::model::stats::median;

/// How many times shorter the steps through time are, at least.
const MIN_CONTRAST: f64 = 3.0;

/// Whether the steps `along` one direction run through time, and those `across` it do not. Steps of zero come from
/// values that were lost or repeated, and say nothing.
pub fn is_continuous<T: Into<f64>>(along: impl IntoIterator<Item = T>, across: impl IntoIterator<Item = T>) -> bool {
    usual_step(along).zip(usual_step(across)).is_some_and(|(along, across)| is_far_shorter(along, across))
}

pub fn is_far_shorter<T: Into<f64>>(step: T, other: T) -> bool {
    MIN_CONTRAST * step.into() < other.into()
}

fn usual_step<T: Into<f64>>(steps: impl IntoIterator<Item = T>) -> Option<f64> {
    median(steps.into_iter().map(|step| step.into().abs()).filter(|step| step.is_normal()))
}

/// The joints that both poses have.
pub fn shared_joints<'a>(one: &'a [Vec3], other: &'a [Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + Clone + 'a {
    let is_seen = |point: &Vec3| point.is_finite() && *point != Vec3::ZERO;
    one.iter().copied().zip(other.iter().copied()).filter(move |(a, b)| is_seen(a) && is_seen(b))
}

/// In body sizes. `None` where the poses share too few joints to tell.
pub fn pose_distance(one: &[Vec3], other: &[Vec3]) -> Option<f32> {
    let pairs = shared_joints(one, other);
    let (low, high) =
        pairs.clone().fold((Vec3::MAX, Vec3::MIN), |(low, high), (point, _)| (low.min(point), high.max(point)));
    let apart = median(pairs.map(|(a, b)| a.distance(b)))?;
    (low != high).then(|| apart / low.distance(high))
}
