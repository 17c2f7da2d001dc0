//! Measuring takes against a reference.

mod aligning;
mod pairing;
mod per_frame;
mod report;
mod score;

use std::path::{Path, PathBuf};

pub use aligning::{AlignFlags, align_take};
use pairing::{Pair, Pairing};
use per_frame::PerFrameTable;
pub use report::{Figures, FolderReport, Report, TakeReport};
pub use score::score;

use super::open::{self, ReadFlags};
use super::relative::RelativeNames;
use super::{Notice, dataset};
use crate::analysis::words::count;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::write::Output;

#[derive(Debug, clap::Args)]
pub struct CompareOptions {
    /// Also write the errors of each frame to this file
    #[arg(long, value_name = "OUT.csv")]
    pub per_frame: Option<PathBuf>,
    /// Replace the file of --per-frame if it exists
    #[arg(long, requires = "per_frame")]
    pub force: bool,
    #[command(flatten)]
    pub aligning: AlignFlags,
    #[command(flatten)]
    pub reading: ReadFlags,
}

/// Scores takes, or folders of them, on all cores. A bad take of a folder stops nothing, and is listed in the report.
pub fn compare(
    reference: &Path,
    arguments: &[PathBuf],
    options: &CompareOptions,
    tell: impl FnMut(Notice),
) -> Result<Report> {
    let pairing = pairing::pair(reference, arguments)?;
    let run = |table: Option<PerFrameTable>| score_all(reference, arguments, &pairing, options, table, tell);
    let Some(path) = &options.per_frame else { return run(None) };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let error = Error::new("--per-frame writes only CSV files").hint("end the name with .csv");
        return Err(error.in_file(path.display()));
    }
    let names = RelativeNames::of(pairing.pairs.iter().map(|pair| pair.take.as_path()));
    let output = Output::create(path, options.force, &[pairing.inputs(), options.reading.files()].concat())?;
    output.write(|out| run(Some(PerFrameTable::start(out, names)?)))
}

fn score_all(
    reference: &Path,
    arguments: &[PathBuf],
    pairing: &Pairing,
    options: &CompareOptions,
    mut table: Option<PerFrameTable>,
    mut tell: impl FnMut(Notice),
) -> Result<Report> {
    let (reading, aligning) = (options.reading.options()?, options.aligning.options(arguments.len())?);
    let load = |path: &Path, warnings: &mut Vec<String>| {
        open::open(&Source::from_argument(path), &reading).inspect(|take| warnings.extend(open::warnings(take)))
    };
    let mut warnings = Vec::new();
    let common = pairing.common_reference.as_deref().map(|path| load(path, &mut warnings)).transpose()?;
    warnings.into_iter().map(Notice::Warning).for_each(&mut tell);
    let work = |pair: &Pair| {
        let mut warnings = Vec::new();
        let scored = pair.reference.clone().and_then(|path| {
            let own = if common.is_none() { Some(load(&path, &mut warnings)?) } else { None };
            let reference = own.iter().chain(&common).next().expect("one of the two was loaded");
            score(reference, load(&pair.take, &mut warnings)?, &aligning[pair.argument])
        });
        let reports = scored.iter().map(|scored| &scored.report);
        warnings.extend(reports.flat_map(|take| take.warnings.iter().map(|text| format!("{}: {text}", take.file))));
        (pair.argument, warnings, scored)
    };
    let (mut takes, mut errors) = (Vec::new(), Vec::new());
    dataset::map_in_order(&pairing.pairs, work, |(argument, warnings, scored)| {
        warnings.into_iter().map(Notice::Warning).for_each(&mut tell);
        tell(Notice::Advanced { total: pairing.pairs.len(), items: "takes" });
        let folder = pairing.unmatched[argument].as_ref().map(|_| arguments[argument].display().to_string());
        match scored {
            Ok(scored) => {
                table.iter_mut().try_for_each(|table| table.add(&scored))?;
                takes.push(TakeReport { folder, ..scored.report });
            }
            Err(error) if folder.is_none() => return Err(error),
            Err(error) => {
                errors.push(error.to_string());
                tell(Notice::Failure(error));
            }
        }
        Ok(())
    })?;

    let folders = arguments.iter().zip(&pairing.unmatched);
    let folders = folders.filter_map(|(path, unmatched)| Some(FolderReport::of(path, &takes, unmatched.as_ref()?)));
    let folders: Vec<FolderReport> = folders.collect();
    for FolderReport { folder, unmatched, .. } in folders.iter().filter(|folder| !folder.unmatched.is_empty()) {
        let (missing, first) = (count(unmatched.len(), "reference"), &unmatched[0]);
        tell(Notice::Warning(format!(
            "{folder} has no take for {missing}, such as {first}, so the totals leave those out"
        )));
    }
    Ok(Report::new(reference, takes, folders, errors))
}
