//! Aids to judging size: the scale bar and the field-of-view diagram.

use glam::Vec2;

use super::{Canvas, Scene, axes, round_below};
use crate::viewer::Rect;

/// Sizes are in points.
const LONGEST_BAR: f32 = 160.0;
pub const DIAGRAM: Vec2 = Vec2::new(176.0, 124.0);
/// The length of the triangle's equal sides, which keeps it inside its panel at any angle.
const DIAGRAM_SIDE: f32 = 72.0;

/// Only a parallel projection has one scale for the whole picture.
pub fn scale_bar(scene: &Scene, canvas: &mut Canvas) {
    if !scene.lens.parallel || scene.is_over_video() || !scene.has_room_for(Vec2::new(LONGEST_BAR, 200.0)) {
        return;
    }
    let length = round_below(f64::from(LONGEST_BAR / scene.lens.scale())) as f32;
    let left = Vec2::new(scene.free.min.x + axes::CORNER_SIDE + 16.0, scene.free.max.y - 6.0);
    let width = length * scene.lens.scale();
    canvas.rect(Rect::new(left, Vec2::new(width, 1.0)), scene.palette.muted);
    for x in [0.0, width] {
        canvas.rect(Rect::new(left + Vec2::new(x, -4.0), Vec2::new(1.0, 9.0)), scene.palette.muted);
    }
    let label = if !scene.viewer.in_metres() {
        length.to_string()
    } else if length < 1.0 {
        format!("{} cm", (f64::from(length) * 100.0) as f32)
    } else {
        format!("{length} m")
    };
    canvas.text_centred(left + Vec2::new(width / 2.0, -11.0), scene.muted(11.0), &label);
}

pub fn field_of_view(scene: &Scene, canvas: &mut Canvas) {
    if !scene.has_room_for(DIAGRAM) {
        return;
    }
    let panel = Rect::new(scene.free.max - DIAGRAM, DIAGRAM);
    let (fov, accent) = (scene.viewer.camera().fov, scene.palette.accent);
    scene.panel(panel, 8.0, canvas);
    let eye = Vec2::new(panel.centre().x, panel.min.y + 16.0 + DIAGRAM_SIDE);
    let (half_width, depth) = (fov.to_radians() / 2.0).sin_cos();
    let corners = [Vec2::ZERO, Vec2::new(-half_width, -depth), Vec2::new(half_width, -depth)];
    let corners = corners.map(|corner| eye + corner * DIAGRAM_SIDE);
    canvas.polygon(corners.into(), accent.faded(0.16));
    canvas.outline(&corners, 1.2, accent);
    canvas.line([eye, eye - Vec2::Y * depth * DIAGRAM_SIDE], 1.0, scene.palette.ink.faded(0.4));
    canvas.disc(eye, 3.0, scene.palette.ink);
    let row = panel.max.y - 17.0;
    canvas.text(Vec2::new(panel.min.x + 12.0, row), scene.ink(13.0), &format!("{fov:.0}°"));
    let distance = format!("{:.2}{} away", scene.lens.distance, if scene.viewer.in_metres() { " m" } else { "" });
    let pen = scene.muted(12.0);
    canvas.text_before(Vec2::new(panel.max.x - 12.0, row), pen, &pen.fit(&distance, DIAGRAM.x - 64.0));
}
