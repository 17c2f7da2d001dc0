//! What a take is made of. Nothing here reads, guesses or draws.
//!
//! The world is right-handed with +Y up, in metres where the file has a unit. Flat data lies in the plane z = 0 and
//! is seen from +Z.

mod body;
mod finding;
mod joint_key;
mod lab;
mod reading;
mod recording;
mod skeleton;
pub mod stats;
pub mod words;

pub use body::{Body, INFERRED, Pose};
pub use finding::*;
pub use joint_key::{JointKey, without_prefix};
pub use lab::*;
pub use reading::{Axis, Basis, Decision, LeftOut, Reading, Space, TimestampFault, Topic, Unit, Up};
pub use recording::{Event, Recording};
pub use skeleton::{Bone, BoneAxes, Joint, LostRole, RestJoint, Role, Side, Skeleton, SkeletonKind};
