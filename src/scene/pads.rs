//! Foot pads: level, translucent squares that rise with the feet.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::figure::Figure;
use super::{Canvas, FAINT, Scene, clip};
use crate::body::Anatomy;
use crate::model::{Role, Side};
use crate::viewer::{Actor, Layer, Rect, at_height};

const SIDE_M: f32 = 0.4;
/// What stays clear between two pads that would overlap.
const GAP_M: f32 = 0.016;

/// They are drawn before any figure, so they never hide a foot.
pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    for figure in scene.figures() {
        for (side, outline) in of(scene, &figure) {
            canvas.pane(outline, figure.colour(side).faded(FAINT));
        }
    }
}

/// The outline of the pad under each of a body's feet, if it is on show. Of overlaid takes only the first has pads.
pub fn of(scene: &Scene, figure: &Figure) -> Vec<(Side, Vec<Vec2>)> {
    let (viewer, actor) = (scene.viewer, &figure.actor);
    if !scene.shows(Layer::Pads) || scene.floor().is_none() || viewer.is_overlaid(actor.id) {
        return Vec::new();
    }
    let (forward, foot) = (viewer.facing(actor.id).xz(), |side| figure.point(foot_joint(actor, side)?));
    let pad = |side: Side| {
        let (own, other) = (foot(side)?, foot(side.opposite()));
        let corners = plan(forward, other.map(|other| (other - own).xz() / viewer.metre()));
        let corners: Vec<Vec3> = corners.map(|place| own + at_height(place * viewer.metre(), 0.0)).collect();
        Some((side, scene.lens.polygon(&corners)))
    };
    Side::BOTH.into_iter().filter_map(pad).collect()
}

/// The joint that stands for a foot: its ball, if the skeleton has one.
pub fn foot_joint(actor: &Actor, side: Side) -> Option<usize> {
    let anatomy = Anatomy::of(&actor.body.skeleton);
    [Role::Foot, Role::Ankle, Role::Heel].into_iter().find_map(|role| anatomy.joint(role, side))
}

/// A pad's corners from above, in metres from its foot. It turns with the body, and ends halfway to the other foot.
fn plan(forward: Vec2, other_foot: Option<Vec2>) -> impl Iterator<Item = Vec2> {
    let square = Rect::centred(Vec2::ZERO, Vec2::splat(SIDE_M)).corners();
    let room = |corner: DVec2| {
        let before_halfway = |other: Vec2| (other / 2.0 - corner.as_vec2()).dot(other.normalize_or(Vec2::X));
        other_foot.map_or(1.0, |other| f64::from(before_halfway(other) - GAP_M / 2.0))
    };
    clip::cut(&square.map(|corner| forward.rotate(corner).as_dvec2()), room).into_iter().map(|corner| corner.as_vec2())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(other_foot: Vec2) -> Rect {
        Rect::around(plan(Vec2::Y, Some(other_foot))).unwrap()
    }

    #[test]
    fn a_pad_is_a_square_of_forty_centimetres_that_stops_short_of_its_neighbour() {
        assert_eq!(bounds(Vec2::X), Rect::centred(Vec2::ZERO, Vec2::splat(0.4)));
        let beside = bounds(Vec2::X * 0.2);
        assert!(beside.min == Vec2::splat(-0.2) && (0.08..0.1).contains(&beside.max.x), "{beside:?}");
    }
}
