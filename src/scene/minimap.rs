//! The scene from above, with +X to the right and +Z down as in a room file.

use glam::{Vec2, Vec3Swizzles};

use super::{Canvas, Colour, Scene, clip, gauges};
use crate::model::Side;
use crate::model::stats::spread;
use crate::viewer::{Actor, Layer, Rect};

const SIDE: f32 = 176.0;
/// Leaves room for the verdict above.
const TOP_OFFSET: f32 = 36.0;
/// Places on a path, however long the take, and the joints that stand for the body at each.
const PATH_PLACES: usize = 160;
const PATH_JOINTS: usize = 12;
const RAYS: u8 = 25;

struct Map {
    area: Rect,
    /// The place on the floor at the map's centre.
    middle: Vec2,
    /// Points to a world unit.
    scale: f32,
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let below = if scene.viewer.layers.has(Layer::Fov) { gauges::DIAGRAM.y + 8.0 } else { 0.0 };
    let side = SIDE.min(scene.free.size().y - TOP_OFFSET - below).min(scene.free.size().x / 3.0);
    if side < SIDE / 3.0 {
        return;
    }
    let panel = Rect::new(Vec2::new(scene.free.max.x - side, scene.free.min.y + TOP_OFFSET), Vec2::splat(side));
    canvas.rounded(panel, 8.0, scene.palette.panel);
    let paths: Vec<Vec<Option<Vec2>>> = scene.actors.iter().map(path).collect();
    let map = Map::new(scene, panel.grown(-6.0), paths.iter().flatten().flatten().copied());
    walls(scene, &map, canvas);
    sight(scene, &map, canvas);
    for (actor, path) in scene.actors.iter().zip(&paths) {
        let colour = scene.colour(actor, Side::Centre);
        for stretch in path.windows(2) {
            stretch[0].zip(stretch[1]).into_iter().for_each(|(a, b)| map.line([a, b], 1.2, colour.faded(0.55), canvas));
        }
        place(actor, actor.frame).into_iter().for_each(|place| map.dot(place, colour, canvas));
    }
}

fn path(actor: &Actor) -> Vec<Option<Vec2>> {
    spread(actor.body.frames(), PATH_PLACES).map(|frame| place(actor, frame)).collect()
}

fn place(actor: &Actor, frame: usize) -> Option<Vec2> {
    let points = spread(0..actor.body.joint_count(), PATH_JOINTS).filter_map(|joint| actor.body.point(frame, joint));
    let (sum, count) = points.fold((Vec2::ZERO, 0.0), |(sum, count), point| (sum + point.xz(), count + 1.0));
    Some(sum / count).filter(|place| place.is_finite())
}

fn walls(scene: &Scene, map: &Map, canvas: &mut Canvas) {
    let Some(room) = scene.viewer.placed_room() else { return };
    // Cells come row by row, and a run of them is one rectangle.
    let mut runs: Vec<Rect> = Vec::new();
    for [min, max] in room.wall_cells().map(|cell| cell.map(|corner| map.point(corner))) {
        match runs.last_mut() {
            Some(run) if run.min.y == min.y && min.x - run.max.x < 0.5 => run.max = max,
            _ => runs.push(Rect { min, max }),
        }
    }
    runs.into_iter().for_each(|run| canvas.rect(run, scene.palette.wall));
    room.edges().for_each(|edge| map.line(edge.map(|end| end.xz()), 0.7, scene.palette.muted, canvas));
}

/// The camera, its heading, and rays across its field of view that stop at the walls that it shows.
fn sight(scene: &Scene, map: &Map, canvas: &mut Canvas) {
    let (camera, lens) = (&scene.viewer.camera, &scene.lens);
    let (eye, heading, reach) = (lens.eye.xz(), camera.heading().xz(), 3.0 * map.area.size().x / map.scale);
    let cut_away = if camera.flying.is_some() { 0.0 } else { (scene.viewer.subject_point().xz() - eye).dot(heading) };
    for share in (0..RAYS).map(|ray| f32::from(ray) / f32::from(RAYS - 1) - 0.5) {
        let (from, direction) = match lens.parallel {
            true => (eye + heading.perp() * share * scene.viewer.size().x / lens.scale(), heading),
            false => (eye, Vec2::from_angle(share * camera.fov.to_radians()).rotate(heading)),
        };
        let start = from + direction * cut_away.max(0.0) / direction.dot(heading);
        let hit = scene.viewer.placed_room().and_then(|room| room.cast(start, direction, reach));
        map.line([from, start + direction * hit.unwrap_or(reach)], 1.0, scene.palette.ink.faded(0.13), canvas);
    }
    let tip = map.point(eye).clamp(map.area.min + 4.0, map.area.max - 4.0);
    let arrow = [Vec2::new(7.0, 0.0), Vec2::new(-4.0, 4.5), Vec2::new(-4.0, -4.5)];
    canvas.polygon(arrow.map(|corner| tip + heading.rotate(corner)).into(), scene.palette.ink);
}

impl Map {
    /// Holds the paths, the room and the whole circle of an orbit, so that it stands still while the camera turns.
    fn new(scene: &Scene, area: Rect, places: impl Iterator<Item = Vec2>) -> Self {
        let viewer = scene.viewer;
        let (home, orbit) = (viewer.framing.middle.xz(), scene.lens.distance.min(8.0 * viewer.framing.height));
        let surroundings = viewer.placed_room().map_or([home - orbit, home + orbit], |room| room.bounds());
        let near_home = places.filter(|place| place.distance(home) < 1e3 * viewer.framing.height);
        let places = near_home.chain(surroundings).chain(viewer.camera.flying.map(|eye| eye.xz()));
        let (min, max) = places.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), p| (min.min(p), max.max(p)));
        Self { area, middle: (min + max) / 2.0, scale: 0.92 * area.size().x / (max - min).max_element() }
    }

    fn point(&self, place: Vec2) -> Vec2 {
        self.area.centre() + (place - self.middle) * self.scale
    }

    fn line(&self, ends: [Vec2; 2], width: f32, colour: Colour, canvas: &mut Canvas) {
        if let Some(cut) = clip::segment(ends.map(|end| self.point(end)), self.area) {
            canvas.line(cut.map(|(end, _)| end), width, colour);
        }
    }

    fn dot(&self, place: Vec2, colour: Colour, canvas: &mut Canvas) {
        if self.area.contains(self.point(place)) {
            canvas.disc(self.point(place), 4.0, colour);
        }
    }
}
