//! `skelplay convert`: a take in another format, trimmed, repaired or resampled.

use std::path::PathBuf;

use super::destination::Destination;
use super::reading::ReadingArgs;
use super::repairing::RepairArgs;
use super::viewing::number;
use crate::analysis;
use crate::error::Result;
use crate::io::{self, Source};

const EXAMPLES: &str = "Examples:
  skelplay convert take.c3d -o take.csv
  skelplay convert take.csv -o part.trc --from 2s --to 6s --resample 60
  skelplay convert take.csv -o clean.csv --despike --fill-gaps --smooth";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take; - is standard input. With none, a synthetic demo
    file: Option<PathBuf>,
    /// The .csv, .trc or .npy file to write; - is CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// Interpolate to this many frames a second
    #[arg(long, value_name = "FPS", allow_negative_numbers = true, value_parser = number(0.001..=100_000.0))]
    resample: Option<f64>,
    #[command(flatten)]
    repair: RepairArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs: Vec<PathBuf> = args.file.iter().cloned().chain(args.reading.files()).collect();
    let destination = Destination::open(&args.output, args.force, &inputs)?;
    let mut take = match &args.file {
        Some(file) => args.reading.load_sure(file)?,
        None => io::load(&Source::Demo, &args.reading.options()?)?,
    };
    args.repair.apply(&mut take)?;
    if let Some(fps) = args.resample {
        take = analysis::resample(&take, fps)?;
    }
    destination.write(&take)
}
