//! One take from several that are aligned.

mod placement;
mod sensor;
#[cfg(test)]
mod tests;
mod vote;

use glam::Vec3;

use super::align::Alignment;
use super::check::check;
use crate::body::bones::length;
use crate::body::mean::{Mean, share};
use crate::model::stats::{median, spread};
use crate::model::{Body, Recording};
use placement::{Contribution, corrections};
use sensor::Sensor;
use vote::{Consensus, Observation, vote};

/// Observations agree within this many times a joint's usual distance from one sensor to the nearest other.
const TOLERANCE_FACTOR: f32 = 3.5;
/// A share of the body's size. Observations this near always agree.
const MIN_TOLERANCE: f32 = 0.01;
/// Frames on which tolerances and bone lengths are measured.
const SAMPLED_FRAMES: usize = 500;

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
    let own_findings = check(reference).findings;
    let findings: Vec<_> = others.iter().map(|(take, _)| check(take).findings).collect();
    let sensors_of = |body: usize| {
        let found = others.iter().zip(&findings).enumerate().filter_map(|(other, ((take, alignment), findings))| {
            Sensor::find(1 + other, [reference, take], alignment, findings, body)
        });
        std::iter::once(Sensor::reference(reference, &own_findings, body)).chain(found).collect()
    };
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
        let tolerances = tolerances(reference, body, sensors);
        fuse_body(start, &times[start..end], sensors, &tolerances, fused, &mut tallies);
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
        sensors.filter_map(Sensor::span).fold([0.0, end], |all, own| [own[0].min(all[0]), own[1].max(all[1])]);
    // An offset that was found is seldom a whole number of frames to the last digit.
    let [before, after] = [-earliest, latest - end].map(|seconds| 1..=(seconds / period + 0.01) as usize);
    [before.rev().map(|step| -period * step as f64).collect(), after.map(|step| end + period * step as f64).collect()]
}

/// `times` are those of the result's frames from `start` on, on the reference's clock.
fn fuse_body(
    start: usize,
    times: &[f64],
    sensors: &[Sensor],
    tolerances: &[f32],
    fused: &mut Body,
    tallies: &mut Tallies,
) {
    let moments: Vec<Vec<_>> =
        sensors.iter().map(|sensor| times.iter().map(|&time| sensor.moment(time)).collect()).collect();
    let (mut offered, mut kept): (Vec<Observation>, Vec<Observation>) = Default::default();
    let mut tracks = Vec::new();
    for (joint, &tolerance) in tolerances.iter().enumerate() {
        let mut track: Vec<Option<Vec3>> = Vec::with_capacity(times.len());
        let mut contributions: Vec<Contribution> = vec![vec![None; times.len()]; tallies.sources.len()];
        for frame in 0..times.len() {
            offered.clear();
            offered
                .extend(sensors.iter().zip(&moments).filter_map(|(sensor, at)| sensor.observation(at[frame]?, joint)));
            kept.clone_from(&offered);
            let consensus = vote(&mut kept, tolerance, track.last().copied().flatten());
            track.push(consensus.map(|consensus| consensus.point));
            let Some(Consensus { point, tied }) = consensus else {
                tallies.dropped += usize::from(!offered.is_empty());
                continue;
            };
            tallies.add(&offered, &kept, point);
            tallies.tied += usize::from(tied);
            let total: f32 = kept.iter().map(|observation| observation.weight).sum();
            kept.iter().for_each(|one| contributions[one.source][frame] = Some((one.point, one.weight / total)));
        }
        for (point, correction) in track.iter_mut().zip(corrections(&contributions, times)) {
            *point = point.map(|point| point + correction);
        }
        tracks.push(track);
    }
    for frame in 0..times.len() {
        for (joint, track) in tracks.iter().enumerate().filter(|(_, track)| track[frame].is_some()) {
            fused.set(start + frame, joint, track[frame]);
        }
    }
}

impl Tallies {
    fn add(&mut self, offered: &[Observation], kept: &[Observation], fused: Vec3) {
        self.points += 1;
        kept.iter().for_each(|observation| self.sources[observation.source].used += 1);
        for observation in offered {
            self.sources[observation.source].offered += 1;
            if offered.len() > 1 {
                self.sources[observation.source].distance.add(observation.point.distance(fused));
            }
        }
    }
}

/// For each joint, how far apart two observations may be and still agree. One bad sensor among several does not widen it.
fn tolerances(reference: &Recording, body: &Body, sensors: &[Sensor]) -> Vec<f32> {
    let of_joint = |joint: usize| {
        let mut nearest = Vec::new();
        for time in spread(body.frames(), SAMPLED_FRAMES).map(|frame| reference.elapsed()[frame]) {
            let observations: Vec<Observation> =
                sensors.iter().filter_map(|sensor| sensor.observation(sensor.moment(time)?, joint)).collect();
            nearest.extend(observations.iter().filter_map(|observation| {
                let others = observations.iter().filter(|other| other.source != observation.source);
                others.map(|other| other.point.distance(observation.point)).reduce(f32::min)
            }));
        }
        (TOLERANCE_FACTOR * median(nearest).unwrap_or(0.0)).max(MIN_TOLERANCE * body.size)
    };
    (0..body.joint_count()).map(of_joint).collect()
}

/// `after` has `added` more frames at its start.
fn bone_ratios<'a>(before: &'a Body, after: &'a Body, added: usize) -> impl Iterator<Item = f32> + 'a {
    before.skeleton.bones.iter().filter(|bone| bone.rigid).filter_map(move |bone| {
        let ratios = spread(before.frames(), SAMPLED_FRAMES)
            .filter_map(|frame| Some(length(after, bone.ends, added + frame)? / length(before, bone.ends, frame)?));
        median(ratios.filter(|ratio| ratio.is_finite()))
    })
}
