//! Puts a performance onto another humanoid, bone for bone. Both are first brought into the same T.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use super::curves::{arc, curve, exceeded_by, limited, typical, typical_vector};
use super::driver::RANGE_MARGIN;
use super::figure::Origin;
use super::humanoid::{Bones, FINGER_BONES, SideBones, rest_positions, turned};
use super::sole::Sole;
use super::solve::Performance;
use super::{Curves, Rig};
use crate::analysis::angles::VISIBLE_BEND;
use crate::body::centres::axes;
use crate::body::{Anatomy, Limb};
use crate::model::{Role, Side, Skeleton};

/// Few trackers show how the back bends, and a straight one looks wooden. It bends by this share of the angle between
/// trunk and thighs, or by this many radians for each share by which it is shorter than when straight.
const BACK_RHYTHM: f32 = 0.25;
const BEND_PER_SHORTENING: f32 = 12.0;
/// The sine of the angle by which the collar bone rises when the arm points straight up.
const SHOULDER_RHYTHM: f32 = 0.3;

/// A humanoid to put a take on.
pub struct Target {
    /// In the T, where the motion is solved.
    pub skeleton: Skeleton,
    pub bones: Bones,
    /// Standing height.
    pub size: f32,
    /// A character has soles, and proportions of its own. A plain rig has the take's.
    pub soles: Option<[Sole; 2]>,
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
        let size =
            bones.leg_length(&rest) / (Role::Hip.rest_position(Side::Left) - Role::Ankle.rest_position(Side::Left)).y;
        let soles = bones.sides.each_ref().map(|&SideBones { leg: [.., ankle], toes, .. }| {
            let from_ankle = |point: Vec3| t_pose[ankle] * (point - rest[ankle]);
            let foot = skin.iter().filter(|(joint, _)| anatomy.ancestry(*joint).any(|above| above == ankle));
            Sole::under(
                foot.map(|&(_, vertex)| from_ankle(vertex)).collect(),
                toes.map(|toes| from_ankle(rest[toes])),
                size,
            )
        });
        Ok(Self { skeleton: turned(skeleton, &t_pose), bones, size, soles: Some(soles), t_pose })
    }

    /// The standard bones, at the performer's lengths.
    pub fn standard(source: &Source) -> Self {
        let Source { performance, bones, rest, .. } = source;
        let trunk = typical(performance.rig.times.len(), |frame| source.trunk(frame).length()).unwrap_or_default();
        let skeleton = bones.standard(rest, trunk, performance.rig.size);
        let bones = Bones::of(&skeleton).expect("the standard bones are those of a person");
        Self {
            t_pose: vec![Quat::IDENTITY; skeleton.joints.len()],
            skeleton,
            bones,
            size: performance.rig.size,
            soles: None,
        }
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

/// A performance as a humanoid in the T.
pub struct Source<'a> {
    pub performance: &'a Performance,
    pub bones: &'a Bones,
    /// The joints' places in the T.
    pub rest: Vec<Vec3>,
    t_pose: Vec<Quat>,
}

impl<'a> Source<'a> {
    pub fn new(performance: &'a Performance, bones: &'a Bones) -> Self {
        let skeleton = &performance.rig.skeleton;
        let t_pose =
            if performance.is_from_file { bones.t_pose(skeleton) } else { vec![Quat::IDENTITY; skeleton.joints.len()] };
        Self { performance, bones, rest: rest_positions(&turned(skeleton, &t_pose)), t_pose }
    }

