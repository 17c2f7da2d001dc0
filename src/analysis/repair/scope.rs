//! Where a repair may change a take.

use std::ops::Range;

use crate::analysis::sampling::frames_in;
use crate::model::{Finding, Recording};

/// Seconds on each side of a finding that are repaired in full, since a fault builds up before it passes a limit.
const MARGIN_S: f64 = 0.2;
/// Seconds over which a correction fades out. Quicker would show as a jerk.
pub const FADE_S: f64 = 0.15;

#[derive(Debug, Clone, Copy)]
pub enum Scope<'a> {
    Everywhere,
    /// In the joints and frames of these findings, so that the clean rest of the take stays as it was recorded.
    Within(&'a [&'a Finding]),
}

/// How much of a repair applies in each frame, from 0 to 1.
#[derive(Debug, Clone)]
pub enum Strength {
    Full,
    /// From the frame `first` on. Outside these frames it is 0.
    Partial {
        first: usize,
        shares: Vec<f32>,
    },
}

impl Scope<'_> {
    /// The strength for a repair that concerns all of these joints; none if it applies in no frame.
    pub fn strength(self, take: &Recording, body: usize, joints: &[usize]) -> Option<Strength> {
        let Self::Within(findings) = self else { return Some(Strength::Full) };
        let names_them =
            |finding: &Finding| finding.joints.is_empty() || joints.iter().all(|joint| finding.joints.contains(joint));
        let mut findings = findings.iter().filter(|finding| finding.body == body && names_them(finding)).peekable();
        findings.peek()?;
        let held = take.bodies[body].frames();
        let (margin, fade) = (frames_in(take, MARGIN_S), frames_in(take, FADE_S));
        let mut shares = vec![0.0_f32; held.len()];
        for finding in findings {
            let full = widened(finding.span().unwrap_or(held.clone()), margin, &held);
            for frame in widened(full.clone(), fade, &held) {
                let outside = full.start.saturating_sub(frame).max((frame + 1).saturating_sub(full.end));
                let share = &mut shares[frame - held.start];
                *share = share.max(faded(outside, fade + 1));
            }
        }
        Some(Strength::Partial { first: held.start, shares })
    }
}

impl Strength {
    #[inline]
    pub fn at(&self, frame: usize) -> f32 {
        match self {
            Self::Full => 1.0,
            Self::Partial { first, shares } => {
                frame.checked_sub(*first).and_then(|index| shares.get(index)).copied().unwrap_or(0.0)
            }
        }
    }
}

/// Falls smoothly from 1 to 0 as `distance` grows to `length`.
pub fn faded(distance: usize, length: usize) -> f32 {
    let share = (distance as f32 / length as f32).min(1.0);
    1.0 - share * share * (3.0 - 2.0 * share)
}

pub fn widened(frames: Range<usize>, by: usize, within: &Range<usize>) -> Range<usize> {
    frames.start.saturating_sub(by).max(within.start)..(frames.end + by).min(within.end)
}
