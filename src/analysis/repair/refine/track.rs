//! Estimates one joint's path, with weights that are found anew from each estimate.

use glam::Vec3;

use super::path::{self, Weights};
use crate::body::noisy_contact_weight;

/// Body sizes a second squared: the usual acceleration of a slow joint, 7 m/s² for an adult.
const ACCELERATION: f32 = 4.0;
/// Beyond this acceleration the cost grows only linearly, so that a punch or a landing keeps its edge.
const LINEAR_BEYOND: f32 = 0.7;
/// Body sizes a second. Beyond this speed, the usual acceleration grows in proportion to it.
const BRISK_SPEED: f32 = 0.7;
/// Body sizes a second: how still a planted foot is, 1 cm/s for an adult.
const PLANTED_SPEED: f32 = 0.006;
/// The first round knows no contacts and no impacts. More than two further ones gain nothing.
const ROUNDS: usize = 3;

/// Replaces the points of a `path` that has no gap and no break, and returns how firmly it is planted in each frame, from
/// 0 to 1. `uncertainties` are shares of the body's size. `lifts` are the heights of a foot that is to be held.
pub fn estimate(path: &mut [Vec3], uncertainties: &[f32], lifts: Option<&[f32]>, size: f32, fps: f32) -> Vec<f32> {
    let (recorded, mut contacts) = (path.to_vec(), vec![0.0; path.len()]);
    let (stiffness, stillness) = ((fps * fps / ACCELERATION).powi(2), (fps / PLANTED_SPEED).powi(2));
    let mut weights: Vec<_> =
        uncertainties.iter().map(|own| Weights { data: own.powi(-2), ..Weights::default() }).collect();
    weights.iter_mut().skip(2).for_each(|weights| weights.bend = stiffness);
    path::solve(&recorded, &weights, path);
    for _ in 1..ROUNDS {
        let (per_bend, per_stride) = (fps * fps / (LINEAR_BEYOND * size), fps / (2.0 * BRISK_SPEED * size));
        for (weights, [a, b, c]) in weights.iter_mut().skip(2).zip(path.array_windows()) {
            let (bend, stride) = (((*c - *b) - (*b - *a)) * per_bend, (*c - *a) * per_stride);
            weights.bend = stiffness / ((1.0 + bend.length_squared()).sqrt() * (1.0 + stride.length_squared()));
        }
        for (frame, &lift) in lifts.into_iter().flatten().enumerate().skip(1) {
            let uncertainty = size * uncertainties[frame].midpoint(uncertainties[frame - 1]);
            // At a low rate, a whole step of the foot could pass for a slow drift.
            let speed = path[frame].distance(path[frame - 1]) * fps.max(15.0);
            contacts[frame] = noisy_contact_weight(speed, lift, size, uncertainty);
            weights[frame].step = stillness * contacts[frame];
        }
        path::solve(&recorded, &weights, path);
    }
    contacts[0] = contacts.get(1).copied().unwrap_or(0.0);
    // Absurd coordinates can overflow.
    if !path.iter().all(|point| point.is_finite()) {
        path.copy_from_slice(&recorded);
    }
    contacts
}
