//! Sensors place a joint differently, often by centimetres. Their mean would step whenever one of them loses it.

use glam::{Vec3, Vec4};

/// Seconds over which the result passes from one mix of sensors to another.
const GLIDE_S: f64 = 1.0;

/// One sensor's part in one joint, for each frame: its point and its share of the mean, unless it had none.
pub type Contribution = Vec<Option<(Vec3, f32)>>;

/// What to add to each frame's mean, so that the sensors' differences count with shares that change only slowly.
pub fn corrections(sensors: &[Contribution], times: &[f64]) -> Vec<Vec3> {
    let mut corrections = vec![Vec3::ZERO; times.len()];
    let Some(anchor) = sensors.iter().max_by_key(|frames| frames.iter().flatten().count()) else { return corrections };
    let has_point = |frame: usize| sensors.iter().any(|frames| frames[frame].is_some());
    for sensor in sensors {
        let share = |frame: usize| sensor[frame].map_or(0.0, |(_, share)| share);
        let differences = local_means(times, |frame| Some(sensor[frame]?.0 - anchor[frame]?.0));
        let slow_shares = local_means(times, |frame| has_point(frame).then(|| Vec3::splat(share(frame))));
        for (frame, correction) in corrections.iter_mut().enumerate() {
            *correction += (slow_shares[frame] - share(frame)) * differences[frame];
        }
    }
    corrections
}

/// The mean of the values around each time, with weights that fall off exponentially. Far from all of them it is zero.
fn local_means(times: &[f64], value: impl Fn(usize) -> Option<Vec3>) -> Vec<Vec3> {
    let mut sums = vec![Vec4::ZERO; times.len()];
    let mut sweep = |frames: &mut dyn Iterator<Item = usize>| {
        let (mut sum, mut last) = (Vec4::ZERO, None);
        for frame in frames {
            let step = last.replace(times[frame]).map_or(0.0, |last: f64| (times[frame] - last).abs());
            sum = sum * (-step / GLIDE_S).exp() as f32 + value(frame).map_or(Vec4::ZERO, |value| value.extend(1.0));
            sums[frame] += sum;
        }
    };
    sweep(&mut (0..times.len()));
    sweep(&mut (0..times.len()).rev());
    sums.into_iter().map(|sum| sum.truncate() / (sum.w + f32::EPSILON)).collect()
}
