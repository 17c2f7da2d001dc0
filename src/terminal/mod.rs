//! The player in a terminal: events in, characters out. No other code names crossterm.

mod cells;
mod events;
mod hud;
mod picture;
mod screen;

use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};

use crate::error::{Error, Result};
use crate::scene;
use crate::viewer::{Layer, Session, Viewer};
use cells::Row;
use picture::CELL_PIXELS;
use screen::Screen;

/// The least time between redraws. More of them would only flood a slow connection.
const REDRAW_INTERVAL: Duration = Duration::from_millis(30);
/// crossterm does not look for events at all when it is given no time to wait.
const SHORTEST_WAIT: Duration = Duration::from_millis(1);
const IDLE_WAIT: Duration = Duration::from_secs(3600);
/// Columns and rows for a terminal that does not know its size, such as a serial line.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// Plays until the user quits. Warnings stay in the session, to be printed once the terminal is given back.
pub fn play(session: &mut Session) -> Result<()> {
    let mut screen = Screen::open().map_err(|error| {
        Error::new(format!("cannot use the terminal: {}", Error::from(error)))
            .hint("draw to a file with `skelplay render`")
    })?;
    resize(&mut session.viewer, crossterm::terminal::size().unwrap_or(USUAL_SIZE));
    let (mut updated, mut next_redraw, mut is_stale) = (Instant::now(), Instant::now(), false);
    while !session.has_quit() {
        is_stale |= session.take_redraw() || screen.is_unknown();
        if is_stale && Instant::now() >= next_redraw {
            (is_stale, next_redraw) = (false, Instant::now() + REDRAW_INTERVAL);
            screen.show(rows(&mut session.viewer))?;
        }
        let rest = if is_stale {
            next_redraw.saturating_duration_since(Instant::now())
        } else {
            session.rest().unwrap_or(IDLE_WAIT)
        };
        let event = event::poll(rest.max(SHORTEST_WAIT))?.then(event::read).transpose()?;
        let now = Instant::now();
        session.update(now - std::mem::replace(&mut updated, now))?;
        match event {
            Some(Event::Key(key)) if key.is_release() => {}
            // A terminal in raw mode passes Ctrl-C on as a key.
            Some(Event::Key(key)) if key.modifiers == KeyModifiers::CONTROL => match key.code {
                KeyCode::Char('c') => break,
                KeyCode::Char('l') => screen.forget(),
                _ => {}
            },
            Some(Event::Key(key)) => events::from_key(key).into_iter().for_each(|event| session.handle(event)),
            Some(Event::Mouse(mouse)) => events::from_mouse(mouse).into_iter().for_each(|event| session.handle(event)),
            Some(Event::Resize(columns, rows)) => {
                resize(&mut session.viewer, (columns, rows));
                screen.forget();
            }
            _ => {}
        }
    }
    Ok(())
}

fn resize(viewer: &mut Viewer, size: (u16, u16)) {
    let (columns, rows) = if size.0 == 0 || size.1 == 0 { USUAL_SIZE } else { size };
    viewer.resize(u32::from(columns) * CELL_PIXELS.x as u32, u32::from(rows) * CELL_PIXELS.y as u32);
}

/// The scene's own HUD and help are spaced for a proportional font, so they are left out and laid out anew.
fn rows(viewer: &mut Viewer) -> Vec<Row> {
    let wanted = (viewer.layers, viewer.shows_help);
    (viewer.layers, viewer.shows_help) = (viewer.layers.without(&[Layer::Hud]), false);
    let mut rows = picture::rows(&scene::draw(viewer));
    (viewer.layers, viewer.shows_help) = wanted;
    hud::draw(viewer, &mut rows);
    rows
}
