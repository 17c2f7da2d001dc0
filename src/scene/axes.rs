//! The world's axes: where they are in the scene, and their directions in a corner, since the origin is often a
//! sensor that is out of view.

use glam::{Vec2, Vec3};
use itertools::iproduct;

use super::{Canvas, Pen, SPACING, Scene, TEXT_SIZE};
use crate::viewer::{Layer, Rect};

const LENGTH_M: f32 = 0.25;
/// In points.
const CORNER_ARM: f32 = 20.0;
/// From a letter to the tip of its own arm. Any other arm may come a point nearer.
const LETTER_GAP: f32 = 9.0;
/// Degrees from an arm's own direction at which its letter may stand, the best first.
const TURNS: [f32; 7] = [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0];
/// In a smaller picture the corner is left to the HUD and the joint's card.
const LEAST_ROOM: Vec2 = Vec2::new(128.0, 256.0);
const LEAST_ROOM_WITH_CARD: Vec2 = Vec2::new(128.0, 440.0);
/// It holds the arms and their letters in any direction.
pub const CORNER: Vec2 = Vec2::splat(2.0 * (CORNER_ARM + LETTER_GAP) + SPACING);

pub fn at_origin(scene: &Scene, canvas: &mut Canvas) {
    for (axis, colour) in Vec3::AXES.into_iter().zip(scene.palette.axes).take(scene.viewer.space().dimensions()) {
        canvas.stroke(scene.lens.segment(Vec3::ZERO, axis * LENGTH_M * scene.viewer.metre()), 1.5, colour.faded(0.6));
    }
}

/// The place that the axes take in the lower left corner, if they are on and there is room.
pub fn corner(scene: &Scene) -> Option<Rect> {
    let least_room = if scene.viewer.inspector.is_some() { LEAST_ROOM_WITH_CARD } else { LEAST_ROOM };
    let is_shown = scene.shows(Layer::Axes) && scene.has_room_for(least_room) && !scene.is_over_video();
    is_shown.then(|| Rect::new(Vec2::new(scene.free.min.x, scene.free.max.y - CORNER.y), CORNER))
}

pub fn in_corner(scene: &Scene, canvas: &mut Canvas) {
    let Some(centre) = corner(scene).map(Rect::centre) else { return };
    let arms = &Vec3::AXES.map(|axis| scene.lens.direction(axis) * CORNER_ARM)[..scene.viewer.space().dimensions()];
    let mut letters: Vec<Vec2> = Vec::new();
    for ((&arm, colour), letter) in arms.iter().zip(scene.palette.axes).zip(["X", "Y", "Z"]) {
        canvas.line([centre, centre + arm], 1.5, colour.faded(0.85));
        // A letter goes round its tip, and then further out, until it is clear. An arm that points at the eye has none.
        let beside_tip = |(gap, turn): (f32, f32)| arm + Vec2::from_angle(arm.to_angle() + turn.to_radians()) * gap;
        let mut places = iproduct!([LETTER_GAP, 1.5 * LETTER_GAP], TURNS).map(beside_tip);
        let is_clear = |place: &Vec2| {
            let nearest_on = |&arm: &Vec2| arm * (place.dot(arm) / arm.length_squared()).clamp(0.0, 1.0);
            let touches_arm = arms.iter().any(|arm| nearest_on(arm).distance(*place) < LETTER_GAP - 1.0);
            !touches_arm && letters.iter().all(|other| other.distance(*place) > TEXT_SIZE)
        };
        if let Some(place) = places.find(is_clear).filter(|_| arm.length() > 0.2 * CORNER_ARM) {
            canvas.text_centred(centre + place, Pen { size: 10.0, colour: colour.faded(0.85) }, letter);
            letters.push(place);
        }
    }
}
