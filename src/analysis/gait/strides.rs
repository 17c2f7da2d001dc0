//! A stride runs from one strike of a foot to the next. Its values are measured as Vicon's software does.

use std::ops::Range;

use glam::Vec3;
use itertools::Itertools;
use serde::Serialize;

use super::cycles::Cycles;
use super::events::{EventKind, GaitEvent, strike_pairs};
use super::legs::Legs;
use super::{round, rounded};
use crate::model::Side;
use crate::model::stats::median;

/// Seconds, from a sprinter's stride to that of someone with a frame.
const STRIDE_S: Range<f64> = 0.35..4.0;
/// Body sizes, from a shuffle to a sprint.
const STRIDE_SIZES: Range<f32> = 0.12..3.0;
/// A stride whose time or length differs from the take's median by this factor holds a pause or a false event.
const MAX_RATIO: f64 = 1.5;
/// Degrees by which a stride may turn more than the take's median one, so that a walk in a circle keeps its strides.
const MAX_EXTRA_TURN: f64 = 30.0;

#[derive(Debug, Clone, Serialize)]
pub struct Stride {
    pub side: Side,
    #[serde(serialize_with = "rounded")]
    pub start_s: f64,
    #[serde(serialize_with = "rounded")]
    pub end_s: f64,
    /// In the order of `MEASURES`.
    #[serde(flatten, serialize_with = "super::by_measure")]
    pub values: [f64; MEASURES.len()],
    /// Whether the ground moves under the hips, as a treadmill's belt does.
    pub on_treadmill: bool,
    #[serde(skip)]
    pub cycles: Cycles,
    /// The level direction from the first strike to the second.
    #[serde(skip)]
    pub direction: Vec3,
    #[serde(skip)]
    turn_degrees: f64,
}

/// One of the values that every stride has.
pub struct Measure {
    pub key: &'static str,
    pub name: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
}

pub const MEASURES: [Measure; 10] = {
    const fn measure(key: &'static str, name: &'static str, unit: &'static str, decimals: usize) -> Measure {
        Measure { key, name, unit, decimals }
    }
    [
        measure("cadence_per_min", "cadence", "steps/min", 1),
        measure("speed_m_s", "speed", "m/s", 2),
        measure("stride_time_s", "stride time", "s", 2),
        measure("step_time_s", "step time", "s", 2),
        measure("stride_length_m", "stride length", "m", 3),
        measure("step_length_m", "step length", "m", 3),
        measure("step_width_m", "step width", "m", 3),
        measure("foot_off_percent", "stance", "%", 1),
        measure("single_support_percent", "single support", "%", 1),
        measure("double_support_percent", "double support", "%", 1),
    ]
};
/// Places among the `MEASURES`.
const STRIDE_TIME: usize = 2;
const STRIDE_LENGTH: usize = 4;
pub const FOOT_OFF: usize = 7;

#[derive(Debug, Clone, Serialize)]
pub struct LeftOutStride {
    pub side: Side,
    #[serde(serialize_with = "rounded")]
    pub start_s: f64,
    #[serde(serialize_with = "rounded")]
    pub end_s: f64,
    pub reason: String,
}

impl std::fmt::Display for LeftOutStride {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { side, start_s, end_s, reason } = self;
        write!(f, "the {} stride from {start_s:.2} to {end_s:.2} s is left out: {reason}", side.name())
    }
}

/// Both in order of time.
pub fn find(legs: &Legs, events: &[GaitEvent]) -> (Vec<Stride>, Vec<LeftOutStride>) {
    let pairs = Side::BOTH.into_iter().flat_map(|side| strike_pairs(events, side).map(move |times| (side, times)));
    let pairs = pairs.sorted_by(|a, b| a.1.start.total_cmp(&b.1.start));
    let all = pairs.map(|(side, times)| (side, times.clone(), measure(legs, events, side, times))).collect_vec();
    let strides = all.iter().filter_map(|(.., stride)| stride.as_ref().ok()).collect_vec();
    // Of two strides, neither shows what is usual.
    let usual = |value: usize| median(strides.iter().map(|stride| stride.values[value])).filter(|_| strides.len() > 2);
    let usual = [STRIDE_TIME, STRIDE_LENGTH].map(|value| (value, usual(value)));
    let usual_turn = -median(strides.iter().map(|stride| -stride.turn_degrees)).unwrap_or(0.0);
    let oddity = |stride: &Stride| {
        if stride.turn_degrees > (usual_turn + MAX_EXTRA_TURN).min(4.0 * MAX_EXTRA_TURN) {
            return Some(format!("it turns by {:.0} degrees", stride.turn_degrees));
        }
        let mut ratios = usual.iter().filter_map(|&(value, usual)| Some((value, stride.values[value] / usual?)));
        let (value, ratio) = ratios.find(|(_, ratio)| ratio.max(ratio.recip()) > MAX_RATIO)?;
        Some(format!("its {} is {ratio:.1} times the usual one", MEASURES[value].name))
    };
    let judged = all.into_iter().map(|(side, Range { start: start_s, end: end_s }, stride)| {
        let stride = stride.and_then(|stride| oddity(&stride).map_or(Ok(stride), Err));
        stride.map_err(|reason| LeftOutStride { side, start_s, end_s, reason })
    });
    judged.partition_result()
}

