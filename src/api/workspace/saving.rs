//! Saving a take and exporting a review. Both do what `convert` does, and can spell the command that would.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Message, Workspace};
use crate::analysis::words::count;
use crate::api::convert::{ConvertOptions, FolderJob, convert};
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::api::save::{Format, SaveOptions};
use crate::api::shell::{command, path_word};
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::read::{Moment, Source};
use crate::viewer::{Job, PlacedTake};

/// The failures that an export spells out. The rest are counted.
const LISTED_FAILURES: usize = 3;

pub struct Saving {
    job: Job<Result<String>>,
    output: PathBuf,
    takes_done: Arc<AtomicUsize>,
}

impl Saving {
    pub fn is_done(&self) -> bool {
        self.job.is_done()
    }

    pub fn progress(&self) -> Message {
        let done = self.takes_done.load(Ordering::Relaxed);
        let so_far = if done > 0 { format!(" {} done.", count(done, "take")) } else { String::new() };
        Message { text: format!("Saving {}…{so_far}", self.output.display()), is_error: false }
    }

    pub fn finish(self) -> Message {
        let outcome = self.job.wait();
        Message { is_error: outcome.is_err(), text: outcome.unwrap_or_else(|error| error.to_string()) }
    }
}

impl Workspace {
    /// The command that does what `Command::Save` does. A take that has no file has none.
    pub fn save_command(&self, output: &Path) -> Option<String> {
        let take = self.viewer().lead()?;
        let start = ["convert".into(), path_word(self.file_of(take)?), "-o".into(), path_word(output)];
        Some(command([start.into(), self.trimmed_flags(take).words(), self.repairs().words()].concat()))
    }

    /// The command that does what `Command::Export` does.
    pub fn export_command(&self, output: &Path, format: Format) -> Option<String> {
        let [folder, output, review] = [self.folder()?, output, self.list()?.file()].map(path_word);
        let start = ["convert", &folder, "-o", &output, "--format", format.extension(), "--review", &review];
        Some(command([start.map(String::from).into(), self.usual_flags.words(), self.repairs().words()].concat()))
    }

    pub(super) fn start_saving(&mut self, start: impl FnOnce(&Self) -> Result<Saving>) -> Result<()> {
        match &self.saving {
            Some(_) => self.session.say("Wait until the last save has finished"),
            None => self.saving = Some(start(self)?),
        }
        Ok(())
    }

    pub(super) fn save(&self, output: PathBuf, replace: bool) -> Result<Saving> {
        let take = self.viewer().lead().ok_or_else(|| Error::new("there is no take to save"))?;
        let input = |source: &Source| match source {
            // A take from Python is named after the file that it was read from.
            Source::Loaded(take) => Some(PathBuf::from(&take.name)),
            _ => source.path().map(Path::to_owned),
        };
        let mut inputs: Vec<PathBuf> = self.sources.iter().filter_map(input).collect();
        inputs.extend(self.flags.files());
        if let Some(list) = self.list() {
            inputs.extend(list.rows().iter().map(|row| row.path.clone()).chain([list.file().to_owned()]));
        }
        let (source, reading) = match self.file_of(take) {
            Some(file) => (Source::File(file.to_owned()), self.trimmed_flags(take)),
            None => {
                let [from, to] = self.viewer().trim_of(take).map(|frame| frame.map(Moment::Frame));
                (Source::Loaded(take.as_recorded()), ReadFlags { from, to, ..ReadFlags::default() })
            }
        };
        let (options, path) = (self.convert_options(reading, None, replace), output.clone());
        let job = Job::start(move || {
            let notes = convert(&source, &path, &options, &inputs, drop)?.notes_and_losses();
            Ok([vec![format!("Saved {}.", path.display())], notes].concat().join("\n"))
        });
        Ok(Saving { job, output, takes_done: Arc::default() })
    }

    pub(super) fn export(&self, output: PathBuf, format: Format, replace: bool) -> Result<Saving> {
        let (folder, list) = self.folder().zip(self.list()).ok_or_else(|| Error::new("no folder is open"))?;
        let (folder, review, path) = (folder.to_owned(), list.file().to_owned(), output.clone());
        let options = self.convert_options(self.usual_flags.clone(), Some(format), replace);
        let takes_done = Arc::<AtomicUsize>::default();
        let counter = Arc::clone(&takes_done);
        let job = Job::start(move || {
            let job = FolderJob::plan(&folder, &path, Some(&review), &options)?;
            let mut failures = Vec::new();
            let summary = job.run(
                || _ = counter.fetch_add(1, Ordering::Relaxed),
                |outcome| failures.extend(outcome.converted.err()),
            )?;
            let done = format!("Exported {} to {}.", count(summary.written, "take"), path.display());
            if failures.is_empty() {
                return Ok(done);
            }
            let causes: String = failures.iter().take(LISTED_FAILURES).map(|error| format!("\n{error}")).collect();
            Err(Error::new(format!("{done} {} could not be exported:{causes}", count(failures.len(), "take"))))
        });
        Ok(Saving { job, output, takes_done })
    }

    fn convert_options(&self, reading: ReadFlags, format: Option<Format>, force: bool) -> ConvertOptions {
        let save = SaveOptions { format, force, ..SaveOptions::default() };
        ConvertOptions {
            save,
            changes: None,
            recipe: Recipe { reading, repairs: self.repairs().clone(), ..Recipe::default() },
        }
    }

    /// The file that holds the whole of a take.
    fn file_of(&self, take: &PlacedTake) -> Option<&Path> {
        let source = self.sources.iter().find(|source| source.to_string() == take.recording.name)?;
        source.path().filter(|_| !source.is_live())
    }

    /// The reading flags with the loop range. Frames on show count from an earlier `--from`, and the file's do not.
    fn trimmed_flags(&self, take: &PlacedTake) -> ReadFlags {
        let ([from, to], recording) = (self.viewer().trim_of(take), take.unrepaired());
        let moment = |frame: usize, seconds_of: usize| match self.flags.from.unwrap_or(Moment::Frame(0)) {
            Moment::Frame(skipped) => Moment::Frame(skipped + frame),
            Moment::Seconds(skipped) => Moment::Seconds(skipped + recording.elapsed()[seconds_of]),
        };
        let (from, to) = (from.map(|first| moment(first, first)), to.map(|last| moment(last, last + 1)));
        ReadFlags { from: from.or(self.flags.from), to: to.or(self.flags.to), ..self.flags.clone() }
    }
}
