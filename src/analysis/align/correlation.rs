//! Cross-correlation at every lag at once, in n log n time.

use std::ops::Range;

use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

/// Keeps rounding errors from correlating.
const LEAST_VARIANCE: f64 = 1e-9;

/// Pearson's correlation of two sets of channels, pooled over the channels, where they overlap at each lag.
///
/// At index `i`, sample 0 of `theirs` lies on sample `i + 1 - theirs[0].len()` of `ours`.
pub fn correlate(ours: &[Vec<f32>], theirs: &[Vec<f32>]) -> Vec<f64> {
    let (our_length, their_length) = (ours[0].len(), theirs[0].len());
    let lags = our_length + their_length - 1;
    let mut covariances = products(ours, theirs, lags);
    let mut variances = vec![(0.0_f64, 0.0_f64); lags];
    for (our, their) in ours.iter().zip(theirs) {
        let (our, their) = (RunningSums::of(our), RunningSums::of(their));
        for (index, (covariance, variances)) in covariances.iter_mut().zip(&mut variances).enumerate() {
            let (start, end) = ((index + 1).saturating_sub(their_length), (index + 1).min(our_length));
            let (their_start, count) = (their_length.saturating_sub(index + 1), end - start);
            let (our_sum, our_squares) = our.over(start..end);
            let (their_sum, their_squares) = their.over(their_start..their_start + count);
            let share = 1.0 / count as f64;
            *covariance -= our_sum * their_sum * share;
            variances.0 += our_squares - our_sum * our_sum * share;
            variances.1 += their_squares - their_sum * their_sum * share;
        }
    }
    let spreads = variances.iter().map(|(our, their)| (our.max(LEAST_VARIANCE) * their.max(LEAST_VARIANCE)).sqrt());
    covariances.iter().zip(spreads).map(|(covariance, spread)| covariance / spread).collect()
}

/// The sum of products at each lag. Two channels travel as one complex signal, whose real product is their sum.
fn products(ours: &[Vec<f32>], theirs: &[Vec<f32>], lags: usize) -> Vec<f64> {
    let length = lags.next_power_of_two();
    let mut planner = FftPlanner::new();
    let forward = planner.plan_fft_forward(length);
    let spectrum = |channels: &[Vec<f32>]| {
        let imaginary = |sample: usize| channels.get(1).map_or(0.0, |channel| channel[sample].into());
        let mut signal = vec![Complex64::ZERO; length];
        for (sample, (slot, &real)) in signal.iter_mut().zip(&channels[0]).enumerate() {
            *slot = Complex64::new(real.into(), imaginary(sample));
        }
        forward.process(&mut signal);
        signal
    };
    let mut sum = vec![Complex64::ZERO; length];
    for (our, their) in ours.chunks(2).zip(theirs.chunks(2)) {
        let (our, their) = rayon::join(|| spectrum(our), || spectrum(their));
        sum.iter_mut().zip(our).zip(their).for_each(|((sum, our), their)| *sum += our * their.conj());
    }
    planner.plan_fft_inverse(length).process(&mut sum);
    sum.rotate_right(theirs[0].len() - 1);
    sum[..lags].iter().map(|product| product.re / length as f64).collect()
}

/// The sum of the values, and of their squares, before each index.
struct RunningSums(Vec<(f64, f64)>);

impl RunningSums {
    fn of(values: &[f32]) -> Self {
        let (mut sum, mut squares) = (0.0, 0.0);
        let mut sums = vec![(sum, squares)];
        for value in values.iter().copied().map(f64::from) {
            sum += value;
            squares += value * value;
            sums.push((sum, squares));
        }
        Self(sums)
    }

    #[inline]
    fn over(&self, range: Range<usize>) -> (f64, f64) {
        let (before, after) = (self.0[range.start], self.0[range.end]);
        (after.0 - before.0, after.1 - before.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_of_a_signal_correlates_fully_where_it_was_cut() {
        let whole: Vec<Vec<f32>> = [3, 5, 7].map(|step| (0..30).map(|i| (i * i * step % 31) as f32).collect()).into();
        let piece: Vec<Vec<f32>> =
            whole.iter().map(|channel| channel[12..22].iter().map(|v| 2.0 * v + 5.0).collect()).collect();
        let scores = correlate(&whole, &piece);
        assert!((scores[12 + 9] - 1.0).abs() < 1e-9);
        assert!((9..30).all(|index| index == 21 || scores[index] < 0.8));
    }
}
