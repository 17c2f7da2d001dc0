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
use glam::Vec2;

use crate::app::App;
use crate::error::{Error, Result};
use crate::scene::{self, Palette};
use crate::viewer::{Layer, Viewer};
use cells::Row;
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
    let input = events::listen()?;
    app.viewer.pixels = pixels(crossterm::terminal::size().unwrap_or(USUAL_SIZE));
    let (mut updated, mut next_redraw) = (Instant::now(), Instant::now());
    while !app.has_quit {
        app.needs_redraw |= screen.shown.is_empty();
        if app.needs_redraw && Instant::now() >= next_redraw {
            (app.needs_redraw, next_redraw) = (false, Instant::now() + REDRAW_INTERVAL);
            screen.show(rows(&app.viewer))?;
        }
        let wait = app.needs_redraw.then(|| next_redraw.saturating_duration_since(Instant::now())).or(app.rest());
        let event = input.recv_timeout(wait.unwrap_or(Duration::MAX)).ok().transpose()?;
        let now = Instant::now();
        app.update(now - std::mem::replace(&mut updated, now))?;
        match event {
            // A terminal in raw mode passes Ctrl-C on as a key.
            Some(Event::Key(key)) if is_control(key, 'c') => break,
            Some(Event::Key(key)) if is_control(key, 'l') => screen.shown.clear(),
            Some(Event::Resize(columns, rows)) => {
                app.viewer.pixels = pixels((columns, rows));
                screen.shown.clear();
            }
            Some(Event::Key(key)) if let Some(tap) = events::from_key(key) => app.handle(tap),
            Some(Event::Mouse(mouse)) if let Some(event) = events::from_mouse(mouse) => app.handle(event),
            _ => {}
        }
    }
    Ok(())
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char(letter)
}

fn pixels(size: (u16, u16)) -> Vec2 {
    let (columns, rows) = if size.0 == 0 || size.1 == 0 { USUAL_SIZE } else { size };
    Vec2::new(columns.into(), rows.into()) * CELL_PIXELS
}

/// The scene's own HUD and help are spaced for a proportional font, so they are left out and laid out anew.
fn rows(viewer: &Viewer) -> Vec<Row> {
    let mut wordless = viewer.clone();
    (wordless.layers, wordless.shows_help) = (viewer.layers.without(&[Layer::Hud]), false);
    let mut rows = picture::rows(&scene::draw(&wordless));
    let palette = Palette::of(viewer.options.theme);
    if viewer.shows_help {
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
                viewer.pixels = pixels((width, height));
                let widths: Vec<_> = rows(&viewer).iter().map(Row::width).collect();
                assert_eq!(widths, vec![usize::from(width); usize::from(height)]);
            }
        }
    }
}
