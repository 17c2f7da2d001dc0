//! Steps that no movement explains. The spike check reports them and `--despike` removes them.

use std::ops::Range;

use glam::Vec3;

use crate::body::kinematics::{Kinematics, Stretch};
use crate::body::noise::{Bounds, fourth_difference};
use crate::model::stats::quantile;

/// Shares of the body's size: 2 cm is a fault in the cleanest take, and 20 cm in the noisiest.
const HEIGHT_LIMITS: Bounds = Bounds { least: 0.012, most: 0.115 };
/// Between those, the limit is this many times the take's peak noise.
const NOISE_FACTOR: f32 = 8.0;
/// Body sizes a second squared. At a low frame rate, a brisk movement gets this far out and back between frames.
const BRISK_ACCELERATION: f32 = 6.0;
/// A jump also has to be this many times the joint's changes of step around it, which fast movement makes large.
const LOCAL_FACTOR: f32 = 3.0;
/// Seconds on either side in which those changes are measured.
const LOCAL_S: f64 = 0.25;
/// Seconds. A joint that is back within this time made a spike.
const LONGEST_SPIKE_S: f64 = 0.1;
/// Poses; bounds the search at very high rates.
const MOST_POSES: usize = 50;
/// A jump with no return is half the evidence of a spike, so it has to be this much higher.
const ONE_WAY_FACTOR: f32 = 2.0;
/// The fourth difference at a jump is three times the second. In a low-pass filtered path it stays under this.
const ABRUPT_RATIO: f32 = 2.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Jump {
    /// The points that are out of place; for a jump that lasts, the first after it.
    pub points: Range<usize>,
    /// Whether the joint stays where it landed.
    pub lasts: bool,
    pub height: f32,
    pub limit: f32,
}

/// What `describe` makes of each jump of one joint, given the stretch that its points are indices of.
pub fn of_joint<T>(kinematics: &Kinematics, joint: usize, describe: impl Fn(&Stretch, Jump) -> T) -> Vec<T> {
    let finder = JumpFinder::for_motion(kinematics);
    // With this much of the path on each side, a jump is judged as it would be in the whole.
    let margin = finder.reach + 4 * finder.longest;
    let find =
        |stretch: &Stretch| finder.find(stretch.points).into_iter().map(|jump| describe(stretch, jump)).collect();
    kinematics.search(joint, margin, |extremes| extremes.bend > finder.limit, find)
}

/// Finds jumps by limits that suit one body's size, rate and noise.
struct JumpFinder {
    limit: f32,
    /// No impact explains a higher jump.
    highest_impact: f32,
    longest: usize,
    reach: usize,
}

impl JumpFinder {
    fn for_motion(kinematics: &Kinematics) -> Self {
        let within_reach = BRISK_ACCELERATION * kinematics.size / kinematics.rate.powi(2) as f32;
        Self {
            limit: limit(kinematics.noise.peak, kinematics.size).max(within_reach),
            highest_impact: HEIGHT_LIMITS.most * kinematics.size,
            longest: kinematics.poses_in(LONGEST_SPIKE_S).min(MOST_POSES),
            reach: kinematics.poses_in(LOCAL_S).clamp(5, MOST_POSES),
        }
    }

    fn find(&self, points: &[Vec3]) -> Vec<Jump> {
        let mut jumps = Vec::new();
        if points.len() < 4 {
            return jumps;
        }
        let bends = |[a, b, c]: &[Vec3; 3]| (*c - *b).distance_squared(*b - *a) > self.limit * self.limit;
        let bent = points.array_windows().enumerate().filter(|(_, window)| bends(window)).map(|(start, _)| start + 2);
        for index in [1].into_iter().chain(bent) {
            // The step back from a spike is part of it.
            if jumps.last().is_none_or(|jump: &Jump| index > jump.points.end - usize::from(jump.lasts)) {
                jumps.extend(self.spike_at(points, index).or_else(|| self.one_way_at(points, index)));
            }
        }
        jumps
    }

    /// A jump onto `start`, and one back that undoes it.
    fn spike_at(&self, points: &[Vec3], start: usize) -> Option<Jump> {
        (start + 1..points.len().min(start + self.longest + 1)).find_map(|end| {
            let drift = (points[end] - points[start - 1]) / (end - start + 1) as f32;
            let (out, back) = (step(points, start)? - drift, step(points, end)? - drift);
            // The same two jumps, against the steps just outside the spike.
            let (before, after) = (step(points, start - 1), step(points, end + 1));
            let (leaving, returning) =
                (step(points, start)? - before.or(after)?, step(points, end)? - after.or(before)?);
            let least = [out, back, leaving, returning].map(Vec3::length).into_iter().fold(f32::MAX, f32::min);
            if least <= self.limit || (out + back).length() > least || leaving.dot(returning) > 0.0 {
                return None;
            }
            // In a smooth bend, the two measures point opposite ways.
            if out.dot(leaving) < 0.0 || back.dot(returning) < 0.0 {
                return None;
            }
            let limit = self.local_limit(points, start..end).max(self.impact_at(points, start..end));
            let height = out.length().max(back.length());
            (least > limit).then_some(Jump { points: start..end, lasts: false, height, limit })
        })
    }