    /// The target's rig in the T, moving as the performer does. Its hips follow theirs, at `scale` times the distance.
    pub fn onto(&self, target: &Target, scale: f32) -> Rig {
        let Rig { name, times, .. } = &self.performance.rig;
        let curves = vec![Curves::default(); target.skeleton.joints.len()];
        let mut rig = Rig {
            name: name.clone(),
            size: target.size,
            skeleton: target.skeleton.clone(),
            curves,
            times: times.clone(),
        };
        self.pose_trunk(&mut rig, target, scale);
        self.pose_head(&mut rig, &target.bones);
        for (from, to) in self.bones.sides.iter().zip(&target.bones.sides) {
            let limbs = Limb::BOTH.into_iter().flat_map(|limb| from.limb(limb).into_iter().zip(to.limb(limb)));
            // Fingers that the take does not have are relaxed, since straight ones look like a paddle.
            let curl = Role::Finger
                .rest_direction(to.side)
                .zip(Role::Finger.part().hinge)
                .map(|(along, hinge)| along.cross(hinge));
            for &joint in to.fingers[1..].iter().flat_map(|finger| finger.iter().take(FINGER_BONES)) {
                rig.curves[joint].rotations = vec![Quat::from_scaled_axis(curl.unwrap_or_default() * VISIBLE_BEND[0])];
            }
            let fingers = from.fingers.iter().zip(&to.fingers).filter(|(from, _)| from.len() >= FINGER_BONES);
            let fingers =
                fingers.flat_map(|(from, to)| from.iter().copied().zip(to.iter().copied()).take(FINGER_BONES));
            for (source, joint) in limbs.chain(fingers) {
                // Rigs rest with their feet rolled along with splayed legs, or flat. People's are flat on the whole.
                let roll = if source == from.leg[2] {
                    -self.median(|frame| (self.turn(source, frame) * Vec3::X).y.asin())
                } else {
                    0.0
                };
                let level = Quat::from_rotation_z(roll.clamp(-VISIBLE_BEND[1], VISIBLE_BEND[1]));
                rig.turn_to(joint, |frame| self.turn(source, frame) * level);
            }
        }
        rig
    }

    /// Skeletons differ in where they put the joints of the back, but not in the line from the hips to the shoulders.
    /// So the target's line is made to point along the performer's, and the back bends evenly about it.
    fn pose_trunk(&self, rig: &mut Rig, target: &Target, scale: f32) {
        let (to, frame_count, rest) = (&target.bones, rig.times.len(), rest_positions(&rig.skeleton));
        // The pelvis lags behind the line by a little under half of the bend, and the chest leads it by the rest.
        let bends = self.back_bends();
        let pelvis = self.girdle(self.bones.pelvis, |frame| bends[frame] * -0.45);
        let chest = self.girdle(self.bones.chest(), |frame| bends[frame] * 0.55);
        let middle = |[a, b]: [usize; 2]| rest[a].midpoint(rest[b]);
        let (to_hips, above) =
            (middle(to.hips()) - rest[to.pelvis], rest[to.pelvis] - rig.skeleton.rest_pose[to.pelvis].offset);
        let hips = |frame| self.performance.middle(self.bones.hips(), frame) * scale;
        rig.curves[to.pelvis].translations = curve(frame_count, |frame| hips(frame) - pelvis[frame] * to_hips - above);
        let share = 1.0 / to.back.len() as f32;
        let bends = curve(frame_count, |frame| Quat::IDENTITY.slerp(pelvis[frame].conjugate() * chest[frame], share));
        to.back.iter().for_each(|&joint| rig.curves[joint].rotations.clone_from(&bends));
        rig.curves[to.pelvis].rotations = pelvis;

        // A character that was made with a stoop keeps most of it.
        let trunk = middle(to.shoulders()) - middle(to.hips());
        let lean = trunk.z.atan2(trunk.y);
        let stoop = Quat::from_rotation_x(lean - lean.clamp(-VISIBLE_BEND[0], VISIBLE_BEND[0]));
        let lowest = curve(frame_count, |frame| {
            let (start, turn) = rig.place(to.back[0], frame);
            let [left, right] = to.shoulders().map(|joint| rig.place(joint, frame).0);
            let line = (chest[frame] * stoop * chest[frame].conjugate() * self.trunk(frame)).normalize_or_zero();
            // The point of that line which the back reaches, seen from its lowest joint.
            let (reach, aside) = (left.midpoint(right) - start, (hips(frame) - start).reject_from_normalized(line));
            arc(reach, aside + line * (reach.length_squared() - aside.length_squared()).max(0.0).sqrt()) * turn
        });
        rig.turn_to(to.back[0], |frame| lowest[frame]);

        for (from, to) in self.bones.sides.iter().zip(&to.sides) {
            let Some(clavicle) = to.clavicle else { continue };
            let bone = rest[to.arm[0]] - rest[clavicle];
            let aims = match target.soles {
                Some(_) => self.shrugs(from, target.size / self.performance.rig.size, bone),
                None => curve(frame_count, |frame| {
                    let (start, turn) = rig.place(clavicle, frame);
                    turn.conjugate() * (self.performance.paths[from.arm[0]][frame] - start)
                }),
            };
            rig.curves[clavicle].rotations =
                curve(frame_count, |frame| limited(arc(bone, aims[frame]), Role::Clavicle.part().bend.to_radians()));
        }
    }

