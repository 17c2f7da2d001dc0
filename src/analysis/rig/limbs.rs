//! Arms and legs of a rig in the T: hinges within their ranges, ends that reach a goal, and twists that are shared.

use glam::{Quat, Vec3};

use super::humanoid::{limb, rest_positions};
use super::turns::{arc, limited, twist_about};
use super::{Rig, chain};
use crate::analysis::angles::ramp;
use crate::analysis::curves::{blurred, running_sums};
use crate::body::{Anatomy, Limb};
use crate::model::{Role, Side, words};

/// Words in the names of bones that spread a limb's twist over its skin.
const TWIST_WORDS: [&str; 2] = ["twist", "roll"];

/// Radians by which a bone may turn about itself in one frame, and the frames over which any more is spread.
const MAX_SPIN: f32 = 20_f32.to_radians();
const SPIN_FRAMES: u8 = 4;
/// Trackers place hands and feet badly, so these stay within this share of their ranges.
const TRUSTED_RANGE: f32 = 0.75;

/// A limb that rests straight.
pub struct Chain {
    kind: Limb,
    pub side: Side,
    pub joints: [usize; 3],
    /// From the root to the end.
    axis: Vec3,
    /// Where bending moves the end.
    forwards: Vec3,
    pub lengths: [f32; 2],
}

impl Chain {
    /// The left and the right one, but for any in which a joint between the three turns by itself.
    pub fn both(rig: &Rig, kind: Limb) -> Vec<Self> {
        let (anatomy, rest, roles) = (Anatomy::of(&rig.skeleton), rest_positions(&rig.skeleton), kind.joints());
        let turns = |joint: usize| !rig.curves[joint].rotations.is_empty();
        let on_side = |side| {
            let joints @ [root, hinge, end] = limb(&anatomy, kind, side)?;
            let between = chain(&anatomy, root, end).into_iter().filter(|&joint| joint != end && turns(joint));
            let lengths = [rest[root].distance(rest[hinge]), rest[hinge].distance(rest[end])];
            let (axis, forwards) = (roles[0].rest_direction(side)?, roles[1].part().hinge?);
            (turns(root) && between.eq([hinge])).then_some(Self { kind, side, joints, axis, forwards, lengths })
        };
        Side::BOTH.into_iter().filter_map(on_side).collect()
    }

    /// Makes the middle joint a hinge that bends one way, and keeps the end joint within its range. The limb as a
    /// whole points as before.
    pub fn keep_ranges(&self, rig: &mut Rig) {
        let has_end = !rig.curves[self.joints[2]].rotations.is_empty();
        // A hand's twist is the forearm's, and a foot's the shin's.
        let most_twist = self.kind.joints()[1].part().twist.to_radians();
        let most_swing = TRUSTED_RANGE * self.kind.joints()[2].part().bend.to_radians();
        self.repose(rig, |_, _, [upper, lower, end]| {
            let direction = lower * self.axis;
            let aside = direction.reject_from_normalized(self.axis);
            // Only a bend that is far off the hinge's plane loses any of its size.
            let in_plane = (2.0 * aside.normalize_or_zero().dot(self.forwards)).clamp(0.0, 1.0);
            let hinged = self.bend((aside.length().atan2(direction.dot(self.axis)) * in_plane).min(self.most_bend()));
            let correction = arc(self.span(hinged), self.span(lower));
            let end = if has_end { (correction * hinged).conjugate() * lower * end } else { end };
            let twist = twist_about(self.axis, end);
            let swing = limited(self.twist(-twist) * end, most_swing);
            [upper * correction, hinged, self.twist(twist.clamp(-most_twist, most_twist)) * swing]
        });
    }

    /// Brings the end to its goals, with these rotations in the world, or as near as the limb reaches. A limb that
    /// bends by under `straight` radians prefers its angle to its goal.
    pub fn reach(&self, rig: &mut Rig, goals: &[Vec3], turns: &[Quat], straight: f32) {
        let [a, b] = self.lengths;
        self.repose(rig, |rig, frame, [upper, lower, _]| {
            let (start, turn) = rig.place(self.joints[0], frame);
            let goal = turn.conjugate() * (goals[frame] - start);
            let [along, across] = [self.axis, self.forwards].map(|axis| axis.dot(lower * self.axis));
            let cosine =
                (goal.length_squared() - a * a - b * b) / (2.0 * a * b * along.hypot(across)).max(f32::MIN_POSITIVE);
            let (now, wanted) = (across.atan2(along), cosine.clamp(-1.0, 1.0).acos().min(self.most_bend()));
            // In a straight limb a millimetre is worth degrees, so there the joint stays as it is and does not snap.
            let lower = self.bend((wanted - now) * ramp(now.max(wanted - now.abs()), [0.0, straight])) * lower;
            let correction = arc(self.span(lower), goal);
            [upper * correction, lower, (turn * correction * lower).conjugate() * turns[frame]]
        });
    }

