//! Checking a data set: its reports on their way into an overview and, if one is wanted, a web page.

mod commands;
mod saved;

use std::path::PathBuf;

pub use saved::read_saved;

use super::dataset::{self, Found};
use super::open::{ReadFlags, open_and_warn};
use super::output::Outputs;
use super::relative::RelativeNames;
use super::{Notice, Tell};
pub use crate::analysis::check::check_ignoring as check;
use crate::error::Result;
use crate::model::Kind;
use crate::read::Source;
pub use crate::report::{FileReport, NamedFinding, Overview, TakeReport};
use crate::report::{ReportPage, Row};
use crate::write::Output;

#[derive(Debug, clap::Args)]
pub struct PageOptions {
    /// Also write a web page that shows the worst takes first
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Replace the web page if it exists
    #[arg(long, requires = "report")]
    force: bool,
}

/// It keeps one row for each file, and the details of only the worst.
pub struct Survey {
    rows: Vec<Row>,
    page: Option<(Output, ReportPage)>,
    /// The files that the flags name, as the page's commands do.
    settings: Vec<PathBuf>,
}

impl Survey {
    /// A survey that also writes a web page, if one is wanted. It never replaces one of the `inputs`.
    pub fn new(PageOptions { report, force }: &PageOptions, inputs: Vec<PathBuf>) -> Result<Self> {
        let file = Outputs::new(*force, &[], inputs).create_as("the report", &["html", "htm"], report.as_deref())?;
        let page = file.map(|file| (file, ReportPage::default()));
        Ok(Self { rows: Vec::new(), page, settings: Vec::new() })
    }

    /// Checks the files on all cores, and shows each report in their order. A file that cannot be read stops nothing.
    pub fn check_files(
        &mut self,
        files: &[Found],
        flags: &ReadFlags,
        ignored: &[Kind],
        tell: Tell,
        mut show: impl FnMut(&FileReport) -> Result<()>,
    ) -> Result<()> {
        self.settings = flags.files();
        let options = flags.options()?;
        let check_file = |file: &Found, tell: Tell| {
            let source = Source::from_argument(&file.path);
            let take = file.error.clone().map_or_else(|| open_and_warn(&source, &options, tell), Err);
            let take = take.inspect_err(|error| tell(Notice::Failure(error.clone())));
            let checked = take.map(|take| (check(&take, ignored), take));
            let file_report = match &checked {
                Ok((report, take)) => FileReport::Checked(Box::new(TakeReport {
                    view_command: source.path().and_then(|path| commands::view(path, flags, report)),
                    fix_command: source.path().and_then(|path| commands::fix(path, flags, report)),
                    ..TakeReport::of(take, report)
                })),
                Err(error) => FileReport::Unreadable { file: source.to_string(), error: error.to_string() },
            };
            if let Some((_, page)) = &self.page {
                page.add(&file_report, checked.ok());
            }
            file_report
        };
        let receive = |_: &Found, report, _: Tell| show(&report).map(|()| self.rows.push(Row::of(report)));
        dataset::map_in_order(files, tell, check_file, receive)
    }

    /// Adds a report that was made earlier. Its take is not at hand, so it gets no picture.
    pub fn add(&mut self, report: FileReport) {
        if let FileReport::Checked(take) = &report {
            let command = take.view_command.as_deref().or(take.fix_command.as_deref());
            let file = command.and_then(commands::skeleton_file).filter(|file| !self.settings.contains(file));
            self.settings.extend(file);
        }
        self.page.iter().for_each(|(_, page)| page.add(&report, None));
        self.rows.push(Row::of(report));
    }

    /// Writes the page, unless there is no report at all.
    pub fn finish(self) -> Result<Overview> {
        let overview = Overview::of(self.rows);
        if let Some((file, page)) = self.page.filter(|_| !overview.rows.is_empty()) {
            let names = RelativeNames::of(overview.rows.iter().map(|row| row.report.name())).and(&self.settings);
            file.write(|out| Ok(out.write_all(names.apply_to_page(&page.finish(&overview)).as_bytes())?))?;
        }
        Ok(overview)
    }
}
