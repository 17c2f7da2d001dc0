//! Converting every take of a folder into another folder with the same tree.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::SpooledTempFile;

use super::ledger::Ledger;
use super::names::{clip_names, key, output_names, resolved};
use super::{ConvertOptions, save_take, with_change_list};
use crate::analysis::words::count;
use crate::api::change_list::ChangeList;
use crate::api::dataset::{self, Found};
use crate::api::output::{Outputs, is_standard_output};
use crate::api::recipe::Recipe;
use crate::api::relative::RelativeNames;
use crate::api::reviewed;
use crate::api::save::{Converted, Destination, Format, SaveOptions};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::Verdict;
use crate::read::Source;
use crate::review::{self, Choice, Review};

/// Bytes of one take's changes that wait in memory for their turn. More go to a temporary file.
const CHANGES_IN_MEMORY: usize = 1 << 20;

pub struct FolderJob<'a> {
    /// What the user should know before the work starts, in whole sentences.
    pub notes: Vec<String>,
    folder: &'a Path,
    output: &'a Path,
    options: &'a ConvertOptions,
    items: Vec<Item>,
    /// With a review, every take of the folder, kept or not.
    reviewed: Vec<PathBuf>,
    /// Every file that is read or could be, resolved.
    inputs: HashSet<PathBuf>,
}

/// One output to make.
struct Item {
    found: Found,
    output: PathBuf,
    /// What the review says about it, which goes before the flags for all takes.
    recipe: Recipe,
}

/// What became of one take.
pub struct TakeOutcome {
    pub input: PathBuf,
    pub output: PathBuf,
    /// What was wrong with the file.
    pub warnings: Vec<String>,
    pub converted: Result<Converted>,
}

/// What became of them all.
pub struct FolderSummary {
    pub written: usize,
    /// In whole sentences.
    pub notes: Vec<String>,
}

impl<'a> FolderJob<'a> {
    /// Finds the takes and names their outputs. With a review, only those that it keeps are converted.
    pub fn plan(
        folder: &'a Path,
        output: &'a Path,
        review: Option<&Path>,
        options: &'a ConvertOptions,
    ) -> Result<Self> {
        options.validate()?;
        options.recipe.reading.options()?;
        let extension = output_format(folder, output, options)?.extension();
        let (mut found, mut notes) = (dataset::find(&[folder.to_owned()]), Vec::new());
        // The folder's own review file is protected even where it is not followed.
        let settings =
            [options.recipe.reading.files(), options.save.rig.files(), vec![folder.join(review::FILE_NAME)]].concat();
        let others: HashSet<PathBuf> = settings.iter().map(AsRef::as_ref).chain(review).map(resolved).collect();
        found.retain(|file| !others.contains(&resolved(&file.path)));
        let (whole, inner) = (resolved(folder), resolved(output));
        let is_output = |file: &mut Found| inner.starts_with(&whole) && resolved(&file.path).starts_with(&inner);
        if let skipped @ 1.. = found.extract_if(.., is_output).count() {
            notes.push(format!("Skipped {} in the output folder, {}.", count(skipped, "file"), output.display()));
        }
        let inputs = found.iter().map(|file| resolved(&file.path)).chain(others).collect();

        let within = found.iter().map(|file| file.path.strip_prefix(folder).unwrap_or(&file.path)).collect_vec();
        let names = output_names(&within, extension);
        let items = found.into_iter().zip(names);
        let items = items.map(|(found, name)| Item { found, output: output.join(name), recipe: Recipe::default() });
        let mut job = Self { notes, folder, output, options, items: items.collect(), reviewed: Vec::new(), inputs };
        review.map(|file| job.follow(file)).transpose()?;
        if job.items.is_empty() {
            return Err(Error::new("there is no take to convert in this folder").in_file(folder.display()));
        }
        Ok(job)
    }

    fn follow(&mut self, file: &Path) -> Result<()> {
        let mut review = Review::open_existing(self.folder, file)?;
        self.reviewed = self.items.iter().map(|item| item.found.path.clone()).collect();
        let lost = review.follow_renames(self.reviewed.iter().map(PathBuf::as_path));
        let mut taken = self.items.iter().map(|item| key(&item.output)).collect();
        let choices = Vec::from_iter(self.reviewed.iter().map(|take| review.entry(take).choice));
        let [kept, rejected, undecided] = [Some(Choice::Keep), Some(Choice::Reject), None]
            .map(|wanted| choices.iter().filter(|&&choice| choice == wanted).count());
        let kept = count(kept, "take");
        self.notes.extend(review.notice());
        self.notes.push(format!("The review keeps {kept}, rejects {rejected} and leaves {undecided} undecided."));
        for Item { found, output, .. } in std::mem::take(&mut self.items) {
            let entry = review.entry(&found.path);
            if entry.choice == Some(Choice::Keep) {
                let place = format!("{}, the options of {}", file.display(), review.name_of(&found.path));
                let recipe = reviewed::recipe_of(&entry.options, self.folder).map_err(|error| error.in_file(place))?;
                self.inputs.extend(recipe.reading.files().iter().map(|file| resolved(file)));
                let clips = entry.exported_clips();
                for (output, clip) in clip_names(&output, clips, &mut taken).into_iter().zip(clips) {
                    self.items.push(Item { found: found.clone(), output, recipe: reviewed::for_clip(&recipe, clip) });
                }
            }
        }
        for (name, _) in lost.into_iter().filter(|(_, entry)| entry.choice == Some(Choice::Keep)) {
            let error = Error::new("the review keeps this take, but it is not in the folder");
            let found = Found::failure(&self.folder.join(name), error);
            self.items.push(Item { found, output: PathBuf::new(), recipe: Recipe::default() });
        }
        if self.items.is_empty() {
            let hint = "open the folder with `skelplay FOLDER`, and keep the takes to convert";
            return Err(Error::new("the review keeps no take").in_file(file.display()).hint(hint));
        }
        Ok(())
    }