    /// A forearm turns the hand, so it takes most of the wrist's twist.
    pub fn share_twist(&self, rig: &mut Rig) {
        let most = self.kind.joints()[2].part().twist.to_radians();
        self.repose(rig, |_, _, [upper, lower, end]| {
            let twist = twist_about(self.axis, end);
            let taken = self.twist(twist - (twist / 2.0).clamp(-most, most));
            [upper, lower * taken, taken.conjugate() * end]
        });
    }

    /// Spreads a sudden turn of a bone about itself over the frames around it. No joint leaves its place.
    pub fn spread_spins(&self, rig: &mut Rig) {
        for &[joint, next] in self.joints.array_windows() {
            let turns = rig.curve(|frame| rig.turn(joint, frame));
            let excess = running_sums(turns.array_windows().map(|[before, now]| {
                let step = before.conjugate() * *now;
                let spin = if step.w.abs() > (MAX_SPIN / 2.0).cos() { 0.0 } else { twist_about(self.axis, step) };
                spin - spin.clamp(-MAX_SPIN, MAX_SPIN)
            }));
            if excess.iter().any(|&spin| spin != 0.0) {
                let spread = blurred(&excess, SPIN_FRAMES.into());
                // A hand turns with its forearm.
                let kept = Some(next).filter(|&next| rig.skeleton.joints[next].role != Some(Role::Wrist));
                rig.turn_alone(joint, kept, &rig.curve(|frame| self.twist(spread[frame] - excess[frame])));
            }
        }
    }

    /// Turns a character's twist bones, each as far as the skin turns at its place along the limb.
    pub fn turn_twist_bones(&self, rig: &mut Rig) {
        let (skeleton, rest) = (rig.skeleton.clone(), rest_positions(&rig.skeleton));
        let anatomy = Anatomy::of(&skeleton);
        let is_named = |at: usize| words::split(&skeleton.joints[at].name).iter().any(|word| word.is_in(&TWIST_WORDS));
        for (bone, &[start, end]) in self.joints.array_windows().enumerate() {
            // A bone on the way to the end needs no name, but only the lower half of a limb may be turned by one.
            let link = chain(&anatomy, start, end)[0];
            let is_twist_bone =
                |&&child: &&usize| if child == link { bone == 1 && link != end } else { is_named(child) };
            for &joint in anatomy.children(start).iter().filter(is_twist_bone) {
                // The skin lags behind the upper bone's own twist, and anticipates that of the limb's end.
                let place = ((rest[joint] - rest[start]).dot(self.axis) / self.lengths[bone]).clamp(0.0, 1.0);
                let (leader, share) = if bone == 0 { (start, (place - 1.0) / 2.0) } else { (end, place) };
                let twists = rig.curve(|frame| self.twist(share * twist_about(self.axis, rig.rotation(leader, frame))));
                if joint == link {
                    rig.curves[end].rotations = rig.curve(|frame| twists[frame].conjugate() * rig.rotation(end, frame));
                }
                rig.curves[joint].rotations = twists;
            }
        }
    }

    /// `pose` is given a frame and the rotations of the three joints there, and returns their new ones.
    fn repose(&self, rig: &mut Rig, pose: impl Fn(&Rig, usize, [Quat; 3]) -> [Quat; 3] + Sync) {
        let poses = rig.curve(|frame| pose(rig, frame, self.joints.map(|joint| rig.rotation(joint, frame))));
        for (at, joint) in self.joints.into_iter().enumerate() {
            rig.curves[joint].rotations = poses.iter().map(|pose| pose[at]).collect();
        }
    }

    /// From the root to the end, as seen from the upper bone.
    fn span(&self, lower: Quat) -> Vec3 {
        self.axis * self.lengths[0] + lower * self.axis * self.lengths[1]
    }

    fn bend(&self, radians: f32) -> Quat {
        Quat::from_axis_angle(self.axis.cross(self.forwards), radians)
    }

    fn twist(&self, radians: f32) -> Quat {
        Quat::from_axis_angle(self.axis, radians)
    }

    fn most_bend(&self) -> f32 {
        self.kind.joints()[1].part().bend.to_radians()
    }
}
