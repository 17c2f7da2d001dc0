//! Spans of frames in which something holds.

use std::iter::StepBy;
use std::ops::Range;

use itertools::Itertools;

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

/// Adds an index to the last run if it is that run's next, and otherwise starts a run.
#[inline]
pub fn extend_runs(runs: &mut Vec<Range<usize>>, index: usize) {
    match runs.last_mut() {
        Some(run) if run.end == index => run.end += 1,
        _ => runs.push(index..index + 1),
    }
}

/// One index in every `least`, so that each run of that length has one.
pub fn probes(range: Range<usize>, least: usize) -> StepBy<Range<usize>> {
    (range.start.saturating_add(least.max(1) - 1)..range.end).step_by(least.max(1))
}

/// The runs that have at least `least` indices in a row at which `holds`. Each reaches on across holes of a quarter
/// of that length, and joins the next if that is no further than the whole. `hits` are the `probes` at which it holds.
pub fn lasting_runs(
    range: Range<usize>,
    least: usize,
    hits: impl IntoIterator<Item = usize>,
    holds: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    // The last of `indices` that holds, before a hole of more than `bridge` from the one before.
    let reach = |from: usize, indices: &mut dyn Iterator<Item = usize>, bridge: usize| {
        let mut last = from;
        for index in indices {
            if index.abs_diff(last) > bridge + 1 {
                break;
            }
            last = if holds(index) { index } else { last };
        }
        last
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut next = range.start;
    for probe in hits {
        if probe >= next {
            let earliest = found.last().map_or(range.start, |run| run.end);
            let widen = |run: Range<usize>, bridge| {
                let start = reach(run.start, &mut (earliest..run.start).rev(), bridge);
                start..reach(run.end - 1, &mut (run.end..range.end), bridge) + 1
            };
            let solid = widen(probe..probe + 1, 0);
            next = solid.end;
            if solid.len() >= least {
                let run = widen(solid, least / 4);
                next = run.end;
                match found.last_mut() {
                    Some(last) if run.start - last.end <= least => last.end = run.end,
                    _ => found.push(run),
                }
            }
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

    /// The runs of `frames` that are not in the set.
    pub fn holes(&self, frames: Range<usize>) -> Vec<Range<usize>> {
        let starts = [frames.start].into_iter().chain(self.0.iter().map(|run| run.end));
        let ends = self.0.iter().map(|run| run.start).chain([frames.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|hole| !hole.is_empty()).collect()
    }

    /// Whether every one of `frames` is in the set.
    pub fn covers(&self, frames: Range<usize>) -> bool {
        self.nearly_covers(frames, 0)
    }

    /// Whether one run would hold all of `frames` if it were longer by `slack` at either end.
    #[inline]
    pub fn nearly_covers(&self, frames: Range<usize>, slack: usize) -> bool {
        let first = self.0.get(self.0.partition_point(|run| run.end + slack < frames.end));
        first.is_some_and(|run| run.start <= frames.start + slack)
    }
}

impl IntoIterator for Spans {
    type Item = Range<usize>;
    type IntoIter = std::vec::IntoIter<Range<usize>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<Range<usize>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Self {
        let join = |run: Range<usize>, next: Range<usize>| {
            if next.start <= run.end { Ok(run.start..run.end.max(next.end)) } else { Err((run, next)) }
        };
        Self(ranges.into_iter().sorted_unstable_by_key(|run| run.start).coalesce(join).collect())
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
    fn a_lasting_run_is_found_wherever_it_starts_and_a_shorter_one_never() {
        for start in 0..17 {
            let found = |length: usize| {
                let holds = |index| (start..start + length).contains(&index);
                lasting_runs(0..20, 4, probes(0..20, 4).filter(|&probe| holds(probe)), holds)
            };
            assert_eq!((found(4).pop(), found(3).pop()), (Some(start..start + 4), None));
        }
    }

    #[test]
    fn overlapping_spans_count_once() {
        let spans: Spans = [8..9, 0..4, 2..3, 4..6].into_iter().collect();
        assert_eq!(spans.frame_count(), 7);
        assert_eq!([1..6, 5..9, 8..9, 9..10].map(|frames| spans.covers(frames)), [true, false, true, false]);
    }
}
