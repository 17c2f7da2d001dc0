//! Which way is up, from the order in which a body's parts usually stand.

use glam::{DVec3, Mat3, Quat, Vec3};
use itertools::Itertools;

use crate::body::poses::{self, Poses};
use crate::body::{Anatomy, fit};
use crate::container::Metadata;
use crate::detect::verdict::Verdict;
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
/// A body that points along a customary axis in this share of the poses may be standing then, and lying otherwise.
const MIN_STANDING_SHARE: f32 = 0.15;
/// An axis is inferred from this share of the poses, or else needs a floor to bear it out.
const MIN_SURE_SHARE: f32 = 0.5;
/// Within this many body heights of zero, a level is the floor.
const FLOOR_TOLERANCE: f32 = 0.08;
/// A lying body is no thicker than this many body heights.
const LYING_THICKNESS: f32 = 0.3;
/// A lying body's hips move less than this many body heights.
const LYING_TRAVEL: f32 = 0.15;
/// A bed or a bench is no higher than this many body heights, and no sensor sees a whole body from so near.
const MAX_BED_HEIGHT: f32 = 0.45;

/// The poses without their depth, unless that has the scale of x and y.
pub fn to_scale(poses: &Poses, space: Space) -> Poses {
    if space == Space::Solid { poses.clone() } else { poses.flattened() }
}

pub fn decide(skeleton: &Skeleton, poses: &Poses, space: Space, metadata: &Metadata) -> Verdict<Up> {
    if let Some(up) = metadata.up {
        return Verdict::new(up, Basis::Declared, "the file's format or its force plates give this axis");
    }
    let (poses, is_solid) = (&to_scale(poses, space), space == Space::Solid);
    // The first is what files of this kind usually have.
    let customary: &[Up] = match is_solid {
        true => &[metadata.usual_up.unwrap_or(Up::Y), Up::Y, Up::Z, Up::IMAGE],
        // A picture has no rows below zero, so such data has been turned upright already.
        false if poses.level(Vec3::Y, 0.95) < 0.0 => &[Up::Y],
        false => &[Up::IMAGE, Up::Y],
    };
    let assumed = |evidence| Verdict::new(customary[0], Basis::Assumed, evidence);
    let directions = poses.iter().filter_map(|pose| direction(skeleton, pose)).collect_vec();
    if directions.is_empty() {
        return assumed("no joint shows which way is up, and this axis is usual for such data");
    }
    let aligned = |up: Up| directions.iter().filter(|own| own.dot(up.vector()) > MIN_ALIGNMENT).count();
    let share = |up: Up| aligned(up) as f32 / directions.len() as f32;
    let total: Vec3 = directions.iter().sum();
    let nearest = Up::all().max_by(|a, b| total.dot(a.vector()).total_cmp(&total.dot(b.vector()))).unwrap_or(Up::Y);
    let mut likelier = customary.iter().copied().take_while(|up| *up != nearest);
    let standing = likelier.find(|up| share(*up) >= MIN_STANDING_SHARE && up.axis != nearest.axis);
    let up = standing.filter(|_| !stands_on_floor(skeleton, poses, nearest)).unwrap_or(nearest);
    let evidence = format!("the body points along {up} in {:.0}% of the sampled poses", 100.0 * share(up));
    if !(is_solid || customary.contains(&up) && share(up) >= MIN_SURE_SHARE) {
        assumed("the body is seldom upright, and in image coordinates y usually points down")
    } else if is_solid && let Some(floor) = lies_on(skeleton, poses, up, customary, metadata.origin != DVec3::ZERO) {
        Verdict::new(floor, Basis::Unsure, format!("the body points along {up} but may be lying down"))
    } else if share(up) >= MIN_SURE_SHARE || share(up) >= MIN_STANDING_SHARE && stands_on_floor(skeleton, poses, up) {
        Verdict::new(up, Basis::Inferred, evidence)
    } else {
        Verdict::new(up, Basis::Unsure, evidence.replace(" in ", " in only "))
    }
}

/// Whether x and y are a place in a picture, with a depth that only distorts the body.
pub fn is_image_with_depth(skeleton: &Skeleton, poses: &Poses) -> bool {
    /// True depth helps a body's proportions; a guessed one does not, give or take this much misfit.
    const TOLERANCE: f32 = 0.1;
    let flat = poses.flattened();
    let is_normalised = || poses.level(Vec3::X, 0.95).max(poses.level(Vec3::Y, 0.95)) < 1.1;
    let misfits = || fit::misfit(skeleton, &flat).zip(fit::misfit(skeleton, poses));
    poses.could_be_image_with_depth()
        && hangs_down(skeleton, &flat).unwrap_or_else(is_normalised)
        && misfits().is_some_and(|(flat, solid)| flat < solid + TOLERANCE)
}

