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

pub struct Player {
    session: Session,
    screenshot: Option<Output>,
    warn: fn(&str),
    events: Events,
    painter: Painter,
    last_update: Instant,
    /// How long after `last_update` the next redraw is due, if one is.
    rest: Option<Duration>,
    mouse_captured: bool,
}

impl Player {
    pub fn new(session: Session, screenshot: Option<Output>, warn: fn(&str)) -> Self {
        let (events, painter) = (Events::subscribe(), Painter::new());
        Self {
            session,
            screenshot,
            warn,
            events,
            painter,
            last_update: Instant::now(),
            rest: None,
            mouse_captured: false,
        }
    }

    pub async fn run(mut self) -> Result<()> {
        if let Some(output) = self.screenshot.take() {
            self.session.wait_until_ready(Duration::MAX)?;
            self.paint();
            return picture::save(output);
        }
        self.session.update(Duration::ZERO)?;
        while !self.session.has_quit() {
            self.paint();
            if self.session.take_picture_request() {
                self.session.viewer.notice = Some(picture::save_under_a_new_name(&self.session.viewer));
                self.paint();
            }
            self.schedule();
            next_frame().await;
            self.advance()?;
        }
        Ok(())
    }

    fn paint(&mut self) {
        self.session.take_warnings().iter().for_each(|warning| (self.warn)(warning));
        let (width, height) = screen_size();
        self.session.viewer.resize(width as u32, height as u32);
        self.session.viewer.set_density(dpi_scale());
        self.painter.paint(&scene::draw(&self.session.viewer), dpi_scale());
    }

    fn schedule(&mut self) {
        let captured = self.session.viewer.mouse_captured;
        if std::mem::replace(&mut self.mouse_captured, captured) != captured {
            set_cursor_grab(captured);
            show_mouse(!captured);
        }
        let rest = self.session.rest();
        self.rest = if self.session.is_hands_on() { Some(HANDS_ON_FRAME) } else { rest };
        if self.rest.is_some() {
            schedule_update();
        }
    }

    /// Waits until the next redraw is due, and brings the session up to then.
    fn advance(&mut self) -> Result<()> {
        let events = self.events.drain();
        let urgent = events.iter().any(|event| self.session.is_moved_by(event));
        let rest = self.rest.filter(|_| !urgent).unwrap_or_default().max(SHORTEST_FRAME);
        std::thread::sleep(rest.saturating_sub(self.last_update.elapsed()));
        let now = Instant::now();
        self.session.update(now - std::mem::replace(&mut self.last_update, now))?;
        events.into_iter().for_each(|event| self.session.handle(event));
        Ok(())
    }
}
