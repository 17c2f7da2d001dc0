//! The room, once it stands around the take, and how the fly camera gets about in it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Layer, Room, Viewer};

/// How near the fly camera may come to a wall, in metres.
const CLEARANCE_M: f32 = 0.15;

impl Viewer {
    /// The room, if there is one and it is on show.
    pub fn placed_room(&self) -> Option<&Room> {
        self.options.room.as_ref().filter(|_| self.layers.has(Layer::Room) && self.floor.is_some())
    }

    pub(super) fn place_room(&mut self) {
        let (middle, metre) = (self.framing.middle, self.metre());
        if let Some((room, floor)) = self.options.room.as_mut().zip(self.floor) {
            room.place(Vec3::new(middle.x, floor, middle.z), metre);
        }
    }

    /// Where the fly camera gets to on its way from `eye`. It slides along walls, and can rest on top of them.
    pub(super) fn fly(&self, mut eye: Vec3, by: Vec3) -> Vec3 {
        let Some(room) = self.placed_room() else { return eye + by };
        let (clearance, top) = (CLEARANCE_M * self.metre(), room.heights()[1]);
        let (is_above, is_over_a_wall) = (eye.y > top, room.is_wall_at(eye.xz()));
        if is_above || is_over_a_wall {
            let lowest =
                if is_above && room.is_wall_at((eye + by).xz()) { eye.y.min(top + clearance) } else { f32::MIN };
            return (eye + by).max(Vec3::new(f32::MIN, lowest, f32::MIN));
        }
        for step in [Vec2::X * by.x, Vec2::Y * by.z] {
            let free = room.cast(eye.xz(), step, step.length() + clearance);
            eye += free.map_or(step, |free| step.clamp_length_max((free - clearance).max(0.0))).extend(0.0).xzy();
        }
        eye + Vec3::Y * by.y
    }

    /// Where to take off. An orbit is often outside the room, where the fly camera would face the back of a wall.
    pub(super) fn take_off_point(&self) -> Vec3 {
        let (body, eye) = (self.subject_point(), self.lens().eye);
        let way = (eye - body).xz();
        let room = self.placed_room().filter(|room| eye.y < room.heights()[1] && !room.is_wall_at(body.xz()));
        let free = room.and_then(|room| room.cast(body.xz(), way, way.length()));
        free.map_or(eye, |free| body.lerp(eye, (free - CLEARANCE_M * self.metre()).max(free / 2.0) / way.length()))
    }
}
