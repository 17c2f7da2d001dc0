//! A line for each take of a data set.

use super::text::style_of;
use crate::analysis::check::{Standing, summary};
use crate::analysis::words::percent;
use crate::cli::print::{self, BAD, BOLD};
use crate::cli::table::Table;
use crate::error::Result;
use crate::model::{Recording, Report};

/// All that is kept of a file until the last one is checked.
pub struct Row {
    pub name: String,
    pub standing: Standing,
    pub headline: String,
    /// Opens the player at the worst finding.
    pub command: Option<String>,
}

impl Row {
    pub fn checked(take: &Recording, report: &Report, command: Option<String>) -> Self {
        Self { name: take.name.clone(), standing: Standing::of(report), headline: summary::headline(report), command }
    }
}

pub fn print(worst_first: &[Row]) -> Result<()> {
    let mut table = Table::headed(["verdict", "flagged", "file", "worst"]).with_numbers_in(&[1]);
    for Row { name, standing, headline, .. } in worst_first {
        let flagged = if standing.verdict.is_some() { percent(standing.flagged()) } else { String::new() };
        table.push_styled(standing.verdict.map_or(BAD, style_of), [standing.name(), &flagged, name, headline]);
    }
    print::result(format_args!("{table}\n\n{}", summary::totals(worst_first.iter().map(|row| row.standing))))?;
    match worst_first.iter().find_map(|row| row.command.as_ref()) {
        Some(command) => print::result(format_args!("See the worst: {BOLD}{command}{BOLD:#}")),
        None => Ok(()),
    }
}
