//! The takes of `compare` and `fuse`, and the flags that say how to align them.

use std::path::PathBuf;

use super::print;
use crate::analysis::align::{AlignOptions, Alignment, align};
use crate::analysis::words::count;
use crate::error::{Error, Result};
use crate::model::Recording;

#[derive(Debug, clap::Args)]
pub struct AligningArgs {
    /// The take whose clock, space and joints count
    #[arg(value_name = "REFERENCE")]
    pub reference: PathBuf,
    /// The takes to bring onto it
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Use these offsets instead of finding them: how long after the reference each FILE starts, or one for all
    #[arg(long, value_name = "SECONDS,...", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = finite, help_heading = "Aligning")]
    offset: Vec<f64>,
    /// Fit a scale too, for bodies of different sizes
    #[arg(long, help_heading = "Aligning")]
    scale: bool,
    /// Fit no transform: the takes are already in one space
    #[arg(long, conflicts_with = "scale", help_heading = "Aligning")]
    same_space: bool,
}

impl AligningArgs {
    /// Refuses flags that do not go together, before any file is read.
    pub fn validate(&self) -> Result<()> {
        if self.offset.len() > 1 && self.offset.len() != self.files.len() {
            let cause = format!("{} for {}", count(self.offset.len(), "offset"), count(self.files.len(), "file"));
            return Err(
                Error::new(cause).hint("give --offset one number for each file after the reference, or one for all")
            );
        }
        Ok(())
    }

    /// Aligns the take from `files[index]`, and prints the doubts about that.
    pub fn align(&self, reference: &Recording, take: &Recording, index: usize) -> Result<Alignment> {
        let offset_s = self.offset.get(index).or(self.offset.first()).copied();
        let alignment =
            align(reference, take, &AlignOptions { scale: self.scale, same_space: self.same_space, offset_s })?;
        alignment.warnings.iter().for_each(|text| print::warning(format_args!("{}: {text}", take.name)));
        Ok(alignment)
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or("give a number of seconds, such as -0.4")
}
