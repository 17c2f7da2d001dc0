//! Saving a take to a file or to standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use crate::analysis::rig::RigStyle;
use crate::analysis::words::capitalised;
use crate::error::Result;
use crate::model::Recording;
pub use crate::write::Format;
use crate::write::Output;

#[derive(Debug, Clone, Default)]
pub struct SaveOptions {
    /// Without one, the path's extension gives the format, and standard output gets CSV.
    pub format: Option<Format>,
    /// The bones of a BVH or GLB file. Any other format refuses it.
    pub rig: Option<RigStyle>,
    /// Whether an existing file may be replaced. An input never is.
    pub force: bool,
}

/// A place that is ready to receive a take.
pub struct Destination {
    /// `None` for standard output.
    file: Option<Output>,
    format: Format,
}

impl Destination {
    /// Call this before the long work, so that a refusal comes at once. The path `-` is standard output.
    pub fn open(path: &Path, options: &SaveOptions, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { file: None, format: options.format.unwrap_or(Format::Csv).with_rig(options.rig)? });
        }
        let format = options.format.map_or_else(|| Format::of(path), Ok)?.with_rig(options.rig)?;
        Ok(Self { file: Some(Output::create(path, options.force, inputs)?), format })
    }

    #[cfg(feature = "internals")]
    pub fn format(&self) -> Format {
        self.format
    }

    /// Sentences that say what the take has and the file will not.
    pub fn losses(&self, take: &Recording) -> Vec<String> {
        sentences(self.format.losses(take))
    }

    /// Returns sentences for the user, such as how well a rig fits. A file is written whole or not at all.
    pub fn save(self, take: &Recording) -> Result<Vec<String>> {
        let write = |out: &mut dyn Write| self.format.write(take, out).map(sentences);
        let Some(file) = self.file else {
            let mut out = BufWriter::new(io::stdout().lock());
            let notes = write(&mut out)?;
            return Ok(out.flush().map(|()| notes)?);
        };
        file.write(write)
    }
}

fn sentences(notes: Vec<String>) -> Vec<String> {
    notes.iter().map(|note| capitalised(note) + ".").collect()
}
