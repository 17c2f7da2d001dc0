//! What a figure covers of the picture, so that names, marks and sentences can keep off it.

use std::convert::identity;

use glam::Vec2;

use super::figure::Figure;
use super::{Scene, clip, pads};
use crate::model::stats::spread;
use crate::viewer::{Rect, sides};

/// From a figure to what is written beside it, in points.
pub const GAP: f32 = 26.0;
/// Vertices that stand for a character.
const SKIN_POINTS: usize = 600;

/// Lines in the picture.
pub struct Outline(Vec<[Vec2; 2]>);

impl Outline {
    pub fn of(scene: &Scene, figure: &Figure) -> Self {
        let bones = figure.bones(identity).map(|bone| bone.spots.map(|spot| spot.at));
        let head = figure.head_in_picture().map(|(spot, radius)| [-radius, radius].map(|x| spot.at + Vec2::X * x));
        let skin = figure.skin.map_or(&[][..], |skin| &skin.vertices);
        let skin = spread(0..skin.len(), SKIN_POINTS).filter_map(|vertex| scene.lens.point(skin[vertex].0));
        let points = figure.spots().map(|(_, spot)| spot).chain(skin).map(|spot| [spot.at; 2]);
        let pads = pads::of(scene, figure);
        Self(bones.chain(head).chain(points).chain(pads.iter().flat_map(|(_, outline)| sides(outline))).collect())
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self.0.iter().flatten().copied())
    }

    /// A place at the height of `near` that is clear of the figure, and no less far out than `near`. `outwards` is -1
    /// for the picture's left and 1 for its right.
    pub fn beside(&self, near: Vec2, outwards: f32, free: Rect) -> Vec2 {
        let band = Rect::centred(Vec2::new(free.centre().x, near.y), Vec2::new(free.size().x, 2.0 * GAP));
        let in_band = self.0.iter().filter_map(|&line| clip::segment(line, band)).flatten();
        let edge = in_band.map(|(end, _)| outwards * end.x).fold(outwards * near.x, f32::max);
        Vec2::new(outwards * (edge + GAP), near.y)
    }
}
