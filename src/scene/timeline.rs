//! The transport bar: buttons, the track with its time ticks, and the loop range.

use std::ops::Range;

use glam::Vec2;

use super::{Canvas, Colour, SPACING, Scene, findings, lab, round_above};
use crate::viewer::{Action, Rect, Transport, clock_text, short};

/// The room for a number on a scale, in points.
pub const LABEL_WIDTH: f32 = 72.0;
/// Steps between labels that suit a clock, in seconds. Shorter and longer ones are round decimals.
const CLOCK_STEPS: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0];
/// From the bar's top to the middle of the track.
const TRACK_DEPTH: f32 = 20.0;
/// From the middle of the track to the top of the loop range.
const RANGE_REACH: f32 = 8.0;

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let Some(bar) = scene.viewer.transport() else { return };
    let backing = Rect { min: Vec2::new(0.0, bar.top()), max: bar.bar.max };
    canvas.rect(backing, scene.palette.panel);
    canvas.rect(Rect::new(backing.min, Vec2::new(backing.size().x, 1.0)), scene.palette.hairline);
    for &(area, action) in &bar.buttons {
        button(scene, canvas, area.centre(), action);
    }
    let y = bar.track.min.y + TRACK_DEPTH;
    ticks(scene, canvas, &bar, y);
    let strip = Rect::new(Vec2::new(bar.track.min.x, y - 16.0), Vec2::new(bar.track.size().x, 7.0));
    findings::on_timeline(scene, canvas, &bar, strip);
    lab::events(scene, canvas, &bar, y);
    track(scene, canvas, &bar, y);
    scroll_bar(scene, canvas, &bar);
}

/// Where a moment is on the bar, unless the bar is zoomed past it.
pub fn x_of(bar: &Transport, time: f64) -> Option<f32> {
    bar.shows(&(time..time)).then(|| bar.x_of(time))
}

fn track(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let (clock, palette) = (&scene.viewer.clock, scene.palette);
    let stretch = |span: &Range<f64>, half_height: f32| Rect {
        min: Vec2::new(bar.x_of(span.start), y - half_height),
        max: Vec2::new(bar.x_of(span.end), y + half_height),
    };
    let range = clock.range(&scene.viewer.timeline());
    let played = range.start..clock.time.max(range.start).min(range.end);
    canvas.rounded(stretch(&bar.timeline, 1.0), 1.0, palette.ink.faded(0.14));
    let spans = [(&range, palette.ink.faded(0.2)), (&played, palette.accent)];
    for (span, colour) in spans.into_iter().filter(|(span, _)| bar.shows(span)) {
        canvas.rounded(stretch(span, 2.0), 2.0, colour);
    }
    if clock.has_range() && bar.shows(&range) {
        canvas.rect(stretch(&range, RANGE_REACH), palette.ink.faded(0.1));
        // Each end is shaped like the key that sets it.
        for (end, inwards) in [(range.start, 2.0), (range.end, -2.0)] {
            let Some(x) = x_of(bar, end) else { continue };
            canvas.rect(Rect::centred(Vec2::new(x, y), Vec2::new(2.0, 2.0 * RANGE_REACH)), palette.ink);
            for tip in [y + 1.0 - RANGE_REACH, y + RANGE_REACH - 1.0] {
                canvas.rect(Rect::centred(Vec2::new(x + inwards, tip), Vec2::new(6.0, 2.0)), palette.ink);
            }
        }
    }
    if let Some(x) = x_of(bar, clock.time) {
        canvas.disc(Vec2::new(x, y), 6.0, palette.ink);
    }
}

/// While the bar is zoomed, a scroll bar under it shows which part of the whole timeline is on it.
fn scroll_bar(scene: &Scene, canvas: &mut Canvas, bar: &Transport) {
    let whole = Transport { timeline: scene.viewer.timeline(), ..bar.clone() };
    if whole.timeline == bar.timeline {
        return;
    }
    let strip = |left: f32, width: f32| Rect::new(Vec2::new(left, bar.track.max.y - 4.0), Vec2::new(width, 3.0));
    let [from, to] = [bar.timeline.start, bar.timeline.end].map(|time| whole.x_of(time));
    let width = (to - from).max(2.0 * SPACING);
    canvas.rounded(strip(bar.track.min.x, bar.track.size().x), 1.5, scene.palette.ink.faded(0.1));
    canvas.rounded(strip(from.min(bar.track.max.x - width), width), 1.5, scene.palette.muted);
}

