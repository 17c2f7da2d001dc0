//! Which cells of a table are points. The stages are fixed:
//!
//! 1. `header` finds where the numbers start, and gives each column a label.
//! 2. `named` finds the points from the labels, or `unnamed` from the numbers, by scoring layouts with skeletons.
//! 3. `time_columns` and `keys` find the time, the frame, the body and the joint among the other columns.
//! 4. `plan` runs the stages, and says what is left out. `reshape` tells a table that has to be rearranged first.

mod axes;
mod columns;
mod confidence;
mod declare;
mod facts;
mod guess;
mod header;
mod keys;
mod labels;
mod layout;
mod named;
mod numbers;
mod plan;
mod positions;
mod purpose;
mod reshape;
mod rigidity;
mod sample;
mod section;
mod stack;
mod third_value;
mod time_columns;
mod triples;
mod unnamed;

pub use axes::ArrayAxes;
pub use columns::{JointRows, PointColumns};
pub use confidence::state as tracking_state;
pub use guess::Guess;
pub use header::names_axes;
pub use layout::{Layout, LayoutChoice};
pub use plan::{Hints, NextStep, Plan, plan};
pub use purpose::{Purpose, purpose};
pub use reshape::{Pivot, Reshape};
pub use third_value::third_is_confidence;
