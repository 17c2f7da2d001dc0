//! The words over the picture: file, position, reading, legend, verdict, doubts and notices.

use glam::Vec2;

use super::{Canvas, Colour, Pen, Scene, axes, inspector};
use crate::model::Side;
use crate::viewer::{BodyId, Layer, Rect};

const ROW_HEIGHT: f32 = 19.0;
const MOST_LEGEND_ROWS: usize = 8;
const MOST_REMARKS: usize = 2;
const WIDEST_BANNER: f32 = 330.0;
/// Smaller pictures keep only the file's name and the position.
const ROOMY: Vec2 = Vec2::new(200.0, 260.0);

/// Stacks things down the left side for as long as there is room.
pub struct Column {
    pub next: Vec2,
    pub width: f32,
    bottom: f32,
}

impl Column {
    /// The top left corner of a place of this height, if there is one.
    pub fn claim(&mut self, height: f32) -> Option<Vec2> {
        let corner = self.next;
        (corner.y + height <= self.bottom).then(|| self.next.y += height).map(|()| corner)
    }

    fn write(&mut self, canvas: &mut Canvas, pen: Pen, text: &str) {
        if let Some(corner) = (!text.is_empty()).then(|| self.claim(ROW_HEIGHT)).flatten() {
            canvas.text(corner + Vec2::Y * ROW_HEIGHT / 2.0, pen, &pen.fit(text, self.width));
        }
    }
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let bottom = axes::corner(scene).map_or(scene.free.max.y, |corner| corner.min.y);
    let mut column = Column { next: scene.free.min - Vec2::Y * 2.0, width: scene.free.size().x, bottom };
    if viewer.layers.has(Layer::Hud) && scene.has_room_for(Vec2::new(50.0, 60.0)) {
        let (full_width, roomy) = (column.width, scene.has_room_for(ROOMY));
        column.width -= badges(scene, canvas);
        column.write(canvas, scene.ink(if roomy { 15.0 } else { 13.0 }), viewer.lead().map_or("", |take| take.title()));
        column.next.y += 3.0;
        column.width = full_width;
        column.write(canvas, scene.muted(if roomy { 12.0 } else { 11.0 }), &viewer.position_text());
        if roomy {
            column.write(canvas, scene.muted(12.0), &viewer.reading_text());
            column.write(canvas, scene.muted(12.0), &viewer.camera_text());
        }
        legend(scene, canvas, &mut column);
        viewer.doubt_texts().iter().for_each(|doubt| banner(scene, canvas, &mut column, doubt, scene.palette.warning));
        for (message, severity) in viewer.remarks().take(if roomy { MOST_REMARKS } else { 0 }) {
            banner(scene, canvas, &mut column, message, scene.palette.severity(severity));
        }
    }
    inspector::card(scene, canvas, &mut column);
    if viewer.mouse_captured {
        for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            canvas.line([3.0, 10.0].map(|reach| scene.lens.centre + arm * reach), 1.5, scene.palette.ink.faded(0.8));
        }
    }
}

/// The verdict and the state of the input, in the top right corner. Returns the width that they take.
fn badges(scene: &Scene, canvas: &mut Canvas) -> f32 {
    let (viewer, palette) = (scene.viewer, scene.palette);
    let verdict = viewer.verdict_text().map(|(verdict, text)| (palette.verdict(verdict), text));
    let arrival_colour = if viewer.clock.at_live_edge { palette.error } else { palette.muted };
    let arrival = viewer.arrival_text().map(|text| (arrival_colour, text.to_owned()));
    let (mut taken, pen) = (0.0, scene.ink(12.0));
    for (colour, text) in arrival.into_iter().chain(verdict) {
        let size = Vec2::new(pen.width(&text) + 36.0, 24.0);
        if taken + size.x > 0.7 * scene.free.size().x {
            break;
        }
        let corner = Vec2::new(scene.free.max.x - taken - size.x, scene.free.min.y - 4.0);
        canvas.rounded(Rect::new(corner, size), 12.0, palette.panel);
        canvas.disc(corner + Vec2::new(14.0, 12.0), 4.0, colour);
        canvas.text(corner + Vec2::new(24.0, 12.0), pen, &text);
        taken += size.x + 8.0;
    }
    taken
}

/// Every take of an overlay, or else the bodies on show if the take has several.
fn legend(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let viewer = scene.viewer;
    let entries: Vec<(BodyId, String)> = match &viewer.takes[..] {
        [take] if take.recording.bodies.len() == 1 => return,
        [_] => scene.actors.iter().take(MOST_LEGEND_ROWS).map(|actor| (actor.id, viewer.body_name(actor.id))).collect(),
        takes => (0..takes.len()).map(|take| (BodyId { take, body: 0 }, viewer.legend_text(take))).collect(),
    };
    column.next.y += 6.0;
    for (id, name) in entries {
        let Some(corner) = column.claim(ROW_HEIGHT) else { return };
        let (pen, row) = (scene.ink(12.0), corner + Vec2::Y * ROW_HEIGHT / 2.0);
        canvas.disc(row + Vec2::X * 5.0, 4.5, scene.palette.body(viewer, id, Side::Centre));
        canvas.text(row + Vec2::X * 17.0, pen, &pen.fit(&name, WIDEST_BANNER.min(column.width) - 17.0));
    }
}

fn banner(scene: &Scene, canvas: &mut Canvas, column: &mut Column, text: &str, colour: Colour) {
    let pen = scene.ink(12.0);
    let lines = pen.wrap(text, WIDEST_BANNER.min(column.width) - 24.0, 4);
    if let Some(corner) = column.claim(note_size(pen, &lines).y + 8.0) {
        note(scene, canvas, corner + Vec2::Y * 8.0, &lines, colour);
    }
}

pub fn note_size(pen: Pen, lines: &[String]) -> Vec2 {
    let width = lines.iter().map(|line| pen.width(line)).fold(0.0, f32::max);
    Vec2::new(width + 24.0, lines.len() as f32 * 17.0 + 12.0)
}

/// Lines of 12-point text on a panel with a coloured edge.
pub fn note(scene: &Scene, canvas: &mut Canvas, corner: Vec2, lines: &[String], colour: Colour) {
    let pen = scene.ink(12.0);
    let size = note_size(pen, lines);
    canvas.rounded(Rect::new(corner, size), 5.0, scene.palette.panel.mix(colour, 0.1));
    canvas.rounded(Rect::new(corner + Vec2::new(4.0, 6.0), Vec2::new(3.0, size.y - 12.0)), 1.5, colour);
    for (row, line) in lines.iter().enumerate() {
        canvas.text(corner + Vec2::new(14.0, 14.5 + row as f32 * 17.0), pen, line);
    }
}

/// Above the transport bar, or in the middle while there is nothing else to see.
pub fn notice(scene: &Scene, canvas: &mut Canvas) {
    let viewer = scene.viewer;
    let is_empty = viewer.layers.has(Layer::Hud) && scene.actors.is_empty();
    let Some(text) = viewer.notice.as_deref().or(is_empty.then_some("No joints in this frame")) else { return };
    let pen = scene.ink(13.0);
    let text = pen.fit(text, scene.free.size().x - 28.0);
    let height = if viewer.takes.is_empty() { scene.free.centre().y } else { scene.free.max.y - 14.0 };
    let (centre, size) = (Vec2::new(scene.free.centre().x, height), Vec2::new(pen.width(&text) + 28.0, 28.0));
    if !text.is_empty() {
        canvas.rounded(Rect::new(centre - size / 2.0, size), 14.0, scene.palette.panel);
        canvas.text_centred(centre, pen, &text);
    }
}
