//! The summary command: the overview of a data set, from reports that were saved earlier.

use std::path::PathBuf;
use std::process::ExitCode;

use super::check::{PageArgs, text};
use super::print;
use crate::api::check::read_saved;
use crate::error::{Error, Result};

const EXAMPLES: &str = "Examples:
  skelplay check day1/ --json > day1.jsonl
  skelplay summary day1.jsonl day2.jsonl --report report.html";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that hold the output of `check --json`; - is standard input
    #[arg(value_name = "LINES.jsonl", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut survey = args.page.survey(&args.paths)?;
    let (mut status, mut is_empty) = (ExitCode::SUCCESS, true);
    for path in &args.paths {
        let read = read_saved(path, |report| {
            survey.add(&report);
            is_empty = false;
        });
        if let Err(error) = read {
            print::error(&error);
            status = ExitCode::from(super::ERROR_STATUS);
        }
    }
    if is_empty && status != ExitCode::SUCCESS {
        return Ok(status);
    } else if is_empty {
        return Err(Error::new("there is no report to summarise")
            .hint("save reports with: skelplay check FOLDER --json > reports.jsonl"));
    }
    print::result(text::overview(&survey.finish()?))?;
    Ok(status)
}
