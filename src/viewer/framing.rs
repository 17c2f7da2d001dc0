//! Where the subject is, how large, and which way it faces. All of it follows from recording time alone, so
//! that every back end agrees and scrubbing back gives the same picture.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{BodyId, Take};
use crate::model::stats::{median, quantile, spread};
use crate::model::{Body, Pose, Recording, Role, Side, Space};

/// Poses looked at to frame a take.
const FRAMING_POSES: usize = 48;
/// Joints looked at to find a body's middle.
const MIDDLE_JOINTS: usize = 48;
/// A point further from its body's middle than this many body sizes is a tracker's mistake.
const STRAY_SIZES: f32 = 2.0;
/// The followed centre is averaged this long each way, in seconds, which hides the sway of a stride.
pub const SMOOTHING_S: f64 = 0.6;
const SMOOTHING_TAPS: isize = 9;
/// A body within this share of its slack does not move the camera at all.
const STILL_SHARE: f32 = 0.6;
/// Feet this near y = 0, in body sizes, stand on a calibrated floor.
const CALIBRATED_FLOOR: Range<f32> = -0.01..0.06;

/// The bodies that the camera attends to: one, or all of them.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub takes: &'a [Take],
    pub only: Option<BodyId>,
}

/// The upright cylinder that holds the subject.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub middle: Vec3,
    pub height: f32,
    pub radius: f32,
    /// The subject's centre of mass while it is in the cylinder.
    rest: Vec3,
}

impl Default for Framing {
    fn default() -> Self {
        Self { middle: Vec3::Y * 0.85, height: 1.7, radius: 0.5, rest: Vec3::Y * 0.85 }
    }
}

impl Framing {
    /// Where to look when the subject is at `centre`. The camera rests while the subject strays less than `slack`
    /// sideways and upwards, and closes in on it smoothly beyond that.
    pub fn target(&self, centre: Vec3, slack: Vec2) -> Vec3 {
        let strayed = centre - self.rest;
        let followed = |distance: f32, slack: f32| {
            let beyond = (distance / slack.max(f32::MIN_POSITIVE) - STILL_SHARE).max(0.0);
            1.0 - 1.0 / (1.0 + beyond * beyond)
        };
        let (level, upright) = (followed(strayed.xz().length(), slack.x), followed(strayed.y.abs(), slack.y));
        self.middle + strayed * Vec3::new(level, upright, level)
    }
}

impl<'a> Subject<'a> {
    /// Frames the subject as it is during `times`.
    pub fn framing(self, times: impl Iterator<Item = f64>) -> Option<Framing> {
        let solid = self.takes.iter().all(|take| take.recording.reading.space == Space::Solid);
        let ground_plan = if solid { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::X };
        let (mut centres, mut below, mut above, mut radii, mut size) = (vec![], vec![], vec![], vec![], 0.0_f32);
        for time in times {
            let Some(centre) = self.centre_now(time) else { continue };
            let (mut low, mut high, mut radius) = (0.0_f32, 0.0_f32, 0.0_f32);
            for (body, pose) in self.poses(time) {
                for offset in credible_points(body, pose, usize::MAX).map(|point| point - centre) {
                    (low, high) = (low.min(offset.y), high.max(offset.y));
                    (radius, size) = (radius.max((offset * ground_plan).length()), size.max(body.size));
                }
            }
            centres.push(centre);
            below.push(-low);
            above.push(high);
            radii.push(radius);
        }
        let mut rest = median_point(centres.iter().copied())?;
        // Standing sets the height to look at, not the squats in between.
        rest.y = quantile(&mut centres.iter().map(|centre| centre.y).collect::<Vec<_>>(), 0.75)?;
        let [below, above, radius] = [below, above, radii].map(|mut all| quantile(&mut all, 0.85).unwrap_or(0.0));
        let extent = (below + above).max(radius);
        // A lone point has no extent to fill the picture with.
        let least = if extent > 0.0 { 0.1 * extent } else { size };
        let (height, radius) = ((1.05 * (below + above)).max(least), radius.max(least / 4.0));
        let framing = Framing { middle: rest + Vec3::Y * (1.05 * above - below) / 2.0, height, radius, rest };
        (framing.middle.is_finite() && height.is_normal() && radius.is_normal()).then_some(framing)
    }

    /// The subject's smoothed centre; while it is absent, where it is some time before or after.
    pub fn centre(self, time: f64) -> Option<Vec3> {
        let smoothed = || {
            let weighted = self.around(time).filter_map(|(time, weight)| Some((self.centre_now(time)?, weight)));
            let (sum, total) = weighted.fold((Vec3::ZERO, 0.0), |(sum, total), (p, w)| (sum + p * w, total + w));
            (total > 0.0).then(|| sum / total)
        };
        let further = (0..12).flat_map(|power| [-1.0, 1.0].map(|side| time + side * f64::from(1 << power)));
        smoothed().or_else(|| further.into_iter().find_map(|time| self.centre_now(time))).filter(|c| c.is_finite())
    }

