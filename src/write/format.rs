//! The formats that a take can be written in.

use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use strum::{Display, IntoStaticStr, VariantArray};

use super::rig::RigChoices;
use super::{c3d, csv, json, numpy, rig, size, trc};
use crate::error::{Error, Result};
use crate::model::Recording;

/// Each is shown as its extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Trc,
    C3d,
    Npy,
    Npz,
    Json,
    Bvh,
    Fbx,
    Glb,
    Vrma,
}

impl Format {
    pub const ALL: &[Self] = Self::VARIANTS;
    /// Those that hold joint rotations, and not positions.
    pub const RIGS: [Self; 4] = [Self::Bvh, Self::Fbx, Self::Glb, Self::Vrma];

    pub fn extension(self) -> &'static str {
        self.into()
    }

    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|error: Error| error.in_file(path.display()))
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn write(self, take: &Recording, out: &mut dyn Write) -> Result<Vec<String>> {
        self.write_with(take, &RigChoices::default(), out)
    }

    /// Returns notes for the user, such as how well a rig fits the take.
    pub fn write_with(self, take: &Recording, choices: &RigChoices, out: &mut dyn Write) -> Result<Vec<String>> {
        size::check(take, take.frame_count(), self)?;
        let mut notes = Vec::new();
        match self {
            Self::Csv => csv::write(take, out)?,
            Self::Trc => trc::write(take, out, &mut notes)?,
            Self::C3d => c3d::write(take, out, &mut notes)?,
            Self::Npy => numpy::write_npy(take, out)?,
            Self::Npz => numpy::write_npz(take, out)?,
            Self::Json => json::write(take, out)?,
            Self::Bvh | Self::Fbx | Self::Glb | Self::Vrma => notes = rig::write(take, self, choices, out)?,
        }
        Ok(notes)
    }
}

/// Reads an extension, with or without its dot.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let extension = text.trim().trim_start_matches('.');
        Self::ALL.iter().copied().find(|format| format.extension().eq_ignore_ascii_case(extension)).ok_or_else(|| {
            let cause = match extension {
                "" => "the name has no extension to choose the format by".to_owned(),
                _ => format!("cannot write .{extension} files"),
            };
            Error::new(cause).hint(format!("use one of .{}", Self::ALL.iter().join(", .")))
        })
    }
}
