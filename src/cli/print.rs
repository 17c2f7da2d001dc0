//! What a command shows: results, messages, a progress bar and its exit status. Text from files and file names is
//! never let through as terminal commands.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use itertools::Itertools;
use serde::Serialize;

use crate::api::Notice;
pub use crate::api::shell::{plain, shell_word};
use crate::error::{Error, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// The exit status once a take has failed its check, and once any error has been shown.
const FAILED_STATUS: u8 = 1;
const ERROR_STATUS: u8 = 2;
/// Work that is over sooner shows no bar, which would only flicker.
const QUIET_TIME: Duration = Duration::from_millis(300);

static STATUS: AtomicU8 = AtomicU8::new(0);
/// It shows only on a terminal, and makes way for whatever is printed.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{wide_bar:.green/dim} {human_pos}/{human_len} {msg}, {eta} left");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden()).with_style(style)
});

/// Runs a command, shows the error that ended it, and returns its exit status.
pub fn status_of(command: impl FnOnce() -> Result<()>) -> u8 {
    BAR.reset();
    let outcome = command();
    BAR.finish_and_clear();
    match outcome {
        Err(cause) if cause.is_closed_pipe() => return 0,
        Err(cause) => error(&cause),
        Ok(()) => {}
    }
    STATUS.swap(0, Ordering::Relaxed)
}

/// Lets the command end with the status of a take that fails, unless there is an error too.
pub fn set_failed() {
    STATUS.fetch_max(FAILED_STATUS, Ordering::Relaxed);
}

/// Writes results to standard output; styles are dropped where it is no terminal.
pub fn result(text: impl Display) -> Result<()> {
    Ok(BAR.suspend(|| writeln!(anstream::stdout(), "{text}"))?)
}

/// As `result`, but on standard error if `output` is `-`, so that standard output carries only that file.
pub fn result_beside(output: Option<&Path>, text: impl Display) -> Result<()> {
    if output == Some(Path::new("-")) { Ok(writeln!(anstream::stderr(), "{text}")?) } else { result(text) }
}

/// Writes one JSON value on one line of standard output.
pub fn json(value: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(value).map_err(std::io::Error::from)?;
    // JSON leaves the C1 controls raw, and some terminals obey them.
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    result(if line.contains(char::is_control) { line.chars().map(escape).collect() } else { line })
}

/// Says what was done, on standard error.
pub fn note(text: impl Display) {
    message(plain(text));
}

pub fn warning(text: impl Display) {
    message(format!("{DOUBTFUL}warning:{DOUBTFUL:#} {}", plain(text)));
}

pub fn error(error: &Error) {
    STATUS.store(ERROR_STATUS, Ordering::Relaxed);
    message(format!("{BAD}error:{BAD:#} {}", error.to_string().split("\n  ").map(plain).join("\n  ")));
}

pub fn notice(notice: Notice) {
    match notice {
        Notice::Note(text) => note(text),
        Notice::Warning(text) => warning(text),
        Notice::Failure(cause) => error(&cause),
        Notice::Advanced { total, items } => {
            BAR.set_length(total as u64);
            if BAR.is_hidden() && BAR.elapsed() > QUIET_TIME {
                BAR.set_message(items);
                BAR.set_draw_target(ProgressDrawTarget::stderr());
            }
            BAR.inc(1);
        }
    }
}

fn message(text: String) {
    _ = BAR.suspend(|| writeln!(anstream::stderr(), "{text}"));
}
