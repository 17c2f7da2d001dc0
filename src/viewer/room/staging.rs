//! The room, once it stands around the take, and how the fly camera gets about in it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::viewer::{Layer, Room, Viewer, at_height};

/// How near the fly camera may come to a wall, in metres.
const CLEARANCE_M: f32 = 0.15;

impl Viewer {
    /// The room, if there is one and it is on show.
    pub fn placed_room(&self) -> Option<&Room> {
        self.options.room.as_ref().filter(|_| self.layers.has(Layer::Room) && self.floor.is_some())
    }

    pub(in crate::viewer) fn place_room(&mut self) {
        let (middle, metre) = (self.framing.middle, self.metre());
        if let Some((room, floor)) = self.options.room.as_mut().zip(self.floor.map(|floor| floor.through.y)) {
            room.place(middle.with_y(floor), metre);
        }
    }

    /// Where the fly camera gets to on its way from `eye`. It slides along walls, and can rest on top of them.
    pub(in crate::viewer) fn fly(&self, eye: Vec3, by: Vec3) -> Vec3 {
        let goal = eye + by;
        let Some(room) = self.placed_room() else { return goal };
        let (clearance, top) = (CLEARANCE_M * self.metre(), room.heights()[1]);
        if eye.y > top && room.is_wall_at(goal.xz()) {
            return goal.with_y(goal.y.max(eye.y.min(top + clearance)));
        } else if eye.y > top || room.is_wall_at(eye.xz()) {
            // It can be in a wall if the room was turned on around it, and must be able to leave.
            return goal;
        }
        let mut place = eye.xz();
        for step in [Vec2::X * by.x, Vec2::Y * by.z] {
            let free = room.cast(place, step, step.length() + clearance);
            place += free.map_or(step, |free| step.clamp_length_max((free - clearance).max(0.0)));
        }
        at_height(place, goal.y)
    }

    /// Where to take off. An orbit is often outside the room, where the fly camera would face the back of a wall.
    pub(in crate::viewer) fn take_off_point(&self) -> Vec3 {
        let (body, eye) = (self.target_point(), self.lens().eye);
        let way = (eye - body).xz();
        let room = self.placed_room().filter(|room| eye.y < room.heights()[1] && !room.is_wall_at(body.xz()));
        let Some(free) = room.and_then(|room| room.cast(body.xz(), way, way.length())) else { return eye };
        body.lerp(eye, (free - CLEARANCE_M * self.metre()).max(free / 2.0) / way.length())
    }
}
