//! Joint centres by role. A tracker records them; for a marker set they are estimated from markers on the skin.
//!
//! A point that is missing is NaN here, and so is everything that is computed from it.

use std::sync::LazyLock;

use glam::{Mat3, Vec3};
use serde::Deserialize;

use super::{Anatomy, Landmark, contact_weight};
use crate::model::stats::{median, spread};
use crate::model::{Body, Pose, Role, Side, without_prefix};

/// Frames that are enough to tell a body's proportions and habits.
pub const SAMPLED_FRAMES: usize = 400;
/// Bell's regression: the left hip from the middle of the ASIS markers, in shares of the distance between them.
const HIP_FROM_ASIS: Vec3 = Vec3::new(0.36, -0.30, -0.19);
/// The share of the body's height from the middle of the pelvis to a hip.
const HIP_FROM_MIDDLE: f32 = 0.05;
/// Radians by which the plane of the pelvis markers dips forwards in upright standing.
const STANDING_PELVIC_TILT: f32 = 10_f32.to_radians();
/// Shares of the body's height from a marker on the outside of a joint to its centre.
const TROCHANTER_DEPTH: f32 = 0.045;
const KNEE_DEPTH: f32 = 0.033;
const ANKLE_DEPTH: f32 = 0.025;
const SHOULDER_DEPTH: f32 = 0.025;
/// A planted foot counts as flat on the floor while the cosine of its shank's tilt is above this (25 degrees).
const UPRIGHT_SHANK: f32 = 0.9;
/// Radians by which the line from ankle to toes dips in a flat foot, where the take does not show it, and at most.
const USUAL_FOOT_PITCH: f32 = 25_f32.to_radians();
const STEEPEST_FOOT_PITCH: f32 = 55_f32.to_radians();

#[derive(Deserialize)]
struct PelvisWords {
    front: Vec<String>,
    back: Vec<String>,
    trochanter: Vec<String>,
}

static PELVIS_WORDS: LazyLock<PelvisWords> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/rigs/markers.toml")).expect("the embedded marker names are valid")
});

/// The points of one side of a body.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limbs<T> {
    /// The side of the head.
    pub temple: T,
    pub shoulder: T,
    pub elbow: T,
    pub wrist: T,
    pub hand: T,
    pub hip: T,
    pub knee: T,
    pub ankle: T,
    pub heel: T,
    pub toes: T,
}

/// The joint centres in one frame. Axes are +X to the person's left, +Y up the body and +Z forwards.
#[derive(Debug, Clone, Copy)]
pub struct Centres {
    /// Left, then right.
    pub sides: [Limbs<Vec3>; 2],
    /// Between the hips.
    pub pelvis: Vec3,
    /// Between the shoulders.
    pub chest: Vec3,
    pub head: Vec3,
    pub pelvis_axes: Mat3,
    pub chest_axes: Mat3,
}

/// Knows which of a body's points give each centre.
#[derive(Debug, Clone)]
pub struct CentreFinder {
    sides: [Limbs<Option<Landmark>>; 2],
    /// Stands for the chest where the shoulders are not recorded.
    upper_back: Option<Landmark>,
    head: Option<Landmark>,
    hips: Hips,
    size: f32,
}

#[derive(Debug, Clone)]
enum Hips {
    /// The points are joint centres already.
    Recorded,
    /// The hip points are the ASIS markers, and these are on the back of the pelvis.
    Asis {
        back: Option<Landmark>,
        /// A side whose ASIS marker is never seen. It has the other side's, which is mirrored between the two at the back.
        unseen: Option<Side>,
    },
    Trochanters,
    /// Both hip points are the middle of the pelvis, as among the segments that a lab's model computes.
    Middle,
}

/// The two ends of a foot. The ankle stands in for one that the body lacks.
#[derive(Debug, Clone)]
pub struct Foot {
    pub heel: Landmark,
    pub toe: Landmark,
}

