//! The bones that every humanoid rig has, and the turns that bring any rest pose into the same T.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Quat, Vec3};
use itertools::{Itertools, iproduct};

use super::turns::{arc, heading, twist_about};
use super::{add_joint, chain, depth_first, named};
use crate::analysis::angles::{VISIBLE_BEND, between, requirements};
use crate::body::centres::outward;
use crate::body::{Anatomy, Digit, Limb};
use crate::model::{Role, Side, Skeleton};

/// The names of HumanIK and Mixamo, which game engines know.
const SPINE: [(&str, Role); 3] = [("Spine", Role::Spine), ("Spine1", Role::Spine), ("Spine2", Role::Chest)];
const LIMBS: [[&str; 3]; 2] = [["Arm", "ForeArm", "Hand"], ["UpLeg", "Leg", "Foot"]];
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
const FINGER_ROLES: [Role; 5] = [Role::Thumb, Role::Finger, Role::Finger, Role::Finger, Role::Finger];
pub const FINGER_BONES: usize = 3;

/// Which joints of a rig are the parts of a person.
#[derive(Debug, Clone)]
pub struct Bones {
    pub pelvis: usize,
    /// Above the pelvis, up to the joint that the arms hang from.
    pub back: Vec<usize>,
    /// Above that joint, up to the head. It is empty where there is no head.
    pub neck: Vec<usize>,
    /// Left, then right.
    pub sides: [SideBones; 2],
}

#[derive(Debug, Clone)]
pub struct SideBones {
    pub side: Side,
    pub clavicle: Option<usize>,
    pub arm: [usize; 3],
    pub leg: [usize; 3],
    pub toes: Option<usize>,
    /// From the thumb to the little finger, the joints outside the palm. A fourth one is the tip.
    pub fingers: [Vec<usize>; 5],
}

/// A limb's root, hinge and end, if they are in one line of descent.
pub fn limb(anatomy: &Anatomy, limb: Limb, side: Side) -> Option<[usize; 3]> {
    let [root, hinge, end] = limb.joints();
    let above = |joint, role| anatomy.ancestry(joint).filter(move |&at| anatomy.skeleton.joints[at].role == Some(role));
    let end = anatomy.joint(end, side)?;
    let hinge = above(end, hinge).last()?;
    // A stub between the pelvis and the hip may be named after the hip too.
    Some([above(hinge, root).next()?, hinge, end])
}

pub fn rest_positions(skeleton: &Skeleton) -> Vec<Vec3> {
    let mut positions: Vec<Vec3> = Vec::with_capacity(skeleton.rest_pose.len());
    for joint in &skeleton.rest_pose {
        positions.push(joint.parent.map_or(Vec3::ZERO, |parent| positions[parent]) + joint.offset);
    }
    positions
}

impl Bones {
    /// The error lists the parts that are missing, as in `left wrist, ankles`.
    pub fn of(skeleton: &Skeleton) -> Result<Self, String> {
        let anatomy = Anatomy::of(skeleton);
        Self::find(&anatomy).ok_or_else(|| {
            let missing = requirements::missing_joints(|role, side| anatomy.joint(role, side).is_some());
            if missing.is_empty() { "a spine that joins the arms to the legs".into() } else { missing }
        })
    }

    fn find(anatomy: &Anatomy) -> Option<Self> {
        let rest = rest_positions(anatomy.skeleton);
        let [left, right] = Side::BOTH.map(|side| SideBones::find(anatomy, &rest, side));
        let sides = [left?, right?];
        let chest = anatomy.fork(sides.each_ref().map(|bones| bones.arm[0]))?;
        let pelvis = anatomy.fork([anatomy.fork(sides.each_ref().map(|bones| bones.leg[0]))?, chest])?;
        let head = anatomy.joint(Role::Head, Side::Centre).or(anatomy.joint(Role::Nose, Side::Centre));
        let head = head.filter(|&head| anatomy.ancestry(head).contains(&chest));
        let neck = head.map(|head| chain(anatomy, chest, head)).unwrap_or_default();
        (pelvis != chest).then(|| Self { pelvis, back: chain(anatomy, pelvis, chest), neck, sides })
    }

    pub fn chest(&self) -> usize {
        self.back[self.back.len() - 1]
    }

    pub fn hips(&self) -> [usize; 2] {
        self.sides.each_ref().map(|bones| bones.leg[0])
    }

    pub fn shoulders(&self) -> [usize; 2] {
        self.sides.each_ref().map(|bones| bones.arm[0])
    }

