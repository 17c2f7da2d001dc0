//! Play, check and repair skeleton motion capture.

mod analysis;
mod cli;
mod demo;
mod detect;
mod error;
mod export;
mod interrupt;
mod io;
mod limits;
mod model;
mod scene;
mod terminal;
mod text;
mod viewer;
mod window;

pub use cli::run;
