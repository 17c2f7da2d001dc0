//! Passing takes on: a recipe is applied to each, and the result is saved.

mod change_list;
mod folder;
mod ledger;
mod names;

use std::io::Write;
use std::path::{Path, PathBuf};

use change_list::ChangeList;
pub use folder::{FolderJob, TakeOutcome};
pub use names::clip_names;
use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use super::relative::RelativeNames;
use super::save::{Destination, SaveOptions};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::Verdict;
use crate::read::Source;
use crate::write::Output;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct ConvertOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub save: SaveOptions,
    /// Write a table of every point that was filled in or moved
    #[arg(long, value_name = "OUT.csv", help_heading = "Repair")]
    pub changes: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub recipe: Recipe,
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

impl Flags for ConvertOptions {
    fn validate(&self) -> Result<()> {
        self.save.rig.validate().and_then(|()| self.recipe.validate())
    }
}

impl Converted {
    pub fn notes_and_losses(self) -> Vec<String> {
        [self.notes, self.losses].concat()
    }
}

/// Converts one take. `warn` hears what was wrong with its file. Neither that file nor any of `protected` is replaced.
pub fn convert(
    source: &Source,
    output: &Path,
    options: &ConvertOptions,
    protected: &[PathBuf],
    warn: impl FnMut(String),
) -> Result<Converted> {
    options.validate()?;
    let ConvertOptions { save, changes, recipe } = options;
    if changes.is_some() && !recipe.mends() && !save.rig.implies_clean() {
        let error = Error::new("--changes lists what the repairs changed, but no repair was asked for");
        return Err(error.hint("add --repair, or a repair such as --fill-gaps"));
    }
    let inputs =
        [Vec::from_iter(source.path().map(Path::to_owned)), recipe.reading.files(), save.rig.files(), protected.into()]
            .concat();
    let destination = Destination::open(output, save, |path| Output::create(path, save.force, &inputs))?;
    let list = changes.as_deref().map(|path| ChangeList::create(path, save.force, &inputs, [output].into_iter()));
    let name = source.to_string();
    let name = RelativeNames::of([Path::new(&name)]).apply(&name);
    ChangeList::write(list.transpose()?, |rows| save_take(source, recipe, destination, rows.zip(Some(&*name)), warn))
}

/// `changes` gets the rows of a `ChangeList`, under the name that comes with it.
pub(super) fn save_take(
    source: &Source,
    recipe: &Recipe,
    destination: Destination,
    changes: Option<(&mut dyn Write, &str)>,
    warn: impl FnMut(String),
) -> Result<Converted> {
    let mut recipe = recipe.clone();
    recipe.repairs.clean |= destination.implies_clean;
    let prepared = recipe.prepare(
        source,
        |recorded| {
            super::open::warnings(recorded).for_each(warn);
            destination.admit(recorded)
        },
        |repairs| changes.map_or(Ok(()), |(out, name)| change_list::write_rows(name, &repairs, out)),
    )?;
    let losses = destination.losses(&prepared.take);
    let notes = [prepared.notes, destination.save(&prepared.take)?].concat();
    Ok(Converted { notes, losses, verdict: prepared.verdict })
}
