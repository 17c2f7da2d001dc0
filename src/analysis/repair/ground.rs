//! Levels the floor and puts it at y = 0.

use std::cmp::Reverse;

use glam::{Mat2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Editor, Refusal};
use crate::analysis::floor::Floor;
use crate::analysis::landmarks::sampled_frames;
use crate::model::stats::median;
use crate::model::{Body, Recording, Role};

/// A share of the body's size. With the shoulders this far from the ankles, a person stands straight.
const STRAIGHT: f32 = 0.7;
/// Slopes. People who stand straight lean by up to 5 degrees, and sensors are tilted by up to 35.
const USUAL_LEAN: f32 = 0.09;
const STEEPEST_TILT: f32 = 0.7;
/// A share of the body's size. Even in exact data, the heights of heel and toe differ by this much.
const LEAST_SCATTER: f32 = 0.002;
/// A share of the body's size. Footholds that spread less than this show how the two feet differ, and not a slope.
const TELLING_DISTANCE: f32 = 0.15;
/// Radians, and a share of the body's size: no floor is known better than this.
const NEGLIGIBLE: f32 = 1e-4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grounded {
    pub degrees: f32,
    /// How far the floor went up, or down if negative.
    pub rise: f32,
}

/// Turns and shifts every body alike, by the floor under the one that is seen longest and shows a floor. None if that
/// floor is in place already.
pub fn ground(editor: &mut Editor) -> Result<Option<Grounded>, Refusal> {
    let take = editor.take();
    let mut bodies: Vec<&Body> = take.bodies.iter().collect();
    bodies.sort_by_key(|body| Reverse(body.frames().len()));
    let first_floor = |found: Result<_, Refusal>, body| found.or_else(|_| floor_of(take, body));
    let (centre, normal) = bodies.into_iter().fold(Err("there is no body"), first_floor)?;
    let (tilt, rise) = (normal.xz().length().asin(), -(centre.y + take.reading.origin.y as f32));
    if tilt < NEGLIGIBLE && rise.abs() < NEGLIGIBLE * take.bodies[0].size {
        return Ok(None);
    }
    // Not `from_rotation_arc`, which takes a turn of under a twentieth of a degree for none.
    editor.move_world(Quat::from_scaled_axis(normal.cross(Vec3::Y).normalize_or_zero() * tilt), centre);
    Ok(Some(Grounded { degrees: tilt.to_degrees(), rise }))
}

/// A point of the floor amid the footholds, and its normal. Feet show the slope only in the directions in which they
/// wandered far; in the others, the way in which the body stands has to do.
fn floor_of(take: &Recording, body: &Body) -> Result<(Vec3, Vec3), Refusal> {
    let floor = Floor::under(take, body)?;
    let scatter = floor.scatter.max(LEAST_SCATTER * body.size);
    let soles = sampled_frames(body).filter_map(|frame| floor.soles(body, frame)).flatten();
    let footholds: Vec<Vec3> = soles.filter(|&sole| floor.plane_height(sole).abs() <= 3.0 * scatter).collect();
    let middle = footholds.iter().sum::<Vec3>() / footholds.len() as f32;
    let offsets = footholds.iter().map(|&foot| (foot - middle).xz());
    let wandered = offsets.map(|to| Mat2::from_cols(to * to.x, to * to.y)).sum::<Mat2>() / footholds.len() as f32;
    // Squared, so that the trust in the feet goes quickly from none to full as they wander past that distance.
    let (wandered, doubt) = (wandered * wandered, Mat2::IDENTITY * (TELLING_DISTANCE * body.size).powi(4));

    let (of_feet, of_stance) = (lean(floor.normal()), stance_lean(body).unwrap_or_default());
    let lean = of_stance + (wandered + doubt).inverse() * wandered * (of_feet - of_stance);
    let normal = Vec3::new(lean.x, 1.0, lean.y).normalize();
    let height =
        median(footholds.iter().map(|&foot| (foot - middle).dot(normal))).ok_or("no foot rests on the floor")?;
    Ok((middle + normal * height, normal))
}

/// How the body leans when it stands straight, if that is more than people do on a level floor.
fn stance_lean(body: &Body) -> Option<Vec2> {
    let poses = sampled_frames(body).map(|frame| body.pose(frame));
    let spans = poses.filter_map(|pose| Some(pose.middle(&[Role::Shoulder])? - pose.middle(&[Role::Ankle])?));
    let leans = spans.filter(|span| span.length() > STRAIGHT * body.size && span.y > 0.0).map(lean);
    let leans: Vec<Vec2> = leans.filter(|lean| lean.length() < STEEPEST_TILT).collect();
    let usual = Vec2::new(median(leans.iter().map(|lean| lean.x))?, median(leans.iter().map(|lean| lean.y))?);
    (usual.length() > USUAL_LEAN).then_some(usual)
}

/// How far a direction goes sideways for each unit that it goes up.
fn lean(up: Vec3) -> Vec2 {
    up.xz() / up.y
}
