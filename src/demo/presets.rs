//! The demo as each preset's tracker would have seen it, for tests.

use std::sync::Arc;

use glam::{Mat3, Vec3, vec3};

use super::{LEFT, RIGHT, recording, sided};
use crate::model::{Body, Joint, Pose, Recording, Role, Side, Skeleton, words};

/// The demo's motion on the joints of `preset`, in metres, on a floor at y = 0.
pub fn recording_as(preset: &Skeleton) -> Recording {
    let mut take = recording();
    let kinect = &take.bodies[0];
    let mut body = Body::new("", Arc::new(preset.clone()), kinect.size);
    let is_a_hand = preset.with_role(Role::Elbow).next().is_none();
    for frame in kinect.frames() {
        let place = if is_a_hand { hand_joint } else { body_joint };
        let pose: Vec<Vec3> = (0..preset.joints.len()).map(|joint| place(preset, joint, kinect.pose(frame))).collect();
        body.set_pose(frame, &pose, &[]);
    }
    take.bodies = vec![body];
    take
}

fn body_joint(preset: &Skeleton, index: usize, kinect: Pose) -> Vec3 {
    let Joint { name, side, role } = &preset.joints[index];
    let alike =
        |joints: &[Joint]| joints.iter().filter(|joint| (joint.side, joint.role) == (*side, *role)).count() as f32;
    // Several joints of one role lie in a row, in the preset's order.
    let (rank, count) = (alike(&preset.joints[..index]), alike(&preset.joints));
    let at = |role| kinect.part(role, *side).or(kinect.part(role, Side::Centre)).expect("a Kinect has this joint");
    let shoulders = Side::BOTH.map(|side| kinect.part(Role::Shoulder, side).unwrap_or_default());
    let head = axes(shoulders[0] - shoulders[1], at(Role::Head) - at(Role::Neck));
    let outward = if *side == Side::Right { RIGHT } else { LEFT };
    let on_face = |left: Vec3| at(Role::Head) + head * sided(left, outward);
    let forward = || (at(Role::Foot) - at(Role::Ankle)).normalize();
    match role.unwrap_or(Role::Chest) {
        Role::Nose => on_face(vec3(0.0, -0.02, 0.1)),
        Role::Eye => on_face(vec3(0.035 + 0.012 * (rank - (count - 1.0) / 2.0), 0.015, 0.085)),
        Role::Ear => on_face(vec3(0.075, 0.0, 0.0)),
        Role::Mouth => on_face(vec3(0.025, -0.055, 0.085)),
        Role::Spine if count > 1.0 => at(Role::Pelvis).lerp(at(Role::Chest), (rank + 1.0) / (count + 1.0)),
        Role::Clavicle => at(Role::Chest).lerp(at(Role::Shoulder), 0.3),
        Role::Finger => at(Role::Finger).lerp(at(Role::Thumb), 0.3 * rank),
        Role::Heel => at(Role::Ankle) - 0.05 * (forward() + Vec3::Y),
        Role::Foot if name.to_lowercase().contains("small") => {
            at(Role::Foot) + 0.05 * outward * Vec3::Y.cross(forward())
        }
        Role::Foot => at(Role::Foot) + 0.05 * rank * forward(),
        role => at(role),
    }
}

/// A left hand that opens and closes as it moves with the demo's.
fn hand_joint(preset: &Skeleton, index: usize, kinect: Pose) -> Vec3 {
    /// Each digit's first joint from the wrist, and the step to its next one, with the fingers along +Y.
    const DIGITS: [(&str, Vec3, Vec3); 5] = [
        ("thumb", vec3(0.025, 0.02, 0.0), vec3(0.018, 0.025, 0.0)),
        ("index", vec3(0.025, 0.09, 0.0), vec3(0.002, 0.027, 0.0)),
        ("middle", vec3(0.003, 0.092, 0.0), vec3(0.0, 0.03, 0.0)),
        ("ring", vec3(-0.017, 0.087, 0.0), vec3(-0.002, 0.028, 0.0)),
        ("pinky", vec3(-0.034, 0.078, 0.0), vec3(-0.004, 0.022, 0.0)),
    ];
    let at = |role| kinect.part(role, Side::Left).expect("a Kinect has this joint");
    let digit = |joint: &Joint| {
        DIGITS.into_iter().find(|(name, ..)| words::split(&joint.name)[0].text.replace("little", "pinky") == *name)
    };
    let Some(own @ (name, base, step)) = digit(&preset.joints[index]) else {
        return at(Role::Wrist)
            .lerp(at(Role::Hand), if preset.joints[index].role == Some(Role::Hand) { 0.6 } else { 0.0 });
    };
    let knuckles = preset.joints[..index].iter().filter(|joint| digit(joint) == Some(own)).count();
    // OpenXR starts each finger inside the palm.
    let in_palm = usize::from(preset.joints.iter().any(|joint| joint.name.ends_with("Metacarpal")) && name != "thumb");
    let (base, knuckles) = knuckles.checked_sub(in_palm).map_or((0.4 * base, 0), |knuckles| (base, knuckles));
    let curl = 0.3 + 0.3 * (4.0 * at(Role::Wrist).x).sin();
    let bent: Vec3 = (1..=knuckles).map(|knuckle| Mat3::from_rotation_x(curl * knuckle as f32) * step).sum();
    at(Role::Wrist) + axes(at(Role::Thumb) - at(Role::Hand), at(Role::Hand) - at(Role::Wrist)) * (base + bent)
}

fn axes(x: Vec3, y: Vec3) -> Mat3 {
    let (y, z) = (y.normalize(), x.cross(y).normalize());
    Mat3::from_cols(y.cross(z), y, z)
}
