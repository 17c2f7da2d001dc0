//! Bones, joints and heads, in depth order.

use glam::{Vec2, Vec3};

use super::palette::{BLACK, WHITE};
use super::{Canvas, Colour, Scene};
use crate::model::{Body, Pose, Role, Side, Skeleton, Space};
use crate::viewer::{Actor, Spot};

/// Radii, as shares of the body's height.
const BONE_RADIUS: f32 = 0.0095;
const HEAD_RADIUS: f32 = 0.056;
/// A joint's radius to its bone's.
const JOINT_TO_BONE: f32 = 1.4;
/// In points, so that a far figure stays visible and a near bone does not fill the picture.
const RADIUS_RANGE: (f32, f32) = (0.6, 22.0);
/// Below this confidence the tracker only guessed. A Kinect's "inferred" is a half.
const GUESSED_BELOW: f32 = 0.55;
/// Past this many joints on show they are drawn flat, in a third of the shapes.
const MOST_SHADED_JOINTS: usize = 600;
/// Where highlights sit, in radii: the light comes from the upper left.
const LIGHT: Vec2 = Vec2::new(-0.26, -0.3);

/// How thick a body's parts are.
pub struct Build<'a> {
    skeleton: &'a Skeleton,
    /// The height that the radii are shares of.
    height: f32,
    /// How thick a joint with no role is, to a limb.
    unknown_girth: f32,
    /// Whether lengths along the line of sight mean nothing.
    in_picture: bool,
}

enum Part {
    Bone { ends: [Vec2; 2], radii: [f32; 2] },
    Joint { centre: Vec2, radius: f32 },
    Head { centre: Vec2, radius: f32, rim: f32 },
}

/// The bones whose ends are both present: their joints and their points.
pub fn bones(body: &Body, frame: usize) -> impl Iterator<Item = ([usize; 2], [Vec3; 2])> {
    let pose = body.pose(frame);
    let present = move |[a, b]: [usize; 2]| Some(([a, b], [pose.point(a)?, pose.point(b)?]));
    body.skeleton.bones.iter().filter_map(move |bone| present(bone.ends))
}

/// A bone between the trunk and a limb belongs to the limb, and one across the body to the trunk.
pub fn side_of(skeleton: &Skeleton, ends: [usize; 2]) -> Side {
    match ends.map(|joint| skeleton.joints[joint].side) {
        [Side::Centre, side] | [side, Side::Centre] => side,
        [a, b] if a == b => a,
        _ => Side::Centre,
    }
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let mut parts = Vec::new();
    scene.actors.iter().for_each(|actor| collect(scene, actor, &mut parts));
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let shaded = scene.actors.iter().map(|actor| actor.body.joint_count()).sum::<usize>() <= MOST_SHADED_JOINTS;
    for (_, part, colour) in parts {
        match part {
            Part::Bone { ends, radii } if shaded && radii[0] > 1.5 => {
                let across = (ends[1] - ends[0]).normalize_or_zero().perp();
                let lit = [0, 1].map(|end| ends[end] + across * across.dot(LIGHT) * radii[end]);
                canvas.tapered(ends, radii.map(|radius| 2.0 * radius), colour.mix(BLACK, 0.3));
                canvas.tapered(lit, radii.map(|radius| 1.2 * radius), colour);
            }
            Part::Bone { ends, radii } => canvas.tapered(ends, radii.map(|radius| 2.0 * radius), colour),
            Part::Joint { centre, radius } if shaded && radius > 2.0 => {
                canvas.disc(centre, radius, colour.mix(BLACK, 0.22));
                canvas.disc(centre + LIGHT * radius * 0.5, radius * 0.78, colour.mix(WHITE, 0.12));
                canvas.disc(centre + LIGHT * radius, radius * 0.32, colour.mix(WHITE, 0.5));
            }
            Part::Joint { centre, radius } => canvas.disc(centre, radius, colour),
            Part::Head { centre, radius, rim } => {
                canvas.disc(centre, radius, colour);
                canvas.disc(centre, radius - rim, colour.mix(scene.palette.background, 0.8));
            }
        }
    }
}

