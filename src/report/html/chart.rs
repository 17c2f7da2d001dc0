//! A take's gaps and other faults, with a row for each joint and time from left to right.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::analysis::words::{count, plain};
use crate::body::runs::runs;
use crate::model::{Kind, Severity};
use crate::report::{NamedFinding, TakeReport};

/// A row has this many places, so that thousands of findings weigh no more than a few dozen.
const PLACES: usize = 150;
const MOST_ROWS: usize = 10;

/// The greater one hides the other in its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Fault,
    Gap,
}

pub fn chart(take: &TakeReport) -> Markup {
    let mut rows: Vec<_> = rows(take).into_iter().collect();
    let marked = |places: &[Option<Mark>], mark| places.iter().filter(|&&place| place == Some(mark)).count();
    rows.sort_by_cached_key(|(_, places)| Reverse([Mark::Gap, Mark::Fault].map(|mark| marked(places, mark))));
    let hidden = rows.len().saturating_sub(MOST_ROWS);
    html! {
        @if !rows.is_empty() {
            div.chart {
                @for (name, places) in rows.iter().take(MOST_ROWS) {
                    span { (plain(name)) }
                    svg viewBox={ "0 0 " (PLACES) " 2" } preserveAspectRatio="none" {
                        path.gap d=(outline(places, Mark::Gap)) {}
                        path.fault d=(outline(places, Mark::Fault)) {}
                    }
                }
                span { @if hidden > 0 { "and " (count(hidden, "more joint")) } }
                div.axis {
                    span { "frame 0" }
                    span { i.gap {} "missing" i.fault {} "other faults" }
                    span { (take.frames.saturating_sub(1)) }
                }
            }
        }
    }
}

fn rows(take: &TakeReport) -> BTreeMap<String, [Option<Mark>; PLACES]> {
    let has_bodies = take.findings.iter().any(|finding| finding.body > 0);
    let place = |frame: usize| (frame as f64 / take.frames.max(1) as f64 * PLACES as f64).min(PLACES as f64);
    let mut rows = BTreeMap::new();
    for finding in &take.findings {
        let (Some(start), Some(end)) = (finding.start, finding.end) else { continue };
        let mark = match finding.kind {
            Kind::Gap | Kind::TimeGap => Mark::Gap,
            _ if finding.severity > Severity::Note => Mark::Fault,
            _ => continue,
        };
        let places = place(start) as usize..place(end.saturating_add(1)).ceil() as usize;
        for name in row_names(finding) {
            let name = if has_bodies { format!("{name} (body {})", finding.body) } else { name.to_owned() };
            let row = rows.entry(name).or_insert([None; PLACES]);
            places.clone().for_each(|place| row[place] = Some(mark).max(row[place]));
        }
    }
    rows
}

fn row_names(finding: &NamedFinding) -> Vec<&str> {
    match finding.kind {
        Kind::TimeGap | Kind::TimeOrder => vec!["timestamps"],
        _ if finding.joints.is_empty() => vec!["whole body"],
        _ => finding.joints.iter().map(String::as_str).collect(),
    }
}

/// A line along the middle of the row, which the style sheet makes thick for gaps and thin for faults.
fn outline(places: &[Option<Mark>], mark: Mark) -> String {
    let runs = runs(0..places.len(), 0, |place| places[place] == Some(mark));
    runs.iter().map(|run| format!("M{} 1h{}", run.start, run.len())).collect()
}
