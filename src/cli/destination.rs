//! Where `convert` and `fuse` put a take.

use std::io::{self, BufWriter};
use std::path::Path;

use crate::error::Result;
use crate::io::Output;
use crate::io::write::Format;
use crate::model::Recording;

pub enum Destination {
    /// As CSV.
    StandardOutput,
    File(Output, Format),
}

impl Destination {
    /// Call this before the long work, so that a refusal comes at once. `-` is standard output.
    pub fn open(path: &Path, force: bool, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        let format = Format::of(path)?;
        Ok(Self::File(Output::create(path, force, inputs)?, format))
    }

    pub fn write(self, take: &Recording) -> Result<()> {
        match self {
            Self::StandardOutput => Format::Csv.write(take, &mut BufWriter::new(io::stdout().lock())),
            Self::File(output, format) => output.write(|out| format.write(take, out)),
        }
    }
}
