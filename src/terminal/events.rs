//! Reads a terminal's events, and turns them into the viewer's.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self, Event as TerminalEvent, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use glam::vec2;

use super::picture::CELL_PIXELS;
use crate::viewer::{Event, Key, Modifiers, namesake};

/// Events, read on a thread because crossterm's own timed wait spins through its last millisecond.
pub fn listen() -> io::Result<Receiver<io::Result<TerminalEvent>>> {
    // crossterm notices resizes only from its first look for events, which must not wait for the thread.
    event::poll(Duration::ZERO)?;
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    Ok(receiver)
}

/// A captured mouse would need a pointer that moves without end, and a saved picture would need pixels.
/// A folder is reviewed in the window.
pub fn is_available(key: Key) -> bool {
    !matches!(key, Key::Char('`') | Key::F12 | Key::Enter | Key::Delete | Key::PageUp | Key::PageDown | Key::Chord(_))
}

pub fn from_key(KeyEvent { code, modifiers, kind, .. }: KeyEvent) -> Option<Event> {
    let key = match code {
        _ if kind == event::KeyEventKind::Release => return None,
        KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
        KeyCode::Esc => Key::Escape,
        _ => namesake(code)?,
    };
    let [shift, control, alt] =
        [KeyModifiers::SHIFT, KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| modifiers.contains(held));
    is_available(key).then_some(Event::KeyTap(key, Modifiers { shift, control, alt }))
}

pub fn from_mouse(MouseEvent { kind, column, row, .. }: MouseEvent) -> Option<Event> {
    let at = (vec2(column.into(), row.into()) + 0.5) * CELL_PIXELS;
    Some(match kind {
        MouseEventKind::Down(button) => Event::ButtonDown(namesake(button)?, at),
        MouseEventKind::Up(button) => Event::ButtonUp(namesake(button)?, at),
        MouseEventKind::Drag(_) | MouseEventKind::Moved => Event::PointerAt(at),
        MouseEventKind::ScrollUp => Event::Wheel(1.0),
        MouseEventKind::ScrollDown => Event::Wheel(-1.0),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_keys_and_buttons_are_found_by_their_names() {
        use KeyCode::*;
        let keys = [Left, Right, Up, Down, Home, End, PageUp, PageDown, Enter, Delete, Backspace, Tab];
        assert_eq!(format!("{:?}", keys.map(|code| namesake::<Key>(code).unwrap())), format!("{keys:?}"));
        let buttons = [event::MouseButton::Left, event::MouseButton::Middle, event::MouseButton::Right];
        assert!(buttons.iter().all(|button| namesake::<crate::viewer::Button>(button).is_some()));
    }

    #[test]
    fn a_capital_is_its_key_with_shift() {
        let typed = from_key(KeyEvent::new(KeyCode::Char('N'), KeyModifiers::SHIFT));
        assert_eq!(typed, Some(Event::KeyTap(Key::Char('n'), Modifiers { shift: true, ..Modifiers::default() })));
    }
}
