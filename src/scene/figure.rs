//! A body at one moment as the camera sees it: where its parts are, how thick, and in what colour.

use std::convert::identity;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::character::Skin;
use super::{Canvas, Colour, Scene};
use crate::body::Anatomy;
use crate::model::{Role, Side, Space};
use crate::viewer::{Actor, Layer, Spot};

/// Radii, as shares of the body's height.
const BONE_RADIUS: f32 = 0.0095;
const HEAD_RADIUS: f32 = 0.056;
/// A joint's radius to its bone's.
const JOINT_TO_BONE: f32 = 1.4;
/// In points, so that a far figure stays visible and a near bone does not fill the picture.
const THINNEST: f32 = 0.9;
const THICKEST: f32 = 22.0;
/// A radius that is easy to see and hides little: the least for a marker, and the most for a bone over a video.
const DOT_RADIUS: f32 = 2.4;
/// Thicknesses, as shares of a limb's. Links between markers are only a guide to the eye.
const LINK_GIRTH: f32 = 0.28;
const MARKER_GIRTH: f32 = 0.7;
/// An overlaid take is thinner, so that the first shows around it where they agree. So are bones over a character.
const OVERLAID_GIRTH: f32 = 0.55;
/// What the solid layer makes of bones that no character fits, such as those of an animal or a 2D take.
const SOLID_GIRTH: f32 = 2.4;
/// A joint with no role is thinner in a skeleton of more joints than this, which has fingers or a face.
const PLAIN_JOINT_COUNT: usize = 40;
/// Hands, or a head and shoulders, are drawn as if the body were at most this many times what is framed.
const MAX_HEIGHT_TO_FRAMED: f32 = 2.2;
/// The head's radius to its distance from the shoulders.
const HEAD_TO_NECK: f32 = 0.45;
/// What the joints may make of the head, as shares of its usual size.
const HEAD_SIZES: RangeInclusive<f32> = 0.6..=1.4;

pub struct Figure<'a> {
    scene: &'a Scene<'a>,
    pub actor: Actor<'a>,
    /// The character that stands for it, if one does.
    pub skin: Option<&'a Skin>,
    /// The height that the radii are shares of.
    height: f32,
    /// How many times as thick as usual it is drawn.
    thickness: f32,
    on_body: Vec<bool>,
    /// Fingers and faces are slender beside limbs, but not when they are all that there is.
    has_limbs: bool,
}

/// A bone in the picture.
pub struct Stick {
    pub joints: [usize; 2],
    pub spots: [Spot; 2],
    /// In points, at each end.
    pub radii: [f32; 2],
    pub side: Side,
}

impl<'a> Figure<'a> {
    pub fn new(scene: &'a Scene, actor: Actor<'a>) -> Self {
        let framing = scene.viewer.framing;
        let height = actor.body.size.min(MAX_HEIGHT_TO_FRAMED * framing.height.max(2.0 * framing.radius));
        let skin = scene.skins.iter().find(|skin| skin.body == actor.id);
        let plain = if scene.shows(Layer::Solid) { SOLID_GIRTH } else { 1.0 };
        let thickness = if scene.viewer.is_overlaid(actor.id) || skin.is_some() { OVERLAID_GIRTH } else { plain };
        let anatomy = Anatomy::of(&actor.body.skeleton);
        let has_limbs = anatomy.parts().any(|(_, role, _)| matches!(role, Role::Shoulder | Role::Elbow | Role::Knee));
        Self { scene, actor, skin, height, thickness, on_body: anatomy.on_body(), has_limbs }
    }

    pub fn colour(&self, side: Side) -> Colour {
        self.scene.colour(self.actor.id, side)
    }

    /// The bones that have both ends and are ahead of the eye, with every point `moved` first, as for a shadow.
    pub fn bones(&self, moved: impl Fn(Vec3) -> Vec3) -> impl Iterator<Item = Stick> {
        let skeleton = &self.actor.body.skeleton;
        skeleton.bones.iter().filter_map(move |bone| {
            let [a, b] = bone.ends;
            let spots = self.scene.lens.segment(moved(self.point(a)?), moved(self.point(b)?))?;
            let girth = if skeleton.is_anatomical() { self.girth(a).min(self.girth(b)) } else { LINK_GIRTH };
            let radii = spots.map(|spot| self.radius(girth, spot));
            Some(Stick { joints: bone.ends, spots, radii, side: self.side_of(bone.ends) })
        })
    }

    /// The joints that are drawn: present, on the body, and ahead of the eye.
    pub fn spots(&self) -> impl Iterator<Item = (usize, Spot)> {
        (0..self.actor.body.joint_count()).filter_map(|joint| Some((joint, self.joint(joint)?.0)))
    }

    /// Where a joint is and its radius in points, if it is drawn.
    pub fn joint(&self, joint: usize) -> Option<(Spot, f32)> {
        let spot = self.scene.lens.point(self.point(joint)?)?;
        let is_marker = !self.actor.body.skeleton.is_anatomical();
        let (girth, least) = if is_marker { (MARKER_GIRTH, DOT_RADIUS) } else { (self.girth(joint), 0.0) };
        Some((spot, (JOINT_TO_BONE * self.radius(girth, spot)).max(least)))
    }

