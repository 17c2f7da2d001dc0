//! Turns input events into changes of the viewer, and remembers what is held down between them.

use glam::Vec2;

use super::actions::{Action, Motion, Request};
use super::inspector::Inspector;
use super::{Button, Event, Key, Viewer, bindings};

/// A press that moves less than this, in points, is a click.
const CLICK_TRAVEL: f32 = 4.0;
const ORBIT_DEGREES_PER_POINT: f32 = 0.35;
const LOOK_DEGREES_PER_POINT: f32 = 0.15;
/// What one notch of the wheel leaves of the viewing distance.
const ZOOM_PER_NOTCH: f32 = 0.88;

#[derive(Debug, Default)]
pub struct Gestures {
    held: Vec<(Key, Motion)>,
    shift: bool,
    press: Option<Press>,
    /// In points. Unknown just after the mouse is captured or freed, when it jumps.
    pointer: Option<Vec2>,
}

#[derive(Debug, Clone, Copy)]
struct Press {
    button: Button,
    start: Vec2,
    grip: Grip,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Grip {
    /// In the scene, and so far a click.
    Undecided,
    Turn,
    Pan,
    Scrub,
}

impl Gestures {
    pub fn handle(&mut self, event: Event, viewer: &mut Viewer) -> Option<Request> {
        let scale = viewer.pixels_per_point();
        match event {
            Event::KeyDown { key: Key::Shift, .. } => self.shift = true,
            Event::KeyUp(Key::Shift) => self.shift = false,
            Event::KeyDown { key, shift, repeat } => return self.key_down(key, shift, repeat, viewer),
            Event::KeyUp(key) => self.held.retain(|(held, _)| *held != key),
            Event::KeyTap { key, shift } => return viewer.act(bindings::action_of(key)?, shift),
            Event::ButtonDown(button, at) => return self.button_down(button, at / scale, viewer),
            Event::ButtonUp(button, at) => self.button_up(button, at / scale, viewer),
            Event::PointerAt(at) => self.pointer_at(at / scale, viewer),
            Event::Wheel(notches) if viewer.camera.flying.is_some() => {
                let lens = viewer.lens();
                viewer.shift_camera(lens.forward() * lens.distance * (1.0 - ZOOM_PER_NOTCH) * notches / 2.0);
            }
            Event::Wheel(notches) => viewer.camera.zoom_by(ZOOM_PER_NOTCH.powf(notches)),
            Event::ButtonsLost => self.press = None,
            Event::FocusLost => (*self, viewer.mouse_captured) = (Self::default(), false),
        }
        None
    }

    /// Applies the keys that are held.
    pub fn advance(&self, seconds: f32, viewer: &mut Viewer) {
        self.held.iter().for_each(|&(_, motion)| viewer.steer(motion, seconds, self.shift));
    }

    pub fn is_steering(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn is_scrubbing(&self) -> bool {
        self.press.is_some_and(|press| press.grip == Grip::Scrub)
    }

    /// Whether moving the mouse changes the picture.
    pub fn follows_pointer(&self, viewer: &Viewer) -> bool {
        self.press.is_some() || viewer.mouse_captured
    }

    fn key_down(&mut self, key: Key, shift: bool, repeat: bool, viewer: &mut Viewer) -> Option<Request> {
        let action = match key {
            Key::Char(' ') if viewer.mouse_captured => Action::Move(Motion::Rise),
            Key::Control if viewer.mouse_captured => Action::Move(Motion::Sink),
            _ => bindings::action_of(key)?,
        };
        match action {
            Action::Move(_) if self.held.iter().any(|(held, _)| *held == key) => {}
            Action::Move(motion) => self.held.push((key, motion)),
            _ if repeat && !action.repeats() => {}
            _ => {
                self.pointer = self.pointer.filter(|_| action != Action::ToggleCapture);
                return viewer.act(action, shift);
            }
        }
        None
    }

    fn button_down(&mut self, button: Button, at: Vec2, viewer: &mut Viewer) -> Option<Request> {
        let bar = viewer.transport().filter(|bar| at.y >= bar.top() && !viewer.mouse_captured);
        let grip = match bar.filter(|_| button == Button::Left) {
            Some(bar) if let Some(action) = bar.button_at(at) => return viewer.act(action, false),
            Some(bar) => {
                viewer.seek(bar.time_at(at.x));
                Grip::Scrub
            }
            None => Grip::Undecided,
        };
        self.press = Some(Press { button, start: at, grip });
        self.pointer = Some(at).filter(|_| !viewer.mouse_captured);
        None
    }

    fn button_up(&mut self, button: Button, at: Vec2, viewer: &mut Viewer) {
        if self.press.is_none_or(|press| press.button != button) {
            return;
        }
        if !viewer.mouse_captured {
            self.pointer_at(at, viewer);
        }
        match self.press.take().filter(|press| press.grip == Grip::Undecided).map(|press| press.button) {
            Some(Button::Left) if viewer.shows_help => viewer.shows_help = false,
            Some(Button::Left) => _ = viewer.act(Action::TogglePause, false),
            Some(Button::Right) => {
                let aim = if viewer.mouse_captured { viewer.lens().centre } else { at };
                viewer.inspector = Inspector::picked(aim, viewer);
            }
            Some(Button::Middle) | None => {}
        }
    }

    fn pointer_at(&mut self, at: Vec2, viewer: &mut Viewer) {
        let mut moved = at - self.pointer.replace(at).unwrap_or(at);
        if viewer.mouse_captured {
            return viewer.camera.turn(moved * LOOK_DEGREES_PER_POINT);
        }
        let Some(press) = &mut self.press else { return };
        if press.grip == Grip::Undecided && at.distance(press.start) >= CLICK_TRAVEL {
            press.grip = if press.button == Button::Left && !self.shift { Grip::Turn } else { Grip::Pan };
            moved = at - press.start;
        }
        match press.grip {
            Grip::Undecided => {}
            Grip::Turn if viewer.camera.flying.is_some() => viewer.camera.turn(moved * LOOK_DEGREES_PER_POINT),
            Grip::Turn => viewer.camera.turn(moved * ORBIT_DEGREES_PER_POINT),
            Grip::Pan => {
                let lens = viewer.lens();
                let towards = lens.world_from_view.y_axis * moved.y - viewer.camera.right() * moved.x;
                viewer.shift_camera(towards / lens.scale());
            }
            Grip::Scrub => viewer.transport().into_iter().for_each(|bar| viewer.seek(bar.time_at(at.x))),
        }
    }
}
