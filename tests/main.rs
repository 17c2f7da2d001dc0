//! The tests of the real program. They are one crate, so that they are compiled and linked once.

pub mod common;

mod angles;
mod check;
mod containers;
mod convert;
mod convert_folder;
mod defaults;
mod demo;
mod docs;
mod examples;
mod footage;
mod fusion;
mod gait;
mod info;
mod layers;
mod live;
mod render;
mod repair;
mod review;
mod rig;
mod terminal;
mod video;
mod window;
