//! How much room the subject needs, and how the camera keeps it in view.

use glam::{Vec2, Vec3};

use super::Lens;
use super::subject::{Subject, credible_points, median_point};
use crate::model::stats::quantile;

/// The share of poses that the framing holds whole. The rest are brief reaches, which the picture's margin takes.
const HELD_SHARE: f32 = 0.85;
/// The share of poses that are lower than the height to look at: standing sets it, not the squats in between.
const CROUCHED_SHARE: f32 = 0.75;
/// The top of the head is above its joint by this share of the body's height.
const HEADROOM: f32 = 0.05;
/// Neither side of the cylinder is less than this share of the other.
const THINNEST: f32 = 0.05;
/// The share of the picture's margin that a moving body may use. Limbs and pads need the rest.
const USABLE_MARGIN: f32 = 0.7;
/// The share of the view that a body may stray in when it is too large to have a margin.
const LEAST_MARGIN: f32 = 0.2;
/// A body within this share of its slack does not move the camera at all.
const STILL_SHARE: f32 = 0.6;

/// The upright cylinder that holds the subject.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub middle: Vec3,
    pub height: f32,
    pub radius: f32,
    /// The subject's centre while it is in the cylinder.
    rest: Vec3,
}

/// How far the subject reaches from its centre at one moment.
struct Reach {
    centre: Vec3,
    below: f32,
    above: f32,
    around: f32,
}

impl Default for Framing {
    /// A person who stands at the origin.
    fn default() -> Self {
        Self { middle: Vec3::Y * 0.85, height: 1.7, radius: 0.5, rest: Vec3::Y * 0.85 }
    }
}

impl Framing {
    /// Frames the subject as it is at `times`, if it is there.
    pub(super) fn of(subject: Subject, times: &[f64]) -> Option<Self> {
        let reaches: Vec<Reach> = times.iter().filter_map(|&time| Reach::of(subject, time)).collect();
        let usual = |share, part: fn(&Reach) -> f32| quantile(&mut reaches.iter().map(part).collect::<Vec<_>>(), share);

        let centres: Vec<Vec3> = reaches.iter().map(|reach| reach.centre).collect();
        let rest = median_point(&centres)?.with_y(usual(CROUCHED_SHARE, |reach| reach.centre.y)?);
        let below = usual(HELD_SHARE, |reach| reach.below)?;
        let above = usual(HELD_SHARE, |reach| reach.above)?;
        let around = usual(HELD_SHARE, |reach| reach.around)?;
        let above = above + HEADROOM * (below + above);

        let extent = (below + above).max(2.0 * around);
        // A lone point has no extent to fill the picture with.
        let least = if extent > 0.0 { THINNEST * extent } else { Self::default().height };
        let middle = rest + Vec3::Y * (above - below) / 2.0;
        let framing = Self { middle, height: (below + above).max(least), radius: around.max(least / 2.0), rest };
        (middle.is_finite() && framing.height.is_normal() && framing.radius.is_normal()).then_some(framing)
    }

    /// Where to look so that a subject at `centre` is in the middle of the picture.
    pub(super) fn tracked(&self, centre: Vec3) -> Vec3 {
        self.middle + (centre - self.rest)
    }

    /// Where to look so that a subject at `centre` stays in the picture, moving the camera no more than that needs.
    pub(super) fn followed(&self, centre: Vec3, lens: &Lens) -> Vec3 {
        let half_view = lens.centre / lens.scale();
        let margin = half_view - Vec2::new(self.radius, self.height / 2.0);
        // A wide picture's sides are for the HUD, so the margin counts only as far as in a square one.
        let margin = margin.min(Vec2::splat(half_view.y - self.radius / 2.0));
        let slack = USABLE_MARGIN * margin.max(LEAST_MARGIN * half_view);
        // Coming nearer, a body sinks in the picture by the camera's tilt, and grows by perspective.
        let sinking = lens.forward().y.abs() + half_view.y / lens.distance;
        let across = lens.world_from_view.x_axis;
        let axes = [(across, slack.x), (Vec3::Y, slack.y), (Vec3::Y.cross(across), slack.y / sinking)];
        let strayed = centre - self.rest;
        self.middle + axes.into_iter().map(|(axis, slack)| axis * follow(strayed.dot(axis), slack)).sum::<Vec3>()
    }
}

/// How far the camera goes after a body that has strayed. It starts gently, never lags by as much as `slack`, and
/// closes in on a body that has gone far.
fn follow(strayed: f32, slack: f32) -> f32 {
    let beyond = (strayed.abs() / slack - STILL_SHARE).max(0.0);
    strayed * (1.0 - 1.0 / (1.0 + beyond * beyond))
}

impl Reach {
    fn of(subject: Subject, time: f64) -> Option<Self> {
        let mut reach = Self { centre: subject.centre_at(time)?, below: 0.0, above: 0.0, around: 0.0 };
        let counted_depth = if subject.is_solid() { 1.0 } else { 0.0 };
        for point in subject.actors(time).flat_map(|actor| credible_points(actor.body, actor.frame)) {
            let offset = point - reach.centre;
            reach.below = reach.below.max(-offset.y);
            reach.above = reach.above.max(offset.y);
            reach.around = reach.around.max(offset.x.hypot(offset.z * counted_depth));
        }
        Some(reach)
    }
}
