//! Input as the viewer knows it, whichever back end it came from.

use std::fmt;
use std::str::FromStr;

use glam::Vec2;
use strum::EnumString;

/// Positions and distances are in pixels from the picture's top left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    /// A key went down, and a `KeyUp` will follow. `repeat` is set while the system repeats a held key.
    KeyDown {
        key: Key,
        modifiers: Modifiers,
        repeat: bool,
    },
    KeyUp(Key),
    /// A key stroke from a back end that cannot tell when keys are released.
    KeyTap(Key, Modifiers),
    /// A character as the keyboard's layout types it, for a text field.
    Text(char),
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub shift: bool,
    /// Command, on macOS.
    pub control: bool,
    pub alt: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
pub enum Key {
    /// A letter in lower case, a digit, a space or a punctuation mark.
    Char(char),
    /// A letter with Control, as the bindings name it.
    Chord(char),
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    Delete,
    Backspace,
    Tab,
    Escape,
    F12,
    Shift,
    Control,
}

/// The [`Key`] or [`Button`] for one of the window's or the terminal's library, where that has the same name.
pub fn namesake<T: FromStr>(theirs: impl fmt::Debug) -> Option<T> {
    format!("{theirs:?}").parse().ok()
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char('`') => f.write_str("Backquote"),
            Self::Char('.') => f.write_str("Period"),
            Self::Char(character) => character.to_ascii_uppercase().fmt(f),
            Self::Chord(letter) => write!(f, "Ctrl+{}", letter.to_ascii_uppercase()),
            Self::PageUp => f.write_str("PgUp"),
            Self::PageDown => f.write_str("PgDn"),
            Self::Escape => f.write_str("Esc"),
            named => fmt::Debug::fmt(named, f),
        }
    }
}
