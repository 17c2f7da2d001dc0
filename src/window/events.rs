//! The library's input, as the viewer's own events. Polling would lose a quick tap, so every event is replayed.

use glam::Vec2;
use macroquad::input::utils::repeat_all_miniquad_input;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::viewer::{Event, Key, Modifiers, namesake};

/// What the library reports for one notch of a wheel.
const WHEEL_NOTCH: f32 = cfg_select! {
    target_os = "windows" => 120.0,
    target_os = "macos" => 10.0,
    _ => 1.0,
};
/// Touchpads report far more than a wheel at once.
const MOST_NOTCHES: f32 = 3.0;

struct Events(Vec<Event>);

/// What has happened since the subscriber last asked, in order.
pub fn drain(subscriber: usize) -> Vec<Event> {
    let mut events = Events(Vec::new());
    repeat_all_miniquad_input(&mut events, subscriber);
    events.0
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.push(Event::PointerAt(Vec2::new(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.0.push(Event::Wheel((y / WHEEL_NOTCH).clamp(-MOST_NOTCHES, MOST_NOTCHES)));
    }

    fn mouse_button_down_event(&mut self, pressed: MouseButton, x: f32, y: f32) {
        self.0.extend(namesake(pressed).map(|button| Event::ButtonDown(button, Vec2::new(x, y))));
    }

    fn mouse_button_up_event(&mut self, released: MouseButton, x: f32, y: f32) {
        // An unknown button is how the library says that the pointer came back with none held.
        let button = namesake(released);
        self.0.push(button.map_or(Event::ButtonsLost, |button| Event::ButtonUp(button, Vec2::new(x, y))));
    }

    fn key_down_event(&mut self, code: KeyCode, KeyMods { shift, ctrl, alt, logo }: KeyMods, repeat: bool) {
        let (control, other) = if cfg!(target_os = "macos") { (logo, false) } else { (ctrl, logo) };
        let modifiers = Modifiers { shift, control, alt: alt || other };
        self.0.extend(key(code).map(|key| Event::KeyDown { key, modifiers, repeat }));
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _: bool) {
        // AltGr, which types characters, is Control and Alt on Windows. macOS sends its arrow keys as private characters.
        let is_chord = (modifiers.ctrl && !modifiers.alt) || modifiers.logo;
        if !is_chord && !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character) {
            self.0.push(Event::Text(character));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.0.extend(key(code).map(Event::KeyUp));
    }

    /// On X11 this is the loss of focus.
    fn window_minimized_event(&mut self) {
        self.0.push(Event::FocusLost);
    }
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::KpEnter => Key::Enter,
        KeyCode::LeftShift | KeyCode::RightShift => Key::Shift,
        KeyCode::LeftControl => Key::Control,
        _ if let Some(named) = namesake(code) => named,
        // The codes of the other keys that are bound are their ASCII characters.
        _ => Key::Char(char::from(u8::try_from(code as u16).ok()?).to_ascii_lowercase()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_keys_and_buttons_are_found_by_their_names() {
        use KeyCode::*;
        let keys = [Left, Right, Up, Down, Home, End, PageUp, PageDown, Enter, Delete, Backspace, Tab, Escape, F12];
        assert_eq!(format!("{:?}", keys.map(|code| key(code).unwrap())), format!("{keys:?}"));
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Unknown];
        assert_eq!(buttons.map(|own| namesake::<crate::viewer::Button>(own).is_some()), [true, true, true, false]);
    }

    #[test]
    fn printable_keys_are_their_characters() {
        use KeyCode::*;
        let keys = [Space, A, Z, Key0, Key3, LeftBracket, RightBracket, GraveAccent, Period].map(key);
        assert_eq!(keys, [' ', 'a', 'z', '0', '3', '[', ']', '`', '.'].map(|character| Some(Key::Char(character))));
    }
}
