//! The list of keys, in as many columns as the terminal's height makes necessary.

use super::cells::{Row, fit, text_width};
use super::events::is_available;
use crate::scene::Palette;
use crate::viewer::key_help;

/// Cells between the keys and what they do, and between columns.
const GAP: usize = 2;

/// Replaces the picture.
pub fn draw(palette: &Palette, rows: &mut [Row]) {
    rows.iter_mut().for_each(|row| row.clear(palette.panel));
    // Each line is a group's title or some keys, in its colour, and what the keys do.
    let mut lines = Vec::new();
    for (title, keys) in key_help(is_available).into_iter().filter(|(_, keys)| !keys.is_empty()) {
        lines.push((title.to_owned(), palette.accent, ""));
        lines.extend(keys.into_iter().map(|(keys, help)| (keys, palette.ink, help)));
    }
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
