//! The grid, and what lies on or near it: shadows and foot pads.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::figure::{self, Build};
use super::palette::{LEFT_PAD, RIGHT_PAD};
use super::{Canvas, Scene};
use crate::model::Side;
use crate::viewer::Theme;

const CELL_M: f32 = 0.5;
/// Cells from the middle of the grid to where it has faded away.
const REACH_CELLS: i32 = 9;
const PAD_SIDE_M: f32 = 0.4;
/// How far a shadow falls for each unit of height. A steep light keeps it near the feet, where it shows contact.
const SHADOW_SLANT: Vec2 = Vec2::new(0.3, -0.18);

/// A floor under solid data; behind data from a picture, a wall of squared paper.
pub fn grid(scene: &Scene, canvas: &mut Canvas) {
    let (lens, target) = (&scene.lens, scene.lens.target());
    let (origin, axes, strength) = match scene.floor() {
        Some(floor) => (Vec3::Y * floor, [Vec3::X, Vec3::Z], 0.2),
        None => (Vec3::Z * scene.viewer.framing.middle.z, [Vec3::X, Vec3::Y], 0.08),
    };
    let cell = cell_size(scene);
    let middle = Vec2::from(axes.map(|axis| axis.dot(target))) / cell;
    let world = |cells: Vec2| origin + (axes[0] * cells.x + axes[1] * cells.y) * cell;
    // Seen edge on, the lines pile up into one.
    let slant = if lens.parallel { lens.forward() } else { (world(middle) - lens.eye).normalize_or_zero() };
    let strength = strength * (0.35 + 4.0 * slant.dot(axes[0].cross(axes[1])).abs()).min(1.0);
    for row in -REACH_CELLS..=REACH_CELLS {
        for column in -REACH_CELLS..=REACH_CELLS {
            let corner = middle.round() + Vec2::new(column as f32, row as f32);
            for step in [Vec2::X, Vec2::Y] {
                let nearness = 1.0 - (corner + step / 2.0).distance(middle) / REACH_CELLS as f32;
                let colour = scene.palette.ink.faded(strength * nearness * nearness.abs().sqrt());
                if colour.is_visible() {
                    canvas.stroke(lens.segment(world(corner), world(corner + step)), 1.0, colour);
                }
            }
        }
    }
}

/// Half a metre at the usual zoom, doubled or halved so that the grid neither blurs nor vanishes.
fn cell_size(scene: &Scene) -> f32 {
    let usual = CELL_M * scene.viewer.metre();
    let in_view = scene.viewer.size().max_element() / scene.lens.scale();
    let cells_in_view = in_view.min(2.0 * scene.lens.distance) / usual;
    let doublings = (cells_in_view / 8.0).log2();
    usual * doublings.trunc().exp2()
}

pub fn shadows(scene: &Scene, canvas: &mut Canvas) {
    let Some(floor) = scene.floor().filter(|&floor| scene.lens.eye.y > floor) else { return };
    // From the side, a parallel view would show the shadow as a bar across the ground line.
    if scene.lens.parallel && scene.lens.forward().y.abs() < 0.05 {
        return;
    }
    let cast = |point: Vec3| (point.xz() + SHADOW_SLANT * (point.y - floor).max(0.0)).extend(floor).xzy();
    let colour = scene.palette.shadow;
    for actor in &scene.actors {
        let build = Build::of(scene, actor);
        for (ends, points) in figure::bones(actor.body, actor.frame) {
            let Some(spots) = scene.lens.segment(cast(points[0]), cast(points[1])) else { continue };
            let radii = spots.map(|spot| 0.8 * build.bone_radius(ends, spot));
            canvas.tapered(spots.map(|spot| spot.at), radii.map(|radius| 2.0 * radius), colour);
            canvas.disc(spots[1].at, radii[1], colour);
        }
        if let Some((centre, radius)) = build.head(actor.body.pose(actor.frame)) {
            let rim = (0..16).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 16.0) * radius);
            let rim: Vec<Vec3> = rim.map(|offset| cast(centre) + offset.extend(0.0).xzy()).collect();
            canvas.polygon(scene.lens.polygon(&rim), colour);
        }
    }
}

/// They are drawn before any figure, so they never hide a foot. Of overlaid takes only the first has them.
pub fn pads(scene: &Scene, canvas: &mut Canvas) {
    let half = PAD_SIDE_M * scene.viewer.metre() / 2.0;
    let mut pads = Vec::new();
    for actor in scene.actors.iter().filter(|actor| actor.id.take == 0 && scene.floor().is_some()) {
        for (side, colour) in [(Side::Left, LEFT_PAD), (Side::Right, RIGHT_PAD)] {
            let foot = actor.body.skeleton.foot(side).and_then(|joint| actor.body.point(actor.frame, joint));
            pads.extend(foot.map(|foot| (foot, colour)));
        }
    }
    // Of two level squares, the one nearer to the eye's height is in front.
    pads.sort_by(|a, b| (b.0.y - scene.lens.eye.y).abs().total_cmp(&(a.0.y - scene.lens.eye.y).abs()));
    for (foot, colour) in pads {
        let corners = [(-half, -half), (half, -half), (half, half), (-half, half)];
        let outline = scene.lens.polygon(&corners.map(|(x, z)| foot + Vec3::new(x, 0.0, z)));
        let rim = if scene.viewer.options.theme == Theme::Light { colour.mix(scene.palette.ink, 0.25) } else { colour };
        canvas.outline(&outline, 1.0, rim);
        canvas.polygon(outline, colour);
    }
}
