//! `skelplay convert`: a take or a folder in another format, repaired, trimmed or resampled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::print;
use super::progress::Progress;
use super::reading::ReadingArgs;
use super::repairing::RepairArgs;
use super::viewing::number;
use crate::analysis::words::count;
use crate::api::convert::{ChangeList, ConvertOptions, FolderJob, Outcome, Selection, convert};
use crate::api::dataset::is_data_set;
use crate::api::open::open;
use crate::api::save::{Destination, Format, RigStyle, SaveOptions};
use crate::error::{Error, Result};
use crate::model::Verdict;
use crate::read::Source;

const EXAMPLES: &str = "Examples:
  skelplay convert take.c3d -o take.csv
  skelplay convert take.csv -o part.trc --from 2s --to 6s --resample 60
  skelplay convert take.csv -o clean.csv --repair --changes changes.csv
  skelplay convert take.csv -o clean.bvh --repair --smooth --fix-bones --ground --lock-feet
  skelplay convert take.csv -o take.glb --rig humanoid
  skelplay convert gait.c3d -o gait.trc --strip-prefix --drop-virtual
  skelplay convert takes/ -o clean/ --format trc --repair";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take or the folder of takes to convert. Use - for standard input, or give none to convert a synthetic demo
    file: Option<PathBuf>,
    /// The file to write: .csv, .trc, .c3d, .npy, .npz, .json, .bvh or .glb. For a folder of takes, the folder to
    /// write to. Use - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format to write, such as trc or bvh [default: the output's extension, else csv]
    #[arg(long, value_name = "EXTENSION")]
    format: Option<Format>,
    /// The bones of a BVH or GLB file: the take's own joints, or the standard ones of game engines [default: native]
    #[arg(long, value_name = "native|humanoid")]
    rig: Option<RigStyle>,
    /// Replace outputs that exist
    #[arg(long)]
    force: bool,
    /// Convert only the takes of the folder that this review file keeps, and trim them as it says
    #[arg(long, value_name = "FILE")]
    review: Option<PathBuf>,
    /// Interpolate to this many frames a second
    #[arg(long, value_name = "FPS", allow_negative_numbers = true, value_parser = number(0.001..=100_000.0))]
    resample: Option<f64>,
    #[command(flatten)]
    repair: RepairArgs,
    /// Write a table of every point that a repair filled in or moved
    #[arg(long, value_name = "OUT.csv", help_heading = "Repair")]
    changes: Option<PathBuf>,
    #[command(flatten)]
    keeping: KeepingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "What to keep")]
struct KeepingArgs {
    /// Keep only this body: its name, or its number from 0
    #[arg(long, value_name = "NAME|N")]
    body: Option<String>,
    /// Keep only the joints that match these patterns, such as '*Knee*,Head'
    #[arg(long, value_name = "PATTERN,...", value_delimiter = ',')]
    joints: Vec<String>,
    /// Leave out the joints that match these patterns
    #[arg(long, value_name = "PATTERN,...", value_delimiter = ',')]
    drop: Vec<String>,
    /// Leave out virtual markers, which a lab's software computed and nobody wore
    #[arg(long)]
    drop_virtual: bool,
    /// Give joints new names
    #[arg(long, value_name = "OLD=NEW,...", value_delimiter = ',', value_parser = renaming)]
    rename: Vec<(String, String)>,
    /// Remove the subject's or rig's name from each joint's, as in A22:LKNE
    #[arg(long)]
    strip_prefix: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let options = args.options();
    if args.changes.is_some() && options.repair.is_empty() {
        let error = Error::new("--changes lists what the repairs changed, but no repair was asked for");
        return Err(error.hint("add --repair, or a repair such as --fill-gaps"));
    }
    match args.file.as_deref().filter(|path| is_data_set(path)) {
        Some(folder) => convert_folder(args, folder, &options),
        None => convert_take(args, &options).map(|()| ExitCode::SUCCESS),
    }
}

fn convert_take(args: &Args, options: &ConvertOptions) -> Result<()> {
    if args.review.is_some() {
        let error = Error::new("--review chooses among the takes of a folder");
        return Err(error.hint("name the folder, or trim one take with --from and --to"));
    }
    let inputs: Vec<PathBuf> = args.file.iter().cloned().chain(args.reading.files()).collect();
    let destination = Destination::open(&args.output, &options.save, &inputs)?;
    let list = |path| ChangeList::create(path, args.force, &inputs, [args.output.as_path()].into_iter());
    let list = args.changes.as_deref().map(list).transpose()?;
    let take = match &args.file {
        Some(file) => args.reading.load_sure(file)?,
        None => open(&Source::Demo, &args.reading.options()?)?,
    };
    let converted = ChangeList::write(list, |changes| convert(take, destination, options, changes))?;
    converted.notes_and_losses().iter().for_each(print::note);
    Ok(())
}

fn convert_folder(args: &Args, folder: &Path, options: &ConvertOptions) -> Result<ExitCode> {
    let job = FolderJob::plan(folder, &args.output, args.review.as_deref(), &args.reading.flags(), options)?;
    job.notes.iter().for_each(print::note);
    let progress = Progress::new(job.take_count(), "takes");
    let (mut verdicts, mut losses) = (Vec::new(), BTreeMap::<String, usize>::new());
    let report = |outcome: Outcome| {
        progress.suspend(|| print_outcome(&outcome));
        if let Ok(converted) = outcome.converted {
            verdicts.push(converted.verdict);
            converted.losses.into_iter().for_each(|loss| *losses.entry(loss).or_default() += 1);
        }
    };
    job.run(args.changes.as_deref(), || progress.advance(), report)?;
    drop(progress);

    losses.iter().for_each(|(loss, &takes)| print::note(format_args!("For {}: {loss}", count(takes, "take"))));
    let all = count(job.take_count(), "take");
    print::note(format_args!("Wrote {} of {all} to {}.", verdicts.len(), args.output.display()));
    if verdicts.iter().any(Option::is_some) {
        let [ok, warn, fail] = [Verdict::Ok, Verdict::Warn, Verdict::Fail]
            .map(|wanted| verdicts.iter().filter(|&&verdict| verdict == Some(wanted)).count());
        print::note(format_args!("The verdicts after the repair are {ok} ok, {warn} warn and {fail} fail."));
    }
    Ok(if verdicts.len() == job.take_count() { ExitCode::SUCCESS } else { ExitCode::from(super::ERROR_STATUS) })
}

fn print_outcome(Outcome { input, output, warnings, converted }: &Outcome) {
    warnings.iter().for_each(|text| print::warning(format_args!("{}: {text}", input.display())));
    match converted {
        Ok(converted) => {
            print::note(format_args!("{} -> {}", input.display(), output.display()));
            converted.notes.iter().for_each(|note| print::note(format_args!("  {note}")));
        }
        Err(error) => print::error(error),
    }
}

impl Args {
    pub fn options(&self) -> ConvertOptions {
        let KeepingArgs { body, joints, drop, rename, drop_virtual, strip_prefix } = self.keeping.clone();
        ConvertOptions {
            repair: self.repair.flags(),
            selection: Selection { body, joints, drop, drop_virtual, rename, strip_prefix },
            resample: self.resample,
            save: SaveOptions { format: self.format, rig: self.rig, force: self.force },
        }
    }
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let names = text.split_once('=').map(|(old, new)| (old.trim().to_owned(), new.trim().to_owned()));
    names.filter(|(old, new)| !old.is_empty() && !new.is_empty()).ok_or("give both names, as in RKNE=knee")
}
