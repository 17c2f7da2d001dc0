//! One take from several that are aligned.

#[cfg(test)]
mod tests;
mod vote;
mod witness;

use glam::Vec3;

use super::align::Alignment;
use super::check::check;
use super::mean::{Mean, share};
use crate::model::stats::{median, spread};
use crate::model::{Body, Recording};
use vote::{Sample, vote};
use witness::Witness;

/// Samples agree within this many times a joint's usual distance from one sensor to the nearest other.
const TOLERANCE_FACTOR: f32 = 3.5;
/// A share of the body's size. Samples this near always agree.
const LEAST_TOLERANCE: f32 = 0.01;
/// Frames on which tolerances and bone lengths are measured.
const SAMPLED_FRAMES: usize = 500;

pub struct Fusion {
    /// With the reference's frames, joints and world.
    pub take: Recording,
    /// The reference's, then each other take's.
    pub sources: Vec<Agreement>,
    /// The share of fused points on which the sources disagreed with no majority.
    pub tied: f32,
    /// The median bone's length in the result over its length in the reference. Averaging tends to shorten bones.
    pub bone_ratio: Option<f32>,
}

/// How one source went into the result.
#[derive(Debug, Clone, Default)]
pub struct Agreement {
    /// The share of the fused points that it had a sample for.
    pub coverage: f32,
    /// The share of its samples that were left out.
    pub left_out: f32,
    /// The mean distance of its samples from the result, where it was not the only source.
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
}

/// Averages the takes by confidence, leaving out each sample that disagrees with the rest.
pub fn fuse(reference: &Recording, others: &[(Recording, Alignment)]) -> Fusion {
    let own_findings = check(reference).findings;
    let findings: Vec<_> = others.iter().map(|(take, _)| check(take).findings).collect();
    let mut take = reference.emptied();
    reference.times().iter().for_each(|&time| _ = take.push_frame(time));
    let mut tallies = Tallies { sources: vec![Tally::default(); 1 + others.len()], ..Tallies::default() };
    for (index, fused) in take.bodies.iter_mut().enumerate() {
        let found = others.iter().zip(&findings).enumerate().filter_map(|(other, ((take, alignment), findings))| {
            Witness::find(1 + other, [reference, take], alignment, findings, index)
        });
        let witnesses: Vec<_> =
            std::iter::once(Witness::reference(reference, &own_findings, index)).chain(found).collect();
        fuse_body(reference, index, &witnesses, fused, &mut tallies);
    }

    let sources = tallies.sources.iter().map(|tally| Agreement {
        coverage: share(tally.offered, tallies.points),
        left_out: share(tally.offered - tally.used, tally.offered),
        distance: tally.distance.value(),
    });
    let bone_ratio =
        median(reference.bodies.iter().zip(&take.bodies).flat_map(|(before, after)| bone_ratios(before, after)));
    Fusion { sources: sources.collect(), tied: share(tallies.tied, tallies.points), bone_ratio, take }
}

fn fuse_body(reference: &Recording, index: usize, witnesses: &[Witness], fused: &mut Body, tallies: &mut Tallies) {
    let body = &reference.bodies[index];
    let tolerances = tolerances(reference, body, witnesses);
    // Where it is alone, others may see the body before the reference does. In a crowd they would give it twice.
    let frames = if reference.bodies.len() == 1 { 0..reference.frame_count() } else { body.frames() };
    let (mut offered, mut kept): (Vec<Sample>, Vec<Sample>) = Default::default();
    for frame in frames {
        let moments: Vec<_> = witnesses
            .iter()
            .filter_map(|witness| Some((witness, witness.moment(reference.elapsed()[frame])?)))
            .collect();
        for (joint, &tolerance) in tolerances.iter().enumerate() {
            offered.clear();
            offered.extend(moments.iter().filter_map(|(witness, moment)| witness.sample(*moment, joint)));
            kept.clone_from(&offered);
            let previous = frame.checked_sub(1).and_then(|before| fused.point(before, joint));
            let Some(outcome) = vote(&mut kept, tolerance, previous) else { continue };
            fused.set(frame, joint, Some(outcome.point));
            tallies.add(&offered, &kept, outcome.point);
            tallies.tied += usize::from(outcome.tied);
        }
    }
}

impl Tallies {
    fn add(&mut self, offered: &[Sample], kept: &[Sample], fused: Vec3) {
        self.points += 1;
        kept.iter().for_each(|sample| self.sources[sample.source].used += 1);
        for sample in offered {
            self.sources[sample.source].offered += 1;
            if offered.len() > 1 {
                self.sources[sample.source].distance.add(sample.point.distance(fused));
            }
        }
    }
}

/// For each joint, how far apart two samples may be and still agree. One bad sensor among several does not widen it.
fn tolerances(reference: &Recording, body: &Body, witnesses: &[Witness]) -> Vec<f32> {
    let of_joint = |joint: usize| {
        let mut nearest = Vec::new();
        for time in spread(body.frames(), SAMPLED_FRAMES).map(|frame| reference.elapsed()[frame]) {
            let samples: Vec<Sample> =
                witnesses.iter().filter_map(|witness| witness.sample(witness.moment(time)?, joint)).collect();
            nearest.extend(samples.iter().filter_map(|sample| {
                let others = samples.iter().filter(|other| other.source != sample.source);
                others.map(|other| other.point.distance(sample.point)).reduce(f32::min)
            }));
        }
        (TOLERANCE_FACTOR * median(nearest).unwrap_or(0.0)).max(LEAST_TOLERANCE * body.size)
    };
    (0..body.joint_count()).map(of_joint).collect()
}

fn bone_ratios<'a>(before: &'a Body, after: &'a Body) -> impl Iterator<Item = f32> + 'a {
    before.skeleton.bones.iter().filter(|bone| bone.rigid).filter_map(move |bone| {
        let length =
            |body: &Body, frame| Some(body.point(frame, bone.ends[0])?.distance(body.point(frame, bone.ends[1])?));
        let ratios = spread(before.frames(), SAMPLED_FRAMES)
            .filter_map(|frame| Some(length(after, frame)? / length(before, frame)?));
        median(ratios.filter(|ratio| ratio.is_finite()))
    })
}
