//! Pictures, films and pages, made with no display.

mod png;
mod raster;

pub use png::write_png;
pub use raster::Raster;
