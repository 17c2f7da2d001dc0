//! The list of keys, in as many columns as the terminal's height makes necessary.

use super::cells::{Row, fit, text_width};
use super::events::is_available;
use crate::scene::{Colour, Palette};
use crate::viewer::KEYS;

/// Cells between the keys and what they do, and between columns.
const GAP: usize = 2;

/// Replaces the picture.
pub fn draw(palette: &Palette, rows: &mut [Row]) {
    rows.iter_mut().for_each(|row| row.clear(palette.panel));
    let lines = lines(palette);
    let columns = lines.len().div_ceil(rows.len().max(1));
    let height = lines.len().div_ceil(columns);
    let top = rows.len().saturating_sub(height) / 2;
    let mut left = 1;
    for column in lines.chunks(height) {
        let help_left = left + column.iter().map(|(label, ..)| text_width(label)).max().unwrap_or(0) + GAP;
        for (row, (label, colour, help)) in rows[top..].iter_mut().zip(column) {
            row.write(left, label, *colour);
            row.write(help_left, &fit(help, row.width().saturating_sub(help_left)), palette.muted);
        }
        left = help_left + column.iter().map(|(.., help)| text_width(help)).max().unwrap_or(0) + GAP;
    }
}

/// Each is a group's title or a binding's keys, in its colour, and what the keys do.
fn lines(palette: &Palette) -> Vec<(String, Colour, &'static str)> {
    let mut lines = Vec::new();
    for group in &KEYS {
        let available = group.bindings.iter().filter(|binding| binding.keys.iter().all(|(key, _)| is_available(*key)));
        for (index, binding) in available.enumerate() {
            lines.extend((index == 0).then(|| (group.title.to_owned(), palette.accent, "")));
            lines.push((binding.label(), palette.ink, binding.help));
        }
    }
    lines
}
