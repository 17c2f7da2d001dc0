//! A rig's curves as the transforms of nodes, in the axes that a file gave each bone.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::container::scene::Transform;
use crate::model::{BoneAxes, Skeleton};

/// The space of a node's parent, in which glTF and FBX state how the node moves.
#[derive(Debug, Clone, Copy)]
pub struct NodeSpace {
    pub rest: Transform,
    /// The joint's offset, which the translation at rest stands for.
    offset: Vec3,
    parent_from_world: Mat3,
    parent_turn: Quat,
}

impl NodeSpace {
    /// One for each joint.
    pub fn all(skeleton: &Skeleton) -> Vec<Self> {
        let space = |(joint, offset): (usize, Vec3)| {
            let BoneAxes { parent, own } = skeleton.axes(joint);
            let parent_from_world = parent.inverse();
            let (scale, rotation, _) = Affine3A::from_mat3(parent_from_world * own).to_scale_rotation_translation();
            // A mirrored parent sees a rotation as its opposite does, which is not mirrored.
            let parent_turn =
                Affine3A::from_mat3(parent * parent.determinant().signum()).to_scale_rotation_translation().1;
            let rest = Transform { scale, rotation: rotation.normalize(), translation: parent_from_world * offset };
            Self { rest, offset, parent_from_world, parent_turn: parent_turn.normalize() }
        };
        skeleton.rest_pose.iter().map(|joint| joint.offset).enumerate().map(space).collect()
    }

    #[inline]
    pub fn rotation(&self, rotation: Quat) -> Quat {
        (self.parent_turn.conjugate() * rotation * self.parent_turn * self.rest.rotation).normalize()
    }

    #[inline]
    pub fn translation(&self, translation: Vec3) -> Vec3 {
        self.rest.translation + self.parent_from_world * (translation - self.offset)
    }
}
