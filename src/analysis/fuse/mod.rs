//! One take from several that are aligned.

mod placement;
mod sensor;
#[cfg(test)]
mod tests;
mod vote;

use std::ops::Range;

use glam::Vec3;

use super::SAME_PLACE;
use super::align::Alignment;
use super::check::check;
use super::curves::typical;
use crate::body::bones::length;
use crate::body::centres::SAMPLED_FRAMES;
use crate::body::mean::{Mean, share};
use crate::model::stats::{median, spread};
use crate::model::{Body, Recording};
use placement::{Contribution, glide};
use sensor::{Sensor, Source};
use vote::{Consensus, Observation, vote};

/// Observations agree within this many times a joint's usual distance from one sensor to the nearest other, and
/// always where they look the same.
const TOLERANCE_FACTOR: f32 = 3.5;

/// The time that the result covers.
#[derive(Debug, Clone, Copy, PartialEq, Default, clap::ValueEnum)]
pub enum Span {
    /// The reference's frames
    #[default]
    Reference,
    /// From the start of the earliest take to the end of the latest
    All,
}

pub struct Fusion {
    /// With the reference's clock, joints and world.
    pub take: Recording,
    /// The reference's, then each other take's.
    pub sources: Vec<Agreement>,
    /// The share of fused points on which the sources disagreed with no majority.
    pub tied: f32,
    /// Points that are missing because the one source that had them was at fault there.
    pub dropped: usize,
    /// The median bone's length in the result over its length in the reference. Averaging tends to shorten bones.
    pub bone_ratio: Option<f32>,
}

/// How one source went into the result.
#[derive(Debug, Clone, Default)]
pub struct Agreement {
    /// The share of the fused points that it had an observation for.
    pub coverage: f32,
    /// The share of its observations that were left out.
    pub left_out: f32,
    /// The mean distance of its observations from the result, where it was not the only source.
    pub distance: Option<f32>,
}

/// Fills a list with what the sensors saw of one joint in a frame.
type Observe<'a> = dyn Fn(usize, &mut Vec<Observation>) + 'a;

#[derive(Clone, Default)]
struct Tally {
    offered: usize,
    used: usize,
    distance: Mean,
}

#[derive(Default)]
struct Tallies {
    sources: Vec<Tally>,
    points: usize,
    tied: usize,
    dropped: usize,
}

/// Averages the takes by confidence, leaving out each observation that disagrees with the rest.
pub fn fuse(reference: &Recording, others: &[(Recording, Alignment)], span: Span) -> Fusion {
    let takes = [(reference, None)].into_iter().chain(others.iter().map(|(take, alignment)| (take, Some(alignment))));
    let sources: Vec<_> =
        takes.map(|(take, alignment)| Source { take, alignment, findings: check(take).findings }).collect();
    let sensors_of = |body| (0..sources.len()).filter_map(|source| Sensor::find(&sources, source, body)).collect();
    let sensors: Vec<Vec<Sensor>> = (0..reference.bodies.len()).map(sensors_of).collect();
    let [before, after] = match span {
        Span::Reference => Default::default(),
        Span::All => times_beyond(reference, sensors.iter().flatten()),
    };
    let mut take = reference.emptied();
    take.events.clone_from(&reference.events);
    let (first, last) = (reference.times()[0], reference.frame_count() - 1);
    let early = before.iter().map(|time| first + time);
    let late = after.iter().map(|time| reference.times()[last] + time - reference.elapsed()[last]);
    early.chain(reference.times().iter().copied()).chain(late).for_each(|time| _ = take.push_frame(time));
    let times = [&before, reference.elapsed(), &after].concat();

    let mut tallies = Tallies { sources: vec![Tally::default(); 1 + others.len()], ..Tallies::default() };
    for ((body, fused), sensors) in reference.bodies.iter().zip(&mut take.bodies).zip(&sensors) {
        // Where it is alone, others may see the body before the reference does. In a crowd they would give it twice.
        let (held, is_alone) = (body.frames(), reference.bodies.len() == 1);
        let start = if is_alone || held.start == 0 { 0 } else { before.len() + held.start };
        let end = if is_alone || held.end > last { times.len() } else { before.len() + held.end };
        let moments = |sensor: &Sensor| times[start..end].iter().map(|&time| sensor.moment(time)).collect();
        let moments: Vec<Vec<_>> = sensors.iter().map(moments).collect();
        for joint in 0..body.joint_count() {
            let observe = |row: usize, found: &mut Vec<Observation>| {
                found.clear();
                found.extend(sensors.iter().zip(&moments).filter_map(|(one, at)| one.observation(at[row]?, joint)));
            };
            let rows = before.len() + held.start - start..before.len() + held.end - start;
            let tolerance = (TOLERANCE_FACTOR * usual_gap(rows, &observe)).max(SAME_PLACE * body.size);
            let (mut path, contributions) = tallies.vote_on(end - start, &observe, tolerance);
            glide(&mut path, &contributions, reference.reading.fps as f32);
            (start..).zip(path).for_each(|(frame, point)| fused.set(frame, joint, Some(point)));
        }
    }

    let sources = tallies.sources.iter().map(|tally| Agreement {
        coverage: share(tally.offered, tallies.points),
        left_out: share(tally.offered - tally.used, tally.offered),
        distance: tally.distance.value(),
    });
    let bodies = reference.bodies.iter().zip(&take.bodies);
    let bone_ratio = median(bodies.flat_map(|(body, fused)| bone_ratios(body, fused, before.len())));
    let tied = share(tallies.tied, tallies.points);
    Fusion { sources: sources.collect(), tied, dropped: tallies.dropped, bone_ratio, take }
}