/// Whether x and y show a person in a picture, while z keeps no bone steady: it is a score, or a depth on another scale.
pub fn has_stray_depth(skeleton: &Skeleton, poses: &Poses) -> bool {
    let flat = poses.flattened();
    let is_in_picture = [Vec3::X, Vec3::Y].into_iter().all(|axis| poses.level(axis, 0.05) > 0.0);
    let misfits = || fit::misfit(skeleton, &flat).zip(fit::misfit(skeleton, poses));
    is_in_picture
        && hangs_down(skeleton, &flat) == Some(true)
        && misfits().is_some_and(|(flat, solid)| solid > fit::GOOD_MISFIT.max(2.0 * flat))
}

/// Whether the head has less y than the feet, as in a picture.
fn hangs_down(skeleton: &Skeleton, poses: &Poses) -> Option<bool> {
    Some(poses::mean(poses.iter().filter_map(|pose| direction(skeleton, pose)))?.y < 0.0)
}

/// The turn that undoes a sensor's tilt: it stands the body's tallest poses straight.
pub fn levelling(skeleton: &Skeleton, poses: &Poses, world_from_source: Mat3) -> Option<Mat3> {
    let span = |pose| {
        let place = |roles: &[Role]| Anatomy::of(skeleton).place(pose, roles, None);
        Some(world_from_source * (place(&[Neck, Chest, Shoulder])? - place(&[Ankle]).or(place(&HIPS))?))
    };
    let mut spans = poses.iter().filter_map(span).collect_vec();
    spans.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let tallest: Vec3 = spans.iter().take(spans.len().div_ceil(2)).sum();
    Some(Mat3::from_quat(Quat::from_rotation_arc(tallest.try_normalize()?, Vec3::Y)))
}

/// From the feet towards the head.
fn direction(skeleton: &Skeleton, pose: &[Vec3]) -> Option<Vec3> {
    let place = |roles: &[Role]| Anatomy::of(skeleton).place(pose, roles, None);
    let (upper, hips, knees, feet) = (place(&UPPER_BODY), place(&HIPS), place(&[Knee]), place(&FEET));
    let along = |from: Option<Vec3>, to: Option<Vec3>| (to? - from?).try_normalize();
    let trunk = along(hips.or(place(&[Spine])), upper)
        .or_else(|| along(knees.or(feet), upper))
        .or_else(|| along(place(&[Shoulder, Chest]), place(&[Head, Nose, Eye, Ear])));
    let legs = along(feet.or(knees), hips).or_else(|| along(feet, knees));
    (trunk.unwrap_or_default() + LEG_WEIGHT * legs.unwrap_or_default()).try_normalize()
}

pub fn stands_on_floor(skeleton: &Skeleton, poses: &Poses, up: Up) -> bool {
    let feet = poses.iter().filter_map(|pose| Some(Anatomy::of(skeleton).place(pose, &FEET, None)?.dot(up.vector())));
    median(feet).zip(fit::stature(skeleton, poses)).is_some_and(|(feet, height)| feet.abs() < FLOOR_TOLERANCE * height)
}

/// The true up of a body that points along `along`, if the scene suggests that it is lying. A pose alone cannot tell.
/// On a map, zero is neither a floor nor a sensor.
fn lies_on(skeleton: &Skeleton, poses: &Poses, along: Up, customary: &[Up], is_on_a_map: bool) -> Option<Up> {
    let (anatomy, height) = (Anatomy::of(skeleton), fit::stature(skeleton, poses)?);
    let hips: Vec<Vec3> = poses.iter().filter_map(|pose| anatomy.place(pose, &HIPS, None)).collect();
    let [low, high] = poses::bounds(&hips)?;
    if low.distance(high) > LYING_TRAVEL * height || stands_on_floor(skeleton, poses, along) {
        return None;
    }
    let across = || customary.iter().copied().filter(|floor| floor.axis != along.axis);
    let levels = |floor: &Up| [0.05, 0.8].map(|share| poses.level(floor.vector(), share) / height);
    let has_feet = poses.iter().all(|pose| anatomy.place(pose, &FEET, None).is_some());
    let rests_above_zero = |floor: &Up| {
        let ([lowest, highest], ceiling) = (levels(floor), if has_feet { MAX_BED_HEIGHT } else { FLOOR_TOLERANCE });
        !floor.negative && (0.0..ceiling).contains(&lowest) && highest - lowest < LYING_THICKNESS
    };
    // A depth sensor looks along z with y vertical, so a body ahead of it stands along y or not at all.
    let centre = low.midpoint(high);
    let is_ahead_of_sensor = along.axis != Axis::Y
        && skeleton.is_anatomical()
        && poses.level(Vec3::Z, 0.05) > MAX_BED_HEIGHT * height
        && centre.z > centre.x.hypot(centre.y);
    let by_scene = across().find(rests_above_zero).or(is_ahead_of_sensor.then_some(Up::Y)).filter(|_| !is_on_a_map);
    // A rare axis needs a floor or a walk to bear it out. Otherwise the body lies on its flattest side.
    let thickness = |floor: &Up| (levels(floor)[1] - levels(floor)[0]).to_bits();
    by_scene.or_else(|| across().filter(|floor| !floor.negative && !customary.contains(&along)).min_by_key(thickness))
}
