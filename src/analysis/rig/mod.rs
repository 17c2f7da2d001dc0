//! From a take to a rig: one tree, fixed bone lengths, a root path and rotations.
//!
//! A body's points become the joints of a `Performance` (`figure`), which are solved one by one (`solve`, `aim`), or
//! keep the rotations that their file had (`refit`). That is stood on the floor (`stage`) and put onto a `Target`, which
//! is a character or the standard bones (`retarget`). The same steps then finish every rig: `limbs`, `feet` and `clip`.
//!
//! Axes are +X to the person's left, +Y up and +Z forwards. Rigs are solved in a T-pose with every rotation at zero.

mod aim;
mod clip;
mod feet;
mod figure;
mod humanoid;
mod limbs;
mod motion;
mod nodes;
mod performance;
mod refit;
mod retarget;
mod sole;
mod solve;
mod stage;
#[cfg(test)]
mod tests;
mod turns;
mod twist;

use glam::{Quat, Vec3};

pub use super::curves::curve;
pub use humanoid::{Bones, rest_positions};
pub use motion::{Fit, Motion, RigOptions, RigStyle};
pub use nodes::NodeSpace;
pub use retarget::Target;
pub use turns::keep_signs;

use crate::body::Anatomy;
use crate::model::{Joint, RestJoint, Role, Side, Skeleton};

#[derive(Debug, Clone)]
pub struct Rig {
    /// The body's name, which may be empty.
    pub name: String,
    /// Standing height.
    pub size: f32,
    /// The root first, and each joint directly followed by those below it. Names are not always unique, and not safe
    /// for any format.
    pub skeleton: Skeleton,
    /// One for each joint.
    pub curves: Vec<Curves>,
    /// Seconds since the take's first frame, one for each frame of the rig.
    pub times: Vec<f64>,
}

/// How a joint moves, in axes that are the world's in the rest pose. A curve is empty where the joint stays at rest.
#[derive(Debug, Clone, Default)]
pub struct Curves {
    /// These take the place of its offset.
    pub translations: Vec<Vec3>,
    /// Relative to its parent. A single one holds for all frames.
    pub rotations: Vec<Quat>,
}

