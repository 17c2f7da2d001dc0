//! The selected joint: a ring on it, a card of its numbers, and a plot above the timeline.

use glam::Vec2;

use super::figure::Build;
use super::hud::Column;
use super::{Canvas, Scene};
use crate::model::Side;
use crate::viewer::{Inspector, Quantity, Rect};

const CARD_WIDTH: f32 = 224.0;
const ROW_HEIGHT: f32 = 18.0;

pub fn card(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let Some(inspector) = &scene.viewer.inspector else { return };
    for curve in &inspector.curves {
        if let Some(actor) = scene.actors.iter().find(|actor| actor.id == curve.body)
            && let Some(spot) = actor.body.point(actor.frame, curve.probe.joint).and_then(|p| scene.lens.point(p))
        {
            let radius = Build::of(scene, actor).joint_radius(curve.probe.joint, spot) + 4.0;
            canvas.ring(spot.at, radius, 1.5, scene.palette.ink);
        }
    }
    let rows = rows(scene, inspector);
    let size = Vec2::new(CARD_WIDTH, (rows.len() + 1) as f32 * ROW_HEIGHT + 20.0);
    if !scene.has_room_for(size) {
        return;
    }
    let Some(corner) = column.claim(size.y + 10.0).map(|corner| corner + Vec2::Y * 10.0) else { return };
    canvas.rounded(Rect::new(corner, size), 8.0, scene.palette.panel);
    let (title, inner) = (scene.ink(13.0), size.x - 24.0);
    let name = &inspector.body_in(&scene.viewer.takes).skeleton.joints[inspector.joint].name;
    canvas.text(corner + Vec2::new(12.0, 17.0), title, &title.fit(name, inner));
    for (row, (quantity, label, value)) in rows.into_iter().enumerate() {
        let left = corner + Vec2::new(12.0, 39.0 + row as f32 * ROW_HEIGHT);
        let pen = if quantity == inspector.quantity { scene.ink(12.0) } else { scene.muted(12.0) };
        canvas.text(left, pen, &pen.fit(&label, inner - pen.width(&value) - 8.0));
        canvas.text_before(left + Vec2::X * inner, scene.ink(12.0), &value);
    }
}

fn rows(scene: &Scene, inspector: &Inspector) -> Vec<(Quantity, String, String)> {
    let (body, probe) = (inspector.body_in(&scene.viewer.takes), inspector.curves[0].probe);
    let actor = scene.actors.iter().find(|actor| actor.id == inspector.body);
    let row = |quantity: Quantity| {
        let label = match probe.bone_end().filter(|_| quantity == Quantity::Bone) {
            Some(end) => format!("bone to {}", body.skeleton.joints[end].name),
            None => quantity.name().to_owned(),
        };
        let value = actor.and_then(|actor| probe.read(quantity, actor.recording, body, actor.frame));
        (quantity, label, value.map_or("–".to_owned(), |value| quantity.format(value, scene.viewer.in_metres())))
    };
    Quantity::ALL.map(row).into()
}

pub fn plot(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let Some((inspector, bar)) = viewer.inspector.as_ref().zip(viewer.transport()) else { return };
    let Some(plot) = bar.plot else { return };
    let band = Rect { min: Vec2::new(0.0, plot.min.y), max: Vec2::new(viewer.size().x, plot.max.y) };
    canvas.rect(band, scene.palette.panel.faded(0.85));
    let (top, bottom, pen) = (plot.min.y + 12.0, plot.max.y - 10.0, scene.muted(10.0));
    let title = scene.ink(12.0).fit(&format!("{} ▸", inspector.quantity.name()), plot.min.x - 20.0);
    canvas.text(Vec2::new(16.0, plot.centre().y), scene.ink(12.0), &title);
    let Some(values) = inspector.values() else { return };
    let low = if inspector.quantity == Quantity::Speed { 0.0 } else { values.start };
    // Rounding noise on a steady value must not be blown up to fill the plot.
    let range = (values.end - low).max(1e-2 * values.end.abs()).max(f32::MIN_POSITIVE);
    for (value, y) in [(low + range, top), (low, bottom)] {
        let label = pen.fit(&inspector.quantity.format(value, viewer.in_metres()), plot.min.x - 14.0);
        canvas.text_before(Vec2::new(plot.min.x - 8.0, y), pen, &label);
        canvas.rect(Rect::new(Vec2::new(plot.min.x, y), Vec2::new(plot.size().x, 1.0)), scene.palette.ink.faded(0.08));
    }
    let y_of = |value: f32| bottom + (top - bottom) * (value - low) / range;
    for curve in &inspector.curves {
        let side =
            viewer.takes[curve.body.take].recording.bodies[curve.body.body].skeleton.joints[curve.probe.joint].side;
        let colour = scene.palette.body(viewer, curve.body, if viewer.takes.len() > 1 { Side::Centre } else { side });
        let mut pen_at: Option<Vec2> = None;
        for bucket in &curve.buckets {
            let previous = pen_at.take();
            let Some(bucket) = bucket else { continue };
            let mut ends = [bucket.low, bucket.high].map(|value| Vec2::new(bar.x_of(bucket.time), y_of(value)));
            if previous.is_some_and(|previous| previous.y < (ends[0].y + ends[1].y) / 2.0) {
                ends.reverse();
            }
            canvas.line([previous.unwrap_or(ends[0] - Vec2::X), ends[0]], 1.3, colour);
            canvas.line(ends, 1.3, colour);
            pen_at = Some(ends[1]);
        }
    }
    let cursor =
        Rect::new(Vec2::new(bar.x_of(viewer.clock.time), plot.min.y + 4.0), Vec2::new(1.0, plot.size().y - 4.0));
    canvas.rect(cursor, scene.palette.ink.faded(0.6));
}
