//! Checking a take or a data set, and the reports that become JSON.

mod commands;
mod saved;
mod survey;

pub use saved::read_saved;
pub use survey::Survey;

use crate::analysis::check::check_ignoring;
use crate::model::{Kind, Recording, Report};
pub use crate::report::{FileReport, NamedFinding, Overview, TakeReport};

/// Checks one take. Findings of the `ignored` kinds are left out, and count for neither verdict nor score.
pub fn check(take: &Recording, ignored: &[Kind]) -> Report {
    check_ignoring(take, ignored)
}
