//! Repairs. Each works through an `Editor`, which records what it changed. `docs/repair.md` gives the methods.

mod bones;
mod despike;
mod editor;
mod feet;
mod fill;
mod ground;
mod scope;
mod smooth;
mod solver;
#[cfg(test)]
mod tests;
mod unswap;

pub use bones::fix_bones;
pub use despike::despike;
pub use editor::{Editor, Edits};
pub use feet::{Locked, lock_feet};
pub use fill::{Filled, add_lost_frames, fill_gaps};
pub use ground::{Grounded, ground};
pub use scope::Scope;
pub use smooth::{cutoff_for, smooth};
pub use unswap::{Unswapped, unswap};

use super::floor::needs_depth;
use crate::model::{Body, Recording};

/// Why a repair cannot apply to a body, such as `the skeleton has no feet`.
pub type Refusal = &'static str;

/// Refuses a body whose bones have no true length.
fn require_skeleton(take: &Recording, body: &Body) -> Result<(), Refusal> {
    needs_depth(take)?;
    body.skeleton
        .is_anatomical()
        .then_some(())
        .ok_or("the points are markers on the skin, not joints with bones between them")
}
