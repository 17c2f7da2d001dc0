//! The world's axes: where they are in the scene, and their directions in a corner, since the origin is often a
//! sensor that is out of view.

use glam::{Vec2, Vec3};

use super::{Canvas, Pen, Scene};
use crate::viewer::{Layer, Rect};

const LENGTH_M: f32 = 0.25;
/// In points.
const CORNER_ARM: f32 = 20.0;
pub const CORNER_SIDE: f32 = 64.0;
/// In a smaller picture the corner is left to the HUD and the joint's card.
const LEAST_ROOM: Vec2 = Vec2::new(128.0, 256.0);
const LEAST_ROOM_WITH_CARD: Vec2 = Vec2::new(128.0, 440.0);

pub fn at_origin(scene: &Scene, canvas: &mut Canvas) {
    for (axis, colour) in shown(scene).map(|index| (Vec3::AXES[index], scene.palette.axes[index])) {
        canvas.stroke(scene.lens.segment(Vec3::ZERO, axis * LENGTH_M * scene.viewer.metre()), 1.5, colour.faded(0.6));
    }
}

/// The place that the axes take in the lower left corner, if they are on and there is room.
pub fn corner(scene: &Scene) -> Option<Rect> {
    let least_room = if scene.viewer.inspector().is_some() { LEAST_ROOM_WITH_CARD } else { LEAST_ROOM };
    let is_shown = scene.viewer.layers().has(Layer::Axes) && scene.has_room_for(least_room) && !scene.is_over_video();
    let top_left = Vec2::new(scene.free.min.x, scene.free.max.y - CORNER_SIDE);
    is_shown.then(|| Rect::new(top_left, Vec2::splat(CORNER_SIDE)))
}

pub fn in_corner(scene: &Scene, canvas: &mut Canvas) {
    let Some(centre) = corner(scene).map(Rect::centre) else { return };
    for index in shown(scene) {
        let (arm, colour) = (scene.lens.direction(Vec3::AXES[index]), scene.palette.axes[index].faded(0.85));
        canvas.line([centre, centre + arm * CORNER_ARM], 1.5, colour);
        if arm.length() > 0.2 {
            let label = centre + arm * CORNER_ARM + arm.normalize() * 8.0;
            canvas.text_centred(label, Pen { size: 10.0, colour }, ["X", "Y", "Z"][index]);
        }
    }
}

fn shown(scene: &Scene) -> std::ops::Range<usize> {
    0..scene.viewer.space().dimensions()
}