    /// One long step between short ones. At either end of the stretch, the few points beyond it are the stray ones.
    fn one_way_at(&self, points: &[Vec3], index: usize) -> Option<Jump> {
        let changes = [index - 1, index + 1].into_iter().filter_map(|other| change_of_step(points, index, other));
        let height = changes.fold(step(points, index)?.length(), f32::min);
        if height <= ONE_WAY_FACTOR * self.limit {
            return None;
        }
        let limit = (ONE_WAY_FACTOR * self.local_limit(points, index..index)).max(self.impact_at(points, index..index));
        let few = self.longest.min(points.len() / 4);
        let (stray, lasts) = match index {
            _ if index <= few => (0..index, false),
            _ if points.len() - index <= few => (index..points.len(), false),
            _ => (index..index + 1, true),
        };
        (height > limit).then_some(Jump { points: stray, lasts, height, limit })
    }

    fn local_limit(&self, points: &[Vec3], stray: Range<usize>) -> f32 {
        let before = stray.start.saturating_sub(self.reach + 1).max(1)..stray.start.saturating_sub(1);
        let around = before.chain(stray.end + 1..stray.end + 1 + self.reach);
        let mut changes: Vec<f32> = around.filter_map(|index| change_of_step(points, index, index + 1)).collect();
        self.limit.max(LOCAL_FACTOR * quantile(&mut changes, 0.5).unwrap_or(0.0))
    }

    /// How much the joint's step differs between just before some points and just after them. A fist that lands or a
    /// foot that kicks loses or turns its speed there, so a jump that is smaller than this is part of an impact.
    fn impact_at(&self, points: &[Vec3], stray: Range<usize>) -> f32 {
        let pace = |last: usize| Some((*points.get(last)? - points[last.checked_sub(2)?]) / 2.0);
        let paces = pace(stray.start.saturating_sub(1)).zip(pace(stray.end + 2));
        let Some((before, after)) = paces else { return 0.0 };
        before.distance(after).min(before.length().max(after.length())).min(self.highest_impact)
    }
}

impl Jump {
    /// False for a swift but smooth excursion, which is all that a filter leaves of a jump.
    pub fn is_abrupt(&self, points: &[Vec3]) -> bool {
        let edge = if self.points.start == 0 { self.points.end } else { self.points.start };
        let start = edge.saturating_sub(3).min(points.len().saturating_sub(6));
        points[start..].first_chunk().is_none_or(is_abrupt)
    }
}

/// Whether a path breaks within these points, best placed between the third and the fourth. A missing point is a break.
pub fn is_abrupt(points: &[Vec3; 6]) -> bool {
    let fourth = points.array_windows().map(|window| fourth_difference(window).length()).fold(0.0, f32::max);
    let second = points.array_windows().map(|[a, b, c]| (*c - *b).distance(*b - *a)).fold(0.0, f32::max);
    fourth > ABRUPT_RATIO * second || points.iter().any(|point| point.is_nan())
}

/// The least height of a jump, for a body of this noise and size.
pub fn limit(noise: f32, size: f32) -> f32 {
    HEIGHT_LIMITS.hold(NOISE_FACTOR * noise, size)
}

/// The step onto a point.
#[inline]
fn step(points: &[Vec3], index: usize) -> Option<Vec3> {
    Some(*points.get(index)? - points[index.checked_sub(1)?])
}

#[inline]
fn change_of_step(points: &[Vec3], index: usize, other: usize) -> Option<f32> {
    Some(step(points, index)?.distance(step(points, other)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(heights: impl Fn(usize) -> f32) -> Vec<(Range<usize>, bool)> {
        let points: Vec<Vec3> = (0..40).map(|index| Vec3::new(0.05 * index as f32, heights(index), 0.0)).collect();
        let jumps = JumpFinder { limit: 0.02, highest_impact: 0.2, longest: 3, reach: 7 }.find(&points);
        jumps.into_iter().map(|jump| (jump.points, jump.lasts)).collect()
    }

    #[test]
    fn a_spike_is_one_jump_however_long() {
        for stray in [0..1, 1..2, 20..21, 20..23, 38..40] {
            assert_eq!(found(|index| 0.1 * f32::from(stray.contains(&index))), [(stray, false)]);
        }
    }

    #[test]
    fn a_joint_that_stays_away_made_a_lasting_jump() {
        assert_eq!(found(|index| 0.1 * f32::from(index >= 20)), [(20..21, true)]);
    }

    #[test]
    fn a_smoothed_slide_after_a_calm_spell_is_no_spike() {
        let slide = [0.0, 0.0, 0.024, 0.104, 0.215, 0.293, 0.317, 0.317];
        assert_eq!(found(|index| slide[index.saturating_sub(18).min(7)]), []);
    }

    #[test]
    fn a_fist_that_whips_round_as_it_lands_is_no_spike() {
        let steps = [[0.0, 0.05], [0.02, 0.09], [0.03, 0.13], [0.03, 0.17], [-0.01, 0.13], [0.12, 0.02], [-0.03, 0.02]];
        let steps = [[[0.0; 2]; 7], steps, [[0.0; 2]; 7]].concat().into_iter().map(|[x, z]| Vec3::new(x, 0.0, z));
        let points = steps.scan(Vec3::ZERO, |place, step| {
            *place += step;
            Some(*place)
        });
        assert_eq!(
            JumpFinder { limit: 0.02, highest_impact: 0.2, longest: 3, reach: 7 }.find(&points.collect::<Vec<_>>()),
            []
        );
    }

    #[test]
    fn a_bounce_and_a_fast_swing_are_movement() {
        assert_eq!(found(|index| 0.2 * index.abs_diff(20) as f32), []);
        assert_eq!(found(|index| 0.5 * (0.7 * index as f32).sin()), []);
    }
}
