//! Rotations as Euler curves that a program can interpolate.

use std::f64::consts::{PI, TAU};

use glam::{Mat3, Quat};

use crate::model::stats::spread;

/// The axes in the order in which a BVH file lists them, the most usual first. Each has another axis in the middle.
const ORDERS: [[usize; 3]; 3] = [[2, 0, 1], [2, 1, 0], [1, 2, 0]];
/// The sine of a middle angle (45 degrees) beyond which the other two start to swing widely.
const SAFE_SINE: f32 = 0.7;
/// Below this cosine of the middle angle, rounding alone decides how the other two share their turn.
const LOCKED_COSINE: f32 = 1e-3;
const SAMPLED_FRAMES: usize = 4000;

/// Turns one joint's rotations into angles, frame after frame.
pub struct EulerCurves {
    pub order: [usize; 3],
    last: [f64; 3],
}

impl EulerCurves {
    /// The order that FBX calls XYZ, after the axis about which a bone turns first.
    pub const XYZ: [usize; 3] = ORDERS[1];

    /// Chooses the order that keeps these rotations furthest from gimbal lock.
    pub fn for_rotations(rotations: &[Quat]) -> Self {
        let nearness_to_lock = |[first, _, last]: [usize; 3]| {
            let sines = spread(0..rotations.len(), SAMPLED_FRAMES)
                .map(|frame| Mat3::from_quat(rotations[frame]).col(last)[first]);
            sines.map(|sine| (sine.abs() - SAFE_SINE).max(0.0).powi(4)).sum::<f32>()
        };
        let scored = ORDERS.map(|order| (order, nearness_to_lock(order)));
        Self::in_order(scored.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(ORDERS[0], |(order, _)| order))
    }

    pub fn in_order(order: [usize; 3]) -> Self {
        Self { order, last: [0.0; 3] }
    }

    /// Degrees about the axes of `order`. Of all the angles that give the rotation, these are nearest to the last.
    pub fn next(&mut self, rotation: Quat) -> [f64; 3] {
        let [i, j, k] = self.order;
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let columns = Mat3::from_quat(rotation).to_cols_array_2d();
        let at = |row: usize, column: usize| columns[column][row];
        let cosine = (at(j, k).powi(2) + at(k, k).powi(2)).sqrt();
        let (first, (sin, cos)) = if cosine < LOCKED_COSINE {
            (self.last[0], (self.last[0].sin() as f32, self.last[0].cos() as f32))
        } else {
            let (sin, cos) = (-parity * at(j, k) / cosine, at(k, k) / cosine);
            (f64::from(sin.atan2(cos)), (sin, cos))
        };
        // The other two come from what the first leaves, so they are exact however it was chosen.
        let middle = f64::from((parity * at(i, k)).atan2(cos * at(k, k) - parity * sin * at(j, k)));
        let third =
            f64::from((parity * cos * at(j, i) + sin * at(k, i)).atan2(cos * at(j, j) + parity * sin * at(k, j)));

        let [one, other] = [[first, middle, third], [first + PI, PI - middle, third + PI]].map(|angles| {
            let steps = [0, 1, 2].map(|axis| angles[axis] - self.last[axis]);
            steps.map(|step| step - TAU * (step / TAU).round())
        });
        let length = |steps: [f64; 3]| steps.iter().map(|step| step * step).sum::<f64>();
        let steps = if length(one) <= length(other) { one } else { other };
        self.last = [0, 1, 2].map(|axis| self.last[axis] + steps[axis]);
        self.last.map(f64::to_degrees)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn curves_pass_through_gimbal_lock_and_whole_turns_without_a_jump() {
        for order in ORDERS {
            let rotation = |angles: [f64; 3]| -> Quat {
                (0..3).map(|at| Quat::from_axis_angle(Vec3::AXES[order[at]], angles[at].to_radians() as f32)).product()
            };
            let mut curves = EulerCurves::in_order(order);
            for step in 0..=200 {
                let truth = [20.0, 3.0 * f64::from(step), -4.0 * f64::from(step)];
                let found = curves.next(rotation(truth));
                assert!((0..3).all(|at| (found[at] - truth[at]).abs() < 0.05), "{order:?}: {found:?} for {truth:?}");
            }
        }
    }

    #[test]
    fn a_joint_that_bends_far_gets_an_order_without_its_axis_in_the_middle() {
        for axis in 0..3 {
            let bends: Vec<_> =
                (0..20).map(|step| Quat::from_axis_angle(Vec3::AXES[axis], 0.1 * step as f32)).collect();
            assert_ne!(EulerCurves::for_rotations(&bends).order[1], axis);
        }
    }
}