fn measure(legs: &Legs, events: &[GaitEvent], side: Side, times: Range<f64>) -> Result<Stride, String> {
    let (course, Range { start, end }) = (&legs.course, times);
    let (seconds, own) = (end - start, usize::from(side == Side::Right));
    if !STRIDE_S.contains(&seconds) {
        return Err(format!("it lasts {seconds:.2} s"));
    }
    let [first, last] = [start, end].map(|time| events.partition_point(|event| event.time_s < time));
    let only = |side: Side, kind| {
        let mut found = events[first..last].iter().filter(|event| event.is(side, kind));
        found.next().filter(|_| found.next().is_none()).map(|event| event.time_s)
    };
    let has_gap = (course.frame_at(start)..=course.frame_at(end)).any(|frame| legs.separation(frame).is_nan());
    let gap = || "a foot or the hips are missing for part of it".to_owned();
    // In a run, the other foot leaves the ground before the stride begins.
    let is_near = |event: &&GaitEvent| event.time_s > start - seconds / 2.0;
    let earlier = &events[..events.partition_point(|event| event.time_s < start + seconds / 2.0)];
    let other_off = earlier.iter().rev().take_while(is_near).find(|event| event.is(side.opposite(), EventKind::Off));
    let (Some(off), Some(other_strike), Some(&GaitEvent { time_s: other_off, .. })) =
        (only(side, EventKind::Off), only(side.opposite(), EventKind::Strike), other_off)
    else {
        return Err(if has_gap { gap() } else { "the feet do not strike and leave in turn".into() });
    };

    // A foot rests on the ground from a fifth to a half of its stance.
    let velocity = |track: &[Vec3], from: f64, to: f64| {
        (course.at(track, to) - course.at(track, from)).with_y(0.0) / (to - from) as f32
    };
    let resting = |foot: usize, strike: f64| {
        let [from, to] = [0.2, 0.5].map(|share| strike + share * (off - start));
        velocity(&legs.prints[foot], from, to.min(end))
    };
    let ground = resting(own, start).midpoint(resting(1 - own, other_strike));
    let on_treadmill = ground.length() > velocity(&course.hips, start, end).length();
    // Where a tracker pins the hips, the ground's speed varies, so it is also summed from toe to toe over the whole
    // stride. A foot that rolls or slides only ever makes either speed too low.
    let [onto_own, onto_other] = [start.midpoint(other_off).max(start), other_strike.midpoint(off)];
    let pieces = [(1 - own, start, onto_own), (own, onto_own, onto_other), (1 - own, onto_other, end)];
    let shifts = pieces.map(|(foot, from, to)| course.at(&legs.toes[foot], to) - course.at(&legs.toes[foot], from));
    let summed = shifts.into_iter().sum::<Vec3>().with_y(0.0) / seconds as f32;
    let faster = if summed.length() > ground.length() { summed } else { ground };
    let belt = if on_treadmill { faster } else { Vec3::ZERO };
    let print = |foot: usize, time: f64| course.at(&legs.prints[foot], time).with_y(0.0) - belt * (time - start) as f32;
    let (stride, step) = (print(own, end) - print(own, start), print(own, end) - print(1 - own, other_strike));
    let (length, direction) = (stride.length(), stride.normalize());
    if !(stride + step + ground).is_finite() {
        return Err(gap());
    } else if !STRIDE_SIZES.contains(&(length / legs.size)) {
        return Err(format!("the foot moves by {length:.2} m"));
    } else if direction.dot(course.at(&legs.onward, start.midpoint(end))) < 0.5 {
        return Err("it does not go the way that the body faces".into());
    }

    let double = (other_off - start).max(0.0) + (off - other_strike).max(0.0);
    let [stance, single, double] = [off - start, off - start - double, double].map(|part| 100.0 * part / seconds);
    let [length, step_length, width] = [length, step.dot(direction), step.cross(direction).length()].map(f64::from);
    let (cadence, speed, step_time) = (120.0 / seconds, length / seconds, end - other_strike);
    let values = [cadence, speed, seconds, step_time, length, step_length, width, stance, single, double].map(round);
    let [before, after] = [start, end].map(|time| course.at(&course.facing, time));
    let (turn_degrees, cycles) = (before.angle_between(after).to_degrees().into(), Cycles::default());
    Ok(Stride { side, start_s: start, end_s: end, values, on_treadmill, cycles, direction, turn_degrees })
}
