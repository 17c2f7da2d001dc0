//! Converting every take of a folder into another folder with the same tree.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::SpooledTempFile;

use super::ledger::Ledger;
use super::names::{clip_names, key, output_names, resolved};
use super::{ConvertOptions, with_change_list};
use crate::analysis::words::count;
use crate::api::change_list::ChangeList;
use crate::api::dataset::{self, Found};
use crate::api::output::{Outputs, is_standard_output};
use crate::api::recipe::Recipe;
use crate::api::relative::RelativeNames;
use crate::api::save::{Converted, Destination, Format, SaveOptions};
use crate::api::{Notice, Tell, reviewed};
use crate::detect::SkeletonChoice;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::Verdict;
use crate::read::Source;
use crate::review::{self, Choice, Review};

/// Bytes of one take's changes that wait in memory for their turn. More go to a temporary file.
const CHANGES_IN_MEMORY: usize = 1 << 20;

struct FolderJob<'a> {
    /// What the user should know before the work starts, in whole sentences.
    notes: Vec<String>,
    folder: &'a Path,
    output: &'a Path,
    options: &'a ConvertOptions,
    /// That of `--skeleton`, whose file is read only once.
    skeleton: Option<SkeletonChoice>,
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

pub struct ConvertedFolder {
    /// For each output, its take and what became of it.
    pub takes: Vec<(PathBuf, Result<Converted>)>,
    /// About them all, in whole sentences.
    pub notes: Vec<String>,
}

/// Converts on all cores, and tells what becomes of each take in their order. One failure does not stop the others.
pub fn convert_folder(folder: &Path, output: &Path, options: &ConvertOptions, tell: Tell) -> Result<ConvertedFolder> {
    FolderJob::plan(folder, output, options)?.run(tell)
}

impl<'a> FolderJob<'a> {
    /// Finds the takes and names their outputs. With a review, only those that it keeps are converted.
    fn plan(folder: &'a Path, output: &'a Path, options: &'a ConvertOptions) -> Result<Self> {
        options.validate()?;
        let (skeleton, review) = (options.recipe.reading.options()?.overrides.skeleton, options.review.as_deref());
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
        let (items, reviewed) = (items.collect(), Vec::new());
        let mut job = Self { notes, folder, output, options, skeleton, items, reviewed, inputs };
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

    fn run(self, tell: Tell) -> Result<ConvertedFolder> {
        self.notes.iter().cloned().map(Notice::Note).for_each(&mut *tell);
        create_folder(self.output)?;
        let (ledger, changes) = (Ledger::open(self.output), self.options.changes.as_deref());
        let exports = Vec::from_iter(self.items.iter().map(|item| item.output.as_path()));
        let outputs = Outputs::new(self.options.save.force, &[], self.inputs.iter().cloned().collect());
        let work = |item: &Item, tell: Tell| {
            let mut rows = changes.map(|_| SpooledTempFile::new(CHANGES_IN_MEMORY));
            let file = RelativeNames::within(self.folder).apply(&item.found.path.to_string_lossy());
            let converted = self.convert(item, &ledger, rows.as_mut().map(|out| ChangeList { out, file }), tell);
            (rows.filter(|_| converted.is_ok()), converted.inspect_err(|error| tell(Notice::Failure(error.clone()))))
        };
        let mut takes = Vec::new();
        with_change_list(changes, &outputs, &exports, |mut out| {
            dataset::map_in_order(&self.items, tell, work, |item, (rows, converted), _| {
                if let Some((mut rows, out)) = rows.zip(out.as_mut()) {
                    rows.rewind()?;
                    io::copy(&mut rows, out)?;
                }
                takes.push((item.found.path.clone(), converted));
                Ok(())
            })
        })?;
        let removed = ledger.remove_others(&self.reviewed, &exports)?;
        ledger.close()?;
        let summary = self.summary(&Vec::from_iter(takes.iter().flat_map(|(_, converted)| converted)), &removed);
        summary.iter().cloned().map(Notice::Note).for_each(tell);
        Ok(ConvertedFolder { takes, notes: [self.notes, summary].concat() })
    }

    fn convert(&self, item: &Item, ledger: &Ledger, changes: Option<ChangeList>, tell: Tell) -> Result<Converted> {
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
        all.reading.opened_skeleton = self.skeleton.clone().filter(|_| recipe.reading.skeleton.is_none());
        let converted = destination.save(&Source::File(path.clone()), all, changes, tell)?;
        ledger.record(path, output, &files)?;
        tell(Notice::Note(format!("{} -> {}", path.display(), output.display())));
        converted.notes.iter().for_each(|note| tell(Notice::Note(format!("  {note}"))));
        Ok(converted)
    }

    fn summary(&self, done: &[&Converted], removed: &[PathBuf]) -> Vec<String> {
        let losses = done.iter().flat_map(|take| &take.losses).sorted().dedup_with_count();
        let losses = losses.map(|(takes, loss)| format!("{loss} This holds for {}.", count(takes, "take")));
        let mut notes: Vec<String> = losses.collect();
        notes.extend(removed.iter().map(|file| format!("Removed {}, which is no longer kept.", file.display())));
        let (written, all) = (done.len(), count(self.items.len(), "take"));
        notes.push(format!("Wrote {written} of {all} to {}.", self.output.display()));
        let [ok, warn, fail] = [Verdict::Ok, Verdict::Warn, Verdict::Fail]
            .map(|wanted| done.iter().filter(|take| take.verdict == Some(wanted)).count());
        if ok + warn + fail > 0 {
            notes.push(format!("The verdicts after the repair are {ok} ok, {warn} warn and {fail} fail."));
        }
        notes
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skeleton_file_is_read_once_so_that_it_may_be_a_pipe() {
        let folder = tempfile::tempdir().unwrap();
        let [takes, output, skeleton] = ["takes", "clean", "own.toml"].map(|name| folder.path().join(name));
        fs::create_dir(&takes).unwrap();
        fs::copy("data/demo-synthetic.csv", takes.join("a.csv")).unwrap();
        fs::copy("data/skeletons/kinect2.toml", &skeleton).unwrap();
        let mut options = ConvertOptions::default();
        options.recipe.reading.skeleton = Some(skeleton.to_string_lossy().into_owned());
        let job = FolderJob::plan(&takes, &output, &options).unwrap();
        fs::remove_file(skeleton).unwrap();
        job.run(&mut drop).unwrap().takes.remove(0).1.unwrap();
        assert!(output.join("a.csv").exists());
    }
}
