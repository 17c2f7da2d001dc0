//! The checks of a data set as one web page that needs no other file.

mod card;
mod chart;
mod gait;
mod pose;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use gait::{gait_page, gait_warnings};

use crate::analysis::words::{list, plain};
use crate::model::{Recording, Report, Verdict};
use crate::report::file::{FileReport, Rank};
use crate::report::{Overview, Row};

/// The worst files get a card. The rest have only their row, so that the page of 600 takes stays under 2 MB.
const MAX_CARDS: usize = 200;
/// No script runs and nothing is fetched, so no name from a file could bring either about.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Takes reports from any thread, in any order, and keeps the details of the worst.
#[derive(Default)]
pub struct ReportPage(Mutex<Cards>);

type Cards = BTreeMap<Rank, Markup>;

impl ReportPage {
    pub fn add(&self, file: &FileReport, checked: Option<(Report, Recording)>) {
        let rank = file.rank();
        let is_flawed = file.take().is_none_or(|take| take.verdict != Verdict::Ok || !take.warnings.is_empty());
        // A card is made only if it is among the worst so far. The worst of all always are, whatever their order.
        if is_flawed && self.lock().range(..&rank).count() < MAX_CARDS {
            let pose = checked.and_then(|(report, take)| pose::worst_moment(take, report).ok());
            let card = html! { div { (card::text(file)) } @if let Some(pose) = pose { (pose) } };
            let mut cards = self.lock();
            cards.insert(rank, card);
            if cards.len() > MAX_CARDS {
                cards.pop_last();
            }
        }
    }

    pub fn finish(self, overview: &Overview) -> String {
        let cards = self.lock();
        let content = html! {
            h1 { "skelplay check" }
            p.totals { (overview.totals()) span.aside { " · skelplay " (env!("CARGO_PKG_VERSION")) } }
            div.shares { @for (files, name) in overview.counts() { span class=(name) style={ "flex-grow: " (files) } {} } }
            (table(overview, &cards))
            (remarks(overview))
            @if !cards.is_empty() {
                h2 { @if cards.len() == MAX_CARDS { "The worst " (MAX_CARDS) " files" } @else { "Files to look at" } }
                p.aside { "A drawing is the take's worst moment. Left is blue, right is orange, and a ring marks a fault." }
            }
            @for (number, card) in cards.values().enumerate() { section id={ "file-" (number) } { (card) } }
        };
        page(&format!("skelplay check: {}", overview.totals()), "", content)
    }

    fn lock(&self) -> MutexGuard<'_, Cards> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `style` follows the rules that all reports share.
fn page(title: &str, style: &str, content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) (PreEscaped(style)) }
            }
            body { (content) }
        }
    };
    page.into_string() + "\n"
}

fn table(overview: &Overview, cards: &Cards) -> Markup {
    let numbers: BTreeMap<&str, usize> = cards.keys().map(|(_, file)| file.as_str()).zip(0..).collect();
    html! {
        div.files {
            table {
                thead { tr { th { "Verdict" } th { "Score" } th { "File" } th { "Worst finding" } } }
                @for Row { report, remarks, .. } in &overview.rows {
                    @let warning = report.take().and_then(|take| Some(format!("while reading: {}", take.warnings.first()?)));
                    tr {
                        td class=(report.verdict_name()) { (report.verdict_name()) }
                        td { (report.score_in_words()) }
                        td {
                            @if let Some(number) = numbers.get(report.name()) { a href={ "#file-" (number) } { (plain(report.name())) } }
                            @else { (plain(report.name())) }
                        }
                        td { (plain(remarks.iter().chain(&warning).join("; "))) }
                    }
                }
            }
        }
        p.aside {
            @for verdict in [Verdict::Ok, Verdict::Warn, Verdict::Fail] {
                b class=(verdict.name()) { (verdict.name()) } ": " (verdict.advice()) ". "
            }
            "The score is the mean damage to a frame, from 0 for a clean take to 1 for one in which the body is always "
            "lost. Lost points weigh most, warnings less and notes very little. It ranks takes, and the worst is first."
        }
    }
}

/// The sentences about the whole data set.
fn remarks(overview: &Overview) -> Markup {
    let takes = overview.rows.iter().filter_map(|row| row.report.take());
    let files = takes.flat_map(|take| take.assumed.iter().map(|sentence| (sentence, take.file.as_str())));
    let with_files =
        |(sentence, files): (&String, Vec<&str>)| format!("{sentence} This holds for {}.", list(files.into_iter()));
    let assumptions = files.sorted().dedup().into_group_map().into_iter().sorted().map(with_files).collect_vec();
    let assumed = (!assumptions.is_empty()).then_some(("What was assumed", &assumptions[..]));
    html! {
        @for (heading, sentences) in assumed.into_iter().chain(overview.sections()) {
            h2 { (heading) }
            ul { @for sentence in sentences { li { (plain(sentence)) } } }
        }
    }
}
