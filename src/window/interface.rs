//! Shares the window's input between the panels and the scene, and runs the panels.

use std::time::Duration;

use egui::{FullOutput, MouseWheelSource, MouseWheelUnit, OutputCommand, PointerButton, Pos2, RawInput, Rect};
use macroquad::miniquad::CursorIcon;
use macroquad::miniquad::window::{clipboard_get, clipboard_set, dpi_scale, screen_size, set_mouse_cursor};

use super::panel_painter::PanelPainter;
use super::panels::Panels;
use crate::app::{App, Command};
use crate::viewer::{Button, Event, Key, Modifiers, pixels_per_point};

/// How far one notch of the wheel scrolls a list, in points.
const SCROLL_PER_NOTCH: f32 = 60.0;

#[derive(Default)]
pub struct Interface {
    pub panels: Panels,
    painter: PanelPainter,
    pointer: Pos2,
    /// The keys that are held for a click.
    held: egui::Modifiers,
    cursor: egui::CursorIcon,
    /// What the panels have still to be told, and what they have drawn that is still to be painted.
    events: Vec<egui::Event>,
    output: FullOutput,
    /// How long the panels may stand without input. `None` means until there is some.
    pub rest: Option<Duration>,
}

/// The window's pixels to a point.
pub fn scale() -> f32 {
    pixels_per_point(screen_size().into(), dpi_scale())
}

/// The whole window, in points.
pub fn whole_window() -> Rect {
    Rect::from_min_size(Pos2::ZERO, egui::Vec2::from(screen_size()) / scale())
}

impl Interface {
    pub fn handle(&mut self, mut event: Event, app: &mut App) {
        if let Event::PointerAt(at) | Event::ButtonDown(_, at) | Event::ButtonUp(_, at) = &mut event {
            self.pointer = (*at / scale()).to_array().into();
            let corner = (self.panels.scene().min * scale()).round();
            *at -= glam::vec2(corner.x, corner.y);
        }
        self.note_modifiers(event);
        let (for_scene, for_panels) = match event {
            Event::KeyDown { key: Key::Escape, repeat, .. } if repeat || self.close_something(app) => (false, false),
            Event::Text(_) => (false, self.panels.wants_text()),
            _ if app.viewer.mouse_captured => (true, matches!(event, Event::ButtonUp(..))),
            Event::KeyDown { key, .. } => (!self.panels.wants_key(key), self.panels.wants_key(key)),
            Event::ButtonDown(..) | Event::Wheel(_) => (self.panels.leaves_to_scene(self.pointer), true),
            _ => (true, true),
        };
        if for_scene {
            app.handle(event);
        }
        if for_panels {
            self.events.extend(for_egui(event, self.pointer, self.held));
            // In one pass, the panels would see only the last of a burst of clicks.
            if matches!(event, Event::ButtonDown(..) | Event::ButtonUp(..) | Event::KeyDown { .. }) {
                self.run(app);
            }
        }
    }

    /// Lays the panels out, and returns whether they sent commands, so that what they drew is out of date.
    pub fn run(&mut self, app: &mut App) -> bool {
        let (time, events) = (Some(macroquad::time::get_time()), std::mem::take(&mut self.events));
        let mut input = RawInput { screen_rect: Some(whole_window()), time, events, ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale());
        let (mut output, commands) = self.panels.run(input, app);
        for command in output.platform_output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                clipboard_set(&text);
            }
        }
        let mut delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        self.rest = delays.find(|&delay| delay != Duration::MAX);
        self.output.append(output);
        let has_commands = !commands.is_empty();
        commands.into_iter().for_each(|command| app.run(command));
        has_commands
    }

    pub fn paint(&mut self) {
        let cursor = self.output.platform_output.cursor_icon;
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            set_mouse_cursor(cursor_for(cursor));
        }
        self.painter.paint(&self.panels.context, std::mem::take(&mut self.output));
    }

    fn note_modifiers(&mut self, event: Event) {
        let (held, is_down) = (self.held, matches!(event, Event::KeyDown { .. }));
        match event {
            Event::KeyDown { key: Key::Shift, .. } | Event::KeyUp(Key::Shift) => self.held.shift = is_down,
            Event::KeyDown { key: Key::Control, .. } | Event::KeyUp(Key::Control) => self.held.command = is_down,
            Event::FocusLost => self.held = egui::Modifiers::NONE,
            _ => {}
        }
        self.events.extend((held != self.held).then_some(egui::Event::ModifiersChanged(self.held)));
    }

    /// Esc closes a message, and then a panel, before it quits. A dialog, the help and a captured mouse come first.
    fn close_something(&mut self, app: &mut App) -> bool {
        if self.panels.wants_text() || app.viewer.shows_help || app.viewer.mouse_captured {
            return false;
        }
        app.message().map(|_| app.run(Command::Tell(None))).is_some() || self.panels.close_one()
    }
}

impl Drop for Interface {
    fn drop(&mut self) {
        self.output.textures_delta.clear();
    }
}

fn cursor_for(icon: egui::CursorIcon) -> CursorIcon {
    use egui::CursorIcon::*;
    match icon {
        Text => CursorIcon::Text,
        PointingHand => CursorIcon::Pointer,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => CursorIcon::EWResize,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => CursorIcon::NSResize,
        _ => CursorIcon::Default,
    }
}

fn for_egui(event: Event, pos: Pos2, modifiers: egui::Modifiers) -> Option<egui::Event> {
    let primary = |pressed| egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let key_event = |key: Key, pressed, modifiers| {
        let key = egui::Key::from_name(&key.to_string())?;
        Some(egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    match event {
        Event::PointerAt(_) => Some(egui::Event::PointerMoved(pos)),
        Event::ButtonDown(Button::Left, _) => Some(primary(true)),
        Event::ButtonUp(Button::Left, _) | Event::ButtonsLost => Some(primary(false)),
        Event::Wheel(notches) => {
            let (unit, delta) = (MouseWheelUnit::Point, egui::vec2(0.0, notches * SCROLL_PER_NOTCH));
            let (phase, source) = (egui::TouchPhase::Move, MouseWheelSource::Wheel);
            Some(egui::Event::MouseWheel { unit, delta, phase, source, modifiers })
        }
        Event::KeyDown { key, modifiers: Modifiers { shift, control, alt }, .. } => match key {
            Key::Char('c') if control => Some(egui::Event::Copy),
            Key::Char('x') if control => Some(egui::Event::Cut),
            Key::Char('v') if control => clipboard_get().map(egui::Event::Paste),
            _ => key_event(key, true, egui::Modifiers { shift, alt, ctrl: control, command: control, ..modifiers }),
        },
        Event::KeyUp(key) => key_event(key, false, modifiers),
        Event::Text(letter) => Some(egui::Event::Text(letter.into())),
        Event::FocusLost => Some(egui::Event::PointerGone),
        _ => None,
    }
}