/// Frames at the reference's rate before its first and after its last, as far as any sensor saw a body.
fn times_beyond<'a>(reference: &Recording, sensors: impl Iterator<Item = &'a Sensor<'a>>) -> [Vec<f64>; 2] {
    let (period, end) = (reference.period(), reference.elapsed()[reference.frame_count() - 1]);
    let [earliest, latest] =
        sensors.flat_map(Sensor::span).fold([0.0, end], |all, at| [at.min(all[0]), at.max(all[1])]);
    // An offset that was found is seldom a whole number of frames to the last digit.
    let [before, after] = [-earliest, latest - end].map(|seconds| 1..=(seconds / period + 0.01) as usize);
    [before.rev().map(|step| -period * step as f64).collect(), after.map(|step| end + period * step as f64).collect()]
}

impl Tallies {
    /// One joint's mean in each frame, which is NaN where it has none, and each source's part in it.
    fn vote_on(&mut self, frame_count: usize, observe: &Observe, tolerance: f32) -> (Vec<Vec3>, Vec<Contribution>) {
        let (mut path, mut parts) = (vec![Vec3::NAN; frame_count], vec![vec![None; frame_count]; self.sources.len()]);
        let (mut offered, mut kept) = (Vec::new(), Vec::new());
        for frame in 0..frame_count {
            observe(frame, &mut offered);
            kept.clone_from(&offered);
            let previous = Some(path[frame.saturating_sub(1)]).filter(|point| point.is_finite());
            let Some(Consensus { point, tied }) = vote(&mut kept, tolerance, previous) else {
                self.dropped += usize::from(!offered.is_empty());
                continue;
            };
            path[frame] = point;
            self.points += 1;
            self.tied += usize::from(tied);
            for observation in &offered {
                self.sources[observation.source].offered += 1;
                if offered.len() > 1 {
                    self.sources[observation.source].distance.add(observation.point.distance(point));
                }
            }
            let total: f32 = kept.iter().map(|observation| observation.weight).sum();
            for &Observation { source, point, weight, .. } in &kept {
                self.sources[source].used += 1;
                parts[source][frame] = Some((point, weight / total));
            }
        }
        (path, parts)
    }
}

/// A joint's usual distance from one sensor to the nearest other. One bad sensor among several does not widen it.
fn usual_gap(frames: Range<usize>, observe: &Observe) -> f32 {
    let (mut observations, mut nearest) = (Vec::new(), Vec::new());
    for frame in spread(frames, SAMPLED_FRAMES) {
        observe(frame, &mut observations);
        nearest.extend(observations.iter().filter_map(|observation| {
            let others = observations.iter().filter(|other| other.source != observation.source);
            others.map(|other| other.point.distance(observation.point)).reduce(f32::min)
        }));
    }
    median(nearest).unwrap_or(0.0)
}

/// `after` has `added` more frames at its start.
fn bone_ratios(before: &Body, after: &Body, added: usize) -> impl Iterator<Item = f32> {
    before.skeleton.bones.iter().filter(|bone| bone.rigid).filter_map(move |bone| {
        let ratio = |frame| Some(length(after, bone.ends, added + frame)? / length(before, bone.ends, frame)?);
        typical(before.frames().len(), |row| ratio(before.frames().start + row).unwrap_or(f32::NAN))
    })
}
