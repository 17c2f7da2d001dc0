//! The built-in synthetic take: a person waves, walks once round a circle, and waves again.
//!
//! Every curve is a function of time that joins up at the ends, so the take loops. In a body part's own frame +Z is
//! forward and +X is the person's left.

mod arm;
mod figure;
mod gait;
#[cfg(test)]
mod presets;

use std::sync::Arc;

use glam::{Vec3, vec3};

#[cfg(test)]
pub use self::presets::recording_as;
use crate::detect;
use crate::model::{Body, Reading, Recording};

const FPS: f64 = 30.0;
const DURATION_S: f32 = 12.0;

/// The sign of X on one side of the body.
type Outward = f32;
const LEFT: Outward = 1.0;
const RIGHT: Outward = -1.0;

/// The demo, as Kinect v2 joints in metres, on a floor at y = 0.
pub fn recording() -> Recording {
    let skeleton = Arc::new(detect::presets::find("kinect2").expect("it is a preset"));
    let mut take = Recording::new("demo (synthetic)", Reading::in_world(FPS), Vec::new());
    let mut body = Body::new("", skeleton, figure::HEIGHT);
    for frame in 0..(f64::from(DURATION_S) * FPS) as usize {
        let time = frame as f64 / FPS;
        body.set_pose(take.push_frame(time), &figure::pose(time as f32), &[]);
    }
    take.bodies.push(body);
    take
}

/// A point of the left side, or its mirror image.
fn sided(left: Vec3, outward: Outward) -> Vec3 {
    left * vec3(outward, 1.0, 1.0)
}

/// Eases from 0 at `start` to 1 at `end`, and stays there.
fn ease(at: f32, start: f32, end: f32) -> f32 {
    let share = ((at - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Role, Side};

    fn track(role: Role, side: Side) -> Vec<Vec3> {
        let body = &recording().bodies[0];
        body.frames().map(|frame| body.pose(frame).part(role, side).unwrap()).collect()
    }

    #[test]
    fn every_bone_keeps_its_length() {
        let body = &recording().bodies[0];
        for bone in body.skeleton.bones.iter().filter(|bone| bone.rigid) {
            let [a, b] = bone.ends;
            let length = |frame| body.point(frame, a).unwrap().distance(body.point(frame, b).unwrap());
            assert!(body.frames().all(|frame| (length(frame) - length(0)).abs() < 1e-4), "{bone:?}");
        }
    }

    #[test]
    fn no_joint_jerks_even_where_the_take_loops() {
        let take = recording();
        let point = |frame: usize, joint| take.bodies[0].point(frame % take.frame_count(), joint).unwrap();
        for (frame, joint) in (0..take.frame_count()).flat_map(|frame| (0..25).map(move |joint| (frame, joint))) {
            let change = point(frame, joint) - 2.0 * point(frame + 1, joint) + point(frame + 2, joint);
            assert!(change.length() < 0.04, "joint {joint} in frame {frame}: {change}");
        }
    }

    #[test]
    fn one_foot_is_always_planted_and_none_sinks() {
        let feet = Side::BOTH.map(|side| track(Role::Foot, side));
        for frame in 1..feet[0].len() {
            let slowest = feet.iter().map(|foot| (foot[frame] - foot[frame - 1]).with_y(0.0).length());
            assert!(slowest.fold(f32::MAX, f32::min) < 0.002, "frame {frame}");
            assert!(feet.iter().all(|foot| foot[frame].y > 0.02), "frame {frame}");
        }
    }

    #[test]
    fn the_person_walks_several_metres() {
        let walked: f32 = track(Role::Pelvis, Side::Centre).windows(2).map(|step| step[0].distance(step[1])).sum();
        assert!((5.0..6.0).contains(&walked), "{walked}");
    }

    #[test]
    fn it_opens_with_the_right_hand_raised_and_is_not_mirrored() {
        let first = |role, side| track(role, side)[0];
        assert!(first(Role::Hand, Side::Right).y > first(Role::Neck, Side::Centre).y);
        assert!(first(Role::Hand, Side::Left).y < first(Role::Pelvis, Side::Centre).y);
        let leftwards = first(Role::Hip, Side::Left) - first(Role::Hip, Side::Right);
        let toes = first(Role::Foot, Side::Left) - first(Role::Ankle, Side::Left);
        assert!(leftwards.cross(Vec3::Y).dot(toes) > 0.0);
    }
}
