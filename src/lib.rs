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
#[cfg(test)]
mod testing;
mod text;
mod viewer;
mod window;

pub use cli::run;

/// The insides, for this repository's benchmarks and fuzz targets. They change without notice.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(analysis, demo, export, io, model, scene, viewer);
}
