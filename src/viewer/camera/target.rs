//! Where the bodies are, which way they face and what they stand on. All of it follows from recording time alone,
//! so that every back end agrees and scrubbing back gives the same picture.

use glam::{Vec2, Vec3};

use super::smoothing::{Neighbourhood, STEP_S, nearest_time};
use crate::body::Anatomy;
use crate::body::floor::{Floor, ground_below};
use crate::body::poses::mean;
use crate::model::stats::{median, quantile, spread};
use crate::model::{Body, Recording, Role, Side, Space};
use crate::viewer::takes::actors;
use crate::viewer::{Actor, BodyId, Lens, PlacedTake, Viewer};

/// Poses looked at to frame a take and to find its floor.
const OPENING_POSES: usize = 48;
/// Joints looked at to find a body's middle.
const MIDDLE_JOINTS: usize = 48;
/// A point further from its body's middle than this many body sizes is a tracker's mistake.
const STRAY_SIZES: f32 = 2.0;
/// So is a guessed point that is this many times further out than half of the others.
const GUESSED_STRAY: f32 = 8.0;
/// The top of the head is above its joint by this share of the body's height.
const HEADROOM: f32 = 0.05;
/// The camera backs away from joints that leave this share of the picture, starting before they do.
const USABLE_PICTURE: f32 = 0.94;
/// A joint that the smoothing has missed may go this far out before the camera backs away at once.
const WHOLE_PICTURE: f32 = 0.97;
/// The share of poses whose lowest joint may be under the floor.
const SUNKEN_SHARE: f32 = 0.4;

/// The bodies that the camera attends to: one, or all of them.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub takes: &'a [PlacedTake],
    pub only: Option<BodyId>,
    /// The height of the character that they wear, as a share of their own.
    pub stature: f32,
}

/// Where the target is, and how far it reaches from there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extent {
    pub centre: Vec3,
    pub below: f32,
    pub above: f32,
    pub around: f32,
}

impl Extent {
    pub fn height(self) -> f32 {
        self.below + self.above
    }

    /// Halfway between its top and its bottom.
    pub fn middle(self) -> Vec3 {
        self.centre + Vec3::Y * (self.above - self.below) / 2.0
    }
}

/// The target at one moment.
struct Outline {
    extent: Extent,
    /// Its credible points.
    points: Vec<Vec3>,
}

/// The target's smoothed extent, the shapes that it was smoothed from, and the one on show.
pub struct Presence {
    pub extent: Extent,
    shapes: Neighbourhood<Outline>,
    shown: Option<Outline>,
}

impl Presence {
    /// By what share the camera should back away for a shape that no cylinder foresees, such as a leg towards the eye.
    pub fn overflow(&self, lens: &Lens) -> f32 {
        let of_shape = |shape: &Outline, moved: Vec3, usable: f32| {
            shape.points.iter().map(|&point| lens.overflow(point + moved, usable)).fold(0.0, f32::max)
        };
        // The camera travels with the target, so a shape of another moment is judged where the target is now.
        let centre = self.extent.centre;
        let foreseen = self.shapes.peak(|shape| of_shape(shape, centre - shape.extent.centre, USABLE_PICTURE));
        self.shown.iter().map(|shape| of_shape(shape, Vec3::ZERO, WHOLE_PICTURE)).fold(foreseen, f32::max)
    }
}

impl<'a> Target<'a> {
    fn actors(self, time: f64) -> impl Iterator<Item = Actor<'a>> {
        actors(self.takes, time).filter(move |actor| self.only.is_none_or(|id| id == actor.id))
    }

    /// Whether depth is measured like height and width, and not guessed from a picture.
    fn is_solid(self) -> bool {
        self.takes.iter().all(|take| take.recording.reading.space == Space::Solid)
    }

    /// The target around a moment. While it is absent, its extent is the one with which it leaves or enters.
    pub fn presence(self, time: f64) -> Option<Presence> {
        let time = self.frame_start(time);
        let shapes = Neighbourhood::around(time, |time| {
            // The frame between two samples has to be foreseen too, or a spike in it would jolt the camera.
            let mut shape = self.shape_at(time)?;
            shape.points.extend(self.shape_at(time + STEP_S / 2.0).into_iter().flat_map(|between| between.points));
            Some(shape)
        });
        let smoothed = || {
            let sides = |Outline { extent, .. }: &Outline| Vec3::new(extent.below, extent.above, extent.around);
            let [below, above, around] = shapes.mean(sides)?.into();
            Some(Extent { centre: shapes.trend(|shape| shape.extent.centre)?, below, above, around })
        };
        let extent = smoothed().or_else(|| self.extent_at(nearest_time(time, |t| self.actors(t).next().is_some())?))?;
        let is_sound = extent.centre.is_finite() && extent.height().is_finite() && extent.around.is_finite();
        is_sound.then_some(Presence { extent, shapes, shown: self.shape_at(time) })
    }

    /// The extent at one moment.
    pub fn extent_at(self, time: f64) -> Option<Extent> {
        Some(self.shape_at(time)?.extent)
    }

    fn shape_at(self, time: f64) -> Option<Outline> {
        let bodies: Vec<Vec<Vec3>> = self.actors(time).map(|actor| self.dressed_points(actor)).collect();
        let centre = mean(bodies.iter().filter_map(|points| mean(points.iter().copied())))?;
        let points = bodies.concat();
        let counted_depth = if self.is_solid() { 1.0 } else { 0.0 };
        let mut extent = Extent { centre, below: 0.0, above: 0.0, around: 0.0 };
        for offset in points.iter().map(|&point| point - centre) {
            extent.below = extent.below.max(-offset.y);
            extent.above = extent.above.max(offset.y);
            extent.around = extent.around.max(Vec2::new(offset.x, offset.z * counted_depth).length());
        }
        extent.above += HEADROOM * extent.height();
        Some(Outline { extent, points })
    }

    /// A character has the person's legs, so all that it has more is above the hips.
    fn dressed_points(self, actor: Actor) -> Vec<Vec3> {
        let points = credible_points(actor.body, actor.frame);
        let hips = || Anatomy::of(&actor.body.skeleton).place(actor.pose().points(), &[Role::Hip], None);
        let Some(hips) = (self.stature > 1.0).then(hips).flatten() else { return points };
        let legs = Role::Hip.rest_position(Side::Left).y;
        let upper = Vec3::splat(self.stature).with_y((self.stature - legs) / (1.0 - legs));
        let dressed = |point: Vec3| (hips + (point - hips) * upper).max(Vec3::NEG_INFINITY.with_y(point.y));
        points.into_iter().map(dressed).collect()
    }

    /// The camera yaw, in degrees, that looks the first of the bodies in the face.
    pub fn front(self, time: f64) -> f32 {
        let forward = self.forward(time);
        forward.x.atan2(forward.z).to_degrees()
    }

    /// The level direction in which the first of the bodies faces. A picture's front is its own.
    pub fn forward(self, time: f64) -> Vec3 {
        if !self.is_solid() {
            return Vec3::Z;
        }
        let leftward = |actor: Actor| Anatomy::of(&actor.body.skeleton).leftward(actor.pose().points());
        let lefts = Neighbourhood::around(self.frame_start(time), |time| self.actors(time).find_map(leftward));
        lefts.mean(|&left| left).and_then(|left| left.cross(Vec3::Y).try_normalize()).unwrap_or(Vec3::Z)
    }

    /// The camera moves when the body does, and not between its frames.
    fn frame_start(self, time: f64) -> f64 {
        let take = self.takes.get(self.only.map_or(0, |id| id.take));
        take.and_then(|take| take.frame_span_at(time)).map_or(time, |shown| shown.start)
    }
}

