//! What points stand for: bodies, skeleton, up axis, unit and rate.

mod bodies;
mod declared;
mod detected;
mod interpret;
mod links;
pub(super) mod lost;
mod marker_sets;
pub mod presets;
mod signature;
mod skeleton;
pub mod skeleton_file;
mod stored;
mod timing;
mod unit;
mod up;
mod virtual_points;
pub mod whole_body;
mod wiring;

pub use declared::{Declared, Overrides};
pub use detected::BodySource;
pub use interpret::{UNCONFIRMED, interpret};
pub use signature::Signature;
pub use skeleton::SkeletonChoice;
pub use timing::Timing;
pub use wiring::role_count;

/// Parses the presets and marker sets ahead of their first use, which would otherwise wait a few milliseconds for that.
pub fn load_built_in_skeletons() {
    marker_sets::all();
    presets::all();
}
