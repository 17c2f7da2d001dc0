//! The demo's person, posed for a time. Lengths are metres and angles radians.

use std::f32::consts::TAU;

use glam::{EulerRot, FloatExt, Quat, Vec3, vec3};

use super::gait::{Foot, Gait};
use super::{DURATION_S, ease};

pub const HEIGHT: f32 = 1.75;
const THIGH: f32 = 0.43;
const SHIN: f32 = 0.42;
const UPPER_ARM: f32 = 0.29;
const FOREARM: f32 = 0.25;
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
pub fn pose(time: f32) -> [Vec3; 25] {
    let gait = Gait::at(time);
    let cycle = TAU * time / DURATION_S;
    let waving = 1.0 - ease(time, LOWER_S[0], LOWER_S[1]) + ease(time, RAISE_S[0], RAISE_S[1]);
    let breath = (BREATHS * cycle).sin();

    let path = gait.world_from_path();
    let turn = |yaw, pitch, roll| Quat::from_affine3(&path) * Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    let shift = SWAY * gait.weight() + 0.02 * waving;
    let pelvis =
        path.transform_point3(vec3(shift, STANDING - BOB * gait.dip(), 0.02 * (1.0 - gait.effort()) + 0.004 * breath));
    // The hips turn with the stride and the shoulders against it. The shoulders also lead into the bend.
    let hips = turn(-0.1 * gait.stride(0.0), 0.0, 0.04 * gait.weight());
    let back = turn(0.0, 0.05 * gait.effort() - 0.02, -0.025 * gait.effort());
    let ribs =
        turn(0.09 * gait.stride(0.1) + 0.12 * gait.effort(), 0.05 * gait.effort() - 0.012 * breath, -0.06 * waving);
    let nod = turn(0.3 * gait.effort(), 0.14, 0.07 * waving);

    let stance = |outward| (hips * sided(HIP, outward), gait.foot(outward));
    let legs = [stance(1.0), stance(-1.0)];
    let sink = legs.iter().map(|(hip, foot)| overreach(pelvis + *hip - foot.ankle)).fold(0.0, f32::max);
    let pelvis = pelvis - Vec3::Y * sink;

    let spine = pelvis + back * Vec3::Y * 0.26;
    let chest = spine + ribs * Vec3::Y * 0.23;
    let neck = chest + ribs * vec3(0.0, 0.07, 0.008);
    let head = neck + nod * Vec3::Y * 0.125;

    let arm = |outward, angles: Arm| angles.joints(chest + ribs * sided(SHOULDER, outward), ribs, outward);
    let [left_leg, right_leg] = legs.map(|(hip, foot)| leg(pelvis + hip, &foot));
    let left = arm(1.0, Arm::swinging(gait, 1.0));
    let right = arm(-1.0, Arm::swinging(gait, -1.0).towards(Arm::waving(WAVES * cycle), waving));
    let parts = [
        &[pelvis, spine, neck, head],
        &left[..4],
        &right[..4],
        &left_leg,
        &right_leg,
        &[chest],
        &left[4..],
        &right[4..],
    ];
    parts.concat().try_into().expect("the parts have 25 joints")
}

/// `outward` is 1 for the left side and -1 for the right.
fn sided(left: Vec3, outward: f32) -> Vec3 {
    left * vec3(outward, 1.0, 1.0)
}

/// How far a hip must sink for its leg to reach the ankle without locking the knee.
fn overreach(hip_from_ankle: Vec3) -> f32 {
    let longest = 0.997 * (THIGH + SHIN);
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

/// An arm's angles from hanging straight down.
#[derive(Clone, Copy)]
struct Arm {
    sideways: f32,
    forward: f32,
    twist: f32,
    elbow: f32,
    wrist: f32,
}

impl Arm {
    /// Each arm swings against the leg on its side, and the forearm trails the upper arm.
    fn swinging(gait: Gait, outward: f32) -> Self {
        let swing = |lag| -outward * gait.stride(lag);
        Self {
            sideways: 0.12,
            forward: 0.3 * swing(0.03) - 0.04,
            twist: -0.15,
            elbow: 0.25 + 0.15 * gait.effort() + 0.2 * swing(0.15),
            wrist: 0.08 + 0.08 * swing(0.3),
        }
    }

    fn waving(phase: f32) -> Self {
        Self {
            sideways: 1.2 + 0.04 * phase.sin(),
            forward: 0.35,
            twist: 1.45,
            elbow: 1.7 + 0.3 * phase.sin(),
            wrist: 0.22 * (phase - 0.9).sin(),
        }
    }

    /// The elbow bends ahead of the rest, as it does when a hand is raised.
    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            sideways: self.sideways.lerp(other.sideways, share),
            forward: self.forward.lerp(other.forward, share),
            twist: self.twist.lerp(other.twist, share),
            elbow: self.elbow.lerp(other.elbow, share * (2.0 - share)),
            wrist: self.wrist.lerp(other.wrist, share),
        }
    }

    /// Shoulder, elbow, wrist, hand, hand tip and thumb.
    fn joints(self, shoulder: Vec3, ribs: Quat, outward: f32) -> [Vec3; 6] {
        let upper =
            ribs * Quat::from_euler(EulerRot::ZXY, outward * self.sideways, -self.forward, outward * self.twist);
        let lower = upper * Quat::from_rotation_x(-self.elbow);
        let palm = lower * Quat::from_rotation_x(-self.wrist);
        let elbow = shoulder + upper * Vec3::NEG_Y * UPPER_ARM;
        let wrist = elbow + lower * Vec3::NEG_Y * FOREARM;
        let on_hand = |point| wrist + palm * sided(point, outward);
        let [hand, tip, thumb] =
            [vec3(0.0, -0.075, 0.0), vec3(-0.015, -0.15, 0.0), vec3(-0.015, -0.075, 0.055)].map(on_hand);
        [shoulder, elbow, wrist, hand, tip, thumb]
    }
}
