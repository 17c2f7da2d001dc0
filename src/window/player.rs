//! The window's loop. It redraws when the picture changes, and otherwise sleeps in the system's event queue.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Rect;
use glam::Vec2;
use macroquad::input::{set_cursor_grab, show_mouse};
use macroquad::miniquad::window::{dpi_scale, schedule_update, screen_size, set_window_size};
use macroquad::window::next_frame;

use super::events::Events;
use super::interface::Interface;
use super::mesh::Painter;
use super::panel_mesh::{in_pixels, paint_within};
use super::panels::TOOLBAR_HEIGHT;
use super::picture;
use crate::app::{App, recent};
use crate::error::Result;
use crate::scene;
use crate::viewer::pixels_per_point;
use crate::write::Output;

/// In points. It has room for the panels, and fits on a laptop's screen at any usual scaling.
const ROOMY_SIZE: Vec2 = Vec2::new(900.0, 600.0);
/// Caps redraws at 125 a second where the driver does not wait for the screen.
const MIN_REDRAW_INTERVAL: Duration = Duration::from_millis(8);
/// The time between redraws while the user drags or steers.
const DRAG_REDRAW_INTERVAL: Duration = Duration::from_millis(14);
/// Input is only seen after a redraw. While rows or results are awaited, one comes this often for the sake of input:
/// soon while the user is about, and later once they have left the controls alone for `ATTENTION_SPAN`.
const ACTIVE_REDRAW_INTERVAL: Duration = Duration::from_millis(40);
const IDLE_REDRAW_INTERVAL: Duration = Duration::from_millis(400);
const ATTENTION_SPAN: Duration = Duration::from_secs(3);
/// How long a screenshot waits for the verdict on a take that has been read. A take of minutes needs less.
const VERDICT_PATIENCE: Duration = Duration::from_millis(40);
/// How long a screenshot of a folder waits for the verdicts in its list.
const LIST_PATIENCE: Duration = Duration::from_secs(10);

pub struct Player {
    app: App,
    warn: fn(&str),
    events: Events,
    painter: Painter,
    /// The first picture of a take does not wait for the panels' fonts and shader.
    interface: Option<Interface>,
    last_update: Instant,
    last_input: Instant,
    holds_mouse: bool,
    /// What was last put on the list of recent files.
    remembered: Option<PathBuf>,
}

impl Player {
    pub fn new(app: App, warn: fn(&str)) -> Self {
        let (events, painter, now) = (Events::subscribe(), Painter::new(), Instant::now());
        Self {
            app,
            warn,
            events,
            painter,
            interface: None,
            last_update: now,
            last_input: now,
            holds_mouse: false,
            remembered: None,
        }
    }

    /// Of takes, the scene fills the picture. Of a folder, the list is in it too.
    pub fn save_first_frame(mut self, output: Output) -> Result<()> {
        self.app.wait_until_ready(Duration::MAX)?;
        if self.app.folder().is_some() {
            self.app.wait_until_idle(LIST_PATIENCE)?;
            self.interface = Some(Interface::new(&self.app)?);
            // The panels learn their own size in a first pass.
            self.paint(0.0);
        }
        if !self.app.is_reading_a_file() {
            self.app.wait_until_idle(VERDICT_PATIENCE)?;
        }
        self.paint(0.0);
        self.app.close()?;
        picture::save(output)
    }

    pub async fn play(mut self, may_grow: bool) -> Result<()> {
        let roomy = ROOMY_SIZE * dpi_scale();
        if may_grow && screen_size().0 < roomy.x {
            set_window_size(roomy.x as u32, roomy.y as u32);
        }
        #[cfg(target_os = "linux")]
        let nudger = super::nudge::Nudger::start();
        self.app.update(Duration::ZERO)?;
        self.paint(TOOLBAR_HEIGHT);
        schedule_update();
        next_frame().await;
        self.interface = Some(Interface::new(&self.app)?);
        while !self.app.has_quit() {
            let size_before = self.app.viewer().pixels();
            self.paint(TOOLBAR_HEIGHT);
            if self.app.take_picture_request() {
                let outcome = picture::save_under_a_new_name(self.app.viewer());
                self.app.say(&outcome);
                self.paint(TOOLBAR_HEIGHT);
            }
            self.remember_what_is_open();
            self.hold_mouse(self.app.viewer().mouse_captured());
            // A driver may give the window its new size only after a frame, so a resized one is drawn twice.
            if self.rest().is_some() || self.app.viewer().pixels() != size_before {
                schedule_update();
            }
            #[cfg(target_os = "linux")]
            nudger.wake();
            next_frame().await;
            self.advance()?;
        }
        self.app.close()
    }

