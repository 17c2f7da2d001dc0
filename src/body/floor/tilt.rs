//! Which way is truly up, for turning a take until its floor is level.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::Floor;
use crate::body::{Anatomy, sampled_frames};
use crate::model::stats::median;
use crate::model::{Body, Role};

/// A share of the body's size. With the shoulders this far from the ankles, a person stands straight.
const STRAIGHT: f32 = 0.7;
/// Slopes. People who stand straight lean by up to 5 degrees, and sensors are tilted by up to 35.
const USUAL_LEAN: f32 = 0.09;
const STEEPEST_TILT: f32 = 0.7;
/// A share of the body's size. Even in exact data, the heights of heel and toe differ by this much.
const LEAST_SCATTER: f32 = 0.002;
/// A share of the body's size. Footholds that spread less than this show how the two feet differ, and not a slope.
const TELLING_DISTANCE: f32 = 0.15;

impl Floor {
    /// A point of the floor amid the footholds, and its normal. Feet show the slope only in the directions in which they
    /// wandered far; in the others, the way in which the body stands has to do.
    pub fn centre_and_normal(&self, body: &Body) -> Result<(Vec3, Vec3), &'static str> {
        let scatter = self.scatter.max(LEAST_SCATTER * body.size);
        let soles = sampled_frames(body).filter_map(|frame| self.soles(body, frame)).flatten();
        let footholds: Vec<Vec3> = soles.filter(|&sole| self.plane_height(sole).abs() <= 3.0 * scatter).collect();
        let middle = footholds.iter().sum::<Vec3>() / footholds.len() as f32;
        let offsets = footholds.iter().map(|&foot| (foot - middle).xz());
        let wandered = offsets.map(|to| Mat2::from_cols(to * to.x, to * to.y)).sum::<Mat2>() / footholds.len() as f32;
        // Squared, so that the trust in the feet goes quickly from none to full as they wander past that distance.
        let (wandered, doubt) = (wandered * wandered, Mat2::IDENTITY * (TELLING_DISTANCE * body.size).powi(4));

        let (of_feet, of_stance) = (lean(self.normal()), stance_lean(body).unwrap_or_default());
        let lean = of_stance + (wandered + doubt).inverse() * wandered * (of_feet - of_stance);
        let normal = Vec3::new(lean.x, 1.0, lean.y).normalize();
        let height =
            median(footholds.iter().map(|&foot| (foot - middle).dot(normal))).ok_or("no foot rests on the floor")?;
        Ok((middle + normal * height, normal))
    }
}

/// How the body leans when it stands straight, if that is more than people do on a level floor.
fn stance_lean(body: &Body) -> Option<Vec2> {
    let anatomy = Anatomy::of(&body.skeleton);
    let place = |frame, role| anatomy.place(body.pose(frame).points(), &[role], None);
    let spans =
        sampled_frames(body).filter_map(|frame| Some(place(frame, Role::Shoulder)? - place(frame, Role::Ankle)?));
    let leans = spans.filter(|span| span.length() > STRAIGHT * body.size && span.y > 0.0).map(lean);
    let leans: Vec<Vec2> = leans.filter(|lean| lean.length() < STEEPEST_TILT).collect();
    let usual = Vec2::new(median(leans.iter().map(|lean| lean.x))?, median(leans.iter().map(|lean| lean.y))?);
    (usual.length() > USUAL_LEAN).then_some(usual)
}

/// How far a direction goes sideways for each unit that it goes up.
fn lean(up: Vec3) -> Vec2 {
    up.xz() / up.y
}
