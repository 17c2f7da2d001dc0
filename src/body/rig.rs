//! The parts of a character's rig, from its bones' names, its tree and its rest pose.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::{Anatomy, Limb, names, poses};
use crate::model::{Bone, RestJoint, Role, Side, Skeleton, words};

/// Words of bones that steer or correct others, and are no part of the body themselves.
const HELPERS: [&str; 10] = ["twist", "roll", "ik", "fk", "pole", "target", "mch", "org", "vis", "tweak"];
/// A limb's hinge and root are sought among this many bones above its end.
const MAX_LIMB_BONES: usize = 8;
/// Body heights, summed over a limb's three joints. A limb that no name vouches for has to fit this well.
const MAX_SHAPE_ERROR: f32 = 0.3;
/// Body heights from the shoulders up to the start of a head's bone.
const HEAD_OVER_SHOULDERS: f32 = 0.085;

/// A rig as a skeleton. `positions` are the bones' places in a T- or A-pose that stands along +Y and faces along an axis,
/// at any scale. Each limb joint, the pelvis, the chest and the head get at most one bone; a missing part gets none.
pub fn rig_skeleton(names: &[String], parents: &[Option<usize>], positions: &[Vec3]) -> Skeleton {
    let is_helper = |name: &str| words::split(name).iter().any(|word| word.is_in(&HELPERS));
    let telling: Vec<String> =
        names.iter().map(|name| if is_helper(name) { String::new() } else { name.clone() }).collect();
    let rest_joint = |(&parent, &position): (&Option<usize>, &Vec3)| RestJoint {
        parent,
        offset: position - parent.map_or(Vec3::ZERO, |parent| positions[parent]),
    };
    let bone = |(joint, parent): (usize, &Option<usize>)| Some(Bone { ends: [(*parent)?, joint], rigid: true });
    let named = Skeleton {
        joints: names::joints_named(&telling),
        bones: parents.iter().enumerate().filter_map(bone).collect(),
        rest_pose: parents.iter().zip(positions).map(rest_joint).collect(),
        ..Skeleton::default()
    };
    let mut finder = Finder {
        tree: Anatomy::of(&named),
        proposed: telling.iter().map(|name| names::part_named(name)).collect(),
        places: in_body_heights(&named, positions),
        found: named.clone().renamed(names),
    };
    for (limb, side) in itertools::iproduct!(Limb::BOTH, Side::BOTH) {
        finder.limb(limb, side);
    }
    finder.trunk();
    finder.found
}

/// The places in the table's axes and unit. Names tell left from right, or else the way in which the feet point.
fn in_body_heights(named: &Skeleton, positions: &[Vec3]) -> Vec<Vec3> {
    let [low, high] = poses::bounds(positions).unwrap_or_default();
    let (height, foot) =
        ((high.y - low.y) / Role::Head.rest_position(Side::Centre).y, Role::Knee.rest_position(Side::Left).y / 2.0);
    // A person is wider than deep.
    let turn = if high.z - low.z > high.x - low.x { Quat::from_rotation_y(FRAC_PI_2) } else { Quat::IDENTITY };
    let places: Vec<Vec3> =
        positions.iter().map(|&at| turn * (at - low.midpoint(high).with_y(low.y)) / height).collect();
    let in_feet = named.bones.iter().map(|bone| bone.ends.map(|end| places[end])).filter(|[from, _]| from.y < foot);
    let forward = || in_feet.filter(|[_, to]| to.y < foot).map(|[from, to]| to.z - from.z).sum();
    let sign = Anatomy::of(named).leftward(&places).map_or_else(forward, |leftward| leftward.x);
    places.iter().map(|&at| if sign < 0.0 { at * Vec3::new(-1.0, 1.0, -1.0) } else { at }).collect()
}

struct Finder<'a> {
    tree: Anatomy<'a>,
    /// What each name says by itself.
    proposed: Vec<Option<(Role, Side)>>,
    places: Vec<Vec3>,
    found: Skeleton,
}

