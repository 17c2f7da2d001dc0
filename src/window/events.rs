//! The library's input, as the viewer's own events. Polling would lose a quick tap, so every event is replayed.

use glam::Vec2;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::viewer::{Button, Event, Key, Modifiers, common_button, common_key};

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

pub enum Input {
    Event(Event),
    /// A character as the keyboard's layout types it, for a text field.
    Text(char),
}

pub struct Events {
    subscriber: usize,
    queue: Vec<Input>,
}

impl Events {
    pub fn subscribe() -> Self {
        Self { subscriber: register_input_subscriber(), queue: Vec::new() }
    }

    /// What has happened since the last call, in order.
    pub fn drain(&mut self) -> Vec<Input> {
        repeat_all_miniquad_input(self, self.subscriber);
        std::mem::take(&mut self.queue)
    }

    fn push(&mut self, event: Event) {
        self.queue.push(Input::Event(event));
    }

    fn extend(&mut self, event: Option<Event>) {
        self.queue.extend(event.map(Input::Event));
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.push(Event::PointerAt(Vec2::new(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.push(Event::Wheel((y / WHEEL_NOTCH).clamp(-MOST_NOTCHES, MOST_NOTCHES)));
    }

    fn mouse_button_down_event(&mut self, pressed: MouseButton, x: f32, y: f32) {
        self.extend(common_button!(pressed, MouseButton).map(|button| Event::ButtonDown(button, Vec2::new(x, y))));
    }

    fn mouse_button_up_event(&mut self, released: MouseButton, x: f32, y: f32) {
        // An unknown button is how the library says that the pointer came back with none held.
        let button = common_button!(released, MouseButton);
        self.push(button.map_or(Event::ButtonsLost, |button| Event::ButtonUp(button, Vec2::new(x, y))));
    }

    fn key_down_event(&mut self, code: KeyCode, KeyMods { shift, ctrl, alt, logo }: KeyMods, repeat: bool) {
        let (control, other) = if cfg!(target_os = "macos") { (logo, false) } else { (ctrl, logo) };
        let modifiers = Modifiers { shift, control, alt: alt || other };
        self.extend(key(code).map(|key| Event::KeyDown { key, modifiers, repeat }));
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _: bool) {
        // AltGr, which types characters, is Control and Alt on Windows. macOS sends its arrow keys as private characters.
        let is_chord = (modifiers.ctrl && !modifiers.alt) || modifiers.logo;
        if !is_chord && !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character) {
            self.queue.push(Input::Text(character));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.extend(key(code).map(Event::KeyUp));
    }

    /// On X11 this is the loss of focus.
    fn window_minimized_event(&mut self) {
        self.push(Event::FocusLost);
    }
}

fn key(code: KeyCode) -> Option<Key> {
    common_key!(code, KeyCode).or_else(|| other_key(code))
}

fn other_key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::KpEnter => Key::Enter,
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
