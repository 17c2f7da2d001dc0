//! What can be measured at a joint.

use std::collections::VecDeque;

use glam::Vec3;

use super::Actor;
use super::wording::measure;
use crate::model::{Role, Skeleton};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    X,
    Y,
    Z,
    Speed,
    Angle,
    Bone,
    Confidence,
}

/// A joint, with the neighbours that its bone and its angle are measured to.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    joint: usize,
    /// The neighbour towards the pelvis.
    inner: Option<usize>,
    outer: Option<usize>,
}

impl Quantity {
    pub const ALL: [Self; 7] = [Self::X, Self::Y, Self::Z, Self::Speed, Self::Angle, Self::Bone, Self::Confidence];

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::Speed => "speed",
            Self::Angle => "angle",
            Self::Bone => "bone",
            Self::Confidence => "confidence",
        }
    }

    pub(super) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub fn format(self, value: f32, in_metres: bool) -> String {
        let number = measure(value);
        match self {
            Self::Angle => format!("{value:.1}°"),
            Self::Confidence => format!("{value:.2}"),
            Self::Speed => format!("{number} {}/s", if in_metres { "m" } else { "" }),
            _ if in_metres => format!("{number} m"),
            _ => number,
        }
    }
}

impl Probe {
    pub(super) fn new(skeleton: &Skeleton, joint: usize) -> Self {
        let inner = step_towards_root(skeleton, joint);
        // Where bones fork, the one that stays on the same side carries on the limb or the spine.
        let onward = skeleton.neighbours(joint).filter(|&other| Some(other) != inner);
        let outer = onward.min_by_key(|&other| skeleton.joints[other].side != skeleton.joints[joint].side);
        Self { joint, inner, outer }
    }

    pub fn read(self, quantity: Quantity, actor: &Actor) -> Option<f32> {
        let Actor { recording, body, frame, .. } = *actor;
        let point = body.point(frame, self.joint)?;
        let towards = |other: Option<usize>| -> Option<Vec3> { Some(body.point(frame, other?)? - point) };
        let value = match quantity {
            Quantity::Speed => {
                // A difference to one side keeps a one-frame spike at its full height.
                let other = frame.checked_sub(1).unwrap_or(1);
                let seconds = (recording.elapsed().get(frame)? - recording.elapsed().get(other)?).abs();
                body.point(other, self.joint)?.distance(point) / seconds.max(recording.period() / 2.0) as f32
            }
            Quantity::Angle => towards(self.inner)?.angle_between(towards(self.outer)?).to_degrees(),
            Quantity::Bone => towards(self.bone_end())?.length(),
            Quantity::Confidence => body.confidence(frame, self.joint)?,
            Quantity::X => point.x,
            Quantity::Y => point.y,
            Quantity::Z => point.z,
        };
        value.is_finite().then_some(value)
    }

    /// The other end of the bone that is measured.
    pub fn bone_end(self) -> Option<usize> {
        self.inner.or(self.outer)
    }
}

/// The first joint on the shortest way along the bones to the pelvis, or to what stands for it.
fn step_towards_root(skeleton: &Skeleton, joint: usize) -> Option<usize> {
    let root = [Role::Pelvis, Role::Hip].into_iter().find_map(|role| skeleton.with_role(role).next()).unwrap_or(0);
    let mut neighbours = vec![Vec::new(); skeleton.joints.len()];
    for [a, b] in skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut reached_from = vec![None; skeleton.joints.len()];
    let mut queue = VecDeque::from([root]);
    while let Some(here) = queue.pop_front() {
        for &next in &neighbours[here] {
            if next != root && reached_from[next].is_none() {
                reached_from[next] = Some(here);
                queue.push_back(next);
            }
        }
    }
    reached_from[joint].or_else(|| neighbours[joint].first().copied().filter(|_| joint != root))
}
