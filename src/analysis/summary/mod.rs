//! Reports that stand without their takes: one for each file, and an overview of many.

mod file;
mod overview;
#[cfg(test)]
mod tests;
mod wording;

pub use file::{FileReport, NamedFinding, TakeReport, VERSION};
pub use overview::{Overview, OverviewBuilder, Standing};
