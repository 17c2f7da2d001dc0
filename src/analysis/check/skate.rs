//! Bodies that travel with no foot planted.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::checked_body::CheckedBody;
use crate::analysis::floor::Floor;
use crate::analysis::noise::Bounds;
use crate::model::{Finding, Fix, Kind, Role, Side};

/// Body sizes a second: 20 cm a second is a fault in the cleanest take, and 40 cm in the noisiest.
const SPEED_LIMITS: Bounds = Bounds { least: 0.11, most: 0.23 };
/// Between those, the limit is the speed of moving this many times the uncertainty of a point in one window.
const NOISE_FACTOR: f32 = 4.0;
/// Seconds on either side of a frame, over which speeds are measured.
const REACH_S: f64 = 0.1;
/// The same in a take that is precise enough for it. Someone who skips is planted only this briefly, on the toes.
const SHORT_REACH_S: f64 = 0.03;
/// Seconds. Between two steps of a walk, both ankles move for less.
const LEAST_S: f64 = 0.45;
/// A share of the body's size. With both feet higher, the body is in the air.
const ON_FLOOR: f32 = 0.05;
/// Body sizes a second. A runner's foot is planted too briefly to be seen, unless the feet keep together.
const RUNNING: f32 = 1.1;

pub fn check(checked: &CheckedBody, floor: &Floor) -> Vec<Finding> {
    let skeleton = &checked.body.skeleton;
    let ankle = |side| [Role::Ankle, Role::Heel, Role::Foot].into_iter().find_map(|role| skeleton.find(role, side));
    let [Some(left), Some(right)] = Side::BOTH.map(ankle) else { return Vec::new() };
    let noise = NOISE_FACTOR * checked.kinematics.noise.uncertainty / (2.0 * REACH_S as f32);
    let (limit, is_precise) = (SPEED_LIMITS.hold(noise, checked.size), noise < SPEED_LIMITS.least * checked.size);
    let feet = Feet { checked, floor, ankles: [left, right], limit, is_precise };

    let slides = checked.lasting_runs(LEAST_S, |frame| feet.slide(frame)).into_iter();
    let findings = slides.filter(|(frames, _)| !feet.leap(frames)).map(|(frames, speed)| {
        let distance = checked.length(speed * checked.seconds(&frames) as f32);
        let message = format!("the feet slide {distance} along the floor in {}", checked.lasting(&frames));
        let finding = checked.finding(Kind::FootSkate, vec![left, right], frames, (speed, limit), message);
        finding.fixed_by(skeleton.is_anatomical().then_some(Fix::LockFeet))
    });
    findings.collect()
}

struct Feet<'a> {
    checked: &'a CheckedBody<'a>,
    floor: &'a Floor,
    ankles: [usize; 2],
    limit: f32,
    /// Whether single joints of the feet can be trusted from one frame to the next.
    is_precise: bool,
}

impl Feet<'_> {
    /// How fast the slower foot goes along with the hips. A treadmill's belt takes the feet, but not the hips.
    fn slide(&self, frame: usize) -> Option<f32> {
        let Self { checked, floor, limit, .. } = *self;
        let hips = self.velocity(frame, REACH_S, |frame| checked.at(frame, &floor.hips));
        let hips = hips.filter(|hips| hips.length() > limit)?;
        let of_joint = |joint, reach_s| self.velocity(frame, reach_s, |frame| checked.body.point(frame, joint));
        let [left, right] = self.ankles.map(|ankle| of_joint(ankle, REACH_S));
        let (left, right) = (left?, right?);
        let speed = left.dot(hips).min(right.dot(hips)) / hips.length();
        let runs = hips.length() > RUNNING * checked.size && left.distance(right) > speed / 2.0;
        let on_floor =
            floor.height(floor.soles(checked.body, frame)?[0]) < ON_FLOOR * checked.size + 2.0 * floor.scatter;
        let is_planted = |&joint: &usize| of_joint(joint, SHORT_REACH_S).is_some_and(|own| own.length() < limit / 2.0);
        let touches_down = || self.is_precise && floor.feet.iter().flat_map(|foot| &foot.0).any(is_planted);
        (speed > limit && on_floor && !runs && !touches_down() && floor.is_upright(checked.body, frame))
            .then_some(speed)
    }

    fn velocity(&self, frame: usize, reach_s: f64, place: impl Fn(usize) -> Option<Vec3>) -> Option<Vec2> {
        let reach = self.checked.frames_in(reach_s);
        let (from, to, elapsed) = (frame.checked_sub(reach)?, frame + reach, self.checked.take.elapsed());
        Some((place(to)? - place(from)?).xz() / (elapsed[to] - elapsed[from]) as f32)
    }

    /// Whether both ankles go in an arc, which tells a jump even over ground whose height is unknown.
    fn leap(&self, frames: &Range<usize>) -> bool {
        let (first, last) = (frames.start, frames.end - 1);
        let rise = |ankle: usize| {
            let height = |frame| Some(self.checked.body.point(frame, ankle)?.y);
            Some(height(first.midpoint(last))? - height(first)?.midpoint(height(last)?))
        };
        self.ankles.into_iter().all(|ankle| rise(ankle).is_some_and(|rise| rise > ON_FLOOR * self.checked.size))
    }
}