impl Foot {
    pub fn of(body: &Body, anatomy: &Anatomy, side: Side) -> Option<Self> {
        let first = |roles: [Role; 3]| roles.into_iter().find_map(|role| part(body, anatomy, role, side));
        let (heel, toe) =
            (first([Role::Heel, Role::Ankle, Role::Foot])?, first([Role::Foot, Role::Ankle, Role::Heel])?);
        Some(Self { heel, toe })
    }
}

fn part(body: &Body, anatomy: &Anatomy, role: Role, side: Side) -> Option<Landmark> {
    worn(body, anatomy.landmark(role, side)?.0)
}

fn place(landmark: &Option<Landmark>, pose: Pose) -> Vec3 {
    let joints = joints_of(landmark);
    joints.iter().map(|&joint| pose.point(joint).unwrap_or(Vec3::NAN)).sum::<Vec3>() / joints.len() as f32
}

fn joints_of(landmark: &Option<Landmark>) -> &[usize] {
    landmark.as_ref().map_or(&[], |landmark| &landmark.0)
}

impl CentreFinder {
    pub fn of(body: &Body) -> Self {
        let anatomy = Anatomy::of(&body.skeleton);
        let with_role = |role, side| part(body, &anatomy, role, side);
        let mut sides = Side::BOTH.map(|side| Limbs {
            temple: with_role(Role::Head, side),
            shoulder: with_role(Role::Shoulder, side),
            elbow: with_role(Role::Elbow, side),
            wrist: with_role(Role::Wrist, side),
            hand: with_role(Role::Hand, side),
            hip: with_role(Role::Hip, side),
            knee: with_role(Role::Knee, side),
            ankle: with_role(Role::Ankle, side),
            heel: with_role(Role::Heel, side),
            toes: with_role(Role::Foot, side),
        });
        let hips =
            if body.skeleton.is_anatomical() { Hips::Recorded } else { choose_hip_markers(body, &anatomy, &mut sides) };
        let upper_back =
            [Role::Neck, Role::Chest, Role::Spine].into_iter().find_map(|role| with_role(role, Side::Centre));
        let head = anatomy.select(|role, _| role == Role::Head).and_then(|head| worn(body, head.0));
        Self { sides, upper_back, head, hips, size: body.size }
    }

    pub fn locate(&self, pose: Pose) -> Centres {
        let [mut left, mut right] = self.sides.each_ref().map(|side| Limbs {
            temple: place(&side.temple, pose),
            shoulder: place(&side.shoulder, pose),
            elbow: place(&side.elbow, pose),
            wrist: place(&side.wrist, pose),
            hand: place(&side.hand, pose),
            hip: place(&side.hip, pose),
            knee: place(&side.knee, pose),
            ankle: place(&side.ankle, pose),
            heel: place(&side.heel, pose),
            toes: place(&side.toes, pose),
        });
        if matches!(self.hips, Hips::Middle) {
            let trunk = left.shoulder.midpoint(right.shoulder) - left.hip;
            let to_left = (left.shoulder - right.shoulder).reject_from(trunk).normalize() * HIP_FROM_MIDDLE * self.size;
            (left.hip, right.hip) = (left.hip + to_left, right.hip - to_left);
        }
        if let Hips::Asis { back, unseen: Some(side) } = &self.hips {
            let [a, b] = [0, 1].map(|at| pose.point(joints_of(back)[at]).unwrap_or(Vec3::NAN));
            let hip = if *side == Side::Left { &mut left.hip } else { &mut right.hip };
            *hip -= 2.0 * (*hip - a.midpoint(b)).project_onto(a - b);
        }
        let (hip_line, between_hips) = (left.hip - right.hip, left.hip.midpoint(right.hip));
        let has_shoulders = self.sides.iter().all(|side| side.shoulder.is_some());
        let chest = if has_shoulders { left.shoulder.midpoint(right.shoulder) } else { place(&self.upper_back, pose) };
        let pelvis_axes = if let Hips::Asis { back, .. } = &self.hips {
            let plane = axes(hip_line, (between_hips - place(back, pose)).cross(hip_line));
            [left.hip, right.hip] = [1.0, -1.0].map(|outward| {
                between_hips + plane * (HIP_FROM_ASIS.with_x(HIP_FROM_ASIS.x * outward) * hip_line.length())
            });
            plane * Mat3::from_rotation_x(-STANDING_PELVIC_TILT)
        } else {
            // Two hips do not show how the pelvis tilts, so it is taken to follow the trunk.
            axes(hip_line, if has_shoulders || self.upper_back.is_some() { chest - between_hips } else { Vec3::Y })
        };
        let pelvis = left.hip.midpoint(right.hip);
        let has_hips = self.sides.iter().all(|side| side.hip.is_some());
        let up = if has_hips { (chest - pelvis).normalize() } else { Vec3::Y };
        // Raising one arm lifts its shoulder, so the trunk's line counts for more than the shoulders' line.
        let chest_axes = axes((left.shoulder - right.shoulder).reject_from_normalized(up), up);

        let mut centres =
            Centres { sides: [left, right], pelvis, chest, head: place(&self.head, pose), pelvis_axes, chest_axes };
        if matches!(self.hips, Hips::Asis { .. } | Hips::Trochanters) {
            self.move_under_the_skin(&mut centres, up);
        }
        centres
    }

