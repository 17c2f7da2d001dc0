//! What a take is made of. Nothing here reads, guesses or draws.
//!
//! The world is right-handed with +Y up, in metres where the file has a unit. Flat data lies in the plane z = 0 and
//! is seen from +Z.

mod body;
mod finding;
mod reading;
mod recording;
mod skeleton;
pub mod stats;

pub use body::{Body, Pose};
pub use finding::{Figures, Finding, Kind, Report, Severity, Skipped, Verdict};
pub use reading::{Axis, Basis, Decision, Reading, Space, Topic, Unit, Up};
pub use recording::Recording;
pub use skeleton::{Bone, Joint, Role, Side, Skeleton};
