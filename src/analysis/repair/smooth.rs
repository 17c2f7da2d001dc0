//! A low-pass filter with no lag.

use std::f64::consts::{PI, SQRT_2};
use std::ops::Range;

use glam::DVec3;

use super::Editor;
use super::scope::{Scope, Strength};
use crate::analysis::sampling::Sampling;
use crate::error::{Error, Result};
use crate::model::{Body, Recording};

/// Hertz. Gait labs keep what is slower, which is nearly all of a voluntary movement.
const DEFAULT_CUTOFF_HZ: f64 = 6.0;
/// The default cutoff is at most this share of the frame rate, to stay clear of the Nyquist rate.
const MOST_DEFAULT_SHARE: f64 = 0.4;
/// Periods of the cutoff by which each end is extended, for the filter to settle.
const PADDING_PERIODS: f64 = 2.0;

/// The cutoff that was asked for if the take's rate can carry it, or else the default one.
pub fn cutoff_for(take: &Recording, asked_hz: Option<f64>) -> Result<f64> {
    let fps = take.reading.fps;
    let cutoff_hz = asked_hz.unwrap_or(DEFAULT_CUTOFF_HZ.min(MOST_DEFAULT_SHARE * fps));
    if cutoff_hz > 0.0 && cutoff_hz < fps / 2.0 {
        return Ok(cutoff_hz);
    }
    let error = Error::new(format!("cannot smooth at {cutoff_hz} Hz: the take has {fps:.1} frames a second"));
    Err(error
        .in_file(&take.name)
        .hint(format!("choose a cutoff under {:.1} Hz, which is half the frame rate", fps / 2.0)))
}

/// Runs a second-order Butterworth filter forwards and backwards over each unbroken stretch of each joint.
pub fn smooth(editor: &mut Editor, cutoff_hz: f64, scope: Scope) {
    let filter = LowPass::new(cutoff_hz / editor.take().reading.fps);
    let sampling = Sampling::of(editor.take());
    let breaks: Vec<bool> = (0..editor.take().frame_count()).map(|frame| sampling.breaks_before(frame)).collect();
    for index in 0..editor.take().bodies.len() {
        for joint in 0..editor.take().bodies[index].joint_count() {
            let Some(strength) = scope.strength(editor.take(), index, &[joint]) else { continue };
            for frames in stretches(&editor.take().bodies[index], joint, &breaks, &strength) {
                let points = frames.clone().filter_map(|frame| editor.take().bodies[index].point(frame, joint));
                let points: Vec<DVec3> = points.map(|point| point.as_dvec3()).collect();
                for ((frame, before), after) in frames.zip(&points).zip(filter.both_ways(&points)) {
                    editor.set(index, frame, joint, Some(before.lerp(after, strength.at(frame).into()).as_vec3()));
                }
            }
        }
    }
}

/// The runs of frames in which a joint is present and in scope, cut where the clock breaks.
fn stretches(body: &Body, joint: usize, breaks_before: &[bool], strength: &Strength) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for frame in body.frames().filter(|&frame| strength.at(frame) > 0.0 && body.point(frame, joint).is_some()) {
        match stretches.last_mut() {
            Some(stretch) if stretch.end == frame && !breaks_before[frame] => stretch.end += 1,
            _ => stretches.push(frame..frame + 1),
        }
    }
    stretches
}

/// The numerator is `gain` times (1, 2, 1), and the denominator (1, `feedback`).
struct LowPass {
    gain: f64,
    feedback: [f64; 2],
    padding: usize,
}

impl LowPass {
    /// By the bilinear transform, for a cutoff in cycles a frame.
    fn new(cutoff: f64) -> Self {
        let warped = (PI * cutoff).tan();
        let (damping, square) = (SQRT_2 * warped, warped * warped);
        let norm = 1.0 + damping + square;
        let feedback = [2.0 * (square - 1.0) / norm, (1.0 - damping + square) / norm];
        Self { gain: square / norm, feedback, padding: (PADDING_PERIODS / cutoff).ceil() as usize }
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
