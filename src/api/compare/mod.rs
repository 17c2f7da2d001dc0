//! Measuring takes against a reference.

mod aligning;
mod pairing;
mod report;
mod score;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use aligning::{AlignFlags, align_take};
use itertools::Itertools;
use pairing::References;
pub use report::{FolderReport, Report, TakeReport, Totals};
pub use score::score;

use super::open::{ReadFlags, open_and_warn};
use super::output::{self, Outputs};
use super::relative::RelativeNames;
use super::{Notice, Tell, dataset, warn};
use crate::analysis::align::AlignOptions;
use crate::analysis::words::count;
use crate::error::Result;
use crate::read::Source;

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

struct Pair {
    reference: Result<PathBuf>,
    take: PathBuf,
    /// The folder of takes that the user named, if the take is from one.
    folder: Option<String>,
    aligning: AlignOptions,
}

/// Scores takes, or folders of them, on all cores. A bad take of a folder stops nothing, and is listed in the report.
pub fn compare(reference: &Path, arguments: &[PathBuf], options: &CompareOptions, tell: Tell) -> Result<Report> {
    let (references, mut pairs) = (References::find(reference)?, Vec::new());
    for (path, aligning) in arguments.iter().zip(options.aligning.options(arguments.len())?) {
        let found = dataset::find(std::slice::from_ref(path));
        let is_one_take = matches!(&found[..], [only] if only.path == *path);
        pairs.extend(found.into_iter().map(|found| Pair {
            folder: (!is_one_take).then(|| path.display().to_string()),
            reference: found.error.map_or_else(|| references.of(&found.path, path), Err),
            take: found.path,
            aligning,
        }));
    }
    let takes = pairs.iter().map(|pair| pair.take.as_path());
    let names = RelativeNames::of(takes.clone());
    let inputs = takes.map(PathBuf::from).chain(references.files().cloned()).chain(options.reading.files());
    let outputs = Outputs::new(options.force, &[], inputs.collect());
    let table = outputs.create_as("the table of --per-frame", &["csv"], options.per_frame.as_deref())?;

    let reading = options.reading.options()?;
    let load = |path: &Path, tell: Tell| open_and_warn(&Source::from_argument(path), &reading, tell);
    let common = references.is_one_take.then(|| load(reference, tell)).transpose()?;
    let work = |pair: &Pair, tell: Tell| {
        let path = pair.reference.clone()?;
        let reference = if let Some(common) = &common { common } else { &load(&path, tell)? };
        score(reference, load(&pair.take, tell)?, &pair.aligning)
    };
    let (mut takes, mut errors) = (Vec::new(), Vec::new());
    output::write_table(table, score::PER_FRAME_HEADER, |mut table| {
        dataset::map_in_order(&pairs, tell, work, |pair, scored, tell| {
            match scored {
                Ok(scored) => {
                    warn(&scored.report.file, &scored.report.warnings, tell);
                    table.iter_mut().try_for_each(|out| scored.write_rows(&names.apply(&scored.report.file), out))?;
                    takes.push(TakeReport { folder: pair.folder.clone(), ..scored.report });
                }
                Err(error) if pair.folder.is_none() => return Err(error),
                Err(error) => {
                    errors.push(error.to_string());
                    tell(Notice::Failure(error));
                }
            }
            Ok(())
        })
    })?;
    let folders = pairs.chunk_by(|a, b| a.folder == b.folder);
    let folders = folders.filter_map(|pairs| folder_report(pairs, &takes, &references, tell)).collect_vec();
    let unit = if takes.iter().any(|take| take.totals.is_unitless) { "none" } else { "m" };
    Ok(Report { reference: Source::from_argument(reference).to_string(), unit, takes, folders, errors })
}

/// Pools those of `takes` that are from the folder of `pairs`, if these are from one.
fn folder_report(pairs: &[Pair], takes: &[TakeReport], references: &References, tell: Tell) -> Option<FolderReport> {
    let folder = pairs[0].folder.clone()?;
    let matched: HashSet<&PathBuf> = pairs.iter().flat_map(|pair| &pair.reference).collect();
    let unmatched = references.files().filter(|file| !matched.contains(file));
    let unmatched = unmatched.map(|file| file.display().to_string()).collect_vec();
    if let Some(first) = unmatched.first() {
        let missing = count(unmatched.len(), "reference");
        let text = format!("{folder} has no take for {missing}, such as {first}, so the totals leave those out");
        tell(Notice::Warning(text));
    }
    let takes = takes.iter().filter(|take| take.folder == pairs[0].folder).collect_vec();
    let totals = takes.iter().map(|take| take.totals).fold(Totals::default(), Totals::merged);
    Some(FolderReport { folder, takes: takes.len(), totals, unmatched })
}