impl Finder<'_> {
    /// Of the bones that names allow, takes the three in one line of descent that are most like this limb.
    fn limb(&mut self, limb: Limb, side: Side) -> Option<()> {
        let roles = limb.joints();
        let all = 0..self.places.len();
        let is_named = |bone: usize, role| {
            let stands_in = role == roles[2] && self.proposed[bone] == Some((limb.extremity(), side));
            stands_in || self.proposed[bone] == Some((role, side))
        };
        let has_name = roles.map(|role| all.clone().any(|bone| is_named(bone, role)));
        let may_be = |bone, at: usize| !has_name[at] || is_named(bone, roles[at]);
        let above = |bone| self.tree.ancestry(bone).skip(1).take(MAX_LIMB_BONES);
        let chains = all.clone().filter(|&end| may_be(end, 2)).flat_map(|end| {
            let hinges = above(end).filter(move |&hinge| may_be(hinge, 1));
            hinges.flat_map(move |hinge| {
                above(hinge).filter(move |&root| may_be(root, 0)).map(move |root| [root, hinge, end])
            })
        });
        let rest = roles.map(|role| role.rest_position(side));
        let error = |chain: [usize; 3]| {
            let at = chain.map(|bone| self.places[bone]);
            // Only lengths count below the root, since arms rest at any slope.
            let length_error =
                |bone: usize| (at[bone].distance(at[bone + 1]) - rest[bone].distance(rest[bone + 1])).abs();
            let is_on_its_side = at[2].x * rest[2].x > 0.0 || has_name[1];
            let off_floor = if limb == Limb::Leg { (at[2].y - rest[2].y).abs() } else { 0.0 };
            at[0].distance(rest[0]) + length_error(0) + length_error(1) + off_floor + f32::from(!is_on_its_side)
        };
        // Beside the other names, a bone may be known as a toe or a collar bone. Short limbs would fit better with those.
        let is_other_part = |bone: usize, role| self.tree.skeleton.joints[bone].role.is_some_and(|named| named != role);
        let misnamed = |chain: [usize; 3]| (0..3).filter(|&at| is_other_part(chain[at], roles[at])).count();
        // A limb ends where it first branches, however well the root of a thumb would fit.
        let overshoots = |[_, hinge, end]: [usize; 3]| {
            above(end).take_while(|&bone| bone != hinge).any(|bone| self.tree.children(bone).len() > 1)
        };
        let faults = |chain| (misnamed(chain), overshoots(chain));
        let best = chains.min_by(|&a, &b| faults(a).cmp(&faults(b)).then(error(a).total_cmp(&error(b))));
        let [root, hinge, end] = best.filter(|&chain| has_name == [true; 3] || error(chain) < MAX_SHAPE_ERROR)?;
        [root, hinge, end].into_iter().zip(roles).for_each(|(bone, role)| self.assign(bone, role, side));
        let (extra, role) = match limb {
            Limb::Arm => (self.tree.parent(root).filter(|&above| self.tree.children(above).len() < 3), Role::Clavicle),
            Limb::Leg => (self.furthest(self.tree.children(end).iter().copied(), |at| at.z), Role::Foot),
        };
        if self.found.find(role, side).is_none() {
            self.assign(extra?, role, side);
        }
        Some(())
    }

    /// The arms fork at the chest, and the legs and the back at the pelvis.
    fn trunk(&mut self) -> Option<()> {
        let pair = |role| Some([self.found.find(role, Side::Left)?, self.found.find(role, Side::Right)?]);
        let (hips, shoulders) = (pair(Role::Hip)?, pair(Role::Shoulder)?);
        let chest = self.tree.fork(shoulders)?;
        let pelvis = self.tree.fork([self.tree.fork(hips)?, chest]).filter(|&pelvis| pelvis != chest)?;
        let start = Vec3::Y * (self.places[shoulders[0]].y + HEAD_OVER_SHOULDERS);
        let is_in_arm = |bone: usize| self.found.joints[bone].side != Side::Centre;
        let on_chest = (0..self.places.len())
            .filter(|&bone| !is_in_arm(bone) && self.tree.ancestry(bone).skip(1).any(|above| above == chest));
        let named_head = on_chest.clone().filter(|&bone| self.proposed[bone] == Some((Role::Head, Side::Centre)));
        let head = named_head.min_by_key(|&bone| self.tree.ancestry(bone).count());
        let head = head.or_else(|| self.furthest(on_chest, |at| -at.distance(start)));
        let back: Vec<usize> = self.tree.ancestry(head.unwrap_or(chest)).take_while(|&bone| bone != pelvis).collect();
        let in_trunk = [Role::Spine, Role::Neck, Role::Head];
        self.found.joints.iter_mut().for_each(|joint| _ = joint.role.take_if(|role| in_trunk.contains(role)));
        let mut role = Role::Neck;
        for bone in back {
            role = if bone == chest { Role::Spine } else { role };
            (self.found.joints[bone].role, self.found.joints[bone].side) = (Some(role), Side::Centre);
        }
        self.assign(pelvis, Role::Pelvis, Side::Centre);
        self.assign(chest, Role::Chest, Side::Centre);
        self.assign(head?, Role::Head, Side::Centre);
        Some(())
    }

    fn furthest(&self, bones: impl Iterator<Item = usize>, measure: impl Fn(Vec3) -> f32) -> Option<usize> {
        bones.max_by(|&a, &b| measure(self.places[a]).total_cmp(&measure(self.places[b])))
    }

    /// Gives a part to this bone alone.
    fn assign(&mut self, bone: usize, role: Role, side: Side) {
        let rivals = self.found.joints.iter_mut().filter(|joint| joint.side == side || side == Side::Centre);
        rivals.for_each(|joint| _ = joint.role.take_if(|held| *held == role));
        (self.found.joints[bone].role, self.found.joints[bone].side) = (Some(role), side);
    }
}

