//! Saving a take to a file or to standard output.

mod lab;
mod rig;

use std::path::Path;
use std::sync::Arc;

pub use rig::RigFlags;
use serde::{Deserialize, Serialize};

use super::change_list::ChangeList;
use super::recipe::{Prepared, Recipe};
use super::{Tell, output, require, warn};
use crate::analysis::words::capitalised;
use crate::error::Result;
use crate::flags;
use crate::model::{Recording, Up, Verdict};
use crate::read::Source;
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
    options: &'a SaveOptions,
    /// `None` for standard output.
    file: Option<Output>,
    path: &'a Path,
    format: Format,
    rig: RigChoices,
    claim: Box<Claim<'a>>,
}

/// What there is to say about a take that was saved.
pub struct Converted {
    /// What was changed or left out, or how well a rig fits, in whole sentences.
    pub notes: Vec<String>,
    /// What the file cannot hold. The takes of a folder mostly share these sentences.
    pub losses: Vec<String>,
    /// After the repairs, if any were asked for.
    pub verdict: Option<Verdict>,
}

impl Converted {
    pub fn notes_and_losses(self) -> Vec<String> {
        [self.notes, self.losses].concat()
    }
}

type Claim<'a> = dyn FnMut(&Path) -> Result<Output> + 'a;

impl<'a> Destination<'a> {
    /// Call this before the long work, so that a refusal comes at once. The path `-` is standard output. Every file
    /// comes from `claim`, which knows what may be replaced.
    pub fn open(
        path: &'a Path,
        options: &'a SaveOptions,
        mut claim: impl FnMut(&Path) -> Result<Output> + 'a,
    ) -> Result<Self> {
        let is_piped = output::is_standard_output(path);
        let format = options.format.or(is_piped.then_some(Format::Csv)).map_or_else(|| Format::of(path), Ok)?;
        let rig = options.rig.choices(format, options.face.is_some())?;
        let file = (!is_piped).then(|| claim(path)).transpose()?;
        Ok(Self { options, file, path, format, rig, claim: Box::new(claim) })
    }

    /// Tells what was wrong with a take, and refuses one about which the file would state a guess as a fact.
    fn admit(&self, take: &Recording, tell: Tell) -> Result<()> {
        warn(&take.name, &take.warnings, tell);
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

    /// Applies the recipe to a take, and writes the result, whole or not at all.
    pub fn save(self, source: &Source, mut recipe: Recipe, list: Option<ChangeList>, tell: Tell) -> Result<Converted> {
        recipe.repairs.clean |= self.options.rig.implies_clean();
        let Prepared { mut take, mut notes, verdict } = recipe.prepare(source, |take| self.admit(take, tell), list)?;
        let Self { options, file, path, format, rig, mut claim } = self;
        let sentence = |note: String| capitalised(&note) + ".";
        let losses = format.losses(&take).into_iter().map(sentence).collect();
        options.face.map(|way| lab::turn_to_face(Arc::make_mut(&mut take), way, format)).transpose()?;
        let has_force_files = format == Format::Trc && file.is_some();
        let write = || output::write_or_print(file, |out| format.write_with(&take, &rig, out));
        let remarks = if has_force_files { lab::write_with_forces(&take, path, &mut claim, write) } else { write() };
        notes.extend(remarks?.into_iter().map(sentence));
        Ok(Converted { notes, losses, verdict })
    }
}
