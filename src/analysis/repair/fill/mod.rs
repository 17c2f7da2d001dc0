//! Fills short gaps: finds them, and estimates each in the way that works best on the frames around it.

mod estimate;
mod lost_frames;
mod neighbours;

use std::ops::Range;

use glam::Vec3;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::Editor;
use crate::analysis::curves::least_by;
use crate::body::runs::runs;
use crate::model::{Body, Recording};
pub(super) use estimate::Gap;
use estimate::Method;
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
        let mut gaps = Vec::new();
        for gap in (0..body.joint_count()).flat_map(|joint| gaps_of(take, body, joint)) {
            match gap.seconds() {
                _ if editor.leaves(index, gap.frames.start, gap.joint) => {}
                None => done.at_ends += usize::from(gap.frames != body.frames()),
                Some(seconds) if is_too_long(seconds, longest_s, take.period()) => done.too_long += 1,
                Some(_) => gaps.push(gap),
            }
        }
        let estimate = |gap: Gap| {
            let method = best_method(&gap);
            let points = gap.frames.clone().map(|frame| method.estimate(&gap, frame)).collect_vec();
            (gap.joint, gap.frames, points, method == Method::Curve)
        };
        for (joint, frames, points, by_curve) in gaps.into_par_iter().map(estimate).collect::<Vec<_>>() {
            frames.zip(points).for_each(|(frame, point)| editor.set(index, frame, joint, point));
            *(if by_curve { &mut done.by_curve } else { &mut done.from_neighbours }) += 1;
        }
    }
    done
}

/// A joint's points in some frames, with its gaps there filled however long they are.
pub fn filled_path(take: &Recording, body: &Body, joint: usize, frames: &Range<usize>) -> Vec<Option<Vec3>> {
    let mut path = frames.clone().map(|frame| body.point(frame, joint)).collect_vec();
    for gap in gaps_of(take, body, joint).filter(|gap| gap.seconds().is_some()) {
        let wanted = gap.frames.start.max(frames.start)..gap.frames.end.min(frames.end);
        let Some(method) = (!wanted.is_empty()).then(|| best_method(&gap)) else { continue };
        wanted.for_each(|frame| path[frame - frames.start] = method.estimate(&gap, frame));
    }
    path
}

/// Where the nearest sound points carry a joint to in one of the frames of a `gap`, in which its own place is wrong.
pub(super) fn carried_across(gap: &Gap, frame: usize, is_sound: impl Fn(usize) -> bool) -> Option<Vec3> {
    let mut ends = [gap.frames.start.checked_sub(1), Some(gap.frames.end)].into_iter().flatten();
    let (end, place) = ends.find_map(|end| Some((end, gap.body.point(end, gap.joint)?)))?;
    let near = gap.body.pose(end).present().filter(|&(at, _)| is_sound(at) && gap.body.point(frame, at).is_some());
    let near = near.sorted_by(|a, b| a.1.distance(place).total_cmp(&b.1.distance(place)));
    let carriers = near.map(|(other, _)| other).take(CARRIERS).collect_vec();
    let from_both = (end < gap.frames.start).then(|| Method::Rigid(carriers.clone()).estimate(gap, frame));
    from_both.flatten().or_else(|| gap.carried(&carriers, end, frame))
}

fn gaps_of<'a>(take: &'a Recording, body: &'a Body, joint: usize) -> impl Iterator<Item = Gap<'a>> {
    let missing = runs(body.frames(), 0, |frame| body.point(frame, joint).is_none());
    missing.into_iter().map(move |frames| Gap { take, body, joint, frames })
}

/// Timestamps are rounded, so a gap may be a tenth of a frame over the limit.
fn is_too_long(seconds: f64, longest_s: f64, period: f64) -> bool {
    seconds > longest_s + period / 10.0
}

/// Tries each method on intact stretches of the same length nearby, where the right answer is known.
fn best_method(gap: &Gap) -> Method {
    if gap.seconds() < Some(BRIEF_S) {
        return Method::Curve;
    }
    let (methods, length) = (methods_for(gap), gap.frames.len());
    let shifts = TRIAL_PLACES.map(|halves| (length + 1 + halves * length.div_ceil(2)) as isize);
    let starts = iproduct!(shifts, [-1, 1]).filter_map(|(by, sign)| gap.frames.start.checked_add_signed(sign * by));
    let trials = starts.filter(|&start| start > 0 && start + length < gap.take.frame_count()).filter_map(|start| {
        let (trial, middle) = (Gap { frames: start..start + length, ..*gap }, start + length / 2);
        let truth = gap.body.point(middle, gap.joint)?;
        methods.iter().map(|method| Some(method.estimate(&trial, middle)?.distance_squared(truth))).collect()
    });
    let trials: Vec<Vec<f32>> = trials.collect();
    let error = |(index, method): &(usize, Method)| {
        trials.iter().map(|of| of[*index]).sum::<f32>() * if *method == Method::Curve { CURVE_ALLOWANCE } else { 1.0 }
    };
    // With nothing to try them on, the first method wins.
    least_by(methods.into_iter().enumerate(), error).map_or(Method::Curve, |(_, method)| method)
}