    /// A lone marker is on the outside of its joint. The middle of an outer and an inner one is the centre already.
    fn move_under_the_skin(&self, centres: &mut Centres, up: Vec3) {
        for ((limbs, markers), side) in centres.sides.iter_mut().zip(&self.sides).zip(Side::BOTH) {
            let inward = centres.pelvis_axes.x_axis * -outward(side);
            let inside =
                |marker: Vec3, markers: &Option<Landmark>, above: Vec3, depth: f32| match joints_of(markers).len() {
                    1 => marker + inward.reject_from(above - marker).normalize() * depth * self.size,
                    _ => marker,
                };
            if matches!(self.hips, Hips::Trochanters) {
                limbs.hip += inward * TROCHANTER_DEPTH * self.size;
            }
            limbs.knee = inside(limbs.knee, &markers.knee, limbs.hip, KNEE_DEPTH);
            limbs.ankle = inside(limbs.ankle, &markers.ankle, limbs.knee, ANKLE_DEPTH);
            limbs.shoulder -= up * SHOULDER_DEPTH * self.size;
        }
        centres.chest -= up * SHOULDER_DEPTH * self.size;
    }

    /// Radians by which the line from ankle to toes dips while the foot is flat on the floor. Trackers put these two
    /// points at different heights, so the take has to show it.
    pub fn foot_pitch(&self, body: &Body, side: Side) -> f32 {
        let pitches = spread(body.frames(), SAMPLED_FRAMES).filter_map(|frame| {
            let centres = self.locate(body.pose(frame));
            let (leg, other) = (centres.side(side), centres.side(side.opposite()));
            // Only by its height, since on a treadmill a planted foot moves.
            let is_lifted = contact_weight(0.0, (leg.ankle.y - other.ankle.y).max(0.0), self.size) < 1.0;
            let is_flat = !is_lifted && (leg.knee - leg.ankle).normalize().y > UPRIGHT_SHANK;
            Some((leg.ankle - leg.toes).normalize().y.asin()).filter(|pitch| is_flat && pitch.is_finite())
        });
        median(pitches).map_or(USUAL_FOOT_PITCH, |pitch| pitch.clamp(0.0, STEEPEST_FOOT_PITCH))
    }

    pub fn has_heel(&self, side: Side) -> bool {
        self.sides[usize::from(side == Side::Right)].heel.is_some()
    }
}