/// Times that stand for the start of a take.
pub fn opening_times(take: &PlacedTake) -> impl Iterator<Item = f64> {
    opening_frames(&take.recording).map(|frame| take.frame_span(frame).start)
}

/// Frames from the detection sample, or from as long a stretch where somebody first appears.
fn opening_frames(recording: &Recording) -> impl Iterator<Item = usize> {
    let entry = |body: &Body| body.frames().find(|&frame| !body.pose(frame).is_empty());
    let sample = recording.sample();
    let frames = match recording.bodies.iter().filter_map(entry).min() {
        Some(first) if sample.contains(&first) => first..sample.end,
        Some(first) => first..recording.frame_count().min(first + sample.len() + 1),
        None => 0..0,
    };
    spread(frames, OPENING_POSES)
}

/// The plane that the picture shows as the floor. A tilted sensor sees it tilted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ground {
    pub through: Vec3,
    pub normal: Vec3,
}

impl Ground {
    /// The floor that the checks use, once somebody has been seen. Where feet show none, the picture still needs a
    /// ground, and it lies under the lowest joints.
    pub fn of(recording: &Recording) -> Option<Self> {
        if let Ok((floor, body)) = Floor::of_take(recording) {
            let through = floor.centre().with_y(ground_below(body, floor.centre().y));
            return Some(Self { through, normal: floor.normal() });
        }
        let lowest = |frame| {
            let points = recording.bodies.iter().flat_map(|body| credible_points(body, frame));
            points.map(|point| point.y).reduce(f32::min)
        };
        let mut lows: Vec<f32> = opening_frames(recording).filter_map(lowest).collect();
        let height = ground_below(recording.bodies.first()?, quantile(&mut lows, SUNKEN_SHARE)?);
        Some(Self { through: Vec3::Y * height, normal: Vec3::Y })
    }

    /// The point of the floor straight below or above.
    pub fn under(self, point: Vec3) -> Vec3 {
        point - Vec3::Y * (point - self.through).dot(self.normal) / self.normal.y
    }
}

impl Viewer {
    /// The first frames of a long take give a first floor. Once all have arrived, it becomes the one that is checked.
    pub fn settle_floor(&mut self) {
        self.floor = self.takes.first().and_then(|take| Ground::of(&take.recording));
    }
}

/// A pose's points, without the strays and those that are not drawn.
fn credible_points(body: &Body, frame: usize) -> Vec<Vec3> {
    let on_body = Anatomy::of(&body.skeleton).on_body();
    let present: Vec<(usize, Vec3)> = body.pose(frame).present().filter(|&(joint, _)| on_body[joint]).collect();
    let some: Vec<Vec3> = spread(0..present.len(), MIDDLE_JOINTS).map(|index| present[index].1).collect();
    let Some(middle) = median_point(&some) else { return Vec::new() };
    let distance = |point: Vec3| (point - middle).abs().max_element();
    let usual_distance = median(some.into_iter().map(distance)).unwrap_or_default();
    let is_credible = |&(joint, point): &(usize, Vec3)| {
        let is_lost = body.is_guessed(frame, joint) && distance(point) > GUESSED_STRAY * usual_distance;
        !is_lost && distance(point) <= STRAY_SIZES * body.size
    };
    present.into_iter().filter(is_credible).map(|(_, point)| point).collect()
}

pub fn median_point(points: &[Vec3]) -> Option<Vec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| median(points.iter().map(|point| point[axis])));
    Some(Vec3::new(x?, y?, z?))
}