    /// The head's centre and its radius, in the world.
    pub fn head(&self) -> Option<(Vec3, f32)> {
        let ears = self.place(&[Role::Ear], Side::Left).zip(self.place(&[Role::Ear], Side::Right));
        let between_ears = ears.map(|(left, right)| left.midpoint(right));
        let on_face = || self.place(&[Role::Eye, Role::Nose, Role::Ear], None);
        let centre = between_ears.or_else(|| self.place(&[Role::Head], None)).or_else(on_face)?;
        let usual = HEAD_RADIUS * self.height;
        // In a picture people come nearer and go away, and only their own bones tell how large they are.
        let neck = self.place(&[Role::Shoulder], None).filter(|_| self.actor.recording.reading.space != Space::Solid);
        let radius = neck.map_or(usual, |neck| HEAD_TO_NECK * (centre - neck).truncate().length());
        let to_ear = ears.map_or(0.0, |(left, right)| left.distance(right) / 2.0);
        Some((centre, radius.max(to_ear).max(HEAD_SIZES.start() * usual).min(HEAD_SIZES.end() * usual)))
    }

    /// A line from the shoulders to the head, for a skeleton whose face has no bone to the body.
    pub fn missing_neck(&self) -> Option<[Spot; 2]> {
        let skeleton = &self.actor.body.skeleton;
        if skeleton.bones.iter().any(|bone| self.is_on_head(bone.ends[0]) != self.is_on_head(bone.ends[1])) {
            return None;
        }
        let [left, right] = Side::BOTH.map(|side| self.place(&[Role::Shoulder], side));
        self.scene.lens.segment(left?.midpoint(right?), self.head()?.0)
    }

    /// Where the head is, and its radius in points.
    pub fn head_in_picture(&self) -> Option<(Spot, f32)> {
        // A video and a character have the real one.
        let (centre, radius) = self.head().filter(|_| !self.scene.is_over_video() && self.skin.is_none())?;
        let spot = self.scene.lens.point(centre)?;
        Some((spot, radius * self.thickness.min(1.0).sqrt() * spot.scale))
    }

    /// Thin and flat, for a pose of another moment or another version.
    pub fn draw_as_ghost(&self, colour: impl Fn(Side) -> Colour, canvas: &mut Canvas) {
        self.bones(identity).for_each(|bone| bone.draw(0.5, colour(bone.side), canvas));
        if let Some((spot, radius)) = self.head_in_picture() {
            canvas.disc(spot.at, radius, colour(Side::Centre).faded(0.5));
        }
    }

    pub fn is_on_head(&self, joint: usize) -> bool {
        matches!(self.actor.joint(joint).role, Some(Role::Head | Role::Eye | Role::Ear | Role::Nose | Role::Mouth))
    }

    /// A bone between the trunk and a limb belongs to the limb, and one across the body to the trunk.
    fn side_of(&self, ends: [usize; 2]) -> Side {
        match ends.map(|joint| self.actor.joint(joint).side) {
            [Side::Centre, side] | [side, Side::Centre] => side,
            [a, b] if a == b => a,
            _ => Side::Centre,
        }
    }

    /// Where a joint is shown: on the character, while that stands for the bones.
    pub fn point(&self, joint: usize) -> Option<Vec3> {
        let shift = self.skin.filter(|_| !self.scene.shows_skeletons()).and_then(|skin| skin.shifts.get(joint));
        Some(self.actor.point(joint).filter(|_| self.on_body[joint])? + shift.copied().unwrap_or_default())
    }

    fn place(&self, roles: &[Role], side: impl Into<Option<Side>>) -> Option<Vec3> {
        let pose = Some(self.actor.pose().points()).filter(|pose| !pose.is_empty())?;
        Anatomy::of(&self.actor.body.skeleton).place(pose, roles, side)
    }

    fn radius(&self, girth: f32, spot: Spot) -> f32 {
        let thickest = if self.scene.is_over_video() { DOT_RADIUS } else { THICKEST };
        (BONE_RADIUS * self.height * girth * self.thickness * spot.scale).clamp(THINNEST, thickest)
    }

    fn girth(&self, joint: usize) -> f32 {
        match self.actor.joint(joint).role {
            Some(Role::Wrist | Role::Hand | Role::Finger | Role::Thumb) if !self.has_limbs => 1.6,
            Some(Role::Eye | Role::Ear | Role::Nose | Role::Mouth) => 0.32,
            Some(Role::Finger | Role::Thumb) => 0.5,
            Some(Role::Hand | Role::Heel | Role::Foot | Role::Head) => 0.75,
            Some(Role::Wrist | Role::Ankle) => 0.88,
            Some(_) => 1.0,
            None if self.actor.body.joint_count() <= PLAIN_JOINT_COUNT => 0.7,
            None => 0.45,
        }
    }
}

impl Stick {
    /// Draws it flat, this many times as thick as it is.
    pub fn draw(&self, thickness: f32, colour: Colour, canvas: &mut Canvas) {
        canvas.tapered(self.spots.map(|spot| spot.at), self.radii.map(|radius| 2.0 * thickness * radius), colour);
    }
}
