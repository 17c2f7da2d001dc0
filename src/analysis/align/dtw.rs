//! Dynamic time warping from coarse to fine, in time and memory that are linear in the length.

use std::ops::Range;

use itertools::Itertools;

use crate::analysis::curves::mean;
use crate::model::stats::spread;

/// A search over every pair of samples is made where there are at most this many.
const MAX_CELLS: usize = 4_000_000;
/// Samples to each side of the coarser path in which the finer one is looked for.
const RADIUS: usize = 40;
/// Samples of each series on which the usual distance between unrelated ones is measured.
const SAMPLED: usize = 40;
/// Shares of the usual distance between unrelated samples. Standing still in one series costs the first on top of the
/// distance, so that pauses are crossed evenly. Leaving out a sample at either end costs at most the second.
const STALL_COST: f32 = 0.03;
const SKIP_COST: f32 = 0.4;

/// Evenly spaced samples, each of several channels.
pub type Series = [Vec<f32>];

/// The cheapest pairing of two series' samples that keeps both in order. Either may begin or end with samples that
/// the other lacks, and those are left out, each at a cost of at most `max_skip`.
pub fn path(first: &Series, second: &Series, max_skip: f32) -> Vec<[usize; 2]> {
    let whole = whole_path(first, second, max_skip);
    let starts = whole.iter().take_while(|cell| cell.contains(&0)).count();
    let ends = whole.iter().rev().take_while(|[i, j]| i + 1 == first.len() || j + 1 == second.len()).count();
    whole.get(starts - 1..whole.len() + 1 - ends).unwrap_or_default().to_vec()
}

fn halved(series: &Series) -> Vec<Vec<f32>> {
    series.chunks(2).map(|two| two[0].iter().zip(&two[two.len() - 1]).map(|(a, b)| a.midpoint(*b)).collect()).collect()
}

fn whole_path(first: &Series, second: &Series, max_skip: f32) -> Vec<[usize; 2]> {
    if first.len() * second.len() <= MAX_CELLS {
        return cheapest_in(&vec![0..second.len(); first.len()], first, second, max_skip);
    }
    let mut spans = vec![[usize::MAX, 0]; first.len().div_ceil(2)];
    for [i, j] in whole_path(&halved(first), &halved(second), max_skip) {
        spans[i] = [spans[i][0].min(j), j];
    }
    let row = |i: usize| {
        let [before, after] = [i.saturating_sub(RADIUS) / 2, ((i + RADIUS) / 2).min(spans.len() - 1)];
        (2 * spans[before][0]).saturating_sub(RADIUS)..(2 * spans[after][1] + RADIUS).min(second.len())
    };
    cheapest_in(&(0..first.len()).map(row).collect::<Vec<_>>(), first, second, max_skip)
}

/// `band` has, for each sample of `first`, the samples of `second` that it may be paired with.
fn cheapest_in(band: &[Range<usize>], first: &Series, second: &Series, max_skip: f32) -> Vec<[usize; 2]> {
    let sampled = spread(0..first.len(), SAMPLED).cartesian_product(spread(0..second.len(), SAMPLED));
    let unrelated = mean(sampled.map(|(i, j)| distance(&first[i], &second[j]))).value().unwrap_or(0.0);
    let (stall, skip) = (STALL_COST * unrelated, (SKIP_COST * unrelated).min(max_skip));
    let last = [first.len() - 1, second.len() - 1];
    // For each cell, whether the cheapest way to it advances in the first series, and in the second.
    let mut steps: Vec<Vec<[bool; 2]>> = Vec::with_capacity(band.len());
    let mut above: Vec<f64> = Vec::new();
    for (i, row) in band.iter().enumerate() {
        crate::interrupt::checkpoint();
        let (start_above, mut costs) = (band[i.saturating_sub(1)].start, Vec::with_capacity(row.len()));
        let cost_above = |j: Option<usize>| above.get(j?.checked_sub(start_above)?).copied();
        let step_to = |j: usize| {
            let distance = distance(&first[i], &second[j]);
            let stalled = |is_at_end: bool| f64::from(if is_at_end { distance.min(skip) } else { distance } + stall);
            let ways = [
                ([true, true], cost_above(j.checked_sub(1)), 2.0 * f64::from(distance)),
                ([true, false], cost_above(Some(j)), stalled(j == 0 || j == last[1])),
                ([false, true], costs.last().copied(), stalled(i == 0 || i == last[0])),
            ];
            let ways = ways.into_iter().filter_map(|(step, before, added)| Some((step, before? + added)));
            let (step, cost) = ways.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(([true, true], 0.0));
            costs.push(cost);
            step
        };
        steps.push(row.clone().map(step_to).collect());
        above = costs;
    }
    let back = |&[i, j]: &[usize; 2]| {
        let [in_first, in_second] = steps[i][j - band[i].start];
        Some([i.checked_sub(in_first.into())?, j.checked_sub(in_second.into())?])
    };
    let mut path: Vec<_> = std::iter::successors(Some(last), back).collect();
    path.reverse();
    path
}

#[inline]
pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(samples: usize, time: impl Fn(f32) -> f32) -> Vec<Vec<f32>> {
        (0..samples)
            .map(|index| time(index as f32))
            .map(|t| [0.11, 0.047, 0.013].map(|f| (f * t).sin()).into())
            .collect()
    }

    #[test]
    fn a_long_series_is_paired_with_its_uneven_copy() {
        let time = |index: f32| 0.8 * index + 30.0 * (index / 200.0).sin();
        let found = path(&series(5000, time), &series(time(5000.0) as usize, |index| index), f32::INFINITY);
        assert!(found.len() >= 4990 && found.iter().all(|&[i, j]| (time(i as f32) - j as f32).abs() < 2.0));
    }

    #[test]
    fn what_only_one_series_has_at_its_ends_is_left_out() {
        let found = path(&series(400, |index| index), &series(200, |index| index + 120.0), f32::INFINITY);
        assert!(found.len() == 200 && found.iter().all(|[i, j]| *i == j + 120), "{found:?}");
    }
}
