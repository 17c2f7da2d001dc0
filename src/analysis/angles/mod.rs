//! Anatomical joint angles, in degrees. Those of the geometric model are 0 in upright standing with the arms down.

mod conventional;
pub mod requirements;
#[cfg(test)]
mod tests;

use std::fmt;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::body::centres::{CentreFinder, Centres, outward};
use crate::model::{Body, Joint, Pose, Role, Side};
pub use conventional::Conventional;

/// Radians of bend between which a limb starts to show the plane that it bends in, and shows it clearly. Below the
/// first, bow legs and a tracker's noise are as large as the bend.
pub const VISIBLE_BEND: [f32; 2] = [15_f32.to_radians(), 40_f32.to_radians()];

/// How angles are told from points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// Angles between joint centres, for any 3D take of a person
    #[default]
    Geometric,
    /// The Conventional Gait Model, for Plug-in Gait markers with the subject's measurements
    Conventional,
}

impl Model {
    /// As flags and tables spell it.
    pub fn key(self) -> &'static str {
        if self == Self::Geometric { "geometric" } else { "conventional" }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Geometric => "geometric model (not clinical)",
            Self::Conventional => "Conventional Gait Model",
        }
    }
}

/// From the pelvis down, and then the upper body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
pub enum Movement {
    PelvicTilt,
    PelvicObliquity,
    PelvicRotation,
    HipFlexion,
    HipAbduction,
    HipAdduction,
    HipRotation,
    KneeFlexion,
    KneeAdduction,
    KneeRotation,
    AnkleDorsiflexion,
    AnkleEversion,
    AnkleRotation,
    FootProgression,
    ShoulderFlexion,
    ShoulderAbduction,
    ElbowFlexion,
    TrunkFlexion,
    TrunkLean,
}

impl Movement {
    /// In words, such as `knee flexion`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What a positive angle means.
    pub fn positive(self) -> &'static str {
        self.facts().1
    }

    /// As a column is called, such as `knee_flexion`.
    pub fn key(self) -> String {
        self.name().replace(' ', "_")
    }

    /// Its name, what a positive angle means, and the joint at which the geometric model measures it, if it does.
    fn facts(self) -> (&'static str, &'static str, Option<Role>) {
        match self {
            Self::PelvicTilt => ("pelvic tilt", "forwards", None),
            Self::PelvicObliquity => ("pelvic obliquity", "this side up", None),
            Self::PelvicRotation => ("pelvic rotation", "this side ahead", None),
            Self::HipFlexion => ("hip flexion", "forwards", Some(Role::Hip)),
            Self::HipAbduction => ("hip abduction", "outwards", Some(Role::Hip)),
            Self::HipAdduction => ("hip adduction", "inwards", None),
            Self::HipRotation => ("hip rotation", "internal", None),
            Self::KneeFlexion => ("knee flexion", "bent", Some(Role::Knee)),
            Self::KneeAdduction => ("knee adduction", "varus", None),
            Self::KneeRotation => ("knee rotation", "internal", None),
            Self::AnkleDorsiflexion => ("ankle dorsiflexion", "toes up", Some(Role::Ankle)),
            Self::AnkleEversion => ("ankle eversion", "outer edge up", None),
            Self::AnkleRotation => ("ankle rotation", "internal", None),
            Self::FootProgression => ("foot progression", "toes in", None),
            Self::ShoulderFlexion => ("shoulder flexion", "forwards", Some(Role::Shoulder)),
            Self::ShoulderAbduction => ("shoulder abduction", "outwards", Some(Role::Shoulder)),
            Self::ElbowFlexion => ("elbow flexion", "bent", Some(Role::Elbow)),
            Self::TrunkFlexion => ("trunk flexion", "forwards", Some(Role::Spine)),
            Self::TrunkLean => ("trunk lean", "to the right", Some(Role::Spine)),
        }
    }
}

/// A movement on one side, or of the trunk. It displays as its column's name, such as `knee_flexion_l`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Angle {
    pub movement: Movement,
    pub side: Side,
}

impl Angle {
    /// Those of the geometric model, in the order of the columns.
    pub fn all() -> impl Iterator<Item = Self> {
        Movement::iter().filter_map(|movement| Some((movement, movement.facts().2?))).flat_map(|(movement, role)| {
            let sides: &[Side] = if role == Role::Spine { &[Side::Centre] } else { &Side::BOTH };
            sides.iter().map(move |&side| Self { movement, side })
        })
    }

    /// The angles at a joint or marker, the main one first. Every joint of the trunk has the trunk's.
    pub fn at(joint: &Joint) -> impl Iterator<Item = Self> + use<> {
        let place = match joint.role {
            Some(Role::Pelvis | Role::Spine | Role::Chest | Role::Neck) => (Some(Role::Spine), Side::Centre),
            role => (role, joint.side),
        };
        Self::all().filter(move |angle| (angle.movement.facts().2, angle.side) == place)
    }
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.side {
            Side::Left => "_l",
            Side::Right => "_r",
            Side::Centre => "",
        };
        write!(f, "{}{suffix}", self.movement.key())
    }
}

/// One angle through a take.
#[derive(Debug, Clone)]
pub struct Curve {
    pub angle: Angle,
    /// One for each frame of the take, and NaN where a joint is missing.
    pub degrees: Vec<f32>,
}

impl Curve {
    /// The least and the greatest angle.
    pub fn extremes(&self) -> [f32; 2] {
        [f32::min, f32::max].map(|pick| self.degrees.iter().copied().fold(f32::NAN, pick))
    }
}

