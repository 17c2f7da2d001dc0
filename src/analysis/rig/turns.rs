//! Parts of rotations.

use glam::{Quat, Vec3};

/// A quaternion and its negative are one rotation, but a program that interpolates between them spins.
pub fn keep_signs(rotations: &mut [Quat]) {
    let mut last = Quat::IDENTITY;
    for rotation in rotations {
        last = rotation.normalize() * rotation.dot(last).signum();
        *rotation = last;
    }
}

/// The shortest rotation from one direction to another, or none if either is zero. Unlike glam's, it does not
/// round a twentieth of a degree to nothing, which at the end of a leg is a foot that trembles.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let halfway = from.cross(to).extend(from.dot(to) + (from.length_squared() * to.length_squared()).sqrt());
    let opposite = || Some(Quat::from_rotation_arc(from.try_normalize()?, to.try_normalize()?));
    halfway.try_normalize().map(Quat::from_vec4).or_else(opposite).unwrap_or_default()
}

/// The turn about +Y of a body that has this line from its right to its left.
pub fn heading(leftwards: Vec3) -> Quat {
    Quat::from_rotation_y((-leftwards.z).atan2(leftwards.x))
}

/// The radians by which a line leans forwards from +Y.
pub fn pitch(line: Vec3) -> f32 {
    line.z.atan2(line.y)
}

/// The radians of a rotation that are about a unit axis.
pub fn twist_about(axis: Vec3, rotation: Quat) -> f32 {
    2.0 * (rotation.xyz().dot(axis) * rotation.w.signum()).atan2(rotation.w.abs())
}

/// No more of a rotation than `most` radians.
pub fn limited(rotation: Quat, most: f32) -> Quat {
    let angle = 2.0 * rotation.xyz().length().atan2(rotation.w.abs());
    if angle > most { Quat::IDENTITY.slerp(rotation, most / angle) } else { rotation }
}
