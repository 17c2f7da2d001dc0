//! The viewer module.

pub mod room;
