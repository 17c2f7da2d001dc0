//! The pieces of a solid body, built around whichever joints a skeleton has.

use glam::Vec3;

use crate::model::{Pose, Role, Side, Space};
use crate::scene::figure::Figure;

/// The pieces of a limb: the roles at its ends, with the radius at each as a share of the body's height.
const LIMBS: [[(Role, f32); 2]; 4] = [
    [(Role::Shoulder, SHOULDER_RADIUS), (Role::Elbow, 0.022)],
    [(Role::Elbow, 0.022), (Role::Wrist, 0.015)],
    [(Role::Hip, 0.043), (Role::Knee, 0.030)],
    [(Role::Knee, 0.030), (Role::Ankle, 0.019)],
];
/// Hands and feet, which take whichever of these joints there are besides the first.
const EXTREMITIES: [&[(Role, f32)]; 2] =
    [&[(Role::Wrist, 0.015), (Role::Hand, 0.018)], &[(Role::Ankle, 0.021), (Role::Heel, 0.017), (Role::Foot, 0.016)]];
/// Half the trunk's thickness at the chest, the waist and the hips, and the radii of a shoulder and the neck.
const CHEST_RADIUS: f32 = 0.050;
const WAIST_RADIUS: f32 = 0.042;
const HIP_RADIUS: f32 = 0.046;
const SHOULDER_RADIUS: f32 = 0.029;
const NECK_RADIUS: f32 = 0.022;
/// How far up from the hips to the shoulders the waist and the chest are.
const WAIST_LEVEL: f32 = 0.4;
const CHEST_LEVEL: f32 = 0.88;
/// The radius of a bone of what is no person, such as a hand or an animal, as a share of its length.
const BONE_GIRTH: f32 = 0.13;
/// That radius is at most this share of the body's size.
const THICKEST_BONE: f32 = 0.03;
const TRUNK_ROLES: [Role; 7] =
    [Role::Neck, Role::Chest, Role::Spine, Role::Pelvis, Role::Clavicle, Role::Shoulder, Role::Hip];

/// The convex hull of some balls.
#[derive(Default)]
pub struct Piece {
    pub balls: Vec<Ball>,
    pub side: Side,
    /// The joints that it is built on. It is faint while one of them is guessed.
    pub joints: Vec<usize>,
    /// Further joints that are inside it.
    pub covers: Vec<usize>,
    pub front: Option<Front>,
}

#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

/// What shows the way in which a piece faces.
#[derive(Clone, Copy)]
pub enum Front {
    /// A dark band across a head.
    Visor { head: Ball, forward: Vec3, up: Vec3 },
    /// A pale triangle on a chest.
    Plate { corners: [Vec3; 3], forward: Vec3 },
}

pub fn pieces(figure: &Figure) -> Vec<Piece> {
    let skeleton = &figure.actor.body.skeleton;
    let has_both = |role| Side::BOTH.into_iter().all(|side| skeleton.find(role, side).is_some());
    if LIMBS.iter().any(|ends| ends.iter().all(|&(role, _)| has_both(role))) {
        let builder = Builder { figure, pose: figure.actor.pose() };
        Side::BOTH.into_iter().flat_map(|side| builder.limbs(side)).chain(builder.trunk_and_head()).collect()
    } else {
        thick_bones(figure)
    }
}

fn thick_bones(figure: &Figure) -> Vec<Piece> {
    let skeleton = &figure.actor.body.skeleton;
    let bones = skeleton.bones.iter().filter(|bone| bone.rigid && skeleton.is_anatomical());
    let piece = |ends: [usize; 2]| {
        let centres = [figure.actor.point(ends[0])?, figure.actor.point(ends[1])?];
        let radius = (BONE_GIRTH * centres[0].distance(centres[1])).min(THICKEST_BONE * figure.height);
        let balls = centres.map(|centre| Ball { centre, radius }).into();
        Some(Piece { balls, side: figure.side_of(ends), joints: ends.into(), ..Piece::default() })
    };
    bones.filter_map(|bone| piece(bone.ends)).collect()
}

struct Builder<'a> {
    figure: &'a Figure<'a>,
    pose: Pose<'a>,
}

