//! The one model of a body. [`Anatomy`] says which points are which part, and [`Measurements`] what a take shows of
//! them. Both rest on `data/body.toml`, the table of the human body.
//!
//! Names only propose roles ([`names`]), and [`confirm_roles`] takes away those that the points do not bear out.

mod anatomy;
pub mod bones;
pub mod centres;
mod confirm;
mod contact;
pub mod extremes;
pub mod fit;
pub mod floor;
pub mod kinematics;
pub mod landmarks;
pub mod mean;
mod measurements;
pub mod names;
pub mod noise;
mod parts;
pub mod poses;
pub mod presence;
mod rig;
pub mod runs;
pub mod sampling;
#[cfg(test)]
mod tests;

pub use anatomy::{Anatomy, Digit};
pub use confirm::confirm_roles;
pub use contact::{FIRM_CONTACT, contact_weight, noisy_contact_weight};
pub use floor::Floor;
pub use landmarks::{Landmark, sampled_frames};
pub use measurements::Measurements;
pub use parts::Limb;
pub use poses::Poses;
pub use rig::{grafted, rig_skeleton};
