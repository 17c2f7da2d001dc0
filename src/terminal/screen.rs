//! Holds the terminal, and gives it back as it was on return, error, panic or signal.

use std::io::{self, Write, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use super::cells::Row;
use crate::interrupt::{self, Guard};

/// Whichever way out comes first clears this, and nothing is drawn after that.
static IS_HELD: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    /// Clearing it makes the next `show` send every row, as after a resize.
    pub shown: Vec<Row>,
    true_colour: bool,
    _guard: Guard,
}

impl Screen {
    /// Keys come from the controlling terminal, so standard input stays free for data.
    pub fn open() -> io::Result<Self> {
        let true_colour = crossterm::style::available_color_count() > 256;
        let screen = Self { shown: Vec::new(), true_colour, _guard: interrupt::on_interrupt(release) };
        // A panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            release();
            report(panic);
        }));
        let mut out = stdout().lock();
        terminal::enable_raw_mode()?;
        IS_HELD.store(true, Ordering::SeqCst);
        execute!(out, EnterAlternateScreen, Hide, DisableLineWrap, EnableMouseCapture)?;
        Ok(screen)
    }

    /// Sends only the rows that have changed, in one write.
    pub fn show(&mut self, rows: Vec<Row>) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (y, row) in rows.iter().enumerate().filter(|(y, row)| self.shown.get(*y) != Some(row)) {
            queue!(bytes, MoveTo(0, y as u16), Print(row.escaped(self.true_colour)))?;
        }
        self.shown = rows;
        let mut out = stdout().lock();
        if !IS_HELD.load(Ordering::SeqCst) {
            return Err(io::Error::other("the terminal was given back"));
        }
        if !bytes.is_empty() {
            queue!(out, BeginSynchronizedUpdate)?;
            out.write_all(&bytes)?;
            execute!(out, EndSynchronizedUpdate)?;
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        release();
    }
}

fn release() {
    let mut out = stdout().lock();
    if IS_HELD.swap(false, Ordering::SeqCst) {
        _ = execute!(out, DisableMouseCapture, ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}
