//! The transport bar: buttons, the track with its time ticks, and the loop range.

use glam::Vec2;

use super::{Canvas, Colour, Scene, findings, round_below};
use crate::viewer::{Action, Rect, Transport, clock_text, short};

/// The least distance between time labels, in points.
const TICK_SPACING: f32 = 72.0;
/// Steps between labels that suit a clock, in seconds. Shorter and longer ones are round decimals.
const CLOCK_STEPS: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0];
/// From the bar's top to the middle of the track.
const TRACK_DEPTH: f32 = 21.0;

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
    let strip = Rect::new(Vec2::new(bar.track.min.x, y - 14.0), Vec2::new(bar.track.size().x, 7.0));
    findings::on_timeline(scene, canvas, &bar, strip);
    track(scene, canvas, &bar, y);
}

fn track(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let (clock, palette) = (&scene.viewer.clock, scene.palette);
    let stretch = |from: f64, to: f64, half_height: f32| Rect {
        min: Vec2::new(bar.x_of(from), y - half_height),
        max: Vec2::new(bar.x_of(to), y + half_height),
    };
    let range = clock.range(&bar.timeline);
    if clock.has_range() {
        canvas.rect(stretch(range.start, range.end, 7.0), palette.accent.faded(0.18));
        for end in [range.start, range.end] {
            canvas.rect(stretch(end, end, 7.0).grown(0.75), palette.accent);
        }
    }
    canvas.rounded(stretch(bar.timeline.start, bar.timeline.end, 2.0), 2.0, palette.ink.faded(0.16));
    canvas.rounded(stretch(range.start, clock.time.max(range.start).min(range.end), 2.0), 2.0, palette.accent);
    canvas.disc(Vec2::new(bar.x_of(clock.time), y), 6.0, palette.ink);
}

fn ticks(scene: &Scene, canvas: &mut Canvas, bar: &Transport, y: f32) {
    let most = (bar.track.size().x / TICK_SPACING).max(1.0);
    let step = tick_step((bar.timeline.end - bar.timeline.start) / f64::from(most));
    let decimals = (-step.log10()).ceil().clamp(0.0, 6.0) as usize;
    let times = (0..=most as usize + 1).map(|tick| ((bar.timeline.start / step).ceil() + tick as f64) * step);
    for time in times.take_while(|&time| time <= bar.timeline.end) {
        let (x, pen, label) = (bar.x_of(time), scene.muted(10.0), clock_text(time, decimals));
        canvas.rect(Rect::new(Vec2::new(x, y + 4.0), Vec2::new(1.0, 4.0)), scene.palette.ink.faded(0.3));
        let left = (x - pen.width(&label) / 2.0).min(bar.track.max.x + 6.0 - pen.width(&label));
        canvas.text(Vec2::new(left.max(bar.track.min.x - 6.0), y + 16.0), pen, &label);
    }
}

/// The shortest round step of at least `least` seconds.
fn tick_step(least: f64) -> f64 {
    let round_above = |least: f64| 1.0 / round_below(1.0 / least);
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
            canvas.polygon(corners.map(|corner| centre + corner).into(), palette.ink);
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
        canvas.path(&shaft, 1.8, colour);
        canvas.polygon(vec![at(3.0, -8.3), at(8.3, -4.5), at(3.0, -0.7)], colour);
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
