//! The check command.

use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<std::process::ExitCode> {
    Err(Error::new("check is not built yet"))
}
