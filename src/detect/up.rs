//! Which way is up, from the order in which a body's parts usually stand.

use glam::{Mat3, Quat, Vec3};

use super::fit;
use super::poses::{self, Poses};
use crate::model::Role::{self, *};
use crate::model::stats::median;
use crate::model::{Axis, Basis, Skeleton, Space, Up};

const UPPER_BODY: [Role; 8] = [Head, Nose, Eye, Ear, Neck, Chest, Clavicle, Shoulder];
const HIPS: [Role; 2] = [Pelvis, Hip];
const FEET: [Role; 3] = [Ankle, Heel, Foot];
/// Legs count for less than the trunk: people sit, and trackers invent the legs that they cannot see.
const LEG_WEIGHT: f32 = 0.35;
/// An axis wins a pose when the body is within about 41 degrees of it.
const MIN_ALIGNMENT: f32 = 0.75;
/// The share of poses in which a body must stand along a customary axis for that to win over one it lies along.
const MIN_STANDING_SHARE: f32 = 0.15;
/// Within this many body heights of zero, a level is the floor.
const FLOOR_TOLERANCE: f32 = 0.08;
/// A lying body is no thicker than this many body heights.
const LYING_THICKNESS: f32 = 0.3;
/// A lying body's hips move less than this many body heights.
const LYING_TRAVEL: f32 = 0.15;

pub struct Upright {
    pub up: Up,
    pub basis: Basis,
    pub evidence: String,
}

/// `habit` is what files of this kind usually have.
pub fn infer(skeleton: &Skeleton, poses: &Poses, space: Space, habit: Up) -> Upright {
    let flattened;
    let (poses, habit) = if space == Space::Solid {
        (poses, habit)
    } else {
        flattened = poses.flattened();
        (&flattened, Up::IMAGE)
    };
    let upright = |up, basis, evidence: &str| Upright { up, basis, evidence: evidence.into() };
    let directions: Vec<Vec3> = poses.iter().filter_map(|pose| direction(skeleton, pose)).collect();
    if directions.is_empty() {
        return upright(habit, Basis::Assumed, "no joint tells, and this is usual for such data");
    }
    let share = |up: &Up| {
        directions.iter().filter(|direction| direction.dot(up.vector()) > MIN_ALIGNMENT).count() as f32
            / directions.len() as f32
    };
    let total: Vec3 = directions.iter().sum();
    let nearest = Up::all().max_by(|a, b| total.dot(a.vector()).total_cmp(&total.dot(b.vector()))).unwrap_or(habit);
    let customary = if space == Space::Solid { vec![habit, Up::Y, Up::Z, Up::IMAGE] } else { vec![habit, Up::Y] };
    let standing = customary.iter().find(|up| share(up) >= MIN_STANDING_SHARE && up.axis != nearest.axis);
    let up = *standing.filter(|_| !stands_on_floor(skeleton, poses, nearest)).unwrap_or(&nearest);
    let evidence = format!("the body points along {up} in {:.0}% of the sampled poses", 100.0 * share(&up));
    if space != Space::Solid && !(customary.contains(&up) && share(&up) >= MIN_STANDING_SHARE) {
        upright(habit, Basis::Assumed, "the body is not upright in the picture, whose rows count from the top")
    } else if share(&up) < MIN_STANDING_SHARE {
        upright(up, Basis::Unsure, "the body leans between two axes")
    } else if let Some(floor) = lies_on(skeleton, poses, up).filter(|_| space == Space::Solid) {
        upright(floor, Basis::Unsure, &format!("the body points along {up} but seems to be lying down"))
    } else {
        upright(up, Basis::Inferred, &evidence)
    }
}

