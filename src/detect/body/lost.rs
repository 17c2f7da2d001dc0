//! The values that trackers write in place of a joint that they have lost.

use glam::Vec3;

/// Each stands in every coordinate of a lost point.
const SENTINELS: [f32; 6] = [0.0, -1.0, -99.0, -100.0, -999.0, -1000.0];
/// From here on, coordinates that are equal are no coincidence: -9999, 65535, 1e10.
const MIN_LARGE_SENTINEL: f32 = 9999.0;
/// These are pixels of many pictures, so they count only where z has them too: 999, -999.99.
const MIN_SENTINEL_IN_3D: f32 = 999.0;

/// `point` is in the file's own numbers. Flat data has 0 for its z.
#[inline]
pub fn is_sentinel(Vec3 { x, y, z }: Vec3) -> bool {
    let is_usual = || SENTINELS.contains(&x) || x.abs() >= MIN_LARGE_SENTINEL;
    let is_one_in_3d = || z.abs() >= MIN_SENTINEL_IN_3D || z < 0.0 && z.fract() == 0.0;
    x == y && (z == x || z == 0.0) && (is_usual() || is_one_in_3d())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_negative_whole_number_on_all_three_axes_marks_a_lost_joint() {
        assert!([-2.0, -10.0, -255.0].map(Vec3::splat).into_iter().all(is_sentinel));
        assert!(![Vec3::splat(2.0), Vec3::splat(-2.5), Vec3::new(-500.0, -500.0, 0.0)].into_iter().any(is_sentinel));
    }
}
