//! Input as the viewer knows it, whichever back end it came from.

use std::fmt;

use glam::Vec2;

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
    KeyTap {
        key: Key,
        modifiers: Modifiers,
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
pub struct Modifiers {
    pub shift: bool,
    /// Command, on macOS.
    pub control: bool,
    pub alt: bool,
}

#[cfg(test)]
impl Modifiers {
    pub const NONE: Self = Self { shift: false, control: false, alt: false };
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

/// The key for a code of the window's or the terminal's library, which give these keys the same names.
macro_rules! common_key {
    ($code:expr, $library:ident) => {
        common_key!($code, $library: Left Right Up Down Home End PageUp PageDown Enter Delete Backspace Tab)
    };
    ($code:expr, $library:ident: $($name:ident)*) => {
        match $code {
            $($library::$name => Some(Key::$name),)*
            _ => None,
        }
    };
}

/// The same for a mouse button.
macro_rules! common_button {
    ($button:expr, $library:ident) => {
        [($library::Left, Button::Left), ($library::Middle, Button::Middle), ($library::Right, Button::Right)]
            .into_iter()
            .find_map(|(theirs, ours)| (theirs == $button).then_some(ours))
    };
}

pub(crate) use {common_button, common_key};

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