impl Centres {
    pub fn side(&self, side: Side) -> &Limbs<Vec3> {
        &self.sides[usize::from(side == Side::Right)]
    }
}

/// The sign of X on one side of a body.
pub fn outward(side: Side) -> f32 {
    if side == Side::Right { -1.0 } else { 1.0 }
}

/// Right-handed axes with X exactly along `left`, and Y as near to `up` as that allows.
pub fn axes(left: Vec3, up: Vec3) -> Mat3 {
    let (x, z) = (left.normalize(), left.cross(up).normalize());
    Mat3::from_cols(x, z.cross(x), z)
}

/// Those of the markers that are seen at least half as often as the best. Labs take the inner markers off after the
/// standing trial, and their columns stay in the file.
pub fn worn(body: &Body, mut markers: Vec<usize>) -> Option<Landmark> {
    let frames = spread(body.frames(), SAMPLED_FRAMES);
    let sightings = |marker| frames.clone().filter(|&frame| body.point(frame, marker).is_some()).count();
    let most = markers.iter().map(|&marker| sightings(marker)).max()?;
    markers.retain(|&marker| 2 * sightings(marker) > most);
    (!markers.is_empty()).then_some(Landmark(markers))
}

/// Narrows each side's hip points to the markers from which its centre is estimated.
fn choose_hip_markers(body: &Body, anatomy: &Anatomy, sides: &mut [Limbs<Option<Landmark>>; 2]) -> Hips {
    let is_one_of = |marker: usize, words: &[String]| {
        let name = without_prefix(&body.skeleton.joints[marker].name).to_lowercase();
        words.iter().any(|word| name.contains(word))
    };
    let on_both_sides = |wanted: &dyn Fn(usize) -> bool| {
        let [left, right] =
            sides.each_ref().map(|side| joints_of(&side.hip).iter().copied().find(|&marker| wanted(marker)));
        Some([left?, right?])
    };
    let PelvisWords { front, back, trochanter } = &*PELVIS_WORDS;
    let is_behind = |marker| is_one_of(marker, back);
    let on_pelvis = anatomy.parts().filter(|&(_, role, _)| role == Role::Pelvis).map(|(marker, ..)| marker);
    let sacrum = || worn(body, on_pelvis.clone().filter(|&marker| is_behind(marker)).collect());
    let back = on_both_sides(&is_behind).map_or_else(sacrum, |pair| Some(Landmark(pair.into())));
    // Some labs call the ASIS markers "hip".
    let fronts = on_both_sides(&|marker| is_one_of(marker, front))
        .or_else(|| on_both_sides(&|marker| !is_behind(marker) && !is_one_of(marker, trochanter)));
    let lone_front = sides.iter().zip(Side::BOTH).find_map(|(limbs, side)| {
        let marker = joints_of(&limbs.hip).iter().copied().find(|&marker| is_one_of(marker, front))?;
        on_both_sides(&is_behind).map(|_| (marker, side))
    });
    let (markers, hips) = match (fronts, on_both_sides(&|marker| is_one_of(marker, trochanter)), lone_front) {
        (Some(fronts), ..) if back.is_some() => (fronts, Hips::Asis { back, unseen: None }),
        (_, Some(trochanters), _) => (trochanters, Hips::Trochanters),
        (.., Some((marker, side))) => ([marker; 2], Hips::Asis { back, unseen: Some(side.opposite()) }),
        _ => {
            let middle = body.skeleton.with_role(Role::Pelvis).find(|&marker| !is_behind(marker));
            let lacks_only_hips =
                sides.iter().all(|side| side.hip.is_none() && side.shoulder.is_some() && side.knee.is_some());
            let Some(middle) = middle.filter(|_| lacks_only_hips) else { return Hips::Recorded };
            ([middle; 2], Hips::Middle)
        }
    };
    sides.iter_mut().zip(markers).for_each(|(side, marker)| side.hip = Some(Landmark(vec![marker])));
    hips
}
