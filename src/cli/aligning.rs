//! The takes of `compare` and `fuse`, and the flags that say how to align them.

use std::path::PathBuf;

use crate::analysis::words::count;
use crate::api::compare::AlignOptions;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct AligningArgs {
    /// The take to which the others are aligned; compare also takes a folder of references
    #[arg(value_name = "REFERENCE")]
    pub reference: PathBuf,
    /// The takes to align with the reference
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Set how long after the reference each FILE starts, instead of finding it; one number serves for all
    #[arg(long, value_name = "SECONDS,...", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = finite, help_heading = "Aligning")]
    offset: Vec<f64>,
    /// Fit a scale too, for bodies of different sizes
    #[arg(long, help_heading = "Aligning")]
    scale: bool,
    /// Do not rotate or move the takes, because they already share one coordinate system
    #[arg(long, conflicts_with = "scale", help_heading = "Aligning")]
    same_space: bool,
    /// Warp time, to align two performances of one movement at different speeds
    #[arg(long, conflicts_with = "offset", help_heading = "Aligning")]
    warp: bool,
}

impl AligningArgs {
    /// How to align each of `files`.
    pub fn options(&self) -> Result<Vec<AlignOptions>> {
        if self.offset.len() > 1 && self.offset.len() != self.files.len() {
            let cause =
                format!("--offset has {} for {}", count(self.offset.len(), "offset"), count(self.files.len(), "file"));
            return Err(
                Error::new(cause).hint("give --offset one number for each file after the reference, or one for all")
            );
        }
        let Self { scale, same_space, warp, .. } = *self;
        let offsets = (0..self.files.len()).map(|index| self.offset.get(index).or(self.offset.first()).copied());
        Ok(offsets.map(|offset_s| AlignOptions { scale, same_space, offset_s, warp }).collect())
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or("give a number of seconds, such as -0.4")
}
