//! Joints, what part of a body each one is, and the bones between them.

use std::collections::BTreeSet;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    #[default]
    #[serde(alias = "center")]
    Centre,
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The words for a side that joint names use, the whole words first.
    pub const WORDS: [(&str, Self); 6] = [
        ("left", Self::Left),
        ("right", Self::Right),
        ("lt", Self::Left),
        ("rt", Self::Right),
        ("l", Self::Left),
        ("r", Self::Right),
    ];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Centre => Self::Centre,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// The part of a body that a joint or marker stands for, whatever its file calls it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Head,
    Nose,
    Eye,
    Ear,
    Mouth,
    Neck,
    /// The top of the back, where the arms attach.
    Chest,
    Spine,
    Pelvis,
    Clavicle,
    Shoulder,
    Elbow,
    Wrist,
    Hand,
    Thumb,
    Finger,
    Hip,
    Knee,
    Ankle,
    Heel,
    /// The ball of the foot or the toes.
    Foot,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// As the file has it, so it may hold any character.
    pub name: String,
    pub side: Side,
    pub role: Option<Role>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bone {
    pub ends: [usize; 2],
    /// False for an edge that is only drawn, such as from hand tip to thumb.
    pub rigid: bool,
}

/// Bones are edges, not parents, because cycles occur.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Skeleton {
    /// A preset's or a user's name for it, or `named`, `hierarchy` or `links` for how its bones were found.
    pub name: String,
    pub kind: SkeletonKind,
    pub joints: Vec<Joint>,
    pub bones: Vec<Bone>,
    /// The joints that a lab's software computed and nobody wore, such as the ends of a segment's axes.
    pub virtual_points: BTreeSet<usize>,
    /// One for each joint where the file holds a rig, as BVH and glTF do; otherwise empty.
    pub rest_pose: Vec<RestJoint>,
    /// One for each joint where the file gives its bones axes of their own, as glTF and FBX do; otherwise empty.
    #[serde(default)]
    pub bone_axes: Vec<BoneAxes>,
    /// The roles that names proposed and the points ruled out.
    #[serde(default)]
    pub lost_roles: Vec<LostRole>,
}

/// A point that is not the part of a body which its name suggests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LostRole {
    pub joint: String,
    pub role: Role,
    /// Such as `too far from C7`.
    pub reason: String,
}

/// What a skeleton's points are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkeletonKind {
    /// Joint centres, which a body's own bones join.
    #[default]
    Joints,
    /// Markers on the skin or on a prop, or points that fit no skeleton. Its bones are only lines to draw.
    Markers,
}

/// A joint of a rig whose rotations are all zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RestJoint {
    pub parent: Option<usize>,
    /// From the parent, in the world's axes and unit.
    pub offset: Vec3,
}

/// The axes of a bone and of the node that it hangs from, in the world at rest, with their scale.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct BoneAxes {
    pub own: Mat3,
    pub parent: Mat3,
}

impl Skeleton {
    /// The name of a skeleton whose bones only link points that keep their distance, such as lab markers.
    pub const LINKS: &str = "links";

    /// The first joint with this role. Several can share one: spine joints, fingers, markers around a knee.
    pub fn find(&self, role: Role, side: Side) -> Option<usize> {
        self.joints.iter().position(|joint| joint.role == Some(role) && joint.side == side)
    }

    /// The joints with this role, on any side.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.joints.len()).filter(move |&index| self.joints[index].role == Some(role))
    }

    /// The joints that share a rigid bone with `joint`.
    pub fn neighbours(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        let own = self.bones.iter().filter(move |bone| bone.rigid && bone.ends.contains(&joint));
        own.map(move |&Bone { ends: [a, b], .. }| if a == joint { b } else { a })
    }

    /// Whether the bones are a body's own, and not links between markers.
    pub fn is_anatomical(&self) -> bool {
        self.kind == SkeletonKind::Joints && self.name != Self::LINKS
    }

    /// They are the world's where the file gives none.
    pub fn axes(&self, joint: usize) -> BoneAxes {
        self.bone_axes.get(joint).copied().unwrap_or_default()
    }

    pub fn is_virtual(&self, joint: usize) -> bool {
        self.virtual_points.contains(&joint)
    }

    /// The same skeleton with these names for its joints, in order.
    pub fn renamed(mut self, names: &[String]) -> Self {
        self.joints.iter_mut().zip(names).for_each(|(joint, name)| joint.name.clone_from(name));
        self
    }

    /// Only the joints `kept`, in that order, and the bones between them. A rig that loses a parent is no rig.
    pub fn with_joints(&self, kept: &[usize]) -> Self {
        let mut new_index = vec![None; self.joints.len()];
        kept.iter().enumerate().for_each(|(new, &old)| new_index[old] = Some(new));
        let bone = |bone: &Bone| Some(Bone { ends: [new_index[bone.ends[0]]?, new_index[bone.ends[1]]?], ..*bone });
        let rest_joint = |&joint: &usize| {
            let RestJoint { parent, offset } = *self.rest_pose.get(joint)?;
            let parent = parent.map_or(Some(None), |parent| new_index[parent].map(Some))?;
            Some(RestJoint { parent, offset })
        };
        Self {
            name: self.name.clone(),
            kind: self.kind,
            joints: kept.iter().map(|&joint| self.joints[joint].clone()).collect(),
            bones: self.bones.iter().filter_map(bone).collect(),
            virtual_points: self.virtual_points.iter().filter_map(|&joint| new_index[joint]).collect(),
            rest_pose: kept.iter().map(rest_joint).collect::<Option<_>>().unwrap_or_default(),
            bone_axes: kept.iter().filter_map(|&joint| self.bone_axes.get(joint).copied()).collect(),
            lost_roles: self.lost_roles.clone(),
        }
    }
}
