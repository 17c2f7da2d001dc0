//! All the state of a player: the takes that are open, what was decided about them, and the work on other threads.
//!
//! It needs no window. A front end passes in events, commands and the time that has gone by, and paints what it reads.

mod checker;
mod clips;
mod fixes;
mod folder;
mod history;
mod intake;
mod job;
mod list;
mod playing;
pub mod recent;
mod reviewing;
mod row;
mod saving;
mod shown;
#[cfg(test)]
pub mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::align::Alignment;
use crate::api::dataset::is_data_set;
use crate::api::recipe::Recipe;
use crate::api::save::SaveOptions;
use crate::character::Puppet;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::review::Clip;
use crate::viewer::{Action, AtEnd, Clock, Event, Gestures, ViewOptions, Viewer};
pub use fixes::{edits_for, joints_of, replacement};
use job::Job;
pub use list::{Line, Order, TakeList};
pub use playing::PlayOptions;
pub use reviewing::Shared;
pub use row::Row;
use saving::Saving;
pub use shown::{MendSummary, ShownTake};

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
    /// Selects rows of the list, or deselects them. Decisions then apply to the selected rows.
    Select(Vec<usize>, bool),
    Note(String),
    /// Sets how the take on show is read, edited and repaired.
    Recipe(Box<Recipe>),
    Clips(Vec<Clip>),
    /// Gives a part of that take's recipe to the selected takes, or else to all.
    Share(Shared),
    /// Shows the takes on the character in this file, cleaned, or else as skeletons.
    Character(Option<PathBuf>),
    /// Saves the take on show as its recipe and its clips leave it.
    Save(PathBuf, Box<SaveOptions>),
    /// Converts the kept takes into a folder.
    Export(PathBuf, Box<SaveOptions>),
    /// Shows a message or, with none, dismisses the one on show.
    Tell(Option<Message>),
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        Self::View(action)
    }
}

/// The outcome of a job, which stays until it is dismissed. Its first line is the gist.
pub type Message = Result<String>;

#[derive(Default)]
pub struct App {
    pub viewer: Viewer,
    gestures: Gestures,
    pub play: PlayOptions,
    /// A folder's takes, or else those that were named.
    pub list: TakeList,
    /// The folder under review.
    folder: Option<PathBuf>,
    listing: Option<Job<Result<TakeList>>>,
    /// One for each take of the viewer, once that has opened them.
    shown: Vec<ShownTake>,
    owes_alignment: bool,
    aligning: Option<Job<Result<Vec<Alignment>>>>,
    saving: Option<Saving>,
    /// Whether the command line named what is on show, so that nothing to play is the program's error.
    is_from_arguments: bool,
    /// Why there is nothing on show.
    pub failure: Option<Error>,
    message: Option<Message>,
    notice_age: Duration,
    warnings: Vec<String>,
    /// Whether the picture has changed. The front end clears this and the next when it has acted on them.
    pub needs_redraw: bool,
    /// Whether the user has asked to save a picture.
    pub wants_picture: bool,
    pub has_quit: bool,
}

impl App {
    /// Starts to read takes for one timeline. `flags` are those of the command line.
    pub fn of_takes(sources: Vec<Source>, flags: Recipe, view: ViewOptions, play: PlayOptions) -> Result<Self> {
        let mut app = Self::new(TakeList::of_takes(sources, flags), view, play);
        app.warnings = app.stored_options().collect();
        app.start_reading().map_err(|error| app.explained(error))?;
        Ok(app)
    }

    /// Starts to list a folder. Decisions go to `review`, or else to the folder's own review file.
    pub fn of_folder(
        path: &Path,
        review: Option<&Path>,
        flags: Recipe,
        view: ViewOptions,
        play: PlayOptions,
    ) -> Result<Self> {
        if flags.reading.from.or(flags.reading.to).is_some() {
            let hint = "leave them out, and trim each take in the window";
            return Err(Error::new("--from and --to cannot be used to review a folder").hint(hint));
        }
        flags.reading.options()?;
        let mut app = Self::new(TakeList::of_takes(Vec::new(), flags), view, play);
        app.start_listing(path.to_owned(), review.map(Path::to_owned));
        Ok(app)
    }

