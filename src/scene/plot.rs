//! The plot of the selected joint in every take, or of a lab's signal, on the timeline's own axis.

use std::ops::Range;

use glam::Vec2;

use super::timeline::{self, LABEL_WIDTH};
use super::{Canvas, Colour, LABEL_HEIGHT, ROW_HEIGHT, SPACING, Scene, TEXT_SIZE, round_above};
use crate::model::Side;
use crate::viewer::{Bucket, Inspector, Quantity, Rect, Transport, measure};

/// The least range of the plot, as a share of its values, so that rounding noise on a steady one does not fill it.
const LEAST_RANGE: f32 = 0.01;
/// In points.
const STROKE: f32 = 1.4;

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
    let lanes =
        viewer.inspector.as_ref().map_or_else(|| of_signal(scene, &bar), |inspector| of_joint(scene, inspector, &bar));
    let (lane_size, pen) = (area.size() / Vec2::new(1.0, lanes.len() as f32), scene.ink(TEXT_SIZE));
    for (place, lane) in lanes.iter().enumerate() {
        let area = Rect::new(area.min + Vec2::Y * lane_size.y * place as f32, lane_size);
        let title = lane.title.clone() + if place == 0 { " ▸" } else { "" };
        for (row, line) in pen.wrap(&title, area.min.x - LABEL_WIDTH - scene.free.min.x, 3).iter().enumerate() {
            canvas.text(Vec2::new(scene.free.min.x, area.min.y + ROW_HEIGHT * (row + 1) as f32), pen, line);
        }
        draw_lane(scene, lane, &bar.timeline, area, canvas);
    }
    if viewer.clock.has_range() {
        let range = viewer.clock.range(&viewer.timeline());
        let [min, max] = [Vec2::new(bar.x_of(range.start), area.min.y), Vec2::new(bar.x_of(range.end), area.max.y)];
        canvas.rect(Rect { min, max }, scene.palette.ink.faded(0.08));
    }
    if let Some(x) = timeline::x_of(&bar, viewer.clock.time) {
        let cursor = Rect { min: Vec2::new(x, area.min.y + 4.0), max: Vec2::new(x + 1.0, area.max.y) };
        canvas.rect(cursor, scene.palette.ink.faded(0.6));
    }
}

fn of_joint(scene: &Scene, inspector: &Inspector, bar: &Transport) -> Vec<Lane> {
    let viewer = scene.viewer;
    let lane = |quantity: Quantity| {
        let mut lines = Vec::new();
        for curve in inspector.curves.iter().filter(|curve| curve.quantity == quantity) {
            let side = if viewer.takes.len() > 1 { Side::Centre } else { curve.of.look_up(&viewer.takes).side };
            let buckets = curve.buckets_for(&bar.timeline, &viewer.takes);
            let (recorded, shown) = ((scene.palette.muted, STROKE / 2.0), (scene.colour(curve.of.body, side), STROKE));
            let (colour, width) = if curve.is_recorded { recorded } else { shown };
            lines.push((buckets, colour, width));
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

fn draw_lane(scene: &Scene, lane: &Lane, times: &Range<f64>, area: Rect, canvas: &mut Canvas) {
    let Some(Range { start, end }) = lane.values else { return };
    let low = if lane.quantity == Some(Quantity::Speed) { 0.0 } else { start };
    let range = Some((end - low).max(LEAST_RANGE * end.abs())).filter(|&range| range > 0.0).unwrap_or(1.0);
    let height = area.size().y - 2.0 * SPACING;
    let y_of = |value: f32| area.max.y - SPACING - height * (value - low) / range;
    // Unlike the bar's own, it goes on past the ends of a zoomed timeline.
    let x_of = |time: f64| area.min.x + area.size().x * ((time - times.start) / (times.end - times.start)) as f32;

    // Level lines at round values. Their labels have the right part of the margin, and the title the left.
    let most_steps = f64::from(height / LABEL_HEIGHT);
    let step = round_above(f64::from(range) / most_steps);
    let rounds = (0..=most_steps as u8).map(|line| (((f64::from(low) / step).ceil() + f64::from(line)) * step) as f32);
    for value in rounds.filter(|&value| value <= low + range) {
        let (left, pen) = (Vec2::new(area.min.x, y_of(value)), scene.muted(10.0));
        let label = lane.quantity.map_or_else(|| measure(value), |own| own.format(value, scene.viewer.in_metres()));
        canvas.text_before(left - Vec2::X * 8.0, pen, &pen.fit(&label, LABEL_WIDTH - 8.0));
        canvas.rect(Rect::new(left, Vec2::new(area.size().x, 1.0)), scene.palette.ink.faded(0.08));
    }

    // A line visits both extremes of every bucket, the nearer one first, and breaks where the joint is missing.
    for &(ref buckets, colour, width) in &lane.lines {
        for unbroken in buckets.split(Option::is_none) {
            let mut last: Option<Vec2> = None;
            for bucket in unbroken.iter().flatten() {
                let mut ends = [bucket.low, bucket.high].map(|value| Vec2::new(x_of(bucket.time), y_of(value)));
                if last.is_some_and(|last| last.y < ends[0].y.midpoint(ends[1].y)) {
                    ends.reverse();
                }
                canvas.line_within(area, [last.replace(ends[1]).unwrap_or(ends[0] - Vec2::X), ends[0]], width, colour);
                canvas.line_within(area, ends, width, colour);
            }
        }
    }
}
