//! The list of keys and gestures, laid out from the bindings table.

use glam::Vec2;

use super::{Canvas, Pen, Scene};
use crate::viewer::{MOUSE, Rect, key_help};

/// In ems.
const ROW: f32 = 1.65;
const KEY_COLUMN: f32 = 8.4;
const COLUMN: f32 = 26.8;
const PADDING: f32 = 2.0;
const LARGEST_TEXT: f32 = 13.0;

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    if !scene.viewer.shows_help {
        return;
    }
    let columns = columns();
    let rows = columns[0].len().max(columns[1].len()) - 1;
    let ems = Vec2::new(columns.len() as f32 * COLUMN, rows as f32 * ROW) + 2.0 * PADDING;
    let picture = Rect::new(Vec2::ZERO, scene.viewer.size());
    // Whole half points, because a back end keeps the glyphs of every size that it has met.
    let em = ((2.0 * (picture.size() / ems).min_element()).floor() / 2.0).clamp(1.0, LARGEST_TEXT);
    let panel = Rect::centred(picture.centre(), ems * em);
    canvas.rect(picture, scene.palette.background.faded(0.6));
    scene.panel(panel, 12.0, canvas);

    for (column, rows) in columns.iter().enumerate() {
        for (row, (keys, help)) in rows.iter().enumerate() {
            let left = panel.min + (Vec2::new(column as f32 * COLUMN, (row as f32 + 0.5) * ROW) + PADDING) * em;
            let colour = if help.is_some() { scene.palette.ink } else { scene.palette.accent };
            canvas.text(left, Pen { size: em, colour }, keys);
            canvas.text(left + Vec2::X * KEY_COLUMN * em, scene.muted(em), help.unwrap_or_default());
        }
    }
}

/// The sections in two columns of about the same height. Each has a title, then keys or gestures with what they do,
/// and then a blank row.
fn columns() -> [Vec<(String, Option<&'static str>)>; 2] {
    let mut columns = [Vec::new(), Vec::new()];
    let mut add = |title: &str, rows: Vec<_>| {
        let shorter = &mut columns[usize::from(columns[1].len() < columns[0].len())];
        shorter.extend([vec![(title.to_owned(), None)], rows, vec![Default::default()]].concat());
    };
    add("Mouse", MOUSE.iter().map(|&(gesture, help)| (gesture.to_owned(), Some(help))).collect());
    for (title, keys) in key_help(|_| true) {
        add(title, keys.into_iter().map(|(keys, help)| (keys, Some(help))).collect());
    }
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_clear_of_what_they_do() {
        for (keys, _) in columns().concat().iter().filter(|(_, help)| help.is_some()) {
            assert!(crate::text::width(keys, 1.0) + 0.5 < KEY_COLUMN, "{keys}");
        }
    }
}
