//! What the checks found: marks on the timeline, and the joints at fault with the sentence beside them.

use glam::Vec2;

use super::figure::Build;
use super::{Canvas, Scene, hud};
use crate::model::Severity;
use crate::viewer::{BodyId, Layer, Rect, Transport};

const MOST_SENTENCES: usize = 3;
const SENTENCE_WIDTH: f32 = 250.0;
/// A finding about more joints than this is about the whole body, and rings would only hide it.
const MOST_RINGS: usize = 12;
/// The narrowest mark on the timeline, in points.
const MARK_WIDTH: usize = 2;

pub fn on_joints(scene: &Scene, canvas: &mut Canvas) {
    let mut next_top = scene.free.min.y + 40.0;
    for (rank, (take, mark)) in scene.viewer.current_marks().into_iter().enumerate() {
        let (finding, colour) = (&mark.finding, scene.palette.severity(mark.finding.severity));
        let actor = scene.actors.iter().find(|actor| actor.id == BodyId { take, body: finding.body });
        let mut lit = Vec::new();
        if let Some(actor) = actor.filter(|_| finding.joints.len() <= MOST_RINGS) {
            let build = Build::of(scene, actor);
            for &joint in &finding.joints {
                let Some(spot) = actor.body.point(actor.frame, joint).and_then(|p| scene.lens.point(p)) else {
                    continue;
                };
                let radius = build.joint_radius(joint, spot) + 6.0;
                canvas.disc(spot.at, radius, colour.faded(0.25));
                canvas.ring(spot.at, radius, 2.0, colour);
                lit.push((spot.at, radius));
            }
        }
        if rank >= MOST_SENTENCES || !scene.viewer.layers.has(Layer::Hud) || !scene.has_room_for(Vec2::splat(140.0)) {
            continue;
        }
        let lines = scene.ink(12.0).wrap(&finding.message, SENTENCE_WIDTH.min(0.36 * scene.free.size().x), 4);
        let size = hud::note_size(scene.ink(12.0), &lines);
        let rightmost = lit.into_iter().max_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let points = actor.into_iter().flat_map(|actor| actor.body.pose(actor.frame).present());
        let edge =
            points.filter_map(|(_, point)| Some(scene.lens.point(point)?.at.x)).fold(scene.lens.centre.x, f32::max);
        let height = rightmost.map_or(0.6 * scene.lens.centre.y, |(at, _)| at.y) - size.y / 2.0;
        let corner = Vec2::new(edge + 36.0, height.max(next_top)).min(scene.free.max - size);
        if corner.y < next_top {
            continue;
        }
        if let Some((at, radius)) = rightmost {
            let anchor = corner + Vec2::Y * size.y / 2.0;
            canvas.line([at + (anchor - at).normalize_or_zero() * radius, anchor], 1.0, colour.faded(0.7));
        }
        hud::note(scene, canvas, corner, &lines, colour);
        next_top = corner.y + size.y + 6.0;
    }
}

/// Marks merge into runs of the worst severity at each point, so that thousands cost no more than a few.
pub fn on_timeline(scene: &Scene, canvas: &mut Canvas, bar: &Transport, strip: Rect) {
    let mut worst: Vec<Option<Severity>> = vec![None; strip.size().x as usize + MARK_WIDTH + 1];
    for take in &scene.viewer.takes {
        for mark in take.marks() {
            let span = take.on_timeline(&mark.span);
            let [from, to] = [span.start, span.end].map(|time| (bar.x_of(time) - strip.min.x) as usize);
            let covered = worst.iter_mut().take(to.max(from + MARK_WIDTH)).skip(from);
            covered
                .filter(|_| span.end > bar.timeline.start)
                .for_each(|at| *at = (*at).max(Some(mark.finding.severity)));
        }
    }
    let mut left = strip.min;
    for run in worst.chunk_by(|a, b| a == b) {
        let size = Vec2::new(run.len() as f32, strip.size().y);
        run[0].into_iter().for_each(|severity| canvas.rect(Rect::new(left, size), scene.palette.severity(severity)));
        left.x += size.x;
    }
}
