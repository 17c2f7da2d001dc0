//! The flags that say how to align takes, for comparing and for fusing.

use serde::{Deserialize, Serialize};

use crate::analysis::align::{AlignOptions, Alignment, align, share_reading};
use crate::analysis::words::count;
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::model::Recording;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Aligning")]
#[serde(default)]
pub struct AlignFlags {
    /// Set how long after the reference each FILE starts, instead of finding it; one number serves for all
    #[arg(long, value_name = "SECONDS,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = seconds)]
    pub offset: Vec<f64>,
    /// Fit a scale too, for bodies of different sizes
    #[arg(long)]
    pub scale: bool,
    /// Do not rotate or move the takes, because they already share one coordinate system
    #[arg(long)]
    pub same_space: bool,
    /// Warp time, to align two performances of one movement at different speeds
    #[arg(long)]
    pub warp: bool,
}

impl Flags for AlignFlags {
    fn validate(&self) -> Result<()> {
        flags::require_apart([("--scale", self.scale), ("--same-space", self.same_space)])?;
        flags::require_apart([("--warp", self.warp), ("--offset", !self.offset.is_empty())])
    }
}

impl AlignFlags {
    /// How to align each of so many files.
    pub fn options(&self, files: usize) -> Result<Vec<AlignOptions>> {
        self.validate()?;
        if self.offset.len() > 1 && self.offset.len() != files {
            let cause = format!("--offset has {} for {}", count(self.offset.len(), "offset"), count(files, "file"));
            let hint = "give --offset one number for each file after the reference, or one for all";
            return Err(Error::new(cause).hint(hint));
        }
        let Self { scale, same_space, warp, .. } = *self;
        let offsets = (0..files).map(|index| self.offset.get(index).or(self.offset.first()).copied());
        Ok(offsets.map(|offset_s| AlignOptions { scale, same_space, offset_s, warp }).collect())
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or("give a number of seconds, such as -0.4")
}

/// Aligns a take. Where it is in the reference's space, it is first given the reference's reading.
pub fn align_take(reference: &Recording, take: &mut Recording, options: &AlignOptions) -> Result<Alignment> {
    let overruled = if options.same_space { share_reading(reference, take) } else { Vec::new() };
    let mut alignment = align(reference, take, options)?;
    alignment.warnings.splice(..0, overruled);
    Ok(alignment)
}
