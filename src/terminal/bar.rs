//! The transport bar in characters. Its buttons and its track stand where the viewer expects clicks on them.

use std::ops::Range;

use itertools::Itertools;

use super::cells::{Row, text_width, tight};
use super::picture::CELL_PIXELS;
use crate::scene::{Colour, Palette};
use crate::viewer::{Action, Clock, Viewer, short};

const HINTS: &str = "Space pause   ← → step   Z X turn   H help   Esc quit";

/// Replaces the last rows, if the bar is on.
pub fn draw(viewer: &Viewer, palette: &Palette, rows: &mut [Row]) {
    let Some(bar) = viewer.transport() else { return };
    let (cell, clock) = (CELL_PIXELS / viewer.pixels_per_point(), &viewer.clock);
    let column = |x: f32| (x / cell.x) as usize;
    let rows = rows.get_mut((bar.bar.min.y / cell.y).round() as usize..).unwrap_or_default();
    rows.iter_mut().for_each(|row| row.clear(palette.panel));
    let [.., position, controls, hints] = rows else { return };
    let text = tight(&viewer.position_text());
    for (row, text, colour) in [(position, &*text, palette.ink), (hints, HINTS, palette.muted)] {
        // It starts where the track does, or as near to that as it fits.
        row.write(column(bar.track.min.x).min(row.width().saturating_sub(text_width(text))), text, colour);
    }
    for &(area, action) in &bar.buttons {
        let (sign, colour) = button(action, clock, palette);
        controls.write(column(area.centre().x).saturating_sub(text_width(&sign) / 2), &sign, colour);
    }
    for (seconds, sign, colour) in track(viewer, palette).into_iter().filter(|(seconds, ..)| bar.shows(seconds)) {
        let [first, last] = [seconds.start, seconds.end].map(|time| column(bar.x_of(time)));
        (first..=last).for_each(|at| controls.write(at, sign, colour));
    }
}

fn button(action: Action, clock: &Clock, palette: &Palette) -> (String, Colour) {
    match action {
        Action::TogglePause => (if clock.paused { "►" } else { "||" }.into(), palette.ink),
        Action::ToggleLoop => ("↻".into(), if clock.looping { palette.accent } else { palette.muted }),
        Action::Slower => ("−".into(), palette.muted),
        Action::Faster => ("+".into(), palette.muted),
        Action::NormalSpeed => (format!("{}×", short(clock.speed)), palette.ink),
        _ => ("?".into(), palette.muted),
    }
}

/// Stretches of the timeline, each with the sign that fills it, from back to front.
fn track(viewer: &Viewer, palette: &Palette) -> Vec<(Range<f64>, &'static str, Colour)> {
    let (now, range) = (viewer.clock.time, viewer.clock.range(&viewer.timeline()));
    let mut stretches = vec![
        (viewer.visible_timeline(), "┄", palette.muted),
        (range.clone(), "─", palette.muted),
        (range.start..now.min(range.end), "━", palette.accent),
    ];
    let marks = viewer.marks().sorted_by_key(|mark| mark.finding.severity);
    stretches.extend(marks.map(|mark| (mark.span, "■", palette.severity(mark.finding.severity))));
    stretches.push((now..now, "●", palette.ink));
    stretches
}
