//! Files in and out.

mod feed;
mod options;
mod output;
mod source;

pub use feed::{Feed, Update};
pub use options::ReadOptions;
pub use output::Output;
pub use source::Source;

use crate::error::{Error, Result};
use crate::model::Recording;

/// The extensions by which a folder's recordings are known.
pub const EXTENSIONS: [&str; 8] = ["csv", "tsv", "txt", "trc", "bvh", "c3d", "npy", "skeleton"];

/// Reads a whole take. It has at least one frame and one body.
pub fn load(source: &Source, _options: &ReadOptions) -> Result<Recording> {
    Err(Error::new("no reader yet").in_file(source))
}
