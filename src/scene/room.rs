//! The capture room: sky and ground, walls shaded by distance, and wireframe props.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;

use super::palette::BLACK;
use super::{Canvas, Colour, Scene};
use crate::viewer::{Rect, Room, Theme, at_height};

/// What is left of a wall that is cut away, in metres.
const STUB_M: f32 = 0.06;
/// Walls have faded halfway into the haze this far behind the body, in metres.
const HAZE_M: f32 = 7.0;
/// Only the nearest cells of a very large plan are drawn.
const MOST_CELLS: usize = 1200;
const SKY_BANDS: u8 = 24;
/// The way that each side of a cell faces, and how much darker than its top it is.
const FACES: [(Vec2, f32); 4] = [(Vec2::X, 0.3), (Vec2::Y, 0.12), (Vec2::NEG_X, 0.36), (Vec2::NEG_Y, 0.2)];

pub fn sky_and_ground(scene: &Scene, canvas: &mut Canvas) {
    let Some(room) = scene.viewer.placed_room() else { return };
    let (lens, size) = (&scene.lens, scene.viewer.size());
    let far = lens.target().xz() + scene.viewer.camera.heading().xz() * lens.distance * 1e3;
    let out_of_sight = 1e6_f32.copysign(lens.forward().y);
    let horizon = lens.point(at_height(far, room.heights()[0])).map_or(out_of_sight, |spot| spot.at.y);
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
    let remoteness = |middle: Vec2| {
        let offset = middle - lens.eye.xz();
        if lens.parallel { offset.dot(lens.forward().xz()) } else { offset.length() }
    };
    let cells = room.wall_cells().map(|cell| (remoteness(cell.centre()), cell.centre()));
    let walls = Walls { scene, room, side: room.cell_side(), body: scene.viewer.target_point().xz() };
    for (_, cell) in cells.k_smallest_by(MOST_CELLS, |a, b| a.0.total_cmp(&b.0)).rev() {
        walls.draw_cell(cell, canvas);
    }
    for [from, to] in room.edges().filter(|[from, to]| walls.is_in_sight(from.midpoint(*to))) {
        canvas.stroke(lens.segment(from, to), 1.3, scene.palette.muted);
    }
}

/// A cell is a square of the floor plan, and is named by its middle.
struct Walls<'a> {
    scene: &'a Scene<'a>,
    room: &'a Room,
    /// That of a cell.
    side: f32,
    body: Vec2,
}

impl Walls<'_> {
    fn draw_cell(&self, cell: Vec2, canvas: &mut Canvas) {
        FACES.into_iter().for_each(|(normal, shade)| self.draw_face(cell, normal, shade, canvas));
        let top = self.top_of(cell);
        if self.faces_eye(at_height(cell, top), Vec3::Y) {
            let square = Rect::centred(cell, Vec2::splat(2.0 * self.half_side(cell)));
            let corners = square.corners().map(|place| at_height(place, top));
            canvas.polygon(self.scene.lens.polygon(&corners), self.colour(cell, 0.0));
        }
    }

    /// Draws what the next cell leaves of one side, with lines where the wall ends or turns.
    fn draw_face(&self, cell: Vec2, normal: Vec2, shade: f32, canvas: &mut Canvas) {
        let (centre, top_towards) = (cell + normal * self.side / 2.0, |way: Vec2| self.top_of(cell + way * self.side));
        let (foot, top) = (top_towards(normal), self.top_of(cell));
        if foot >= top || !self.faces_eye(at_height(centre, top), at_height(normal, 0.0)) {
            return;
        }
        let ways = [-normal.perp(), normal.perp()];
        let ends = ways.map(|way| centre + way * self.half_side(cell));
        let [low, high] = [foot, top].map(|height| ends.map(|end| at_height(end, height)));
        let (lens, colour) = (&self.scene.lens, self.colour(centre, shade));
        canvas.polygon(lens.polygon(&[low[0], low[1], high[1], high[0]]), colour);

        let runs_on = |way| top_towards(way) == top && top_towards(way + normal) < top;
        let uprights = [0, 1].into_iter().filter(|&end| !runs_on(ways[end])).map(|end| [low[end], high[end]]);
        for [from, to] in uprights.chain([low, high]) {
            canvas.stroke(lens.segment(from, to), 1.0, colour.mix(self.scene.palette.ink, 0.14));
        }
    }

    fn faces_eye(&self, point: Vec3, normal: Vec3) -> bool {
        normal.dot(self.scene.lens.towards_eye(point)) > 1e-4
    }

    /// Neighbours overlap by about a pixel, or the background would show in the seams.
    fn half_side(&self, cell: Vec2) -> f32 {
        let spot = self.scene.lens.point(at_height(cell, self.room.heights()[0]));
        self.side / 2.0 + spot.map_or(0.0, |spot| (0.6 / spot.scale).min(0.05 * self.side))
    }

    fn top_of(&self, cell: Vec2) -> f32 {
        let [floor, top] = self.room.heights();
        match self.room.is_wall_at(cell) {
            true if self.is_cut_away(cell) => top.min(floor + STUB_M * self.scene.viewer.metre()),
            true => top,
            false => floor,
        }
    }

    /// An orbit looks into the room as into a doll's house. The fly camera only loses what is right before the body.
    fn is_cut_away(&self, cell: Vec2) -> bool {
        let (viewer, from_body) = (self.scene.viewer, cell - self.body);
        let Some(eye) = viewer.camera.flying else { return from_body.dot(viewer.camera.heading().xz()) < 0.0 };
        let to_eye = eye.xz() - self.body;
        let along = from_body.dot(to_eye) / to_eye.length_squared();
        let width = viewer.framing.radius * (1.0 - along) + 0.7 * self.side;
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
        let haze_start = if viewer.camera.flying.is_some() { 0.0 } else { lens.distance - 2.0 * viewer.metre() };
        let distance = (place.distance(lens.eye.xz()) - haze_start.max(0.0)).max(0.0) / viewer.metre();
        let dimness = if viewer.options.theme == Theme::Dark { shade } else { shade / 3.0 };
        palette.wall.mix(BLACK, dimness).mix(palette.background, distance / (distance + HAZE_M))
    }
}
