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

/// A title, and under it keys or gestures with what they do.
struct Section {
    title: &'static str,
    rows: Vec<(String, &'static str)>,
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    if !scene.viewer.shows_help() {
        return;
    }
    let columns = columns();
    let rows = rows_in(&columns[0]).max(rows_in(&columns[1]));
    let ems = Vec2::new(columns.len() as f32 * COLUMN, rows as f32 * ROW) + 2.0 * PADDING;
    let picture = Rect::new(Vec2::ZERO, scene.viewer.size());
    // Whole half points, because a back end keeps the glyphs of every size that it has met.
    let em = ((2.0 * (picture.size() / ems).min_element()).floor() / 2.0).clamp(1.0, LARGEST_TEXT);
    let panel = Rect::centred(picture.centre(), ems * em);
    canvas.rect(picture, scene.palette.background.faded(0.6));
    scene.panel(panel, 12.0, canvas);

    for (index, column) in columns.iter().enumerate() {
        let mut left = panel.min + Vec2::new(PADDING + index as f32 * COLUMN, PADDING + ROW / 2.0) * em;
        for Section { title, rows } in column {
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

/// The sections in two columns of about the same height.
fn columns() -> [Vec<Section>; 2] {
    let mouse = Section { title: "Mouse", rows: MOUSE.iter().map(|&(gesture, help)| (gesture.into(), help)).collect() };
    let keys = KEYS.iter().map(|group| Section {
        title: group.title,
        rows: group.bindings.iter().map(|binding| (binding.label(), binding.help)).collect(),
    });
    let mut columns = [vec![mouse], Vec::new()];
    for section in keys {
        columns[usize::from(rows_in(&columns[1]) < rows_in(&columns[0]))].push(section);
    }
    columns
}

/// Each section has a title, and a blank row parts two.
fn rows_in(column: &[Section]) -> usize {
    column.iter().map(|section| section.rows.len() + 2).sum::<usize>().saturating_sub(1)
}
