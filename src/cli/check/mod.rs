//! The check command: one take, or a whole data set on all cores.

pub mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use super::progress::Progress;
use crate::api::Notice;
use crate::api::check::{FileReport, Overview, Survey};
use crate::api::dataset;
use crate::api::open::ReadFlags;
use crate::error::{Error, Result};
use crate::model::{Kind, Verdict};

const EXAMPLES: &str = "Examples:
  skelplay check take.csv
  skelplay check recordings/ --report report.html
  skelplay check recordings/ --ignore mirrored,jitter
  skelplay check recordings/ --json > reports.jsonl

Exit status: 0 if no take fails, 1 if one does, 2 if a file cannot be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Takes, or folders to search for them; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each file, with every finding
    #[arg(long)]
    json: bool,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Leave out these kinds of finding, such as mirrored or jitter
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    ignore: Vec<Kind>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(Debug, clap::Args)]
pub struct PageArgs {
    /// Also write a web page that shows the worst takes first
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Replace the web page if it exists
    #[arg(long, requires = "report")]
    force: bool,
}

impl PageArgs {
    pub fn survey(&self, inputs: &[PathBuf]) -> Result<Survey> {
        Survey::new(self.report.as_deref(), self.force, inputs)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (files, flags) = (dataset::find(&args.paths), &args.reading);
    let inputs: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).chain(flags.files()).collect();
    let mut survey = args.page.survey(&inputs)?;
    let is_one_take = matches!(&args.paths[..], [path] if !dataset::is_data_set(path));

    let progress = Progress::new();
    survey.check_files(&files, flags, &args.ignore, |report| {
        progress.tell(Notice::Advanced { total: files.len(), items: "files" });
        progress.suspend(|| {
            print_problems(report);
            match report.take() {
                _ if args.json => print::json(report),
                Some(take) if is_one_take => print::result(text::details(take)),
                _ => Ok(()),
            }
        })
    })?;
    drop(progress);

    let overview = survey.finish()?;
    if !args.json && !is_one_take {
        print::result(text::overview(&overview))?;
    }
    Ok(status(&overview, args.strict))
}

fn print_problems(report: &FileReport) {
    match report {
        FileReport::Checked(take) => {
            take.warnings.iter().for_each(|text| print::warning(format_args!("{}: {text}", take.file)))
        }
        FileReport::Unreadable { error, .. } => print::error(&Error::new(error)),
    }
}

fn status(overview: &Overview, strict: bool) -> ExitCode {
    match overview.rows.first().and_then(|row| row.standing.verdict()) {
        None => ExitCode::from(super::ERROR_STATUS),
        Some(Verdict::Fail) => ExitCode::FAILURE,
        Some(Verdict::Warn) if strict => ExitCode::FAILURE,
        Some(Verdict::Warn | Verdict::Ok) => ExitCode::SUCCESS,
    }
}
