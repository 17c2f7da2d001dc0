//! Pure functions of recordings: checks, alignment, fusion and repair.

pub mod align;
pub mod angles;
pub mod check;
pub mod compare;
pub mod course;
pub mod edit;
#[cfg(test)]
pub(crate) mod fixtures;
pub mod forces;
pub mod fuse;
pub mod gait;
mod jumps;
pub mod repair;
mod resample;
pub mod rig;
pub mod select;
mod swaps;
#[cfg(test)]
mod tests;
pub mod words;

pub use resample::resample;
