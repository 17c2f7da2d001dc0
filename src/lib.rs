//! Play, check and repair skeleton motion capture.
//!
//! The library reads a recording as the `skelplay` program does: in any of its formats, upright and in metres.
//!
//! ```
//! let take = skelplay::Take::open("data/demo-synthetic.csv")?;
//! assert!(take.is_sure());
//! let person = take.bodies().next().expect("a take has a body");
//! let head = person.joints().position(|name| name == "Head").expect("a Kinect has a head");
//!
//! let [_, height, _] = person.point(0, head).expect("the head is seen in the first frame");
//! assert!(height > 1.5);
//! assert_eq!(take.times().len(), 360);
//! # Ok::<(), skelplay::Error>(())
//! ```

#![cfg_attr(feature = "internals", allow(missing_docs))]
// Most of the library is reached only through the front ends.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

mod analysis;
mod api;
mod app;
mod body;
mod character;
#[cfg(feature = "cli")]
mod cli;
mod container;
mod demo;
mod detect;
mod error;
mod export;
mod flags;
mod interrupt;
mod limits;
mod model;
mod read;
mod report;
mod review;
mod scene;
mod take;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(test)]
mod testing;
mod text;
mod video;
mod viewer;
#[cfg(feature = "window")]
mod window;
mod write;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use error::Error;
pub use take::{Body, Take};

/// The insides, for this repository's benchmarks, fuzz targets and Python package. They change without notice.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(
        analysis, api, app, body, character, demo, detect, export, flags, interrupt, limits, model, read, report,
        review, scene, viewer, write
    );
    #[cfg(feature = "window")]
    expose!(window);
    #[cfg(feature = "cli")]
    expose!(cli);
}
