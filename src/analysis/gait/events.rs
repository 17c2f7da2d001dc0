//! Foot strikes and foot offs: those that the lab stored, else those of the force plates, else those of the points.

use std::ops::Range;

use serde::Serialize;

use super::legs::Legs;
use crate::analysis::curves::quantiles;
use crate::analysis::forces::GroundForces;
use crate::body::runs::runs;
use crate::model::stats::median;
use crate::model::{Event, Side, words};

/// Body sizes. In a step, one foot gains at least this much on the other.
const MIN_SWING: f32 = 0.08;
/// Seconds. A slower step is a walker's, whatever the hips do.
const MAX_RUNNING_STEP_S: f64 = 0.47;
/// Body sizes by which a runner's hips rise in flight.
const MIN_RUNNING_RISE: f32 = 0.015;
/// What labs call the two events, without the side.
const STRIKE_NAMES: [&str; 10] =
    ["footstrike", "heelstrike", "strike", "initialcontact", "heelcontact", "footcontact", "hs", "fs", "ic", "on"];
const OFF_NAMES: [&str; 5] = ["footoff", "toeoff", "off", "to", "fo"];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GaitEvent {
    pub side: Side,
    pub kind: EventKind,
    /// On the file's own clock.
    #[serde(serialize_with = "super::rounded")]
    pub time_s: f64,
    pub source: EventSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Strike,
    Off,
}

/// The best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventSource {
    Stored,
    Plates,
    Markers,
}

impl EventSource {
    pub fn description(self) -> &'static str {
        match self {
            Self::Stored => "the lab's marks",
            Self::Plates => "the force plates",
            Self::Markers => "the movement of the feet",
        }
    }
}

impl GaitEvent {
    /// Vicon writes `Foot Strike` with the context `Left`, and Qualisys `LHS` with none.
    pub fn stored(event: &Event) -> Option<Self> {
        let words = words::split(&format!("{} {}", event.context, event.name));
        let letters: String = words.iter().filter(|word| word.text != "general").map(|word| &*word.text).collect();
        let meaning = |name: &str| {
            // The name may repeat the context's side.
            let spellings = Side::WORDS.iter().filter_map(|(word, _)| name.strip_prefix(word)).chain([name]);
            let is_in = |names: &[&str]| spellings.clone().any(|name| names.contains(&name));
            is_in(&STRIKE_NAMES).then_some(EventKind::Strike).or(is_in(&OFF_NAMES).then_some(EventKind::Off))
        };
        Side::WORDS.iter().find_map(|&(word, side)| {
            let kind =
                [letters.strip_prefix(word), letters.strip_suffix(word)].into_iter().flatten().find_map(meaning)?;
            Some(Self { side, kind, time_s: super::round(event.time), source: EventSource::Stored })
        })
    }

    pub fn is(&self, side: Side, kind: EventKind) -> bool {
        (self.side, self.kind) == (side, kind)
    }
}

/// In order of time. A worse source only adds the events that the better ones lack.
pub fn find(legs: &Legs, forces: Option<&GroundForces>) -> Vec<GaitEvent> {
    let course = &legs.course;
    let mut span = course.time(0)..=course.time(course.hips.len() - 1);
    let stored = course.take.events.iter().filter_map(GaitEvent::stored).filter(|event| span.contains(&event.time_s));
    let mut events: Vec<GaitEvent> = stored.collect();
    events.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    let of_points = from_points(legs);
    let stored_stride = stride_time(&events);
    // A lab that marked whole strides has chosen the part of the trial that counts.
    if stored_stride.is_some() {
        span = events[0].time_s..=events[events.len() - 1].time_s;
    }
    let found_stride = stride_time(&of_points);
    let half_stride = stored_stride.into_iter().chain(found_stride).reduce(f64::min).unwrap_or(1.0) / 2.0;
    let mut merged: Vec<GaitEvent> = Vec::new();
    for event in events.into_iter().chain(forces.into_iter().flat_map(from_plates)).chain(of_points) {
        let reach = if event.source == EventSource::Stored { course.take.period() } else { half_stride };
        let [from, to] = [-reach, reach].map(|by| merged.partition_point(|other| other.time_s < event.time_s + by));
        if span.contains(&event.time_s) && !merged[from..to].iter().any(|other| other.is(event.side, event.kind)) {
            merged.insert(merged.partition_point(|other| other.time_s < event.time_s), event);
        }
    }
    merged
}

/// The times of each two strikes of one foot that follow each other.
pub fn strike_pairs(events: &[GaitEvent], side: Side) -> impl Iterator<Item = Range<f64>> {
    let strikes = events.iter().filter(move |event| event.is(side, EventKind::Strike));
    strikes.clone().zip(strikes.skip(1)).map(|(first, second)| first.time_s..second.time_s)
}

fn stride_time(events: &[GaitEvent]) -> Option<f64> {
    median(Side::BOTH.into_iter().flat_map(|side| strike_pairs(events, side)).map(|pair| pair.end - pair.start))
}

fn from_plates(forces: &GroundForces) -> impl Iterator<Item = GaitEvent> {
    forces.stances.iter().filter(|stance| stance.is_valid).flat_map(move |stance| {
        let ends = [(EventKind::Strike, stance.samples.start), (EventKind::Off, stance.samples.end)];
        let within =
            ends.into_iter().filter(|(_, sample)| ![forces.samples.start, forces.samples.end].contains(sample));
        let (side, source) = (stance.side, EventSource::Plates);
        within.map(move |(kind, sample)| GaitEvent { side, kind, time_s: forces.lab.sample_time(sample), source })
    })
}

