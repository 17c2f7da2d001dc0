//! Passing takes on: a recipe is applied to each, and the result is saved.

mod folder;
mod ledger;
mod names;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use folder::{ConvertedFolder, convert_folder};
pub use names::clip_names;
use serde::{Deserialize, Serialize};

use super::Tell;
use super::change_list::{self, ChangeList};
use super::output::{self, Outputs};
use super::recipe::Recipe;
use super::relative::RelativeNames;
use super::save::{Converted, Destination, SaveOptions};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::read::Source;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct ConvertOptions {
    /// Convert only the takes of the folder that this review file keeps, each as it says
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub review: Option<PathBuf>,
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

impl Flags for ConvertOptions {
    fn validate(&self) -> Result<()> {
        self.save.rig.validate().and_then(|()| self.recipe.validate())
    }
}

/// Converts one take, and tells what was wrong with its file. Neither that file nor any of `protected` is replaced.
pub fn convert(
    source: &Source,
    output: &Path,
    options: &ConvertOptions,
    protected: &[PathBuf],
    tell: Tell,
) -> Result<Converted> {
    options.validate()?;
    let ConvertOptions { review, save, changes, recipe } = options;
    if review.is_some() {
        let error = Error::new("--review chooses among the takes of a folder");
        return Err(error.hint("name the folder, or trim one take with --from and --to"));
    } else if changes.is_some() && !recipe.mends() && !save.rig.implies_clean() {
        let error = Error::new("--changes lists what the repairs changed, but no repair was asked for");
        return Err(error.hint("add --repair, or a repair such as --fill-gaps"));
    }
    let inputs = [recipe.reading.files(), save.rig.files(), protected.into()].concat();
    let outputs = Outputs::new(save.force, std::slice::from_ref(source), inputs);
    let destination = Destination::open(output, save, |path| outputs.create(path))?;
    let name = source.to_string();
    let file = RelativeNames::of([&name]).apply(&name);
    with_change_list(changes.as_deref(), &outputs, &[output], |rows| {
        destination.save(source, recipe.clone(), rows.map(|out| ChangeList { out, file }), tell)
    })
}

/// Lets `work` add rows to the list of changes, if there is a `path` for one. `takes` are the files that it will write.
fn with_change_list<T>(
    path: Option<&Path>,
    outputs: &Outputs,
    takes: &[&Path],
    work: impl FnOnce(Option<&mut dyn Write>) -> Result<T>,
) -> Result<T> {
    let is_same = |a: &Path, b: &Path| names::resolved(a).as_os_str().eq_ignore_ascii_case(names::resolved(b));
    if let Some(path) = path.filter(|path| takes.iter().any(|take| is_same(take, path))) {
        let error = Error::new("a take is written to this file too").hint("give --changes another name");
        return Err(error.in_file(path.display()));
    }
    output::write_table(outputs.create_as("the list of changes", &["csv"], path)?, &change_list::header(), work)
}
