//! The scene from above, with +X to the right and +Z down as in a room file.

use glam::{Vec2, Vec3Swizzles};
use itertools::Itertools;

use super::{Canvas, Colour, SPACING, Scene, gauges, hud};
use crate::body::poses::mean;
use crate::model::Side;
use crate::model::stats::spread;
use crate::viewer::{Actor, Layer, Rect};

/// Places on a path, however long the take, and the joints that stand for the body at each.
const PATH_PLACES: usize = 160;
const PATH_JOINTS: usize = 12;
const RAYS: u8 = 25;
/// In heights of the subject: the widest orbit that the map holds, and the distance past which a place is a mistake.
const WIDEST_ORBIT: f32 = 8.0;
const FURTHEST_PLACE: f32 = 1000.0;

struct Map {
    area: Rect,
    /// The place on the floor at the map's centre.
    middle: Vec2,
    /// Points to a world unit.
    scale: f32,
}

/// Its place under the verdict, if it is on and there is room.
pub fn area(scene: &Scene) -> Option<Rect> {
    let (top, widest) = (hud::below_badges(scene), gauges::DIAGRAM.x);
    let bottom = gauges::diagram_area(scene).map_or(scene.free.max.y, |diagram| diagram.min.y - SPACING);
    let side = widest.min(bottom - top).min(scene.free.size().x / 3.0);
    let area = Rect::new(Vec2::new(scene.free.max.x - side, top), Vec2::splat(side));
    (scene.shows(Layer::Minimap) && side >= widest / 3.0).then_some(area)
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let Some(panel) = area(scene) else { return };
    scene.panel(panel, 8.0, canvas);
    let path = |actor: &Actor| spread(actor.body.frames(), PATH_PLACES).map(|frame| place(actor, frame)).collect();
    let paths: Vec<Vec<Option<Vec2>>> = scene.actors.iter().map(path).collect();
    let map = Map::new(scene, panel.grown(-SPACING), paths.iter().flatten().flatten().copied());
    walls(scene, &map, canvas);
    sight(scene, &map, canvas);
    for (actor, path) in scene.actors.iter().zip(&paths) {
        let colour = scene.colour(actor.id, Side::Centre);
        for ends in path.array_windows().filter_map(|&[from, to]| Some([from?, to?])) {
            map.line(ends, 1.2, colour.faded(0.55), canvas);
        }
        let here = place(actor, actor.frame).map(|place| map.point(place));
        here.into_iter().filter(|&here| map.area.contains(here)).for_each(|here| canvas.disc(here, 4.0, colour));
    }
}

fn place(actor: &Actor, frame: usize) -> Option<Vec2> {
    let points = spread(0..actor.body.joint_count(), PATH_JOINTS).filter_map(|joint| actor.body.point(frame, joint));
    mean(points).map(|centre| centre.xz())
}

fn walls(scene: &Scene, map: &Map, canvas: &mut Canvas) {
    let Some(room) = scene.viewer.placed_room() else { return };
    // Cells come row by row, and a run of them is one rectangle.
    let cells = room.wall_cells().map(|cell| Rect { min: map.point(cell.min), max: map.point(cell.max) });
    let runs = cells.coalesce(|run, cell| match run.min.y == cell.min.y && cell.min.x - run.max.x < 0.5 {
        true => Ok(Rect { max: cell.max, ..run }),
        false => Err((run, cell)),
    });
    runs.for_each(|run| canvas.rect(run, scene.palette.wall));
    room.edges().for_each(|edge| map.line(edge.map(|end| end.xz()), 0.7, scene.palette.muted, canvas));
}

/// The camera, its heading, and rays across its field of view that stop at the walls that it shows.
fn sight(scene: &Scene, map: &Map, canvas: &mut Canvas) {
    let (camera, lens) = (&scene.viewer.camera, &scene.lens);
    let (eye, heading) = (lens.eye.xz(), camera.heading().xz());
    let reach = 3.0 * map.area.size().x / map.scale;
    // An orbit sees through the walls on its own side of the body.
    let cut_away = if camera.flying.is_some() { 0.0 } else { (scene.viewer.target_point().xz() - eye).dot(heading) };
    for share in (0..RAYS).map(|ray| f32::from(ray) / f32::from(RAYS - 1) - 0.5) {
        let (from, direction) = if lens.parallel {
            (eye + heading.perp() * share * scene.viewer.size().x / lens.scale(), heading)
        } else {
            (eye, Vec2::from_angle(share * camera.fov.to_radians()).rotate(heading))
        };
        let start = from + direction * cut_away.max(0.0) / direction.dot(heading);
        let hit = scene.viewer.placed_room().and_then(|room| room.cast(start, direction, reach));
        map.line([from, start + direction * hit.unwrap_or(reach)], 1.0, scene.palette.ink.faded(0.13), canvas);
    }
    let tip = map.point(eye).clamp(map.area.min + 4.0, map.area.max - 4.0);
    let arrow = [Vec2::new(7.0, 0.0), Vec2::new(-4.0, 4.5), Vec2::new(-4.0, -4.5)];
    canvas.polygon(arrow.map(|corner| tip + heading.rotate(corner)), scene.palette.ink);
}

impl Map {
    /// Holds the paths, the room and the whole circle of an orbit, so that it stands still while the camera turns.
    fn new(scene: &Scene, area: Rect, places: impl Iterator<Item = Vec2>) -> Self {
        let viewer = scene.viewer;
        let (home, height) = (viewer.framing.middle.xz(), viewer.framing.height);
        let orbit = scene.lens.distance.min(WIDEST_ORBIT * height);
        let surroundings = viewer.placed_room().map_or([home - orbit, home + orbit], |room| room.bounds());
        let credible = places.filter(|place| place.distance(home) < FURTHEST_PLACE * height);
        let held = Rect::around(credible.chain(surroundings).chain(viewer.camera.flying.map(|eye| eye.xz())));
        let held = held.unwrap_or(area);
        Self { area, middle: held.centre(), scale: 0.92 * area.size().x / held.size().max_element() }
    }

    fn point(&self, place: Vec2) -> Vec2 {
        self.area.centre() + (place - self.middle) * self.scale
    }

    fn line(&self, ends: [Vec2; 2], width: f32, colour: Colour, canvas: &mut Canvas) {
        canvas.line_within(self.area, ends.map(|end| self.point(end)), width, colour);
    }
}
