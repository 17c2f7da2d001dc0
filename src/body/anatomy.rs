//! Which points of a skeleton are which part of a body.

use std::collections::{BTreeMap, VecDeque};
use std::sync::OnceLock;

use glam::Vec3;
use itertools::{Itertools, iproduct};

use super::{Landmark, Limb, poses};
use crate::model::words::{self, Word};
use crate::model::{Joint, Pose, Role, Side, Skeleton};

/// The parts that make the best root, the best first.
const ROOT_ROLES: [Role; 6] = [Role::Pelvis, Role::Spine, Role::Chest, Role::Neck, Role::Hip, Role::Wrist];
/// The joints of a finger, from the palm outwards.
const KNUCKLES: [&str; 12] =
    ["in", "cmc", "metacarpal", "mcp", "proximal", "pip", "ip", "medial", "intermediate", "dip", "distal", "tip"];

/// A skeleton seen as a body. It costs nothing to make, and it never gives a virtual point for a part.
#[derive(Debug, Clone)]
pub struct Anatomy<'a> {
    pub skeleton: &'a Skeleton,
    tree: OnceLock<Tree>,
    twins: OnceLock<Vec<Option<usize>>>,
}

#[derive(Debug, Clone)]
struct Tree {
    order: Vec<usize>,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
}

/// It is parsed from a word of a joint's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Digit {
    Thumb,
    #[strum(serialize = "index", serialize = "forefinger")]
    Index,
    Middle,
    Ring,
    #[strum(serialize = "little", serialize = "pinky")]
    Little,
}

impl Digit {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

impl<'a> Anatomy<'a> {
    pub fn of(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, tree: OnceLock::new(), twins: OnceLock::new() }
    }

    /// The points whose part is wanted, if there are any.
    pub fn select(&self, wanted: impl Fn(Role, Side) -> bool) -> Option<Landmark> {
        let parts = self.parts().filter(|&(_, role, side)| wanted(role, side));
        Some(Landmark(parts.map(|(joint, ..)| joint).collect())).filter(|landmark| !landmark.0.is_empty())
    }

