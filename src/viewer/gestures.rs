//! Turns input events into changes of the viewer, and remembers what is held down between them.

use glam::Vec2;

use super::actions::Request;
use super::steering::Motion;
use super::{Action, Button, Event, Inspector, Key, Viewer, bindings};

/// A press that moves less than this, in points, is a click.
const CLICK_TRAVEL: f32 = 4.0;
const ORBIT_DEGREES_PER_POINT: f32 = 0.35;
const LOOK_DEGREES_PER_POINT: f32 = 0.15;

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
            Event::Wheel(notches) => viewer.zoom(notches),
            Event::ButtonsLost => self.press = None,
            Event::FocusLost => {
                *self = Self::default();
                viewer.mouse_captured = false;
            }
        }
        None
    }

    /// Applies the keys that are held.
    pub fn advance(&self, seconds: f32, viewer: &mut Viewer) {
        for &(_, motion) in &self.held {
            viewer.steer(motion, seconds, self.shift);
        }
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
            Action::Move(motion) => {
                self.held.retain(|(held, _)| *held != key);
                self.held.push((key, motion));
                None
            }
            _ if repeat && !action.repeats() => None,
            Action::ToggleCapture => {
                self.pointer = None;
                viewer.act(action, shift)
            }
            _ => viewer.act(action, shift),
        }
    }

    fn button_down(&mut self, button: Button, at: Vec2, viewer: &mut Viewer) -> Option<Request> {
        let mut grip = Grip::Undecided;
        if button == Button::Left
            && !viewer.mouse_captured
            && let Some(bar) = viewer.transport().filter(|bar| at.y >= bar.top())
        {
            if let Some(action) = bar.button_at(at) {
                return viewer.act(action, false);
            }
            viewer.seek(bar.time_at(at.x));
            grip = Grip::Scrub;
        }
        self.press = Some(Press { button, start: at, grip });
        self.pointer = if viewer.mouse_captured { None } else { Some(at) };
        None
    }

    fn button_up(&mut self, button: Button, at: Vec2, viewer: &mut Viewer) {
        if !viewer.mouse_captured {
            self.pointer_at(at, viewer);
        }
        let released = self.press.take_if(|press| press.button == button);
        if released.is_some_and(|press| press.grip == Grip::Undecided) {
            click(button, at, viewer);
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
            Grip::Pan => viewer.pan(moved),
            Grip::Scrub => {
                if let Some(bar) = viewer.transport() {
                    viewer.seek(bar.time_at(at.x));
                }
            }
        }
    }
}

fn click(button: Button, at: Vec2, viewer: &mut Viewer) {
    match button {
        Button::Left if viewer.shows_help => viewer.shows_help = false,
        Button::Left => _ = viewer.act(Action::TogglePause, false),
        Button::Right => {
            let aim = if viewer.mouse_captured { viewer.lens().centre } else { at };
            viewer.inspector = Inspector::picked(aim, viewer);
        }
        Button::Middle => {}
    }
}
