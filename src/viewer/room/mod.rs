//! The capture room: a floor plan of walls, and wireframe props. `docs/rooms.md` has the file format.
//!
//! Seen from above, columns run along +X and rows along +Z. A `Vec2` here is a place on the floor: x and z.

mod grid;
mod parse;
mod staging;
mod words;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::error::{Error, Result};
use crate::limits::MAX_ROOM_BYTES;
use crate::viewer::Rect;
use grid::Grid;

/// Its fields are as the file has them, in metres from the plan's top left corner. Its methods speak of the world.
#[derive(Debug, Clone, Default)]
pub struct Room {
    pub warnings: Vec<String>,
    grid: Grid,
    cell_size: f32,
    wall_height: f32,
    origin: Option<Vec2>,
    edges: Vec<[Vec3; 2]>,
    /// Where the plan's top left corner meets the floor, in the world.
    corner: Vec3,
    /// World units to the metre.
    scale: f32,
}

impl Room {
    pub fn load(path: &Path) -> Result<Self> {
        let mut room = read(path).and_then(|text| Self::parse(&text)).map_err(|error| error.in_file(path.display()))?;
        room.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        Ok(room)
    }

    /// Stands the room on the floor at `spot`, which is under the take. A plan with no origin is centred there.
    /// `scale` is world units to the metre, which is 1 unless the take has no unit.
    pub fn place(&mut self, spot: Vec3, scale: f32) {
        let corner = match self.origin {
            Some(origin) => -origin * scale,
            None => spot.xz() - self.grid.open_middle() * self.cell_size * scale,
        };
        (self.corner, self.scale) = (Vec3::new(corner.x, spot.y, corner.y), scale);
    }

    /// The heights of the foot and the top of the walls.
    pub fn heights(&self) -> [f32; 2] {
        [self.corner.y, self.corner.y + self.wall_height * self.scale]
    }

    /// The least and the greatest corner of the plan.
    pub fn bounds(&self) -> [Vec2; 2] {
        [IVec2::ZERO, self.grid.size].map(|cell| self.world_from_cells(cell))
    }

    pub fn cell_side(&self) -> f32 {
        self.cell_size * self.scale
    }

    /// Row by row.
    pub fn wall_cells(&self) -> impl Iterator<Item = Rect> {
        let walls = self.grid.cells().filter(|&cell| self.grid.is_wall(cell));
        walls.map(|cell| Rect { min: self.world_from_cells(cell), max: self.world_from_cells(cell + 1) })
    }

    /// The edges of every cuboid and polyhedron.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.edges.iter().map(|edge| edge.map(|end| self.corner + end * self.scale))
    }

    /// There are no walls outside the plan.
    pub fn is_wall_at(&self, place: Vec2) -> bool {
        self.grid.is_wall(self.cells_from_world(place).floor().as_ivec2())
    }

    /// How far a ray goes before it enters a wall, if it does within `reach`. It is 0 from inside one.
    pub fn cast(&self, from: Vec2, direction: Vec2, reach: f32) -> Option<f32> {
        let cells = self.grid.cast(self.cells_from_world(from), direction.try_normalize()?)?;
        Some(cells * self.cell_side()).filter(|distance| *distance <= reach)
    }

    fn world_from_cells(&self, cells: IVec2) -> Vec2 {
        self.corner.xz() + cells.as_vec2() * self.cell_side()
    }

    fn cells_from_world(&self, place: Vec2) -> Vec2 {
        (place - self.corner.xz()) / self.cell_side()
    }
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(File::open(path)?).take(MAX_ROOM_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_ROOM_BYTES {
        return Err(Error::new(format!("a room file may have at most {} MiB", MAX_ROOM_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;

    const BOX: &str = "cell 1\nheight 2\nWWWW\nW..W\nW..W\nWWWW\n";

    fn placed(text: &str, spot: Vec3, scale: f32) -> Room {
        let mut room = Room::parse(text).unwrap();
        room.place(spot, scale);
        room
    }

    #[test]
    fn with_no_origin_the_room_is_centred_on_the_take_and_stands_on_its_floor() {
        let room = placed(BOX, vec3(10.0, -1.0, 20.0), 1.0);
        assert_eq!((room.bounds(), room.heights()), ([vec2(8.0, 18.0), vec2(12.0, 22.0)], [-1.0, 1.0]));
    }

    #[test]
    fn a_take_is_not_put_inside_a_wall_in_the_middle_of_the_plan() {
        assert!(!placed("WWW\nWW.\nWWW", Vec3::ZERO, 1.0).is_wall_at(Vec2::ZERO));
    }

    #[test]
    fn an_origin_pins_the_room_and_its_props_to_the_takes_axes() {
        let text = format!("{BOX}origin 2 1\nvertex 2 0.5 1\nvertex 2 0.5 3\nedge 1 2");
        let room = placed(&text, vec3(10.0, -1.0, 20.0), 100.0);
        assert_eq!(room.bounds(), [vec2(-200.0, -100.0), vec2(200.0, 300.0)]);
        assert_eq!(room.edges().collect::<Vec<_>>(), [[vec3(0.0, 49.0, 0.0), vec3(0.0, 49.0, 200.0)]]);
    }

    #[test]
    fn each_wall_cell_is_listed() {
        let room = placed(BOX, Vec3::ZERO, 1.0);
        assert_eq!(room.wall_cells().filter(|cell| room.is_wall_at(cell.centre())).count(), 12);
    }

    #[test]
    fn a_ray_stops_at_the_first_wall_within_its_reach() {
        let room = placed(BOX, Vec3::ZERO, 2.0);
        assert_eq!([9.0, 1.0].map(|reach| room.cast(vec2(0.5, 0.0), Vec2::X, reach)), [Some(1.5), None]);
        assert_eq!(room.cast(vec2(1.0, -50.0), Vec2::Y, 99.0), Some(46.0));
        assert_eq!(room.cast(vec2(1.0, -50.0), Vec2::NEG_Y, 99.0), None);
    }

    #[test]
    fn the_demo_keeps_clear_of_the_example_rooms_walls() {
        let room = placed(include_str!("../../../data/studio.room"), Vec3::ZERO, 1.0);
        assert_eq!(room.warnings, [""; 0]);
        let body = &crate::demo::recording().bodies[0];
        let mut points = body.frames().flat_map(|frame| body.pose(frame).present());
        assert!(points.all(|(_, point)| !room.is_wall_at(point.xz())));
    }
}
