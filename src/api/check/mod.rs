//! Checking a take or a data set, and the reports that become JSON.

mod commands;
mod saved;
mod survey;

pub use saved::read_saved;
pub use survey::Survey;

use crate::analysis::check::check_ignoring;
pub use crate::analysis::summary::{FileReport, NamedFinding, Overview, TakeReport};
use crate::model::{Kind, Recording, Report};

/// Checks one take. Findings of the `ignored` kinds are left out, and count for neither verdict nor score.
pub fn check(take: &Recording, ignored: &[Kind]) -> Report {
    check_ignoring(take, ignored)
}