fn collect(scene: &Scene, actor: &Actor, parts: &mut Vec<(f32, Part, Colour)>) {
    let (build, pose, skeleton) = (Build::of(scene, actor), actor.body.pose(actor.frame), &*actor.body.skeleton);
    let colours = [Side::Centre, Side::Left, Side::Right].map(|side| scene.colour(actor, side));
    let colour = |side: Side, joints: &[usize]| {
        let guessed = |&joint: &usize| actor.body.confidence(actor.frame, joint).is_some_and(|c| c < GUESSED_BELOW);
        colours[side as usize].mix(scene.palette.background, if joints.iter().any(guessed) { 0.55 } else { 0.0 })
    };
    // A joint goes over the ends of its own bones, and the head under the face.
    let mut nearest_bone = vec![f32::INFINITY; skeleton.joints.len()];
    let mut behind_face = f32::NEG_INFINITY;
    for (ends, [from, to]) in bones(actor.body, actor.frame) {
        let Some(spots) = scene.lens.segment(from, to) else { continue };
        let depth = (spots[0].depth + spots[1].depth) / 2.0;
        ends.iter().for_each(|&joint| nearest_bone[joint] = nearest_bone[joint].min(depth));
        if ends.iter().any(|&joint| build.is_on_head(joint)) {
            behind_face = behind_face.max(depth);
        }
        let bone = Part::Bone { ends: spots.map(|s| s.at), radii: spots.map(|spot| build.bone_radius(ends, spot)) };
        parts.push((depth, bone, colour(side_of(skeleton, ends), &ends)));
    }
    for (joint, spot) in pose.present().filter_map(|(joint, point)| Some((joint, scene.lens.point(point)?))) {
        if build.is_on_head(joint) {
            behind_face = behind_face.max(spot.depth);
        }
        let part = Part::Joint { centre: spot.at, radius: build.joint_radius(joint, spot) };
        parts.push((spot.depth.min(nearest_bone[joint]), part, colour(skeleton.joints[joint].side, &[joint])));
    }
    if let Some((spot, radius)) =
        build.head(pose).and_then(|(centre, radius)| Some((scene.lens.point(centre)?, radius)))
    {
        let radius = radius * spot.scale;
        let head = Part::Head { centre: spot.at, radius, rim: (0.1 * radius).max(1.0) };
        parts.push((behind_face.max(spot.depth).next_up(), head, colours[0]));
    }
}

impl<'a> Build<'a> {
    pub fn of(scene: &Scene, actor: &Actor<'a>) -> Self {
        let (skeleton, framing) = (&*actor.body.skeleton, scene.viewer.framing);
        // A pair of hands or a head and shoulders is framed much larger than a whole body.
        let height = actor.body.size.min(2.2 * framing.height.max(2.0 * framing.radius));
        let unknown_girth = if skeleton.joints.len() <= 40 { 0.7 } else { 0.45 };
        Self { skeleton, height, unknown_girth, in_picture: actor.recording.reading.space != Space::Solid }
    }

    pub fn bone_radius(&self, [a, b]: [usize; 2], spot: Spot) -> f32 {
        // Links between markers are only a guide to the eye.
        let girth = if self.skeleton.is_anatomical() { self.girth(a).min(self.girth(b)) } else { 0.28 };
        self.radius(girth, spot)
    }

    pub fn joint_radius(&self, joint: usize, spot: Spot) -> f32 {
        JOINT_TO_BONE * self.radius(if self.skeleton.is_anatomical() { self.girth(joint) } else { 0.7 }, spot).max(0.9)
    }

    /// Its centre and its radius in the world.
    pub fn head(&self, pose: Pose) -> Option<(Vec3, f32)> {
        let ears = pose.part(Role::Ear, Side::Left).zip(pose.part(Role::Ear, Side::Right));
        let between_ears = ears.map(|(left, right)| (left + right) / 2.0);
        let face = pose.middle(&[Role::Eye, Role::Nose, Role::Ear]);
        let centre = between_ears.or_else(|| pose.middle(&[Role::Head])).or(face)?;
        // In a picture people come nearer and go away, and only their own bones tell how large they are.
        let neck = pose.middle(&[Role::Shoulder]).filter(|_| self.in_picture);
        let from_neck = neck.map(|neck| 0.45 * (centre - neck).truncate().length());
        let usual = HEAD_RADIUS * self.height;
        Some((centre, from_neck.map_or(usual, |radius| radius.max(0.6 * usual).min(1.6 * usual))))
    }

    fn radius(&self, girth: f32, spot: Spot) -> f32 {
        (BONE_RADIUS * self.height * girth * spot.scale).max(RADIUS_RANGE.0).min(RADIUS_RANGE.1)
    }

    fn girth(&self, joint: usize) -> f32 {
        match self.skeleton.joints[joint].role {
            Some(Role::Eye | Role::Ear | Role::Nose | Role::Mouth) => 0.32,
            Some(Role::Finger | Role::Thumb) => 0.42,
            Some(Role::Hand | Role::Heel | Role::Foot | Role::Head) => 0.75,
            Some(Role::Wrist | Role::Ankle) => 0.88,
            Some(_) => 1.0,
            None => self.unknown_girth,
        }
    }

    fn is_on_head(&self, joint: usize) -> bool {
        matches!(self.skeleton.joints[joint].role, Some(Role::Head | Role::Eye | Role::Ear | Role::Nose | Role::Mouth))
    }
}