impl Rig {
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.skeleton.rest_pose[joint].parent
    }

    pub fn is_leaf(&self, joint: usize) -> bool {
        self.skeleton.rest_pose.get(joint + 1).is_none_or(|next| next.parent != Some(joint))
    }

    #[inline]
    pub fn rotation(&self, joint: usize, frame: usize) -> Quat {
        let rotations = &self.curves[joint].rotations;
        rotations.get(frame).or(rotations.first()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn translation(&self, joint: usize, frame: usize) -> Vec3 {
        self.curves[joint].translations.get(frame).copied().unwrap_or(self.skeleton.rest_pose[joint].offset)
    }

    /// A joint's rotation in the world.
    #[inline]
    pub fn turn(&self, joint: usize, frame: usize) -> Quat {
        self.ancestry(joint).fold(Quat::IDENTITY, |turn, joint| self.rotation(joint, frame) * turn)
    }

    /// A joint's position and rotation in the world.
    #[inline]
    pub fn place(&self, joint: usize, frame: usize) -> (Vec3, Quat) {
        self.ancestry(joint).fold((Vec3::ZERO, Quat::IDENTITY), |(place, turn), joint| {
            let rotation = self.rotation(joint, frame);
            (self.translation(joint, frame) + rotation * place, rotation * turn)
        })
    }

    /// The joint whose translations move the body: the pelvis, or the nearest one above it that has any.
    pub fn carrier(&self) -> usize {
        let hip = self.skeleton.with_role(Role::Hip).next().and_then(|hip| self.parent(hip));
        self.ancestry(hip.unwrap_or(0)).find(|&joint| !self.curves[joint].translations.is_empty()).unwrap_or(0)
    }

    /// The same motion at other times, which must not decrease.
    pub fn resampled(&self, times: Vec<f64>) -> Self {
        let last = self.times.len() - 1;
        let places = curve(times.len(), |frame| {
            let before = self.times.partition_point(|&start| start <= times[frame]).saturating_sub(1);
            let after = last.min(before + 1);
            let share = (times[frame] - self.times[before]) / (self.times[after] - self.times[before]);
            (before, after, if before == after { 0.0 } else { share as f32 })
        });
        let curves = self.curves.iter().map(|curves| Curves {
            translations: interpolated(&curves.translations, &places, Vec3::lerp),
            rotations: interpolated(&curves.rotations, &places, Quat::slerp),
        });
        Self { curves: curves.collect(), times, ..self.with_skeleton(self.skeleton.clone()) }
    }

    /// The same person and frames on other bones, which are at rest.
    fn with_skeleton(&self, skeleton: Skeleton) -> Self {
        let curves = vec![Curves::default(); skeleton.joints.len()];
        Self { name: self.name.clone(), size: self.size, skeleton, curves, times: self.times.clone() }
    }

    /// A curve from the value in each frame.
    fn curve<T: Send>(&self, value: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        curve(self.times.len(), value)
    }

    /// Gives a joint these rotations in the world.
    fn turn_to(&mut self, joint: usize, turn: impl Fn(usize) -> Quat + Sync) {
        self.curves[joint].rotations = self.curve(|frame| (self.undo_above(joint, frame) * turn(frame)).normalize());
    }

    /// Turns a joint further in each frame, and turns a `child` back, which so keeps its rotation in the world.
    fn turn_alone(&mut self, joint: usize, child: Option<usize>, turns: &[Quat]) {
        self.curves[joint].rotations.iter_mut().zip(turns).for_each(|(own, turn)| *own *= *turn);
        let below = child.map(|child| &mut self.curves[child].rotations).into_iter().flatten();
        below.zip(turns).for_each(|(own, turn)| *own = turn.conjugate() * *own);
    }

    /// Moves the whole body in the world.
    fn shift(&mut self, by: impl Fn(usize) -> Vec3 + Sync) {
        let carrier = self.carrier();
        self.curves[carrier].translations =
            self.curve(|frame| self.translation(carrier, frame) + self.undo_above(carrier, frame) * by(frame));
    }

    /// From the world's axes into those of a joint's parent.
    fn undo_above(&self, joint: usize, frame: usize) -> Quat {
        self.parent(joint).map_or(Quat::IDENTITY, |parent| self.turn(parent, frame)).conjugate()
    }

    /// The joint, and then each one on the way to the root.
    pub fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }
}

/// Each place is two frames, and the share of the way from the one to the other. A curve that is still stays so.
fn interpolated<T: Copy>(curve: &[T], places: &[(usize, usize, f32)], mix: fn(T, T, f32) -> T) -> Vec<T> {
    if curve.len() < 2 {
        return curve.to_vec();
    }
    places.iter().map(|&(before, after, share)| mix(curve[before], curve[after], share)).collect()
}

/// A joint and all those below it, each directly followed by its own.
pub fn depth_first(anatomy: &Anatomy, top: usize) -> Vec<usize> {
    let (mut order, mut waiting) = (Vec::new(), vec![top]);
    while let Some(joint) = waiting.pop() {
        order.push(joint);
        waiting.extend(anatomy.children(joint).iter().rev());
    }
    order
}

/// The joints below `top`, down to `end`.
fn chain(anatomy: &Anatomy, top: usize, end: usize) -> Vec<usize> {
    let mut chain: Vec<_> = anatomy.ancestry(end).take_while(|&joint| joint != top).collect();
    chain.reverse();
    chain
}

/// Adds a joint to a rig's skeleton, and returns its index.
fn add_joint(skeleton: &mut Skeleton, joint: Joint, parent: Option<usize>, offset: Vec3) -> usize {
    skeleton.joints.push(joint);
    skeleton.rest_pose.push(RestJoint { parent, offset });
    skeleton.joints.len() - 1
}

/// A joint whose name starts with its side, if it has one.
fn named(name: &str, role: Role, side: Side) -> Joint {
    Joint { name: if side == Side::Centre { name.into() } else { format!("{side:?}{name}") }, role: Some(role), side }
}
