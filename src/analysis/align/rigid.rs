//! The turn, shift and scale that best carry one set of points onto another, by Horn's quaternion method.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use nalgebra::Matrix4;

use crate::model::stats::median;

/// Rounds of reweighting; the fit hardly moves after the third.
const ROUNDS: usize = 5;
/// A point this many times the median distance off has half the weight.
const OUTLIER_FACTOR: f32 = 2.0;

/// A point of the reference, and the point that should land on it. A pair with a NaN counts for nothing.
pub type Pair = [Vec3; 2];

/// Scales, then turns, then shifts. It never mirrors.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub rotation: Quat,
    pub translation: Vec3,
    pub scale: f32,
}

/// What a fit may do besides turning and shifting.
#[derive(Debug, Clone, Copy, Default)]
pub struct Freedom {
    pub scale: bool,
    /// Turn only about Z: turning a flat picture over would mirror it.
    pub in_plane: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Fit {
    pub transform: Transform,
    /// How far the points spread along their main axis, and across it. With no spread across, the turn is unknown.
    pub spread: [f32; 2],
}

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3::ZERO, scale: 1.0 };

    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.rotation * (point * self.scale) + self.translation
    }

    /// From a pair's second point, once that is carried over, to its first.
    #[inline]
    pub fn offset(&self, [target, source]: Pair) -> Vec3 {
        target - self.apply(source)
    }

    pub fn error(&self, pair: Pair) -> f32 {
        self.offset(pair).length()
    }

    /// NaN without a pair.
    pub fn median_error(&self, pairs: &[Pair]) -> f32 {
        median(pairs.iter().map(|&pair| self.error(pair)).filter(|error| !error.is_nan())).unwrap_or(f32::NAN)
    }
}

/// The least-squares fit; none without points.
pub fn fit(pairs: &[Pair], freedom: Freedom) -> Option<Fit> {
    weighted_fit(pairs, freedom, |_| 1.0)
}

/// A fit that a minority of wild points does not move.
pub fn robust_fit(pairs: &[Pair], freedom: Freedom) -> Option<Fit> {
    (0..ROUNDS).try_fold(fit(pairs, freedom)?, |last, _| {
        let usual =
            OUTLIER_FACTOR * last.transform.median_error(pairs).max(1e-6 * last.spread[0]).max(f32::MIN_POSITIVE);
        weighted_fit(pairs, freedom, |pair| 1.0 / (1.0 + f64::from(last.transform.error(pair) / usual).powi(2)))
    })
}

/// The same pairs with the second points' mirror image.
pub fn mirrored(pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().map(|&[target, source]| [target, source.with_x(-source.x)]).collect()
}

fn weighted_fit(pairs: &[Pair], freedom: Freedom, weight: impl Fn(Pair) -> f64) -> Option<Fit> {
    let (mut total, mut target_sum, mut source_sum, mut source_square) = (0.0, DVec3::ZERO, DVec3::ZERO, 0.0);
    let mut products = DMat3::ZERO;
    for &pair in pairs.iter().filter(|[target, source]| !target.x.is_nan() && !source.x.is_nan()) {
        let (weight, [target, source]) = (weight(pair), pair.map(|point| point.as_dvec3()));
        total += weight;
        target_sum += weight * target;
        source_sum += weight * source;
        source_square += weight * source.length_squared();
        products += outer(weight * source, target);
    }
    let (target_mean, source_mean) = (target_sum / total, source_sum / total);
    let covariance = products * (1.0 / total) - outer(source_mean, target_mean);
    let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = covariance.is_finite().then(|| covariance.to_cols_array_2d())?;
    // The best rotation is the largest eigenvector of this matrix, as (x, y, z, w).
    let horn = Matrix4::from([
        [xx - yy - zz, xy + yx, zx + xz, yz - zy],
        [xy + yx, yy - xx - zz, yz + zy, zx - xz],
        [zx + xz, yz + zy, zz - xx - yy, xy - yx],
        [yz - zy, zx - xz, xy - yx, xx + yy + zz],
    ]);
    let eigen = horn.symmetric_eigen();
    let (first, largest) = eigen.eigenvalues.argmax();
    let second = eigen.eigenvalues.remove_row(first).max();
    let (rotation, agreement) = if freedom.in_plane {
        (DQuat::from_rotation_z((xy - yx).atan2(xx + yy)), (xy - yx).hypot(xx + yy) + zz)
    } else {
        let best = DQuat::from_array(eigen.eigenvectors.column(first).into());
        (best.normalize() * best.w.signum(), largest)
    };
    let scale = agreement / (source_square / total - source_mean.length_squared());
    let scale = if freedom.scale && (scale as f32).is_normal() { scale } else { 1.0 };
    let translation = (target_mean - rotation * (source_mean * scale)).as_vec3();
    let spread = [largest + second, largest - second].map(|sum| (sum / 2.0 * scale).max(0.0).sqrt() as f32);
    Some(Fit { transform: Transform { rotation: rotation.as_quat(), translation, scale: scale as f32 }, spread })
}

