//! Files in and out.
//!
//! A reader turns bytes into batches of poses in the file's own numbers. Detection looks at the first batch, and the
//! assembler then makes frames of them all.

mod assembler;
mod batch;
mod feed;
mod formats;
mod growing;
mod options;
mod output;
mod source;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text;
pub mod write;

pub use feed::{Feed, Update};
pub use options::{Moment, ReadOptions};
pub use output::Output;
pub use source::Source;
pub use stream::load;
#[cfg(any(test, feature = "internals"))]
pub use stream::read;
pub use table::Separator;

/// The extensions by which a folder's recordings are known.
pub const EXTENSIONS: [&str; 8] = ["csv", "tsv", "txt", "trc", "bvh", "c3d", "npy", "skeleton"];
