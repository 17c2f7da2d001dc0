//! How much room the target needs, and how the camera keeps it in view.

use glam::{Vec2, Vec3};

use super::target::{Extent, Target, median_point};
use crate::model::stats::quantile;
use crate::viewer::Lens;

/// The share of poses that the framing holds whole. The rest are brief reaches, which the picture's margin takes.
const HELD_SHARE: f32 = 0.85;
/// The share of poses that are lower than the height to look at: standing sets it, not the squats in between.
const CROUCHED_SHARE: f32 = 0.75;
/// Neither side of the cylinder is less than this share of the other.
const THINNEST: f32 = 0.05;
/// The target may outgrow its framing by this factor before the camera backs away.
const OUTGROWTH: f32 = 1.1;
/// Outstretched arms reach this share of a person's height, and are no reason to back away.
const ARM_REACH: f32 = 0.55;
/// The share of the picture's margin that a moving body may use. Limbs and pads need the rest.
const USABLE_MARGIN: f32 = 0.7;
/// The share of the view that a body may stray in when it is too large to have a margin.
const LEAST_MARGIN: f32 = 0.1;
/// A body within this share of its slack does not move the camera at all.
const STILL_SHARE: f32 = 0.6;

/// The upright cylinder that holds the target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub middle: Vec3,
    pub height: f32,
    pub radius: f32,
    /// The target's centre while it is in the cylinder.
    rest: Vec3,
}

impl Default for Framing {
    /// A person who stands at the origin.
    fn default() -> Self {
        Self { middle: Vec3::Y * 0.85, height: 1.7, radius: 0.5, rest: Vec3::Y * 0.85 }
    }
}

impl Framing {
    /// Frames the target as it is at `times`, if it is there.
    pub(super) fn of(target: Target, times: &[f64]) -> Option<Self> {
        let extents: Vec<Extent> = times.iter().filter_map(|&time| target.extent_at(time)).collect();
        let usual =
            |share, part: fn(&Extent) -> f32| quantile(&mut extents.iter().map(part).collect::<Vec<_>>(), share);
        let centres: Vec<Vec3> = extents.iter().map(|extent| extent.centre).collect();
        let held = Extent {
            centre: median_point(&centres)?.with_y(usual(CROUCHED_SHARE, |extent| extent.centre.y)?),
            below: usual(HELD_SHARE, |extent| extent.below)?,
            above: usual(HELD_SHARE, |extent| extent.above)?,
            around: usual(HELD_SHARE, |extent| extent.around)?,
        };
        let longest = held.height().max(2.0 * held.around);
        // A lone point has no extent to fill the picture with.
        let least = if longest > 0.0 { THINNEST * longest } else { Self::default().height };
        let (middle, height, radius) = (held.middle(), held.height().max(least), held.around.max(least / 2.0));
        let is_sound = middle.is_finite() && height.is_normal() && radius.is_normal();
        is_sound.then_some(Self { middle, height, radius, rest: held.centre })
    }

    /// Large enough for a target that has stood up, or for people who have drawn apart.
    pub(super) fn grown_for(self, now: Extent) -> Self {
        let height = self.height.max(now.height() / OUTGROWTH);
        let overreach = now.around / OUTGROWTH - self.radius.max(ARM_REACH * height);
        let radius = (self.radius + 2.0 * overreach).min(now.around / OUTGROWTH).max(self.radius);
        Self { height, radius, ..self }
    }

    /// Where to look so that the target is in the middle of the picture.
    pub(super) fn tracked(self, now: Extent) -> Vec3 {
        self.middle + (now.centre - self.rest)
    }

    /// Where to look so that the target stays in the picture, moving the camera no more than that needs.
    pub(super) fn followed(self, now: Extent, lens: &Lens) -> Vec3 {
        let half_view = lens.centre / lens.scale();
        let margin = half_view - Vec2::new(self.radius.max(now.around), self.height.max(now.height()) / 2.0);
        // The sides of a wide picture are for the HUD, so the margin counts only as far as in a square one.
        let margin = margin.min(Vec2::splat(half_view.y - self.radius / 2.0));
        let slack = USABLE_MARGIN * margin.max(LEAST_MARGIN * half_view);
        // Coming nearer, a body sinks in the picture by the camera's tilt, and grows by perspective.
        let sinking = lens.forward().y.abs() + half_view.y / lens.distance;

        let mut strayed = now.middle() - self.middle;
        // A body that crouches is still inside the cylinder.
        let spare_height = (self.height - now.height()).max(0.0) / 2.0;
        strayed.y -= strayed.y.clamp(-spare_height, spare_height);

        let across = lens.world_from_view.x_axis;
        let axes = [(across, slack.x), (Vec3::Y, slack.y), (Vec3::Y.cross(across), slack.y / sinking)];
        self.middle + axes.into_iter().map(|(axis, slack)| axis * follow(strayed.dot(axis), slack)).sum::<Vec3>()
    }
}

/// How far the camera goes after a body that has strayed. It starts gently, never lags by as much as `slack`, and
/// closes in on a body that has gone far.
fn follow(strayed: f32, slack: f32) -> f32 {
    let beyond = (strayed.abs() / slack - STILL_SHARE).max(0.0);
    strayed * (1.0 - 1.0 / (1.0 + beyond * beyond))
}
