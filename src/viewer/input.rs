//! Input as the viewer knows it, whichever back end it came from.

use std::fmt;

use glam::Vec2;

/// Positions and distances are in pixels from the picture's top left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    /// A key went down, and a `KeyUp` will follow. `repeat` is set while the system repeats a held key.
    KeyDown {
        key: Key,
        shift: bool,
        repeat: bool,
    },
    KeyUp(Key),
    /// A key stroke from a back end that cannot tell when keys are released.
    KeyTap {
        key: Key,
        shift: bool,
    },
    ButtonDown(Button, Vec2),
    ButtonUp(Button, Vec2),
    PointerAt(Vec2),
    /// Notches away from the user.
    Wheel(f32),
    /// Buttons were released out of sight.
    ButtonsLost,
    /// Keys and buttons that are held will not report their release.
    FocusLost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// A letter in lower case, a digit, a space or a punctuation mark.
    Char(char),
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    Backspace,
    Tab,
    Escape,
    F12,
    Shift,
    Control,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char('`') => f.write_str("Backquote"),
            Self::Char('.') => f.write_str("Period"),
            Self::Char(character) => character.to_ascii_uppercase().fmt(f),
            Self::Escape => f.write_str("Esc"),
            named => fmt::Debug::fmt(named, f),
        }
    }
}
