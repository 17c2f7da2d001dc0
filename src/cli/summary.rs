//! The summary command: the overview of a data set, from reports that were saved earlier.

use std::path::PathBuf;

use super::check::describe_all;
use super::print;
use crate::api::check::{PageOptions, Survey, read_saved};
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
    page: PageOptions,
}

pub fn run(args: Args) -> Result<()> {
    let mut survey = Survey::new(&args.page, args.paths.clone())?;
    let errors = Vec::from_iter(args.paths.iter().filter_map(|path| read_saved(path, |file| survey.add(file)).err()));
    errors.iter().for_each(print::error);
    let overview = survey.finish()?;
    if overview.rows.is_empty() {
        let error = Error::new("there is no report to summarise");
        let hint = "save reports with: skelplay check FOLDER --json > reports.jsonl";
        return if errors.is_empty() { Err(error.hint(hint)) } else { Ok(()) };
    }
    print::result(describe_all(&overview))
}
