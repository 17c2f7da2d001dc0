//! The check command: one take, or a whole data set on all cores.

mod files;
mod json;
mod overview;
mod text;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::print;
use super::progress::Progress;
use super::reading::ReadingArgs;
use crate::analysis::check::{Standing, check};
use crate::error::{Error, Result};
use crate::export::ReportPage;
use crate::io::{self, Output, ReadOptions, Source};
use crate::model::{Recording, Report, Verdict};
use overview::Row;

const EXAMPLES: &str = "Examples:
  skelplay check take.csv
  skelplay check recordings/ --report report.html
  skelplay check recordings/ --json > findings.jsonl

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
    /// Also write a web page, with a picture of each flawed take
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Replace the report if it exists
    #[arg(long, requires = "report")]
    force: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let files = files::find(&args.paths);
    let output = args.report.as_deref().map(|path| args.report_output(path, &files)).transpose()?;
    let checker = Checker {
        options: args.reading.options()?,
        reading_words: args.reading.words(),
        style: match &args.paths[..] {
            _ if args.json => Style::Json,
            [path] if !path.is_dir() => Style::Details,
            _ => Style::Overview,
        },
        page: output.is_some().then(ReportPage::new).transpose()?,
    };

    let mut rows = Vec::with_capacity(files.len());
    let progress = Progress::new(files.len(), "files");
    let check_file = |file: &files::Found| {
        let checked = checker.check(file);
        progress.advance();
        checked
    };
    files::map_in_order(&files, check_file, |checked| {
        let Checked { row, messages } = checked?;
        if !messages.is_empty() {
            progress.suspend(|| messages.iter().try_for_each(Message::print))?;
        }
        rows.push(row);
        Ok(())
    })?;
    drop(progress);

    if let Some((output, page)) = output.zip(checker.page) {
        output.write(|writer| page.write(writer))?;
    }
    rows.sort_by_key(|row| row.standing);
    if checker.style == Style::Overview {
        overview::print(&rows)?;
    }
    Ok(args.status(&rows))
}

impl Args {
    fn report_output(&self, path: &Path, files: &[files::Found]) -> Result<Output> {
        // A forgotten name, as in `--report *.csv`, would otherwise make a take the report.
        let extension = path.extension().unwrap_or_default();
        if !["html", "htm"].iter().any(|page| extension.eq_ignore_ascii_case(page)) {
            return Err(Error::new("a report is a web page").in_file(path.display()).hint("end the name with .html"));
        }
        let inputs: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).chain(self.reading.files()).collect();
        Output::create(path, self.force, &inputs)
    }

    fn status(&self, worst_first: &[Row]) -> ExitCode {
        match worst_first.first().map(|row| row.standing.verdict) {
            None | Some(None) => ExitCode::from(super::ERROR_STATUS),
            Some(Some(Verdict::Fail)) => ExitCode::FAILURE,
            Some(Some(Verdict::Warn)) if self.strict => ExitCode::FAILURE,
            Some(Some(Verdict::Warn | Verdict::Ok)) => ExitCode::SUCCESS,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// A screen about one take.
    Details,
    /// A line for each take, once all are checked.
    Overview,
    Json,
}

struct Checker {
    options: ReadOptions,
    reading_words: Vec<String>,
    style: Style,
    page: Option<ReportPage>,
}

/// What is left of a file once its take has been dropped.
struct Checked {
    row: Row,
    messages: Vec<Message>,
}

enum Message {
    Warning(String),
    Error(Error),
    Text(String),
    Json(json::Line),
}

impl Checker {
    fn check(&self, file: &files::Found) -> Result<Checked> {
        let source = Source::from_argument(&file.path);
        match file.error.clone().map_or_else(|| io::load(&source, &self.options), Err) {
            Ok(take) => self.judge(&source, take),
            Err(error) => self.give_up(source.to_string(), error),
        }
    }

    fn judge(&self, source: &Source, take: Recording) -> Result<Checked> {
        let report = check(&take);
        let command = source.path().and_then(|path| self.player_command(path, &report));
        let mut messages: Vec<_> =
            take.warnings.iter().map(|text| Message::Warning(format!("{}: {text}", take.name))).collect();
        match self.style {
            Style::Details => messages.push(Message::Text(text::details(&take, &report, command.as_deref()))),
            Style::Json => messages.push(Message::Json(json::Line::checked(&take, &report))),
            Style::Overview => {}
        }
        let row = Row::checked(&take, &report, command);
        if let Some(page) = &self.page {
            page.add(take, report, row.command.as_deref())?;
        }
        Ok(Checked { row, messages })
    }

    fn give_up(&self, name: String, error: Error) -> Result<Checked> {
        if let Some(page) = &self.page {
            page.add_unreadable(&name, &error)?;
        }
        let line = (self.style == Style::Json).then(|| Message::Json(json::Line::unreadable(&name, &error)));
        let row = Row { name, standing: Standing::UNREADABLE, headline: "cannot be read".into(), command: None };
        Ok(Checked { row, messages: [Message::Error(error)].into_iter().chain(line).collect() })
    }

    /// The command that opens the player at the worst finding of a flawed take.
    fn player_command(&self, path: &Path, report: &Report) -> Option<String> {
        if report.verdict == Verdict::Ok {
            return None;
        }
        // Without a folder in front, a file could pass for a flag or a command.
        let is_ambiguous =
            path.is_relative() && (path.extension().is_none() || path.to_string_lossy().starts_with('-'));
        let path = if is_ambiguous { Path::new(".").join(path) } else { path.to_owned() };
        let mut words = vec!["skelplay".into(), print::shell_word(&path.to_string_lossy())];
        words.extend(report.worst_frame().map(|frame| format!("--frame {frame} --paused")));
        words.extend_from_slice(&self.reading_words);
        Some(words.join(" "))
    }
}

impl Message {
    fn print(&self) -> Result<()> {
        match self {
            Self::Warning(text) => print::warning(text),
            Self::Error(error) => print::error(error),
            Self::Text(text) => print::result(text)?,
            Self::Json(line) => print::json(line)?,
        }
        Ok(())
    }
}
