//! How far off each sample may be. Every part of `refine` takes its strength from this.

use rayon::prelude::*;

use crate::analysis::curves::curve;
use crate::analysis::repair::bones::Bone;
use crate::body::Measurements;
use crate::body::noise::{SHAKE_FRAMES, shake};
use crate::model::stats::median;

/// Most of a tracker's error is too slow to show as jitter, but it shows in the limbs: it is this share of their wobble.
const WOBBLE_SHARE: f32 = 0.7;
/// A sample's uncertainty grows by this many times the jitter around it. That is taken over this many seconds on
/// either side.
const JITTER_FACTOR: f32 = 1.5;
const JITTER_REACH_S: f64 = 0.06;
/// It also grows by this share of the misfit of the bones between the sample and the root.
const MISFIT_SHARE: f32 = 0.5;
/// What is over this many times the lasting noise is real, as an impact or a bending back is in a precise take.
pub const MAX_FACTOR: f32 = 8.0;
/// Bounds the work at very high rates.
const MAX_REACH: usize = 12;

/// How far off a usual point of the body is, as a share of its size.
pub fn noise_of(measured: &Measurements, has_bones: bool) -> f32 {
    let wobble = measured.limb_wobble().filter(|_| has_bones).unwrap_or(0.0);
    let jitter = median(measured.noise().steady.iter().copied().filter(|&steady| steady > 0.0)).unwrap_or(0.0);
    (jitter.max(WOBBLE_SHARE * wobble) / measured.size).max(f32::EPSILON)
}

/// One for each of the body's points, in their order, as a share of its size. `noise` is that of each joint.
pub fn of_samples(measured: &Measurements, bones: &[Bone], noise: &[f32]) -> Vec<f32> {
    let Measurements { take, body, size, .. } = *measured;
    let (frames, joints, shakes) = (body.frames(), body.joint_count(), shakes(measured, noise));
    let reach = ((JITTER_REACH_S * take.reading.fps).round() as usize).min(MAX_REACH);
    // A fifth of a second, and at least twice the frames in which one impact shows.
    let block = (take.reading.fps as usize / 5).max(2 * SHAKE_FRAMES);
    let lasting = lasting_shakes(&shakes, joints, block);
    let mut all = vec![0.0_f32; body.sample_count()];
    let misfits = || vec![0.0_f32; joints];
    all.par_chunks_mut(joints).enumerate().for_each_init(misfits, |misfits, (row, uncertainties)| {
        let (frame, around) = (frames.start + row, row.saturating_sub(reach)..(row + reach + 1).min(frames.len()));
        for of_frame in shakes[around.start * joints..around.end * joints].chunks_exact(joints) {
            uncertainties.iter_mut().zip(of_frame).for_each(|(sum, shake)| *sum += shake);
        }
        let (pose, lasting) = (body.pose(frame).points(), &lasting[row / block]);
        misfits.fill(0.0);
        bones.iter().for_each(|bone| misfits[bone.outer] = misfits[bone.inner] + bone.misfit(pose));
        // The inner end of a bone that does not fit is suspect too, but less so.
        for &Bone { inner, outer, .. } in bones.iter().rev() {
            misfits[inner] = misfits[inner].max((misfits[outer] - misfits[inner]) / 3.0);
        }
        let (per_shake, per_misfit) = (JITTER_FACTOR / around.len() as f32, MISFIT_SHARE / size);
        for (joint, uncertainty) in uncertainties.iter_mut().enumerate() {
            let jitter = (per_shake * *uncertainty).min(MAX_FACTOR * noise[joint].max(lasting[joint]));
            // A point that the tracker is half sure of, such as one that a Kinect inferred, is about twice as far off.
            let confidence = body.confidence(frame, joint).map_or(1.0, |confidence| confidence.max(0.25));
            *uncertainty = ((noise[joint] + jitter + per_misfit * misfits[joint]) / confidence).min(1.0);
        }
    });
    all
}

/// For each block of frames and each joint, the shake that lasts through all of that block or one beside it.
fn lasting_shakes(shakes: &[f32], joints: usize, block: usize) -> Vec<Vec<f32>> {
    let least_in = |rows: &[f32]| -> Vec<f32> {
        let least = |joint: usize| rows[joint..].iter().step_by(joints).copied().fold(f32::MAX, f32::min);
        (0..joints).map(least).collect()
    };
    let least: Vec<Vec<f32>> = shakes.par_chunks_exact(block * joints).map(least_in).collect();
    let around = |at: usize, joint: usize| {
        least[at.saturating_sub(1)..].iter().take(3).map(|of_block| of_block[joint]).fold(0.0, f32::max)
    };
    (0..=least.len()).map(|at| (0..joints).map(|joint| around(at, joint)).collect()).collect()
}

/// Beside a gap, where it cannot be measured, a joint's shake is taken to be its noise.
fn shakes(measured: &Measurements, noise: &[f32]) -> Vec<f32> {
    let (body, scale) = (measured.body, measured.kinematics().trusted_axes / measured.size);
    let (joints, points, rows) = (body.joint_count(), body.points(), body.frames().len());
    let Some(last_start) = rows.checked_sub(SHAKE_FRAMES) else { return noise.repeat(rows) };
    curve(points.len(), |sample| {
        let (start, joint) = ((sample / joints).saturating_sub(SHAKE_FRAMES / 2).min(last_start), sample % joints);
        let shake = shake(&std::array::from_fn(|step| points[(start + step) * joints + joint] * scale));
        if shake.is_finite() { shake } else { noise[joint] }
    })
}
