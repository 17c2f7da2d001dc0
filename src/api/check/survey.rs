//! A data set's reports on their way into an overview and, if one is wanted, a web page.

use std::path::{Path, PathBuf};

use super::{FileReport, Overview, TakeReport, check, commands};
use crate::api::dataset::{self, Found};
use crate::api::open::{ReadFlags, open};
use crate::api::relative::RelativeNames;
use crate::error::{Error, Result};
use crate::model::Kind;
use crate::read::{ReadOptions, Source};
use crate::report::OverviewBuilder;
use crate::report::ReportPage;
use crate::write::Output;

/// It keeps one row for each file, and the details of only the worst.
#[derive(Default)]
pub struct Survey {
    overview: OverviewBuilder,
    page: Option<(Output, ReportPage)>,
    /// The files that the flags name, as the page's commands do.
    settings: Vec<PathBuf>,
}

impl Survey {
    /// A survey that also writes a web page to `page`, if there is one. It never replaces one of the `inputs`.
    pub fn new(page: Option<&Path>, force: bool, inputs: &[PathBuf]) -> Result<Self> {
        let Some(path) = page else { return Ok(Self::default()) };
        // A forgotten name, as in `--report *.csv`, would otherwise make a take the report.
        let extension = path.extension().unwrap_or_default();
        if !["html", "htm"].iter().any(|page| extension.eq_ignore_ascii_case(page)) {
            let error = Error::new("the report is a web page, so its name must end in .html");
            return Err(error.in_file(path.display()).hint("write --report report.html"));
        }
        Ok(Self { page: Some((Output::create(path, force, inputs)?, ReportPage::default())), ..Self::default() })
    }

    /// Checks the files on all cores, and shows each report in their order. A file that cannot be read stops nothing.
    pub fn check_files(
        &mut self,
        files: &[Found],
        flags: &ReadFlags,
        ignored: &[Kind],
        mut show: impl FnMut(&FileReport) -> Result<()>,
    ) -> Result<()> {
        self.settings = flags.files();
        let (options, page) = (flags.options()?, self.page.as_ref().map(|(_, page)| page));
        let checker = Checker { flags, options, ignored, page };
        dataset::map_in_order(
            files,
            |file| checker.check(file),
            |report| {
                self.overview.add(&report);
                show(&report)
            },
        )
    }

    /// Adds a report that was made earlier. Its take is not at hand, so it gets no picture.
    pub fn add(&mut self, report: &FileReport) {
        self.overview.add(report);
        self.page.iter().for_each(|(_, page)| page.add(report, None));
    }

    /// Writes the page.
    pub fn finish(self) -> Result<Overview> {
        let overview = self.overview.finish();
        if let Some((output, page)) = self.page {
            let names = RelativeNames::of(overview.rows.iter().map(|row| Path::new(&row.file))).and(&self.settings);
            let mut html = Vec::new();
            page.write(&overview, &mut html)?;
            output.write(|out| Ok(out.write_all(names.apply_to_page(&String::from_utf8_lossy(&html)).as_bytes())?))?;
        }
        Ok(overview)
    }
}

struct Checker<'a> {
    flags: &'a ReadFlags,
    options: ReadOptions,
    ignored: &'a [Kind],
    page: Option<&'a ReportPage>,
}

impl Checker<'_> {
    fn check(&self, file: &Found) -> FileReport {
        let source = Source::from_argument(&file.path);
        let (file_report, checked) = match file.error.clone().map_or_else(|| open(&source, &self.options), Err) {
            Ok(take) => {
                let (report, path) = (check(&take, self.ignored), source.path());
                let named = TakeReport {
                    view_command: path.and_then(|path| commands::view(path, self.flags, &report)),
                    fix_command: path.and_then(|path| commands::fix(path, self.flags, &report)),
                    ..TakeReport::of(&take, &report)
                };
                (FileReport::Checked(Box::new(named)), Some((take, report)))
            }
            Err(error) => (FileReport::Unreadable { file: source.to_string(), error: error.to_string() }, None),
        };
        if let Some(page) = self.page {
            page.add(&file_report, checked);
        }
        file_report
    }
}
