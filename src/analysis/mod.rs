//! Pure functions of recordings: checks, alignment, fusion and repair.

pub mod align;
pub mod angles;
mod bones;
pub mod check;
pub mod compare;
mod extremes;
#[cfg(test)]
mod fixtures;
mod floor;
pub mod fuse;
mod jumps;
mod kinematics;
mod landmarks;
mod mean;
mod noise;
pub mod repair;
mod resample;
pub mod rig;
pub mod runs;
mod sampling;
pub mod select;
pub mod summary;
mod swaps;
pub mod words;

pub use resample::resample;
