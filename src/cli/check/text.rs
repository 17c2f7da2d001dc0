//! One take's report, on one screen.

use anstyle::Style;

use crate::analysis::check::summary;
use crate::cli::print::{BAD, BOLD, DIM, DOUBTFUL, GOOD, plain};
use crate::cli::table::Table;
use crate::model::{Recording, Report, Severity, Verdict};

pub fn details(take: &Recording, report: &Report, command: Option<&str>) -> String {
    let (name, verdict, style) = (plain(&take.name), report.verdict, style_of(report.verdict));
    let mut lines = vec![format!("{BOLD}{name}{BOLD:#}: {style}{}{style:#} ({})", verdict.name(), verdict.advice())];
    lines.extend(report.reasons.iter().map(|reason| format!("  {}", plain(reason))));
    lines.push(format!("  {DIM}{}{DIM:#}", summary::figures(take, report)));
    if !report.findings.is_empty() {
        lines.push(format!("\n{}", worst_findings(report)));
        lines.extend(summary::rest(report).map(|more| format!("  {DIM}{more}; --json lists them{DIM:#}")));
    }
    lines.extend(summary::skipped(report).map(|skipped| format!("\n{skipped}")));
    lines.extend(command.map(|command| format!("\nSee the worst: {BOLD}{command}{BOLD:#}")));
    lines.join("\n")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ok => GOOD,
        Verdict::Warn => DOUBTFUL,
        Verdict::Fail => BAD,
    }
}

fn worst_findings(report: &Report) -> Table<3> {
    let mut table = Table::indented();
    for finding in summary::worst(report) {
        let style = match finding.severity {
            Severity::Note => DIM,
            Severity::Warning => DOUBTFUL,
            Severity::Error => BAD,
        };
        table.push_styled(style, [finding.severity.name(), &summary::place(finding), &finding.message]);
    }
    table
}
