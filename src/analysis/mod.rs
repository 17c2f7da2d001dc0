//! Pure functions of recordings: checks, alignment, fusion and repair.

pub mod align;
pub mod check;
mod clock;
pub mod compare;
#[cfg(test)]
mod fixtures;
pub mod fuse;
mod jumps;
mod mean;
mod motion;
pub mod repair;
mod resample;
mod runs;
pub mod words;

pub use resample::resample;
