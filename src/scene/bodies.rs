//! Bones, joints and heads, lit and in depth order.

use std::convert::identity;

use glam::Vec2;

use super::figure::{Figure, Stick};
use super::palette::{BLACK, WHITE};
use super::{Canvas, Colour, Scene};
use crate::model::Side;
use crate::viewer::Spot;

/// How far a guessed piece fades into the background.
const GUESSED_FADE: f32 = 0.55;
/// Each further take counts as this many body sizes nearer, or takes that agree would make a patchwork.
const OVERLAY_LIFT: f32 = 0.05;
/// Past this many joints on show they are drawn flat, in a third of the shapes.
const MAX_LIT_JOINTS: usize = 600;
/// A piece with a smaller radius, in points, has no room for light and shade.
const SMALLEST_LIT: f32 = 1.6;
/// Where highlights sit, in radii: the light comes from the upper left.
const LIGHT: Vec2 = Vec2::new(-0.26, -0.3);

struct Piece {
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
    let shown = scene.figures().filter(|figure| figure.skin.is_none() || scene.shows_skeletons());
    let mut pieces: Vec<Piece> = shown.flat_map(|figure| pieces_of(scene, &figure)).collect();
    pieces.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    let is_lit = scene.actors.iter().map(|actor| actor.body.joint_count()).sum::<usize>() <= MAX_LIT_JOINTS;
    for Piece { form, colour, .. } in pieces {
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
fn pieces_of(scene: &Scene, figure: &Figure) -> Vec<Piece> {
    let (actor, mut pieces) = (figure.actor, Vec::new());
    let mut add = |depth: f32, form: Form, side: Side, joints: &[usize]| {
        let is_guessed = joints.iter().any(|&joint| actor.body.is_guessed(actor.frame, joint));
        let colour = figure.colour(side).mix(scene.palette.background, if is_guessed { GUESSED_FADE } else { 0.0 });
        pieces.push(Piece { depth: depth - OVERLAY_LIFT * actor.body.size * actor.id.take as f32, form, colour });
    };
    let (mut nearest_bone, mut behind_face) = (vec![f32::INFINITY; actor.body.joint_count()], f32::NEG_INFINITY);
    for bone in figure.bones(identity) {
        let Stick { joints, spots, side, .. } = bone;
        let depth = spots[0].depth.midpoint(spots[1].depth);
        joints.iter().for_each(|&joint| nearest_bone[joint] = nearest_bone[joint].min(depth));
        if joints.iter().any(|&joint| figure.is_on_head(joint)) {
            behind_face = behind_face.max(depth);
        }
        add(depth, Form::Bone(bone), side, &joints);
    }
    for (joint, bone_depth) in nearest_bone.into_iter().enumerate() {
        let Some((spot, radius)) = figure.joint(joint) else { continue };
        if figure.is_on_head(joint) {
            behind_face = behind_face.max(spot.depth);
        }
        add(spot.depth.min(bone_depth), Form::Joint { centre: spot.at, radius }, actor.joint(joint).side, &[joint]);
    }
    if let Some((spot, radius)) = figure.head_in_picture() {
        let head = Form::Head { centre: spot.at, radius, neck: figure.missing_neck() };
        add(behind_face.max(spot.depth).next_up(), head, Side::Centre, &[]);
    }
    pieces
}
