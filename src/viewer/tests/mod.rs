//! The viewer as a user meets it: lists of events, and what is on show afterwards.

mod framing;
mod inspecting;
mod keys;
mod mouse;

use glam::Vec2;

use super::input::{Gestures, Request};
use super::testing::demo_viewer;
use super::{Button, Event, Key, Modifiers, Viewer};

/// A viewer with somebody at its controls.
struct User {
    viewer: Viewer,
    gestures: Gestures,
}

impl User {
    fn new() -> Self {
        Self::of(demo_viewer())
    }

    fn of(viewer: Viewer) -> Self {
        Self { viewer, gestures: Gestures::default() }
    }

    fn send(&mut self, events: &[Event]) -> Option<Request> {
        events.iter().fold(None, |_, &event| self.gestures.handle(event, &mut self.viewer))
    }

    fn press(&mut self, key: Key) -> Option<Request> {
        let request = self.send(&[down(key)]);
        self.send(&[Event::KeyUp(key)]);
        request
    }

    fn press_with_shift(&mut self, key: Key) {
        self.send(&[
            Event::KeyDown { key, modifiers: Modifiers { shift: true, ..Modifiers::default() }, repeat: false },
            Event::KeyUp(key),
        ]);
    }

    fn type_keys(&mut self, keys: &str) {
        keys.chars().for_each(|key| _ = self.press(Key::Char(key)));
    }

    fn hold(&mut self, key: Key, seconds: f32) {
        self.send(&[down(key)]);
        self.gestures.advance(seconds, &mut self.viewer);
        self.send(&[Event::KeyUp(key)]);
    }

    /// Presses at the first place, passes through the rest and lets go at the last.
    fn drag(&mut self, button: Button, path: &[Vec2]) {
        self.send(&[Event::ButtonDown(button, path[0])]);
        path.iter().for_each(|&at| _ = self.send(&[Event::PointerAt(at)]));
        self.send(&[Event::ButtonUp(button, path[path.len() - 1])]);
    }
}

fn down(key: Key) -> Event {
    Event::KeyDown { key, modifiers: Modifiers::default(), repeat: false }
}
