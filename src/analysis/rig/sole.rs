//! The underside of a character's foot, and how it rests on the floor.

use glam::{Quat, Vec3, vec3};

use crate::analysis::SAME_PLACE;
use crate::analysis::angles::ramp;
use crate::body::poses;
use crate::model::{Role, Side};

/// The cosines of a shin's tilt between which it goes from lying to standing.
const STANDING_SHIN: [f32; 2] = [0.2, 0.5];

/// As seen from the ankle, in the T.
#[derive(Debug, Clone, Copy)]
pub struct Sole {
    /// From the heel to the ball of the foot, or to the tip where the toes do not bend.
    corners: [Vec3; 4],
    /// The toes' length, and the height of the joint about which the foot rolls on them.
    toe_length: f32,
    toe_height: f32,
}

impl Sole {
    /// With no vertices, it is an adult's.
    pub fn under(mut foot: Vec<Vec3>, ball: Option<Vec3>, size: f32) -> Self {
        if foot.is_empty() {
            let place = |role: Role| role.rest_position(Side::Left) * size;
            foot = [Role::Heel, Role::Foot].map(|role| place(role).with_y(0.0) - place(Role::Ankle)).into();
        }
        let [low, high] = poses::bounds(&foot).unwrap_or_default();
        let front = ball.map_or(high.z, |ball| ball.z.max(0.0).min(high.z));
        let corners =
            [(low.x, low.z), (high.x, low.z), (low.x, front), (high.x, front)].map(|(x, z)| vec3(x, low.y, z));
        // Toes of no length would snap between straight and bent as rounding puts them over or under the floor.
        let toe_length = (high.z - front).max(SAME_PLACE * size);
        Self { corners, toe_length, toe_height: ball.map_or(0.0, |ball| (ball.y - low.y).max(0.0)) }
    }

    /// The ankle's height and the foot's rotation, where the ankle is `lift` above its place in a `flat` foot. The floor
    /// pushes the foot of a standing leg flat. That of one who kneels keeps its `turn`, and lies on its toes or its back.
    pub fn rest_on_floor(&self, [turn, flat]: [Quat; 2], lift: f32, shin: Quat) -> (f32, Quat) {
        let (stands, ankle_height) = (ramp((shin * Vec3::Y).y, STANDING_SHIN), self.depth(flat));
        let excess = self.depth(turn) - ankle_height;
        let turn = if excess > lift { turn.slerp(flat, stands * (1.0 - lift / excess)) } else { turn };
        (self.depth(turn).max(lift + ankle_height * stands.max(0.5)), turn)
    }

    /// The rotation of the toes that keeps them out of the floor.
    pub fn toe_bend(&self, ankle: Vec3, turn: Quat) -> Quat {
        let ball = self.corners[2].midpoint(self.corners[3]) + Vec3::Y * self.toe_height;
        let clearance = ((ankle + turn * ball).y - self.toe_height) / self.toe_length.max(f32::MIN_POSITIVE);
        let dip = (-(turn * Vec3::Z).y).clamp(0.0, 1.0).asin() - clearance.clamp(0.0, 1.0).asin();
        Quat::from_rotation_x(-dip.clamp(0.0, Role::Foot.part().bend.to_radians()))
    }

    /// How far below the ankle a turned foot reaches.
    fn depth(&self, turn: Quat) -> f32 {
        let down = turn.conjugate() * Vec3::NEG_Y;
        let [heel, ball] = [0, 2].map(|at| self.corners[at].dot(down).max(self.corners[at + 1].dot(down)));
        heel.max(ball + self.toe_height * (1.0 + down.y)).max(-self.corners[0].y / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_does_not_swing_toes_that_have_no_skin() {
        let (ball, turn) = (vec3(0.0, -0.06, 0.12), Quat::from_rotation_x(0.5));
        let sole = Sole::under(vec![vec3(-0.04, -0.08, -0.05), vec3(0.04, 0.0, ball.z)], Some(ball), 1.7);
        let on_floor = sole.toe_height - (turn * ball).y;
        for error in [-1e-6, 1e-6] {
            let bend = sole.toe_bend(Vec3::Y * (on_floor + error), turn);
            assert!(bend.abs_diff_eq(turn.conjugate(), 1e-3), "{bend}");
        }
    }
}
