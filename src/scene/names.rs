//! Joint names, as on an anatomical plate: in a column on each side of the figure, with a line to each joint.

use glam::Vec2;

use super::figure::Figure;
use super::outline::{GAP, Outline};
use super::{Canvas, Pen, Scene, hud};
use crate::model::stats::{median, spread};
use crate::model::{Joint, Role};
use crate::viewer::{Rect, Spot};

/// Sizes are in points.
const TEXT_SIZE: f32 = 11.0;
const ROW_HEIGHT: f32 = 15.0;
const WIDEST_NAME: f32 = 160.0;
/// A joint must be this far left of the middle for the left column, so that the spine's names keep to one side.
const MIDDLE_BAND: f32 = 9.0;
/// How much taller than its joints a column may be.
const OVERHANG: f32 = 120.0;

#[derive(Clone, Copy)]
struct Label<'a> {
    joint: &'a Joint,
    name: &'a str,
    at: Vec2,
}

/// Only the body in focus is named, or else the first. The names of several would run into each other.
pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let Some(&actor) = scene.viewer.focus().map_or(scene.actors.first(), |id| scene.actor(id)) else { return };
    let figure = Figure::new(scene, actor);
    let in_view = figure.spots().filter(|(_, spot)| scene.free.contains(spot.at));
    let namespace = namespace(&actor.body.skeleton.joints);
    let label = |(index, spot): (usize, Spot)| {
        let joint = actor.joint(index);
        Label { joint, name: &joint.name[namespace.len()..], at: spot.at }
    };
    let labels: Vec<Label> = in_view.map(label).collect();
    let Some(bounds) = Rect::around(labels.iter().map(|label| label.at)) else { return };
    let area = Rect { min: scene.free.min + Vec2::Y * hud::heading_height(scene), ..scene.free };
    let rows = ((bounds.size().y + OVERHANG).min(area.size().y) / ROW_HEIGHT) as usize;
    let middle = median(labels.iter().map(|label| label.at.x)).unwrap_or_default();
    let (left, right) = labels.into_iter().partition(|label| label.at.x < middle - MIDDLE_BAND);

    let outline = Outline::of(scene, &figure);
    for (column, outwards) in [(left, -1.0), (right, 1.0)] {
        let column = thinned(column, rows);
        let wanted: Vec<f32> = column.iter().map(|label| label.at.y).collect();
        for (label, y) in column.iter().zip(spaced(&wanted, area)) {
            let anchor = outline.beside(Vec2::new(label.at.x, y), outwards, scene.free);
            let pen = Pen { size: TEXT_SIZE, colour: figure.colour(label.joint.side).mix(scene.palette.ink, 0.6) };
            write(label, anchor, outwards, pen, scene.free, canvas);
        }
    }
}

fn write(label: &Label, anchor: Vec2, outwards: f32, pen: Pen, free: Rect, canvas: &mut Canvas) {
    let name = pen.fit(label.name, WIDEST_NAME.min(free.size().x / 2.0 - GAP));
    let half_width = pen.width(&name) / 2.0;
    let x = (anchor.x + outwards * half_width).min(free.max.x - half_width).max(free.min.x + half_width);
    let line_end = Vec2::new(x - outwards * (half_width + 4.0), anchor.y);
    canvas.line([label.at, line_end], 1.0, pen.colour.faded(0.3));
    canvas.text_centred(Vec2::new(x, anchor.y), pen, &name);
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
    let needed = details.len() as f32 * ROW_HEIGHT;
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
    /// Rows that touch, and the sum of the heights that they want.
    #[derive(Clone, Copy)]
    struct Block {
        rows: usize,
        sum: f32,
    }
    let height = |block: Block| block.rows as f32 * ROW_HEIGHT;
    let top = |block: Block| {
        let centred = block.sum / block.rows as f32 - height(block) / 2.0;
        centred.min(free.max.y - height(block)).max(free.min.y)
    };
    let mut blocks: Vec<Block> = Vec::new();
    for &y in wanted {
        let mut block = Block { rows: 1, sum: y };
        while let Some(above) = blocks.pop_if(|above| top(*above) + height(*above) > top(block)) {
            block = Block { rows: above.rows + block.rows, sum: above.sum + block.sum };
        }
        blocks.push(block);
    }
    let middles = |block: Block| (0..block.rows).map(move |row| top(block) + (row as f32 + 0.5) * ROW_HEIGHT);
    blocks.into_iter().flat_map(middles).collect()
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