    /// The radians by which the back is likely to be bent in each frame.
    fn back_bends(&self) -> Vec<f32> {
        let (Performance { paths, rig, .. }, hips) = (self.performance, self.bones.hips());
        let flexion = |frame: usize| {
            let thighs: Vec3 =
                self.bones.sides.iter().map(|side| paths[side.leg[0]][frame] - paths[side.leg[1]][frame]).sum();
            let [trunk, thighs] =
                [self.trunk(frame), thighs].map(|line| self.turn(self.bones.pelvis, frame).conjugate() * line);
            // It is measured from a right angle, so that its seam lies where no hip bends.
            ((-thighs.y).atan2(-thighs.z) + FRAC_PI_2 + pitch(trunk)).max(0.0)
        };
        let length = |frame: usize| paths[self.bones.chest()][frame].distance(self.performance.middle(hips, frame));
        let lean = |frame: usize| {
            let forwards = (paths[hips[0]][frame] - paths[hips[1]][frame]).cross(Vec3::Y).normalize();
            self.trunk(frame).normalize().dot(forwards).asin().min(flexion(frame))
        };
        // One who never stands up is bent even where their back is longest.
        let stoop = 1.75 * exceeded_by(0.95, rig.times.len(), lean).unwrap_or(0.0).max(0.0);
        let straight = 0.99 * exceeded_by(0.05, rig.times.len(), length).unwrap_or(0.0);
        // Between the shoulders, the trunk also grows longer when the arms are raised.
        let is_measured = self.performance.origins[self.bones.chest()] != Origin::Derived;
        curve(rig.times.len(), |frame| {
            let shortening = if is_measured { (1.0 - length(frame) / straight).max(0.0) } else { 0.0 };
            // A trunk that is shorter while it is upright is a tracker's error.
            let shown = (stoop + BEND_PER_SHORTENING * shortening).min(2.5 * lean(frame)).min(2.0 * VISIBLE_BEND[1]);
            shown.max(BACK_RHYTHM * flexion(frame))
        })
    }

    /// The rotations of the pelvis or the chest, which is likely to `tilt` forwards from the trunk's line. What the take
    /// shows of that tilt is believed in how it changes, since its level depends on the skeleton.
    fn girdle(&self, joint: usize, tilt: impl Fn(usize) -> f32 + Sync) -> Vec<Quat> {
        let Performance { paths, origins, is_from_file, .. } = self.performance;
        let frame_count = paths[0].len();
        if *is_from_file {
            return curve(frame_count, |frame| self.turn(joint, frame));
        }
        let shortfall = |frame, turn: Quat| pitch(turn.conjugate() * self.trunk(frame)) + tilt(frame);
        let back = &self.bones.back[..self.bones.back.len() - 1];
        let recorded = back.iter().filter(|&&joint| origins[joint] != Origin::Derived).count();
        let is_shown = recorded > 1 || origins[self.bones.back[0]] == Origin::Estimated && joint == self.bones.pelvis;
        let usual = is_shown.then(|| self.median(|frame| shortfall(frame, self.turn(joint, frame))));
        curve(frame_count, |frame| {
            let turn = self.turn(joint, frame);
            turn * Quat::from_rotation_x(usual.unwrap_or_else(|| shortfall(frame, turn)))
        })
    }

