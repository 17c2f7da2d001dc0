//! The library's input, as the viewer's own events. Polling would lose a quick tap, so every event is replayed.

use glam::Vec2;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::viewer::{Button, Event, Key};

/// What the library reports for one notch of a wheel.
const WHEEL_NOTCH: f32 = if cfg!(target_os = "windows") {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};
/// Touchpads report far more than a wheel at once.
const MOST_NOTCHES: f32 = 3.0;

pub struct Events {
    subscriber: usize,
    queue: Vec<Event>,
}

impl Events {
    pub fn subscribe() -> Self {
        Self { subscriber: register_input_subscriber(), queue: Vec::new() }
    }

    /// What has happened since the last call, in order.
    pub fn drain(&mut self) -> Vec<Event> {
        repeat_all_miniquad_input(self, self.subscriber);
        std::mem::take(&mut self.queue)
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.queue.push(Event::PointerAt(Vec2::new(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.queue.push(Event::Wheel((y / WHEEL_NOTCH).clamp(-MOST_NOTCHES, MOST_NOTCHES)));
    }

    fn mouse_button_down_event(&mut self, pressed: MouseButton, x: f32, y: f32) {
        self.queue.extend(button(pressed).map(|button| Event::ButtonDown(button, Vec2::new(x, y))));
    }

    fn mouse_button_up_event(&mut self, released: MouseButton, x: f32, y: f32) {
        // An unknown button is how the library says that the pointer came back with none held.
        self.queue.push(button(released).map_or(Event::ButtonsLost, |button| Event::ButtonUp(button, Vec2::new(x, y))));
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, repeat: bool) {
        // Those chords belong to the desktop, such as Alt + Tab.
        if !modifiers.alt && !modifiers.logo {
            self.queue.extend(key(code).map(|key| Event::KeyDown { key, shift: modifiers.shift, repeat }));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.queue.extend(key(code).map(Event::KeyUp));
    }

    /// On X11 this is the loss of focus.
    fn window_minimized_event(&mut self) {
        self.queue.push(Event::FocusLost);
    }
}

fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Unknown => None,
    }
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Tab => Key::Tab,
        KeyCode::Escape => Key::Escape,
        KeyCode::F12 => Key::F12,
        KeyCode::LeftShift | KeyCode::RightShift => Key::Shift,
        KeyCode::LeftControl => Key::Control,
        // The codes of the other keys that are bound are their ASCII characters.
        _ => Key::Char(char::from(u8::try_from(code as u16).ok()?).to_ascii_lowercase()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_keys_are_their_characters() {
        use KeyCode::*;
        let keys = [Space, A, Z, Key0, Key3, LeftBracket, RightBracket, GraveAccent, Period].map(key);
        assert_eq!(keys, [' ', 'a', 'z', '0', '3', '[', ']', '`', '.'].map(|character| Some(Key::Char(character))));
    }
}
