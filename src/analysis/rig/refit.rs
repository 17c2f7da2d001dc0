//! A rig that came with the file. Its rotations are kept, and corrected only where they no longer give the points,
//! as after a repair.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};

use super::curves::{arc, bridge_points, bridge_rotations};
use super::figure::{Figure, chain};
use crate::body::Anatomy;
use crate::model::stats::quantile;
use crate::model::{Body, Role};

/// A smaller share of the body's height is rounding.
const TOLERANCE: f32 = 1e-4;
/// No repair changes a bone's length by this share of the body's height, so a bone that does has position channels.
const SLIDE: f32 = 0.02;
/// Gauss-Newton steps for a joint with several children, and the damping that keeps a twist which they do not show.
const FIT_STEPS: usize = 4;
const DAMPING: f32 = 0.01;

pub fn has_rig(body: &Body) -> bool {
    let roots = body.skeleton.rest_pose.iter().filter(|joint| joint.parent.is_none()).count();
    let is_in_order = body.skeleton.rest_pose.iter().enumerate().all(|(index, joint)| {
        // Each joint directly follows its parent or a joint below that.
        let mut open = std::iter::successors(index.checked_sub(1), |&at| body.skeleton.rest_pose[at].parent);
        index == 0 || open.any(|at| Some(at) == joint.parent)
    });
    roots == 1 && is_in_order && body.frames().any(|frame| body.rotations(frame).is_some())
}

pub struct Refit<'a> {
    body: &'a Body,
    figure: &'a Figure,
    anatomy: &'a Anatomy<'a>,
    frames: Range<usize>,
    /// For each joint, whether it has position channels.
    slides: Vec<bool>,
}

impl<'a> Refit<'a> {
    pub fn new(body: &'a Body, figure: &'a Figure, anatomy: &'a Anatomy, frames: Range<usize>) -> Self {
        let stretch = |joint| stretch(figure, [anatomy.parent(joint)?, joint]);
        let stretches: Vec<f32> =
            (0..body.joint_count()).map(|joint| stretch(joint).unwrap_or(0.0) / body.size).collect();
        // Smoothing stretches every bone a little. Where most are exact, only the file can have stretched the others.
        let is_exact = 4 * stretches.iter().filter(|&&stretch| stretch > TOLERANCE).count() < stretches.len();
        let mut slides: Vec<_> =
            stretches.iter().map(|&stretch| stretch > if is_exact { TOLERANCE } else { SLIDE }).collect();
        // Many rigs have their root on the floor, and move the hips over it.
        let pelvis = figure.pair(Role::Hip).and_then(|hips| anatomy.fork(hips));
        pelvis.into_iter().flat_map(|pelvis| chain(anatomy, 0, pelvis)).for_each(|carrier| slides[carrier] = true);
        Self { body, figure, anatomy, frames, slides }
    }

    /// A child's offset, and its translations if it slides. `turns` are the parent's rotations in the world.
    pub fn attachment(&self, [parent, child]: [usize; 2], turns: &[Quat]) -> (Vec3, Vec<Vec3>) {
        if !self.slides[child] {
            return (self.offset([parent, child]), Vec::new());
        }
        let offset = self.body.skeleton.rest_pose[child].offset;
        let bones = self.figure.line(&[parent], &[child]);
        let mut translations: Vec<_> = bones.into_iter().zip(turns).map(|(bone, turn)| turn.inverse() * bone).collect();
        bridge_points(&mut translations);
        let is_fixed =
            translations.iter().all(|translation| translation.distance(offset) <= TOLERANCE * self.body.size);
        (offset, if is_fixed { Vec::new() } else { translations })
    }

    /// The file's own, at the length that the bone has in the take. Position channels and `--fix-bones` can change that.
    fn offset(&self, ends: [usize; 2]) -> Vec3 {
        let offset = self.body.skeleton.rest_pose[ends[1]].offset;
        let is_changed = |length: &f32| (length - offset.length()).abs() > TOLERANCE * self.body.size;
        self.figure.distance(ends).filter(is_changed).map_or(offset, |length| offset.normalize_or_zero() * length)
    }

    /// Relative to the parent, whose rotations in the world are given. Empty if the joint never turns.
    pub fn rotations(&self, joint: usize, parent: &[Quat]) -> Vec<Quat> {
        let stored = |frame| self.body.rotations(frame).map_or(Quat::NAN, |all| all[joint]);
        let mut rotations: Vec<_> = self.frames.clone().map(stored).collect();
        bridge_rotations(&mut rotations);
        let (tolerance, paths) = (TOLERANCE * self.body.size, &self.figure.paths);
        let fixed = self.anatomy.children(joint).iter().filter(|&&child| !self.slides[child]);
        let bones = fixed.map(|&child| (self.offset([joint, child]), &paths[child]));
        let bones: Vec<_> = bones.filter(|(offset, _)| offset.length() > tolerance).collect();
        let mut pairs = Vec::new();
        for (frame, rotation) in rotations.iter_mut().enumerate() {
            let (start, from_world) = (paths[joint][frame], (parent[frame] * *rotation).inverse());
            pairs.clear();
            pairs.extend(bones.iter().map(|(offset, ends)| [*offset, from_world * (ends[frame] - start)]));
            pairs.retain(|[_, seen]| seen.length() > tolerance);
            if pairs.iter().any(|[offset, seen]| offset.distance(*seen) > tolerance) {
                *rotation *= least_turn(&pairs);
            }
        }
        let is_still = rotations.iter().all(|rotation| rotation.abs_diff_eq(Quat::IDENTITY, f32::EPSILON));
        if is_still { Vec::new() } else { rotations }
    }
}

/// How far a bone is off its usual length in a tenth of the frames.
fn stretch(figure: &Figure, ends @ [start, end]: [usize; 2]) -> Option<f32> {
    let length = figure.distance(ends)?;
    let changes = figure.line(&[start], &[end]).into_iter().map(|bone| (bone.length() - length).abs());
    quantile(&mut changes.filter(|change| change.is_finite()).collect::<Vec<_>>(), 0.9)
}

/// The smallest rotation that carries the first of each pair nearest to the second.
fn least_turn(pairs: &[[Vec3; 2]]) -> Quat {
    let longest = pairs.iter().max_by(|a, b| a[0].length().total_cmp(&b[0].length()));
    let mut turn = longest.map_or(Quat::IDENTITY, |[from, to]| arc(*from, *to));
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