    /// Where a collar bone that rests along `bone` points in each frame, as seen from the chest.
    fn shrugs(&self, from: &SideBones, scale: f32, bone: Vec3) -> Vec<Vec3> {
        let (paths, chest, [shoulder, elbow, _]) = (&self.performance.paths, self.bones.chest(), from.arm);
        let on_chest = |start: usize, end: usize, frame| {
            self.turn(chest, frame).conjugate() * (paths[end][frame] - paths[start][frame])
        };
        let shown = |frame| on_chest(chest, shoulder, frame) * scale;
        let usual = |frame| {
            Vec3::Y * bone.length() * SHOULDER_RHYTHM * on_chest(shoulder, elbow, frame).normalize_or_zero().y.max(0.0)
        };
        let neutral = match self.performance.is_from_file {
            true => (self.rest[shoulder] - self.rest[chest]) * scale,
            false => typical_vector(paths[0].len(), |frame| shown(frame) - usual(frame)).unwrap_or_default(),
        };
        curve(paths[0].len(), |frame| bone + (shown(frame) - neutral) * vec3(0.0, 1.0, 1.0))
    }

    /// The bones of the neck share the head's turn.
    fn pose_head(&self, rig: &mut Rig, to: &Bones) {
        let (Some(&head), false) = (self.bones.neck.last(), to.neck.is_empty()) else { return };
        let Performance { rig: own, paths, is_from_file, .. } = self.performance;
        let chest = self.bones.chest();
        let upright = |frame| Quat::from_mat3(&axes(self.turn(chest, frame) * Vec3::X, self.trunk(frame)));
        let shown = |frame| match *is_from_file || !own.curves[head].rotations.is_empty() {
            true => self.turn(head, frame),
            false => arc(self.trunk(frame), paths[head][frame] - paths[chest][frame]) * upright(frame),
        };
        // A face shows fairly well where the head looks. Any other point may lie far ahead of the neck.
        let has_face = [(Role::Nose, Side::Centre), (Role::Ear, Side::Left)]
            .iter()
            .all(|&(role, side)| own.skeleton.find(role, side).is_some());
        let stoop = |frame| pitch(upright(frame).conjugate() * shown(frame) * Vec3::Y);
        // The head of one who stands upright is level on the whole.
        let stands = |frame| self.trunk(frame).normalize().y > VISIBLE_BEND[0].cos();
        let standing =
            typical(rig.times.len(), |frame| if stands(frame) && !has_face { stoop(frame) } else { f32::NAN });
        let most = if has_face { VISIBLE_BEND[0] } else { RANGE_MARGIN };
        let usual = standing.unwrap_or_else(|| self.median(stoop).clamp(-most, most));
        let level = Quat::from_rotation_x(if *is_from_file { 0.0 } else { -usual });
        let bends = curve(rig.times.len(), |frame| {
            let whole = limited(
                rig.turn(to.chest(), frame).conjugate() * shown(frame) * level,
                (Role::Neck.part().bend + Role::Head.part().bend).to_radians(),
            );
            if whole.is_finite() { Quat::IDENTITY.slerp(whole, 1.0 / to.neck.len() as f32) } else { Quat::IDENTITY }
        });
        to.neck.iter().for_each(|&joint| rig.curves[joint].rotations.clone_from(&bends));
    }

    /// A joint's rotation in the world, from the T.
    fn turn(&self, joint: usize, frame: usize) -> Quat {
        self.performance.rig.turn(joint, frame) * self.t_pose[joint].conjugate()
    }

    /// From between the hips to between the shoulders.
    fn trunk(&self, frame: usize) -> Vec3 {
        self.performance.middle(self.bones.shoulders(), frame) - self.performance.middle(self.bones.hips(), frame)
    }

    fn median(&self, value: impl Fn(usize) -> f32) -> f32 {
        typical(self.performance.rig.times.len(), value).unwrap_or(0.0)
    }
}

/// The radians by which a line leans forwards from +Y.
fn pitch(line: Vec3) -> f32 {
    line.z.atan2(line.y)
}
