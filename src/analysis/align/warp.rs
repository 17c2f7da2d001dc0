//! The time map between two performances of one movement at different speeds.

use super::dtw::{self, Series};
use super::matching::Match;
use super::signal;
use super::time_map::TimeMap;
use super::timed_body::TimedBody;
use crate::model::stats::{median, spread};

/// Distances between joints that describe a pose, and how many of them one joint may be in.
const DISTANCES: usize = 24;
const USES_OF_A_JOINT: usize = 4;
/// The pairing is found anew at most this often, and only while its distance falls under this share of the last one's.
const MOST_PASSES: usize = 6;
const BETTER: f32 = 0.9;
/// Pairs of samples on which the difference in level between two channels is measured.
const LEVELLED_PAIRS: usize = 2000;
/// Leaving out a sample at either end costs at most this many times the mean distance between paired samples.
const SKIP_FACTOR: f32 = 2.0;
/// Samples over which the pace is taken to change little. A wider window gives a smoother map.
const PACE_SAMPLES: f64 = 3.0;
/// Rounds that move the map by parts of a sample.
const ROUNDS: usize = 3;
/// A share of the take's mean motion. Where there is less, poses hardly tell the time, and the map stays as it is.
const LEAST_MOTION: f64 = 0.05;
/// One take never runs slower than this share of the other's pace, so that the map can be inverted.
const LEAST_PACE: f64 = 0.02;

/// None where the takes are too short.
pub fn find(timed: &[TimedBody; 2], matches: &[Match]) -> Option<TimeMap> {
    let step = signal::step(timed);
    let ends = signal::liveliest_distances(timed, matches, DISTANCES, USES_OF_A_JOINT);
    let [ours, mut theirs] = timed.each_ref().map(|one| interleaved(&signal::distances(one, matches, &ends, step)));
    let path = levelled_path(&ours, &mut theirs);
    let first = path.first()?[0];

    // For each of the reference's samples, where the other take is, in samples.
    let middle = |run: &[[usize; 2]]| (run[0][1] + run[run.len() - 1][1]) as f64 / 2.0;
    let mut places: Vec<f64> = path.chunk_by(|a, b| a[0] == b[0]).map(middle).collect();
    smooth(&mut places);
    for _ in 0..ROUNDS {
        refine(&mut places, |index| ours.sample(first + index), &theirs);
    }
    for index in 1..places.len() {
        places[index] = places[index].max(places[index - 1] + LEAST_PACE);
    }
    let starts = timed.each_ref().map(|one| one.span().start);
    let knot = |(index, place): (usize, &f64)| [starts[0] + (first + index) as f64 * step, starts[1] + place * step];
    TimeMap::warp(places.iter().enumerate().map(knot).collect())
}

/// Each channel is measured from its own median, which depends on how long the performer dwells where. So the channels
/// of `theirs` are brought to the level of ours along the path, and the path is found again.
fn levelled_path(ours: &Series, theirs: &mut Series) -> Vec<[usize; 2]> {
    let (mut path, mut distance) = (Vec::new(), f32::INFINITY);
    for _ in 0..MOST_PASSES {
        path = dtw::path(ours, theirs, SKIP_FACTOR * distance);
        let pairs = || spread(0..path.len(), LEVELLED_PAIRS).map(|index| path[index]);
        for channel in 0..ours.channels {
            let shift =
                median(pairs().map(|[i, j]| ours.sample(i)[channel] - theirs.sample(j)[channel])).unwrap_or(0.0);
            theirs.values.iter_mut().skip(channel).step_by(ours.channels).for_each(|value| *value += shift);
        }
        let total: f32 = pairs().map(|[i, j]| dtw::distance(ours.sample(i), theirs.sample(j))).sum();
        let before = std::mem::replace(&mut distance, total / pairs().count().max(1) as f32);
        if path.is_empty() || distance >= BETTER * before {
            break;
        }
    }
    path
}

fn interleaved(channels: &[Vec<f32>]) -> Series {
    let values = (0..channels[0].len()).flat_map(|sample| channels.iter().map(move |channel| channel[sample]));
    Series { channels: channels.len(), values: values.collect() }
}

/// One Gauss-Newton step for each place, pooled with its neighbours'.
fn refine<'a>(places: &mut [f64], target: impl Fn(usize) -> &'a [f32], series: &Series) {
    let last = series.len() - 1;
    let terms = places.iter().enumerate().map(|(index, place)| {
        let before = (*place as usize).min(last.saturating_sub(1));
        let (from, to) = (series.sample(before), series.sample((before + 1).min(last)));
        let onward = (place - before as f64) as f32;
        let channels = from.iter().zip(to).zip(target(index));
        channels.fold((0.0, 0.0), |(pull, motion), ((from, to), target)| {
            let velocity = to - from;
            (pull + f64::from(velocity * (target - from - onward * velocity)), motion + f64::from(velocity * velocity))
        })
    });
    let (pulls, motions): (Vec<f64>, Vec<f64>) = terms.unzip();
    let least = LEAST_MOTION * motions.iter().sum::<f64>() / motions.len() as f64 + f64::MIN_POSITIVE;
    for ((place, pull), motion) in places.iter_mut().zip(blurred(&pulls)).zip(blurred(&motions)) {
        *place += (pull / (motion + least)).clamp(-1.0, 1.0);
    }
}

/// Takes the stairs out of a path. Only its departure from a line is blurred, which keeps the ends in place.
fn smooth(places: &mut [f64]) {
    let pace = (places[places.len() - 1] - places[0]) / (places.len() - 1).max(1) as f64;
    let departures: Vec<f64> = places.iter().enumerate().map(|(index, place)| place - pace * index as f64).collect();
    for (index, (place, departure)) in places.iter_mut().zip(blurred(&departures)).enumerate() {
        *place = departure + pace * index as f64;
    }
}

fn blurred(values: &[f64]) -> impl Iterator<Item = f64> {
    let reach = (3.0 * PACE_SAMPLES) as usize;
    let weights: Vec<f64> = (0..=reach).map(|away| (-0.5 * (away as f64 / PACE_SAMPLES).powi(2)).exp()).collect();
    (0..values.len()).map(move |centre| {
        let near = centre.saturating_sub(reach)..(centre + reach + 1).min(values.len());
        let weighted = near.map(|index| (weights[index.abs_diff(centre)], values[index]));
        let (total, sum) =
            weighted.fold((0.0, 0.0), |(total, sum), (weight, value)| (total + weight, sum + weight * value));
        sum / total
    })
}