/// Whether x and y are a place in a picture, with a depth that only distorts the body.
pub fn is_image_with_depth(skeleton: &Skeleton, poses: &Poses) -> bool {
    /// True depth helps a body's proportions; a guessed one does not, give or take this much misfit.
    const TOLERANCE: f32 = 0.1;
    if !poses.could_be_image_with_depth() {
        return false;
    }
    let flat = poses.flattened();
    let hangs_down = match poses::mean(flat.iter().filter_map(|pose| direction(skeleton, pose))) {
        Some(direction) => direction.y < 0.0,
        None => poses.level(Vec3::X, 0.95).max(poses.level(Vec3::Y, 0.95)) < 1.1,
    };
    let misfits = fit::misfit(skeleton, &flat).zip(fit::misfit(skeleton, poses));
    hangs_down && misfits.is_some_and(|(flat, solid)| flat < solid + TOLERANCE)
}

/// The turn that undoes a sensor's tilt: it stands the body's tallest poses straight.
pub fn levelling(skeleton: &Skeleton, poses: &Poses, world_from_source: Mat3) -> Option<Mat3> {
    let mut spans: Vec<Vec3> = (poses.iter())
        .filter_map(|pose| {
            let place = |roles: &[Role]| poses::place(skeleton, pose, roles, None);
            Some(world_from_source * (place(&[Neck, Chest, Shoulder])? - place(&[Ankle]).or(place(&HIPS))?))
        })
        .collect();
    spans.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let tallest: Vec3 = spans.iter().take(spans.len().div_ceil(2)).sum();
    Some(Mat3::from_quat(Quat::from_rotation_arc(tallest.try_normalize()?, Vec3::Y)))
}

/// From the feet towards the head.
fn direction(skeleton: &Skeleton, pose: &[Vec3]) -> Option<Vec3> {
    let place = |roles: &[Role]| poses::place(skeleton, pose, roles, None);
    let (upper, hips, knees, feet) = (place(&UPPER_BODY), place(&HIPS), place(&[Knee]), place(&FEET));
    let along = |from: Option<Vec3>, to: Option<Vec3>| (to? - from?).try_normalize();
    let trunk = along(hips.or(place(&[Spine])), upper)
        .or_else(|| along(knees.or(feet), upper))
        .or_else(|| along(place(&[Shoulder, Chest]), place(&[Head, Nose, Eye, Ear])));
    let legs = along(feet.or(knees), hips).or_else(|| along(feet, knees));
    (trunk.unwrap_or_default() + LEG_WEIGHT * legs.unwrap_or_default()).try_normalize()
}

fn stands_on_floor(skeleton: &Skeleton, poses: &Poses, up: Up) -> bool {
    let feet = poses.iter().filter_map(|pose| Some(poses::place(skeleton, pose, &FEET, None)?.dot(up.vector())));
    median(feet).zip(fit::stature(skeleton, poses)).is_some_and(|(feet, height)| feet.abs() < FLOOR_TOLERANCE * height)
}

/// The true up of a body that points along `along`, if the scene suggests that it is lying. A pose alone cannot tell.
fn lies_on(skeleton: &Skeleton, poses: &Poses, along: Up) -> Option<Up> {
    let height = fit::stature(skeleton, poses)?;
    let hips: Vec<Vec3> = poses.iter().filter_map(|pose| poses::place(skeleton, pose, &HIPS, None)).collect();
    let [low, high] = poses::bounds(&hips)?;
    if low.distance(high) > LYING_TRAVEL * height || stands_on_floor(skeleton, poses, along) {
        return None;
    }
    let rests_on_zero = |floor: &Up| {
        let [lowest, highest] = [0.05, 0.8].map(|share| poses.level(floor.vector(), share) / height);
        floor.axis != along.axis && (0.0..FLOOR_TOLERANCE).contains(&lowest) && highest < LYING_THICKNESS
    };
    // A depth sensor looks along z with y vertical, so a body ahead of it stands along y or not at all.
    let centre = low.midpoint(high);
    let is_ahead_of_sensor = along.axis != Axis::Y
        && skeleton.is_anatomical()
        && poses.level(Vec3::Z, 0.05) > 0.4 * height
        && centre.z > centre.x.hypot(centre.y);
    [Up::Y, Up::Z].into_iter().find(rests_on_zero).or(is_ahead_of_sensor.then_some(Up::Y))
}
