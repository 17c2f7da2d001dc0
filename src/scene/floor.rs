//! The floor, its grid, and the shadows on it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::iproduct;

use super::{Canvas, Scene, character};
use crate::viewer::{Ground, Rect, at_height, circle};

const CELL_M: f32 = 0.5;
/// Cells from the middle of the grid to where it has faded away.
const REACH_CELLS: i32 = 9;
/// Cells across the picture at which the grid has its usual size.
const USUAL_CELLS_IN_VIEW: f32 = 8.0;
/// The opacity of the lines in the middle of the grid.
const FLOOR_STRENGTH: f32 = 0.24;
const PAPER_STRENGTH: f32 = 0.08;
/// The floor has faded into the background this many viewing distances behind the point that the camera looks at.
const FADE_DISTANCES: f32 = 2.2;
/// About one for each level of grey between the floor and the background, so that no step shows.
const FADE_BANDS: u8 = 28;
/// How far a shadow falls for each unit of height. A steep light keeps it near the feet, where it shows contact.
const SHADOW_SLANT: Vec2 = Vec2::new(0.3, -0.18);

/// The camera never rolls, so a floor that fades with distance is a stack of level bands, which are quick to paint.
pub fn surface(scene: &Scene, canvas: &mut Canvas) {
    let (lens, size) = (&scene.lens, scene.viewer.size());
    let Some(floor) = scene.floor().filter(|_| scene.viewer.placed_room().is_none()) else { return };
    if lens.towards_eye(floor.under(lens.target())).dot(floor.normal) < 0.0 {
        return;
    }
    let far = scene.viewer.camera.heading() * FADE_DISTANCES * lens.distance;
    let mut bottom = size.y;
    for share in (0..FADE_BANDS).map(|band| f32::from(band) / f32::from(FADE_BANDS)) {
        let Some(edge) = lens.point(floor.under(lens.target() + far * share.powf(1.5))) else { continue };
        if edge.at.y < bottom - 1.0 {
            let band = Rect { min: Vec2::new(0.0, edge.at.y), max: Vec2::new(size.x, bottom) };
            canvas.rect(band, scene.palette.ground.mix(scene.palette.background, share));
            bottom = edge.at.y;
        }
    }
}

/// A floor under solid data; behind data from a picture, a wall of squared paper.
pub fn grid(scene: &Scene, canvas: &mut Canvas) {
    let (lens, target, floor) = (&scene.lens, scene.lens.target(), scene.floor());
    let (origin, axes, strength) = match floor {
        Some(_) => (Vec3::ZERO, [Vec3::X, Vec3::Z], FLOOR_STRENGTH),
        None => (Vec3::Z * scene.viewer.framing.middle.z, [Vec3::X, Vec3::Y], PAPER_STRENGTH),
    };
    let cell = cell_size(scene);
    let middle = Vec2::from(axes.map(|axis| axis.dot(target))) / cell;
    let world = |cells: Vec2| {
        let point = origin + (axes[0] * cells.x + axes[1] * cells.y) * cell;
        floor.map_or(point, |floor| floor.under(point))
    };
    // Seen edge on, the lines pile up into one.
    let slant = lens.towards_eye(world(middle));
    let strength = strength * (0.35 + 4.0 * slant.dot(axes[0].cross(axes[1])).abs()).min(1.0);
    for (row, column, step) in iproduct!(-REACH_CELLS..=REACH_CELLS, -REACH_CELLS..=REACH_CELLS, Vec2::AXES) {
        let corner = middle.round() + Vec2::new(column as f32, row as f32);
        let nearness = 1.0 - (corner + step / 2.0).distance(middle) / REACH_CELLS as f32;
        let colour = scene.palette.ink.faded(strength * nearness * nearness.abs().sqrt());
        if colour.is_visible() {
            canvas.stroke(lens.segment(world(corner), world(corner + step)), 1.0, colour);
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
    let is_seen = |floor: &Ground| scene.lens.eye.y > floor.under(scene.lens.eye).y && !scene.lens.parallel;
    let Some(floor) = scene.floor().filter(is_seen) else { return };
    let cast = |point: Vec3| {
        floor.under(point + at_height(SHADOW_SLANT, 0.0) * (point - floor.through).dot(floor.normal).max(0.0))
    };
    let colour = scene.palette.shadow;
    canvas.mesh(character::project(scene, Some(colour), cast));
    for figure in scene.figures().filter(|figure| figure.skin.is_none()) {
        for bone in figure.bones(cast) {
            bone.draw(1.0, colour, canvas);
            canvas.disc(bone.spots[1].at, bone.radii[1], colour);
        }
        if let Some((centre, radius)) = figure.head() {
            let rim = circle(cast(centre).xz(), radius, 16).map(|place| floor.under(at_height(place, 0.0)));
            canvas.polygon(scene.lens.polygon(&Vec::from_iter(rim)), colour);
        }
    }
}
