//! The window's loop. It redraws when the picture changes, and otherwise sleeps in the system's event queue.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use egui::Rect;
use egui::emath::GuiRounding;
use glam::{Vec2, vec2};
use macroquad::input::utils::register_input_subscriber;
use macroquad::input::{set_cursor_grab, show_mouse};
use macroquad::miniquad::window::{dpi_scale, schedule_update, screen_size, set_window_size};
use macroquad::window::next_frame;

use super::interface::{Interface, scale, whole_window};
use super::painter::Painter;
use super::panels::{Panels, TOOLBAR_HEIGHT};
use super::{events, picture};
use crate::app::{App, recent};
use crate::error::Result;
use crate::scene;
use crate::viewer::Event;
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
    /// Hears how the app closed.
    outcomes: Sender<Result<()>>,
    painter: Painter,
    interface: Interface,
    last_update: Instant,
    last_input: Instant,
}

impl Player {
    pub fn new(app: App, warn: fn(&str), outcomes: Sender<Result<()>>) -> Self {
        let mut interface = Interface::default();
        interface.panels = Panels::new(app.viewer.options.theme);
        let (painter, now) = (Painter::new(), Instant::now());
        Self { app, warn, outcomes, painter, interface, last_update: now, last_input: now }
    }

    /// Of takes, the scene fills the picture. Of a folder, the list is in it too.
    pub fn save_first_frame(mut self, output: Output) -> Result<()> {
        self.app.wait_until_ready(Duration::MAX)?;
        if self.app.folder().is_some() {
            self.app.wait_until_idle(LIST_PATIENCE)?;
            // The panels learn their own size in a first pass.
            self.paint();
            self.paint();
        } else {
            self.app.wait_until_idle(if self.app.is_reading_a_file() { Duration::ZERO } else { VERDICT_PATIENCE })?;
            self.paint_scene(whole_window());
        }
        std::mem::take(&mut self.app).close()?;
        picture::save(output)
    }

    pub async fn play(mut self) -> Result<()> {
        let roomy = ROOMY_SIZE * dpi_scale();
        // On a screen whose pixels are small, a window of no given size takes more of them.
        if self.app.viewer.options.size.is_none() && screen_size().0 < roomy.x {
            set_window_size(roomy.x as u32, roomy.y as u32);
        }
        #[cfg(target_os = "linux")]
        let nudger = super::nudge::start();
        let (subscriber, mut holds_mouse, mut remembered) = (register_input_subscriber(), false, None);
        self.app.update(Duration::ZERO)?;
        // The first picture does not wait for the panels' fonts.
        self.paint_scene(whole_window().with_min_y(TOOLBAR_HEIGHT));
        schedule_update();
        next_frame().await;
        while !self.app.has_quit {
            let size_before = self.app.viewer.pixels;
            self.paint();
            if std::mem::take(&mut self.app.wants_picture) {
                self.app.say(&picture::save_under_a_new_name(&self.app.viewer));
                self.paint();
            }
            let open = self.app.folder().or_else(|| self.app.list.sources().last()?.path());
            if let Some(path) = open.filter(|_| self.app.viewer.is_read() && open != remembered.as_deref()) {
                recent::remember(path);
                remembered = Some(path.to_owned());
            }
            if holds_mouse != self.app.viewer.mouse_captured {
                holds_mouse = !holds_mouse;
                set_cursor_grab(holds_mouse);
                show_mouse(!holds_mouse);
            }
            // A driver may give the window its new size only after a frame, so a resized one is drawn twice.
            if self.rest().is_some() || self.app.viewer.pixels != size_before {
                schedule_update();
            }
            #[cfg(target_os = "linux")]
            let _ = nudger.try_send(());
            next_frame().await;
            self.advance(events::drain(subscriber))?;
        }
        Ok(())
    }

    fn paint(&mut self) {
        if self.interface.run(&mut self.app) {
            self.interface.run(&mut self.app);
        }
        self.paint_scene(self.interface.panels.scene());
        self.interface.paint();
    }

    /// `area` is in points.
    fn paint_scene(&mut self, area: Rect) {
        self.app.take_warnings().iter().for_each(|warning| (self.warn)(warning));
        let (viewer, area) = (&mut self.app.viewer, (area * scale()).round_to_pixels(1.0));
        (viewer.pixels, viewer.density) = (vec2(area.width(), area.height()).max(Vec2::ONE), scale());
        self.painter.paint(&scene::draw(viewer), area);
    }

    /// How long the picture may stand without input. `None` means until there is some.
    fn rest(&self) -> Option<Duration> {
        let own = if self.app.is_hands_on() { Some(DRAG_REDRAW_INTERVAL) } else { self.app.rest() };
        own.into_iter().chain(self.interface.rest).min()
    }

    /// Waits until the next redraw is due, and brings the app up to then.
    fn advance(&mut self, events: Vec<Event>) -> Result<()> {
        if !events.is_empty() {
            self.last_input = Instant::now();
        }
        let is_urgent = self.app.is_hands_on() || !events.is_empty() || self.interface.rest.is_some();
        match self.rest() {
            Some(rest) if !is_urgent => self.wait_for_change(rest)?,
            rest => self.update_after(rest.unwrap_or_default().min(DRAG_REDRAW_INTERVAL))?,
        }
        events.into_iter().for_each(|event| self.interface.handle(event, &mut self.app));
        Ok(())
    }

    /// Updates after each `rest` until there is something new to show. In a pause, nothing new is pressing.
    fn wait_for_change(&mut self, rest: Duration) -> Result<()> {
        let longest =
            if self.last_input.elapsed() < ATTENTION_SPAN { ACTIVE_REDRAW_INTERVAL } else { IDLE_REDRAW_INTERVAL };
        let deadline = self.last_update + longest;
        loop {
            self.update_after(rest.min(longest))?;
            let is_pressing = std::mem::take(&mut self.app.needs_redraw) && !self.app.viewer.clock.paused;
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

/// When the user closes the window, the library drops the player in the middle of its loop. An export must still end.
impl Drop for Player {
    fn drop(&mut self) {
        _ = self.outcomes.send(std::mem::take(&mut self.app).close());
    }
}
