//! Files in: picks the container, runs detection, and streams batches of poses to the assembler.
//!
//! Every kind of content becomes a `Reader`. A tensor is read as a table, and a table gives batches as tracks do.

mod assembler;
mod crowd;
mod discovery;
mod feed;
mod follow_people;
mod growing;
mod options;
mod order;
mod ranks;
mod reader;
mod select;
mod source;
mod stream;
mod table;
#[cfg(test)]
pub(crate) mod tests;

pub use crate::container::table::Separator;
pub use discovery::{EXTENSIONS, frame_files, has_recording_name, is_recording};
pub use feed::{Feed, Update};
pub use options::{Moment, ReadOptions};
pub use source::Source;
pub use stream::load;
#[cfg(feature = "internals")]
pub use stream::load_tensor;
#[cfg(any(test, feature = "internals"))]
pub use stream::read;
