//! Fills short gaps: finds them, and estimates each in the way that works best on the frames around it.

mod estimate;
mod lost_frames;
mod neighbours;

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::Editor;
use crate::body::runs::extend_runs;
use crate::model::{Body, Recording, Space};
use estimate::{Gap, Method};
pub use lost_frames::add_lost_frames;
use neighbours::methods_for;

/// Seconds. The curve is as good as exact in a shorter gap, so no other method is tried.
const BRIEF_S: f64 = 0.04;
/// Where the methods are tried on each side of a gap, in halves of its length beyond it.
const TRIAL_PLACES: [usize; 4] = [0, 1, 2, 4];
/// The share of the curve's squared error that counts. A few trials are noisy, and wrong neighbours do more harm.
const CURVE_ALLOWANCE: f32 = 0.5;
/// Three points may lie on one line, as those of a spine do.
const CARRIERS: usize = 5;

/// Counts of gaps, each in one joint.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Filled {
    /// Rebuilt from the points that move with the lost one.
    pub from_neighbours: usize,
    pub by_curve: usize,
    pub too_long: usize,
    /// Gaps before a joint is first seen or after it is last seen, which would have to be extrapolated.
    pub at_ends: usize,
}

/// Fills each gap of at most `longest_s`, from recorded points alone.
pub fn fill_gaps(editor: &mut Editor, longest_s: f64) -> Filled {
    let mut done = Filled::default();
    for index in 0..editor.take().bodies.len() {
        let (take, body) = (editor.take(), &editor.take().bodies[index]);
        let (elapsed, held) = (take.elapsed(), body.frames());
        let seconds = |frames: &Range<usize>| elapsed[frames.end] - elapsed[frames.start - 1] - take.period();
        let mut gaps = Vec::new();
        for (joint, missing) in missing_runs(body).into_iter().enumerate() {
            for frames in missing.into_iter().filter(|frames| !editor.leaves(index, frames.start, joint)) {
                if frames.start == held.start || frames.end == held.end {
                    done.at_ends += usize::from(frames != held);
                } else if is_too_long(seconds(&frames), longest_s, take.period()) {
                    done.too_long += 1;
                } else {
                    gaps.push(Gap { body, elapsed, is_flat: take.reading.space == Space::Flat, joint, frames });
                }
            }
        }
        let estimate = |gap: Gap| {
            let method = if seconds(&gap.frames) < BRIEF_S { Method::Curve } else { best_method(&gap) };
            let points: Vec<Option<Vec3>> = gap.frames.clone().map(|frame| method.estimate(&gap, frame)).collect();
            (gap.joint, gap.frames, points, method == Method::Curve)
        };
        for (joint, frames, points, by_curve) in gaps.into_par_iter().map(estimate).collect::<Vec<_>>() {
            frames.zip(points).for_each(|(frame, point)| editor.set(index, frame, joint, point));
            *(if by_curve { &mut done.by_curve } else { &mut done.from_neighbours }) += 1;
        }
    }
    done
}

/// Where the nearest sound points carry a joint to in one of the `frames` in which its own place is wrong.
pub(super) fn carried_across(
    take: &Recording,
    body: &Body,
    joint: usize,
    frames: &Range<usize>,
    frame: usize,
    is_sound: impl Fn(usize) -> bool,
) -> Option<Vec3> {
    let gap = Gap { body, elapsed: take.elapsed(), is_flat: false, joint, frames: frames.clone() };
    let mut ends = [frames.start.checked_sub(1), Some(frames.end)].into_iter().flatten();
    let (end, place) = ends.find_map(|end| Some((end, body.point(end, joint)?)))?;
    let mut near: Vec<(usize, Vec3)> = body.pose(end).present().collect();
    near.retain(|&(other, _)| is_sound(other) && body.point(frame, other).is_some());
    near.sort_by(|a, b| a.1.distance(place).total_cmp(&b.1.distance(place)));
    let carriers: Vec<usize> = near.into_iter().map(|(other, _)| other).take(CARRIERS).collect();
    let from_both = (end < frames.start).then(|| Method::Rigid(carriers.clone()).estimate(&gap, frame));
    from_both.flatten().or_else(|| gap.carried(&carriers, end, frame))
}

/// For each joint, the runs of frames that miss it.
fn missing_runs(body: &Body) -> Vec<Vec<Range<usize>>> {
    let mut runs = vec![Vec::new(); body.joint_count()];
    for frame in body.frames() {
        let missing = body.pose(frame).points().iter().zip(&mut runs).filter(|(point, _)| point.x.is_nan());
        missing.for_each(|(_, runs)| extend_runs(runs, frame));
    }
    runs
}

/// Timestamps are rounded, so a gap may be a tenth of a frame over the limit.
fn is_too_long(seconds: f64, longest_s: f64, period: f64) -> bool {
    seconds > longest_s + period / 10.0
}

/// Tries each method on intact stretches of the same length nearby, where the right answer is known.
fn best_method(gap: &Gap) -> Method {
    let mut methods = methods_for(gap);
    let length = gap.frames.len();
    let shifts = TRIAL_PLACES.map(|halves| length + 1 + halves * length.div_ceil(2));
    let starts = shifts.into_iter().flat_map(|by| [gap.frames.start.checked_sub(by), Some(gap.frames.start + by)]);
    let starts = starts.flatten().filter(|&start| methods.len() > 1 && start > 0 && start + length < gap.elapsed.len());
    let trials = starts.filter_map(|start| {
        let (trial, middle) = (Gap { frames: start..start + length, ..*gap }, start + length / 2);
        let truth = gap.body.point(middle, gap.joint)?;
        methods.iter().map(|method| Some(method.estimate(&trial, middle)?.distance(truth))).collect()
    });
    let trials: Vec<Vec<f32>> = trials.collect();
    let error = |method: usize| {
        let squares: f32 = trials.iter().map(|errors| errors[method].powi(2)).sum();
        if methods[method] == Method::Curve { CURVE_ALLOWANCE * squares } else { squares }
    };
    // With nothing to try them on, the first method wins.
    let best = (0..methods.len()).min_by(|&a, &b| error(a).total_cmp(&error(b)));
    best.map_or(Method::Curve, |best| methods.swap_remove(best))
}
