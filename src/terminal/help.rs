//! The list of keys, in as many columns as the terminal's height makes necessary.

use super::cells::{Row, fit, text_width};
use super::events::is_available;
use crate::scene::{Colour, Palette};
use crate::viewer::KEYS;

/// Cells between the keys and what they do, and between columns.
const GAP: usize = 2;

/// A group's title, or a binding.
struct Line {
    label: String,
    colour: Colour,
    help: &'static str,
}

/// Replaces the picture.
pub fn draw(palette: &Palette, rows: &mut [Row]) {
    rows.iter_mut().for_each(|row| row.clear(palette.panel));
    let lines = lines(palette);
    let columns = lines.len().div_ceil(rows.len().max(1));
    let height = lines.len().div_ceil(columns);
    let top = rows.len().saturating_sub(height) / 2;
    let mut left = 1;
    for column in lines.chunks(height) {
        let widest = |text_of: fn(&Line) -> &str| column.iter().map(|line| text_width(text_of(line))).max();
        let help_left = left + widest(|line| &line.label).unwrap_or(0) + GAP;
        for (row, line) in rows[top..].iter_mut().zip(column) {
            row.write(left, &line.label, line.colour);
            row.write(help_left, &fit(line.help, row.width().saturating_sub(help_left)), palette.muted);
        }
        left = help_left + widest(|line| line.help).unwrap_or(0) + GAP;
    }
}

fn lines(palette: &Palette) -> Vec<Line> {
    let mut lines = Vec::new();
    for group in &KEYS {
        let available = group.bindings.iter().filter(|binding| binding.keys.iter().all(|(key, _)| is_available(*key)));
        for (index, binding) in available.enumerate() {
            lines.extend((index == 0).then(|| Line {
                label: group.title.to_owned(),
                colour: palette.accent,
                help: "",
            }));
            lines.push(Line { label: binding.label(), colour: palette.ink, help: binding.help });
        }
    }
    lines
}
