//! The selected joint's plot over the whole of every take, on the timeline's own axis.

use std::ops::Range;

use glam::Vec2;

use super::{Canvas, Scene, clip, round_above};
use crate::model::Side;
use crate::viewer::{Curve, Inspector, Quantity, Rect, Trace, Transport};

/// The least range of the plot, as a share of its values, so that rounding noise on a steady one does not fill it.
const LEAST_RANGE: f32 = 0.01;
/// Sizes are in points.
const PADDING: f32 = 7.0;
const STROKE: f32 = 1.4;
const LABEL_SPACING: f32 = 15.0;
const LABEL_WIDTH: f32 = 70.0;

struct Axes<'a> {
    bar: &'a Transport,
    area: Rect,
    values: Range<f32>,
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let (Some(inspector), Some(bar)) = (viewer.inspector(), viewer.transport()) else { return };
    let Some(area) = bar.plot else { return };
    let quantities = inspector.quantity.plotted_with();
    let (lane_size, pen) = (area.size() / Vec2::new(1.0, quantities.len() as f32), scene.ink(12.0));
    for (lane, &quantity) in quantities.iter().enumerate() {
        let area = Rect::new(area.min + Vec2::Y * lane_size.y * lane as f32, lane_size);
        let title = quantity.name().replace('_', " ") + if lane == 0 { " ▸" } else { "" };
        for (row, line) in pen.wrap(&title, area.min.x - LABEL_WIDTH - scene.free.min.x, 3).iter().enumerate() {
            canvas.text(Vec2::new(scene.free.min.x, area.min.y + PADDING + 10.0 + 16.0 * row as f32), pen, line);
        }
        let Some(values) = plotted_values(inspector, quantity) else { continue };
        let axes = Axes { bar: &bar, area, values };
        scale(scene, quantity, &axes, canvas);
        for curve in &inspector.curves {
            let traces = curve.traces.iter().filter(|trace| trace.quantity == quantity);
            traces.for_each(|trace| draw_trace(scene, curve, trace, &axes, canvas));
        }
    }
    if viewer.clock().has_range() {
        let range = viewer.clock().range(&viewer.timeline());
        let [min, max] = [Vec2::new(bar.x_of(range.start), area.min.y), Vec2::new(bar.x_of(range.end), area.max.y)];
        canvas.rect(Rect { min, max }, scene.palette.ink.faded(0.08));
    }
    let time = viewer.clock().time;
    if bar.shows(&(time..time)) {
        let cursor = Vec2::new(bar.x_of(time), area.min.y + 4.0);
        canvas.rect(Rect::new(cursor, Vec2::new(1.0, area.max.y - cursor.y)), scene.palette.ink.faded(0.6));
    }
}

/// Level lines at round values. Their labels have the right part of the margin, and the title the left.
fn scale(scene: &Scene, quantity: Quantity, axes: &Axes, canvas: &mut Canvas) {
    let [low, high] = [axes.values.start, axes.values.end].map(f64::from);
    let most_steps = f64::from((axes.area.size().y - 2.0 * PADDING) / LABEL_SPACING);
    let step = round_above((high - low) / most_steps);
    for line in 0..=most_steps as u8 {
        let value = (((low / step).ceil() + f64::from(line)) * step) as f32;
        if value <= axes.values.end {
            let (left, pen) = (Vec2::new(axes.area.min.x, axes.y_of(value)), scene.muted(10.0));
            let label = pen.fit(&quantity.format(value, scene.viewer.in_metres()), LABEL_WIDTH - 8.0);
            canvas.text_before(left - Vec2::X * 8.0, pen, &label);
            canvas.rect(Rect::new(left, Vec2::new(axes.area.size().x, 1.0)), scene.palette.ink.faded(0.08));
        }
    }
}

fn plotted_values(inspector: &Inspector, quantity: Quantity) -> Option<Range<f32>> {
    let values = inspector.values(quantity)?;
    let low = if quantity == Quantity::Speed { 0.0 } else { values.start };
    let range = (values.end - low).max(LEAST_RANGE * values.end.abs());
    Some(low..low + if range > 0.0 { range } else { 1.0 })
}

/// The line visits both extremes of every bucket, the nearer one first, and breaks where the joint is missing.
fn draw_trace(scene: &Scene, curve: &Curve, trace: &Trace, axes: &Axes, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let side = if viewer.takes().len() > 1 { Side::Centre } else { curve.of.look_up(viewer.takes()).side };
    let (colour, width) = match trace.is_recorded {
        true => (scene.palette.muted, STROKE / 2.0),
        false => (scene.palette.body(viewer, curve.of.body, side), STROKE),
    };
    let mut last: Option<Vec2> = None;
    for bucket in curve.buckets_for(&axes.bar.timeline, trace, viewer.takes()).iter() {
        let Some(bucket) = bucket else {
            last = None;
            continue;
        };
        let mut ends = [bucket.low, bucket.high].map(|value| Vec2::new(axes.x_of(bucket.time), axes.y_of(value)));
        if last.is_some_and(|last| last.y < ends[0].y.midpoint(ends[1].y)) {
            ends.reverse();
        }
        for stroke in [[last.unwrap_or(ends[0] - Vec2::X), ends[0]], ends] {
            if let Some(cut) = clip::segment(stroke, axes.area) {
                canvas.line(cut.map(|(end, _)| end), width, colour);
            }
        }
        last = Some(ends[1]);
    }
}

impl Axes<'_> {
    /// Unlike the bar's own, it goes on past the ends of a zoomed timeline.
    fn x_of(&self, time: f64) -> f32 {
        let Range { start, end } = self.bar.timeline;
        self.area.min.x + self.area.size().x * ((time - start) / (end - start)) as f32
    }

    fn y_of(&self, value: f32) -> f32 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.area.max.y - PADDING - share * (self.area.size().y - 2.0 * PADDING)
    }
}
