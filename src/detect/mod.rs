//! Scores and decisions: what a file's numbers mean, told from a bounded sample. Nothing here reads a file.
//!
//! A flag beats a declaration, which beats an inference, which beats a habit. An inference needs a good score and a
//! margin over its rival; without them it is `Unsure`.

mod bodies;
mod columns;
mod fit;
mod guess;
mod interpret;
mod labels;
mod layout;
mod links;
mod numbers;
mod poses;
pub mod presets;
mod purpose;
mod roles;
mod signature;
mod skeleton;
pub mod skeleton_file;
mod timing;
mod triples;
mod unit;
mod up;
mod wiring;
pub mod words;

pub use columns::{Columns, JointRows, PointColumns};
pub use guess::{Guess, guess_layout};
pub use interpret::{Declared, Interpretation, Overrides, Part, interpret};
pub use labels::{all_points, named_points};
pub use layout::{Layout, LayoutChoice, Order};
pub use numbers::{Numbers, third_is_confidence};
pub use purpose::{Purpose, purpose};
pub use signature::Signature;
pub use skeleton::SkeletonChoice;
pub use timing::{Stamps, Timing};
pub use triples::Label;
