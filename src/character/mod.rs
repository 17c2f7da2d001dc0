//! A skinned humanoid, and a motion put onto it.

mod asset;

pub use asset::{Alpha, Character, Document, Material, Mesh, Node, Transform, Triangle};
