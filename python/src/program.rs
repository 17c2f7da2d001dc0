//! The command and the player. Each takes over its process: the signals, the main thread and the standard streams.

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;
use skelplay::internals::{cli, window};

use crate::errors::failure;
use crate::jobs::{Takes, sources};
use crate::keywords::options;

/// Returns the exit status.
#[pyfunction]
pub fn run(words: Vec<OsString>) -> u8 {
    let status = cli::run_with(words.into_iter());
    // Rust does this only when its own `main` returns.
    _ = std::io::stdout().flush();
    status
}

#[pyfunction]
pub fn has_display() -> bool {
    window::has_display()
}

/// Lets the caller of `show` hear of a wrong keyword before another process is started.
#[pyfunction]
pub fn check_play_keywords(keywords: &str) -> PyResult<()> {
    options::<cli::play::Args>("show", keywords, |_| false).map(drop)
}

#[pyfunction]
pub fn play(takes: Takes, keywords: &str) -> PyResult<()> {
    let args = options("show", keywords, |_| false)?;
    cli::exit_on_interrupt();
    cli::play::play(sources(&takes), &args).map_err(failure)
}
