//! Writes a take in world coordinates. Each format has a file, and `format.rs` lists them.

mod c3d;
mod columns;
mod csv;
pub mod forces;
mod format;
mod json;
mod losses;
mod numpy;
mod output;
pub mod rig;
mod size;
#[cfg(test)]
mod tests;
mod text;
mod trc;

pub use format::Format;
pub use output::Output;
pub use text::{escape_formula, seconds, spreadsheet_text, table, unescape_formula};
