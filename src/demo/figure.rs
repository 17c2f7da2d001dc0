//! The demo's person, posed for a time. Lengths are metres and angles radians.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec3};

use super::arm::Angles;
use super::gait::{Foot, Gait};
use super::{DURATION_S, LEFT, RIGHT, ease, sided};

pub const HEIGHT: f32 = 1.75;
const THIGH: f32 = 0.43;
const SHIN: f32 = 0.42;
/// The share of its length to which a leg stretches. At 1 the knee would snap straight.
const STRAIGHTEST: f32 = 0.997;
/// Up the trunk, each from the joint before.
const SPINE: Vec3 = vec3(0.0, 0.26, 0.0);
const CHEST: Vec3 = vec3(0.0, 0.23, 0.0);
const NECK: Vec3 = vec3(0.0, 0.07, 0.008);
const HEAD: Vec3 = vec3(0.0, 0.125, 0.0);
/// Left joints, from the pelvis and from the chest.
const HIP: Vec3 = vec3(0.09, -0.04, 0.0);
const SHOULDER: Vec3 = vec3(0.185, -0.035, 0.0);
/// The pelvis's height when standing, with the knees just short of straight.
const STANDING: f32 = 0.968;
/// How far the pelvis sinks as a heel lands.
const BOB: f32 = 0.024;
/// How far the pelvis moves over the foot that carries it.
const SWAY: f32 = 0.022;

/// The hand goes up before the take ends and comes down after it starts.
const RAISE_S: [f32; 2] = [9.9, 10.8];
const LOWER_S: [f32; 2] = [1.3, 2.4];
/// Cycles in the take. They are whole, so that it loops.
const WAVES: f32 = 21.0;
const BREATHS: f32 = 3.0;

/// The joints in Kinect v2 order.
pub fn pose(time: f32) -> Vec<Vec3> {
    let gait = Gait::at(time);
    let cycle = TAU * time / DURATION_S;
    let waving = 1.0 - ease(time, LOWER_S[0], LOWER_S[1]) + ease(time, RAISE_S[0], RAISE_S[1]);
    let (path, effort, breath) = (gait.world_from_path(), gait.effort(), (BREATHS * cycle).sin());

    // The hips turn with the stride and the ribs against it. The ribs and the skull also lead into the bend.
    let turn = |yaw, pitch, roll| Quat::from_affine3(&path) * Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    let hips = turn(-0.1 * gait.stride(0.0), 0.0, 0.04 * gait.weight());
    let back = turn(0.0, 0.05 * effort - 0.02, -0.025 * effort);
    let ribs = turn(0.09 * gait.stride(0.1) + 0.12 * effort, 0.05 * effort - 0.012 * breath, -0.06 * waving);
    let skull = turn(0.3 * effort, 0.14, 0.07 * waving);

    let (leftward, forward) = (SWAY * gait.weight() + 0.02 * waving, 0.02 * (1.0 - effort) + 0.004 * breath);
    let pelvis = path.transform_point3(vec3(leftward, STANDING - BOB * gait.dip(), forward));
    let stances = [LEFT, RIGHT].map(|outward| (hips * sided(HIP, outward), gait.foot(outward)));
    let sink = stances.iter().map(|(hip, foot)| overreach(pelvis + *hip - foot.ankle)).fold(0.0, f32::max);
    let pelvis = pelvis - Vec3::Y * sink;
    let [left_leg, right_leg] = stances.map(|(hip, foot)| leg(pelvis + hip, &foot));

    let spine = pelvis + back * SPINE;
    let chest = spine + ribs * CHEST;
    let neck = chest + ribs * NECK;
    let head = neck + skull * HEAD;

    let arm = |angles: Angles, outward| angles.arm(chest + ribs * sided(SHOULDER, outward), ribs, outward);
    let left = arm(Angles::swinging(gait, LEFT), LEFT);
    let right = arm(Angles::swinging(gait, RIGHT).towards(Angles::waving(WAVES * cycle), waving), RIGHT);

    let trunk = [pelvis, spine, neck, head];
    [&trunk, &left[..4], &right[..4], &left_leg, &right_leg, &[chest], &left[4..], &right[4..]].concat()
}

/// How far a hip must sink for its leg to reach the ankle without locking the knee.
fn overreach(hip_from_ankle: Vec3) -> f32 {
    let longest = STRAIGHTEST * (THIGH + SHIN);
    hip_from_ankle.y - (longest * longest - hip_from_ankle.with_y(0.0).length_squared()).sqrt()
}

/// Hip, knee, ankle and foot. The knee is where thigh and shin meet, on the side to which the toes point.
fn leg(hip: Vec3, foot: &Foot) -> [Vec3; 4] {
    let reach = hip.distance(foot.ankle);
    let down = (foot.ankle - hip) / reach;
    let along = (THIGH * THIGH - SHIN * SHIN + reach * reach) / (2.0 * reach);
    let forward = (foot.heading * Vec3::Z).reject_from_normalized(down).normalize();
    let knee = hip + down * along + forward * (THIGH * THIGH - along * along).max(0.0).sqrt();
    [hip, knee, foot.ankle, foot.ball]
}
