//! Saving a take and exporting a review. Both do what `convert` does, and can spell the command that would.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::job::Job;
use super::{App, Message};
use crate::analysis::words::{count, joined};
use crate::api::convert::{ConvertOptions, FolderJob, clip_names, convert};
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::api::reviewed;
use crate::api::save::SaveOptions;
use crate::api::shell::{command, path_word};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::read::Source;
use crate::review::Choice;

/// The failures that an export spells out. The rest are counted.
const LISTED_FAILURES: usize = 3;

pub struct Saving {
    job: Job<Result<Saved>>,
    output: PathBuf,
    takes_done: Arc<AtomicUsize>,
}

pub struct Saved {
    pub message: Message,
    /// By each exported take's path: what its output could not hold, or why there is none.
    losses: HashMap<PathBuf, Vec<String>>,
}

impl Saving {
    pub fn progress(&self) -> Message {
        let done = self.takes_done.load(Ordering::Relaxed);
        let so_far = if done > 0 { format!(" {} done.", count(done, "take")) } else { String::new() };
        format!("Saving {}…{so_far}", self.output.display()).into()
    }

    pub fn finish(self) -> Saved {
        self.job.wait().unwrap_or_else(|error| Saved { message: error.into(), losses: HashMap::new() })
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
        let file = path_word(self.whole_file()?);
        let of_output = |(output, recipe): (PathBuf, Recipe)| {
            let start = ["convert".into(), file.clone(), "-o".into(), path_word(&output)];
            command([start.into(), options(save.clone(), recipe).words()].concat())
        };
        Some(Vec::from_iter(self.outputs(output).into_iter().map(of_output)).join("\n"))
    }

    /// The command that does what `Command::Export` does.
    pub fn export_command(&self, output: &Path, save: &SaveOptions) -> Option<String> {
        let [folder, output, review] = [self.folder()?, output, self.list.review_of(0)?.file()].map(path_word);
        let start = ["convert", &folder, "-o", &output, "--review", &review].map(String::from);
        Some(command(start.into_iter().chain(options(save.clone(), Recipe::default()).words())))
    }

    /// What an export would do, in whole sentences.
    pub fn export_summary(&self) -> Vec<String> {
        let kept = self.list.takes().filter(|row| row.is("kept"));
        let tally = |words: &[&str]| {
            let counts = words.iter().map(|word| (kept.clone().filter(|row| row.is(word)).count(), word));
            Vec::from_iter(counts.filter(|(takes, _)| *takes > 0).map(|(takes, word)| format!("{takes} {word}")))
        };
        let files: usize = kept.clone().map(|row| row.entry.exported_clips().len()).sum();
        let [rejected, undecided] = ["rejected", "undecided"].map(|word| self.list.count_of(word));
        let takes = count(kept.clone().count(), "kept take");
        let mut sentences = vec![
            format!(
                "{takes} will be written as {}. {rejected} rejected and {undecided} undecided are left out.",
                count(files, "file")
            ),
            format!(
                "Their verdicts, as they will be written: {}.",
                joined(&tally(&["ok", "warn", "fail", "unreadable", "unchecked"]), "and")
            ),
        ];
        let (mut by_options, mut by_purpose) = (BTreeMap::<&str, usize>::new(), BTreeMap::<String, usize>::new());
        kept.clone().for_each(|row| *by_options.entry(&row.entry.options).or_default() += 1);
        for (options, takes) in by_options {
            let purposes =
                reviewed::recipe_of(options, Path::new("")).map(|recipe| recipe.purposes()).unwrap_or_default();
            purposes.into_iter().for_each(|purpose| *by_purpose.entry(purpose).or_default() += takes);
        }
        sentences.extend(by_purpose.is_empty().then(|| "No take is edited or repaired.".into()));
        sentences
            .extend(by_purpose.into_iter().map(|(purpose, takes)| format!("For {}: {purpose}.", count(takes, "take"))));
        let unsure = kept.filter(|row| row.is("unsure")).count();
        sentences.extend(
            (unsure > 0).then(|| {
                format!("{} will be refused until you settle the doubts under Reading.", count(unsure, "take"))
            }),
        );
        sentences
    }

    pub(super) fn start_saving(&mut self, start: impl FnOnce(&mut Self) -> Result<Saving>) -> Result<()> {
        match &self.saving {
            Some(_) => self.say("Wait until the last save has finished"),
            None => self.saving = Some(start(self)?),
        }
        Ok(())
    }

