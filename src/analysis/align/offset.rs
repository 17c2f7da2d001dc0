//! The offset in time between two takes, to a small part of a frame.

use glam::Vec3;
use rayon::prelude::*;

use super::signal::{self, OVERLAP_POWER, Peak};
use super::trial::Trial;
use super::{TimeMap, TimedBody, drift, shared_frames};
use crate::analysis::curves::{exceeded_by, least_by, typical_vector};
use crate::analysis::{SAME_PLACE, words};
use crate::body::Measurements;

/// A take has no motion unless a joint leaves its place, and by this many times its noise.
const NOISE_FACTOR: f32 = 4.0;
/// Takes whose signals correlate less, or that differ by more than this share of their motion, are not alike.
const MIN_CORRELATION: f64 = 0.4;
const MAX_MISFIT: f32 = 0.7;
/// An offset whose misfit is within this factor of the best is a rival.
const RIVAL_FACTOR: f64 = 1.15;
/// Samples of the rough search. Offsets nearer to each other than this are one and the same.
const RIVAL_SAMPLES: f64 = 3.0;
/// Misfits under this share of the motion are equally perfect.
const PERFECT: f32 = 0.01;

/// The offset, and the drift where there clearly is one. None where the takes are too short.
pub fn find(timed: &[TimedBody; 2], warnings: &mut Vec<String>) -> Option<TimeMap> {
    if let Some(side) = timed.iter().position(is_still) {
        let still = ["the reference", "the take"][side];
        warnings.push(format!("{still} has no motion to align on, so the offset is taken as 0"));
        return Some(TimeMap::offset(0.0));
    }
    let refined: Vec<(Peak, f32)> = signal::peaks(timed).par_iter().filter_map(|&peak| refine(timed, peak)).collect();
    let cost = |(peak, misfit): &(Peak, f32)| f64::from(misfit + PERFECT) / peak.overlap.powf(OVERLAP_POWER);
    let (best, misfit) = least_by(refined.iter().copied(), cost)?;
    let plain = TimeMap::offset(best.offset_s);
    let drifting = (misfit > PERFECT).then(|| drift::find(timed, &plain)).flatten();
    // Drift smears the correlation, so only the misfit speaks then.
    let correlates = drifting.is_some() || best.correlation >= MIN_CORRELATION;
    let (map, misfit) = drifting.unwrap_or((plain, misfit));
    let apart = |other: &Peak| (other.offset_s - best.offset_s).abs();
    let others = refined.into_iter().filter(|(other, _)| apart(other) > RIVAL_SAMPLES * signal::step(timed));
    let rival = least_by(others, cost).filter(|rival| cost(rival) < RIVAL_FACTOR * cost(&(best, misfit)));
    if misfit > MAX_MISFIT || !correlates {
        let cause = "no time offset makes the movements match, so the takes may have no overlap in time";
        warnings.push(format!("{cause}; for two performances of one movement, use --warp"));
    } else if let Some((rival, _)) = rival {
        let (period, offset_s) = (words::seconds(apart(&rival)), rival.offset_s);
        warnings.push(format!(
            "the offset is ambiguous: the movement repeats after {period}, so {offset_s:.3} s fits about as well; \
             if you know the offset, give it with --offset"
        ));
    }
    Some(map)
}

/// The peak at its exact offset, and the misfit there.
fn refine(timed: &[TimedBody; 2], peak: Peak) -> Option<(Peak, f32)> {
    let guess = TimeMap::offset(peak.offset_s);
    let trial = Trial::on(timed, shared_frames(timed, &guess), &guess)?;
    let map = trial.refined(guess, false);
    Some((Peak { offset_s: map.offset_s, ..peak }, trial.misfit(&map)?))
}

fn is_still(&TimedBody { take, body, .. }: &TimedBody) -> bool {
    let (measured, frames) = (Measurements::of(take, body), body.frames());
    let moves = |joint: usize| {
        let point = |row: usize| body.point(frames.start + row, joint).unwrap_or(Vec3::NAN);
        let middle = typical_vector(frames.len(), point).unwrap_or_default();
        let limit = (SAME_PLACE * body.size).max(NOISE_FACTOR * measured.noise().of_joint[joint].unwrap_or(0.0));
        exceeded_by(0.02, frames.len(), |row| point(row).distance(middle)) > Some(limit)
    };
    !(0..body.joint_count()).any(moves)
}
