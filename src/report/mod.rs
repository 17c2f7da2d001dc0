//! Reports that stand without their takes: one for each file, an overview of many, and web pages.

mod file;
mod html;
mod overview;
#[cfg(test)]
mod tests;
mod wording;

pub use file::{FileReport, NamedFinding, TakeReport, VERSION};
pub use html::{ReportPage, gait_page, gait_warnings};
pub use overview::{Overview, Row};
