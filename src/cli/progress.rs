//! A progress bar on standard error, for work that may be long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::print;
use crate::api::Notice;

/// Work that is over sooner shows no bar, which would only flicker.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// Counts finished items from any thread. It shows only on a terminal, and is wiped when dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar:.green/dim} {human_pos}/{human_len} {msg}, {eta} left");
        let style = style.expect("the template is valid").progress_chars("━╸─");
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
        Self { bar: bar.with_style(style), started: Instant::now() }
    }

    pub fn tell(&self, notice: Notice) {
        match notice {
            Notice::Warning(text) => self.suspend(|| print::warning(text)),
            Notice::Failure(error) => self.suspend(|| print::error(&error)),
            Notice::Advanced { total, items } => {
                self.bar.set_length(total as u64);
                if self.bar.is_hidden() && self.started.elapsed() > QUIET_TIME {
                    self.bar.set_message(items);
                    self.bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                self.bar.inc(1);
            }
        }
    }

    /// Takes the bar away while something is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
