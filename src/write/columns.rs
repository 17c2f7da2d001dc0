//! A take as one wide table, with the joints of all its bodies side by side.

use glam::Vec3;

use crate::model::{Body, Event, Recording};

pub fn count(take: &Recording) -> usize {
    take.bodies.iter().map(Body::joint_count).sum()
}

/// `Body:Joint` where there are several bodies.
pub fn names(take: &Recording) -> impl Iterator<Item = String> {
    take.bodies.iter().flat_map(move |body| {
        let has_prefix = take.bodies.len() > 1 && !body.name.is_empty();
        let prefix = if has_prefix { body.name.replace(':', "_") + ":" } else { String::new() };
        body.skeleton.joints.iter().map(move |joint| format!("{prefix}{}", joint.name))
    })
}

/// Pairs of places in `names`.
pub fn bones(take: &Recording) -> Vec<[usize; 2]> {
    let (mut bones, mut first) = (Vec::new(), 0);
    for body in &take.bodies {
        bones.extend(body.skeleton.bones.iter().map(|bone| bone.ends.map(|joint| first + joint)));
        first += body.joint_count();
    }
    bones
}

/// One frame's points, counted from the take's origin.
pub fn points(take: &Recording, frame: usize) -> impl Iterator<Item = Option<Vec3>> {
    take.bodies.iter().flat_map(move |body| {
        let pose = body.pose(frame);
        (0..body.joint_count()).map(move |joint| pose.point(joint))
    })
}

/// One frame's confidences. Where the tracker gave none, a point that is present has 1.
pub fn confidences(take: &Recording, frame: usize) -> impl Iterator<Item = f32> {
    take.bodies.iter().flat_map(move |body| {
        let confidence = move |joint| body.point(frame, joint).map(|_| body.confidence(frame, joint).unwrap_or(1.0));
        (0..body.joint_count()).map(move |joint| confidence(joint).unwrap_or(0.0))
    })
}

/// The events that lie within the frames that are written, give or take one.
pub fn events(take: &Recording) -> impl Iterator<Item = &Event> + Clone {
    let start = take.times().first().copied().unwrap_or_default();
    let span = start - take.period()..=start + take.duration();
    take.events.iter().filter(move |event| span.contains(&event.time))
}
