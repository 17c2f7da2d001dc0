//! Sensors place a joint differently, often by centimetres. Their mean would step whenever one of them loses it.

use glam::{Vec3, Vec4};

use crate::analysis::curves::blurred;

/// Seconds over which the result passes from one mix of sensors to another.
const GLIDE_S: f32 = 1.0;

/// One sensor's part in one joint, for each frame: its point and its share of the mean, unless it had none.
pub type Contribution = Vec<Option<(Vec3, f32)>>;

/// Moves each frame's mean, so that the sensors' differences count with shares that change only slowly.
pub fn glide(means: &mut [Vec3], sensors: &[Contribution], fps: f32) {
    let Some(anchor) = sensors.iter().max_by_key(|frames| frames.iter().flatten().count()) else { return };
    // The mean of the values around each frame. Far from all of them it is zero.
    let local_means = |value: &dyn Fn(usize) -> Option<Vec3>| {
        let weighted: Vec<_> =
            (0..anchor.len()).map(|at| value(at).map_or(Vec4::ZERO, |own| own.extend(1.0))).collect();
        blurred(&weighted, GLIDE_S * fps).into_iter().map(|sum| sum.truncate() / (sum.w + f32::EPSILON))
    };
    for sensor in sensors {
        let share = |frame: usize| sensor[frame].map_or(0.0, |(_, share)| share);
        let differences = local_means(&|frame| Some(sensor[frame]?.0 - anchor[frame]?.0));
        let slow_shares = local_means(&|frame| means[frame].is_finite().then(|| Vec3::splat(share(frame))));
        for (frame, (slow_share, difference)) in slow_shares.zip(differences).enumerate() {
            means[frame] += (slow_share - share(frame)) * difference;
        }
    }
}
