//! Which cells of a table are points. Every tensor and every tree comes here as a table too.
//!
//! 1. `header` finds where the numbers start and labels each column, unless the container gives a `shape`.
//! 2. `candidates` ranks the readings: `named` from the labels, `unnamed` from the numbers, `reshape` for a table
//!    that has to be rearranged first.
//! 3. `keys` finds the time, the frame, the body and the joint among the other columns.
//! 4. `plan` runs the stages, and says what is left out.

mod axes;
mod candidates;
mod columns;
mod confidence;
mod declare;
mod guess;
mod header;
mod keys;
mod labels;
mod layout;
mod named;
mod numbers;
mod plan;
mod positions;
mod reshape;
mod rigidity;
mod sample;
mod section;
mod shape;
mod stack;
mod tensor;
mod unnamed;

pub use axes::ArrayAxis;
pub use columns::{JointRows, PointColumns};
pub use confidence::state as tracking_state;
pub use header::names_axes;
pub use labels::{Label, all_points};
pub use layout::{Layout, LayoutChoice};
pub use plan::{Hints, NextStep, Plan, plan};
pub use reshape::{Pivot, Reshape};
pub use shape::{BarePoints, Flattened, Shape, only_rotations};
pub use tensor::flatten_tensor;

/// A position with a quaternion, two pixel pairs, a state and an index.
pub const MAX_JOINT_CELLS: usize = 14;
/// x and y, perhaps z, perhaps a confidence.
pub const COORDINATE_COUNTS: std::ops::RangeInclusive<usize> = 2..=4;
