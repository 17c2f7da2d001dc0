//! A sentence on a small panel with a coloured edge.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::{Canvas, Colour, PADDING, Pen, ROW_HEIGHT, Scene, TEXT_SIZE};
use crate::model::Severity;
use crate::viewer::Rect;

/// Sizes are in points.
const WIDTHS: RangeInclusive<f32> = 130.0..=280.0;
const MAX_LINES: usize = 8;

pub struct Note {
    lines: Vec<String>,
    pen: Pen,
    edge: Colour,
    fill: Colour,
    pub size: Vec2,
}

impl Note {
    /// It is no wider than `room`, unless it could then not be read.
    pub fn new(scene: &Scene, text: &str, severity: Severity, room: f32) -> Self {
        let (pen, edge) = (scene.ink(TEXT_SIZE), scene.palette.severity(severity));
        let longest_word = text.split(' ').map(|word| pen.width(word).ceil() + 2.0 * PADDING.x).fold(0.0, f32::max);
        let widest = room.max(longest_word).max(*WIDTHS.start()).min(*WIDTHS.end()).min(scene.free.size().x);
        let lines = pen.wrap(text, widest - 2.0 * PADDING.x, MAX_LINES);
        let width = lines.iter().map(|line| pen.width(line)).fold(0.0, f32::max);
        let size = Vec2::new(width, lines.len() as f32 * ROW_HEIGHT) + 2.0 * PADDING;
        Self { lines, pen, edge, fill: scene.palette.panel.mix(edge, 0.1), size }
    }

    pub fn draw(&self, corner: Vec2, canvas: &mut Canvas) {
        canvas.rounded(Rect::new(corner, self.size), 5.0, self.fill);
        let stripe = Rect::new(corner + Vec2::new(4.0, PADDING.y), Vec2::new(3.0, self.size.y - 2.0 * PADDING.y));
        canvas.rounded(stripe, 1.5, self.edge);
        for (row, line) in self.lines.iter().enumerate() {
            canvas.text(corner + PADDING + Vec2::new(2.0, (row as f32 + 0.5) * ROW_HEIGHT), self.pen, line);
        }
    }
}
