//! Messages for a person. Text from files and file names is never let through as terminal commands.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub use crate::api::shell::{plain, shell_word};
use crate::error::{Error, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Writes results to standard output; styles are dropped where it is no terminal.
pub fn result(text: impl Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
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
    let line = if line.contains(char::is_control) { line.chars().map(escape).collect() } else { line };
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

/// Says what was done, on standard error.
pub fn note(text: impl Display) {
    _ = writeln!(anstream::stderr(), "{}", plain(text));
}

pub fn warning(text: impl Display) {
    _ = writeln!(anstream::stderr(), "{DOUBTFUL}warning:{DOUBTFUL:#} {}", plain(text));
}

pub fn error(error: &Error) {
    let lines: Vec<String> = error.to_string().split("\n  ").map(plain).collect();
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", lines.join("\n  "));
}
