//! The plot of the selected joint in every take, or of a lab's signal, on the timeline's own axis.

use std::ops::Range;

use glam::Vec2;

use super::{Canvas, Colour, Scene, clip, round_above};
use crate::model::Side;
use crate::viewer::{Bucket, Inspector, Quantity, Rect, Transport, measure};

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

/// One strip of the plot.
struct Lane {
    title: String,
    /// `None` for a lab's signal, whose unit is in the title.
    quantity: Option<Quantity>,
    values: Option<Range<f32>>,
    /// Each with its colour and width.
    lines: Vec<(Vec<Option<Bucket>>, Colour, f32)>,
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let Some((bar, area)) = viewer.transport().and_then(|bar| bar.plot.map(|area| (bar, area))) else { return };
    let lanes = viewer.inspector().map_or_else(|| of_signal(scene, &bar), |inspector| of_joint(scene, inspector, &bar));
    let (lane_size, pen) = (area.size() / Vec2::new(1.0, lanes.len() as f32), scene.ink(12.0));
    for (place, Lane { title, quantity, values, lines }) in lanes.into_iter().enumerate() {
        let area = Rect::new(area.min + Vec2::Y * lane_size.y * place as f32, lane_size);
        let title = title + if place == 0 { " ▸" } else { "" };
        for (row, line) in pen.wrap(&title, area.min.x - LABEL_WIDTH - scene.free.min.x, 3).iter().enumerate() {
            canvas.text(Vec2::new(scene.free.min.x, area.min.y + PADDING + 10.0 + 16.0 * row as f32), pen, line);
        }
        let Some(values) = values else { continue };
        let axes = Axes { bar: &bar, area, values: widened(values, quantity) };
        scale(scene, quantity, &axes, canvas);
        lines.iter().for_each(|(buckets, colour, width)| draw_line(buckets, *colour, *width, &axes, canvas));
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

fn of_joint(scene: &Scene, inspector: &Inspector, bar: &Transport) -> Vec<Lane> {
    let (viewer, palette) = (scene.viewer, scene.palette);
    let lane = |quantity: Quantity| {
        let mut lines = Vec::new();
        for curve in &inspector.curves {
            let side = if viewer.takes().len() > 1 { Side::Centre } else { curve.of.look_up(viewer.takes()).side };
            for trace in curve.traces.iter().filter(|trace| trace.quantity == quantity) {
                let buckets = curve.buckets_for(&bar.timeline, trace, viewer.takes()).into_owned();
                lines.push(match trace.is_recorded {
                    true => (buckets, palette.muted, STROKE / 2.0),
                    false => (buckets, palette.body(viewer, curve.of.body, side), STROKE),
                });
            }
        }
        Lane { title: quantity.name().into(), quantity: Some(quantity), values: inspector.values(quantity), lines }
    };
    inspector.quantity.plotted_with().into_iter().map(lane).collect()
}

fn of_signal(scene: &Scene, bar: &Transport) -> Vec<Lane> {
    let Some(signal) = scene.viewer.signal() else { return Vec::new() };
    let lanes = scene.viewer.signal_lanes(&signal, &bar.timeline);
    let first = format!("{}{}, {}", signal.name, if lanes.len() > 1 { " x" } else { "" }, signal.unit);
    let lane = |(buckets, title): (Vec<_>, &str)| Lane {
        title: title.trim_end_matches([' ', ',']).into(),
        quantity: None,
        values: Bucket::range(&buckets),
        lines: vec![(buckets, scene.palette.accent, STROKE)],
    };
    lanes.into_iter().zip([&first, "y", "z"]).map(lane).collect()
}

/// Level lines at round values. Their labels have the right part of the margin, and the title the left.
fn scale(scene: &Scene, quantity: Option<Quantity>, axes: &Axes, canvas: &mut Canvas) {
    let [low, high] = [axes.values.start, axes.values.end].map(f64::from);
    let most_steps = f64::from((axes.area.size().y - 2.0 * PADDING) / LABEL_SPACING);
    let step = round_above((high - low) / most_steps);
    for line in 0..=most_steps as u8 {
        let value = (((low / step).ceil() + f64::from(line)) * step) as f32;
        if value <= axes.values.end {
            let (left, pen) = (Vec2::new(axes.area.min.x, axes.y_of(value)), scene.muted(10.0));
            let label = quantity.map_or_else(|| measure(value), |own| own.format(value, scene.viewer.in_metres()));
            let label = pen.fit(&label, LABEL_WIDTH - 8.0);
            canvas.text_before(left - Vec2::X * 8.0, pen, &label);
            canvas.rect(Rect::new(left, Vec2::new(axes.area.size().x, 1.0)), scene.palette.ink.faded(0.08));
        }
    }
}

fn widened(values: Range<f32>, quantity: Option<Quantity>) -> Range<f32> {
    let low = if quantity == Some(Quantity::Speed) { 0.0 } else { values.start };
    let range = (values.end - low).max(LEAST_RANGE * values.end.abs());
    low..low + if range > 0.0 { range } else { 1.0 }
}

/// The line visits both extremes of every bucket, the nearer one first, and breaks where the joint is missing.
fn draw_line(buckets: &[Option<Bucket>], colour: Colour, width: f32, axes: &Axes, canvas: &mut Canvas) {
    let mut last: Option<Vec2> = None;
    for bucket in buckets {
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