    /// Each point that has a role.
    pub fn parts(&self) -> impl Iterator<Item = (usize, Role, Side)> + Clone + use<'a> {
        let skeleton = self.skeleton;
        let real = skeleton.joints.iter().enumerate().filter(move |(index, _)| !skeleton.is_virtual(*index));
        real.filter_map(|(index, joint)| Some((index, joint.role?, joint.side)))
    }

    /// The first point of a part.
    pub fn joint(&self, role: Role, side: Side) -> Option<usize> {
        self.parts().find(|&(_, is, on)| (is, on) == (role, side)).map(|(joint, ..)| joint)
    }

    /// Where a part is. Markers surround their joint, so all of them count. A rig's further joints of one part lie
    /// beyond it, as the tip of a toe does, so only the first counts.
    pub fn landmark(&self, role: Role, side: Side) -> Option<Landmark> {
        let mut landmark = self.select(|is, on| (is, on) == (role, side))?;
        if self.skeleton.is_anatomical() {
            landmark.0.truncate(1);
        }
        Some(landmark)
    }

    /// The left and the right one of a part.
    pub fn pair(&self, role: Role) -> Option<[Landmark; 2]> {
        Some([self.landmark(role, Side::Left)?, self.landmark(role, Side::Right)?])
    }

    /// The middle of a pair, or else the first of the `central` parts that there is.
    pub fn midpoint(&self, paired: Role, central: &[Role]) -> Option<Landmark> {
        let between = self.pair(paired).map(|[left, right]| Landmark([left.0, right.0].concat()));
        between.or_else(|| central.iter().find_map(|&role| self.select(|is, _| is == role)))
    }

    /// The lower end of the trunk.
    pub fn hips(&self) -> Option<Landmark> {
        self.midpoint(Role::Hip, &[Role::Pelvis])
    }

    /// The upper end of the trunk.
    pub fn shoulders(&self) -> Option<Landmark> {
        self.midpoint(Role::Shoulder, &[Role::Chest, Role::Neck])
    }

    /// Its lower end, and then its upper one.
    pub fn trunk(&self) -> Option<[Landmark; 2]> {
        Some([self.hips()?, self.shoulders()?])
    }

    /// The ankle, heel and toes.
    pub fn foot(&self, side: Side) -> Option<Landmark> {
        self.select(|role, on| on == side && role.is_on_foot())
    }

    /// A limb's root, hinge and end.
    pub fn limb(&self, limb: Limb, side: Side) -> Option<[Landmark; 3]> {
        let [root, hinge, end] = limb.joints().map(|role| self.landmark(role, side));
        Some([root?, hinge?, end.or_else(|| self.landmark(limb.extremity(), side))?])
    }

    /// The arms and then the legs that it has.
    pub fn limbs(&self) -> impl Iterator<Item = [Landmark; 3]> {
        iproduct!(Limb::BOTH, Side::BOTH).filter_map(|(limb, side)| self.limb(limb, side))
    }

    /// Whether a bone is a long one of an arm or a leg.
    pub fn is_limb_bone(&self, ends: [usize; 2]) -> bool {
        let [Some(a), Some(b)] = ends.map(|joint| self.skeleton.joints[joint].role) else { return false };
        Limb::BOTH.into_iter().any(|limb| {
            let [root, hinge, end] = limb.joints();
            [root, end, limb.extremity()].into_iter().any(|other| [a, b] == [hinge, other] || [b, a] == [hinge, other])
        })
    }

    /// The joints of a finger from the palm outwards. `None` asks for those whose names do not say which finger.
    pub fn digit(&self, digit: impl Into<Option<Digit>>, side: Side) -> Vec<usize> {
        let digit = digit.into();
        let on_hand = self.parts().filter(|&(_, role, on)| on == side && matches!(role, Role::Thumb | Role::Finger));
        let ranked = on_hand.filter_map(|(joint, role, _)| {
            let words = words::split(&self.skeleton.joints[joint].name);
            let spelt = words.iter().find_map(|word| word.text.parse().ok());
            let named = if role == Role::Thumb { Some(Digit::Thumb) } else { spelt };
            let is_end = words.last().is_some_and(|word| word.is_in(&["end", "nub"]));
            let numbers: Vec<usize> = words.iter().filter_map(Word::number).collect();
            let knuckle = words.iter().find_map(|word| KNUCKLES.iter().position(|name| *name == word.text));
            (named == digit).then_some((is_end, numbers, knuckle, joint))
        });
        ranked.sorted().map(|(.., joint)| joint).collect()
    }

    /// The same point on the other side: the nth left point of a part goes with its nth right one, and markers that
    /// have no role go by their names.
    pub fn twin(&self, joint: usize) -> Option<usize> {
        self.twins.get_or_init(|| twins(self.skeleton))[joint]
    }

    /// The mean of the points of a pose that have any of these roles and are present, on one side or on all.
    pub fn place(&self, pose: &[Vec3], roles: &[Role], side: impl Into<Option<Side>>) -> Option<Vec3> {
        let side = side.into();
        let has_role = |joint: &Joint| joint.role.is_some_and(|role| roles.contains(&role));
        self.middle(pose, |joint| has_role(joint) && side.is_none_or(|side| side == joint.side))
    }

    fn middle(&self, pose: &[Vec3], wanted: impl Fn(&Joint) -> bool) -> Option<Vec3> {
        poses::mean(self.skeleton.joints.iter().zip(pose).filter(|(joint, _)| wanted(joint)).map(|(_, point)| *point))
    }

    /// From the body's right to its left in a pose: across hips and shoulders, or else across whatever has a side.
    pub fn leftward(&self, pose: &[Vec3]) -> Option<Vec3> {
        let across = |role| Some(self.place(pose, &[role], Side::Left)? - self.place(pose, &[role], Side::Right)?);
        let middle_of = |side| self.middle(pose, |joint| joint.side == side);
        let trunk = poses::mean([Role::Hip, Role::Shoulder].into_iter().filter_map(across));
        trunk.or_else(|| Some(middle_of(Side::Left)? - middle_of(Side::Right)?))?.try_normalize()
    }

    /// Every joint once, each after its parent. A rig keeps its own parents. Otherwise the tree grows along the rigid
    /// bones from the pelvis, or the joint most like it; a piece that no rigid bone joins to that has its own root.
    pub fn outwards(&self) -> &[usize] {
        &self.tree().order
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.tree().parents[joint]
    }

    pub fn children(&self, joint: usize) -> &[usize] {
        &self.tree().children[joint]
    }

    /// The joint, and then each one on the way to its root.
    pub fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// The joint at which the ways from the root to these two part.
    pub fn fork(&self, [a, b]: [usize; 2]) -> Option<usize> {
        self.ancestry(a).find(|&joint| self.ancestry(b).any(|other| other == joint))
    }

    /// For each point, whether it lies on the body. A virtual point does not. Nor does a rig's root on the floor, or
    /// whatever else of a rig does not hang on its trunk, such as a target for a foot.
    pub fn on_body(&self) -> Vec<bool> {
        let corners = [Role::Hip, Role::Shoulder].map(|role| Side::BOTH.map(|side| self.joint(role, side)));
        let corners = corners.into_iter().flatten().filter(|_| !self.skeleton.rest_pose.is_empty());
        let trunk = corners.reduce(|a, b| self.fork([a?, b?])).flatten();
        let hangs_on_trunk = |joint| trunk.is_none_or(|trunk| self.ancestry(joint).any(|above| above == trunk));
        (0..self.skeleton.joints.len()).map(|joint| !self.skeleton.is_virtual(joint) && hangs_on_trunk(joint)).collect()
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::of(self.skeleton))
    }
}

