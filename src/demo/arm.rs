//! An arm that swings with the walk, or waves. Lengths are metres and angles radians.

use glam::{EulerRot, FloatExt, Quat, Vec3, vec3};

use super::gait::Gait;
use super::{Outward, sided};

const UPPER_ARM: f32 = 0.29;
const FOREARM: f32 = 0.25;
/// Points of a left hand that hangs down, from its wrist.
const PALM: Vec3 = vec3(0.0, -0.075, 0.0);
const FINGERTIP: Vec3 = vec3(-0.015, -0.15, 0.0);
const THUMB: Vec3 = vec3(-0.015, -0.075, 0.055);

/// An arm's angles from hanging straight down.
#[derive(Clone, Copy)]
pub struct Angles {
    sideways: f32,
    forward: f32,
    twist: f32,
    elbow: f32,
    wrist: f32,
}

impl Angles {
    /// Each arm swings against the leg on its side, and the forearm trails the upper arm.
    pub fn swinging(gait: Gait, outward: Outward) -> Self {
        let swing = |lag| -outward * gait.stride(lag);
        Self {
            sideways: 0.12,
            forward: 0.3 * swing(0.03) - 0.04,
            twist: -0.15,
            elbow: 0.25 + 0.15 * gait.effort() + 0.2 * swing(0.15),
            wrist: 0.08 + 0.08 * swing(0.3),
        }
    }

    pub fn waving(phase: f32) -> Self {
        Self {
            sideways: 1.2 + 0.04 * phase.sin(),
            forward: 0.35,
            twist: 1.45,
            elbow: 1.7 + 0.3 * phase.sin(),
            wrist: 0.22 * (phase - 0.9).sin(),
        }
    }

    /// The elbow bends ahead of the rest, as it does when a hand is raised.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self {
            sideways: self.sideways.lerp(other.sideways, share),
            forward: self.forward.lerp(other.forward, share),
            twist: self.twist.lerp(other.twist, share),
            elbow: self.elbow.lerp(other.elbow, share * (2.0 - share)),
            wrist: self.wrist.lerp(other.wrist, share),
        }
    }

    /// The shoulder, elbow, wrist, palm, fingertip and thumb of an arm, on ribs that are turned this way.
    pub fn arm(self, shoulder: Vec3, ribs: Quat, outward: Outward) -> [Vec3; 6] {
        let raise = Quat::from_euler(EulerRot::ZXY, outward * self.sideways, -self.forward, outward * self.twist);
        let upper = ribs * raise;
        let lower = upper * Quat::from_rotation_x(-self.elbow);
        let hand = lower * Quat::from_rotation_x(-self.wrist);
        let elbow = shoulder + upper * Vec3::NEG_Y * UPPER_ARM;
        let wrist = elbow + lower * Vec3::NEG_Y * FOREARM;
        let on_hand = |point| wrist + hand * sided(point, outward);
        [shoulder, elbow, wrist, on_hand(PALM), on_hand(FINGERTIP), on_hand(THUMB)]
    }
}
