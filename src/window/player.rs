//! The window's loop. It redraws when the picture changes, and otherwise sleeps in the system's event queue.

use std::time::{Duration, Instant};

use macroquad::input::{set_cursor_grab, show_mouse};
use macroquad::miniquad::window::{dpi_scale, schedule_update, screen_size};
use macroquad::window::next_frame;

use super::events::Events;
use super::mesh::Painter;
use super::picture;
use crate::error::Result;
use crate::io::Output;
use crate::scene;
use crate::viewer::Session;

/// Caps redraws at 125 a second where the driver does not wait for the screen.
const SHORTEST_FRAME: Duration = Duration::from_millis(8);
/// The time between redraws while the user drags or steers.
const HANDS_ON_FRAME: Duration = Duration::from_millis(14);
/// Input is only seen after a redraw. While rows or results are awaited, one comes this often for the sake of input:
/// soon while the user is about, and later once they have left the controls alone for `ATTENTION_SPAN`.
const ATTENTIVE_FRAME: Duration = Duration::from_millis(40);
const DROWSY_FRAME: Duration = Duration::from_millis(400);
const ATTENTION_SPAN: Duration = Duration::from_secs(3);
/// How long a screenshot waits for the verdict on a take that has been read. A take of minutes needs less.
const VERDICT_PATIENCE: Duration = Duration::from_millis(40);

pub struct Player {
    session: Session,
    warn: fn(&str),
    events: Events,
    painter: Painter,
    last_update: Instant,
    last_input: Instant,
    holds_mouse: bool,
}

impl Player {
    pub fn new(session: Session, warn: fn(&str)) -> Self {
        let (events, painter) = (Events::subscribe(), Painter::new());
        Self {
            session,
            warn,
            events,
            painter,
            last_update: Instant::now(),
            last_input: Instant::now(),
            holds_mouse: false,
        }
    }

    pub fn save_first_frame(mut self, output: Output) -> Result<()> {
        self.session.wait_until_ready(Duration::MAX)?;
        self.session.wait_for_checks(VERDICT_PATIENCE)?;
        self.paint();
        picture::save(output)
    }

    pub async fn play(mut self) -> Result<()> {
        #[cfg(target_os = "linux")]
        super::nudge::start();
        self.session.update(Duration::ZERO)?;
        while !self.session.has_quit() {
            let size_before = self.session.viewer.pixels();
            self.paint();
            if self.session.take_picture_request() {
                self.session.viewer.notice = Some(picture::save_under_a_new_name(&self.session.viewer));
                self.paint();
            }
            self.hold_mouse(self.session.viewer.mouse_captured);
            // A driver may give the window its new size only after a frame, so a resized one is drawn twice.
            if self.rest().is_some() || self.session.viewer.pixels() != size_before {
                schedule_update();
            }
            next_frame().await;
            self.advance()?;
        }
        Ok(())
    }

    fn paint(&mut self) {
        for warning in self.session.take_warnings() {
            (self.warn)(&warning);
        }
        let (width, height) = screen_size();
        self.session.viewer.resize(width as u32, height as u32);
        self.session.viewer.set_density(dpi_scale());
        self.painter.paint(&scene::draw(&self.session.viewer), dpi_scale());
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
        if self.session.is_hands_on() { Some(HANDS_ON_FRAME) } else { self.session.rest() }
    }

    /// Waits until the next redraw is due, and brings the session up to then.
    fn advance(&mut self) -> Result<()> {
        let events = self.events.drain();
        if !events.is_empty() {
            self.last_input = Instant::now();
        }
        let is_urgent = self.session.is_hands_on() || events.iter().any(|event| self.session.is_moved_by(event));
        match self.rest() {
            Some(rest) if !is_urgent => self.wait_for_change(rest)?,
            rest => self.update_after(rest.unwrap_or_default().min(HANDS_ON_FRAME))?,
        }
        for event in events {
            self.session.handle(event);
        }
        Ok(())
    }

    /// Updates after each `rest` until there is something new to show. In a pause, nothing new is pressing.
    fn wait_for_change(&mut self, rest: Duration) -> Result<()> {
        let longest = if self.last_input.elapsed() < ATTENTION_SPAN { ATTENTIVE_FRAME } else { DROWSY_FRAME };
        let deadline = self.last_update + longest;
        loop {
            self.update_after(rest.min(longest))?;
            let is_pressing = self.session.take_redraw() && !self.session.viewer.clock.paused;
            if is_pressing || self.session.rest().is_none() || self.last_update >= deadline {
                return Ok(());
            }
        }
    }

    fn update_after(&mut self, rest: Duration) -> Result<()> {
        std::thread::sleep(rest.max(SHORTEST_FRAME).saturating_sub(self.last_update.elapsed()));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_update, now);
        self.session.update(elapsed)
    }
}
