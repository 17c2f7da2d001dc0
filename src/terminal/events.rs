//! Reads a terminal's events, and turns them into the viewer's.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{
    self, Event as TerminalEvent, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use glam::vec2;

use super::picture::CELL_PIXELS;
use crate::viewer::{Button, Event, Key};

/// Events, read on a thread because crossterm's own timed wait spins through its last millisecond.
pub struct Input(Receiver<io::Result<TerminalEvent>>);

impl Input {
    pub fn listen() -> io::Result<Self> {
        // crossterm notices resizes only from its first look for events, which must not wait for the thread.
        event::poll(Duration::ZERO)?;
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
        Ok(Self(receiver))
    }

    /// With no `patience`, it waits for as long as it takes.
    pub fn next(&self, patience: Option<Duration>) -> io::Result<Option<TerminalEvent>> {
        self.0.recv_timeout(patience.unwrap_or(Duration::MAX)).ok().transpose()
    }
}

pub fn translate(event: TerminalEvent) -> Option<Event> {
    match event {
        TerminalEvent::Key(key) if !key.is_release() => from_key(key),
        TerminalEvent::Mouse(mouse) => from_mouse(mouse),
        _ => None,
    }
}

/// A captured mouse would need a pointer that moves without end, and a saved picture would need pixels.
pub fn is_available(key: Key) -> bool {
    !matches!(key, Key::Char('`') | Key::F12)
}

fn from_key(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Event> {
    let key = match code {
        KeyCode::Char('?') => Key::Char('h'),
        KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Tab => Key::Tab,
        KeyCode::Esc => Key::Escape,
        _ => return None,
    };
    let is_plain = (modifiers - KeyModifiers::SHIFT).is_empty();
    (is_plain && is_available(key)).then_some(Event::KeyTap { key, shift: modifiers.contains(KeyModifiers::SHIFT) })
}

fn from_mouse(MouseEvent { kind, column, row, .. }: MouseEvent) -> Option<Event> {
    let at = (vec2(column.into(), row.into()) + 0.5) * CELL_PIXELS;
    let ours = |button| match button {
        MouseButton::Left => Button::Left,
        MouseButton::Middle => Button::Middle,
        MouseButton::Right => Button::Right,
    };
    Some(match kind {
        MouseEventKind::Down(button) => Event::ButtonDown(ours(button), at),
        MouseEventKind::Up(button) => Event::ButtonUp(ours(button), at),
        MouseEventKind::Drag(_) => Event::PointerAt(at),
        MouseEventKind::ScrollUp => Event::Wheel(1.0),
        MouseEventKind::ScrollDown => Event::Wheel(-1.0),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_is_its_key_with_shift_and_a_control_key_is_nothing() {
        let typed = |character, modifiers| from_key(KeyEvent::new(KeyCode::Char(character), modifiers));
        assert_eq!(typed('N', KeyModifiers::SHIFT), Some(Event::KeyTap { key: Key::Char('n'), shift: true }));
        assert_eq!(typed('z', KeyModifiers::CONTROL), None);
    }
}
