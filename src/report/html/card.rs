//! One file's part of the page.

use maud::{Markup, html};

use super::chart::chart;
use crate::analysis::words::{count, plain};
use crate::report::{FileReport, TakeReport};

const MAX_WARNINGS: usize = 5;

pub fn text(file: &FileReport) -> Markup {
    let verdict = file.verdict_name();
    html! {
        h3 { span class={ "badge " (verdict) } { (verdict) } " " (plain(file.name())) }
        @match file {
            FileReport::Checked(take) => (details(take)),
            FileReport::Unreadable { error, .. } => { @for line in error.lines() { p { (plain(line)) } } }
        }
    }
}

fn details(take: &TakeReport) -> Markup {
    html! {
        @for reason in &take.reasons { p { (plain(reason)) } }
        p.aside { (take.figures_in_words()) }
        @if let Some(setup) = &take.setup {
            p.aside {
                "Read as " (plain(&setup.skeleton)) " with " (count(setup.joint_count, "joint")) ", "
                (format!("{:.0}", setup.fps)) " frames a second, " (plain(&setup.up)) " up, unit " (plain(&setup.unit)) "."
                @for assumption in &take.assumed { " " (plain(assumption)) }
            }
        }
        @for warning in take.warnings.iter().take(MAX_WARNINGS) { p.warning { "While reading: " (plain(warning)) } }
        (chart(take))
        table.findings {
            @for finding in take.worst_findings() {
                tr {
                    td class=(finding.severity.name()) { (finding.severity.name()) }
                    td { (finding.place()) }
                    td { (plain(&finding.message)) }
                    td.fix { (plain(finding.fix_in_words())) }
                }
            }
        }
        @for advice in take.advice() { p { (advice) } }
        @for aside in [take.unlisted_in_words(), take.skipped_in_words()].iter().flatten() {
            p.aside { (plain(aside)) }
        }
        @for (purpose, command) in take.commands() { p.command { span.aside { (purpose) } code { (plain(command)) } } }
    }
}
