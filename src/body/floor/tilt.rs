//! Which way is truly up.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::{MAX_SLOPE, ON_PLANE, Plane};
use crate::body::{Measurements, poses, sampled_frames};
use crate::model::Role;
use crate::model::stats::median;

/// A share of the body's size. With the shoulders this far from the ankles, a person stands straight.
const STRAIGHT: f32 = 0.7;
/// A slope. People who stand straight lean by up to 5 degrees.
const MAX_STANDING_LEAN: f32 = 0.09;
/// A share of the body's size. Footholds that spread less than this show how the two feet differ, and not a slope.
const TELLING_DISTANCE: f32 = 0.15;

impl Plane {
    /// This plane, turned about the middle of the `soles` that lie on it. Feet show the slope only in the directions in
    /// which they wandered far; in the others, the way in which the body stands has to do.
    pub(super) fn levelled(self, measured: &Measurements, mut soles: Vec<Vec3>, scatter: f32) -> Option<Self> {
        soles.retain(|&sole| self.height(sole).abs() <= (3.0 * scatter).max(ON_PLANE * measured.size / 2.0));
        let middle = poses::mean(soles.iter().copied())?;
        let offsets = soles.iter().map(|&sole| (sole - middle).xz());
        let wandered = offsets.map(|to| Mat2::from_cols(to * to.x, to * to.y)).sum::<Mat2>() / soles.len() as f32;
        // Squared, so that the trust in the feet goes quickly from none to full as they wander past that distance.
        let (wandered, doubt) = (wandered * wandered, Mat2::IDENTITY * (TELLING_DISTANCE * measured.body.size).powi(4));
        let of_stance = stance_slope(measured).unwrap_or_default();
        let slope = of_stance + (wandered + doubt).inverse() * wandered * (self.slope - of_stance);
        let height = median(soles.iter().map(|&sole| Self { through: middle, slope }.height(sole)))?;
        Some(Self { through: middle + Vec3::Y * height, slope })
    }
}

/// The slope on which the body stands straight, if it leans more than people do on a level floor.
fn stance_slope(Measurements { anatomy, body, .. }: &Measurements) -> Option<Vec2> {
    let (shoulders, ankles) = (anatomy.shoulders()?, anatomy.midpoint(Role::Ankle, &[])?);
    let spans = sampled_frames(body).filter_map(|frame| Some(shoulders.at(body, frame)? - ankles.at(body, frame)?));
    let slopes = spans.filter(|span| span.length() > STRAIGHT * body.size && span.y > 0.0).map(|up| -up.xz() / up.y);
    let slopes: Vec<Vec2> = slopes.filter(|slope| slope.length() < MAX_SLOPE).collect();
    let usual = Vec2::new(median(slopes.iter().map(|slope| slope.x))?, median(slopes.iter().map(|slope| slope.y))?);
    (usual.length() > MAX_STANDING_LEAN).then_some(usual)
}
