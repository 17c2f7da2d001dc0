//! The command and the player. Each takes over its process: the signals, the main thread and the standard streams.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use pyo3::prelude::*;
use skelplay::internals::read::Source;
use skelplay::internals::{cli, model, window};

use crate::errors::failure;
use crate::keywords::{Function, Keywords};
use crate::recording::Recording;

const SHOW: Function = Function { name: "show", without: &["Reading", "file", "review", "follow", "history"] };

/// Returns the exit status.
#[pyfunction]
pub fn run(words: Vec<OsString>) -> u8 {
    let status = cli::run_with(words.into_iter());
    // Rust does this only when its own `main` returns.
    _ = std::io::stdout().flush();
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(u8::MAX)
}

#[pyfunction]
pub fn has_display() -> bool {
    window::has_display()
}

/// Lets the caller of `show` hear of a wrong keyword before another process is started.
#[pyfunction]
pub fn check_play_keywords(keywords: Keywords) -> PyResult<()> {
    SHOW.parse::<cli::play::Args>(&[], &keywords).map(drop)
}

#[pyfunction]
pub fn play(takes: Vec<PyRef<Recording>>, keywords: Keywords) -> PyResult<()> {
    let args = SHOW.parse(&[], &keywords)?;
    // The warnings were given when the take was opened.
    let source = |take: &PyRef<Recording>| {
        let mut take = model::Recording::clone(&take.0);
        take.warnings.clear();
        Source::Loaded(Arc::new(take))
    };
    let sources = takes.iter().map(source).collect();
    cli::exit_on_interrupt();
    cli::play::play(sources, &args).map_err(failure)
}
