//! The capture room: sky and ground, walls shaded by distance, and wireframe props.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::palette::BLACK;
use super::{Canvas, Colour, Scene};
use crate::viewer::{Rect, Room, Theme};

/// What is left of a wall that is cut away, in metres.
const STUB_M: f32 = 0.06;
/// Walls have faded halfway into the haze this far behind the body, in metres.
const HAZE_M: f32 = 7.0;
/// Only the nearest cells of a very large plan are drawn.
const MOST_CELLS: usize = 1200;
const SKY_BANDS: u8 = 24;

pub fn sky_and_ground(scene: &Scene, canvas: &mut Canvas) {
    let Some(room) = scene.viewer.placed_room() else { return };
    let (lens, size) = (&scene.lens, scene.viewer.size());
    let far = lens.target().xz() + scene.viewer.camera.heading().xz() * lens.distance * 1e3;
    let horizon = lens.point(at_height(far, room.heights()[0])).map_or(1e6_f32.copysign(lens.forward().y), |s| s.at.y);
    let band = |top: f32, bottom: f32| Rect { min: Vec2::new(0.0, top), max: Vec2::new(size.x, bottom) };
    canvas.rect(band(horizon.min(size.y), size.y), scene.palette.ground);
    for step in 0..SKY_BANDS {
        let [low, high] = [step, step + 1].map(|step| f32::from(step) / f32::from(SKY_BANDS));
        let colour = scene.palette.sky.mix(scene.palette.background, low);
        canvas.rect(band(horizon - high * size.y, horizon - low * size.y), colour);
    }
}

pub fn walls_and_props(scene: &Scene, canvas: &mut Canvas) {
    let Some(room) = scene.viewer.placed_room() else { return };
    let lens = &scene.lens;
    let remoteness = |[min, max]: [Vec2; 2]| {
        let offset = (min + max) / 2.0 - lens.eye.xz();
        if lens.parallel { offset.dot(lens.forward().xz()) } else { offset.length() }
    };
    let mut cells: Vec<(f32, [Vec2; 2])> = room.wall_cells().map(|cell| (remoteness(cell), cell)).collect();
    if cells.len() > MOST_CELLS {
        cells.select_nth_unstable_by(MOST_CELLS, |a, b| a.0.total_cmp(&b.0));
        cells.truncate(MOST_CELLS);
    }
    cells.sort_by(|a, b| b.0.total_cmp(&a.0));
    let walls = Walls { scene, room, body: scene.viewer.subject_point().xz() };
    cells.into_iter().for_each(|(_, cell)| walls.draw_cell(cell, canvas));
    for [from, to] in room.edges() {
        if walls.is_in_sight((from + to) / 2.0) {
            canvas.stroke(lens.segment(from, to), 1.3, scene.palette.muted);
        }
    }
}

struct Walls<'a> {
    scene: &'a Scene<'a>,
    room: &'a Room,
    body: Vec2,
}

impl Walls<'_> {
    fn draw_cell(&self, [min, max]: [Vec2; 2], canvas: &mut Canvas) {
        let (middle, side, lens) = ((min + max) / 2.0, max.x - min.x, &self.scene.lens);
        let top = self.top_at(middle, side);
        let faces_eye = |point: Vec3, normal: Vec3| {
            normal.dot(if lens.parallel { -lens.forward() } else { lens.eye - point }) > 1e-4
        };
        // Neighbours overlap by about a pixel, or the background would show in the seams.
        let overlap = lens.point(at_height(middle, top)).map_or(0.0, |spot| (0.6 / spot.scale).min(0.05 * side));
        let half = side / 2.0 + overlap;
        for (normal, shade) in [(Vec2::X, 0.3), (Vec2::Y, 0.12), (Vec2::NEG_X, 0.36), (Vec2::NEG_Y, 0.2)] {
            let (centre, beyond) = (middle + normal * side / 2.0, middle + normal * side);
            let foot = if self.room.is_wall_at(beyond) { self.top_at(beyond, side) } else { self.room.heights()[0] };
            if foot < top && faces_eye(at_height(centre, top), at_height(normal, 0.0)) {
                let [a, b] = [-half, half].map(|along| centre + normal.perp() * along);
                let corners = [at_height(a, foot), at_height(b, foot), at_height(b, top), at_height(a, top)];
                canvas.polygon(lens.polygon(&corners), self.colour(centre, shade));
            }
        }
        if faces_eye(at_height(middle, top), Vec3::Y) {
            let corners = [(-half, -half), (half, -half), (half, half), (-half, half)];
            let corners = corners.map(|corner| at_height(middle + Vec2::from(corner), top));
            canvas.polygon(lens.polygon(&corners), self.colour(middle, 0.0));
        }
    }

    fn top_at(&self, place: Vec2, side: f32) -> f32 {
        let [foot, top] = self.room.heights();
        if self.is_cut_away(place, side) { top.min(foot + STUB_M * self.scene.viewer.metre()) } else { top }
    }

    /// An orbit looks into the room as into a doll's house. The fly camera only loses what is right before the body.
    fn is_cut_away(&self, place: Vec2, side: f32) -> bool {
        let (viewer, from_body) = (self.scene.viewer, place - self.body);
        let Some(eye) = viewer.camera.flying else { return from_body.dot(viewer.camera.heading().xz()) < 0.0 };
        let to_eye = eye.xz() - self.body;
        let along = from_body.dot(to_eye) / to_eye.length_squared();
        let width = viewer.framing.radius * (1.0 - along) + 0.7 * side;
        (0.0..1.0).contains(&along) && from_body.distance(to_eye * along) < width
    }

    /// Props are drawn over the walls, so one that stands behind a wall is left out.
    fn is_in_sight(&self, point: Vec3) -> bool {
        let from = self.scene.viewer.camera.flying.map_or(self.body, |eye| eye.xz());
        let over_the_walls = self.scene.lens.eye.y > self.room.heights()[1];
        over_the_walls || self.room.cast(from, point.xz() - from, 0.95 * from.distance(point.xz())).is_none()
    }

    fn colour(&self, place: Vec2, shade: f32) -> Colour {
        let Scene { viewer, lens, palette, .. } = self.scene;
        let start = if viewer.camera.flying.is_some() { 0.0 } else { (lens.distance - 2.0 * viewer.metre()).max(0.0) };
        let distance = (place.distance(lens.eye.xz()) - start).max(0.0) / viewer.metre();
        let dimness = if viewer.options.theme == Theme::Dark { shade } else { shade / 3.0 };
        palette.wall.mix(BLACK, dimness).mix(palette.background, distance / (distance + HAZE_M))
    }
}

fn at_height(place: Vec2, height: f32) -> Vec3 {
    Vec3::new(place.x, height, place.y)
}
