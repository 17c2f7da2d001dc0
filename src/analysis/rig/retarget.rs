//! Puts a performance onto another humanoid, bone for bone. Both are first brought into the same T.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use itertools::Itertools;

use super::aim::RANGE_MARGIN;
use super::humanoid::{Bones, FINGER_BONES, SideBones, rest_positions, turned};
use super::performance::{Origin, Performance};
use super::sole::Sole;
use super::turns::{arc, limited, pitch};
use super::{Curves, Rig};
use crate::analysis::angles::VISIBLE_BEND;
use crate::analysis::curves::{exceeded_by, typical_vector};
use crate::body::Anatomy;
use crate::body::centres::axes;
use crate::model::{Role, Side, Skeleton};

/// Few trackers show how the back bends, and a straight one looks wooden. It bends by this share of the angle between
/// trunk and thighs, or by this many radians for each share by which it is shorter than when straight.
const BACK_RHYTHM: f32 = 0.25;
const BEND_PER_SHORTENING: f32 = 12.0;
/// The radians by which the back of one who never stands up is bent, for each by which they lean, and the most for anyone.
const STOOP_PER_LEAN: f32 = 1.75;
const MAX_BEND_PER_LEAN: f32 = 2.5;
/// The share of the back's bend by which the pelvis lags behind the trunk's line. The chest leads it by the rest.
const PELVIS_LAG: f32 = 0.45;
/// The sine of the angle by which the collar bone rises when the arm points straight up.
const SHOULDER_RHYTHM: f32 = 0.3;

/// A character to put a take on.
#[derive(Debug)]
pub struct Target {
    /// In the T, where the motion is solved.
    pub skeleton: Skeleton,
    pub bones: Bones,
    /// Standing height.
    pub size: f32,
    pub soles: [Sole; 2],
    /// For each joint, its turn from the rest pose into the T.
    pub t_pose: Vec<Quat>,
}

impl Target {
    /// `skin` has the vertices in the rest pose, each with the joint that moves it most. The error lists the parts that
    /// are missing.
    pub fn character(skeleton: &Skeleton, skin: &[(usize, Vec3)]) -> Result<Self, String> {
        let (bones, rest, anatomy) = (Bones::of(skeleton)?, rest_positions(skeleton), Anatomy::of(skeleton));
        if !bones.stands(&rest) {
            return Err("an upright back above its legs".into());
        }
        let t_pose = bones.t_pose(skeleton);
        let [hip, ankle] = [Role::Hip, Role::Ankle].map(|role| role.rest_position(Side::Left).y);
        let size = bones.leg_length(&rest) / (hip - ankle);
        let soles = bones.sides.each_ref().map(|&SideBones { leg: [.., ankle], toes, .. }| {
            let from_ankle = |point: Vec3| t_pose[ankle] * (point - rest[ankle]);
            let foot = skin.iter().filter(|(joint, _)| anatomy.ancestry(*joint).contains(&ankle));
            Sole::under(foot.map(|&(_, at)| from_ankle(at)).collect(), toes.map(|toes| from_ankle(rest[toes])), size)
        });
        Ok(Self { skeleton: turned(skeleton, &t_pose), bones, size, soles, t_pose })
    }

    /// The same motion, relative to the rest pose that the character came with and turned the way that it faces there.
    pub fn out_of_t_pose(&self, mut rig: Rig) -> Rig {
        let back: Vec<Quat> = self.t_pose.iter().map(|turn| turn.conjugate()).collect();
        for (joint, Curves { translations, rotations }) in rig.curves.iter_mut().enumerate() {
            let above = back[rig.skeleton.rest_pose[joint].parent.unwrap_or(0)];
            translations.iter_mut().for_each(|translation| *translation = above * *translation);
            rotations.iter_mut().for_each(|rotation| *rotation = above * *rotation * self.t_pose[joint]);
        }
        Rig { skeleton: turned(&rig.skeleton, &back), ..rig }
    }
}

