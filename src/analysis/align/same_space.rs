//! One reading for two files that the user says are in one space.

use std::sync::Arc;

use glam::Mat3;

use crate::model::{Basis, Recording, Skeleton, Topic};

/// Reads `take` as the reference was read, in whatever was only guessed about it. A guess that differs from file to
/// file would stand an upside-down prediction on its feet. Returns a sentence for each guess that was overruled.
pub fn share_reading(reference: &Recording, take: &mut Recording) -> Vec<String> {
    let mut warnings = share_axes(reference, take);
    if is_guessed(take, Topic::Skeleton) {
        for (body, theirs) in take.bodies.iter_mut().zip(&reference.bodies) {
            if body.joint_count() == theirs.joint_count() && !has_own_names(&body.skeleton, &theirs.skeleton) {
                body.skeleton = Arc::clone(&theirs.skeleton);
            }
        }
    }
    let ratio = take.reading.fps / reference.reading.fps;
    if [reference, take].iter().any(|take| basis(take, Topic::Fps) == Some(Basis::Assumed)) && ratio != 1.0 {
        warnings.push("one of the takes states no frame rate, so both are played at the reference's".into());
        super::retime(take, |time| time * ratio);
    }
    warnings
}

fn share_axes(reference: &Recording, take: &mut Recording) -> Vec<String> {
    let (theirs, own) = (&reference.reading, &take.reading);
    let [turned_as, scaled_as] =
        [Topic::Up, Topic::Unit].map(|topic| if is_guessed(take, topic) { theirs } else { own });
    let (up, unit) = (turned_as.up, scaled_as.unit);
    let world_from_source: Mat3 = turned_as.world_from_source * (unit.scale() / turned_as.unit.scale());
    let mut warnings = Vec::new();
    if (up, unit) != (own.up, own.unit) {
        warnings.push(format!(
            "this take seems to have up axis {} and unit {}, but --same-space reads it like the reference, with up axis \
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
    let reading = &mut take.reading;
    (reading.up, reading.unit, reading.world_from_source, reading.origin) =
        (up, unit, world_from_source, theirs.origin);
    warnings
}

/// A poor prediction fits no preset, or the wrong one, and then its joints are named only by their places.
fn has_own_names(skeleton: &Skeleton, reference: &Skeleton) -> bool {
    let is_numbered = skeleton.joints.iter().enumerate().all(|(index, joint)| joint.name == format!("P{index}"));
    !is_numbered && (!skeleton.is_anatomical() || skeleton.name == reference.name)
}

fn is_guessed(take: &Recording, topic: Topic) -> bool {
    matches!(basis(take, topic), Some(Basis::Inferred | Basis::Assumed | Basis::Unsure))
}

fn basis(take: &Recording, topic: Topic) -> Option<Basis> {
    take.reading.decisions.iter().find(|decision| decision.topic == topic).map(|decision| decision.basis)
}
