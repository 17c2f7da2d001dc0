//! Shares the window's input between the panels and the scene, and runs the panels.

use std::time::{Duration, Instant};

use egui::{
    FullOutput, MouseWheelSource, MouseWheelUnit, OutputCommand, PointerButton, Pos2, RawInput, Rect, TouchPhase,
    ViewportId,
};
use glam::{Vec2, vec2};
use macroquad::miniquad::CursorIcon;
use macroquad::miniquad::window::{clipboard_get, clipboard_set, set_mouse_cursor};

use super::events::Input;
use super::panel_mesh::PanelPainter;
use super::panels::Panels;
use crate::app::{App, Command};
use crate::error::Result;
use crate::viewer::{Button, Event, Key, Modifiers};

/// How far one notch of the wheel scrolls a list, in points.
const SCROLL_PER_NOTCH: f32 = 60.0;

pub struct Interface {
    panels: Panels,
    painter: PanelPainter,
    opened: Instant,
    /// The window's size, and its pixels to a point.
    pixels: Vec2,
    scale: f32,
    pointer: Pos2,
    /// The keys that are held for a click.
    held: egui::Modifiers,
    cursor: CursorIcon,
    /// What the panels have still to be told, and what they have drawn that is still to be painted.
    events: Vec<egui::Event>,
    output: FullOutput,
    rest: Option<Duration>,
}

impl Interface {
    pub fn new(app: &App) -> Result<Self> {
        let (panels, painter) = (Panels::new(app.viewer().options().theme), PanelPainter::new()?);
        let (pointer, held, events, output, rest) = Default::default();
        Ok(Self {
            panels,
            painter,
            opened: Instant::now(),
            pixels: Vec2::ONE,
            scale: 1.0,
            pointer,
            held,
            cursor: CursorIcon::Default,
            events,
            output,
            rest,
        })
    }

    /// How long the panels may stand without input. `None` means until there is some.
    pub fn rest(&self) -> Option<Duration> {
        self.rest
    }

    pub fn handle(&mut self, input: Input, app: &mut App) {
        let event = match input {
            Input::Event(event) => event,
            Input::Text(letter) => {
                return self.events.extend(self.panels.wants_text().then(|| egui::Event::Text(letter.into())));
            }
        };
        if let Event::PointerAt(at) | Event::ButtonDown(_, at) | Event::ButtonUp(_, at) = event {
            self.pointer = (at / self.scale).to_array().into();
        }
        self.note_modifiers(event);
        if matches!(event, Event::KeyDown { key: Key::Escape, repeat, .. } if repeat || self.close_something(app)) {
            return;
        }
        let (is_captured, is_over_scene) = (app.viewer().mouse_captured(), self.panels.leaves_to_scene(self.pointer));
        let (for_scene, for_panels) = match event {
            _ if is_captured => (true, matches!(event, Event::ButtonUp(..))),
            Event::KeyDown { key, .. } => (!self.panels.wants_key(key), self.panels.wants_key(key)),
            Event::ButtonDown(..) | Event::Wheel(_) => (is_over_scene, true),
            _ => (true, true),
        };
        if for_scene {
            app.handle(from_corner(event, self.panels.scene().min, self.scale));
        }
        if for_panels {
            self.events.extend(for_egui(event, self.pointer, self.held));
            // In one pass, the panels would see only the last of a burst of clicks.
            if matches!(event, Event::ButtonDown(..) | Event::ButtonUp(..) | Event::KeyDown { .. }) {
                self.run(app);
            }
        }
    }

    /// Lays the panels out, and returns what they leave for the scene, in points.
    pub fn lay_out(&mut self, app: &mut App, pixels: Vec2, scale: f32) -> Rect {
        (self.pixels, self.scale) = (pixels, scale);
        if self.run(app) {
            self.run(app);
        }
        self.panels.scene()
    }

    pub fn paint(&mut self) {
        let cursor = cursor_for(self.output.platform_output.cursor_icon);
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            set_mouse_cursor(cursor);
        }
        self.painter.paint(self.panels.context(), std::mem::take(&mut self.output));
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
        if self.panels.wants_text() || app.viewer().shows_help() || app.viewer().mouse_captured() {
            return false;
        }
        app.message().map(|_| app.run(Command::Tell(None))).is_some() || self.panels.close_one()
    }

    /// Returns whether the panels sent commands, so that what they drew is out of date.
    fn run(&mut self, app: &mut App) -> bool {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, (self.pixels / self.scale).to_array().into()));
        let (time, events) = (Some(self.opened.elapsed().as_secs_f64()), std::mem::take(&mut self.events));
        let mut input = RawInput { screen_rect, time, events, ..RawInput::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let (mut output, commands) = self.panels.run(input, app);
        for command in output.platform_output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                clipboard_set(&text);
            }
        }
        self.rest = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .find(|&delay| delay != Duration::MAX);
        self.output.append(output);
        let has_commands = !commands.is_empty();
        commands.into_iter().for_each(|command| app.run(command));
        has_commands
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

fn from_corner(event: Event, corner: Pos2, scale: f32) -> Event {
    let corner = (vec2(corner.x, corner.y) * scale).round();
    match event {
        Event::PointerAt(at) => Event::PointerAt(at - corner),
        Event::ButtonDown(button, at) => Event::ButtonDown(button, at - corner),
        Event::ButtonUp(button, at) => Event::ButtonUp(button, at - corner),
        other => other,
    }
}

fn for_egui(event: Event, pos: Pos2, modifiers: egui::Modifiers) -> Option<egui::Event> {
    let primary = |pressed| egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let key_event = |key: Key, pressed, modifiers| {
        Some(egui::Event::Key {
            key: egui::Key::from_name(&key.to_string())?,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        })
    };
    match event {
        Event::PointerAt(_) => Some(egui::Event::PointerMoved(pos)),
        Event::ButtonDown(Button::Left, _) => Some(primary(true)),
        Event::ButtonUp(Button::Left, _) | Event::ButtonsLost => Some(primary(false)),
        Event::Wheel(notches) => {
            let (unit, delta) = (MouseWheelUnit::Point, egui::vec2(0.0, notches * SCROLL_PER_NOTCH));
            Some(egui::Event::MouseWheel {
                unit,
                delta,
                phase: TouchPhase::Move,
                source: MouseWheelSource::Wheel,
                modifiers,
            })
        }
        Event::KeyDown { key, modifiers: Modifiers { shift, control, alt }, .. } => match key {
            Key::Char('c') if control => Some(egui::Event::Copy),
            Key::Char('x') if control => Some(egui::Event::Cut),
            Key::Char('v') if control => clipboard_get().map(egui::Event::Paste),
            _ => key_event(key, true, egui::Modifiers { shift, alt, ctrl: control, command: control, ..modifiers }),
        },
        Event::KeyUp(key) => key_event(key, false, modifiers),
        Event::FocusLost => Some(egui::Event::PointerGone),
        _ => None,
    }
}
