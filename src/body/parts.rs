//! The table of the human body, `data/body.toml`, which also explains each field.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use glam::Vec3;
use serde::Deserialize;

use crate::model::{Role, Side};

/// One row of the table. Lengths are shares of the standing height, and angles are degrees.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    pub parent: Option<Role>,
    /// How far from its rest position a skeleton may put the joint, or a lab its marker.
    pub radius: f32,
    /// How far the bone that starts here can turn away from its rest direction.
    pub bend: f32,
    /// How far that bone can turn about itself, either way.
    pub twist: f32,
    /// The direction, in the T-pose, in which a hinge moves the end of that bone. It never bends the other way.
    pub hinge: Option<Vec3>,
    rest: Vec3,
    points: Vec3,
    pub(super) names: Vec<String>,
    pub(super) segments: Vec<String>,
}

/// In the order of `Role`.
static TABLE: LazyLock<Vec<(Role, Part)>> = LazyLock::new(|| {
    let parts: BTreeMap<Role, Part> =
        toml::from_str(include_str!("../../data/body.toml")).expect("the embedded table is valid");
    parts.into_iter().collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Limb {
    Arm,
    Leg,
}

impl Limb {
    pub const BOTH: [Self; 2] = [Self::Arm, Self::Leg];

    /// Its root, its hinge and its end.
    pub const fn joints(self) -> [Role; 3] {
        match self {
            Self::Arm => [Role::Shoulder, Role::Elbow, Role::Wrist],
            Self::Leg => [Role::Hip, Role::Knee, Role::Ankle],
        }
    }

    /// The hand or the foot, which stands for the limb's end in a skeleton that has no wrist or ankle.
    pub const fn extremity(self) -> Role {
        match self {
            Self::Arm => Role::Hand,
            Self::Leg => Role::Foot,
        }
    }
}

impl Role {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|(role, _)| *role)
    }

    pub fn part(self) -> &'static Part {
        &TABLE[self as usize].1
    }

    /// This part, and then each one on the way to the pelvis.
    pub fn ancestry(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |role| role.part().parent)
    }

    /// Where it is in an adult's T-pose, in body heights: +X is to the person's left, +Y up and +Z forwards.
    pub fn rest_position(self, side: Side) -> Vec3 {
        on_side(self.part().rest, side)
    }

    /// The direction, in the T-pose, of the bone that starts here.
    pub fn rest_direction(self, side: Side) -> Option<Vec3> {
        on_side(self.part().points, side).try_normalize()
    }

    /// The limb that it belongs to, from the collar bone or the hip outwards.
    pub fn limb(self) -> Option<Limb> {
        self.ancestry().find_map(|role| match role {
            Self::Clavicle => Some(Limb::Arm),
            Self::Hip => Some(Limb::Leg),
            _ => None,
        })
    }

    pub fn is_on_face(self) -> bool {
        self.part().parent == Some(Self::Head)
    }

    /// Whether it is the ankle, the heel or the toes.
    pub fn is_on_foot(self) -> bool {
        self.ancestry().any(|role| role == Self::Ankle)
    }
}

fn on_side(left: Vec3, side: Side) -> Vec3 {
    if side == Side::Right { left.with_x(-left.x) } else { left }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
