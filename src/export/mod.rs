//! Pictures and films, made with no display.

pub mod chart;
mod facet;
mod fill;
mod film;
mod gif;
mod mp4;
mod palette;
mod plot;
mod png;
mod raster;
mod sheet;
mod sprite;
mod yuv;

pub use film::Film;
pub use gif::{GIF_RATES, write_gif};
pub use mp4::{MP4_RATES, write_mp4};
pub use plot::write_angle_plot;
pub use png::{write_picture, write_png};
pub use raster::Raster;
pub use sheet::write_sheet;
pub use sprite::Sprite;