/// Column i holds `a[i] * b`.
#[inline]
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a.x * b, a.y * b, a.z * b)
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use proptest::prelude::*;

    use super::*;

    const CORNERS: [Vec3; 5] = [Vec3::ZERO, Vec3::X, vec3(0.0, 2.0, 0.0), vec3(0.0, 0.0, 3.0), Vec3::ONE];

    fn carried(transform: Transform) -> Vec<Pair> {
        CORNERS.map(|point| [transform.apply(point), point]).into()
    }

    #[test]
    fn a_quarter_turn_and_a_shift_are_found_exactly() {
        let pairs = CORNERS.map(|p| [vec3(p.z + 1.0, p.y + 2.0, 3.0 - p.x), p]);
        let found = fit(&pairs, Freedom::default()).unwrap().transform;
        assert!(found.rotation.abs_diff_eq(Quat::from_xyzw(0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()), 1e-6));
        assert!(found.translation.abs_diff_eq(vec3(1.0, 2.0, 3.0), 1e-5));
        assert_eq!(found.scale, 1.0);
    }

    #[test]
    fn a_mirror_image_is_not_reached_by_turning() {
        let pairs = CORNERS.map(|p| [p.with_z(-p.z), p]);
        let error = |pairs: &[Pair]| fit(pairs, Freedom::default()).unwrap().transform.median_error(pairs);
        assert!(error(&pairs) > 0.1 && error(&mirrored(&pairs)) < 1e-5);
    }

    #[test]
    fn a_flat_picture_is_turned_in_its_plane_but_never_over() {
        let flat = Freedom { in_plane: true, ..Freedom::default() };
        let turned = CORNERS.map(|p| [vec3(-p.y, p.x, 0.0), p.with_z(0.0)]);
        assert!(fit(&turned, flat).unwrap().transform.median_error(&turned) < 1e-5);
        assert!(fit(&mirrored(&turned), flat).unwrap().transform.median_error(&mirrored(&turned)) > 0.1);
    }

    #[test]
    fn a_wild_point_does_not_move_the_robust_fit() {
        let shift = Transform { translation: Vec3::X, ..Transform::IDENTITY };
        let pairs = [carried(shift).repeat(4), vec![[Vec3::splat(9.0), Vec3::ZERO]]].concat();
        assert!(robust_fit(&pairs, Freedom::default()).unwrap().transform.translation.abs_diff_eq(Vec3::X, 1e-3));
    }

    #[test]
    fn points_on_a_line_have_no_spread_across_it() {
        let [along, across] = fit(&[-1.0, 1.0].map(|x| [Vec3::X * x, Vec3::Y * x]), Freedom::default()).unwrap().spread;
        assert!((along - 1.0).abs() < 1e-5 && across < 1e-5);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_turn_shift_and_scale_is_recovered(turn in [-3.2_f32..3.2, -3.2..3.2, -3.2..3.2], shift in -9_f32..9.0, scale in 0.1_f32..9.0) {
            let rotation = Quat::from_scaled_axis(turn.into());
            let pairs = carried(Transform { rotation, translation: Vec3::splat(shift), scale });
            let found = fit(&pairs, Freedom { scale: true, in_plane: false }).unwrap().transform;
            prop_assert!(pairs.iter().all(|&pair| found.error(pair) < 1e-3));
        }
    }
}
