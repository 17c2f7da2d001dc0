//! Joint names. Each takes the first free place near its joint; one that finds none waits for a closer view.

use glam::Vec2;

use super::{Canvas, Pen, Scene};
use crate::viewer::Rect;

const SIZE: f32 = 11.0;
const ROW_HEIGHT: f32 = 14.0;
const WIDEST: f32 = 160.0;
/// Joints that get a try, which bounds the cost for a face mesh.
const MOST_TRIED: usize = 200;
/// Where a label may go: points outwards from its joint, and rows up or down.
const PLACES: [(f32, f32); 9] =
    [(11., 0.), (16., -1.), (16., 1.), (-11., 0.), (24., -2.), (24., 2.), (-16., -1.), (-16., 1.), (64., 0.)];

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let mut joints = Vec::new();
    for actor in &scene.actors {
        // Overlaid takes would say every name twice.
        if actor.id.take != scene.viewer.focus.map_or(0, |id| id.take) {
            continue;
        }
        let pose = actor.body.pose(actor.frame);
        let middle = pose.centre().and_then(|centre| scene.lens.point(centre)).map_or(0.0, |spot| spot.at.x);
        let spots = pose.present().filter_map(|(joint, point)| Some((joint, scene.lens.point(point)?.at)));
        joints.extend(spots.filter(|(_, at)| scene.free.contains(*at)).map(|(joint, at)| (actor, joint, at, middle)));
    }
    joints.truncate(MOST_TRIED);
    let mut taken: Vec<Rect> = joints.iter().map(|&(_, _, at, _)| Rect::new(at, Vec2::ZERO).grown(3.0)).collect();
    for (actor, joint, at, middle) in joints {
        let joint = &actor.body.skeleton.joints[joint];
        let pen = Pen { size: SIZE, colour: scene.colour(actor, joint.side).mix(scene.palette.ink, 0.6) };
        let name = pen.fit(&joint.name, WIDEST);
        let size = Vec2::new(pen.width(&name) + 6.0, ROW_HEIGHT);
        let places = PLACES.map(|(outwards, rows)| at + Vec2::new(outwards * (at.x - middle).signum(), rows * size.y));
        let area = |anchor: Vec2| {
            Rect::new(anchor - Vec2::new(if anchor.x < at.x { size.x } else { 0.0 }, size.y / 2.0), size)
        };
        let is_free = |anchor: &Vec2| !taken.iter().any(|other| other.overlaps(area(*anchor).grown(-0.01)));
        let Some(anchor) = places.into_iter().find(is_free) else { continue };
        canvas.line([at, anchor], 1.0, pen.colour.faded(0.35));
        canvas.rect(area(anchor), scene.palette.background.faded(0.6));
        canvas.text(Vec2::new(area(anchor).min.x + 3.0, anchor.y), pen, &name);
        taken.push(area(anchor));
    }
}
