//! One take's report on one screen, and a data set's with a line for each take.

use anstyle::Style;

use crate::api::check::{NamedFinding, Overview, TakeReport};
use crate::cli::print::{BAD, BOLD, DIM, DOUBTFUL, GOOD, plain};
use crate::cli::table::Table;
use crate::model::{Severity, Verdict};

pub fn details(take: &TakeReport) -> String {
    let (name, verdict, style) = (plain(&take.file), take.verdict, style_of(take.verdict));
    let mut lines = vec![format!("{BOLD}{name}{BOLD:#}: {style}{}{style:#} ({})", verdict.name(), verdict.advice())];
    lines.extend(take.reasons.iter().map(|reason| format!("  {}", plain(reason))));
    lines.push(format!("  {DIM}{}{DIM:#}", take.figures_in_words()));
    if !take.findings.is_empty() {
        lines.push(format!("\n{}", findings(take.worst_findings())));
        lines.extend(take.unlisted_in_words().map(|more| format!("  {DIM}{more}; --json lists them{DIM:#}")));
    }
    let asides: Vec<String> = take.advice().map(String::from).chain(take.skipped_in_words()).collect();
    lines.extend((!asides.is_empty()).then(|| format!("\n{}", asides.join("\n"))));
    lines.extend(commands(take));
    lines.join("\n")
}

pub fn overview(overview: &Overview) -> String {
    let mut table = Table::headed(["verdict", "score", "file", "worst finding"]).with_numbers_in(&[1]);
    for row in &overview.rows {
        let (standing, remarks) = (row.standing, row.remarks.join("; "));
        let cells = [standing.name(), &standing.score_in_words(), &row.file, &remarks];
        table.push_styled(standing.verdict().map_or(BAD, style_of), cells);
    }
    let mut lines = vec![format!("{table}\n\n{BOLD}{}{BOLD:#}", overview.totals())];
    for (heading, sentences) in overview.sections() {
        lines.push(format!("\n{heading}:"));
        lines.extend(sentences.iter().map(|sentence| format!("  {}", plain(sentence))));
    }
    lines.extend(overview.worst.as_ref().and_then(commands));
    lines.join("\n")
}

pub fn style_of(verdict: Verdict) -> Style {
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
