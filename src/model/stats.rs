//! Order statistics, which ignore the wild values that trackers produce.

/// The value below which `share` of the values lie. Reorders them.
pub fn quantile<T: Copy + Into<f64>>(values: &mut [T], share: f32) -> Option<T> {
    let last = values.len().checked_sub(1)?;
    let rank = ((last as f64 * f64::from(share)).round() as usize).min(last);
    Some(*values.select_nth_unstable_by(rank, |a, b| (*a).into().total_cmp(&(*b).into())).1)
}

/// The middle value; the upper one of two.
pub fn median<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>) -> Option<T> {
    quantile(&mut values.into_iter().collect::<Vec<_>>(), 0.5)
}

/// At most `count` indices, evenly spread over `range`.
pub fn spread(range: std::ops::Range<usize>, count: usize) -> impl Iterator<Item = usize> + Clone {
    let step = range.len().div_ceil(count.max(1)).max(1);
    range.step_by(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_ignores_a_wild_value() {
        assert_eq!(median([1.0_f32, 900.0, 2.0]), Some(2.0));
        assert_eq!(median::<f32>([]), None);
    }

    #[test]
    fn a_spread_is_bounded_and_covers_the_range() {
        assert_eq!(spread(10..20, 4).collect::<Vec<_>>(), [10, 13, 16, 19]);
        assert_eq!(spread(0..2, 4).count(), 2);
    }
}
