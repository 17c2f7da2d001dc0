//! Turns input events into changes of the viewer, and remembers what is held down between them.

use glam::Vec2;

use super::bindings::action_of;
use crate::viewer::camera::CameraMove;
use crate::viewer::{Action, Button, Event, Key, Modifiers, Request, Transport, Viewer};

/// A press that moves less than this, in points, is a click.
const CLICK_TRAVEL: f32 = 4.0;
/// How near to an end of the loop range a press takes hold of it, in points.
const HANDLE_REACH: f32 = 6.0;
const ORBIT_DEGREES_PER_POINT: f32 = 0.35;
const LOOK_DEGREES_PER_POINT: f32 = 0.15;

#[derive(Debug, Default)]
pub struct Gestures {
    held: Vec<(Key, CameraMove)>,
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
    /// An end of the loop range, which follows the playhead by this action.
    LoopEnd(Action),
    /// On the plot, or with Shift on the timeline: a drag from this frame sets the loop range.
    Range(usize),
}

impl Gestures {
    pub fn handle(&mut self, event: Event, viewer: &mut Viewer) -> Option<Request> {
        let scale = viewer.pixels_per_point();
        match event {
            Event::KeyDown { key: Key::Shift, .. } => self.shift = true,
            Event::KeyUp(Key::Shift) => self.shift = false,
            Event::KeyDown { key, modifiers, repeat } => return self.key_down(key, modifiers, repeat, viewer),
            Event::KeyUp(key) => self.held.retain(|(held, _)| *held != key),
            Event::KeyTap(key, modifiers) => return viewer.act(action_of(key, modifiers)?),
            Event::ButtonDown(button, at) => return self.button_down(button, at / scale, viewer),
            Event::ButtonUp(button, at) => self.button_up(button, at / scale, viewer),
            Event::PointerAt(at) => self.pointer_at(at / scale, viewer),
            Event::Wheel(notches) => self.wheel(notches, viewer),
            Event::Text(_) => {}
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
        for &(_, movement) in &self.held {
            viewer.steer(movement, seconds, self.shift);
        }
    }

    pub fn is_steering(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn is_scrubbing(&self) -> bool {
        self.press.is_some_and(|press| matches!(press.grip, Grip::Scrub | Grip::LoopEnd(_) | Grip::Range(_)))
    }

    /// Whether moving the mouse changes the picture.
    pub fn follows_pointer(&self, viewer: &Viewer) -> bool {
        self.press.is_some() || viewer.mouse_captured
    }

    fn wheel(&self, notches: f32, viewer: &mut Viewer) {
        match self.pointer.and_then(|at| Some(bar_at(at, viewer)?.time_at(at.x))) {
            Some(_) if self.shift => viewer.slide_timeline(notches),
            Some(time) => viewer.zoom_timeline(notches, time),
            None => viewer.zoom(notches),
        }
    }

    fn key_down(&mut self, key: Key, modifiers: Modifiers, repeat: bool, viewer: &mut Viewer) -> Option<Request> {
        let action = match key {
            // While the mouse is captured, Control is a key of its own.
            Key::Control if viewer.mouse_captured => Action::Move(CameraMove::Sink),
            Key::Char(' ') if viewer.mouse_captured => Action::Move(CameraMove::Rise),
            _ => action_of(key, Modifiers { control: modifiers.control && !viewer.mouse_captured, ..modifiers })?,
        };
        if let Action::Move(movement) | Action::MoveFast(movement) = action {
            self.held.retain(|(held, _)| *held != key);
            self.held.push((key, movement));
        } else if !repeat || action.repeats() {
            self.pointer.take_if(|_| action == Action::ToggleCapture);
            return viewer.act(action);
        }
        None
    }

    fn button_down(&mut self, button: Button, at: Vec2, viewer: &mut Viewer) -> Option<Request> {
        let grip = match bar_at(at, viewer).filter(|_| button == Button::Left) {
            None => Grip::Undecided,
            Some(bar) if let Some(action) = bar.button_at(at) => return viewer.act(action),
            Some(bar) if is_near(viewer.clock.loop_in, &bar, at) => Grip::LoopEnd(Action::LoopIn),
            Some(bar) if is_near(viewer.clock.loop_out, &bar, at) => Grip::LoopEnd(Action::LoopOut),
            Some(bar) => {
                scrub(at, viewer);
                let sets_range = self.shift || at.y < bar.bar.min.y;
                if sets_range { Grip::Range(viewer.recorded_frame(viewer.clock.time)) } else { Grip::Scrub }
            }
        };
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
            let turns = press.button == Button::Left && !self.shift && viewer.footage().is_none();
            press.grip = if turns { Grip::Turn } else { Grip::Pan };
            moved = at - press.start;
        }
        match press.grip {
            Grip::Undecided => {}
            Grip::Turn if viewer.camera.flying.is_some() => viewer.camera.turn(moved * LOOK_DEGREES_PER_POINT),
            Grip::Turn => viewer.camera.turn(moved * ORBIT_DEGREES_PER_POINT),
            Grip::Pan => viewer.pan(moved),
            Grip::Scrub => scrub(at, viewer),
            Grip::LoopEnd(set) if moved != Vec2::ZERO => {
                scrub(at, viewer);
                viewer.act(set);
            }
            Grip::Range(first) if at.distance(press.start) >= CLICK_TRAVEL => {
                scrub(at, viewer);
                let last = viewer.recorded_frame(viewer.clock.time);
                viewer.set_range([first.min(last), first.max(last)]);
            }
            Grip::LoopEnd(_) | Grip::Range(_) => {}
        }
    }
}

/// The transport bar, if the pointer is on it or on its plot.
fn bar_at(at: Vec2, viewer: &Viewer) -> Option<Transport> {
    viewer.transport().filter(|bar| at.y >= bar.top() && !viewer.mouse_captured)
}

fn is_near(loop_end: Option<f64>, bar: &Transport, at: Vec2) -> bool {
    loop_end.is_some_and(|time| bar.shows(&(time..time)) && (bar.x_of(time) - at.x).abs() <= HANDLE_REACH)
}

fn scrub(at: Vec2, viewer: &mut Viewer) {
    if let Some(bar) = viewer.transport() {
        viewer.seek(bar.time_at(at.x));
    }
}

fn click(button: Button, at: Vec2, viewer: &mut Viewer) {
    match button {
        Button::Left if viewer.shows_help => viewer.shows_help = false,
        Button::Left if let Some(joint) = viewer.joint_at(at).filter(|_| viewer.is_selecting) => {
            viewer.select(joint, !viewer.selection.contains(&joint));
        }
        Button::Left => _ = viewer.act(Action::TogglePause),
        Button::Right if viewer.mouse_captured => viewer.inspect(viewer.joint_at(viewer.lens().centre)),
        Button::Right => viewer.inspect(viewer.joint_at(at)),
        Button::Middle => {}
    }
}
