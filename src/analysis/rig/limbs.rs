//! Arms and legs of a rig in the T: hinges within their ranges, ends that reach a goal, and twists that are shared.

use glam::{Quat, Vec3};

use super::Rig;
use super::curves::{Pull, arc, curve, limited, smooth, twist_about};
use super::figure::chain;
use super::humanoid::{limb, rest_positions};

use crate::analysis::angles::ramp;
use crate::body::{Anatomy, Limb};
use crate::model::{Role, Side, words};

/// Words in the names of bones that spread a limb's twist over its skin.
const TWIST_WORDS: [&str; 2] = ["twist", "roll"];

/// Radians by which a bone may turn about itself in one frame, and the frames over which any more is spread.
const MAX_SPIN: f32 = 20_f32.to_radians();
const SPIN_FRAMES: u8 = 4;

/// A limb that rests straight.
pub struct Chain {
    pub joints: [usize; 3],
    roles: [Role; 3],
    /// From the root to the end.
    axis: Vec3,
    /// Where bending moves the end.
    forwards: Vec3,
    lengths: [f32; 2],
}

impl Chain {
    /// `None` also where a joint between the three turns by itself.
    pub fn of(rig: &Rig, kind: Limb, side: Side) -> Option<Self> {
        let (anatomy, rest, roles) = (Anatomy::of(&rig.skeleton), rest_positions(&rig.skeleton), kind.joints());
        let joints @ [root, hinge, end] = limb(&anatomy, kind, side)?;
        let is_turning = |joint: usize| !rig.curves[joint].rotations.is_empty();
        let is_plain =
            chain(&anatomy, root, end).into_iter().all(|joint| joints.contains(&joint) || !is_turning(joint));
        let lengths = [rest[root].distance(rest[hinge]), rest[hinge].distance(rest[end])];
        let (axis, forwards) = (roles[0].rest_direction(side)?, roles[1].part().hinge?);
        (is_plain && is_turning(root) && is_turning(hinge)).then_some(Self { joints, roles, axis, forwards, lengths })
    }

    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// Makes the middle joint a hinge that bends one way, and keeps the end joint within its range. The limb as a
    /// whole points as before.
    pub fn keep_ranges(&self, rig: &mut Rig) {
        let has_end = !rig.curves[self.joints[2]].rotations.is_empty();
        // A hand's twist is the forearm's, and a foot's the shin's.
        let most_twist = self.roles[1].part().twist.to_radians();
        // Trackers place hands and feet badly, so these stay well inside their ranges.
        let most_swing = 0.75 * self.roles[2].part().bend.to_radians();
        self.repose(rig, |rig, frame| {
            let [upper, lower, end] = self.joints.map(|joint| rig.rotation(joint, frame));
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
        self.repose(rig, |rig, frame| {
            let (start, turn) = rig.place(self.joints[0], frame);
            let (goal, lower) = (turn.conjugate() * (goals[frame] - start), rig.rotation(self.joints[1], frame));
            let [along, across] = [self.axis, self.forwards].map(|axis| axis.dot(lower * self.axis));
            let cosine =
                (goal.length_squared() - a * a - b * b) / (2.0 * a * b * along.hypot(across)).max(f32::MIN_POSITIVE);
            let (now, wanted) = (across.atan2(along), cosine.clamp(-1.0, 1.0).acos().min(self.most_bend()));
            // In a straight limb a millimetre is worth degrees, so there the joint stays as it is and does not snap.
            let lower = self.bend((wanted - now) * ramp(now.max(wanted - now.abs()), [0.0, straight])) * lower;
            let correction = arc(self.span(lower), goal);
            [
                rig.rotation(self.joints[0], frame) * correction,
                lower,
                (turn * correction * lower).conjugate() * turns[frame],
            ]
        });
    }

    /// A forearm turns the hand, so it takes most of the wrist's twist.
    pub fn share_twist(&self, rig: &mut Rig) {
        let most = self.roles[2].part().twist.to_radians();
        self.repose(rig, |rig, frame| {
            let [upper, lower, end] = self.joints.map(|joint| rig.rotation(joint, frame));
            let twist = twist_about(self.axis, end);
            let taken = self.twist(twist - (twist / 2.0).clamp(-most, most));
            [upper, lower * taken, taken.conjugate() * end]
        });
    }

    /// Spreads a sudden turn of a bone about itself over the frames around it. No joint leaves its place.
    pub fn spread_spins(&self, rig: &mut Rig) {
        for ends in self.joints.windows(2) {
            let (joint, next) = (ends[0], ends[1]);
            let turns = curve(rig.times.len(), |frame| rig.turn(joint, frame));
            let mut excess = curve(turns.len(), |frame| {
                let step = turns[frame.saturating_sub(1)].conjugate() * turns[frame];
                let spin = if step.w.abs() > (MAX_SPIN / 2.0).cos() { 0.0 } else { twist_about(self.axis, step) };
                spin - spin.clamp(-MAX_SPIN, MAX_SPIN)
            });
            if excess.iter().all(|&spin| spin == 0.0) {
                continue;
            }
            (1..excess.len()).for_each(|frame| excess[frame] += excess[frame - 1]);
            let spread =
                smooth(excess.len(), |frame| Pull { value: excess[frame], weight: 1.0, frames: SPIN_FRAMES.into() });
            // A hand turns with its forearm.
            let is_carried = rig.skeleton.joints[next].role == Some(Role::Wrist);
            for (frame, spread) in spread.into_iter().enumerate() {
                let correction = self.twist(spread - excess[frame]);
                rig.curves[joint].rotations[frame] *= correction;
                if let Some(below) = rig.curves[next].rotations.get_mut(frame).filter(|_| !is_carried) {
                    *below = correction.conjugate() * *below;
                }
            }
        }
    }

    /// Turns a character's twist bones, each as far as the skin turns at its place along the limb.
    pub fn turn_twist_bones(&self, rig: &mut Rig) {
        let (skeleton, rest) = (rig.skeleton.clone(), rest_positions(&rig.skeleton));
        let anatomy = Anatomy::of(&skeleton);
        for (bone, length) in self.lengths.into_iter().enumerate() {
            let (start, end) = (self.joints[bone], self.joints[bone + 1]);
            let links = chain(&anatomy, start, end);
            let is_named =
                |joint: usize| words::split(&skeleton.joints[joint].name).iter().any(|word| word.is_in(&TWIST_WORDS));
            for &joint in
                anatomy.children(start).iter().filter(|&&child| child != end && (child == links[0] || is_named(child)))
            {
                // The skin lags behind the upper bone's own twist, and anticipates that of the limb's end.
                let place = ((rest[joint] - rest[start]).dot(self.axis) / length).clamp(0.0, 1.0);
                let (leader, share) = if bone == 0 { (start, (place - 1.0) / 2.0) } else { (end, place) };
                if bone == 0 && joint == links[0] {
                    continue;
                }
                let twists = curve(rig.times.len(), |frame| {
                    self.twist(share * twist_about(self.axis, rig.rotation(leader, frame)))
                });
                if joint == links[0] {
                    rig.curves[end].rotations =
                        curve(twists.len(), |frame| twists[frame].conjugate() * rig.rotation(end, frame));
                }
                rig.curves[joint].rotations = twists;
            }
        }
    }

    fn repose(&self, rig: &mut Rig, pose: impl Fn(&Rig, usize) -> [Quat; 3] + Sync) {
        let poses = curve(rig.times.len(), |frame| pose(rig, frame));
        for (at, joint) in self.joints.into_iter().enumerate() {
            rig.curves[joint].rotations.clear();
            rig.curves[joint].rotations.extend(poses.iter().map(|pose| pose[at]));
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
        self.roles[1].part().bend.to_radians()
    }
}
