//! The HUD, the transport bar and the help, laid out in characters. Their words are the viewer's.

use super::cells::{Row, text_width};
use super::picture::{CELL_PIXELS, rgb};
use crate::model::Side;
use crate::scene::{Colour, Palette};
use crate::viewer::{Action, BodyId, KEYS, Key, Layer, Transport, Viewer, short};

const HINTS: &str = "Space pause   ← → step   Z X turn   H help   Esc quit";
/// Columns.
const HELP_KEYS: usize = 12;
const HELP_WIDTH: usize = 46;

/// Writes over the picture's rows.
pub fn draw(viewer: &Viewer, rows: &mut [Row]) {
    let palette = Palette::of(viewer.options.theme);
    if viewer.shows_help {
        return help(palette, rows);
    }
    if viewer.layers.has(Layer::Hud) && !viewer.takes.is_empty() {
        for (row, (text, colour)) in rows.iter_mut().zip(lines(viewer, palette)) {
            row.write(1, &text, rgb(colour));
        }
        rows.first_mut().into_iter().for_each(|row| badges(viewer, palette, row));
    }
    if let Some(bar) = viewer.transport() {
        transport(viewer, palette, &bar, rows);
    }
}

fn lines(viewer: &Viewer, palette: &Palette) -> Vec<(String, Colour)> {
    let title = viewer.lead().map_or("", |take| take.title());
    let mut lines = vec![(title.to_owned(), palette.ink)];
    lines.extend([viewer.reading_text(), viewer.camera_text()].map(|text| (text, palette.muted)));
    if viewer.takes.len() > 1 {
        let colour = |take| palette.body(viewer, BodyId { take, body: 0 }, Side::Centre);
        lines.extend((0..viewer.takes.len()).map(|take| (format!("● {}", viewer.legend_text(take)), colour(take))));
    }
    lines.extend(viewer.doubt_texts().into_iter().map(|doubt| (doubt, palette.warning)));
    lines.extend(viewer.remarks().take(1).map(|(text, severity)| (text.to_owned(), palette.severity(severity))));
    lines.into_iter().filter(|(text, _)| !text.is_empty()).map(|(text, colour)| (tight(&text), colour)).collect()
}

fn badges(viewer: &Viewer, palette: &Palette, row: &mut Row) {
    let arrival_colour = if viewer.clock.at_live_edge { palette.error } else { palette.muted };
    let arrival = viewer.arrival_text().map(|text| (text.to_owned(), arrival_colour));
    let verdict = viewer.verdict_text().map(|(verdict, text)| (text, palette.verdict(verdict)));
    let mut left = row.0.len();
    for (text, colour) in arrival.into_iter().chain(verdict) {
        let text = format!(" ● {} ", tight(&text));
        left = left.saturating_sub(text_width(&text));
        row.write(left, &text, rgb(colour));
    }
}

/// Buttons and track stand where the viewer expects clicks on them.
fn transport(viewer: &Viewer, palette: &Palette, bar: &Transport, rows: &mut [Row]) {
    let cell = CELL_PIXELS / viewer.pixels_per_point();
    let (column, clock) = (|x: f32| (x / cell.x) as usize, &viewer.clock);
    let rows = rows.get_mut((bar.bar.min.y / cell.y).round() as usize..).unwrap_or_default();
    rows.iter_mut().for_each(|row| *row = Row::blank(row.0.len(), rgb(palette.panel)));
    let [.., position, track, hints] = rows else { return };

    for (area, action) in &bar.buttons {
        let (sign, colour) = match action {
            Action::TogglePause => (if clock.paused { "►" } else { "||" }.to_owned(), palette.ink),
            Action::ToggleLoop => ("↻".to_owned(), if clock.looping { palette.accent } else { palette.muted }),
            Action::Slower => ("−".to_owned(), palette.muted),
            Action::Faster => ("+".to_owned(), palette.muted),
            Action::NormalSpeed => (format!("{}×", short(clock.speed)), palette.ink),
            _ => ("?".to_owned(), palette.muted),
        };
        track.write(column(area.centre().x).saturating_sub(text_width(&sign) / 2), &sign, rgb(colour));
    }
    let mut stretch = |from: f64, to: f64, sign, colour| {
        (column(bar.x_of(from))..=column(bar.x_of(to))).for_each(|x| _ = track.write(x, sign, rgb(colour)));
    };
    let range = clock.range(&bar.timeline);
    stretch(bar.timeline.start, bar.timeline.end, "┄", palette.muted);
    stretch(range.start, range.end, "─", palette.muted);
    stretch(range.start, clock.time.min(range.end), "━", palette.accent);
    for (take, mark) in viewer.takes.iter().flat_map(|take| take.marks().iter().map(move |mark| (take, mark))) {
        let span = take.on_timeline(&mark.span);
        stretch(span.start, span.end, "■", palette.severity(mark.finding.severity));
    }
    stretch(clock.time, clock.time, "●", palette.ink);

    for (row, text, colour) in
        [(position, tight(&viewer.position_text()), palette.ink), (hints, HINTS.into(), palette.muted)]
    {
        row.write(column(bar.track.min.x).min(row.0.len().saturating_sub(text_width(&text))), &text, rgb(colour));
    }
}

/// The keys, in as many columns as the height makes necessary.
fn help(palette: &Palette, rows: &mut [Row]) {
    rows.iter_mut().for_each(|row| *row = Row::blank(row.0.len(), rgb(palette.panel)));
    let mut lines = Vec::new();
    for group in &KEYS {
        lines.push((group.title.to_owned(), palette.accent, ""));
        let usable = group.bindings.iter().filter(|binding| !matches!(binding.keys, [(Key::Char('`') | Key::F12, _)]));
        lines.extend(usable.map(|binding| (binding.label(), palette.ink, binding.help)));
    }
    let height = lines.len().div_ceil(lines.len().div_ceil(rows.len().max(1)));
    let top = rows.len().saturating_sub(height) / 2;
    for (index, part) in lines.chunks(height).enumerate() {
        for (row, (keys, colour, help)) in rows.iter_mut().skip(top).zip(part) {
            let left = 1 + index * HELP_WIDTH.min(row.0.len() / 2);
            row.write(left, keys, rgb(*colour));
            row.write(left + HELP_KEYS, help, rgb(palette.muted));
        }
    }
}

/// Spaces are much wider in a terminal than in the window's font.
fn tight(text: &str) -> String {
    text.replace("  ", " ").replace('\u{2007}', " ")
}
