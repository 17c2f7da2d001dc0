//! A repair on preview: the take as it was recorded, and a mark beside each joint that was repaired.

use glam::Vec2;

use super::figure::Figure;
use super::hud::Column;
use super::outline::Outline;
use super::{Canvas, FAINT, SPACING, Scene, TEXT_SIZE};
use crate::viewer::{Actor, BodyId};

pub fn as_recorded(scene: &Scene, canvas: &mut Canvas) {
    let (takes, colour) = (scene.viewer.takes.iter().enumerate(), scene.palette.ink.faded(FAINT));
    for (index, take) in takes.filter(|(_, take)| !take.hidden && scene.shows_skeletons()) {
        let Some((recording, shown)) = take.original.as_ref().zip(take.frame_at(scene.viewer.clock.time)) else {
            continue;
        };
        let frame = recording.frame_at(take.recording.elapsed()[shown] + recording.period() / 2.0);
        for (number, body) in recording.bodies.iter().enumerate() {
            let ghost = Figure::new(scene, Actor { id: BodyId { take: index, body: number }, recording, body, frame });
            ghost.draw_as_ghost(|_| colour, canvas);
            for (spot, radius) in (0..body.joint_count()).filter_map(|joint| ghost.joint(joint)) {
                canvas.disc(spot.at, 0.7 * radius, colour);
            }
        }
    }
}

/// Beside the figure, with a line to each joint. Joints that are close together, as those of a hand are, share one.
pub fn marks(scene: &Scene, canvas: &mut Canvas) {
    for figure in scene.figures().filter(|_| scene.shows_skeletons()) {
        let Actor { id, frame, .. } = figure.actor;
        let take = &scene.viewer.takes[id.take];
        let repaired: Vec<_> = figure.spots().filter(|&(joint, _)| take.is_repaired(id.body, frame, joint)).collect();
        let Some(outline) = (!repaired.is_empty()).then(|| Outline::of(scene, &figure)) else { continue };
        let middle = outline.bounds().map_or(0.0, |bounds| bounds.centre().x);
        let mut marks: Vec<Vec2> = Vec::new();
        for (_, spot) in repaired {
            let outwards = (spot.at.x - middle).signum();
            let place = outline.beside(spot.at, outwards, scene.free);
            let shared = marks.iter().copied().find(|mark| mark.distance(place) < 4.0 * SPACING);
            marks.extend(shared.is_none().then_some(place));
            let end = shared.unwrap_or(place) - Vec2::X * outwards * SPACING;
            canvas.line([spot.at, end], 1.0, scene.palette.ink.faded(FAINT));
        }
        marks.into_iter().for_each(|mark| diamond(scene, mark, canvas));
    }
}

pub fn legend(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    if !scene.shows_skeletons() || scene.viewer.takes.iter().all(|take| take.original.is_none()) {
        return;
    }
    if let Some(centre) = column.entry(canvas, scene.ink(TEXT_SIZE), "repaired joint") {
        diamond(scene, centre, canvas);
    }
    if let Some(centre) = column.entry(canvas, scene.ink(TEXT_SIZE), "as recorded") {
        canvas.line([-5.0, 5.0].map(|x| centre + Vec2::X * x), 3.0, scene.palette.ink.faded(FAINT));
    }
}

/// Findings and the selection have rings, so a repair is told from them by its shape.
fn diamond(scene: &Scene, centre: Vec2, canvas: &mut Canvas) {
    let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| centre + way * SPACING);
    canvas.outline(&corners, 1.6, scene.palette.ink);
}
