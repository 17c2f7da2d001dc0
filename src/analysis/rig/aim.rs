//! What turns each joint of a person, and which way its bone points in the T-pose.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::figure::BACK;
use super::performance::Performance;
use super::turns::arc;
use super::twist::{Freedom, Twist};
use super::{chain, depth_first};
use crate::analysis::angles::between;
use crate::analysis::curves::{bridge, typical_vector};
use crate::body::centres::axes;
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
/// The tangent of the angle by which the middle of an arm's range lies ahead of the T.
const ARM_LEAN: f32 = 0.6;
pub const UPRIGHT: [Role; 4] = [Role::Spine, Role::Chest, Role::Neck, Role::Head];
const HAND: [Role; 2] = [Role::Hand, Role::Finger];

/// A joint that swings to point along a line.
struct Aim {
    /// In the world, in each frame.
    line: Vec<Vec3>,
    /// The child at the line's end, if the line is the bone to it.
    child: Option<usize>,
    /// The line's direction in the T-pose. A bone that is no known part rests as it mostly lies in the take.
    at_rest: Option<Vec3>,
    /// Added to the direction at rest, it gives the middle of the joint's range. Swings are measured from there, which
    /// keeps them far from the opposite direction, where a swing's twist is undefined.
    lean: Vec3,
    /// Radians from that middle. A line that points further away is a tracker's fault, and is bridged like a gap.
    reach: f32,
    /// Whether the line starts at the solved joint and not at the recorded one, so that errors do not add up.
    starts_at_rig: bool,
    twist: Option<Twist>,
}

pub struct Planner<'a> {
    figure: &'a Performance,
    anatomy: &'a Anatomy<'a>,
    chest: Option<usize>,
    head: Option<usize>,
    /// For the left and the right foot, as `CentreFinder::foot_pitch` gives them.
    foot_pitches: [f32; 2],
}

impl<'a> Planner<'a> {
    pub fn new(figure: &'a Performance, anatomy: &'a Anatomy, foot_pitches: [f32; 2]) -> Self {
        let chest = figure.pair(Role::Shoulder).and_then(|shoulders| anatomy.fork(shoulders));
        Self { figure, anatomy, chest, head: figure.find(Role::Head, Side::Centre), foot_pitches }
    }

    /// Relative to the parent, whose rotations in the world are given. They are empty where nothing shows how the joint
    /// turns. A child that it points at gets its direction at rest in `aims`.
    pub fn rotations(&self, joint: usize, parent: &[Quat], aims: &mut [Option<Vec3>]) -> Vec<Quat> {
        let lines = match joint {
            0 => self.girdle(joint, Role::Hip),
            _ if Some(joint) == self.chest => self.girdle(joint, Role::Shoulder),
            _ => self.skull(joint),
        };
        let aimed = || self.aim(joint).map(|aim| self.aimed_rotations(joint, aim, parent, aims)).unwrap_or_default();
        lines.map_or_else(aimed, |lines| self.block_rotations(lines, parent))
    }

    /// Two lines, leftwards and upwards, show the whole rotation of a pelvis, chest or head.
    fn block_rotations(&self, [leftwards, upwards]: [Vec<Vec3>; 2], parent: &[Quat]) -> Vec<Quat> {
        // Where the two lines are not square to each other, the longer one gets its way, as in a least-squares fit. The
        // line across stands for two points at half its length.
        let [across, up] = [&leftwards, &upwards].map(|line| self.figure.typical(|frame| line[frame].length_squared()));
        let upward_share = across.zip(up).map_or(0.0, |(across, up)| up / (up + across / 2.0));
        let mut rotations = self.figure.rig.curve(|frame| {
            let (left, up) = (leftwards[frame].normalize(), upwards[frame].normalize());
            parent[frame].conjugate() * Quat::from_mat3(&axes(left - up * (left.dot(up) * upward_share), up))
        });
        bridge(&mut rotations, Quat::is_finite, Quat::slerp, Quat::IDENTITY);
        rotations
    }

