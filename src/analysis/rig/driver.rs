//! What turns each joint of a person, and which way its bone points in the T-pose.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::curves::typical;
use super::figure::{BACK, Figure, chain, depth_first};
use super::twist::{Freedom, Twist};
use crate::analysis::angles::between;
use crate::body::{Anatomy, Digit};
use crate::model::{Joint, Role, Side};

/// Joints nearer than this share of the body's height show no direction.
const SHORTEST_BONE: f32 = 0.005;
/// A bone of the back or a limb that is longer than this share of the body's height makes up for errors above it.
const LONG_BONE: f32 = 0.05;
/// Radians beyond a joint's range in which a tracker's noise may still put a bone.
pub const RANGE_MARGIN: f32 = 30_f32.to_radians();
/// Where a bone's length is usually off by more than this share, its direction is noise too.
const UNSTEADY_BONE: f32 = 0.2;
/// A short bone whose length is usually off by more than this share would shake a pelvis or chest by degrees.
const NOISY_BONE: f32 = 0.02;
pub const UPRIGHT: [Role; 4] = [Role::Spine, Role::Chest, Role::Neck, Role::Head];
const HAND: [Role; 2] = [Role::Hand, Role::Finger];

pub enum Driver {
    /// Nothing shows how the joint turns, so it turns with its parent.
    Parent,
    Aim(Aim),
    Block(Block),
}

/// A joint that swings to point along a line.
pub struct Aim {
    /// In the world, in each frame.
    pub line: Vec<Vec3>,
    /// The child at the line's end, if the line is the bone to it.
    pub child: Option<usize>,
    /// The line's direction in the T-pose. A bone that is no known part rests as it mostly lies in the take.
    pub at_rest: Option<Vec3>,
    /// Added to the direction at rest, it gives the middle of the joint's range. Swings are measured from there, which
    /// keeps them far from the opposite direction, where a swing's twist is undefined.
    pub lean: Vec3,
    /// Radians from that middle. A line that points further away is a tracker's fault, and is bridged like a gap.
    pub reach: f32,
    /// Whether the line starts at the solved joint and not at the recorded one, so that errors do not add up.
    pub starts_at_rig: bool,
    pub twist: Option<Twist>,
}

/// A pelvis, chest or head, whose whole rotation two lines show.
pub struct Block {
    pub leftwards: Vec<Vec3>,
    pub upwards: Vec<Vec3>,
}

pub struct Planner<'a> {
    figure: &'a Figure,
    anatomy: &'a Anatomy<'a>,
    size: f32,
    chest: Option<usize>,
    head: Option<usize>,
    /// The ears, or else the eyes.
    face_pair: Option<[usize; 2]>,
    /// For the left and the right foot, as `CentreFinder::foot_pitch` gives them.
    foot_pitches: [f32; 2],
}

impl<'a> Planner<'a> {
    pub fn new(figure: &'a Figure, anatomy: &'a Anatomy, size: f32, foot_pitches: [f32; 2]) -> Self {
        let chest = figure.pair(Role::Shoulder).and_then(|shoulders| anatomy.fork(shoulders));
        let (head, face_pair) =
            (figure.find(Role::Head, Side::Centre), figure.pair(Role::Ear).or(figure.pair(Role::Eye)));
        Self { figure, anatomy, size, chest, head, face_pair, foot_pitches }
    }

    pub fn driver(&self, joint: usize) -> Driver {
        let block = if joint == 0 {
            self.girdle(joint, Role::Hip)
        } else if Some(joint) == self.chest {
            self.girdle(joint, Role::Shoulder)
        } else {
            self.face_pair.filter(|_| Some(joint) == self.head).and_then(|pair| self.skull(joint, pair))
        };
        block.map(Driver::Block).or_else(|| self.aim(joint).map(Driver::Aim)).unwrap_or(Driver::Parent)
    }

    /// The lines run between the nearest joints that lie apart, since those are the ones that are fixed to it.
    fn girdle(&self, joint: usize, limb: Role) -> Option<Block> {
        let limbs = self.figure.pair(limb)?;
        let [left, right] = limbs.map(|limb| chain(self.anatomy, joint, limb));
        let [left, right] =
            left.into_iter().zip(right).map(<[usize; 2]>::from).find(|&pair| self.can_steer(pair)).unwrap_or(limbs);
        let is_above = |&other: &usize| self.figure.has_role(other, &UPRIGHT) && self.lie_apart([joint, other]);
        let above = depth_first(self.anatomy, joint).into_iter().find(is_above).and_then(|above| {
            Some([if self.can_steer([joint, above]) { joint } else { self.anatomy.parent(joint)? }, above])
        });
        let leftwards = self.line(right, left);
        let upwards = match above.or(self.chest.filter(|&chest| chest != 0).map(|chest| [0, chest])) {
            Some([from, to]) => self.line(from, to),
            // No point shows the tilt. The line is short, so that it yields to the other.
            None => vec![Vec3::Y * SHORTEST_BONE * self.size; leftwards.len()],
        };
        Some(Block { leftwards, upwards })
    }