    fn new(list: TakeList, view: ViewOptions, play: PlayOptions) -> Self {
        let PlayOptions { speed, paused, at_end, .. } = play;
        let clock = Clock { speed, paused, looping: at_end == AtEnd::Loop, ..Clock::default() };
        Self { viewer: Viewer::waiting(view, clock), play, list, is_from_arguments: true, ..Self::default() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub fn message(&self) -> Option<Message> {
        self.saving.as_ref().map(|saving| Ok(saving.progress())).or_else(|| self.message.clone())
    }

    pub fn handle(&mut self, event: Event) {
        // A mouse that only passes over the picture does not change it.
        if !matches!(event, Event::PointerAt(_)) || self.gestures.follows_pointer(&self.viewer) {
            (self.needs_redraw, self.notice_age) = (true, Duration::ZERO);
        }
        let outcome = self.gestures.handle(event, &mut self.viewer).map_or(Ok(()), |request| self.grant(request));
        self.conclude(outcome);
    }

    pub fn run(&mut self, command: Command) {
        self.needs_redraw = true;
        let outcome = self.try_run(command);
        self.conclude(outcome);
    }

    /// Lets time pass, and takes in the rows and results that have come. Call it before handling the events of the
    /// same moment, so that a key that ends a long rest does not act on all of it.
    ///
    /// It fails only if nothing that the command line named can be played.
    pub fn update(&mut self, elapsed: Duration) -> Result<()> {
        match self.poll_folder().and_then(|()| self.advance(elapsed)) {
            Err(error) if self.is_from_arguments => return Err(self.explained(error)),
            Err(error) => self.clear_stage(Some(error)),
            Ok(()) => {}
        }
        self.poll_saving();
        self.conclude(Ok(()));
        Ok(())
    }

    /// Waits for what is being saved. Fails if that does, or if a take that the command line named did.
    pub fn close(mut self) -> Result<()> {
        // An older copy that was saved since the last decision is brought up to date now. The next start would, too.
        _ = self.list.reload();
        self.saving.map(|saving| saving.finish(&mut self.list)).transpose()?;
        self.viewer.failures.pop().filter(|_| self.is_from_arguments).map_or(Ok(()), Err)
    }

    /// Shows a passing notice.
    pub fn say(&mut self, notice: &str) {
        self.viewer.say(notice);
        (self.needs_redraw, self.notice_age) = (true, Duration::ZERO);
    }

    /// The warnings that have come since this was last asked, each with its file.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn try_run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::View(action) => self.viewer.act(action).map_or(Ok(()), |request| self.grant(request))?,
            Command::Open(path) if is_data_set(&path) => {
                self.open(Vec::new());
                self.start_listing(path, None);
            }
            Command::Open(path) => self.open(vec![Source::File(path)]),
            Command::Add(path) => self.open(self.list.sources().cloned().chain([Source::File(path)]).collect()),
            Command::Show(row) => self.show(row)?,
            Command::Arrange(order, filter) => self.list.arrange(order, filter),
            Command::Select(rows, is_selected) => self.list.select(&rows, is_selected),
            Command::Note(note) => self.change_entry(|entry| entry.note.clone_from(&note))?,
            Command::Recipe(recipe) => self.set_recipe(&recipe)?,
            Command::Clips(clips) => self.change_entry(|entry| entry.clips.clone_from(&clips))?,
            Command::Share(part) => self.share(part)?,
            Command::Character(file) => self.choose_character(file)?,
            Command::Save(..) | Command::Export(..) if self.saving.is_some() => {
                self.say("Wait until the last save has finished")
            }
            Command::Save(path, options) => self.saving = Some(self.save(path, *options)?),
            Command::Export(path, options) => self.saving = Some(self.export(path, *options)?),
            Command::Tell(message) => self.message = message,
        }
        Ok(())
    }

    fn open(&mut self, sources: Vec<Source>) {
        self.list = TakeList::of_takes(sources, self.list.flags_for_whole_takes());
        (self.folder, self.listing) = (None, None);
        self.show_list();
    }

    fn choose_character(&mut self, file: Option<PathBuf>) -> Result<()> {
        self.viewer.set_character(file.as_deref().map(Puppet::open).transpose()?.map(Into::into));
        self.play.character = file;
        let mut recipe = self.recipe();
        let was_clean = std::mem::replace(&mut recipe.repairs.clean, true);
        if was_clean || self.play.character.is_none() { Ok(()) } else { self.set_recipe(&recipe) }
    }

    /// A sentence for each take that was opened by itself and has options from an earlier time.
    fn stored_options(&self) -> impl Iterator<Item = String> {
        let rows = self.list.rows.iter().enumerate().filter(|(_, row)| !row.entry.options.is_empty());
        rows.filter(|_| !self.list.is_folder).filter_map(|(index, row)| {
            let file = self.list.review_of(index)?.file().display();
            Some(format!("{} is shown with {}, as stored in {file}", row.name, row.entry.options))
        })
    }

    /// Those options may be why a take cannot be read.
    fn explained(&self, error: Error) -> Error {
        self.stored_options().fold(error, |error, options| Error::new(error.to_string()).hint(options))
    }

    /// Tells the user what went wrong or must be known, and brings the picture into line with the list.
    fn conclude(&mut self, outcome: Result<()>) {
        self.message = outcome.err().map(Err).or_else(|| self.list.news.take()).or(self.message.take());
        self.follow_list();
    }
}
