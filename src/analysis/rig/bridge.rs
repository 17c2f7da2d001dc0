//! Carries a joint's motion across the frames in which it is not seen.

use glam::{Quat, Vec3};

use crate::analysis::runs::runs;

pub fn points(values: &mut [Vec3]) {
    bridge(values, Vec3::is_finite, Vec3::lerp, Vec3::ZERO);
}

/// Unit vectors. With none known, all become `unknown`.
pub fn directions(values: &mut [Vec3], unknown: Vec3) {
    let turn = |from, to, share| (Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), share) * from).normalize();
    bridge(values, Vec3::is_finite, turn, unknown);
}

pub fn rotations(values: &mut [Quat]) {
    bridge(values, Quat::is_finite, Quat::slerp, Quat::IDENTITY);
}

/// Interpolates inside, and holds the first and the last known value at the ends.
fn bridge<T: Copy>(values: &mut [T], is_known: fn(T) -> bool, mix: fn(T, T, f32) -> T, unknown: T) {
    for gap in runs(0..values.len(), 0, |frame| !is_known(values[frame])) {
        let (before, after) = (gap.start.checked_sub(1).map(|frame| values[frame]), values.get(gap.end).copied());
        let steps = gap.len() as f32 + 1.0;
        for (step, value) in (1..).zip(&mut values[gap]) {
            *value = match (before, after) {
                (Some(before), Some(after)) => mix(before, after, step as f32 / steps),
                _ => before.or(after).unwrap_or(unknown),
            };
        }
    }
}
