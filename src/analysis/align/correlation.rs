//! Cross-correlation at every lag at once, in n log n time.

use glam::{DVec3, dvec2, dvec3};
use itertools::izip;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use crate::analysis::curves::running_sums;

/// Keeps rounding errors from correlating.
const MIN_VARIANCE: f64 = 1e-9;

/// Pearson's correlation of two sets of channels, pooled over the channels, where they overlap at each lag.
///
/// At index `i`, sample 0 of `theirs` lies on sample `i + 1 - theirs[0].len()` of `ours`.
pub fn correlate(ours: &[Vec<f32>], theirs: &[Vec<f32>]) -> Vec<f64> {
    let (our_length, their_length) = (ours[0].len(), theirs[0].len());
    // For each lag: the part of the products that the channels' means explain, and the two variances.
    let mut moments = vec![DVec3::ZERO; our_length + their_length - 1];
    let (mut planner, length) = (FftPlanner::new(), moments.len().next_power_of_two());
    let (forward, mut products) = (planner.plan_fft_forward(length), vec![Complex64::ZERO; length]);
    let spectrum_and_sums = |channel: &[f32]| {
        let values = channel.iter().copied().map(f64::from);
        let mut spectrum: Vec<Complex64> = values.clone().map(Complex64::from).collect();
        spectrum.resize(length, Complex64::ZERO);
        forward.process(&mut spectrum);
        (spectrum, running_sums(values.map(|value| dvec2(value, value * value))))
    };
    for (our, their) in ours.iter().zip(theirs) {
        let ((our, our_sums), (their, their_sums)) =
            rayon::join(|| spectrum_and_sums(our), || spectrum_and_sums(their));
        izip!(&mut products, our, their).for_each(|(product, our, their)| *product += our * their.conj());
        for (index, moments) in moments.iter_mut().enumerate() {
            let (start, end) = ((index + 1).saturating_sub(their_length), (index + 1).min(our_length));
            let (their_start, count) = (their_length.saturating_sub(index + 1), end - start);
            let (a, b) = (our_sums[end] - our_sums[start], their_sums[their_start + count] - their_sums[their_start]);
            *moments += dvec3(0.0, a.y, b.y) + dvec3(a.x * b.x, -a.x * a.x, -b.x * b.x) / count as f64;
        }
    }
    planner.plan_fft_inverse(length).process(&mut products);
    products.rotate_right(their_length - 1);
    let correlation = |(product, moments): (Complex64, DVec3)| {
        (product.re / length as f64 - moments.x) / (moments.y.max(MIN_VARIANCE) * moments.z.max(MIN_VARIANCE)).sqrt()
    };
    products.into_iter().zip(moments).map(correlation).collect()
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