/// Each time that the feet are furthest apart, one is about to strike and the other to leave. A foot strikes when its
/// heel, past its furthest reach, slows to 40% of the speed of the hips, and leaves at its toe's furthest trail. Both
/// are measured from the hips (Zeni, 2008), which serves on a treadmill too. A runner's toe trails on through the air,
/// so it leaves when it starts to rise.
pub fn from_points(legs: &Legs) -> Vec<GaitEvent> {
    let apart: Vec<f32> = (0..legs.onward.len()).map(|frame| legs.separation(frame)).collect();
    let [low, high] = quantiles(apart.iter().copied(), [0.05, 0.95]);
    let (swing, time) = ((MIN_SWING * legs.size).max((high - low) / 4.0), |frame| legs.course.time(frame));
    let mut events = Vec::new();
    for run in runs(0..apart.len(), 0, |frame| apart[frame].is_finite()) {
        let turns = turning_points(&apart, run.clone(), swing);
        // While the feet are furthest apart, a walker's hips are low and a runner's are high.
        let height = |frame: usize| legs.course.hips[frame].y;
        let rise = |pair: &[usize]| height(pair[0]).midpoint(height(pair[1])) - height(pair[0].midpoint(pair[1]));
        let is_quick = |pair: &&[usize]| time(pair[1]) - time(pair[0]) < MAX_RUNNING_STEP_S;
        let flights = turns.windows(2).filter(is_quick).filter(|pair| rise(pair) > MIN_RUNNING_RISE * legs.size);
        let is_run = 2 * flights.count() >= turns.len();
        for (index, &turn) in turns.iter().enumerate() {
            let around = [index.checked_sub(1), Some(index + 1)].map(|other| turns.get(other?).copied());
            let Some(other) = around[0].or(around[1]) else { continue };
            // Before the first step and after the last, a person stands with the feet together.
            if around.contains(&None) && apart[turn].abs() < swing / 2.0 {
                continue;
            }
            let speed = |other: usize| ((apart[turn] - apart[other]) / (time(turn) - time(other)) as f32).abs() / 2.0;
            let speed = around.into_iter().flatten().map(speed).fold(0.0, f32::max);
            let [from, to] = around.map(|other| other.map(|other| other.midpoint(turn)));
            let frames = from.unwrap_or(run.start)..to.map_or(run.end, |to| to + 1);
            let leading = usize::from(apart[turn] < apart[other]);
            let strike = time_of_return(frames.clone(), |frame| legs.heel_reach[leading][frame], 0.6 * speed, time);
            let off = if is_run {
                let since_strike = around[0].unwrap_or(run.start)..frames.end;
                time_of_return(since_strike, |frame| -legs.toes[1 - leading][frame].y, speed / 5.0, time)
            } else {
                time_of_return(frames, |frame| -legs.toe_reach[1 - leading][frame], 0.0, time)
            };
            for (side, kind, time) in [(leading, EventKind::Strike, strike), (1 - leading, EventKind::Off, off)] {
                let (side, source) = (Side::BOTH[side], EventSource::Markers);
                events.extend(time.map(|time_s| GaitEvent { side, kind, time_s, source }));
            }
        }
    }
    events
}

/// The highs and lows in turn that lie at least `swing` apart.
fn turning_points(values: &[f32], frames: Range<usize>, swing: f32) -> Vec<usize> {
    let (mut low, mut high, mut is_rising, mut turns) = (frames.start, frames.start, None, Vec::new());
    for frame in frames {
        low = if values[frame] < values[low] { frame } else { low };
        high = if values[frame] > values[high] { frame } else { high };
        if is_rising != Some(true) && values[frame] - values[low] > swing {
            turns.push(low);
            (is_rising, high) = (Some(true), frame);
        } else if is_rising != Some(false) && values[high] - values[frame] > swing {
            turns.push(high);
            (is_rising, low) = (Some(false), frame);
        }
    }
    turns.extend(is_rising.map(|is_rising| if is_rising { high } else { low }));
    turns
}

/// When a value, past its peak within `frames`, first falls at this speed.
fn time_of_return(
    frames: Range<usize>,
    value: impl Fn(usize) -> f32,
    speed: f32,
    time: impl Fn(usize) -> f64,
) -> Option<f64> {
    let peak = frames.clone().max_by(|a, b| value(*a).total_cmp(&value(*b))).filter(|peak| *peak > frames.start)?;
    // Halfway from the frame before.
    let fall = |frame: usize| f64::from(value(frame - 1) - value(frame)) / (time(frame) - time(frame - 1));
    let halfway = |frame: usize| time(frame).midpoint(time(frame - 1));
    let frame = (peak + 1..frames.end).find(|&frame| fall(frame) > speed.into())?;
    let share = (f64::from(speed) - fall(frame - 1)) / (fall(frame) - fall(frame - 1));
    Some(halfway(frame - 1) + share * (halfway(frame) - halfway(frame - 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_labs_names_for_the_events_are_understood() {
        let read = |context: &str, name: &str| {
            let event = Event { name: name.into(), context: context.into(), time: 0.0 };
            GaitEvent::stored(&event).map(|event| (event.side, event.kind))
        };
        for (context, name) in [("Left", "Foot Strike"), ("", "LHS"), ("General", "L_IC"), ("", "Heel strike left")] {
            assert_eq!(read(context, name), Some((Side::Left, EventKind::Strike)), "{name}");
        }
        for (context, name) in [("Right", "Foot Off"), ("", "RTO"), ("", "ROFF"), ("Right", "RTO"), ("", "RtToeOff")] {
            assert_eq!(read(context, name), Some((Side::Right, EventKind::Off)), "{name}");
        }
        assert_eq!([read("General", "Foot Strike"), read("Left", "Event"), read("", "Lift")], [None; 3]);
    }
}
