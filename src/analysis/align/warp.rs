//! The time map between two performances of one movement at different speeds.

use itertools::{Itertools, izip};

use super::dtw::{self, Series};
use super::{CLEAR_GAIN, TimeMap, TimedBody, signal};
use crate::analysis::curves::{blurred, mean};
use crate::model::stats::{median, spread};

/// Distances between joints that describe a pose, and how many of them one joint may be in.
const DISTANCES: usize = 24;
const USES_OF_A_JOINT: usize = 4;
/// The pairing is found anew at most this often, and only while its distance clearly falls.
const MAX_PASSES: usize = 6;
/// Pairs of samples on which the difference in level between two channels is measured.
const LEVELLED_PAIRS: usize = 2000;
/// Leaving out a sample at either end costs at most this many times the mean distance between paired samples.
const SKIP_FACTOR: f32 = 2.0;
/// Samples over which the pace is taken to change little. A wider window gives a smoother map.
const PACE_SAMPLES: f32 = 2.0;
/// Rounds that move the map by parts of a sample.
const ROUNDS: usize = 3;
/// A share of the take's mean motion. Where there is less, poses hardly tell the time, and the map stays as it is.
const MIN_MOTION: f32 = 0.05;
/// One take never runs slower than this share of the other's pace, so that the map can be inverted.
const MIN_PACE: f64 = 0.02;

/// None where the takes are too short.
pub fn find(timed: &[TimedBody; 2]) -> Option<TimeMap> {
    let (step, ends) = (signal::step(timed), signal::liveliest_distances(timed, DISTANCES, USES_OF_A_JOINT));
    let [ours, mut theirs] = timed.each_ref().map(|one| {
        let channels = signal::distances(one, &ends, step);
        (0..channels[0].len()).map(|sample| channels.iter().map(|channel| channel[sample]).collect()).collect_vec()
    });
    let path = levelled_path(&ours, &mut theirs);
    let first = path.first()?[0];

    // For each of the reference's samples, where the other take is, in samples.
    let middle = |run: &[[usize; 2]]| (run[0][1] + run[run.len() - 1][1]) as f64 / 2.0;
    let mut places = without_stairs(&path.chunk_by(|a, b| a[0] == b[0]).map(middle).collect_vec());
    for _ in 0..ROUNDS {
        refine(&mut places, &ours[first..], &theirs);
    }
    for index in 1..places.len() {
        places[index] = places[index].max(places[index - 1] + MIN_PACE);
    }
    let starts = timed.each_ref().map(|one| one.span().start);
    let knot = |(index, place): (usize, f64)| [starts[0] + index as f64 * step, starts[1] + place * step];
    TimeMap::warp((first..).zip(places).map(knot).collect())
}

/// Each channel is measured from its own median, which depends on how long the performer dwells where. So the channels
/// of `theirs` are brought to the level of ours along the path, and the path is found again.
fn levelled_path(ours: &Series, theirs: &mut Series) -> Vec<[usize; 2]> {
    let (mut path, mut distance) = (Vec::new(), f32::INFINITY);
    for _ in 0..MAX_PASSES {
        path = dtw::path(ours, theirs, SKIP_FACTOR * distance);
        let pairs = spread(0..path.len(), LEVELLED_PAIRS).map(|index| path[index]);
        for channel in 0..ours[0].len() {
            let shift = median(pairs.clone().map(|[i, j]| ours[i][channel] - theirs[j][channel])).unwrap_or(0.0);
            theirs.iter_mut().for_each(|sample| sample[channel] += shift);
        }
        match mean(pairs.map(|[i, j]| dtw::distance(&ours[i], &theirs[j]))).value() {
            Some(lower) if lower < CLEAR_GAIN * distance => distance = lower,
            _ => break,
        }
    }
    path
}

/// One Gauss-Newton step for each place, pooled with its neighbours'.
fn refine(places: &mut [f64], targets: &Series, series: &Series) {
    let terms = places.iter().zip(targets).map(|(place, target)| {
        let before = (*place as usize).min(series.len().saturating_sub(2));
        let (from, onward) = (&series[before], (place - before as f64) as f32);
        let velocities = izip!(from, series.get(before + 1).unwrap_or(from)).map(|(from, to)| to - from);
        let pulls = izip!(velocities.clone(), from, target).map(|(own, from, to)| own * (to - from - onward * own));
        (pulls.sum::<f32>(), velocities.map(|velocity| velocity * velocity).sum::<f32>())
    });
    let (pulls, motions): (Vec<f32>, Vec<f32>) = terms.unzip();
    let least = MIN_MOTION * motions.iter().sum::<f32>() / motions.len() as f32 + f32::MIN_POSITIVE;
    for (place, pull, motion) in izip!(places, blurred(&pulls, PACE_SAMPLES), blurred(&motions, PACE_SAMPLES)) {
        *place += f64::from(pull / (motion + least)).clamp(-1.0, 1.0);
    }
}

/// Only the path's departure from a line is blurred, which keeps the ends in place.
fn without_stairs(places: &[f64]) -> Vec<f64> {
    let pace = (places[places.len() - 1] - places[0]) / (places.len() - 1).max(1) as f64;
    let line = (0..places.len()).map(|index| places[0] + pace * index as f64);
    let departures = places.iter().zip(line.clone()).map(|(place, line)| (place - line) as f32).collect_vec();
    line.zip(blurred(&departures, PACE_SAMPLES)).map(|(line, departure)| line + f64::from(departure)).collect()
}
