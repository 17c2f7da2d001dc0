//! Repairs, each of which says what it changed. Despike first, then fill, then smooth.

mod despike;
mod fill;
mod smooth;
#[cfg(test)]
mod tests;

pub use despike::despike;
pub use fill::{DEFAULT_GAP_S, fill_gaps};
pub use smooth::smooth;
