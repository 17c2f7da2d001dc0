//! The player in a terminal: events in, characters out. No other code names crossterm.

mod bar;
mod cells;
mod events;
mod help;
mod hud;
mod picture;
mod screen;

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::app::App;
use crate::error::{Error, Result};
use crate::scene::{self, Palette};
use crate::viewer::Viewer;
use cells::Row;
use events::Input;
use picture::CELL_PIXELS;
use screen::Screen;

/// The least time between redraws. More of them would only flood a slow connection.
const REDRAW_INTERVAL: Duration = Duration::from_millis(30);
/// Columns and rows for a terminal that does not know its size, such as a serial line.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// Plays until the user quits. Warnings stay in the app, to be printed once the terminal is given back.
pub fn play(app: &mut App) -> Result<()> {
    let mut screen = Screen::open().map_err(|error| {
        Error::new(format!("cannot use the terminal: {}", Error::from(error)))
            .hint("draw to a file with `skelplay render`")
    })?;
    let input = Input::listen()?;
    resize(app, crossterm::terminal::size().unwrap_or(USUAL_SIZE));
    let mut updated = Instant::now();
    let mut next_redraw = Instant::now();
    let mut is_stale = false;
    while !app.has_quit() {
        is_stale |= app.take_redraw() || screen.is_unknown();
        if is_stale && Instant::now() >= next_redraw {
            next_redraw = Instant::now() + REDRAW_INTERVAL;
            screen.show(rows(app.viewer()))?;
            is_stale = false;
        }
        let wait = if is_stale { Some(next_redraw.saturating_duration_since(Instant::now())) } else { app.rest() };
        let event = input.next(wait)?;
        let now = Instant::now();
        app.update(now - updated)?;
        updated = now;
        match event {
            // A terminal in raw mode passes Ctrl-C on as a key.
            Some(Event::Key(key)) if is_control(key, 'c') => break,
            Some(event) => handle(event, app, &mut screen),
            None => {}
        }
    }
    Ok(())
}

fn handle(event: Event, app: &mut App, screen: &mut Screen) {
    match event {
        Event::Key(key) if is_control(key, 'l') => screen.forget(),
        Event::Resize(columns, rows) => {
            resize(app, (columns, rows));
            screen.forget();
        }
        other => {
            if let Some(event) = events::translate(other) {
                app.handle(event);
            }
        }
    }
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char(letter)
}

fn resize(app: &mut App, size: (u16, u16)) {
    let [width, height] = pixels(size);
    app.resize(width, height, 1.0);
}

fn pixels(size: (u16, u16)) -> [u32; 2] {
    let (columns, rows) = if size.0 == 0 || size.1 == 0 { USUAL_SIZE } else { size };
    [u32::from(columns) * CELL_PIXELS.x as u32, u32::from(rows) * CELL_PIXELS.y as u32]
}

/// The scene's own HUD and help are spaced for a proportional font, so they are left out and laid out anew.
fn rows(viewer: &Viewer) -> Vec<Row> {
    let mut rows = picture::rows(&scene::draw(&viewer.without_words()));
    let palette = Palette::of(viewer.options().theme);
    if viewer.shows_help() {
        help::draw(palette, &mut rows);
    } else {
        hud::draw(viewer, palette, &mut rows);
        bar::draw(viewer, palette, &mut rows);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::{Action, ViewOptions};

    #[test]
    fn the_finding_of_the_frame_on_show_is_spelled_out() {
        let mut take = crate::demo::recording();
        let knee = take.bodies[0].point(20, 13).unwrap();
        take.bodies[0].set(20, 13, Some(knee + glam::Vec3::X));
        let report = crate::analysis::check::check(&take);
        let mut viewer = Viewer::new(vec![take], ViewOptions::default()).unwrap();
        viewer.set_report(0, report);
        for (frame, is_spelled_out) in [(20, true), (40, false)] {
            viewer.seek_frame(frame);
            let text: String = rows(&viewer).iter().flat_map(|row| &row.0).map(|cell| cell.character).collect();
            assert_eq!(text.contains("KneeLeft jumps"), is_spelled_out);
        }
    }

    #[test]
    fn the_rows_fill_a_terminal_of_any_size() {
        let mut viewer = Viewer::new(vec![crate::demo::recording()], ViewOptions::default()).unwrap();
        for (width, height) in [(1, 1), (7, 3), (200, 1), (2, 60), (40, 8), (80, 24), (400, 120)] {
            for _with_and_without_help in 0..2 {
                viewer.act(Action::ToggleHelp);
                let [across, down] = pixels((width, height));
                viewer.resize(across, down);
                let widths: Vec<_> = rows(&viewer).iter().map(Row::width).collect();
                assert_eq!(widths, vec![usize::from(width); usize::from(height)]);
            }
        }
    }
}
