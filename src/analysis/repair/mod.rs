//! Repairs. Each works through an `Editor`, which records what it changed. `docs/repair.md` gives the methods.
//!
//! Some replace single samples that are lost or impossible: `unswap`, `despike`, `restore_strays` and `fill_gaps`.
//! `refine` then estimates the true movement from all of them. None of them asks the checker how it did.

mod bones;
mod despike;
mod editor;
mod fill;
mod ground;
mod low_pass;
mod refine;
mod strays;
#[cfg(test)]
mod tests;
mod unswap;

use std::ops::Range;

use itertools::Itertools;

pub use despike::despike;
pub use editor::{Editor, Edits, Samples};
pub use fill::{Filled, add_lost_frames, fill_gaps, filled_path};
pub use ground::{Grounded, ground, raise_sunken};
pub use low_pass::{LowPass, low_pass, require_cutoff};
pub use refine::{Parts, Refined, refine};
pub use strays::restore_strays;
pub use unswap::{Unswapped, unswap};

use crate::body::floor::needs_depth;
use crate::body::sampling::Sampling;
use crate::model::{Body, Recording};

/// Why a repair cannot apply to a body, such as `the skeleton has no feet`.
pub type Refusal = &'static str;

/// Why a repair is applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// `--repair` or `--clean` includes it, so it does only as much as the take calls for.
    Implied,
    /// The user gave its own flag, so it acts even on a take that seems precise.
    Named,
}

/// Refuses a body whose bones have no true length.
fn require_skeleton(take: &Recording, body: &Body) -> Result<(), Refusal> {
    needs_depth(take)?;
    let why = "the points are markers on the skin, not joints with bones between them";
    body.skeleton.is_anatomical().then_some(()).ok_or(why)
}

/// These frames, cut wherever the clock breaks.
fn unbroken(take: &Recording, frames: Range<usize>) -> Vec<Range<usize>> {
    let sampling = Sampling::of(take);
    let starts = frames.clone().filter(|&frame| frame == frames.start || sampling.breaks_before(frame));
    starts.chain([frames.end]).tuple_windows().map(|(start, end)| start..end).collect()
}
