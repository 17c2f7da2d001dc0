//! Saving a take and exporting a review. Both do what `convert` does, and can spell the command that would.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::job::Job;
use super::row::VERDICT_WORDS;
use super::{App, Message, TakeList};
use crate::analysis::words::{count, joined};
use crate::api::convert::{ConvertOptions, ConvertedFolder, clip_names, convert, convert_folder};
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::api::save::SaveOptions;
use crate::api::shell::{command, path_word};
use crate::api::{Notice, reviewed};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::read::Source;

/// The failures that an export spells out. The rest are counted.
const LISTED_FAILURES: usize = 3;

/// What to tell the user and, by each exported take's path, what its output could not hold or why there is none.
type Saved = (Message, HashMap<PathBuf, Vec<String>>);

pub struct Saving {
    job: Job<Result<Saved>>,
    output: PathBuf,
    takes_done: Arc<AtomicUsize>,
}

impl Saving {
    pub fn progress(&self) -> String {
        let done = self.takes_done.load(Ordering::Relaxed);
        let so_far = if done > 0 { format!(" {} done.", count(done, "take")) } else { String::new() };
        format!("Saving {}…{so_far}", self.output.display())
    }

    /// Waits for the job, and gives the rows of the list their losses.
    pub fn finish(self, list: &mut TakeList) -> Message {
        let (message, mut losses) = self.job.wait()?;
        if !losses.is_empty() {
            for row in &mut list.rows {
                row.losses = row.source.path().and_then(|path| losses.remove(path)).unwrap_or_default();
            }
            list.relist();
        }
        message
    }
}

impl App {
    /// The files that `Command::Save` writes, each with its recipe. Several clips each get their label.
    pub fn outputs(&self, path: &Path) -> Vec<(PathBuf, Recipe)> {
        let clips = self.lead_row().map_or(&[][..], |row| row.entry.exported_clips());
        let names = if clips.len() > 1 { clip_names(path, clips, &mut HashSet::new()) } else { vec![path.to_owned()] };
        names.into_iter().zip(clips).map(|(name, clip)| (name, reviewed::for_clip(&self.recipe(), clip))).collect()
    }

    /// The commands that do what `Command::Save` does. A take that is not the whole of a file has none.
    pub fn save_command(&self, output: &Path, save: &SaveOptions) -> Option<String> {
        let file = path_word(self.list.whole_file(&self.lead_row()?.source)?);
        let of_output = |(output, recipe): (PathBuf, Recipe)| {
            let start = ["convert".into(), file.clone(), "-o".into(), path_word(&output)];
            command([start.into(), options(save.clone(), recipe).words()].concat())
        };
        Some(self.outputs(output).into_iter().map(of_output).join("\n"))
    }

    /// The command that does what `Command::Export` does.
    pub fn export_command(&self, output: &Path, save: &SaveOptions) -> Option<String> {
        let [folder, output, review] = [self.folder()?, output, self.list.review_of(0)?.file()].map(path_word);
        let start = ["convert", &folder, "-o", &output, "--review", &review].map(String::from);
        Some(command(start.into_iter().chain(options(save.clone(), Recipe::default()).words())))
    }

    /// What an export would do, in whole sentences.
    pub fn export_summary(&self) -> Vec<String> {
        let kept = Vec::from_iter(self.list.takes().filter(|row| row.is("kept")));
        let count_of = |word| kept.iter().filter(|row| row.is(word)).count();
        let files = count(kept.iter().map(|row| row.entry.exported_clips().len()).sum(), "file");
        let [rejected, undecided] = ["rejected", "undecided"].map(|word| self.list.count_of(word));
        let left_out = format!("{rejected} rejected and {undecided} undecided are left out");
        let verdicts = VERDICT_WORDS.into_iter().filter(|word| count_of(word) > 0);
        let verdicts = Vec::from_iter(verdicts.map(|word| format!("{} {word}", count_of(word))));
        let mut sentences = vec![
            format!("{} will be written as {files}. {left_out}.", count(kept.len(), "kept take")),
            format!("Their verdicts, as they will be written: {}.", joined(&verdicts, "and")),
        ];
        let mut purposes = BTreeMap::<String, usize>::new();
        for (options, takes) in kept.iter().counts_by(|row| &row.entry.options) {
            let recipe = reviewed::recipe_of(options, Path::new("")).unwrap_or_default();
            recipe.purposes().into_iter().for_each(|purpose| *purposes.entry(purpose).or_default() += takes);
        }
        sentences.extend(purposes.is_empty().then(|| "No take is edited or repaired.".into()));
        sentences.extend(purposes.iter().map(|(purpose, &takes)| format!("For {}: {purpose}.", count(takes, "take"))));
        if let unsure @ 1.. = count_of("unsure") {
            let takes = count(unsure, "take");
            sentences.push(format!("{takes} will be refused until you settle the doubts under Reading."));
        }
        sentences
    }