impl Builder<'_> {
    fn limbs(&self, side: Side) -> impl Iterator<Item = Piece> {
        let plans = LIMBS.iter().map(|ends| &ends[..]).chain(EXTREMITIES);
        plans.filter_map(move |plan| {
            let ball = |&(role, girth): &(Role, f32)| Some(self.ball(self.pose.part(role, side)?, girth));
            let balls: Vec<Ball> = plan.iter().filter_map(ball).collect();
            let joints = self.joints_where(|role, own| own == side && plan.iter().any(|&(wanted, _)| wanted == role));
            (balls.len() > 1).then(|| Piece { balls, side, joints, ..Piece::default() })
        })
    }

    fn trunk_and_head(&self) -> Vec<Piece> {
        let pair = |role| Some([self.pose.part(role, Side::Left)?, self.pose.part(role, Side::Right)?]);
        match (pair(Role::Shoulder), pair(Role::Hip)) {
            (Some(shoulders), Some(hips)) => self.whole_trunk(shoulders, hips),
            (Some([left, right]), None) => {
                let yoke = Piece {
                    balls: [left, right].map(|end| self.ball(end, SHOULDER_RADIUS)).into(),
                    ..Piece::default()
                };
                [yoke].into_iter().chain(self.neck_and_head((left + right) / 2.0, left - right)).collect()
            }
            (None, Some(hips)) => {
                vec![Piece { balls: hips.map(|hip| self.ball(hip, HIP_RADIUS)).into(), ..Piece::default() }]
            }
            (None, None) => Vec::new(),
        }
    }

    /// Both pairs are left, then right.
    fn whole_trunk(&self, shoulders: [Vec3; 2], hips: [Vec3; 2]) -> Vec<Piece> {
        let [top, bottom] = [shoulders, hips].map(|[left, right]| (left + right) / 2.0);
        let across = |level: f32| (hips[0] - hips[1]).lerp(shoulders[0] - shoulders[1], level) / 2.0;
        // The spine's own joints bend the trunk at the waist. Markers lie on the skin, and would pull it backwards.
        let spine = self.pose.middle(&[Role::Spine]).filter(|_| self.figure.actor.body.skeleton.is_anatomical());
        let bend = spine.map_or(Vec3::ZERO, |spine| (spine - bottom).reject_from(top - bottom));
        let waist = bottom.lerp(top, WAIST_LEVEL) + if bend.is_finite() { bend } else { Vec3::ZERO };
        let chest = waist.lerp(top, (CHEST_LEVEL - WAIST_LEVEL) / (1.0 - WAIST_LEVEL));
        let bar = |middle: Vec3, reach: Vec3, girth| [middle + reach, middle - reach].map(|end| self.ball(end, girth));
        let waist_bar = bar(waist, 0.3 * across(WAIST_LEVEL), WAIST_RADIUS);
        let chest_bar = bar(chest, 0.55 * across(1.0), CHEST_RADIUS);

        let up = (top - waist).normalize_or_zero();
        let forward = across(1.0).cross(up).normalize_or_zero();
        let plate = [chest_bar[0].centre, chest_bar[1].centre, chest.lerp(waist, 0.6)];
        let corners = plate.map(|corner| corner.lerp(chest, 0.25) + 0.95 * forward * chest_bar[0].radius);
        let yoke = shoulders.map(|shoulder| self.ball(shoulder, SHOULDER_RADIUS));
        let upper = Piece {
            balls: [chest_bar, waist_bar, yoke].concat(),
            covers: self.joints_where(|role, _| TRUNK_ROLES.contains(&role)),
            front: self.has_depth().then_some(Front::Plate { corners, forward }),
            ..Piece::default()
        };
        let lower =
            Piece { balls: [waist_bar, bar(bottom, 0.7 * across(0.0), HIP_RADIUS)].concat(), ..Piece::default() };
        [lower, upper].into_iter().chain(self.neck_and_head(top, across(1.0))).collect()
    }

    /// The head looks where its nose points, or else squarely to `leftward`, which is across the shoulders.
    fn neck_and_head(&self, shoulders: Vec3, leftward: Vec3) -> Vec<Piece> {
        let Some((centre, radius)) = self.figure.head() else { return Vec::new() };
        let (head, up) = (Ball { centre, radius }, (centre - shoulders).normalize_or_zero());
        let to_nose = self.pose.middle(&[Role::Nose]).map(|nose| nose - centre);
        let gaze = to_nose.filter(|to_nose| to_nose.length() > radius / 2.0).unwrap_or(leftward.cross(up));
        let forward = gaze.reject_from_normalized(up).try_normalize().filter(|_| self.has_depth());
        let front = forward.map(|forward| Front::Visor { head, forward, up });
        let jaw = Ball { centre: centre - up * 0.42 * radius, radius: 0.8 * radius };
        let covers = (0..self.figure.actor.body.joint_count()).filter(|&joint| self.figure.is_on_head(joint)).collect();
        let neck = [shoulders, jaw.centre].map(|end| self.ball(end, NECK_RADIUS)).into();
        vec![
            Piece { balls: neck, ..Piece::default() },
            Piece { balls: vec![head, jaw], covers, front, ..Piece::default() },
        ]
    }

    fn has_depth(&self) -> bool {
        self.figure.actor.recording.reading.space != Space::Flat
    }

    fn ball(&self, centre: Vec3, girth: f32) -> Ball {
        Ball { centre, radius: girth * self.figure.height }
    }

    fn joints_where(&self, is_wanted: impl Fn(Role, Side) -> bool) -> Vec<usize> {
        let joints = self.figure.actor.body.skeleton.joints.iter().enumerate();
        let wanted = joints.filter(|(_, joint)| joint.role.is_some_and(|role| is_wanted(role, joint.side)));
        wanted.map(|(index, _)| index).collect()
    }
}
