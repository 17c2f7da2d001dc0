//! Bodies that travel with no foot planted.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::Floor;
use super::subject::Subject;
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
    let ankle = |side| {
        [Role::Ankle, Role::Heel, Role::Foot].into_iter().find_map(|role| subject.body.skeleton.find(role, side))
    };
    let [Some(left), Some(right)] = Side::BOTH.map(ankle) else { return Vec::new() };
    let reach = subject.frames_in(REACH_S);
    let noise = NOISE_FACTOR * subject.motion.noise.rough / (2.0 * REACH_S as f32);
    let limit = SPEED_LIMITS.hold(noise, subject.size);

    // How fast the slower foot goes along with the hips. A treadmill's belt takes the feet, but not the hips.
    let slide = |frame: usize| {
        let velocity = |place: &dyn Fn(usize) -> Option<Vec3>| -> Option<Vec2> {
            let (from, to) = (frame.checked_sub(reach)?, frame + reach);
            Some((place(to)? - place(from)?).xz() / (subject.take.elapsed()[to] - subject.take.elapsed()[from]) as f32)
        };
        let hips = velocity(&|frame| subject.at(frame, &floor.hips)).filter(|hips| hips.length() > limit)?;
        let [left, right] = [left, right].map(|joint| velocity(&|frame| subject.body.point(frame, joint)));
        let (left, right) = (left?, right?);
        let speed = left.dot(hips).min(right.dot(hips)) / hips.length();
        let runs = hips.length() > RUNNING * subject.size && left.distance(right) > speed / 2.0;
        let on_floor = floor.height(floor.soles(subject, frame)?[0]) < ON_FLOOR * subject.size + 2.0 * floor.scatter;
        (speed > limit && on_floor && !runs && floor.is_upright(subject, frame)).then_some(speed)
    };
    let slides = runs(subject.body.frames(), 0, |frame| slide(frame).is_some()).into_iter();
    let findings = slides.filter(|frames| frames.len() >= subject.frames_in(LEAST_S).max(3)).filter_map(|frames| {
        let speed = median(frames.clone().filter_map(slide))?;
        let distance = subject.length(speed * subject.seconds(&frames) as f32);
        let message = format!("the feet slide {distance} over the floor in {}", subject.lasting(&frames));
        Some(subject.finding(Kind::FootSkate, vec![left, right], frames, (speed, limit), message))
    });
    findings.collect()
}
