//! Bones, joints and heads, lit and in depth order.

use glam::Vec2;

use super::figure::{Figure, Stick};
use super::palette::{BLACK, WHITE};
use super::{Canvas, Colour, Scene};
use crate::model::Side;
use crate::viewer::Spot;

/// Below this confidence the tracker only guessed. A Kinect's "inferred" is a half.
const GUESSED_BELOW: f32 = 0.55;
/// How far a guessed part fades into the background.
const GUESSED_FADE: f32 = 0.55;
/// Each further take counts as this many body sizes nearer, or takes that agree would make a patchwork.
const OVERLAY_LIFT: f32 = 0.05;
/// Past this many joints on show they are drawn flat, in a third of the shapes.
const MOST_LIT_JOINTS: usize = 600;
/// A part with a smaller radius, in points, has no room for light and shade.
const SMALLEST_LIT: f32 = 1.6;
/// Where highlights sit, in radii: the light comes from the upper left.
const LIGHT: Vec2 = Vec2::new(-0.26, -0.3);

struct Part {
    depth: f32,
    form: Form,
    colour: Colour,
}

enum Form {
    Bone(Stick),
    Joint { centre: Vec2, radius: f32 },
    Head { centre: Vec2, radius: f32, neck: Option<[Spot; 2]> },
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let mut parts: Vec<Part> = scene.figures().flat_map(|figure| parts_of(&figure, scene.palette.background)).collect();
    parts.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    let is_lit = scene.actors.iter().map(|actor| actor.body.joint_count()).sum::<usize>() <= MOST_LIT_JOINTS;
    for Part { form, colour, .. } in parts {
        match form {
            Form::Bone(bone) if is_lit && bone.radii[0] > SMALLEST_LIT => lit_bone(&bone, colour, canvas),
            Form::Bone(bone) => bone.draw(1.0, colour, canvas),
            Form::Joint { centre, radius } if is_lit && radius > SMALLEST_LIT => {
                canvas.disc(centre, radius, colour.mix(BLACK, 0.22));
                canvas.disc(centre + LIGHT * radius * 0.5, radius * 0.78, colour.mix(WHITE, 0.12));
                canvas.disc(centre + LIGHT * radius, radius * 0.32, colour.mix(WHITE, 0.5));
            }
            Form::Joint { centre, radius } => canvas.disc(centre, radius, colour),
            Form::Head { centre, radius, neck } => {
                let rim = (0.1 * radius).max(1.0);
                canvas.stroke(neck, rim, colour);
                canvas.disc(centre, radius, colour);
                canvas.disc(centre, radius - rim, colour.mix(scene.palette.background, 0.8));
            }
        }
    }
}

fn lit_bone(bone: &Stick, colour: Colour, canvas: &mut Canvas) {
    let across = (bone.spots[1].at - bone.spots[0].at).normalize_or_zero().perp();
    let highlight = [0, 1].map(|end| bone.spots[end].at + across * across.dot(LIGHT) * bone.radii[end]);
    bone.draw(1.0, colour.mix(BLACK, 0.3), canvas);
    canvas.tapered(highlight, bone.radii.map(|radius| 1.2 * radius), colour);
}

/// A joint goes over the ends of its own bones, and the head under the face.
fn parts_of(figure: &Figure, background: Colour) -> Vec<Part> {
    let actor = figure.actor;
    let is_guessed = |&joint: &usize| actor.body.confidence(actor.frame, joint).is_some_and(|c| c < GUESSED_BELOW);
    let colour = |side: Side, joints: &[usize]| {
        figure.colour(side).mix(background, if joints.iter().any(is_guessed) { GUESSED_FADE } else { 0.0 })
    };
    let mut parts = Vec::new();
    let mut nearest_bone = vec![f32::INFINITY; actor.body.joint_count()];
    let mut behind_face = f32::NEG_INFINITY;
    for bone in figure.bones() {
        let depth = bone.spots[0].depth.midpoint(bone.spots[1].depth);
        for joint in bone.joints {
            nearest_bone[joint] = nearest_bone[joint].min(depth);
            if figure.is_on_head(joint) {
                behind_face = behind_face.max(depth);
            }
        }
        parts.push(Part { depth, colour: colour(bone.side, &bone.joints), form: Form::Bone(bone) });
    }
    for (joint, bone_depth) in nearest_bone.into_iter().enumerate() {
        let Some((spot, radius)) = figure.joint(joint) else { continue };
        if figure.is_on_head(joint) {
            behind_face = behind_face.max(spot.depth);
        }
        let form = Form::Joint { centre: spot.at, radius };
        parts.push(Part { depth: spot.depth.min(bone_depth), form, colour: colour(actor.joint(joint).side, &[joint]) });
    }
    if let Some((spot, radius)) = figure.head_in_picture() {
        let form = Form::Head { centre: spot.at, radius, neck: figure.missing_neck() };
        parts.push(Part { depth: behind_face.max(spot.depth).next_up(), form, colour: figure.colour(Side::Centre) });
    }
    for part in &mut parts {
        part.depth -= OVERLAY_LIFT * actor.body.size * actor.id.take as f32;
    }
    parts
}
