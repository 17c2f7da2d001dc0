//! Rough offsets, from signals that no turn or shift changes: distances between joints, and speed.

use rayon::prelude::*;

use super::correlation::correlate;
use super::matching::Match;
use super::timed_body::TimedBody;
use crate::body::sampling::FramePosition;
use crate::model::stats::{quantile, spread};

/// Samples a second. Human movement has little above a third of this.
const RATE: f64 = 30.0;
/// Samples in a signal. Takes of more than two hours are sampled more thinly.
const MOST_SAMPLES: f64 = 250_000.0;
/// Distances to follow, and how many of them one joint may be in.
const DISTANCES: usize = 9;
const USES_OF_A_JOINT: usize = 2;
/// Frames on which those distances are chosen.
const SAMPLED_FRAMES: usize = 200;
/// Joints whose mean speed is followed, and the samples over which it is measured.
const SPEED_JOINTS: usize = 6;
const SPEED_SAMPLES: usize = 8;
/// The takes have to overlap by this share of the shorter one, and by a second if it lasts two.
const LEAST_OVERLAP: f64 = 0.15;
/// This many peaks are tried for their height and overlap, and as many for their height alone.
const PEAKS: usize = 5;
const OVERLAP_POWERS: [f64; 2] = [0.25, 0.0];
/// Body sizes. A signal is cut off this far beyond its usual range, or as far as that range is wide.
const LEAST_MARGIN: f32 = 0.1;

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
    let least = |one: &TimedBody| one.sampling.step.max((one.span().end - one.span().start) / MOST_SAMPLES);
    timed.iter().map(least).fold(1.0 / RATE, f64::max)
}

/// The best few peaks.
pub fn peaks(timed: &[TimedBody; 2], matches: &[Match], step: f64) -> Vec<Peak> {
    let spans = [0, 1].map(|side| timed[side].span());
    let ends = liveliest_distances(timed, matches, DISTANCES, USES_OF_A_JOINT);
    let signals = |one: &TimedBody| [vec![speed(one, matches, step)], distances(one, matches, &ends, step)].concat();
    let [ours, theirs] = timed.each_ref().map(signals);

    let lengths = [ours[0].len(), theirs[0].len()];
    let shorter = lengths[0].min(lengths[1]) as f64;
    let least = (LEAST_OVERLAP * shorter).max((1.0 / step).min(shorter / 2.0));
    let scores = correlate(&ours, &theirs);
    let mut peaks: Vec<Peak> = (1..scores.len().saturating_sub(1))
        .filter(|&index| scores[index] > scores[index - 1] && scores[index] >= scores[index + 1])
        .filter_map(|index| {
            let lag = index as f64 + 1.0 - lengths[1] as f64;
            let overlap = (lengths[1] as f64 + lag).min(lengths[0] as f64) - lag.max(0.0);
            let offset_s = spans[0].start - spans[1].start + lag * step;
            (overlap >= least).then(|| Peak { offset_s, correlation: scores[index], overlap: overlap / shorter })
        })
        .collect();
    let mut best = Vec::new();
    for overlap_power in OVERLAP_POWERS {
        let score = |peak: &Peak| peak.correlation * peak.overlap.powf(overlap_power);
        for _ in 0..PEAKS {
            let highest = peaks.iter().map(score).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            best.extend(highest.map(|(index, _)| peaks.swap_remove(index)));
        }
    }
    best
}

/// The `count` pairs of matches whose distance varies most in both takes. No match is in more than `most_uses`.
pub fn liveliest_distances(
    timed: &[TimedBody; 2],
    matches: &[Match],
    count: usize,
    most_uses: usize,
) -> Vec<[usize; 2]> {
    let variation = |one: &TimedBody, [a, b]: [usize; 2]| {
        let moments = spread(one.body.frames(), SAMPLED_FRAMES).map(FramePosition::of);
        let distance = |moment| Some(one.place(moment, &matches[a])?.distance(one.place(moment, &matches[b])?));
        let mut distances: Vec<f32> = moments.filter_map(distance).collect();
        let range =
            quantile(&mut distances, 0.95).zip(quantile(&mut distances, 0.05)).map_or(0.0, |(high, low)| high - low);
        range / one.body.size * distances.len() as f32 / one.body.frames().len().clamp(1, SAMPLED_FRAMES) as f32
    };
    let pairs = (0..matches.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let mut pairs: Vec<_> =
        pairs.map(|ends| (ends, variation(&timed[0], ends).min(variation(&timed[1], ends)))).collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut uses = vec![0_usize; matches.len()];
    let mut chosen = Vec::new();
    for ([a, b], _) in pairs {
        if chosen.len() < count && uses[a].max(uses[b]) < most_uses {
            uses[a] += 1;
            uses[b] += 1;
            chosen.push([a, b]);
        }
    }
    chosen
}

/// The distance between each pair of matches, on an even clock.
pub fn distances(one: &TimedBody, matches: &[Match], ends: &[[usize; 2]], step: f64) -> Vec<Vec<f32>> {
    let moments = moments(one, step);
    let signal = |&[a, b]: &[usize; 2]| {
        let distance = |moment: &Option<_>| {
            Some(one.place((*moment)?, &matches[a])?.distance(one.place((*moment)?, &matches[b])?))
        };
        normalised(moments.iter().map(distance), one.body.size)
    };
    ends.par_iter().map(signal).collect()
}

fn speed(one: &TimedBody, matches: &[Match], step: f64) -> Vec<f32> {
    let moments = moments(one, step);
    let place = |sample: usize, matched: usize| one.place((*moments.get(sample)?)?, &matches[matched]);
    let speed = |sample: usize| {
        let (from, to) = (sample.checked_sub(SPEED_SAMPLES / 2)?, sample + SPEED_SAMPLES / 2);
        let moved = spread(0..matches.len(), SPEED_JOINTS)
            .filter_map(|matched| Some(place(from, matched)?.distance(place(to, matched)?)));
        let (sum, count) = moved.fold((0.0, 0.0), |(sum, count), moved| (sum + moved, count + 1.0));
        Some(sum / count)
    };
    normalised((0..moments.len()).map(speed), one.body.size)
}

fn moments(one: &TimedBody, step: f64) -> Vec<Option<FramePosition>> {
    let span = one.span();
    let samples = 0..((span.end - span.start) / step + 1e-3) as usize + 1;
    samples.map(|sample| one.sampling.moment(span.start + sample as f64 * step)).collect()
}

/// In body sizes about its median, held through gaps, and with wild values cut off.
fn normalised(values: impl Iterator<Item = Option<f32>>, size: f32) -> Vec<f32> {
    let mut values: Vec<f32> = values.map(|value| value.unwrap_or(f32::NAN) / size).collect();
    let mut known: Vec<f32> = spread(0..values.len(), 10 * SAMPLED_FRAMES)
        .map(|index| values[index])
        .filter(|value| value.is_finite())
        .collect();
    let [low, middle, high] = [0.02, 0.5, 0.98].map(|share| quantile(&mut known, share).unwrap_or(0.0));
    let margin = (high - low).max(LEAST_MARGIN);
    let mut last = values.iter().copied().find(|value| value.is_finite()).unwrap_or(0.0);
    for value in &mut values {
        last = if value.is_finite() { *value } else { last };
        *value = last.clamp(low - margin, high + margin) - middle;
    }
    values
}