/// The rig of a character in the T, or else the standard bones at the performer's lengths, moving as the performer does.
/// Also returns the rig's lengths for one of the performer's, whose `bones` these are.
pub fn retarget(own: &Performance, bones: &Bones, character: Option<&Target>) -> (Rig, f32) {
    let skeleton = &own.rig.skeleton;
    let t_pose = if own.is_from_file { bones.t_pose(skeleton) } else { vec![Quat::IDENTITY; skeleton.joints.len()] };
    let source = Source { own, bones, rest: rest_positions(&turned(skeleton, &t_pose)), t_pose };
    let (mut rig, to, scale) = if let Some(Target { skeleton, bones: to, size, .. }) = character {
        let scale = to.leg_length(&rest_positions(skeleton)) / bones.leg_length(&source.rest);
        (Rig { size: *size, ..own.rig.with_skeleton(skeleton.clone()) }, to.clone(), scale)
    } else {
        let skeleton = bones.standard(&source.rest, source.median(|frame| source.trunk(frame).length()), own.rig.size);
        let to = Bones::of(&skeleton).expect("the standard bones are those of a person");
        (own.rig.with_skeleton(skeleton), to, 1.0)
    };
    source.pose_trunk(&mut rig, &to, scale);
    source.pose_head(&mut rig, &to);
    for (from, to) in bones.sides.iter().zip(&to.sides) {
        source.pose_clavicle(&mut rig, from, to, character.is_some());
        source.pose_limbs(&mut rig, from, to);
    }
    (rig, scale)
}

/// A performance as a humanoid in the T.
struct Source<'a> {
    own: &'a Performance,
    bones: &'a Bones,
    /// The joints' places in the T.
    rest: Vec<Vec3>,
    t_pose: Vec<Quat>,
}