    /// The camera yaw, in degrees, that looks the first of the bodies in the face. A picture's front is its own.
    pub fn front(self, time: f64) -> f32 {
        if self.takes.iter().any(|take| take.recording.reading.space != Space::Solid) {
            return 0.0;
        }
        let lefts = self.around(time).filter_map(|(time, weight)| {
            self.poses(time).find_map(|(body, pose)| leftward(body, pose)).map(|left| left * weight)
        });
        let forward = lefts.sum::<Vec3>().cross(Vec3::Y).try_normalize().unwrap_or(Vec3::Z);
        forward.x.atan2(forward.z).to_degrees()
    }

    /// Times around `time` with their weights, whole frames apart so that the average does not shimmer.
    fn around(self, time: f64) -> impl Iterator<Item = (f64, f32)> {
        let take = self.takes.get(self.only.map_or(0, |id| id.take));
        let period = take.map_or(1.0, |take| take.recording.period());
        let shown = take.and_then(|take| Some(take.frame_span(take.frame_at(time)?).start + period / 2.0));
        let step = (SMOOTHING_S / SMOOTHING_TAPS as f64 / period).ceil() * period;
        let taps = ((SMOOTHING_S / step).round() as isize).min(SMOOTHING_TAPS);
        (-taps..=taps).map(move |tap| (shown.unwrap_or(time) + tap as f64 * step, (taps + 1 - tap.abs()) as f32))
    }

    fn centre_now(self, time: f64) -> Option<Vec3> {
        mean(self.poses(time).filter_map(|(body, pose)| mean(credible_points(body, pose, MIDDLE_JOINTS))))
    }

    fn poses(self, time: f64) -> impl Iterator<Item = (&'a Body, Pose<'a>)> {
        super::take::actors(self.takes, time)
            .filter(move |actor| self.only.is_none_or(|id| id == actor.id))
            .map(|actor| (actor.body, actor.body.pose(actor.frame)))
    }
}

/// The detection sample, or as many frames from where somebody first appears.
pub fn opening_frames(recording: &Recording) -> Option<Range<usize>> {
    let entry = |body: &Body| body.frames().find(|&frame| !body.pose(frame).is_empty());
    let first = recording.bodies.iter().filter_map(entry).min()?;
    let sample = recording.sample();
    Some(
        first..if sample.contains(&first) { sample.end } else { recording.frame_count().min(first + sample.len() + 1) },
    )
}

/// Times that stand for `frames` of a take.
pub fn times_of(take: &Take, frames: Range<usize>) -> impl Iterator<Item = f64> {
    spread(frames, FRAMING_POSES).map(|frame| take.frame_span(frame).start)
}

/// The height of the floor. A sensor is often the origin, so it is told from the lowest joints.
pub fn floor(recording: &Recording, frames: Range<usize>) -> Option<f32> {
    let lowest = |frame| {
        let points = recording.bodies.iter().flat_map(|body| credible_points(body, body.pose(frame), usize::MAX));
        points.map(|point| point.y).reduce(f32::min)
    };
    let feet = quantile(&mut spread(frames, FRAMING_POSES).filter_map(lowest).collect::<Vec<_>>(), 0.2)?;
    let body = recording.bodies.first()?;
    let has = |role| body.skeleton.with_role(role).next().is_some();
    let sole = if has(Role::Ankle) && !has(Role::Foot) && !has(Role::Heel) { 0.04 } else { 0.012 };
    Some(if CALIBRATED_FLOOR.contains(&(feet / body.size)) { 0.0 } else { feet - sole * body.size })
}

/// At most `count` of a pose's points, without the strays.
fn credible_points(body: &Body, pose: Pose<'_>, count: usize) -> impl Iterator<Item = Vec3> {
    let points = move |count| spread(0..body.joint_count(), count).filter_map(move |joint| pose.point(joint));
    let middle = median_point(points(MIDDLE_JOINTS));
    // Where every joint that was looked at is missing, the few others are all there is.
    let count = if middle.is_some() { count } else { usize::MAX };
    let reach = STRAY_SIZES * body.size;
    points(count).filter(move |point| middle.is_none_or(|middle| (*point - middle).abs().max_element() <= reach))
}

/// From the body's right to its left: across hips and shoulders, else across whatever has a side.
fn leftward(body: &Body, pose: Pose<'_>) -> Option<Vec3> {
    let across = |role| Some(pose.part(role, Side::Left)? - pose.part(role, Side::Right)?);
    let side = |side| mean(pose.present().filter(|(joint, _)| body.skeleton.joints[*joint].side == side).map(|p| p.1));
    let trunk = mean([Role::Hip, Role::Shoulder].into_iter().filter_map(across));
    trunk.or_else(|| Some(side(Side::Left)? - side(Side::Right)?))?.try_normalize()
}

fn median_point(points: impl Iterator<Item = Vec3> + Clone) -> Option<Vec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| median(points.clone().map(|point| point[axis])));
    Some(Vec3::new(x?, y?, z?))
}

fn mean(points: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