fn ticks(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let most = (bar.track.size().x / LABEL_WIDTH).max(1.0);
    let step = tick_step((bar.timeline.end - bar.timeline.start) / f64::from(most));
    let decimals = (-step.log10()).ceil().clamp(0.0, 6.0) as usize;
    let start = scene.viewer.clock_start();
    let times = (0..=most as usize + 1).map(|tick| (((start + bar.timeline.start) / step).ceil() + tick as f64) * step);
    let mut free_from = f32::NEG_INFINITY;
    for time in times.take_while(|&time| time <= start + bar.timeline.end) {
        let (x, pen, label) = (bar.x_of(time - start), scene.muted(10.0), clock_text(time, decimals));
        canvas.rect(Rect::new(Vec2::new(x, y + 4.0), Vec2::new(1.0, 4.0)), scene.palette.ink.faded(0.3));
        let width = pen.width(&label);
        let left = (x - width / 2.0).min(bar.track.max.x + SPACING - width).max(bar.track.min.x - SPACING);
        if left >= free_from {
            canvas.text(Vec2::new(left, y + 16.5), pen, &label);
            free_from = left + width + SPACING;
        }
    }
}

/// The shortest round step of at least `least` seconds.
fn tick_step(least: f64) -> f64 {
    match CLOCK_STEPS.into_iter().find(|&step| step >= least) {
        Some(_) if least < 1.0 => round_above(least),
        Some(step) => step,
        None => 3600.0 * round_above(least / 3600.0),
    }
}

fn button(scene: &Scene, canvas: &mut Canvas, centre: Vec2, action: Action) {
    let (clock, palette) = (&scene.viewer.clock, scene.palette);
    match action {
        Action::TogglePause if clock.paused => {
            let corners = [Vec2::new(-5.0, -7.5), Vec2::new(7.5, 0.0), Vec2::new(-5.0, 7.5)];
            canvas.polygon(corners.map(|corner| centre + corner), palette.ink);
        }
        Action::TogglePause => {
            for x in [-4.0, 4.0] {
                canvas.rect(Rect::centred(centre + Vec2::X * x, Vec2::new(4.0, 14.0)), palette.ink);
            }
        }
        Action::ToggleLoop if clock.looping => loop_icon(canvas, centre, palette.accent),
        Action::ToggleLoop => loop_icon(canvas, centre, palette.muted.mix(palette.background, 0.3)),
        Action::Slower => canvas.text_centred(centre, scene.muted(14.0), "−"),
        Action::Faster => canvas.text_centred(centre, scene.muted(14.0), "+"),
        Action::NormalSpeed => canvas.text_centred(centre, scene.ink(12.0), &format!("{}×", short(clock.speed))),
        _ => {
            canvas.disc(centre, 9.5, palette.muted);
            canvas.disc(centre, 8.3, palette.panel);
            canvas.text_centred(centre, scene.muted(12.0), "?");
        }
    }
}

/// Two arrows that chase each other.
fn loop_icon(canvas: &mut Canvas, centre: Vec2, colour: Colour) {
    for turn in [1.0, -1.0] {
        let at = |x: f32, y: f32| centre + Vec2::new(x, y) * turn;
        let shaft = [at(-7.0, 1.0), at(-7.0, -2.2), at(-6.2, -3.8), at(-4.6, -4.5), at(4.0, -4.5)];
        shaft.array_windows().for_each(|&ends| canvas.line(ends, 1.8, colour));
        canvas.polygon([at(3.0, -8.3), at(8.3, -4.5), at(3.0, -0.7)], colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_fall_on_round_times_for_any_length() {
        assert_eq!([0.03, 0.9, 11.0, 290.0, 3000.0, 9000.0].map(tick_step), [0.05, 1.0, 15.0, 300.0, 3600.0, 18000.0]);
    }
}
