//! Where the bodies are, which way they face and what they stand on. All of it follows from recording time alone,
//! so that every back end agrees and scrubbing back gives the same picture.

use std::ops::Range;

use glam::Vec3;

use super::geometry::{mean, weighted_mean};
use super::take::actors;
use super::{Actor, BodyId, Take};
use crate::model::stats::{median, quantile, spread};
use crate::model::{Body, Recording, Role, Side, Space};

/// The followed centre is averaged this long each way, in seconds, which hides the sway of a stride.
pub const SMOOTHING_S: f64 = 0.6;
/// Poses in that average, each way.
const SMOOTHING_TAPS: i32 = 9;
/// An absent subject is looked for 1, 2, 4 and more seconds away, this many times.
const SEARCH_DOUBLINGS: i32 = 12;
/// Poses looked at to frame a take and to find its floor.
const OPENING_POSES: usize = 48;
/// Joints looked at to find a body's middle.
const MIDDLE_JOINTS: usize = 48;
/// A point further from its body's middle than this many body sizes is a tracker's mistake.
const STRAY_SIZES: f32 = 2.0;
/// The share of poses whose lowest joint may be under the floor.
const SUNKEN_SHARE: f32 = 0.2;
/// Heights above the floor, in body sizes.
const ANKLE_HEIGHT: f32 = 0.04;
const FOOT_HEIGHT: f32 = 0.012;
/// Feet this near y = 0, in body sizes, stand on a calibrated floor.
const CALIBRATED_FLOOR: Range<f32> = -0.01..0.06;

/// The bodies that the camera attends to: one, or all of them.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub takes: &'a [Take],
    pub only: Option<BodyId>,
}

impl<'a> Subject<'a> {
    pub fn actors(self, time: f64) -> impl Iterator<Item = Actor<'a>> {
        actors(self.takes, time).filter(move |actor| self.only.is_none_or(|id| id == actor.id))
    }

    /// Whether depth is measured like height and width, and not guessed from a picture.
    pub fn is_solid(self) -> bool {
        self.takes.iter().all(|take| take.recording.reading.space == Space::Solid)
    }

    /// The smoothed centre. While the subject is absent, it is where it is some time before or after.
    pub fn centre(self, time: f64) -> Option<Vec3> {
        let nearby = self.around(time).filter_map(|(time, weight)| Some((self.centre_at(time)?, weight)));
        let mut further = (0..SEARCH_DOUBLINGS).map(|power| 2_f64.powi(power)).flat_map(|away| [-away, away]);
        let centre = weighted_mean(nearby).or_else(|| further.find_map(|away| self.centre_at(time + away)));
        centre.filter(|centre| centre.is_finite())
    }

    /// The centre at one moment.
    pub fn centre_at(self, time: f64) -> Option<Vec3> {
        mean(self.actors(time).filter_map(|actor| body_centre(actor.body, actor.frame)))
    }

    /// The camera yaw, in degrees, that looks the first of the bodies in the face. A picture's front is its own.
    pub fn front(self, time: f64) -> f32 {
        if !self.is_solid() {
            return 0.0;
        }
        let lefts =
            self.around(time).filter_map(|(time, weight)| Some((self.actors(time).find_map(leftward)?, weight)));
        let forward = weighted_mean(lefts).and_then(|left| left.cross(Vec3::Y).try_normalize()).unwrap_or(Vec3::Z);
        forward.x.atan2(forward.z).to_degrees()
    }

    /// Times around `time` with their weights, whole frames apart so that the average does not shimmer.
    fn around(self, time: f64) -> impl Iterator<Item = (f64, f32)> {
        let take = self.takes.get(self.only.map_or(0, |id| id.take));
        let period = take.map_or(1.0, |take| take.recording.period());
        let middle = take.and_then(|take| take.frame_span_at(time)).map_or(time, |shown| shown.start + period / 2.0);
        let step = (SMOOTHING_S / f64::from(SMOOTHING_TAPS) / period).ceil() * period;
        let taps = ((SMOOTHING_S / step).round() as i32).min(SMOOTHING_TAPS);
        (-taps..=taps).map(move |tap| (middle + f64::from(tap) * step, (taps + 1 - tap.abs()) as f32))
    }
}

/// Times that stand for the start of a take.
pub fn opening_times(take: &Take) -> impl Iterator<Item = f64> {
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

/// The height of the floor, once somebody has been seen. A sensor is often the origin, so the lowest joints tell it.
pub fn floor(recording: &Recording) -> Option<f32> {
    let lowest = |frame| {
        let points = recording.bodies.iter().flat_map(|body| credible_points(body, frame));
        points.map(|point| point.y).reduce(f32::min)
    };
    let mut lows: Vec<f32> = opening_frames(recording).filter_map(lowest).collect();
    let feet = quantile(&mut lows, SUNKEN_SHARE)?;
    let body = recording.bodies.first()?;
    if CALIBRATED_FLOOR.contains(&(feet / body.size)) {
        return Some(0.0);
    }
    let has = |role| body.skeleton.with_role(role).next().is_some();
    let ends_at_ankles = has(Role::Ankle) && !has(Role::Foot) && !has(Role::Heel);
    Some(feet - body.size * if ends_at_ankles { ANKLE_HEIGHT } else { FOOT_HEIGHT })
}

/// A pose's points, without the strays.
pub fn credible_points(body: &Body, frame: usize) -> impl Iterator<Item = Vec3> {
    let middle = median_point(&some_points(body, frame));
    let points = body.pose(frame).present().map(|(_, point)| point);
    points.filter(move |&point| middle.is_some_and(|middle| is_within_reach(body, middle, point)))
}

fn body_centre(body: &Body, frame: usize) -> Option<Vec3> {
    let points = some_points(body, frame);
    let middle = median_point(&points)?;
    mean(points.into_iter().filter(|&point| is_within_reach(body, middle, point))).or(Some(middle))
}

/// Enough of a pose's points to place it, however many it has.
fn some_points(body: &Body, frame: usize) -> Vec<Vec3> {
    let pose = body.pose(frame);
    let chosen: Vec<Vec3> =
        spread(0..body.joint_count(), MIDDLE_JOINTS).filter_map(|joint| pose.point(joint)).collect();
    if chosen.is_empty() { pose.present().map(|(_, point)| point).take(MIDDLE_JOINTS).collect() } else { chosen }
}

fn is_within_reach(body: &Body, middle: Vec3, point: Vec3) -> bool {
    (point - middle).abs().max_element() <= STRAY_SIZES * body.size
}

/// From the body's right to its left: across hips and shoulders, else across whatever has a side.
fn leftward(actor: Actor) -> Option<Vec3> {
    let pose = actor.pose();
    let across = |role| Some(pose.part(role, Side::Left)? - pose.part(role, Side::Right)?);
    let middle_of = |side| {
        let on_side = pose.present().filter(|&(joint, _)| actor.joint(joint).side == side);
        mean(on_side.map(|(_, point)| point))
    };
    let trunk = mean([Role::Hip, Role::Shoulder].into_iter().filter_map(across));
    trunk.or_else(|| Some(middle_of(Side::Left)? - middle_of(Side::Right)?))?.try_normalize()
}

pub fn median_point(points: &[Vec3]) -> Option<Vec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| median(points.iter().map(|point| point[axis])));
    Some(Vec3::new(x?, y?, z?))
}
