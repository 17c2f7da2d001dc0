//! Aids to judging size and direction: the scale bar, the field-of-view diagram and the crosshair.

use glam::Vec2;

use super::{Canvas, MARGIN, SPACING, Scene, axes, round_below};
use crate::viewer::{Layer, Rect};

/// Sizes are in points. The minimap and the scale bar are no wider than the diagram.
pub const DIAGRAM: Vec2 = Vec2::new(176.0, 124.0);
/// The length of the triangle's equal sides, which keeps it inside its panel at any angle.
const DIAGRAM_SIDE: f32 = 72.0;

/// Only a parallel projection has one scale for the whole picture.
pub fn scale_bar(scene: &Scene, canvas: &mut Canvas) {
    if !scene.lens.parallel || scene.is_over_video() || !scene.has_room_for(DIAGRAM.with_y(200.0)) {
        return;
    }
    let length = round_below(f64::from(DIAGRAM.x / scene.lens.scale())) as f32;
    let left = Vec2::new(scene.free.min.x + axes::CORNER.x + MARGIN, scene.free.max.y - SPACING);
    let width = length * scene.lens.scale();
    canvas.rect(Rect::new(left, Vec2::new(width, 1.0)), scene.palette.muted);
    for x in [0.0, width] {
        canvas.rect(Rect::new(left + Vec2::new(x, -4.0), Vec2::new(1.0, 9.0)), scene.palette.muted);
    }
    let label = match length {
        _ if !scene.viewer.in_metres() => length.to_string(),
        ..1.0 => format!("{} cm", (f64::from(length) * 100.0) as f32),
        _ => format!("{length} m"),
    };
    canvas.text_centred(left + Vec2::new(width / 2.0, -11.0), scene.muted(11.0), &label);
}

/// The place of the diagram in the lower right corner, if it is on and there is room.
pub fn diagram_area(scene: &Scene) -> Option<Rect> {
    (scene.shows(Layer::Fov) && scene.has_room_for(DIAGRAM)).then(|| Rect::new(scene.free.max - DIAGRAM, DIAGRAM))
}

pub fn field_of_view(scene: &Scene, canvas: &mut Canvas) {
    let Some(panel) = diagram_area(scene) else { return };
    let (fov, accent) = (scene.viewer.camera.fov, scene.palette.accent);
    scene.panel(panel, 8.0, canvas);
    let eye = Vec2::new(panel.centre().x, panel.min.y + 16.0 + DIAGRAM_SIDE);
    let (half_width, depth) = (fov.to_radians() / 2.0).sin_cos();
    let corners = [Vec2::ZERO, Vec2::new(-half_width, -depth), Vec2::new(half_width, -depth)];
    canvas.pane(corners.map(|corner| eye + corner * DIAGRAM_SIDE).into(), accent.faded(0.8));
    canvas.line([eye, eye - Vec2::Y * depth * DIAGRAM_SIDE], 1.0, scene.palette.ink.faded(0.4));
    canvas.disc(eye, 3.0, scene.palette.ink);
    let row = panel.max.y - 17.0;
    canvas.text(Vec2::new(panel.min.x + 12.0, row), scene.ink(13.0), &format!("{fov:.0}°"));
    let distance = format!("{:.2}{} away", scene.lens.distance, if scene.viewer.in_metres() { " m" } else { "" });
    let pen = scene.muted(12.0);
    canvas.text_before(Vec2::new(panel.max.x - 12.0, row), pen, &pen.fit(&distance, DIAGRAM.x - 64.0));
}

pub fn crosshair(scene: &Scene, canvas: &mut Canvas) {
    for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter(|_| scene.viewer.mouse_captured) {
        canvas.line([3.0, 10.0].map(|reach| scene.lens.centre + arm * reach), 1.5, scene.palette.ink.faded(0.8));
    }
}
