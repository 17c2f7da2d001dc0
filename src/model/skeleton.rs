//! Joints, what part of a body each one is, and the bones between them.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    #[serde(alias = "center")]
    Centre,
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        match self {
            Self::Centre => Self::Centre,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// The part of a body that a joint or marker stands for, whatever its file calls it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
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

#[derive(Debug, Clone, PartialEq)]
pub struct Joint {
    /// As the file has it, so it may hold any character.
    pub name: String,
    pub side: Side,
    pub role: Option<Role>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bone {
    pub ends: [usize; 2],
    /// False for an edge that is only drawn, such as from hand tip to thumb.
    pub rigid: bool,
}

/// Bones are edges, not parents, because cycles occur.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Skeleton {
    /// A preset's or a user's name for it, or `named`, `hierarchy` or `links` for how its bones were found.
    pub name: String,
    pub joints: Vec<Joint>,
    pub bones: Vec<Bone>,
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

    /// The joint that stands for the foot on one side.
    pub fn foot(&self, side: Side) -> Option<usize> {
        [Role::Foot, Role::Ankle, Role::Heel].into_iter().find_map(|role| self.find(role, side))
    }

    /// The joints that share a rigid bone with `joint`.
    pub fn neighbours(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        self.bones.iter().filter(|bone| bone.rigid).filter_map(move |bone| match bone.ends {
            [a, b] if a == joint => Some(b),
            [a, b] if b == joint => Some(a),
            _ => None,
        })
    }

    /// Whether the bones are a body's own, and not links between markers.
    pub fn is_anatomical(&self) -> bool {
        self.name != Self::LINKS
    }
}
