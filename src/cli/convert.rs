//! `skelplay convert`: a take or a folder in another format, repaired, trimmed or resampled.

use std::path::PathBuf;

use super::print;
use crate::api::Notice;
use crate::api::convert::{ConvertOptions, FolderJob, TakeOutcome, convert};
use crate::api::dataset::is_data_set;
use crate::error::{Error, Result};
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay convert take.c3d -o take.csv
  skelplay convert take.csv -o part.trc --from 2s --to 6s --resample 60
  skelplay convert take.csv -o clean.csv --clean --changes changes.csv
  skelplay convert take.csv -o take.glb --rig humanoid
  skelplay convert gait.c3d -o gait.trc --strip-prefix --drop-virtual
  skelplay convert takes/ -o clean/ --format trc --repair";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take or the folder of takes to convert. Use - for standard input
    #[arg(required_unless_present = "demo")]
    file: Option<PathBuf>,
    /// The file to write: .csv, .trc, .c3d, .npy, .npz, .json, .bvh or .glb. For a folder of takes, the folder to
    /// write to. Use - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Convert the synthetic demo, in place of a file
    #[arg(long, conflicts_with = "file")]
    demo: bool,
    /// Convert only the takes of the folder that this review file keeps, each as it says
    #[arg(long, value_name = "FILE")]
    review: Option<PathBuf>,
    #[command(flatten)]
    options: ConvertOptions,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(folder) = args.file.as_deref().filter(|path| is_data_set(path)) {
        let job = FolderJob::plan(folder, &args.output, args.review.as_deref(), &args.options)?;
        job.notes.iter().for_each(print::note);
        let advance = || print::notice(Notice::Advanced { total: job.take_count(), items: "takes" });
        return job.run(advance, print_outcome).map(|summary| summary.notes.iter().for_each(print::note));
    }
    if args.review.is_some() {
        let error = Error::new("--review chooses among the takes of a folder");
        return Err(error.hint("name the folder, or trim one take with --from and --to"));
    }
    let source = args.file.as_deref().map_or(Source::Demo, Source::from_argument);
    convert(&source, &args.output, &args.options, &[], print::warning)?.notes_and_losses().iter().for_each(print::note);
    Ok(())
}

fn print_outcome(TakeOutcome { input, output, warnings, converted }: TakeOutcome) {
    warnings.iter().for_each(print::warning);
    match converted {
        Ok(converted) => {
            print::note(format_args!("{} -> {}", input.display(), output.display()));
            converted.notes.iter().for_each(|note| print::note(format_args!("  {note}")));
        }
        Err(error) => print::error(&error),
    }
}
