//! Rough offsets, from signals that no turn or shift changes: distances between joints, and speed.

use itertools::Itertools;
use rayon::prelude::*;

use super::TimedBody;
use super::correlation::correlate;
use crate::analysis::curves::{bridge, mean, quantiles};
use crate::body::sampling::FramePosition;
use crate::model::stats::spread;

/// Samples a second. Human movement has little above a third of this.
const RATE: f64 = 30.0;
/// Samples in a signal. Takes of more than two hours are sampled more thinly.
const MAX_SAMPLES: f64 = 250_000.0;
/// Distances to follow, and how many of them one joint may be in.
const DISTANCES: usize = 9;
const USES_OF_A_JOINT: usize = 2;
/// Frames on which those distances are chosen.
const SAMPLED_FRAMES: usize = 200;
/// Joints whose mean speed is followed, and the samples over which it is measured.
const SPEED_JOINTS: usize = 6;
const SPEED_SAMPLES: usize = 8;
/// The takes have to overlap by this share of the shorter one, and by a second if it lasts two.
const MIN_OVERLAP: f64 = 0.15;
/// This many peaks are tried for their height and overlap, and as many for their height alone.
const PEAKS: usize = 5;
/// A short overlap fits well by chance more easily, so a match counts by this power of its share.
pub const OVERLAP_POWER: f64 = 0.2;
/// Body sizes. A signal is cut off this far beyond its usual range, or as far as that range is wide.
const MIN_MARGIN: f32 = 0.1;

/// An offset at which the signals agree better than just beside it.
#[derive(Debug, Clone, Copy)]
pub struct Peak {
    pub offset_s: f64,
    pub correlation: f64,
    /// The share of the shorter take that overlaps the other.
    pub overlap: f64,
}

/// The seconds between a signal's samples.
pub fn step(timed: &[TimedBody; 2]) -> f64 {
    let least = |one: &TimedBody| one.sampling.step.max((one.span().end - one.span().start) / MAX_SAMPLES);
    timed.iter().map(least).fold(1.0 / RATE, f64::max)
}

/// The best few peaks.
pub fn peaks(timed: &[TimedBody; 2]) -> Vec<Peak> {
    let (step, ends) = (step(timed), liveliest_distances(timed, DISTANCES, USES_OF_A_JOINT));
    let [ours, theirs] = timed.each_ref().map(|one| [vec![speed(one, step)], distances(one, &ends, step)].concat());
    let (our_length, their_length) = (ours[0].len() as f64, theirs[0].len() as f64);
    let shorter = our_length.min(their_length);
    let least = (MIN_OVERLAP * shorter).max((1.0 / step).min(shorter / 2.0));
    let peak = |(index, &[before, correlation, after]): (usize, &[f64; 3])| {
        let lag = index as f64 + 2.0 - their_length;
        let overlap = (their_length + lag).min(our_length) - lag.max(0.0);
        let offset_s = timed[0].span().start - timed[1].span().start + lag * step;
        let is_peak = correlation > before && correlation >= after && overlap >= least;
        is_peak.then_some(Peak { offset_s, correlation, overlap: overlap / shorter })
    };
    let mut peaks: Vec<Peak> = correlate(&ours, &theirs).array_windows().enumerate().filter_map(peak).collect();
    let highest = [OVERLAP_POWER, 0.0].map(|power| {
        let score = |peak: &Peak| peak.correlation * peak.overlap.powf(power);
        peaks.sort_by(|a, b| score(a).total_cmp(&score(b)));
        peaks.drain(peaks.len().saturating_sub(PEAKS)..).rev().collect_vec()
    });
    highest.concat()
}

/// The `count` pairs of matches whose distance varies most in both takes. No match is in more than `max_uses`.
pub fn liveliest_distances(timed: &[TimedBody; 2], count: usize, max_uses: usize) -> Vec<[usize; 2]> {
    let variation = |one: &TimedBody, [a, b]: [usize; 2]| {
        let moments = spread(one.body.frames(), SAMPLED_FRAMES).map(|frame| Some(FramePosition::of(frame)));
        let distances = moments.map(|moment| one.place(moment, a).distance(one.place(moment, b)));
        let known = distances.filter(|distance| distance.is_finite()).collect_vec();
        let seen = known.len() as f32 / one.body.frames().len().clamp(1, SAMPLED_FRAMES) as f32;
        let [low, high] = quantiles(known.into_iter(), [0.05, 0.95]);
        (high - low) / one.body.size * seen
    };
    let mut uses = vec![0; timed[0].landmarks.len()];
    let pairs = (0..uses.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let pairs = pairs.map(|ends| (ends, variation(&timed[0], ends).min(variation(&timed[1], ends))));
    let mut chosen = Vec::new();
    for (ends, _) in pairs.sorted_by(|a, b| b.1.total_cmp(&a.1)) {
        if chosen.len() < count && ends.iter().all(|&end| uses[end] < max_uses) {
            ends.iter().for_each(|&end| uses[end] += 1);
            chosen.push(ends);
        }
    }
    chosen
}

/// The distance between each pair of matches, on an even clock.
pub fn distances(one: &TimedBody, ends: &[[usize; 2]], step: f64) -> Vec<Vec<f32>> {
    let moments = moments(one, step);
    let distances = |&[a, b]: &[usize; 2]| moments.iter().map(move |&at| one.place(at, a).distance(one.place(at, b)));
    ends.par_iter().map(|ends| normalised(distances(ends), one.body.size)).collect()
}

fn speed(one: &TimedBody, step: f64) -> Vec<f32> {
    let moments = moments(one, step);
    let speed = |sample: usize| {
        let (from, to) = (moments[sample.checked_sub(SPEED_SAMPLES / 2)?], *moments.get(sample + SPEED_SAMPLES / 2)?);
        let followed = spread(0..one.landmarks.len(), SPEED_JOINTS);
        mean(followed.map(|index| one.place(from, index).distance(one.place(to, index)))).value()
    };
    normalised((0..moments.len()).map(|sample| speed(sample).unwrap_or(f32::NAN)), one.body.size)
}

fn moments(one: &TimedBody, step: f64) -> Vec<Option<FramePosition>> {
    let span = one.span();
    let samples = 0..((span.end - span.start) / step + 1e-3) as usize + 1;
    samples.map(|sample| one.sampling.moment(span.start + sample as f64 * step)).collect()
}

/// In body sizes about its median, bridged across gaps, and with wild values cut off.
fn normalised(values: impl Iterator<Item = f32>, size: f32) -> Vec<f32> {
    crate::interrupt::checkpoint();
    let values = values.map(|value| value / size).collect_vec();
    let sampled = spread(0..values.len(), 10 * SAMPLED_FRAMES).map(|index| values[index]);
    let [low, middle, high] = quantiles(sampled, [0.02, 0.5, 0.98]);
    let margin = (high - low).max(MIN_MARGIN);
    let mut values = values.into_iter().map(|value| value.clamp(low - margin, high + margin) - middle).collect_vec();
    bridge(&mut values, f32::is_finite, |from, to, share| from + (to - from) * share, 0.0);
    values
}
