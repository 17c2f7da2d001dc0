//! Passing a take on: repaired, cut down to what is wanted, resampled, and saved.

mod change_list;
mod folder;
mod names;

use std::io::Write;

pub use change_list::ChangeList;
pub use folder::{FolderJob, Outcome};

use super::repair::{RepairFlags, repair};
use super::save::{Destination, SaveOptions};
use crate::analysis::resample;
pub use crate::analysis::select::Selection;
use crate::error::Result;
use crate::model::{Recording, Verdict};

#[derive(Debug, Clone, Default)]
pub struct ConvertOptions {
    pub repair: RepairFlags,
    pub selection: Selection,
    /// Frames a second.
    pub resample: Option<f64>,
    pub save: SaveOptions,
}

#[derive(Debug, Clone, Default)]
pub struct Converted {
    /// What was changed or left out, in whole sentences.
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

/// Repairs come before the selection, since they draw on every joint and body. `changes` gets rows of a `ChangeList`.
pub fn convert(
    recorded: Recording,
    destination: Destination,
    options: &ConvertOptions,
    changes: Option<&mut dyn Write>,
) -> Result<Converted> {
    let kept = options.selection.resolve(&recorded)?;
    let mut done = Converted::default();
    let mut take = recorded;
    if !options.repair.is_empty() {
        let repaired = repair(&take, &options.repair)?;
        changes.map(|out| change_list::write_rows(&take, &repaired, &kept, out)).transpose()?;
        done.notes.extend(repaired.notes.iter().map(|note| note.text.clone()).chain([repaired.verdicts()]));
        done.verdict = Some(repaired.after.verdict);
        take = repaired.take;
    }
    kept.apply(&mut take);
    done.notes.extend(kept.notes);
    if let Some(fps) = options.resample {
        take = resample(&take, fps)?;
    }
    done.losses = destination.losses(&take);
    done.notes.extend(destination.save(&take)?);
    Ok(done)
}
