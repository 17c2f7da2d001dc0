//! The formats that a take can be written in.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use super::rig::{RigChoices, RigFormat};
use super::{c3d, csv, json, losses, numpy, rig, size, trc};
use crate::error::{Error, Result};
use crate::model::Recording;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Trc,
    C3d,
    Npy,
    Npz,
    Json,
    Rig(RigFormat),
}

impl Format {
    pub const ALL: [Self; 10] = [
        Self::Csv,
        Self::Trc,
        Self::C3d,
        Self::Npy,
        Self::Npz,
        Self::Json,
        Self::Rig(RigFormat::Bvh),
        Self::Rig(RigFormat::Fbx),
        Self::Rig(RigFormat::Glb),
        Self::Rig(RigFormat::Vrma),
    ];

    pub fn extension(self) -> &'static str {
        if let Self::Rig(format) = self { format.into() } else { self.into() }
    }

    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|error: Error| error.in_file(path.display()))
    }

    /// Tells the user what the take has and a file of this format does not.
    pub fn losses(self, take: &Recording) -> Vec<String> {
        losses::describe(take, self)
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
            Self::Rig(format) => notes = rig::write(take, format, choices, out)?,
        }
        Ok(notes)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.extension())
    }
}

/// Reads an extension, with or without its dot.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let extension = text.trim().trim_start_matches('.');
        Self::ALL.into_iter().find(|format| format.extension().eq_ignore_ascii_case(extension)).ok_or_else(|| {
            let cause = match extension {
                "" => "the name has no extension to choose the format by".to_owned(),
                _ => format!("cannot write .{extension} files"),
            };
            let known = Self::ALL.map(|format| format!(".{}", format.extension()));
            Error::new(cause).hint(format!("use one of {}", known.join(", ")))
        })
    }
}
