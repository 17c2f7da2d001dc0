//! The compare command: how takes lie to a reference, and the error that remains.

mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use super::aligning::AligningArgs;
use super::print;
use super::progress::Progress;
use super::reading::ReadingArgs;
use crate::analysis::words::count;
use crate::api::compare::{self, FolderReport, Outcome, Pairing, PerFrameTable, Report, TakeReport};
use crate::error::{Error, Result};
use crate::write::Output;

const EXAMPLES: &str = "Examples:
  skelplay compare lab.c3d kinect.csv
  skelplay compare truth.npy estimate.npy --offset 0 --same-space --json
  skelplay compare truth/ predictions/ --offset 0 --same-space --per-frame errors.csv
  skelplay compare coach.csv pupil.csv --warp --scale";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Also write the errors of each frame to this file
    #[arg(long, value_name = "OUT.csv")]
    per_frame: Option<PathBuf>,
    /// Replace the file of --per-frame if it exists
    #[arg(long, requires = "per_frame")]
    force: bool,
    #[command(flatten)]
    aligning: AligningArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// What is kept of the takes that one argument names.
#[derive(Default)]
struct Results {
    takes: Vec<TakeReport>,
    /// A paragraph for a take that was named itself.
    details: Option<String>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let pairing = compare::pair(&args.aligning.reference, &args.aligning.files)?;
    let (results, errors) = match &args.per_frame {
        None => args.compare(&pairing, None)?,
        Some(path) if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) => {
            return Err(Error::new("--per-frame writes only CSV files")
                .in_file(path.display())
                .hint("end the name with .csv"));
        }
        Some(path) => Output::create(path, args.force, &[pairing.inputs(), args.reading.files()].concat())?
            .write(|out| args.compare(&pairing, Some(PerFrameTable::start(out)?)))?,
    };
    let (mut takes, mut folders, mut paragraphs) = (Vec::new(), Vec::new(), Vec::new());
    for ((path, results), unmatched) in args.aligning.files.iter().zip(results).zip(&pairing.unmatched) {
        let folder = unmatched.as_ref().map(|unmatched| FolderReport::of(path, &results.takes, unmatched));
        if let Some(missing @ [first, ..]) = unmatched.as_deref() {
            let (folder, missing, first) = (path.display(), count(missing.len(), "reference"), first.display());
            print::warning(format_args!(
                "{folder} has no take for {missing}, such as {first}, so the totals leave those out"
            ));
        }
        paragraphs.extend(folder.as_ref().map(|folder| text::folder(folder, &results.takes)).or(results.details));
        folders.extend(folder);
        takes.extend(results.takes);
    }
    let status = if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(super::ERROR_STATUS) };
    match args.json {
        true => print::json(&Report::new(&args.aligning.reference, takes, folders, errors))?,
        false => print::result(paragraphs.join("\n\n"))?,
    }
    Ok(status)
}

impl Args {
    /// Goes on past a bad take of a data set, and returns its error among the others.
    fn compare(&self, pairing: &Pairing, mut table: Option<PerFrameTable>) -> Result<(Vec<Results>, Vec<String>)> {
        let mut results: Vec<Results> = self.aligning.files.iter().map(|_| Results::default()).collect();
        let (mut errors, progress) = (Vec::new(), Progress::new(pairing.pair_count(), "takes"));
        compare::compare_all(pairing, &self.reading.options()?, &self.aligning.options()?, |outcome| {
            let Outcome { argument, warnings, compared } = outcome;
            progress.advance();
            progress.suspend(|| warnings.iter().for_each(print::warning));
            match compared {
                Ok(compared) => {
                    let TakeReport { file, warnings, .. } = &compared.report;
                    progress
                        .suspend(|| warnings.iter().for_each(|text| print::warning(format_args!("{file}: {text}"))));
                    table.iter_mut().try_for_each(|table| table.add(&compared))?;
                    results[argument].details = pairing.unmatched[argument].is_none().then(|| text::take(&compared));
                    results[argument].takes.push(compared.report);
                }
                Err(error) if pairing.unmatched[argument].is_none() => return Err(error),
                Err(error) => {
                    progress.suspend(|| print::error(&error));
                    errors.push(error.to_string());
                }
            }
            Ok(())
        })?;
        Ok((results, errors))
    }
}
