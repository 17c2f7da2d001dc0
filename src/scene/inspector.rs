//! The selected joint: a ring on it, and a card of its numbers.

use glam::Vec2;

use super::hud::Column;
use super::{Canvas, MARGIN, PADDING, ROW_HEIGHT, SPACING, Scene, TEXT_SIZE};
use crate::viewer::{JointId, Quantity, Rect};

/// Sizes are in points.
const NARROWEST_CARD: f32 = 140.0;
const NARROWEST_FULL_CARD: f32 = 170.0;

pub fn rings(scene: &Scene, canvas: &mut Canvas) {
    for JointId { body, joint } in scene.inspected_joints() {
        if let Some((spot, radius)) = scene.figure(body).and_then(|figure| figure.joint(joint)) {
            canvas.ring(spot.at, radius + SPACING - 2.0, 1.5, scene.palette.ink);
        }
    }
}

pub fn card(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let Some(inspector) = scene.viewer.inspector.as_ref() else { return };
    let width = scene.viewer.side_column() - MARGIN;
    // A low or narrow picture has room only for the quantity that is plotted.
    let choices = [(NARROWEST_FULL_CARD, inspector.quantities()), (NARROWEST_CARD, &[inspector.quantity][..])];
    let fitting = choices.into_iter().filter(|(narrowest, _)| width >= *narrowest).find_map(|(_, quantities)| {
        let height = (quantities.len() + 1) as f32 * ROW_HEIGHT + SPACING + 2.0 * PADDING.y;
        Some((quantities, Rect::new(column.claim_panel(height)?, Vec2::new(width, height))))
    });
    let Some((quantities, card)) = fitting else { return };
    scene.panel(card, 8.0, canvas);

    let (width, title) = (width - 2.0 * PADDING.x, scene.ink(13.0));
    let mut left = card.min + PADDING + Vec2::Y * ROW_HEIGHT / 2.0;
    let name_of = |joint| &JointId { joint, ..inspector.selected }.look_up(&scene.viewer.takes).name;
    let name = title.fit(name_of(inspector.selected.joint), width);
    canvas.text(left, title, &name);
    let (axes, pen) = (scene.viewer.world_axes_text(), scene.muted(10.0));
    if title.width(&name) + pen.width(&axes) + 8.0 <= width {
        canvas.text_before(left + Vec2::X * width, pen, &axes);
    }
    left.y += SPACING;
    let actor = scene.actors.iter().find(|actor| actor.id == inspector.selected.body);
    for &quantity in quantities {
        left.y += ROW_HEIGHT;
        let value = actor.and_then(|actor| inspector.meter().read(quantity, actor));
        let value = value.map_or("–".to_owned(), |value| quantity.format(value, scene.viewer.in_metres()));
        let bone_end = inspector.meter().bone_end().filter(|_| quantity == Quantity::Bone);
        let label = bone_end.map_or(quantity.name().to_owned(), |joint| format!("bone to {}", name_of(joint)));
        let pen = if quantity == inspector.quantity { scene.ink(TEXT_SIZE) } else { scene.muted(TEXT_SIZE) };
        canvas.text(left, pen, &pen.fit(&label, width - pen.width(&value) - 8.0));
        canvas.text_before(left + Vec2::X * width, scene.ink(TEXT_SIZE), &value);
    }
}
