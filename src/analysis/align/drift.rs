//! How much faster one take's clock runs than the other's.

use std::ops::Range;

use super::time_map::TimeMap;
use super::timed_body::shared_frames;
use super::trial::{Search, Trial, minimum};
use crate::model::stats::spread;

/// The search starts on a stretch this long, over which even a poor clock drifts by only a few frames.
const FIRST_SPAN_S: f64 = 15.0;
/// Stretches among which that one is chosen, and the factor by which it then grows.
const TRIED_STRETCHES: usize = 16;
const GROWTH: usize = 4;
/// Drift is believed if it leaves at most this share of the misfit, and adds up to this share of a frame.
const BETTER: f32 = 0.95;
const LEAST_FRAMES: f64 = 0.5;
/// A larger difference in pace is no clock's doing: the takes are two performances.
const MOST_DRIFT: f64 = 0.05;

/// The line that fits clearly better than the offset alone, if there is one, and its misfit.
pub fn find(search: Search, offset_s: f64) -> Option<(TimeMap, f32)> {
    let (reference, plain) = (&search.timed[0], TimeMap::offset(offset_s));
    let mut frames = first_stretch(search, &plain);
    let mut map = plain.clone();
    loop {
        let shared = shared_frames(search.timed, &map);
        let is_whole = frames.start <= shared.start && shared.end <= frames.end;
        let judged = frames.start.max(shared.start)..frames.end.min(shared.end);
        let trial = Trial::on(search, judged.clone(), &map)?;
        let [start, end] = [judged.start, judged.end - 1].map(|frame| reference.take.elapsed()[frame]);
        map = refined(&trial, &map, start..end, search.step);
        if (map.clock_ratio - 1.0).abs() > MOST_DRIFT {
            return None;
        }
        if is_whole {
            let misfit = trial.misfit(&map)?;
            let drift_frames = (map.clock_ratio - 1.0).abs() * (end - start) / reference.sampling.step;
            return (drift_frames >= LEAST_FRAMES && misfit <= BETTER * trial.misfit(&plain)?).then_some((map, misfit));
        }
        let added = frames.len() * (GROWTH - 1) / 2 + 1;
        frames = frames.start.saturating_sub(added)..frames.end + added;
    }
}

/// With drift, the offset holds in only one part of a long take.
fn first_stretch(search: Search, map: &TimeMap) -> Range<usize> {
    let shared = shared_frames(search.timed, map);
    let length = (FIRST_SPAN_S / search.timed[0].sampling.step) as usize;
    if shared.len() <= 2 * length {
        return shared;
    }
    let stretches = spread(shared.start..shared.end - length, TRIED_STRETCHES).map(|start| start..start + length);
    let judged = stretches.filter_map(|frames| Some((Trial::on(search, frames.clone(), map)?.misfit(map)?, frames)));
    judged.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(shared, |(_, frames)| frames)
}

/// Tilts the line about the middle of `times`, and then shifts it. There the two hardly affect each other.
fn refined(trial: &Trial, map: &TimeMap, times: Range<f64>, step: f64) -> TimeMap {
    let (middle, half) = (times.start.midpoint(times.end), ((times.end - times.start) / 2.0).max(step));
    let moved = |shift: f64, tilt: f64| {
        let clock_ratio = map.clock_ratio + tilt / half;
        TimeMap::line(clock_ratio, middle + shift - clock_ratio * map.take_time(middle))
    };
    let loss = trial.loss_near(map);
    let (mut shift, mut tilt) = (0.0, 0.0);
    for _ in 0..2 {
        tilt = minimum(|tilt| loss(&moved(shift, tilt)), tilt, step);
        shift = minimum(|shift| loss(&moved(shift, tilt)), shift, step);
    }
    moved(shift, tilt)
}
