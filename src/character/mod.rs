//! A skinned humanoid, and a motion put onto it.

mod asset;
mod humanoid;
mod puppet;
#[cfg(test)]
mod tests;

pub use asset::{Alpha, Character, Document, Material, Transform, Triangle, Vertex};
pub use humanoid::Humanoid;
pub use puppet::Puppet;
