//! Bodies that travel with no foot planted.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::Floor;
use super::subject::{LEAST_RUN, Subject};
use crate::analysis::motion::Bounds;
use crate::analysis::runs::runs;
use crate::model::stats::median;
use crate::model::{Finding, Kind, Role, Side};

/// Body sizes a second: 20 cm a second is a fault in the cleanest take, and 40 cm in the noisiest.
const SPEED_LIMITS: Bounds = Bounds { least: 0.11, most: 0.23 };
/// Between those, the limit is the speed of moving this many times the take's rough noise in one window.
const NOISE_FACTOR: f32 = 4.0;
/// Seconds on either side of a frame, over which speeds are measured.
const REACH_S: f64 = 0.1;
/// Seconds. Between two steps of a walk, both ankles move for less.
const LEAST_S: f64 = 0.45;
/// A share of the body's size. With both feet higher, the body is in the air.
const ON_FLOOR: f32 = 0.05;
/// Body sizes a second. A runner's foot is planted too briefly to be seen, unless the feet keep together.
const RUNNING: f32 = 1.1;

pub fn check(subject: &Subject, floor: &Floor) -> Vec<Finding> {
    let skeleton = &subject.body.skeleton;
    let ankle = |side| [Role::Ankle, Role::Heel, Role::Foot].into_iter().find_map(|role| skeleton.find(role, side));
    let [Some(left), Some(right)] = Side::BOTH.map(ankle) else { return Vec::new() };
    let noise = NOISE_FACTOR * subject.motion.noise.rough / (2.0 * REACH_S as f32);
    let (limit, reach) = (SPEED_LIMITS.hold(noise, subject.size), subject.frames_in(REACH_S));
    let feet = Feet { subject, floor, ankles: [left, right], limit, reach };

    let slides = runs(subject.body.frames(), 0, |frame| feet.slide(frame).is_some()).into_iter();
    let slides =
        slides.filter(|frames| frames.len() >= subject.frames_in(LEAST_S).max(LEAST_RUN) && !feet.leap(frames));
    let findings = slides.filter_map(|frames| {
        let speed = median(frames.clone().filter_map(|frame| feet.slide(frame)))?;
        let distance = subject.length(speed * subject.seconds(&frames) as f32);
        let message = format!("the feet slide {distance} over the floor in {}", subject.lasting(&frames));
        Some(subject.finding(Kind::FootSkate, vec![left, right], frames, (speed, limit), message))
    });
    findings.collect()
}

struct Feet<'a> {
    subject: &'a Subject<'a>,
    floor: &'a Floor,
    ankles: [usize; 2],
    limit: f32,
    reach: usize,
}

impl Feet<'_> {
    /// How fast the slower foot goes along with the hips. A treadmill's belt takes the feet, but not the hips.
    fn slide(&self, frame: usize) -> Option<f32> {
        let Self { subject, floor, limit, .. } = *self;
        let hips = self.velocity(frame, |frame| subject.at(frame, &floor.hips)).filter(|hips| hips.length() > limit)?;
        let [left, right] = self.ankles.map(|ankle| self.velocity(frame, |frame| subject.body.point(frame, ankle)));
        let (left, right) = (left?, right?);
        let speed = left.dot(hips).min(right.dot(hips)) / hips.length();
        let runs = hips.length() > RUNNING * subject.size && left.distance(right) > speed / 2.0;
        let on_floor = floor.height(floor.soles(subject, frame)?[0]) < ON_FLOOR * subject.size + 2.0 * floor.scatter;
        (speed > limit && on_floor && !runs && floor.is_upright(subject, frame)).then_some(speed)
    }

    fn velocity(&self, frame: usize, place: impl Fn(usize) -> Option<Vec3>) -> Option<Vec2> {
        let (from, to, elapsed) = (frame.checked_sub(self.reach)?, frame + self.reach, self.subject.take.elapsed());
        Some((place(to)? - place(from)?).xz() / (elapsed[to] - elapsed[from]) as f32)
    }

    /// Whether both ankles go in an arc, which tells a jump even over ground whose height is unknown.
    fn leap(&self, frames: &Range<usize>) -> bool {
        let (first, last) = (frames.start, frames.end - 1);
        let rise = |ankle: usize| {
            let height = |frame| Some(self.subject.body.point(frame, ankle)?.y);
            Some(height(first.midpoint(last))? - height(first)?.midpoint(height(last)?))
        };
        self.ankles.into_iter().all(|ankle| rise(ankle).is_some_and(|rise| rise > ON_FLOOR * self.subject.size))
    }
}
