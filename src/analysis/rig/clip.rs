//! Clips for games: a cycle that loops, and a body that stays in place.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::curves::{Pull, curve, smooth};
use super::solve::Performance;
use super::{Curves, Rig};
use crate::body::{Anatomy, Limb};

/// Seconds: from a sprinter's stride to a slow squat.
const CYCLE_S: [f32; 2] = [0.4, 8.0];
/// Poses a second among which the cycle is first sought.
const SEARCH_RATE: f32 = 15.0;
/// The share of the body's height by which two poses may differ and look the same.
const SAME_POSE: f32 = 0.01;
/// Hips that stay within this share of the body's height of their start do not travel: they squat, lean or sway.
const SWAY: f32 = 0.25;

/// The frames of the best cycle, with the one that repeats the first. That is where two poses differ least, for the
/// movement that lies between them. A take that is too short for a cycle is one.
pub fn best_cycle(performance: &Performance) -> Range<usize> {
    let Performance { rig, paths, fps, .. } = performance;
    let (anatomy, last) = (Anatomy::of(&rig.skeleton), rig.times.len() - 1);
    let is_on_limb = |role| Limb::BOTH.iter().any(|limb| limb.joints()[1..].contains(&role));
    let joints: Vec<usize> =
        anatomy.parts().filter(|&(_, role, _)| is_on_limb(role)).map(|(joint, ..)| joint).collect();
    let (pelvis, step) = (rig.carrier(), ((fps / SEARCH_RATE).round() as usize).max(1));
    // The limbs as seen from the pelvis, now and a moment later. The axes are the world's, so a turn counts too.
    let pose = |frame: usize| {
        let limb = |joint: usize, frame: usize| (paths[joint][frame] - paths[pelvis][frame]) / rig.size;
        let (before, after) = (frame.saturating_sub(step), (frame + step).min(last));
        let pace = 2.0 * step as f32 / (after - before).max(1) as f32;
        let both =
            joints.iter().flat_map(|&joint| [limb(joint, frame), (limb(joint, after) - limb(joint, before)) * pace]);
        both.collect::<Vec<Vec3>>()
    };
    let apart = |a: &[Vec3], b: &[Vec3]| {
        (a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / a.len() as f32).sqrt()
    };
    let best = |scored: &mut dyn Iterator<Item = (f32, [usize; 2])>| scored.min_by(|a, b| a.0.total_cmp(&b.0));

    let poses = curve(last / step + 1, |at| pose(at * step));
    let [shortest, longest] = CYCLE_S.map(|seconds| ((seconds * fps) as usize / step).max(2));
    let from_each_start = curve(poses.len(), |start| {
        let ends = start + shortest..poses.len().min(start + longest);
        // Half-way, one cycle is furthest from its start, and two are back at it. Of three, one is preferred.
        let score = |end: usize| {
            let seam =
                apart(&poses[start], &poses[end]) + SAME_POSE * (1.0 + (end - start) as f32 / shortest as f32 / 2.0);
            seam / apart(&poses[start], &poses[start.midpoint(end)]).max(f32::EPSILON)
        };
        best(&mut ends.map(|end| (score(end), [start * step, end * step])))
    });
    let Some((_, [start, end])) = best(&mut from_each_start.into_iter().flatten()) else { return 0..last + 1 };
    let (first, ends) = (pose(start), end + 1 - step..=(end + step).min(last));
    let exact = best(&mut ends.map(|end| (apart(&first, &pose(end)), [start, end])));
    start..exact.map_or(end, |(_, [_, end])| end) + 1
}

/// Keeps only `frames`, and spreads the difference between the last and the first over all of them. The hips keep their
/// travel, unless the clip is `in_place`.
pub fn close_loop(rig: &mut Rig, frames: Range<usize>, in_place: bool) {
    let [from, to] = [frames.start, frames.end - 1].map(|frame| rig.place(rig.carrier(), frame).0.with_y(0.0));
    let travel = if in_place || from.distance(to) < SWAY / 2.0 * rig.size { Vec3::ZERO } else { to - from };
    rig.times = rig.times[frames.clone()].iter().map(|time| time - rig.times[frames.start]).collect();
    let last = frames.len() - 1;
    let shares: Vec<f32> =
        rig.times.iter().map(|time| (time / rig.times[last].max(f64::MIN_POSITIVE)) as f32).collect();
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
    let path = curve(rig.times.len(), |frame| rig.place(carrier, frame).0.with_y(0.0));
    if path.iter().all(|place| place.distance(path[0]) < SWAY * rig.size) {
        return;
    }
    // Smoothing the steps, and not the places, leaves no lag at the ends of the take.
    let step =
        |frame: usize| Pull { value: path[frame + 1] - path[frame], weight: 1.0, frames: CYCLE_S[0] * fps / 2.0 };
    let mut travel = vec![Vec3::ZERO];
    smooth(path.len() - 1, step).into_iter().for_each(|step| travel.push(travel[travel.len() - 1] + step));
    rig.shift(|frame| -travel[frame]);
}