    pub(super) fn poll_saving(&mut self) {
        if let Some(saving) = self.saving.take_if(|saving| saving.job.is_done()) {
            (self.message, self.needs_redraw) = (Some(saving.finish(&mut self.list)), true);
        }
    }

    pub(super) fn save(&self, output: PathBuf, save: SaveOptions) -> Result<Saving> {
        let (take, row) = self.viewer.lead().zip(self.lead_row()).ok_or(Error::new("there is no take to save"))?;
        let takes = self.list.rows.iter().filter_map(|row| match &row.source {
            // A take from Python is named after the file that it was read from.
            Source::Loaded(take) => Some(Path::new(&take.name)),
            source => source.path(),
        });
        let inputs = takes.chain(self.list.reviews.iter().map(|review| review.file())).map(Path::to_owned);
        let inputs = Vec::from_iter(inputs.chain(self.recipe().reading.files()));
        let file = self.list.whole_file(&row.source).map(|file| Source::File(file.to_owned()));
        let (source, outputs) = (file.unwrap_or_else(|| Source::Loaded(take.as_recorded())), self.outputs(&output));
        let job = Job::start(move || {
            let names = Vec::from_iter(outputs.iter().map(|(path, _)| path.display().to_string()));
            let mut lines = vec![format!("Saved {}.", joined(&names, "and"))];
            for (path, mut recipe) in outputs {
                if let (Source::Loaded(_), ReadFlags { from, to, .. }) = (&source, &recipe.reading) {
                    recipe.reading = ReadFlags { from: *from, to: *to, ..ReadFlags::default() };
                }
                let converted = convert(&source, &path, &options(save.clone(), recipe), &inputs, &mut drop)?;
                lines.extend(converted.notes_and_losses());
            }
            Ok((Ok(lines.iter().unique().join("\n")), HashMap::new()))
        });
        Ok(Saving { job, output, takes_done: Arc::default() })
    }

    pub(super) fn export(&mut self, output: PathBuf, save: SaveOptions) -> Result<Saving> {
        // The command line's flags are on show for every take, so those kept earlier are exported with them too.
        let kept = Vec::from_iter(self.list.rows.iter().positions(|row| row.is("kept")));
        self.list.change_entries(&kept, |_| ())?;
        let (folder, review) =
            self.folder.clone().zip(self.list.review_of(0)).ok_or(Error::new("no folder is open"))?;
        let options = ConvertOptions { save, review: Some(review.file().to_owned()), ..ConvertOptions::default() };
        let (path, takes_done) = (output.clone(), Arc::<AtomicUsize>::default());
        let counter = Arc::clone(&takes_done);
        let job = Job::start(move || export(&folder, &path, &options, &counter));
        Ok(Saving { job, output, takes_done })
    }
}

fn export(folder: &Path, output: &Path, options: &ConvertOptions, done: &AtomicUsize) -> Result<Saved> {
    let mut advance = |notice| _ = done.fetch_add(matches!(notice, Notice::Advanced { .. }).into(), Ordering::Relaxed);
    let ConvertedFolder { takes, notes } = convert_folder(folder, output, options, &mut advance)?;
    let failures = Vec::from_iter(takes.iter().filter_map(|(_, outcome)| outcome.as_ref().err().map(Error::to_string)));
    let gist = format!("Exported {}.", count(takes.len() - failures.len(), "file"));
    let details = failures.iter().take(LISTED_FAILURES).chain(&notes).join("\n");
    let mut losses = HashMap::<PathBuf, Vec<String>>::new();
    for (take, outcome) in takes {
        losses.entry(take).or_default().extend(outcome.map_or_else(|error| vec![error.to_string()], |own| own.losses));
    }
    let message = match failures.len() {
        0 => Ok(format!("{gist}\n{details}").trim_end().to_owned()),
        failed => Err(Error::new(format!("{gist} {failed} could not be exported.\n{details}"))),
    };
    Ok((message, losses))
}

fn options(save: SaveOptions, recipe: Recipe) -> ConvertOptions {
    ConvertOptions { save, recipe, ..ConvertOptions::default() }
}
