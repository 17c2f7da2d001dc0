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

/// The centres of one side of a body.
#[derive(Debug, Clone, Copy)]
pub struct Limbs {
    /// The side of the head.
    pub temple: Vec3,
    pub shoulder: Vec3,
    pub elbow: Vec3,
    pub wrist: Vec3,
    pub hand: Vec3,
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub heel: Vec3,
    pub toes: Vec3,
}

/// The joint centres in one frame. Axes are +X to the person's left, +Y up the body and +Z forwards.
#[derive(Debug, Clone, Copy)]
pub struct Centres {
    /// Left, then right.
    pub sides: [Limbs; 2],
    /// Between the hips.
    pub pelvis: Vec3,
    /// Between the shoulders.
    pub chest: Vec3,
    pub head: Vec3,
    pub pelvis_axes: Mat3,
    pub chest_axes: Mat3,
}

/// Knows which of a body's points give each centre. A part that the body lacks has none.
#[derive(Debug, Clone)]
pub struct CentreFinder {
    /// For each role, left and right.
    parts: Vec<[Landmark; 2]>,
    /// Stands for the chest where the shoulders are not recorded.
    upper_back: Landmark,
    head: Landmark,
    hips: Hips,
    size: f32,
}

#[derive(Debug, Clone)]
enum Hips {
    /// The points are joint centres already.
    Recorded,
    /// The hip points are the ASIS markers, and these are on the back of the pelvis.
    Asis {
        back: Landmark,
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

fn place(landmark: &Landmark, pose: Pose) -> Vec3 {
    landmark.mean(|joint| pose.point(joint)).unwrap_or(Vec3::NAN)
}

impl CentreFinder {
    pub fn of(body: &Body) -> Self {
        let anatomy = Anatomy::of(&body.skeleton);
        let with_role = |role, side| part(body, &anatomy, role, side);
        let parts = Role::all().map(|role| Side::BOTH.map(|side| with_role(role, side).unwrap_or_default())).collect();
        let back = [Role::Neck, Role::Chest, Role::Spine].into_iter().find_map(|role| with_role(role, Side::Centre));
        let head = anatomy.select(|role, _| role == Role::Head).and_then(|head| worn(body, head.0));
        let [upper_back, head] = [back, head].map(Option::unwrap_or_default);
        let mut finder = Self { parts, upper_back, head, hips: Hips::Recorded, size: body.size };
        if !body.skeleton.is_anatomical() {
            finder.choose_hip_markers(body, &anatomy);
        }
        finder
    }

    /// Those that give the centre of a part.
    pub fn points(&self, role: Role, side: Side) -> &[usize] {
        &self.parts[role as usize][usize::from(side == Side::Right)].0
    }

    fn has_both(&self, role: Role) -> bool {
        self.parts[role as usize].iter().all(|part| !part.0.is_empty())
    }

    pub fn locate(&self, pose: Pose) -> Centres {
        let [mut left, mut right] = [0, 1].map(|side| {
            let at = |role: Role| place(&self.parts[role as usize][side], pose);
            let [temple, shoulder, elbow, wrist, hand] =
                [Role::Head, Role::Shoulder, Role::Elbow, Role::Wrist, Role::Hand].map(at);
            let [hip, knee, ankle, heel, toes] = [Role::Hip, Role::Knee, Role::Ankle, Role::Heel, Role::Foot].map(at);
            Limbs { temple, shoulder, elbow, wrist, hand, hip, knee, ankle, heel, toes }
        });
        if matches!(self.hips, Hips::Middle) {
            let trunk = left.shoulder.midpoint(right.shoulder) - left.hip;
            let to_left = (left.shoulder - right.shoulder).reject_from(trunk).normalize() * HIP_FROM_MIDDLE * self.size;
            (left.hip, right.hip) = (left.hip + to_left, right.hip - to_left);
        }
        if let Hips::Asis { back, unseen: Some(side) } = &self.hips {
            let [a, b] = [0, 1].map(|at| pose.point(back.0[at]).unwrap_or(Vec3::NAN));
            let hip = if *side == Side::Left { &mut left.hip } else { &mut right.hip };
            *hip -= 2.0 * (*hip - a.midpoint(b)).project_onto(a - b);
        }
        let (hip_line, between_hips) = (left.hip - right.hip, left.hip.midpoint(right.hip));
        let has_shoulders = self.has_both(Role::Shoulder);
        let chest = if has_shoulders { left.shoulder.midpoint(right.shoulder) } else { place(&self.upper_back, pose) };
        let pelvis_axes = if let Hips::Asis { back, .. } = &self.hips {
            let plane = axes(hip_line, (between_hips - place(back, pose)).cross(hip_line));
            [left.hip, right.hip] = [1.0, -1.0].map(|outward| {
                between_hips + plane * (HIP_FROM_ASIS.with_x(HIP_FROM_ASIS.x * outward) * hip_line.length())
            });
            plane * Mat3::from_rotation_x(-STANDING_PELVIC_TILT)
        } else {
            // Two hips do not show how the pelvis tilts, so it is taken to follow the trunk.
            axes(hip_line, if has_shoulders || !self.upper_back.0.is_empty() { chest - between_hips } else { Vec3::Y })
        };
        let pelvis = left.hip.midpoint(right.hip);
        let up = if self.has_both(Role::Hip) { (chest - pelvis).normalize() } else { Vec3::Y };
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
        for (limbs, side) in centres.sides.iter_mut().zip(Side::BOTH) {
            let inward = centres.pelvis_axes.x_axis * -outward(side);
            let inside = |marker: Vec3, role, above: Vec3, depth: f32| match self.points(role, side) {
                [_] => marker + inward.reject_from(above - marker).normalize() * depth * self.size,
                _ => marker,
            };
            if matches!(self.hips, Hips::Trochanters) {
                limbs.hip += inward * TROCHANTER_DEPTH * self.size;
            }
            limbs.knee = inside(limbs.knee, Role::Knee, limbs.hip, KNEE_DEPTH);
            limbs.ankle = inside(limbs.ankle, Role::Ankle, limbs.knee, ANKLE_DEPTH);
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

    /// Narrows each side's hip points to the markers from which its centre is estimated.
    fn choose_hip_markers(&mut self, body: &Body, anatomy: &Anatomy) {
        let is_one_of = |marker: usize, words: &[String]| {
            let name = without_prefix(&body.skeleton.joints[marker].name).to_lowercase();
            words.iter().any(|word| name.contains(word))
        };
        let on_each_side = |wanted: &dyn Fn(usize) -> bool| {
            Side::BOTH.map(|side| self.points(Role::Hip, side).iter().copied().find(|&marker| wanted(marker)))
        };
        let both = |[left, right]: [Option<usize>; 2]| Some([left?, right?]);
        let PelvisWords { front, back, trochanter } = &*PELVIS_WORDS;
        let [named_fronts, backs, trochanters] =
            [front, back, trochanter].map(|words| on_each_side(&|marker| is_one_of(marker, words)));
        // Some labs call the ASIS markers "hip".
        let others = on_each_side(&|marker| !is_one_of(marker, back) && !is_one_of(marker, trochanter));
        let lone_front = named_fronts.into_iter().zip(Side::BOTH).find_map(|(marker, side)| Some((marker?, side)));
        let is_behind = |&marker: &usize| is_one_of(marker, back);
        let on_pelvis = anatomy.parts().filter(|&(_, role, _)| role == Role::Pelvis).map(|(marker, ..)| marker);
        let sacrum = || worn(body, on_pelvis.filter(is_behind).collect());
        let behind = both(backs).map_or_else(sacrum, |pair| Some(Landmark(pair.into())));
        let middle = body.skeleton.with_role(Role::Pelvis).find(|marker| !is_behind(marker));
        let lacks_only_hips =
            on_each_side(&|_| true) == [None; 2] && self.has_both(Role::Shoulder) && self.has_both(Role::Knee);
        let (markers, hips) = match (both(named_fronts).or(both(others)), both(trochanters), lone_front, behind) {
            (Some(fronts), .., Some(back)) => (fronts, Hips::Asis { back, unseen: None }),
            (_, Some(trochanters), ..) => (trochanters, Hips::Trochanters),
            (.., Some((marker, side)), Some(back)) if both(backs).is_some() => {
                ([marker; 2], Hips::Asis { back, unseen: Some(side.opposite()) })
            }
            _ if let Some(middle) = middle.filter(|_| lacks_only_hips) => ([middle; 2], Hips::Middle),
            _ => return,
        };
        (self.parts[Role::Hip as usize], self.hips) = (markers.map(|marker| Landmark(vec![marker])), hips);
    }
}

impl Centres {
    pub fn side(&self, side: Side) -> &Limbs {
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