    /// The mean of the two legs, stretched out.
    pub fn leg_length(&self, rest: &[Vec3]) -> f32 {
        let bones = self.sides.iter().flat_map(|bones| bones.leg.windows(2));
        bones.map(|ends| rest[ends[0]].distance(rest[ends[1]])).sum::<f32>() / 2.0
    }

    /// Whether the rest pose is a person who stands. Some files lay all bones along one axis.
    pub fn stands(&self, rest: &[Vec3]) -> bool {
        let rise = |[to, from]: [usize; 2]| (self.facing(rest) * (rest[to] - rest[from])).normalize().y;
        let uprights = self.sides.iter().map(|bones| [bones.leg[0], bones.leg[2]]).chain([[self.chest(), self.pelvis]]);
        uprights.map(rise).all(|rise| rise > FRAC_1_SQRT_2) && rise(self.hips()).abs() < VISIBLE_BEND[0].sin()
    }

    /// What stands the rest pose along +Y, from whichever axis its legs lie along, and turns it to face +Z.
    fn facing(&self, rest: &[Vec3]) -> Quat {
        let legs: Vec3 = self.sides.iter().map(|bones| rest[bones.leg[0]] - rest[bones.leg[2]]).sum();
        let upright =
            arc(Vec3::select(legs.abs().cmpeq(Vec3::splat(legs.abs().max_element())), legs, Vec3::ZERO), Vec3::Y);
        let [hips, shoulders] = [self.hips(), self.shoulders()].map(|[left, right]| rest[left] - rest[right]);
        heading(upright * (hips + shoulders)).conjugate() * upright
    }

    /// For each joint, the rotation in the world that takes its bone from the rest pose into a T that faces +Z, with
    /// straight limbs, flat feet and palms down. The trunk keeps its shape.
    pub fn t_pose(&self, skeleton: &Skeleton) -> Vec<Quat> {
        let (rest, anatomy) = (rest_positions(skeleton), Anatomy::of(skeleton));
        let facing = self.facing(&rest);
        let mut turns = vec![facing; rest.len()];
        for bones @ &SideBones { side, arm: [.., wrist], leg: [.., ankle], .. } in &self.sides {
            // Points a joint's bone as its part's does, with all that hangs from it. A line `across` the bone is then
            // turned to its direction too, if that takes no more than so many radians.
            let mut aim = |joint: usize, bone: Vec3, role: Role, across: Option<([Vec3; 2], f32)>| {
                let to = role.rest_direction(side).unwrap_or(bone);
                let swung = arc(turns[joint] * bone, to) * turns[joint];
                let twist = across.map_or(0.0, |([line, its], most)| {
                    let twist = twist_about(to, arc((swung * line).reject_from(to), its));
                    if twist.abs() <= most { twist } else { 0.0 }
                });
                let turn = Quat::from_axis_angle(to, twist) * swung;
                depth_first(&anatomy, joint).into_iter().for_each(|below| turns[below] = turn);
            };
            for limb in Limb::BOTH {
                let ([root, hinge, end], roles) = (bones.limb(limb), limb.joints());
                let (upper, lower) = (rest[hinge] - rest[root], rest[end] - rest[hinge]);
                let bend = roles[1].part().hinge.filter(|_| between(upper, lower) > VISIBLE_BEND[0]);
                aim(root, upper, roles[0], bend.map(|to| ([lower, to], VISIBLE_BEND[1])));
                aim(hinge, lower, roles[1], None);
            }
            let knuckles = bones.fingers[1..].iter().filter_map(|finger| Some(rest[*finger.first()?])).collect_vec();
            if let [first, .., last] = knuckles[..] {
                aim(wrist, first.midpoint(last) - rest[wrist], Role::Wrist, Some(([first - last, Vec3::Z], PI)));
            }
            for (finger, role) in bones.fingers.iter().zip(FINGER_ROLES) {
                finger.array_windows().for_each(|&[from, to]| aim(from, rest[to] - rest[from], role, None));
            }
            depth_first(&anatomy, ankle).into_iter().for_each(|joint| turns[joint] = facing);
        }
        turns
    }

