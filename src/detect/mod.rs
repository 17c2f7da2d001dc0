//! Scores and decisions: what a file's numbers mean, told from a bounded sample. Nothing here reads a file.
//!
//! A flag beats a declaration, which beats an inference, which beats a habit. An inference needs a good score and a
//! margin over its rival; without them it is `Unsure`.

pub mod body;
pub mod continuity;
mod facts;
pub mod table;
pub mod tree;
pub mod vocabulary;
pub mod words;

pub use body::*;
pub use table::*;

/// Fewer points may as well be the corners of a box or the rows of a matrix.
pub const MIN_BODY_JOINTS: usize = 5;
