//! What the checks found: marks on the timeline, and the joints at fault with the sentence beside them.

use glam::Vec2;

use super::figure::Figure;
use super::note::Note;
use super::{Canvas, Scene, hud, minimap};
use crate::model::Severity;
use crate::viewer::{Layer, Mark, Rect, Transport};

const MOST_SENTENCES: usize = 3;
/// A finding about more joints than this is about the whole body, and rings would only hide it.
const MOST_RINGS: usize = 12;
/// Sizes are in points.
const LEAST_ROOM: Vec2 = Vec2::splat(140.0);
const RING_GAP: f32 = 6.0;
/// From the figure to a sentence.
const SENTENCE_GAP: f32 = 36.0;
/// The narrowest mark on the timeline.
const MARK_WIDTH: usize = 2;

#[derive(Clone, Copy)]
struct Ring {
    centre: Vec2,
    radius: f32,
}

pub fn on_joints(scene: &Scene, canvas: &mut Canvas) {
    let marks = scene.viewer.current_marks();
    // The worst goes on top.
    for mark in marks.iter().rev() {
        let colour = scene.palette.severity(mark.finding.severity);
        for Ring { centre, radius } in rings(scene, mark) {
            canvas.disc(centre, radius, colour.faded(0.25));
            canvas.ring(centre, radius, 2.0, colour);
        }
    }
    if scene.viewer.layers.has(Layer::Hud) && scene.has_room_for(LEAST_ROOM) {
        sentences(scene, &marks[..marks.len().min(MOST_SENTENCES)], canvas);
    }
}

fn rings(scene: &Scene, mark: &Mark) -> Vec<Ring> {
    let joints = &mark.finding.joints;
    let Some(&actor) = scene.actor(mark.body).filter(|_| joints.len() <= MOST_RINGS) else { return Vec::new() };
    let figure = Figure::new(scene, actor);
    let shown = joints.iter().filter_map(|&joint| figure.joint(joint));
    shown.map(|(spot, radius)| Ring { centre: spot.at, radius: radius + RING_GAP }).collect()
}

/// To the right of the figure, each at the height of its joints unless the one above pushes it down.
fn sentences(scene: &Scene, marks: &[Mark], canvas: &mut Canvas) {
    let pointed_at = |mark| rings(scene, mark).into_iter().max_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    let height_of = |ring: Option<Ring>| ring.map_or(0.6 * scene.lens.centre.y, |ring| ring.centre.y);
    let mut placed: Vec<_> = marks.iter().map(|mark| (mark, pointed_at(mark))).collect();
    placed.sort_by(|a, b| height_of(a.1).total_cmp(&height_of(b.1)));

    let notes = placed
        .iter()
        .map(|(mark, _)| Note::new(scene, &mark.finding.message, scene.palette.severity(mark.finding.severity)));
    let notes: Vec<Note> = notes.collect();
    let mut top = minimap::area(scene).map_or(scene.free.min.y + hud::BADGE_ROW, |map| map.max.y + RING_GAP);
    let mut still_to_come: f32 = notes.iter().map(|note| note.size.y + RING_GAP).sum();
    for ((mark, ring), note) in placed.into_iter().zip(notes) {
        let x = (right_edge(scene) + SENTENCE_GAP).min(scene.free.max.x - note.size.x);
        let y = (height_of(ring) - note.size.y / 2.0).min(scene.free.max.y - still_to_come).max(top);
        if y + note.size.y > scene.free.max.y {
            return;
        }
        if let Some(Ring { centre, radius }) = ring {
            let anchor = Vec2::new(x, y + note.size.y / 2.0);
            let colour = scene.palette.severity(mark.finding.severity).faded(0.7);
            canvas.line([centre + (anchor - centre).normalize_or_zero() * radius, anchor], 1.0, colour);
        }
        note.draw(Vec2::new(x, y), canvas);
        top = y + note.size.y + RING_GAP;
        still_to_come -= note.size.y + RING_GAP;
    }
}

fn right_edge(scene: &Scene) -> f32 {
    let spots = scene.actors.iter().flat_map(|actor| scene.lens.joints(actor.pose()));
    spots.map(|(_, spot)| spot.at.x).fold(scene.lens.centre.x, f32::max)
}

/// Marks merge into runs of the worst severity at each point, so that thousands make no more shapes than a few.
pub fn on_timeline(scene: &Scene, canvas: &mut Canvas, bar: &Transport, strip: Rect) {
    let mut worst: Vec<Option<Severity>> = vec![None; strip.size().x as usize + MARK_WIDTH + 1];
    for mark in scene.viewer.marks().filter(|mark| mark.span.end > bar.timeline.start) {
        let [from, to] = [mark.span.start, mark.span.end].map(|time| (bar.x_of(time) - strip.min.x) as usize);
        for severity in worst.iter_mut().take(to.max(from + MARK_WIDTH)).skip(from) {
            *severity = (*severity).max(Some(mark.finding.severity));
        }
    }
    let mut left = strip.min;
    for run in worst.chunk_by(|a, b| a == b) {
        let size = Vec2::new(run.len() as f32, strip.size().y);
        if let Some(severity) = run[0] {
            // Notes are many and matter least, so they keep low.
            let lowered = Vec2::Y * if severity == Severity::Note { 0.6 * size.y } else { 0.0 };
            canvas.rect(Rect { min: left + lowered, max: left + size }, scene.palette.severity(severity));
        }
        left.x += size.x;
    }
}
