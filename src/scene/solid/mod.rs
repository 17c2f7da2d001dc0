//! The solid layer: a mannequin of shaded limbs, in which depth and facing read at a glance.
//!
//! A draw list has only flat shapes, so a piece is painted as nested outlines that shrink towards its highlight.

mod hull;
mod mannequin;

use glam::{Vec2, Vec3};

use super::figure::Figure;
use super::palette::{BLACK, WHITE};
use super::{Canvas, Colour, Scene};
use crate::viewer::{Spot, circle};
use hull::hull;
pub use mannequin::pieces;
use mannequin::{Ball, Front, Piece};

/// Where the highlight of a ball is, in radii: the light comes from the upper left.
const HIGHLIGHT: Vec2 = Vec2::new(-0.36, -0.42);
/// The most outlines to a piece, and the points of its radius that each of them takes.
const MOST_SHADES: f32 = 12.0;
const POINTS_TO_A_SHADE: f32 = 1.6;
/// How far the rim is mixed with black, and the highlight with white.
const RIM_SHADE: f32 = 0.62;
const GLOSS: f32 = 0.2;
/// How much darker a piece is for each body height by which it lies behind the body's middle.
const DEPTH_SHADE: f32 = 1.1;
/// The visor's half width and half height, in radians.
const VISOR: Vec2 = Vec2::new(1.05, 0.2);

/// A piece as the camera sees it.
pub struct Solid {
    /// Each ball's centre and radius, in points.
    discs: Vec<(Vec2, f32)>,
    front: Option<Front>,
    pub depth: f32,
    /// How far it is mixed with black for its depth.
    dimness: f32,
}

impl Solid {
    /// `None` if a ball is behind the eye, or has the eye inside it.
    pub fn seen(scene: &Scene, figure: &Figure, figure_depth: f32, piece: &Piece) -> Option<Self> {
        let lens = &scene.lens;
        let spot = |ball: &Ball| lens.point(ball.centre).filter(|spot| lens.parallel || spot.depth > ball.radius);
        let spots: Vec<Spot> = piece.balls.iter().map(spot).collect::<Option<_>>()?;
        let depth = spots.iter().map(|spot| spot.depth).sum::<f32>() / spots.len() as f32;
        let dimness = (0.08 + DEPTH_SHADE * (depth - figure_depth) / figure.height).clamp(0.0, 0.4);
        let discs = spots.iter().zip(&piece.balls).map(|(spot, ball)| (spot.at, ball.radius * spot.scale)).collect();
        Some(Self { discs, front: piece.front, depth, dimness })
    }

    pub fn draw(&self, scene: &Scene, colour: Colour, canvas: &mut Canvas) {
        let colour = colour.mix(BLACK, self.dimness);
        let thickest = self.discs.iter().map(|&(_, radius)| radius).fold(0.0, f32::max);
        let shades = (thickest / POINTS_TO_A_SHADE).clamp(2.0, MOST_SHADES) as u8;
        for inwards in (0..shades).map(|shade| f32::from(shade) / f32::from(shades)) {
            let shrunk = |&(centre, radius): &(Vec2, f32)| {
                let size = radius * (1.0 - inwards.powf(1.3));
                rim(centre + HIGHLIGHT * (radius - size), size)
            };
            let shade = colour.mix(BLACK, RIM_SHADE * (1.0 - inwards).powi(2)).mix(WHITE, GLOSS * inwards.powi(3));
            canvas.polygon(hull(self.discs.iter().flat_map(shrunk)), shade);
        }
        match self.front {
            Some(Front::Visor { head, forward, up }) => {
                visor(scene, head, forward, up, colour.mix(BLACK, 0.82), canvas)
            }
            Some(Front::Plate { corners, forward }) => {
                let squareness = forward.dot(scene.lens.towards_eye(corners[2]));
                canvas.polygon(scene.lens.polygon(&corners), WHITE.faded(0.55 * (3.0 * squareness).clamp(0.0, 1.0)));
            }
            None => {}
        }
    }
}

/// The outline of each piece once all its points are `cast` onto the floor.
pub fn silhouettes(scene: &Scene, figure: &Figure, cast: impl Fn(Vec3) -> Vec3) -> Vec<Vec<Vec2>> {
    let on_floor = |ball: &Ball| {
        let centre = cast(ball.centre);
        circle(Vec2::ZERO, ball.radius, 10).map(move |place| centre + Vec3::new(place.x, 0.0, place.y))
    };
    let in_picture = |point| Some(scene.lens.point(point)?.at);
    pieces(figure).iter().map(|piece| hull(piece.balls.iter().flat_map(on_floor).filter_map(in_picture))).collect()
}

/// The part of a band round the front of the head that faces the eye.
fn visor(scene: &Scene, head: Ball, forward: Vec3, up: Vec3, colour: Colour, canvas: &mut Canvas) {
    const STEPS: i8 = 12;
    let (left, towards_eye) = (up.cross(forward), scene.lens.towards_eye(head.centre));
    let normals = (-STEPS..=STEPS).flat_map(|step| {
        let along = f32::from(step) / f32::from(STEPS);
        let (sideways, ahead) = (along * VISOR.x).sin_cos();
        let half_height = VISOR.y * (1.0 - along.powi(6)).sqrt();
        [-half_height, half_height].map(|height| (forward * ahead + left * sideways + up * height).normalize())
    });
    let seen = normals.filter(|normal| normal.dot(towards_eye) > 0.0);
    let spots = seen.filter_map(|normal| scene.lens.point(head.centre + normal * head.radius * 0.98));
    canvas.polygon(hull(spots.map(|spot| spot.at)), colour);
}

fn rim(centre: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    circle(centre, radius, (6.0 * radius.sqrt()).clamp(8.0, 48.0) as usize)
}
