//! What the checks found: marks on the timeline, and the joints at fault with the sentence beside them.

use std::cmp::Reverse;

use glam::Vec2;

use super::figure::Figure;
use super::note::Note;
use super::outline::{GAP, Outline};
use super::{Canvas, SPACING, Scene, axes, gauges, hud, minimap};
use crate::model::Severity;
use crate::viewer::{BodyId, Layer, Mark, Rect, Transport, is_local};

const MAX_SENTENCES: usize = 3;
/// Sizes are in points.
const LEAST_ROOM: Vec2 = Vec2::splat(140.0);
/// The narrowest mark on the timeline.
const MARK_WIDTH: usize = 2;

/// A centre and a radius.
type Ring = (Vec2, f32);

pub fn on_joints(scene: &Scene, captions: Rect, canvas: &mut Canvas) {
    let marks = scene.viewer.current_marks();
    // The worst goes on top.
    for mark in marks.iter().rev() {
        let colour = scene.palette.severity(mark.finding.severity);
        for (centre, radius) in mark.finding.joints.iter().filter_map(ring_on(scene, mark)) {
            canvas.disc(centre, radius, colour.faded(0.25));
            canvas.ring(centre, radius, 2.0, colour);
        }
    }
    if scene.shows(Layer::Hud) && scene.has_room_for(LEAST_ROOM) {
        sentences(scene, &marks[..marks.len().min(MAX_SENTENCES)], captions, canvas);
    }
}

/// Gives a finding's ring on a joint.
fn ring_on(scene: &Scene, mark: &Mark) -> impl Fn(&usize) -> Option<Ring> {
    // Rings on every joint would only hide the body.
    let figure = scene.figure(mark.body).filter(|_| is_local(mark.finding));
    move |&joint| figure.as_ref()?.joint(joint).map(|(spot, radius)| (spot.at, radius + SPACING))
}

/// The ring on the joint that a finding's sentence names first, or on its first joint if it names none.
fn named_ring(scene: &Scene, mark: &Mark) -> Option<Ring> {
    let (actor, message) = (scene.figure(mark.body)?.actor, &mark.finding.message);
    let mention = |name: &str| message.find(name).map_or((usize::MAX, Reverse(0)), |at| (at, Reverse(name.len())));
    ring_on(scene, mark)(mark.finding.joints.iter().min_by_key(|&&joint| mention(&actor.joint(joint).name))?)
}

/// Beside the figures, each at the height of its joint unless the one above pushes it down. They keep clear of
/// `captions`, the part of the picture that the HUD has written on.
fn sentences(scene: &Scene, marks: &[Mark], captions: Rect, canvas: &mut Canvas) {
    let height_of = |ring: Option<Ring>| ring.map_or(0.6 * scene.lens.centre.y, |(centre, _)| centre.y);
    let bounds = |figure: Figure| Some((figure.actor.id, Outline::of(scene, &figure).bounds()?));
    let figures: Vec<_> = scene.figures().filter(|_| !marks.is_empty()).filter_map(bounds).collect();
    let mut placed: Vec<_> = marks.iter().map(|mark| (mark, named_ring(scene, mark))).collect();
    placed.sort_by(|a, b| height_of(a.1).total_cmp(&height_of(b.1)));

    let mut top = minimap::area(scene).map_or(hud::below_badges(scene), |map| map.max.y + SPACING);
    let bottom = gauges::diagram_area(scene).map_or(scene.free.max.y, |diagram| diagram.min.y - SPACING);
    let is_left_free = |ring: Option<Ring>| height_of(ring) > captions.max.y + GAP;
    let notes: Vec<_> =
        placed.iter().map(|&(mark, ring)| beside(scene, mark, ring.filter(|_| is_left_free(ring)), &figures)).collect();
    let mut still_to_come: f32 = notes.iter().map(|(note, _)| note.size.y + SPACING).sum();
    for ((mark, ring), (note, x)) in placed.into_iter().zip(notes) {
        let highest = if x < captions.max.x + SPACING { top.max(captions.max.y + SPACING) } else { top };
        let y = (height_of(ring) - note.size.y / 2.0).min(bottom - still_to_come).max(highest);
        if y + note.size.y > bottom {
            return;
        }
        if let Some((centre, radius)) = ring {
            let anchor = Vec2::new(centre.x.clamp(x, x + note.size.x), y + note.size.y / 2.0);
            let colour = scene.palette.severity(mark.finding.severity).faded(0.7);
            canvas.line([centre + (anchor - centre).normalize_or_zero() * radius, anchor], 1.0, colour);
        }
        note.draw(Vec2::new(x, y), canvas);
        top = y + note.size.y + SPACING;
        still_to_come -= note.size.y + SPACING;
    }
}

/// A finding's sentence and its left edge, clear of all figures. It goes on the side where `ring` is, so that its line
/// crosses no other limb, unless only the other side has room.
fn beside(scene: &Scene, mark: &Mark, ring: Option<Ring>, figures: &[(BodyId, Rect)]) -> (Note, f32) {
    let all = Rect::around(figures.iter().flat_map(|(_, area)| [area.min, area.max]));
    let all = all.unwrap_or(Rect::new(scene.lens.centre, Vec2::ZERO)).grown(GAP);
    let leftmost = axes::corner(scene).map_or(scene.free.min.x, |corner| corner.max.x);
    let [left, right] = [all.min.x - leftmost, scene.free.max.x - all.max.x];
    let text = scene.viewer.finding_text(mark.body.take, mark.finding);
    // The width goes in steps, or the words would be wrapped anew as the figure sways.
    let note = |room: f32| Note::new(scene, &text, mark.finding.severity, room - room % GAP);
    let wanted = note(left.max(right)).size.x;
    let own = figures.iter().find(|(body, _)| *body == mark.body).map_or(all, |(_, area)| *area);
    let is_joint_left = ring.is_some_and(|(centre, _)| centre.x < own.centre().x - SPACING);
    let goes_left = left >= wanted && (is_joint_left || right < wanted);
    let note = note(if goes_left { left } else { right });
    let x = if goes_left { all.min.x - note.size.x } else { all.max.x.min(scene.free.max.x - note.size.x) };
    (note, x)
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
