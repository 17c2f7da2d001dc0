//! The compare command: how takes lie to a reference, and the error that remains.

mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use super::progress::Progress;
use crate::api::compare::{CompareOptions, compare};
use crate::error::Result;

const EXAMPLES: &str = "Examples:
  skelplay compare truth/ predictions/ --per-frame errors.csv
  skelplay compare truth.npy estimate.npy --json
  skelplay compare lab.c3d kinect.csv
  skelplay compare coach.csv pupil.csv --warp --scale";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take, or the folder of takes, that the others are measured against
    reference: PathBuf,
    /// The takes, or folders of takes, to measure
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: CompareOptions,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let progress = Progress::new();
    let report = compare(&args.reference, &args.files, &args.options, move |notice| progress.tell(notice))?;
    if args.json { print::json(&report) } else { print::result(text::describe(&report)) }?;
    Ok(if report.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(super::ERROR_STATUS) })
}
