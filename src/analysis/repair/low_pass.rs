//! The Butterworth filter with no lag that gait labs use, for those who need a stated cutoff.

use std::f64::consts::{PI, SQRT_2};

use glam::{DVec3, Vec3};
use itertools::iproduct;

use super::{Editor, unbroken};
use crate::body::runs::runs;
use crate::error::{Error, Result};
use crate::model::Recording;

/// Periods of the cutoff by which each end is extended, for the filter to settle.
const PADDING_PERIODS: f64 = 2.0;

/// Refuses a cutoff that the take's rate cannot carry.
pub fn require_cutoff(take: &Recording, cutoff_hz: f64) -> Result<()> {
    let fps = take.reading.fps;
    if cutoff_hz > 0.0 && cutoff_hz < fps / 2.0 {
        return Ok(());
    }
    let error = Error::new(format!("cannot smooth at {cutoff_hz} Hz: the take has {fps:.1} frames a second"));
    let hint = format!("choose a cutoff under {:.1} Hz, which is half the frame rate", fps / 2.0);
    Err(error.in_file(&take.name).hint(hint))
}

/// Runs a second-order filter forwards and backwards over each unbroken stretch of each joint.
pub fn low_pass(editor: &mut Editor, cutoff_hz: f64) {
    let filter = LowPass::new(cutoff_hz / editor.take().reading.fps);
    for index in 0..editor.take().bodies.len() {
        let body = &editor.take().bodies[index];
        for (frames, joint) in iproduct!(unbroken(editor.take(), body.frames()), 0..body.joint_count()) {
            let recorded = frames.clone().map(|frame| editor.take().bodies[index].pose(frame).points()[joint]);
            let filtered = filter.between_gaps(recorded.collect());
            frames.zip(filtered).for_each(|(frame, point)| editor.set(index, frame, joint, Some(point)));
        }
    }
}

/// The numerator is `gain` times (1, 2, 1), and the denominator (1, `feedback`).
pub struct LowPass {
    gain: f64,
    feedback: [f64; 2],
    padding: usize,
}

impl LowPass {
    /// By the bilinear transform, for a cutoff in cycles a frame.
    pub fn new(cutoff: f64) -> Self {
        let warped = (PI * cutoff).tan();
        let (damping, square) = (SQRT_2 * warped, warped * warped);
        let norm = 1.0 + damping + square;
        let feedback = [2.0 * (square - 1.0) / norm, (1.0 - damping + square) / norm];
        Self { gain: square / norm, feedback, padding: (PADDING_PERIODS / cutoff).ceil() as usize }
    }

    /// A missing point is NaN, and stays so.
    pub fn between_gaps(&self, mut path: Vec<Vec3>) -> Vec<Vec3> {
        for run in runs(0..path.len(), 0, |frame| path[frame].is_finite()) {
            let points: Vec<_> = path[run.clone()].iter().map(Vec3::as_dvec3).collect();
            run.zip(self.both_ways(&points)).for_each(|(frame, point)| path[frame] = point.as_vec3());
        }
        path
    }

    /// Filters what departs from the line between the ends, mirrored through them, so that steady travel stays as it is.
    fn both_ways(&self, points: &[DVec3]) -> Vec<DVec3> {
        let last = points.len() - 1;
        let line = |index: usize| points[0].lerp(points[last], index as f64 / last.max(1) as f64);
        let departure = |index: usize| points[index] - line(index);
        let padding = self.padding.min(last);
        let lead_in = (1..=padding).rev().map(|index| -departure(index));
        let lead_out = (1..=padding).map(|index| -departure(last - index));
        let mut signal: Vec<DVec3> = lead_in.chain((0..=last).map(departure)).chain(lead_out).collect();
        self.run(signal.iter_mut());
        self.run(signal.iter_mut().rev());
        signal[padding..=padding + last].iter().enumerate().map(|(index, departure)| line(index) + *departure).collect()
    }

    fn run<'a>(&self, signal: impl Iterator<Item = &'a mut DVec3>) {
        let mut state = [DVec3::ZERO; 2];
        for value in signal {
            let input = self.gain * *value;
            *value = input + state[0];
            state = [2.0 * input - self.feedback[0] * *value + state[1], input - self.feedback[1] * *value];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coefficients_are_those_of_the_textbook() {
        // A cutoff of a tenth of the rate: b = 0.0675 (1, 2, 1), a = (1, -1.1430, 0.4128).
        let LowPass { gain, feedback, .. } = LowPass::new(0.1);
        assert!(
            (gain - 0.067_455).abs() < 1e-6
                && (feedback[0] + 1.142_981).abs() < 1e-6
                && (feedback[1] - 0.412_802).abs() < 1e-6
        );
    }

    #[test]
    fn a_sine_keeps_its_phase_and_is_damped_as_butterworth_says() {
        for (hertz, gain) in [(1.0, 0.9993), (6.0, 0.5), (12.0, 0.0511)] {
            let sine: Vec<DVec3> =
                (0..=400).map(|frame| DVec3::X * (2.0 * PI * hertz * f64::from(frame) / 100.0).sin()).collect();
            let filtered = LowPass::new(0.06).both_ways(&sine);
            assert!((100..300).all(|frame| filtered[frame].abs_diff_eq(sine[frame] * gain, 1e-3)), "{hertz} Hz");
        }
    }
}
