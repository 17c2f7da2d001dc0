//! The capture room: sky and ground, walls shaded by distance, and wireframe props.

use glam::{Vec2, Vec3, Vec3Swizzles};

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
    let far = lens.target().xz() + scene.viewer.camera().heading().xz() * lens.distance * 1e3;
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
    let walls = Walls { scene, room, body: scene.viewer.target_point().xz() };
    for (_, cell) in cells {
        walls.draw_cell(cell, canvas);
    }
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

/// A square of the floor plan.
#[derive(Clone, Copy)]
struct Cell {
    middle: Vec2,
    side: f32,
}

impl Cell {
    fn next(self, way: Vec2) -> Self {
        Self { middle: self.middle + way * self.side, ..self }
    }
}

impl Walls<'_> {
    fn draw_cell(&self, [min, max]: [Vec2; 2], canvas: &mut Canvas) {
        let cell = Cell { middle: (min + max) / 2.0, side: max.x - min.x };
        for (normal, shade) in FACES {
            self.draw_face(cell, normal, shade, canvas);
        }
        let top = self.top_of(cell);
        if self.faces_eye(at_height(cell.middle, top), Vec3::Y) {
            let square = Rect::centred(cell.middle, Vec2::splat(2.0 * self.half_side(cell)));
            let corners = square.corners().map(|place| at_height(place, top));
            canvas.polygon(self.scene.lens.polygon(&corners), self.colour(cell.middle, 0.0));
        }
    }

    /// Draws what the next cell leaves of one side, with lines where the wall ends or turns.
    fn draw_face(&self, cell: Cell, normal: Vec2, shade: f32, canvas: &mut Canvas) {
        let centre = cell.middle + normal * cell.side / 2.0;
        let (foot, top) = (self.top_of(cell.next(normal)), self.top_of(cell));
        if foot >= top || !self.faces_eye(at_height(centre, top), at_height(normal, 0.0)) {
            return;
        }
        let ways = [-normal.perp(), normal.perp()];
        let ends = ways.map(|way| centre + way * self.half_side(cell));
        let [low, high] = [foot, top].map(|height| ends.map(|end| at_height(end, height)));
        let (lens, colour) = (&self.scene.lens, self.colour(centre, shade));
        canvas.polygon(lens.polygon(&[low[0], low[1], high[1], high[0]]), colour);

        let runs_on = |way| self.top_of(cell.next(way)) == top && self.top_of(cell.next(way + normal)) < top;
        let uprights = [0, 1].into_iter().filter(|&end| !runs_on(ways[end])).map(|end| [low[end], high[end]]);
        for [from, to] in uprights.chain([low, high]) {
            canvas.stroke(lens.segment(from, to), 1.0, colour.mix(self.scene.palette.ink, 0.14));
        }
    }

    fn faces_eye(&self, point: Vec3, normal: Vec3) -> bool {
        normal.dot(self.scene.lens.towards_eye(point)) > 1e-4
    }

    /// Neighbours overlap by about a pixel, or the background would show in the seams.
    fn half_side(&self, cell: Cell) -> f32 {
        let spot = self.scene.lens.point(at_height(cell.middle, self.room.heights()[0]));
        cell.side / 2.0 + spot.map_or(0.0, |spot| (0.6 / spot.scale).min(0.05 * cell.side))
    }

    fn top_of(&self, cell: Cell) -> f32 {
        let [floor, top] = self.room.heights();
        if !self.room.is_wall_at(cell.middle) {
            floor
        } else if self.is_cut_away(cell) {
            top.min(floor + STUB_M * self.scene.viewer.metre())
        } else {
            top
        }
    }

    /// An orbit looks into the room as into a doll's house. The fly camera only loses what is right before the body.
    fn is_cut_away(&self, cell: Cell) -> bool {
        let (viewer, from_body) = (self.scene.viewer, cell.middle - self.body);
        let Some(eye) = viewer.camera().flying else { return from_body.dot(viewer.camera().heading().xz()) < 0.0 };
        let to_eye = eye.xz() - self.body;
        let along = from_body.dot(to_eye) / to_eye.length_squared();
        let width = viewer.framing().radius * (1.0 - along) + 0.7 * cell.side;
        (0.0..1.0).contains(&along) && from_body.distance(to_eye * along) < width
    }

    /// Props are drawn over the walls, so one that stands behind a wall is left out.
    fn is_in_sight(&self, point: Vec3) -> bool {
        let from = self.scene.viewer.camera().flying.map_or(self.body, |eye| eye.xz());
        let over_the_walls = self.scene.lens.eye.y > self.room.heights()[1];
        over_the_walls || self.room.cast(from, point.xz() - from, 0.95 * from.distance(point.xz())).is_none()
    }

    fn colour(&self, place: Vec2, shade: f32) -> Colour {
        let Scene { viewer, lens, palette, .. } = self.scene;
        let start =
            if viewer.camera().flying.is_some() { 0.0 } else { (lens.distance - 2.0 * viewer.metre()).max(0.0) };
        let distance = (place.distance(lens.eye.xz()) - start).max(0.0) / viewer.metre();
        let dimness = if viewer.options().theme == Theme::Dark { shade } else { shade / 3.0 };
        palette.wall.mix(BLACK, dimness).mix(palette.background, distance / (distance + HAZE_M))
    }
}