    /// The standard bones in a T, with directions from the table of the body and the lengths of this rig, which is
    /// in a T too. `trunk` is the length from the hips to the shoulders.
    pub fn standard(&self, rest: &[Vec3], trunk: f32, size: f32) -> Skeleton {
        let [[left_hip, right_hip], [left, right]] =
            [self.hips(), self.shoulders()].map(|pair| pair.map(|at| rest[at]));
        let over_hips = (rest[self.pelvis] - left_hip.midpoint(right_hip)).y;
        let [head, shoulder] = [Role::Head, Role::Shoulder].map(|role| role.rest_position(Side::Left).y * size);
        let to_head = self.neck.last().map_or(head - shoulder, |&head| rest[head].distance(left.midpoint(right)));
        let vertebra = (trunk - over_hips) / (SPINE.len() + 1) as f32;

        let mut skeleton = Skeleton::default();
        let pelvis = add_joint(&mut skeleton, named("Hips", Role::Pelvis, Side::Centre), None, Vec3::ZERO);
        let mut add =
            |name: &str, role, side, parent, to| add_joint(&mut skeleton, named(name, role, side), Some(parent), to);
        let chest =
            SPINE.iter().fold(pelvis, |below, &(name, role)| add(name, role, Side::Centre, below, Vec3::Y * vertebra));
        let neck = add("Neck", Role::Neck, Side::Centre, chest, Vec3::Y * (vertebra + to_head / 3.0));
        add("Head", Role::Head, Side::Centre, neck, Vec3::Y * to_head * 2.0 / 3.0);
        for ((limb, names), bones) in iproduct!(Limb::BOTH.into_iter().zip(LIMBS), &self.sides) {
            let (side, outwards, [root, hinge, end]) = (bones.side, Vec3::X * outward(bones.side), bones.limb(limb));
            let quarter = outwards * left.distance(right) / 8.0;
            let (parent, start) = match limb {
                Limb::Arm => {
                    (add("Shoulder", Role::Clavicle, side, chest, quarter + Vec3::Y * vertebra), 3.0 * quarter)
                }
                Limb::Leg => (pelvis, outwards * left_hip.distance(right_hip) / 2.0 - Vec3::Y * over_hips),
            };
            let offsets = [start, rest[hinge] - rest[root], rest[end] - rest[hinge]];
            let last = (0..3).fold(parent, |parent, at| add(names[at], limb.joints()[at], side, parent, offsets[at]));
            if let (Limb::Leg, Some(toes)) = (limb, bones.toes) {
                add("ToeBase", Role::Foot, side, last, rest[toes] - rest[end]);
            }
            let fingers = bones.fingers.iter().enumerate().filter(|_| limb == Limb::Arm);
            for (digit, finger) in fingers.filter(|(_, finger)| finger.len() >= FINGER_BONES) {
                let mut parent = last;
                for (number, (&from, &to)) in (1..).zip([end].iter().chain(finger).tuple_windows()) {
                    let name = format!("Hand{}{number}", FINGERS[digit]);
                    parent = add(&name, FINGER_ROLES[digit], side, parent, rest[to] - rest[from]);
                }
            }
        }
        skeleton
    }
}

impl SideBones {
    fn find(anatomy: &Anatomy, rest: &[Vec3], side: Side) -> Option<Self> {
        let (arm, leg) = (limb(anatomy, Limb::Arm, side)?, limb(anatomy, Limb::Leg, side)?);
        let is_below = |joint, top| anatomy.ancestry(joint).skip(1).contains(&top);
        let fingers = Digit::ALL.map(|digit| {
            let mut joints = anatomy.digit(digit, side);
            joints.retain(|&joint| is_below(joint, arm[2]));
            // A bone that is longer than its distance from the wrist lies in the palm.
            let is_in_palm = |from: usize, to: usize| rest[from].distance(rest[to]) > rest[from].distance(rest[arm[2]]);
            if digit != Digit::Thumb && joints.len() > FINGER_BONES && is_in_palm(joints[0], joints[1]) {
                joints.remove(0);
            }
            let joined = joints.windows(2).take_while(|two| is_below(two[1], two[0])).count();
            joints.truncate(1 + joined.min(FINGER_BONES));
            joints
        });
        let clavicle = anatomy.joint(Role::Clavicle, side).filter(|&clavicle| is_below(arm[0], clavicle));
        let toes = anatomy.joint(Role::Foot, side).filter(|&toes| is_below(toes, leg[2]));
        Some(Self { side, clavicle, arm, leg, toes, fingers })
    }

    pub fn limb(&self, limb: Limb) -> [usize; 3] {
        if limb == Limb::Arm { self.arm } else { self.leg }
    }

    /// The joints of the arm, and then those of the leg.
    pub fn limbs(&self) -> impl Iterator<Item = usize> {
        self.arm.into_iter().chain(self.leg)
    }
}

/// The skeleton whose rest pose is the one that these rotations in the world give.
pub fn turned(skeleton: &Skeleton, turns: &[Quat]) -> Skeleton {
    let mut turned = skeleton.clone();
    turned.rest_pose.iter_mut().for_each(|joint| joint.offset = turns[joint.parent.unwrap_or(0)] * joint.offset);
    turned
}
