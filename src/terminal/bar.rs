//! The transport bar in characters. Its buttons and its track stand where the viewer expects clicks on them.

use std::ops::Range;

use glam::Vec2;

use super::cells::{Row, text_width, tight};
use super::picture::CELL_PIXELS;
use crate::scene::{Colour, Palette};
use crate::viewer::{Action, Transport, Viewer, short};

const HINTS: &str = "Space pause   ← → step   Z X turn   H help   Esc quit";

struct Bar<'a> {
    viewer: &'a Viewer,
    palette: &'a Palette,
    layout: Transport,
    /// A cell's size in the points that `layout` is measured in.
    cell: Vec2,
}

/// Replaces the last rows, if the bar is on.
pub fn draw(viewer: &Viewer, palette: &Palette, rows: &mut [Row]) {
    let Some(layout) = viewer.transport() else { return };
    let bar = Bar { viewer, palette, layout, cell: CELL_PIXELS / viewer.pixels_per_point() };
    let top = (bar.layout.bar.min.y / bar.cell.y).round() as usize;
    let rows = rows.get_mut(top..).unwrap_or_default();
    rows.iter_mut().for_each(|row| row.clear(palette.panel));
    if let [.., position, controls, hints] = rows {
        bar.caption(position, &tight(&viewer.position_text()), palette.ink);
        bar.buttons(controls);
        bar.track(controls);
        bar.caption(hints, HINTS, palette.muted);
    }
}

impl Bar<'_> {
    /// It starts where the track does, or as near to that as it fits.
    fn caption(&self, row: &mut Row, text: &str, colour: Colour) {
        let latest = row.width().saturating_sub(text_width(text));
        row.write(self.column(self.layout.track.min.x).min(latest), text, colour);
    }

    fn buttons(&self, row: &mut Row) {
        let (clock, palette) = (self.viewer.clock(), self.palette);
        let speed = format!("{}×", short(clock.speed));
        for (area, action) in &self.layout.buttons {
            let (sign, colour) = match action {
                Action::TogglePause => (if clock.paused { "►" } else { "||" }, palette.ink),
                Action::ToggleLoop => ("↻", if clock.looping { palette.accent } else { palette.muted }),
                Action::Slower => ("−", palette.muted),
                Action::Faster => ("+", palette.muted),
                Action::NormalSpeed => (speed.as_str(), palette.ink),
                _ => ("?", palette.muted),
            };
            row.write(self.column(area.centre().x).saturating_sub(text_width(sign) / 2), sign, colour);
        }
    }

    fn track(&self, row: &mut Row) {
        let (clock, palette) = (self.viewer.clock(), self.palette);
        let range = clock.range(&self.viewer.timeline());
        self.stretch(row, &self.layout.timeline, "┄", palette.muted);
        self.stretch(row, &range, "─", palette.muted);
        self.stretch(row, &(range.start..clock.time.min(range.end)), "━", palette.accent);
        let mut marks: Vec<_> = self.viewer.marks().collect();
        // Where marks share a cell, the worst is written last.
        marks.sort_by_key(|mark| mark.finding.severity);
        for mark in marks {
            self.stretch(row, &mark.span, "■", palette.severity(mark.finding.severity));
        }
        self.stretch(row, &(clock.time..clock.time), "●", palette.ink);
    }

    /// Fills the part of the track that stands for these seconds.
    fn stretch(&self, row: &mut Row, seconds: &Range<f64>, sign: &str, colour: Colour) {
        if !self.layout.shows(seconds) {
            return;
        }
        let [first, last] = [seconds.start, seconds.end].map(|time| self.column(self.layout.x_of(time)));
        for column in first..=last {
            row.write(column, sign, colour);
        }
    }

    fn column(&self, x: f32) -> usize {
        (x / self.cell.x) as usize
    }
}
