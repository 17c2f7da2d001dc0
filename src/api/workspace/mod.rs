//! What a player has open: takes or a folder under review, with the repairs and the saving that the user asks for.
//!
//! It needs no window. The panels read it, and change it only with a [`Command`].

mod folder;
mod preview;
mod reviewing;
mod saving;
#[cfg(test)]
pub mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::dataset::is_data_set;
use super::open::ReadFlags;
use super::repair::RepairFlags;
use super::save::Format;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::read::{Feed, Source};
use crate::viewer::{Action, Event, Order, PlayOptions, Session, TakeList, ViewOptions, Viewer};
use folder::Folder;
use preview::Preview;
pub use preview::RepairSummary;
use saving::Saving;

/// How long a newly chosen take may hold up the picture. Most are there by then, and no empty frame flashes.
const SWITCH_PATIENCE: Duration = Duration::from_millis(60);
/// How often to look for the results of a repair or a folder's listing, which the user is waiting for.
const EAGER_INTERVAL: Duration = Duration::from_millis(10);
/// The same for verdicts and saving.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone)]
pub enum Command {
    View(Action),
    /// Opens a take or a folder in place of what is open.
    Open(PathBuf),
    /// Opens a take beside those on show.
    Add(PathBuf),
    /// Opens a row of the folder's list.
    Show(usize),
    Arrange(Order, String),
    Note(String),
    Repair(RepairFlags),
    /// Reads the takes on show again, with these flags.
    Reread(Box<ReadFlags>),
    /// Reads every take of the folder with the flags of the one on show.
    ShareReading,
    /// Saves the take on show as it is repaired and trimmed.
    Save {
        path: PathBuf,
        replace: bool,
    },
    /// Converts the kept takes into a folder.
    Export {
        path: PathBuf,
        format: Format,
        replace: bool,
    },
    DismissMessage,
}

/// The outcome of a job, which stays until it is dismissed.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

pub struct Workspace {
    session: Session,
    sources: Vec<Source>,
    /// Whether `sources` came from the command line, where nothing to play is the program's error.
    is_from_arguments: bool,
    /// Why there is nothing on show.
    failure: Option<Error>,
    /// For the takes on show, and for those that are opened later.
    flags: ReadFlags,
    usual_flags: ReadFlags,
    play: PlayOptions,
    folder: Option<Folder>,
    preview: Preview,
    saving: Option<Saving>,
    message: Option<Message>,
}

impl Workspace {
    /// Starts to read takes for one timeline.
    pub fn of_takes(sources: Vec<Source>, flags: ReadFlags, view: ViewOptions, play: PlayOptions) -> Result<Self> {
        let session = Session::new(feeds(&sources, &flags)?, view, &play);
        let (failure, folder, preview, saving, message) = Default::default();
        let usual_flags = flags.clone();
        Ok(Self {
            session,
            sources,
            is_from_arguments: true,
            failure,
            flags,
            usual_flags,
            play,
            folder,
            preview,
            saving,
            message,
        })
    }

