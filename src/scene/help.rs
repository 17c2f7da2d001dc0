//! The list of keys and gestures, laid out from the bindings table.

use glam::Vec2;

use super::{Canvas, Pen, Scene};
use crate::viewer::{KEYS, MOUSE, Rect};

/// In ems.
const ROW: f32 = 1.65;
const KEY_COLUMN: f32 = 7.6;
const COLUMN: f32 = 26.0;
const PADDING: f32 = 2.0;
const LARGEST_TEXT: f32 = 13.0;

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    if !scene.viewer.shows_help {
        return;
    }
    let mouse = ("Mouse", MOUSE.iter().map(|&(gesture, help)| (gesture.to_owned(), help)).collect());
    let [time, camera, show]: [(&str, Vec<(String, &str)>); 3] =
        KEYS.map(|group| (group.title, group.bindings.iter().map(|binding| (binding.label(), binding.help)).collect()));
    let columns = [[mouse, camera], [time, show]];
    let rows = columns.iter().map(|groups| groups.iter().map(|(_, rows)| rows.len() + 2).sum::<usize>() - 1).max();
    let ems = Vec2::new(2.0 * COLUMN, rows.unwrap_or(0) as f32 * ROW) + 2.0 * PADDING;
    let picture = Rect::new(Vec2::ZERO, scene.viewer.size());
    // Whole half points, because a back end keeps the glyphs of every size that it has met.
    let em = ((2.0 * (picture.size() / ems).min_element()).floor() / 2.0).clamp(1.0, LARGEST_TEXT);
    let panel = Rect::new(picture.centre() - ems * em / 2.0, ems * em);
    canvas.rect(picture, scene.palette.background.faded(0.6));
    canvas.rounded(panel, 12.0, scene.palette.background);
    canvas.rounded(panel, 12.0, scene.palette.panel);
    for (index, groups) in columns.iter().enumerate() {
        let mut left = panel.min + Vec2::new(PADDING + index as f32 * COLUMN, PADDING + ROW / 2.0) * em;
        for (title, rows) in groups {
            canvas.text(left, Pen { size: em, colour: scene.palette.accent }, title);
            for (keys, help) in rows {
                left.y += ROW * em;
                canvas.text(left, scene.ink(em), keys);
                canvas.text(left + Vec2::X * KEY_COLUMN * em, scene.muted(em), help);
            }
            left.y += 2.0 * ROW * em;
        }
    }
}
