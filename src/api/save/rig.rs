//! What a user asks of a rig: its bones, its place, and a clip for a game.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::analysis::rig::RigStyle;
use crate::character::Humanoid;
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::write::Format;
use crate::write::rig::RigChoices;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Rigs and characters (.glb, .fbx, .bvh, .vrma)")]
#[serde(default)]
pub struct RigFlags {
    /// Clean the take and put it onto this skinned humanoid: a GLB, glTF, VRM or FBX file, or the word mannequin
    #[arg(long, value_name = "FILE")]
    pub character: Option<PathBuf>,
    /// The bones of a rig with no character: the take's own joints, or the standard ones of game engines [default: native]
    #[arg(long, value_name = "native|humanoid")]
    #[serde(with = "flags::text")]
    pub rig: Option<RigStyle>,
    /// Leave the rig where the take has it, and not on the floor at the origin; do not clean the take for a character
    #[arg(long)]
    pub as_recorded: bool,
    /// Take out the travel, for an engine that moves the character itself
    #[arg(long)]
    pub in_place: bool,
    /// Keep only the best cycle, such as one stride, and close its seam
    #[arg(long = "loop")]
    #[serde(rename = "loop")]
    pub looped: bool,
    /// The takes of a folder share one reading of the character.
    #[arg(skip)]
    #[serde(skip)]
    opened: OnceLock<Result<Arc<Humanoid>>>,
}

impl Flags for RigFlags {
    fn validate(&self) -> Result<()> {
        flags::require_apart([("--rig", self.rig.is_some()), ("--character", self.character.is_some())])
    }
}

impl RigFlags {
    pub fn implies_clean(&self) -> bool {
        self.character.is_some() && !self.as_recorded
    }

    /// The files that are read, and so must not be replaced.
    pub fn files(&self) -> Vec<PathBuf> {
        self.character.iter().flat_map(|path| [path.clone(), Humanoid::skeleton_file(path)]).collect()
    }

    /// Opens the character, and refuses what this format cannot do. `is_turned` says that `--face` is given.
    pub fn choices(&self, format: Format, is_turned: bool) -> Result<RigChoices> {
        self.validate()?;
        if !Format::RIGS.contains(&format) {
            let Some(flag) = self.words().into_iter().next() else { return Ok(RigChoices::default()) };
            let flag = flag.split('=').next().unwrap_or_default();
            let error = Error::new(format!("{flag} is for a rig, and a .{format} file holds none"));
            return Err(error.hint(format!("write a .glb, .fbx, .bvh or .vrma file, or leave out {flag}")));
        }
        let native = ("--rig native", self.rig == Some(RigStyle::Native));
        flags::require_apart([native, ("a .vrma file", format == Format::Vrma)])?;
        flags::require_with(("--face, for a rig,", is_turned), ("--as-recorded", self.as_recorded))?;
        let open = |path: &PathBuf| self.opened.get_or_init(|| Humanoid::open(path).map(Arc::new)).clone();
        let &Self { as_recorded, in_place, looped, .. } = self;
        let character = self.character.as_ref().map(open).transpose()?;
        Ok(RigChoices { style: self.rig.unwrap_or_default(), character, as_recorded, in_place, looped })
    }
}
