//! Trimming a take and cutting it into clips.

use std::ops::Range;

use crate::review::Clip;
use crate::viewer::ClipAction;

/// The clips after an action at the frame `here` or on the selected `range`, in a take of `count` frames.
pub fn changed(clips: &[Clip], action: ClipAction, here: usize, range: &Range<usize>, count: usize) -> Vec<Clip> {
    let frames = |clip: &Clip| clip.from.unwrap_or(0)..clip.to.map_or(count, |last| last.saturating_add(1));
    let mut parts: Vec<(Range<usize>, Clip)> = clips.iter().map(|clip| (frames(clip), clip.clone())).collect();
    if parts.is_empty() && action != ClipAction::AddRange {
        parts.push((0..count, Clip::default()));
    }
    parts.sort_by_key(|(frames, _)| frames.start);
    match action {
        // Past the last clip, this starts another, so that repetitions can be marked one after the other.
        ClipAction::StartHere => match parts.iter_mut().find(|(frames, _)| frames.end > here) {
            Some((frames, _)) => frames.start = here,
            None => parts.push((here..count, Clip::default())),
        },
        ClipAction::EndHere => match parts.iter_mut().rfind(|(frames, _)| frames.start <= here) {
            Some((frames, _)) => frames.end = here + 1,
            None => parts.insert(0, (0..here + 1, Clip::default())),
        },
        ClipAction::SplitHere => parts = without(parts, here..here),
        ClipAction::CutOutRange => parts = without(parts, range.clone()),
        ClipAction::AddRange if parts.iter().any(|(frames, _)| frames == range) => {}
        ClipAction::AddRange => parts.push((range.clone(), Clip::default())),
    }
    let clip = |(frames, clip): (Range<usize>, Clip)| Clip {
        from: (frames.start > 0).then_some(frames.start),
        to: (frames.end < count).then(|| frames.end - 1),
        ..clip
    };
    // No clips would mean the whole take, which is not what cutting everything out asks for.
    if parts.is_empty() { clips.to_vec() } else { parts.into_iter().map(clip).collect() }
}

/// Of a clip that falls in two, the first part keeps the label.
fn without(parts: Vec<(Range<usize>, Clip)>, hole: Range<usize>) -> Vec<(Range<usize>, Clip)> {
    let pieces = parts.into_iter().flat_map(|(frames, clip)| {
        let sides = [frames.start..frames.end.min(hole.start), frames.start.max(hole.end)..frames.end];
        sides.into_iter().filter(|side| !side.is_empty()).zip([clip, Clip::default()])
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::ClipAction::*;
    use super::*;

    fn after(steps: &[(ClipAction, Range<usize>)]) -> Vec<[usize; 2]> {
        let step =
            |clips: Vec<Clip>, (action, range): &(_, Range<usize>)| changed(&clips, *action, range.start, range, 100);
        steps.iter().fold(Vec::new(), step).iter().map(|clip| [clip.from.unwrap_or(0), clip.to.unwrap_or(99)]).collect()
    }

    #[test]
    fn starts_and_ends_in_turn_mark_repetitions() {
        let marks =
            [(StartHere, 10..11), (EndHere, 30..31), (StartHere, 50..51), (EndHere, 70..71), (StartHere, 45..46)];
        assert_eq!(after(&marks), [[10, 30], [45, 70]]);
    }

    #[test]
    fn a_middle_is_cut_out_and_a_clip_split() {
        assert_eq!(after(&[(CutOutRange, 40..60), (SplitHere, 80..81)]), [[0, 39], [60, 79], [80, 99]]);
        assert_eq!(after(&[(AddRange, 5..10), (AddRange, 5..10), (CutOutRange, 0..100)]), [[5, 9]]);
    }
}
