//! The check command: one take, or a whole data set on all cores.

use std::path::PathBuf;

use anstyle::Style;
use itertools::Itertools;

use super::print::{self, BAD, BOLD, DIM, DOUBTFUL, GOOD, plain};
use super::table::Table;
use crate::api::check::{NamedFinding, Overview, PageOptions, Survey, TakeReport};
use crate::api::dataset;
use crate::api::open::ReadFlags;
use crate::error::Result;
use crate::model::{Kind, Severity, Verdict};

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
    page: PageOptions,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(args: Args) -> Result<()> {
    let (files, flags) = (dataset::find(&args.paths), &args.reading);
    let inputs = files.iter().map(|file| file.path.clone()).chain(flags.files()).collect();
    let mut survey = Survey::new(&args.page, inputs)?;
    let is_one_take = matches!(&args.paths[..], [path] if !dataset::is_data_set(path));
    let failing = if args.strict { Verdict::Warn } else { Verdict::Fail };
    survey.check_files(&files, flags, &args.ignore, &mut print::notice, |report| {
        if report.take().is_some_and(|take| take.verdict >= failing) {
            print::set_failed();
        }
        match report.take() {
            _ if args.json => print::json(report),
            Some(take) if is_one_take => print::result(describe(take)),
            _ => Ok(()),
        }
    })?;
    let overview = survey.finish()?;
    if args.json || is_one_take { Ok(()) } else { print::result(describe_all(&overview)) }
}

/// One take's report, on one screen.
fn describe(take: &TakeReport) -> String {
    let (name, verdict, style) = (plain(&take.file), take.verdict, style_of(take.verdict));
    let mut lines = vec![format!("{BOLD}{name}{BOLD:#}: {style}{}{style:#} ({})", verdict.name(), verdict.advice())];
    lines.extend(take.reasons.iter().map(|reason| format!("  {}", plain(reason))));
    lines.push(format!("  {DIM}{}{DIM:#}", take.figures_in_words()));
    if !take.findings.is_empty() {
        lines.push(format!("\n{}", findings(take.worst_findings())));
        lines.extend(take.unlisted_in_words().map(|more| format!("  {DIM}{more}; --json lists them{DIM:#}")));
    }
    let asides = take.advice().map(String::from).chain(take.skipped_in_words()).join("\n");
    lines.extend((!asides.is_empty()).then(|| format!("\n{asides}")));
    lines.extend(commands(take));
    lines.join("\n")
}

/// A line for each take, and what holds for the data set.
pub fn describe_all(overview: &Overview) -> String {
    let mut table = Table::headed(["verdict", "score", "file", "worst finding"]).with_numbers_in(&[1]);
    for row in &overview.rows {
        let (file, remarks) = (&row.report, row.remarks.join("; "));
        let cells = [file.verdict_name(), &file.score_in_words(), file.name(), &remarks];
        table.push_styled(file.take().map_or(BAD, |take| style_of(take.verdict)), cells);
    }
    let mut lines = vec![format!("{table}\n\n{BOLD}{}{BOLD:#}", overview.totals())];
    for (heading, sentences) in overview.sections() {
        lines.push(format!("\n{heading}:"));
        lines.extend(sentences.iter().map(|sentence| format!("  {}", plain(sentence))));
    }
    lines.extend(overview.rows.iter().find_map(|row| row.report.take()).and_then(commands));
    lines.join("\n")
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ok => GOOD,
        Verdict::Warn => DOUBTFUL,
        Verdict::Fail => BAD,
    }
}

fn commands(take: &TakeReport) -> Option<String> {
    let lines = take.commands().map(|(purpose, command)| format!("\n{purpose}: {BOLD}{}{BOLD:#}", plain(command)));
    lines.reduce(|text, line| text + &line)
}

fn findings(findings: &[NamedFinding]) -> Table<4> {
    let mut table = Table::indented();
    for finding in findings {
        let style = match finding.severity {
            Severity::Note => DIM,
            Severity::Warning => DOUBTFUL,
            Severity::Error => BAD,
        };
        let fix = finding.fix.as_ref().map(|_| format!(" (fix: {})", finding.fix_in_words())).unwrap_or_default();
        let sentence = format!("{}{fix}", finding.message);
        table.push_styled(style, [finding.severity.name(), finding.kind.name(), &finding.place(), &sentence]);
    }
    table
}
