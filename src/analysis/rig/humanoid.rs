//! The bones that every humanoid rig has, and the turns that bring any rest pose into the same T.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Quat, Vec3};

use super::curves::{arc, twist_about};
use super::figure::chain;
use crate::analysis::angles::{VISIBLE_BEND, between, requirements};
use crate::body::{Anatomy, Digit, Limb};
use crate::model::{Joint, RestJoint, Role, Side, Skeleton};

/// The names of HumanIK and Mixamo, which game engines know.
const SPINE: [&str; 3] = ["Spine", "Spine1", "Spine2"];
const LIMBS: [[&str; 3]; 2] = [["Arm", "ForeArm", "Hand"], ["UpLeg", "Leg", "Foot"]];
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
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
        let head = head.filter(|&head| anatomy.ancestry(head).any(|above| above == chest));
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
        let leftwards = upright
            * [self.hips(), self.shoulders()].iter().map(|&[left, right]| rest[left] - rest[right]).sum::<Vec3>();
        Quat::from_rotation_y(leftwards.z.atan2(leftwards.x)) * upright
    }

    /// For each joint, the rotation in the world that takes its bone from the rest pose into a T that faces +Z, with
    /// straight limbs, flat feet and palms down. The trunk keeps its shape.
    pub fn t_pose(&self, skeleton: &Skeleton) -> Vec<Quat> {
        let rest = rest_positions(skeleton);
        let facing = self.facing(&rest);
        let mut aims = vec![None; rest.len()];
        self.sides.iter().for_each(|bones| bones.aim(&rest, &mut aims));
        let mut turns: Vec<Quat> = Vec::with_capacity(rest.len());
        for (joint, aim) in aims.into_iter().enumerate() {
            let is_ankle = self.sides.iter().any(|bones| bones.leg[2] == joint);
            let turn = skeleton.rest_pose[joint].parent.filter(|_| !is_ankle).map_or(facing, |parent| turns[parent]);
            turns.push(aim.map_or(turn, |aim| aim.after(turn)));
        }
        turns
    }

    /// The standard bones in a T, with directions from the table of the body and the lengths of this rig, which is
    /// in a T too. `trunk` is the length from the hips to the shoulders.
    pub fn standard(&self, rest: &[Vec3], trunk: f32, size: f32) -> Skeleton {
        let mut skeleton = Skeleton::default();
        let mut add = |name: &str, role, side, parent, offset| {
            let name = if side == Side::Centre { name.to_owned() } else { format!("{side:?}{name}") };
            skeleton.joints.push(Joint { name, role: Some(role), side });
            skeleton.rest_pose.push(RestJoint { parent, offset });
            Some(skeleton.joints.len() - 1)
        };
        let height = |role: Role| role.rest_position(Side::Left).y * size;
        let [[left_hip, right_hip], [left, right]] =
            [self.hips(), self.shoulders()].map(|pair| pair.map(|joint| rest[joint]));
        let (over_hips, between_shoulders) =
            ((rest[self.pelvis] - left_hip.midpoint(right_hip)).y, left.midpoint(right));
        let to_head = self
            .neck
            .last()
            .map_or(height(Role::Head) - height(Role::Shoulder), |&head| rest[head].distance(between_shoulders));
        let vertebra = (trunk - over_hips) / (SPINE.len() + 1) as f32;

        let pelvis = add("Hips", Role::Pelvis, Side::Centre, None, Vec3::ZERO);
        let chest = SPINE
            .into_iter()
            .zip([Role::Spine, Role::Spine, Role::Chest])
            .fold(pelvis, |parent, (name, role)| add(name, role, Side::Centre, parent, Vec3::Y * vertebra));
        let neck = add("Neck", Role::Neck, Side::Centre, chest, Vec3::Y * (vertebra + to_head / 3.0));
        add("Head", Role::Head, Side::Centre, neck, Vec3::Y * to_head * 2.0 / 3.0);
        for (limb, names) in Limb::BOTH.into_iter().zip(LIMBS) {
            for bones @ &SideBones { side, .. } in &self.sides {
                let (outwards, joints) = (Vec3::X * Role::Hip.rest_position(side).x.signum(), bones.limb(limb));
                let (parent, start) = if limb == Limb::Arm {
                    let quarter = outwards * left.distance(right) / 8.0;
                    (add("Shoulder", Role::Clavicle, side, chest, quarter + Vec3::Y * vertebra), 3.0 * quarter)
                } else {
                    (pelvis, outwards * left_hip.distance(right_hip) / 2.0 - Vec3::Y * over_hips)
                };
                let offsets = [start, rest[joints[1]] - rest[joints[0]], rest[joints[2]] - rest[joints[1]]];
                let end =
                    (0..3).fold(parent, |parent, at| add(names[at], limb.joints()[at], side, parent, offsets[at]));
                if limb == Limb::Leg {
                    bones.toes.and_then(|toes| add("ToeBase", Role::Foot, side, end, rest[toes] - rest[joints[2]]));
                    continue;
                }
                for (digit, finger) in
                    bones.fingers.iter().enumerate().filter(|(_, finger)| finger.len() >= FINGER_BONES)
                {
                    let role = if digit == 0 { Role::Thumb } else { Role::Finger };
                    (1..).zip(finger).fold((end, joints[2]), |(parent, last), (number, &joint)| {
                        (
                            add(
                                &format!("Hand{}{number}", FINGERS[digit]),
                                role,
                                side,
                                parent,
                                rest[joint] - rest[last],
                            ),
                            joint,
                        )
                    });
                }
            }
        }
        skeleton
    }
}