    fn aimed_rotations(&self, joint: usize, aim: Aim, parent: &[Quat], aims: &mut [Option<Vec3>]) -> Vec<Quat> {
        let Performance { rig, paths, .. } = self.figure;
        // A bone of under half its usual length has collapsed, and points anywhere.
        let shortest = self.figure.typical(|frame| aim.line[frame].length()).unwrap_or(0.0) / 2.0;
        let has_collapsed = |frame: usize| aim.line[frame].length() < shortest;
        let end = aim.child.filter(|_| aim.starts_at_rig);
        let mut directions = rig.curve(|frame| {
            let line = end.map_or(aim.line[frame], |end| paths[end][frame] - rig.place(joint, frame).0);
            if has_collapsed(frame) { Vec3::NAN } else { (parent[frame].conjugate() * line).normalize() }
        });
        let usual = || typical_vector(parent.len(), |frame| directions[frame])?.try_normalize();
        let at_rest = aim.at_rest.or_else(usual).unwrap_or(Vec3::Y);
        if let Some(child) = aim.child {
            aims[child] = Some(at_rest);
        }
        let (middle, min_cosine) = ((at_rest + aim.lean).normalize(), aim.reach.cos());
        let turn =
            |from, to, share| (Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), share) * from).normalize();
        bridge(&mut directions, |direction| direction.dot(middle) >= min_cosine, turn, at_rest);

        let to_middle = arc(at_rest, middle);
        let swings = rig.curve(|frame| arc(middle, directions[frame]) * to_middle);
        let Some(twist) = &aim.twist else { return swings };
        let untwisted = |frame| if has_collapsed(frame) { Quat::NAN } else { parent[frame] * swings[frame] };
        let angles = twist.solve(self.figure, at_rest, untwisted);
        rig.curve(|frame| swings[frame] * Quat::from_axis_angle(at_rest, angles[frame]))
    }

    /// The lines run between the nearest joints that lie apart, since those are the ones that are fixed to it.
    fn girdle(&self, joint: usize, limb: Role) -> Option<[Vec<Vec3>; 2]> {
        let limbs = self.figure.pair(limb)?;
        let [left, right] = limbs.map(|limb| chain(self.anatomy, joint, limb));
        let [left, right] =
            left.into_iter().zip(right).map(<[usize; 2]>::from).find(|&pair| self.can_steer(pair)).unwrap_or(limbs);
        let is_above = |&other: &usize| self.figure.has_role(other, &UPRIGHT) && self.lie_apart([joint, other]);
        let above = depth_first(self.anatomy, joint).into_iter().find(is_above).and_then(|above| {
            Some([if self.can_steer([joint, above]) { joint } else { self.anatomy.parent(joint)? }, above])
        });
        let upwards = match above.or(self.chest.filter(|&chest| chest != 0).map(|chest| [0, chest])) {
            Some([from, to]) => self.figure.line(from, to),
            // No point shows the tilt. The line is short, so that it yields to the other.
            None => self.figure.rig.curve(|_| Vec3::Y * SHORTEST_BONE * self.figure.rig.size),
        };
        Some([self.figure.line(right, left), upwards])
    }

    fn skull(&self, head: usize) -> Option<[Vec<Vec3>; 2]> {
        let pair @ [left, right] = self.figure.face_pair().filter(|_| Some(head) == self.head)?;
        let (leftwards, front) = (self.figure.line(right, left), self.children(head, &[Role::Nose, Role::Eye]));
        let upwards = if !front.is_empty() && self.figure.has_role(left, &[Role::Ear]) {
            let forwards = |frame| self.figure.middle(&front, frame) - self.figure.middle(&pair, frame);
            self.figure.rig.curve(|frame| forwards(frame).cross(leftwards[frame].normalize()))
        } else if let Some(&crown) = self.anatomy.children(head).iter().find(|&&child| self.is_crown(head, child)) {
            self.figure.line(head, crown)
        } else {
            self.figure.line(self.anatomy.parent(head)?, head)
        };
        Some([leftwards, upwards])
    }

    fn aim(&self, joint: usize) -> Option<Aim> {
        let (Joint { role, side, .. }, next) = (self.figure.rig.skeleton.joints[joint].clone(), self.next(joint)?);
        let leads_to = |roles: &[Role]| self.figure.has_role(next, roles);
        let (line, child) = (self.figure.line(joint, next), Some(next));
        let unknown =
            Aim { line, child, at_rest: None, lean: Vec3::ZERO, reach: PI, starts_at_rig: false, twist: None };
        let is_steady = self.length_error([joint, next]) <= UNSTEADY_BONE;
        let Some(role) = role else { return is_steady.then_some(unknown) };
        let plain = Aim { at_rest: role.rest_direction(side), ..unknown };
        let (starts_at_rig, reach) = (self.is_long([joint, next]), role.part().bend.to_radians() + RANGE_MARGIN);
        let next_bend = |at_rest, freedom| Some(Twist::new([next, self.next(next)?], at_rest, freedom));
        Some(match role {
            Role::Clavicle => Aim { starts_at_rig, ..plain },
            Role::Shoulder => {
                Aim { starts_at_rig, lean: ARM_LEAN * Vec3::Z, twist: next_bend(Vec3::Z, Freedom::UPPER_ARM), ..plain }
            }
            Role::Elbow | Role::Knee => Aim { starts_at_rig, lean: 2.0 * role.part().hinge?, ..plain },
            // Some rigs have a stub between the pelvis and the hip, which is named after the hip.
            Role::Hip if !leads_to(&[Role::Hip]) => {
                // The sole shows where a straight leg's knee points. Trackers with no heel place the toes too badly.
                let fallback =
                    self.figure.find(Role::Foot, side).zip(self.figure.find(Role::Heel, side)).map(Into::into);
                let twist = next_bend(Vec3::NEG_Z, Freedom::LEG).map(|bend| Twist { fallback, ..bend });
                Aim { starts_at_rig, twist, ..plain }
            }
            Role::Ankle if leads_to(&[Role::Foot]) => {
                let twist = Some(Twist::new([joint, self.anatomy.parent(joint)?], Vec3::Y, Freedom::LEG));
                let (sin, cos) = self.foot_pitches[usize::from(side == Side::Right)].sin_cos();
                let foot = Aim { at_rest: Some(vec3(0.0, -sin, cos)), reach, twist, ..plain };
                let Some(&heel) = self.children(joint, &[Role::Heel]).first() else { return Some(foot) };
                Aim { line: self.figure.line(heel, next), child: None, at_rest: Some(Vec3::Z), ..foot }
            }
            Role::Wrist | Role::Hand | Role::Finger if leads_to(&HAND) => {
                let ends = self.children(joint, &HAND);
                let line = self.figure.rig.curve(|at| self.figure.middle(&ends, at) - self.figure.paths[joint][at]);
                let across = self.thumbwards(joint, side).filter(|_| role == Role::Wrist);
                let twist = across.map(|line| Twist::new(line, Vec3::Z, Freedom::HAND));
                let reach = Role::Finger.part().bend.max(role.part().bend).to_radians();
                Aim { line, child: child.filter(|_| ends.len() == 1), twist, reach, ..plain }
            }
            Role::Thumb | Role::Foot if leads_to(&[role]) => Aim { reach, ..plain },
            Role::Head => self.is_crown(joint, next).then_some(Aim { reach, ..plain })?,
            Role::Spine | Role::Chest if leads_to(&UPRIGHT) => {
                Aim { starts_at_rig, twist: self.back_twist(joint), ..plain }
            }
            Role::Neck if leads_to(&UPRIGHT) => Aim { at_rest: Some(Vec3::Y), twist: self.back_twist(joint), ..plain },
            Role::Neck if leads_to(&[Role::Nose]) => {
                Aim { at_rest: (Role::Nose.rest_position(side) - role.rest_position(side)).try_normalize(), ..plain }
            }
            _ => (is_steady && !role.is_on_face()).then_some(Aim { at_rest: None, ..plain })?,
        })
    }

    /// The joints of the spine share the twist between hips and shoulders, and those of the neck that of the head.
    fn back_twist(&self, joint: usize) -> Option<Twist> {
        let ends = [(self.chest, self.figure.pair(Role::Shoulder)), (self.head, self.figure.face_pair())];
        ends.into_iter().find_map(|(block, pair)| {
            let (below, [left, right]) = (self.anatomy.ancestry(block?).position(|other| other == joint)?, pair?);
            Some(Twist { share: 1.0 / (1 + below) as f32, ..Twist::new([right, left], Vec3::X, Freedom::BACK) })
        })
    }

    /// Whether a joint is the top of the head. The end of a rig's last bone may point anywhere.
    fn is_crown(&self, head: usize, joint: usize) -> bool {
        let (figure, neck) = (self.figure, self.anatomy.parent(head).unwrap_or(head));
        let bend = figure.typical(|frame| between(figure.bone([neck, head], frame), figure.bone([head, joint], frame)));
        figure.has_role(joint, &[Role::Head]) && bend.is_some_and(|bend| bend < Role::Head.part().bend.to_radians())
    }

    /// Across the hand to the side of its thumb.
    fn thumbwards(&self, wrist: usize, side: Side) -> Option<[usize; 2]> {
        let [thumb, index, little] =
            [Digit::Thumb, Digit::Index, Digit::Little].map(|digit| self.anatomy.digit(digit, side));
        let (from, to) = little.first().zip(index.first()).or(thumb.last().map(|thumb| (&wrist, thumb)))?;
        Some([*from, *to])
    }

    /// The child that continues the limb or the back, unless it lies on the joint itself.
    fn next(&self, joint: usize) -> Option<usize> {
        let joints = &self.figure.rig.skeleton.joints;
        let rank = |&child: &usize| {
            let is_aside = matches!(joints[child].role, None | Some(Role::Thumb | Role::Heel));
            let (keeps_side, is_back) = (joints[child].side == joints[joint].side, self.figure.has_role(child, &BACK));
            (self.lie_apart([joint, child]), !is_aside, keeps_side, is_back, depth_first(self.anatomy, child).len())
        };
        let best = self.anatomy.children(joint).iter().copied().rev().max_by_key(rank);
        best.filter(|&child| self.lie_apart([joint, child]))
    }

    fn children(&self, joint: usize, roles: &[Role]) -> Vec<usize> {
        let is_wanted = |&child: &usize| self.figure.has_role(child, roles) && self.lie_apart([joint, child]);
        self.anatomy.children(joint).iter().copied().filter(is_wanted).collect()
    }

    /// Whether the line between two joints is steady enough to turn a pelvis or chest, with all that hangs from it.
    fn can_steer(&self, ends: [usize; 2]) -> bool {
        self.is_long(ends) || (self.lie_apart(ends) && self.length_error(ends) < NOISY_BONE)
    }

    fn is_long(&self, ends: [usize; 2]) -> bool {
        self.figure.distance(ends) > Some(LONG_BONE * self.figure.rig.size)
    }

    fn lie_apart(&self, ends: [usize; 2]) -> bool {
        self.figure.distance(ends) > Some(SHORTEST_BONE * self.figure.rig.size)
    }

    /// The share by which a bone's length is usually off.
    fn length_error(&self, ends: [usize; 2]) -> f32 {
        let error = |length: f32| self.figure.typical(|at| (self.figure.bone(ends, at).length() / length - 1.0).abs());
        self.figure.distance(ends).and_then(error).unwrap_or(0.0)
    }
}
