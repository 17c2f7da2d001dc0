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
/// Input is only seen after a redraw, so one comes this often while rows are awaited, even if none has arrived.
const LONGEST_DEAFNESS: Duration = Duration::from_millis(40);
/// How long a screenshot waits for the verdict on a take that has been read. A take of minutes needs less.
const VERDICT_PATIENCE: Duration = Duration::from_millis(40);

pub struct Player {
    session: Session,
    warn: fn(&str),
    events: Events,
    painter: Painter,
    last_update: Instant,
    holds_mouse: bool,
}

impl Player {
    pub fn new(session: Session, warn: fn(&str)) -> Self {
        let (events, painter) = (Events::subscribe(), Painter::new());
        Self { session, warn, events, painter, last_update: Instant::now(), holds_mouse: false }
    }

    pub fn save_first_frame(mut self, output: Output) -> Result<()> {
        self.session.wait_until_ready(Duration::MAX)?;
        self.session.wait_for_checks(VERDICT_PATIENCE)?;
        self.paint();
        picture::save(output)
    }

    pub async fn play(mut self) -> Result<()> {
        self.session.update(Duration::ZERO)?;
        while !self.session.has_quit() {
            self.paint();
            if self.session.take_picture_request() {
                self.session.viewer.notice = Some(picture::save_under_a_new_name(&self.session.viewer));
                self.paint();
            }
            self.hold_mouse(self.session.viewer.mouse_captured);
            let rest = if self.session.is_hands_on() { Some(HANDS_ON_FRAME) } else { self.session.rest() };
            if rest.is_some() {
                schedule_update();
            }
            next_frame().await;
            self.advance(rest.unwrap_or_default())?;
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

    /// Waits until the next redraw is due, and brings the session up to then.
    fn advance(&mut self, rest: Duration) -> Result<()> {
        let events = self.events.drain();
        if events.iter().any(|event| self.session.is_moved_by(event)) || self.session.is_hands_on() {
            self.update_after(rest.min(HANDS_ON_FRAME))?;
        } else {
            let painted = self.last_update;
            self.update_after(rest)?;
            while !self.session.take_redraw() && painted.elapsed() < LONGEST_DEAFNESS {
                self.update_after(SHORTEST_FRAME)?;
            }
        }
        for event in events {
            self.session.handle(event);
        }
        Ok(())
    }

    fn update_after(&mut self, rest: Duration) -> Result<()> {
        std::thread::sleep(rest.max(SHORTEST_FRAME).saturating_sub(self.last_update.elapsed()));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_update, now);
        self.session.update(elapsed)
    }
}
