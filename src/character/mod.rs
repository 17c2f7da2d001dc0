//! A skinned humanoid, and a motion put onto it.

mod asset;
mod humanoid;
mod puppet;

pub use asset::{Alpha, Character, Document, Material, Mesh, Node, Transform, Triangle, append, items};
pub use humanoid::Humanoid;
pub use puppet::Puppet;
