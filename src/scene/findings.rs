//! What the checks found: marks on the timeline, and the joints at fault with the sentence beside them.

use glam::Vec2;

use super::figure::Figure;
use super::note::Note;
use super::{Canvas, Scene, axes, gauges, hud, minimap};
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

pub fn on_joints(scene: &Scene, captions: Rect, canvas: &mut Canvas) {
    let marks = scene.viewer.current_marks();
    // The worst goes on top.
    for mark in marks.iter().rev() {
        let colour = scene.palette.severity(mark.finding.severity);
        for Ring { centre, radius } in rings(scene, mark) {
            canvas.disc(centre, radius, colour.faded(0.25));
            canvas.ring(centre, radius, 2.0, colour);
        }
    }
    if scene.viewer.layers().has(Layer::Hud) && scene.has_room_for(LEAST_ROOM) {
        sentences(scene, &marks[..marks.len().min(MOST_SENTENCES)], captions, canvas);
    }
}

fn rings(scene: &Scene, mark: &Mark) -> Vec<Ring> {
    let joints = &mark.finding.joints;
    let Some(&actor) = scene.actor(mark.body).filter(|_| joints.len() <= MOST_RINGS) else { return Vec::new() };
    let figure = Figure::new(scene, actor);
    let shown = joints.iter().filter_map(|&joint| figure.joint(joint));
    shown.map(|(spot, radius)| Ring { centre: spot.at, radius: radius + RING_GAP }).collect()
}

/// Beside the figures, each at the height of its joints unless the one above pushes it down. They keep clear of
/// `captions`, the part of the picture that the HUD has written on.
fn sentences(scene: &Scene, marks: &[Mark], captions: Rect, canvas: &mut Canvas) {
    let pointed_at = |mark| rings(scene, mark).into_iter().max_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
    let height_of = |ring: Option<Ring>| ring.map_or(0.6 * scene.lens.centre.y, |ring| ring.centre.y);
    let mut placed: Vec<_> = marks.iter().map(|mark| (mark, pointed_at(mark))).collect();
    placed.sort_by(|a, b| height_of(a.1).total_cmp(&height_of(b.1)));

    let notes: Vec<Note> = placed.iter().map(|(mark, _)| note(scene, mark)).collect();
    let mut top = minimap::area(scene).map_or(scene.free.min.y + hud::BADGE_ROW, |map| map.max.y + RING_GAP);
    let has_diagram = scene.viewer.layers().has(Layer::Fov) && scene.has_room_for(gauges::DIAGRAM);
    let bottom = scene.free.max.y - if has_diagram { gauges::DIAGRAM.y + RING_GAP } else { 0.0 };
    let mut still_to_come: f32 = notes.iter().map(|note| note.size.y + RING_GAP).sum();
    for ((mark, ring), note) in placed.into_iter().zip(notes) {
        let x = free_place(scene, mark, note.size.x);
        let highest = if x < captions.max.x + RING_GAP { top.max(captions.max.y + RING_GAP) } else { top };
        let y = (height_of(ring) - note.size.y / 2.0).min(bottom - still_to_come).max(highest);
        if y + note.size.y > bottom {
            return;
        }
        if let Some(Ring { centre, radius }) = ring {
            let anchor = Vec2::new(centre.x.clamp(x, x + note.size.x), y + note.size.y / 2.0);
            let colour = scene.palette.severity(mark.finding.severity).faded(0.7);
            canvas.line([centre + (anchor - centre).normalize_or_zero() * radius, anchor], 1.0, colour);
        }
        note.draw(Vec2::new(x, y), canvas);
        top = y + note.size.y + RING_GAP;
        still_to_come -= note.size.y + RING_GAP;
    }
}

fn note(scene: &Scene, mark: &Mark) -> Note {
    let colour = scene.palette.severity(mark.finding.severity);
    Note::new(scene, &scene.viewer.finding_text(mark.body.take, mark.finding), colour)
}

/// The left edge for a sentence of this width: right of every figure, or else left of its own if that hides none.
fn free_place(scene: &Scene, mark: &Mark, width: f32) -> f32 {
    let bounds = |figure: Figure| Some((figure.actor.id, Rect::around(figure.spots().map(|(_, spot)| spot.at))?));
    let figures: Vec<_> = scene.figures().filter_map(bounds).collect();
    let right_edge = figures.iter().map(|(_, area)| area.max.x).fold(scene.lens.centre.x, f32::max);
    let last = scene.free.max.x - width;
    let own = figures.iter().find(|(id, _)| *id == mark.body).filter(|_| last < right_edge);
    let is_clear = |&x: &f32| {
        let hides = |area: &Rect| area.max.x > x && area.min.x < x + width;
        (scene.free.min.x + axes::CORNER_SIDE..last).contains(&x) && !figures.iter().any(|(_, area)| hides(area))
    };
    let on_the_left = own.map(|(_, area)| area.min.x - SENTENCE_GAP - width).filter(is_clear);
    on_the_left.unwrap_or((right_edge + SENTENCE_GAP).min(last))
}

/// Marks merge into runs of the worst severity at each point, so that thousands make no more shapes than a few.
pub fn on_timeline(scene: &Scene, canvas: &mut Canvas, bar: &Transport, strip: Rect) {
    let mut worst: Vec<Option<Severity>> = vec![None; strip.size().x as usize + MARK_WIDTH + 1];
    for mark in scene.viewer.marks().filter(|mark| bar.shows(&mark.span)) {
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
