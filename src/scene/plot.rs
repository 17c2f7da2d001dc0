//! The selected joint's plot over the whole of every take, on the timeline's own axis.

use std::ops::Range;

use glam::Vec2;

use super::{Canvas, Scene};
use crate::model::Side;
use crate::viewer::{Curve, Inspector, Quantity, Rect, Transport};

/// The least range of the plot, as a share of its values, so that rounding noise on a steady one does not fill it.
const LEAST_RANGE: f32 = 0.01;
/// Sizes are in points.
const PADDING: f32 = 11.0;
const STROKE: f32 = 1.3;

struct Axes<'a> {
    bar: &'a Transport,
    area: Rect,
    values: Range<f32>,
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let (Some(inspector), Some(bar)) = (&viewer.inspector, viewer.transport()) else { return };
    let Some(area) = bar.plot else { return };
    let title = scene.ink(12.0).fit(&format!("{} ▸", inspector.quantity.name()), area.min.x - 20.0);
    canvas.text(Vec2::new(scene.free.min.x, area.centre().y), scene.ink(12.0), &title);

    let Some(values) = plotted_values(inspector) else { return };
    let axes = Axes { bar: &bar, area, values };
    for value in [axes.values.start, axes.values.end] {
        let (left, pen) = (Vec2::new(area.min.x, axes.y_of(value)), scene.muted(10.0));
        let label = pen.fit(&inspector.quantity.format(value, viewer.in_metres()), area.min.x - 14.0);
        canvas.text_before(left - Vec2::X * 8.0, pen, &label);
        canvas.rect(Rect::new(left, Vec2::new(area.size().x, 1.0)), scene.palette.ink.faded(0.08));
    }
    for curve in &inspector.curves {
        draw_curve(scene, curve, &axes, canvas);
    }
    let cursor = Vec2::new(bar.x_of(viewer.clock.time), area.min.y + 4.0);
    canvas.rect(Rect::new(cursor, Vec2::new(1.0, area.max.y - cursor.y)), scene.palette.ink.faded(0.6));
}

fn plotted_values(inspector: &Inspector) -> Option<Range<f32>> {
    let values = inspector.values()?;
    let low = if inspector.quantity == Quantity::Speed { 0.0 } else { values.start };
    let range = (values.end - low).max(LEAST_RANGE * values.end.abs());
    Some(low..low + if range > 0.0 { range } else { 1.0 })
}

/// The line visits both extremes of every bucket, the nearer one first, and breaks where the joint is missing.
fn draw_curve(scene: &Scene, curve: &Curve, axes: &Axes, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let side = if viewer.takes.len() > 1 { Side::Centre } else { curve.of.look_up(&viewer.takes).side };
    let colour = scene.palette.body(viewer, curve.of.body, side);
    let mut last: Option<Vec2> = None;
    for bucket in &curve.buckets {
        let Some(bucket) = bucket else {
            last = None;
            continue;
        };
        let mut ends = [bucket.low, bucket.high].map(|value| Vec2::new(axes.bar.x_of(bucket.time), axes.y_of(value)));
        if last.is_some_and(|last| last.y < ends[0].y.midpoint(ends[1].y)) {
            ends.reverse();
        }
        canvas.path(&[last.unwrap_or(ends[0] - Vec2::X), ends[0], ends[1]], STROKE, colour);
        last = Some(ends[1]);
    }
}

impl Axes<'_> {
    fn y_of(&self, value: f32) -> f32 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.area.max.y - PADDING - share * (self.area.size().y - 2.0 * PADDING)
    }
}