impl SideBones {
    fn find(anatomy: &Anatomy, rest: &[Vec3], side: Side) -> Option<Self> {
        let (arm, leg) = (limb(anatomy, Limb::Arm, side)?, limb(anatomy, Limb::Leg, side)?);
        let is_below = |joint, top| anatomy.ancestry(joint).skip(1).any(|above| above == top);
        let fingers = Digit::ALL.map(|digit| {
            let mut joints = anatomy.digit(digit, side);
            joints.retain(|&joint| is_below(joint, arm[2]));
            // A bone that is longer than its distance from the wrist lies in the palm.
            let is_in_palm =
                |pair: &[usize]| rest[pair[0]].distance(rest[pair[1]]) > rest[pair[0]].distance(rest[arm[2]]);
            let has_palm_bone = digit != Digit::Thumb && joints.len() > FINGER_BONES && is_in_palm(&joints);
            joints.drain(..usize::from(has_palm_bone));
            joints.truncate(
                (1 + joints.windows(2).take_while(|pair| is_below(pair[1], pair[0])).count()).min(FINGER_BONES + 1),
            );
            joints
        });
        let clavicle = anatomy.joint(Role::Clavicle, side).filter(|&clavicle| is_below(arm[0], clavicle));
        let toes = anatomy.joint(Role::Foot, side).filter(|&toes| is_below(toes, leg[2]));
        Some(Self { side, clavicle, arm, leg, toes, fingers })
    }

    pub fn limb(&self, limb: Limb) -> [usize; 3] {
        if limb == Limb::Arm { self.arm } else { self.leg }
    }

    /// Says for each bone of the limbs and fingers where it points.
    fn aim(&self, rest: &[Vec3], aims: &mut [Option<Alignment>]) {
        let along =
            |bone, role: Role| Alignment { bone, to: role.rest_direction(self.side).unwrap_or(bone), across: None };
        for limb in Limb::BOTH {
            let ([root, hinge, end], roles) = (self.limb(limb), limb.joints());
            let (upper, lower) = (rest[hinge] - rest[root], rest[end] - rest[hinge]);
            let bend = roles[1].part().hinge.filter(|_| between(upper, lower) > VISIBLE_BEND[0]);
            aims[root] =
                Some(Alignment { across: bend.map(|to| ([lower, to], VISIBLE_BEND[1])), ..along(upper, roles[0]) });
            aims[hinge] = Some(along(lower, roles[1]));
        }
        let knuckles: Vec<Vec3> = self.fingers[1..].iter().filter_map(|finger| Some(rest[*finger.first()?])).collect();
        if let [first, .., last] = knuckles[..] {
            let across = Some(([first - last, Vec3::Z], PI));
            aims[self.arm[2]] =
                Some(Alignment { across, ..along(first.midpoint(last) - rest[self.arm[2]], Role::Wrist) });
        }
        for (digit, finger) in self.fingers.iter().enumerate() {
            let role = if digit == 0 { Role::Thumb } else { Role::Finger };
            finger.windows(2).for_each(|ends| aims[ends[0]] = Some(along(rest[ends[1]] - rest[ends[0]], role)));
        }
    }
}

/// A bone in the rest pose, and its direction in the T.
#[derive(Clone, Copy)]
struct Alignment {
    bone: Vec3,
    to: Vec3,
    /// The same for a line across the bone, and the radians of twist up to which that line is believed.
    across: Option<([Vec3; 2], f32)>,
}

impl Alignment {
    /// The bone's turn, given its parent's.
    fn after(self, parent: Quat) -> Quat {
        let swung = arc(parent * self.bone, self.to) * parent;
        let Some(([line, to], most)) = self.across else { return swung };
        let twist = twist_about(self.to, arc((swung * line).reject_from(self.to), to));
        if twist.abs() <= most { Quat::from_axis_angle(self.to, twist) * swung } else { swung }
    }
}

/// The skeleton whose rest pose is the one that these rotations in the world give.
pub fn turned(skeleton: &Skeleton, turns: &[Quat]) -> Skeleton {
    let mut turned = skeleton.clone();
    turned.rest_pose.iter_mut().for_each(|joint| joint.offset = turns[joint.parent.unwrap_or(0)] * joint.offset);
    turned
}