impl Tree {
    fn of(skeleton: &Skeleton) -> Self {
        let count = skeleton.joints.len();
        let (mut neighbours, mut roots) = (vec![Vec::new(); count], Vec::new());
        if skeleton.rest_pose.is_empty() {
            for [a, b] in skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends) {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
            roots.extend(ROOT_ROLES.into_iter().flat_map(|role| skeleton.with_role(role)));
        }
        for (joint, rest) in skeleton.rest_pose.iter().enumerate() {
            rest.parent.map_or(&mut roots, |parent| &mut neighbours[parent]).push(joint);
        }
        let mut tree = Self { order: Vec::new(), parents: vec![None; count], children: vec![Vec::new(); count] };
        let mut is_placed = vec![false; count];
        for root in roots.into_iter().chain(0..count) {
            let mut waiting = VecDeque::from([(root, None::<usize>)]);
            while let Some((joint, parent)) = waiting.pop_front() {
                if !std::mem::replace(&mut is_placed[joint], true) {
                    tree.order.push(joint);
                    tree.parents[joint] = parent;
                    if let Some(parent) = parent {
                        tree.children[parent].push(joint);
                    }
                    waiting.extend(neighbours[joint].iter().map(|&next| (next, Some(joint))));
                }
            }
        }
        tree
    }
}

impl Pose<'_> {
    /// As `Anatomy::place`, for one part.
    pub fn part(self, role: Role, side: Side) -> Option<Vec3> {
        Anatomy::of(self.skeleton).place(self.points(), &[role], side)
    }
}

fn twins(skeleton: &Skeleton) -> Vec<Option<usize>> {
    let without_side =
        |name: &str| name.to_lowercase().replace("left", "").replace("right", "").replace(['l', 'r'], "");
    let mut kinds: BTreeMap<(Option<Role>, String), [Vec<usize>; 2]> = BTreeMap::new();
    for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.side != Side::Centre) {
        let name = if joint.role.is_none() { without_side(&joint.name) } else { String::new() };
        kinds.entry((joint.role, name)).or_default()[usize::from(joint.side == Side::Right)].push(index);
    }
    let mut twins = vec![None; skeleton.joints.len()];
    for [left, right] in kinds.into_values().filter(|[left, right]| left.len() == right.len()) {
        left.into_iter().zip(right).for_each(|(left, right)| (twins[left], twins[right]) = (Some(right), Some(left)));
    }
    twins
}
