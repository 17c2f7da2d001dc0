//! A repair on preview: the take as it was recorded, and a mark on each joint that was repaired.

use glam::Vec2;

use super::figure::Figure;
use super::hud::Column;
use super::{Canvas, Colour, Scene};
use crate::viewer::{Actor, BodyId};

const GHOST_OPACITY: f32 = 0.42;
/// From a joint's rim to the corners of its mark, in points.
const MARK_GAP: f32 = 7.0;

pub fn as_recorded(scene: &Scene, canvas: &mut Canvas) {
    for (index, take) in scene.viewer.takes().iter().enumerate().filter(|(_, take)| !take.hidden) {
        let (Some(recording), Some(shown)) = (&take.original, take.frame_at(scene.viewer.clock().time)) else {
            continue;
        };
        let frame = recording.frame_at(take.recording.elapsed()[shown] + recording.period() / 2.0);
        for (number, body) in recording.bodies.iter().enumerate() {
            let ghost = Figure::new(scene, Actor { id: BodyId { take: index, body: number }, recording, body, frame });
            ghost.draw_as_ghost(|_| ghost_colour(scene), canvas);
            for (spot, radius) in (0..body.joint_count()).filter_map(|joint| ghost.joint(joint)) {
                canvas.disc(spot.at, 0.7 * radius, ghost_colour(scene));
            }
        }
    }
}

pub fn marks(scene: &Scene, canvas: &mut Canvas) {
    for figure in scene.figures() {
        let Actor { id, body, frame, .. } = figure.actor;
        let take = &scene.viewer.takes()[id.take];
        let repaired = (0..body.joint_count()).filter(|&joint| take.is_repaired(id.body, frame, joint));
        for (spot, radius) in repaired.filter_map(|joint| figure.joint(joint)) {
            diamond(scene, spot.at, radius + MARK_GAP, canvas);
        }
    }
}

pub fn legend(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    if scene.viewer.takes().iter().all(|take| take.original.is_none()) {
        return;
    }
    if let Some(left) = column.claim_row() {
        diamond(scene, left + Vec2::X * 5.0, 5.0, canvas);
        column.write_at(canvas, left + Vec2::X * 17.0, scene.ink(12.0), "repaired joint");
    }
    if let Some(left) = column.claim_row() {
        canvas.line([left, left + Vec2::X * 10.0], 3.0, ghost_colour(scene));
        column.write_at(canvas, left + Vec2::X * 17.0, scene.ink(12.0), "as recorded");
    }
}

/// Findings and the selection have rings, so a repair is told from them by its shape.
fn diamond(scene: &Scene, centre: Vec2, reach: f32, canvas: &mut Canvas) {
    let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| centre + way * reach);
    canvas.outline(&corners, 1.6, scene.palette.ink);
}

fn ghost_colour(scene: &Scene) -> Colour {
    scene.palette.ink.faded(GHOST_OPACITY)
}
