//! One reading for two files that are in one space.

use std::sync::Arc;

use crate::model::{Basis, Reading, Recording, Skeleton, Topic};

/// A poor prediction is still nearer to the right size than this, which is halfway from centimetres to inches.
const MAX_SIZE_RATIO: f32 = 1.6;

/// Reads `take` as the reference was read, in whatever was only guessed about it. A guess that differs from file to
/// file would stand an upside-down prediction on its feet. Returns a sentence for each guess that was overruled.
pub fn share_reading(reference: &Recording, take: &mut Recording) -> Vec<String> {
    let mut warnings = reread(reference, take, is_guessed(take, Topic::Unit));
    if is_guessed(take, Topic::Skeleton) {
        share_skeletons(reference, take, |own, theirs| !has_own_names(own, theirs));
    }
    let ratio = take.reading.fps / reference.reading.fps;
    if [reference, take].iter().any(|take| basis(take, Topic::Fps) == Some(Basis::Assumed)) && ratio != 1.0 {
        warnings.push("one of the takes states no frame rate, so both are played at the reference's".into());
        super::retime(take, |time| time * ratio);
    }
    warnings
}

/// Gives the reference's skeleton to bodies with as many joints, if nothing showed what theirs are.
pub fn share_names(reference: &Recording, take: &mut Recording) {
    let is_unsure = basis(take, Topic::Skeleton) == Some(Basis::Unsure);
    share_skeletons(reference, take, |own, _| is_unsure || is_numbered(own));
}

fn share_skeletons(reference: &Recording, take: &mut Recording, yields: impl Fn(&Skeleton, &Skeleton) -> bool) {
    for (body, theirs) in take.bodies.iter_mut().zip(&reference.bodies) {
        if body.joint_count() == theirs.joint_count() && yields(&body.skeleton, &theirs.skeleton) {
            body.skeleton = Arc::clone(&theirs.skeleton);
        }
    }
}

/// As `share_reading`, for the axes alone. A prediction in metres of a truth in millimetres keeps its own unit.
pub fn share_axes(reference: &Recording, take: &mut Recording) -> Vec<String> {
    let ratio = take.bodies[0].size / reference.bodies[0].size;
    let is_own_unit_right =
        reference.reading.in_metres() && take.reading.in_metres() && ratio.max(1.0 / ratio) < MAX_SIZE_RATIO;
    reread(reference, take, is_guessed(take, Topic::Unit) && !is_own_unit_right)
}

fn reread(reference: &Recording, take: &mut Recording, shares_unit: bool) -> Vec<String> {
    let (theirs, own) = (&reference.reading, &take.reading);
    let [turned_as, scaled_as] =
        [is_guessed(take, Topic::Up), shares_unit].map(|is_shared| if is_shared { theirs } else { own });
    let (up, unit) = (turned_as.up, scaled_as.unit);
    let world_from_source = turned_as.world_from_source * (unit.scale() / turned_as.unit.scale());
    let mut warnings = Vec::new();
    if (up, unit) != (own.up, own.unit) {
        warnings.push(format!(
            "this take seems to have up axis {} and unit {}, but it is read like the reference, with up axis \
             {up} and unit {unit}; if the two files really differ in this, convert one of them first",
            own.up, own.unit
        ));
    }
    let change = world_from_source * own.world_from_source.inverse();
    let shift = (change.as_dmat3() * own.origin - theirs.origin).as_vec3();
    if world_from_source != own.world_from_source || own.origin != theirs.origin {
        for body in &mut take.bodies {
            body.map_points(|point| change * point + shift);
            body.size *= unit.scale() / own.unit.scale();
        }
    }
    take.reading = Reading { up, unit, world_from_source, origin: theirs.origin, ..own.clone() };
    warnings
}

/// A poor prediction fits no preset, or the wrong one, and then its joints are named only by their places.
fn has_own_names(skeleton: &Skeleton, reference: &Skeleton) -> bool {
    !is_numbered(skeleton) && (!skeleton.is_anatomical() || skeleton.name == reference.name)
}

fn is_numbered(skeleton: &Skeleton) -> bool {
    skeleton.joints.iter().enumerate().all(|(index, joint)| joint.name == format!("P{index}"))
}

fn is_guessed(take: &Recording, topic: Topic) -> bool {
    matches!(basis(take, topic), Some(Basis::Inferred | Basis::Assumed | Basis::Unsure))
}

fn basis(take: &Recording, topic: Topic) -> Option<Basis> {
    take.reading.decisions.iter().find(|decision| decision.topic == topic).map(|decision| decision.basis)
}
