//! The grid, and what lies on or near it: shadows and foot pads.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::palette::{LEFT_PAD, RIGHT_PAD};
use super::{Canvas, Colour, Scene};
use crate::model::Side;
use crate::viewer::{Actor, Layer, Rect, Theme, at_height, circle};

const CELL_M: f32 = 0.5;
/// Cells from the middle of the grid to where it has faded away.
const REACH_CELLS: i32 = 9;
/// Cells across the picture at which the grid has its usual size.
const USUAL_CELLS_IN_VIEW: f32 = 8.0;
/// The opacity of the lines in the middle of the grid.
const FLOOR_STRENGTH: f32 = 0.2;
const PAPER_STRENGTH: f32 = 0.08;
const PAD_SIDE_M: f32 = 0.4;
/// How far a shadow falls for each unit of height. A steep light keeps it near the feet, where it shows contact.
const SHADOW_SLANT: Vec2 = Vec2::new(0.3, -0.18);
/// A shadow's thickness to its bone's.
const SHADOW_THICKNESS: f32 = 0.8;

pub struct Pad {
    pub outline: Vec<Vec2>,
    height: f32,
    colour: Colour,
}

/// A floor under solid data; behind data from a picture, a wall of squared paper.
pub fn grid(scene: &Scene, canvas: &mut Canvas) {
    let (lens, target) = (&scene.lens, scene.lens.target());
    let (origin, axes, strength) = match scene.floor() {
        Some(floor) => (Vec3::Y * floor, [Vec3::X, Vec3::Z], FLOOR_STRENGTH),
        None => (Vec3::Z * scene.viewer.framing.middle.z, [Vec3::X, Vec3::Y], PAPER_STRENGTH),
    };
    let cell = cell_size(scene);
    let middle = Vec2::from(axes.map(|axis| axis.dot(target))) / cell;
    let world = |cells: Vec2| origin + (axes[0] * cells.x + axes[1] * cells.y) * cell;
    // Seen edge on, the lines pile up into one.
    let slant = if lens.parallel { lens.forward() } else { (world(middle) - lens.eye).normalize_or_zero() };
    let strength = strength * (0.35 + 4.0 * slant.dot(axes[0].cross(axes[1])).abs()).min(1.0);
    for row in -REACH_CELLS..=REACH_CELLS {
        for column in -REACH_CELLS..=REACH_CELLS {
            let corner = middle.round() + Vec2::new(column as f32, row as f32);
            for step in [Vec2::X, Vec2::Y] {
                let nearness = 1.0 - (corner + step / 2.0).distance(middle) / REACH_CELLS as f32;
                let colour = scene.palette.ink.faded(strength * nearness * nearness.abs().sqrt());
                if colour.is_visible() {
                    canvas.stroke(lens.segment(world(corner), world(corner + step)), 1.0, colour);
                }
            }
        }
    }
}

/// Half a metre at the usual zoom, doubled or halved so that the grid neither blurs nor vanishes.
fn cell_size(scene: &Scene) -> f32 {
    let usual = CELL_M * scene.viewer.metre();
    let in_view = scene.viewer.size().max_element() / scene.lens.scale();
    let cells_in_view = in_view.min(2.0 * scene.lens.distance) / usual;
    let doublings = (cells_in_view / USUAL_CELLS_IN_VIEW).log2();
    usual * doublings.trunc().exp2()
}

pub fn shadows(scene: &Scene, canvas: &mut Canvas) {
    // A parallel view is for measuring, and a shadow in it would pass for a second body.
    let Some(floor) = scene.floor().filter(|&floor| scene.lens.eye.y > floor && !scene.lens.parallel) else { return };
    let cast = |point: Vec3| at_height(point.xz() + SHADOW_SLANT * (point.y - floor).max(0.0), floor);
    let colour = scene.palette.shadow;
    for figure in scene.figures() {
        for bone in figure.bones_moved(cast) {
            bone.draw(SHADOW_THICKNESS, colour, canvas);
            canvas.disc(bone.spots[1].at, SHADOW_THICKNESS * bone.radii[1], colour);
        }
        if let Some((centre, radius)) = figure.head() {
            let rim: Vec<Vec3> = circle(cast(centre).xz(), radius, 16).map(|place| at_height(place, floor)).collect();
            canvas.polygon(scene.lens.polygon(&rim), colour);
        }
    }
}

/// They are drawn before any figure, so they never hide a foot.
pub fn pads(scene: &Scene, canvas: &mut Canvas) {
    let mut pads: Vec<Pad> = scene.actors.iter().flat_map(|actor| pads_of(scene, actor)).collect();
    // Of two level squares, the one nearer to the eye's height is in front.
    let from_eye_level = |pad: &Pad| (pad.height - scene.lens.eye.y).abs();
    pads.sort_by(|a, b| from_eye_level(b).total_cmp(&from_eye_level(a)));
    for Pad { outline, colour, .. } in pads {
        let rim = if scene.viewer.options.theme == Theme::Light { colour.mix(scene.palette.ink, 0.25) } else { colour };
        canvas.outline(&outline, 1.0, rim);
        canvas.polygon(outline, colour);
    }
}

/// The pads on show under a body's feet. Of overlaid takes only the first has them.
pub fn pads_of(scene: &Scene, actor: &Actor) -> Vec<Pad> {
    if !scene.viewer.layers.has(Layer::Pads) || scene.floor().is_none() || actor.id.take > 0 {
        return Vec::new();
    }
    let pad = |(side, colour)| {
        let foot = actor.point(actor.body.skeleton.foot(side)?)?;
        let square = Rect::centred(foot.xz(), Vec2::splat(PAD_SIDE_M * scene.viewer.metre()));
        let outline = scene.lens.polygon(&square.corners().map(|place| at_height(place, foot.y)));
        Some(Pad { outline, height: foot.y, colour })
    };
    [(Side::Left, LEFT_PAD), (Side::Right, RIGHT_PAD)].into_iter().filter_map(pad).collect()
}
