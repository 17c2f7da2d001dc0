//! Pure functions of recordings: checks, alignment, fusion and repair.

pub mod align;
pub mod angles;
pub mod check;
pub mod compare;
pub mod course;
mod curves;
pub mod edit;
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
pub(crate) mod tests;
pub mod words;

pub use resample::resample;

/// A share of the body's size, under 2 cm for an adult. Places that differ by less look the same.
const SAME_PLACE: f32 = 0.01;
/// A share of the body's size, a third of a millimetre for an adult, or radians. A smaller difference is rounding.
const ROUNDING: f32 = 2e-4;