    pub(super) fn poll_saving(&mut self) {
        let Some(saving) = self.saving.take_if(|saving| saving.job.is_done()) else { return };
        let Saved { message, mut losses } = saving.finish();
        if !losses.is_empty() {
            let of_row = |source: &Source, losses: &mut HashMap<_, _>| losses.remove(source.path()?);
            self.list.rows.iter_mut().for_each(|row| row.losses = of_row(&row.source, &mut losses).unwrap_or_default());
            self.list.relist();
        }
        (self.message, self.outbox.redraw) = (Some(message), true);
    }

    pub(super) fn save(&self, output: PathBuf, save: SaveOptions) -> Result<Saving> {
        let take = self.viewer.lead().ok_or_else(|| Error::new("there is no take to save"))?;
        let input = |source: &Source| match source {
            // A take from Python is named after the file that it was read from.
            Source::Loaded(take) => Some(PathBuf::from(&take.name)),
            _ => source.path().map(Path::to_owned),
        };
        let takes = self.list.rows().iter().filter_map(|row| input(&row.source));
        let reviews = self.list.reviews.iter().map(|review| review.file().to_owned());
        let inputs: Vec<PathBuf> = takes.chain(reviews).chain(self.recipe().reading.files()).collect();
        let file = self.whole_file().map(|file| Source::File(file.to_owned()));
        let (source, outputs) = (file.unwrap_or_else(|| Source::Loaded(take.as_recorded())), self.outputs(&output));
        let job = Job::start(move || {
            let (mut notes, names) =
                (Vec::new(), Vec::from_iter(outputs.iter().map(|(path, _)| path.display().to_string())));
            for (path, mut recipe) in outputs {
                if let (Source::Loaded(_), ReadFlags { from, to, .. }) = (&source, &recipe.reading) {
                    recipe.reading = ReadFlags { from: *from, to: *to, ..ReadFlags::default() };
                }
                let options = options(save.clone(), recipe);
                let own = convert(&source, &path, &options, &inputs, drop)?.notes_and_losses();
                notes.extend(Vec::from_iter(own.into_iter().filter(|note| !notes.contains(note))));
            }
            let text = [vec![format!("Saved {}.", joined(&names, "and"))], notes].concat().join("\n");
            Ok(Saved { message: text.into(), losses: HashMap::new() })
        });
        Ok(Saving { job, output, takes_done: Arc::default() })
    }

    pub(super) fn export(&mut self, output: PathBuf, save: SaveOptions) -> Result<Saving> {
        // The command line's flags are on show for every take, so those kept earlier are exported with them too.
        let is_kept = |&row: &usize| self.list.rows()[row].entry.choice == Some(Choice::Keep);
        let kept = Vec::from_iter((0..self.list.rows().len()).filter(is_kept));
        self.list.change_entries(&kept, |_| ())?;
        let (folder, review) =
            self.folder().zip(self.list.review_of(0)).ok_or_else(|| Error::new("no folder is open"))?;
        let (folder, review, path) = (folder.to_owned(), review.file().to_owned(), output.clone());
        let takes_done = Arc::<AtomicUsize>::default();
        let counter = Arc::clone(&takes_done);
        let job = Job::start(move || {
            let options = options(save, Recipe::default());
            let job = FolderJob::plan(&folder, &path, Some(&review), &options)?;
            let (mut failures, mut losses) = (Vec::new(), HashMap::<PathBuf, Vec<String>>::new());
            let summary = job.run(
                || _ = counter.fetch_add(1, Ordering::Relaxed),
                |outcome| {
                    failures.extend(outcome.converted.as_ref().err().map(Error::to_string));
                    let own =
                        outcome.converted.map_or_else(|error| vec![error.to_string()], |converted| converted.losses);
                    losses.entry(outcome.input).or_default().extend(own);
                },
            )?;
            let failed =
                if failures.is_empty() { String::new() } else { format!(" {} could not be exported.", failures.len()) };
            let gist = format!("Exported {}.{failed}", count(summary.written, "file"));
            let is_error = !failures.is_empty();
            failures.truncate(LISTED_FAILURES);
            let text = [vec![gist], failures, job.notes, summary.notes].concat().join("\n");
            Ok(Saved { message: Message { text, is_error }, losses })
        });
        Ok(Saving { job, output, takes_done })
    }

    /// The file that holds just the take on show.
    fn whole_file(&self) -> Option<&Path> {
        let (source, ReadFlags { from, to, .. }) = (&self.lead_row()?.source, self.list.flags());
        source.path().filter(|_| !source.is_live() && from.or(*to).is_none())
    }
}

fn options(save: SaveOptions, recipe: Recipe) -> ConvertOptions {
    ConvertOptions { save, recipe, ..ConvertOptions::default() }
}