    fn skull(&self, head: usize, pair @ [left, right]: [usize; 2]) -> Option<Block> {
        let (leftwards, front) = (self.line(right, left), self.children(head, &[Role::Nose, Role::Eye]));
        let upwards = if !front.is_empty() && self.figure.has_role(left, &[Role::Ear]) {
            let forwards = self.figure.line(&pair, &front);
            forwards.iter().zip(&leftwards).map(|(forwards, left)| forwards.cross(left.normalize())).collect()
        } else if let Some(&crown) = self.anatomy.children(head).iter().find(|&&child| self.is_crown(head, child)) {
            self.line(head, crown)
        } else {
            self.line(self.anatomy.parent(head)?, head)
        };
        Some(Block { leftwards, upwards })
    }

    fn aim(&self, joint: usize) -> Option<Aim> {
        let (Joint { role, side, .. }, next) = (self.figure.skeleton.joints[joint].clone(), self.next(joint)?);
        let leads_to = |roles: &[Role]| self.figure.has_role(next, roles);
        let plain = |at_rest| Aim {
            line: self.line(joint, next),
            child: Some(next),
            at_rest,
            lean: Vec3::ZERO,
            reach: PI,
            starts_at_rig: false,
            twist: None,
        };
        let unknown = || (self.length_error([joint, next]) <= UNSTEADY_BONE).then(|| plain(None));
        let Some(role) = role else { return unknown() };
        let long = |lean, twist| Aim {
            lean,
            twist,
            starts_at_rig: self.is_long([joint, next]),
            ..plain(role.rest_direction(side))
        };
        let end = || Aim { reach: role.part().bend.to_radians() + RANGE_MARGIN, ..plain(role.rest_direction(side)) };
        let next_bend =
            |at_rest, freedom| self.next(next).map(|end| Twist::new(self.line(next, end), at_rest, freedom));
        Some(match role {
            Role::Clavicle => long(Vec3::ZERO, None),
            Role::Shoulder => long(0.6 * Vec3::Z, next_bend(Vec3::Z, Freedom::UPPER_ARM)),
            Role::Elbow | Role::Knee => long(2.0 * role.part().hinge?, None),
            // Some rigs have a stub between the pelvis and the hip, which is named after the hip.
            Role::Hip if !leads_to(&[Role::Hip]) => {
                // The sole shows where a straight leg's knee points. Trackers with no heel place the toes too badly.
                let sole = self.figure.find(Role::Foot, side).zip(self.figure.find(Role::Heel, side));
                let fallback = sole.map(|(toes, heel)| self.line(toes, heel));
                long(Vec3::ZERO, next_bend(Vec3::NEG_Z, Freedom::LEG).map(|bend| Twist { fallback, ..bend }))
            }
            Role::Ankle if leads_to(&[Role::Foot]) => {
                let twist =
                    self.anatomy.parent(joint).map(|knee| Twist::new(self.line(joint, knee), Vec3::Y, Freedom::LEG));
                let (sin, cos) = self.foot_pitches[usize::from(side == Side::Right)].sin_cos();
                match self.children(joint, &[Role::Heel]).first() {
                    Some(&heel) => {
                        Aim { line: self.line(heel, next), child: None, at_rest: Some(Vec3::Z), twist, ..end() }
                    }
                    None => Aim { at_rest: Some(vec3(0.0, -sin, cos)), twist, ..end() },
                }
            }
            Role::Wrist | Role::Hand | Role::Finger if leads_to(&HAND) => {
                let ends = self.children(joint, &HAND);
                let across = self.thumbwards(joint, side).filter(|_| role == Role::Wrist);
                let twist = across.map(|line| Twist::new(line, Vec3::Z, Freedom::HAND));
                let reach = Role::Finger.part().bend.max(role.part().bend).to_radians();
                Aim {
                    line: self.figure.line(&[joint], &ends),
                    child: (ends.len() == 1).then_some(next),
                    twist,
                    reach,
                    ..end()
                }
            }
            Role::Thumb if leads_to(&[Role::Thumb]) => end(),
            Role::Foot if leads_to(&[Role::Foot]) => end(),
            Role::Head => return self.is_crown(joint, next).then(end),
            Role::Spine | Role::Chest if leads_to(&UPRIGHT) => long(Vec3::ZERO, self.back_twist(joint)),
            Role::Neck if leads_to(&UPRIGHT) => Aim { twist: self.back_twist(joint), ..plain(Some(Vec3::Y)) },
            Role::Neck if leads_to(&[Role::Nose]) => {
                plain((Role::Nose.rest_position(side) - role.rest_position(side)).try_normalize())
            }
            _ if role.is_on_face() => return None,
            _ => return unknown(),
        })
    }

