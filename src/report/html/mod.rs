//! The checks of a data set as one web page that needs no other file.

mod card;
mod chart;
mod gait;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use gait::write_gait_page;

use crate::analysis::words::{count, plain};
use crate::error::Result;
use crate::model::{Recording, Report, Verdict};
use crate::report::{FileReport, Overview, Standing};

/// The worst files get a card, and the very worst a picture too. The rest have only their row, so that the page of
/// 600 takes stays under 2 MB.
const MOST_CARDS: usize = 100;
const MOST_PICTURES: usize = 20;
/// No script runs and nothing is fetched, so no name from a file could bring either about.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// Takes reports from any thread, in any order, and keeps the details of the worst.
#[derive(Default)]
pub struct ReportPage {
    cards: Worst<MOST_CARDS>,
    pictures: Worst<MOST_PICTURES>,
}

type Rank = (Standing, String);

#[derive(Default)]
struct Worst<const MOST: usize>(Mutex<BTreeMap<Rank, Markup>>);

impl ReportPage {
    pub fn add(&self, file: &FileReport, checked: Option<(Recording, Report)>) {
        let rank = (Standing::of(file), file.name().to_owned());
        if rank.0.verdict() != Some(Verdict::Ok) {
            self.cards.offer(&rank, || Some(card::text(file)));
            self.pictures.offer(&rank, || checked.and_then(|(take, report)| card::picture(take, report).ok()));
        }
    }

    pub fn write(self, overview: &Overview, writer: &mut dyn Write) -> Result<()> {
        let (cards, pictures) = (self.cards.lock(), self.pictures.lock());
        let flawed = overview.rows.iter().filter(|row| row.standing.verdict() != Some(Verdict::Ok)).count();
        let content = html! {
            (top(overview))
            @if !cards.is_empty() {
                h2 { @if flawed > MOST_CARDS { "The worst " (MOST_CARDS) " files" } @else { "Files to look at" } }
            }
            @for (rank, card) in cards.iter() {
                section { div { (card) } @if let Some(picture) = pictures.get(rank) { (picture) } }
            }
            (table(overview))
        };
        Ok(writeln!(writer, "{}", page(&format!("skelplay check: {}", overview.totals()), "", content).into_string())?)
    }
}

/// `style` follows the rules that all reports share.
fn page(title: &str, style: &str, content: Markup) -> Markup {
    html! {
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
    }
}

impl<const MOST: usize> Worst<MOST> {
    /// Makes a part only if it is among the worst so far. The worst of all always are, whatever their order.
    fn offer(&self, rank: &Rank, make: impl FnOnce() -> Option<Markup>) {
        let is_among_worst = self.lock().range(..rank).count() < MOST;
        if let Some(part) = is_among_worst.then(make).flatten() {
            let mut parts = self.lock();
            parts.insert(rank.clone(), part);
            if parts.len() > MOST {
                parts.pop_last();
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Rank, Markup>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn top(overview: &Overview) -> Markup {
    html! {
        h1 { "skelplay check" }
        p.totals { (overview.totals()) }
        div.shares { @for (name, files) in overview.counts() { span class=(name) style={ "flex-grow: " (files) } {} } }
        @for (heading, sentences) in overview.sections() {
            h2 { (heading) }
            ul { @for sentence in sentences { li { (plain(sentence)) } } }
        }
    }
}

fn table(overview: &Overview) -> Markup {
    html! {
        h2 { "All " (count(overview.rows.len(), "file")) ", worst first" }
        table.files {
            tr { th { "Verdict" } th { "Score" } th { "File" } th { "Worst finding" } }
            @for row in &overview.rows {
                tr {
                    td class=(row.standing.name()) { (row.standing.name()) }
                    td { (row.standing.score_in_words()) }
                    td { (plain(&row.file)) }
                    td { (plain(row.remarks.join("; "))) }
                }
            }
        }
    }
}
