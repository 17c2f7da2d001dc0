//! How much faster one take's clock runs than the other's.

use std::ops::Range;

use super::trial::Trial;
use super::{CLEAR_GAIN, TimeMap, TimedBody, shared_frames};
use crate::analysis::curves::least_by;
use crate::model::stats::spread;

/// The search starts on a stretch this long, over which even a poor clock drifts by only a few frames.
const FIRST_SPAN_S: f64 = 15.0;
/// Stretches among which that one is chosen, and the factor by which it then grows.
const TRIED_STRETCHES: usize = 16;
const GROWTH: usize = 4;
/// Drift is believed if it adds up to this share of a frame.
const MIN_FRAMES: f64 = 0.5;
/// A larger difference in pace is no clock's doing: the takes are two performances.
const MAX_DRIFT: f64 = 0.05;

/// The line that fits clearly better than the `plain` offset, if there is one, and its misfit.
pub fn find(timed: &[TimedBody; 2], plain: &TimeMap) -> Option<(TimeMap, f32)> {
    let (mut frames, mut map) = (first_stretch(timed, plain), plain.clone());
    loop {
        let shared = shared_frames(timed, &map);
        let judged = frames.start.max(shared.start)..frames.end.min(shared.end);
        let trial = Trial::on(timed, judged.clone(), &map)?;
        map = trial.refined(map, true);
        let drift = Some((map.clock_ratio - 1.0).abs()).filter(|&drift| drift <= MAX_DRIFT)?;
        if judged == shared {
            let misfit = trial.misfit(&map).filter(|_| drift * judged.len() as f64 >= MIN_FRAMES)?;
            return (misfit <= CLEAR_GAIN * trial.misfit(plain)?).then_some((map, misfit));
        }
        let added = frames.len() * (GROWTH - 1) / 2 + 1;
        frames = frames.start.saturating_sub(added)..frames.end + added;
    }
}

/// With drift, the offset holds in only one part of a long take.
fn first_stretch(timed: &[TimedBody; 2], map: &TimeMap) -> Range<usize> {
    let (shared, length) = (shared_frames(timed, map), (FIRST_SPAN_S / timed[0].sampling.step) as usize);
    if shared.len() <= 2 * length {
        return shared;
    }
    let stretches = spread(shared.start..shared.end - length, TRIED_STRETCHES).map(|start| start..start + length);
    let judged = stretches.filter_map(|frames| Some((Trial::on(timed, frames.clone(), map)?.misfit(map)?, frames)));
    least_by(judged, |(misfit, _)| *misfit).map_or(shared, |(_, frames)| frames)
}
