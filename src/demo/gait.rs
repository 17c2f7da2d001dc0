//! Where the feet and the hips are during the walk. Lengths are metres and angles radians.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{LEFT, Outward, ease};

/// Small enough that the whole walk stays in view.
const CIRCLE_RADIUS: f32 = 0.8;
/// Steps round the circle. One more brings the feet together.
const STEPS: u8 = 10;
const STEP_S: f32 = 0.62;
const START_S: f32 = 2.4;
/// The share of a step for which a foot is in the air. For the rest both feet are down.
const SWING: f32 = 0.8;
/// The steps that it takes to reach full speed, and to stop.
const RAMP: f32 = 1.4;

/// From the path to each ankle.
const HALF_STANCE: f32 = 0.085;
const TOE_OUT: f32 = 0.12;
const PUSH_OFF_PITCH: f32 = 0.85;
const HEEL_STRIKE_PITCH: f32 = -0.28;
const SWING_LIFT: f32 = 0.035;
/// Points of a flat foot, from the floor under its ankle.
const ANKLE: Vec3 = vec3(0.0, 0.085, 0.0);
const BALL: Vec3 = vec3(0.0, 0.025, 0.135);
const HEEL: Vec3 = vec3(0.0, 0.0, -0.05);

/// A moment of the walk, counted in steps: the left heel lands at 1, the right at 2, and so on.
#[derive(Clone, Copy)]
pub struct Gait(f32);

pub struct Foot {
    pub ankle: Vec3,
    pub ball: Vec3,
    pub heading: Quat,
}

impl Gait {
    pub fn at(time: f32) -> Self {
        Self((time - START_S) / STEP_S)
    }

    /// From 0 while standing to 1 in full stride.
    pub fn effort(self) -> f32 {
        let end = f32::from(STEPS) + 1.3;
        ease(self.0, -0.4, 1.0) * (1.0 - ease(self.0, end - 1.6, end))
    }

    /// 1 when the left leg is furthest forward, and -1 when the right is. `lag` delays it, in steps.
    pub fn stride(self, lag: f32) -> f32 {
        -self.effort() * (PI * (self.0 - lag)).cos()
    }

    /// 1 when the weight is on the left foot, and -1 when it is on the right.
    pub fn weight(self) -> f32 {
        self.stride(0.55)
    }

    /// 1 just after a heel lands, when the hips are lowest, and 0 between steps.
    pub fn dip(self) -> f32 {
        self.effort() * (PI * (self.0 - 0.03)).cos().powi(2)
    }

    /// The floor under the hips, which are half a step behind a heel that lands.
    pub fn world_from_path(self) -> Affine3A {
        let steps = self.0 - 0.5;
        on_circle(ramp(steps) - ramp(steps - f32::from(STEPS)))
    }

    /// Each of the foot's steps adds its share, which is nothing before it starts and constant once it is over.
    pub fn foot(self, outward: Outward) -> Foot {
        let first_step = if outward == LEFT { 1 } else { 2 };
        let (mut along, mut pitch, mut lift) = (0.0, 0.0, 0.0);
        for step in (first_step..=STEPS + 1).step_by(2) {
            // A foot passes the other, and so covers two steps, but only one as the walk starts and stops.
            let covered = f32::from(step.min(STEPS) - step.saturating_sub(2));
            let since_landing = self.0 - f32::from(step);
            along += covered * ease(since_landing, -SWING, 0.0);
            pitch += covered / 2.0 * roll(since_landing);
            lift += SWING_LIFT * (PI * (since_landing / SWING).clamp(-1.0, 0.0)).sin().powi(2);
        }
        let pivot = if pitch > 0.0 { BALL } else { HEEL };
        let toe_out = Quat::from_rotation_y(outward * TOE_OUT);
        let path_from_sole = Affine3A::from_rotation_translation(toe_out, vec3(outward * HALF_STANCE, lift, 0.0));
        let world_from_sole = on_circle(along) * path_from_sole;
        let rolled = |point: Vec3| pivot + Quat::from_rotation_x(pitch) * (point - pivot);
        let place = |point| world_from_sole.transform_point3(rolled(point));
        Foot { ankle: place(ANKLE), ball: place(BALL), heading: Quat::from_affine3(&world_from_sole) }
    }
}

/// `steps.max(0.0)` with its corner rounded: the way covered by someone who speeds up evenly around 0.
fn ramp(steps: f32) -> f32 {
    let speeding_up = (steps + RAMP / 2.0).clamp(0.0, RAMP);
    speeding_up * speeding_up / (2.0 * RAMP) + (steps - RAMP / 2.0).max(0.0)
}

/// A foot's pitch through a step: the heel rises, the toes come up in the air, and the sole settles after landing.
fn roll(since_landing: f32) -> f32 {
    PUSH_OFF_PITCH * ease(since_landing, -1.3, -0.65)
        + (HEEL_STRIKE_PITCH - PUSH_OFF_PITCH) * ease(since_landing, -0.65, 0.0)
        - HEEL_STRIKE_PITCH * ease(since_landing, -0.05, 0.28)
}

/// The place and heading after so many steps. The circle is centred on the origin, and starts out towards +Z.
fn on_circle(steps: f32) -> Affine3A {
    let turned = Affine3A::from_rotation_y(TAU * steps / f32::from(STEPS));
    turned * Affine3A::from_translation(Vec3::NEG_X * CIRCLE_RADIUS)
}