    /// Until there are panels, the scene leaves `top` points free for them.
    fn paint(&mut self, top: f32) {
        for warning in self.app.take_warnings() {
            (self.warn)(&warning);
        }
        let pixels = Vec2::from(screen_size());
        let scale = pixels_per_point(pixels, dpi_scale());
        let area = match &mut self.interface {
            Some(interface) => interface.lay_out(&mut self.app, pixels, scale),
            None => Rect::from_x_y_ranges(0.0..=pixels.x / scale, top..=pixels.y / scale),
        };
        let area = in_pixels(area, scale);
        self.app.resize(area.width() as u32, area.height() as u32, scale);
        paint_within(area, Vec2::ZERO, dpi_scale());
        self.painter.paint(&scene::draw(self.app.viewer()), dpi_scale());
        self.interface.iter_mut().for_each(Interface::paint);
    }

    fn remember_what_is_open(&mut self) {
        let open = self.app.folder().or_else(|| self.app.sources().last()?.path());
        if let Some(path) = open.filter(|_| self.app.viewer().is_read() && open != self.remembered.as_deref()) {
            recent::remember(path);
            self.remembered = Some(path.to_owned());
        }
    }

    fn hold_mouse(&mut self, wanted: bool) {
        if self.holds_mouse != wanted {
            self.holds_mouse = wanted;
            set_cursor_grab(wanted);
            show_mouse(!wanted);
        }
    }

    /// How long the picture may stand without input. `None` means until there is some.
    fn rest(&self) -> Option<Duration> {
        let own = if self.app.is_hands_on() { Some(DRAG_REDRAW_INTERVAL) } else { self.app.rest() };
        own.into_iter().chain(self.interface.as_ref().and_then(Interface::rest)).min()
    }

    /// Waits until the next redraw is due, and brings the app up to then.
    fn advance(&mut self) -> Result<()> {
        let events = self.events.drain();
        if !events.is_empty() {
            self.last_input = Instant::now();
        }
        let panels_rest = self.interface.as_ref().and_then(Interface::rest);
        let is_urgent = self.app.is_hands_on() || !events.is_empty() || panels_rest.is_some();
        match self.rest() {
            Some(rest) if !is_urgent => self.wait_for_change(rest)?,
            rest => self.update_after(rest.unwrap_or_default().min(DRAG_REDRAW_INTERVAL))?,
        }
        if let Some(interface) = &mut self.interface {
            events.into_iter().for_each(|input| interface.handle(input, &mut self.app));
        }
        Ok(())
    }

    /// Updates after each `rest` until there is something new to show. In a pause, nothing new is pressing.
    fn wait_for_change(&mut self, rest: Duration) -> Result<()> {
        let longest =
            if self.last_input.elapsed() < ATTENTION_SPAN { ACTIVE_REDRAW_INTERVAL } else { IDLE_REDRAW_INTERVAL };
        let deadline = self.last_update + longest;
        loop {
            self.update_after(rest.min(longest))?;
            let is_pressing = self.app.take_redraw() && !self.app.viewer().clock().paused;
            if is_pressing || self.app.rest().is_none() || self.last_update >= deadline {
                return Ok(());
            }
        }
    }

    fn update_after(&mut self, rest: Duration) -> Result<()> {
        std::thread::sleep(rest.max(MIN_REDRAW_INTERVAL).saturating_sub(self.last_update.elapsed()));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_update, now);
        self.app.update(elapsed)
    }
}