impl Source<'_> {
    fn pose_limbs(&self, rig: &mut Rig, from: &SideBones, to: &SideBones) {
        // Fingers that the take does not have are relaxed, since straight ones look like a paddle.
        let curl = Role::Finger.rest_direction(to.side).zip(Role::Finger.part().hinge);
        let curl =
            Quat::from_scaled_axis(curl.map_or(Vec3::ZERO, |(along, hinge)| along.cross(hinge)) * VISIBLE_BEND[0]);
        for &joint in to.fingers[1..].iter().flat_map(|finger| finger.iter().take(FINGER_BONES)) {
            rig.curves[joint].rotations = vec![curl];
        }
        // Rigs rest with their feet rolled along with splayed legs, or flat. People's are flat on the whole.
        let roll = self.median(|frame| (self.turn(from.leg[2], frame) * Vec3::X).y.asin());
        let level = Quat::from_rotation_z(-roll.clamp(-VISIBLE_BEND[1], VISIBLE_BEND[1]));
        let fingers = from.fingers.iter().zip(&to.fingers).filter(|(from, _)| from.len() >= FINGER_BONES);
        let fingers = fingers.flat_map(|(from, to)| from[..FINGER_BONES].iter().copied().zip(to.iter().copied()));
        for (source, joint) in from.limbs().zip(to.limbs()).chain(fingers) {
            rig.turn_to(joint, |at| self.turn(source, at) * if source == from.leg[2] { level } else { Quat::IDENTITY });
        }
    }

    /// Skeletons differ in where they put the joints of the back, but not in the line from the hips to the shoulders.
    /// So the target's line is made to point along the performer's, and the back bends evenly about it. Its hips follow
    /// theirs, at `scale` times the distance.
    fn pose_trunk(&self, rig: &mut Rig, to: &Bones, scale: f32) {
        let (bends, rest) = (self.back_bends(), rest_positions(&rig.skeleton));
        let pelvis = self.girdle(self.bones.pelvis, |frame| bends[frame] * -PELVIS_LAG);
        let chest = self.girdle(self.bones.chest(), |frame| bends[frame] * (1.0 - PELVIS_LAG));
        let middle = |[a, b]: [usize; 2]| rest[a].midpoint(rest[b]);
        let to_hips = middle(to.hips()) - rest[to.pelvis];
        let above = rest[to.pelvis] - rig.skeleton.rest_pose[to.pelvis].offset;
        let hips = |frame| self.own.middle(&self.bones.hips(), frame) * scale;
        rig.curves[to.pelvis].translations = rig.curve(|frame| hips(frame) - pelvis[frame] * to_hips - above);
        share_among(rig, &to.back, rig.curve(|frame| pelvis[frame].conjugate() * chest[frame]));
        rig.curves[to.pelvis].rotations = pelvis;

        // A character that was made with a stoop keeps most of it.
        let lean = pitch(middle(to.shoulders()) - middle(to.hips()));
        let stoop = Quat::from_rotation_x(lean - lean.clamp(-VISIBLE_BEND[0], VISIBLE_BEND[0]));
        let lowest = rig.curve(|frame| {
            let (start, turn) = rig.place(to.back[0], frame);
            let [left, right] = to.shoulders().map(|joint| rig.place(joint, frame).0);
            let line = (chest[frame] * stoop * chest[frame].conjugate() * self.trunk(frame)).normalize_or_zero();
            // The point of that line which the back reaches, seen from its lowest joint.
            let (reach, aside) = (left.midpoint(right) - start, (hips(frame) - start).reject_from_normalized(line));
            arc(reach, aside + line * (reach.length_squared() - aside.length_squared()).max(0.0).sqrt()) * turn
        });
        rig.turn_to(to.back[0], |frame| lowest[frame]);
    }

    /// The radians by which the back is likely to be bent in each frame.
    fn back_bends(&self) -> Vec<f32> {
        let (Performance { paths, rig, .. }, hips @ [left, right]) = (self.own, self.bones.hips());
        let flexion = |frame: usize| {
            let thighs = self.bones.sides.iter().map(|side| self.own.bone([side.leg[1], side.leg[0]], frame)).sum();
            let from_world = self.turn(self.bones.pelvis, frame).conjugate();
            let [trunk, thighs] = [self.trunk(frame), thighs].map(|line| from_world * line);
            // It is measured from a right angle, so that its seam lies where no hip bends.
            ((-thighs.y).atan2(-thighs.z) + FRAC_PI_2 + pitch(trunk)).max(0.0)
        };
        let length = |frame: usize| paths[self.bones.chest()][frame].distance(self.own.middle(&hips, frame));
        let forwards = |frame| self.own.bone([right, left], frame).cross(Vec3::Y).normalize();
        let lean = |frame| self.trunk(frame).normalize().dot(forwards(frame)).asin().min(flexion(frame));
        // One who never stands up is bent even where their back is longest.
        let stoop = STOOP_PER_LEAN * exceeded_by(0.95, rig.times.len(), lean).unwrap_or(0.0).max(0.0);
        let straight = 0.99 * exceeded_by(0.05, rig.times.len(), length).unwrap_or(0.0);
        // Between the shoulders, the trunk also grows longer when the arms are raised.
        let is_measured = self.own.origins[self.bones.chest()] != Origin::Derived;
        rig.curve(|frame| {
            let shortening = if is_measured { (1.0 - length(frame) / straight).max(0.0) } else { 0.0 };
            // A trunk that is shorter while it is upright is a tracker's error.
            let shown = (stoop + BEND_PER_SHORTENING * shortening).min(MAX_BEND_PER_LEAN * lean(frame));
            shown.min(2.0 * VISIBLE_BEND[1]).max(BACK_RHYTHM * flexion(frame))
        })
    }

    /// The rotations of the pelvis or the chest, which is likely to `tilt` forwards from the trunk's line. What the take
    /// shows of that tilt is believed in how it changes, since its level depends on the skeleton.
    fn girdle(&self, joint: usize, tilt: impl Fn(usize) -> f32 + Sync) -> Vec<Quat> {
        let (Performance { rig, origins, is_from_file, .. }, Bones { pelvis, back, .. }) = (self.own, self.bones);
        let turns = rig.curve(|frame| self.turn(joint, frame));
        let shortfall = |frame: usize| pitch(turns[frame].conjugate() * self.trunk(frame)) + tilt(frame);
        let recorded = back[..back.len() - 1].iter().filter(|&&joint| origins[joint] != Origin::Derived).count();
        let is_shown = recorded > 1 || origins[back[0]] == Origin::Estimated && joint == *pelvis;
        let usual = if *is_from_file { Some(0.0) } else { is_shown.then(|| self.median(shortfall)) };
        rig.curve(|frame| turns[frame] * Quat::from_rotation_x(usual.unwrap_or_else(|| shortfall(frame))))
    }

    /// A plain rig's collar bone points at the performer's shoulder. A character has proportions of its own, so it only
    /// shrugs as they do.
    fn pose_clavicle(&self, rig: &mut Rig, from: &SideBones, to: &SideBones, is_character: bool) {
        let (Some(clavicle), chest, [shoulder, elbow, _]) = (to.clavicle, self.bones.chest(), from.arm) else { return };
        let (rest, scale) = (rest_positions(&rig.skeleton), rig.size / self.own.rig.size);
        let bone = rest[to.arm[0]] - rest[clavicle];
        let on_chest = |ends, frame| self.turn(chest, frame).conjugate() * self.own.bone(ends, frame);
        let shown = |frame| on_chest([chest, shoulder], frame) * scale;
        let raised = |frame| on_chest([shoulder, elbow], frame).normalize_or_zero().y.max(0.0);
        let unshrugged = |frame| shown(frame) - Vec3::Y * bone.length() * SHOULDER_RHYTHM * raised(frame);
        let neutral = match self.own.is_from_file {
            true => (self.rest[shoulder] - self.rest[chest]) * scale,
            false => typical_vector(rig.times.len(), unshrugged).unwrap_or_default(),
        };
        rig.curves[clavicle].rotations = rig.curve(|frame| {
            let aim = if is_character {
                bone + (shown(frame) - neutral) * vec3(0.0, 1.0, 1.0)
            } else {
                let (start, turn) = rig.place(clavicle, frame);
                turn.conjugate() * (self.own.paths[shoulder][frame] - start)
            };
            limited(arc(bone, aim), Role::Clavicle.part().bend.to_radians())
        });
    }

    fn pose_head(&self, rig: &mut Rig, to: &Bones) {
        let (Some(&head), own, chest) = (self.bones.neck.last(), self.own, self.bones.chest()) else { return };
        let upright = |frame| Quat::from_mat3(&axes(self.turn(chest, frame) * Vec3::X, self.trunk(frame)));
        let shown = |frame| match own.is_from_file || !own.rig.curves[head].rotations.is_empty() {
            true => self.turn(head, frame),
            false => arc(self.trunk(frame), own.bone([chest, head], frame)) * upright(frame),
        };
        // A face shows fairly well where the head looks. Any other point may lie far ahead of the neck.
        let has_face = own.find(Role::Nose, Side::Centre).and(own.find(Role::Ear, Side::Left)).is_some();
        let stoop = |frame| pitch(upright(frame).conjugate() * shown(frame) * Vec3::Y);
        // The head of one who stands upright is level on the whole.
        let stands = |frame| self.trunk(frame).normalize().y > VISIBLE_BEND[0].cos();
        let standing = own.typical(|frame| if stands(frame) && !has_face { stoop(frame) } else { f32::NAN });
        let most = if has_face { VISIBLE_BEND[0] } else { RANGE_MARGIN };
        let usual = standing.unwrap_or_else(|| self.median(stoop).clamp(-most, most));
        let level = Quat::from_rotation_x(if own.is_from_file { 0.0 } else { -usual });
        let range = (Role::Neck.part().bend + Role::Head.part().bend).to_radians();
        let bend = |frame| limited(rig.turn(to.chest(), frame).conjugate() * shown(frame) * level, range);
        let bends = rig.curve(|frame| Some(bend(frame)).filter(|bend| bend.is_finite()).unwrap_or_default());
        share_among(rig, &to.neck, bends);
    }

    /// A joint's rotation in the world, from the T.
    fn turn(&self, joint: usize, frame: usize) -> Quat {
        self.own.rig.turn(joint, frame) * self.t_pose[joint].conjugate()
    }

    /// From between the hips to between the shoulders.
    fn trunk(&self, frame: usize) -> Vec3 {
        self.own.middle(&self.bones.shoulders(), frame) - self.own.middle(&self.bones.hips(), frame)
    }

    fn median(&self, value: impl Fn(usize) -> f32) -> f32 {
        self.own.typical(value).unwrap_or(0.0)
    }
}

/// Gives each of these joints an equal share of the bends.
fn share_among(rig: &mut Rig, joints: &[usize], bends: Vec<Quat>) {
    let shares = rig.curve(|frame| Quat::IDENTITY.slerp(bends[frame], 1.0 / joints.len() as f32));
    joints.iter().for_each(|&joint| rig.curves[joint].rotations.clone_from(&shares));
}