    /// Starts to list a folder. Decisions go to `review`, or else to the folder's own review file.
    pub fn of_folder(
        path: &Path,
        review: Option<&Path>,
        flags: ReadFlags,
        view: ViewOptions,
        play: PlayOptions,
    ) -> Result<Self> {
        let folder = Some(Folder::open(path, review, &flags)?);
        Ok(Self { folder, ..Self::of_takes(Vec::new(), flags, view, play)? })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    pub fn viewer(&self) -> &Viewer {
        self.session.viewer()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(Folder::path)
    }

    /// The folder's takes, once they have been listed.
    pub fn list(&self) -> Option<&TakeList> {
        self.folder.as_ref()?.list.as_ref()
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    pub fn flags(&self) -> &ReadFlags {
        &self.flags
    }

    /// Whether the takes on show are read otherwise than the next will be.
    pub fn has_own_flags(&self) -> bool {
        self.flags.words() != self.usual_flags.words()
    }

    /// Standard input cannot be read twice, and the demo has no file to read.
    pub fn can_reread(&self) -> bool {
        !self.sources.is_empty() && self.sources.iter().all(|source| source.path().is_some())
    }

    pub fn repairs(&self) -> &RepairFlags {
        self.preview.flags()
    }

    /// What the repairs did to the take on show, once they are done.
    pub fn repair_summary(&self) -> Option<&Result<RepairSummary>> {
        self.preview.summary()
    }

    pub fn message(&self) -> Option<Message> {
        self.saving.as_ref().map(Saving::progress).or_else(|| self.message.clone())
    }

    pub fn handle(&mut self, event: Event) {
        self.session.handle(event);
        self.follow_session();
    }

    pub fn run(&mut self, command: Command) {
        let outcome = self.try_run(command);
        self.report(outcome);
        self.follow_session();
    }

    /// Lets time pass, and takes in the results of other threads. It fails only if nothing that the command line
    /// named can be played.
    pub fn update(&mut self, elapsed: Duration) -> Result<()> {
        let outcome = self.poll_folder().and_then(|()| self.session.update(elapsed));
        match outcome {
            Err(error) if self.is_from_arguments => return Err(error),
            Err(error) => self.fail(error),
            Ok(()) => {}
        }
        self.preview.poll(&mut self.session);
        if let Some(saving) = self.saving.take_if(|saving| saving.is_done()) {
            self.message = Some(saving.finish());
            self.session.redraw();
        }
        self.follow_session();
        Ok(())
    }

    /// Blocks until the first picture is final, or for `patience`.
    pub fn wait_until_ready(&mut self, patience: Duration) -> Result<()> {
        self.wait_while(patience, |workspace| !workspace.session.is_ready() && workspace.failure.is_none())
    }

    /// Blocks until no thread is at work for it, or for `patience`.
    pub fn wait_until_idle(&mut self, patience: Duration) -> Result<()> {
        self.wait_while(patience, |workspace| workspace.session.is_busy() || workspace.own_rest().is_some())
    }

    /// How long the picture may stand without input. `None` means until there is some.
    pub fn rest(&self) -> Option<Duration> {
        self.session.rest().into_iter().chain(self.own_rest()).min()
    }

    /// Waits for what is being saved. Fails if that does, or if a take that the command line named did.
    pub fn close(self) -> Result<()> {
        if let Some(message) = self.saving.map(Saving::finish).filter(|message| message.is_error) {
            return Err(Error::new(message.text));
        }
        if self.is_from_arguments { self.session.into_viewer().map(drop) } else { Ok(()) }
    }

    fn try_run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::View(action) => self.session.act(action),
            Command::Open(path) if is_data_set(&path) => {
                self.folder = Some(Folder::open(&path, None, &self.usual_flags)?);
                self.load(Vec::new(), self.usual_flags.clone());
            }
            Command::Open(path) => {
                self.folder = None;
                self.load(vec![Source::File(path)], self.usual_flags.clone());
            }
            Command::Add(path) => {
                self.folder = None;
                self.load([self.sources.clone(), vec![Source::File(path)]].concat(), self.flags.clone());
            }
            Command::Show(row) => self.show(row)?,
            Command::Arrange(order, filter) => self.list_mut()?.arrange(order, filter),
            Command::Note(note) => self.list_mut()?.note(note)?,
            Command::Repair(flags) => self.preview.choose(flags, &mut self.session),
            Command::Reread(flags) => self.load(self.sources.clone(), *flags),
            Command::ShareReading => {
                self.usual_flags = self.flags.clone();
                self.folder.iter_mut().for_each(Folder::forget_verdicts);
            }
            Command::Save { path, replace } => self.start_saving(|workspace| workspace.save(path, replace))?,
            Command::Export { path, format, replace } => {
                self.start_saving(|workspace| workspace.export(path, format, replace))?
            }
            Command::DismissMessage => self.message = None,
        }
        Ok(())
    }

    /// Shows other takes with the same layers and speed. The last ones are let go of.
    fn load(&mut self, sources: Vec<Source>, flags: ReadFlags) {
        (self.sources, self.flags, self.failure, self.is_from_arguments) = (sources, flags, None, false);
        self.preview.forget();
        self.folder.iter_mut().for_each(|folder| folder.shown_trim = None);
        let opened = feeds(&self.sources, &self.flags).and_then(|feeds| {
            self.session = self.session.followed_by(feeds, &self.play);
            self.session.wait_until_ready(if self.sources.is_empty() { Duration::ZERO } else { SWITCH_PATIENCE })
        });
        opened.unwrap_or_else(|error| self.fail(error));
    }

    fn fail(&mut self, error: Error) {
        self.session = self.session.followed_by(Vec::new(), &self.play);
        self.failure = Some(error);
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.message = Some(Message { text: error.to_string(), is_error: true });
        }
    }

    fn own_rest(&self) -> Option<Duration> {
        if self.preview.is_busy() || self.folder.as_ref().is_some_and(|folder| folder.list.is_none()) {
            return Some(EAGER_INTERVAL);
        }
        (self.saving.is_some() || self.folder.as_ref().is_some_and(Folder::is_checking)).then_some(WATCH_INTERVAL)
    }

    fn wait_while(&mut self, patience: Duration, condition: fn(&Self) -> bool) -> Result<()> {
        crate::viewer::poll_for(patience, || self.update(Duration::ZERO).map(|()| condition(self)))
    }
}

fn feeds(sources: &[Source], flags: &ReadFlags) -> Result<Vec<(Source, Feed)>> {
    let options = flags.options()?;
    Ok(sources.iter().map(|source| (source.clone(), Feed::spawn(source.clone(), options.clone()))).collect())
}
