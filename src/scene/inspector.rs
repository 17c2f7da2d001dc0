//! The selected joint: a ring on it, and a card of its numbers.

use glam::Vec2;

use super::figure::Figure;
use super::hud::Column;
use super::{Canvas, MARGIN, SPACING, Scene};
use crate::viewer::{Inspector, JointId, Quantity, Rect};

/// Sizes are in points.
const NARROWEST_CARD: f32 = 140.0;
const NARROWEST_FULL_CARD: f32 = 170.0;
const ROW_HEIGHT: f32 = 18.0;
const PADDING: Vec2 = Vec2::new(12.0, 8.0);

pub fn rings(scene: &Scene, canvas: &mut Canvas) {
    for JointId { body, joint } in scene.inspected_joints() {
        if let Some((spot, radius)) = scene.actor(body).and_then(|&actor| Figure::new(scene, actor).joint(joint)) {
            canvas.ring(spot.at, radius + SPACING - 2.0, 1.5, scene.palette.ink);
        }
    }
}

pub fn card(scene: &Scene, canvas: &mut Canvas, column: &mut Column) {
    let Some(inspector) = scene.viewer.inspector() else { return };
    let width = scene.viewer.side_column() - MARGIN;
    let is_narrow = width < NARROWEST_FULL_CARD;
    if width < NARROWEST_CARD {
        return;
    }
    // A low or narrow picture has room only for the quantity that is plotted.
    let choices: [&[Quantity]; 2] = [inspector.quantities(), &[inspector.quantity]];
    let fitting = choices.into_iter().skip(is_narrow.into()).find_map(|quantities| {
        let height = (quantities.len() + 1) as f32 * ROW_HEIGHT + SPACING + 2.0 * PADDING.y;
        Some((quantities, Rect::new(column.claim_panel(height)?, Vec2::new(width, height))))
    });
    let Some((quantities, card)) = fitting else { return };
    scene.panel(card, 8.0, canvas);

    let (width, title) = (width - 2.0 * PADDING.x, scene.ink(13.0));
    let mut left = card.min + PADDING + Vec2::Y * ROW_HEIGHT / 2.0;
    let name = title.fit(&inspector.selected.look_up(scene.viewer.takes()).name, width);
    canvas.text(left, title, &name);
    let (axes, pen) = (scene.viewer.world_axes_text(), scene.muted(10.0));
    if title.width(&name) + pen.width(&axes) + 8.0 <= width {
        canvas.text_before(left + Vec2::X * width, pen, &axes);
    }
    left.y += SPACING;
    for &quantity in quantities {
        left.y += ROW_HEIGHT;
        let value = value_text(scene, inspector, quantity);
        let pen = if quantity == inspector.quantity { scene.ink(12.0) } else { scene.muted(12.0) };
        canvas.text(left, pen, &pen.fit(&label(scene, inspector, quantity), width - pen.width(&value) - 8.0));
        canvas.text_before(left + Vec2::X * width, scene.ink(12.0), &value);
    }
}

fn label(scene: &Scene, inspector: &Inspector, quantity: Quantity) -> String {
    match inspector.meter().bone_end() {
        Some(joint) if quantity == Quantity::Bone => {
            format!("bone to {}", JointId { joint, ..inspector.selected }.look_up(scene.viewer.takes()).name)
        }
        _ => quantity.name().to_owned(),
    }
}

fn value_text(scene: &Scene, inspector: &Inspector, quantity: Quantity) -> String {
    match scene.actor(inspector.selected.body).and_then(|actor| inspector.meter().read(quantity, actor)) {
        Some(value) => quantity.format(value, scene.viewer.in_metres()),
        None => "–".to_owned(),
    }
}
