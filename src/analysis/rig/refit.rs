//! A rig that came with the file. Its rotations are kept, and corrected only where they no longer give the points,
//! as after a repair.

use glam::{Mat3, Quat, Vec3};
use itertools::Itertools;

use super::depth_first;
use super::performance::Performance;
use super::turns::arc;
use crate::analysis::ROUNDING;
use crate::analysis::curves::{bridge, bridge_points, least_by, quantiles};
use crate::body::Anatomy;
use crate::model::{Body, Role};

/// No repair changes a bone's length by this share of the body's height, so a bone that does has position channels.
const SLIDE: f32 = 0.02;
/// Gauss-Newton steps for a joint with several children, and the damping that keeps a twist which they do not show.
const FIT_STEPS: usize = 4;
const DAMPING: f32 = 0.01;

pub fn has_rig(body: &Body) -> bool {
    let (rest, anatomy) = (&body.skeleton.rest_pose, Anatomy::of(&body.skeleton));
    let is_one_ordered_tree = !rest.is_empty() && depth_first(&anatomy, 0).into_iter().eq(0..rest.len());
    is_one_ordered_tree && body.frames().any(|frame| body.rotations(frame).is_some())
}

impl Performance {
    /// Takes the rotations of `body`, from this frame on.
    pub fn refit(&mut self, body: &Body, first_frame: usize) {
        let (slides, tolerance) = (self.sliding_joints(), ROUNDING * body.size);
        self.walk(|own, anatomy, joint, above| {
            if let Some(parent) = anatomy.parent(joint).filter(|_| slides[joint]) {
                let mut translations = own.rig.curve(|frame| above[frame].inverse() * own.bone([parent, joint], frame));
                bridge_points(&mut translations);
                if translations.iter().any(|to| to.distance(body.skeleton.rest_pose[joint].offset) > tolerance) {
                    own.rig.curves[joint].translations = translations;
                }
            }
            let mut bones = Vec::new();
            for &child in anatomy.children(joint).iter().filter(|&&child| !slides[child]) {
                // Position channels and `--fix-bones` can give a bone another length in the take than at rest.
                let (length, offset) = (own.distance([joint, child]), &mut own.rig.skeleton.rest_pose[child].offset);
                if let Some(length) = length.filter(|length| (length - offset.length()).abs() > tolerance) {
                    *offset = offset.normalize_or_zero() * length;
                }
                bones.extend((offset.length() > tolerance).then_some((child, *offset)));
            }
            let mut stored =
                own.rig.curve(|frame| body.rotations(first_frame + frame).map_or(Quat::NAN, |all| all[joint]));
            bridge(&mut stored, Quat::is_finite, Quat::slerp, Quat::IDENTITY);
            let rotations = own.rig.curve(|frame| {
                let from_world = (above[frame] * stored[frame]).inverse();
                let pairs = bones.iter().map(|&(child, offset)| [offset, from_world * own.bone([joint, child], frame)]);
                let pairs = pairs.filter(|[_, seen]| seen.length() > tolerance);
                let is_off = pairs.clone().any(|[offset, seen]| offset.distance(seen) > tolerance);
                if is_off { stored[frame] * least_turn(&pairs.collect_vec()) } else { stored[frame] }
            });
            let is_still = rotations.iter().all(|rotation| rotation.abs_diff_eq(Quat::IDENTITY, f32::EPSILON));
            if is_still { Vec::new() } else { rotations }
        });
    }

    /// For each joint, whether it has position channels.
    fn sliding_joints(&self) -> Vec<bool> {
        // How far a bone is off its usual length in a tenth of the frames.
        let stretch = |joint| {
            let ends = [self.rig.parent(joint)?, joint];
            let length = self.distance(ends)?;
            let changes = (0..self.rig.times.len()).map(|frame| (self.bone(ends, frame).length() - length).abs());
            Some(quantiles(changes, [0.9])[0] / self.rig.size)
        };
        let stretches = (0..self.paths.len()).map(|joint| stretch(joint).unwrap_or(0.0)).collect_vec();
        // Smoothing stretches every bone a little. Where most are exact, only the file can have stretched the others.
        let is_exact = 4 * stretches.iter().filter(|&&stretch| stretch > ROUNDING).count() < stretches.len();
        let mut slides =
            stretches.iter().map(|&stretch| stretch > if is_exact { ROUNDING } else { SLIDE }).collect_vec();
        // Many rigs have their root on the floor, and move the hips over it.
        let pelvis = self.pair(Role::Hip).and_then(|hips| Anatomy::of(&self.rig.skeleton).fork(hips));
        self.rig.ancestry(pelvis.unwrap_or(0)).for_each(|carrier| slides[carrier] = true);
        slides
    }
}

/// The smallest rotation that carries the first of each pair nearest to the second.
fn least_turn(pairs: &[[Vec3; 2]]) -> Quat {
    let longest = least_by(pairs.iter().rev(), |[from, _]| -from.length());
    let mut turn = longest.map_or(Quat::IDENTITY, |&[from, to]| arc(from, to));
    for _ in 0..if pairs.len() > 1 { FIT_STEPS } else { 0 } {
        let (mut inertia, mut torque) = (Mat3::ZERO, Vec3::ZERO);
        for &[from, to] in pairs {
            let arm = turn * from;
            inertia += Mat3::IDENTITY * (arm.length_squared() * (1.0 + DAMPING))
                - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            torque += arm.cross(to);
        }
        let step = inertia.inverse() * torque;
        turn = Quat::from_scaled_axis(if step.is_finite() { step } else { Vec3::ZERO }) * turn;
    }
    turn
}
