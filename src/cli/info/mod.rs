//! `skelplay info`: what is in a file, and how it was read.

mod text;

use std::path::PathBuf;

use super::print;
use crate::api::info::info;
use crate::api::open::ReadFlags;
use crate::error::Result;
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay info take.csv
  skelplay info take.csv --frame 120
  skelplay info take.c3d --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take; - is standard input
    file: PathBuf,
    /// List every joint's position in this frame
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let info = info(&Source::from_argument(&args.file), &args.reading.options()?, args.frame)?;
    info.warnings.iter().for_each(|warning| print::warning(format_args!("{}: {warning}", info.file)));
    if args.json { print::json(&info) } else { print::result(text::describe(&info)) }
}
