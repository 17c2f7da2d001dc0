//! Bridges short gaps.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::runs::runs;
use crate::model::{Body, Recording};

/// Seconds. A limb can change its course within a longer gap.
pub const DEFAULT_GAP_S: f64 = 1.0 / 3.0;
/// Frames beside a gap over which the joint's speed is measured, at most. Longer gaps use more, against noise.
const MOST_SLOPE_FRAMES: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Filled {
    pub gaps: usize,
    pub points: usize,
    /// Gaps that were too long.
    pub too_long: usize,
    /// Gaps before a joint is first seen or after it is last seen, which would have to be extrapolated.
    pub at_ends: usize,
}

/// Fills each gap of at most `longest_s` with a cubic that meets the joint's place and speed on both sides.
pub fn fill_gaps(take: &mut Recording, longest_s: f64) -> Filled {
    let (elapsed, period) = (take.elapsed().to_vec(), take.period());
    let mut done = Filled::default();
    for body in &mut take.bodies {
        for joint in 0..body.joint_count() {
            for gap in runs(body.frames(), 0, |frame| body.point(frame, joint).is_none()) {
                if gap.start == body.frames().start || gap.end == body.frames().end {
                    done.at_ends += usize::from(gap != body.frames());
                } else if elapsed[gap.end] - elapsed[gap.start - 1] - period > longest_s + period / 10.0 {
                    done.too_long += 1;
                } else {
                    done.gaps += 1;
                    done.points += gap.len();
                    bridge(body, joint, gap, &elapsed);
                }
            }
        }
    }
    done
}

fn bridge(body: &mut Body, joint: usize, gap: Range<usize>, elapsed: &[f64]) {
    let (before, after) = (gap.start - 1, gap.end);
    let (Some(from), Some(to)) = (body.point(before, joint), body.point(after, joint)) else { return };
    let duration = elapsed[after] - elapsed[before];
    let reach = gap.len().div_ceil(3).min(MOST_SLOPE_FRAMES);
    // How far the joint would go during the gap at the speed that it has beside it.
    let stride = |first: Option<usize>| {
        let (first, last) = (first?, first? + reach);
        let (moved, time) = (body.point(last, joint)? - body.point(first, joint)?, elapsed[last] - elapsed[first]);
        // Frames with one timestamp have no speed to speak of.
        (time * 10.0 * gap.len() as f64 > duration).then(|| moved * (duration / time) as f32)
    };
    let [leaving, arriving] = [before.checked_sub(reach), Some(after)].map(|first| stride(first).unwrap_or(to - from));
    for frame in gap {
        let share = ((elapsed[frame] - elapsed[before]) / duration) as f32;
        body.set(frame, joint, Some(hermite([from, to], [leaving, arriving], share)));
    }
}

fn hermite([from, to]: [Vec3; 2], [leaving, arriving]: [Vec3; 2], share: f32) -> Vec3 {
    let (chord, rest) = (to - from, 1.0 - share);
    from + chord * share + ((leaving - chord) * rest - (arriving - chord) * share) * (share * rest)
}
