//! Joint names, as on an anatomical plate: in a column on each side of the figure, with a line to each joint.

use std::ops::Range;

use glam::Vec2;

use super::outline::{GAP, Outline};
use super::{Canvas, LABEL_HEIGHT, LABEL_SIZE, Pen, Scene, hud};
use crate::model::stats::{median, spread};
use crate::model::{Joint, Role};
use crate::viewer::Rect;

/// Sizes are in points.
const WIDEST_NAME: f32 = 160.0;
/// A joint must be this far left of the middle for the left column, so that the spine's names keep to one side.
const MIDDLE_BAND: f32 = 9.0;
/// How much taller than its joints a column may be.
const OVERHANG: f32 = 120.0;

#[derive(Clone, Copy)]
struct Label<'a> {
    joint: &'a Joint,
    at: Vec2,
}

/// Only the body in focus is named, or else the first. The names of several would run into each other.
pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let named = scene.viewer.focus.or(scene.actors.first().map(|actor| actor.id));
    let Some(figure) = named.and_then(|id| scene.figure(id)) else { return };
    let in_view = figure.spots().filter(|(_, spot)| scene.free.contains(spot.at));
    let labels: Vec<Label> =
        in_view.map(|(joint, spot)| Label { joint: figure.actor.joint(joint), at: spot.at }).collect();
    let Some(bounds) = Rect::around(labels.iter().map(|label| label.at)) else { return };
    let area = Rect { min: scene.free.min + Vec2::Y * hud::heading_height(scene), ..scene.free };
    let rows = ((bounds.size().y + OVERHANG).min(area.size().y) / LABEL_HEIGHT) as usize;
    let middle = median(labels.iter().map(|label| label.at.x)).unwrap_or_default();
    let (left, right) = labels.into_iter().partition(|label| label.at.x < middle - MIDDLE_BAND);

    let (outline, namespace) = (Outline::of(scene, &figure), namespace(&figure.actor.body.skeleton.joints));
    for (column, outwards) in [(left, -1.0), (right, 1.0)] {
        let column = thinned(column, rows);
        let wanted: Vec<f32> = column.iter().map(|label| label.at.y).collect();
        for (label, y) in column.iter().zip(spaced(&wanted, area)) {
            let pen = Pen { size: LABEL_SIZE, colour: figure.colour(label.joint.side).mix(scene.palette.ink, 0.6) };
            let name = pen.fit(&label.joint.name[namespace.len()..], WIDEST_NAME.min(area.size().x / 2.0 - GAP));
            let (anchor, half_width) = (outline.beside(label.at.with_y(y), outwards, area), pen.width(&name) / 2.0);
            let x = (anchor.x + outwards * half_width).min(area.max.x - half_width).max(area.min.x + half_width);
            canvas.line([label.at, Vec2::new(x - outwards * (half_width + 4.0), y)], 1.0, pen.colour.faded(0.3));
            canvas.text_centred(Vec2::new(x, y), pen, &name);
        }
    }
}

/// What every name starts with, such as `mixamorig:`.
fn namespace(joints: &[Joint]) -> &str {
    let first = joints.first().map_or("", |joint| &joint.name);
    let prefix = first.rfind([':', '.', '/']).map_or("", |end| &first[..=end]);
    if joints.iter().all(|joint| joint.name.starts_with(prefix)) { prefix } else { "" }
}

/// At most `rows` labels, from the top down. Crowded fingers and faces wait for a closer view.
fn thinned(mut labels: Vec<Label>, rows: usize) -> Vec<Label> {
    let is_detail = |label: &Label| {
        matches!(label.joint.role, Some(Role::Finger | Role::Thumb | Role::Eye | Role::Ear | Role::Mouth))
    };
    let details: Vec<Vec2> = labels.iter().filter(|label| is_detail(label)).map(|label| label.at).collect();
    let needed = details.len() as f32 * LABEL_HEIGHT;
    let is_crowded = Rect::around(details).is_some_and(|bounds| needed > bounds.size().y + OVERHANG);
    if is_crowded && !labels.iter().all(is_detail) {
        labels.retain(|label| !is_detail(label));
    }
    let mut kept: Vec<Label> = spread(0..labels.len(), rows).take(rows).map(|index| labels[index]).collect();
    kept.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    kept
}

/// Heights that are a row apart and as near as they can be to those wanted, which go from the top down.
fn spaced(wanted: &[f32], free: Rect) -> Vec<f32> {
    // A block is some rows that touch.
    let height = |block: &Range<usize>| block.len() as f32 * LABEL_HEIGHT;
    let top = |block: &Range<usize>| {
        let centred = wanted[block.clone()].iter().sum::<f32>() / block.len() as f32 - height(block) / 2.0;
        centred.min(free.max.y - height(block)).max(free.min.y)
    };
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for mut block in (0..wanted.len()).map(|row| row..row + 1) {
        while let Some(above) = blocks.pop_if(|above| top(above) + height(above) > top(&block)) {
            block.start = above.start;
        }
        blocks.push(block);
    }
    blocks.iter().flat_map(|block| (0..block.len()).map(|row| top(block) + (row as f32 + 0.5) * LABEL_HEIGHT)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prefix_that_all_names_share_is_left_out() {
        let joints =
            |names: [&str; 2]| names.map(|name| Joint { name: name.into(), side: Default::default(), role: None });
        assert_eq!(namespace(&joints(["rig:Hips", "rig:Head"])), "rig:");
        assert_eq!(namespace(&joints(["Ann:Hips", "Bob:Hips"])), "");
    }

    #[test]
    fn crowded_names_spread_both_ways_and_stay_in_the_picture() {
        let free = Rect::new(Vec2::ZERO, Vec2::splat(300.0));
        assert_eq!(spaced(&[0.0, 100.0, 100.0, 100.0, 200.0], free), [7.5, 85.0, 100.0, 115.0, 200.0]);
    }
}