    /// The joints of the spine share the twist between hips and shoulders, and those of the neck that of the head.
    fn back_twist(&self, joint: usize) -> Option<Twist> {
        let ends = [(self.chest, self.figure.pair(Role::Shoulder)), (self.head, self.face_pair)];
        ends.into_iter().find_map(|(block, pair)| {
            let (joints_left, [left, right]) =
                (1 + self.anatomy.ancestry(block?).position(|other| other == joint)?, pair?);
            Some(Twist {
                share: 1.0 / joints_left as f32,
                ..Twist::new(self.line(right, left), Vec3::X, Freedom::BACK)
            })
        })
    }

    /// Whether a joint is the top of the head. The end of a rig's last bone may point anywhere.
    fn is_crown(&self, head: usize, joint: usize) -> bool {
        let [neck, middle, top] =
            [self.anatomy.parent(head).unwrap_or(head), head, joint].map(|at| &self.figure.paths[at]);
        let bend = typical(top.len(), |frame| between(middle[frame] - neck[frame], top[frame] - middle[frame]));
        self.figure.has_role(joint, &[Role::Head])
            && bend.is_some_and(|bend| bend < Role::Head.part().bend.to_radians())
    }

    /// Across the hand to the side of its thumb.
    fn thumbwards(&self, wrist: usize, side: Side) -> Option<Vec<Vec3>> {
        let [thumb, index, little] =
            [Digit::Thumb, Digit::Index, Digit::Little].map(|digit| self.anatomy.digit(digit, side));
        let (from, to) = little.first().zip(index.first()).or(thumb.last().map(|thumb| (&wrist, thumb)))?;
        Some(self.line(*from, *to))
    }

    /// The child that continues the limb or the back, unless it lies on the joint itself.
    fn next(&self, joint: usize) -> Option<usize> {
        let joints = &self.figure.skeleton.joints;
        let rank = |&child: &usize| {
            let is_aside = matches!(joints[child].role, None | Some(Role::Thumb | Role::Heel));
            let (keeps_side, is_back) = (joints[child].side == joints[joint].side, self.figure.has_role(child, &BACK));
            (self.lie_apart([joint, child]), !is_aside, keeps_side, is_back, depth_first(self.anatomy, child).len())
        };
        self.anatomy
            .children(joint)
            .iter()
            .copied()
            .rev()
            .max_by_key(rank)
            .filter(|&child| self.lie_apart([joint, child]))
    }

    fn children(&self, joint: usize, roles: &[Role]) -> Vec<usize> {
        let is_wanted = |&child: &usize| self.figure.has_role(child, roles) && self.lie_apart([joint, child]);
        self.anatomy.children(joint).iter().copied().filter(is_wanted).collect()
    }

    fn line(&self, from: usize, to: usize) -> Vec<Vec3> {
        self.figure.line(&[from], &[to])
    }

    /// Whether the line between two joints is steady enough to turn a pelvis or chest, with all that hangs from it.
    fn can_steer(&self, ends: [usize; 2]) -> bool {
        self.is_long(ends) || (self.lie_apart(ends) && self.length_error(ends) < NOISY_BONE)
    }

    fn is_long(&self, ends: [usize; 2]) -> bool {
        self.figure.distance(ends) > Some(LONG_BONE * self.size)
    }

    fn lie_apart(&self, ends: [usize; 2]) -> bool {
        self.figure.distance(ends) > Some(SHORTEST_BONE * self.size)
    }

    /// The share by which a bone's length is usually off.
    fn length_error(&self, ends: [usize; 2]) -> f32 {
        let [a, b] = ends.map(|joint| &self.figure.paths[joint]);
        let error = |length: f32| typical(a.len(), |frame| (a[frame].distance(b[frame]) / length - 1.0).abs());
        self.figure.distance(ends).and_then(error).unwrap_or(0.0)
    }
}
