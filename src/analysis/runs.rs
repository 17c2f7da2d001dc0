//! Spans of frames in which something holds.

use std::ops::Range;

/// The runs of indices at which `holds`, which is asked once for each, in order. A run goes on across at most
/// `bridge` indices at which it does not.
pub fn runs(range: Range<usize>, bridge: usize, mut holds: impl FnMut(usize) -> bool) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for index in range.filter(|&index| holds(index)) {
        match found.last_mut() {
            Some(run) if index - run.end <= bridge => run.end = index + 1,
            _ => found.push(index..index + 1),
        }
    }
    found
}

/// A set of frames, as sorted runs that do not touch.
#[derive(Debug, Clone, Default)]
pub struct Spans(Vec<Range<usize>>);

impl Spans {
    /// How many frames the set holds.
    pub fn frame_count(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// Whether every one of `frames` is in the set.
    pub fn covers(&self, frames: Range<usize>) -> bool {
        let next = self.0.get(self.0.partition_point(|run| run.end <= frames.start));
        next.is_some_and(|run| run.start <= frames.start && frames.end <= run.end)
    }
}

impl FromIterator<Range<usize>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Self {
        let mut runs: Vec<_> = ranges.into_iter().collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|later, run| {
            let touches = later.start <= run.end;
            if touches {
                run.end = run.end.max(later.end);
            }
            touches
        });
        Self(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_bridges_only_short_holes() {
        assert_eq!(runs(0..12, 1, |index| [1, 2, 4, 7, 11].contains(&index)), [1..5, 7..8, 11..12]);
    }

    #[test]
    fn overlapping_spans_count_once() {
        let spans: Spans = [8..9, 0..4, 2..3, 4..6].into_iter().collect();
        assert_eq!(spans.frame_count(), 7);
        assert_eq!([1..6, 5..9, 8..9, 9..10].map(|frames| spans.covers(frames)), [true, false, true, false]);
    }
}
