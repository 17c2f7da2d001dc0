//! Clips for games: a cycle that loops, and a body that stays in place.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::performance::Performance;
use super::{Curves, Rig};
use crate::analysis::SAME_PLACE;
use crate::analysis::curves::{around, blurred, curve, least_by, running_sums};
use crate::body::{Anatomy, Limb};

/// Seconds: from a sprinter's stride to a slow squat.
const CYCLE_S: [f32; 2] = [0.4, 8.0];
/// Poses a second among which the cycle is first sought.
const SEARCH_RATE: f32 = 15.0;
/// Hips that stay within this share of the body's height of their start do not travel: they squat, lean or sway.
const SWAY: f32 = 0.25;

/// The frames of the best cycle, with the one that repeats the first. That is where two poses differ least, for the
/// movement that lies between them. A take that is too short for a cycle is one.
pub fn best_cycle(performance: &Performance) -> Range<usize> {
    let (Performance { rig, fps, .. }, frame_count) = (performance, performance.rig.times.len());
    let is_on_limb = |role| Limb::BOTH.iter().any(|limb| limb.joints()[1..].contains(&role));
    let joints: Vec<_> = Anatomy::of(&rig.skeleton).parts().filter(|&(_, role, _)| is_on_limb(role)).collect();
    let (pelvis, step) = (rig.carrier(), ((fps / SEARCH_RATE).round() as usize).max(1));
    // The limbs as seen from the pelvis, now and a moment later. The axes are the world's, so a turn counts too.
    let pose = |frame: usize| -> Vec<Vec3> {
        let limb = |joint: usize, frame: usize| performance.bone([pelvis, joint], frame) / rig.size;
        let [before, after] = around(frame, step, frame_count);
        let pace = 2.0 * step as f32 / (after - before).max(1) as f32;
        joints.iter().flat_map(|&(at, ..)| [limb(at, frame), (limb(at, after) - limb(at, before)) * pace]).collect()
    };
    let apart = |a: &[Vec3], b: &[Vec3]| {
        (a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / a.len() as f32).sqrt()
    };

    let poses = curve(frame_count.div_ceil(step), |at| pose(at * step));
    let [shortest, longest] = CYCLE_S.map(|seconds| ((seconds * fps) as usize / step).max(2));
    // Half-way, one cycle is furthest from its start, and two are back at it. Of three, one is preferred.
    let score = |&[start, end]: &[usize; 2]| {
        let seam =
            apart(&poses[start], &poses[end]) + SAME_PLACE * (1.0 + (end - start) as f32 / shortest as f32 / 2.0);
        seam / apart(&poses[start], &poses[start.midpoint(end)]).max(f32::EPSILON)
    };
    let cycles_from = |start| (start + shortest..poses.len().min(start + longest)).map(move |end| [start, end]);
    let best = least_by(curve(poses.len(), |start| least_by(cycles_from(start), score)).into_iter().flatten(), score);
    let Some([start, end]) = best.map(|ends| ends.map(|at| at * step)) else { return 0..frame_count };
    let ends = end + 1 - step..frame_count.min(end + step + 1);
    start..least_by(ends, |&end| apart(&pose(start), &pose(end))).unwrap_or(end) + 1
}

/// Keeps only `frames`, and spreads the difference between the last and the first over all of them. The hips keep their
/// travel, unless the clip is `in_place`.
pub fn close_loop(rig: &mut Rig, frames: Range<usize>, in_place: bool) {
    let [from, to] = [frames.start, frames.end - 1].map(|frame| rig.place(rig.carrier(), frame).0.with_y(0.0));
    let travel = if in_place || from.distance(to) < SWAY / 2.0 * rig.size { Vec3::ZERO } else { to - from };
    rig.times = rig.times[frames.clone()].iter().map(|time| time - rig.times[frames.start]).collect();
    let last = frames.len() - 1;
    let shares = rig.curve(|frame| (rig.times[frame] / rig.times[last].max(f64::MIN_POSITIVE)) as f32);
    for Curves { translations, rotations } in &mut rig.curves {
        if let Some(cycle) = translations.get(frames.clone()) {
            *translations = curve(cycle.len(), |frame| cycle[frame] + (cycle[0] - cycle[last]) * shares[frame]);
        }
        if let Some(cycle) = rotations.get(frames.clone()) {
            let seam = cycle[0] * cycle[last].conjugate();
            *rotations = curve(cycle.len(), |frame| Quat::IDENTITY.slerp(seam, shares[frame]) * cycle[frame]);
        }
    }
    rig.shift(|frame| travel * shares[frame]);
}

/// Takes out the hips' travel, and leaves their sway.
pub fn keep_in_place(rig: &mut Rig, fps: f32) {
    let carrier = rig.carrier();
    let path = rig.curve(|frame| rig.place(carrier, frame).0.with_y(0.0));
    if path.iter().all(|place| place.distance(path[0]) < SWAY * rig.size) {
        return;
    }
    // Smoothing the steps, and not the places, leaves no lag at the ends of the take.
    let steps: Vec<Vec3> = path.array_windows().map(|[from, to]| *to - *from).collect();
    let travel = running_sums(blurred(&steps, CYCLE_S[0] * fps / 2.0));
    rig.shift(|frame| -travel[frame]);
}