    pub fn take_count(&self) -> usize {
        self.items.len()
    }

    /// Converts on all cores, and hands over the outcomes in order. One file's failure does not stop the others.
    /// `advance` is called from any thread as soon as a file is done.
    pub fn run(&self, advance: impl Fn() + Sync, mut report: impl FnMut(TakeOutcome)) -> Result<FolderSummary> {
        create_folder(self.output)?;
        let (ledger, changes) = (Ledger::open(self.output), self.options.changes.as_deref());
        let takes = Vec::from_iter(self.items.iter().map(|item| item.output.as_path()));
        let outputs = Outputs::new(self.options.save.force, &[], self.inputs.iter().cloned().collect());
        let work = |item: &Item| {
            let (input, output) = (item.found.path.clone(), item.output.clone());
            let (mut warnings, mut rows) = (Vec::new(), changes.map(|_| SpooledTempFile::new(CHANGES_IN_MEMORY)));
            let file = RelativeNames::within(self.folder).apply(&input.to_string_lossy());
            let list = rows.as_mut().map(|out| ChangeList { out, file });
            let converted = self.convert(item, &ledger, list, |text| warnings.push(text));
            advance();
            (rows.filter(|_| converted.is_ok()), TakeOutcome { input, output, warnings, converted })
        };
        let mut done = Vec::new();
        with_change_list(changes, &outputs, &takes, |mut out| {
            dataset::map_in_order(&self.items, work, |(rows, outcome)| {
                if let Some((mut rows, out)) = rows.zip(out.as_mut()) {
                    rows.rewind()?;
                    io::copy(&mut rows, out)?;
                }
                done.extend(outcome.converted.iter().map(|take| (take.losses.clone(), take.verdict)));
                report(outcome);
                Ok(())
            })
        })?;
        let removed = ledger.remove_others(&self.reviewed, &takes)?;
        ledger.close().map(|()| self.summary(&done, &removed))
    }

    fn convert(
        &self,
        item: &Item,
        ledger: &Ledger,
        changes: Option<ChangeList>,
        warn: impl FnMut(String),
    ) -> Result<Converted> {
        let Item { found: Found { path, error }, output, recipe } = item;
        error.clone().map_or(Ok(()), Err)?;
        output.parent().map(create_folder).transpose()?;
        let mut files = Vec::new();
        let destination = Destination::open(output, &self.options.save, |file| {
            // Paths are compared here, since `Output` would open every input to compare the files themselves.
            if self.inputs.contains(&resolved(file)) {
                let error = Error::new("this is an input, and is never replaced").hint("choose another output folder");
                return Err(error.in_file(file.display()));
            }
            files.push(file.to_owned());
            ledger.claim(file, self.options.save.force)
        })?;
        let mut all = recipe.or(&self.options.recipe);
        all.edits.0 = [&self.options.recipe.edits.0[..], &recipe.edits.0].concat();
        let converted = save_take(&Source::File(path.clone()), all, destination, changes, warn)?;
        ledger.record(path, output, &files).map(|()| converted)
    }

    /// `done` has the losses and the verdict of each take that was written.
    fn summary(&self, done: &[(Vec<String>, Option<Verdict>)], removed: &[PathBuf]) -> FolderSummary {
        let losses = done.iter().flat_map(|(losses, _)| losses).sorted().dedup_with_count();
        let losses = losses.map(|(takes, loss)| format!("{loss} This holds for {}.", count(takes, "take")));
        let mut notes: Vec<String> = losses.collect();
        notes.extend(removed.iter().map(|file| format!("Removed {}, which is no longer kept.", file.display())));
        let (written, all) = (done.len(), count(self.items.len(), "take"));
        notes.push(format!("Wrote {written} of {all} to {}.", self.output.display()));
        let [ok, warn, fail] = [Verdict::Ok, Verdict::Warn, Verdict::Fail]
            .map(|wanted| done.iter().filter(|(_, verdict)| *verdict == Some(wanted)).count());
        if ok + warn + fail > 0 {
            notes.push(format!("The verdicts after the repair are {ok} ok, {warn} warn and {fail} fail."));
        }
        FolderSummary { written, notes }
    }
}

/// Refuses an output that is no folder of its own, and a character that no take could go onto.
fn output_format(folder: &Path, output: &Path, options: &ConvertOptions) -> Result<Format> {
    let refusal = |cause: &str, hint| Err(Error::new(cause).in_file(output.display()).hint(hint));
    if !output.is_dir() && (output.exists() || is_standard_output(output) || Format::of(output).is_ok()) {
        let hint = "name one with -o, and the format with --format, as in -o clean --format trc";
        return refusal("a folder of takes is written to a folder", hint);
    } else if resolved(folder) == resolved(output) {
        let hint = "write to another folder, so that outputs are never taken for recordings";
        return refusal("this is the input folder", hint);
    }
    let SaveOptions { format, face, rig, .. } = &options.save;
    let format = format.unwrap_or(if rig.character.is_some() { Format::Glb } else { Format::Csv });
    rig.choices(format, face.is_some()).map(|_| format)
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Error::from(error).in_file(path.display()))
}