/// The angles of one body, in the order of `Angle::all`.
#[derive(Debug, Clone)]
pub struct BodyAngles {
    pub name: String,
    pub curves: Vec<Curve>,
}

impl BodyAngles {
    /// The left and the right curve of each movement, or the one that there is.
    pub fn by_movement(&self) -> impl Iterator<Item = &[Curve]> {
        self.curves.chunk_by(|a, b| a.angle.movement == b.angle.movement)
    }
}

/// Measures the angles of one body in 3D. Making one looks at a few hundred frames; measuring looks at one.
#[derive(Debug, Clone)]
pub struct Goniometer {
    finder: CentreFinder,
    /// Left and right, for a foot without a heel point.
    foot_pitches: [Option<f32>; 2],
}

impl Goniometer {
    pub fn of(body: &Body) -> Self {
        let finder = CentreFinder::of(body);
        let pitch = |side| finder.points(Role::Heel, side).is_empty().then(|| finder.foot_pitch(body, side));
        Self { foot_pitches: Side::BOTH.map(pitch), finder }
    }

    /// None where the pose lacks a joint that the angle needs.
    pub fn measure(&self, pose: Pose, angle: Angle) -> Option<f32> {
        Some(self.degrees(&self.finder.locate(pose), angle)).filter(|degrees| degrees.is_finite())
    }

    /// Every angle that the body shows in some frame, over a take of `frame_count` frames.
    pub fn curves(&self, body: &Body, frame_count: usize) -> Vec<Curve> {
        let mut curves: Vec<_> =
            Angle::all().map(|angle| Curve { angle, degrees: vec![f32::NAN; frame_count] }).collect();
        for frame in body.frames() {
            let centres = self.finder.locate(body.pose(frame));
            curves.iter_mut().for_each(|curve| curve.degrees[frame] = self.degrees(&centres, curve.angle));
        }
        curves.retain(|curve| curve.degrees.iter().any(|degrees| degrees.is_finite()));
        curves
    }

    fn degrees(&self, centres: &Centres, Angle { movement, side }: Angle) -> f32 {
        let limbs = centres.side(side);
        let (thigh, shank) = ((limbs.knee - limbs.hip).normalize(), (limbs.ankle - limbs.knee).normalize());
        let thigh_in_pelvis = || centres.pelvis_axes.transpose() * thigh;
        let arm = || raised(centres.chest_axes.transpose() * (limbs.elbow - limbs.shoulder));
        let radians = match movement {
            Movement::HipFlexion => thigh_in_pelvis().z.atan2(-thigh_in_pelvis().y),
            Movement::HipAbduction => elevation(thigh_in_pelvis(), Vec3::X * outward(side)),
            Movement::KneeFlexion => knee_flexion(thigh_in_pelvis(), centres.pelvis_axes.transpose() * shank),
            Movement::AnkleDorsiflexion => match self.foot_pitches[usize::from(side == Side::Right)] {
                Some(pitch) => elevation(limbs.toes - limbs.ankle, -shank) + pitch,
                None => elevation(limbs.toes - limbs.heel, -shank),
            },
            Movement::ShoulderFlexion => arm().z,
            Movement::ShoulderAbduction => arm().x * outward(side),
            Movement::ElbowFlexion => between(limbs.elbow - limbs.shoulder, limbs.wrist - limbs.elbow),
            Movement::TrunkFlexion | Movement::TrunkLean => {
                let (trunk, left) =
                    (centres.chest - centres.pelvis, centres.pelvis_axes.x_axis.with_y(0.0).normalize());
                let flexion = trunk.dot(left.cross(Vec3::Y)).atan2(trunk.y);
                if movement == Movement::TrunkFlexion { flexion } else { elevation(trunk, -left) }
            }
            _ => f32::NAN,
        };
        radians.to_degrees()
    }
}

/// Rises smoothly from 0 at `start` to 1 at `end`.
pub fn ramp(value: f32, [start, end]: [f32; 2]) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Radians, exact also for nearly parallel vectors. NaN if either has no length.
pub fn between(a: Vec3, b: Vec3) -> f32 {
    let (a, b) = (a.normalize(), b.normalize());
    a.cross(b).length().atan2(a.dot(b))
}

/// How far `vector` rises out of the plane across `axis`.
fn elevation(vector: Vec3, axis: Vec3) -> f32 {
    std::f32::consts::FRAC_PI_2 - between(vector, axis)
}

/// The angle of a limb from hanging down, shared between X and Z by the direction in which it is raised. Unlike Euler
/// angles, this has no singularity at shoulder height.
fn raised(limb: Vec3) -> Vec3 {
    limb.with_y(0.0).normalize_or_zero() * between(limb, Vec3::NEG_Y)
}

/// A nearly straight knee is measured about the pelvis's left axis, which gives overextension its sign and leaves bow
/// legs out. A bent knee shows its own axis. The arguments are unit vectors in the pelvis's axes.
fn knee_flexion(thigh: Vec3, shank: Vec3) -> f32 {
    let hinge = Quat::from_rotation_arc(Vec3::NEG_Y, thigh) * Vec3::X;
    let (about_hinge, whole) = (thigh.cross(shank).dot(hinge).atan2(thigh.dot(shank)), between(thigh, shank));
    about_hinge + (whole - about_hinge) * ramp(whole, VISIBLE_BEND)
}
