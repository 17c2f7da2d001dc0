//! Saving a take to a file or to standard output.

mod lab;
mod rig;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use lab::ForceFiles;
pub use rig::RigFlags;
use serde::{Deserialize, Serialize};

use super::require;

use crate::analysis::words::capitalised;
use crate::error::Result;
use crate::flags;
use crate::model::{Recording, Up};
pub use crate::write::Format;
use crate::write::Output;
use crate::write::rig::RigChoices;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct SaveOptions {
    /// The format to write, such as trc or bvh [default: the output's extension, else csv, or glb for a character]
    #[arg(long, value_name = "EXTENSION")]
    #[serde(with = "flags::text")]
    pub format: Option<Format>,
    /// Turn the take and its forces about the vertical, so that the person faces this way. OpenSim expects +x
    #[arg(long, value_name = "+x|-x|+z|-z", allow_hyphen_values = true)]
    #[serde(with = "flags::text")]
    pub face: Option<Up>,
    /// Replace outputs that exist
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub rig: RigFlags,
}

/// A place that is ready to receive a take.
pub struct Destination<'a> {
    /// `None` for standard output.
    file: Option<Output>,
    path: PathBuf,
    format: Format,
    face: Option<Up>,
    rig: RigChoices,
    pub(super) implies_clean: bool,
    claim: Box<Claim<'a>>,
}

type Claim<'a> = dyn FnMut(&Path) -> Result<Output> + 'a;

impl<'a> Destination<'a> {
    /// Call this before the long work, so that a refusal comes at once. The path `-` is standard output. Every file
    /// comes from `claim`, which knows what may be replaced.
    pub fn open(
        path: &Path,
        options: &SaveOptions,
        mut claim: impl FnMut(&Path) -> Result<Output> + 'a,
    ) -> Result<Self> {
        let is_piped = path == Path::new("-");
        let format = options.format.or(is_piped.then_some(Format::Csv)).map_or_else(|| Format::of(path), Ok)?;
        let (face, rig) = (options.face, options.rig.choices(format, options.face.is_some())?);
        let file = (!is_piped).then(|| claim(path)).transpose()?;
        Ok(Self {
            file,
            path: path.to_owned(),
            format,
            face,
            rig,
            implies_clean: options.rig.implies_clean(),
            claim: Box::new(claim),
        })
    }

    /// Refuses a take about which the file would state a guess as a fact.
    pub(super) fn admit(&self, take: &Recording) -> Result<()> {
        require::sure_reading(take)?;
        match self.format {
            // Our own formats keep a guess marked as one, and a mirror image is found again when they are read.
            Format::Csv | Format::Npy | Format::Npz | Format::Json => return Ok(()),
            Format::Trc | Format::C3d => {
                let job = format!("a .{} file", self.format);
                require::metres(take, &job)?;
                require::known_rate(take, &job)?;
            }
            _ => {}
        }
        require::true_sides(take)
    }

    /// Sentences that say what the take has and the file will not.
    pub(super) fn losses(&self, take: &Recording) -> Vec<String> {
        sentences(self.format.losses(take))
    }

    /// Returns sentences for the user, such as how well a rig fits. A file is written whole or not at all.
    pub(super) fn save(mut self, take: &Recording) -> Result<Vec<String>> {
        let turned = self.face.map(|way| lab::facing(take, way, self.format)).transpose()?;
        let take = turned.as_ref().unwrap_or(take);
        let write = |out: &mut dyn Write| self.format.write_with(take, &self.rig, out);
        let Some(file) = self.file else {
            let mut out = BufWriter::new(io::stdout().lock());
            let notes = write(&mut out)?;
            return Ok(out.flush().map(|()| sentences(notes))?);
        };
        let forces = (self.format == Format::Trc).then(|| ForceFiles::claim(take, &self.path, &mut self.claim));
        let forces = forces.transpose()?.flatten();
        Ok(sentences([file.write(write)?, forces.map_or(Ok(Vec::new()), ForceFiles::write)?].concat()))
    }
}

fn sentences(notes: Vec<String>) -> Vec<String> {
    notes.iter().map(|note| capitalised(note) + ".").collect()
}