/// Names and parents for a rig whose skin hangs in pieces from bones that only steer it, as in Rigify, or whose feet
/// hang from its root. The steering bones lose their names, and each piece is joined on where a person has it.
pub fn grafted(
    names: &[String],
    parents: &[Option<usize>],
    positions: &[Vec3],
    has_skin: &[bool],
) -> (Vec<String>, Vec<Option<usize>>) {
    let name = |bone: usize| if has_skin[bone] { names[bone].clone() } else { String::new() };
    let names: Vec<String> = (0..names.len()).map(name).collect();
    let (joints, mut parents) = (names::joints_named(&names), parents.to_vec());
    // For each bone, the first one with skin on the way to it from the root. Parents come first.
    let mut pieces: Vec<Option<usize>> = Vec::new();
    for (bone, parent) in parents.iter().enumerate() {
        pieces.push(parent.and_then(|parent| pieces[parent]).or(has_skin[bone].then_some(bone)));
    }
    let line = |bone: usize| joints[bone].role.into_iter().flat_map(Role::ancestry);
    let mut tops: Vec<usize> = (0..names.len()).filter(|&bone| pieces[bone] == Some(bone)).collect();
    tops.sort_by_key(|&top| (joints[top].role.is_none(), line(top).count(), joints[top].side));
    let mut is_joined = vec![false; names.len()];
    for top in tops {
        let rank = |bone: usize| {
            let is_in_line =
                |role| joints[bone].role == Some(role) && [joints[top].side, Side::Centre].contains(&joints[bone].side);
            let is_aside = joints[top].role.is_some() && joints[bone].side != Side::Centre;
            let steps = line(top).skip(1).position(is_in_line).unwrap_or(usize::MAX - usize::from(!is_aside));
            // The neck of a rig may be called its spine too, and lie nearer to an arm than the chest does.
            let is_neck = joints[top].role.and_then(Role::limb) == Some(Limb::Arm)
                && joints[bone].side == Side::Centre
                && positions[bone].y > positions[top].y;
            (steps, is_neck, positions[bone].distance(positions[top]).to_bits())
        };
        let joined =
            (0..names.len()).filter(|&bone| has_skin[bone] && pieces[bone].is_some_and(|piece| is_joined[piece]));
        parents[top] = joined.min_by_key(|&bone| rank(bone)).or(parents[top]);
        is_joined[top] = true;
    }
    (names, parents)
}
